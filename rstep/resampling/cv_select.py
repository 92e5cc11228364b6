"""Cross-validation of a whole selection."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataWarning, RStepError, warn
from rstep.models.dispatch import adopted
from rstep.models.model import Model
from rstep.numerics.arrays import Positions
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, NamedVector, Table
from rstep.printing.values import value_blocks
from rstep.resampling.engine import Resample, run_resamples
from rstep.resampling.folding import Folding, RowsInUse
from rstep.resampling.held_out import Cost, HeldOut, checked_cost, errors_of
from rstep.resampling.measures import CONCORDANCE, Judge
from rstep.resampling.plots import PLOTS
from rstep.resampling.selection import Select, Selection, by_name, prepared
from rstep.subsets.regsubsets import regsubsets
from rstep.subsets.regsubsets_result import SubsetSearch

FOLD_ARGUMENTS = ("K", "foldid", "repeats", "strata", "groups", "splitter")


class SelectionError(NamedList):
    """The result of `cv_select`, which is the prediction error of a selection. It is not an exception.

    It has the `error` over all held-out rows, its standard error `se`, the `measures` that suit the model, the
    held-out `predictions`, and the `frequency` with which each term was chosen. For `regsubsets` without `s` these are
    by size, and `best` is the size with the least error. Otherwise `formulas` has each fold's choice.

    Examples:
        >>> cv_select(regsubsets, "mpg ~ wt + qsec + drat", mtcars, foldid=[1, 2, 3, 4] * 8).best
        2
    """

    instead = "it scores a way of selecting, so run that search on all rows and give its result"

    def _blocks(self) -> list[Block]:
        return value_blocks({name: self[name] for name in self if name in ("error", "se", "best", "frequency")})

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the error of `regsubsets` and its standard error against size."""
        if "best" not in list(self):
            raise RStepError("an earlier rstep made this result, and kept no predictions: run cv_select again")
        return criterion_by_size(self.error.index, self.error, "CV error", errors=self.se, ax=ax)


class MeasuredSelectionError(SelectionError):
    """A result with `measures` and `predictions`, which those that earlier releases saved lack."""

    def __init__(self, parts: Mapping[str, Any], kind: str) -> None:
        super().__init__(parts)
        self._kind = kind

    def plot(self, which: str | None = None, *, ax: Any = None) -> Any:
        """Draw the "calibration" of the held-out predictions, or their "roc" curve. Returns the Axes.

        For `regsubsets` by size, it draws the error and its standard error against size.
        """
        if "best" not in list(self):
            return PLOTS[one_of("which", which or "calibration", list(PLOTS))]({"": self.predictions}, self._kind, ax)
        if which is not None:
            raise RStepError("this result has a model of each size: give cv_select an s= to choose one")
        return super().plot(ax=ax)


@entry_point
def cv_select(
    select: Select,
    *arguments: Any,
    K: int | None = None,
    foldid: Any = None,
    repeats: int = 1,
    strata: Any = None,
    groups: Any = None,
    splitter: Any = None,
    cost: Cost | None = None,
    s: Any = None,
    env: Env = None,
    **keywords: Any,
) -> SelectionError:
    """Repeat a whole selection inside each fold, to estimate its prediction error honestly.

    R has no function for this. The rows are those that the starting model uses. Rows of zero weight are not scored.
    Of a mixed model, whole groups are held out, which are those of `stability`. They are predicted as new groups.

    Args:
        select: The function that selects, such as `step`, `dredge`, `regsubsets`, `bestglm` or `cv_glmnet`, or your
            own from a fitted model to the chosen one.
        *arguments: Its arguments, as in `cv_select(step, fit, "~ .^2", k=3, K=5)`. A search that takes a formula and
            data also takes the fit of that formula in their place.
        K: The number of random folds. The default is 10, or the number of groups if that is less.
        foldid: Each row's fold, in place of random folds.
        repeats: How many times to draw the folds.
        strata: What to spread evenly over the folds: True for the response, a column's name, or a value for each row.
        groups: Which rows stay together in a fold: a column's name, or a value for each row.
        splitter: One of scikit-learn's, in place of random folds. It is given `groups`, and `strata` or the response.
        cost: A function of the observed and predicted responses of all held-out rows together, as arrays. The default
            is the mean squared error, for classes the Brier score, and for a Cox model one less the concordance.
        s: Which model counts, where the search gives several, as in `selected`.
        env: As in `lm`.
        **keywords: Its named arguments.

    Returns:
        A `SelectionError`, with the `error`, the `measures` and the `frequency` with which each term was chosen.

    Examples:
        >>> R.print(cv_select(step, lm("mpg ~ wt + qsec + drat", mtcars), foldid=[1, 2, 3, 4] * 8).error)
        [1] 9.091533
    """
    is_unsaid = K is None and foldid is None and splitter is None
    if is_unsaid and isinstance(keywords.get("k"), int) and keywords["k"] in (5, 10):
        warn(f"k={keywords['k']} is the search's penalty, not the number of folds: give K= too", DataWarning)
    select, keywords, s = by_name(select, arguments, keywords, (*FOLD_ARGUMENTS, "cost", "s"), s)
    folding = Folding(K, foldid, repeats, strata, groups, splitter)
    caller, score = caller_of(env), checked_cost(cost)
    by_size = select is regsubsets and s is None
    if by_size and not isinstance(adopted(keywords.get("x"), caller), Model):
        whole = regsubsets(**keywords, env=caller)
        return _of_subsets(whole, _data_of(whole), folding, score)
    selection = prepared(select, keywords, s, "cv_select", caller)
    if by_size:
        return _of_subsets(selection.result(), selection.resampler.data, folding, score)
    judge = Judge.of(selection.model, "cv_select")
    numbers, folds = folding.folds(rows_of(selection, judge))
    return cross_validated(selection, judge, folds, numbers, cost)[0]


def rows_of(selection: Selection, judge: Judge) -> RowsInUse:
    resampler = selection.resampler
    return RowsInUse(resampler.data, judge.outcome, selection.model.frame.weights, resampler.groups)


def cross_validated(
    selection: Selection, judge: Judge, folds: Sequence[Resample], numbers: Positions | None, cost: Cost | None
) -> tuple[SelectionError, HeldOut]:
    """Repeat the selection in each fold. Return the result of `cv_select`, and the held-out predictions."""

    def in_fold(training: Positions, held_out: Positions) -> Any:
        chosen = selection.on(training)
        return selection.predictions(chosen, held_out), chosen.offered, chosen.terms, chosen.formula

    outcomes = run_resamples(in_fold, folds, strict=True).done
    predictions, offered, chosen, formulas = zip(*(value for _, value in outcomes), strict=True)
    labels: dict[frozenset[str], str] = {}
    for term in (term for terms in (selection.offered, *offered, *chosen) for term in terms):
        labels.setdefault(term.key, term.label)
    counts = Counter(term.key for terms in chosen for term in terms)
    held = HeldOut(judge, folds, predictions)
    measures = held.table()
    if cost is None and judge.kind == "survival":
        concordance, se = measures.loc[CONCORDANCE]
        error = 1 - concordance
    elif cost is None and judge.classes:
        error, se = measures.loc["Brier"]
    else:
        (error,), (se,) = errors_of([held], checked_cost(cost))
    result = MeasuredSelectionError(
        {
            "error": float(error),
            "se": float(se),
            "measures": measures,
            "frequency": NamedVector({label: counts[key] / len(folds) for key, label in labels.items()}, dtype=float),
            "formulas": list(formulas),
            "predictions": held.frame(selection.model.frame.index),
            "foldid": numbers,
        },
        judge.kind,
    )
    return result, held


def _data_of(whole: SubsetSearch) -> pd.DataFrame:
    columns: Any = whole.columns
    if hasattr(columns, "request") and (data := columns.request.environment.data) is not None:
        return data.iloc[columns.design.frame.rows]
    return pd.DataFrame(columns.x, columns.index, columns.plain_names)


def _of_subsets(whole: SubsetSearch, data: pd.DataFrame, folding: Folding, cost: Cost) -> SelectionError:
    def in_fold(training: Positions, held_out: Positions) -> tuple[pd.DataFrame, pd.DataFrame]:
        search, unseen = whole.on_rows(training), whole.columns.take(held_out)
        summary = search.summary(all_best=False, matrix=False)
        predictions = [search.predict_columns(unseen.x, unseen.offset, model) for model in summary.rss.index]
        which = summary.which.iloc[:, int(whole.intercept) :].astype(float)
        return pd.DataFrame(np.array(predictions), which.index), which

    judge = Judge(whole.columns.numeric_response())
    numbers, folds = folding.folds(RowsInUse(data, judge.y, whole.columns.weights))
    by_fold, chosen = zip(*(value for _, value in run_resamples(in_fold, folds, strict=True).done), strict=True)
    sizes = pd.concat(by_fold, axis=1, join="inner").index  # A size counts only if every fold reaches it.
    held = [HeldOut(judge, folds, [table.loc[size].to_numpy() for table in by_fold]) for size in sizes]
    error, se = (NamedVector(values, sizes) for values in errors_of(held, cost))
    rows = held[0].frame(whole.columns.index).drop(columns="predicted")
    by_size = pd.DataFrame(np.column_stack([each.predicted for each in held]), rows.index, sizes)
    return MeasuredSelectionError(
        {
            "error": error,
            "se": se,
            "best": int(error.idxmin()),
            "measures": Table([each.measures for each in held], sizes),
            "frequency": Table(pd.concat(chosen).groupby(level=0).mean().loc[sizes]),
            "predictions": pd.concat([rows, by_size], axis=1),
            "foldid": numbers,
        },
        judge.kind,
    )
