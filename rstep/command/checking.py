"""`rstep verify`."""

import argparse
from pathlib import Path
from typing import Any

from rstep.verification.script import verify_script


def add_verify(commands: Any) -> None:
    parser = commands.add_parser(
        "verify",
        help="run a Python script, and compare what it prints with R's output",
        epilog="Exit status: 0 if they agree, 1 if they differ, 2 if they could not be compared.",
    )
    parser.set_defaults(run=_verify)
    parser.add_argument("script", type=Path, help="the ported script, such as analysis.py")
    parser.add_argument("r_output", type=Path, help="R's console text, such as analysis.Rout")
    parser.add_argument(
        "--partial", action="store_true", help="let R's text hold results that the script does not print"
    )
    parser.add_argument("--encoding", default="utf-8", help="that of R's text: utf-8 unless given")


def _verify(arguments: argparse.Namespace) -> int:
    report = verify_script(arguments.script, arguments.r_output, arguments.encoding, arguments.partial)
    print(report)
    return {"agrees": 0, "differs": 1, "not compared": 2}[report.outcome]
