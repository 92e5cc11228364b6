"""A matrix of one column that combines with a vector by row, as in R.

pandas pairs a vector with a frame's columns, and NumPy crosses a column with it. Both give a wrong answer in silence.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from pandas.api.types import infer_dtype

from rstep.errors import DataError
from rstep.storing import stored
from rstep.vectors.conversion import to_vector
from rstep.vectors.frames import check_aligned
from rstep.vectors.pandas_storage import new_matrix, stored_matrix
from rstep.vectors.values import as_text

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
_ON_CELLS = ("add", "sub", "mul", "truediv", "pow")  # With one number, pandas leaves these to NumPy.
_NUMBERS = (int, float, np.float64)
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_EQUALITIES = ("eq", "ne", "equal", "not_equal")  # The last two are NumPy's names.
_LOGIC = ("and", "or", "xor")
_BROADCASTING = (np.where, np.isclose, np.allclose, np.clip)  # They are not ufuncs.
_VECTORS = (pd.Series, pd.Index, ExtensionArray, np.ndarray, list, tuple, range)


@stored
class ByRow(pd.DataFrame):
    """A frame that, while it has one column, pairs a vector with its rows. What is derived from it does so too."""

    @property
    def _constructor(self) -> type:
        return ByRow if self.shape[1] == 1 else pd.DataFrame

    def _bare_column(self) -> np.ndarray | None:
        """Return the doubles of a lone column, if pandas would hand on nothing but its labels."""
        is_bare = type(self) is ByRow and not self.attrs and self.flags.allows_duplicate_labels
        return stored_matrix(self, [np.dtype(float)]) if is_bare and len(self.columns) == 1 else None

    def _goes_by_row(self, other: Any) -> bool:
        """Tell whether an operand is paired with the rows. One for each column, such as `mean()` gives, is not."""
        if self.shape[1] != 1:
            is_labelled = isinstance(other, pd.Series) and other.index.equals(self.index)
            return is_labelled and not self.columns.isin(other.index).any()
        if isinstance(other, pd.DataFrame):
            return other.shape[1] == 1 and not other.columns.equals(self.columns)
        if isinstance(other, pd.Series):
            return not other.index.equals(self.columns)
        return isinstance(other, _VECTORS) and np.ndim(other) == 1 and len(other) != 1

    def _combined(self, function: Callable[..., Any], operands: Sequence[Any], name: str) -> Any:
        """Apply the function to the operands, of which this frame is one. With a vector, one column gives a vector."""
        if name.strip("_") in _EQUALITIES and infer_dtype(self.to_numpy().ravel()) == "string":
            operands = [each if each is self else _in_words(each) for each in operands]
        if self.shape[1] != 1:
            return function(*(each if each is self else self._spread(each) for each in operands))
        result = function(*_paired(operands, self.index))
        has_vector = any(isinstance(each, _VECTORS) and np.ndim(each) == 1 for each in operands)
        if has_vector or not isinstance(result, pd.Series):
            return result
        return ByRow(result.to_frame().set_axis(self.columns, axis=1))

    def _spread(self, other: Any) -> Any:
        """Repeat in every column an operand that has a value for each row."""
        if not self._goes_by_row(other):
            return other
        return pd.concat([other] * self.shape[1], axis=1).set_axis(self.columns, axis=1)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        is_elementwise = method == "__call__" and ufunc.signature is None
        if is_elementwise and any(each is self for each in inputs) and any(map(self._goes_by_row, inputs)):
            return self._combined(lambda *operands: ufunc(*operands, **keywords), inputs, ufunc.__name__)
        return super().__array_ufunc__(ufunc, method, *inputs, **keywords)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        if function in _BROADCASTING and self.shape[1] == 1 and any(map(self._goes_by_row, arguments)):
            return function(*_paired(arguments, self.index), **keywords)
        return np.empty(0).__array_function__(function, (np.ndarray,), arguments, keywords)  # NumPy's own way


def _paired(operands: Sequence[Any], index: pd.Index) -> list[Any]:
    """Return each column or vector as a Series under the same labels. Single values stay."""
    columns = [_as_vector(each) for each in operands]
    for column in columns:
        is_vector = isinstance(column, pd.Series) or (isinstance(column, _VECTORS) and np.size(column) != 1)
        if is_vector and len(column) != len(index):
            raise DataError(
                f"a column of {len(index)} rows cannot be combined with {len(column)} values: give one for each row"
            )
        if isinstance(column, pd.Series):
            check_aligned(column.index, index, str(column.name or "the Series"))
            index = column.index if isinstance(index, pd.RangeIndex) else index
    return [column.set_axis(index) if isinstance(column, pd.Series) else column for column in columns]


def _as_vector(operand: Any) -> Any:
    if isinstance(operand, pd.DataFrame | np.ndarray) and operand.ndim == 2:
        if operand.shape[1] != 1:
            raise DataError(
                "a column, a vector and a matrix cannot be combined at once: take the column by .iloc[:, 0]"
            )
        return operand.iloc[:, 0] if isinstance(operand, pd.DataFrame) else operand[:, 0]
    return np.asarray(operand) if isinstance(operand, list | tuple | range) else operand


def _in_words(operand: Any) -> Any:
    """Return an operand as text, which is how R compares it with text: a response of 1 equals the class "1"."""
    if isinstance(operand, pd.DataFrame):
        return operand.apply(_in_words)
    words = as_text(to_vector(operand, "the compared values")).values
    return pd.Series(words, operand.index, name=operand.name) if isinstance(operand, pd.Series) else words


def _add_operator(name: str, function: Callable[[Any, Any], Any], is_reflected: bool = False) -> None:
    is_arithmetic = name.strip("_") in _ON_CELLS

    def method(self: ByRow, other: Any) -> Any:
        if is_arithmetic and type(other) in _NUMBERS and (cells := self._bare_column()) is not None:
            with np.errstate(all="ignore"):
                return new_matrix(function(cells, other), self.index.view(), self.columns.view(), ByRow)
        if self._goes_by_row(other):
            return self._combined(function, (other, self) if is_reflected else (self, other), name)
        return getattr(pd.DataFrame, name)(self, other)

    setattr(ByRow, name, method)


def _add_named_method(name: str) -> None:
    """Give `ByRow` a method such as `sub`, which stays pandas' own if it is told the axis."""

    def method(self: ByRow, other: Any, *arguments: Any, **keywords: Any) -> Any:
        if arguments or "axis" in keywords or not self._goes_by_row(other):
            return getattr(pd.DataFrame, name)(self, other, *arguments, **keywords)
        return self._combined(lambda own, theirs: getattr(own, name)(theirs, **keywords), (self, other), name)

    method.__doc__ = getattr(pd.DataFrame, name).__doc__
    setattr(ByRow, name, method)


for _name in (*_ARITHMETIC, *_LOGIC, *_COMPARISONS):
    _function = getattr(operator, f"__{_name}__")
    _add_operator(f"__{_name}__", _function)
    if _name not in _COMPARISONS:
        _add_operator(f"__r{_name}__", _function, is_reflected=True)
        _add_operator(f"__i{_name}__", _function)
for _name in (*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), *_COMPARISONS, "div", "rdiv"):
    _add_named_method(_name)
