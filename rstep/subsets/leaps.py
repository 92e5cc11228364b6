"""`leaps` of R's leaps package."""

import string
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, criterion_among, flag, number, respelled, whole_number
from rstep.by_columns.input import ArrayInput
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import DataError, RDifferenceWarning, RStepError, quoted, warn
from rstep.models.regression.model import Regression
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.results import Matrix, NamedList, NumberedVector, Strings
from rstep.subsets.regsubsets import letter_names, warn_of_r_faults
from rstep.subsets.regsubsets_result import SCALES, SubsetSearch

_S_LABELS = (string.digits + string.ascii_uppercase)[1:32]


class Leaps(NamedList):
    """The result of `leaps`, like the list that R's `leaps` returns.

    It has `which`, `label`, `size`, and the criterion under its name, which is `Cp`, `adjr2` or `r2`.

    Examples:
        >>> R.print(leaps(mtcars[["wt", "qsec", "drat"]], mtcars["mpg"], nbest=1).size)
        [1] 2 3 4
    """

    def __init__(self, parts: Mapping[str, Any], search: SubsetSearch) -> None:
        super().__init__(parts)
        self._search: SubsetSearch | None = search

    def _whole_search(self) -> SubsetSearch:
        if self._search is None:
            raise RStepError("rstep 0.1 saved this result without its data: run leaps again")
        return self._search

    def _chosen(self, s: Any) -> Any:
        method = list(self)[-1]
        if respelled(s, [method]) not in (None, method):
            return s
        if method == "r2":
            raise RStepError('r2 always chooses every column: give a model\'s number as s, or s="Cp"')
        # The result's own values decide, as they allow for `df`.
        return self[method].idxmin() if method == "Cp" else self[method].idxmax()

    def chosen_names(self, s: Any) -> list[str]:
        return self._whole_search().chosen_names(self._chosen(s))

    def chosen_model(self, s: Any) -> Regression:
        return self._whole_search().chosen_model(self._chosen(s))

    @entry_point
    def predict(self, newdata: Any = None, id: int | str | None = None) -> pd.Series:
        """Return the predictions of model `id`, or of the best by that criterion, as in `selected`."""
        return self._whole_search().predict(newdata, self._chosen(id))

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the criterion against the models' size."""
        name = list(self)[-1]
        return criterion_by_size(self.size, self[name], name, name != "Cp", size_label="Number of coefficients", ax=ax)


@entry_point
def leaps(
    x: Any,
    y: Any,
    wt: Any = None,
    int: bool = True,
    method: str = "Cp",
    nbest: int = 10,
    names: Sequence[str] | None = None,
    df: float | None = None,
    strictly_compatible: bool = True,
) -> Leaps:
    """Find the best linear models of each size, as R's `leaps` does.

    Args:
        x: A numeric matrix of predictors.
        y: The response.
        wt: A weight for each row.
        int: Whether the models have an intercept.
        method: The criterion to report, "Cp", "adjr2" or "r2".
        nbest: How many models of each size to keep.
        names: Labels for the columns.
        df: The number of observations to use in the criterion.
        strictly_compatible: Whether to label the columns 1, 2 and so on, and to refuse dependent ones or more than 31,
            as S did.

    Returns:
        A `Leaps`, with a row of `which` for each model.

    Examples:
        >>> R.print(leaps(mtcars[["wt", "qsec", "drat"]], mtcars["mpg"], nbest=1).Cp)
        [1] 14.463750  3.822007  4.000000
    """
    method = criterion_among("method", method, ("Cp", "adjr2", "r2"))
    strict, intercept = flag("strictly_compatible", strictly_compatible), flag("int", int)
    columns = ArrayInput(x, y, wt, None, letter_names, "wt")
    count = len(columns.names)
    if strict and count > len(_S_LABELS):
        raise RStepError("leaps does not allow more than 31 variables; use regsubsets(), or strictly_compatible=False")
    if names is not None:
        labels = [str(name) for name in as_list(names)]
    else:
        labels = list(_S_LABELS[:count]) if strict else columns.names
    if len(labels) != count:
        raise RStepError(f"'names' has {len(labels)} labels for {count} columns")
    if names is not None and len(set(labels)) == count:
        columns.names = labels
    search = SubsetSearch(columns, intercept, [], [], whole_number("nbest", nbest, 1), count, "exhaustive", False, None)
    if strict and search.dependent:
        raise DataError(f"leaps requires full-rank design matrix; use regsubsets(), or drop {quoted(search.dependent)}")
    warn_of_r_faults(search)
    if df is not None and number("df", df, 2) != search.nn and method != "r2":
        warn("R's leaps ignores 'df'. rstep uses it", RDifferenceWarning)
    summary = search.summary(matrix=False, df=None if df is None else df - intercept)
    which, criterion = summary.which, getattr(summary, SCALES[method])
    return Leaps(
        {
            "which": Matrix(which.to_numpy()[:, intercept:], which.index, labels),
            "label": Strings([INTERCEPT, *labels] if intercept else labels),
            "size": NumberedVector(np.asarray(which.index) + intercept, criterion.index),
            method: criterion,
        },
        search,
    )
