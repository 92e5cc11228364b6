"""Naming a cell of a printed tibble, whose header has a line of types under the names."""

import re
from bisect import bisect
from itertools import pairwise

from rstep.verification.text.lines import Line, Word

_TYPE = re.compile(r"<[^<>]*>")


def cell_names(lines: list[Line], row: int, word: Word | None) -> tuple[str, str | None] | None:
    """Return the labels of the row and the column that hold a word. None if the line is not a tibble's row."""
    label = lines[row].words[0]
    if not re.fullmatch(r"[1-9][0-9]{0,8}", label.text) or int(label.text) >= row:
        return None
    top = row - int(label.text)  # The rows are counted from 1, just below the types.
    names, types = lines[top - 1], lines[top]
    if _TYPE.sub("", types.text).strip():
        return None
    if word is None or word == label:
        return label.text, None
    end = row + 1
    while end < len(lines) and lines[end].words[0].text == str(end - top):
        end += 1
    spans = [found.span() for found in _TYPE.finditer(types.text)]
    edges = [_gutter(lines[top - 1 : end], left[1], right[0]) for left, right in pairwise(spans)]
    left, right = list(pairwise([0, *edges, len(names.text)]))[bisect(edges, word.start)]
    return label.text, names.shown(left, right) or None


def _gutter(lines: list[Line], start: int, end: int) -> int:
    """Return the last place between two types that is blank in every line. Text is set left, and numbers right."""
    blank = (i for i in reversed(range(start, end)) if not any(line.text[i : i + 1].strip() for line in lines))
    return next(blank, start)
