"""Which values an index surely picks, and so what is known of the part that it takes or sets."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from rstep.port import python as py
from rstep.port.kinds import MATRICES, UNKNOWN, Kind, either
from rstep.port.passes.facts.rules import arguments_of
from rstep.port.sizes import Rows, Size


@dataclass(frozen=True)
class Pick:
    """An index that stays within bounds, and has no NA."""

    how: Literal["all", "one", "mask", "positions", "all but"]
    index: py.Expr  # For "all but", the positions that are left out
    size: Size
    are_distinct: bool = True


def _are_positions(index: Kind, size: Size) -> bool:
    bounds = index.bounds
    is_whole = index.is_whole or index.is_scalar  # Both languages drop the fraction.
    is_sure = index.form in ("scalar", "vector", "result") and index.is_numeric and index.complete and is_whole
    return is_sure and bounds.low >= 1 and bounds.high is not None and bounds.high.is_within(size)


def _shared(index: py.Expr, whole: Size, size: Size) -> Size:
    """Return the size that was first given to this pick.

    One index picks equally many values of any two vectors of one length.
    """
    return index.identity.keeping(("size", whole), size) if index.identity else size


def pick_of(index: py.Expr, size: Size | None, skips_na: bool = False) -> Pick | None:
    """Return what the index picks among so many values, if that is sure. `skips_na` lets a mask have an NA."""
    kind = index.kind
    if size is None:
        return None
    if index == py.EMPTY:
        return Pick("all", index, size)
    if kind.mode == "logical" and kind.form == "vector" and kind.length == size and (kind.complete or skips_na):
        return Pick("mask", index, _shared(index, size, Size.unknown(most=size)))
    if _are_positions(kind, size):
        if kind.form != "vector":
            return Pick("one", index, Size(1))
        return Pick("positions", index, kind.length or _shared(index, size, Size.unknown()), kind.bounds.are_distinct)
    match arguments_of(index, "negate"):
        case (left_out,) if _are_positions(left_out.kind, size) and (gone := left_out.kind.length) and gone.least:
            if left_out.kind.bounds.are_distinct and gone.count is None:
                return Pick("all but", left_out, size + -gone.offset)
            return Pick("all but", left_out, _shared(index, size, Size.unknown(most=size)))
    return None


def rows_after(whole: Kind, index: py.Expr, is_renumbered: bool = False) -> Rows | None:
    """Return the rows of the part that an index takes."""
    rows, pick = whole.rows, pick_of(index, whole.length)
    if rows is None or (pick and pick.how == "all"):
        return rows
    if pick is None:
        of = index.kind
        is_by_place = of.form in ("scalar", "vector") and (of.is_numeric or of.mode == "logical")
        return Rows(rows.of_frame, _shared(index, rows.size, Size.unknown())) if is_by_place else None
    if is_renumbered or not pick.are_distinct:
        return Rows(rows.of_frame, pick.size)
    some = rows.some(pick.size)
    return index.identity.keeping(rows, some) if index.identity else some


def part_of_vector(whole: Kind, index: py.Expr, minds_names: bool) -> Kind:
    """Return the kind of x[index], where x is surely no matrix."""
    pick = pick_of(index, whole.length)
    if pick and pick.how == "one" and whole.has_plain_values and (whole.unnamed or not minds_names):
        return whole.of_values("scalar")
    part = whole.of_values("vector", unnamed=whole.unnamed, rows=rows_after(whole, index))
    if pick is None:
        return replace(part, complete=False, bounds=whole.bounds.of_some(are_distinct=False))
    return replace(part, bounds=whole.bounds.of_some(pick.are_distinct))


def part_of_matrix(whole: Kind, indices: list[py.Expr], may_stay_matrix: bool) -> Kind | None:
    """Return the kind of m[i, j]. R drops a dimension of one, so a matrix stays one only if both are longer."""
    down, across = pick_of(indices[0], whole.length), pick_of(indices[1], whole.width)
    if whole.held not in MATRICES or not (down and across):
        return None
    if down.how == across.how == "one":
        # Where only the rows or only the columns have names, R keeps the one that it has.
        return whole.of_values("scalar") if whole.held == "matrix" else None
    if "one" in (down.how, across.how):
        rows = Rows(size=across.size) if down.how == "one" else rows_after(whole, indices[0])
        return whole.of_values("vector", unnamed=whole.held == "matrix", rows=rows)
    if not may_stay_matrix and min(down.size.least, across.size.least) < 2:
        return None
    return whole.of_values("array", unnamed=whole.unnamed, rows=rows_after(whole, indices[0]), width=across.size)


def element_of(values: Kind) -> Kind:
    """Return the kind of each value that a loop or `sapply` goes through."""
    if values.form == "list" and values.has_all_columns and values.columns:
        return reduce(either, values.columns.values())
    return values.of_values("scalar") if values.is_atomic and values.has_plain_values else UNKNOWN
