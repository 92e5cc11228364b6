"""The mark of a tibble, which carries the names of its grouping columns."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

import pandas as pd

from rstep.storing import stored
from rstep.vectors.pandas_storage import pieces


@stored
class Tibble(pd.DataFrame):
    """A DataFrame that is a tibble to `rstep.base`. pandas' own methods take no notice of its groups.

    What pandas derives from it stays a tibble, unless its rows get labels, which a tibble would not show.
    """

    _metadata: ClassVar[list[str]] = ["_groups"]
    _groups: tuple[str, ...] | None = None

    @property
    def _constructor(self) -> type:
        return Tibble

    def __finalize__(self, other: Any, method: str | None = None, **keywords: Any) -> Self:
        super().__finalize__(other, method, **keywords)
        # For `concat` and `merge`, the first frame decides, as it does in dplyr.
        source = other if isinstance(other, pd.DataFrame | pd.Series) else _first_input(other)
        groups = groups_of(source)
        if groups is None or self.index.dtype != source.index.dtype:
            self._groups = None
        elif method == "rename":
            self._groups = renamed_groups(source, self.columns)
        else:
            self._groups = () if method == "groupby" else tuple(name for name in groups if name in self.columns)
        return self


def _give_plain_frame(name: str) -> None:
    operator = getattr(pd.DataFrame, name)
    setattr(Tibble, name, lambda self, *other: operator(pd.DataFrame(self), *other))


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):  # As in R, arithmetic ends the mark.
    _give_plain_frame(f"__{_name}__")
    _give_plain_frame(f"__r{_name}__")
_give_plain_frame("__neg__")


def _first_input(operation: Any) -> Any:
    inputs = getattr(operation, "input_objs", None) or getattr(operation, "objs", None)
    return inputs[0] if inputs else getattr(operation, "left", None)


def groups_of(x: Any) -> tuple[str, ...] | None:
    """Return the grouping columns of a tibble, and None for anything else."""
    if not isinstance(x, Tibble) or x._groups is None or x.index.names != [None] or x.columns.names != [None]:
        return None
    return tuple(name for name in x._groups if name in x.columns)


def renamed_groups(x: Any, names: Iterable[Any]) -> tuple[str, ...] | None:
    """Return what the groups of a tibble are called when its columns get these names."""
    groups, new = groups_of(x), dict(zip(x.columns, names, strict=True))
    return groups and tuple(new[name] for name in groups)


def marked(frame: pd.DataFrame, groups: Iterable[str] | None) -> pd.DataFrame:
    """Return the frame as a tibble with those of the groups that it has, or for None as a plain frame."""
    if groups is None and not isinstance(frame, Tibble):
        return frame
    result = pd.DataFrame(frame) if groups is None else Tibble(frame)
    result.attrs = frame.attrs
    if groups is not None:
        result._groups = tuple(name for name in groups if name in frame.columns)
    return result


def tibbles_from(frame: pd.DataFrame, spans: Iterable[slice]) -> Iterator[pd.DataFrame]:
    """Yield a tibble without groups for each span of rows of a frame that nothing else holds."""
    for piece in pieces(frame, spans, Tibble):
        vars(piece)["_groups"] = ()
        yield piece


def as_rows_of(source: Any, rows: Any) -> Any:
    """Return rows that came from `source`. Those of a tibble are one too, and are numbered afresh."""
    groups = groups_of(source)
    return rows if groups is None else marked(rows.reset_index(drop=True), groups)
