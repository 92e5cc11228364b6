"""Comparing text that Python printed, which may hold many outputs, with R's."""

from dataclasses import replace

from rstep.verification import report
from rstep.verification.lines import Line
from rstep.verification.matching import FOR_TEXT, Attempt, Transcript, outputs
from rstep.verification.numbers import number_in
from rstep.verification.rendering import python_lines
from rstep.verification.report import Difference, Report


def verify_text(text: str, transcript: Transcript, whole: bool = False) -> Report:
    """Each of Python's outputs must be in R's text, in order. With `whole`, R may have no other output."""
    pieces = outputs(python_lines(text))
    attempts: list[Attempt] = []
    if not pieces:
        return report.nothing_compared("Python printed nothing")
    for piece in pieces:
        attempt = transcript.agreeing(piece, FOR_TEXT, attempts[-1].end if attempts else 0)
        if attempt is None:
            return _report_on_missing(pieces, attempts, transcript)
        attempts.append(attempt)
    left_over = transcript.left_over(attempts)
    if whole and left_over:
        cause = "the script does not print this. Print it too, or pass --partial to compare only what it prints"
        return report.disagreement(Difference(left_over[0].number, left_over[0].shown(), None, cause=cause), attempts)
    return report.agreement("what Python printed", attempts, left_over)


def _are_neighbours(found: Difference) -> bool:
    ours, theirs = number_in(found.python or ""), number_in(found.r or "")
    return ours is not None and theirs is not None and abs(ours.value - theirs.value) == ours.unit == theirs.unit < 1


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
        found = report.difference_in(near)
        if near.faults == 1 and found.cause is None and _are_neighbours(found):
            found = replace(found, cause="a value halfway between the two. To tell, pass the result itself to verify()")
        return report.disagreement(found, earlier)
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
