"""Which statements of a port go with which of R's. The port may have been edited, and knitr may run other code."""

import ast
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from rstep.port.python.program import Port, Ported
from rstep.verification.run import ROutput


@dataclass(frozen=True)
class Row:
    """One statement of the R source, with its places in the port and in R's record."""

    ported: Ported | None  # None for one that the translator did not see, such as inline code
    python: range
    r: int | None = None  # None for one that R did not run
    joins_next: bool = False  # After an edit, its Python is part of the next row's.


def _matches(a: Sequence[str], b: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return [("equal", 0, len(a), 0, len(b))] if a == b else SequenceMatcher(None, a, b, autojunk=False).get_opcodes()


def python_rows(port: Port, fresh: ast.Module, actual: ast.Module) -> list[Row]:
    """Return a row for each statement of R's, with the statements of the port's file that stand for it.

    `fresh` is the port as it is written today, and `actual` the file, which may have been edited since.
    """
    counts = [len(ast.parse("\n".join(one.lines)).body) for one in port.statements]
    header = len(fresh.body) - sum(counts) - len(ast.parse("\n".join(port.closing)).body)
    # For each statement of Python, its row. The imports have -1, and the closing lines one past the last.
    owners = [-1] * header + [row for row, count in enumerate(counts) for _ in range(count)]
    owners += [len(counts)] * (len(fresh.body) + 1 - len(owners))
    found: list[int] = []
    joined: set[int] = set()
    for kind, i, i_end, j, j_end in _matches(*([ast.dump(x) for x in tree.body] for tree in (fresh, actual))):
        before = owners[i - 1] if i else -1
        left_out = [row for row in range(before + 1, owners[i_end]) if port.statements[row].status == "left out"]
        rows = sorted({*owners[i:i_end], *left_out} - {-1, len(counts)})
        if kind == "equal" or (i_end - i == j_end - j and not left_out):
            found += owners[i:i_end]
        elif j < j_end:
            found += [rows[-1] if rows else max(before, owners[i] if i < i_end else -1)] * (j_end - j)
            if rows:
                joined.update(range(rows[0], rows[-1]))
    starts = [bisect_left(found, row) for row in range(len(counts) + 1)]
    return [Row(one, range(*starts[row : row + 2]), None, row in joined) for row, one in enumerate(port.statements)]


def with_r(rows: Sequence[Row], codes: Sequence[str], statements: Sequence[ROutput]) -> list[Row]:
    """Return the rows with their places in R's record, found by their code, and a row for each that only R ran."""
    ours = ["".join(code.split()) for code in codes]
    theirs = ["".join(f"{'inline' if one.is_inline else ''} {one.code}".split()) for one in statements]
    start = rows[0].python.start if rows else 0
    result: list[Row] = []
    for kind, i, i_end, j, j_end in _matches(ours, theirs):
        if kind == "equal":
            result += [replace(row, r=place) for row, place in zip(rows[i:i_end], range(j, j_end), strict=True)]
        else:
            result += rows[i:i_end]
            end = result[-1].python.stop if result else start
            result += [Row(None, range(end, end), place) for place in range(j, j_end)]
    return result
