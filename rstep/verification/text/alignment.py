"""Pairing Python's outputs with R's, as a diff pairs lines: first those that agree, then those left between them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, islice, pairwise

from rstep.verification.report import Difference
from rstep.verification.run import PythonOutput
from rstep.verification.text import tables
from rstep.verification.text.lines import Line, logical_lines, numbered_by_statement, physical_lines
from rstep.verification.text.matching import FOR_TEXT, Attempt, Transcript, are_akin
from rstep.verification.text.numbers import number_in
from rstep.verification.text.rendering import python_lines, texts_of, with_origin
from rstep.verification.text.reporting import difference_in, tibble_cell

_CHOICES = 20  # Pairings kept open at once. A loop can print one line a thousand times.
# Short texts are searched throughout. In long ones each output is tried at a few places, so that time stays linear.
_TRIES_IN_ALL, _FEWEST_TRIES = 10_000, 4
_Forms = list[list[Line]]  # One output of Python's, in each layout that R may have for it


@dataclass(frozen=True)
class Pair:
    """One output on both sides. Where Python printed none, `python` is None and there is no difference."""

    python: PythonOutput | None
    ours: list[Line]
    theirs: list[Line]
    attempt: Attempt | None = None
    difference: Difference | None = None

    @property
    def agrees(self) -> bool:
        return self.python is not None and self.difference is None


@dataclass(frozen=True)
class _Chain:
    """Outputs that agree in order, by the last of them."""

    score: float
    end: int
    last: tuple[int, Attempt] | None = None  # The piece's number, and its agreement
    before: "_Chain | None" = None


def align(outputs: Sequence[PythonOutput], transcript: Transcript) -> list[Pair]:
    """Return every line of both sides in pairs, in order. A statement has a pair for each thing that it printed."""
    printed = [(output, [with_origin(lines, output.origin) for lines in forms]) for output, forms in _pieces(outputs)]
    tries = max(_FEWEST_TRIES, _TRIES_IN_ALL // max(len(printed), 1))
    anchors = _anchors([forms for _, forms in printed], transcript, tries)
    anchored = sorted(anchors)
    limits = [*(anchors[i].start for i in anchored), len(transcript.lines)]
    taken = set(limits)
    gaps = dict(zip(outputs, accumulate(output.after_gap for output in outputs), strict=True))
    pairs: list[Pair] = []
    cursor = 0
    for i, (output, forms) in enumerate(printed):
        attempt, limit = anchors.get(i), limits[bisect_left(anchored, i)]
        # A heading says what the next output is, so no later one may stand in for it.
        headed = pairs and pairs[-1].agrees and all(map(_is_heading, pairs[-1].ours))
        headed = headed and gaps[output] == gaps[printed[i - 1][0]]
        if headed and cursor < limit and are_akin(forms[0][0], transcript.lines[cursor]):
            attempt = _nearest(forms, transcript, range(cursor, cursor + 1), limit, tries) or attempt
        if attempt := attempt or _nearest(forms, transcript, range(cursor, limit), limit, tries):
            pairs += _only_in_r(transcript, cursor, attempt.start)
            difference = _difference_in_text(attempt) if attempt.mismatch else None
            pairs.append(Pair(output, attempt.ours, transcript.lines[attempt.start : attempt.end], attempt, difference))
            cursor = attempt.end
        else:
            pairs.append(Pair(output, forms[0], [], None, _only_in_python(forms, transcript, taken, tries)))
    return [*pairs, *_only_in_r(transcript, cursor, len(transcript.lines))]


def _cut(lines: list[Line]) -> list[list[Line]]:
    """Cut Python's text wherever R's may have other output in between."""
    opens = tables.openings(lines, tables.inside_tables(lines, surely=False))
    starts = [i for i, is_start in enumerate(opens) if is_start]
    return [lines[start:end] for start, end in pairwise(starts)]


def _pieces(outputs: Sequence[PythonOutput]) -> Iterator[tuple[PythonOutput, _Forms]]:
    traces = [list(map(python_lines, texts_of(search.trace))) for output in outputs for search in output.searches]
    by_text = {tuple(line.text for line in forms[0]): forms for forms in traces}
    parts = [(i, part) for i, output in enumerate(outputs) for part in output.parts]
    for _, run in groupby(parts, lambda entry: isinstance(entry[1], str)):
        texts = []
        for i, part in run:
            if isinstance(part, str):  # Several statements may print one table, or one line.
                texts.append((i, part))
            elif forms := [lines for lines in map(python_lines, part) if lines]:
                yield outputs[i], forms
        lines = numbered_by_statement(physical_lines("".join(text for _, text in texts)), texts)
        for piece in _cut(tables.with_stars_rejoined(logical_lines(lines))):
            yield outputs[piece[0].number], by_text.get(tuple(line.text for line in piece), [piece])


def _is_heading(line: Line) -> bool:
    return line.is_call or not (line.is_vector or line.is_formula or any(word.is_value for word in line.words))


def _agreeing(lines: list[Line], transcript: Transcript, cursors: Sequence[int], tries: int) -> Iterator[Attempt]:
    """Give the outputs that agree, from among those just after each cursor and those that look the same."""
    starts = {start for cursor in cursors for start in transcript.starts(lines, cursor, most=tries)}
    starts.update(transcript.likely_starts(lines, min(cursors), min(tries, _CHOICES)))
    return transcript.agreeing(lines, FOR_TEXT, sorted(starts))


def _anchors(pieces: list[_Forms], transcript: Transcript, tries: int) -> dict[int, Attempt]:
    """Return, by the piece's number, the agreements that cover most lines in order and skip least often."""
    run: list[Attempt] = []  # Most ports agree from the top, and need no search.
    for forms in pieces:
        cursor = run[-1].end if run else 0
        found = (a for x in forms for a in transcript.agreeing(x, FOR_TEXT, transcript.starts(x, cursor, cursor + 1)))
        if (attempt := next(found, None)) is None:
            break
        run.append(attempt)
    while run and len(run) < len(pieces) and all(map(_is_heading, run[-1].ours)):
        run.pop()
    best = [_Chain(0, run[-1].end if run else 0)]
    for i, forms in list(enumerate(pieces))[len(run) :]:
        by_end = {chain.end: chain for chain in best}
        for lines in forms:
            for attempt in islice(_agreeing(lines, transcript, [min(by_end), best[0].end], tries), _CHOICES):
                options = ((c.score + (c.end == attempt.start) / 100, c) for c in best if c.end <= attempt.start)
                score, before = max(options, key=lambda option: option[0])
                if attempt.end not in by_end or score + len(lines) > by_end[attempt.end].score:
                    by_end[attempt.end] = _Chain(score + len(lines), attempt.end, (i, attempt), before)
        best = sorted(by_end.values(), key=lambda chain: (-chain.score, chain.end))[:_CHOICES]
    anchors, chain = dict(enumerate(run)), best[0]
    while chain.last and chain.before:
        anchors[chain.last[0]], chain = chain.last[1], chain.before
    return anchors


def _nearest(forms: _Forms, transcript: Transcript, within: range, limit: int, tries: int) -> Attempt | None:
    """Return R's most similar output that starts within these lines, up to its end."""
    attempts = (transcript.nearest(x, FOR_TEXT, transcript.starts(x, within.start, within.stop, tries)) for x in forms)
    best = max(filter(None, attempts), key=lambda a: (a.mismatch is None, a.likeness), default=None)
    if best is None:
        return None
    if best.mismatch is None:
        return best if best.end <= limit else None
    count = len(_cut(best.ours))
    ends = list(islice((i for i in range(best.start + 1, limit) if transcript.opens[i]), count))
    return replace(best, end=ends[-1] if len(ends) == count else limit)


def _difference_in_text(attempt: Attempt) -> Difference:
    found = difference_in(attempt)
    ours, theirs = number_in(found.python or ""), number_in(found.r or "")
    if not (ours and theirs) or len(attempt.mismatches) > 1 or found.cause:
        return found
    # With as few digits as a tibble shows, a step in the last is far more often a true difference.
    is_coarse = theirs.is_short or tibble_cell(attempt, attempt.mismatches[0])
    if abs(ours.value - theirs.value) == ours.unit == theirs.unit < 1 and not is_coarse:
        return replace(found, cause="a value halfway between the two. To tell, pass the result itself to verify()")
    return found


def _only_in_r(transcript: Transcript, start: int, end: int) -> list[Pair]:
    starts = [i for i in range(start, end) if i == start or transcript.opens[i]]
    return [Pair(None, [], transcript.lines[a:b]) for a, b in pairwise([*starts, end])]


def _only_in_python(forms: _Forms, transcript: Transcript, taken: set[int], tries: int) -> Difference:
    for attempt in (a for lines in forms for a in _agreeing(lines, transcript, [0], tries) if a.start not in taken):
        cause = "R prints this output elsewhere, so the order differs"
        return Difference(attempt.theirs[0].number, None, forms[0][0].shown(), cause=cause)
    return Difference(None, None, forms[0][0].shown(), cause="R's text is cut short, or R did not print this")
