"""Reports on the comparison of two texts."""

from collections import Counter
from collections.abc import Sequence

from rstep.verification.report import Difference, Report, counted, cut
from rstep.verification.stopping import FUNCTIONS, ROUGH_ESTIMATES, function_of
from rstep.verification.text import tables, tibble_cells
from rstep.verification.text.causes import likely_cause
from rstep.verification.text.lines import Line
from rstep.verification.text.matching import Attempt, Mismatch
from rstep.verification.text.numbers import Verdict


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
    origins = [origin for attempt in attempts if attempt.stopped and (origin := attempt.ours[0].origin)]
    declared = {function_of(fit) for origin in origins for fit in origin.fits if fit.leeway()} - ROUGH_ESTIMATES
    functions = sorted(named & FUNCTIONS or declared or ROUGH_ESTIMATES)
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
    # Python's values are compared with all their digits, so R's usual seven call for no remark.
    if rounded := sum(attempt.rounded for attempt in attempts):
        notes.append(f"R printed {counted(rounded, 'number')} to under seven digits, so no more were compared.")
    if halfway := numbers[Verdict.HALFWAY]:
        notes.append(f"{halfway} of Python's numbers could round either way.")
    notes += _stopping_note(attempts)
    if any(attempt.is_perfect_fit for attempt in attempts):
        notes.append("The fit is perfect, so its residuals, standard errors and tests are only rounding error.")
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
    if agreeing:
        notes = [f"In other outputs, {amount} agree.", *_stopping_note(agreeing), *notes]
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
    r, python = mismatch.theirs, mismatch.ours
    within = f"{mismatch.part} in Call" if mismatch.part and theirs.is_call else mismatch.part
    step = _step(attempt.ours[: position + 1])
    cause = mismatch.cause or likely_cause(attempt, mismatch, column)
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


def tibble_cell(attempt: Attempt, mismatch: Mismatch) -> tuple[str, str | None] | None:
    """Return the row and column of a mismatch, if it is in a tibble. Its header may have been paired apart."""
    if mismatch.position >= len(attempt.theirs) or not (mismatch.our_word or mismatch.their_word):
        return None
    lines = [*attempt.whole[: attempt.start], *attempt.theirs]
    return tibble_cells.cell_names(lines, attempt.start + mismatch.position, mismatch.their_word)


def _cell(attempt: Attempt, mismatch: Mismatch) -> tuple[str | None, str | None]:
    if cell := tibble_cell(attempt, mismatch):
        return cell
    for lines, word in ((attempt.ours, mismatch.our_word), (attempt.theirs, mismatch.their_word)):
        if word is not None:
            return tables.cell_names(lines, mismatch.position, word, tables.headers(lines[: mismatch.position + 200]))
    return None, None


def _step(lines: list[Line]) -> int | None:
    """Return the number of moves so far, if the last line is part of a trace."""
    opens, moves = tables.openings(lines, tables.inside_tables(lines, surely=False)), 0
    for i in reversed(range(len(lines))):
        if lines[i].text.startswith("Start: "):
            return moves
        if opens[i]:
            return None
        moves += lines[i].text.startswith("Step: ")
    return None
