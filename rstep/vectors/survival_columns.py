"""Columns that hold survival times, as after R's `d$y <- Surv(time, status)`. Only formulas read them."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer

from rstep.errors import DataError
from rstep.numerics.arrays import Floats
from rstep.storing import stored


@stored
class SurvivalDtype(ExtensionDtype):
    name = "Surv"
    type = tuple

    @classmethod
    def construct_array_type(cls) -> Any:
        return SurvivalColumn


@stored
class SurvivalColumn(ExtensionArray):
    """A matrix of times and status, of which each row is one cell. A cell is missing if any part of it is."""

    def __init__(self, rows: Floats, parts: Sequence[str]) -> None:
        self.rows, self.parts = rows, tuple(parts)

    @classmethod
    def _from_sequence(cls, scalars: Any, *, dtype: Any = None, copy: bool = False) -> Self:
        if not isinstance(scalars, cls):
            raise DataError("a column of survival times cannot be made of other values: use Surv")
        return scalars.copy()

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[Self]) -> Self:
        return cls(np.concatenate([one.rows for one in to_concat]), to_concat[0].parts)

    @property
    def dtype(self) -> SurvivalDtype:
        return SurvivalDtype()

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes

    def __len__(self) -> int:
        return len(self.rows)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.fromiter(map(tuple, self.rows.tolist()), object, len(self))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer):
            return tuple(self.rows[key].tolist())
        return type(self)(self.rows[check_array_indexer(self, key)], self.parts)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, SurvivalColumn) or other.rows.shape != self.rows.shape:
            return np.zeros(len(self), bool)
        return np.all(self.rows == other.rows, axis=1)

    def isna(self) -> np.ndarray:
        return np.any(np.isnan(self.rows), axis=1)

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> Self:
        return type(self)(take(self.rows, indices, axis=0, allow_fill=allow_fill, fill_value=np.nan), self.parts)

    def copy(self) -> Self:
        return type(self)(self.rows.copy(), self.parts)


def is_survival_column(x: Any) -> bool:
    return isinstance(getattr(x, "dtype", None), SurvivalDtype)
