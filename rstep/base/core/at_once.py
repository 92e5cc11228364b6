"""Running a user's function on all groups at once, where that is sure to give what a call for each would.

A copy of the function runs among stand-ins for all that it can reach. They allow arithmetic, functions that work value
by value, and the usual summaries. Anything else raises, and the caller then goes group by group. As the copy can touch
nothing real, it has no effect that would happen twice.
"""

import dis
import operator
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from rstep.base.core.containers import integers
from rstep.base.core.groups import SUMMARIES, Groups, is_plain_number, summarised
from rstep.base.registry import Record, records
from rstep.vectors.atomic import as_array, atomic, flat
from rstep.vectors.values import Numbers, Vector

FEWEST_GROUPS = 8  # Fewer are as quick one by one.
_SCALARS = (type(None), bool, int, float, str, np.float64, np.int64, np.bool_)
_BY_VALUE = {
    *("plus", "minus", "times", "divide", "power", "modulo", "int_divide", "negate", "not_", "and_", "or_", "xor"),
    *("eq", "ne", "lt", "le", "gt", "ge", "pmin", "pmax", "as_numeric", "as_integer", "ifelse"),
}


class Found(NamedTuple):
    values: Vector
    is_summary: bool  # There is a value for each group, and not for each row.


def _refuse(*_: Any) -> NoReturn:
    raise NotImplementedError


class _StandIn:
    """Something about which nothing may be asked."""

    __bool__ = __eq__ = __ne__ = __repr__ = __hash__ = __iter__ = __contains__ = __array__ = _refuse


class _Module(_StandIn):
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return _stand_in(getattr(self._module, name))


class _Values(_StandIn):
    """The values of all groups: a column, or with `is_summary` one for each group."""

    def __init__(self, values: Any, groups: Groups, is_summary: bool = False) -> None:
        self._values, self._groups, self._is_summary = values, groups, is_summary

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any) -> "_Values":
        return _by_value(ufunc, *operands) if method == "__call__" and ufunc.signature is None else _refuse()


class _Frame(_StandIn):
    def __init__(self, frame: pd.DataFrame, groups: Groups, summaries: Mapping[str, Vector]) -> None:
        self._frame, self._groups, self._summaries = frame, groups, summaries

    def __getitem__(self, name: str) -> _Values:
        if name in self._summaries:
            return _Values(as_array(self._summaries[name]), self._groups, is_summary=True)
        column = self._frame[name]
        return _Values(column, self._groups) if isinstance(column, pd.Series) else _refuse()

    def __getattr__(self, name: str) -> _Values:
        return _refuse() if hasattr(pd.DataFrame, name) else self[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self._summaries or name in self._frame else default


def _by_value(function: Callable[..., Any], *operands: Any, **named: Any) -> Any:
    given = [*operands, *named.values()]
    varying = [each for each in given if type(each) not in _SCALARS]
    if not varying:
        return _stand_in(function(*operands, **named))
    groups, columns = varying[0]._groups, [each._values for each in varying if not each._is_summary]
    if function.__name__ == "ifelse" and columns and operands[0]._is_summary:  # Its result is as long as its test.
        _refuse()

    def real(each: Any) -> Any:
        if type(each) in _SCALARS:
            return each
        if not each._is_summary:
            return each._values
        if not isinstance(each._values, np.ndarray) or each._values.dtype == object:  # One alone is of another type.
            _refuse()
        return each._values[groups.by_row(groups.owners, len(columns[0]))] if columns else each._values

    result = function(*map(real, operands), **{name: real(each) for name, each in named.items()})
    return _Values(result, groups, not columns) if np.ndim(result) == 1 else _refuse()


def _add_operator(name: str) -> None:
    function = getattr(operator, f"__{name}__")
    setattr(_Values, f"__{name}__", lambda *operands: _by_value(function, *operands))
    if hasattr(operator, f"__i{name}__"):
        setattr(_Values, f"__r{name}__", lambda right, left: _by_value(function, left, right))
        setattr(_Values, f"__i{name}__", _refuse)


for _name in "add sub mul truediv floordiv mod pow and or xor eq ne lt le gt ge neg invert".split():  # noqa: SIM905
    _add_operator(_name)


def _summary(function: Callable[..., Any], x: _Values, *, na_rm: bool = False) -> _Values:
    values = flat(x._values)
    if x._is_summary or type(na_rm) is not bool or not (isinstance(values, Numbers) and is_plain_number(values)):
        _refuse()
    return _Values(as_array(summarised(function, values, x._groups, na_rm)), x._groups, is_summary=True)


def _size(kind: type, x: Any) -> _Values:
    is_rows = type(x) is kind and (kind is _Frame or not (x._is_summary or len(atomic(x._values).shape) > 1))
    return _Values(as_array(integers(x._groups.sizes)), x._groups, is_summary=True) if is_rows else _refuse()


@cache
def _records() -> dict[Callable[..., Any], Record]:
    return {record.function: record for record in records().values()}


@lru_cache(maxsize=256)
def _sets_only_locals(code: CodeType) -> bool:
    """Whether it neither changes anything outside itself, nor catches a refusal, nor makes a function."""
    steps = (step.opname for step in dis.get_instructions(code))
    changes = any(step.startswith(("STORE", "DELETE", "IMPORT")) and "_FAST" not in step for step in steps)
    return not (changes or code.co_exceptiontable or any(isinstance(each, CodeType) for each in code.co_consts))


def _call_copy(function: FunctionType, /, *values: Any, **named: Any) -> Any:
    code, scope = function.__code__, function.__globals__
    if not _sets_only_locals(code):
        _refuse()
    reached = {name: _stand_in(scope[name]) for name in code.co_names if name in scope} | {"__builtins__": {}}
    cells = tuple(CellType(_stand_in(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(code, reached, None, tuple(map(_stand_in, function.__defaults__ or ())), cells)
    return copy(*values, **named)


def _stand_in(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, ModuleType):
        return _Module(value)
    if isinstance(value, np.ufunc) and value.signature is None:
        return partial(_by_value, value)
    if not isinstance(value, FunctionType):
        return _StandIn()
    if (record := _records().get(value)) is None:
        return partial(_call_copy, value)
    if record.python_name in SUMMARIES:
        return partial(_summary, value)
    if record.python_name in ("length", "nrow"):
        return partial(_size, _Values if record.python_name == "length" else _Frame)
    is_by_value = record.python_name in _BY_VALUE or record.gives.endswith(" for each")
    return partial(_by_value, value) if is_by_value else _StandIn()


def _attempt(function: Any, first: _Values | _Frame, values: tuple[Any, ...], named: Mapping[str, Any]) -> Found | None:
    if len(first._groups) < FEWEST_GROUPS:
        return None
    if function is len:
        return Found(Numbers(first._groups.sizes.astype(float)), True) if isinstance(first, _Frame) else None
    try:
        result = _stand_in(function)(first, *map(_stand_in, values), **{k: _stand_in(v) for k, v in named.items()})
        found = atomic(result._values)
        return Found(found.values, result._is_summary) if len(found.shape) == 1 else None
    except Exception:  # If the function itself is at fault, it will raise again for its group.
        return None


def of_vector(function: Any, x: Vector, groups: Groups, /, *values: Any, **named: Any) -> Found | None:
    """Return the function's values for the groups of a vector, or None if it must be called for each."""
    return _attempt(function, _Values(as_array(x), groups), values, named)


def of_frame(function: Any, frame: pd.DataFrame, groups: Groups, summaries: Mapping[str, Vector]) -> Found | None:
    """Return the same for the groups of a frame, in which a summary hides the column of its name."""
    return _attempt(function, _Frame(frame, groups, summaries), (), {})
