"""This module runs a program's port beside R's record, a statement at a time."""

import contextlib
import io
import re
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

import rstep
from rstep import base as R
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate
from rstep.verification.running.python_script import random_state
from rstep.verification.values.cells import Tolerance
from rstep.verification.values.comparing import ValueComparison
from tests_r_reference.programs.writing import names_in

EQUAL, STOPS, DIFFERENT = "equal", "the port stops", "SILENTLY DIFFERENT"


@dataclass
class Outcome:
    steps: list  # Those that were run
    verdict: str = EQUAL
    detail: str = ""
    lines: list = field(default_factory=list)  # Of the port
    reasons: list = field(default_factory=list)  # One for each statement that was left out
    has_other_type: bool = False  # A vector has integers where R has doubles, or the reverse, as the manual allows.

    def __str__(self):
        return "\n".join([*(step.code for step in self.steps), "---", *self.lines, "---", self.detail])


def outcome(steps, is_thorough=False):
    """Compare what each statement prints and changes, and all variables at the end, or else after each statement."""
    found = Outcome([])
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
        try:
            for detail in _differences(steps, found, is_thorough):
                return replace(found, verdict=DIFFERENT, detail=detail)
        except Exception as error:
            return replace(found, steps=found.steps or steps, verdict=STOPS, detail=f"{type(error).__name__}: {error}")
    return found


def _differences(steps, found, is_thorough):
    port = translate(document_of("\n".join(step.code for step in steps)).script, Path())
    rstep.set_seed(1)
    ours, theirs, state = {}, {}, random_state()
    exec("\n".join(port.imports), ours)
    for step, ported in zip(steps, port.statements, strict=True):
        found.steps.append(step)
        found.lines += ported.lines
        before = random_state()
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec("\n".join(ported.lines), ours)
        for name in [*step.values, *step.removed]:
            theirs.pop(name, None)
        if ported.status == "left out":
            found.reasons.append(ported.reason)
        else:
            theirs |= dict.fromkeys(step.values, step)
            # A loop over nothing leaves NULL in its variable, which the port does only if the script reads that.
            for name in re.findall(r"\bfor \((\w+) in", step.code):
                if name in step.values and step.values[name].kind == "null":
                    del theirs[name]
            yield from _in_text(printed.getvalue(), step.printed)
            if (step.random_state != state or random_state() != before) and random_state() != step.random_state:
                yield "the state of the random numbers differs"
        state = step.random_state
        for name, setter in theirs.items():
            if setter is step or is_thorough or step is steps[-1]:
                yield from _in_value(ours.get(port.names.get(name, name)), setter, name, found)


def _in_text(ours, theirs):
    if ours != theirs:
        yield f"R prints\n{theirs}Python prints\n{ours}"


def _in_value(ours, step, name, found):
    comparison = ValueComparison(Tolerance(), strict=True)
    if mismatch := comparison.first_mismatch(ours, step.values[name], name):
        yield f"{mismatch.place}: {mismatch.r} in R, and {mismatch.python} in Python"
    value = step.values[name]
    if value.kind == "frame":
        parts = [column for _, column in ours.items()]
    else:
        parts = [ours] if value.kind == "number" and not np.isscalar(ours) else []
    pairs = zip(map(R.typeof, parts), step.types[name], strict=False)
    found.has_other_type |= any(set(pair) == {"integer", "double"} for pair in pairs)


def shrunk(failure):
    """Return the failure with only the statements that its last one rests on, if it then remains."""
    failure = outcome(failure.steps, is_thorough=True)
    steps = failure.steps
    functions = {name for step in steps for name, value in step.values.items() if value.kind in ("function", "list")}
    kept, needed = {len(steps) - 1}, names_in(steps[-1].code)
    states = [None, *(step.random_state for step in steps)]
    for _ in range(2):  # A function may read a variable that is set after it.
        for place, step in reversed(list(enumerate(steps))):
            # A call of a closure may change what it encloses.
            changed = {*step.values, *step.removed} | (names_in(step.code) & functions)
            if changed & needed or states[place] != states[place + 1] or step.code.startswith("library"):
                kept.add(place)
                needed |= names_in(step.code)
    shorter = outcome([steps[place] for place in sorted(kept)], is_thorough=True)
    return shorter if shorter.detail == failure.detail else failure
