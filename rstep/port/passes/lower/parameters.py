"""What one reading of the script tells the next: what each function is given, and what fills each blank vector."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Mode, either
from rstep.port.sizes import Bounds, Rows, Size

_Given = dict[tuple[str, str], Kind]  # By function and parameter


def detached(kind: Kind) -> Kind:
    """Return what holds of a value wherever it goes, without the lengths that only this place can speak of."""
    low = next((least for least in (1, 0) if kind.bounds.low >= least), Bounds().low)
    parts = {name: detached(part) for name, part in kind.columns.items()} if kind.form == "list" else kind.columns
    kind = replace(kind, bounds=Bounds(low, are_whole=kind.bounds.are_whole), columns=parts)
    width = kind.width if kind.width and kind.width.count is None else None
    return replace(kind, rows=None, width=width, constant=None, source=None, function=None, returns=None)


@dataclass
class Parameters:
    """What the calls of the script's functions pass, as this reading assumes it and as it sees it."""

    assumed: _Given = field(default_factory=dict)
    seen: _Given = field(default_factory=dict)
    unseen_calls: set[str] = field(default_factory=set)  # Functions that are also called in ways that tell nothing
    nullable: set[tuple[str, str]] | None = None  # The parameters that may be given NULL, once that is known
    hidden: frozenset[str] = frozenset()  # The functions that the last reading found to have unseen calls
    fillings: defaultdict[str, set[Mode | None]] = field(default_factory=lambda: defaultdict(set))  # By variable
    numeric: frozenset[str] = frozenset()  # The variables that the last reading found to be given only numbers
    _inner: dict[Hashable, Any] = field(default_factory=dict)  # The rows and sizes that parameters have within

    def may_be_null(self, function: str, parameter: str) -> bool:
        return self.nullable is None or function in self.hidden or (function, parameter) in self.nullable

    def note(self, function: str, given: Mapping[str, Kind]) -> None:
        for parameter, kind in given.items():
            key, general = (function, parameter), replace(detached(kind), rows=self._rows_within(function, kind, given))
            self.seen[key] = either(*sorted((self.seen.get(key, general), general), key=lambda one: one.bounds.low))
            if key in self.assumed and either(self.assumed[key], general) != self.assumed[key]:
                raise Untranslatable(f"it gives {function} another kind of {parameter} than it was translated for")

    def _rows_within(self, function: str, kind: Kind, given: Mapping[str, Kind]) -> Rows | None:
        """Return the rows that an argument has within the function.

        Arguments that have the same rows, or the same length, have them within the function too.
        """
        if (rows := kind.rows) is None:
            return None
        same_rows = min(name for name, other in given.items() if other.rows is rows)
        same_size = min(name for name, other in given.items() if other.rows and other.rows.size == rows.size)
        least = min(rows.size.least, 2)
        size = self._inner.setdefault((function, same_size, least), Size.unknown(least))
        traits = rows.of_frame, rows.are_labelled, rows.are_picked, rows.are_counted, rows.are_numbers
        key = function, same_rows, size, traits
        return self._inner.setdefault(key, replace(rows, size=size))

    def note_unseen(self, function: str) -> None:
        self.unseen_calls.add(function)
        if function in self._specialised:
            raise Untranslatable(f"it gives {function} other kinds of argument than it was translated for")

    @cached_property
    def _specialised(self) -> set[str]:
        return {function for function, _ in self.assumed}

    def for_next_reading(self, blanks: set[str]) -> "Parameters | None":
        """Return what the next reading may assume, or None if this one has learnt nothing more."""
        known = {key: kind for key, kind in self.seen.items() if key[0] not in self.unseen_calls and kind != UNKNOWN}
        numeric = frozenset(
            name for name in blanks & self.fillings.keys() if self.fillings[name] <= {"double", "number"}
        )
        if (known, numeric) == (self.assumed, self.numeric) and (self.nullable is not None or not self.seen):
            return None
        nullable, hidden = {key for key, kind in self.seen.items() if kind.form is None}, frozenset(self.unseen_calls)
        return Parameters(known, nullable=nullable, hidden=hidden, numeric=numeric, _inner=self._inner)
