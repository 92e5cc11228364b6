"""What every public function that fits or searches does first."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from rstep.errors import RStepError, did_you_mean, each_warning_once, quoted
from rstep.matching import Mismatch, Signature
from rstep.numerics.threads import one_blas_thread

_P = ParamSpec("_P")
_R = TypeVar("_R")
_watcher: ContextVar[Callable[[str, Any], None] | None] = ContextVar("watcher", default=None)
_named: ContextVar[Collection[str]] = ContextVar("named", default=())
# The advice for an argument of Python's libraries depends on which of R's arguments the function has.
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
    """Raise an error for any argument that is not `known`, with advice on what to write instead."""
    if unknown := [name for name in given if name not in known]:
        habit = next((f" {advice}" for own, advice in _HABITS.get(unknown[0], {}).items() if own in known), "")
        advice = habit or did_you_mean(unknown[0], known) or f" The arguments are {quoted(known, len(known))}."
        raise RStepError(f"unused argument {quoted(unknown)}.{advice}")


@contextmanager
def watching(watcher: Callable[[str, Any], None] | None) -> Iterator[None]:
    """Within this block, `watcher` is given the name and the result of each entry point that the user's code calls."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def given_names() -> Collection[str]:
    """Return the names of the arguments that the running entry point was given, even at their defaults."""
    return _named.get()


def entry_point(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Match arguments as R does, give each warning once, and keep BLAS to one thread.

    In R, named arguments are matched first and the others fill what is left, as in glm(y ~ x, d, family = binomial).
    """

    @wraps(function)
    def called(*arguments: Any, **keywords: Any) -> _R:
        signature = Signature.of_python(function)
        if keywords and not signature.takes_names:  # Python's users do not shorten names.
            refuse_unknown(keywords, [name for name in signature.names if name != "self"])
        if not signature.takes_values:
            try:
                left = signature.by_position(len(arguments), keywords)
            except Mismatch:
                raise RStepError(
                    f"unused argument: give those after {quoted(signature.leading[-1:])} by name"
                ) from None
            arguments, keywords = (), keywords | dict(zip(left, arguments, strict=True))
        token = _named.set(keywords)
        try:
            with each_warning_once(), one_blas_thread():
                if (watcher := _watcher.get()) is None:
                    return function(*arguments, **keywords)
                with watching(None):
                    watcher(function.__name__, result := function(*arguments, **keywords))
                return result
        finally:
            _named.reset(token)

    return called
