"""The facts by the function whose result they tell of, and what they share."""

from collections.abc import Callable
from dataclasses import replace

from rstep.port import python as py
from rstep.port.kinds import SERIES, Kind, scalar
from rstep.port.sizes import Bounds, Identity, Size

Fact = Callable[[py.Call], Kind | None]
FACTS: dict[py.Expr, Fact] = {}


def helper(name: str) -> py.Imported:
    """Return a function of rstep.base, or such as "dplyr.filter" and "rstep.coef"."""
    module, _, own = name.rpartition(".")
    return py.Imported(module or "R", own)


def name_of(call: py.Call) -> str:
    assert isinstance(call.function, py.Imported)
    return call.function.name


def fact(*helpers: str) -> Callable[[Fact], Fact]:
    """Register a rule that refines the kind of these helpers' results."""

    def register(rule: Fact) -> Fact:
        FACTS.update(dict.fromkeys(map(helper, helpers), rule))
        return rule

    return register


def given(call: py.Call, *parameters: str) -> tuple[py.Expr | None, ...] | None:
    """Return the arguments for these leading parameters, or None if the call has any other."""
    positional, keywords = call.positional, call.keywords
    if len(positional) > len(parameters) or keywords.keys() - set(parameters):
        return None
    if any(isinstance(value, py.Starred) for value in positional):
        return None
    return (*positional, *(keywords.get(name) for name in parameters[len(positional) :]))


def arguments_of(value: py.Expr, function: str) -> tuple[py.Expr, ...] | None:
    """Return the arguments, if the value stands for a call of this helper."""
    return value.origin.arguments if value.origin and value.origin.function == helper(function) else None


def switch(value: py.Expr | None) -> bool | None:
    """Return the value of an option that is off by default, or None if that is not known."""
    if value is None:
        return False
    return value.kind.constant if isinstance(value.kind.constant, bool) else None


def identity_of(call: py.Call) -> Identity | None:
    """Return the token of a call's value, if it has one.

    A call without effects gives equal values for equal arguments.
    """
    parts = tuple(map(py.identity_of, call.arguments))
    first = next((part for part in parts if isinstance(part, Identity)), None)
    return None if first is None or None in parts or call.effects else first.derived((call.function, parts))


def size_of(count: Kind) -> Size | None:
    """Return the length that a number asks for. R drops its fraction."""
    if not (count.is_scalar and count.is_numeric and count.complete and count.bounds.low >= 0):
        return None
    if count.constant is not None:
        return Size(int(count.constant))
    return count.bounds.high if count.bounds.is_exact else Size.unknown(int(count.bounds.low), count.bounds.high)


def counted(size: Size | None) -> Kind:
    """Return the kind of a count that equals this size."""
    return replace(scalar("integer", True), bounds=Bounds.of_size(size or Size.unknown()))


def width_of(kind: Kind) -> Size | None:
    return Size(len(kind.columns)) if kind.form == "frame" and kind.has_all_columns else kind.width


def keeping_index(kind: Kind, source: Kind) -> Kind:
    """Return the kind, held as the source is if it has the same rows.

    A helper that works value by value gives a Series or a labelled matrix for one.
    """
    is_kept = source.held in (*SERIES, "labelled") and kind.rows is source.rows and kind.form == source.form
    return replace(kind, held="column" if source.held == "numbered" else source.held) if is_kept else kind
