"""The two texts side by side, with the differences marked."""

from collections.abc import Sequence
from html import escape

from rstep.verification.text.alignment import Pair
from rstep.verification.text.lines import Line, Word
from rstep.verification.text.scripts import TextComparison

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>rstep verify</title>
<style>
body { font-family: sans-serif; margin: 1.5em }
table { border-collapse: collapse; table-layout: fixed; width: 100% }
td, th { border: 1px solid #ccc; padding: .4em .6em; text-align: left; vertical-align: top }
pre { margin: 0; overflow-x: auto }
.differs th { background: #fde3e1 } .agrees th { background: #e6f4e6 } .skipped { color: #666 }
</style>
"""


def html_report(comparison: TextComparison, r_name: str, python_name: str) -> str:
    summary = f"<pre>{escape(str(comparison.report))}</pre>"
    names = f"<thead><tr><th>R: {escape(r_name)}</th><th>Python: {escape(python_name)}</th></tr></thead>"
    return "\n".join([_HEAD, summary, "<br><table>", names, *map(_rows, comparison.pairs), "</table>\n</html>\n"])


def _verdict(pair: Pair) -> str:
    if pair.difference:
        return "differs"
    return "agrees" if pair.python else "skipped"


def _rows(pair: Pair) -> str:
    verdict = _verdict(pair)
    faults = pair.attempt.mismatches if pair.attempt and pair.difference else []
    theirs = pair.theirs
    if pair.attempt and faults:  # Blocks that the console split have been joined, and the marks count from that.
        theirs = [line for line in pair.attempt.theirs if line.number <= theirs[-1].number][: len(theirs)]
    whole = range(max(len(theirs), len(pair.ours)) if pair.difference and not faults else 0)
    unpaired: list[tuple[int, Word | None]] = [(position, None) for position in whole]
    r_side = _marked(theirs, unpaired or [(fault.position, fault.their_word) for fault in faults])
    python_side = _marked(pair.ours, unpaired or [(fault.position, fault.our_word) for fault in faults])
    r_place = f"Line {theirs[0].number}: {verdict}" if theirs else verdict
    python_place = f"Line {pair.python.first_line}: {pair.python.code.splitlines()[0]}" if pair.python else ""
    return (
        f'<tbody class="{verdict}"><tr><th>{r_place}</th><th>{escape(python_place)}</th></tr>\n'
        f"<tr><td><pre>{r_side}</pre></td><td><pre>{python_side}</pre></td></tr></tbody>"
    )


def _marked(lines: Sequence[Line], marks: list[tuple[int, Word | None]]) -> str:
    rows = []
    for position, line in enumerate(lines):
        words = [word for at, word in marks if at == position]
        is_whole = any(word not in line.words for word in words)
        spans = [(0, len(line.text))] if is_whole else [(word.start, word.end) for word in words if word]
        row = "\n" if line.after_blank and position > 0 else ""
        done = 0
        for start, end in spans:
            row += f"{escape(line.written(done, start))}<mark>{escape(line.written(start, end))}</mark>"
            done = end
        rows.append(row + escape(line.written(done)))
    return "\n".join(rows)
