"""The report on a whole script, for `rstep verify` and `verify_script`."""

from dataclasses import replace
from pathlib import Path

from rstep.errors import RStepError, quoted
from rstep.verification.comparison import Comparison, compare_script
from rstep.verification.findings import Finding
from rstep.verification.record_file import is_record, read_record
from rstep.verification.report import Difference, Report, counted, cut
from rstep.verification.run import Output, Record
from rstep.verification.running.python_script import Script, run_python
from rstep.verification.running.r_script import SCRIPTS, run_r
from rstep.verification.text.console import text_of
from rstep.verification.text.scripts import TextComparison, compare


def verify_files(
    path: Path, reference: Path, values: bool, partial: bool, allow_outside: bool, encoding: str
) -> TextComparison:
    """Return the report on all that was compared, with the two texts in pairs."""
    if not path.is_file():
        raise RStepError(f"there is no file {quoted([path])}")
    if path.suffix.lower() in (*SCRIPTS, ".rout") or is_record(path):
        raise RStepError(f"{quoted([path])} is R's: give the Python script first, and then R's side")
    script = Script.read(path)
    if reference.suffix.lower() in SCRIPTS:
        record = run_r(reference, encoding, allow_outside=allow_outside)
    elif is_record(reference):
        record = read_record(reference)
    elif values:
        raise RStepError(
            f"{quoted([reference])} is only text, and holds no values: give the R script, or a record of it"
        )
    else:
        r_text = text_of(reference, "reference", encoding)
        outputs = run_python(script, allow_outside=allow_outside).outputs
        refuse_failure(outputs[-1] if outputs else None, path, "compared")
        return compare(outputs, r_text, partial)
    refuse_failure(record.failure, reference, "compared")
    comparison = compare_script(script, record, values, partial, allow_outside)
    refuse_failure(comparison.outputs[-1] if comparison.outputs else None, path, "compared")
    assert comparison.text is not None
    return replace(comparison.text, report=_report(comparison, comparison.text, values))


def refuse_failure(output: Output | None, script: Path, undone: str) -> None:
    if output and output.error:
        raise RStepError(
            f"{quoted([script])} failed at line {output.first_line}, so nothing was {undone}:\n{output.error}"
        )


def _report(comparison: Comparison, text: TextComparison, values: bool) -> Report:
    findings, report = comparison.findings, text.report
    others = [*(_with_origin(found, one) for one in findings for found in one.differences), *comparison.unplaced]
    printed = report.differences
    if others and report.outcome == "not compared":
        printed = tuple(pair.difference for pair in text.pairs if pair.difference)
    differences = sorted([*others, *printed], key=lambda found: found.line or 10**9) if others else printed
    counts = {
        "selection": sum(one.selections for one in findings),
        "file": sum(one.files for one in findings),
        "variable": sum(len(one.agreeing) for one in findings),
    }
    agreeing = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    notes = [*report.notes, *_notes(comparison, values)]
    if differences:
        return Report(
            "differs",
            f"Differs from R at {differences[0].place()}:",
            report.numbers,
            report.labels,
            tuple(differences),
            tuple(notes),
        )
    if values and not counts["variable"]:
        return Report("not compared", "No value was compared: give the variables R's names.", notes=tuple(notes))
    r_chooses = any(not search.only_weighs for one in findings for search in one.statement.selections)
    if r_chooses and not counts["selection"] and text.selection != "reproduced":
        return Report(
            "not compared", "The selection was not compared: have the script run R's search.", notes=tuple(notes)
        )
    if report:
        return replace(report, notes=(*([f"These agree too: {agreeing}."] if agreeing else []), *notes))
    if agreeing and not any(pair.difference for pair in text.pairs):
        return Report("agrees", f"Agrees with R: {agreeing}.", notes=tuple(notes))
    return report


def _with_origin(found: Difference, finding: Finding) -> Difference:
    return replace(found, cause=f"the difference at line {finding.follows} of R's script") if finding.follows else found


def _notes(comparison: Comparison, values: bool) -> list[str]:
    notes, findings = list(comparison.notes), comparison.findings
    if allowances := sorted({reason for one in findings for reason in one.allowances}):
        notes.append(f"Allowed for {'; '.join(allowances)}.")
    if left := [*comparison.skipped, *(what for one in findings for what in one.passed_over)]:
        notes.append(f"Not compared: {cut(', '.join(left))}.")
    if not values and _has_values(comparison.record):
        notes.append("Variables were not compared: ask for them with values=True.")
    return notes


def _has_values(record: Record) -> bool:
    return any(statement.values for statement in record.statements)
