"""Grids and text as Markdown, LaTeX and HTML. tabulate lays out the tables; every name stays plain text in them."""

import html
import re
from collections.abc import Callable
from typing import Any

from rstep.printing.blocks import ConsoleText, Footnote, Grid, Indented

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]")
_MARKDOWN = str.maketrans(
    {mark: "\\" + mark for mark in "\\`*_[]|$~^@'\""} | {"<": "&lt;", ">": "&gt;", "&": "&amp;", "\n": "<br>"}
)
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # At the start of a row, the line break before would swallow these.
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "\n": " ",
    }
)
_INDENTS = {"pipe": "&emsp;", "unsafehtml": "&emsp;", "latex_raw": r"\quad "}
# MathJax 2 and MathJax 3 leave these classes alone.
_HTML_CLASSES = ("rstep", "tex2jax_ignore", "mathjax_ignore")


def _visible(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], re.sub(r"\r\n?", "\n", text).replace("\t", " "))


def markdown_escaped(text: str) -> str:
    return re.sub("(?<=-)-", r"\\-", _visible(text).translate(_MARKDOWN))  # Pandoc makes dashes and curly quotes.


def latex_escaped(text: str) -> str:
    return re.sub(r"([-,])(?=\1)", r"\1{}", _visible(text).translate(_LATEX))  # Doubled, these are ligatures.


def html_escaped(text: str) -> str:
    """Escape text for HTML. Each dollar gets an element of its own, since mathematics cannot span elements."""
    return html.escape(_visible(text)).replace("$", "<span>$</span>").replace("\n", "<br>")


def _has_header(grid: Grid, wanted: bool) -> bool:
    """Tell whether a table gets a header.

    A vector's column has no name. Without rows a header stays, or tabulate would give no table at all.
    """
    return (wanted and any(grid.headers)) or not grid.rows


def _tabulated(grid: Grid, style: str, escaped: Callable[[str], str], index: bool, header: bool) -> str:
    from tabulate import tabulate

    columns, headers, sides = [*grid.columns], [*grid.headers], []
    if index:
        columns, headers, sides = [list(grid.rows), *columns], ["", *headers], ["left"]
    is_text = [any(isinstance(cell, ConsoleText) for cell in column) for column in grid.columns]
    sides += ["left" if text else "right" for text in is_text]

    def marked_up(cell: str) -> str:
        if isinstance(cell, Indented):
            return _INDENTS[style] + escaped(cell)
        return escaped(cell.plain if isinstance(cell, ConsoleText) else cell.strip())

    rows = [list(map(marked_up, row)) for row in zip(*columns, strict=True)]
    labels = [escaped(label) for label in headers] if header else []
    if not header and style == "pipe":
        labels = [""] * len(headers)  # Markdown has no table without a header row.
    return tabulate(rows, labels, style, disable_numparse=True, colalign=sides if rows else None)


def markdown_table(grid: Grid, index: bool, header: bool) -> str:
    return _tabulated(grid, "pipe", markdown_escaped, index, header)


def markdown_text(text: str) -> str:
    if isinstance(text, Footnote):
        return markdown_escaped(text)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"


def latex_table(
    grid: Grid, index: bool, header: bool, escape: bool, column_format: str | None, long_title: str | None
) -> str:
    """Return a `tabular`, or with a `long_title`, even an empty one, a `longtable` that starts with it."""
    header = _has_header(grid, header)
    first, *body, _ = _tabulated(grid, "latex_raw", latex_escaped if escape else str, index, header).split("\n")
    sides = first.removeprefix(r"\begin{tabular}{")[:-1] if grid.rows else "l" * (index + len(grid.headers))
    environment = "tabular" if long_title is None else "longtable"
    if long_title is not None:
        head_lines = 3 if header else 1
        head, body = body[:head_lines], body[head_lines:]
        title = [rf"{long_title} \\"] if long_title else []
        body = [*title, *head, r"\endfirsthead", *head, r"\endhead", *body]
    return "\n".join([rf"\begin{{{environment}}}{{{column_format or sides}}}", *body, rf"\end{{{environment}}}"])


def latex_text(text: str) -> str:
    """Return text as a LaTeX paragraph. `verbatim` would not do, as a name could end it."""
    if isinstance(text, Footnote):
        notes = "\\\\\n".join(map(latex_escaped, text.split("\n")))
        return "\\begin{flushleft}\\footnotesize\n" + notes + "\n\\end{flushleft}"
    lines = (r"\mbox{}" + latex_escaped(line.expandtabs().rstrip()).replace(" ", "\\ ") for line in text.split("\n"))
    return "\\begin{flushleft}\\ttfamily\\small\n" + "\\\\\n".join(lines) + "\n\\end{flushleft}"


def html_table(grid: Grid, index: bool, header: bool, escape: bool, classes: list[str], **attributes: Any) -> str:
    table = _tabulated(grid, "unsafehtml", html_escaped if escape else str, index, _has_header(grid, header))
    attributes = {"class": " ".join([*_HTML_CLASSES, *classes]), **attributes}
    listed = "".join(f' {name}="{html.escape(str(value))}"' for name, value in attributes.items() if value is not None)
    # Notebooks align cells to the right unless told otherwise.
    table = re.sub("<(t[dh])>", r'<\1 style="text-align: left;">', table)
    return f"<table{listed}>" + table.removeprefix("<table>")


def html_text(text: str) -> str:
    if isinstance(text, Footnote):
        return f'<p class="{" ".join(_HTML_CLASSES)}"><small>{html_escaped(text)}</small></p>'
    return f'<pre class="{" ".join(_HTML_CLASSES)}">{html.escape(text)}</pre>'
