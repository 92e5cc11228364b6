"""Printed text as lines of words, with the wrapping of calls, formulas, vectors and legends undone."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from wcwidth import wcwidth

from rstep.verification.stopping import Origin

NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?"
_FILLER = "\0"  # Follows each wide character, so that a position in the text is a column of the console.
_WORD = re.compile(
    rf"""(?:<[ ]?)?{NUMBER}(?=[,;)]*(?:\s|$))  # A number or a bound, as in 1.5, or < 2e-16
    |"(?:[^"\\]|\\.)*"(?!\S)
    |\S*?[=(](?={NUMBER}[,;)]*(?:\s|$))      # What leads up to a number, as in AIC=70.9
    |\S+""",
    re.X,
)
_VALUE = re.compile(rf'(?:< ?)?{NUMBER}|NA|<NA>|NaN|-?Inf|TRUE|FALSE|NULL|\.|".*"')
_PLAIN = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "\xa0": " ", "\ufeff": None, _FILLER: None})
_COMMENT_MARK = re.compile(r" *(?:##|#>)(?: |$)")
_LINE_END = re.compile(r"\r*\n|\r")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ESCAPED_LETTER = re.compile(r"<U\+([0-9A-F]{4})>")
_POSITION = re.compile(r" *\[([0-9]+)\] ")
_CALL = re.compile(r"(?:Call|Global model call): *(?=[\w.:]+\()|(?=[\w.:]+\(formula = )")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|`[^`]*`""")


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int

    @cached_property
    def is_value(self) -> bool:
        return _VALUE.fullmatch(self.text) is not None


@dataclass(frozen=True)
class Line:
    text: str
    number: int  # In the text as given, from 1
    after_blank: bool = False
    after_command: bool = False  # The console shows that another command printed it.
    commented: bool = False  # It had knitr's mark.
    is_call: bool = False
    origin: Origin | None = None  # Of a line of Python's
    moved: tuple[tuple[int, int], ...] = ()  # Each block that was joined on: its start here, and its own line

    @cached_property
    def words(self) -> list[Word]:
        return list(_words_in(self.text))

    @cached_property
    def content(self) -> list[Word]:
        """The words to compare. `[1] 2.5` and `[1] "Done"` are what Python prints as `2.5` and `Done`."""
        if not self.is_vector:
            return self.words
        words = self.words[1:]
        return (Line(words[0].text[1:-1], self.number).words or words) if self.is_one_string else words

    @property
    def is_one_string(self) -> bool:
        return self.is_vector and len(self.words) == 2 and self.words[1].text.startswith('"')

    @property
    def is_vector(self) -> bool:
        return self.text.lstrip().startswith("[1] ")

    @cached_property
    def is_formula(self) -> bool:
        return not self.is_call and re.search(r"^~[^ ]|[^ ] ~ ", _QUOTED.sub("x", self.text)) is not None

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    def number_at(self, word: Word | None) -> int:
        return max([self.number, *(number for start, number in self.moved if word and word.start >= start)])

    def written(self, start: int = 0, end: int | None = None) -> str:
        return _spelled(self.text[start:end])

    def shown(self, start: int = 0, end: int | None = None) -> str:
        return " ".join(self.written(start, end).split())


@lru_cache(maxsize=2_000)
def _words_in(text: str) -> tuple[Word, ...]:
    """Split a line into words. It is cached, as most lines are on both sides and are copied as they are read."""
    return tuple(Word(_spelled(found[0]), *found.span()) for found in _WORD.finditer(text))


def _spelled(text: str) -> str:
    """Return the text without fillers, and with the letters that R escapes in an ASCII locale."""
    return text.replace(_FILLER, "") if "<U+" not in text else _ESCAPED_LETTER.sub(lambda m: chr(int(m[1], 16)), text)


def _without_tabs(row: str) -> str:
    """Expand the tabs of a row. R's tab stops count from after knitr's mark."""
    start = mark.end() if (mark := _COMMENT_MARK.match(row)) else 0
    return row[:start] + row[start:].expandtabs()


def physical_lines(text: str) -> list[Line]:
    """Return every line, blank ones too, free of what editors, terminals and knitr add."""
    text = unicodedata.normalize("NFC", _COLOUR.sub("", text)).translate(_PLAIN)
    rows = [_without_tabs(row) for row in _dedented(_LINE_END.split(text))]
    lines = []
    for number, row in enumerate(_dedented(rows), 1):
        mark = _COMMENT_MARK.match(row)
        row = row[mark.end() if mark else 0 :].rstrip()
        if not row.isascii():
            row = "".join(letter + _FILLER if wcwidth(letter) == 2 else letter for letter in row)
        lines.append(Line(row, number, commented=mark is not None))
    return _with_first_indent(lines)


def numbered_by_statement(lines: list[Line], texts: Sequence[tuple[int, str]]) -> Iterator[Line]:
    """Give each line of the joined texts the number of the last text to start on or before it."""
    starts, row = {}, 1
    for number, text in texts:
        if text:
            starts[row] = number
            row += len(_LINE_END.findall(text))
    number = 0
    for line in lines:
        number = starts.get(line.number, number)
        yield replace(line, number=number)


def _with_first_indent(lines: list[Line]) -> list[Line]:
    """Restore the spaces before a table's header, which copying or stripping the text loses."""
    top = next((i for i, line in enumerate(lines[:-1]) if line.text), None)
    if top is None or lines[top].indent or lines[top + 1].is_vector:
        return lines
    header, row = lines[top : top + 2]
    values = [word.end for word in row.words[1:] if word.is_value]
    shift = max(values, default=0) - len(header.text)
    fits = len(values) > 1 and shift > 0 and set(values[-2:]) <= {word.end + shift for word in header.words}
    if fits and shift < values[0] and header.words[0].text != row.words[0].text:
        lines[top] = replace(header, text=" " * shift + header.text)
    return lines


def _dedented(rows: list[str]) -> list[str]:
    is_indented = all(row.startswith("  ") for row in rows if row.strip())
    return textwrap.dedent("\n".join(rows)).split("\n") if is_indented else rows


def logical_lines(lines: Iterable[Line]) -> list[Line]:
    """Return the lines that are not blank, each joined with those onto which R wrapped it."""
    groups: list[list[Line]] = []
    blank, entries = False, 0
    for line in lines:
        if not line.text:
            blank = True
        elif groups and not blank and not line.after_command and _wraps(groups[-1], entries, line):
            groups[-1].append(line)
            entries += len(line.words) - 1
        else:
            is_call = bool(_CALL.match(line.text) or (groups and groups[-1][0].text == "Call:" and "(" in line.text))
            groups.append([replace(line, after_blank=blank, is_call=is_call)])
            blank, entries = False, len(line.words) - 1 if line.is_vector else 0
    return [_joined(group) for group in groups]


def _wraps(group: list[Line], entries: int, line: Line) -> bool:
    first, last = group[0], group[-1].text
    if first.is_vector:
        position = _POSITION.match(line.text)
        return position is not None and int(position[1]) == entries + 1
    if first.text.startswith("Signif. codes:"):
        return not last.endswith(" 1") and (line.indent > 0 or "'" in line.text)
    if not (first.is_call or first.is_formula):
        return False
    code = _QUOTED.sub("x", "".join(part.text for part in group))
    return code.count("(") > code.count(")") or (first.is_formula and code[-1] in "+-*/|&~,<>=%")


def _joined(group: list[Line]) -> Line:
    first, *rest = group
    if not rest:
        return first
    parts = [line.text[line.words[0].end :] if first.is_vector else line.text for line in rest]
    return replace(first, text=" ".join([first.text, *map(str.strip, parts)]))
