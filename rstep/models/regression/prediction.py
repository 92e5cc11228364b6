"""R's `predict` for linear and generalised linear models."""

import inspect
import math
from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag, number, number_or_infinity, one_of, positions_among
from rstep.design.evaluate import Evaluator
from rstep.design.new_data import new_partitions, new_rows
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitWarning, RStepError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.language.parser import parse
from rstep.models.lazy_rows import padded_rows
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.distributions import t_quantile
from rstep.printing.results import NamedList, RowTable, RowVector
from rstep.vectors.other_frames import is_dask
from rstep.vectors.values import numbers

if TYPE_CHECKING:
    from rstep.models.glm.model import GeneralizedModel
    from rstep.models.lm.model import LinearModel


class _Predictor:
    """A model's linear predictor on new rows, or on its own."""

    def __init__(self, model: Model, newdata: Any, na_action: str) -> None:
        self.model, self.index = model, None
        self.evaluator: Evaluator = model.observations.evaluator
        action = settings.na_action_name(na_action)
        if newdata is None:
            self.x, self.offset = model.design.matrix(), model.offset
        else:
            new = new_rows(model.design, model.model_terms, newdata)
            self.x, self.offset, self.index, self.evaluator = new.x, new.offset, new.index, new.evaluator
        self.blank: Mask = np.isnan(self.x).any(axis=1) | np.isnan(0 if self.offset is None else self.offset)
        if action == "na.fail" and self.blank.any():
            raise DataError("missing values in 'newdata': fill them, or leave out na_action")
        self.shown = ~self.blank if action in ("na.omit", "na.exclude") else slice(None)

    def check_estimable(self, policy: str, tolerance: float) -> None:
        """Where a row breaks the relation that made a column aliased, its prediction is arbitrary."""
        solution = self.model.solution
        if self.index is None or not solution.aliased.size:
            return
        kept, aliased, relation = (
            self.x[:, solution.kept],
            self.x[:, solution.aliased],
            solution.solve(solution.aliased),
        )
        typical = solution.norms[solution.aliased] / math.sqrt(self.model.nobs)
        doubtful = np.any(
            np.abs(aliased - kept @ relation) > tolerance * (np.abs(kept) @ np.abs(relation) + typical), axis=1
        )
        if policy in ("NA", "NAwarn"):
            self.blank |= doubtful
        if policy == "simple" or (doubtful.any() and policy != "NA"):
            names = quoted(self.model.aliased_names)
            warn(
                f"prediction from rank-deficient fit: the aliased {names} counts as having no effect, which makes "
                f"{doubtful.sum()} of the predictions arbitrary",
                FitWarning,
            )

    @np.errstate(all="ignore")
    def linear(self) -> tuple[Floats, Floats]:
        """Values, and their variances for a dispersion of one."""
        solution = self.model.solution
        x = self.x[:, solution.kept]
        values = x @ self.model.estimates[solution.kept] + (0 if self.offset is None else self.offset)
        return values, np.sum((x @ solution.inverse) ** 2, axis=1)

    def by_term(self, wanted: Any) -> tuple[Floats, Floats, list[str], float]:
        """Each term's centred contribution and its variance, the terms' labels, and the constant."""
        model, labels = self.model, self.model.model_terms.labels
        chosen = positions_among("terms", wanted, labels)
        means = model.design.matrix().mean(axis=0) * model.design.intercept
        x, kept = (self.x - means)[:, model.solution.kept], model.solution.kept
        values, variances = np.zeros((2, len(x), len(chosen)))
        for column, term in enumerate(chosen):
            own = model.design.assign[kept] == term + 1
            values[:, column] = x[:, own] @ model.estimates[kept][own]
            variances[:, column] = np.sum((x[:, own] @ model.solution.inverse[own]) ** 2, axis=1)
        self.blank = np.isnan(values)
        return values, variances, [labels[term] for term in chosen], float(means @ model.estimates)

    def per_row_argument(self, name: str, given: Any) -> Floats:
        if isinstance(given, str):
            given = self.evaluator.variable(Variable(given, parse(given.strip().removeprefix("~"))))
        values = numbers(self.evaluator.vector(given, name)).values.ravel()
        if len(values) not in (1, len(self.x)) or np.any(values < 0):
            raise DataError(f"'{name}' must be one number or one per predicted row, and not negative")
        return values

    def labelled(self, values: Floats, columns: list[str] | None = None, **attributes: Any) -> Any:
        values = values.copy()
        values[self.blank] = NA
        if self.index is None:
            result = self.model.per_row(values, columns)
        elif columns is None:
            result = RowVector(values[self.shown], self.index[self.shown])
        else:
            result = RowTable(values[self.shown], self.index[self.shown], columns)
        result.attrs = attributes
        return result


def term_contributions(model: Model) -> tuple[Floats, list[str], float]:
    values, _, labels, constant = _Predictor(model, None, "na.pass").by_term(None)
    return values, labels, constant


@entry_point
def predict_linear(
    self: "LinearModel",
    newdata: Any = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: str = "none",
    level: float = 0.95,
    type: str = "response",
    terms: Sequence[str | int] | str | int | None = None,
    na_action: str = "na.pass",
    pred_var: Any = None,
    weights: Any = None,
    rankdeficient: str = "warnif",
    tol: float = 1e-6,
) -> Any:
    """Predictions for `newdata`, or for the fitted rows.

    se_fit: return a list of `fit`, `se_fit`, `df` and `residual_scale`.
    scale, df: a known residual standard deviation and its degrees of freedom.
    interval, level: "confidence" or "prediction" adds the columns `lwr` and `upr`.
    type, terms: "terms" gives each term's contribution, or that of the named terms.
    pred_var, weights: the variance of new responses, or its ratio to the residual variance, inverted.
    """
    interval = one_of("interval", interval, ("none", "confidence", "prediction"))
    by_term = one_of("type", type, ("response", "terms")) == "terms"
    _check_terms_argument(terms, by_term)
    df, level = number_or_infinity("df", df, 0), number("level", level, 0, 1)
    if interval != "prediction" and (pred_var is not None or weights is not None):
        raise RStepError("'pred_var' and 'weights' are for interval=\"prediction\": give that, or leave them out")
    if _is_lazy(self, newdata):
        return _lazy_prediction(dict(locals()), None if interval == "none" else ["fit", "lwr", "upr"])
    predictor = _Predictor(self, newdata, na_action)
    policy = one_of("rankdeficient", rankdeficient, ("warnif", "simple", "non-estim", "NA", "NAwarn"))
    predictor.check_estimable(policy, number("tol", tol, 0))
    variance = self.error_variance() if scale is None else number("scale", scale, 0) ** 2
    df = self.df_residual if scale is None else df
    labels, attributes = None, {}
    if by_term:
        values, variances, labels, attributes["constant"] = predictor.by_term(terms)
    else:
        values, variances = predictor.linear()
    parts = {"fit": predictor.labelled(values, labels, **attributes)}
    parts["se.fit"] = predictor.labelled(np.sqrt(variances * variance), labels)
    if interval != "none":
        noise = _future_variance(predictor, variance, pred_var, weights) if interval == "prediction" else 0
        half = t_quantile((1 + level) / 2, df) * np.sqrt((variances * variance).T + noise).T
        if by_term:
            parts["lwr"] = predictor.labelled(values - half, labels, **attributes)
            parts["upr"] = predictor.labelled(values + half, labels, **attributes)
        else:
            bounds = np.column_stack([values, values - half, values + half])
            parts["fit"] = predictor.labelled(bounds, ["fit", "lwr", "upr"])
    if flag("se_fit", se_fit) or "lwr" in parts:
        return NamedList({**parts, "df": df, "residual.scale": math.sqrt(variance)})
    return parts["fit"]


def _is_lazy(model: Model, newdata: Any) -> bool:
    return not model.frame.in_memory if newdata is None else is_dask(newdata)


def _lazy_prediction(given: dict[str, Any], columns: list[str] | None) -> Any:
    """The same call for each partition."""
    model, newdata = given.pop("self"), given.pop("newdata")
    arguments = {name: value for name, value in given.items() if name in inspect.signature(model.predict).parameters}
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


def _check_terms_argument(terms: object, by_term: bool) -> None:
    if terms is not None and not by_term:
        raise RStepError("'terms' picks columns of type=\"terms\": give that type, or leave out 'terms'")


def _future_variance(predictor: _Predictor, variance: float, pred_var: Any, weights: Any) -> Floats | float:
    own_rows, fit_weights = predictor.index is None, predictor.model.frame.weights
    if own_rows:
        warn("predictions on current data refer to _future_ responses", FitWarning)
    if pred_var is not None:
        return predictor.per_row_argument("pred_var", pred_var)
    if weights is None and fit_weights is not None:
        if own_rows:
            warn("assuming prediction variance inversely proportional to weights used for fitting", FitWarning)
            weights = fit_weights
        else:
            warn("Assuming constant prediction variance even though model fit is weighted", FitWarning)
    with np.errstate(divide="ignore"):
        return variance if weights is None else variance / predictor.per_row_argument("weights", weights)


@entry_point
def predict_generalized(
    self: "GeneralizedModel",
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Sequence[str | int] | str | int | None = None,
    na_action: str = "na.pass",
) -> Any:
    """Predictions for `newdata`, or for the fitted rows.

    type: "link", "response", or "terms" for each term's contribution to the link.
    se_fit: return a list of `fit`, `se_fit` and `residual_scale`.
    """
    kind = one_of("type", type, ("link", "response", "terms"))
    _check_terms_argument(terms, kind == "terms")
    dispersion = None if dispersion is None else number("dispersion", dispersion, 0)
    if _is_lazy(self, newdata):
        return _lazy_prediction(dict(locals()), None)
    predictor = _Predictor(self, newdata, na_action)
    predictor.check_estimable("warnif", 1e-6)
    labels, attributes = None, {}
    if kind == "terms":
        values, variances, labels, attributes["constant"] = predictor.by_term(terms)
    else:
        values, variances = predictor.linear()
    if kind == "response":
        with np.errstate(all="ignore"):
            values, variances = self.family.linkinv(values), variances * self.family.link_function.slope(values) ** 2
    fit: pd.Series = predictor.labelled(values, labels, **attributes)
    if not flag("se_fit", se_fit):
        return fit
    variance = self.error_variance() if dispersion is None else dispersion
    errors = predictor.labelled(np.sqrt(variances * variance), labels)
    return NamedList({"fit": fit, "se.fit": errors, "residual.scale": math.sqrt(variance)})
