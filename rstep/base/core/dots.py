"""R's `...`, in which a named value may come before an unnamed one."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rstep.base.registry import helper


class Named(NamedTuple):
    """An argument with a name, which may stand among the unnamed ones."""

    name: str
    value: Any


@helper
def named(name: str, value: Any) -> Named:
    """A named argument that must come before an unnamed one: R's c(a = 1, 2) is c(named("a", 1), 2).

    Examples:
        >>> R.print(R.c(R.named("a", 1), 2))
        a
        1 2
    """
    return Named(name, value)


class Tagged(Named):
    """A named argument whose name also goes before the names of a frame's or matrix's parts."""

    pass


@helper
def tagged(name: str, value: Any) -> Tagged:
    """A named argument that, like a keyword, also labels the parts of a frame or matrix, as in x.1 and x.2.

    Examples:
        >>> list(R.data_frame(R.tagged("x", np.eye(2)), R.named("y", 0)).columns)
        ['x.1', 'x.2', 'y']
    """
    return Tagged(name, value)


def in_order(values: Iterable[Any], keywords: Mapping[str, Any]) -> list[tuple[str | None, Any]]:
    """Return the name, or None, and the value of each argument among a function's dots."""
    return [*(value if isinstance(value, Named) else (None, value) for value in values), *keywords.items()]
