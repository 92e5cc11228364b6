"""What a class of the user's lacks for an average, in words that say what to add."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rstep.averaging.ranking import Dredged, Ranking
from rstep.design.matrix import INTERCEPT
from rstep.errors import RStepError, quoted
from rstep.models.searchable import UsersModel


def _own_rows(ranking: Ranking) -> dict[int, Any]:
    """Return the rows whose models are of the user's classes, each with an object of its class."""
    source = ranking.source
    models = [source.whole] * len(ranking) if isinstance(source, Dredged) else source.models
    return {row: model.for_user for row, model in enumerate(models) if isinstance(model, UsersModel)}


def lack_of_coefficients(ranking: Ranking) -> str | None:
    """Return the reason why the coefficients cannot be averaged, or None if they can."""
    own, fits = _own_rows(ranking), ranking.fits
    for row, model in own.items():
        # A model with no terms may have no coefficients either.
        if not fits.listed[row].any() and ranking.source.terms(row).terms:
            return (
                f"a {type(model).__name__} gives no named coefficients to average: it needs a method coef() that "
                "returns a Series or dict, with a different name for each"
            )
    if own and INTERCEPT in fits.names and (others := {"Intercept", "const"} & {*fits.names} - {*ranking.terms}):
        return (
            f"the intercept is called {quoted([INTERCEPT, *sorted(others)])} in different models, and coefficients are "
            "matched by name: make coef() and vcov() of your class use R's names"
        )
    return None


def lack_of_errors(ranking: Ranking) -> str | None:
    """Return the reason why the average has no standard errors, if a class of the user's is the cause."""
    fits = ranking.fits
    for row, model in _own_rows(ranking).items():
        # A saturated model has no errors, though its class has the method.
        unknown = fits.listed[row].any() and np.isnan(fits.errors[row]).all()
        if unknown and (not callable(getattr(model, "vcov", None)) or model.vcov() is None):
            return (
                f"a {type(model).__name__} gives no standard errors: it needs a method vcov() that returns the "
                "covariance matrix of coef()"
            )
    return None


def check_something_to_average(ranking: Ranking) -> None:
    """Refuse a class of the user's that has neither `coef` nor `predict`. Either is enough for an average."""
    for model in _own_rows(ranking).values():
        if not any(callable(getattr(model, name, None)) for name in ("coef", "predict")):
            raise RStepError(
                f"there is no 'coef' and no 'predict' method for a {type(model).__name__}, so nothing to average: give "
                "it coef() and vcov() for coefficients, or predict(newdata) for predictions. sw(table) needs neither"
            )


def check_call(model: Any, predict: Callable[..., Any], given: Sequence[Any], named: Mapping[str, Any]) -> None:
    """Refuse the arguments that a class's `predict` does not take."""
    try:
        inspect.signature(predict).bind(*given, **named)
    except TypeError as error:
        call = ", ".join(["newdata"] * len(given) + [f"{name}=" for name in named])
        raise RStepError(
            f"the average calls predict({call}) of each {type(model).__name__}, which fails ({error}): give the "
            "average the arguments that the method takes, or add these to the method"
        ) from None
