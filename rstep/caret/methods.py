"""The methods of `train`. Each says what it tunes, how it is fitted to numeric columns, and how it predicts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, whole_number
from rstep.caret.least_squares import quick_linear, quick_subsets
from rstep.caret.rows import TrainingRows
from rstep.errors import DataError, RDifferenceWarning, RStepError, UnsupportedError, did_you_mean, quoted, warn
from rstep.models.glm.model import glm
from rstep.models.lm.lm import lm
from rstep.numerics.arrays import Floats
from rstep.penalised.glmnet import glmnet
from rstep.pls.fitting import pcr, plsr
from rstep.stepwise.mass import stepAIC
from rstep.subsets.regsubsets import regsubsets

Tuning = dict[str, Any]  # A value for each parameter
Dots = Mapping[str, Any]  # The user's arguments for the function that fits


@dataclass(frozen=True)
class Method(ABC):
    """A kind of model that `train` can tune."""

    label: str
    parameters: ClassVar[dict[str, str]] = {"parameter": "parameter"}  # Each with its label in a plot
    classifies: ClassVar[bool] = False
    names_predictions: ClassVar[bool] = True

    def grid(self, rows: TrainingRows, length: int) -> list[Tuning]:
        """Return the default tunings."""
        return [{"parameter": "none"}]

    def check(self, grid: list[Tuning], rows: TrainingRows) -> None:
        """Refuse tunings that could not be fitted in any resample."""
        return

    def batches(self, grid: list[Tuning]) -> list[list[Tuning]]:
        """Group the tunings that one fit serves, in R's order. The first of each group is the one to fit."""
        return [[tuning] for tuning in grid]

    def complexity(self, tuning: Tuning) -> tuple[Any, ...]:
        """Return a key that sorts the simplest model first."""
        return tuple(tuning.values())

    @abstractmethod
    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any: ...

    @abstractmethod
    def predict(self, fit: Any, x: Floats, names: list[str], tunings: list[Tuning]) -> Floats:
        """Return a column for each tuning, of means or of the second class's probabilities."""

    def held_out(self, rows: TrainingRows, x: Floats, tunings: list[Tuning], dots: Dots) -> Floats:
        """Fit the rows and predict `x`."""
        return self.predict(self.fit(rows, tunings[0], dots), x, rows.names, tunings)

    def choice(self, fit: Any, tuning: Tuning) -> Any:
        """Return which of the fit's models the tuning means, as `selected` takes it."""
        return None


class _Regression(Method):
    def predict(self, fit: Any, x: Floats, names: list[str], tunings: list[Tuning]) -> Floats:
        return fit.predicted_means(pd.DataFrame(x, columns=names)).to_numpy()[:, None]


def _fitted(function: Callable[..., Any], formula: str, rows: TrainingRows, dots: Dots) -> Any:
    """Fit a model whose call shows caret's names for the data and the weights."""
    variables = {"dat": rows.frame(), "wts": rows.weights}
    return function(formula, data=variables["dat"], weights=variables["wts"], env=variables, **dots)


def _without_call(fit: Any) -> Any:
    fit.request = fit.request.shown_as("NULL")
    return fit


class _Linear(_Regression):
    parameters: ClassVar[dict[str, str]] = {"intercept": "intercept"}

    def grid(self, rows: TrainingRows, length: int) -> list[Tuning]:
        return [{"intercept": True}]

    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        return _fitted(lm, ".outcome ~ ." if flag("intercept", tuning["intercept"]) else ".outcome ~ 0 + .", rows, dots)

    def held_out(self, rows: TrainingRows, x: Floats, tunings: list[Tuning], dots: Dots) -> Floats:
        if not dots and tunings[0]["intercept"] is True and (found := quick_linear(rows, x)) is not None:
            return found
        return super().held_out(rows, x, tunings, dots)


class _LinearStepwise(_Regression):
    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        return stepAIC(_fitted(lm, ".outcome ~ .", rows, {}), env={}, **dots)

    def held_out(self, rows: TrainingRows, x: Floats, tunings: list[Tuning], dots: Dots) -> Floats:
        penalty = dots.get("k", 2)
        is_plain = dots.keys() <= {"trace", "k", "direction"} and dots.get("direction", "backward") == "backward"
        is_quiet = dots.get("trace", 1) == 0 and isinstance(penalty, Real) and float(penalty) >= 0
        if is_plain and is_quiet and (found := quick_linear(rows, x, float(penalty))) is not None:
            return found
        return super().held_out(rows, x, tunings, dots)


class _Generalized(_Regression):
    classifies = True

    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        return _without_call(_fitted(glm, ".outcome ~ .", rows, {"family": _family(rows), **dots}))


class _GeneralizedStepwise(_Regression):
    classifies = True

    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        searching = ("scope", "scale", "direction", "trace", "keep", "steps", "use_start", "k")
        fitting = {name: value for name, value in dots.items() if name not in searching}
        full = _fitted(glm, ".outcome ~ .", rows, {"family": _family(rows), **fitting})
        return _without_call(stepAIC(full, env={}, **{name: dots[name] for name in searching if name in dots}))


def _family(rows: TrainingRows) -> str:
    return "binomial" if rows.levels else "gaussian"


class _Nested(Method):
    """A method whose one parameter is a size, and whose fit of the largest size holds the others."""

    def check(self, grid: list[Tuning], rows: TrainingRows) -> None:
        (name,) = self.parameters
        if (size := max(whole_number(name, tuning[name], 1) for tuning in grid)) > len(rows.names):
            raise RStepError(
                f"{name} goes up to {size}, but there are {len(rows.names)} columns: give a smaller tuneGrid"
            )

    def batches(self, grid: list[Tuning]) -> list[list[Tuning]]:
        return [sorted(grid, key=self.complexity, reverse=True)]


@dataclass(frozen=True)
class _Subsets(_Nested):
    search: str
    parameters: ClassVar[dict[str, str]] = {"nvmax": "Maximum Number of Predictors"}

    def grid(self, rows: TrainingRows, length: int) -> list[Tuning]:
        return [{"nvmax": size} for size in range(2, length + 2)]

    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        if own := [name for name in ("nbest", "method", "nvmax") if name in dots]:
            raise RStepError(f"train sets {quoted(own)} itself: leave it out, and give sizes in tuneGrid")
        return regsubsets(rows.predictors, rows.y, rows.weights, nvmax=tuning["nvmax"], method=self.search, **dots)

    def predict(self, fit: Any, x: Floats, names: list[str], tunings: list[Tuning]) -> Floats:
        return np.column_stack([fit.predict_columns(x, None, self.choice(fit, tuning)) for tuning in tunings])

    def held_out(self, rows: TrainingRows, x: Floats, tunings: list[Tuning], dots: Dots) -> Floats:
        sizes = [int(tuning["nvmax"]) for tuning in tunings]
        is_plain = not dots and self.search != "seqrep"
        if is_plain and (found := quick_subsets(rows, x, sizes, self.search == "forward")) is not None:
            return found
        return super().held_out(rows, x, tunings, dots)

    def choice(self, fit: Any, tuning: Tuning) -> int:
        sizes = [len(model) - fit.intercept for model in fit.models]
        if tuning["nvmax"] not in sizes:
            raise DataError(f"the search has no model with nvmax = {tuning['nvmax']}, as its sizes are {sizes}")
        return sizes.index(tuning["nvmax"]) + 1


class _ElasticNet(Method):
    parameters: ClassVar[dict[str, str]] = {"alpha": "Mixing Percentage", "lambda": "Regularization Parameter"}
    classifies = True

    def grid(self, rows: TrainingRows, length: int) -> list[Tuning]:
        path = glmnet(rows.x, rows.response, _family(rows), alpha=0.5, nlambda=length + 2).lambda_.tolist()
        return [{"alpha": a, "lambda": s} for s in path[1:-1] for a in np.linspace(0.1, 1, length).tolist()]

    def check(self, grid: list[Tuning], rows: TrainingRows) -> None:
        for tuning in grid:
            number("alpha", tuning["alpha"], 0, 1)
            number("lambda", tuning["lambda"], 0)

    def batches(self, grid: list[Tuning]) -> list[list[Tuning]]:
        by_alpha: dict[float, list[Tuning]] = {}
        for tuning in grid:
            by_alpha.setdefault(tuning["alpha"], []).append(tuning)
        largest = {alpha: min(batch, key=self.complexity) for alpha, batch in by_alpha.items()}
        return [sorted(batch, key=lambda tuning: tuning is not largest[alpha]) for alpha, batch in by_alpha.items()]

    def complexity(self, tuning: Tuning) -> tuple[Any, ...]:
        return -tuning["lambda"], tuning["alpha"]

    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        if own := [name for name in ("alpha", "lambda_") if name in dots]:
            raise RStepError(f"train tunes {quoted(own)}: give its values in tuneGrid")
        x, y = rows.predictors, rows.response
        return glmnet(x, y, weights=rows.weights, alpha=tuning["alpha"], **{"family": _family(rows), **dots})

    def predict(self, fit: Any, x: Floats, names: list[str], tunings: list[Tuning]) -> Floats:
        if fit.family == "poisson" and len(tunings) > 1:
            warn(
                "train differs from R's: for a Poisson glmnet, R scores all but the largest lambda on the scale of the "
                "link. rstep scores the means",
                RDifferenceWarning,
            )
        return fit.predict(x, [tuning["lambda"] for tuning in tunings], "response").to_numpy()

    def choice(self, fit: Any, tuning: Tuning) -> float:
        return float(tuning["lambda"])


@dataclass(frozen=True)
class _Components(_Nested):
    function: Callable[..., Any]
    algorithm: str | None = None
    parameters: ClassVar[dict[str, str]] = {"ncomp": "#Components"}
    names_predictions = False

    def grid(self, rows: TrainingRows, length: int) -> list[Tuning]:
        return [{"ncomp": count + 1} for count in range(max(min(len(rows.names) - 1, length), 1))]

    def fit(self, rows: TrainingRows, tuning: Tuning, dots: Dots) -> Any:
        if own := [name for name in ("ncomp", "method") if name in dots]:
            raise RStepError(f"train sets {quoted(own)} itself: leave it out, and give numbers in tuneGrid")
        if rows.weights is not None:
            raise UnsupportedError("pcr and pls take no weights, which caret drops without a word")
        own_method = {"method": self.algorithm} if self.algorithm else {}
        fit = self.function(".outcome ~ .", tuning["ncomp"], data=rows.frame(), env={}, **own_method, **dots)
        if not dots:
            shown = f', method = "{self.algorithm}"' if self.algorithm else ""
            call = f"pls::{self.function.__name__}(formula = .outcome ~ ., ncomp = ncomp, data = dat{shown})"
            fit.call = call.replace(", method", ",     method")
        return fit

    def predict(self, fit: Any, x: Floats, names: list[str], tunings: list[Tuning]) -> Floats:
        counts = [tuning["ncomp"] for tuning in tunings]
        return fit.predict(pd.DataFrame(x, columns=names), counts).to_numpy().reshape(len(x), -1)


METHODS: dict[str, Method] = {
    "lm": _Linear("Linear Regression"),
    "glm": _Generalized("Generalized Linear Model"),
    "lmStepAIC": _LinearStepwise("Linear Regression with Stepwise Selection"),
    "glmStepAIC": _GeneralizedStepwise("Generalized Linear Model with Stepwise Feature Selection"),
    "leapForward": _Subsets("Linear Regression with Forward Selection", "forward"),
    "leapBackward": _Subsets("Linear Regression with Backwards Selection", "backward"),
    "leapSeq": _Subsets("Linear Regression with Stepwise Selection", "seqrep"),
    "glmnet": _ElasticNet("glmnet"),
    "pcr": _Components("Principal Component Analysis", pcr),
    "pls": _Components("Partial Least Squares", plsr, "oscorespls"),
}


def method_named(name: Any) -> Method:
    """Return a method of `train`, or refuse it by name."""
    if not isinstance(name, str) or name not in METHODS:
        raise UnsupportedError(
            f"train has no method {name!r} in rstep.{did_you_mean(str(name), METHODS)} It has {quoted(METHODS, 10)}. "
            "For other models, use scikit-learn's GridSearchCV"
        )
    return METHODS[name]
