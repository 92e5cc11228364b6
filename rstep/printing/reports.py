"""From a result's blocks: its text, its reports in Markdown, LaTeX and HTML, and its display in notebooks."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from rstep.arguments import as_list, flag, one_of, whole_number
from rstep.console import printable
from rstep.errors import RStepError, did_you_mean, plural, quoted
from rstep.printing import layout, markup
from rstep.printing.blocks import Block, ConsoleText, Grid, expanded
from rstep.printing.labels import index_labels

_MOST_SHOWN = 120  # Rows or columns in a notebook: enough for a whole glmnet path
_SHOWN_AT_EACH_END = 10
_MOST_ACROSS = 6  # A short vector within a larger result stays on its side, as R prints it.
Header = bool | Sequence[str]
_Part = str | Grid


class Reportable:
    """A result that prints as in R. A subclass writes `_blocks`. The reports take pandas' arguments."""

    _is_one_table: ClassVar[bool] = False

    def _blocks(self) -> list[Block]:
        """Return what prints. It is asked for each time, so it follows the options then in force."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return layout.as_text(self._blocks())

    def __str__(self) -> str:
        return printable(self.__repr__)

    def _report_blocks(self, whole: bool) -> list[_Part]:
        blocks = _for_report(expanded(self._blocks(), whole))
        return blocks if self._is_one_table else [_across(block) for block in blocks]

    def _report_parts(self, notes: bool | None, columns: Any, header: Header, unknown: dict[str, Any]) -> list[_Part]:
        if unknown:
            raise RStepError(
                f"unused argument {quoted(unknown)}: reports have R's cells, which options(digits=) changes. For "
                "pandas' own formats, call the method on a plain .copy() of the table"
            )
        blocks = self._report_blocks(whole=True)
        if not flag("notes", not self._is_one_table if notes is None else notes):
            grids = [block for block in blocks if isinstance(block, Grid)]
            blocks = [*([grid for grid in grids if not grid.is_vector] or grids)]
            blocks = blocks[:1] if self._is_one_table else blocks  # The rest are attributes.
            if not blocks:
                raise RStepError("this result has no table, only text: leave out notes=False")
        if columns is None and not isinstance(header, Iterable):
            return blocks
        if sum(isinstance(block, Grid) for block in blocks) != 1:
            raise RStepError("'columns' and a list for 'header' need a result with one table: try notes=False")
        return [_narrowed(block, columns, header) if isinstance(block, Grid) else block for block in blocks]

    def to_markdown(
        self,
        buf: Any = None,
        *,
        mode: str = "wt",
        columns: Sequence[str] | None = None,
        header: Header = True,
        index: bool = True,
        notes: bool | None = None,
        tablefmt: str = "pipe",
        **unknown: Any,
    ) -> str | None:
        """Return the printed cells as a Markdown table, or write that to the path or file `buf`.

        columns: those to keep. Stars stay with their p-values.
        header: False for no column names, or a list of other names.
        index: whether to show the row names.
        notes: whether to include the text round the tables. By default a table has none, and other results do.
        """
        one_of("tablefmt", tablefmt, ["pipe"])
        shown, blocks = _labels_shown(index, header), self._report_parts(notes, columns, header, unknown)
        text = _joined(blocks, lambda grid: markup.markdown_table(grid, *shown), markup.markdown_text)
        return _delivered(text, buf, "utf-8", one_of("mode", mode, ("wt", "at", "xt")))

    def to_latex(
        self,
        buf: Any = None,
        *,
        columns: Sequence[str] | None = None,
        header: Header = True,
        index: bool = True,
        notes: bool | None = None,
        column_format: str | None = None,
        longtable: bool = False,
        escape: bool = True,
        encoding: str = "utf-8",
        caption: str | None = None,
        label: str | None = None,
        position: str | None = None,
        **unknown: Any,
    ) -> str | None:
        """Return the printed cells as a LaTeX `tabular`, which needs no package.

        See `to_markdown` for shared arguments. caption, label, position: any of these makes it a floating `table`.
        longtable: let it run over pages, with the longtable package.
        escape: False passes the cells, names and caption to LaTeX as they are.
        """
        shown, blocks = _labels_shown(index, header), self._report_parts(notes, columns, header, unknown)
        escape, longtable = flag("escape", escape), flag("longtable", longtable)
        title = "" if caption is None else _text("caption", caption, "(?s).*", "one string")
        title = title and rf"\caption{{{markup.latex_escaped(title) if escape else title}}}"
        if label is not None:
            title += r"\label{" + _text("label", label, r"[^\\{}%#~\n]+", "a name such as tab:fit") + "}"
        if position is not None:
            _text("position", position, "[htbpH!]+", 'a placement such as "htbp"')
        if longtable and position:
            raise RStepError("a longtable does not float: leave out 'position'")
        titles = iter([title])  # Only the first of several long tables has it.

        def table(grid: Grid) -> str:
            return markup.latex_table(grid, *shown, escape, column_format, next(titles, "") if longtable else None)

        text = _joined(blocks, table, markup.latex_text)
        if not longtable and (title or position):
            opening = r"\begin{table}" + (f"[{position}]" if position else "")
            text = "\n".join(filter(None, [opening, r"\centering", title, text, r"\end{table}"]))
        return _delivered(text, buf, encoding)

    def to_html(
        self,
        buf: Any = None,
        *,
        columns: Sequence[str] | None = None,
        header: Header = True,
        index: bool = True,
        notes: bool | None = None,
        classes: str | Sequence[str] | None = None,
        escape: bool = True,
        border: int | None = None,
        table_id: str | None = None,
        encoding: str = "utf-8",
        **unknown: Any,
    ) -> str | None:
        """Return the printed cells as an HTML table. See `to_markdown` for shared arguments.

        classes, border, table_id: attributes of the table. Of several tables, the first gets the id.
        escape: False passes the cells and names on as HTML.
        """
        shown, blocks = _labels_shown(index, header), self._report_parts(notes, columns, header, unknown)
        names = [classes] if isinstance(classes, str) else list(classes or ())
        escape = flag("escape", escape)
        border = None if border is None else whole_number("border", border, 0)
        ids = iter([table_id])  # Only the first of several tables has it.

        def table(grid: Grid) -> str:
            return markup.html_table(grid, *shown, escape, names, id=next(ids, None), border=border)

        return _delivered(_joined(blocks, table, markup.html_text), buf, encoding)

    def _repr_html_(self) -> str | None:
        if not pd.get_option("display.notebook_repr_html"):
            return None
        blocks = [part for block in self._report_blocks(whole=False) for part in _abridged(block)]
        return _joined(blocks, lambda grid: markup.html_table(grid, True, True, True, []), markup.html_text)


def _plain(text: str) -> str:
    return text.plain if isinstance(text, ConsoleText) else text


def _for_report(blocks: list[_Part]) -> list[_Part]:
    """Return the tables under a report's labels, and each run of lines between them as one text."""
    parts: list[_Part] = []
    for block in blocks:
        if isinstance(block, str):
            earlier = parts.pop() if parts and isinstance(parts[-1], str) else ""
            parts.append(f"{earlier}\n{_plain(block)}")
        elif len(block.rows) or block.headers:
            rows = index_labels(block.rows) if isinstance(block.rows, pd.Index) else block.rows
            parts += [replace(block, rows=[_plain(row).strip() for row in rows], headers=[*map(_plain, block.headers)])]
    return list(filter(None, (part.strip("\n").rstrip() if isinstance(part, str) else part for part in parts)))


def _labels_shown(index: bool, header: Header) -> tuple[bool, bool]:
    return flag("index", index), isinstance(header, Iterable) or flag("header", header)


def _text(argument: str, value: object, pattern: str, described: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise RStepError(f"'{argument}' must be {described}, not {value!r}")
    return value


def _joined(blocks: Iterable[_Part], table: Callable[[Grid], str], text: Callable[[str], str]) -> str:
    return "\n\n".join(text(block) if isinstance(block, str) else table(block) for block in blocks)


def _delivered(text: str, buf: Any, encoding: str, mode: str = "wt") -> str | None:
    if buf is None:
        return text
    if isinstance(buf, str | os.PathLike):
        try:
            content = f"{text}\n".encode(encoding)  # Before opening, so that a failure leaves the file as it was
            with Path(buf).expanduser().open(mode[0] + "b") as file:
                if file.tell():
                    file.write(b"\n")  # Without a blank line, two tables would run together.
                file.write(content)
        except (OSError, UnicodeError, LookupError) as error:
            raise RStepError(f"cannot write the file: {error}") from None
    elif hasattr(buf, "write"):
        buf.write(f"{text}\n")
    else:
        raise RStepError(f"'buf' must be a path or an open text file, not a {type(buf).__name__}")
    return None


def _across(block: _Part) -> _Part:
    if isinstance(block, str) or not block.is_vector or len(block.rows) > _MOST_ACROSS:
        return block
    return Grid([""], list(block.rows), [[cell] for cell in block.columns[0]], is_vector=True)


def _narrowed(grid: Grid, columns: Any, header: Header) -> Grid:
    """Keep only the `columns`, under the names in `header`. The column of stars has no name, and goes with the last."""
    starred = len(grid.headers) > 1 and not grid.headers[-1] and re.match(r"Pr?\(", grid.headers[-2])
    names = grid.headers[:-1] if starred else grid.headers
    wanted = [] if columns is None else [str(name) for name in as_list(columns)]
    if absent := [name for name in wanted if name not in names]:
        raise RStepError(f"there is no column {quoted(absent)} among {quoted(names)}.{did_you_mean(absent[0], names)}")
    places = list(range(len(names))) if columns is None else [names.index(name) for name in wanted]
    labels = [str(name) for name in header] if isinstance(header, Iterable) else [names[place] for place in places]
    if isinstance(header, str) or len(labels) != len(places) or not places:
        raise RStepError(f"'header' must be a list of {len(places)} names, and there must be a column to show")
    if starred and len(names) - 1 in places:
        after = places.index(len(names) - 1) + 1
        places.insert(after, len(names))
        labels.insert(after, "")
    return replace(grid, headers=labels, columns=[grid.columns[place] for place in places])


def _abridged(block: _Part) -> list[_Part]:
    """Return the ends of a table that is too large for a notebook, and a line that says so."""
    if isinstance(block, str) or max(len(block.rows), len(block.headers)) <= _MOST_SHOWN:
        return [block]

    def ends(items: Any, gap: Any) -> Any:
        return items if len(items) <= _MOST_SHOWN else [*items[:_SHOWN_AT_EACH_END], gap, *items[-_SHOWN_AT_EACH_END:]]

    columns = [ends(column, "...") for column in ends(block.columns, ["..."] * len(block.rows))]
    shown = Grid(ends(block.rows, "..."), ends(block.headers, "..."), columns)
    return [shown, f"{len(block.rows):,} rows, {len(block.headers):,} {plural('column', len(block.headers))}"]
