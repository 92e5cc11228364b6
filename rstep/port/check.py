"""Running a port, and judging each statement by what R printed for it."""

import ast
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from rstep.language.syntax import names_in
from rstep.port import analysis
from rstep.port.script import Port, Ported
from rstep.port.table import SELECTIONS
from rstep.verification.alignment import Pair
from rstep.verification.output import Output
from rstep.verification.scripts import compare

Verdict = Literal["agrees", "differs", "silent", "not translated", "not run", "comment"]
_SELECTION = {
    "reproduced": "The selection was reproduced.",
    "differs": "The selection was NOT reproduced.",
    "not compared": "The selection was not compared: have the script print what it selected.",
    "none": "The script prints no selection.",
}


@dataclass(frozen=True)
class Judged:
    ported: Ported
    verdict: Verdict
    reason: str = ""


@dataclass(frozen=True)
class Check:
    statements: list[Judged]
    selection: str
    unclaimed: int = 0  # Lines of R's saved text that nothing in the port accounts for

    @property
    def passed(self) -> bool:
        is_whole = all(one.verdict in ("agrees", "silent", "comment") for one in self.statements)
        return is_whole and not self.unclaimed and self.selection != "differs"

    def __str__(self) -> str:
        lines = [f"{'line':>5}  {'verdict':<15} statement"]
        for one in self.statements:
            lines.append(f"{one.ported.statement.first_line:>5}  {one.verdict:<15} {opening(one.ported)}")
            lines += [f"{'':7}{line}" for line in one.reason.splitlines()]
        counts = Counter(one.verdict for one in self.statements)
        words = {"agrees": "agreeing", "differs": "differing", "comment": "kept as comments"}
        shown = [verdict for verdict in get_args(Verdict) if counts[verdict] or verdict != "not run"]
        totals = ", ".join(f"{counts[verdict]} {words.get(verdict, verdict)}" for verdict in shown)
        unclaimed = [f"{self.unclaimed} lines of R's text were printed by no statement of the port."] * bool(
            self.unclaimed
        )
        return "\n".join(
            [*lines, "", f"{len(self.statements)} statements: {totals}.", *unclaimed, _SELECTION[self.selection]]
        )


def opening(ported: Ported) -> str:
    text = " ".join(ported.statement.text.split())
    return text if len(text) <= 56 else f"{text[:53]}..."


def check(port: Port, text: str, python: Sequence[Output], r: Sequence[Output] | str) -> Check:
    """`text` is the port, and `python` what each of its statements printed."""
    counts = [len(ast.parse("\n".join(one.lines)).body) for one in port.statements]
    start = len(ast.parse(text).body) - sum(counts) - len(ast.parse("\n".join(port.closing)).body)
    whole = compare(python, r, partial=True)
    judged = []
    for place, (ported, count) in enumerate(zip(port.statements, counts, strict=True)):
        own, start = python[start : start + count], start + count
        in_r = "" if isinstance(r, str) or place >= len(r) else " ".join((r[place].error or "").split())
        if ported.status != "translated":
            reason = "\n".join(filter(None, [ported.reason, in_r and f"R failed here, and went on: {in_r}"]))
            judged.append(Judged(ported, "not translated" if ported.status == "left out" else "comment", reason))
        elif errors := [output.error for output in own if output.error]:
            judged.append(Judged(ported, "differs", f"The port stopped: {errors[0].splitlines()[-1]}"))
        elif len(own) < count:
            judged.append(Judged(ported, "not run"))
        elif isinstance(r, str):
            judged.append(_by_pairs(ported, [pair for pair in whole.pairs if any(pair.python is one for one in own)]))
        elif place >= len(r):
            judged.append(Judged(ported, "not run"))
        elif in_r:
            judged.append(Judged(ported, "differs", f"R stopped: {in_r}"))
        else:
            judged.append(_by_pairs(ported, compare(own or [Output(0, 0, "")], [r[place]]).pairs))
    result = Check(judged, whole.selection)
    if isinstance(r, str) and result.passed:
        result = replace(result, unclaimed=sum(len(pair.theirs) for pair in whole.pairs if not pair.python))
    return replace(result, selection=_selection(judged, whole.selection))


def _selection(judged: list[Judged], by_text: str) -> str:
    """`by_text` is the verdict on the traces and chosen models that were printed."""
    searches, resting, names = [], [], set[str]()
    for one in judged:
        node = one.ported.statement.node
        is_search = bool(SELECTIONS & set(analysis.called(node)))
        searches += [one.verdict] * is_search
        if is_search or names & (names_in(node) | set(analysis.called(node))):
            resting.append(one.verdict)
            names |= analysis.assigned(node)
        else:
            names -= analysis.assigned(node)
    if {"differs", "not translated", "not run"} & set(searches):
        return "differs"
    if by_text in ("reproduced", "differs") or not searches:
        return by_text
    return "differs" if "differs" in resting else "reproduced" if "agrees" in resting else "not compared"


def _by_pairs(ported: Ported, pairs: Sequence[Pair]) -> Judged:
    if difference := next((pair.difference for pair in pairs if pair.difference), None):
        return Judged(
            ported, "differs", f"R:      {difference.r or '(nothing)'}\nPython: {difference.python or '(nothing)'}"
        )
    return Judged(ported, "agrees" if pairs else "silent")
