"""What every public function that fits or searches does first."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from rstep.errors import RStepError, did_you_mean, each_warning_once, quoted
from rstep.numerics.threads import one_blas_thread

_P = ParamSpec("_P")
_R = TypeVar("_R")


def entry_point(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Match arguments as R does, give each warning once, and keep BLAS to one thread.

    In R, named arguments are matched first and the others fill what is left, as in glm(y ~ x, d, family = binomial).
    """
    parameters = inspect.signature(function).parameters.values()
    named = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    positional = [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]
    takes_more = any(p.kind == p.VAR_POSITIONAL for p in parameters)
    takes_any_name = any(p.kind == p.VAR_KEYWORD for p in parameters)

    @wraps(function)
    def called(*arguments: Any, **keywords: Any) -> _R:
        if not takes_any_name and (unknown := [name for name in keywords if name not in named]):
            known = [name for name in named if name != "self"]
            hint = did_you_mean(unknown[0], known) or f" The arguments are {quoted(known, len(known))}."
            raise RStepError(f"unused argument {quoted(unknown)}.{hint}")
        left = [name for name in positional if name not in keywords]
        if not takes_more:
            if len(arguments) > len(left):
                raise RStepError(f"unused argument: give those after {quoted(positional[-1:])} by name")
            arguments, keywords = (), keywords | dict(zip(left, arguments, strict=False))
        with each_warning_once(), one_blas_thread():
            return function(*arguments, **keywords)

    return called
