"""`verify`: whether a result of rstep's agrees with what R printed."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd

from rstep import settings
from rstep.errors import RStepError, RStepWarning
from rstep.interop.verification import report
from rstep.interop.verification.console import r_lines, text_of
from rstep.interop.verification.lines import Line, logical_lines, physical_lines
from rstep.interop.verification.matching import FOR_OBJECTS, FOR_TEXT, Attempt, Transcript, outputs
from rstep.interop.verification.numbers import are_close, number_in
from rstep.interop.verification.report import Difference, Report
from rstep.interop.verification.tables import with_stars_rejoined
from rstep.models.model import Model
from rstep.printing.results import NumberedVector, RowTable, RowVector, Table
from rstep.printing.values import value_text

_OTHER_DIGITS = (15, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 22)


def verify(result: Any, r_output: str | os.PathLike[str], *, encoding: str | None = None) -> Report:
    """Compare a result with the text of R's console. The report is true if they agree, and prints what it found.

    result: anything that rstep returns, a number, list, Series or DataFrame, or text that Python printed. Of a
        result of `step`, `stepAIC` or `step_p`, the trace is compared too, even if it ran with trace=0.
    r_output: R's text, or the path of a file that holds it. It may have prompts, warnings, knitr's marks, other
        output and any width.
    encoding: that of the file, if it is not UTF-8 or UTF-16.

    Labels and structure must be equal, and numbers equal to the digits that R printed. Of a `Call:`, the function,
    the formula and constants are compared, and the data's name is not.
    """
    if result is None:
        raise RStepError("'result' is None: pass the result itself, not what print() returns")
    transcript = Transcript(r_lines(text_of(r_output, "r_output", encoding)))
    if not transcript.lines:
        return report.nothing_compared("R's text holds no output")
    if isinstance(result, os.PathLike):
        result = text_of(result, "result", encoding)
    if isinstance(result, str):
        return verify_text(str(result), transcript)
    if isinstance(result, Model):
        return _verify_model(result, transcript)
    attempt = _best(lambda: r_text(result), transcript)
    return _report_on("the result", [attempt], transcript)


def r_text(value: Any) -> str:
    """As R prints it. What is derived from rstep's tables and vectors is plain pandas, which prints otherwise."""
    if type(value) not in (pd.Series, pd.DataFrame):
        return value_text(value)
    counts_from_one = isinstance(value.index, pd.RangeIndex) and value.index.start == 1  # As per-model results do
    kinds = (NumberedVector, Table) if counts_from_one else (RowVector, RowTable)
    return repr(kinds[value.ndim - 1](value))


@contextmanager
def printing_with(**changes: Any) -> Iterator[None]:
    earlier = settings.options(**changes)
    try:
        yield
    finally:
        settings.options(earlier)


def _lines(text: str) -> list[Line]:
    return with_stars_rejoined(logical_lines(physical_lines(text)))


def _left_over(transcript: Transcript, attempts: Sequence[Attempt]) -> list[Line]:
    used = {i for attempt in attempts for i in range(attempt.start, attempt.end)}
    return [line for i, line in enumerate(transcript.lines) if i not in used]


def _report_on(subject: str, found: Sequence[Attempt | None], transcript: Transcript, *notes: str) -> Report:
    attempts = [attempt for attempt in found if attempt]
    if not attempts:
        return report.nothing_compared(f"R's text has no output like {subject}")
    if attempts[-1].mismatch:
        return report.disagreement(report.difference_in(attempts[-1]), attempts[:-1])
    return report.agreement(subject, attempts, _left_over(transcript, attempts), notes)


def _best(render: Callable[[], str], transcript: Transcript, only_at: int | None = None) -> Attempt | None:
    """The output that agrees, or else the nearest. Printing with R's own digits avoids rounding twice."""
    best = None
    stars = any(line.text.startswith("Signif. codes") for line in transcript.lines)
    for digits in dict.fromkeys([settings.current.digits, *_OTHER_DIGITS]):
        with printing_with(digits=digits, width=10_000, show_signif_stars=stars):
            ours = _lines(render())
        if not ours:
            return None
        if only_at is None and (found := transcript.agreeing(ours, FOR_OBJECTS)):
            return found
        near = transcript.nearest(ours, FOR_OBJECTS, transcript.starts(ours) if only_at is None else [only_at])
        if near is None or near.mismatch is None:
            return near or best
        best = near if best is None or _reach(near) > _reach(best) else best
        if not _digits_may_matter(best):
            break
    return best


def _reach(attempt: Attempt) -> tuple[int, int]:
    mismatch = attempt.mismatch
    assert mismatch is not None
    return mismatch.position, mismatch.their_word.start if mismatch.their_word else 0


def _digits_may_matter(attempt: Attempt) -> bool:
    assert attempt.mismatch is not None
    ours, theirs = number_in(attempt.mismatch.ours or ""), number_in(attempt.mismatch.theirs or "")
    return ours is not None and theirs is not None and (ours.is_bound != theirs.is_bound or are_close(ours, theirs))


def _is_the_same_output(attempt: Attempt | None) -> bool:
    """Whether R printed this model in this form, rightly or not, rather than something else."""
    if attempt is None or attempt.mismatch is None:
        return attempt is not None
    past_call = next((i + 1 for i, line in enumerate(attempt.ours) if line.is_call), 0)
    return attempt.faults == 1 or attempt.mismatch.position > past_call


def _verify_model(fit: Model, transcript: Transcript) -> Report:
    forms: dict[str, Callable[[], str]] = {"the model": fit.__repr__, "the summary": lambda: repr(_quiet_summary(fit))}
    if fit.anova is not None:
        forms["the path"] = fit.anova.__repr__
    if fit.trace is not None and any(line.text.startswith("Start: ") for line in transcript.lines):
        trace = _best(fit.trace.__repr__, transcript)
        if trace and trace.mismatch is None and trace.end < len(transcript.lines):
            for name, render in forms.items():
                if _is_the_same_output(after := _best(render, transcript, only_at=trace.end)):
                    return _report_on(f"the trace and {name}", [trace, after], transcript)
        return _report_on("the trace", [trace], transcript)
    notes = ["R's text has no trace, so the search was not compared."] * (fit.trace is not None)
    near = []
    for name, render in forms.items():
        attempt = _best(render, transcript)
        if attempt and (attempt.mismatch is None or _is_the_same_output(attempt)):
            return _report_on(name, [attempt], transcript, *notes)
        near += [attempt] if attempt else []
    return _report_on("this model", [max(near, key=lambda attempt: attempt.likeness, default=None)], transcript)


def _quiet_summary(fit: Model) -> Any:
    with warnings.catch_warnings(action="ignore", category=RStepWarning):  # The user did not ask for it.
        return fit.summary()


def verify_text(text: str, transcript: Transcript, whole: bool = False) -> Report:
    """Each of Python's outputs must be in R's text, in order. With `whole`, R may have no other results."""
    pieces, attempts = outputs(_lines(text)), []
    if not pieces:
        return report.nothing_compared("Python printed nothing")
    for piece in pieces:
        attempt = transcript.agreeing(piece, FOR_TEXT, attempts[-1].end if attempts else 0)
        if attempt is None:
            return _report_on_missing(pieces, attempts, transcript)
        attempts.append(attempt)
    left_over = _left_over(transcript, attempts)
    if whole and (result := next(filter(_holds_results, left_over), None)):
        cause = "the script does not print this. Print it too, or pass --partial to compare only what it prints"
        return report.disagreement(Difference(result.number, result.shown(), None, cause=cause), attempts)
    return report.agreement(report.counted(len(pieces), "output"), attempts, left_over)


def _holds_results(line: Line) -> bool:
    return line.is_call or line.is_formula or any(word.is_value for word in line.content)


def _report_on_missing(pieces: list[list[Line]], earlier: list[Attempt], transcript: Transcript) -> Report:
    """Why the output that follows the `earlier` ones was not found."""
    piece, position = pieces[len(earlier)], earlier[-1].end if earlier else 0
    used = {i for attempt in earlier for i in range(attempt.start, attempt.end)}
    starts = sorted((i for i in transcript.starts(piece) if i not in used), key=lambda i: i < position)
    near = transcript.nearest(piece, FOR_TEXT, starts)
    if near is None and earlier and position < len(transcript.lines):
        near = transcript.attempt(piece, position, FOR_TEXT, 0)
    if near is None or near.start < position:
        # An earlier output may have passed over its own counterpart, which differs, for a later copy that agrees.
        for count, attempt in enumerate(earlier):
            skipped = range(earlier[count - 1].end if count else 0, attempt.start)
            twin = transcript.nearest(pieces[count], FOR_TEXT, skipped)
            if twin and twin.faults == 1:
                return report.disagreement(report.difference_in(twin), earlier[:count])
    if near and near.mismatch:
        return report.disagreement(report.difference_in(near), earlier)
    if near:
        cause = "R prints this output earlier, so the order differs"
        return report.disagreement(
            Difference(transcript.lines[near.start].number, None, piece[0].shown(), cause=cause), earlier
        )
    if not earlier and not any(transcript.agreeing(other, FOR_TEXT) for other in pieces[1:]):
        return report.nothing_compared(f"R's text has no output like ‘{report.cut(piece[0].shown())}’")
    cause = "R's text is cut short, or R did not print this"
    number = transcript.lines[min(position, len(transcript.lines) - 1)].number
    return report.disagreement(Difference(number, None, piece[0].shown(), cause=cause), earlier)
