"""caret's `resamples`: the measures of several trained models, side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, one_of
from rstep.base.core.containers import items_of
from rstep.caret.result import TrainedModel
from rstep.caret.splitting import numbered
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call, Name, Node
from rstep.models.request import shown_argument
from rstep.plotting.axes import literal, panel_grid
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedList, RowTable, Strings
from rstep.printing.values import value_blocks
from rstep.storing import stored
from rstep.vectors.kinds import form_of
from rstep.vectors.values import sorted_as_r

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's"]


def _heading(result: NamedList) -> list[Block]:
    return [
        f"\nCall:\n{result.call}\n",
        f"Models: {', '.join(result.models)} ",
        f"Number of resamples: {len(result.values)} ",
    ]


@stored
class ResampledMeasures(NamedList):
    """The result of `resamples`. `values` has a row for each resample, and a column for each model and measure.

    Examples:
        >>> fit = train("mpg ~ wt", mtcars, method="lm")
        >>> resamples([fit, fit]).metrics
        [1] "MAE"      "RMSE"     "Rsquared"
    """

    def _blocks(self) -> list[Block]:
        # The last line is R's, though rstep keeps no times.
        times = "Time estimates for: everything, final model fit "
        return [*_heading(self), f"Performance metrics: {', '.join(self.metrics)} ", times]

    def _of(self, metric: str) -> pd.DataFrame:
        return self.values[[f"{model}~{metric}" for model in self.models]]

    def _chosen(self, metric: Any) -> list[str]:
        return self.metrics if metric is None else [one_of("metric", one, self.metrics) for one in as_list(metric)]

    def summary(self, metric: Any = None, *, env: Env = None) -> "ResamplesSummary":
        """Give the quartiles and the mean of each model's measures, or of those that `metric` names."""
        caller, tables = caller_of(env), {}
        for name in self._chosen(metric):
            values = self._of(name)
            described = values.describe().loc[["min", "25%", "50%", "mean", "75%", "max"]].to_numpy()
            tables[name] = Matrix(np.vstack([described, values.isna().sum()]).T, self.models, _STATISTICS)
        shown = [Argument(Name(caller.name_of(self) or "object"), "object")]
        if metric is not None:
            names = metric if isinstance(metric, str) else list(metric)
            shown.append(Argument(shown_argument("metric", names, caller), "metric"))
        call = deparse_wrapped(Call("summary.resamples", tuple(shown)))
        parts = {"values": self.values.iloc[:, 1:], "call": call, "statistics": NamedList(tables)}
        return ResamplesSummary(parts | {"models": self.models, "metrics": Strings(tables), "methods": self.methods})

    @entry_point
    def plot(self, metric: Any = None) -> np.ndarray:
        """Draw a box for each model, in a panel for each measure, as lattice's `bwplot` does in R."""
        metrics = self._chosen(metric)
        panels = panel_grid(len(metrics), None)
        for ax, name in zip(panels, metrics, strict=True):
            ax.boxplot([column.dropna() for _, column in self._of(name).items()])
            ax.set_xticks(range(1, len(self.models) + 1), map(literal, self.models))
            ax.set_ylabel(literal(name))
        return panels


@stored
class ResamplesSummary(NamedList):
    """The summary of `resamples`. `statistics` has a table for each measure."""

    def _blocks(self) -> list[Block]:
        blocks = [*_heading(self), ""]
        for name in self.statistics:
            blocks += [f"{name} ", *value_blocks(self.statistics[name]), ""]
        return blocks


def _by_resample(name: str, fit: TrainedModel) -> pd.DataFrame:
    if fit.resample is None:
        raise DataError(f"the model {quoted([name])} has no measures by resample: train it with folds or a bootstrap")
    table = pd.DataFrame(fit.resample)
    if fit.control.returnResamp == "all":
        table = table.merge(pd.DataFrame(fit.bestTune))
    return table.set_index("Resample")[sorted_as_r(fit.perfNames)]


def resamples(x: Any, modelNames: Sequence[str] | None = None, *, env: Env = None) -> ResampledMeasures:
    """Collect the measures of several models in each resample, as caret's `resamples` does.

    Call `set_seed` with the same seed before each `train`, so that all have the same resamples.

    Args:
        x: A list or dict of results of `train`.
        modelNames: Their names. The default is the dict's keys, or Model1, Model2 and so on.
        env: As in `lm`. It only gives the names that the printed call shows.

    Returns:
        A `ResampledMeasures`. Pass it to `summary` or `plot`.

    Examples:
        >>> control = trainControl("cv", index=createFolds(mtcars["mpg"], 4, returnTrain=True))
        >>> fits = {term: train(f"mpg ~ {term}", mtcars, method="lm", trControl=control) for term in ("wt", "hp")}
        >>> list(summary(resamples(fits)).statistics.RMSE.index)
        ['wt', 'hp']
    """
    fits, keys = items_of(x) if form_of(x) == "list" else ([], None)
    if len(fits) < 2 or not all(isinstance(fit, TrainedModel) for fit in fits):
        raise RStepError("at least two train objects are needed, in a list or a dict")
    names = list(map(str, (keys or numbered("Model", len(fits))) if modelNames is None else as_list(modelNames)))
    if len(set(names)) != len(fits) or len(names) != len(fits):
        raise RStepError(f"'modelNames' must have {len(fits)} different names")
    tables = [_by_resample(name, fit) for name, fit in zip(names, fits, strict=True)]
    if any(set(table.index) != set(tables[0].index) for table in tables):
        raise DataError("There are different numbers of resamples in each model: give all the same trControl")
    first = fits[0].control.index
    if not all(np.array_equal(fit.control.index[name], first[name]) for fit in fits for name in first):
        warn(
            "the models have different resamples, so their measures are not paired: call set_seed before each train",
            DataWarning,
        )
    metrics = [metric for metric in tables[0] if all(metric in table for table in tables)]
    if not metrics:
        raise DataError("the models have no measure in common: give all the same summaryFunction")
    labels = sorted_as_r(tables[0].index)
    values = {
        f"{name}~{metric}": table.loc[labels, metric].to_numpy()
        for name, table in zip(names, tables, strict=True)
        for metric in metrics
    }
    caller = caller_of(env)
    listed = (
        Argument(Name(caller.name_of(fit) or "fit"), key)
        for fit, key in zip(fits, keys or [None] * len(fits), strict=True)
    )
    subject: Node = Name(known) if (known := caller.name_of(x)) else Call("list", tuple(listed))
    shown = [Argument(subject, "x")]
    if modelNames is not None:
        shown.append(Argument(shown_argument("modelNames", names, caller), "modelNames"))
    return ResampledMeasures(
        {
            "call": deparse_wrapped(Call("resamples.default", tuple(shown))),
            "values": RowTable({"Resample": labels, **values}),
            "models": Strings(names),
            "metrics": Strings(metrics),
            "methods": Strings(fit.method for fit in fits),
        }
    )
