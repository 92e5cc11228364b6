"""pls's arrays of three dimensions. With one response the second has one entry, so they are held without it."""

from collections.abc import Sequence
from typing import Any, ClassVar

import pandas as pd

from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block, Grid, RowLabels
from rstep.printing.results import Matrix, NamedVector
from rstep.printing.values import cells
from rstep.vectors.kinds import spelled_out


def size_labels(sizes: Sequence[int]) -> list[str]:
    return [f"{size} comps" if size else "(Intercept)" for size in sizes]


def component_labels(numbers: Sequence[int]) -> list[str]:
    return [f"Comp {number}" for number in numbers]


def _slice_blocks(values: Any, rows: RowLabels, response: str, title: str, titles: Any = None) -> list[Block]:
    return [f", , {title}\n", Grid(rows, [response], [cells(values)], titles=titles), ""]


class ComponentSlice(NamedVector):
    """The values for one number of components."""

    _metadata: ClassVar[list[str]] = ["_name", "response", "title"]
    response = title = ""

    @property
    def r_index(self) -> pd.Index:
        return self.index

    def _blocks(self) -> list[Block]:
        return _slice_blocks(self, self.index, self.response, self.title)


class ComponentSlices(Matrix):
    """The values for several numbers of components, with a column for each."""

    _is_one_table = False
    _metadata: ClassVar[list[str]] = ["response", "has_titles"]
    response, has_titles = "", False

    @property
    def r_index(self) -> pd.Index:
        return self.index

    def _body(self) -> list[Block]:
        prefix, titles = ("model = ", ("estimate", "response")) if self.has_titles else ("", None)
        return [
            block
            for title, column in self.items()
            for block in _slice_blocks(column, self.index, self.response, f"{prefix}{title}", titles)
        ]


def sliced(values: Floats, rows: Any, response: str, titles: list[str]) -> pd.Series | pd.DataFrame:
    """Return a Series for one column, and otherwise a frame."""
    result: Any
    if len(titles) == 1:
        result = ComponentSlice(values[:, 0], spelled_out(pd.Index(rows)))
        result.title = titles[0]
    else:
        result = ComponentSlices(values, spelled_out(pd.Index(rows)), titles)
    result.response = response
    return result
