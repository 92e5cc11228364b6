"""Splitting a table with Arrow, which is far faster, where it is sure to find the fields that `fields.py` would."""

import pyarrow as pa
import pyarrow.compute as pc

from rstep.files.fields import Dialect


def plain_columns(content: str, dialect: Dialect, width: int, may_span_lines: bool = False) -> list[pa.Array] | None:
    """Return the unquoted fields of each column, without the empty lines.

    Return None if a line has another width, a comment, or a quote that takes R's rules to understand.
    """
    from pyarrow import csv  # Only a file's reader needs it.

    marks = dialect.sep + dialect.quotes + dialect.comment
    if not marks.isascii() or len(set(marks + "\n")) <= len(marks) or content.startswith("\ufeff"):
        return None
    quote = '"' if '"' in dialect.quotes else dialect.quotes[:1]
    text = pa.scalar(content, pa.large_string())
    has_marks = any(mark in content for mark in dialect.quotes + dialect.comment)
    if not dialect.sep and not has_marks:  # Its columns may be aligned.
        text = pc.replace_substring_regex(text, "[ \t]{2,}|\t", " ")
        text = pc.ascii_ltrim(pc.replace_substring_regex(text, " \n ?|\n ", "\n"), " ")
    elif has_marks and not pc.match_substring_regex(text, _plain_table(dialect, quote, may_span_lines)).as_py():
        return None
    names = [str(place) for place in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(text.as_buffer()),
            csv.ReadOptions(column_names=names),
            csv.ParseOptions(
                delimiter=dialect.sep or " ", quote_char=quote or False, newlines_in_values=may_span_lines
            ),
            csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _plain_table(dialect: Dialect, quote: str, may_span_lines: bool) -> str:
    """Return the pattern of lines whose fields are each wholly in this kind of quote, or begin with no quote."""
    gap, ends = _escaped(dialect.sep or " "), _escaped((dialect.sep or " \t") + dialect.comment + "\n")
    unquoted = f"[^ {ends}{_escaped(dialect.quotes)}][^{ends}]*"
    if dialect.sep:
        unquoted = f"(?:{unquoted})?" if dialect.sep == " " else f" *(?:{unquoted})?"
    q = _escaped(quote)
    barred = _escaped(("\\" if dialect.backslashes else "") + ("" if may_span_lines else "\n"))
    field = rf"(?:{q}(?:[^{q}{barred}]|{q}{q})*{q}|{unquoted})" if quote else unquoted
    return rf"^(?:(?:{field}(?:{gap}{field})*)?\n)*$"


def _escaped(marks: str) -> str:
    return "".join(rf"\x{ord(mark):02x}" for mark in marks)
