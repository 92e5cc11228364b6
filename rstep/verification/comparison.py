"""The one comparison of a Python script's run with R's: text, selections, files and values.

A port is compared in steps, a statement at a time. Any other script is one step. Nothing here rests on the translator,
which says only which statements go together.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rstep.verification.findings import Finding, Step, trace_origins
from rstep.verification.known_causes import known_cause
from rstep.verification.report import Difference
from rstep.verification.run import PythonOutput, Record
from rstep.verification.running.python_script import PythonRun, Script, run_python
from rstep.verification.selections import paired
from rstep.verification.stopping import Origin
from rstep.verification.text.scripts import Evidence, TextComparison, compare
from rstep.verification.values import files
from rstep.verification.values.cells import STOPPING, ZERO, Tolerance
from rstep.verification.values.comparing import Mismatch
from rstep.verification.variables import AtTheEnd, StepByStep, difference

REPRODUCED, NOT_REPRODUCED = "The selection was reproduced.", "The selection was NOT reproduced."


@dataclass
class Comparison:
    record: Record
    findings: list[Finding]  # One for each of R's statements
    outputs: list[PythonOutput] = field(default_factory=list)
    text: TextComparison | None = None  # Of a whole script
    unplaced: list[Difference] = field(default_factory=list)  # Those that belong to no statement of R's
    skipped: list[str] = field(default_factory=list)  # What only R has, where that is allowed

    @property
    def notes(self) -> list[str]:
        first = next((one for one in self.findings if one.statement.random_state and not one.is_aside), None)
        if first is None or first.statement.seeds or not any(output.random_state for output in self.outputs):
            return self.record.notes
        return [
            *self.record.notes,
            f"Line {first.line} takes random numbers without a seed. Both sides were given the same.",
        ]

    @property
    def selection(self) -> str | None:
        """Return the verdict on the searches and on what the script chooses from them. None if it runs no search."""
        searching = [finding for finding in self.findings if finding.statement.selections]
        choosing = _choosing(self.findings)
        if any(one.selection_differs or (one.is_kept and one.differences) for one in [*searching, *choosing]):
            return NOT_REPRODUCED
        for finding in self.findings:
            is_compared = finding.is_kept and finding.was_reached
            if (finding in searching and not finding.selections) or (finding in choosing and not is_compared):
                return f"The selection was not compared in full, as line {finding.line} was not."
        return REPRODUCED if searching else None


def _choosing(findings: Sequence[Finding]) -> list[Finding]:
    """Return the statements that may make a choice from a search: a size or a lambda, or one model among several."""
    resting: dict[str, bool] = {}  # The variables that rest on a search, and whether that leaves a choice open
    choosing = []
    for finding in findings:
        statement = finding.statement
        sources = [resting[name] for name in statement.uses if name in resting]
        sources += [not selection.is_final for selection in statement.selections]
        makes_fit = any(value.kind == "fit" for value in statement.values.values())
        if sources and (any(sources) or makes_fit) and not finding.is_aside:
            choosing.append(finding)
        for name in statement.values:
            if sources:
                resting[name] = any(sources)
            else:
                resting.pop(name, None)
    return choosing


def compare_port(
    script: Script, record: Record, steps: Sequence[Step], names: Mapping[str, str], allow_outside: bool = False
) -> Comparison:
    """Run a port, and compare it with R's record a step at a time. `names` has the port's name for each variable."""
    comparison = Comparison(record, list(map(Finding, record.statements)))
    for step in steps:
        for place in step.r:
            comparison.findings[place].is_kept, comparison.findings[place].is_aside = step.is_kept, step.is_aside
    run = run_python(script, StepByStep(comparison.findings, steps, names), allow_outside=allow_outside)
    comparison.outputs = run.outputs
    error = run.outputs[-1].error if run.outputs else None
    done = len(run.outputs) - bool(error)  # How many of Python's statements ran to their end
    for step in steps:
        findings = comparison.findings[step.r.start : step.r.stop]
        outputs = run.outputs[step.python.start : step.python.stop]
        if findings and step.python.stop <= done:
            _compare_text(findings, outputs)
            _compare_effects(comparison, findings, outputs, partial=not step.is_kept, is_port=True)
        elif findings and error and done in step.python:
            findings[-1].differences.append(Difference(findings[-1].line, "goes on", error.splitlines()[-1]))
    if not error and all(step.python.stop <= done for step in steps):
        _compare_files(comparison, run, steps, partial=False)
    trace_origins(comparison.findings)
    return comparison


def compare_script(script: Script, record: Record, values: bool, partial: bool, allow_outside: bool) -> Comparison:
    """Run a script, and compare it with R's record as a whole. If `partial`, skip what only R does."""
    comparison = Comparison(record, list(map(Finding, record.statements)))
    variables = AtTheEnd(comparison.findings)
    run = run_python(script, variables, allow_outside=allow_outside)
    comparison.outputs = run.outputs
    if run.outputs and run.outputs[-1].error:
        return comparison
    if values:
        variables.finish(run.outputs)
        comparison.skipped += [f"the variable {name}" for name in variables.left_out]
    _compare_effects(comparison, comparison.findings, run.outputs, partial, is_port=False)
    _compare_files(comparison, run, [], partial)
    trace_origins(comparison.findings)
    evidence = Evidence(_origins(comparison.findings), variables.sound)
    comparison.text = compare(run.outputs, record.statements, partial, evidence)
    return comparison


def _origins(findings: Sequence[Finding]) -> dict[int, int]:
    """Return, for each line of R's that rests on a difference, the Python script's line at which that was found."""
    return {
        finding.line: found.script_line
        for finding in findings
        if finding.origin
        for found in finding.origin.differences
        if found.script_line
    }


def _compare_text(findings: Sequence[Finding], outputs: list[PythonOutput]) -> None:
    statements = [finding.statement for finding in findings]
    if "".join(output.text for output in outputs) == "".join(statement.text for statement in statements):
        for finding in findings:
            finding.text_agrees = bool(finding.statement.text.strip())
        return
    pairs = compare(outputs or [PythonOutput(0, 0, "")], statements).pairs
    only_in_r = next((pair.theirs[0].shown() for pair in pairs if not pair.python), None)
    for pair in pairs:
        line = pair.theirs[0].number if pair.theirs else None
        finding = next((one for one in findings if one.line == line), findings[-1])
        if pair.difference and not finding.text_differs:
            finding.text_differs = True
            cause = (pair.difference.cause or known_cause(pair.python)) if pair.python else None
            found = replace(pair.difference, cause=cause)
            if not pair.theirs and only_in_r:  # The two texts are too unlike to be paired.
                found = replace(found, r=only_in_r, cause=None)
            finding.differences.insert(0, found)
        elif pair.agrees and pair.attempt:
            finding.text_agrees = True
            if pair.attempt.stopped:
                finding.allowances.add(STOPPING)
            if pair.attempt.is_perfect_fit:
                finding.allowances.add(ZERO)


def _compare_effects(
    comparison: Comparison, findings: Sequence[Finding], outputs: list[PythonOutput], partial: bool, is_port: bool
) -> None:
    """Compare the searches, and count the figures."""
    for finding in findings:
        finding.was_reached = True
        if not any(output.figures for output in outputs):
            finding.lost_figures = finding.statement.figures
    ours = [(selection, output) for output in outputs for selection in output.selections]
    theirs = [(selection, finding) for finding in findings for selection in finding.statement.selections]
    for i, j in paired([selection for selection, _ in ours], [selection for selection, _ in theirs]):
        (other, finding), (own, output) = theirs[j], (None, None) if i is None else ours[i]
        if own is None and (partial or other.only_weighs):
            comparison.skipped.append(f"the search by {other.function} at line {finding.line}")
            finding.selection_differs |= is_port and not other.only_weighs
        elif shown := other.first_difference(own) if own else (f"runs {other.function}", "runs no such search"):
            if not finding.selection_differs:
                finding.differences.insert(0, difference(Mismatch(other.subject, *shown), finding, output))
            finding.selection_differs = True
        else:
            finding.selections += 1


def _compare_files(comparison: Comparison, run: PythonRun, steps: Sequence[Step], partial: bool) -> None:
    theirs, findings = comparison.record.files, comparison.findings
    for name in sorted(theirs.keys() | run.files.keys()):
        finding = next((one for one in reversed(findings) if name in one.statement.writes), None)
        place = max((i for i, output in enumerate(run.outputs) if name in output.writes), default=None)
        output = None if place is None else run.outputs[place]
        finding = finding or next((findings[step.r[-1]] for step in steps if step.r and place in step.python), None)
        if name.endswith(".pickle") and name not in theirs and name.removesuffix(".pickle") in theirs:
            continue  # `save_rds` wrote it for R's file.
        if finding and name not in run.files and f"{name}.pickle" in run.files:
            finding.passed_over.append(f"‘{name}’ (the port saves a pickle instead)")
            continue
        if partial and name not in run.files:
            comparison.skipped.append(f"the file ‘{name}’")
            continue
        tolerance = Tolerance(output.origin if output else Origin())
        mismatch = files.first_mismatch(name, run.files.get(name), theirs.get(name), tolerance)
        if mismatch:
            (finding.differences if finding else comparison.unplaced).append(difference(mismatch, finding, output))
        elif finding := finding or (findings[-1] if findings else None):
            finding.allowances |= tolerance.used
            if theirs[name].kind == "other":
                finding.passed_over.append(f"the content of ‘{name}’")
            else:
                finding.files += 1
