"""Whether a Python value is what a value of R's is."""

import operator
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.containers import form, items_of
from rstep.base.core.special_matrices import MatrixOfLists
from rstep.errors import RStepError
from rstep.formulas.formula import read_formula
from rstep.language.names import python_name
from rstep.models.dispatch import adopted
from rstep.models.model import Model
from rstep.number_format import format_number
from rstep.printing.labels import index_labels, row_names
from rstep.printing.results import UnnamedList
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.kinds import are_row_numbers, is_automatic, rows_of
from rstep.vectors.other_frames import from_other_library
from rstep.vectors.survival_columns import is_survival_column
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, as_text
from rstep.verification.stopping import stops_towards_infinity
from rstep.verification.values.cells import STOPPING, Tolerance
from rstep.verification.values.sketch import Sketch
from rstep.verification.values.value import Cells, Value

_TIME_CLASSES = ("Date", "POSIXct", "difftime")
_PLAIN_CLASSES = ("", "data.frame", "tbl_df", "factor", "ordered", "table", "xtabs", "AsIs", *_TIME_CLASSES)
_KINDS = {"null": "NULL", "logical": "logical values", "number": "numbers", "time": "times", "text": "text"}
_OF_COMPONENTS = re.compile(r"\$(scores|loadings|Yloadings|projection|rotation|vectors)\b")
_ARBITRARY_SIGN = "a component has the other sign, which is arbitrary and depends on the build of LAPACK"


@dataclass(frozen=True)
class Mismatch:
    place: str
    r: str
    python: str
    cause: str | None = None


@dataclass
class ValueComparison:
    """One variable's comparison. A port is `strict`: it must also have R's names, row numbers and kinds of vector."""

    tolerance: Tolerance
    strict: bool
    compared: int = 0  # Vectors and formulas
    passed_over: list[str] = field(default_factory=list)
    # Columns of R's, and copies of Python's that agreed with them. A statement leaves most of a frame as it was.
    agreed: MutableMapping[Value, pd.Series] = field(default_factory=dict)

    def first_mismatch(self, ours: Any, theirs: Value, name: str) -> Mismatch | None:
        with warnings.catch_warnings(action="ignore"):
            return next(self._any(ours, theirs, name), None)

    def _any(self, ours: Any, theirs: Value, place: str) -> Iterator[Mismatch]:
        ours = from_other_library(ours)
        if theirs.r_class == "stratifySurv" and isinstance(ours, pd.DataFrame):  # R has the strata as an attribute.
            ours = ours.drop(columns="strata", errors="ignore")
        if is_survival_column(ours):
            ours = pd.DataFrame(ours.array.rows, columns=ours.array.parts)
        if theirs.kind == "null":
            self.compared += 1
            if ours is not None and (self.strict or np.size(ours)):
                yield Mismatch(place, "NULL", _described(ours))
        elif theirs.kind == "formula":
            yield from self._formula(ours, theirs, place)
        elif theirs.kind == "function":
            if self.strict and not callable(ours):
                yield Mismatch(place, "a function", _described(ours))
        elif theirs.kind == "fit" and isinstance(fit := _as_fit(ours), Model):
            yield from self._fit(fit, theirs, place)
        elif theirs.kind == "fit":
            yield from self._of_other_kind(ours, theirs, place, is_wrong=form(ours) != "object")
        elif (
            self.strict and theirs.r_class not in _PLAIN_CLASSES and not isinstance(ours, dict) and form(ours) != "NULL"
        ):
            # How one of rstep's results labels its parts is no doing of the script's.
            self.strict = False
            yield from self._any(ours, theirs, place)
            self.strict = True
        elif theirs.kind == "object":
            yield from self._object(ours, theirs, place)
        elif theirs.kind == "frame":
            yield from self._frame(ours, theirs, place)
        elif theirs.kind == "list":
            yield from self._list(ours, theirs, place)
        elif theirs.cells is not None and (len(theirs.shape) <= 2 or _has_many_dimensions(ours)):
            yield from self._array(ours, theirs, place)
        elif theirs.cells is not None and len(theirs.shape) == 3 and theirs.shape[1] == 1 and np.ndim(ours) in (1, 2):
            # pls's arrays are held without the dimension of their one response.
            flattened = replace(theirs, shape=theirs.shape[::2], labels=theirs.labels[::2], titles=(), r_class="array")
            yield from self._any(ours, flattened, place)
        else:
            yield from self._of_other_kind(ours, theirs, place, is_wrong=False)

    def _of_other_kind(self, ours: Any, theirs: Value, place: str, is_wrong: bool) -> Iterator[Mismatch]:
        """Fail a value that `is_wrong`, or else pass over it, since Python may hold one of R's classes in any way."""
        if is_wrong and (self.strict or form(ours) != "object"):
            yield Mismatch(place, _KINDS.get(theirs.kind, f"a {theirs.kind}"), _described(ours))
        else:
            self.passed_over.append(f"{place} ({theirs.r_class or theirs.kind})")

    def _formula(self, ours: Any, theirs: Value, place: str) -> Iterator[Mismatch]:
        assert isinstance(theirs.cells, np.ndarray)
        try:
            texts = [" ".join(str(read_formula(each)).split()) for each in (theirs.cells[0], ours)]
        except RStepError:
            return (yield from self._of_other_kind(ours, theirs, place, is_wrong=False))
        self.compared += 1
        if texts[0] != texts[1]:
            yield Mismatch(place, *texts)

    def _fit(self, fit: Model, theirs: Value, place: str) -> Iterator[Mismatch]:
        parts = dict(zip(theirs.names, theirs.parts, strict=True))
        yield from self._any(len(fit.frame), parts["rows"], f"the number of rows of {place}")
        if self.strict and (names := parts["row names"].cells) is not None:
            yield from self._labels(fit.frame.index, names, f"the rows of {place}")
        if parts["coefficients"].kind != "null" or np.size(fit.coefficients):
            yield from self._any(fit.coefficients, parts["coefficients"], f"coef({place})")
        if "logLik" in parts:
            yield from self._any(float(fit.logLik()), parts["logLik"], f"logLik({place})")
        for name in ("zeta", "theta", "deviance"):
            if name == "theta" and name in parts and stops_towards_infinity(fit, _first_cell(parts[name])):
                self.tolerance.used.add(STOPPING)
            elif name in parts and hasattr(fit, name):
                yield from self._any(getattr(fit, name), parts[name], f"{place}${name}")

    def _object(self, ours: Any, theirs: Value, place: str) -> Iterator[Mismatch]:
        """Compare those parts of R's classed list that Python's object has too."""
        before = self.compared
        for name, part in zip(theirs.names, theirs.parts, strict=True):
            if name and (own := _part(ours, name)) is not None and part.kind not in ("null", "other", "function"):
                yield from self._any(own, part, f"{place}${name}")
            elif name and self.strict and isinstance(ours, dict) and own is None and part.kind != "null":
                yield Mismatch(f"{place}${name}", _KINDS.get(part.kind, f"a {part.kind}"), "no such part")
        if self.compared == before:
            yield from self._of_other_kind(ours, theirs, place, is_wrong=False)

    def _list(self, ours: Any, theirs: Value, place: str) -> Iterator[Mismatch]:
        if not self.strict and isinstance(ours, pd.Series) and ours.index.is_unique:
            ours = ours.to_dict() if any(theirs.names) else list(ours)
        if isinstance(ours, MatrixOfLists) and (len(ours.columns[0]), len(ours.columns)) == theirs.shape:
            ours = UnnamedList(item for column in ours.columns for item in column)
        if not (form(ours) == "list" or isinstance(ours, list | tuple)):
            return (yield from self._of_other_kind(ours, theirs, place, is_wrong=self.strict and not theirs.shape))
        items, names = items_of(ours) if form(ours) == "list" else (list(ours), None)
        self.compared += not items
        if len(items) != len(theirs.parts):
            return (yield Mismatch(f"the length of {place}", str(len(theirs.parts)), str(len(items))))
        for i, (item, part, name) in enumerate(zip(items, theirs.parts, theirs.names, strict=True)):
            own = (names[i] or None) if names else None
            if own != name and (self.strict or (own and name and _alike(own) != _alike(name))):
                yield Mismatch(f"name {i + 1} of {place}", name or "none", own or "none")
            yield from self._any(item, part, f"{place}${name}" if name else f"{place}[[{i + 1}]]")

    def _frame(self, ours: Any, theirs: Value, place: str) -> Iterator[Mismatch]:
        if not isinstance(ours, pd.DataFrame):
            return (yield from self._of_other_kind(ours, theirs, place, is_wrong=theirs.r_class in _PLAIN_CLASSES))
        wanted = [name or "" for name in theirs.names]
        frame = ours if self.strict else _arranged_as(ours, wanted)
        if len(frame) != theirs.shape[0]:
            return (yield Mismatch(f"the number of rows of {place}", str(theirs.shape[0]), str(len(frame))))
        names = np.array(wanted, object)
        yield from self._cells(_strings(frame.columns), names, lambda i: f"name {i + 1} of the columns of {place}")
        self.compared += 1
        for (_, column), part, name in zip(frame.items(), theirs.parts, wanted, strict=True):
            if part.cells is not None and len(part.cells) == len(frame):
                yield from self._column(column, part, f"column ‘{name}’ of {place}")
            else:
                yield from self._any(list(column) if part.kind == "list" else column, part, f"{place}${name}")
        rows = theirs.labels[0]
        if theirs.r_class == "tbl_df":  # A tibble has no row names.
            return
        if self.strict or (rows is not None and _is_text(rows) and frame.index.dtype.kind not in "iu"):
            rows = np.arange(1.0, len(frame) + 1) if rows is None else rows
            yield from self._labels(rows_of(frame), rows, f"the row names of {place}")

    def _column(self, ours: pd.Series, theirs: Value, place: str) -> Iterator[Mismatch]:
        if theirs in self.agreed and _is_unchanged(ours, self.agreed[theirs]):
            return
        passed_over = len(self.passed_over)
        if mismatch := next(self._vector(ours, theirs, place, lambda i: f"row {i + 1}"), None):
            yield mismatch
        elif len(self.passed_over) == passed_over:
            self.agreed[theirs] = ours.copy()

    def _array(self, ours: Any, theirs: Value, place: str) -> Iterator[Mismatch]:
        if not self.strict and isinstance(ours, pd.Series | dict) and len(theirs.shape) == 1:
            ours = _as_coefficients(pd.Series(ours), theirs.labels[0])
        try:
            own = atomic(ours)
        except RStepError:
            return (yield from self._of_other_kind(ours, theirs, place, theirs.r_class in _PLAIN_CLASSES))
        # A matrix of one column stands for a vector.
        shapes = [shape[:1] if shape[1:] == (1,) else shape for shape in (theirs.shape, own.shape)]
        if ours is None and theirs.r_class not in _PLAIN_CLASSES:
            return (yield from self._of_other_kind(ours, theirs, place, is_wrong=False))
        if shapes[0] != shapes[1]:
            r, python = (" x ".join(map(str, shape)) for shape in shapes)
            return (yield Mismatch(f"the {'length' if len(shapes[0]) == 1 else 'size'} of {place}", r, python))
        yield from self._vector(own.values, theirs, place, lambda i: _entry(own, i))
        titles = [str(getattr(labels, "name", None) or "") for labels in own.labels] if own.is_table else []
        if self.strict and any([*titles, *theirs.titles]) and titles != list(theirs.titles):
            yield Mismatch(f"the titles of {place}", *(", ".join(each) or "none" for each in (theirs.titles, titles)))
        for axis, (labels, names) in enumerate(zip(own.labels, theirs.labels, strict=False)):
            side = {0: "row names", 1: "column names"}.get(axis, f"names along dimension {axis + 1}")
            what = f"the {'names' if len(theirs.shape) == 1 else side} of {place}"
            if labels is not None and names is not None and (self.strict or labels.dtype.kind not in "iuf"):
                yield from self._labels(labels, names, what, are_rows=axis == 0)
            elif self.strict and len(own) and (labels is None) != (names is None):
                yield Mismatch(what, *("none" if each is None else "some" for each in (names, labels)))

    def _vector(self, ours: Any, theirs: Value, place: str, entry: Callable[[int], str]) -> Iterator[Mismatch]:
        assert theirs.cells is not None
        try:
            values = flat(ours)
        except RStepError:
            return (yield from self._of_other_kind(ours, theirs, place, is_wrong=False))
        self.compared += 1
        kind, is_blank = _kind_of(values), bool(values.missing().all())
        is_loose = not self.strict and ("factor" in (kind, theirs.kind) or {kind, theirs.kind} == {"logical", "number"})
        if kind != theirs.kind and not (is_blank or is_loose):
            return (yield Mismatch(place, *(_KINDS.get(each, "a factor") for each in (theirs.kind, kind))))
        if theirs.levels is not None and isinstance(values, Factor):
            levels = np.array(values.levels, object)
            yield from self._cells(levels, theirs.levels, lambda i: f"level {i + 1} of {place}")
            if self.strict and values.ordered != (theirs.r_class == "ordered"):
                r, python = ("a factor", "an ordered factor") if values.ordered else ("an ordered factor", "a factor")
                yield Mismatch(place, r, python)
        cells, shown = _cells_like(values, theirs, is_blank)
        yield from self._cells(cells, theirs.cells, lambda i: f"{place}, {entry(i)}".removesuffix(", "), shown)

    def _labels(self, index: pd.Index, names: Cells, what: str, are_rows: bool = True) -> Iterator[Mismatch]:
        if not _is_text(names) and are_row_numbers(index):
            own = index.to_numpy(float) + 1
        else:
            own = np.array((row_names if are_rows else index_labels)(index), object)
            own = own if _is_text(names) else pd.to_numeric(own, errors="coerce").astype(float)
        if own.dtype == object and isinstance(names, np.ndarray):
            own[index.isna() if index.nlevels == 1 else []] = None
            if not self.strict and list(map(_alike, own)) == list(map(_alike, names)):
                return
        yield from self._cells(own, names, lambda i: f"entry {i + 1} of {what}")

    def _cells(
        self, ours: np.ndarray, theirs: Cells, place: Callable[[int], str], shown: Callable[[Any], str] | None = None
    ) -> Iterator[Mismatch]:
        shown = shown or shown_cell
        if len(ours) != len(theirs):
            known = theirs.first if isinstance(theirs, Sketch) else theirs
            shared = min(len(ours), len(known))
            yield from self._cells(ours[:shared], known[:shared], place, shown)
            end = min(len(ours), len(theirs))
            if len(ours) > end:
                yield Mismatch(place(end), "nothing", shown(ours[end]))
            else:
                yield Mismatch(place(end), shown(known[end]) if end < len(known) else "more", "nothing")
        elif found := self.tolerance.first_difference(ours, theirs):
            is_flipped = _OF_COMPONENTS.search(place(0)) and self.tolerance.agrees_in_size(ours, theirs)
            cause = _ARBITRARY_SIGN if is_flipped else None
            if len(found) > 1:
                stretch = f"{place(found.start)} or one of the next {len(found) - 1:,}"
                yield Mismatch(stretch, "(only sums of these were kept)", "other values", cause)
            else:
                known = theirs.first if isinstance(theirs, Sketch) else theirs
                yield Mismatch(place(found.start), shown(known[found.start]), shown(ours[found.start]), cause)


def shown_cell(cell: Any) -> str:
    if pd.isna(cell):
        return "NA"
    if isinstance(cell, str):
        return f'"{cell}"'
    return format_number(float(cell), 15 if cell % 1 == 0 else 10)


def _cells_like(values: Vector, theirs: Value, is_blank: bool) -> tuple[np.ndarray, Callable[[Any], str]]:
    """Return the values in the form of R's cells, and how to show one."""
    if isinstance(theirs.levels, np.ndarray):
        factor = as_factor(values)
        levels = list(dict.fromkeys([*theirs.levels, *factor.levels]))
        codes = factor.with_levels(levels).codes + 1.0
        return np.where(codes > 0, codes, np.nan), lambda x: shown_cell(None if np.isnan(x) else levels[int(x) - 1])
    if theirs.kind == "text":
        return as_text(values).values, shown_cell
    if theirs.kind == "factor":
        return np.where((codes := as_factor(values).codes + 1.0) > 0, codes, np.nan), shown_cell
    if not isinstance(values, Numbers):
        return pd.to_numeric(as_text(values).values, errors="coerce").astype(float), shown_cell
    if theirs.kind == "logical" and (values.kind == "logical" or is_blank):
        return values.values, lambda x: "NA" if np.isnan(x) else str(bool(x)).upper()
    if values.clock:
        return np.rint(values.values * values.clock.unit * 1000), lambda x: f"{shown_cell(x)} ms"
    return values.values, shown_cell


def _kind_of(values: Vector) -> str:
    if isinstance(values, Factor | Text):
        return "text" if isinstance(values, Text) else "factor"
    if values.clock:
        return "time"
    return "logical" if values.kind == "logical" else "number"


def _has_many_dimensions(value: Any) -> bool:
    return isinstance(value, pd.Series) and value.index.nlevels > 2 and len(atomic(value).shape) > 2


def _entry(own: Atomic, position: int) -> str:
    if len(own.shape) == 2:
        column, row = divmod(position, own.shape[0])
        return f"row {row + 1}, column {column + 1}"
    if own.names is not None and not is_automatic(own.names) and own.names.dtype.kind not in "iu":
        return f"entry ‘{own.names[position]}’"
    return f"entry {position + 1}" if len(own) > 1 else ""


def _first_cell(value: Value) -> float:
    return value.cells[0] if isinstance(value.cells, np.ndarray) and value.cells.size else np.nan


def _is_text(cells: Cells) -> bool:
    return cells.kind == "text" if isinstance(cells, Sketch) else cells.dtype == object


def _strings(index: pd.Index) -> np.ndarray:
    return np.array(index_labels(index), object)


def _alike(name: object) -> str:
    """Return the name in a form that is the same for R's dots and Python's underscores."""
    return re.sub(r"[._ ]", ".", str(name))


def _arranged_as(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return a hand-written frame with its keys as columns, and its columns under R's names and in R's order."""
    spelling = {_alike(name): name for name in names}
    keys = [name for name in frame.index.names if name not in frame.columns and name and _alike(name) in spelling]
    frame = (frame.reset_index(keys) if keys else frame).rename(columns=lambda name: spelling.get(_alike(name), name))
    is_same_set = frame.columns.is_unique and len(names) == frame.shape[1] and set(frame.columns) == set(names)
    return frame[names] if is_same_set else frame


def _as_coefficients(values: pd.Series, names: Cells | None) -> pd.Series:
    """Return statsmodels' estimates under R's names and in R's order, and any other series as it is."""
    if not isinstance(names, np.ndarray) or not {"Intercept", "const"} & set(values.index[:1]):
        return values
    plain = [re.sub(r"C\((\w+)\)|\[T\.(.*?)\]", r"\1\2", str(name)) for name in values.index[1:]]
    renamed = values.set_axis(["(Intercept)", *plain])
    return renamed[names] if renamed.index.is_unique and Counter(renamed.index) == Counter(names) else values


def _is_unchanged(column: pd.Series, earlier: pd.Series) -> bool:
    """Return whether a column is just as it was. pandas alone may ignore the order of levels, and take True for 1."""
    if column.dtype != earlier.dtype or column.dtype == object:
        cells = column.to_numpy(), earlier.to_numpy()
        return column.dtype == earlier.dtype and all(map(operator.is_, *cells))
    is_factor = isinstance(column.dtype, pd.CategoricalDtype)
    return column.equals(earlier) and (not is_factor or column.cat.categories.equals(earlier.cat.categories))


def _as_fit(value: Any) -> Any:
    try:
        return adopted(value)
    except RStepError:  # A model of statsmodels' that rstep does not have
        return value


def _part(value: Any, name: str) -> Any:
    if isinstance(value, Mapping):
        return value.get(name, value.get(python_name(name)))
    try:
        part = getattr(value, python_name(name), None) if form(value) in ("object", "list") else None
    except RStepError:
        return None
    return None if callable(part) else part


def _described(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
