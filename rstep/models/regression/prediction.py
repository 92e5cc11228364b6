"""What the predictions of linear and generalised linear models share."""

import math
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag, positions_among
from rstep.design.evaluate import Evaluator
from rstep.design.magnitudes import is_plainly_in_range
from rstep.design.new_data import new_partitions, new_rows
from rstep.errors import DataError, FitWarning, RStepError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.language.parser import parse
from rstep.models.lazy_rows import padded_rows
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.least_squares import Solution
from rstep.printing.results import NamedList, RowMatrix, RowVector
from rstep.vectors.kinds import spelled_out
from rstep.vectors.labels import label_index
from rstep.vectors.other_frames import is_dask
from rstep.vectors.pandas_storage import new_series
from rstep.vectors.values import numbers

Prediction: TypeAlias = pd.Series | pd.DataFrame | NamedList


class Predictor:
    """A model's linear predictor on new rows, or on its own."""

    def __init__(self, model: Model, solution: Solution, estimates: Floats, newdata: Any, na_action: str) -> None:
        self.model, self.solution, self.estimates, self.index = model, solution, estimates, None
        self.evaluator: Evaluator = model.observations.evaluator
        action = settings.na_action_name(na_action)
        if newdata is None:
            self.x, self.offset = model.design.matrix(), model.offset
        else:
            new = new_rows(model.design, model.model_terms, newdata)
            self.x, self.offset, self.index, self.evaluator = new.x, new.offset, new.index, new.evaluator
        self.blank: Mask = np.zeros(len(self.x), bool)
        if not is_plainly_in_range(self.x):
            self.blank |= np.isnan(self.x).any(axis=1)
        if self.offset is not None:
            self.blank |= np.isnan(self.offset)
        if action == "na.fail" and self.blank.any():
            raise DataError("missing values in 'newdata': fill them, or leave out na_action")
        self.shown = ~self.blank if action in ("na.omit", "na.exclude") else slice(None)

    def check_estimable(self, policy: str, tolerance: float) -> None:
        """Warn of, or blank, the new rows that break the relation that made a column aliased.

        Their predictions are arbitrary.
        """
        solution = self.solution
        if self.index is None or not solution.aliased.size:
            return
        kept, aliased = self.x[:, solution.kept], self.x[:, solution.aliased]
        relation = solution.solve(solution.aliased)
        typical = solution.norms[solution.aliased] / math.sqrt(self.model.nobs)
        doubtful = np.any(
            np.abs(aliased - kept @ relation) > tolerance * (np.abs(kept) @ np.abs(relation) + typical), axis=1
        )
        if policy in ("NA", "NAwarn"):
            self.blank |= doubtful
        if policy == "simple" or (doubtful.any() and policy != "NA"):
            names = quoted(self.model.design.names[column] for column in solution.aliased)
            warn(
                f"prediction from rank-deficient fit: the aliased {names} counts as having no effect, which makes "
                f"{doubtful.sum()} of the predictions arbitrary",
                FitWarning,
            )

    @np.errstate(all="ignore")
    def linear(self, with_variances: bool = True) -> tuple[Floats, Floats]:
        """Return the values, and their variances for a dispersion of one. Those are zero unless they are asked for."""
        solution = self.solution
        x = self.x[:, solution.kept] if solution.aliased.size else self.x
        values = x @ self.estimates[solution.kept] + (0 if self.offset is None else self.offset)
        if not with_variances:
            return values, np.zeros(len(values))
        along = solution.inverse.T @ x.T
        return values, np.einsum("ij,ij->j", along, along)

    def by_term(self, wanted: Any) -> tuple[Floats, Floats, list[str], float]:
        """Return each term's centred contribution and its variance, the terms' labels, and the constant."""
        model, labels = self.model, self.model.model_terms.labels
        chosen = positions_among("terms", wanted, labels)
        means = model.design.matrix().mean(axis=0) * model.design.intercept
        x, kept = (self.x - means)[:, self.solution.kept], self.solution.kept
        values, variances = np.zeros((2, len(x), len(chosen)))
        for column, term in enumerate(chosen):
            own = model.design.assign[kept] == term + 1
            values[:, column] = x[:, own] @ self.estimates[kept][own]
            variances[:, column] = np.sum((x[:, own] @ self.solution.inverse[own]) ** 2, axis=1)
        self.blank = np.isnan(values)
        return values, variances, [labels[term] for term in chosen], float(means @ self.estimates)

    def per_row_argument(self, name: str, given: Any) -> Floats:
        if isinstance(given, str):
            given = self.evaluator.variable(Variable(given, parse(given.strip().removeprefix("~"))))
        values = numbers(self.evaluator.vector(given, name)).values.ravel()
        if len(values) not in (1, len(self.x)) or np.any(values < 0):
            raise DataError(f"'{name}' must be one number or one per predicted row, and not negative")
        return values

    def labelled(self, values: Floats, columns: list[str] | None = None, **attributes: Any) -> Any:
        values = values.copy(order="K")
        values[self.blank] = NA
        if self.index is None:
            result = self.model.per_row(values, columns)
        elif columns is None:
            result = new_series(
                values[self.shown],
                spelled_out(self.index.view() if isinstance(self.shown, slice) else self.index[self.shown]),
                kind=RowVector,
            )
        else:
            result = RowMatrix(values[self.shown], self.index[self.shown], label_index(columns), copy=False)
        result.attrs = attributes
        return result


def is_lazy(model: Model, newdata: Any) -> bool:
    return not model.frame.in_memory if newdata is None else is_dask(newdata)


def lazy_prediction(model: Any, newdata: Any, columns: list[str] | None, **arguments: Any) -> Prediction:
    """Return the lazy result of calling `predict` with these arguments on each partition."""
    per_row = [arguments.get(name) for name in ("pred_var", "weights")]
    is_list = flag("se_fit", arguments["se_fit"]) or "terms".startswith(arguments["type"])
    if is_list or not all(value is None or isinstance(value, Real) for value in per_row):
        raise RStepError(
            'predictions for a Dask frame take no se_fit or type="terms", and only a number for pred_var or '
            "weights: pass rows in memory as 'newdata'"
        )
    if newdata is None:

        def in_use(fit: Any) -> Floats:
            found = fit.predict(**arguments).to_numpy()
            return found if len(found) == len(fit.frame) else found[~fit.frame.incomplete[fit.frame.chosen >= 0]]

        return padded_rows(model, in_use, columns)
    return new_partitions(model.design, model.model_terms, newdata).lazily(partial(model.predict, **arguments), columns)


def check_terms_argument(terms: object, by_term: bool) -> None:
    if terms is not None and not by_term:
        raise RStepError("'terms' picks columns of type=\"terms\": give that type, or leave out 'terms'")
