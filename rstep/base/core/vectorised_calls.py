"""Running a user's function on all groups at once, where that is sure to give what a call for each would.

A copy of the function runs among stand-ins for all that it can reach. They allow arithmetic, functions that work value
by value, and the usual summaries and picks. Anything else raises, and the caller then goes group by group. As the
copy can touch nothing real, it has no effect that would happen twice.
"""

import dis
import operator
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from rstep.arguments import flag, whole_number
from rstep.base.core.groups import SUMMARIES, Groups, is_bare_numbers, summarised
from rstep.base.core.ordering import identity_codes
from rstep.base.core.vectors import integers, taken, truths
from rstep.base.registry import records
from rstep.vectors.atomic import as_array, atomic
from rstep.vectors.values import Numbers, Vector

_FEWEST_GROUPS = 8  # Fewer are as quick one by one.
_SCALARS = (type(None), bool, int, float, str, np.float64, np.int64, np.bool_)
_BY_VALUE = {
    *("plus", "minus", "times", "divide", "power", "modulo", "int_divide", "negate", "not_", "and_", "or_", "xor"),
    *("eq", "ne", "lt", "le", "gt", "ge", "pmin", "pmax", "as_numeric", "as_integer", "ifelse"),
}


class Found(NamedTuple):
    """What the function gave for all the groups."""

    values: Vector
    is_summary: bool  # There is a value for each group, and not for each row.


def _refuse(*_: Any) -> NoReturn:
    raise NotImplementedError


class _StandIn:
    """An object that raises at any use, so that the function cannot act on what it stands for."""

    __bool__ = __eq__ = __ne__ = __repr__ = __hash__ = __iter__ = __contains__ = __array__ = _refuse


class _Module(_StandIn):
    """A module whose attributes are stand-ins too."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return _stand_in(getattr(self._module, name))


class _Values(_StandIn):
    """The values of all groups: a column, or with `is_summary` one for each group."""

    def __init__(self, values: Any, groups: Groups, is_summary: bool = False, names: Any = None) -> None:
        self._values, self._groups, self._is_summary = values, groups, is_summary
        self._names = names  # Those that the values have in every group, as in the rows of a matrix

    def _for_groups(self, values: Vector) -> "_Values":
        return _Values(as_array(values), self._groups, is_summary=True)

    def _for_rows(self, values: Vector) -> "_Values":
        """Wrap values that come group after group, after putting them in the order of the rows."""
        places = self._groups.by_row(np.arange(len(values)))
        return _Values(as_array(values.take(places)), self._groups)

    def _vector(self) -> Any:
        found = atomic(self._values)
        return _refuse() if self._is_summary or len(found.shape) > 1 else found.values

    def _numbers(self, may_have_gaps: bool = False) -> Numbers:
        values = self._vector()
        return values if is_bare_numbers(values) and (may_have_gaps or not values.missing().any()) else _refuse()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any) -> "_Values":
        return _by_value(ufunc, *operands) if method == "__call__" and ufunc.signature is None else _refuse()


class _Frame(_StandIn):
    """A grouped frame, of which only columns and earlier summaries can be read."""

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
    """Apply a function that works value by value. Beside a column, a summary is repeated over its group's rows."""
    if isinstance(function, np.ufunc) and (named or len(operands) != function.nin):  # It might write to `out`.
        _refuse()
    given = [*operands, *named.values()]
    varying = [each for each in given if type(each) not in _SCALARS]
    if not varying:
        return _stand_in(function(*operands, **named))
    columns = [each for each in varying if not each._is_summary]
    groups = (columns or varying)[0]._groups
    if any(each._groups is not groups for each in columns):
        _refuse()
    if function.__name__ == "ifelse" and columns and operands[0]._is_summary:  # Its result is as long as its test.
        _refuse()

    def real(each: Any) -> Any:
        if type(each) in _SCALARS:
            return each
        if not each._is_summary:
            return each._values
        if not isinstance(each._values, np.ndarray) or each._values.dtype == object:  # One alone is of another type.
            _refuse()
        return each._values[groups.by_row(groups.owners)] if columns else each._values

    result = function(*map(real, operands), **{name: real(each) for name, each in named.items()})
    if function.__name__ == "ifelse" and getattr(result, "dtype", None) == np.dtype(object):
        branches = [*operands[1:], *(each for name, each in named.items() if name != "test")]
        if not all(isinstance(each, str) for each in branches):  # A group that takes no text would keep its numbers.
            _refuse()
    return _Values(result, groups, not columns) if np.ndim(result) == 1 else _refuse()


def _add_operator(name: str) -> None:
    """Give `_Values` one of Python's operators and its reflected form. The form that works in place is refused."""
    function = getattr(operator, f"__{name}__")
    setattr(_Values, f"__{name}__", lambda *operands: _by_value(function, *operands))
    if hasattr(operator, f"__i{name}__"):
        setattr(_Values, f"__r{name}__", lambda right, left: _by_value(function, left, right))
        setattr(_Values, f"__i{name}__", _refuse)


for _name in "add sub mul truediv floordiv mod pow and or xor eq ne lt le gt ge neg invert".split():  # noqa: SIM905
    _add_operator(_name)


def _summary(function: Callable[..., Any], x: _Values, *, na_rm: bool = False) -> _Values:
    return x._for_groups(summarised(function, x._numbers(True), x._groups, flag("na_rm", na_rm)))


def _length(x: _Values) -> _Values:
    x._vector()
    return x._for_groups(integers(x._groups.sizes))


def _nrow(x: _Frame) -> _Values:
    return _Values(x._groups.sizes.astype(np.int64), x._groups, True) if type(x) is _Frame else _refuse()


def _counted_up(size: _Values) -> _Values:
    """Number the rows of each group, as `seq_len` does with the group's size."""
    is_size = size._is_summary and np.array_equal(size._values, size._groups.sizes)
    return size._for_rows(integers(size._groups.places() + 1)) if is_size else _refuse()


def _settled(wanted: bool, x: _Values) -> _Values:
    """Return R's `any` of each group if `wanted` is True, and its `all` if it is False."""
    values = x._numbers() if x._vector().kind == "logical" else _refuse()
    return x._for_groups(truths((x._groups.tally(values.values == wanted) > 0) == wanted))


def _by_blocks(function: Callable[..., Any], x: _Values) -> _Values:
    """Return the position, from 1, that NumPy's `argmin` or `argmax` finds in each group."""
    values, places = x._numbers().values, np.zeros(len(x._groups))
    for alike, rows in x._groups.blocks():
        places[alike] = function(values[rows], axis=1) + 1
    return x._for_groups(integers(places)) if places.all() else _refuse()


def _cumsum(x: _Values) -> _Values:
    given = x._numbers()
    totals = np.zeros(len(given))
    for _, rows in x._groups.blocks():
        totals[rows] = given.values[rows].cumsum(axis=1, dtype=np.longdouble)
    kind: Any = "double" if given.kind == "double" else "integer"
    return _Values(as_array(Numbers(totals, kind)), x._groups) if np.all(np.abs(totals) < 2**31) else _refuse()


def _picked(x: _Values, places: Any) -> _Values:
    """Take the value at one place, from 1, in each group."""
    groups = x._groups
    is_inside = np.all((places >= 1) & (places <= groups.sizes)) and np.asarray(places).dtype.kind == "i"
    return x._for_groups(x._vector().take(groups.rows[groups.starts + places - 1])) if is_inside else _refuse()


def _at(x: _Values, index: Any) -> _Values:
    """Index each group by a position, a name or a logical column."""
    if type(index) is str:
        index = x._names.tolist().index(index) + 1 if index else _refuse()
    if type(index) in _SCALARS or index._is_summary:
        return _picked(x, getattr(index, "_values", index))
    groups, mask = x._groups, index._numbers()
    if mask.kind != "logical" or index._groups is not groups:
        _refuse()
    rows = groups.rows[mask.values[groups.rows] == 1]
    return _Values(as_array(x._vector().take(rows)), Groups(np.arange(len(rows)), groups.tally(mask.values == 1)))


def _shifted(sign: int, x: _Values, n: int = 1) -> _Values:
    """Return dplyr's `lag` within each group if `sign` is -1, and its `lead` if it is 1."""
    groups, step = x._groups, sign * whole_number("n", n, 0)
    source = groups.places() + step
    is_inside = (source >= 0) & (source < groups.sizes[groups.owners])
    return x._for_rows(taken(x._numbers(True), np.where(is_inside, np.roll(groups.rows, -step), -1)))


def _n_distinct(x: _Values) -> _Values:
    groups = x._groups
    codes = identity_codes(x._vector())[groups.rows] + 2
    distinct = pd.unique(codes * len(groups) + groups.owners)
    return x._for_groups(integers(np.bincount(distinct % len(groups), minlength=len(groups))))


# By name, what stands in for the other functions of rstep.base. One that is given other arguments raises.
_FOR_ALL_GROUPS: dict[str, Callable[..., _Values]] = {
    "length": _length,
    "nrow": _nrow,
    "seq_len": _counted_up,
    "seq_along": lambda x: _counted_up(_length(x)),
    "any": partial(_settled, True),
    "all": partial(_settled, False),
    "which_min": partial(_by_blocks, np.argmin),
    "which_max": partial(_by_blocks, np.argmax),
    "cumsum": _cumsum,
    "at": _at,
    "first": lambda x: _picked(x, 1),
    "last": lambda x: _picked(x, x._groups.sizes),
    "lag": partial(_shifted, -1),
    "lead": partial(_shifted, 1),
    "n_distinct": _n_distinct,
}


@cache
def _stand_ins() -> dict[Callable[..., Any], Any]:
    """Return what stands in for each function of rstep.base."""
    found: dict[Callable[..., Any], Any] = {}
    for name, record in [*records().items(), *records("dplyr").items()]:
        if name in SUMMARIES:
            found[record.function] = partial(_summary, record.function)
        elif name in _BY_VALUE or record.gives.endswith(" for each"):
            found[record.function] = partial(_by_value, record.function)
        else:
            found[record.function] = _FOR_ALL_GROUPS.get(name, _StandIn())
    return found


@lru_cache(maxsize=256)
def _sets_only_locals(code: CodeType) -> bool:
    """Return whether the code changes nothing outside itself, catches no exception, and makes no function."""
    steps = (step.opname for step in dis.get_instructions(code))
    changes = any(step.startswith(("STORE", "DELETE", "IMPORT")) and "_FAST" not in step for step in steps)
    return not (changes or code.co_exceptiontable or any(isinstance(each, CodeType) for each in code.co_consts))


def _call_copy(function: FunctionType, /, *values: Any, **named: Any) -> Any:
    """Call a copy of the function whose globals, closure and defaults are all stand-ins."""
    code, scope = function.__code__, function.__globals__
    if not _sets_only_locals(code):
        _refuse()
    reached = {name: _stand_in(scope[name]) for name in code.co_names if name in scope}
    reached["__builtins__"] = {}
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
    return _stand_ins().get(value, partial(_call_copy, value)) if isinstance(value, FunctionType) else _StandIn()


def _attempt(function: Any, first: _Values | _Frame, values: tuple[Any, ...], named: Mapping[str, Any]) -> Found | None:
    """Run the function on stand-ins. Return None if it raises, or gives neither a summary nor a whole column."""
    if function is len:
        return Found(Numbers(first._groups.sizes.astype(float)), True) if isinstance(first, _Frame) else None
    try:
        result = _stand_in(function)(first, *map(_stand_in, values), **{k: _stand_in(v) for k, v in named.items()})
        found = atomic(result._values)
        is_whole = len(found.shape) == 1 and (result._is_summary or result._groups is first._groups)
        return Found(found.values, result._is_summary) if is_whole else None
    except Exception:  # If the function itself is at fault, it will raise again for its group.
        return None


def of_vector(function: Any, x: Vector, groups: Groups, values: Any, named: Any, names: Any = None) -> Found | None:
    """Return the function's values on a vector, group after group, or None if it must be called for each."""
    if len(groups) < _FEWEST_GROUPS:
        return None
    in_order = Groups(np.arange(len(groups.rows)), groups.sizes)
    return _attempt(function, _Values(as_array(x.take(groups.rows)), in_order, names=names), values, named)


def of_frame(function: Any, frame: pd.DataFrame, groups: Groups, summaries: Mapping[str, Vector]) -> Found | None:
    """Return the function's values on a frame, in the order of its rows, or None if it must be called for each group.

    A summary hides the column of its name.
    """
    return None if len(groups) < _FEWEST_GROUPS else _attempt(function, _Frame(frame, groups, summaries), (), {})
