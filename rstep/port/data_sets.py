"""The data that a script reads: those of R's packages, which are saved beside the port, and their columns."""

import re
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rstep import base, datasets
from rstep.errors import RStepError
from rstep.files.column_checks import type_of
from rstep.files.r_files import read_rds
from rstep.port.kinds import UNKNOWN, Kind, Mode, frame, tibble
from rstep.port.sizes import Rows, Size
from rstep.vectors.kinds import are_row_numbers, form_of, is_automatic
from rstep.verification.running.r_script import find_rscript

_LARGEST_FILE_READ = 50_000_000  # Bytes
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9._]*")
_READABLE = {"data.frame", "numeric", "integer", "character", "factor", "matrix"}
_MODES: dict[str, Mode] = {"dbl": "double", "int": "integer", "lgl": "logical", "chr": "text", "fct": "factor"}


class Trust(IntEnum):
    """How much of a file the port may rest on. Each level has those before it."""

    NOTHING = auto()
    NAMED = auto()  # The types of the columns that the script names, and that there are two rows
    LAYOUT = auto()  # Which columns there are, and their order
    ALL = auto()  # The types of all, if few words can say them
    ROWS = auto()  # That it has the rows which the script takes by number


@dataclass(frozen=True)
class DataSet:
    kind: Kind
    file: str | None = None  # None where rstep has the data
    content: bytes | None = None  # None where R is not at hand
    recipe: str = ""  # The line of R that then makes the file


@dataclass
class DataSets:
    """The data sets and files that a script reads, each looked up once."""

    folder: Path  # Where the script's relative paths start
    names: Collection[str] = ()  # All that the script may mean as data
    packages: Collection[str] = ()  # All the packages that the script names
    found: dict[tuple[str, tuple[str, ...]], DataSet | None] = field(default_factory=dict)
    absent: dict[str, None] = field(default_factory=dict)  # The files that were looked for in vain
    trust: Trust = Trust.ALL
    has_checks: bool = False  # Whether the port has rested on a file
    has_times: bool = False  # Whether any data so far have a column of dates or times
    _peeked: dict[str, Any] = field(default_factory=dict)

    def find(self, name: str, packages: Sequence[str], is_surely_data: bool) -> DataSet | None:
        """Return a data set from the last of the packages that has it, or else from R's own."""
        key = name, (*reversed(packages), "datasets")
        if key not in self.found:
            are_plain = all(map(_PLAIN_NAME.fullmatch, (name, *key[1])))
            self.found[key] = self._look_up(*key, is_surely_data) if are_plain else None
        return self.found[key]

    def awaits_r(self, name: str) -> bool:
        """Tell whether only R, which is not at hand, could say that a package has these data."""
        return any(own == name and found and found.recipe for (own, _), found in self.found.items())

    def forget(self, name: str) -> None:
        self.found = {key: found for key, found in self.found.items() if key[0] != name}

    def _look_up(self, name: str, packages: tuple[str, ...], is_surely_data: bool) -> DataSet | None:
        # Several packages have data called veteran, so R is asked for those.
        is_bundled = name in datasets.NAMES and name != "veteran" and (name != "cement" or "MASS" in packages)
        own = DataSet(kind_of(base.data(name))) if is_bundled else None
        if own and set(packages) <= {"datasets", "MASS"}:
            return own
        if self._from_r is None:
            if own or not (is_surely_data or len(packages) > 1):
                return own
            listed = ", ".join(f'"{package}"' for package in packages)
            return DataSet(
                UNKNOWN, f"{name}.rds", None, f'data({name}, package = c({listed})); saveRDS({name}, "{name}.rds")'
            )
        package = next((package for package in packages if (package, name) in self._from_r), None)
        if package is None or (own and package == "datasets"):
            return own
        classes, content = self._from_r[package, name]
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "data.rds")).write_bytes(content)
            value = _quietly(read_rds, file)
        if value is None or _READABLE.isdisjoint(classes):
            return None
        kind = kind_of(value)
        self.has_times |= _has_times(value)
        return DataSet(tibble(kind) if kind.form and "tbl_df" in classes else kind, f"{name}.rds", content)

    @cached_property
    def _from_r(self) -> dict[tuple[str, str], tuple[list[str], bytes]] | None:
        """The classes and the file of each data set that may be meant, by package and name. R is started once."""
        if (rscript := find_rscript()) is None:
            return None
        with tempfile.TemporaryDirectory() as folder:
            for file, words in (("names", self.names), ("packages", {*self.packages, "datasets"})):
                Path(folder, file).write_text("".join(f"{word}\n" for word in words if _PLAIN_NAME.fullmatch(word)))
            command = [rscript, "--vanilla", str(Path(__file__).with_name("save_data.R"))]
            try:
                subprocess.run(command, capture_output=True, cwd=folder)
            except OSError as error:
                raise RStepError(f"cannot run {rscript} ({error.strerror}): mend RSCRIPT") from None
            found = {}
            for note in Path(folder).glob("*.txt"):
                package, name, *classes = note.read_text("utf-8", "replace").splitlines()
                found[package, name] = classes, note.with_suffix(".rds").read_bytes()
            return found

    def peek(self, reader: Callable[..., Any], file: str, path: Path, /, **arguments: Any) -> Any:
        """Return what a file holds today, or None. Its columns and their types let the port be plainer."""
        try:
            if not path.exists():
                self.absent[file] = None
            is_small = path.is_file() and path.stat().st_size <= _LARGEST_FILE_READ
        except (OSError, ValueError):
            return None
        if (key := repr((reader, path, arguments))) not in self._peeked:
            self._peeked[key] = _quietly(reader, path, **arguments) if is_small else None
        self.has_times |= _has_times(self._peeked[key])
        return self._peeked[key]


def _has_times(value: Any) -> bool:
    return isinstance(value, pd.DataFrame) and any(dtype.kind in "Mm" for dtype in value.dtypes)


def _quietly(reader: Callable[..., Any], path: Path, **arguments: Any) -> Any:
    """Return what the reader gives, or None if it fails. The port will give any warning or error itself."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return reader(path, **arguments)
        except RStepError:
            return None


def types_of(data: pd.DataFrame) -> dict[str, str | None]:
    return {str(name): type_of(column) for name, column in data.items()}


def frame_with(types: Mapping[str, str | None]) -> Kind:
    """Return the kind of a frame whose columns have these codes of `check_columns`."""
    return frame(
        {
            name: Kind(mode=_MODES[code.rstrip("?")], complete=not code.endswith("?")) if code else UNKNOWN
            for name, code in types.items()
        }
    )


def kind_of(value: Any) -> Kind:
    """Return all that is true of data that do not change."""
    if form_of(value) != "frame":
        return UNKNOWN
    rows = Rows(
        True, Size(len(value)), are_labelled=not are_row_numbers(value.index), are_counted=is_automatic(value.index)
    )
    return replace(frame_with(types_of(value)), rows=rows, least_complete=len(value.dropna()))
