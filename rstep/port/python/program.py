"""A finished port, a statement of R's at a time."""

from dataclasses import dataclass, field
from typing import Literal

from rstep.language.script_syntax import Statement
from rstep.port.data_sets import DataSet

Status = Literal["translated", "set-up", "drawing", "left out"]


@dataclass(frozen=True)
class Ported:
    statement: Statement
    status: Status
    lines: list[str]
    reason: str = ""


@dataclass
class Port:
    statements: list[Ported]
    imports: list[str]
    closing: list[str]
    data_sets: list[DataSet] = field(default_factory=list)
    absent_files: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # Python's for each of the script's variables
    lacking_folders: list[int] = field(default_factory=list)  # The lines of each `setwd` that stays a comment
