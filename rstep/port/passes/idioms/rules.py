"""The idioms by the helper that they replace, and their use on each call as it is made.

They apply from the leaves up, since how Python holds a value follows from the idioms that were chosen within it.
"""

import pkgutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Use

Idiom = Callable[[py.Call, Use], py.Expr | None]
# For `x = helper(x, ...)`. It is told whether x is unshared, and gives statements after which x is.
InPlace = Callable[[py.Call, py.Name, bool], list[py.Stmt] | None]

_IDIOMS = defaultdict[py.Expr, list[Idiom]](list)
_IN_PLACE = defaultdict[py.Expr, list[InPlace]](list)


def _helper(name: str) -> py.Imported:
    module, _, own = name.rpartition(".")
    return py.Imported(module or "R", own)


def idiom(*helpers: str) -> Callable[[Idiom], Idiom]:
    """Register a rule for these functions of rstep.base, or for such as "dplyr.filter" and "rstep.coef"."""

    def register(rule: Idiom) -> Idiom:
        for name in helpers:
            _IDIOMS[_helper(name)].append(rule)
        return rule

    return register


def in_place(*helpers: str) -> Callable[[InPlace], InPlace]:
    def register(rule: InPlace) -> InPlace:
        for name in helpers:
            _IN_PLACE[_helper(name)].append(rule)
        return rule

    return register


@cache
def _load_topics() -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")


def simplest(call: py.Call, use: Use = Use.EXACT) -> py.Expr:
    """Return what the first idiom that applies makes of the call, or else the call with plain arguments.

    An idiom's result has the call's kind, unless the idiom gives it one.
    """
    _load_topics()
    if call.kind.held:
        call = call.of(replace(call.kind, held=None))
    for rule in _IDIOMS.get(call.function, ()):
        # No idiom may drop or repeat an argument that has an effect.
        if (found := rule(call, use)) is not None and found.effects == call.effects:
            return replace(found, kind=call.kind if found.kind is UNKNOWN else found.kind, origin=call)
    return as_it_is(call)


def as_it_is(call: py.Call) -> py.Call:
    return replace(call, arguments=tuple(map(py.plainly, call.arguments)), origin=call)


def base(name: str, /, *arguments: py.Value, kind: Kind = UNKNOWN, use: Use = Use.EXACT, **named: py.Value) -> py.Expr:
    """Return the simplest form of a call of rstep.base."""
    return simplest(py.call(_helper(name), *arguments, kind=kind, **named), use)


def arguments_of(value: py.Expr, helper: str) -> tuple[py.Expr, ...] | None:
    """Return the arguments, if the value stands for a call of this helper."""
    return value.origin.arguments if value.origin and value.origin.function == _helper(helper) else None


def changed_in_place(target: py.Name, value: py.Expr, is_unshared: bool) -> list[py.Stmt] | None:
    """Return statements that give the variable this value by changing its object, if an idiom has any."""
    _load_topics()
    if (call := value.origin) is None or call.arguments[:1] != (target,):
        return None
    return next(
        (found for rule in _IN_PLACE.get(call.function, ()) if (found := rule(call, target, is_unshared))), None
    )
