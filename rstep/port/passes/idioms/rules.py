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
from typing import TypeVar

from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Use
from rstep.port.passes.facts.rules import FACTS, helper, identity_of

_Rule = TypeVar("_Rule")
Idiom = Callable[[py.Call, Use], py.Expr | None]
# For `x = helper(x, ...)`. It is told whether x is unshared, and gives statements after which x is.
InPlace = Callable[[py.Call, py.Name, bool], list[py.Stmt] | None]
# For `x = helper(x, ...)`, as statements that write into the very arrays of x, which no other value may see
InCells = Callable[[py.Call, py.Name], list[py.Stmt] | None]

_IDIOMS = defaultdict[py.Expr, list[Idiom]](list)
_IN_PLACE = defaultdict[py.Expr, list[InPlace]](list)
_IN_CELLS = defaultdict[py.Expr, list[InCells]](list)


def _into(rules: defaultdict[py.Expr, list[_Rule]], helpers: tuple[str, ...]) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        for name in helpers:
            rules[helper(name)].append(rule)
        return rule

    return register


def idiom(*helpers: str) -> Callable[[Idiom], Idiom]:
    """Register a rule for these functions of rstep.base, or for such as "dplyr.filter" and "rstep.coef"."""
    return _into(_IDIOMS, helpers)


def in_place(*helpers: str) -> Callable[[InPlace], InPlace]:
    """Register a rule that writes `x = helper(x, ...)` as a change to the object of x."""
    return _into(_IN_PLACE, helpers)


def in_cells(*helpers: str) -> Callable[[InCells], InCells]:
    """Register a rule that writes `x = helper(x, ...)` as assignments into the arrays of x."""
    return _into(_IN_CELLS, helpers)


@cache
def _load_topics() -> None:
    for folder in ("facts", "idioms"):
        for module in pkgutil.iter_modules([str(Path(__file__).parents[1] / folder)]):
            import_module(f"rstep.port.passes.{folder}.{module.name}")


def simplest(call: py.Call, use: Use = Use.EXACT) -> py.Expr:
    """Return what the first idiom that applies makes of the call, or else the call with plain arguments.

    An idiom's result has the call's kind, unless the idiom gives it one.
    """
    _load_topics()
    if call.kind.held and getattr(call.function, "module", "") != "rstep":
        call = call.of(replace(call.kind, held=None))
    is_spelled_out = not any(isinstance(argument, py.Starred) for argument in call.arguments)
    if is_spelled_out and (fact := FACTS.get(call.function)) and (kind := fact(call)):
        call = call.of(kind)
    call = replace(call, identity=identity_of(call))
    for rule in _IDIOMS.get(call.function, ()) if is_spelled_out else ():
        # No idiom may drop or repeat an argument that has an effect.
        if (found := rule(call, use)) is not None and found.effects == call.effects:
            kind = call.kind if found.kind is UNKNOWN else found.kind
            return replace(found, kind=kind, origin=call, identity=call.identity)
    return as_it_is(call)


def as_it_is(call: py.Call) -> py.Call:
    """Return the helper's call itself, with each argument in its plain form."""
    return replace(call, arguments=tuple(map(py.plainly, call.arguments)), origin=call)


def base(name: str, /, *arguments: py.Value, kind: Kind = UNKNOWN, use: Use = Use.EXACT, **named: py.Value) -> py.Expr:
    """Return the simplest form of a call of rstep.base."""
    return simplest(py.call(helper(name), *arguments, kind=kind, **named), use)


def changed_in_place(target: py.Name, value: py.Expr, is_unshared: bool) -> list[py.Stmt] | None:
    """Return statements that give the variable this value by changing its object, if an idiom has any."""
    _load_topics()
    if (call := value.origin) is None or call.arguments[:1] != (target,):
        return None
    return next(
        (found for rule in _IN_PLACE.get(call.function, ()) if (found := rule(call, target, is_unshared))), None
    )


def changed_in_cells(target: py.Name, value: py.Expr) -> list[py.Stmt] | None:
    """Return statements that give the variable this value by writing into its arrays, if an idiom has any."""
    if (call := value.origin) is None or call.arguments[:1] != (target,):
        return None
    return next((found for rule in _IN_CELLS.get(call.function, ()) if (found := rule(call, target))), None)
