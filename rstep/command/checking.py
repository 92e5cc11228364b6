"""`rstep verify`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from rstep.errors import RStepError, quoted
from rstep.verification.console import text_of
from rstep.verification.html_report import html_report
from rstep.verification.output import Output
from rstep.verification.python_script import run_python
from rstep.verification.r_script import run_r
from rstep.verification.scripts import compare


def add_verify(commands: Any) -> None:
    parser = commands.add_parser(
        "verify",
        help="run a Python script, and compare what it prints with R's output",
        epilog="Exit status: 0 if they agree, 1 if they differ, 2 if they could not be compared.",
    )
    parser.set_defaults(run=_verify)
    parser.add_argument("script", type=Path, help="the ported script, such as analysis.py")
    parser.add_argument("r_output", type=Path, help="R's text, such as analysis.Rout, or analysis.R for R to run")
    parser.add_argument(
        "--partial", action="store_true", help="let R's text hold results that the script does not print"
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="write the two texts side by side to this file")
    parser.add_argument("--encoding", default="utf-8", help="that of R's text: utf-8 unless given")


def _verify(arguments: argparse.Namespace) -> int:
    script, r_file, page = arguments.script, arguments.r_output, arguments.html
    if not script.is_file():
        raise RStepError(f"there is no file {quoted([script])}")
    if script.suffix.lower() in (".r", ".rout"):
        raise RStepError(f"{quoted([script])} is R's: give the Python script first, and then R's output")
    if page and page.resolve() in (script.resolve(), r_file.resolve()):
        raise RStepError(f"--html would overwrite {quoted([page])}: name another file, such as report.html")
    r_side: list[Output] | str
    if r_file.suffix.lower() == ".r":
        r_side = _finished(run_r(r_file, arguments.encoding), r_file)
    else:
        r_side = text_of(r_file, "r_output", arguments.encoding)
    comparison = compare(_finished(run_python(script), script), r_side, arguments.partial)
    print(comparison.report)
    if page:
        try:
            page.write_text(html_report(comparison, r_file.name, script.name), "utf-8")
        except OSError as error:
            raise RStepError(f"cannot write {quoted([page])}: {error.strerror}") from None
    return {"agrees": 0, "differs": 1, "not compared": 2}[comparison.report.outcome]


def _finished(outputs: list[Output], script: Path) -> list[Output]:
    if outputs and (last := outputs[-1]).error:
        print(last.error, file=sys.stderr)
        raise RStepError(f"{quoted([script])} failed at line {last.first_line}, so nothing was compared")
    return outputs
