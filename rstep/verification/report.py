"""What `verify` returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rstep.storing import stored
from rstep.verification import tables
from rstep.verification.causes import likely_cause
from rstep.verification.lines import Line
from rstep.verification.matching import Attempt, Mismatch
from rstep.verification.numbers import Verdict
from rstep.verification.stopping import FUNCTIONS, ROUGH_ESTIMATES

_MOST_LETTERS = 200


@stored
@dataclass(frozen=True)
class Difference:
    """The first place in an output where the two sides part. `r` and `python` are None where that side has nothing."""

    line: int | None  # In R's text
    r: str | None
    python: str | None
    step: int | None = None  # Of a trace: 0 is the start, and 1 follows the first move.
    row: str | None = None
    column: str | None = None
    within: str | None = None  # Outside tables: the part of a call, or the whole line
    cause: str | None = None
    script_line: int | None = None  # In the Python script
    follows: int | None = None  # The script's line of an earlier difference, in a variable on which this output rests
    source: str = "R's text"  # What `line` counts in

    def place(self) -> str:
        step = {None: None, 0: "the start"}.get(self.step, f"step {self.step}")
        parts = [step, self.row and f"row ‘{self.row}’", self.column and f"column ‘{self.column}’", self.within]
        lines = [
            self.script_line and f"line {self.script_line} of the script",
            self.line and f"line {self.line} of {self.source}",
        ]
        named, line = (", ".join(part for part in texts if part) for texts in (parts, lines))
        return f"{named} ({line})" if named and line else named or line or "an output that only Python has"

    def __str__(self) -> str:
        lines = [f"Differs from R at {self.place()}:"]
        lines += [f"  R:      {cut(self.r or '(nothing)')}", f"  Python: {cut(self.python or '(nothing)')}"]
        if self.follows:
            lines.append(f"This probably follows from the difference at line {self.follows} of the script.")
        elif self.cause:
            lines.append(f"Likely cause: {self.cause}.")
        return "\n".join(lines)


@stored
@dataclass(frozen=True)
class Report:
    """True if Python agrees with R. Printing it says how much was compared, or each output that differs.

    outcome: "agrees", "differs", or "not compared" where R's text holds nothing of the kind.
    numbers, labels: how many were found equal.
    differences: one for each output that differs, with `step`, `row`, `column`, `r`, `python`, `line` and `cause`.
    difference: the first of them.
    notes: what was left out of the comparison.
    """

    outcome: Literal["agrees", "differs", "not compared"]
    summary: str
    numbers: int = 0
    labels: int = 0
    differences: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def difference(self) -> Difference | None:
        return self.differences[0] if self.differences else None

    def __bool__(self) -> bool:
        return self.outcome == "agrees"

    def __repr__(self) -> str:
        return "\n".join([*(map(str, self.differences) if self.differences else [self.summary]), *self.notes])


def cut(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _totals(attempts: Sequence[Attempt]) -> tuple[Counter[Verdict], int]:
    numbers: Counter[Verdict] = Counter()
    for attempt in attempts:
        numbers.update(attempt.numbers)
    return numbers, sum(attempt.labels for attempt in attempts)


def _stopping_note(attempts: Sequence[Attempt]) -> list[str]:
    pairs = [pair for attempt in attempts for pair in attempt.stopped]
    if not pairs:
        return []
    ours, theirs = max(pairs, key=lambda pair: abs(float(pair[0]) / float(pair[1]) - 1) if float(pair[1]) else 1)
    named = {function for attempt in attempts if attempt.stopped for function in attempt.fitted_by}
    functions = sorted(named & FUNCTIONS or ROUGH_ESTIMATES)
    return [
        f"Allowed for R's stopping error in {counted(len(pairs), 'number')}, as {' and '.join(functions)} in R can "
        f"stop short of the optimum. At worst R has {theirs} and Python {float(ours):.8g}."
    ]


def agreement(
    subject: str,
    attempts: Sequence[Attempt],
    left_over: Sequence[Line],
    notes: Sequence[str] = (),
    source: str = "R's text",
) -> Report:
    numbers, labels = _totals(attempts)
    last_notes, notes = notes, []
    halfway = numbers[Verdict.HALFWAY]
    if rounded := numbers[Verdict.ROUNDS] + halfway:
        doubt = f", and {halfway} of Python's could round either way" if halfway else ""
        notes.append(f"R printed {counted(rounded, 'number')} to fewer digits{doubt}.")
    notes += _stopping_note(attempts)
    if any(attempt.theirs[0].text.startswith("# A tibble") for attempt in attempts):
        notes.append("A tibble shows three digits, and may hide rows and columns. Only what it shows was compared.")
    if passed_over := list(dict.fromkeys(name for attempt in attempts for name in attempt.passed_over)):
        notes.append(f"Not compared in Call: {cut('; '.join(passed_over))}.")
    if left_over:
        others = counted(len(left_over), "other line")
        notes.append(f"Not compared: {others} of R's output, the first at line {left_over[0].number}.")
    amount = f"{counted(numbers.total(), 'number')} and {counted(labels, 'label')}"
    first = min(attempt.theirs[0].number for attempt in attempts)
    summary = f"Agrees with R: {amount} in {subject}, from line {first} of {source}."
    return Report("agrees", summary, numbers.total(), labels, (), (*notes, *last_notes))


def disagreement(differences: Sequence[Difference], agreeing: Sequence[Attempt], notes: Sequence[str] = ()) -> Report:
    numbers, labels = _totals(agreeing)
    amount = f"{counted(numbers.total(), 'number')} and {counted(labels, 'label')}"
    notes = [*[f"In other outputs, {amount} agree."] * bool(agreeing), *_stopping_note(agreeing), *notes]
    summary = f"Differs from R at {differences[0].place()}:"
    return Report("differs", summary, numbers.total(), labels, tuple(differences), tuple(notes))


def nothing_compared(reason: str) -> Report:
    return Report("not compared", f"Nothing was compared: {reason}.")


def difference_in(attempt: Attempt) -> Difference:
    mismatch = attempt.mismatch
    assert mismatch is not None
    position = mismatch.position
    row, column = _cell(attempt, mismatch)
    theirs = attempt.theirs[min(position, len(attempt.theirs) - 1)]
    r, python, within = (
        mismatch.theirs,
        mismatch.ours,
        mismatch.part and f"{mismatch.part}{' in Call' * theirs.is_call}",
    )
    step, cause = _step(attempt.ours[: position + 1]), mismatch.cause or likely_cause(attempt, mismatch, column)
    if mismatch.our_word or mismatch.their_word:
        ours = attempt.ours[position]
        both_values = all(word and word.is_value for word in (mismatch.our_word, mismatch.their_word))
        if column is None and both_values and ours.is_vector and mismatch.our_word:
            within = f"entry {ours.content.index(mismatch.our_word) + 1}"
        elif column is None and both_values:
            within = f"‘{cut(ours.shown())}’"
        elif column is None or not (both_values or column == "stars"):
            r, python = theirs.shown(), ours.shown()
    elif python is None:
        cause = cause or "R's output goes on where Python's ends"
    return Difference(theirs.number_at(mismatch.their_word), r, python, step, row, column, within, cause)


def _cell(attempt: Attempt, mismatch: Mismatch) -> tuple[str | None, str | None]:
    for lines, word in ((attempt.ours, mismatch.our_word), (attempt.theirs, mismatch.their_word)):
        if word is not None:
            return tables.cell_names(lines, mismatch.position, word, tables.headers(lines[: mismatch.position + 200]))
    return None, None


def _step(lines: list[Line]) -> int | None:
    """The number of moves so far, if the last line is part of a trace."""
    opens, moves = tables.openings(lines, tables.inside_tables(lines, surely=False)), 0
    for i in reversed(range(len(lines))):
        if lines[i].text.startswith("Start: "):
            return moves
        if opens[i]:
            return None
        moves += lines[i].text.startswith("Step: ")
    return None
