"""What one top-level statement of a script printed."""

from dataclasses import dataclass, field

from rstep.models.model import Model
from rstep.verification.stopping import Origin


@dataclass
class Output:
    first_line: int
    last_line: int
    code: str
    # Free text is a string. A printed value is a tuple of the texts that R may have for it, the usual one first.
    parts: list[str | tuple[str, ...]] = field(default_factory=list)
    error: str | None = None  # If the script stopped here
    # The rest is known only of Python's statements. A variable is a name and the line that gave it its value.
    searches: list[Model] = field(default_factory=list)  # The results of stepwise searches, printed or not
    origin: Origin = field(default_factory=Origin)
    corrections: list[str] = field(default_factory=list)  # Warnings that rstep departs from R
    suspects: set[tuple[str, int]] = field(default_factory=set)  # Variables that are in doubt if this output is wrong
    rests_on: set[tuple[str, int]] = field(default_factory=set)  # Variables that it uses, directly or through others

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else f"{part[0]}\n" for part in self.parts)
