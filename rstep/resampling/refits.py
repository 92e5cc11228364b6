"""Refitting a model on some of its rows, and predicting the others."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import DataError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.language.syntax import Name
from rstep.numerics.arrays import Floats, Positions
from rstep.vectors.conversion import is_vector_like, to_python

_COPY = "(copy)"


class Resampler:
    """The rows that a model uses, as one frame that also holds whatever else has a value per row."""

    def __init__(self, model: Any) -> None:
        self.model = model
        request, observations = model.request, model.observations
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

    @cached_property
    def groups(self) -> Positions | None:
        """Each row's group from 0, if the model takes the rows of a group to depend on one another."""
        return self.model.row_groups

    @cached_property
    def _members(self) -> list[Positions]:
        assert self.groups is not None
        return np.split(np.argsort(self.groups, kind="stable"), np.cumsum(np.bincount(self.groups))[:-1])

    @property
    def units(self) -> int:
        """The number of rows, or of whole groups, to draw from."""
        return len(self.data) if self.groups is None else len(self._members)

    def fit(self, rows: Positions) -> Any:
        return self._fitted(self.data.iloc[rows], self.model.model_terms)

    def fit_drawn(self, drawn: Positions) -> Any:
        """Fit these units. A group that is drawn twice counts as two groups."""
        if self.groups is None:
            return self.fit(drawn)
        members = [self._members[group] for group in drawn]
        copies = np.repeat(pd.Series(drawn).groupby(drawn).cumcount().to_numpy(), list(map(len, members)))
        data = self.data.iloc[np.concatenate(members)].assign(**{_COPY: copies})
        return self._fitted(data, self.model.with_copies_apart(_COPY))

    def arguments(self, rows: Positions | slice) -> dict[str, Any]:
        """Return these rows as the arguments of a search that takes a formula."""
        given = self._request.given
        per_row = {name: deparse(given[name].node) for name in ("weights", "offset") if name in given}
        return {"data": self.data.iloc[rows], "env": dict(self._request.environment.captured), **per_row}

    def _fitted(self, data: pd.DataFrame, terms: Terms) -> Any:
        request = replace(self._request, environment=replace(self._request.environment, data=data))
        return (request if terms is self.model.model_terms else request.with_formula(terms.formula)).fitted(terms)

    def predict(self, fit: Any, rows: Positions | slice) -> Floats:
        """Return the means of these rows on the scale of the response, or a column of probabilities for each class."""
        try:
            means = fit.predicted_means(self.data.iloc[rows])
        except DataError as error:
            remedy = ". Merge rare levels, or use more folds" if "new levels" in str(error) else ""
            raise DataError(f"a fold cannot be predicted: {error}{remedy}") from None
        if len(missing := means.index[np.isnan(means.to_numpy()).reshape(len(means), -1).any(axis=1)]):
            raise DataError(
                f"a fold cannot be predicted: {fit.formula} has a missing value in rows {quoted(missing)} once it is "
                "fitted to other rows, as when they lie outside the breaks of cut. Compute such a variable as a column"
            )
        if means.ndim == 2:  # A class that the fitted rows lack has no chance.
            means = means.reindex(columns=list(self.model.lev), fill_value=0.0)
        return means.to_numpy()
