"""Where a fit's copies came from, so that a refit can tell what has become of the originals."""

import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.caller import GIVEN, Caller, caller_of
from rstep.storing import stored
from rstep.vectors.conversion import snapshot
from rstep.vectors.other_frames import is_dask


@dataclass(frozen=True, eq=False)
class Origin:
    """A fit's copy of one of the user's objects, with the means to find the original again."""

    copy: Any
    name: str | None = None  # The caller's name for the original
    place: str | None = None  # The scope in which it has that name
    reference: Callable[[], Any] | None = None
    handed_over: Caller | None = None  # The variables of `env`, if the name is one of those

    @classmethod
    def of(cls, original: Any, copy: Any, name: str | None, caller: Caller) -> "Origin":
        try:
            reference: Callable[[], Any] = weakref.ref(original)  # A fit must not keep a second large frame alive.
        except TypeError:
            reference = partial(_itself, original)
        place = name and caller.place_of(name)
        return cls(copy, name, place, reference, caller.at(GIVEN) if place == GIVEN else None)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Origin, (self.copy, self.name, self.place)

    @property
    def original(self) -> Any:
        """The object that was copied, or None once it is gone."""
        return self.reference and self.reference()

    def today(self, caller: Caller) -> Any:
        """Return what the name now holds in the function that made the fit, as R does.

        If that function is out of reach, return the original.
        """
        home = caller.at(self.place) if self.handed_over is None else self.handed_over
        return home[self.name] if self.name and self.name in home else self.original

    def successor(self, caller: Caller) -> Any:
        """Return what the name holds now if that is another object, and otherwise None."""
        found = caller[self.name] if self.name and self.name in caller else None
        return None if found is self.original else found


@stored
@dataclass(frozen=True, eq=False)
class VariableOrigins:
    """The origins of the caller's variables that a fit names."""

    by_name: Mapping[str, Origin]

    def changed(self, names: Iterable[str]) -> dict[str, Any]:
        """Return today's values of those among the named variables that have changed."""
        caller = caller_of(None)
        today = {name: self.by_name[name].today(caller) for name in self.by_name.keys() & names}
        known = {name: value for name, value in today.items() if value is not None}
        return {name: value for name, value in known.items() if not is_unchanged(self.by_name[name].copy, value)}


def _itself(value: Any) -> Any:
    return value


def is_unchanged(copy: Any, value: Any) -> bool:
    """Return whether a value still equals the copy that was taken of it."""
    if copy is value:
        return True
    if is_dask(copy) or is_dask(value):
        return is_dask(copy) and is_dask(value) and copy.simplify()._name == value.simplify()._name
    if isinstance(copy, pd.DataFrame | pd.Series) and isinstance(value, pd.DataFrame | pd.Series):
        return bool(copy.equals(value))
    value = snapshot(value)
    if isinstance(copy, Mapping) and isinstance(value, Mapping):
        return copy.keys() == value.keys() and all(is_unchanged(copy[key], value[key]) for key in copy)
    if isinstance(copy, pd.DataFrame) or isinstance(value, pd.DataFrame):
        return type(copy) is type(value) and bool(copy.equals(value))
    first, second = (np.asarray(side, dtype=None if hasattr(side, "dtype") else object) for side in (copy, value))
    return first.shape == second.shape and bool(pd.Series(first.ravel()).equals(pd.Series(second.ravel())))
