"""A call of `source` once its file has been sought."""

from dataclasses import dataclass
from pathlib import Path

from rstep.language.syntax import Call


@dataclass(frozen=True)
class Sourced(Call):
    path: Path | None = None  # The file whose statements follow the call
    reason: str = ""  # Or else why it is not followed
