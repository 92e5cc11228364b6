"""How results are pickled: by names that `restore` looks up, so that a file does not depend on where the code lies.

The user's pickler still walks the objects, so what results share stays shared, and cloudpickle and joblib work.
"""

import copy
import copyreg
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from types import FunctionType
from typing import Any, TypeVar

from rstep.errors import RStepError

FORMAT = 3
UPGRADES: dict[int, Callable[[Any], None]] = {}  # Each takes one object from that format to the next, in place.
DEFERRED: dict[str, str] = {}  # The modules of names that `import rstep` does not load
BY_NAME: dict[str, Any] = {}
_Thing = TypeVar("_Thing", bound=Callable[..., Any])


def restore(format: int, name: str) -> Any:
    """Look up what a name in a saved result stands for. Pickles call this, and you need not.

    Args:
        format: The number of the format in which the result was saved.
        name: The name in the pickle.

    Returns:
        The class or function of that name.

    Examples:
        >>> restore(2, "LinearModel") is LinearModel
        True
    """
    if format > FORMAT:
        raise RStepError(
            f"a later rstep saved this result, in format {format}, and this one reads up to format {FORMAT}: "
            "upgrade rstep"
        )
    if name in DEFERRED:
        import_module(DEFERRED[name])
    if name not in BY_NAME:
        raise RStepError(f"this rstep has no {name}, which the saved result holds: upgrade rstep")
    return partial(_fill, format) if name == "_fill" else BY_NAME[name]


restore.__module__ = "rstep"


@dataclass(frozen=True)
class _Reference:
    """A name that is pickled in place of a class or function, and that loads as that class or function."""

    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (FORMAT, self.name)

    def __call__(self) -> None:
        """Do nothing. This exists because pickle takes only what is callable for a constructor."""


_REFERENCES: dict[Any, _Reference] = {}


def stored(thing: _Thing) -> _Thing:
    """Let pickles hold a function, or a class with its instances and rstep's subclasses of it, by its bare name."""
    name = thing.__name__
    if BY_NAME.setdefault(name, thing) is not thing:
        raise TypeError(f"pickles know another {name} already: rename {thing.__module__}.{name}")
    _REFERENCES[thing] = _Reference(name)
    if isinstance(thing, type):
        # Unless it has these two, `copy` goes the way of pickle.
        copying = {method: _copied for method in ("__copy__", "__deepcopy__") if not hasattr(thing, method)}
        for method, function in {"__reduce_ex__": _reduced, **copying}.items():
            setattr(thing, method, function)
        store_subclasses(thing)
    return thing


def store_subclasses(base: type[object]) -> None:
    for kind in base.__subclasses__():
        if kind.__module__.startswith("rstep."):
            stored(kind)


def upgrade(result: Any, format: int) -> None:
    for step in range(format, FORMAT):
        UPGRADES[step](result)


def _copied(self: Any, memo: dict[int, Any] | None = None) -> Any:
    return copy._reconstruct(self, memo, *object.__reduce_ex__(self, 4))  # type: ignore[attr-defined]


def _reduced(self: Any, protocol: int) -> tuple[Any, ...]:
    make, arguments, state, items, pairs = (*object.__reduce_ex__(self, 4), None, None, None)[:5]
    make = _new if make is copyreg.__newobj__ else make  # type: ignore[attr-defined]
    return _referring(make), _referring(arguments), _referring(state), items, pairs, _REFERENCES[_fill]


def _referring(value: Any, within: tuple[int, ...] = ()) -> Any:
    """Replace rstep's classes and functions in a value by references.

    A container with none is kept, and stays shared.
    """
    kind = type(value)
    if kind not in (dict, list, tuple, partial):
        return _REFERENCES.get(value, value) if kind is FunctionType or issubclass(kind, type) else value
    if id(value) in within:
        return value
    if kind is partial:
        old = [value.func, value.args, value.keywords]
    elif kind is dict:
        old = [*value, *value.values()]
    else:
        old = value
    within = (*within, id(value))
    new = [_referring(part, within) for part in old]
    if all(a is b for a, b in zip(old, new, strict=True)):
        return value
    if kind is partial:
        return partial(new[0], *new[1], **new[2])
    return dict(zip(new[: len(value)], new[len(value) :], strict=True)) if kind is dict else kind(new)


@stored
def _new(kind: Any, *arguments: Any) -> Any:
    return kind.__new__(kind, *arguments)


@stored
def _fill(format: int, result: Any, state: Any) -> None:
    if hasattr(type(result), "__setstate__"):
        result.__setstate__(state)
    else:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(result).update(attributes or {})
        for name, value in slots.items():
            setattr(result, name, value)
    upgrade(result, format)
