"""Calling any function of the records from a formula: on R's values, with R's matching of arguments."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rstep.base.core.dots import Named
from rstep.base.registry import Record, Rows, TransformState
from rstep.errors import DataError, FormulaError, RStepError, collected_warnings, quoted, warn
from rstep.matching import Mismatch, Signature
from rstep.number_format import NA
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.comparison import chosen_from
from rstep.vectors.conversion import to_python, to_vector
from rstep.vectors.kinds import form_of
from rstep.vectors.values import LONG, Numbers, Text, Vector, check_recycling, single_number

_Value = TypeVar("_Value")
Arguments = list[tuple[str | None, Any]]
_REWORDED = {"NaNs produced": "NaNs produced by a function in the formula: those rows count as missing"}


def matched(record: Record, names: Sequence[str | None]) -> list[str | None]:
    """Return the parameter of each argument, or None for one among the dots."""
    signature = Signature.of_python(record.function)
    try:
        signature.check_given(found := signature.matched(names))
    except Mismatch as error:
        if error.fault == "absent":
            raise FormulaError(f"argument {quoted(error.names)} is missing") from None
        if error.fault == "too many":
            raise FormulaError(f"unused argument: it takes at most {len(signature.leading)} unnamed") from None
        known = quoted(name.rstrip("_").replace("_", ".") for name in signature.names)
        raise FormulaError(f"unused or repeated argument {quoted(error.names)}: rstep takes {known}") from None
    return found


def paired_and_whole(record: Record, given: Iterable[tuple[str | None, _Value]]) -> tuple[list[_Value], list[_Value]]:
    """Divide matched arguments into those that R pairs row by row, and those that it takes whole."""
    paired: list[_Value] = []
    whole: list[_Value] = []
    for parameter, value in given:
        (paired if not record.paired or (parameter or "...") in record.paired else whole).append(value)
    return paired, whole


def called(
    record: Record, arguments: Arguments, state: TransformState, rows: Rows = "all", written: Iterable[str] = ()
) -> Any:
    """Return the function's result, which is a Vector unless it is a list, a frame or NULL.

    `rows` says how this call depends on rows, and `written` has the text of its unnamed arguments.
    """
    function = record.on_r_values or record.function
    parameters, signature = _parameters(function), Signature.of_python(record.function)
    given = list(zip(matched(record, [name for name, _ in arguments]), arguments, strict=True))
    operands = paired_and_whole(record, ((own, value) for own, (_, value) in given))[0] if rows == "each" else []
    lengths = [len(value) for value in operands if isinstance(value, Vector)]
    check_recycling(lengths)
    keywords = {own: _argument(parameters[own], value, record) for own, (_, value) in given if own}
    dots = []
    for name, value in (argument for own, argument in given if own is None):
        passed = _passed(value, record)
        if name and record.passes_on:
            keywords[name.replace(".", "_")] = passed
        else:
            dots.append(Named(name, passed) if name else passed)
    first = [keywords.pop(name, parameters[name].default) for name in signature.leading]
    keywords |= {name: value for name, value in (("state", state), ("written", written)) if name in parameters}
    with collected_warnings() as warnings:
        result = _from_python(_guarded(record, function, [*first, *dots], keywords))
    for message, category in warnings.items():
        warn(_REWORDED.get(message, message), category)
    is_flat = isinstance(result, Vector) and not (isinstance(result, Numbers) and result.values.ndim == 2)
    if is_flat and lengths and min(lengths) and len(result) < max(lengths):
        raise DataError(f"lengths differ: {record.r_names[0]} gives {len(result)} values for {max(lengths)}")
    sources = [value for _, value in arguments if isinstance(value, Numbers)]
    if not isinstance(result, Numbers) or record.on_r_values:
        return result
    return _restored(result, sources, keeps_order=record.rows == "each" and not record.calls)


def _guarded(record: Record, function: Callable[..., Any], values: list[Any], keywords: dict[str, Any]) -> Any:
    """Call the function, and raise Python's complaints as DataErrors, so that the formula's variable gets named."""
    try:
        return function(*values, **keywords)
    except RStepError:
        raise
    except (TypeError, ValueError, ArithmeticError, AttributeError, LookupError) as error:
        raise DataError(f"{record.r_names[0]} raised {type(error).__name__}: {error}") from error


@cache
def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def _argument(parameter: inspect.Parameter, value: Any, record: Record) -> Any:
    """Convert a value for a parameter. An annotation of `bool`, `int`, `float` or `str` asks for one such value."""
    if parameter.name == record.calls and callable(value):
        return value
    name, wanted = parameter.name.replace("_", "."), parameter.annotation
    for plain in (bool, int, float, str):
        if wanted is plain or (value is not None and wanted == plain | None):
            if plain is not str:
                return plain(single_number(name, to_vector(value, name)))
            if not isinstance(value, Text) or len(value) != 1:
                raise DataError(f"'{name}' must be one string")
            return value.values[0]
    return _passed(value, record)


def _passed(value: Any, record: Record) -> Any:
    """Return a formula's value as the function takes it: Python's value, unless that would lose something."""
    if not isinstance(value, Vector):
        _check_is_data(value)
        return value
    if isinstance(value, Numbers) and record.namespace != "formulas":
        if (gaps := np.isnan(value.values)).any():  # As in a column, a NaN that no arithmetic made is NA.
            value = replace(value, values=np.where(gaps & ~np.signbit(value.values), NA, value.values))
        if value.values.ndim == 2:
            names = None if value.column_names is None else pd.Index(value.column_names, dtype=object)
            is_kept = names is None and _is_special(value)
            return to_python(value) if is_kept else Atomic(value.flat(), value.values.shape, (None, names)).to_python()
    return value if record.on_r_values or _is_special(value) else Atomic.of(value).to_python()


def _check_is_data(value: Any) -> None:
    """Refuse objects and functions, even within lists, so that a formula cannot reach their attributes."""
    if form_of(value) == "list":
        for item in value.values() if isinstance(value, Mapping) else value:
            _check_is_data(item)
    elif form_of(value) in ("object", "function"):
        raise DataError(f"expected a vector, not a {type(value).__name__}")


def _is_special(value: Vector) -> bool:
    """Return whether a vector has a precision, a unit of time or contrasts, which Python's values would lose."""
    if isinstance(value, Numbers):
        return value.narrow is not None or value.exact is not None or value.clock is not None
    return getattr(value, "contrasts", None) is not None


def _from_python(result: Any) -> Any:
    """Return a function's result as a Vector, if it is a vector or a matrix."""
    if not isinstance(result, Atomic):
        if isinstance(result, Vector) or form_of(result) != "atomic":
            return result
        result = atomic(result)
    values = result.values
    if len(result.shape) == 1 or (result.shape[1] == 1 and not isinstance(values, Numbers)):
        return values
    if not isinstance(values, Numbers):
        raise DataError("a matrix of text cannot be a variable: take its columns one by one")
    names = None if result.labels[1] is None else tuple(map(str, result.labels[1]))
    return replace(values.rearranged(lambda array: array.reshape(result.shape, order="F")), column_names=names)


def _restored(result: Numbers, sources: list[Numbers], keeps_order: bool) -> Numbers:
    """Give numbers that a function only picked or moved the unit of time, precision and digits of their sources."""
    if result.clock:
        clocks = [source.clock for source in sources if source.clock and source.clock.is_span == result.clock.is_span]
        return result.on_clock(clocks[0]) if len(set(clocks)) == 1 and not np.any(result.missing().all()) else result
    sources = [source.flat() for source in sources if not source.clock]
    if not any(map(_is_special, sources)):
        return result
    pool = chosen_from(sources, lambda *parts: np.concatenate(parts), result.kind)
    cells = result.flat().values
    if keeps_order and np.array_equal(cells, pool.values[: len(cells)], equal_nan=True):
        places = np.arange(len(cells))
    else:
        order = np.argsort(pool.values)
        places = order[np.minimum(np.searchsorted(pool.values[order], cells), len(order) - 1)]
        if not np.array_equal(pool.values[places], cells, equal_nan=True):
            return result
        if pool.exact is not None and np.any(np.abs(cells) >= LONG):
            present = pool.take(np.flatnonzero(~pool.missing()))
            if len(set(present.in_full())) > len(set(present.values)):
                raise DataError("integers of more than 15 digits would lose their last: compute it as a column")
    picked = pool.take(places).rearranged(lambda array: array.reshape(result.values.shape, order="F"))
    return replace(result, narrow=picked.narrow if result.kind == "double" else None, exact=picked.exact)
