"""Comparing a Python script's variables with R's, while the script runs."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from rstep.language.names import python_name
from rstep.verification.findings import R_SOURCE, RANDOM_STATE, Finding, Step
from rstep.verification.known_causes import known_cause
from rstep.verification.report import Difference
from rstep.verification.run import PythonOutput
from rstep.verification.values.cells import Tolerance
from rstep.verification.values.comparing import Mismatch, ValueComparison
from rstep.verification.values.sketch import Sketch
from rstep.verification.values.value import Value

_ABSENT = object()


class _Variables:
    """R's variables as they stand after some of its statements."""

    def __init__(self, findings: Sequence[Finding], names: Mapping[str, str], strict: bool) -> None:
        self.findings, self.names, self.strict = findings, names, strict
        self.theirs: dict[str, Value] = {}
        self.set_by: dict[str, Finding] = {}
        self.input_sizes: dict[str, float] = {}  # The largest number that each was computed from
        self.agreed: dict[Value, pd.Series] = {}  # See ValueComparison.

    def advance(self, finding: Finding) -> None:
        statement = finding.statement
        used = [name for name in statement.uses if name in self.theirs]
        size = max((max(self.input_sizes[name], _largest(self.theirs[name])) for name in used), default=0)
        self.theirs |= statement.values
        self.set_by |= dict.fromkeys(statement.values, finding)
        self.input_sizes |= dict.fromkeys(statement.values, size)
        for name in statement.removed:
            self.theirs.pop(name, None)
        columns = (part for value in self.theirs.values() if value.kind == "frame" for part in value.parts)
        self.agreed = {column: self.agreed[column] for column in columns if column in self.agreed}

    def python_name(self, name: str) -> str:
        return self.names.get(name) or python_name(name)

    def compare(self, name: str, ours: Any, finding: Finding, output: PythonOutput | None) -> None:
        if type(ours).__module__.startswith("rstep.base.graphics."):
            finding.passed_over.append(f"{name} (only plots use it)")
            return
        tolerance = Tolerance(input_size=self.input_sizes[name] or 1)
        if output:
            tolerance.origin = output.origin
        comparison = ValueComparison(tolerance, self.strict, agreed=self.agreed)
        if ours is _ABSENT:
            mismatch = None if self.theirs[name].kind == "null" else Mismatch(name, "a value", "no such variable")
        else:
            mismatch = comparison.first_mismatch(ours, self.theirs[name], name)
        if mismatch:
            finding.wrong.add(name)
            finding.differences.append(difference(mismatch, finding, output))
            return
        finding.passed_over += comparison.passed_over
        finding.allowances |= tolerance.used
        if comparison.compared:
            finding.agreeing.add(name)


def difference(mismatch: Mismatch, finding: Finding | None, output: PythonOutput | None) -> Difference:
    """Return a mismatch of values as a report shows it, with its lines and any known cause."""
    return Difference(
        finding.line if finding else None,
        mismatch.r,
        mismatch.python,
        within=mismatch.place,
        cause=known_cause(output, mismatch.cause),
        script_line=output.first_line if output else None,
        source=R_SOURCE,
    )


def _largest(value: Value) -> float:
    """Return about the size of a value's largest number. The first cells tell enough."""
    cells = value.cells.first if isinstance(value.cells, Sketch) else value.cells
    own = np.abs(cells[:100]) if value.kind == "number" and cells is not None else np.empty(0)
    return max([float(own[np.isfinite(own)].max(initial=0)), *map(_largest, value.parts[:100])])


def _last_to_change(name: str, outputs: Sequence[PythonOutput]) -> PythonOutput | None:
    return next((output for output in reversed(outputs) if name in output.changes), outputs[-1] if outputs else None)


class AtTheEnd(_Variables):
    """The watcher of a hand-written script, which compares the variables that both sides have when they end."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__(findings, {}, strict=False)
        self.variables: Mapping[str, Any] = {}
        self.left_out: list[str] = []
        self.sound: set[tuple[str, int]] = set()  # Python's variables that agree, each with the line that set it

    def __call__(self, outputs: list[PythonOutput], variables: Mapping[str, Any]) -> None:
        self.variables = variables

    def finish(self, outputs: list[PythonOutput]) -> None:
        for finding in self.findings:
            self.advance(finding)
        for name, value in self.theirs.items():
            if name in (setter := self.set_by[name]).statement.attaches:
                continue
            ours = self.variables.get(own := self.python_name(name), _ABSENT)
            # What the script only imported is not its variable.
            is_imported = isinstance(ours, ModuleType) or (callable(ours) and value.kind != "function")
            # Python's loops count from 0, and often leave no variable behind.
            is_counter = re.search(rf"\bfor\s*\(\s*{re.escape(name)}\s+in\b", setter.statement.code)
            if not (ours is _ABSENT or is_imported or is_counter):
                self.compare(name, ours, setter, output := _last_to_change(own, outputs))
                if output and name in setter.agreeing:
                    self.sound.add((own, output.first_line))
            elif value.kind != "function":
                self.left_out.append(name)


class StepByStep(_Variables):
    """The watcher of a port, which compares the changed variables and the random numbers' state after each step."""

    def __init__(self, findings: Sequence[Finding], steps: Sequence[Step], names: Mapping[str, str]) -> None:
        super().__init__(findings, names, strict=True)
        self.steps = deque(steps)
        self.before: dict[str, Any] = {}  # Python's variables after the last step
        self.unsettled: set[str] = set()  # Those that are known not to be R's
        self.states: list[str | None] = [None, None]  # R's and Python's

    def __call__(self, outputs: list[PythonOutput], variables: Mapping[str, Any]) -> None:
        while self.steps and self.steps[0].python.stop <= len(outputs):
            step = self.steps.popleft()
            own = outputs[step.python.start : step.python.stop]
            if findings := self.findings[step.r.start : step.r.stop]:
                self._compare_random_state(findings, own)
                self._compare_step(findings, own, variables)
            else:  # R does not run it, which is reported apart.
                changed = set().union(*(output.changes for output in own))
                self.unsettled |= {name for name in self.theirs if self.python_name(name) in changed}
            self.before = dict(variables)
            if not self.steps:
                self._compare_the_rest(outputs, variables)

    def _compare_random_state(self, findings: Sequence[Finding], outputs: list[PythonOutput]) -> None:
        drawing = [finding for finding in findings if finding.statement.random_state]
        drawn = [output for output in outputs if output.random_state]
        self.states[0] = drawing[-1].statement.random_state if drawing else self.states[0]
        self.states[1] = drawn[-1].random_state if drawn else self.states[1]
        finding = (drawing or findings)[-1]
        if drawn and self.states[0] != self.states[1]:
            r = "another state" if drawing else "no random numbers are taken here"
            mismatch = Mismatch("the state of the random numbers", r, "takes other ones, or more or fewer")
            finding.wrong.add(RANDOM_STATE)
            finding.differences.append(difference(mismatch, finding, drawn[-1]))
        elif drawn:
            finding.agreeing.add(RANDOM_STATE)
        elif drawing and self.states[0] != self.states[1]:
            finding.lost.add(RANDOM_STATE)

    def _compare_step(self, findings: Sequence[Finding], outputs: list[PythonOutput], now: Mapping[str, Any]) -> None:
        for finding in findings:
            self.advance(finding)
        changed = [now[name] for output in outputs for name in output.changes if name in now]
        in_place = {id(value) for value in changed if not np.isscalar(value) and value is not None}
        for name in self.theirs:
            own, setter = self.python_name(name), self.set_by[name]
            ours = now.get(own, _ABSENT)
            is_touched = ours is not self.before.get(own, _ABSENT) or id(ours) in in_place
            if setter not in findings:
                if is_touched and name not in self.unsettled:
                    self._settle(name, ours, findings[-1], outputs)
            elif setter.is_kept and (is_touched or self._must_follow(name, ours, setter)):
                self._settle(name, ours, setter, outputs)
            else:
                setter.lost.add(name)
                self.unsettled.add(name)
                if setter.is_kept and name in setter.statement.assigns:
                    setter.passed_over.append(f"{name} (the port does not set it)")

    def _must_follow(self, name: str, ours: Any, setter: Finding) -> bool:
        """Return whether Python should have changed a variable that R did. A port leaves out plots, and unused data."""
        statement = setter.statement
        if name in statement.attaches or self.theirs[name].kind == "other":
            return False
        if statement.figures:  # A loop that draws may also fill a vector.
            return ours is not _ABSENT and name in statement.assigns and name in statement.uses
        return ours is not _ABSENT or name in statement.assigns

    def _settle(self, name: str, ours: Any, finding: Finding, outputs: list[PythonOutput]) -> None:
        self.compare(name, ours, finding, _last_to_change(self.python_name(name), outputs))
        self.unsettled = self.unsettled | {name} if name in finding.wrong else self.unsettled - {name}

    def _compare_the_rest(self, outputs: list[PythonOutput], variables: Mapping[str, Any]) -> None:
        """Compare every variable once more, since one may have changed through another that shares its memory."""
        for name in self.theirs.keys() - self.unsettled:
            own, setter, trial = self.python_name(name), self.set_by[name], Finding(self.set_by[name].statement)
            self.compare(name, variables.get(own, _ABSENT), trial, _last_to_change(own, outputs))
            cause = "it agreed here, and a later statement changed it in Python alone"
            setter.differences += [replace(found, cause=cause) for found in trial.differences]
