"""R's matching of arguments: by full name, then by the start of a name, then by position."""

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from rstep.errors import RStepError

Fault = Literal["twice", "ambiguous", "unknown", "too many", "absent"]


class Mismatch(RStepError):
    """The arguments do not fit. Formulas and the translator each have their own words for the `fault`."""

    def __init__(self, fault: Fault, names: Sequence[str] = ()) -> None:
        super().__init__(fault, names)
        self.fault, self.names = fault, names


@dataclass(frozen=True)
class Signature:
    """The parameters of a function, of R's or of Python's, as far as matching needs them."""

    leading: tuple[str, ...]  # Those before any dots
    by_name_only: tuple[str, ...] = ()
    takes_values: bool = False
    takes_names: bool = False
    required: tuple[str, ...] = ()

    @staticmethod
    @cache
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

    @staticmethod
    def of_r(names: Sequence[str]) -> "Signature":
        if "..." not in names:
            return Signature(tuple(names))
        place = names.index("...")
        return Signature(tuple(names[:place]), tuple(names[place + 1 :]), True, True)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.leading, *self.by_name_only)

    def with_keywords_of(self, other: "Signature") -> "Signature":
        more = [name for name in other.names if name not in self.names]
        return replace(self, by_name_only=(*self.by_name_only, *more), takes_names=False)

    def by_position(self, count: int, named: Collection[str]) -> list[str]:
        """Return the parameters that `count` unnamed arguments fill. Any others go to the dots."""
        free = [own for own in self.leading if own not in named]
        if count > len(free) and not self.takes_values:
            raise Mismatch("too many")
        return free[:count]

    def matched(self, names: Sequence[str | None]) -> list[str | None]:
        """Return the parameter of each argument, or None for one among the dots."""
        found: dict[int, str] = {}
        named = {place: name for place, name in enumerate(names) if name}
        for place, name in named.items():
            if exact := [name] if name in self.names else [own for own in self.names if _plain(own) == _plain(name)]:
                if exact[0] in found.values():
                    raise Mismatch("twice", [name])
                found[place] = exact[0]
        shortenable = self.leading if self.takes_names else self.names
        for place in sorted(named.keys() - found.keys()):
            start = _plain(named[place])
            longer = [own for own in shortenable if _plain(own).startswith(start) and own not in found.values()]
            if len(longer) > 1 or not (longer or self.takes_names):
                raise Mismatch("ambiguous" if longer else "unknown", [named[place]])
            if longer:
                found[place] = longer[0]
        unnamed = [place for place in range(len(names)) if place not in named]
        found |= dict(zip(unnamed, self.by_position(len(unnamed), found.values()), strict=False))
        return [found.get(place) for place in range(len(names))]

    def check_given(self, parameters: Collection[str | None]) -> None:
        if absent := sorted(name for name in self.required if name not in parameters):
            raise Mismatch("absent", absent)


def _plain(name: str) -> str:
    return name.replace(".", "_").rstrip("_")
