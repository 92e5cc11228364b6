"""Columns that hold a list. They have a dtype of their own, as one of objects could be text or a matrix's rows."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype
from pandas.api.indexers import check_array_indexer

from rstep.storing import stored


@stored
class ListDtype(ExtensionDtype):
    name = "r_list"
    type = object
    na_value = None

    @classmethod
    def construct_array_type(cls) -> Any:
        return ListColumn


_DTYPE = ListDtype()


@stored
class ListColumn(ExtensionArray):
    """Any values, one for each row, which may have names. None is R's NULL, and is missing to pandas."""

    def __init__(self, cells: Iterable[Any], names: Iterable[str | None] | None = None) -> None:
        self.cells = np.fromiter(cells, object)
        self.names = None if names is None else np.fromiter(names, object)

    @classmethod
    def _from_sequence(cls, scalars: Iterable[Any], *, dtype: Any = None, copy: bool = False) -> Self:
        return cls(scalars, getattr(scalars, "names", None))

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[Self]) -> Self:
        cells = (cell for part in to_concat for cell in part.cells)
        if all(part.names is None for part in to_concat):
            return cls(cells)
        return cls(cells, (name for part in to_concat for name in part.r_names() or [""] * len(part)))

    @property
    def dtype(self) -> ListDtype:
        return _DTYPE

    @property
    def nbytes(self) -> int:
        return self.cells.nbytes

    def __len__(self) -> int:
        return len(self.cells)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.cells.copy()

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer):
            return self.cells[key]
        key = check_array_indexer(self, key)
        return type(self)(self.cells[key], None if self.names is None else self.names[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.cells[check_array_indexer(self, key)] = value.cells if isinstance(value, ListColumn) else value

    def isna(self) -> np.ndarray:
        return np.fromiter((cell is None for cell in self.cells), bool)

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> Self:
        places = np.asarray(indices, dtype=np.intp)
        if not allow_fill:
            return self[places]
        return self._concat_same_type([self, type(self)([None])])[places]

    def copy(self) -> Self:
        return type(self)(self.cells, self.names)

    def r_names(self) -> list[str] | None:
        return None if self.names is None else list(self.names)

    def _formatter(self, boxed: bool = False) -> Any:
        return lambda cell: f"<{type(cell).__name__}>"


def is_list_column(x: Any) -> bool:
    return isinstance(x, pd.Series) and type(x.dtype) is ListDtype
