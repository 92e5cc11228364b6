"""Pairing Python's outputs with R's, as a diff pairs lines: first those that agree, then those left between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise

from rstep.verification import tables
from rstep.verification.lines import Line, logical_lines, numbered_by_statement, physical_lines
from rstep.verification.matching import FOR_TEXT, Attempt, Transcript, are_akin
from rstep.verification.numbers import number_in
from rstep.verification.output import Output
from rstep.verification.rendering import from_fits, python_lines, texts_of
from rstep.verification.report import Difference, difference_in

_CHOICES = 20  # Pairings kept open at once. A loop can print one line a thousand times.
_Forms = list[list[Line]]  # One output of Python's, in each layout that R may have for it


@dataclass(frozen=True)
class Pair:
    """One output on both sides. Where Python printed none, `python` is None and there is no difference."""

    python: Output | None
    ours: list[Line]
    theirs: list[Line]
    attempt: Attempt | None = None
    difference: Difference | None = None

    @property
    def agrees(self) -> bool:
        return self.python is not None and self.difference is None


def align(outputs: Sequence[Output], transcript: Transcript) -> list[Pair]:
    """Every line of both sides, in order. A statement has a pair for each thing that it printed."""
    printed = [(output, [from_fits(lines, output.fitted_by) for lines in forms]) for output, forms in _pieces(outputs)]
    anchors = _anchors([forms for _, forms in printed], transcript)
    pairs: list[Pair] = []
    cursor = 0
    for i, (output, forms) in enumerate(printed):
        attempt = anchors.get(i)
        limit = next((anchors[j].start for j in range(i, len(printed)) if j in anchors), len(transcript.lines))
        # A heading says what the next output is, so no later one may stand in for it.
        headed = pairs and pairs[-1].agrees and all(map(_is_heading, pairs[-1].ours))
        if headed and cursor < limit and are_akin(forms[0][0], transcript.lines[cursor]):
            attempt = _nearest(forms, transcript, range(cursor, cursor + 1), limit) or attempt
        if attempt := attempt or _nearest(forms, transcript, range(cursor, limit), limit):
            pairs += _only_in_r(transcript, cursor, attempt.start)
            difference = _difference_in_text(attempt) if attempt.mismatch else None
            pairs.append(Pair(output, attempt.ours, transcript.lines[attempt.start : attempt.end], attempt, difference))
            cursor = attempt.end
        else:
            pairs.append(Pair(output, forms[0], [], None, _only_in_python(forms, transcript, anchors)))
    return [*pairs, *_only_in_r(transcript, cursor, len(transcript.lines))]


def _cut(lines: list[Line]) -> list[list[Line]]:
    """Python's text, cut wherever R's may have other output in between."""
    opens = tables.openings(lines, tables.inside_tables(lines, surely=False))
    starts = [i for i, is_start in enumerate(opens) if is_start]
    return [lines[start:end] for start, end in pairwise(starts)]


def _pieces(outputs: Sequence[Output]) -> Iterator[tuple[Output, _Forms]]:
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


def _anchors(pieces: list[_Forms], transcript: Transcript) -> dict[int, Attempt]:
    """The most lines that agree in order, by the piece. Of equal choices, the one that skips least often."""
    run: list[Attempt] = []  # Most ports agree from the top, and need no search.
    for forms in pieces:
        cursor = run[-1].end if run else 0
        found = (a for lines in forms for a in transcript.agreeing(lines, FOR_TEXT, range(cursor, cursor + 1)))
        if (attempt := next(found, None)) is None:
            break
        run.append(attempt)
    while run and len(run) < len(pieces) and all(map(_is_heading, run[-1].ours)):
        run.pop()
    cursor = run[-1].end if run else 0
    chains: dict[int, tuple[float, dict[int, Attempt]]] = {cursor: (0, dict(enumerate(run)))}  # The best, by its end
    for i, forms in list(enumerate(pieces))[len(run) :]:
        before = sorted(sorted(chains.items()), key=lambda chain: -chain[1][0])[:_CHOICES]
        chains, rest = dict(before), range(min(end for end, _ in before), len(transcript.lines))
        for lines in forms:
            for attempt in islice(transcript.agreeing(lines, FOR_TEXT, rest), _CHOICES):
                options = ((s + (end == attempt.start) / 100, c) for end, (s, c) in before if end <= attempt.start)
                score, chain = max(options, key=lambda option: option[0])
                if attempt.end not in chains or score + len(lines) > chains[attempt.end][0]:
                    chains[attempt.end] = score + len(lines), {**chain, i: attempt}
    return max((chain for _, chain in sorted(chains.items())), key=lambda chain: chain[0])[1]


def _nearest(forms: _Forms, transcript: Transcript, within: range, limit: int) -> Attempt | None:
    """R's most similar output that starts within these lines, to its end."""
    attempts = (transcript.nearest(lines, FOR_TEXT, transcript.starts(lines, within)) for lines in forms)
    best = max(filter(None, attempts), key=lambda a: (a.mismatch is None, a.likeness), default=None)
    if best is None:
        return None
    if best.mismatch is None:
        return best if best.end <= limit else None
    ends = [i for i in range(best.start + 1, limit) if transcript.opens[i]][: len(_cut(best.ours))]
    return replace(best, end=ends[-1] if len(ends) == len(_cut(best.ours)) else limit)


def _difference_in_text(attempt: Attempt) -> Difference:
    found = difference_in(attempt)
    ours, theirs = number_in(found.python or ""), number_in(found.r or "")
    are_neighbours = ours and theirs and abs(ours.value - theirs.value) == ours.unit == theirs.unit < 1
    if are_neighbours and len(attempt.mismatches) == 1 and found.cause is None:
        return replace(found, cause="a value halfway between the two. To tell, pass the result itself to verify()")
    return found


def _only_in_r(transcript: Transcript, start: int, end: int) -> list[Pair]:
    starts = [i for i in range(start, end) if i == start or transcript.opens[i]]
    return [Pair(None, [], transcript.lines[a:b]) for a, b in pairwise([*starts, end])]


def _only_in_python(forms: _Forms, transcript: Transcript, anchors: dict[int, Attempt]) -> Difference:
    taken = {attempt.start for attempt in anchors.values()}
    for attempt in (a for lines in forms for a in transcript.agreeing(lines, FOR_TEXT) if a.start not in taken):
        cause = "R prints this output elsewhere, so the order differs"
        return Difference(attempt.theirs[0].number, None, forms[0][0].shown(), cause=cause)
    return Difference(None, None, forms[0][0].shown(), cause="R's text is cut short, or R did not print this")
