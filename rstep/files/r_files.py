"""R's `readRDS` and `load`. The rdata library parses the file, and `r_objects` makes Python's data of it."""

import io
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rstep.design.values import Numbers, as_text
from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.files.r_objects import NotData, Reader, tagged


def read_rds(file: Any, *, encoding: str | None = None) -> Any:
    """The data that R's `saveRDS` wrote to `file`, a path or a binary file object.

    A data frame or tibble becomes a DataFrame, with its row names, and with its factors' levels, order and contrasts.
    A list becomes a dict or list, and a vector or matrix an array, or a Series or DataFrame if it has names.

    encoding: that of text which the file does not mark, as in files from R before 3.6. The default is UTF-8.
    """
    content, reader = _parsed(file, encoding)
    if content.info.type.name == "LIST":
        raise DataError("the file was written by save(), not by saveRDS(): read it with load")
    try:
        return reader.value(content)
    except NotData as error:
        raise DataError(f"the file holds {error}, but rstep reads only data: save the data frame itself") from None


def load(file: Any, *, encoding: str | None = None) -> dict[str, Any]:
    """The data that R's `save` wrote to `file`, as a dict by name. Each is converted as in `read_rds`.

    Unlike R's `load`, this assigns no variables. Functions and fitted models are left out, with a warning.
    """
    content, reader = _parsed(file, encoding)
    if content.info.type.name not in ("LIST", "NILVALUE"):
        raise DataError("the file was written by saveRDS(), not by save(): read it with read_rds")
    found, others = {}, []
    for symbol, item in tagged(content):
        name = reader.string(symbol)
        try:
            found[name] = reader.value(item)
        except NotData:
            others.append(name)
    if others:
        warn(f"left out {quoted(others)}: rstep reads data, not R's functions or fitted models", DataWarning)
    return found


def _parsed(file: Any, encoding: str | None) -> tuple[Any, Reader]:
    from rdata import parser  # It loads xarray, which is slow.

    is_path = isinstance(file, str | os.PathLike)
    if not is_path and (isinstance(file, io.TextIOBase) or not hasattr(file, "read")):
        raise RStepError(f"'file' must be a path or a file opened with \"rb\", not a {type(file).__name__}")
    try:
        content = Path(file).expanduser().read_bytes() if is_path else file.read()
    except OSError as error:
        raise DataError(f"cannot open file: {error}") from None
    expanders = {
        **parser.DEFAULT_ALTREP_MAP,
        b"deferred_string": _deferred_text,
        b"wrap_list": parser.DEFAULT_ALTREP_MAP[b"wrap_real"],
    }
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Unknown file type|Wrong extension|Tag not implemented")
            parsed = parser.parse_data(content, altrep_constructor_dict=expanders)
    except Exception as error:  # The parser has no error of its own, and a damaged file can raise any.
        raise DataError(
            f"unknown input format ({type(error).__name__}: {str(error)[:80]}): the file is damaged, is not from "
            "R's saveRDS() or save(), or holds more than data. Save the data frame alone, or use read_csv for text"
        ) from None
    return parsed.object, Reader(encoding or parsed.extra.encoding or "utf-8")


def _deferred_text(state: Any) -> tuple[Any, list[str | None]]:
    """R saves as.character(numbers) as the numbers. rdata would spell them as Python does, and NA as a word."""
    from rdata.parser import RObjectType

    source = state.value[0]
    numbers: np.ndarray = np.ma.filled(np.ma.asarray(source.value, dtype=float), np.nan)
    labels = as_text(Numbers(numbers, "integer" if source.info.type.name == "INT" else "double")).values
    return replace(source.info, type=RObjectType.STR, object=False, attributes=False), labels.tolist()
