"""What the results of `glmnet` and `ncvreg` share."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.by_columns.input import ColumnInput
from rstep.design.matrix import INTERCEPT
from rstep.errors import DataError, FitWarning, RStepError, quoted, warn
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import is_compiling
from rstep.numerics.families import Family, as_family, refuse_values
from rstep.penalised.cox.refit import cox_model
from rstep.penalised.cox.response import Survival, holds_survival_times
from rstep.penalised.data import PenalisedData
from rstep.penalised.paths import follow_path
from rstep.penalised.penalties import FAMILIES, Path, PathSettings, means
from rstep.penalised.plot import coefficient_paths
from rstep.printing.reports import Reportable
from rstep.printing.results import NumberedVector, Strings
from rstep.vectors.conversion import to_vector
from rstep.vectors.frames import check_aligned
from rstep.vectors.values import Factor, Numbers, as_factor

USUAL_PATHS = 11  # Of a cross-validation: one on all rows, and one for each of ten folds
_T = TypeVar("_T")


def default_names(count: int) -> list[str]:
    return [f"V{i + 1}" for i in range(count)]


def family_name(family: Any, known: Sequence[str] = FAMILIES) -> str:
    if isinstance(family, str):
        return one_of("family", family, known)
    found = as_family(family)
    if found.family not in FAMILIES or found.link != found.default_link:
        raise RStepError(f"a penalised fit takes one of {quoted(known)}, with its default link")
    return found.family


def numbers_argument(
    argument: str, given: Any, count: int | None = None, low: float = 0, high: float = np.inf
) -> Floats:
    """Read an argument of one number or several. With `count`, return one for each column."""
    value = to_vector(given, argument)
    values = value.values.ravel() if isinstance(value, Numbers) else np.empty(0)
    if not values.size or not np.all((values >= low) & (values <= high)) or (count and len(values) not in (1, count)):
        each = f", one or one for each of the {count} columns" if count else ""
        raise RStepError(f"'{argument}' must be numbers from {low:g} to {high:g}{each}")
    return np.full(count, values) if count else values


def lambdas_argument(argument: str, given: Any) -> Floats | None:
    return None if given is None else numbers_argument(argument, given, high=1e300)


class PenalisedFit(Reportable):
    """A path of fits, one for each lambda. `lambda_`, `df` and `dev_ratio` are numbered from 1."""

    def __init__(
        self,
        columns: ColumnInput,
        settings: PathSettings,
        standardize: bool,
        call: str,
        survival: Survival | None = None,
    ) -> None:
        self.columns, self.settings, self.family, self.call = columns, settings, settings.family, call
        y, weights = self._response(np.ones(len(columns.x)) if columns.weights is None else columns.weights, survival)
        offset = np.zeros(len(y)) if columns.offset is None else columns.offset
        self.data = PenalisedData(
            columns.x, y, weights, offset, self.family == "gaussian", settings.intercept, standardize, survival
        )
        self.path = self.warned_of(self.follow(settings))
        self.nobs, self.nulldev = len(y), self.path.null_deviance
        self.lambda_, self.dev_ratio = self.by_lambda(self.path.lambdas), self.by_lambda(self.path.explained)
        self.df = self.by_lambda(np.count_nonzero(self.path.beta, axis=0))

    def _response(self, weights: Floats, survival: Survival | None) -> tuple[Floats, Floats]:
        """Return the response as numbers, and the weights times any numbers of trials. Set `classnames` too."""
        response, name = self.columns.response, self.columns.response_name
        self.classnames: Strings | None = None
        if survival:
            return survival.status.astype(float), weights
        if holds_survival_times(response):
            raise DataError(f'{quoted([name])} has survival times, which need glmnet with family="cox"')
        if self.family != "binomial":
            y = self.columns.numeric_response()
            refuse_values((y < 0) & (self.family == "poisson"), y, "negative responses are not permitted", name)
            return y, weights
        if (counts := self.columns.counts()) is not None:
            refuse_values(counts < 0, counts, "negative counts", name, "give failures and then successes")
            trials, self.classnames = counts.sum(axis=1), Strings(getattr(response, "column_names", None) or ("1", "2"))
            return counts[:, 1] / np.where(trials > 0, trials, 1), weights * trials
        factor = as_factor(response)
        self.classnames = Strings(factor.used_levels())
        if len(self.classnames) != 2 or len(factor) != len(weights):
            raise DataError(
                f"a binomial response needs two classes, but {quoted([name])} has {quoted(self.classnames)}"
            )
        y = factor.with_levels(self.classnames).codes.astype(float)
        if (rarer := min(y.sum(), len(y) - y.sum())) < 2:
            raise DataError("one binomial class has 1 or 0 observations; not allowed")
        if rarer < 8:
            warn("one multinomial or binomial class has fewer than 8 observations; dangerous ground", FitWarning)
        return y, weights

    def follow(self, settings: PathSettings, held_out: Positions | None = None) -> Path:
        """Fit a path to the rows that are not held out."""
        return follow_path(self.data.standardised(held_out), settings)

    def warned_of(self, path: Path) -> Path:
        """Return the path, with a warning if it ended early."""
        self.warn_of(path.trouble)
        return path

    @staticmethod
    def warn_of(trouble: str | None) -> None:
        if trouble:
            warn(f"{trouble}; solutions for larger lambdas returned", FitWarning)

    @staticmethod
    def by_lambda(values: np.ndarray) -> pd.Series:
        return NumberedVector(values, pd.RangeIndex(1, len(values) + 1), copy=True)

    def predictions(self, path: Path, new: Any, argument: str, offset: Any, lambdas: Floats | None, kind: str) -> Any:
        """Return the links, means or classes of new rows as an array, and the rows' labels."""
        if new is None:
            raise RStepError(f"You need to supply a value for '{argument}'")
        x, own_offset, index = self.columns.new_rows(new, argument)
        if (own_offset is None and self.columns.offset is not None) != (offset is not None):
            raise RStepError("'newoffset' is needed exactly when the fit was given an offset as an array")
        if isinstance(offset, pd.Series) and isinstance(new, pd.DataFrame | pd.Series):
            check_aligned(offset.index, index, "newoffset")
        total = own_offset if offset is None else numbers_argument("newoffset", offset, len(x), -np.inf)
        eta = path.linear_predictors(x, total, lambdas)
        if kind != "class":
            values = eta if kind == "link" else means(self.family, eta)
            return np.where(np.isnan(eta), NA, values), index
        if self.classnames is None:
            raise RStepError('type="class" is for the binomial family')
        return np.array([*self.classnames, None], dtype=object)[np.where(np.isnan(eta), 2, eta > 0)], index

    @np.errstate(all="ignore")
    def repeated_column(self) -> tuple[str, str] | None:
        """Return the names of a column that is left out and of one in the model, if the two are the same but for units.

        The slope of such a column equals the penalty, so rounding error can let it in.
        """
        x = self.data.x - self.data.x.mean(axis=0)
        x /= np.linalg.norm(x, axis=0)
        is_nonzero = self.path.beta != 0
        for used in np.flatnonzero(is_nonzero.any(axis=1)):
            for other in np.flatnonzero(np.abs(x[:, used] @ x) > 1 - 1e-12):
                if (is_nonzero[used] & ~is_nonzero[other]).any():
                    return self.columns.plain_names[other], self.columns.plain_names[used]
        return None

    def nonzero(self, s: Any) -> list[int]:
        lambdas = lambdas_argument("s", s)
        if lambdas is None or len(lambdas) != 1:
            raise RStepError("'s' must be one value of lambda")
        return np.flatnonzero(self.path.at(lambdas)[1]).tolist()

    def chosen_names(self, s: Any) -> list[str]:
        return [self.columns.plain_names[column] for column in self.nonzero(s)]

    def chosen_coefficients(self, s: Any) -> dict[str, float]:
        chosen, (intercepts, beta) = self.nonzero(s), self.path.at(lambdas_argument("s", s))
        values = {self.columns.names[column]: float(beta[column, 0]) for column in chosen}
        return {INTERCEPT: float(intercepts[0]), **values} if self.settings.intercept else values

    def chosen_means(self, newdata: Any, s: Any) -> pd.Series:
        self.nonzero(s)  # It refuses all but one lambda.
        values, index = self.predictions(self.path, newdata, "newdata", None, lambdas_argument("s", s), "response")
        return pd.Series(values[:, 0], index)

    def chosen_model(self, s: Any) -> Model:
        if self.data.survival:
            return cox_model(self.columns, self.data.survival, self.nonzero(s)).as_choice()
        family: Family | None = None if self.family == "gaussian" else as_family(self.family)
        response, counts, chosen = self.columns.response, self.columns.counts(), self.nonzero(s)
        # glm reads some responses otherwise, or not at all: it takes successes first, and of numbers only 0 and 1.
        as_typed = isinstance(response, Factor) or (
            isinstance(response, Numbers) and np.array_equal(response.values.ravel(), self.data.y)
        )
        build = self.columns.model if as_typed else self.columns.model_of_columns
        return build(chosen, self.settings.intercept, family, self.data.y if counts is None else counts[:, ::-1])

    def plot(
        self, xvar: str = "lambda", label: bool = True, sign_lambda: int = -1, *, scaled: bool = False, ax: Any = None
    ) -> Any:
        """Plot the coefficients against log lambda, their L1 norm (`xvar="norm"`) or the deviance explained ("dev").

        scaled: draw each coefficient times its column's standard deviation, so that their sizes can be compared.
        """
        path, kind = self.path, one_of("xvar", xvar, ("lambda", "norm", "dev"))
        x, name = log_lambda_axis(path.lambdas, sign_lambda)
        if kind != "lambda":
            x, name = (
                (np.abs(path.beta).sum(axis=0), "L1 Norm")
                if kind == "norm"
                else (path.explained, "Fraction Deviance Explained")
            )
        beta, spreads, sizes = path.beta, self.data.centres_and_spreads()[1], "Coefficients"
        if flag("scaled", scaled):
            beta, spreads, sizes = beta * spreads[:, None], np.ones(len(beta)), "Coefficients per standard deviation"
        return coefficient_paths(x, beta, spreads, self.columns.names if label else None, (name, sizes), ax)


class CrossValidated:
    """A path, of which cross-validation has chosen a lambda."""

    whole_fit: PenalisedFit

    def chosen_lambda(self, s: Any) -> Any:
        raise NotImplementedError

    def chosen_names(self, s: Any) -> list[str]:
        return self.whole_fit.chosen_names(self.chosen_lambda(s))

    def chosen_coefficients(self, s: Any) -> dict[str, float]:
        return self.whole_fit.chosen_coefficients(self.chosen_lambda(s))

    def chosen_means(self, newdata: Any, s: Any) -> pd.Series:
        return self.whole_fit.chosen_means(newdata, self.chosen_lambda(s))

    def chosen_model(self, s: Any) -> Model:
        return self.whole_fit.chosen_model(self.chosen_lambda(s))


def log_lambda_axis(lambdas: Floats, sign: int) -> tuple[Floats, str]:
    if sign not in (1, -1):
        raise RStepError("'sign_lambda' must be 1 or -1")
    return sign * np.log(np.where(lambdas > 0, lambdas, np.nan)), "-Log(λ)" if sign < 0 else "Log(λ)"


def in_parallel(function: Callable[[Positions], _T], folds: Sequence[Positions]) -> list[_T]:
    """Call the function on each fold, in threads. The folds are independent, so the result cannot depend on those."""
    if not is_compiling():  # Python's kernels hold the GIL, and which fold is compiled first must not be a race.
        return list(map(function, folds))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        return list(pool.map(function, folds))
    finally:
        pool.shutdown(cancel_futures=True)
