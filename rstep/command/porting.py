"""`rstep port`."""

import argparse
import os
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

from rstep.errors import RStepError, quoted
from rstep.port.check import check, opening
from rstep.port.documents import Document, read_document
from rstep.port.script import Port, translate
from rstep.port.writing import notebook_text, script_text
from rstep.verification.console import text_of
from rstep.verification.output import Output
from rstep.verification.python_script import run_python
from rstep.verification.r_script import find_rscript, run_r

_RUN_R = object()


def add_port(commands: Any) -> None:
    parser = commands.add_parser(
        "port",
        help="turn an R script into Python, and prove that it prints the same",
        epilog="Exit status with --check: 0 only if nothing differs and nothing that computes was left out.",
    )
    parser.set_defaults(run=_port)
    parser.add_argument("script", type=Path, nargs="?", help="a .R, .Rmd or .qmd file")
    parser.add_argument("-o", "--output", type=Path, help="a .py or .ipynb file; by default the script's name with .py")
    parser.add_argument(
        "--check",
        nargs="?",
        const=_RUN_R,
        metavar="ROUT",
        help="run the port, and compare it with this text of R's, or run R",
    )
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")
    parser.add_argument("--encoding", default="utf-8", help="that of the script: utf-8 unless given")


def _port(arguments: argparse.Namespace) -> int:
    script, checking = arguments.script, arguments.check
    if script is None:
        if not isinstance(checking, str):
            raise RStepError("name the script to port, as in rstep port analysis.R")
        script, checking = Path(checking), _RUN_R  # It came after --check.
    document = read_document(script, arguments.encoding)
    output = arguments.output or script.with_suffix(".py")
    if output.suffix not in (".py", ".ipynb"):
        raise RStepError(f"cannot write a port as {quoted([output])}: name a .py or .ipynb file")
    saved = text_of(Path(checking), "check", arguments.encoding) if isinstance(checking, str) else None
    is_notebook = output.suffix == ".ipynb"
    port = translate(document.code, Path(), is_notebook)
    text = script_text(port, document.prose, script.name)
    files = {output.with_name(str(data.file)): data.content for data in port.data_sets if data.content}
    _write(files | {output: (notebook_text(port, document.prose) if is_notebook else text).encode()}, arguments.force)
    print(f"Wrote {', '.join(map(str, [output, *files]))}.")
    for data in port.data_sets:
        if not output.with_name(str(data.file)).exists():
            print(f"The port needs {data.file} beside it. In R, run: {data.recipe}")
    for file in port.absent_files:
        print(f"There is no {file} here, and its columns would make the port plainer. Port in the script's folder.")
    if checking is _RUN_R and find_rscript() is None:
        print(_summary(port))
        raise RStepError(
            "the port is written, but checking it needs R: put Rscript on the PATH or in RSCRIPT, or give R's saved "
            "text, as in --check analysis.Rout"
        )
    if checking is None:
        print(_summary(port))
        return 0
    python = _run_notebook(text, output) if is_notebook else _run(output)
    report = check(port, text, python, _run_r(document, port) if saved is None else saved)
    print(f"\n{report}")
    return 0 if report.passed else 1


def _write(files: dict[Path, bytes], force: bool) -> None:
    try:
        in_the_way = [path for path, content in files.items() if path.exists() and path.read_bytes() != content]
        if in_the_way and not force:
            raise RStepError(f"{quoted(in_the_way)} exists: give --force to overwrite, or -o for another place")
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise RStepError(f"cannot write {quoted([error.filename])}: {error.strerror}") from None


def _summary(port: Port) -> str:
    counts = Counter(one.status for one in port.statements)
    left = [one for one in port.statements if one.status == "left out"]
    lines = [f"Line {one.statement.first_line} is not translated: {opening(one)}\n  {one.reason}" for one in left]
    kept = counts["set-up"] + counts["drawing"]
    totals = f"{counts['translated']} translated, {len(left)} not translated, {kept} kept as comments"
    return "\n".join([*lines, f"{len(port.statements)} statements: {totals}. --check compares the port with R."])


def _run(script: Path) -> list[Output]:
    os.environ["MPLBACKEND"] = "Agg"  # No window may wait for the user.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive|More than 20 figures")
        return run_python(script)


def _run_notebook(text: str, notebook: Path) -> list[Output]:
    """Its code, as a script."""
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, notebook.stem + ".py")).write_text(text, "utf-8")
        return _run(script)


def _run_r(document: Document, port: Port) -> list[Output]:
    """Nothing in the port rests on what it left out, so R goes on if such a statement fails, as `library` may."""
    unused = [place for place, one in enumerate(port.statements) if one.status != "translated"]
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "script.R")).write_text(document.code, "utf-8")
        return run_r(script, may_fail=unused)
