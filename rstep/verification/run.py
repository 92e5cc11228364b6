"""What the statements of a script did."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from rstep.models.model import Model
from rstep.verification.selections import Selection
from rstep.verification.stopping import Origin
from rstep.verification.values.value import Value

# Both sides start from this seed, so that a script without one of its own can be compared too.
SEED = 580_137_291


@dataclass(eq=False)
class Output:
    """What one top-level statement did, on either side."""

    first_line: int
    last_line: int
    code: str
    # Free text is a string. A printed value is a tuple of the texts that R may have for it, the usual one first.
    parts: list[str | tuple[str, ...]] = field(default_factory=list)
    error: str | None = None
    figures: int = 0  # How many it began
    random_state: str | None = None  # If it changed that
    selections: list[Selection] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)  # The names of the files that it opened for writing, or removed

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else f"{part[0]}\n" for part in self.parts)


@dataclass(eq=False)
class PythonOutput(Output):
    """What one of Python's statements did. Here a variable is a name and the line that gave it its value."""

    searches: list[Model] = field(default_factory=list)  # The results of stepwise searches, printed or not
    origin: Origin = field(default_factory=Origin)
    corrections: list[str] = field(default_factory=list)  # Warnings that rstep departs from R
    suspects: set[tuple[str, int]] = field(default_factory=set)  # Variables that are in doubt if this output is wrong
    rests_on: set[tuple[str, int]] = field(default_factory=set)  # Variables that it uses, directly or through others
    changes: set[str] = field(default_factory=set)  # The names that it assigns, or whose values it may change in place
    lasso: Any = None  # The last path that it fitted with glmnet
    after_gap: bool = False  # R ran a statement just before it that Python leaves out.


@dataclass(eq=False)
class ROutput(Output):
    values: dict[str, Value] = field(default_factory=dict)  # Of the variables that it assigned or changed
    removed: list[str] = field(default_factory=list)
    assigns: list[str] = field(default_factory=list)  # The variables that its own code assigns
    attaches: list[str] = field(default_factory=list)  # Those of `values` that are columns of an attached frame
    uses: list[str] = field(default_factory=list)  # The variables that it names, or its functions do
    seeds: bool = False  # It calls set.seed.
    is_inline: bool = False  # It stands in a document's prose.
    is_string: bool = False  # It is a bare string, such as a heading.
    may_fail: bool = False  # Its chunk has error=TRUE.


@dataclass(eq=False)
class Record:
    """One run of an R script or document."""

    script: str
    digest: str
    r_version: str
    statements: list[ROutput]
    files: dict[str, Value]  # Those that it wrote or removed, by their paths from its folder
    notes: list[str] = field(default_factory=list)

    @property
    def failure(self) -> ROutput | None:
        return next((one for one in self.statements if one.error and not one.may_fail), None)


def digest_of(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
