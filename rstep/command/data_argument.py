"""The DATA of a command: a text table, one of R's own files, or a bundled data set."""

import argparse
import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from rstep import datasets
from rstep.errors import DataError, RStepError, quoted
from rstep.files.r_files import load, read_rds
from rstep.files.text_tables import read_csv, read_table
from rstep.language.names import make_names

_OPTIONS = ("header", "sep", "dec", "quote", "skip", "nrows", "encoding", "na_strings", "row_names", "strip_white")


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", help=f"a text table, an .rds or .RData file, or one of: {', '.join(datasets.NAMES)}")
    parser.add_argument("--frame", help="the name of the frame, in an .RData file that has several")
    file = parser.add_argument_group("reading a text table")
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
    """The frame, and what `Call:` is to call it."""
    options = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    options |= {"colClasses": dict.fromkeys(arguments.text, "factor")} if arguments.text else {}
    path, is_file = Path(arguments.data), os.path.exists(arguments.data) and not os.path.isdir(arguments.data)
    name, kind = make_names([path.stem])[0], path.suffix.lower()
    if arguments.frame and kind not in (".rdata", ".rda"):
        raise RStepError("--frame is for an .RData file")
    if is_file and kind not in (".rds", ".rdata", ".rda"):
        return name, _text_table(path, options)
    if not is_file and arguments.data not in datasets.NAMES:
        known = quoted(datasets.NAMES, len(datasets.NAMES))
        raise RStepError(f"there is no file {quoted([arguments.data])}, and the bundled data sets are {known}")
    if options.keys() - ({"encoding"} if is_file else set()):
        source = "one of R's own files" if is_file else "a bundled data set"
        raise RStepError(f"{quoted([arguments.data])} is {source}: leave out the options for reading text")
    if not is_file:
        return name, datasets.data(arguments.data)
    return _only_frame({name: read_rds(path, **options)} if kind == ".rds" else load(path, **options), arguments)


def _text_table(path: Path, options: dict[str, Any]) -> pd.DataFrame:
    """A model needs two columns, so a file that has no other separator is split at white space."""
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
    """Remedies name the arguments of the readers, which are options here."""
    message = message.replace("strip_white=True", "--strip-white").replace("really_big=True", "--really-big")
    pattern = rf"\b({'|'.join(_OPTIONS)})=(?=(.|$))"
    return re.sub(pattern, lambda m: "--" + m[1].replace("_", "-") + " " * (m[2] in ("'", '"')), message)
