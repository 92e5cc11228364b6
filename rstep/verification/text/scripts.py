"""The verdict on all that a script, a statement or a text holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from rstep.verification.report import Difference, Report, counted, cut
from rstep.verification.run import Output, PythonOutput
from rstep.verification.text import choices, reporting
from rstep.verification.text.alignment import Pair, align
from rstep.verification.text.causes import LAST_DIGITS, known_bug
from rstep.verification.text.console import r_lines, statement_lines
from rstep.verification.text.matching import Transcript
from rstep.verification.text.rendering import python_lines, texts_of

_SAVED = "R's text"
Selection = Literal["reproduced", "differs", "not compared", "none"]


@dataclass(frozen=True)
class TextComparison:
    """The report on two texts, with the outputs of both in pairs, and whether Python selected what R did.

    If R was run, its lines have their statement's line as `number`. `selection` is "none" if neither side selects.
    """

    report: Report
    pairs: list[Pair]
    selection: Selection


@dataclass(frozen=True)
class Evidence:
    """What the comparison of values and searches tells of where a difference in text comes from."""

    origins: dict[int, int] = field(default_factory=dict)  # For a line of R's, the script's line of a fault behind it
    sound: set[tuple[str, int]] = field(default_factory=set)  # The variables that agree


def compare(
    python: Sequence[PythonOutput], r: Sequence[Output] | str, partial: bool = False, evidence: Evidence | None = None
) -> TextComparison:
    """Compare what some of Python's statements printed with R's statements, or with its console's text.

    Unless `partial`, Python must print all that R does. Where both sides are silent there are no pairs.
    """
    transcript = Transcript(r_lines(r) if isinstance(r, str) else statement_lines(r))
    source = _SAVED if isinstance(r, str) else "R's script"
    pairs = align(python, transcript)
    is_unrelated = not any(pair.attempt for pair in pairs)
    if partial:
        pairs = [_with_quiet_trace(python, pairs, pair) for pair in pairs]
        pairs = _with_rivals(python, pairs) if isinstance(r, str) else pairs  # A run of R tells what it chose.
    else:
        misplaced = {pair.difference.line for pair in pairs if pair.difference and not pair.theirs}
        pairs = [pair if pair.python or pair.theirs[0].number in misplaced else _as_missing(pair) for pair in pairs]
    pairs = list(_with_origins(pairs, source, evidence or Evidence()))
    selected = _selection(python, pairs)
    if not transcript.lines:
        found = reporting.nothing_compared(f"{source} {'holds' if isinstance(r, str) else 'gives'} no output")
    elif (first := next((pair.ours[0] for pair in pairs if pair.ours), None)) is None:
        found = reporting.nothing_compared("Python printed nothing")
    elif is_unrelated:
        found = reporting.nothing_compared(f"{source} has no output like ‘{cut(first.shown())}’")
    else:
        found = _report_on(python, pairs, selected, source)
    return TextComparison(found, pairs, selected)


def _as_missing(pair: Pair) -> Pair:
    cause = "the script does not print this. Print it too, or pass --partial to compare only what it prints"
    return replace(pair, difference=Difference(pair.theirs[0].number, pair.theirs[0].shown(), None, cause=cause))


def _with_quiet_trace(python: Sequence[PythonOutput], pairs: list[Pair], pair: Pair) -> Pair:
    """Pair a trace that only R printed with that of one of Python's quiet searches from the same model."""
    if pair.python or not pair.theirs[0].text.startswith("Start: "):
        return pair
    found = []
    for output in python:
        is_quiet = not any(other.python is output and choices.shows_selection(other.ours) for other in pairs)
        for search in output.searches if is_quiet else ():
            trace = align([replace(output, parts=[texts_of(search.trace)])], Transcript(pair.theirs))[0]
            if trace.attempt and [line.shown() for line in trace.ours[1:2]] == [x.shown() for x in pair.theirs[1:2]]:
                found.append(replace(trace, python=output))
    return max(found, key=lambda trace: trace.agrees, default=pair)


def _results_of(output: PythonOutput, pairs: list[Pair]) -> list[Pair]:
    """Return the outputs that show what this statement's search chose."""
    resting = [p for p in pairs if p.python and (p.python is output or output.suspects & p.python.rests_on)]
    return [pair for pair in resting if choices.shows_selection(pair.ours) or choices.shows_model(pair.ours)]


def _with_rivals(python: Sequence[PythonOutput], pairs: list[Pair]) -> list[Pair]:
    """Mark as differing a skipped model that seems to be R's choice, where the one that agreed was only its start."""
    for output in (output for output in python if output.searches):
        shown = _results_of(output, pairs)
        if not shown or not all(pair.agrees and not choices.shows_selection(pair.ours) for pair in shown):
            continue
        search, skipped = output.searches[-1], [line for pair in pairs if not pair.python for line in pair.theirs]
        if rival := choices.rival(search, shown[0].theirs[0].number, skipped):
            i = max(i for i, pair in enumerate(pairs) if not pair.python and pair.theirs[0].number <= (rival.line or 0))
            pairs[i] = Pair(output, python_lines(str(search.formula)), pairs[i].theirs, None, rival)
    return pairs


def _with_origins(pairs: list[Pair], source: str, evidence: Evidence) -> Iterator[Pair]:
    """Give each difference the script's line, and the line of any earlier one that it follows from."""
    in_doubt: dict[tuple[str, int], int] = {}
    for pair in pairs:
        if pair.difference is None:
            yield pair
            continue
        output = pair.python or PythonOutput(0, 0, "")
        follows = min((line for name, line in in_doubt.items() if name in output.rests_on), default=None)
        origin = evidence.origins.get(pair.difference.line or 0)
        if origin and origin < output.first_line and pair.difference.cause != LAST_DIGITS:
            follows = origin
        in_doubt = dict.fromkeys(output.suspects - evidence.sound, follows or output.first_line) | in_doubt
        found = replace(pair.difference, source=source, script_line=output.first_line or None, follows=follows)
        yield replace(pair, difference=found)


def _selection(python: Sequence[PythonOutput], pairs: list[Pair]) -> Selection:
    searches = [output for output in python if output.searches]
    shown = [pair for pair in pairs if choices.shows_selection(pair.theirs)]
    shown += [pair for output in searches for pair in _results_of(output, pairs)]
    if any(pair.python and pair.difference for pair in shown):
        return "differs"
    if any(pair.agrees for pair in shown):
        return "reproduced"
    return "not compared" if shown or searches else "none"


def _report_on(python: Sequence[PythonOutput], pairs: list[Pair], selected: Selection, source: str) -> Report:
    agreeing = [pair.attempt for pair in pairs if pair.agrees and pair.attempt]
    differences = [pair.difference for pair in pairs if pair.difference]
    skipped = [not (pair.python or pair.difference) for pair in pairs]
    notes = []
    is_script = bool(python[0].code)  # verify() passes text, which has no code.
    if any(skipped):
        runs = groupby(zip(skipped, pairs, strict=True), lambda entry: entry[0])
        spans = [[line.number for _, pair in run for line in pair.theirs] for is_skipped, run in runs if is_skipped]
        listed = ", ".join(f"{min(span)}-{max(span)}" if max(span) > min(span) else str(span[0]) for span in spans)
        notes.append(f"Not compared: {'line' if listed.isdecimal() else 'lines'} {listed} of {source}.")
    if differences and (corrections := [message for output in python for message in output.corrections]):
        notes.append(f"The script met {known_bug(corrections[0])}.")
    if is_script and source == _SAVED and selected == "not compared" and not differences:
        unread = [line for pair in pairs if not pair.python for line in pair.theirs]
        if choices.shows_selection(unread) or choices.shows_model(unread):
            summary = "The selection was not compared: have the script print what it selected, as R does."
            return Report("not compared", summary, notes=tuple(notes))
        notes.append("Neither side prints the model that the search chose.")
    if differences or is_script:
        differ = f"{len(differences)} differing"
        if following := sum(found.follows is not None for found in differences):
            differ += f" ({following} following from an earlier one)"
        notes.append(f"{counted(len(pairs), 'output')}: {len(agreeing)} agreeing, {differ}, {sum(skipped)} skipped.")
    if differences:
        return reporting.disagreement(differences, agreeing, notes)
    return reporting.agreement("what Python printed", agreeing, [], notes, source)
