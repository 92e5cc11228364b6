"""Splitting text into fields by R's rules. CSV libraries lack its two kinds of quote, its comments and its escapes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rstep.errors import DataError


class Record(NamedTuple):
    line: int  # Where it starts in the file, from 1
    fields: list[str]  # As written, with their quotes


@dataclass(frozen=True)
class Dialect:
    """The marks that divide a text into fields."""

    sep: str  # Empty for any run of white space
    quotes: str
    comment: str
    backslashes: bool  # Whether \" is a quote within quotes, as write.table has it

    @cached_property
    def _quoted(self) -> str:
        marks = map(re.escape, self.quotes)
        if self.backslashes:
            return "|".join(rf"{q}(?:[^{q}\\]++|\\{q}|\\|{q}{q})*{q}" for q in marks) or "(?!)"
        return "|".join(rf"{q}(?:[^{q}]++|{q}{q})*+{q}" for q in marks) or "(?!)"

    @cached_property
    def _field(self) -> str:
        """The pattern of one field. A quote counts only at its start, so that 5" pipe and O'Brien are plain text."""
        ends = "\n" + re.escape((self.sep or " \t") + self.comment)
        opener = f"[{re.escape(self.quotes)}]" if self.quotes else "(?!)"
        if not self.sep:
            return rf"(?:{self._quoted})(?=[{ends}])|(?!{opener})[^{ends}]++"
        spaces = "" if self.sep == " " else " *+"
        partly_quoted = "|".join(rf"{q}[^{q}\\{ends}]*+{q}" for q in map(re.escape, self.quotes)) or "(?!)"
        plain = f"(?:{spaces}(?:{partly_quoted})|(?!{spaces}{opener}))[^{ends}]*+"
        return f"{spaces}(?:{self._quoted}){spaces}(?=[{ends}])|{plain}"

    def records(self, content: str, first_line: int = 1) -> Iterator[Record]:
        """Yield the records of a text that ends in a line break. A comment line has none, and a blank one no fields."""
        gap = re.escape(self.sep) if self.sep else "[ \t]++"
        margin = "" if self.sep else "[ \t]*+"
        comment = f"(?:{re.escape(self.comment)}[^\n]*+)?" if self.comment else ""
        record = re.compile(f"{margin}((?:{self._field})(?:{gap}(?:{self._field}))*+)?{margin}{comment}\n")
        field = re.compile(f"({self._field})(?:{gap}|\n)")
        special = re.compile(f"[{re.escape(self.quotes + self.comment)}]" if self.quotes + self.comment else "(?!)")
        start, line = 0, first_line
        while start < len(content):
            end = content.index("\n", start)
            if not special.search(text := content[start:end]):
                plain = text.split(self.sep) if self.sep else re.findall("[^ \t]+", text)
                yield Record(line, plain if text.strip(" ") else [])
            elif found := record.match(content, start):
                text, end = found[1] or "", found.end() - 1
                if text.strip(" "):
                    yield Record(line, field.findall(text + "\n"))
            else:
                raise open_quote(line)
            start, line = end + 1, line + 1 + text.count("\n")

    def is_quoted(self, field: str) -> bool:
        return bool(self.quotes) and field.lstrip(" ").startswith(tuple(self.quotes))

    def unquoted(self, field: str) -> str:
        if not self.is_quoted(field):
            return field
        mark = field.lstrip(" ")[0]
        before, _, rest = field.partition(mark)
        inside, _, after = rest.rpartition(mark)
        if self.backslashes:
            return before + re.sub(rf"[\\{re.escape(mark)}]{re.escape(mark)}", mark, inside) + after
        return before + inside.replace(mark * 2, mark) + after


def no_lines(skip: int) -> DataError:
    where = " below the skipped lines" if skip else ""
    return DataError(f"no lines available in input: the file is empty{where}")


def open_quote(line: int) -> DataError:
    return DataError(
        f"a quote in line {line} is not closed at the end of its field, so it would swallow other rows: close the "
        'quote, or pass quote=""'
    )
