"""How a generic function reaches a class: it calls the class's method, or refuses by name."""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeVar

import pandas as pd

from rstep.design.caller import Caller, Env, caller_of
from rstep.entry_point import refuse_unknown
from rstep.errors import RStepError, UnsupportedError

_Kind = TypeVar("_Kind")
_PANDAS = (pd.DataFrame, pd.Series)

# For each library whose results rstep refits as its own, the function that does so
ADOPTERS: dict[str, Callable[[Any, Caller], Any]] = {}


def adopted(object: Any, env: Env = None) -> Any:
    """Return another library's result refitted as rstep's model, and anything else as it is."""
    env = None if env is None else caller_of(env)
    adopt = ADOPTERS.get(type(object).__module__.partition(".")[0])
    return adopt(object, caller_of(env)) if adopt else object


def no_method(object: Any, function: str, remedy: str = "it takes a fitted model, such as lm gives") -> RStepError:
    """Return the error for an object that a generic does not take. A class may give its own remedy in `instead`."""
    kind = type(object)
    return UnsupportedError(f"no '{function}' method for a {kind.__name__}: {getattr(kind, 'instead', remedy)}")


def part(object: Any, name: str, function: str | None = None) -> Any:
    """Return the method or value that answers a generic. `function` is the generic's name, if that is not `name`."""
    object = adopted(object)
    # pandas answers with its columns and its own methods, so only what a subclass defines counts.
    is_pandas = isinstance(object, pd.DataFrame | pd.Series)
    if not hasattr(object, name) or (is_pandas and name not in vars(type(object))) or type(object) in _PANDAS:
        raise no_method(object, function or name)
    return getattr(object, name)


def passed_on(generic: Callable[..., Any], method: Callable[..., Any], keywords: dict[str, Any]) -> dict[str, Any]:
    """Return the keywords that a generic does not know, after refusing those that the class's method lacks too."""
    if keywords:
        own = [
            p.name for p in signature(generic).parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]
        added = [p.name for p in signature(method).parameters.values() if p.kind is p.KEYWORD_ONLY]
        refuse_unknown(keywords, list(dict.fromkeys(own + added)))
    return keywords


def of_kind(kind: Callable[..., _Kind], object: Any, function: str, env: Env = None) -> _Kind:
    """Return the object, adopted if need be, and refuse it in the name of `function` unless it is of this class."""
    object = adopted(object, env)
    if not isinstance(object, kind):  # type: ignore[arg-type]
        raise no_method(object, function)
    return object
