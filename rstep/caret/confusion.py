"""caret's `confusionMatrix`: predicted classes against observed ones, with the usual statistics."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rstep import base
from rstep.arguments import number, one_of
from rstep.caret.measures import agreement
from rstep.errors import DataError, DataWarning, RStepError, UnsupportedError, quoted, warn
from rstep.number_format import NA, format_number, format_numbers, round_decimals
from rstep.printing.blocks import Block, Grid
from rstep.printing.p_values import format_p_values
from rstep.printing.plain_values import plain_blocks
from rstep.printing.results import Matrix, NamedList, NamedVector
from rstep.storing import stored
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Numbers, as_factor

_TITLES = ("Prediction", "Reference")
_HIDDEN = {
    "sens_spec": ("Precision", "Recall", "F1"),
    "prec_recall": ("Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"),
    "everything": (),
}
_GAP = ("", "")


def _listing(rows: Sequence[tuple[str, str]]) -> str:
    """Lay out labels and values on either side of a column of colons."""
    labels = [f"{label} :" if label else "" for label, _ in rows]
    left, right = max(map(len, labels)), max(len(value) for _, value in rows)
    return "\n".join(f" {label:>{left}} {value:<{right}}" for label, (_, value) in zip(labels, rows, strict=True))


def _rounded(value: float) -> str:
    return format_number(round_decimals(value, 4), 15)


@stored
class ConfusionMatrix(NamedList):
    """The result of `confusionMatrix`. It has the `table`, the `positive` class, `overall` and `byClass`.

    Examples:
        >>> float(confusionMatrix(["a", "b", "b", "b"], ["a", "a", "b", "b"]).overall["Accuracy"])
        0.75
    """

    def _blocks(self) -> list[Block]:
        overall = self.overall
        p_values = format_p_values([overall["AccuracyPValue"], overall["McnemarPValue"]], 4)
        rows = [
            _GAP,
            ("Accuracy", _rounded(overall["Accuracy"])),
            ("95% CI", f"({_rounded(overall['AccuracyLower'])}, {_rounded(overall['AccuracyUpper'])})"),
            ("No Information Rate", _rounded(overall["AccuracyNull"])),
            ("P-Value [Acc > NIR]", p_values[0]),
            _GAP,
            ("Kappa", _rounded(overall["Kappa"])),
            _GAP,
            ("Mcnemar's Test P-Value", p_values[1]),
        ]
        heading = ["Confusion Matrix and Statistics\n", *plain_blocks(self.table)]
        if self.byClass.ndim == 1:
            shown = self.byClass.drop(list(_HIDDEN[self.mode]))
            rows += [_GAP, *zip(shown.index, format_numbers(shown, 4), strict=True)]
            return [*heading, _listing([*rows, _GAP, ("'Positive' Class", self.positive), _GAP])]
        shown = self.byClass.drop(columns=list(_HIDDEN[self.mode]))
        by_class = Grid(list(shown.columns), list(shown.index), [format_numbers(row, 4) for row in shown.to_numpy()])
        return [*heading, "\nOverall Statistics", _listing(rows), "\nStatistics by Class:\n", by_class]


@stored
class ResampledConfusion(NamedList):
    """The held-out predictions of `train`, as percentages in a `table`."""

    def _blocks(self) -> list[Block]:
        accuracy = np.trace(self.table) / self.table.to_numpy().sum()
        return [
            f"{self.text} \n\n(entries are percentual average cell counts across resamples)\n ",
            *plain_blocks(base.round(self.table, 1)),
            _listing([_GAP, ("Accuracy (average)", f"{accuracy:.4g}")]) + "\n",
        ]


def titled(counts: np.ndarray, levels: Sequence[str], titles: Sequence[str] = _TITLES) -> pd.DataFrame:
    """Return a square array as R's table."""
    classes = pd.Categorical(levels, levels)
    layout = base.table(classes, classes, dnn=list(titles))
    return pd.DataFrame(counts, layout.index, layout.columns)


def _tabulated(data: Any, reference: Any, titles: Any) -> pd.DataFrame:
    given = to_vector(data, "data"), to_vector(reference, "reference")
    if any(isinstance(values, Numbers) for values in given):
        raise DataError("`data` and `reference` should be factors with the same levels: convert numbers by R.factor")
    predicted, observed = map(as_factor, given)
    if len(predicted) != len(observed):
        raise DataError(f"'data' has {len(predicted)} values, but 'reference' has {len(observed)}")
    if others := [level for level in predicted.used_levels() if level not in observed.levels]:
        raise DataError(f"the data contain levels not found in the reference: {quoted(others)}")
    if predicted.levels != observed.levels:
        warn("Levels are not in the same order for reference and data. Refactoring data to match.", DataWarning)
    both = (
        pd.Categorical.from_codes(f.with_levels(observed.levels).codes, observed.levels) for f in (predicted, observed)
    )
    return base.table(*both, dnn=list(titles))


def _overall(counts: np.ndarray) -> pd.Series:
    right, total = np.trace(counts), counts.sum()
    commonest = counts.sum(axis=0).max() / total
    above, below = (each[np.triu_indices(len(each), 1)] for each in (counts, counts.T))
    # McNemar's test has a correction for continuity only with two classes.
    correction = 1 if len(counts) == 2 and above[0] != below[0] else 0
    gaps = np.abs(above - below) - correction
    measures = {
        **dict(zip(("Accuracy", "Kappa"), agreement(counts), strict=True)),
        "AccuracyLower": special.betaincinv(right, total - right + 1, 0.025) if right else 0,
        "AccuracyUpper": special.betaincinv(right + 1, total - right, 0.975) if right < total else 1,
        "AccuracyNull": commonest,
        "AccuracyPValue": special.betainc(right, total - right + 1, commonest) if right else 1,
        "McnemarPValue": special.chdtrc(len(gaps), np.sum(gaps**2 / (above + below))),
    }
    return NamedVector(measures, dtype=float)


def _of_class(counts: np.ndarray, place: int, prevalence: float | None) -> dict[str, float]:
    hits, called, actual, total = counts[place, place], counts[place].sum(), counts[:, place].sum(), counts.sum()
    recall, precision = hits / actual if actual else NA, hits / called if called else NA
    specificity = (total - called - actual + hits) / (total - actual) if actual < total else NA
    share = actual / total if prevalence is None else np.float64(prevalence)
    return {
        "Sensitivity": recall,
        "Specificity": specificity,
        "Pos Pred Value": recall * share / (recall * share + (1 - specificity) * (1 - share)),
        "Neg Pred Value": specificity * (1 - share) / ((1 - recall) * share + specificity * (1 - share)),
        "Precision": precision,
        "Recall": recall,
        "F1": 2 * precision * recall / (precision + recall),
        "Prevalence": share,
        "Detection Rate": hits / total,
        "Detection Prevalence": called / total,
        "Balanced Accuracy": (recall + specificity) / 2,
    }


def _by_class(counts: np.ndarray, levels: list[str], positive: str | None, prevalence: Any) -> Any:
    if len(levels) == 2:
        share = None if prevalence is None else number("prevalence", prevalence, 0, 1)
        return NamedVector(_of_class(counts, levels.index(str(positive)), share))
    if prevalence is not None and not (
        isinstance(prevalence, Mapping | pd.Series) and set(levels) <= set(prevalence.keys())
    ):
        raise RStepError(f"'prevalence' must have a share under each of the names {quoted(levels)}")
    shares = [None if prevalence is None else number("prevalence", prevalence[level], 0, 1) for level in levels]
    rows = [_of_class(counts, place, share) for place, share in enumerate(shares)]
    return Matrix(rows, [f"Class: {level}" for level in levels])


def confusionMatrix(
    data: Any,
    reference: Any = None,
    positive: str | None = None,
    dnn: Sequence[str] = _TITLES,
    prevalence: Any = None,
    mode: str = "sens_spec",
) -> NamedList:
    """Tabulate predicted classes against observed ones, with statistics, as caret's `confusionMatrix` does.

    Args:
        data: The predicted classes, or a square table with predictions down the rows. For the result of `train`, the
            table is that of its held-out predictions, in percent.
        reference: The observed classes, in the same order.
        positive: Of two classes, the one that counts as the event. As in R, the default is the first.
        dnn: The titles of the table's rows and columns.
        prevalence: The event's rate, in place of that in the data. With more classes, a dict of their rates.
        mode: Which statistics print: "sens_spec", "prec_recall" or "everything".

    Returns:
        A `ConfusionMatrix`.

    Examples:
        >>> confusionMatrix(["a", "b", "b", "b"], ["a", "a", "b", "b"], positive="b").byClass.iloc[:2].tolist()
        [1.0, 0.5]
    """
    if hasattr(type(data), "confusion"):
        if reference is not None:
            raise UnsupportedError("the confusion matrix of train's result takes no further argument")
        return data.confusion()
    if np.ndim(data) == 2 and isinstance(reference, str) and positive is None:  # R's second argument for a table
        reference, positive = None, reference
    if reference is not None:
        table = _tabulated(data, reference, dnn)
    elif isinstance(data, pd.DataFrame):
        table = data.copy()
    else:
        raise RStepError("give the observed classes as 'reference', or give a table as 'data'")
    levels, counts = [str(label) for label in table.columns], table.to_numpy(float)
    if levels != [str(label) for label in table.index]:
        raise DataError("the table must have the same classes in the same order, in its rows and its columns")
    if len(levels) < 2 or not counts.sum() or (counts < 0).any() or (counts % 1).any():
        raise DataError("there must be counts of at least 2 factor levels in the data")
    if positive is not None and positive not in levels:
        raise RStepError(f"'positive' must be a string, and one of the classes {quoted(levels)}")
    positive = levels[0] if positive is None and len(levels) == 2 else positive
    with np.errstate(all="ignore"):
        parts = {"overall": _overall(counts), "byClass": _by_class(counts, levels, positive, prevalence)}
    return ConfusionMatrix({"positive": positive, "table": table, **parts, "mode": one_of("mode", mode, list(_HIDDEN))})
