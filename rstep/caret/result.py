"""What `train` returns: its parts, R's text for it, its predictions and its plot."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import one_of
from rstep.by_columns.input import ColumnInput, FormulaInput
from rstep.caret.confusion import ResampledConfusion, titled
from rstep.caret.control import description
from rstep.caret.methods import METHODS, Tuning
from rstep.caret.scoring import class_codes
from rstep.entry_point import entry_point
from rstep.errors import DataWarning, RStepError, quoted, warn
from rstep.language.syntax import names_in
from rstep.models import generics
from rstep.models.choices import refit, refuse_choice, selected
from rstep.models.regression.model import Regression
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.plotting.axes import axes_or_new
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import NamedList, RowTable, RowVector
from rstep.printing.values import cells
from rstep.storing import stored

_SIZES_SHOWN = 6
_RULES = {"oneSE": " the one SE rule", "tolerance": " a tolerance rule"}
_SHORT_NAMES = {
    "boot": "Bootstrap",
    "cv": "Cross-Validation",
    "repeatedcv": "Repeated Cross-Validation",
    "loocv": "Leave-One-Out Cross-Validation",
    "lgocv": "Repeated Train/Test Splits",
}


def _wrapped(text: str) -> str:
    """Break a text that is wider than the console, as caret does: at the last blank in nine tenths of that width."""
    width = settings.current.width
    if len(text) <= width:
        return text
    blanks = [blank.start() for blank in re.finditer(r"\s", text) if 0 < blank.start() + 1 < 0.9 * width]
    return f"{text[: blanks[-1]]}\n{_wrapped(text[blanks[-1] :])}" if blanks and blanks[-1] else text


@stored
class TrainedModel(NamedList):
    """The result of `train`, like an object of caret's class `train`.

    `results` has each tuning's measures, `bestTune` the choice, and `finalModel` its fit to all rows. `resample` has
    the measures in each resample, `pred` any saved predictions, and `failed` the reason why any resample failed.

    Examples:
        >>> selected(train("mpg ~ wt + drat + hp", mtcars, method="lmStepAIC", trace=0))
        [1] "wt" "hp"
    """

    instead = "ask that of its finalModel"

    def __init__(self, parts: Mapping[str, Any], columns: ColumnInput, confusion: Floats | None) -> None:
        super().__init__(parts)
        self._columns, self._confusion = columns, confusion

    @property
    def _tuning(self) -> Tuning:
        return {name: column.tolist()[0] for name, column in self.bestTune.items()}

    @property
    def _resampling(self) -> str:
        return description(self.control, len(list(self.control.index)))

    def _sizes(self) -> tuple[int, int]:
        """Return the rows and predictors as R counts them: before any row is dropped, and before factors are coded."""
        columns = self._columns
        if not isinstance(columns, FormulaInput):
            return len(columns.x), len(columns.names)
        data, used = columns.request.environment.data, set().union(*(names_in(v.node) for v in columns.terms.variables))
        if data is None:
            return len(columns.x), len(used) - 1
        return len(data), len(used & set(data.columns)) - 1

    def _blocks(self) -> list[Block]:
        counts = self._sizes()
        width = len(str(max(counts)))
        # caret writes the plural only where the number fills its field.
        plural = "s" if counts[1] > 1 and len(str(counts[1])) == width else ""
        lines = [
            f"{METHODS[self.method].label} \n",
            f"{counts[0]:{width}} samples",
            f"{counts[1]:{width}} predictor{plural}",
        ]
        if self.levels:
            classes = ", ".join(f"'{level}'" for level in self.levels)
            lines.append(f"{len(self.levels):{width}} classes: {classes} ")
        steps = f"Pre-processing: {', '.join(self.preProcess.counts())} " if self.preProcess else "No pre-processing"
        lines += ["", steps, f"Resampling: {self._resampling} "]
        return [*lines] if self.results is None else [*lines, *self._results_blocks()]

    def _results_blocks(self) -> list[Block]:
        sizes = [str(len(self.control.index[name])) for name in self.control.index]
        shown_sizes = ", ".join(sizes if len(sizes) < _SIZES_SHOWN else [*sizes[:_SIZES_SHOWN], "..."])
        values = {name: cells(column)[0] for name, column in self.bestTune.items() if name != "parameter"}
        varied = [name for name in values if self.results[name].nunique() > 1]
        headers = [*varied, *self.perfNames]
        blocks: list[Block] = [
            f"Summary of sample sizes: {shown_sizes} ",
            "Resampling results across tuning parameters:\n" if varied else "Resampling results:\n",
            Grid([""] * len(self.results), headers, [_padded(self.results[name]) for name in headers], False, 2),
            "",
        ]
        held = [
            f"Tuning parameter '{name}' was held constant at a value of {values[name]}"
            for name in values
            if name not in varied
        ]
        if held:
            blocks.append(_wrapped("\n".join(held)))
        if varied:
            usual = "the largest value" if self.maximize else "the smallest value"
            rule = _RULES.get(self.control.selectionFunction, usual)
            final = " and ".join(f"{name} = {value}" for name, value in values.items())
            subject = "values used for the model were" if len(values) > 1 else "value used for the model was"
            blocks += [
                f"{self.metric} was used to select the optimal model using {rule}.",
                _wrapped(f"The final {subject} {final}."),
            ]
        if self.failed:
            blocks.append(f"These resamples failed, and are left out: {quoted(self.failed)}")
        return blocks

    def summary(self, *arguments: Any, **keywords: Any) -> Any:
        """Summarise the final model. Its p-values make no allowance for any selection."""
        return generics.summary(self.finalModel, *arguments, **keywords)

    @entry_point
    def predict(self, newdata: Any = None, type: str = "raw", na_action: str = "na.omit") -> Any:
        """Predict from the final model, for `newdata` or else for the training rows.

        type: "raw" for numbers or classes, or "prob" for a frame of each class's probabilities.
        na_action: "na.omit" leaves out the rows that have a missing value, as R does, and "na.pass" keeps them.
        """
        kind, method = one_of("type", type, ("raw", "prob")), METHODS[self.method]
        if kind == "prob" and not self.levels:
            raise RStepError('type="prob" is for classification: make the response a factor')
        own = self._columns
        x, _, index = (own.x, None, own.index) if newdata is None else own.new_rows(newdata)
        complete = ~np.isnan(x).any(axis=1)
        values = np.full(len(x), NA)
        x = x[complete] if self.preProcess is None else self.preProcess.applied(x[complete])
        if len(x):
            values[complete] = method.predict(self.finalModel, x, own.names, [self._tuning])[:, 0]
        if one_of("na_action", na_action, ("na.omit", "na.pass")) == "na.omit" and isinstance(own, FormulaInput):
            if not complete.all():
                warn(
                    f'{np.sum(~complete)} rows with missing values are not predicted: na_action="na.pass" keeps them',
                    DataWarning,
                )
            values, index = values[complete], index[complete]
        if kind == "prob":
            table = RowTable({self.levels[0]: 1 - values, self.levels[1]: values}, index)
            return table if self.method != "glmnet" else RowTable(table.reset_index(drop=True))
        if self.levels:
            return pd.Categorical.from_codes(class_codes(values), self.levels)
        return RowVector(values, index) if method.names_predictions else values

    def fitted(self) -> Any:
        """Return the final model's fitted values, or its predictions if it has none."""
        return generics.fitted(self.finalModel) if isinstance(self.finalModel, Regression) else self.predict()

    def residuals_of_type(self, type: str | None) -> Any:
        """Return the final model's own residuals for an lm or glm, and else the response less the predictions."""
        if isinstance(self.finalModel, Regression):
            return generics.residuals(self.finalModel, type)
        if self.levels or type not in (None, "response"):
            raise RStepError(f'the method "{self.method}" has only the residuals of a numeric response')
        return self._columns.numeric_response() - self.predict()

    def chosen_names(self, s: Any) -> list[str]:
        refuse_choice(s)
        return selected(self.finalModel, METHODS[self.method].choice(self.finalModel, self._tuning))

    def chosen_model(self, s: Any) -> Any:
        refuse_choice(s)
        return refit(self.finalModel, METHODS[self.method].choice(self.finalModel, self._tuning))

    def confusion(self) -> ResampledConfusion:
        """Return the confusion matrix of the held-out predictions, in percent."""
        if self._confusion is None:
            raise RStepError("a confusion matrix needs resampled predictions of classes")
        return ResampledConfusion(
            {"table": titled(self._confusion, self.levels), "text": f"{self._resampling} Confusion Matrix"}
        )

    @entry_point
    def plot(self, metric: str | None = None, *, ax: Any = None) -> Any:
        """Draw a measure against the parameter that has most values, with a line for each value of the other."""
        labels, results = METHODS[self.method].parameters, self.results
        varied = [] if results is None else [name for name in labels if results[name].nunique() > 1]
        if not varied:
            raise RStepError("There are no tuning parameters with more than 1 value: plot the finalModel")
        metric = one_of("metric", metric or self.metric, self.perfNames)
        along, *others = sorted(varied, key=lambda name: -results[name].nunique())
        ax = axes_or_new(ax)
        for value, part in results.groupby(others[0]) if others else [(0, results)]:
            ax.plot(part[along], part[metric], "o-", label=f"{value:.4g}", markersize=4, linewidth=1)
        if others:
            ax.legend(title=labels[others[0]])
        ax.set(xlabel=labels[along], ylabel=f"{metric} ({_SHORT_NAMES[self.control.method.lower()]})")
        return ax


def _padded(column: pd.Series) -> list[str]:
    texts = cells(column)
    return [text.rjust(max(map(len, texts))) for text in texts]


def getTrainPerf(x: TrainedModel) -> pd.DataFrame:
    """Get the resampled measures of the tuning that `train` chose, as caret's `getTrainPerf` does.

    Args:
        x: The result of `train`.

    Returns:
        A frame with one row.

    Examples:
        >>> list(getTrainPerf(train("mpg ~ wt", mtcars, method="lm")))
        ['TrainRMSE', 'TrainRsquared', 'TrainMAE', 'method']
    """
    if not isinstance(x, TrainedModel) or x.results is None:
        raise RStepError("getTrainPerf needs the result of train, with some resampling")
    row = x.results.loc[x.bestTune.index[0]]
    return RowTable([{**{f"Train{name}": row[name] for name in x.perfNames}, "method": x.method}])
