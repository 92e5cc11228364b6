"""What the names in a fit's call mean now, when it is refitted or offered new terms.

An object that was changed in place is followed. A name that now holds another object is not, unless a new term uses it.
"""

from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from rstep.design.caller import GIVEN, Caller
from rstep.design.environment import names_used
from rstep.errors import RDifferenceWarning, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.language.syntax import Index, Node
from rstep.models.origins import Origin, is_unchanged
from rstep.models.request import Request
from rstep.vectors.frames import as_frame
from rstep.vectors.other_frames import is_dask, is_other_frame


class Changes:
    """What has changed since a request was made, as far as the `kept` and the `new` expressions use it.

    `replaced` names the arguments that are about to get other values.
    """

    def __init__(
        self,
        request: Request,
        caller: Caller,
        kept: Iterable[Node],
        new: Iterable[Node],
        replaced: Collection[str] = (),
    ) -> None:
        self._request, self._caller = request, caller
        given = {name: value for name, value in request.given.items() if name not in replaced}
        self._kept = [*kept, *(value.node for value in given.values() if isinstance(value, Variable))]
        self._new = list(new)
        self._kept_names, self._new_names = names_used(self._kept), names_used(self._new)
        self._data: Any
        self._data, self._columns = (None, set[str]()) if "data" in replaced else self._changed_data()
        self._arguments = {name: now for name in given if (now := self._changed_argument(name)) is not None}
        self._variables = {
            name: now for name in request.environment.captured if (now := self._changed_variable(name)) is not None
        }

    @property
    def of_the_fit(self) -> list[str]:
        """The changed columns, variables and arguments that the kept expressions rest on."""
        return sorted({*self._columns, *self._variables} & self._kept_names | self._arguments.keys())

    @property
    def reach_new_terms(self) -> bool:
        """Whether the new expressions use something that has changed, or that the fit has no copy of."""
        environment = self._request.environment
        changed = not self._new_names.isdisjoint({*self._columns, *self._variables})
        return changed or environment.capturing(self._new, self._caller) is not environment

    def applied(self) -> Request:
        """Return the request with new copies of all that has changed, and of the variables that it lacks."""
        request = self._request
        if self._data is not None:
            request = request.with_new_copy("data", self._data)
        for name, value in self._arguments.items():
            request = request.with_new_copy(name, value)
        return request.with_variables(self._variables, self._caller).capturing([*self._kept, *self._new], self._caller)

    def _changed_data(self) -> tuple[Any, set[str]]:
        """Return the frame if it was changed in place, or else None, and the names of its changed columns."""
        origin = self._request.origin("data")
        if origin is None:
            return None, set()
        other = None if origin.place == GIVEN else origin.successor(self._caller)
        if isinstance(other, pd.DataFrame | dict) or is_other_frame(other) or is_dask(other):
            if self._changed_columns(other) & {*origin.copy.columns} & (self._kept_names | self._new_names):
                warn(
                    f"{quoted([origin.name])} now holds other data than the model was fitted to. rstep keeps the "
                    f"fit's own, where R would take the new: for those, use update(fit, data={origin.name})",
                    RDifferenceWarning,
                )
            return None, set()
        columns = set() if origin.original is None else self._changed_columns(origin.original)
        return origin.original if columns else None, columns

    def _changed_columns(self, frame: Any) -> set[str]:
        environment = self._request.environment
        old: Any = environment.partitions.source if environment.partitions else environment.data
        if is_other_frame(frame) or isinstance(frame, dict):
            frame = as_frame(frame)
        if is_unchanged(old, frame):
            return set()
        before, now = ({str(name): name for name in side.columns} for side in (old, frame))
        in_use = before.keys() & now.keys() & (self._kept_names | self._new_names)
        same = {name for name in in_use if is_unchanged(old[before[name]], frame[now[name]])}
        return (before.keys() | now.keys()) - same

    def _changed_argument(self, name: str) -> Any:
        if (origin := self._request.origin(name)) is None:
            return None
        if isinstance(self._request.shown[name], Index):  # As in weights = d$w
            column = origin.copy.name
            is_there = self._data is not None and column in self._data
            return self._data[column] if is_there and not is_unchanged(origin.copy, self._data[column]) else None
        return self._followed(origin)

    def _changed_variable(self, name: str) -> Any:
        caller, is_kept, is_new = self._caller, name in self._kept_names, name in self._new_names
        copy = self._request.environment.captured[name]
        origin = self._request.variable_origins.get(name) or Origin(copy, name)
        if not (is_kept or is_new) or caller.given is not None:
            is_fresh = (is_kept or is_new) and name in caller
            return caller[name] if is_fresh and not is_unchanged(copy, caller[name]) else None
        # As in R, a name of the fit's stays that of the function in which the model was fitted.
        if is_new and caller.place_of(name) is not None and (not is_kept or caller.place_of(name) == origin.place):
            return None if is_unchanged(copy, caller[name]) else caller[name]
        return self._followed(origin)

    def _followed(self, origin: Origin) -> Any:
        """Return the original if it was changed in place, and warn if its name now holds another value."""
        other = origin.successor(self._caller)
        if other is not None and self._caller.place_of(str(origin.name)) == origin.place:
            if not is_unchanged(origin.copy, other):
                warn(
                    f"{quoted([origin.name])} now has another value than when the model was fitted. rstep keeps the "
                    "fit's own, where R would take the new: for that, fit the model again",
                    RDifferenceWarning,
                )
            return None
        return None if origin.original is None or is_unchanged(origin.copy, origin.original) else origin.original
