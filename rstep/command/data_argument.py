"""The DATA of a command: a text table, a workbook, Parquet, one of R's own files, or a bundled data set."""

import argparse
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from rstep import datasets
from rstep.errors import DataError, RStepError, quoted
from rstep.files.r_files import load, read_rds
from rstep.files.text_tables import read_csv, read_table
from rstep.files.workbooks import read_sheet
from rstep.language.names import make_names

_OPTIONS = ("header", "sep", "dec", "quote", "skip", "nrows", "encoding", "na_strings", "row_names", "strip_white")
_ALL_OPTIONS = (*_OPTIONS, "text", "sheet", "frame")


class _Kind(NamedTuple):
    name: str
    options: set[str]


_TEXT = _Kind("a text table", {*_OPTIONS, "text"})
_WORKBOOK = _Kind("a workbook", _TEXT.options - {"sep", "quote", "encoding"} | {"sheet"})
_PARQUET = _Kind("a Parquet file, which has its own names and types", set())
_RDS = _Kind("an .rds file", {"encoding"})
_RDATA = _Kind("an .RData file", {"encoding", "frame"})
_BUNDLED = _Kind("a bundled data set", set())
_BY_SUFFIX = {".rds": _RDS, ".rdata": _RDATA, ".rda": _RDATA, ".parquet": _PARQUET, ".pq": _PARQUET}
_BY_SUFFIX |= dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), _WORKBOOK)


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    files = "a text table, an Excel workbook, a .parquet, .rds or .RData file"
    parser.add_argument("data", help=f"{files}, or one of: {', '.join(datasets.NAMES)}")
    parser.add_argument("--frame", help="the name of the frame, in an .RData file that has several")
    parser.add_argument("--sheet", help="the name of the sheet or its number from 1, in a workbook that has several")
    file = parser.add_argument_group("reading a text table or a sheet")
    file.add_argument("--no-header", dest="header", action="store_const", const=False, help="the columns are V1, V2...")
    file.add_argument("--sep", type=lambda text: text.replace("\\t", "\t"), help="the separator; \\t is a tab")
    file.add_argument("--dec", help="the decimal mark")
    file.add_argument("--quote", help="the marks that quote text")
    file.add_argument("--skip", type=int, help="the number of lines above the header")
    file.add_argument("--nrows", type=int, help="the most rows to read")
    file.add_argument("--encoding", help="utf-8 unless given")
    file.add_argument("--na-strings", nargs="+", help="the text that means a missing value")
    file.add_argument("--row-names", type=lambda text: int(text) if text.isdecimal() else text, help="their column")
    file.add_argument("--strip-white", action="store_const", const=True, help="remove spaces round text")
    file.add_argument("--text", nargs="+", help="columns to take as factors, though they look like numbers")


def named_data(arguments: argparse.Namespace) -> tuple[str, pd.DataFrame]:
    """Return the name that `Call:` is to show for the data, and the frame."""
    path = Path(arguments.data)
    name, kind = make_names([path.stem])[0], _kind(arguments.data)
    options = {option: value for option in _ALL_OPTIONS if (value := getattr(arguments, option)) is not None}
    if unsuited := [_flag(option) for option in options if option not in kind.options]:
        raise RStepError(f"{quoted([arguments.data])} is {kind.name}: leave out {' and '.join(unsuited)}")
    if options.get("nrows", 1) < 1:
        raise RStepError("--nrows must be at least 1: leave it out to read all rows")
    if text := options.pop("text", None):
        options["colClasses"] = dict.fromkeys(text, "factor")
    if kind is _BUNDLED:
        return name, datasets.data(arguments.data)
    if kind is _WORKBOOK:
        return name, read_sheet(path, **options)
    if kind is _PARQUET:
        return name, _parquet(path)
    if kind is _TEXT:
        return name, _text_table(path, options)
    options.pop("frame", None)
    return _only_frame({name: read_rds(path, **options)} if kind is _RDS else load(path, **options), arguments)


def _kind(data: str) -> _Kind:
    kind = _BY_SUFFIX.get(Path(data).suffix.lower(), _TEXT)
    if os.path.exists(data) and (kind is _PARQUET or not os.path.isdir(data)):  # Parquet may be a folder of parts.
        return kind
    if data not in datasets.NAMES:
        known = quoted(datasets.NAMES, len(datasets.NAMES))
        raise RStepError(f"there is no file {quoted([data])}, and the bundled data sets are {known}")
    return _BUNDLED


def _flag(option: str) -> str:
    return "--no-header" if option == "header" else "--" + option.replace("_", "-")


def _parquet(path: Path) -> pd.DataFrame:
    from pyarrow import ArrowException

    try:
        frame = pd.read_parquet(path)
    except (ArrowException, OSError, ValueError) as error:
        raise DataError(f"cannot read {quoted([path])} as Parquet ({error}): copy or write it again") from None
    return frame.set_axis(make_names([str(name) for name in frame.columns]), axis=1)


def _text_table(path: Path, options: dict[str, Any]) -> pd.DataFrame:
    """Read a text table. A model needs two columns, so a file with no other separator is split at white space."""
    try:
        frame, error = read_csv(path, **options), None
    except DataError as refusal:
        frame, error = pd.DataFrame(), refusal
    rest = frame.iloc[len(frame) // 2 :, 1:]  # Above, a comment may have had commas.
    if "sep" not in options and ((rest.isna() | rest.isin([""])).all(axis=None)):
        try:
            spaced = read_table(path, **{"header": True, **options})
        except DataError as refusal:
            raise error or refusal from None
        if spaced.shape[1] > 1:
            return spaced
    if error:
        raise error
    return frame


def _only_frame(saved: dict[str, Any], arguments: argparse.Namespace) -> tuple[str, pd.DataFrame]:
    frames = {name: value for name, value in saved.items() if isinstance(value, pd.DataFrame)}
    if not frames:
        raise DataError(f"{quoted([arguments.data])} holds no data frame")
    if arguments.frame not in frames and (arguments.frame or len(frames) > 1):
        raise DataError(f"{quoted([arguments.data])} holds the frames {quoted(frames)}: choose one with --frame")
    name = arguments.frame or next(iter(frames))
    return name, frames[name]


def in_command_terms(message: str) -> str:
    """Return a message whose remedies name the command's options, and not Python's arguments."""
    message = message.replace("strip_white=True", "--strip-white").replace("really_big=True", "--really-big")
    message = message.replace("'colClasses'", "--text").replace("'row_names'", "--row-names")
    message = message.replace("allow_outside=True", "--allow-outside").replace("values=True", "--values")
    pattern = rf"\b({'|'.join((*_OPTIONS, 'sheet'))})=(?=(.|$))"
    return re.sub(pattern, lambda m: "--" + m[1].replace("_", "-") + (" " if m[2] in ("'", '"') else ""), message)
