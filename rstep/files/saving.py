"""R's `saveRDS`. The rdata library writes the file. What is not data goes into a pickle beside it."""

import os
import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.files.r_objects import NotData
from rstep.printing.plain_values import axis_labels, frame_columns
from rstep.printing.results import UnnamedList
from rstep.vectors.atomic import atomic
from rstep.vectors.by_row import ByRow
from rstep.vectors.kinds import are_row_numbers, form_of
from rstep.vectors.tibbles import groups_of
from rstep.vectors.values import Factor, Text, Vector

_LARGEST_INTEGER = 2**31 - 1


@dataclass(frozen=True)
class _Object:
    values: Any
    attributes: dict[str, Any] = field(default_factory=dict)


def save_rds(object: Any, file: str | os.PathLike[str]) -> None:
    """Save a value for `read_saved`, and if it is data, for R's `readRDS` too.

    Vectors, matrices, frames and lists of these are written as R's `saveRDS` writes them. Anything else, such as a
    fitted model, is pickled under the file's name with `.pickle` added, with a warning. A tibble is
    written both ways, since `read_rds` gives a plain frame.

    Args:
        object: The value.
        file: The path.

    Examples:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     save_rds([1.5, 4], f"{folder}/x.rds")
        ...     read_rds(f"{folder}/x.rds")
        array([1.5, 4. ])
    """
    if not isinstance(file, str | os.PathLike) or not os.fspath(file):
        raise RStepError(f"'file' must be a path, not {file!r}")
    path, pickled = Path(file).expanduser(), pickle_beside(file)
    tibbles: list[Any] = []
    try:
        data = _as_r(object, tibbles)
    except NotData:
        data = None
    try:
        content = pickle.dumps(object) if data is None or tibbles else None
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise DataError(f"cannot save this {type(object).__name__} ({error}): save only data and results") from None
    try:
        if data is not None:
            _write(data, path)
        if content is None:
            pickled.unlink(missing_ok=True)
        else:
            pickled.write_bytes(content)
    except OSError as error:
        raise DataError(f"cannot open file: {error}") from None
    if data is None:
        warn(f"rstep cannot write this for R, so it is pickled as {quoted([pickled.name])}", DataWarning)


def pickle_beside(file: str | os.PathLike[str]) -> Path:
    """Return the path of the pickle that holds what R's file cannot."""
    return Path(f"{os.fspath(file)}.pickle").expanduser()


def _write(data: _Object, path: Path) -> None:
    import rdata  # It loads xarray, which is slow.

    def built(value: _Object, converter: Any) -> Any:
        node = converter.convert_to_r_object(value.values)
        if value.attributes:
            node.attributes = converter.convert_to_r_attributes(value.attributes)
            node.info.attributes, node.info.object = True, "class" in value.attributes
        return node

    rdata.write_rds(path, data, constructor_dict={_Object: built})


def _words(labels: Any) -> np.ndarray:
    return np.array(list(labels), dtype=object)


def _as_r(x: Any, tibbles: list[Any]) -> _Object:
    form = form_of(x)
    if form == "NULL":
        return _Object(None)
    if type(x) in (list, tuple, dict, UnnamedList) and form == "list":
        items = [_as_r(item, tibbles) for item in (x.values() if isinstance(x, Mapping) else x)]
        return _Object(items, {"names": _words(map(str, x))} if isinstance(x, Mapping) else {})
    is_tibble = groups_of(x) == ()
    if isinstance(x, pd.DataFrame | pd.Series) and (x.attrs or not (is_tibble or _is_plain(x))):
        raise NotData
    if form == "frame":
        if is_tibble:
            tibbles.append(x)
        return _frame(x, is_tibble)
    if form != "atomic" or (isinstance(x, np.ndarray) and type(x) is not np.ndarray) or (found := atomic(x)).is_table:
        raise NotData
    vector = _vector(found.values)
    labels = [None if axis is None else _words(axis_labels(axis)) for axis in found.labels]
    if len(found.shape) == 2:
        vector.attributes["dim"] = np.array(found.shape, "int32")
    if any(axis is not None for axis in labels):
        vector.attributes.update({"names": labels[0]} if len(labels) == 1 else {"dimnames": labels})
    return vector


def _is_plain(x: Any) -> bool:
    """Return whether the value is of no subclass that may print in its own way or hold attributes."""
    return type(x) in (pd.DataFrame, pd.Series, ByRow)


def _frame(x: pd.DataFrame, is_tibble: bool) -> _Object:
    if any(column.dtype == object and pd.api.types.infer_dtype(column) == "mixed" for _, column in x.items()):
        raise NotData
    columns = frame_columns(x)
    if is_tibble or (are_row_numbers(x.index) and x.index.equals(pd.RangeIndex(len(x)))):
        rows: Any = np.ma.array([0, -len(x)], "int32", mask=[True, False])  # R's shorthand for 1 to n
    else:
        rows = (x.index + 1).to_numpy("int32") if are_row_numbers(x.index) else _words(axis_labels(x.index))
    classes = _words(["tbl_df", "tbl", "data.frame"] if is_tibble else ["data.frame"])
    attributes = {"names": _words(name for name, _ in columns), "class": classes, "row.names": rows}
    return _Object([_vector(values) for _, values in columns], attributes)


def _vector(values: Vector) -> _Object:
    if isinstance(values, Text):
        return _Object(_words(values.values))
    if isinstance(values, Factor):
        if values.contrasts is not None:
            raise NotData
        classes = _words(["ordered", "factor"] if values.ordered else ["factor"])
        codes: Any = np.ma.array(values.codes + 1, "int32", mask=values.codes < 0)
        return _Object(codes, {"levels": _words(values.levels), "class": classes})
    numbers, gaps = values.values, np.isnan(values.values)
    if values.exact is not None or (values.clock and values.clock.r_class != "Date"):
        raise NotData
    if values.kind == "double" or values.clock or np.any(np.abs(numbers) > _LARGEST_INTEGER):
        return _Object(np.array(numbers, float), {"class": _words(["Date"])} if values.clock else {})
    whole = np.where(gaps, 0, numbers).astype(bool if values.kind == "logical" else "int32")
    return _Object(np.ma.array(whole, mask=gaps))
