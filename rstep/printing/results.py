"""Ordinary Python and pandas objects whose repr is R's text. What is derived from one is plain."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rstep.console import printable
from rstep.language.names import make_names
from rstep.printing import coefficients, layout, values
from rstep.printing.blocks import Block, ConsoleText, Grid, RowLabels
from rstep.printing.labels import row_names
from rstep.printing.reports import Reportable
from rstep.printing.values import attribute_blocks, cells, frame_block, list_blocks, value_blocks, vector_block
from rstep.vectors.by_row import ByRow
from rstep.vectors.kinds import MATRIX, are_row_numbers, is_automatic, spelled_out
from rstep.vectors.labels import object_index
from rstep.vectors.pandas_storage import listed, renamed
from rstep.vectors.shortcuts import picked_columns

_BROOM_NAMES = {
    **dict.fromkeys(("F", "F value", "Chisq", "LR Chisq"), "statistic"),
    **dict.fromkeys(("Pr(>F)", "Pr(>Chi)", "Pr(>Chisq)", "Pr(>|Chi|)"), "p.value"),
    **dict.fromkeys(("Sum Sq", "Sum of Sq"), "sumsq"),
    **dict.fromkeys(("Res.Df", "Resid. Df"), "df.residual"),
    "Df": "df",
    "Mean Sq": "meansq",
    "RSS": "rss",
    "Deviance": "deviance",
    "Resid. Dev": "residual.deviance",
    "loglik": "logLik",
}


def size_index(sizes: Iterable[int]) -> pd.Index:
    """Return the index of a table by size.

    Its name keeps it from being taken for rows that pandas has numbered from 0.
    """
    return pd.Index(np.fromiter(sizes, int), name="size")


def _as_printed(index: pd.Index) -> pd.Index:
    """Return labels for rstep.base that print as these stand. It takes bare integers to count from 0."""
    if are_row_numbers(index):
        return index if is_automatic(index) else index - 1
    return object_index(map(str, listed(index)))


class NamedVector(Reportable, pd.Series):
    """A named vector of R's."""

    _is_one_table = True

    @property
    def _constructor(self) -> type:
        return pd.Series

    @property
    def r_index(self) -> pd.Index:
        return _as_printed(self.index)

    def _names(self) -> RowLabels:
        return [str(label) for label in self.index]

    def _blocks(self) -> list[Block]:
        return [vector_block(self.to_numpy(), self._names()), *attribute_blocks(self.attrs)]

    def _report_blocks(self, whole: bool) -> list[str | Grid]:
        blocks = super()._report_blocks(whole)
        if any(isinstance(block, Grid) for block in blocks):
            return blocks
        return [Grid.vector([str(label) for label in self.index], cells(self))]  # R prints it without names.


class NumberedVector(NamedVector):
    """A vector without names. Its index counts from 1, as R does."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **{"name": "", **keywords})  # What is derived from it has no names either.

    def _blocks(self) -> list[Block]:
        return [vector_block(self.to_numpy())]


class RowVector(NamedVector):
    """A vector with one value per row of the data.

    The data's index gives names to it and to what is derived from it.
    """

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        if isinstance(self.index, pd.RangeIndex):
            self.index: pd.Index = spelled_out(self.index)

    @property
    def r_index(self) -> pd.Index:
        return self.index

    def _names(self) -> RowLabels:
        return self.index


def _reflected(name: str) -> Any:
    return lambda self, other: getattr(pd.Series, name)(self, other)


# Python asks a subclass first if it has reflected operators of its own. So `column - fitted` has the fit's index.
for _name in ("__radd__", "__rsub__", "__rmul__", "__rtruediv__", "__rpow__"):
    setattr(RowVector, _name, _reflected(_name))


class Table(Reportable, pd.DataFrame):
    """A data frame of R's, or a Matrix. `attrs` holds what R prints as its attributes."""

    _is_one_table = True

    @property
    def _constructor(self) -> type:
        return pd.DataFrame

    @classmethod
    def with_attributes(cls, frame: pd.DataFrame, **attributes: Any) -> Self:
        table = cls(frame)
        table.attrs = attributes
        return table

    @property
    def r_index(self) -> pd.Index:
        return _as_printed(self.index)

    def _row_labels(self) -> RowLabels:
        return [str(label) for label in self.index]

    def _column_labels(self) -> list[str]:
        return [str(label) for label in self.columns]

    def _body(self) -> list[Block]:
        return [frame_block(self, self._row_labels(), self._column_labels())]

    def _blocks(self) -> list[Block]:
        return self._body() + attribute_blocks(self.attrs)


class Matrix(Table, ByRow):
    """A matrix of R's. The empty name of its columns marks it, and what is derived from it, as one."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.columns: pd.Index = renamed(self.columns, MATRIX)

    _constructor = ByRow._constructor


class RowTable(Table):
    """A table with one row per row of the data, under the data's index."""

    @property
    def r_index(self) -> pd.Index:
        """The labels of the rows. A matrix has the data's row numbers as names."""
        if self.index.name is not None:
            return pd.Index(row_names(self.index), dtype=object)
        return spelled_out(self.index) if self.columns.name == MATRIX else self.index

    def _row_labels(self) -> RowLabels:
        return self.index


class RowMatrix(Matrix, RowTable):
    """A matrix with one row per row of the data. The data's index names its rows and those of what is derived."""

    _has_row_names = True

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        if self._has_row_names and isinstance(self.index, pd.RangeIndex):
            self.index: pd.Index = spelled_out(self.index)

    def __getitem__(self, key: Any) -> Any:
        """Pick columns. Loops take x[beta.index] for each model, which costs pandas more than a small fit."""
        picked = picked_columns(self, np.array(listed(key), dtype=object)) if type(key) is pd.Index else None
        return super().__getitem__(key) if picked is None else picked


class FrameWithMatrices(RowTable):
    """A data frame in which some runs of columns, `matrices`, were one matrix each in R."""

    _metadata: ClassVar[list[str]] = ["matrices"]
    matrices: tuple[range, ...] = ()

    def _body(self) -> list[Block]:
        return [frame_block(self, self._row_labels(), self._column_labels(), self.matrices)]


class PlainMatrix(Matrix):
    """A matrix that may lack row or column names. A numbered axis prints as [1,] or [,1]."""

    @property
    def r_index(self) -> pd.Index:
        return pd.RangeIndex(len(self)) if isinstance(self.index, pd.RangeIndex) else super().r_index

    def _row_labels(self) -> RowLabels:
        return layout.numbered_rows(len(self)) if isinstance(self.index, pd.RangeIndex) else super()._row_labels()

    def _column_labels(self) -> list[str]:
        numbered = isinstance(self.columns, pd.RangeIndex)
        return layout.numbered_columns(self.shape[1]) if numbered else super()._column_labels()


class ListMatrix(PlainMatrix):
    """A matrix of arbitrary objects."""

    def _body(self) -> list[Block]:
        columns = [[values.list_cell(value) for value in column] for _, column in self.items()]
        return [Grid(self._row_labels(), self._column_labels(), columns, right=False)]


class TextMatrix(Matrix):
    """A matrix of strings, which R prints in quotes."""

    def _body(self) -> list[Block]:
        columns = [cells(column, quote=True) for _, column in self.items()]
        return [Grid(self._row_labels(), self._column_labels(), columns, right=False)]


class RowTextMatrix(TextMatrix, RowTable):
    """A matrix of strings, with one row per row of the data."""


class SparseMatrix(Matrix):
    """A matrix of R's Matrix package, which prints a dot for zero. Here it is dense."""

    _metadata: ClassVar[list[str]] = ["kept_zeros"]
    kept_zeros: np.ndarray | bool = False  # Cells that print as numbers even if they are zero, as after rounding

    @property
    def filled(self) -> np.ndarray:
        return (self.to_numpy() != 0) | self.kept_zeros

    def _body(self) -> list[Block]:
        columns = []
        for (_, column), filled in zip(self.items(), self.filled.T, strict=True):
            texts = cells(column)
            units = len(re.split("[.e]", texts[0])[0])
            dot = ".".rjust(units)
            columns.append([text if value else dot.ljust(len(text)) for value, text in zip(filled, texts, strict=True)])
        labels = [ConsoleText.of(label, label if self.shape[1] < 10 else "") for label in self._column_labels()]
        heading = f'{len(self)} x {self.shape[1]} sparse Matrix of class "dgCMatrix"'
        return [heading, Grid(self._row_labels(), labels, columns)]


class DenseMatrix(Matrix):
    """What becomes of a sparse matrix when a function fills its empty cells."""

    def _body(self) -> list[Block]:
        return [f'{len(self)} x {self.shape[1]} Matrix of class "dgeMatrix"', *super()._body()]


class HeadedTable(Table):
    """A data frame under a heading, with blanks for NA."""

    _metadata: ClassVar[list[str]] = ["heading"]
    heading = ""

    @classmethod
    def of(cls, heading: str, rows: Iterable[object], columns: Mapping[str, Any]) -> Self:
        table = cls(dict(columns), index=list(rows))
        table.heading = heading
        return table

    def _body(self) -> list[Block]:
        columns = [["" if text.strip() == "NA" else text for text in cells(column)] for _, column in self.items()]
        return [self.heading, Grid(self._row_labels(), self._column_labels(), columns)]


class AnovaTable(HeadedTable):
    """A table of tests, rounded and starred."""

    def _body(self) -> list[Block]:
        if not all(dtype.kind in "iuf" for dtype in self.dtypes):  # The user has added a column.
            return super()._body()
        return [*filter(None, [self.heading]), *coefficients.anova_blocks(list(self._row_labels()), dict(self.items()))]

    def tidy(self) -> pd.DataFrame:
        """Return the table as broom's `tidy` does. Where models are compared, the term is the formula."""
        models = re.findall(r"Model +\d+: (.*)", self.heading.replace("\n    ", ""))
        terms = models if len(models) == len(self) else [str(label).strip() for label in self.index]
        names = [_BROOM_NAMES.get(name) or make_names([name])[0] for name in map(str, self.columns)]
        table = pd.DataFrame({"term": terms, **{name: self.iloc[:, j].to_numpy() for j, name in enumerate(names)}})
        # R counts in integers only in a sequential table, and for Cox models.
        is_sequential = self.heading.lstrip().startswith("Analysis of") and not models and "(Type" not in self.heading
        kind = "Int64" if is_sequential or "logLik" in table else "float64"
        return table.astype({name: kind for name in ("df", "df.residual") if name in table})

    def glance(self) -> pd.DataFrame:
        """Return what broom's `glance` does. Only a comparison of linear models has a row, which tells of the last."""
        if not {"rss", "df.residual"} <= set(table := self.tidy()):
            return pd.DataFrame()
        return pd.DataFrame({"deviance": table["rss"].array[-1:], "df.residual": table["df.residual"].array[-1:]})


class Strings(list[str]):
    """A character vector of R's."""

    def __str__(self) -> str:
        return printable(self.__repr__)

    def __repr__(self) -> str:
        return values.vector_text(pd.array(self, dtype=object))


class UnnamedList(Reportable, list[Any]):
    """A list of R's without names."""

    is_r_list = True

    def _blocks(self) -> list[Block]:
        return list_blocks((f"[[{number}]]", value_blocks(item)) for number, item in enumerate(self, 1))


class NamedList(Reportable):
    """A list of R's. Its parts are attributes, with underscores for R's dots, or items by either name."""

    is_r_list = True

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self._parts = dict(parts)
        vars(self).update({name.replace(".", "_"): value for name, value in parts.items()})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"no part called {name!r}: there are {[part for part in vars(self) if part[0] != '_']}")

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name.replace(".", "_")]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def _blocks(self) -> list[Block]:
        return value_blocks(self._parts)
