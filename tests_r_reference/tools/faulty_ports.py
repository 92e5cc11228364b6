"""This tool plants one fault at a time in the silent statements of ports, and counts those caught at their own line.

Its arguments are R scripts, each with its record beside it. The default is those in ports/.
Whether a fault changes a value is judged without the check, by running the port with it and without it.
"""

import ast
import collections
import contextlib
import copy
import io
import itertools
import os
import re
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import rstep
from rstep.numerics.random import stream
from rstep.port.alignment import python_rows, with_r
from rstep.port.check import check_against_record
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate
from rstep.port.python.writing import script_text
from rstep.verification.record_file import read_record
from rstep.verification.running.python_script import Script
from tests_r_reference.harness.ports import SCRIPTS

OPPOSITES = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.USub: ast.UAdd, ast.Lt: ast.Gt, ast.Gt: ast.Lt}
NAMED_OPPOSITES = {"plus": "minus", "minus": "plus", "lt": "gt", "gt": "lt"}


def with_sign_changed(node):
    if type(operator := getattr(node, "op", None)) in OPPOSITES:
        node.op = OPPOSITES[type(operator)]()
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in OPPOSITES:
        node.ops[0] = OPPOSITES[type(node.ops[0])]()
    elif isinstance(node, ast.Attribute) and node.attr in NAMED_OPPOSITES:
        node.attr = NAMED_OPPOSITES[node.attr]
    else:
        return False
    return True


def with_one_more(node):
    if is_whole := isinstance(node, ast.Constant) and type(node.value) is int:
        node.value += 1
    return is_whole


def faults(statement):
    """Yield the kind of each fault, with the statements that take this one's place."""
    yield "dropped statement", []
    yield "extra draw", [statement, *ast.parse("__import__('rstep').runif(1)").body]
    for kind, change in (("sign", with_sign_changed), ("off by one", with_one_more)):
        for place in range(len(list(ast.walk(statement)))):
            changed = copy.deepcopy(statement)
            if change(list(ast.walk(changed))[place]):
                yield kind, [changed]


def outline(value):
    if isinstance(value, dict | list | tuple):
        return [(key, outline(item)) for key, item in (value.items() if isinstance(value, dict) else enumerate(value))]
    if isinstance(value, np.ndarray | pd.api.extensions.ExtensionArray):
        return value.tolist().__repr__(), str(getattr(value, "categories", ""))
    if isinstance(value, rstep.Model):
        return outline(value.coefficients), value.nobs
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.to_csv(float_format="%.7g")
    return None if callable(value) else re.sub(r"(?m)^Call:.*| at 0x\w+", "", repr(value))


@contextlib.contextmanager
def ending_endless_loops(path):
    """Stop the port with an error after many lines of its own, since a fault may make a loop run for ever."""
    lines = itertools.count()

    def trace(frame, *_):
        if not frame.f_code.co_filename.endswith(path.name):
            return None
        if next(lines) > 5000:
            raise RuntimeError("the loop does not end")
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)


def state_after(statements, names, path):
    """Return the values of R's variables and the state of the random numbers, or None after an error."""
    variables, options = {"__file__": str(path)}, rstep.options()
    rstep.set_seed(1, sample_kind="Rejection")
    has_loop = any(isinstance(node, ast.While) for statement in statements for node in ast.walk(statement))
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            with ending_endless_loops(path) if has_loop else contextlib.nullcontext():
                exec(compile(ast.Module(statements, []), str(path), "exec"), variables)
        except Exception:
            return None
        finally:
            rstep.options(options)
    return {name: outline(variables[name]) for name in names if name in variables}, str(stream.bits.state)


def outcomes(script, picked=lambda count: range(count)):
    """Yield the kind of each fault that is picked, what became of it, and its code."""
    document = document_of(script.read_text("utf-8"), script)
    port, record = translate(document.script, Path()), read_record(script.with_suffix(".ref"))
    fresh = ast.parse(script_text(port, document.prose, script.name))
    path = Path.cwd() / f"{script.stem}.py"  # Each check copies the folder of this file.
    names = {port.names.get(name) for statement in record.statements for name in statement.values}
    planted = [
        (number, place, *fault)
        for number, row in enumerate(with_r(python_rows(port, fresh, fresh), document.codes, record.statements))
        if row.r is not None and not record.statements[row.r].text and not record.statements[row.r].figures
        for place in row.python
        if not isinstance(fresh.body[place], ast.FunctionDef)
        for fault in faults(fresh.body[place])
    ]
    right_rows = with_r(python_rows(port, fresh, fresh), document.codes, record.statements)
    for number, place, kind, instead in (planted[i] for i in picked(len(planted))):
        body, end = [*fresh.body[:place], *instead, *fresh.body[place + 1 :]], right_rows[number].python.stop
        line = right_rows[number].ported.statement.first_line
        code = f"{script.name}:{line} {ast.unparse(instead or fresh.body[place])}"
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
            state = state_after(body[: end + len(instead) - 1], names, path)
            if state is None or state == state_after(fresh.body[:end], names, path):
                yield kind, "stops the port" if state is None else "changes no value", code
                continue
            edited = Script.read(path, ast.unparse(ast.Module(body, [])).encode())
            rows = with_r(python_rows(port, fresh, edited.tree), document.codes, record.statements)
            # Most faults show at once, so the rest of the port is run only if this one does not.
            for count in (number + 1, len(rows)):
                start = replace(edited, tree=ast.Module(edited.tree.body[: rows[count - 1].python.stop], []))
                judged = check_against_record(rows[:count], start, replace(record, files={}), port.names, False)
                first = next((i for i, one in enumerate(judged.statements) if one.verdict == "differs"), None)
                if first is not None:
                    break
        yield kind, "caught" if first == number else "MISSED" if first is None else "CAUGHT ELSEWHERE", code


def main(scripts):
    os.environ["MPLBACKEND"] = "Agg"
    counts = collections.Counter()
    for script in scripts:
        with contextlib.chdir(script.parent):
            for kind, outcome, code in outcomes(script):
                counts[outcome, kind] += 1
                if outcome.isupper():
                    print(f"{outcome}: {kind}: {code}", flush=True)
    for (outcome, kind), count in sorted(counts.items()):
        print(f"{count:6} {outcome}: {kind}")
    return any(outcome.isupper() for outcome, _ in counts)


if __name__ == "__main__":
    sys.exit(main([Path(name).resolve() for name in sys.argv[1:]] or SCRIPTS))
