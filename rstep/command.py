"""The `rstep` command."""

import argparse
import io
import math
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rstep import datasets
from rstep.errors import RStepError, quoted
from rstep.files.text_tables import read_csv
from rstep.formulas.names import make_names
from rstep.interop.verification.script import verify_script
from rstep.models.generalized import glm
from rstep.models.linear import lm
from rstep.numerics.families import as_family
from rstep.selection.step import step

_FILE_OPTIONS = ("sep", "dec", "skip", "encoding", "na_strings", "row_names", "strip_white", "colClasses")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rstep", description="R's model selection, with R's printed text.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    search = commands.add_parser("step", help="choose a model by AIC, as R's step does")
    search.set_defaults(run=_step)
    search.add_argument("formula", help='the starting model, such as "mpg ~ ."')
    search.add_argument("data", help=f"a CSV file, or one of: {', '.join(datasets.NAMES)}")
    search.add_argument("--scope", help='the largest model, such as "~ .^2"')
    search.add_argument("--lower", help="the terms that must stay, as a formula")
    search.add_argument("--direction", help="both, backward or forward")
    search.add_argument("--k", default="2", help='the penalty per coefficient: a number, or "log(n)" for BIC')
    search.add_argument("--test", default="none", help="a test to show, such as F or Chisq")
    search.add_argument("--family", help="fit a glm of this family, such as binomial")
    search.add_argument("--link", help="the link of that family")
    file = search.add_argument_group("reading a CSV file")
    file.add_argument("--sep", type=lambda text: text.replace("\\t", "\t"), help="the separator; \\t is a tab")
    file.add_argument("--dec", help="the decimal mark")
    file.add_argument("--skip", type=int, help="the number of lines above the header")
    file.add_argument("--encoding", help="utf-8 unless given")
    file.add_argument("--na-strings", nargs="+", help="the text that means a missing value")
    file.add_argument("--row-names", type=lambda text: int(text) if text.isdecimal() else text, help="their column")
    file.add_argument("--strip-white", action="store_const", const=True, help="remove spaces round text")
    file.add_argument("--text", nargs="+", help="columns to keep as text, though they look like numbers")
    check = commands.add_parser(
        "verify",
        help="run a Python script, and compare what it prints with R's output",
        epilog="Exit status: 0 if they agree, 1 if they differ, 2 if they could not be compared.",
    )
    check.set_defaults(run=_verify)
    check.add_argument("script", type=Path, help="the ported script, such as analysis.py")
    check.add_argument("r_output", type=Path, help="R's console text, such as analysis.Rout")
    check.add_argument(
        "--partial", action="store_true", help="let R's text hold results that the script does not print"
    )
    check.add_argument("--encoding", default="utf-8", help="that of R's text: utf-8 unless given")
    return parser


def _read(arguments: argparse.Namespace) -> pd.DataFrame:
    arguments.colClasses = arguments.text and dict.fromkeys(arguments.text, "character")
    options = {name: value for name in _FILE_OPTIONS if (value := getattr(arguments, name)) is not None}
    if os.path.exists(arguments.data) and not os.path.isdir(arguments.data):
        return read_csv(Path(arguments.data), **options)
    if arguments.data not in datasets.NAMES:
        known = quoted(datasets.NAMES, len(datasets.NAMES))
        raise RStepError(f"there is no file {quoted([arguments.data])}, and the bundled data sets are {known}")
    if options:
        raise RStepError(f"{quoted([arguments.data])} is a bundled data set: leave out the options for reading files")
    return datasets.data(arguments.data)


def _penalty(text: str, count: int) -> float:
    logarithm = re.fullmatch(r"log\((.*)\)", text.replace(" ", ""))
    try:
        return math.log(count if logarithm[1] == "n" else float(logarithm[1])) if logarithm else float(text)
    except ValueError:
        raise RStepError(f'--k must be a number or "log(n)", not {text!r}') from None


def _step(arguments: argparse.Namespace) -> int:
    frame = _read(arguments)
    env = {make_names([Path(arguments.data).stem])[0]: frame}
    fit: Any
    if arguments.family:
        kind = type(as_family(arguments.family))
        fit = glm(arguments.formula, kind(arguments.link) if arguments.link else kind, frame, env=env)
    elif arguments.link:
        raise RStepError("--link needs --family")
    else:
        fit = lm(arguments.formula, frame, env=env)
    scope = {"lower": arguments.lower, "upper": arguments.scope} if arguments.lower else arguments.scope
    k = _penalty(arguments.k, getattr(fit, "nobs", len(frame)))
    print(step(fit, scope, direction=arguments.direction, k=k, test=arguments.test, env=env))
    return 0


def _verify(arguments: argparse.Namespace) -> int:
    report = verify_script(arguments.script, arguments.r_output, arguments.encoding, arguments.partial)
    print(report)
    return {"agrees": 0, "differs": 1, "not compared": 2}[report.outcome]


def _in_command_terms(message: str) -> str:
    """Remedies name the arguments of read_csv, which are options here."""
    message = re.sub(r'colClasses=\{(".*?"): "character"\}', r"--text \1", message).replace(
        "strip_white=True", "--strip-white"
    )
    return re.sub(
        rf"\b({'|'.join(_FILE_OPTIONS)})=(?=(.))",
        lambda m: "--" + m[1].replace("_", "-") + " " * (m[2] in "'\""),
        message,
    )


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 after an error."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # R's legend has curly quotes.
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
        try:
            return arguments.run(arguments)
        except RStepError as error:
            print(f"Error: {_in_command_terms(str(error))}", file=sys.stderr)
            return 2
        except BrokenPipeError:  # The reader, such as head, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
