"""Several selections on the same folds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from rstep.arguments import one_of
from rstep.design.caller import Env, caller_of
from rstep.design.folds import pooled
from rstep.entry_point import entry_point
from rstep.errors import RStepError, quoted
from rstep.models.model import fitted_model
from rstep.number_format import NA
from rstep.plotting.axes import FAINT, INK, axes_or_new, literal
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, Table
from rstep.resampling.cv_select import cross_validated, rows_of
from rstep.resampling.folding import Folding
from rstep.resampling.held_out import HeldOut
from rstep.resampling.measures import Judge, rounded
from rstep.resampling.plots import PLOTS
from rstep.resampling.selection import Select, by_name, prepared

_BETTER = {
    **dict.fromkeys(("RMSE", "MAE", "Brier"), "lower"),
    **dict.fromkeys(("R2", "AUC", "Accuracy", "Concordance"), "higher"),
}


class SelectionComparison(NamedList):
    """The result of `cv_compare`.

    It has each selection's `measures`, their paired `differences` from the first, and under `results` each one's own
    result of `cv_select`.

    Examples:
        >>> list(cv_compare(lm("mpg ~ wt + qsec + drat", mtcars), [step, regsubsets], K=4).measures.columns)
        ['RMSE', 'MAE', 'R2', 'Terms']
    """

    instead = "it scores ways of selecting, so run one of those searches on all rows and give its result"

    def _blocks(self) -> list[Block]:
        first = next(iter(self.results))
        return [
            f"{len(self.results)} selections on the same {len(self.results[first].formulas)} folds",
            *("", *rounded(self.measures)._blocks()),
            *("", f"Differences from {first}:", *rounded(self.differences)._blocks()),
        ]

    def plot(self, which: str | None = None, *, ax: Any = None) -> Any:
        """Draw the differences in one measure, by default the first, with their intervals. Returns the Axes.

        which: a measure's name, or "calibration" or "roc" for every selection's held-out predictions.
        """
        first, result = next(iter(self.results.items()))
        measures = list(self.measures.columns[:-1])
        which = one_of("which", which or measures[0], [*measures, *PLOTS])
        if which in PLOTS:
            return PLOTS[which]({name: each.predictions for name, each in self.results.items()}, result._kind, ax)
        own = self.differences[self.differences["Measure"] == which]
        ax, places = axes_or_new(ax, (6.4, 1.4 + 0.45 * len(own))), np.arange(len(own))
        ax.axvline(0, color=FAINT, linestyle="--", linewidth=1)
        ax.hlines(places, own["2.5 %"], own["97.5 %"], color=INK, linewidth=1.2)
        ax.plot(own["Difference"], places, "o", color=INK)
        ax.set_yticks(places, [literal(name) for name in own["Selection"]])
        better = f" ({_BETTER[which]} is better)" if which in _BETTER else ""
        label = f"Difference in {which} from {literal(first)}{better}, with 95% interval"
        ax.set(ylim=(len(own) - 0.5, -0.5), xlabel=label)
        return ax


@entry_point
def cv_compare(
    object: Any,
    selections: Any,
    K: int | None = None,
    *,
    foldid: Any = None,
    repeats: int = 1,
    strata: Any = None,
    groups: Any = None,
    splitter: Any = None,
    env: Env = None,
) -> SelectionComparison:
    """Cross-validate several selections on the same folds, and compare each with the first.

    The intervals allow for the overlap of the training rows (Nadeau and Bengio 2003), and are approximate.

    Args:
        object: The fitted model that every selection starts from. It gives the formula, family and rows.
        selections: A dict from names to functions that `cv_select` takes, or a list of such functions. Give one its
            arguments, or `s`, with `functools.partial`.
        K: As in `cv_select`.
        foldid: As in `cv_select`.
        repeats: As in `cv_select`.
        strata: As in `cv_select`.
        groups: As in `cv_select`.
        splitter: As in `cv_select`.
        env: As in `lm`.

    Returns:
        A `SelectionComparison`, with the `measures` and their paired `differences`.

    Examples:
        >>> found = cv_compare(lm("mpg ~ wt + qsec + drat", mtcars), [step, bestglm], foldid=[1, 2, 3, 4] * 8)
        >>> R.print(found.results["step"].error)
        [1] 9.091533
    """
    caller, prepared_by_name = caller_of(env), {}
    start = fitted_model(object, "cv_compare", caller)
    for name, given in _named(selections).items():
        select, keywords, s = by_name(given, [start], {}, ["s"])
        prepared_by_name[name] = prepared(select, keywords, s, "cv_compare", caller)
    first = next(iter(prepared_by_name.values()))
    judge = Judge.of(first.model, "cv_compare")
    numbers, folds = Folding(K, foldid, repeats, strata, groups, splitter).folds(rows_of(first, judge))
    results, held = {}, {}
    for name, selection in prepared_by_name.items():
        if not np.array_equal(Judge.of(selection.model, "cv_compare").y, judge.y):
            raise RStepError(f"the data have changed since the model was fitted: fit it again for {quoted([name])}")
        try:
            results[name], held[name] = cross_validated(selection, judge, folds, numbers, None)
        except RStepError as error:
            raise type(error)(f"in {quoted([name])}, {error}") from None
    measures = pd.DataFrame([each.measures for each in held.values()], list(held))
    measures["Terms"] = [result.frequency.sum() for result in results.values()]
    parts = {"measures": Table(measures.fillna(NA)), "differences": _differences(held), "results": results}
    return SelectionComparison(parts | {"foldid": numbers})


def _named(selections: Any) -> dict[str, Select]:
    if isinstance(selections, list | tuple):
        names = [getattr(getattr(each, "func", each), "__name__", "selection") for each in selections]
        if len(set(names)) < len(names):
            raise RStepError('some selections share a name: give a dict, as in {"AIC": step, "BIC": ...}')
        selections = dict(zip(names, selections, strict=True))
    if not isinstance(selections, Mapping) or len(selections) < 2:
        raise RStepError('\'selections\' must hold two functions or more, as in {"step": step, "lasso": cv_glmnet}')
    return {str(name): select for name, select in selections.items()}


def _differences(held: Mapping[str, HeldOut]) -> Table:
    (_, first), *others = held.items()
    count, training = len(first.folds), np.mean([len(fold.training) for fold in first.folds])
    overlap = 1 + first.sizes.sum() / training
    quantile = stdtrit(count - 1, 0.975)
    rows = []
    for place, measure in enumerate(first.measures.index):
        for name, other in others:
            difference = other.measures[measure] - first.measures[measure]
            se = pooled(other.pseudo_values[:, place] - first.pseudo_values[:, place], first.sizes)[1] * overlap**0.5
            rows.append([measure, name, difference, se, difference - quantile * se, difference + quantile * se])
    names = ["Measure", "Selection", "Difference", "Std. Error", "2.5 %", "97.5 %"]
    return Table(pd.DataFrame(rows, range(1, len(rows) + 1), names).fillna(NA))
