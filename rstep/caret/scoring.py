"""From the held-out predictions of each resample to the tables of `train`, and its choice."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.merging import shell_order
from rstep.caret import measures
from rstep.caret.methods import Method, Tuning
from rstep.caret.rows import TrainingRows
from rstep.errors import FitError, FitWarning, RStepError, quoted, warn
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.results import NamedList, RowTable
from rstep.resampling.engine import Resample

_TOLERANCE = 0.015  # Of the rule of that name, as a share of the best value


def class_codes(probabilities: Floats) -> Positions:
    """Return the likelier of two classes, given the second's probability."""
    return np.where(np.isnan(probabilities), -1, probabilities >= 0.5)


@dataclass(frozen=True, eq=False)
class Scores:
    """The held-out predictions of every tuning, from which the tables and the choice of `train` are made."""

    name: str  # The method's
    rows: TrainingRows
    control: NamedList
    tunings: list[Tuning]
    resamples: list[Resample]
    predictions: dict[str, Floats]  # For each resample that did not fail, a column for each tuning

    @property
    def is_pooled(self) -> bool:
        """Whether all held-out rows are measured together, as one row alone has no R-squared."""
        return bool(self.control.method == "LOOCV")

    def _columns(self, held_out: Positions, predicted: Floats) -> dict[str, Any]:
        levels, observed = self.rows.levels, self.rows.y[held_out]
        if not levels:
            columns: dict[str, Any] = {"pred": predicted, "obs": observed}
        else:
            columns = {
                "pred": pd.Categorical.from_codes(class_codes(predicted), levels),
                "obs": pd.Categorical.from_codes(observed, levels),
            }
            if self.control.classProbs:
                columns |= {levels[0]: 1 - predicted, levels[1]: predicted}
        if self.rows.weights is not None:
            columns["weights"] = self.rows.weights[held_out]
        return columns | {"rowIndex": held_out + 1}

    def _measured(self, held_out: Positions, predicted: Floats) -> tuple[list[str], Floats]:
        """Return the measures' names, and a row of them for each tuning."""
        function, levels, observed = self.control.summaryFunction, self.rows.levels, self.rows.y[held_out]
        if function is measures.defaultSummary and not levels:
            return list(measures.OF_NUMBERS), measures.of_numbers(predicted, observed)
        if function is measures.defaultSummary:
            tables = (measures.cross_table(codes, observed, 2) for codes in class_codes(predicted).T)
            return list(measures.OF_CLASSES), np.array([measures.agreement(table) for table in tables])
        frames = (pd.DataFrame(self._columns(held_out, column)) for column in predicted.T)
        found = [function(frame, list(levels) or None, self.name) for frame in frames]
        if not isinstance(found[0], dict | pd.Series):
            raise RStepError("'summaryFunction' must return its measures by name, in a dict or a Series")
        return list(map(str, found[0].keys())), pd.DataFrame(found).to_numpy(float)

    @cached_property
    def _done(self) -> list[tuple[Resample, Floats]]:
        return [(one, self.predictions[one.name]) for one in self.resamples if one.name in self.predictions]

    @cached_property
    def by_resample(self) -> tuple[list[str], Floats]:
        """The measures' names, and their values by resample, tuning and measure. They are NA where one failed."""
        if self.is_pooled:
            held_out = np.concatenate([one.held_out for one, _ in self._done])
            names, pooled = self._measured(held_out, np.vstack([predicted for _, predicted in self._done]))
            return names, pooled[None]
        found = {one.name: self._measured(one.held_out, predicted) for one, predicted in self._done}
        names, first = next(iter(found.values()))
        if gaps := [name for name, (_, values) in found.items() if np.isnan(values).any()]:
            undefined = np.isnan([values for _, values in found.values()]).any(axis=(0, 1))
            warn(
                f"There were missing values in resampled performance measures. The means of "
                f"{quoted(np.array(names)[undefined])} leave them out in {quoted(gaps)}",
                FitWarning,
            )
        failed = np.full_like(first, NA)
        return names, np.array([found[one.name][1] if one.name in found else failed for one in self.resamples])

    @cached_property
    def order(self) -> list[int]:
        """The tunings' positions in the order of `results`."""
        return sorted(range(len(self.tunings)), key=lambda i: tuple(self.tunings[i].values()))

    @cached_property
    def means(self) -> dict[str, Floats]:
        """Each measure's mean for each tuning, and then each one's standard deviation."""
        names, values = self.by_resample
        counts = np.count_nonzero(~np.isnan(values), axis=0)
        with np.errstate(all="ignore"):
            means = np.nansum(values, axis=0) / counts
            spreads = np.where(counts > 1, np.sqrt(np.nansum((values - means) ** 2, axis=0) / (counts - 1)), NA)
        if self.is_pooled:
            return dict(zip(names, values[0].T, strict=True))
        return dict(zip([*names, *(f"{name}SD" for name in names)], [*means.T, *spreads.T], strict=True))

    def parameters(self, positions: Any) -> dict[str, Any]:
        return {name: np.array([tuning[name] for tuning in self.tunings])[positions] for name in self.tunings[0]}

    def results(self) -> pd.DataFrame:
        return RowTable(self.parameters(self.order) | {name: values[self.order] for name, values in self.means.items()})

    def best(self, method: Method, metric: str, maximize: bool) -> int:
        """Return the position of the simplest tuning that the control's rule accepts."""
        losses = -self.means[metric] if maximize else self.means[metric]
        rule = self.control.selectionFunction
        if np.isnan(losses).all():
            raise FitError(f"Something is wrong; all the {metric} metric values are missing: choose another metric")
        simplest = sorted(range(len(losses)), key=lambda i: method.complexity(self.tunings[i]))
        best = simplest[np.nanargmin(losses[simplest])]
        slack = _TOLERANCE * abs(losses[best]) if rule == "tolerance" else 0
        if rule == "oneSE":
            if self.is_pooled or len(self.resamples) < 2:
                raise RStepError('the rule "oneSE" needs the spread among resamples: use method="cv"')
            slack = np.nan_to_num(self.means[f"{metric}SD"][best]) / np.sqrt(len(self.resamples))
        return next(i for i in simplest if losses[i] <= losses[best] + slack)

    def resample(self, best: int) -> pd.DataFrame | None:
        """Return the measures in each resample, for the tunings that the control asks for."""
        if self.is_pooled or self.control.returnResamp == "none":
            return None
        names, values = self.by_resample
        labels = np.repeat([one.name for one in self.resamples], len(self.tunings))
        tuning = np.tile(np.arange(len(self.tunings)), len(self.resamples))
        columns = dict(zip(names, values.reshape(len(labels), -1).T, strict=True)) | {"Resample": labels}
        if self.control.returnResamp == "all":
            return RowTable(self.parameters(tuning) | columns)
        kept = _as_merged(tuning == best)
        return RowTable({name: column[kept] for name, column in columns.items()})

    def pred(self, best: int) -> pd.DataFrame | None:
        """Return the held-out predictions, for the tunings that the control asks for."""
        wanted, count = self.control.savePredictions, len(self.tunings)
        if wanted == "none" and not self.is_pooled:
            return None
        held_out = np.concatenate([np.tile(one.held_out, count) for one, _ in self._done])
        tuning = np.concatenate([np.repeat(np.arange(count), len(one.held_out)) for one, _ in self._done])
        columns = self._columns(held_out, np.concatenate([predicted.ravel("F") for _, predicted in self._done]))
        parameters, labels = self.parameters(tuning), {}
        if not self.is_pooled:
            labels["Resample"] = np.concatenate([[one.name] * predicted.size for one, predicted in self._done])
        if wanted == "final":
            kept = _as_merged(tuning == best)
            return RowTable({name: column[kept] for name, column in (parameters | columns | labels).items()})
        table = RowTable(columns | parameters | labels)
        if self.is_pooled and count == 1 and not self.rows.levels and self.rows.index is not None:
            table.index = self.rows.index[held_out]
        return table

    def confusion(self, best: int) -> Floats:
        """Return the percentage of all held-out rows in each cell of the confusion matrix."""
        tables = [measures.cross_table(class_codes(p[:, best]), self.rows.y[one.held_out], 2) for one, p in self._done]
        return 100 * np.sum(tables, axis=0) / np.sum(tables)


def _as_merged(is_kept: np.ndarray) -> Positions:
    """Return the positions that are kept, in the order in which R's `merge` leaves them."""
    order = shell_order(is_kept.astype(np.intp))
    return order[is_kept[order]]
