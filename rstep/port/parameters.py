"""What the calls of a script's function tell of its parameters. A first reading gathers it, and a second uses it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rstep.port.code import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, either

_Given = dict[tuple[str, str], Kind]  # By function and parameter


@dataclass
class Parameters:
    assumed: _Given = field(default_factory=dict)
    seen: _Given = field(default_factory=dict)
    unseen_calls: set[str] = field(default_factory=set)  # Functions that are also called in ways that tell nothing

    def note(self, function: str, given: Mapping[str, Kind]) -> None:
        for parameter, kind in given.items():
            key, general = (function, parameter), replace(kind, rows=None, constant=None, source=None, function=None)
            self.seen[key] = either(self.seen.get(key, general), general)
            if key in self.assumed and either(self.assumed[key], general) != self.assumed[key]:
                raise Untranslatable(f"it gives {function} another kind of {parameter} than it was translated for")

    def note_unseen(self, function: str) -> None:
        self.unseen_calls.add(function)
        self.note(function, {parameter: UNKNOWN for own, parameter in self.assumed if own == function})

    def for_second_reading(self) -> "Parameters":
        known = {key: kind for key, kind in self.seen.items() if key[0] not in self.unseen_calls and kind != UNKNOWN}
        return Parameters(known)
