"""Laying Python's lines against R's: finding the right output among several, and the first difference in it."""

import math
import re
from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import takewhile, zip_longest

from rstep import settings
from rstep.verification import stopping
from rstep.verification.text import allowances, tables
from rstep.verification.text.calls import compare_calls, function_in
from rstep.verification.text.lines import NUMBER, Line, Word
from rstep.verification.text.numbers import (
    USUAL_DIGITS,
    Number,
    Verdict,
    are_close,
    are_estimates,
    compare,
    is_within,
    number_in,
)
from rstep.verification.text.perfect_fits import without_rounding_error

# Text can be judged only as it stands. An object is printed again with more digits where these leave doubt.
FOR_TEXT = frozenset(Verdict) - {Verdict.COARSE, Verdict.UNEQUAL}
FOR_OBJECTS = frozenset({Verdict.EQUAL, Verdict.ROUNDS, Verdict.STOPPED})
_LINES_TO_RANK_BY = 60
_LINES_OF_CONTEXT = 200
_MOVE = re.compile(r"<none>|[-+] .*?(?= +[0-9]+ +-?[0-9]|$)")


@dataclass(frozen=True)
class Mismatch:
    position: int  # In the lines of the attempt, on both sides
    ours: str | None  # None where that side has nothing
    theirs: str | None
    our_word: Word | None = None
    their_word: Word | None = None
    part: str | None = None  # Of a call
    cause: str | None = None


@dataclass
class Attempt:
    """Python's output against R's lines from `start` to `end`. Tables are widened until both sides split alike."""

    ours: list[Line]
    theirs: list[Line]
    start: int
    end: int
    whole: list[Line]  # All of R's lines
    mismatches: list[Mismatch] = field(default_factory=list)
    labels: int = 0
    numbers: Counter[Verdict] = field(default_factory=Counter)
    rounded: int = 0  # How many of the numbers agree only because R printed under seven digits
    passed_over: list[str] = field(default_factory=list)
    likeness: float = 0
    fitted_by: frozenset[str] = frozenset()  # R's names for the functions that the output seems to come from
    stopped: list[tuple[str, str]] = field(default_factory=list)  # Ours and R's, apart by R's stopping error
    is_perfect_fit: bool = False  # Both sides then have 0 for what is only rounding error.

    @property
    def mismatch(self) -> Mismatch | None:
        return self.mismatches[0] if self.mismatches else None

    def fail(self, mismatch: Mismatch) -> None:
        self.mismatches.append(mismatch)
        self.likeness -= 5 if mismatch.part else 0.5


class Transcript:
    """R's lines, and the places where an output may start."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = tables.with_stars_rejoined(lines)
        self.inside = tables.inside_tables(self.lines, surely=True)
        self.opens = tables.openings(self.lines, self.inside)
        self.calls = [i for i, line in enumerate(self.lines) if line.is_call]

    @cached_property
    def _starts(self) -> dict[bool, list[int]]:
        """The lines at which an output may start. Under True are those for a bare table, which may lie in another."""
        opening = [i for i, line in enumerate(self.lines) if self.opens[i] or line.text.startswith("Start: ")]
        return {False: opening, True: sorted({*opening, *(set(range(len(self.lines))) - self.inside)})}

    @cached_property
    def _places(self) -> dict[tuple[str, ...], list[int]]:
        places: dict[tuple[str, ...], list[int]] = {}
        for i, line in enumerate(self.lines):
            places.setdefault(_outline(line), []).append(i)
        return places

    def starts(self, ours: list[Line], first: int = 0, end: int | None = None, most: int | None = None) -> list[int]:
        """Return the places from `first` up to `end` where such an output may start, or the first few of them."""
        starts = self._starts[_is_one_table(ours)]
        low, high = bisect_left(starts, first), len(starts) if end is None else bisect_left(starts, end)
        return starts[low : high if most is None else min(high, low + most)]

    def likely_starts(self, ours: list[Line], first: int, most: int) -> list[int]:
        """Return a few places from `first` on, found by looking up the rarest line that both sides seem to have."""
        found = [(places, i) for i, line in enumerate(ours) if (places := self._places.get(_outline(line)))]
        places, offset = min(found, key=lambda entry: len(entry[0]), default=([], 0))
        low = bisect_left(places, first + offset)
        starts = (place - offset for place in places[low : low + most])
        return [start for start in starts if self.starts(ours, start, start + 1)]

    def agreeing(self, ours: list[Line], accepted: Collection[Verdict], starts: Iterable[int]) -> Iterator[Attempt]:
        """Give the outputs that agree, of those that start at these lines."""
        for start in starts:
            if ours[0].is_call or _may_agree(ours[0].content[0].text, self.lines[start].content[0].text):
                attempt = self.attempt(ours, start, accepted, patience=0)
                if attempt.mismatch is None:
                    yield attempt

    def nearest(self, ours: list[Line], accepted: Collection[Verdict], starts: Iterable[int]) -> Attempt | None:
        """Return the output most like ours, if any is of the same kind."""
        kin = [start for start in starts if are_akin(ours[0], self.lines[start])]
        attempts = (self.attempt(ours, start, accepted, _LINES_TO_RANK_BY) for start in kin)
        return max(attempts, key=lambda attempt: attempt.likeness, default=None)

    def attempt(self, ours: list[Line], start: int, accepted: Collection[Verdict], patience: int) -> Attempt:
        """Compare line by line, and go on for `patience` lines past the first difference."""
        # At the narrowest, R's console has a block of lines for each column.
        reach = len(ours) * max(len(line.words) for line in ours) + _LINES_OF_CONTEXT
        theirs = self.lines[start : start + reach]
        attempt = Attempt(list(ours), theirs, start, start, self.lines, fitted_by=self._fitted_by(ours, start))
        if (own := without_rounding_error(attempt.ours)) and (other := without_rounding_error(theirs)):
            attempt.ours, attempt.theirs, attempt.is_perfect_fit = own, other, True
        count, position = len(attempt.theirs), 0
        while position < len(attempt.ours):
            if attempt.mismatch and position > attempt.mismatch.position + patience:
                break
            if position == len(attempt.theirs):
                attempt.fail(Mismatch(position, attempt.ours[position].shown(), None))
                break
            _pass_over_groups(attempt.ours, attempt.theirs, position)
            _split_alike(attempt.ours, attempt.theirs, position)
            _order_ties_alike(attempt.ours, attempt.theirs, position)
            _compare_lines(attempt, position, accepted, self)
            position += 1
        attempt.end = start + position + count - len(attempt.theirs)
        if attempt.mismatch is None:
            _compare_columns(attempt)
        if attempt.mismatch is None and self._goes_on(attempt):
            attempt.fail(Mismatch(position, None, attempt.theirs[position].shown()))
        return attempt

    def left_over(self, attempts: Iterable[Attempt]) -> list[Line]:
        used = {i for attempt in attempts for i in range(attempt.start, attempt.end)}
        return [line for i, line in enumerate(self.lines) if i not in used]

    def _fitted_by(self, ours: list[Line], start: int) -> frozenset[str]:
        """Return R's names for the functions that an output seems to come from.

        Its own call tells, or else Python's fits, or else R's last call above it.
        """
        call = next((line for line in ours[:2] if line.is_call), None)
        if call is None and (origin := ours[0].origin) and origin.sources is not None:
            return origin.functions
        if call is None and (place := bisect(self.calls, start)):
            call = self.lines[self.calls[place - 1]]
        return frozenset() if call is None else frozenset([function_in(call.shown())])

    @cached_property
    def rough_numbers(self) -> list[Number]:
        """Return those that R printed under the call of a function whose estimates are rough."""
        numbers = []
        for call in self.calls:
            if function_in(self.lines[call].shown()) in stopping.ROUGH_ESTIMATES:
                rest = (self.lines[i] for i in range(call + 1, len(self.lines)))
                lines = takewhile(lambda line: not (line.is_call or line.text.startswith("Residual Deviance")), rest)
                numbers += [number for line in lines for word in line.words if (number := number_in(word.text))]
        return [number for number in numbers if not (number.is_short or number.is_round)]

    def _goes_on(self, attempt: Attempt) -> bool:
        """Return whether R's output is longer than ours."""
        end = attempt.end
        if end == len(self.lines) or self.lines[end].after_command:
            return False
        if self.lines[end].text.startswith(" [ reached "):  # R left out the rest, past its option max.print.
            return True
        if end in self.inside or not (self.opens[end] or _is_one_table(attempt.ours)):
            return True
        if len(attempt.ours) > 1 and tables.are_rows_of_counts(self.lines[end - 1], self.lines[end]):
            return True
        unaligned = end - 1 not in self.inside and tables.headers(attempt.ours)[-1] is not None
        return unaligned and tables.looks_like_next_row(self.lines[end - 1], self.lines[end])


def _outline(line: Line) -> tuple[str, ...]:
    """Return the words of a line, with its numbers to so few digits that most lines that agree have the same."""
    return tuple(f"{float(n.value):.3g}" if (n := number_in(word.text)) else word.text for word in line.content)


def _may_agree(ours: str, theirs: str) -> bool:
    """Return whether two outputs may agree, by a quick look at their first words."""
    a, b = number_in(ours), number_in(theirs)
    if a and b:
        return are_close(a, b) or math.isclose(a.value, b.value, rel_tol=0.01)
    return _same_word(ours, theirs)


def _same_word(ours: str, theirs: str) -> bool:
    return allowances.SPELLINGS.get(ours, ours) == allowances.SPELLINGS.get(theirs, theirs)


def _is_one_table(lines: list[Line]) -> bool:
    return tables.headers(lines[:2])[-1] == 0 and len(tables.inside_tables(lines, surely=False)) == len(lines) - 1


def are_akin(a: Line, b: Line) -> bool:
    """Return whether two lines may open outputs of the same kind."""
    if a.is_formula or b.is_formula:
        return a.is_formula and b.is_formula
    if all(word.is_value for word in a.content):
        return all(word.is_value for word in b.content)
    return not _labels(a).isdisjoint(_labels(b))


def _labels(line: Line) -> set[str]:
    return {word.text for word in line.content if not word.is_value}


def _pass_over_groups(ours: list[Line], theirs: list[Line], position: int) -> None:
    """Drop the line on which R shows a tibble's groups, which a frame of pandas does not have."""
    is_only_in_r = theirs[position].text.startswith("# Groups: ") and not ours[position].text.startswith("# Groups: ")
    if is_only_in_r and position and position + 1 < len(theirs):
        del theirs[position]


def _split_alike(ours: list[Line], theirs: list[Line], position: int) -> None:
    """While one header is the start of the other, widen its table."""
    while not (ours[position].is_vector or theirs[position].is_vector):
        shorter, longer = sorted((ours, theirs), key=lambda lines: len(lines[position].words))
        few, many = shorter[position].words, longer[position].words
        if len(few) == len(many) or any(a.text != b.text for a, b in zip(few, many, strict=False)):
            return
        if not tables.widen(shorter, position):
            return


def _order_ties_alike(ours: list[Line], theirs: list[Line], position: int) -> None:
    """Put R's moves that tie in our order. R sorts them by their criterion, so rounding error orders those."""
    move = _move(ours[position])
    if move is None or _move(theirs[position]) in (move, None):
        return
    header = next((line for line in reversed(theirs[:position]) if _move(line) is None), None)
    edge = next((word.end for word in header.words if word.text in ("AIC", "Cp")), None) if header else None
    rows = takewhile(lambda i: _move(theirs[i]) is not None, range(position, len(theirs)))
    criteria = {i: word.text for i in rows for word in theirs[i].words if word.end == edge}
    for i, criterion in criteria.items():
        if criterion == criteria.get(position) and _move(theirs[i]) == move:
            return theirs.insert(position, theirs.pop(i))


def _move(line: Line) -> str | None:
    found = _MOVE.match(line.text)
    return found[0] if found else None


def _compare_lines(attempt: Attempt, position: int, accepted: Collection[Verdict], transcript: Transcript) -> None:
    ours, theirs = attempt.ours[position], attempt.theirs[position]
    if ours.is_call and theirs.is_call:
        calls = compare_calls(ours.shown(), theirs.shown())
        attempt.passed_over += calls.passed_over
        attempt.stopped += calls.stopped
        if calls.differing:
            attempt.fail(Mismatch(position, *calls.differing[1:], part=calls.differing[0]))
        else:
            attempt.labels += 1
            attempt.likeness += 10 * (attempt.mismatch is None)
        return
    if ours.is_formula or theirs.is_formula:
        if ours.shown() == theirs.shown():
            attempt.labels += 1
            attempt.likeness += 10 * (attempt.mismatch is None)
        else:
            attempt.fail(Mismatch(position, ours.shown(), theirs.shown(), part="the formula"))
        return
    are_vectors = ours.is_vector and theirs.is_vector
    if are_vectors and (ours.is_one_string or theirs.is_one_string) and _letters(ours) != _letters(theirs):
        return attempt.fail(Mismatch(position, ours.shown(), theirs.shown()))
    # A string is text, though it holds a number. Only in a bare sentence may Python write a number otherwise.
    is_text = (ours.is_one_string or theirs.is_one_string) and (are_vectors or len(theirs.content) == 1)
    printed = [number_in(word.text) for word in theirs.content]
    exact = all(number.is_short for number in printed if number)
    noise = Decimal(allowances.tolerance([line.text for line in attempt.ours[:3]], ours.text))
    for a, b, number in zip_longest(ours.content, theirs.content, printed):
        own = number_in(a.text) if a and number else None
        if own is not None and number is not None:
            verdict = Verdict.UNEQUAL if is_text and a.text != b.text else compare(own, number, noise)
            if verdict is not Verdict.EQUAL and _are_rounded_zeros(attempt, position, own, number):
                verdict = Verdict.EQUAL
            if verdict is Verdict.UNEQUAL and _is_stopping_error(attempt, position, a, own, number, transcript):
                verdict = Verdict.STOPPED
                attempt.stopped.append((a.text, b.text))
            is_rounded = verdict in (Verdict.ROUNDS, Verdict.HALFWAY)
            lost_digits = is_rounded and not math.isclose(own.value, number.value, rel_tol=5e-7)
            # R gives a round number more digits if it has any, up to its option `digits`.
            is_exact = exact or (number.is_round and number.digits < min(USUAL_DIGITS, settings.current.digits))
            same = verdict in accepted and not (is_exact and lost_digits)
            attempt.numbers[verdict] += same
            attempt.rounded += same and lost_digits
        else:
            same = a is not None and b is not None and _same_word(a.text, b.text)
            attempt.labels += same
        if same:
            attempt.likeness += 1
        else:
            attempt.fail(Mismatch(position, a.text if a else None, b.text if b else None, a, b))


def _letters(line: Line) -> str:
    """Return a vector's text without its numbers."""
    return re.sub(NUMBER, "0", line.written(line.words[0].end).strip())


def _are_rounded_zeros(attempt: Attempt, position: int, *numbers: Number) -> bool:
    are_tiny = all(abs(number.value) < allowances.ROUNDED_ZERO for number in numbers)
    return are_tiny and allowances.is_zero_in_theory(
        [line.text for line in attempt.theirs[max(0, position - 2) : position + 1]]
    )


def _is_stopping_error(
    attempt: Attempt, position: int, word: Word, ours: Number, theirs: Number, transcript: Transcript
) -> bool:
    if not are_estimates(ours, theirs):
        return False
    if attempt.fitted_by & stopping.FUNCTIONS:
        line, place = attempt.theirs[position], _place(attempt, position, word)
        largest = max(float(abs(number.value)) for each in line.content if (number := number_in(each.text)))
        if (allowance := stopping.of_deviance(attempt.fitted_by, place, largest)) is not None:
            return is_within(ours, theirs, allowance)
    origin = attempt.ours[0].origin or stopping.Origin()
    verdict = origin.explains(*map(float, (ours.value, ours.unit, theirs.value, theirs.unit)))
    if verdict is not None or not is_within(ours, theirs, stopping.of_derived(float(theirs.value))):
        return bool(verdict)
    if origin.share and origin.is_rough_in(_place(attempt, position, word)):
        return True
    if origin.sources is not None or any(line.is_call for line in attempt.ours[:2]):
        return bool(attempt.fitted_by) and attempt.fitted_by <= stopping.ROUGH_ESTIMATES
    if origin.predicts([word.text for word in attempt.ours[0].words]):
        return True
    return any(2 * abs(own.value - theirs.value) <= max(own.unit, theirs.unit) for own in transcript.rough_numbers)


def _place(attempt: Attempt, position: int, word: Word) -> str:
    """Return the name of a word's column, or else its line."""
    lines = attempt.ours[: position + 1]
    return tables.cell_names(lines, position, word, tables.headers(lines))[1] or attempt.theirs[position].shown()


def _compare_columns(attempt: Attempt) -> None:
    """Fail the attempt if equal words stand in other columns, as they can where a row has blank cells."""
    ours, theirs = attempt.ours, attempt.theirs[: len(attempt.ours)]
    for row, (top, their_top) in enumerate(zip(tables.headers(ours), tables.headers(theirs), strict=True)):
        if top is None or not ours[top].indent or (own := tables.columns_filled(ours[top], ours[row])) is None:
            continue
        cause = None
        if their_top == top and theirs[top].indent:
            if tables.columns_filled(theirs[top], theirs[row]) not in (own, None):
                cause = "the same cells stand in other columns"
        elif "Pr(" not in ours[top].text and any(word.text == "*" for word in ours[row].words):
            cause = "R's text has lost its alignment, which alone tells the columns of these stars"
        if cause:
            return attempt.fail(Mismatch(row, ours[row].text, theirs[row].text, cause=cause))
