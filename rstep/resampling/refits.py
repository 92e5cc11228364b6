"""Refitting a model on some of its rows, and predicting the others."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import DataError, quoted
from rstep.formulas.algebra import Variable
from rstep.language.syntax import Name
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats, Positions
from rstep.vectors.conversion import is_vector_like, to_python


class Resampler:
    """The rows that a model uses, as one frame that also holds whatever else has a value per row."""

    def __init__(self, model: Any) -> None:
        self.model, request, observations = model, model.request, model.observations
        environment, index = request.environment, observations.index
        self.data = pd.DataFrame(index=index) if environment.data is None else environment.data.copy(deep=False)
        captured = dict(environment.captured)
        for name, value in environment.captured.items():
            if is_vector_like(value) and np.ndim(value) and len(value) == len(index):
                column = to_python(observations.evaluator.vector(captured.pop(name), name), index)
                self.data[name] = list(column) if column.ndim == 2 else column.array
        given = {name: value for name, value in request.given.items() if name != "subset"}
        for name, value in observations.per_row.items():
            if not isinstance(given[name], Variable):
                self.data[f"({name})"], given[name] = value.values, Variable(f"({name})", Name(f"({name})"))
        self.data = self.data.iloc[model.frame.rows]
        self._request = replace(request, given=given, environment=replace(environment, captured=captured))

    @cached_property
    def y(self) -> Floats:
        return np.asarray(self.model.y)

    def fit(self, rows: Positions) -> Any:
        environment = replace(self._request.environment, data=self.data.iloc[rows])
        return replace(self._request, environment=environment).fitted(self.model.model_terms)

    def predict(self, fit: Regression, rows: Positions | slice) -> Floats:
        """Means, on the scale of the response."""
        try:
            means = fit.predicted_means(self.data.iloc[rows])
        except DataError as error:
            remedy = ". Merge rare levels, or use more folds" if "new levels" in str(error) else ""
            raise DataError(f"a fold cannot be predicted: {error}{remedy}") from None
        if len(missing := means.index[means.isna()]):
            raise DataError(
                f"a fold cannot be predicted: {fit.formula} has a missing value in rows {quoted(missing)} once it is "
                "fitted to other rows, as when they lie outside the breaks of cut. Compute such a variable as a column"
            )
        return means.to_numpy()
