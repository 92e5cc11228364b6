"""What a tibble shows of each value in a column that holds a list."""

from collections.abc import Mapping
from typing import Any

from rstep.errors import RStepError
from rstep.printing.abbreviation import abbreviated
from rstep.printing.vector_cells import vector_cells
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.tibbles import groups_of
from rstep.vectors.values import Factor, Text, Vector

_CLOCKS = {"Date": "date", "POSIXct": "dttm", "difftime": "drtn"}
_KINDS = {"logical": "lgl", "integer": "int", "double": "dbl"}
_LONGEST_CLASS = 8
_UNCLASSED = {"AnovaTable": "anova", "Formula": "formula"}


def short_type(values: Vector) -> str:
    if isinstance(values, Factor):
        return "ord" if values.ordered else "fct"
    if isinstance(values, Text):
        return "chr"
    return _CLOCKS[values.clock.r_class] if values.clock else _KINDS[values.kind]


def _class_of(cell: Any) -> str | None:
    if getattr(type(cell), "r_class", None) is not None and (own := cell.r_class):
        return own if isinstance(own, str) else own[0]
    return _UNCLASSED.get(type(cell).__name__)


def _type_and_shape(cell: Any) -> tuple[str, tuple[int, ...]]:
    form, own = form_of(cell), _class_of(cell)
    if own:
        return abbreviated([own], _LONGEST_CLASS)[0], cell.shape if form == "frame" else ()
    if form == "frame":
        if (groups := groups_of(cell)) is None:
            return "df", cell.shape
        return "gropd_df" if groups else "tibble", cell.shape
    if form == "list":
        return "named list" if isinstance(cell, Mapping) else "list", (len(list(cell)),)
    if form == "atomic":
        return "table" if (found := atomic(cell)).is_table else short_type(found.values), found.shape
    if form == "object":
        raise RStepError(f"R's class for a {type(cell).__name__} is not known, so a tibble cannot show it")
    return "NULL" if cell is None else "fn", ()


def described(cell: Any) -> tuple[str, str]:
    """Return the cell in full, and as it is in a narrow column."""
    if own := getattr(type(cell), "in_tibble", None):  # A class may give the two texts itself.
        return own(cell)
    name, shape = _type_and_shape(cell)
    size = " \u00d7 ".join(f"{extent:,}" for extent in shape)
    return f"<{name} [{size}]>" if shape else f"<{name}>", f"<{name}>"


def glimpsed(cell: Any) -> str:
    if cell is None:
        return "<NULL>"
    if form_of(cell) == "frame" and groups_of(cell) == ():
        return f"[<tbl_df[{cell.shape[0]} x {cell.shape[1]}]>]"
    if form_of(cell) != "atomic" or len((found := atomic(cell)).shape) > 1:
        raise RStepError("glimpse shows only vectors and tibbles within a list: select other columns")
    cells = ", ".join(one.strip() for one in vector_cells(found.values, quote=isinstance(found.values, Text)))
    return cells if len(found) == 1 else f"<{cells}>"
