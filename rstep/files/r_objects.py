"""The tree that rdata parses, as Python's data.

rdata's own conversion would number rows from 1, drop a column whose name repeats, and lose a factor's contrasts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.errors import DataError
from rstep.files.r_time_zones import time_zone
from rstep.vectors import r_attributes
from rstep.vectors.atomic import with_nan_marked
from rstep.vectors.kinds import MATRIX

_ATOMIC = ("LGL", "INT", "REAL", "CPLX", "STR", "RAW")
_KINDS = {
    **dict.fromkeys(("CLO", "BUILTIN", "SPECIAL"), "a function"),
    **dict.fromkeys(("ENV", "GLOBALENV", "BASEENV", "EMPTYENV", "NAMESPACE"), "an environment"),
    **dict.fromkeys(("LANG", "SYM", "EXPR"), "a formula or call"),
    "S4": "an S4 object",
    "ALTREP": "a vector in a compact form that only its own R package can expand",
}


ASCII, _UTF8, _LATIN1 = 1 << 18, 1 << 15, 1 << 14  # Among a string's flags
_MARKED = {ASCII: "ascii", _UTF8: "utf-8", _LATIN1: "cp1252"}  # R reads Latin-1 as Windows does, with € in it.


class Strings(NamedTuple):
    """R's strings as bytes, each with flags that may mark its encoding."""

    flags: list[int]
    contents: list[bytes | None]  # None is NA.

    def decoded(self, unmarked: str, errors: str) -> list[str | None]:
        names = {flag: _MARKED.get(flag & (ASCII | _UTF8 | _LATIN1), unmarked) for flag in set(self.flags)}
        try:
            return [
                None if content is None else content.decode(names[flag], errors)
                for flag, content in zip(self.flags, self.contents, strict=True)
            ]
        except UnicodeDecodeError as error:
            problem = f"{error.object[:40]!r} is not valid in its encoding"
        except LookupError:
            problem = f"the file's text is in {unmarked!r}, which Python does not know"
        raise DataError(f'{problem}: pass encoding=, such as "cp1252"')


class NotData(Exception):
    """The value is not data. The message says what was found instead."""


def _resolved(node: Any) -> Any:
    return node.referenced_object or node


def tagged(pairs: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the names and values of a pairlist, such as a workspace or an object's attributes."""
    while pairs is not None and pairs.info.type.name == "LIST":
        if pairs.tag is not None:
            yield _resolved(pairs.tag).value, _resolved(pairs.value[0])
        pairs = pairs.value[1]


@dataclass(frozen=True)
class Reader:
    """A converter of the nodes of one file's tree to Python's data."""

    encoding: str  # Of strings without a mark
    errors: str  # As for bytes.decode

    def string(self, node: Any) -> Any:
        """Decode the name of a symbol."""
        return Strings([node.info.gp << 12], [node.value]).decoded(self.encoding, self.errors)[0]

    def _attribute(self, node: Any, name: str) -> Any:
        return next((value for tag, value in tagged(node.attributes) if tag.value == name.encode()), None)

    def _labels(self, node: Any, name: str | None = None) -> list[str]:
        """Return the strings of a character vector, or of its attribute `name`. R shows a missing label as NA."""
        node = self._attribute(node, name) if name else node
        if node is None or node.info.type.name != "STR":
            return []
        return ["NA" if text is None else text for text in node.value.decoded(self.encoding, self.errors)]

    def _shape(self, node: Any) -> tuple[int, ...]:
        dim = self._attribute(node, "dim")
        return () if dim is None else tuple(map(int, dim.value))

    def _axis_names(self, node: Any) -> list[list[str]]:
        names = self._attribute(node, "dimnames")
        return [[], []] if names is None else [self._labels(axis) for axis in names.value]

    def classes(self, node: Any) -> list[str]:
        return self._labels(_resolved(node), "class")

    def value(self, node: Any) -> Any:
        node = _resolved(node)
        kind, classes, names = node.info.type.name, self._labels(node, "class"), self._labels(node, "names")
        if kind == "NILVALUE":
            return None
        if kind in _ATOMIC:
            return self._atomic(node, names)
        if kind != "VEC":
            raise NotData(_KINDS.get(kind, f"an R object of type {kind}"))
        if "data.frame" in classes + self._labels(node, ".S3Class"):
            return self._frame(node, names)
        try:
            items = [self.value(item) for item in node.value]
        except NotData as error:
            raise NotData(f"an object of class {classes[0]}" if classes else f"a list with {error}") from None
        return dict(zip(names, items, strict=True)) if names and len(set(names)) == len(names) else items

    def _atomic(self, node: Any, names: list[str]) -> Any:
        values, shape = self._vector(node), self._shape(node)
        if len(shape) > 1:
            array, axes = np.asarray(values).reshape(shape, order="F"), self._axis_names(node)
            named = len(shape) == 2 and any(axes)
            return pd.DataFrame(array, axes[0] or None, axes[1] or None).rename_axis(columns=MATRIX) if named else array
        if names := names or self._axis_names(node)[0]:
            return pd.Series(values, names)
        return values.tolist()[0] if len(values) == 1 and not isinstance(values, pd.Categorical) else values

    @np.errstate(invalid="ignore")
    def _vector(self, node: Any) -> Any:
        """Return the values of an atomic vector, in the types that `read_csv` gives."""
        kind, classes = node.info.type.name, self._labels(node, "class")
        if kind == "STR":
            return np.array(node.value.decoded(self.encoding, self.errors), dtype=object)
        values, missing = np.array(np.ma.getdata(node.value)), np.ma.getmaskarray(node.value)
        if "factor" in classes:
            merged, levels = pd.factorize(np.array(self._labels(node, "levels"), dtype=object))
            codes = np.append(merged, -1)[np.where(missing, 0, values) - 1]
            factor = pd.Categorical.from_codes(codes, levels.tolist(), ordered="ordered" in classes)
            contrasts = self._attribute(node, "contrasts")
            return factor if contrasts is None else r_attributes.with_contrasts(factor, self._contrasts(contrasts))
        if "Date" in classes or "POSIXct" in classes:
            seconds = np.where(missing, np.nan, values) * (86_400 if "Date" in classes else 1)
            times = np.where(np.isfinite(seconds), np.round(seconds * 1e6), -(2.0**63)).astype("int64").view("M8[us]")
            if "Date" in classes:
                return pd.array(times)
            moments = pd.DatetimeIndex(times, tz="UTC")
            return moments.tz_convert(time_zone(next(iter(self._labels(node, "tzone")), ""), moments)).array
        if "integer64" in classes:  # The bit64 package keeps its integers in the bits of doubles.
            values, kind = values.astype(float).view("int64"), "INT"
            missing = values == np.iinfo("int64").min
        if kind == "INT":
            return pd.arrays.IntegerArray(values.astype("int64"), missing) if missing.any() else values.astype("int64")
        if kind == "LGL":
            return pd.arrays.BooleanArray(values.astype(bool), missing) if missing.any() else values.astype(bool)
        if kind == "CPLX":
            return (values.view(float) * 1).view(complex)
        # R's NA is a signalling NaN, of which NumPy warns. Multiplying quietens it and keeps its mark.
        return with_nan_marked(values * 1) if kind == "REAL" else values

    def _frame(self, node: Any, names: list[str]) -> pd.DataFrame:
        index = self._row_names(self._attribute(node, "row.names"))
        columns = [_resolved(column) for column in node.value]
        frame = pd.DataFrame({place: self._column(column) for place, column in enumerate(columns)}, index)
        frame.columns = names or [f"V{place + 1}" for place in range(len(columns))]
        extras = {name: self._extras(column) for name, column in zip(frame.columns, columns, strict=True)}
        if any(extras.values()):
            frame.attrs[r_attributes.KEY] = {name: kept for name, kept in extras.items() if kept}
        return frame

    def _row_names(self, node: Any) -> pd.Index:
        """Return a frame's index. Numbers are one lower than R's, since an unnamed integer index prints one higher."""
        if node is None or not len(node.value):
            return pd.RangeIndex(0)
        if node.info.type.name == "STR":
            return pd.Index(self._labels(node))
        if np.ma.getmaskarray(node.value)[0]:  # R's shorthand for 1 to n
            return pd.RangeIndex(abs(int(node.value[1])))
        return pd.Index(np.asarray(node.value, dtype="int64") - 1)

    def _column(self, node: Any) -> Any:
        shape, classes = self._shape(node), self._labels(node, "class")
        if node.info.type.name in _ATOMIC:
            values = self._vector(node)
            if np.prod(shape[1:]) == 1:  # Also the one-column matrix that scale() gives
                return values
            items = list(np.asarray(values).reshape((shape[0], -1), order="F"))
        elif "data.frame" in classes:
            items = self.value(node).to_dict("records")
        elif node.info.type.name == "VEC" and not {"POSIXlt", "vctrs_rcrd"} & set(classes):
            items = [self.value(item) for item in node.value]
        else:
            raise NotData(f"a frame with a column of class {(classes or [node.info.type.name])[0]}")
        return np.fromiter(items, dtype=object, count=len(items))

    def _contrasts(self, node: Any) -> str | dict[str, Any]:
        if node.info.type.name == "STR":
            return self._labels(node)[0]
        if self._labels(node, "class") == ["dgCMatrix"]:  # From contr.sum(n, sparse = TRUE) and the like
            values, rows, starts, shape = (self._attribute(node, slot).value for slot in ("x", "i", "p", "Dim"))
            matrix = np.zeros(shape)
            matrix[rows, np.repeat(np.arange(shape[1]), np.diff(starts))] = values
            names = self._labels(self._attribute(node, "Dimnames").value[1])
        else:
            matrix, names = np.asarray(self.value(node), dtype=float), self._axis_names(node)[1]
        return {"data": matrix.tolist(), "columns": names or None}

    def _extras(self, column: Any) -> dict[str, Any]:
        names = self._axis_names(column)[1] if len(self._shape(column)) == 2 else []
        return {"colnames": names} if len(names) > 1 else {}
