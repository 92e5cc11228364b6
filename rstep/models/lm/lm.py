"""R's `lm`."""

from collections.abc import Mapping
from typing import Any

from rstep.arguments import one_of
from rstep.design.caller import Env
from rstep.design.observations import Observations
from rstep.design.response import response_variable
from rstep.entry_point import entry_point
from rstep.errors import RStepError, quoted
from rstep.formulas.formula import is_formula
from rstep.formulas.terms import Terms
from rstep.models.dispatch import of_kind
from rstep.models.lm.model import LinearModel
from rstep.models.lm.several_responses import MultipleLinearModel
from rstep.models.regression.model import Regression
from rstep.models.request import Request
from rstep.numerics.least_squares import DEFAULT_TOLERANCE
from rstep.vectors.values import Numbers


@entry_point
def lm(
    formula: str,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    *,
    tol: float = DEFAULT_TOLERANCE,
    env: Env = None,
) -> "LinearModel":
    """Fit a linear model, as R's `lm` does.

    Args:
        formula: R's formula as a string, such as "mpg ~ wt * factor(cyl)". A name is a column of `data`, or else a
            variable of the caller.
        data: A DataFrame or a dict of columns. It is copied, never changed.
        subset: The rows to use. Give an array, a Series, or an R expression as a string, which is evaluated in the
            data.
        weights: A weight for each row, given in the same ways as `subset`.
        na_action: What to do with rows that have missing values: "na.omit" (the default), "na.exclude" or "na.fail".
        method: Only "qr" is supported.
        model: Accepted so that R's calls work. It does not change the fit.
        x: Accepted so that R's calls work. It does not change the fit.
        y: Accepted so that R's calls work. It does not change the fit.
        qr: Accepted so that R's calls work. It does not change the fit.
        singular_ok: Whether aliased columns are allowed. If not, they are an error.
        contrasts: A dict from factors to "contr.treatment", "contr.sum", "contr.helmert", "contr.poly" or a matrix.
        offset: A known part of each row's prediction, given in the same ways as `subset`.
        tol: A column is aliased, and its coefficient NA, if less than this share of it is new.
        env: A dict of the variables and functions that the formula may name, in place of the caller's.

    Returns:
        A `LinearModel`, or a `MultipleLinearModel` for a `cbind` response.

    Examples:
        >>> coef(lm("mpg ~ wt + hp", mtcars))
        (Intercept)          wt          hp
        37.22727012 -3.87783074 -0.03177295
    """
    return Request(lm, build_linear).called(**locals())


def build_linear(request: Request, terms: Terms, observations: Observations) -> "LinearModel | MultipleLinearModel":
    """Fit a `LinearModel`, or a `MultipleLinearModel` if the response has several columns."""
    one_of("method", request["method"], ["qr"])
    frame = observations.frame(terms)
    shape = frame.shape(response_variable(terms))
    if isinstance(shape, Numbers) and shape.values.size > len(shape):
        return MultipleLinearModel(request, terms, observations, shape.column_names or [""] * shape.values.shape[1])
    return LinearModel(request, terms, observations)


def regression_of(object: Any, function: str, env: Env, arguments: Mapping[str, Any]) -> Regression:
    """Return the regression that an argument stands for: a fit, or a formula with the arguments of `lm`."""
    if is_formula(object):
        object = Request(lm, build_linear).called(formula=object, env=env, **arguments)
    elif arguments:
        raise RStepError(f"{quoted(arguments)} goes with a formula: a fitted model brings its own arguments")
    return of_kind(Regression, object, function, env)
