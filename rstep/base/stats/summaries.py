"""R's `summary` of data."""

import math
from itertools import zip_longest
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import whole_number
from rstep.base.core.descriptive import quantiles
from rstep.base.core.vectors import columns_of
from rstep.base.registry import helper
from rstep.errors import RStepError
from rstep.number_format import NA, format_numbers, round_significant, zap_small
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import option_digits, summary_digits
from rstep.printing.layout import display_width, escaped, pad
from rstep.printing.plain_values import axis_labels, frame_columns
from rstep.printing.results import NamedVector, Table
from rstep.printing.vector_cells import in_quotes, time_cells
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import as_data, form_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.values import Factor, Numbers, Text, Vector

_SPREAD = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_GAPS = "NA's"
_LABELS = pd.Index([*_SPREAD, _GAPS])


class VectorSummary(NamedVector):
    """Quartiles and the mean, or counts. Dates are days since 1970."""

    _metadata: ClassVar[list[str]] = ["_name", "clock"]
    clock: Any = None

    def cells(self, digits: int) -> list[str]:
        """Return the text of each figure. All have one width, except the count of missing numbers."""
        if self.dtype.kind == "i":
            counts = list(map(str, self.tolist()))
            return [count.rjust(max(map(len, counts))) for count in counts]
        if self.dtype.kind != "f":
            return [word.ljust(max(map(len, self))) for word in self]
        spread, missing = np.split(self.to_numpy(), [len(_SPREAD)])
        gaps = [str(int(count)) for count in missing]
        if self.clock:
            whole = np.floor(spread)
            cells = [cell or "NA" for cell in time_cells(Numbers(whole, clock=self.clock))]
            return (cells if self.clock.r_class == "Date" else _with_fractions(cells, spread - whole, digits)) + gaps
        finite = np.isfinite(spread)
        spread = spread.copy()
        spread[finite] = zap_small(spread[finite], option_digits())
        return format_numbers(spread, digits) + gaps

    def _blocks(self) -> list[Block]:
        cells = [cell.strip() for cell in self.cells(summary_digits())]
        blank = () if _GAPS in self.index else ("NA", "NaN")
        written = in_quotes if self.clock else str
        shown = ["" if cell in blank else written(cell) for cell in cells]
        return [Grid.vector(list(self.index), shown)]


def _with_fractions(cells: list[str], fractions: np.ndarray, most: int) -> list[str]:
    """Add to each time as many decimals of a second as any of them needs. They are cut, and not rounded."""
    count = next((n for n in range(most) if not np.any(np.abs(fractions - fractions.round(n)) >= 1e-6)), most)
    if not count:
        return cells
    return [f"{cell}.{int(part * 10**count):0{count}}" for cell, part in zip(cells, fractions, strict=True)]


class FrameSummary(Table):
    """The summary of a frame or matrix. As in R, its cells are the text that prints."""

    def _body(self) -> list[Block]:
        columns = [["" if pd.isna(cell) else escaped(cell) for cell in column] for _, column in self.items()]
        return [Grid(self._row_labels(), self._column_labels(), columns, right=False)]


def _counts(factor: Factor, most: int) -> dict[str, int]:
    """Count each level and the gaps, in `most` entries at most. The rarest levels are pooled as "(Other)"."""
    gaps = int(factor.missing().sum())
    counts = dict(zip(factor.levels, np.bincount(factor.codes + 1, minlength=len(factor.levels) + 1)[1:], strict=True))
    if gaps:
        most -= 1
    if len(counts) > most:
        ranked = sorted(counts.items(), key=lambda pair: -pair[1])
        counts = dict(ranked[: most - 1]) | {"(Other)": sum(count for _, count in ranked[most - 1 :])}
    return counts | ({_GAPS: gaps} if gaps else {})


def _of_vector(values: Vector, most: int) -> VectorSummary:
    if isinstance(values, Factor):
        return VectorSummary(_counts(values, most), dtype="int64")
    if isinstance(values, Text):
        return VectorSummary({"Length": str(len(values)), "Class": "character", "Mode": "character"}, dtype=object)
    gaps = np.count_nonzero(missing := values.missing())
    present = values.values[~missing] if gaps else values.values
    if values.kind == "logical":
        counts = {"FALSE": np.sum(present == 0), "TRUE": np.sum(present == 1), _GAPS: gaps}
        return VectorSummary({"Mode": "logical"} | {name: str(n) for name, n in counts.items() if n}, dtype=object)
    if values.clock and values.clock.is_span:
        raise RStepError("summary is not implemented for lengths of time: use as_numeric")
    spread = [NA, NA, NA, math.nan, NA, NA]
    if len(present):
        with np.errstate(invalid="ignore"):
            spread = list(quantiles(present, np.linspace(0, 1, 5)))
            spread.insert(3, float(np.mean(present, dtype=np.longdouble)))
    figures = [*spread, gaps] if gaps else spread
    result = VectorSummary(np.array(figures), _LABELS[: len(figures)])
    result.clock = values.clock
    return result


def _of_columns(columns: list[tuple[str, Vector]], most: int, digits: int) -> FrameSummary:
    if not columns:
        raise RStepError("there are no columns to summarise")
    headers, cells = [], []
    for name, values in columns:
        found = _of_vector(values, most)
        if found.clock and found.clock.r_class == "POSIXct":  # In a frame, R keeps 12 digits of the seconds.
            found.iloc[: len(_SPREAD)] = [round_significant(value, 12) for value in found.iloc[: len(_SPREAD)]]
        labels = found.index.tolist()
        width = max(map(display_width, labels), default=0)
        headers.append(" " * math.floor(width - display_width(name) / 2) + name)
        pairs = zip(labels, found.cells(digits), strict=True)
        cells.append([f"{pad(label, width, False)}:{cell}  " for label, cell in pairs])
    lines = list(zip_longest(*cells, fillvalue=np.nan))
    return FrameSummary(lines, [""] * len(lines), headers, dtype=object)


def is_data(object: Any) -> bool:
    return form_of(from_other_library(object)) in ("NULL", "atomic", "frame")


def data_summary(object: Any, maxsum: int | None = None, digits: int | None = None) -> Any:
    """Return R's `summary` of a frame, a matrix, a vector or NULL."""
    object = from_other_library(object)
    digits = None if digits is None else whole_number("digits", digits, 1, 22)
    most = None if maxsum is None else whole_number("maxsum", maxsum, 2)
    if object is None:
        return VectorSummary({"Length": "0", "Class": "NULL", "Mode": "NULL"}, dtype=object)
    object = as_data(object)
    if form_of(object) == "frame":
        return _of_columns(frame_columns(object), most or 7, digits or summary_digits())
    x = atomic(object, "object")
    if x.is_table:
        raise RStepError("summary of a table is not implemented: use as_vector for a summary of its counts")
    if len(x.shape) == 2:
        names = [f"V{j + 1}" for j in range(x.shape[1])] if x.labels[1] is None else axis_labels(x.labels[1])
        return _of_columns(list(zip(names, columns_of(x), strict=True)), most or 7, digits or summary_digits())
    found = _of_vector(x.values, most or 100)
    if isinstance(x.values, Factor):
        return NamedVector(found)
    if digits and found.dtype.kind == "f" and not found.clock:
        found.iloc[: len(_SPREAD)] = [round_significant(value, digits) for value in found.iloc[: len(_SPREAD)]]
    return found


@helper
def summary(object: Any, *values: Any, **named: Any) -> Any:
    """The summary of a fit, or of a frame, matrix, vector or factor. Data take `maxsum` and `digits`.

    Examples:
        >>> R.print(R.summary([1, 2, 6]))
           Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
            1.0     1.5     2.0     3.0     4.0     6.0
    """
    if is_data(object):
        return data_summary(object, *values, **named)
    if not hasattr(object, "summary"):
        raise RStepError(f"no 'summary' method for a {type(object).__name__}: it takes a fit, a frame or a vector")
    return object.summary(*values, **named)
