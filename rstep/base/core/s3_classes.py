"""R's S3 classes, for a script's own lists and methods."""

from collections.abc import Callable
from typing import Any

from rstep.base.core import catching
from rstep.base.core.columnwise import ScaledMatrix
from rstep.base.core.containers import form, strings_in, untupled
from rstep.base.core.naming import untabled
from rstep.base.core.shapes import class_
from rstep.base.registry import helper, r_function
from rstep.errors import DataError, RStepError
from rstep.vectors.atomic import atomic

_IMPLICIT = {"integer": "numeric", "double": "numeric"}


class Classed(dict[str, Any]):
    """A list with names that has been given a class."""

    r_class: tuple[str, ...] = ()

    def holding(self, items: dict[str, Any]) -> "Classed":
        return set_class(items, self.r_class)


@r_function("class<-")
def set_class(x: Any, value: Any) -> Any:
    """R's `class(x) <- value`, for a list with names.

    Examples:
        >>> R.print(R.class_(R.set_class({"a": 1}, "result")))
        [1] "result"
    """
    if not isinstance(x, dict):
        raise DataError(f"rstep gives a class only to a list with names, not to a {type(x).__name__}")
    if value is None:
        return dict(x)
    classed = Classed(x)
    classed.r_class = tuple(map(str, strings_in(value)))
    return classed


@r_function()
def structure(_Data: Any, *, class_: Any) -> Any:
    """A list with names, and its class.

    Examples:
        >>> R.print(R.class_(R.structure({"a": 1}, class_="result")))
        [1] "result"
    """
    return set_class(_Data, class_)


@r_function()
def unclass(x: Any) -> Any:
    """A list or a table without its class.

    Examples:
        >>> R.unclass(R.set_class({"a": 1}, "result"))
        {'a': 1}
    """
    return untabled(x) if form(x) == "atomic" and atomic(x).is_table else set_class(x, None)


@r_function()
def attr(x: Any, which: str) -> Any:
    """An attribute that rstep keeps, such as the "scaled:center" of `scale` or the "assign" of a model matrix.

    Examples:
        >>> R.print(R.attr(R.scale([1, 2, 6]), "scaled:center"))
        [1] 3
    """
    kept = x.attributes if isinstance(x, ScaledMatrix) else getattr(x, "attrs", {})
    if which not in kept:  # R's value may have it, so None would be a guess.
        raise DataError(f"rstep keeps no attribute {which!r} of this {type(x).__name__}")
    return untupled(kept[which])


def _classes(x: Any) -> list[str]:
    try:
        return list(map(str, strings_in(class_(x))))
    except DataError:  # A result whose class rstep does not know
        return []


@r_function(gives="truth")
def inherits(x: Any, what: Any) -> bool:
    """Whether it has any of these classes.

    Examples:
        >>> R.print(R.inherits(mtcars, "data.frame"))
        [1] TRUE
    """
    if not _classes(x) and not catching.CLASSES.issuperset(strings_in(what)):
        raise DataError(f"rstep does not know R's class for a {type(x).__name__}")
    return not set(strings_in(what)).isdisjoint(_classes(x))


@helper
def generic(**methods: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function that works as R's `UseMethod` does.

    It calls the method that is named after its first argument's class, or else `default`.

    Examples:
        >>> R.generic(numeric=lambda x: "a number", default=lambda x: "other")(1.5)
        'a number'
    """

    def dispatched(x: Any, /, *arguments: Any, **keywords: Any) -> Any:
        classes = [name for own in _classes(x) for name in (own, _IMPLICIT.get(own))]
        if (method := next((methods[name] for name in (*classes, "default") if name in methods), None)) is None:
            raise RStepError(f"no applicable method for an object of class {_classes(x) or type(x).__name__}")
        return method(x, *arguments, **keywords)

    return dispatched
