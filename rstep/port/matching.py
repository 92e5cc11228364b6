"""R's matching of arguments: by full name, then by the start of a name, then by position."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Name
from rstep.port.code import Untranslatable

DOTS = Argument(Name("..."))


@dataclass(frozen=True)
class Signature:
    leading: tuple[str, ...]  # Those before any dots
    by_name_only: tuple[str, ...] = ()
    takes_values: bool = False
    takes_names: bool = False
    required: tuple[str, ...] = ()

    @staticmethod
    def of_python(function: Callable[..., Any]) -> "Signature":
        parameters = inspect.signature(function).parameters.values()

        def names(*kinds: object) -> tuple[str, ...]:
            return tuple(parameter.name for parameter in parameters if parameter.kind in kinds)

        kind = inspect.Parameter
        leading = names(kind.POSITIONAL_ONLY, kind.POSITIONAL_OR_KEYWORD)
        required = tuple(p.name for p in parameters if p.default is p.empty and p.name in leading)
        return Signature(
            leading, names(kind.KEYWORD_ONLY), bool(names(kind.VAR_POSITIONAL)), bool(names(kind.VAR_KEYWORD)), required
        )

    def with_keywords_of(self, other: "Signature") -> "Signature":
        more = [
            name for name in (*other.leading, *other.by_name_only) if name not in (*self.leading, *self.by_name_only)
        ]
        return replace(self, by_name_only=(*self.by_name_only, *more), takes_names=False)

    @staticmethod
    def of_r(function: Function) -> "Signature":
        names = [str(parameter.name) for parameter in function.parameters]
        if "..." not in names:
            return Signature(tuple(names))
        place = names.index("...")
        return Signature(tuple(names[:place]), tuple(names[place + 1 :]), True, True)


@dataclass(frozen=True)
class Matched:
    argument: Argument
    parameter: str | None  # None for one among the dots


def _plain(name: str) -> str:
    return re.sub("[._]", "_", name).rstrip("_")


def matched(function: str, signature: Signature, arguments: Sequence[Argument]) -> list[Matched]:
    """In the order in which they were written. Empty ones hold their place, and are then left out."""
    found: dict[int, str] = {}
    everything = (*signature.leading, *signature.by_name_only)
    named = {place: argument.name for place, argument in enumerate(arguments) if argument.name}
    for place, name in named.items():
        if exact := [own for own in everything if own == name] or [
            own for own in everything if _plain(own) == _plain(name)
        ]:
            if exact[0] in found.values():
                raise Untranslatable(f"{function} is given {name} twice")
            found[place] = exact[0]
    shortenable = signature.leading if signature.takes_names else everything
    for place in sorted(named.keys() - found.keys()):
        longer = [
            own for own in shortenable if _plain(own).startswith(_plain(named[place])) and own not in found.values()
        ]
        if len(longer) > 1 or not (longer or signature.takes_names):
            raise Untranslatable(
                f"rstep's {function} has {'more than one' if longer else 'no'} argument {named[place]}"
            )
        found |= dict.fromkeys([place] * len(longer), longer[0] if longer else "")
    free = [own for own in signature.leading if own not in found.values()]
    unnamed = [place for place, argument in enumerate(arguments) if not argument.name]
    # What the dots hold is not known, so nothing after them can be placed.
    if DOTS in arguments and arguments.index(DOTS) != unnamed.pop():
        raise Untranslatable("an unnamed argument follows ...")
    if len(unnamed) > len(free) and not signature.takes_values:
        raise Untranslatable(f"rstep's {function} takes fewer unnamed arguments")
    found |= dict(zip(unnamed, free, strict=False))
    given = [
        Matched(argument, found.get(place)) for place, argument in enumerate(arguments) if argument.value is not None
    ]
    if DOTS not in arguments and (absent := set(signature.required) - {match.parameter for match in given}):
        raise Untranslatable(f"rstep's {function} needs {', '.join(sorted(absent))}")
    return given
