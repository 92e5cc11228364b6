"""Running a port, and giving each statement its verdict."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from rstep.language.syntax import Constant, names_in
from rstep.port import analysis
from rstep.port.alignment import Row
from rstep.port.check_report import Check, Judged, Verdict, shown
from rstep.port.packages import selections
from rstep.verification.comparison import NOT_REPRODUCED, REPRODUCED, compare_port
from rstep.verification.findings import Finding, Step
from rstep.verification.run import PythonOutput, Record
from rstep.verification.running.python_script import Script, run_python
from rstep.verification.text.alignment import Pair
from rstep.verification.text.scripts import compare
from rstep.verification.values.cells import STOPPING

_NO_SEARCH = "The script runs no search."
_MOST_DIFFERENCES = 3  # So many are shown for one statement.


def _is_kept(row: Row) -> bool:
    """Return whether Python is meant to do what the statement does. The user may have translated one by hand."""
    is_translated = row.ported is not None and row.ported.status == "translated"
    return is_translated or (not _is_comment(row) and (row.joins_next or bool(row.python)))


def _is_comment(row: Row) -> bool:
    return row.ported is not None and row.ported.status in ("set-up", "drawing")


def _only_shows(row: Row, record: Record) -> bool:
    """Return whether the row is inline code that does nothing but put a value into a document's prose."""
    if row.ported or row.r is None:
        return False
    statement = record.statements[row.r]
    return statement.is_inline and not (statement.values or statement.writes or statement.selections)


def _steps(rows: Sequence[Row], record: Record) -> list[Step]:
    steps, group = [], []
    for row in rows:
        group.append(row)
        if not row.joins_next:
            places = [each.r for each in group if each.r is not None]
            r = range(places[0], places[-1] + 1) if places else range(0)
            python = range(group[0].python.start, row.python.stop)
            is_idle = all(_is_comment(each) or _only_shows(each, record) for each in group)
            steps.append(Step(r, python, bool(python) or any(map(_is_kept, group)), is_idle))
            group = []
    return steps


def _judged(row: Row, verdict: Verdict, reasons: Sequence[str] = ()) -> Judged:
    assert row.ported is not None
    losses = [f"Not drawn: {what}." for what in row.ported.losses]
    if losses and verdict in ("not compared", "comment"):
        verdict = "layer lost"
    return Judged(row.ported.statement.first_line, row.ported.statement.text, verdict, [*reasons, *losses])


def _unless_it_ran(row: Row, outputs: Sequence[PythonOutput]) -> Judged | None:
    """Return the verdict on a statement that the port left out, stopped at or never reached."""
    assert row.ported is not None
    if errors := [output.error for output in outputs[row.python.start : row.python.stop] if output.error]:
        return _judged(row, "differs", [f"The port stopped: {errors[0].splitlines()[-1]}"])
    if not _is_kept(row):
        return None if _is_comment(row) else _judged(row, "not translated", [row.ported.reason])
    has_stopped = bool(outputs) and outputs[-1].error is not None
    finished = len(outputs) - 1 if has_stopped else len(outputs)
    return _judged(row, "not run") if row.python.stop > finished else None


def check_against_record(
    rows: Sequence[Row], script: Script, record: Record, names: dict[str, str], allow_outside: bool
) -> Check:
    """Run the port, and judge each statement against R's record."""
    comparison = compare_port(script, record, _steps(rows, record), names, allow_outside)
    judged, has_r_stopped = [], False
    for row in rows:
        finding = None if row.r is None else comparison.findings[row.r]
        if finding and not row.ported:
            judged.append(_only_in_r(finding))
        elif has_r_stopped and _is_kept(row):
            judged.append(_judged(row, "not run"))
        elif finding is None:
            unrun = _judged(row, "differs", ["R does not run this."]) if row.python else _judged(row, "comment")
            judged.append(_unless_it_ran(row, comparison.outputs) or unrun)
        else:
            error = " ".join((finding.statement.error or "").split())
            one = _unless_it_ran(row, comparison.outputs) or _judged(row, *_verdict(finding, row))
            if error and _is_kept(row) and not finding.statement.may_fail:
                one, has_r_stopped = _judged(row, "differs", [f"R stopped: {error}"]), True
            elif error:
                one.reasons.append(f"R failed here, and went on: {error}")
            judged.append(one)
    faults = [*map(shown, comparison.unplaced), *_stop_outside(rows, comparison.outputs)]
    return Check(judged, comparison.selection or _NO_SEARCH, faults, comparison.notes)


def _stop_outside(rows: Sequence[Row], outputs: Sequence[PythonOutput]) -> list[str]:
    """Report an error in the imports, or in the lines that close the port."""
    if not outputs or not outputs[-1].error or any(len(outputs) - 1 in row.python for row in rows):
        return []
    return [f"The port stopped at its line {outputs[-1].first_line}: {outputs[-1].error.splitlines()[-1]}"]


def _only_in_r(finding: Finding) -> Judged:
    statement = finding.statement
    if finding.is_aside and not finding.differences:
        return Judged(finding.line, statement.code, "comment")
    return Judged(finding.line, statement.code, "not translated", ["knitr runs this, and the port does not have it"])


def _verdict(finding: Finding, row: Row) -> tuple[Verdict, list[str]]:
    if finding.differences:
        if finding.follows:
            return "differs", [f"This follows from line {finding.follows}."]
        return "differs", list(map(shown, finding.differences[:_MOST_DIFFERENCES]))
    notes = [f"Allowed for {reason}." for reason in sorted(finding.allowances)]
    if finding.passed_over:
        notes.append(f"Not compared: {', '.join(finding.passed_over[:5])}.")
    has_value = bool(finding.agreeing or finding.files or finding.selections)
    if finding.statement.is_string or (not _is_kept(row) and not finding.lost_figures):
        return "comment", []
    if finding.lost_figures and not (finding.text_agrees or has_value):
        return "figure lost", []
    if finding.lost_figures:
        notes.append("R draws a figure here, and the port does not.")
    if finding.text_agrees:
        return "agrees", notes
    return "value agrees" if has_value else "not compared", notes


def check_against_text(rows: Sequence[Row], script: Script, r_text: str, allow_outside: bool) -> Check:
    """Run the port, and judge each statement against R's saved text.

    That text tells nothing of values, files or searches that it does not print.
    """
    outputs = run_python(script, allow_outside=allow_outside).outputs
    for row in rows:
        if not _is_kept(row) and row.python.stop < len(outputs):
            outputs[row.python.stop].after_gap = True
    whole = compare(outputs, r_text, partial=True)
    by_output: dict[PythonOutput | None, list[Pair]] = {}
    for pair in whole.pairs:
        by_output.setdefault(pair.python, []).append(pair)
    judged = []
    for row, following in zip_longest(rows, rows[1:]):
        pairs = [pair for output in outputs[row.python.start : row.python.stop] for pair in by_output.get(output, ())]
        if following and not _is_kept(following) and not _is_comment(following):
            # Where R's text goes on past the port's, that is what the next statement printed.
            pairs = [replace(pair, difference=None) if _only_goes_on(pair) else pair for pair in pairs]
        judged.append(_unless_it_ran(row, outputs) or _judged(row, *_verdict_on_text(row, pairs)))
    faults = _stop_outside(rows, outputs)
    if Check(judged, "").passed and (unclaimed := sum(len(pair.theirs) for pair in by_output.get(None, ()))):
        faults.append(f"{unclaimed} lines of R's text were printed by no statement of the port.")
    notes = ["Only printed text was compared. For values and files too, check against R or a record."]
    return Check(judged, _selection_by_text(rows, judged, whole.selection), faults, notes)


def _only_goes_on(pair: Pair) -> bool:
    """Return whether the texts differ only in that R's goes on where the port's has ended."""
    mismatch = pair.attempt and pair.attempt.mismatch
    return bool(mismatch and pair.attempt and mismatch.position == len(pair.attempt.ours))


def _verdict_on_text(row: Row, pairs: Sequence[Pair]) -> tuple[Verdict, list[str]]:
    assert row.ported is not None
    if difference := next((pair.difference for pair in pairs if pair.difference), None):
        return "differs", [shown(difference)]
    if not _is_kept(row) or isinstance(row.ported.statement.node, Constant):
        return "comment", []
    stopped = any(pair.attempt and pair.attempt.stopped for pair in pairs)
    return "agrees" if pairs else "not compared", [f"Allowed for {STOPPING}."] if stopped else []


def _selection_by_text(rows: Sequence[Row], judged: list[Judged], printed: str) -> str:
    """Return the report's sentence on the selection. `printed` is the verdict on the traces and models in R's text."""
    searches, resting, names = [], [], set[str]()
    for node, one in zip((row.ported.statement.node for row in rows if row.ported), judged, strict=True):
        is_search = bool(selections() & set(analysis.called(node)))
        if is_search:
            searches.append(one.verdict)
        if is_search or names & (names_in(node) | set(analysis.called(node))):
            resting.append(one.verdict)
            names |= analysis.assigned(node)
        else:
            names -= analysis.assigned(node)
    if not searches:
        return _NO_SEARCH
    if printed == "differs" or {"differs", "not translated", "not run"} & set(searches):
        return NOT_REPRODUCED
    if {"differs", "not translated", "not run"} & set(resting):
        return "The selection was not compared in full, as a statement that rests on it was left out or differs."
    if printed == "reproduced":
        return REPRODUCED
    return "The selection was not compared: have the script print what it selected, or check against R or a record."
