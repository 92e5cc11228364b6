"""`cv.glm` of R's boot package."""

import math
from typing import Any

import numpy as np

from rstep.arguments import number
from rstep.design.caller import Caller
from rstep.design.row_wise import record_of, rows_of_call
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitWarning, RStepError, warn
from rstep.language.syntax import Call, names_in, walk
from rstep.models.dispatch import of_kind
from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats
from rstep.numerics.leave_one_out import Deletions
from rstep.numerics.random import sample
from rstep.printing.results import NamedList, NumberedVector
from rstep.resampling.held_out import Cost, checked_cost
from rstep.resampling.refits import Resampler
from rstep.vectors.frames import as_frame


@entry_point
def cv_glm(data: Any, glmfit: Any, cost: Cost | None = None, K: int | None = None) -> NamedList:
    """Estimate a model's prediction error by cross-validation, as boot's `cv.glm` does.

    After `set_seed` the folds are R's.

    Args:
        data: The data to which the model was fitted.
        glmfit: The fitted model.
        cost: A function of the observed and predicted responses, as arrays. The default is the mean squared error.
        K: The number of folds. The default is one for each row.

    Returns:
        A list of `K` and `delta`, which has the estimate and the same adjusted for bias (Davison and Hinkley 1997).

    Examples:
        >>> R.print(cv_glm(mtcars, glm("mpg ~ wt", data=mtcars)).delta)
        [1] 10.25071 10.22491
    """
    if isinstance(data, Regression):
        raise RStepError("as in R, the data come first: write cv_glm(data, fit)")
    original = of_kind(Regression, glmfit, "cv_glm")
    frame, score = as_frame(data), checked_cost(cost)
    count = len(frame)
    if len(original.frame) != count:
        raise DataError(
            f"the model uses {len(original.frame)} rows, but 'data' has {count}: fit it to exactly these rows, after "
            "dropping any with missing values"
        )
    same_data = frame.equals(original.request.environment.data)
    model = original
    if not same_data:
        model = original.request.changed({"data": frame, "subset": None}, Caller()).fitted(original.model_terms)
    resampler, fitted = Resampler(model), np.asarray(model.fitted_values)
    if not same_data and not (
        len(fitted) == count and np.allclose([fitted, model.y], [original.fitted_values, original.y])
    ):
        raise DataError("'data' is not what the model was fitted to, or its rows are in another order")
    folds = _even_fold_count(count if K is None else round(number("K", K, 2, count)), count)
    fold = np.asarray(sample(np.tile(np.arange(folds), math.ceil(count / folds)), count))
    y = resampler.y
    shortcut = _leave_one_out(model, fitted) if folds == count else None
    if shortcut and cost is None:
        return NamedList({"K": folds, "delta": _Pair(shortcut.squared_errors(y))})
    estimate = optimism = 0.0
    for own in np.unique(fold):
        rows = np.flatnonzero(fold == own)
        if shortcut:
            predicted = shortcut.without(rows[0])
        else:
            predicted = resampler.predict(resampler.fit(np.delete(np.arange(count), rows)), slice(None))
        estimate += len(rows) / count * score(y[rows], predicted[rows])
        optimism += len(rows) / count * score(y, predicted)
    return NamedList({"K": folds, "delta": _Pair([estimate, estimate + score(y, fitted) - optimism])})


class _Pair(list[float]):
    """Two numbers that print as R's vector."""

    def __repr__(self) -> str:
        return repr(NumberedVector(self))


def _even_fold_count(wanted: int, count: int) -> int:
    """Return the nearest number of folds that makes them about equal in size, as boot does."""
    if count < 2:
        raise DataError("cross-validation needs at least two rows")
    folds = min((round(count / size) for size in range(1, count // 2 + 1)), key=lambda k: abs(k - wanted))
    if folds != wanted:
        warn(f"'K' has been set to {folds}, so that the folds have about equal sizes", FitWarning)
    return folds


def _leave_one_out(model: Regression, fitted: Floats) -> Deletions | None:
    """Return the predictions without each row, if they follow exactly from the one fit."""
    if not model.is_least_squares:
        return None
    terms, environment = model.model_terms, model.request.environment
    crossed = {label for term in terms.terms if len(term.key) > 1 for label in term.key}
    arguments = [value for value in model.observations.spec.per_row.values() if hasattr(value, "node")]
    for variable in (*terms.variables, *arguments):
        for call in (node for node in walk(variable.node) if isinstance(node, Call)):
            known, rows = record_of(call, environment), rows_of_call(call, environment)
            pools_rows = known and rows != "each" and known.needs != "levels" and names_in(call)
            # Beside an intercept, poly and scale span the same columns whichever rows they learn from.
            harmless = call.function in ("poly", "scale") and call is variable.node and terms.intercept
            harmless = harmless and frozenset([variable.label]) in terms.keys and variable.label not in crossed
            if call.function in ("as.numeric", "as.integer", *environment.captured) or (pools_rows and not harmless):
                return None
    found = Influence(model, "cv_glm")
    if np.isnan(found.slack).any():
        return None
    pull = found.roots * found.deviance / found.slack
    return Deletions(fitted, found.basis, pull)
