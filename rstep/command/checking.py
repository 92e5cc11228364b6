"""`rstep verify` and `rstep record`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from rstep.command.data_argument import in_command_terms
from rstep.errors import RStepError, quoted
from rstep.verification.record_file import SUFFIX, is_record, read_record, record_text
from rstep.verification.report import counted
from rstep.verification.running.r_script import run_r
from rstep.verification.script_report import refuse_failure, verify_files
from rstep.verification.text.html_report import html_report


def add_allow_outside(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--allow-outside",
        action="store_true",
        help="let a script run programs, and write outside its folder; such files are put back afterwards",
    )


def add_verify(commands: Any) -> None:
    parser = commands.add_parser(
        "verify",
        help="run a Python script, and compare what it does with what R did",
        epilog="Exit status: 0 if they agree, 1 if they differ, 2 if they could not be compared.",
    )
    parser.set_defaults(run=_verify)
    parser.add_argument("script", type=Path, help="the ported script, such as analysis.py")
    parser.add_argument(
        "reference", type=Path, help="analysis.R for R to run, a record analysis.ref, or R's saved text"
    )
    parser.add_argument("--values", action="store_true", help="also compare the variables that both have at the end")
    parser.add_argument("--partial", action="store_true", help="skip what only R prints, searches or writes")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write the two texts side by side to this file")
    parser.add_argument("--encoding", default="utf-8", help="that of R's script or text: utf-8 unless given")
    add_allow_outside(parser)


def _verify(arguments: argparse.Namespace) -> int:
    script, reference, page = arguments.script, arguments.reference, arguments.html
    if page and page.resolve() in (script.resolve(), reference.resolve()):
        raise RStepError(f"--html would overwrite {quoted([page])}: name another file, such as report.html")
    found = verify_files(
        script, reference, arguments.values, arguments.partial, arguments.allow_outside, arguments.encoding
    )
    report = replace(found.report, notes=tuple(map(in_command_terms, found.report.notes)))
    print(report)
    if page:
        _write(page, html_report(replace(found, report=report), reference.name, script.name))
    return {"agrees": 0, "differs": 1, "not compared": 2}[report.outcome]


def add_record(commands: Any) -> None:
    parser = commands.add_parser(
        "record", help="run an R script once, and store what it does, to check against without R"
    )
    parser.set_defaults(run=_record)
    parser.add_argument("script", type=Path, help="a .R, .Rmd or .qmd file")
    parser.add_argument(
        "-o", "--output", type=Path, help=f"a {SUFFIX} file; by default the script's name with {SUFFIX}"
    )
    parser.add_argument("--force", action="store_true", help="overwrite a file that is no record")
    parser.add_argument("--encoding", default="utf-8", help="that of the script: utf-8 unless given")
    add_allow_outside(parser)


def _record(arguments: argparse.Namespace) -> int:
    output = arguments.output or arguments.script.with_suffix(SUFFIX)
    if not is_record(output):
        raise RStepError(f"a record is known by its name: end {quoted([output])} with {SUFFIX}")
    if output.exists() and not arguments.force:
        try:
            read_record(output)
        except RStepError:
            raise RStepError(f"{quoted([output])} exists, and is no record: give --force to overwrite it") from None
    record = run_r(arguments.script, arguments.encoding, allow_outside=arguments.allow_outside)
    refuse_failure(record.failure, arguments.script, "recorded")
    _write(output, record_text(record))
    searches = sum(len(statement.selections) for statement in record.statements)
    counts = (
        counted(len(record.statements), "statement"),
        counted(searches, "selection"),
        counted(len(record.files), "file"),
    )
    print(f"Wrote {output}: {', '.join(counts)}.", *record.notes, sep="\n")
    return 0


def _write(path: Path, text: str) -> None:
    try:
        path.write_bytes(text.encode())
    except OSError as error:
        raise RStepError(f"cannot write {quoted([path])}: {error.strerror}") from None
