"""MASS's `boxcox`: the profile likelihood of a power of the response (Box and Cox 1964)."""

from typing import Any

import numpy as np
from scipy import special

from rstep.arguments import flag, number
from rstep.design.caller import Env
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitError, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.models.lm.lm import regression_of
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats
from rstep.numerics.interpolation import fmm_spline
from rstep.plotting.axes import FAINT, INK, axes_or_new, literal
from rstep.printing.results import NamedList, NumberedVector

_SMOOTH = 100  # The points of an interpolated curve


@entry_point
def boxcox(
    object: Any,
    lambda_: Any = None,
    plotit: bool = True,
    interp: bool | None = None,
    eps: float = 1 / 50,
    xlab: str = "λ",
    ylab: str = "log-Likelihood",
    *,
    ax: Any = None,
    env: Env = None,
    **arguments: Any,
) -> NamedList:
    """Profile the likelihood over powers of the response, as MASS's `boxcox` does.

    Args:
        object: A linear model or a formula.
        lambda_: The powers. By default they run from -2 to 2 in steps of 0.1.
        plotit: Whether to draw the curve and its 95% interval.
        interp: Whether to give 100 points of a spline through the values. As in R, the default is to do so when
            plotting fewer.
        eps: It changes nothing, as one formula is accurate for every power here.
        xlab: The label of the horizontal axis.
        ylab: The label of the vertical axis.
        ax: The matplotlib Axes to draw on.
        env: As in `lm`.
        **arguments: With a formula, `data` and the other arguments of `lm`.

    Returns:
        A list of the powers `x` and their log-likelihoods `y`, both numbered from 1. Its `ax` is the Axes.

    Examples:
        >>> profile = boxcox(lm("mpg ~ wt", mtcars), plotit=False)
        >>> R.print(profile.x[which_max(profile.y)])
        [1] -0.2
    """
    model = regression_of(object, "boxcox", env, arguments)
    number("eps", eps, 0)
    given = -2 + np.arange(41) * 0.1 if lambda_ is None else np.ravel(lambda_).tolist()
    powers = np.array([number("lambda_", power) for power in given])
    if not powers.size:
        raise RStepError("'lambda_' is empty: give the powers to try")
    heights, plotit = _profile(model, powers), flag("plotit", plotit)
    if (plotit and len(powers) < _SMOOTH) if interp is None else flag("interp", interp):
        knots, places = np.unique(powers, return_index=True)
        powers = np.linspace(knots[0], knots[-1], _SMOOTH)
        heights = fmm_spline(knots, heights[places], powers)
    numbers = np.arange(1, len(powers) + 1)
    result = NamedList({"x": NumberedVector(powers, numbers), "y": NumberedVector(heights, numbers)})
    vars(result)["ax"] = _draw(powers, heights, xlab, ylab, ax) if plotit else None
    return result


def _profile(model: Regression, powers: Floats) -> Floats:
    if not model.is_least_squares:
        raise UnsupportedError("boxcox transforms the response of a linear model: fit it with lm")
    if not model.df_residual:
        raise FitError("the model fits every power exactly: it needs more rows than coefficients")
    weights = np.ones(len(model.frame)) if model.weights is None else np.asarray(model.weights)
    used = weights > 0
    y, roots = model.y.to_numpy()[used], np.sqrt(weights[used])
    if np.any(y <= 0):
        raise DataError(f"response variable must be positive: add a constant to {quoted([model.response_name])}")
    offset = np.zeros(len(y)) if model.offset is None else model.offset[used]
    if np.any(weights != 1) or offset.any():
        warn("boxcox allows for the weights and offset of the fit, which R's does not", RDifferenceWarning)
    basis = np.linalg.qr(roots[:, None] * model.design.matrix()[used][:, model.solution.kept])[0]
    unit = np.exp(np.log(y).mean())  # In units of the geometric mean, the Jacobian is one.

    def height(power: float) -> float:
        response = roots * (special.boxcox(y / unit, power) - offset / unit**power)
        return -len(y) / 2 * np.log(np.sum((response - basis @ (basis.T @ response)) ** 2))

    with np.errstate(all="ignore"):
        return np.array([height(power) for power in powers])


def _draw(powers: Floats, heights: Floats, xlab: str, ylab: str, ax: Any) -> Any:
    ax, order = axes_or_new(ax), np.argsort(powers)
    x, y = powers[order], heights[order]
    limit = y.max() - special.chdtri(1, 0.05) / 2
    ax.plot(x, y, color=INK)
    ax.axhline(limit, color=FAINT, linestyle="--")
    ax.annotate("95%", (x[0], limit), va="bottom")
    before = np.flatnonzero(np.diff(y > limit))
    ends = x[before] + (limit - y[before]) * np.diff(x)[before] / np.diff(y)[before]
    for power in (*ends, x[y.argmax()]):
        ax.axvline(power, color=FAINT, linestyle="--")
    ax.set(xlabel=literal(xlab), ylabel=literal(ylab))
    return ax
