"""The shape of printed text: which lines are the rows of a table, and where the console's width split one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rstep.verification.text.lines import Line, Word

_STARS = ("***", "**", "*", ".")
_BARE_ROWS = ("<none>", "NULL", "Residuals")
_USUAL_WIDTH = 80
_TEST_COLUMN = re.compile(r"^ +(F value|F Value|F\b|LRT|Rao|Cp|Pr\(|scaled dev)")
# Lines that never open an output of R's, and lines that never close one.
_NEVER_FIRST = re.compile(
    r" *(Step: +AIC|(Weighted )?Residuals:|(No )?[Cc]oefficients\b|---$|Signif\. codes"
    r"|Residual (standard error|[Dd]eviance)|Multiple R-squared|F-statistic|\([0-9]+ observations? deleted"
    r"|Degrees of Freedom:|Null [Dd]eviance|Number of Fisher|\(Dispersion parameter|Correlation of Coefficients"
    r"|Theta: |Std\. Err\.: |2 x log-likelihood|Response: |attr\(,|\[ reached |\[([2-9]|[0-9]{2,})\] "
    r"|Selection Algorithm|[0-9]+ subsets of each size|Best Model:|BICq equivalent|Forced in )"
)
_NEVER_LAST = re.compile(
    r"(Start|Step): +AIC|Residual deviance|Call:$|(Weighted )?Residuals:|Coefficients:|Correlation of Coefficients"
    r"|Best Model:|Response: |((Initial|Final) )?Model( +[0-9]+)?:|Single term |Analysis of \w+ Table"
    r"|Subset selection object|Terms added|attr\(,|Measure: "
)
_NEVER_IN_A_TABLE = re.compile(
    r"(Start|Step): +AIC|Signif\. codes|[0-9]+ x [0-9]+ sparse Matrix| ?(num|int|chr|logi) \[1:[0-9]"
)
_PART_OF_LIST = re.compile(r"(\$([\w.]+|`.*`)|\[\[[0-9]+\]\])+$")


def _cells(line: Line) -> list[Word]:
    """Return the words of a row, less its stars."""
    words = line.words
    return words[:-1] if len(words) > 1 and words[-1].text in _STARS and words[-2].is_value else words


def _is_row(header: Line, line: Line) -> bool:
    if line.is_vector or line.after_blank or line.after_command:
        return False
    if _NEVER_IN_A_TABLE.match(header.text) or _NEVER_IN_A_TABLE.match(line.text):
        return False
    last = _cells(line)[-1]
    if last.end < header.indent:
        return not line.indent  # A label, and only blank cells
    # Some matrices are set to the left, where a number leaves room for its sign.
    aligned = any(word.end == last.end or (word.start and last.start - word.start in (0, 1)) for word in header.words)
    return aligned and any(word.is_value for word in line.words)


def headers(lines: list[Line]) -> list[int | None]:
    """Return, for each row of a table and each line of values under names, the position of its header."""
    found: list[int | None] = [None] * len(lines)
    for i, line in enumerate(lines[1:], 1):
        above, before = found[i - 1], lines[i - 1]
        if above is None:
            if not (before.is_vector or before.is_call or before.is_formula) and _is_row(before, line):
                found[i] = i - 1
        elif _has_label(lines[above], before) and _has_label(lines[above], line) and _is_row(lines[above], line):
            found[i] = above
    # Words alone, under the labels, are a row with blank cells only if the table goes on below them.
    for i in reversed(range(len(lines))):
        top = found[i]
        if top is not None and len(lines[i].text) < lines[top].indent and lines[i].text not in _BARE_ROWS:
            goes_on = i + 1 < len(lines) and (found[i + 1] == top or lines[i + 1].text == "---")
            found[i] = top if goes_on else None
    return found


def looks_like_next_row(row: Line, line: Line) -> bool:
    """Return whether a line continues a table, by its words alone, for text that has lost its alignment."""
    values = [sum(word.is_value for word in _cells(each)[1:]) for each in (row, line)]
    labelled = not (line.indent or line.is_vector or line.is_formula or row.words[0].is_value != line.words[0].is_value)
    return labelled and not line.after_blank and _cells(line)[-1].is_value and 2 * values[1] >= values[0] > 1


def are_rows_of_counts(row: Line, line: Line) -> bool:
    """Return whether both lines are rows of a table of two variables, which indents its row labels."""
    ends = [[word.end for word in each.words[1:] if word.is_value] for each in (row, line)]
    return row.indent == line.indent == 2 and not (line.after_blank or line.is_vector) and ends[0] == ends[1] != []


def _has_label(header: Line, row: Line) -> bool:
    return row.words[0].end < header.indent and (not row.indent or row.words[0].text.startswith("["))


def inside_tables(lines: list[Line], surely: bool) -> set[int]:
    """Return the positions of the lines of tables and named vectors, other than the first of each."""
    above = headers(lines)
    return {i for i, top in enumerate(above) if top is not None} | set(_further_blocks(lines, above, surely))


def openings(lines: list[Line], inside: set[int]) -> list[bool]:
    """Return whether each line may be the first of an output. The end of the text counts as one."""
    found, later_parts = [True] * (len(lines) + 1), set(_later_parts(lines))
    for i, line in enumerate(lines[1:], 1):
        before = lines[i - 1]
        belongs = (
            i in inside
            or i in later_parts
            or are_rows_of_counts(before, line)
            or (before.text.startswith("Selection Algorithm") and _is_matrix_of_subsets(lines[i + 1 : i + 2]))
            or _NEVER_FIRST.match(line.text)
            or _NEVER_LAST.match(before.text)
            or (line.text.startswith("AIC: ") and "deleted due to" in before.text)
            or (before.is_formula and line.words[0].text == "Df")
        )
        found[i] = line.after_command or not belongs
    return found


def _is_matrix_of_subsets(rows: list[Line]) -> bool:
    return any(re.match(r"[0-9]+ +\( 1 \)", row.text) for row in rows)


def _later_parts(lines: list[Line]) -> Iterator[int]:
    """Give the positions of the headings of a list's parts after its first. Each part is a paragraph."""
    seen: set[str] = set()
    for i, line in enumerate(lines):
        is_part = _PART_OF_LIST.match(line.text) is not None
        if line.after_command or (line.after_blank and not is_part) or line.text in seen:
            seen = set()
        if is_part:
            if seen:
                yield i
            seen.add(line.text)


def _stub_width(first: list[Line], second: list[Line]) -> int | None:
    """Return the width of the row labels, if two blocks have the same. Each block starts with its header."""
    for width in range(second[0].indent - 1, 0, -1):
        labels = [
            (a.text[: width + 1].rstrip(), b.text[: width + 1].rstrip())
            for a, b in zip(first[1:], second[1:], strict=True)
        ]
        if all(a == b and len(a) <= width for a, b in labels) and labels[0][0]:
            return width
    return None


def _side_by_side(first: list[Line], second: list[Line], stub: int) -> list[Line]:
    width = max(stub, *(len(line.text) for line in first)) + 1
    return [
        replace(a, text=(a.text.ljust(width) + b.text[stub:]).rstrip(), moved=(*a.moved, (width, b.number)))
        for a, b in zip(first, second, strict=True)
    ]


def next_block(lines: list[Line], header: int) -> tuple[int, int] | None:
    """Return the lines in each block and the width of their labels, if another block continues that at `header`."""
    if header + 3 >= len(lines):
        return None
    label = lines[header + 1].words[0].text
    for start in range(header + 2, (len(lines) + header) // 2 + 1):
        if lines[start].after_blank or lines[start].after_command or lines[start - 1].is_vector:
            break
        if lines[start].indent and lines[start + 1].words[0].text == label:
            second = lines[start : 2 * start - header]
            if not any(line.after_blank or line.after_command for line in second):
                stub = _stub_width(lines[header:start], second)
                if stub is not None:
                    return start - header, stub
    names, values = lines[header + 2 : header + 4]
    under_names = len(names.text) == len(values.text) and all(word.is_value for word in values.words)
    follows = not (names.after_blank or names.after_command) and all(w.is_value for w in lines[header + 1].words)
    return (2, 0) if under_names and follows else None


def widen(lines: list[Line], header: int) -> bool:
    """Move the next block of the table or named vector at `header` to its right, if there is one."""
    block = next_block(lines, header)
    if block is None:
        return False
    size, stub = block
    middle, end = header + size, header + 2 * size
    lines[header:end] = _side_by_side(lines[header:middle], lines[middle:end], stub)
    return True


def with_stars_rejoined(lines: list[Line]) -> list[Line]:
    """Put stars back on their rows. Those that did not fit make a block of their own, under a blank header."""
    result: list[Line] = []
    for line in lines:
        if line.text == "---":
            size = next((n for n, row in enumerate(reversed(result), 1) if row.after_blank), 0)
            rows, starred = result[-2 * size : -size], result[len(result) - size :]
            labels = [re.sub(r" +(\*{1,3}|\.)$", "", row.text) for row in starred]
            if 0 < size == len(rows) and all(
                f"{a.text} ".startswith(f"{b} ") for a, b in zip(rows, labels, strict=True)
            ):
                stars = [row.text[len(label) :].strip() for row, label in zip(starred, labels, strict=True)]
                result[-2 * size :] = [
                    replace(a, text=f"{a.text} {b}".rstrip()) for a, b in zip(rows, stars, strict=True)
                ]
        result.append(line)
    return result


def _further_blocks(lines: list[Line], above: list[int | None], surely: bool) -> Iterator[int]:
    """Give the lines of blocks that continue a table or named vector.

    Two tables with the same rows look like one that was split. They `surely` are one if the console was too narrow, or
    if prompts show that one command printed both.
    """
    tops = sorted({top for top in above if top is not None})
    widest = max((len(lines[top].text) for top in tops), default=0)
    has_prompts = any(line.after_command and not line.commented for line in lines)
    for top in tops:
        if (block := next_block(lines, top)) is None:
            continue
        size, stub = block
        first, second = lines[top], lines[top + size]
        needed = (
            len(first.text) - stub + next((w.end for w in lines[top + size + 1].words if w.start > stub), stub + 12)
        )
        if stub:
            is_test = _TEST_COLUMN.search(second.text) is not None
            repeats = first.shown().startswith(second.shown()) or second.shown().startswith(first.shown())
            console = widest if is_test else max(widest, _USUAL_WIDTH)
            if not surely or (not repeats and (has_prompts or needed >= console)):
                yield from range(top + size, top + 2 * size)
        elif lines[top + 1].words[0].end == lines[top + 3].words[0].end and len(second.text) <= len(first.text):
            repeats = first.words[0].end == second.words[0].end and first.words[0].text == second.words[0].text
            if not surely or (not repeats and (has_prompts or needed >= widest)):
                yield from range(top + size, top + 2 * size)


def columns_filled(header: Line, row: Line) -> list[int] | None:
    """Return, for each filled cell of a row that has blank ones, the number of words in the header up to it."""
    words = _cells(row) if "Pr(" in header.text else row.words
    ends = [word.end for word in words if word.end > header.indent and word.text != "."]
    return [sum(name.start < end for name in header.words) for end in ends] if len(ends) < len(header.words) else None


def cell_names(lines: list[Line], row: int, word: Word, above: list[int | None]) -> tuple[str | None, str | None]:
    """Return the labels of the row and the column that hold a word, as far as there are any."""
    top = above[row]
    if top is None:
        return None, None
    header, line = lines[top], lines[row]
    labelled = _has_label(header, line)
    stub = max((w.end for w in line.words if w.end < header.indent), default=0) if labelled else 0
    label = line.shown(0, stub) or None
    if word.end <= stub:
        return label, None
    if word.text in _STARS and word is line.words[-1]:
        return label, "stars"
    if word.text.startswith('"') and labelled:
        return label, header.shown(word.start).split(" ")[0]
    rows = [lines[i] for i, other in enumerate(above) if other == top]
    edges = {w.end for w in header.words}
    left = max((w.end for other in rows for w in _cells(other) if w.end < word.start and w.end in edges), default=0)
    return label, header.shown(left, word.end) or None
