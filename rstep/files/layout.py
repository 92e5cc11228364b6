"""Finding the table in a text: its separator, any title above it, and rows that an open quote has joined."""

import csv
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

from rstep.errors import DataError
from rstep.files.fields import Dialect, Record, open_quote
from rstep.vectors.number_text import is_gap, is_numeral

_SAMPLE = 200  # Records
_SEPARATORS = ",;\t|"


class Shape:
    """What the first records say of a table. Its later half stands for the data."""

    def __init__(self, records: list[Record], dialect: Dialect) -> None:
        self.records = [record for record in records[: 2 * _SAMPLE] if is_filled(record)][:_SAMPLE]
        self.dialect = dialect
        self.rows = [[dialect.unquoted(field).strip() for field in record.fields] for record in self.records]
        later = self.rows[len(self.rows) // 2 :]
        self.width = max(Counter(map(len, later)).items(), key=lambda pair: pair[::-1], default=(0,))[0]
        columns = [[row[i] for row in later if i < len(row) and row[i]] for i in range(self.width)]
        self.filled = sum(map(bool, columns))
        counts = [(sum(map(is_numeral, cells)), sum(not is_gap(cell) for cell in cells)) for cells in columns]
        self.numeric = [i for i, (numerals, present) in enumerate(counts) if numerals > present / 2]

    def title_length(self) -> int:
        """Return how many of the records stand above the header."""
        counts = [sum(map(bool, row)) for row in self.rows]
        for place in range(1, min(len(self.rows) - 1, 30)):
            is_apart = self.records[place].line > self.records[place - 1].line + 1
            could_be_header = counts[place - 1] >= self.filled - (not self.rows[place - 1][0])
            # Between spaces, a title may have any number of words.
            if could_be_header and (self.dialect.sep or (counts[place - 1] == self.filled and not is_apart)):
                break
            row = self.rows[place]
            if len(row) >= self.width - 1 and counts[place] >= self.filled - (not row[0]) and counts[place] > 1:
                words = [
                    i < len(row) and not (is_numeral(row[i]) or is_gap(row[i])) for i in self.numeric if row[0] or i
                ]
                is_clear = max(counts[:place]) == 1 and self.filled > 2
                if (words and all(words)) or (is_clear and (is_apart or any(words) or not self.numeric)):
                    return place
        return 0

    def is_table(self, title: int) -> bool:
        """Return whether the header and the rows have several fields each, and nearly all rows have as many."""
        header, *rows = self.rows[title:] or [[]]
        alike = sum(len(row) == self.width for row in rows)
        return min(len(header), self.width) > 1 and abs(self.width - len(header)) <= 1 and alike >= 0.8 * len(rows)

    def holds_rows(self, record: Record) -> bool:
        """Return whether each line of a record that has several would be a row of the table without its quotes."""
        sep = self.dialect.sep
        lines = [line.split(sep or None) for line in (sep or " ").join(record.fields).split("\n") if line.strip()]
        if sum(len(line) == self.width for line in lines) < max(2, 0.8 * len(lines)):
            return False
        if not self.numeric:  # Then only a writer that quotes all text is trusted.
            return not all(map(self.dialect.is_quoted, self.records[0].fields))
        cells = [line[i].strip(" " + self.dialect.quotes) for line in lines for i in self.numeric if i < len(line)]
        return all(is_numeral(cell) or is_gap(cell) for cell in cells)


def is_filled(record: Record) -> bool:
    """Return whether the record holds anything. Spreadsheets write an empty row as a run of separators."""
    return "".join(record.fields).strip() != "" and record.fields != ['""']


def with_separator(content: str, usual: Dialect, has_header: bool, dec: str) -> Dialect:
    """Return the usual dialect, unless another separator makes a table with more numbers or less title."""
    lines = content[:100_000].split("\n", _SAMPLE)[:-1]
    below_any_title = "\n".join(lines[len(lines) // 3 :][:20])
    dialects = [usual]
    for mark in (mark for mark in _SEPARATORS if mark not in (usual.sep, dec) and mark in below_any_title):
        with suppress(csv.Error):  # Asked of all at once, it would name only the comma, even a decimal one.
            dialects.append(replace(usual, sep=csv.Sniffer().sniff(below_any_title, mark).delimiter))
    tables = [table for dialect in dialects if len(dialects) > 1 and (table := _table(content, dialect, has_header))]
    if not tables:
        return usual
    best = max(tables, key=lambda table: table.merit)
    if rivals := [table.dialect for table in tables if table.merit == best.merit and table.rows != best.rows]:
        raise DataError(
            f"the file is a table both with sep={best.dialect.sep!r} and with sep={rivals[0].sep!r}: pass the one "
            "that is meant"
        )
    return best.dialect


class _Table(NamedTuple):
    dialect: Dialect
    merit: tuple[float, bool, int]
    rows: list[list[str]]


def _table(content: str, dialect: Dialect, has_header: bool) -> _Table | None:
    try:
        shape = Shape(*_records(content, dialect, 1, 2 * _SAMPLE))
    except DataError:
        return None
    if not shape.is_table(title := shape.title_length() if has_header else 0):
        return None
    merit = len(shape.numeric) / max(shape.filled, 1), len(shape.rows[title]) <= shape.width, -shape.records[title].line
    return _Table(dialect, merit, shape.rows[title:])


def table_records(content: str, dialect: Dialect, first_line: int, most_rows: int) -> tuple[list[Record], Shape]:
    """Split the text into records, and find their shape. Refuse an open quote that has joined rows.

    With a positive `most_rows`, it reads only enough for so many rows and what stands above them.
    """
    records, dialect = _records(content, dialect, first_line, 2 * most_rows + _SAMPLE if most_rows > 0 else None)
    shape = Shape(records, dialect)
    for record, following in zip_longest(records, records[1:]):
        may_span_lines = following is None or following.line > record.line + 1
        if may_span_lines and any("\n" in field for field in record.fields) and shape.holds_rows(record):
            raise open_quote(record.line)
    return records, shape


def may_escape_quotes(content: str, dialect: Dialect) -> bool:
    return "\\" in content and any("\\" + mark in content for mark in dialect.quotes)


def _records(content: str, dialect: Dialect, first_line: int, most: int | None) -> tuple[list[Record], Dialect]:
    """Return the records, and the dialect whose way of escaping quotes makes them most regular.

    write.csv doubles a quote within quotes and write.table puts a backslash before it, whatever the separator.
    """
    ways = [dialect]
    if may_escape_quotes(content, dialect):
        ways = [replace(dialect, backslashes=not dialect.sep), replace(dialect, backslashes=bool(dialect.sep))]
    readings, errors = [], []
    for way in ways:
        try:
            readings.append((list(islice(way.records(content, first_line), most)), way))
        except DataError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return min(readings, key=lambda reading: len({len(record.fields) for record in reading[0][1:] if record.fields}))
