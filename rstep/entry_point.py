"""What every public function that fits or searches does first."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from rstep.errors import RStepError, did_you_mean, each_warning_once, quoted
from rstep.numerics.threads import one_blas_thread

_P = ParamSpec("_P")
_R = TypeVar("_R")
_watcher: ContextVar[Callable[[str, Any], None] | None] = ContextVar("watcher", default=None)
# For an argument of Python's libraries, what to write in a function that has a given argument of R's
_HABITS = {
    "criterion": {
        "k": "R sets the criterion by its penalty: k=2 is AIC, and k=math.log(nobs(fit)) is BIC.",
        "IC": 'Write IC="BIC" or IC="AIC".',
        "nvmax": 'The search gives every criterion: choose afterwards, as in refit(result, "BIC").',
    },
    "alpha": {"level": "Write level=0.95 for alpha=0.05.", "conf_level": "Write conf_level=0.95 for alpha=0.05."},
    "sample_weight": {"weights": "Write weights=."},
    "missing": {"na_action": 'Write na_action="na.omit" or "na.fail".'},
    "max_iter": {"maxit": "Write maxit=."},
    "maxiter": {"maxit": "Write maxit=."},
    "verbose": {"trace": "Write trace=0 or trace=1."},
    "exog": {"newdata": "Write newdata=."},
    "fit_intercept": {"intercept": "Write intercept=.", "formula": 'For no intercept, end the formula with "- 1".'},
    "l1_ratio": {"alpha": "Write alpha=, and give the penalty's strength as lambda_=."},
    "cv": {"K": "Write K= for the number of folds.", "nfolds": "Write nfolds=."},
    "random_state": dict.fromkeys(("K", "nfolds", "B"), "Call set_seed first, as R's set.seed."),
}


def refuse_unknown(given: Iterable[str], known: Sequence[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        habit = next((f" {advice}" for own, advice in _HABITS.get(unknown[0], {}).items() if own in known), "")
        advice = habit or did_you_mean(unknown[0], known) or f" The arguments are {quoted(known, len(known))}."
        raise RStepError(f"unused argument {quoted(unknown)}.{advice}")


@cache
def _parameters_of(function: Callable[..., Any]) -> tuple[list[str], list[str], bool, bool]:
    """Those that can be named, those that can go by position, and whether it takes any more of either kind."""
    parameters = inspect.signature(function).parameters.values()
    named = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and p.name != "self"]
    positional = [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]
    kinds = {p.kind for p in parameters}
    return named, positional, inspect.Parameter.VAR_POSITIONAL in kinds, inspect.Parameter.VAR_KEYWORD in kinds


@contextmanager
def watching(watcher: Callable[[str, Any], None] | None) -> Iterator[None]:
    """Within this block, `watcher` is given the name and the result of each entry point that the user's code calls."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def entry_point(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Match arguments as R does, give each warning once, and keep BLAS to one thread.

    In R, named arguments are matched first and the others fill what is left, as in glm(y ~ x, d, family = binomial).
    """

    @wraps(function)
    def called(*arguments: Any, **keywords: Any) -> _R:
        named, positional, takes_more, takes_any_name = _parameters_of(function)
        if not takes_any_name:
            refuse_unknown(keywords, named)
        left = [name for name in positional if name not in keywords]
        if not takes_more:
            if len(arguments) > len(left):
                raise RStepError(f"unused argument: give those after {quoted(positional[-1:])} by name")
            arguments, keywords = (), keywords | dict(zip(left, arguments, strict=False))
        with each_warning_once(), one_blas_thread():
            if (watcher := _watcher.get()) is None:
                return function(*arguments, **keywords)
            with watching(None):
                watcher(function.__name__, result := function(*arguments, **keywords))
            return result

    return called
