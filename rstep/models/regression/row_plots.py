"""car's figures that pick out unusual rows, and return them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from rstep.arguments import flag, number, one_or_default, whole_number
from rstep.base.core.naming import names
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitError, RDifferenceWarning, UnsupportedError, quoted, warn
from rstep.models.dispatch import of_kind
from rstep.models.regression.influence import Influence, cooks_distance, hatvalues, rstudent
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.random import flat_numbers
from rstep.numerics.ranking import ranking
from rstep.numerics.variates import rnorm
from rstep.plotting.axes import ACCENT, FAINT, INK, axes_or_new, draw_points, literal
from rstep.printing.labels import row_names
from rstep.printing.results import NamedVector, NumberedVector, RowTable
from rstep.vectors.kinds import spelled_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LOOKS = {"cex", "col", "location"}


def _count_to_label(id: bool | Mapping[str, Any], method: str) -> int:
    if not isinstance(id, Mapping):
        return 2 if flag("id", id) else 0
    if (unknown := id.keys() - {"n", "method", *_LOOKS}) or id.get("method", method) != method:
        raise UnsupportedError(f"{quoted(sorted(unknown) or ['method'])} in 'id' is not supported: it takes 'n'")
    return whole_number("n", id.get("n", 2), 0)


def _largest(values: Floats, count: int) -> Positions:
    """Return the positions of the largest values. Of those that differ only by rounding, the first comes first."""
    return ranking(-values, 1e-12 * np.nanmax(values, initial=0))[: min(count, np.sum(~np.isnan(values)))]


def _label(ax: "Axes", labels: Any, x: Floats, y: Floats) -> None:
    from rstep.plotting.point_labels import label_points  # Loads matplotlib

    label_points(ax, [literal(label) for label in labels], x, y)


@entry_point
def influencePlot(
    model: Any,
    scale: float = 10,
    xlab: str = "Hat-Values",
    ylab: str = "Studentized Residuals",
    id: bool | Mapping[str, Any] = True,
    *,
    main: str = "",
    ax: "Axes | None" = None,
) -> pd.DataFrame | None:
    """Draw studentized residuals against leverage, with areas by Cook's distance, as car's `influencePlot` does.

    Args:
        model: A linear or generalised linear model.
        scale: The size of the largest circle.
        xlab: The label of the horizontal axis.
        ylab: The label of the vertical axis.
        id: Whether to label the two most extreme rows by each of the three measures, or `dict(n=)` for another number.
        main: The title.
        ax: The matplotlib Axes to draw on.

    Returns:
        The measures of the labelled rows, or None if there are none.

    Examples:
        >>> list(influencePlot(lm("mpg ~ wt", mtcars), id=dict(n=1)).index)
        ['Lincoln Continental', 'Chrysler Imperial', 'Fiat 128']
    """
    model, count = of_kind(Regression, model, "influencePlot"), _count_to_label(id, "noteworthy")
    residuals, leverage, cooks = rstudent(model), hatvalues(model).to_numpy(), cooks_distance(model).to_numpy()
    if len(leverage) > model.nobs:
        warn(
            "car's influencePlot labels the wrong rows under na.exclude. rstep labels the right ones",
            RDifferenceWarning,
        )
    y, size = residuals.to_numpy(), number("scale", scale, 0)
    rows = np.unique(np.concatenate([_largest(values, count) for values in (np.abs(y), leverage, cooks)]))
    ax = axes_or_new(ax)
    areas = (4 * size) ** 2 * np.nan_to_num(cooks) / (np.nanmax(cooks, initial=0) or 1)
    ax.scatter(leverage, y, areas, color=ACCENT, alpha=0.4, edgecolors=INK, linewidths=0.7)
    for height in (-2, 0, 2):
        ax.axhline(height, color=FAINT, linestyle="--", linewidth=0.8)
    for multiple in (2, 3):
        ax.axvline(multiple * model.rank / model.nobs, color=FAINT, linestyle="--", linewidth=0.8)
    ax.set(xlabel=literal(xlab), ylabel=literal(ylab), title=literal(main))
    _label(ax, residuals.index[rows], leverage[rows], y[rows])
    columns = {"StudRes": y[rows], "Hat": leverage[rows], "CookD": cooks[rows]}
    return RowTable(columns, spelled_out(residuals.index[rows])) if len(rows) else None


@entry_point
def qqPlot(
    x: Any,
    distribution: str | None = None,
    *,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str = "",
    envelope: bool | float = True,
    line: str | None = None,
    simulate: bool = True,
    reps: int = 100,
    id: bool | Mapping[str, Any] = True,
    ax: "Axes | None" = None,
) -> pd.Series | None:
    """Draw values or studentized residuals against their expected quantiles, as car's `qqPlot` does.

    Args:
        x: Numbers, or a linear model.
        distribution: "norm", or for a model "t", which is its default.
        xlab: The label of the horizontal axis.
        ylab: The label of the vertical axis.
        main: The title.
        envelope: Whether to draw a pointwise 95% band, or its level.
        line: Through the "quartiles", or Huber's "robust" regression, which is a model's default, or "none".
        simulate: Whether a model's band comes from a bootstrap, which takes R's random numbers.
        reps: The number of bootstrap samples.
        id: Whether to label the two most extreme values, or `dict(n=)` for another number.
        ax: The matplotlib Axes to draw on.

    Returns:
        The positions, from 1, of the labelled values, or None if there are none.

    Examples:
        >>> qqPlot(lm("mpg ~ wt + hp", mtcars))
        Chrysler Imperial    Toyota Corolla
                       17                20
    """
    model = None if isinstance(x, pd.Series | pd.DataFrame | np.ndarray | list | tuple) else _linear(x)
    count, usual = _count_to_label(id, "y"), "quartiles" if model is None else "robust"
    line = one_or_default("line", line, ("quartiles", "robust", "none"), usual)
    level = 0.95 if envelope is True else number("envelope", float(envelope) if envelope is False else envelope, 0, 1)
    known = ("norm",) if model is None else ("t", "norm")
    if distribution not in (None, *known):
        raise UnsupportedError(f"distribution={distribution!r} is not supported here: use scipy.stats.probplot")
    distribution = one_or_default("distribution", distribution, known, known[0])
    if model is None:
        values, labels = flat_numbers("x", x), names(x) if isinstance(x, pd.Series) else None
        places, shown = np.arange(len(values)), x.index if isinstance(x, pd.Series) else range(len(values))
    else:
        values, places, shown = _studentized(model)
        labels = row_names(shown)
    if not (order := np.argsort(values, kind="stable")[: np.sum(~np.isnan(values))]).size:
        raise DataError("qqPlot has no value to draw: all are missing")
    y, df = values[order], model.df_residual - 1 if model is not None and distribution == "t" else np.inf
    band = None
    if model is not None and flag("simulate", simulate):
        band = np.quantile(_simulated(model, whole_number("reps", reps, 1)), [(1 - level) / 2, (1 + level) / 2], axis=0)
    ax = axes_or_new(ax)
    quantiles = _draw_quantiles(ax, y, df, line, level, band)
    ylab = ylab or ("Sample quantiles" if model is None else "Studentized Residuals")
    ax.set(xlabel=literal(xlab or f"{distribution} quantiles"), ylabel=literal(ylab), title=literal(main))
    extreme = _largest(np.abs(y - y.mean()), count)
    _label(ax, [shown[row] for row in order[extreme]], quantiles[extreme], y[extreme])
    rows = order[extreme] if model is None else np.sort(order[extreme])
    numbers = places[rows] + 1
    if labels is None or (own := [np.asarray(labels)[row] for row in rows]) == list(map(str, numbers)):
        return NumberedVector(numbers, pd.RangeIndex(1, len(rows) + 1)) if count else None
    return NamedVector(numbers, own)


def _linear(x: Any) -> Regression:
    model = of_kind(Regression, x, "qqPlot")
    if model.has_link:
        raise UnsupportedError("QQ plot for studentized residuals not available for glm: use plot(fit, which=2)")
    if model.df_residual < 2:
        raise FitError("studentized residuals need two residual degrees of freedom: drop a term")
    return model


def _studentized(model: Regression) -> tuple[Floats, Positions, pd.Index]:
    """Return the residuals of the rows in use, with their labels and their positions among the incomplete rows too."""
    found = Influence(model, "qqPlot")
    with np.errstate(all="ignore"):
        values = np.where(found.used, found.deviance / (found.sigma_without * np.sqrt(found.slack)), np.nan)
    return values, np.flatnonzero(~model.frame.incomplete), model.frame.index


def _simulated(model: Regression, reps: int) -> Floats:
    """Return the sorted studentized residuals of samples with normal errors (Atkinson 1985): (samples, rows)."""
    found = Influence(model, "qqPlot")
    basis, slack = (found.basis * found.roots[:, None])[found.used], found.slack[found.used]
    errors = np.reshape(rnorm(reps * len(basis)), (reps, -1))
    residuals = errors - errors @ basis @ basis.T
    scaled = (residuals / np.sqrt(slack))[:, ~np.isnan(slack)]
    variances = (np.sum(residuals**2, axis=1, keepdims=True) - scaled**2) / (model.df_residual - 1)
    return np.sort(scaled / np.sqrt(variances), axis=1)


def _draw_quantiles(ax: "Axes", y: Floats, df: float, line: str, level: float, band: Floats | None) -> Floats:
    """Draw the sorted values against their expected quantiles, and return those.

    Without a simulated band, the standard errors of order statistics give one.
    """

    def quantile(p: Any) -> Floats:
        return ndtri(p) if df == np.inf else stdtrit(df, p)

    shift = 3 / 8 if len(y) <= 10 else 0.5
    p = (np.arange(1, len(y) + 1) - shift) / (len(y) + 1 - 2 * shift)
    x, (low, high) = quantile(p), np.quantile(y, [0.25, 0.75])
    slope = (high - low) / (2 * quantile(0.75))
    middle = (low + high) / 2
    if line == "robust" and slope > 0 and len(y) > 2:
        from statsmodels.robust.robust_linear_model import RLM  # It is slow to load.

        middle, slope = RLM(y, np.column_stack([np.ones_like(x), x])).fit().params
    expected = middle + slope * x
    draw_points(ax, x, y)
    if line != "none":
        ax.plot(x, expected, color=ACCENT, linewidth=1)
    if level:
        if band is None:
            steepness = (quantile(p + p.min() / 1e4) - x) / (p.min() / 1e4)
            band = expected + np.outer(
                [-1, 1], ndtri((1 + level) / 2) * slope * steepness * np.sqrt(p * (1 - p) / len(y))
            )
        ax.fill_between(x, band[0], band[1], color=ACCENT, alpha=0.15, linewidth=0)
    return x
