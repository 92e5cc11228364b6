"""R's `...`, in which a named value may come before an unnamed one."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rstep.base.registry import helper


class Named(NamedTuple):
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
    pass


@helper
def tagged(name: str, value: Any) -> Tagged:
    """As `named`, but like a keyword it also labels the parts of a frame or matrix, as in x.1 and x.2.

    Examples:
        >>> list(R.data_frame(R.tagged("x", np.eye(2)), R.named("y", 0)).columns)
        ['x.1', 'x.2', 'y']
    """
    return Tagged(name, value)


def in_order(values: Iterable[Any], keywords: Mapping[str, Any]) -> list[tuple[str | None, Any]]:
    return [*(value if isinstance(value, Named) else (None, value) for value in values), *keywords.items()]
