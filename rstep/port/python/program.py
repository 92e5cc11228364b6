"""A finished port, a statement of R's at a time."""

from dataclasses import dataclass, field
from typing import Literal

from rstep.language.script_syntax import Statement
from rstep.port.data_sets import DataSet

Status = Literal["translated", "set-up", "drawing", "left out"]


@dataclass(frozen=True)
class Ported:
    """One top-level statement of R's, with its lines of Python."""

    statement: Statement
    status: Status
    lines: list[str]
    reason: str = ""
    losses: tuple[str, ...] = ()  # What its figures lack
    adds: bool | None = None  # It adds to the figure in hand. None is for one that does not draw.


@dataclass(frozen=True)
class PortedFile:
    """A sourced file that has become a module."""

    name: str
    source: str
    lines: list[str]


@dataclass(frozen=True)
class Omission:
    """A statement of a sourced file that is left out."""

    file: str
    statement: Statement
    reason: str


@dataclass
class Port:
    statements: list[Ported]
    imports: list[str]
    closing: list[str]
    data_sets: list[DataSet] = field(default_factory=list)
    absent_files: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # Python's for each of the script's variables
    lacking_folders: list[int] = field(default_factory=list)  # The lines of each `setwd` that stays a comment
    modules: list[PortedFile] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
