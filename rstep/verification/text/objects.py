"""Comparing a result with R's text, in each form that R may have printed it in."""

import warnings
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from rstep import settings
from rstep.errors import RStepWarning
from rstep.models.model import Model
from rstep.printing.results import SparseMatrix
from rstep.subsets.regsubsets_result import SubsetSearch
from rstep.verification.report import Report
from rstep.verification.stopping import Origin
from rstep.verification.text import choices, reporting
from rstep.verification.text.lines import Line
from rstep.verification.text.matching import FOR_OBJECTS, Attempt, Transcript
from rstep.verification.text.numbers import USUAL_DIGITS, Verdict, are_close, number_in
from rstep.verification.text.rendering import (
    ONE_BLOCK,
    is_plain,
    printing_with,
    python_lines,
    r_texts,
    tibble_texts,
    with_origin,
)

_OTHER_DIGITS = (15, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 22)


def verify_object(result: Any, transcript: Transcript, origin: Origin) -> Report:
    if isinstance(result, Model):
        return _verify_model(result, transcript, origin)
    if isinstance(result, SubsetSearch):  # It prints only its settings. The subsets are in its summary.
        alone = _best(result, transcript, origin)
        if alone and alone.mismatch is None and not any("( 1 )" in line.text for line in transcript.lines):
            summary = "R's text has no summary, so the subsets were not compared. The settings are equal."
            return Report("not compared", summary)
        result = result.summary()
    return _report_on({"the result": _best(result, transcript, origin)}, transcript)


def _report_on(found: dict[str, Attempt | None], transcript: Transcript, notes: Sequence[str] = ()) -> Report:
    attempts = {name: attempt for name, attempt in found.items() if attempt}
    if not attempts:
        return reporting.nothing_compared(f"R's text has no output like {' or '.join(found)}")
    agreeing = [attempt for attempt in attempts.values() if attempt.mismatch is None]
    if differences := [reporting.difference_in(attempt) for attempt in attempts.values() if attempt.mismatch]:
        count = [f"{len(differences)} of {len(attempts)} outputs differ."] if len(differences) > 1 else []
        return reporting.disagreement(differences, agreeing, count)
    return reporting.agreement(" and ".join(attempts), agreeing, transcript.left_over(agreeing), notes)


def _best(
    result: Any,
    transcript: Transcript,
    origin: Origin,
    may_start: Callable[[int], bool] = lambda _: True,
) -> Attempt | None:
    """Return the output that agrees, or else the nearest. Printing with R's own digits avoids rounding twice."""
    best = None
    stars = any(line.text.startswith("Signif. codes") for line in transcript.lines)
    # Without column names, its blocks cannot be joined, and so must be split as R's were.
    width = settings.current.width if isinstance(result, SparseMatrix) and result.shape[1] >= 10 else ONE_BLOCK
    has_tibbles = any(line.text.startswith("# A tibble") for line in transcript.lines)
    tibbles = tibble_texts(result) if has_tibbles else []
    # A plain value is rounded in the comparison, which knows when R's number must be exact.
    other_digits = [digits for digits in _OTHER_DIGITS if digits >= USUAL_DIGITS or not is_plain(result)]
    for digits in dict.fromkeys([settings.current.digits, *other_digits]):
        with printing_with(digits=digits, width=width, show_signif_stars=stars):
            texts = [*r_texts(result), *tibbles]
        forms = [with_origin(lines, origin) for lines in map(python_lines, texts) if lines]
        # A value that is still halfway at full precision, as in a balanced design, rounds either way.
        accepted = FOR_OBJECTS | {Verdict.HALFWAY} if digits == 15 else FOR_OBJECTS
        if found := next(
            (attempt for ours in forms for attempt in transcript.agreeing(ours, accepted, transcript.starts(ours))),
            None,
        ):
            return found
        nearest = (transcript.nearest(ours, accepted, filter(may_start, transcript.starts(ours))) for ours in forms)
        near = max(filter(None, nearest), key=lambda attempt: attempt.likeness, default=None)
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


def _verify_model(fit: Model, transcript: Transcript, origin: Origin) -> Report:
    """Compare a model in every form that R printed, since a trace, for one, is the same under any baseline level."""
    with warnings.catch_warnings(action="ignore", category=RStepWarning):  # The user did not ask for the summary.
        forms = {"the model": fit} | ({"the summary": fit.summary()} if hasattr(fit, "summary") else {})
    lines, notes = transcript.lines, []
    found: dict[str, Attempt | None] = {}
    if fit.trace is not None:
        if any(line.text.startswith(("Start: ", "Step: ")) and "AIC" in line.text for line in lines):
            found["the trace"] = _best(fit.trace, transcript, origin) or _at_first_step(fit, transcript)
        else:
            notes.append("R's text has no trace, so the search was not compared.")
    near = {name: attempt for name, form in forms.items() if (attempt := _best(form, transcript, origin))}
    # Once R's own call for this model is known, an output under another call is of another model.
    calls = {_call(attempt) for attempt in near.values() if attempt.mismatch is None}
    for name, attempt in near.items():
        if attempt.mismatch and calls:
            own = _best(forms[name], transcript, origin, lambda i: _call_in(lines[i : i + 2]) in calls)
            attempt = own if own and _is_this_form(own) else attempt
        if _is_this_form(attempt) and (not calls or _call(attempt) in calls or len(attempt.mismatches) == 1):
            found[name] = attempt
    if fit.anova is not None:
        stretch = _stretch_of(found.get("the trace"), lines)
        path = _best(fit.anova, transcript, origin, lambda i: i in stretch and _opens_path(lines, i))
        if path:
            found["the path"] = path
    if not found:
        found["this model"] = max(near.values(), key=lambda attempt: attempt.likeness, default=None)
    verdict = _report_on(found, transcript, notes)
    if verdict and fit.anova is not None and not found.keys() & {"the trace", "the path"}:
        agreeing = list(filter(None, found.values()))
        if rival := choices.rival(fit, lines[agreeing[0].start].number, transcript.left_over(agreeing)):
            return reporting.disagreement([rival], [])
    return verdict


def _at_first_step(fit: Model, transcript: Transcript) -> Attempt:
    """Compare the trace from R's first step, for a text that has lost its beginning."""
    start = next(i for i, line in enumerate(transcript.lines) if line.text.startswith(("Start: ", "Step: ")))
    return transcript.attempt(python_lines(repr(fit.trace)), start, FOR_OBJECTS, patience=0)


def _call_in(lines: list[Line]) -> str | None:
    return next((line.shown().removeprefix("Call:").replace(" ", "") for line in lines if line.is_call), None)


def _call(attempt: Attempt) -> str | None:
    return _call_in(attempt.theirs[:2])


def _is_this_form(attempt: Attempt) -> bool:
    """Return whether R printed this formula's model in this form, rightly or not, rather than something else."""
    if attempt.mismatch is None or len(attempt.mismatches) == 1:
        return True
    past_call = next((i + 1 for i, line in enumerate(attempt.ours) if line.is_call), 0)
    return attempt.mismatch.position >= past_call and _is_summary(attempt.ours) == _is_summary(attempt.theirs)


def _is_summary(lines: list[Line]) -> bool:
    """Return whether the lines are a summary, which has residuals or standard errors near its top."""
    own = [line.text for line in takewhile(lambda line: not line.is_call, lines[2:])]
    end = next((i for i, text in enumerate(own) if text.startswith(("Residual Deviance:", "Random effects:"))), 0)
    if any("Std. Err" in text or text.startswith("Scaled residuals:") for text in own[:end]):
        return True
    return any("Residuals:" in line.text or "Estimate" in line.text for line in lines[:4])


def _opens_path(lines: list[Line], start: int) -> bool:
    """Return whether a search's path starts at this line. That of `stepAIC` has a heading, unlike that of `step`."""
    headed = start > 1 and lines[start - 2].text == "Final Model:"
    return lines[start].shown().startswith(("Stepwise Model Path", "Step Df")) and not headed


def _stretch_of(trace: Attempt | None, lines: list[Line]) -> range:
    """Return the lines from one search to the next. A path that is printed elsewhere may be another search's."""
    if trace is None:
        return range(len(lines))
    later = (i for i in range(trace.end, len(lines)) if lines[i].text.startswith("Start: "))
    return range(trace.end, next(later, len(lines)))
