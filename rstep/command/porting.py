"""`rstep port`."""

import argparse
import ast
from collections import Counter
from pathlib import Path
from typing import Any

from rstep.command.checking import add_allow_outside
from rstep.errors import RStepError, quoted
from rstep.port.alignment import python_rows, with_r
from rstep.port.check import check_against_record, check_against_text
from rstep.port.check_report import opening
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate
from rstep.port.python.names import is_module
from rstep.port.python.program import Port
from rstep.port.python.writing import module_text, notebook_text, script_text
from rstep.verification.record_file import is_record, read_record
from rstep.verification.run import Record, digest_of
from rstep.verification.running.python_script import Script
from rstep.verification.running.r_script import find_rscript, run_r, source_of
from rstep.verification.text.console import text_of

_RUN_R = object()


def add_port(commands: Any) -> None:
    parser = commands.add_parser(
        "port",
        help="turn an R script into Python, and prove that it does the same",
        epilog="Exit status with --check: 0 only if nothing differs and nothing that computes was left out.",
    )
    parser.set_defaults(run=_port)
    parser.add_argument("script", type=Path, nargs="?", help="a .R, .Rmd or .qmd file")
    parser.add_argument("-o", "--output", type=Path, help="a .py or .ipynb file; by default the script's name with .py")
    parser.add_argument(
        "--check",
        nargs="?",
        const=_RUN_R,
        metavar="FILE",
        help="run the port, and compare it with R, or with this record or saved text of R's",
    )
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")
    parser.add_argument("--encoding", default="utf-8", help="that of the script: utf-8 unless given")
    parser.add_argument("--text-encoding", default="utf-8", help="that of R's saved text: utf-8 unless given")
    add_allow_outside(parser)


def _inputs(arguments: argparse.Namespace) -> tuple[Path, Record | str | None]:
    """Return the script, and any record or text to check against. The one file after --check may be either."""
    script, given = arguments.script, Path(arguments.check) if isinstance(arguments.check, str) else None
    if given and is_record(given):
        record = read_record(given)
        beside = given.with_name(Path(record.script).name)
        return script or (beside if beside.exists() else Path(record.script)), record
    if script is None and given is None:
        raise RStepError("name the script to port, as in rstep port analysis.R")
    if script is None or given is None:
        return script or Path(arguments.check), None
    try:
        return script, text_of(given, "check", arguments.text_encoding)
    except RStepError as error:
        raise RStepError(str(error).replace("encoding=", "--text-encoding ")) from None


def _port(arguments: argparse.Namespace) -> int:
    script, reference = _inputs(arguments)
    source = source_of(script, arguments.encoding)
    if isinstance(reference, Record) and reference.digest != digest_of(source):
        raise RStepError(f"the record is not of {quoted([script])} as it is now: make it again with rstep record")
    output = arguments.output or script.with_name(f"{script.stem}{'_port' if is_module(script.stem) else ''}.py")
    if output.suffix == ".py" and is_module(output.stem):
        raise RStepError(
            f"a file named {quoted([output.name])} would hide Python's own {output.stem}: give -o another name"
        )
    if output.suffix not in (".py", ".ipynb"):
        raise RStepError(f"cannot write a port as {quoted([output])}: name a .py or .ipynb file")
    document, is_notebook = document_of(source, script, arguments.encoding), output.suffix == ".ipynb"
    port = translate(document.script, Path(), is_notebook, arguments.encoding, output.stem)
    text = script_text(port, document.prose, script.name)
    _save(port, output, notebook_text(port, document.prose) if is_notebook else text, arguments)
    if not arguments.check:
        print(_summary(port))
        return 0
    if reference is None and find_rscript() is None:
        print(_summary(port))
        raise RStepError(
            "the port is written, but checking it needs R: put Rscript on the PATH or in RSCRIPT, or give a record or "
            "R's saved text, as in --check analysis.ref"
        )
    beside = tuple(output.with_name(str(data.file)) for data in port.data_sets)
    python = Script.read(output, text.encode(), beside) if is_notebook else Script.read(output)
    rows = python_rows(port, ast.parse(text), python.tree)
    if isinstance(reference, str):
        report = check_against_text(rows, python, reference, arguments.allow_outside)
    else:
        # Nothing in the port rests on what it left out, so R goes on if such a statement fails, as `library` may.
        record = reference or run_r(script, arguments.encoding, goes_on=True, allow_outside=arguments.allow_outside)
        rows = with_r(rows, document.codes, record.statements)
        report = check_against_record(rows, python, record, port.names, arguments.allow_outside)
    report.faults.extend(_omissions(port))
    print(f"\n{report}")
    return 0 if report.passed else 1


def _save(port: Port, output: Path, text: str, arguments: argparse.Namespace) -> None:
    files = {output.with_name(str(data.file)): data.content for data in port.data_sets if data.content}
    texts = {output: text} | {output.with_name(f"{one.name}.py"): module_text(port, one) for one in port.modules}
    for path, fresh in reversed(texts.items()):
        is_kept = arguments.check and not arguments.force and path.suffix == ".py" and path.is_file()
        if is_kept and path.read_bytes() != fresh.encode():
            print(f"{path} is not what a fresh port would be. It is checked as it stands, and --force overwrites it.")
        else:
            files = {path: fresh.encode()} | files
    _write(files, arguments.force)
    if files:
        print(f"Wrote {', '.join(map(str, files))}.")
    for data in port.data_sets:
        if not output.with_name(str(data.file)).exists():
            print(f"The port needs {data.file} beside it. In R, run: {data.recipe}")
    for line in port.lacking_folders:
        print(f"The folder of line {line} is not here, so its setwd is a comment. The port stays where it is run.")
    for file in port.absent_files:
        print(f"There is no {file} here, and its columns would make the port plainer. Port in the script's folder.")


def _write(files: dict[Path, bytes], force: bool) -> None:
    try:
        in_the_way = [path for path, content in files.items() if path.exists() and path.read_bytes() != content]
        if in_the_way and not force:
            raise RStepError(f"{quoted(in_the_way)} exists: give --force to overwrite, or -o for another place")
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise RStepError(f"cannot write {quoted([error.filename])}: {error.strerror}") from None


def _omissions(port: Port) -> list[str]:
    return [
        f"Line {one.statement.first_line} of {one.file} is not translated: {opening(one.statement.text)}\n"
        f"  {one.reason}"
        for one in port.omissions
    ]


def _summary(port: Port) -> str:
    counts = Counter(one.status for one in port.statements)
    left = [one for one in port.statements if one.status == "left out"]
    lines = [
        f"Line {one.statement.first_line} is not translated: {opening(one.statement.text)}\n  {one.reason}"
        for one in left
    ]
    lines += [
        f"Line {one.statement.first_line} does not draw {what}." for one in port.statements for what in one.losses
    ]
    kept = counts["set-up"] + counts["drawing"]
    totals = f"{counts['translated']} translated, {len(left)} not translated, {kept} kept as comments"
    if port.omissions:
        totals += f", and {len(port.omissions)} not translated in sourced files"
    return "\n".join(
        [*lines, *_omissions(port), f"{len(port.statements)} statements: {totals}. --check compares the port with R."]
    )
