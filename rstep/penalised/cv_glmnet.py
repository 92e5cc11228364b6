"""`cv.glmnet` of R's glmnet package."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, whole_number
from rstep.design.caller import Env, caller_of
from rstep.design.folds import fold_numbers, splits
from rstep.entry_point import entry_point, given_names, refuse_unknown
from rstep.errors import FitError, FitWarning, RDifferenceWarning, RStepError, warn
from rstep.models.request import call_text
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import foreseen
from rstep.numerics.ranking import area_under_curve
from rstep.penalised.cox.measures import concordances, deviance_on
from rstep.penalised.fit import USUAL_PATHS, CrossValidated, in_parallel, log_lambda_axis
from rstep.penalised.glmnet import GlmnetFit, fit_glmnet, glmnet
from rstep.penalised.parts import call_part, parts_summary, plain_part
from rstep.penalised.penalties import Path, row_losses
from rstep.penalised.plot import error_curve
from rstep.printing.blocks import Block
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector, RowMatrix

_Score = tuple[Floats, Floats]
_CLASSES = {"gaussian": "elnet", "binomial": "lognet", "poisson": "fishnet", "cox": "coxnet"}
_ERRORS = {"mse": "Mean-Squared Error", "mae": "Mean Absolute Error"}
_MEASURES = {  # Each family's default comes first.
    "gaussian": {**_ERRORS, "deviance": "Mean-squared Error"},
    "binomial": {"deviance": "Binomial Deviance", "class": "Misclassification Error", "auc": "AUC", **_ERRORS},
    "poisson": {"deviance": "Poisson Deviance", **_ERRORS},
    "cox": {"deviance": "Partial Likelihood Deviance", "C": "C-index"},
}


@entry_point
def cv_glmnet(
    x: Any,
    y: Any = None,
    weights: Any = None,
    offset: Any = None,
    lambda_: Any = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: Any = None,
    alignment: str = "lambda",
    grouped: bool = True,
    keep: bool = False,
    parallel: bool = False,
    *,
    repeats: int = 1,
    env: Env = None,
    **arguments: Any,
) -> "GlmnetCV":
    """Cross-validate `glmnet`, as glmnet's `cv.glmnet` does. After `set_seed` the folds are R's.

    Args:
        x: As in `glmnet`.
        y: As in `glmnet`.
        weights: As in `glmnet`.
        offset: As in `glmnet`.
        lambda_: As in `glmnet`.
        type_measure: "mse", "mae" or "deviance", or for the binomial family also "class" or "auc". The Cox family
            has "deviance" and "C".
        nfolds: The number of random folds.
        foldid: Each row's fold, from 1, in place of random folds.
        alignment: "lambda" reads each fold's own path at the lambdas of the whole fit. "fraction" pairs them by
            position.
        grouped: Whether the standard error is taken over the folds' means, rather than over the rows. For the Cox
            family, whether a fold's deviance is that of all rows less that of the training rows, rather than its own.
        keep: Whether to keep the held-out linear predictors as `fit_preval`.
        parallel: It changes nothing, as the folds always run on several cores.
        repeats: The number of cross-validations to average, each on new folds.
        env: As in `lm`.
        **arguments: The other arguments of `glmnet`.

    Returns:
        A `GlmnetCV`.

    Examples:
        >>> set_seed(1)
        >>> selected(cv_glmnet("mpg ~ .", mtcars, nfolds=5))
        [1] "cyl" "hp"  "wt"
    """
    own = {
        "x": x, "y": y, "weights": weights, "offset": offset, "lambda_": lambda_, "type_measure": type_measure,
        "nfolds": nfolds, "foldid": foldid, "alignment": alignment, "grouped": grouped, "keep": keep,
        "parallel": parallel, "repeats": repeats,
    }  # fmt: skip
    defaults = {name: parameter.default for name, parameter in inspect.signature(glmnet).parameters.items()}
    refuse_unknown(arguments, list(own | defaults))
    if whole_number("repeats", repeats, 1) > 1 and (foldid is not None or keep):
        raise RStepError("'repeats' draws new folds each time, so it does not go with 'foldid' or 'keep'")
    flag("parallel", parallel)
    given = defaults | arguments | {name: value for name, value in own.items() if name in defaults}
    with foreseen(USUAL_PATHS):
        fit = fit_glmnet(given, caller := caller_of(env))
    measure = _measure(fit.family, type_measure)
    folds = [
        fold_numbers(fit.columns.index, nfolds, foldid, ("nfolds", "foldid"), fewest=3) for _ in range(int(repeats))
    ]
    per_fold, grouped = fit.nobs / folds[0].max(), flag("grouped", grouped)
    if measure == "auc" and per_fold < 10:
        warn("Too few (< 10) observations per fold for the AUC, so the deviance is used: use fewer folds", FitWarning)
        measure = "deviance"
    if fit.family == "cox" and not grouped and per_fold < 10:
        warn("Option grouped=TRUE enforced for cv.coxnet, since < 10 observations per fold", FitWarning)
        grouped = True
    elif fit.family != "cox" and grouped and per_fold < 3:
        warn("Option grouped=FALSE enforced in cv_glmnet, since < 3 observations per fold", FitWarning)
        grouped = False
    if measure == "C" and np.ptp(fit.data.offset):
        warn(
            "R leaves the offset out of the predictions that the C-index ranks, and rstep does not", RDifferenceWarning
        )
    by_lambda = one_of("alignment", alignment, ("lambda", "fraction")) == "lambda"
    if not by_lambda and lambda_ is not None:
        warn("fraction of path alignment is not available with given lambdas, so 'lambda' is used", FitWarning)
        by_lambda = True
    validate = _cox_validation if fit.family == "cox" else _validation
    predictions, scores = zip(*(validate(fit, measure, fold, by_lambda, grouped) for fold in folds), strict=True)
    errors, variances = np.mean(scores, axis=0)
    result = GlmnetCV(
        fit, measure, errors, np.sqrt(variances), call_text(cv_glmnet, own | arguments, caller, given_names())
    )
    if flag("keep", keep):
        result.foldid, result.fit_preval = folds[0], RowMatrix(predictions[0], fit.columns.index, fit.step_names())
    return result


def _measure(family: str, given: Any) -> str:
    measures = _MEASURES[family]
    if family == "cox" and isinstance(given, str) and given in _MEASURES["binomial"].keys() - measures:
        warn("Only deviance, C available as type.measure for Cox models; deviance used instead", FitWarning)
        return "deviance"
    return one_of("type_measure", given, ["default", *measures]).replace("default", next(iter(measures)))


def _fit_folds(
    fit: GlmnetFit, fold: Positions, by_lambda: bool, use: Callable[[Positions, Path, Floats], None]
) -> None:
    """Fit each fold, and give `use` its held-out rows, its path, and the lambdas to read that at.

    As in R, unless lambdas were given, each fold makes its own sequence from its own rows.
    """
    lambdas = fit.path.lambdas

    def follow(rows: Positions) -> str | None:
        path = fit.follow(fit.settings, rows)
        at = lambdas if by_lambda else path.lambdas[np.minimum(np.arange(len(lambdas)), len(path.lambdas) - 1)]
        use(rows, path, at)
        return path.trouble

    for trouble in in_parallel(follow, [rows for _, rows in splits(fold)]):
        fit.warn_of(trouble)


def _validation(fit: GlmnetFit, measure: str, fold: Positions, by_lambda: bool, grouped: bool) -> tuple[Floats, _Score]:
    """Return the held-out linear predictors, and their score."""
    eta = np.empty((len(fold), len(fit.lambda_)))

    def predict(rows: Positions, path: Path, lambdas: Floats) -> None:
        eta[rows] = path.linear_predictors(fit.data.x[rows], fit.data.offset[rows], lambdas)

    _fit_folds(fit, fold, by_lambda, predict)
    return eta, _score(fit, measure, fold, eta, grouped)


def _cox_validation(
    fit: GlmnetFit, measure: str, fold: Positions, by_lambda: bool, grouped: bool
) -> tuple[Floats, _Score]:
    """Return the held-out linear predictors, which as in R are without the offset, and their score."""
    data, survival, count = fit.data, fit.data.survival, len(fit.lambda_)
    assert survival
    held_out, losses = np.empty((count, len(fold))).T, np.empty((fold.max(), count))
    # A grouped deviance is that of all rows less that of the training rows.
    of_all = deviance_on(survival, data.weights, np.arange(len(fold))) if grouped and measure == "deviance" else None

    @np.errstate(all="ignore")
    def score(rows: Positions, path: Path, lambdas: Floats) -> None:
        eta, number = path.linear_predictors(data.x, None, lambdas), fold[rows[0]]
        held_out[rows] = eta[rows]
        eta += data.offset[:, None]
        if measure == "C":
            loss = concordances(survival, data.weights, rows, eta)
        elif of_all:
            loss = of_all(eta) - deviance_on(survival, data.weights, np.flatnonzero(fold != number))(eta)
        else:
            loss = deviance_on(survival, data.weights, rows)(eta)
        losses[number - 1] = loss if measure == "C" else loss / data.weights[rows].sum()

    _fit_folds(fit, fold, by_lambda, score)
    fold_weights = np.array([data.weights[rows].sum() for _, rows in splits(fold)])
    return held_out, _mean_and_variance(measure, losses, fold_weights)


@np.errstate(all="ignore")
def _score(fit: GlmnetFit, measure: str, fold: Positions, eta: Floats, grouped: bool) -> _Score:
    y, weights, groups = fit.data.y, fit.data.weights, [rows for _, rows in splits(fold)]

    @np.errstate(all="ignore")
    def mean_losses(rows: Positions) -> Floats:
        return weights[rows] @ row_losses(fit.family, measure, y[rows], eta[rows]) / weights[rows].sum()

    if measure == "auc":
        losses = np.array(
            [[area_under_curve(y[rows], scores, weights[rows]) for scores in eta[rows].T] for rows in groups]
        )
    elif grouped:
        losses = np.array(in_parallel(mean_losses, groups))
    else:
        losses = row_losses(fit.family, measure, y, eta)
    if grouped or measure == "auc":
        weights = np.array([weights[rows].sum() for rows in groups])
    return _mean_and_variance(measure, losses, weights)


def _mean_and_variance(measure: str, losses: Floats, weights: Floats) -> _Score:
    """Return the mean loss at each lambda, and the squared standard error of that mean."""
    scored = ~np.isnan(losses).any(axis=1)
    if scored.sum() < 2:
        raise FitError(f"the {measure} is not defined in the folds: use fewer folds")
    mean = np.average(losses[scored], axis=0, weights=weights[scored])
    return mean, np.average((losses[scored] - mean) ** 2, axis=0, weights=weights[scored]) / (len(losses) - 1)


class GlmnetCV(CrossValidated, Reportable):
    """The result of `cv_glmnet`, like an object of glmnet's class `cv.glmnet`.

    It has `lambda_`, `cvm`, `cvsd`, `nzero`, `lambda_min`, `lambda_1se` and `glmnet_fit`.

    Examples:
        >>> R.print(cv_glmnet("mpg ~ .", mtcars, foldid=[1, 2, 3, 4] * 8).lambda_1se, digits=3)
        [1] 1.4
    """

    foldid: Positions | None = None
    fit_preval: pd.DataFrame | None = None

    def __init__(self, fit: GlmnetFit, measure: str, errors: Floats, standard_errors: Floats, call: str) -> None:
        self.glmnet_fit = self.whole_fit = fit
        self.call, self.name, self.lambda_ = call, _MEASURES[fit.family][measure], fit.lambda_
        self.cvm, self.cvsd = fit.by_lambda(errors), fit.by_lambda(standard_errors)
        self.cvup, self.cvlo = fit.by_lambda(errors + standard_errors), fit.by_lambda(errors - standard_errors)
        self.nzero = NamedVector(fit.df.to_numpy(), fit.step_names())
        losses = -errors if measure in ("auc", "C") else errors
        best = int(np.argmax(losses <= np.nanmin(losses) + 1e-14 * np.abs(losses)))  # The largest lambda among ties
        simplest = int(np.argmax(losses <= losses[best] + standard_errors[best]))
        self._chosen = {"lambda.min": best, "lambda.1se": simplest}
        self.lambda_min, self.lambda_1se = float(fit.path.lambdas[best]), float(fit.path.lambdas[simplest])
        self.index = Matrix({"Lambda": [best + 1, simplest + 1]}, ["min", "1se"])

    def _blocks(self) -> list[Block]:
        rows = list(self._chosen.values())
        columns = {
            "Lambda": self.lambda_,
            "Index": self.lambda_.index,
            "Measure": self.cvm,
            "SE": self.cvsd,
            "Nonzero": self.nzero,
        }
        chosen = {name: np.asarray(values)[rows] for name, values in columns.items()}
        table = rounded_table(["min", "1se"], chosen, summary_digits(), zapped=chosen)
        return [f"\nCall:  {self.call} \n\nMeasure: {self.name} \n", *table]

    def tidy(self) -> pd.DataFrame:
        """Return a row for each lambda, with its error. See the function `tidy`."""
        columns = {"lambda": self.lambda_, "estimate": self.cvm, "std.error": self.cvsd}
        columns |= {"conf.low": self.cvlo, "conf.high": self.cvup, "nzero": self.nzero}
        return pd.DataFrame({name: values.to_numpy() for name, values in columns.items()})

    def glance(self) -> pd.DataFrame:
        """Return the chosen lambdas and the number of rows. See the function `glance`."""
        chosen = {"lambda.min": self.lambda_min, "lambda.1se": self.lambda_1se}
        return pd.DataFrame([chosen | {"nobs": self.glmnet_fit.nobs}])

    def summary(self) -> pd.DataFrame:
        """List the parts of R's object, which is all that R's `summary` does here."""
        fit, count = self.glmnet_fit, len(self.lambda_)
        parts = dict.fromkeys(("lambda", "cvm", "cvsd", "cvup", "cvlo", "nzero"), plain_part(count))
        parts |= {"call": call_part(self.call), "name": plain_part(1, "character")}
        parts["glmnet.fit"] = len(fit.summary()), _CLASSES[fit.family], "list"
        if self.fit_preval is not None:
            parts |= {"fit.preval": plain_part(self.fit_preval.size), "foldid": plain_part(fit.nobs)}
        return parts_summary(parts | {"lambda.min": plain_part(1), "lambda.1se": plain_part(1), "index": plain_part(2)})

    def _named_lambda(self, s: Any) -> Any:
        if s is not None and not isinstance(s, str):
            return s
        name = one_of("s", (s or "lambda.1se").replace("_", "."), ("lambda.1se", "lambda.min"))
        return {name: self.glmnet_fit.path.lambdas[self._chosen[name]]}

    def chosen_lambda(self, s: Any) -> Any:
        named = self._named_lambda(s)
        return list(named.values()) if isinstance(named, Mapping) else named

    def predict(self, newx: Any = None, s: Any = "lambda.1se", **arguments: Any) -> Any:
        """Predict as a `glmnet` fit does. `s` is "lambda.1se", "lambda.min" or numbers."""
        return self.glmnet_fit.predict(newx, self._named_lambda(s), **arguments)

    def plot(self, sign_lambda: int = -1, *, ax: Any = None) -> Any:
        """Plot the error with its standard error against log lambda, with both chosen lambdas marked."""
        x, name = log_lambda_axis(self.lambda_.to_numpy(), sign_lambda)
        curves = self.cvm.to_numpy(), self.cvsd.to_numpy(), self.nzero.to_numpy()
        return error_curve(x, *curves, self._chosen, (name, self.name), ax)

    def coef(self, s: Any = "lambda.1se", exact: bool = False, **original: Any) -> pd.DataFrame:
        return self.predict(s=s, type="coefficients", exact=exact, **original)
