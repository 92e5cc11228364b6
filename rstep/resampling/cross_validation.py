"""`cv.glm` of R's boot package, and cross-validation of a whole selection."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number
from rstep.averaging.dredge import dredge
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.folds import fold_numbers, splits
from rstep.design.row_wise import record_of, rows_of_call
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, FitWarning, RStepError, warn
from rstep.language.syntax import Call, names_in, walk
from rstep.models.dispatch import of_kind, part
from rstep.models.model import Model
from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.leave_one_out import Deletions
from rstep.numerics.random import sample
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, NamedVector, NumberedVector, Table
from rstep.printing.values import value_blocks
from rstep.resampling.held_out import Cost, held_out_errors
from rstep.resampling.refits import Resampler
from rstep.resampling.selection import STEPWISE, by_name, prepared
from rstep.subsets.regsubsets import regsubsets
from rstep.subsets.regsubsets_result import SubsetSearch
from rstep.vectors.frames import as_frame

Splits = list[tuple[Positions, Positions]]


def _squared_error(y: Floats, yhat: Floats) -> float:
    return float(np.mean((y - yhat) ** 2))


def _checked(cost: Cost | None) -> Cost:
    def scored(y: Floats, yhat: Floats) -> float:
        value = np.asarray((cost or _squared_error)(y.copy(), yhat.copy()))
        if value.size != 1 or value.dtype.kind not in "biuf":
            raise RStepError("'cost' must return one number, such as the mean loss")
        return float(value.item())

    if cost is not None and not callable(cost):
        raise RStepError("'cost' must be a function of the observed and the predicted responses")
    return scored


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
    original, frame, score = of_kind(Regression, glmfit, "cv_glm"), as_frame(data), _checked(cost)
    count = len(frame)
    if len(original.frame) != count:
        raise DataError(
            f"the model uses {len(original.frame)} rows, but 'data' has {count}: fit it to exactly these rows, after "
            "dropping any with missing values"
        )
    same_data = frame.equals(original.request.environment.data)
    model = (
        original
        if same_data
        else original.request.changed({"data": frame, "subset": None}, Caller()).fitted(original.model_terms)
    )
    resampler, fitted = Resampler(model), np.asarray(model.fitted_values)
    if not same_data and not (
        len(fitted) == count and np.allclose([fitted, model.y], [original.fitted_values, original.y])
    ):
        raise DataError("'data' is not what the model was fitted to, or its rows are in another order")
    folds = _even_fold_count(count if K is None else round(number("K", K, 2, count)), count)
    fold = np.asarray(sample(np.tile(np.arange(folds), math.ceil(count / folds)), count))
    y, estimate, optimism = resampler.y, 0.0, 0.0
    shortcut = _leave_one_out(model, fitted) if folds == count else None
    if shortcut and cost is None:
        return NamedList({"K": folds, "delta": _Pair(shortcut.squared_errors(y))})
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
    def __repr__(self) -> str:
        return repr(NumberedVector(self))


def _even_fold_count(wanted: int, count: int) -> int:
    """As in boot, the nearest number of folds that makes them about equal in size."""
    if count < 2:
        raise DataError("cross-validation needs at least two rows")
    folds = min((round(count / size) for size in range(1, count // 2 + 1)), key=lambda k: abs(k - wanted))
    if folds != wanted:
        warn(f"'K' has been set to {folds}, so that the folds have about equal sizes", FitWarning)
    return folds


def _leave_one_out(model: Regression, fitted: Floats) -> Deletions | None:
    """All predictions without a given row, where they follow exactly from the one fit."""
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


class SelectionError(NamedList):
    """The result of `cv_select`, which is the prediction error of a selection. It is not an exception.

    It has the `error` over all held-out rows, its standard error `se`, and the `frequency` with which each term was
    chosen. For `regsubsets` these are by size, and `best` is the size with the least error. Otherwise `formulas` has
    each fold's choice.

    Examples:
        >>> cv_select(regsubsets, "mpg ~ wt + qsec + drat", mtcars, foldid=[1, 2, 3, 4] * 8).best
        2
    """

    instead = "it scores a way of selecting, so run that search on all rows and give its result"

    def _blocks(self) -> list[Block]:
        return value_blocks({name: self[name] for name in self if name not in ("foldid", "formulas")})

    def plot(self, *, ax: Any = None) -> Any:
        """For `regsubsets`, the error and its standard error against size."""
        if "best" not in list(self):
            raise RStepError("only the cross-validation of regsubsets has a plot")
        return criterion_by_size(self.error.index, self.error, "CV error", errors=self.se, ax=ax)


@entry_point
def cv_select(
    select: Callable[..., Any],
    *arguments: Any,
    K: int | None = None,
    foldid: Any = None,
    cost: Cost | None = None,
    env: Env = None,
    **keywords: Any,
) -> SelectionError:
    """Repeat a whole selection inside each fold, to estimate its prediction error honestly.

    R has no function for this. The rows are those that the starting model uses. Rows of zero weight are not scored.
    Of a mixed model, whole groups are held out, which are those of `stability`. They are predicted as new groups.

    Args:
        select: The function that selects: `step`, `stepAIC`, `step_p`, `regsubsets`, or `dredge`, whose best model
            counts.
        *arguments: Its arguments, as in `cv_select(step, fit, "~ .^2", k=3, K=5)`.
        K: The number of random folds. The default is 10, or the number of groups if that is less.
        foldid: Each row's fold, in place of random folds.
        cost: A function of the observed and predicted responses of all held-out rows together, as arrays. The default
            is the mean squared error.
        env: As in `lm`.
        **keywords: Its named arguments.

    Returns:
        A `SelectionError`, with the `error` and the `frequency` with which each term was chosen.

    Examples:
        >>> R.print(cv_select(step, lm("mpg ~ wt + qsec + drat", mtcars), foldid=[1, 2, 3, 4] * 8).error)
        [1] 9.091533
    """
    if select not in (*STEPWISE, regsubsets, dredge):
        raise RStepError(
            "the first argument must be one of the functions step, stepAIC, step_p, regsubsets and dredge, as in "
            "cv_select(step, fit)"
        )
    if K is None and foldid is None and isinstance(keywords.get("k"), int) and keywords["k"] in (5, 10):
        warn(f"k={keywords['k']} is the search's penalty, not the number of folds: give K= too", DataWarning)
    keywords, caller = by_name(select, arguments, keywords, ("K", "foldid", "cost")), caller_of(env)
    if select is regsubsets:
        return _of_subsets(regsubsets(**keywords, env=caller), K, foldid, _checked(cost))
    model, offered, selection = prepared(select, keywords, Model, "cv_select", caller)
    part(model, "predicted_means", "cv_select")
    resampler, score, chosen, predicted = Resampler(model), _checked(cost), [], np.full(len(model.frame), np.nan)
    if resampler.groups is not None:
        foldid = _of_whole_groups(model.frame.index, resampler.groups, K, foldid)
    fold, pairs = _folds(model.frame.index, model.frame.weights, K, foldid)
    for training, held_out in pairs:
        chosen.append(selection(resampler.fit(training)))
        predicted[held_out] = resampler.predict(chosen[-1], held_out)
    counts = Counter(term.key for fit in chosen for term in fit.model_terms.terms)
    frequency = NamedVector({term.label: counts[term.key] / len(chosen) for term in offered}, dtype=float)
    (error,), (se,) = held_out_errors(score, resampler.y, [predicted], [rows for _, rows in pairs])
    formulas = [fit.formula for fit in chosen]
    return SelectionError(
        {"error": float(error), "se": float(se), "frequency": frequency, "formulas": formulas, "foldid": fold}
    )


def _of_whole_groups(index: pd.Index, groups: Positions, count: int | None, foldid: Any) -> Positions:
    """Return each row's fold, which is that of its whole group."""
    if foldid is None:
        numbers = pd.RangeIndex(groups.max() + 1)
        return fold_numbers(numbers, min(10, len(numbers)) if count is None else count, None, ("K", "foldid"))[groups]
    fold = fold_numbers(index, 0, foldid, ("K", "foldid"))
    if pd.Series(fold).groupby(groups).nunique().max() > 1:
        raise RStepError(
            "'foldid' divides a group of the mixed model among folds, which would make the error too low: give all "
            "rows of a group one fold"
        )
    return fold


def _folds(index: pd.Index, weights: Floats | None, count: int | None, foldid: Any) -> tuple[Positions, Splits]:
    """Each row's fold, and each fold's training rows and the rows that score it."""
    fold = fold_numbers(index, 10 if count is None else count, foldid, ("K", "foldid"))
    if count not in (None, fold.max()):
        raise RStepError(f"K={count}, but 'foldid' has {fold.max()} folds: give only one of them")
    pairs = [(training, rows if weights is None else rows[weights[rows] > 0]) for training, rows in splits(fold)]
    if not all(len(held_out) for _, held_out in pairs):
        raise DataError("a fold has only rows of zero weight: drop those rows before fitting")
    return fold, pairs


def _of_subsets(whole: SubsetSearch, folds: int | None, foldid: Any, score: Cost) -> SelectionError:
    y = whole.columns.numeric_response()
    (fold, pairs), by_fold, held = _folds(whole.columns.index, whole.columns.weights, folds, foldid), [], []
    for training, held_out in pairs:
        search = whole.on_rows(training)
        summary = search.summary(all_best=False, matrix=False)
        unseen = whole.columns.take(held_out)
        predictions = [search.predict_columns(unseen.x, unseen.offset, model) for model in summary.rss.index]
        by_fold.append(pd.DataFrame(np.array(predictions), summary.which.index, held_out))
        held.append(summary.which.iloc[:, int(whole.intercept) :].astype(float))
    # A size counts only if every fold reaches it.
    table = pd.concat(by_fold, axis=1, join="inner").reindex(columns=range(len(y)))
    figures = held_out_errors(score, y, list(table.to_numpy()), [rows for _, rows in pairs])
    error, se = (NamedVector(values, table.index) for values in figures)
    frequency = Table(pd.concat(held).groupby(level=0).mean().loc[table.index])
    return SelectionError(
        {"error": error, "se": se, "best": int(error.idxmin()), "frequency": frequency, "foldid": fold}
    )
