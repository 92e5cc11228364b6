"""A port as the text of a script or a notebook. ruff lays it out."""

import json
import subprocess
from collections import defaultdict
from itertools import groupby

from ruff.__main__ import find_ruff_bin

from rstep.errors import RStepError
from rstep.port.python.printer import as_comments
from rstep.port.python.program import Port, Ported, PortedFile

# What ruff finds in the script's own shape, which the port keeps: a late `source`, a variable that only a formula
# reads, a function that is defined again, a function under another name, a name such as l, or a function in a loop,
# which in R also sees the variables as they change
_SCRIPTS_OWN = ("E402", "F401", "F841", "F811", "E731", "E741", "E743", "B002", "B007", "B020", "B023")
# And its advice on how to write the script's conditions, returns and assignments more briefly
_STYLE = ("SIM", "PLR", "RET", "PLW0127", "FURB", "PERF")
_BREAK = "# rstep: a cell ends here"


def _ruff(text: str, *arguments: str) -> str:
    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--stdin-filename", "port.py", "-"]
    done = subprocess.run(command, input=text.encode("utf-8", "replace"), capture_output=True)
    if done.returncode:
        raise RStepError(f"rstep wrote Python that ruff cannot read, which is a bug: {done.stderr.decode()[:500]}")
    return done.stdout.decode("utf-8")


def _formatted(lines: list[str]) -> str:
    text = "\n".join(lines) + "\n"
    text = _ruff(text, "check", "--select", "F401,I001,RUF100", "--fix-only", "--exit-zero")
    return _with_waivers(_ruff(text, "format"))


def _with_waivers(text: str) -> str:
    """Return the text with a `noqa` wherever ruff objects to the script's own shape or style."""
    findings = json.loads(_ruff(text, "check", "--output-format", "json", "--exit-zero"))
    codes = defaultdict[int, set[str]](set)
    for finding in findings:
        if finding["code"] in _SCRIPTS_OWN or str(finding["code"]).startswith(_STYLE):
            codes[finding["noqa_row"]].add(finding["code"])
    lines = text.split("\n")
    for row, own in codes.items():
        lines[row - 1] += f"  # noqa: {', '.join(sorted(own))}"
    return "\n".join(lines)


def _parts(port: Port, prose: dict[int, str]) -> list[str | Ported]:
    placed: list[tuple[int, str | Ported]] = [
        *prose.items(),
        *((one.statement.first_line, one) for one in port.statements),
    ]
    return [part for _, part in sorted(placed, key=lambda pair: pair[0])]


def _header(port: Port, source: str) -> list[str]:
    title = repr(f"Ported from {source} by rstep.")[1:-1].replace('"', "'")  # So no file's name can end the string.
    return [f'"""{title}"""', "", *port.imports, ""]


def module_text(port: Port, module: PortedFile) -> str:
    return _formatted([*_header(port, module.source), *module.lines])


def script_text(port: Port, prose: dict[int, str], source: str) -> str:
    lines = _header(port, source)
    for part in _parts(port, prose):
        lines += ["", *as_comments(part)] if isinstance(part, str) else part.lines
    return _formatted([*lines, *port.closing])


def _within_figures(port: Port) -> set[int]:
    """Return the ids of the statements that must not start a cell, as a notebook closes its figures after each."""
    found, is_within = set(), False
    for one in reversed(port.statements):
        is_within = is_within if one.adds is None else one.adds
        if is_within:
            found.add(id(one))
    return found


def notebook_text(port: Port, prose: dict[int, str]) -> str:
    from nbformat import v4, writes  # It loads jsonschema, which is slow.

    cells: list[str | list[str]] = [port.imports]
    unbroken = _within_figures(port)
    for is_prose, parts in groupby(_parts(port, prose), lambda part: isinstance(part, str)):
        for place, part in enumerate(parts):
            if isinstance(part, str):
                cells.append(part)
            elif place == 0 or (not prose and not is_prose and part.lines[:1] == [""] and id(part) not in unbroken):
                cells.append(list(part.lines))
            else:
                cells[-1] += part.lines  # type: ignore[operator]
    if any(port.closing):
        cells.append(port.closing)
    # The cells are laid out as one text, as ruff must see that the imports are used. No line of it can be this mark.
    mark = _BREAK + "!" * max(len(line) for cell in cells for line in ["", *cell])
    code = [line for cell in cells if isinstance(cell, list) for line in (*cell, "", mark, "")]
    texts = iter(text.strip("\n") for text in _formatted(code).split(mark))
    made = [v4.new_markdown_cell(cell) if isinstance(cell, str) else v4.new_code_cell(next(texts)) for cell in cells]
    for number, cell in enumerate(made):
        cell.id = f"cell-{number}"  # Not at random, so that the same script gives the same file
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return writes(v4.new_notebook(cells=[cell for cell in made if cell.source], metadata={"kernelspec": kernel})) + "\n"
