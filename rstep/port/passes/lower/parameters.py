"""What the calls of a script's function tell of its parameters. A first reading gathers it, and a second uses it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from rstep.port.kinds import UNKNOWN, Kind, either
from rstep.port.refusal import Untranslatable

_Given = dict[tuple[str, str], Kind]  # By function and parameter


@dataclass
class Parameters:
    assumed: _Given = field(default_factory=dict)
    seen: _Given = field(default_factory=dict)
    unseen_calls: set[str] = field(default_factory=set)  # Functions that are also called in ways that tell nothing
    nullable: set[tuple[str, str]] | None = None  # The parameters that may be given NULL, once that is known
    hidden: frozenset[str] = frozenset()  # The functions that the first reading found to have unseen calls

    def may_be_null(self, function: str, parameter: str) -> bool:
        return self.nullable is None or function in self.hidden or (function, parameter) in self.nullable

    def note(self, function: str, given: Mapping[str, Kind]) -> None:
        for parameter, kind in given.items():
            key, general = (function, parameter), replace(kind, rows=None, constant=None, source=None, function=None)
            self.seen[key] = either(self.seen.get(key, general), general)
            if key in self.assumed and either(self.assumed[key], general) != self.assumed[key]:
                raise Untranslatable(f"it gives {function} another kind of {parameter} than it was translated for")

    def note_unseen(self, function: str) -> None:
        self.unseen_calls.add(function)
        if function in self._specialised:
            raise Untranslatable(f"it gives {function} other kinds of argument than it was translated for")

    @cached_property
    def _specialised(self) -> set[str]:
        return {function for function, _ in self.assumed}

    def for_second_reading(self) -> "Parameters":
        known = {key: kind for key, kind in self.seen.items() if key[0] not in self.unseen_calls and kind != UNKNOWN}
        nullable = {key for key, kind in self.seen.items() if kind.form is None}
        return Parameters(known, nullable=nullable, hidden=frozenset(self.unseen_calls))
