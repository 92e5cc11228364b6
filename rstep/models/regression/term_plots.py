"""car's figures with a panel for each term, and the tests of curvature that go with them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.console import printable
from rstep.design.caller import Caller
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.formula import read_formula
from rstep.formulas.terms import Term, terms_of
from rstep.models.dispatch import of_kind
from rstep.models.regression.influence import Influence, rstandard, rstudent
from rstep.models.regression.model import Regression
from rstep.models.scopes import scope_terms
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail, t_two_sided
from rstep.plotting.axes import ACCENT, FAINT, draw_points, draw_smooth, panel_grid, plain_label
from rstep.printing import layout
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.results import Matrix
from rstep.vectors.values import as_factor

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RESIDUALS = ("pearson", "working", "response", "deviance", "rstudent", "rstandard")


@entry_point
def residualPlots(
    model: Any,
    terms: str = "~ .",
    *,
    main: str | None = None,
    fitted: bool = True,
    plot: bool = True,
    tests: bool = True,
    type: str = "pearson",
) -> pd.DataFrame | None:
    """Draw the residuals against each main effect, and print tests of curvature, as car's `residualPlots` does.

    Each test is of the term's square, added to the model. Tukey's is of the square of a linear model's fitted values.

    Args:
        model: A linear or generalised linear model.
        terms: A one-sided formula of the terms to show. Interactions are passed over.
        main: The figure's title.
        fitted: Whether to add a panel for the fitted values.
        plot: Whether to draw.
        tests: Whether to print the tests.
        type: The residuals to draw: a `type` of `residuals`, or "rstudent" or "rstandard".

    Returns:
        The table of tests, or None if there is none. A factor, or a term of several columns, has NA.

    Examples:
        >>> residualPlots(lm("mpg ~ wt", mtcars), plot=False, tests=False)
                   Test stat Pr(>|Test stat|)
        wt          3.258037      0.002859895
        Tukey test  3.258037      0.001121858
    """
    found, kind = Influence(model, "residualPlots"), one_of("type", type, _RESIDUALS)
    fit, fitted = found.model, flag("fitted", fitted)
    shown = [term for term in _chosen(fit, terms) if len(term.key) == 1]
    if flag("plot", plot):
        _draw_residuals(found, shown, fitted, kind, main)
    if not fit.has_link and (fit.weighted or not fit.design.intercept):
        warn(
            "car's tests are wrong with weights or without an intercept. rstep's are of the added square",
            RDifferenceWarning,
        )
    rows = {term.label: _curvature(found, term) for term in shown}
    if fitted and not fit.has_link:
        t = _added_square(found, fit.fitted_values.to_numpy())
        rows["Tukey test"] = t, float(t_two_sided(t, np.inf))
    table = Matrix(np.reshape(list(rows.values()), (-1, 2)), list(rows), ["Test stat", "Pr(>|Test stat|)"])
    if table.isna().all(axis=None):
        warn("No possible lack-of-fit tests: they need a numeric term of one column", FitWarning)
        return None
    if flag("tests", tests):
        blocks = rounded_table(list(rows), dict(table.items()), summary_digits(2), statistics=["Test stat"], missing="")
        print(printable(lambda: layout.as_text(blocks)))
    return table


def _chosen(model: Regression, terms: str) -> list[Term]:
    chosen = scope_terms(model, terms, Caller()).terms
    if absent := [term.label for term in chosen if term.key not in model.model_terms.keys]:
        raise RStepError(f"'terms' has {quoted(absent)}, which the model lacks: only its own terms can be drawn")
    return list(chosen)


def _columns(model: Regression, term: Term) -> list[int]:
    return list(model.design.spans[[own.key for own in model.model_terms.terms].index(term.key)])


def _curvature(found: Influence, term: Term) -> tuple[float, float]:
    """Return the statistic and the p-value of adding the term's square, or NA if that cannot be tested."""
    model, columns = found.model, _columns(found.model, term)
    if model.frame.is_factor(term.variables[0]) or len(columns) > 1:
        return NA, NA
    if model.has_link:
        square = terms_of(read_formula(f"~ I(({term.label})^2)")).terms
        curved = model.refitted(model.model_terms.plus(square))
        gain = max(model.deviance - curved.deviance, 0) if curved.rank > model.rank else 0
        return gain, float(chi_squared_tail(gain, 1))
    if np.isnan(t := _added_square(found, model.design.matrix()[:, columns[0]])):
        warn(
            f"the model already holds the square of {quoted([term.label])}, so R tests rounding error. rstep gives NA",
            RDifferenceWarning,
        )
        return NA, NA
    return t, float(t_two_sided(t, model.df_residual - 1))


@np.errstate(all="ignore")
def _added_square(found: Influence, values: Floats) -> float:
    """Return the t statistic that the square of these values would have in a linear model, or NA if it adds nothing."""
    if found.model.design.intercept and found.model.offset is None:  # Then centring changes nothing, and keeps digits.
        values = values - values.mean()
    square, basis = found.roots * values**2, found.basis * found.roots[:, None]
    new = square - basis @ (square @ basis)
    if (length := np.linalg.norm(new)) <= found.model.tolerance * np.linalg.norm(square) or found.model.df_residual < 2:
        return NA
    effect = new @ found.pearson / length
    return float(effect / np.sqrt((found.model.deviance - effect**2) / (found.model.df_residual - 1)))


def _draw_residuals(found: Influence, terms: Sequence[Term], fitted: bool, kind: str, main: str | None) -> None:
    model = found.model
    if scaled := {"rstudent": rstudent, "rstandard": rstandard}.get(kind):
        y = np.full(len(found.used), np.nan)
        values = scaled(model).to_numpy()
        y[found.used] = values[found.labelled(found.roots).notna().to_numpy()]
    else:
        y = model.residual_values(kind)
    axes = panel_grid(len(terms) + fitted, main)
    for ax, term in zip(axes, terms, strict=False):
        _against_term(ax, model, term, y, 2)
    if fitted:
        offset = model.offset
        _scatter(axes[-1], model.design.matrix() @ model.estimates + (0 if offset is None else offset), y, 2)
        axes[-1].set(xlabel="Linear Predictor" if model.has_link else "Fitted values")
    for ax in axes:
        ax.axhline(0, color=FAINT, linestyle=":", linewidth=1)
        ax.set(ylabel=f"{kind.capitalize()} residuals")


def _against_term(ax: "Axes", model: Regression, term: Term, y: Floats, degree: int) -> None:
    """Draw `y` against a term: as boxes for a factor, and for several columns against their fitted combination."""
    if model.frame.is_factor(term.variables[0]):
        factor = as_factor(model.frame.value(term.variables[0]))
        ax.boxplot([y[(factor.codes == code) & np.isfinite(y)] for code in range(len(factor.levels))])
        ax.set_xticks(range(1, len(factor.levels) + 1), [plain_label(level) for level in factor.levels])
    else:
        columns = _columns(model, term)
        x = model.design.matrix()[:, columns]
        _scatter(ax, x[:, 0] if len(columns) == 1 else x @ model.estimates[columns], y, degree)
    ax.set(xlabel=plain_label(term.label))


def _scatter(ax: "Axes", x: Floats, y: Floats, degree: int) -> None:
    """Draw the points, and the polynomial that fits them."""
    draw_points(ax, x, y)
    finite = np.isfinite(y)
    if len(np.unique(x[finite])) > degree:
        curve = np.polynomial.Polynomial.fit(x[finite], y[finite], degree, full=True)[0]
        ax.plot(*curve.linspace(), color=ACCENT, linewidth=1)


@entry_point
def avPlots(model: Any, terms: str = "~ .", *, main: str | None = None) -> np.ndarray:
    """Draw the response against each column, both freed of the other columns, as car's `avPlots` does.

    Args:
        model: A linear or generalised linear model.
        terms: A one-sided formula of the terms to show.
        main: The figure's title.

    Returns:
        The Axes. In each, the slope of the line is the column's coefficient.

    Examples:
        >>> avPlots(lm("mpg ~ wt + hp", mtcars))[0].get_xlabel()
        'wt | others'
    """
    found = Influence(model, "avPlots")
    fit, kept = found.model, found.model.solution.kept.tolist()
    columns = [column for term in _chosen(fit, terms) for column in _columns(fit, term) if column in kept]
    axes = panel_grid(len(columns), main or "Added-Variable Plots")
    for ax, column in zip(axes, columns, strict=True):
        row, slope = fit.solution.inverse[kept.index(column)], fit.estimates[column]
        x = found.basis @ row / (row @ row)
        draw_points(ax, x, slope * x + fit.residual_values("working"))
        ax.axline((0, 0), slope=slope, color=ACCENT, linewidth=1)
        ax.set(xlabel=f"{plain_label(fit.design.names[column])} | others")
        ax.set(ylabel=f"{plain_label(fit.response_name)} | others")
    return axes


@entry_point
def crPlots(model: Any, terms: str = "~ .", *, main: str | None = None) -> np.ndarray:
    """Draw each term's partial residuals against it, with a line and a smooth, as car's `crPlots` does.

    Args:
        model: A linear or generalised linear model without interactions.
        terms: A one-sided formula of the terms to show.
        main: The figure's title.

    Returns:
        The Axes.

    Examples:
        >>> crPlots(lm("mpg ~ wt + hp", mtcars))[1].get_xlabel()
        'hp'
    """
    fit = of_kind(Regression, model, "crPlots")
    if any(len(term.key) > 1 for term in fit.model_terms.terms):
        raise RStepError("C+R plots not available for models with interactions: use avPlots")
    shown, matrix = _chosen(fit, terms), fit.design.matrix()
    axes = panel_grid(len(shown), main or "Component + Residual Plots")
    for ax, term in zip(axes, shown, strict=True):
        columns = _columns(fit, term)
        part = matrix[:, columns] @ fit.estimates[columns]
        y = part - part.mean() + fit.residual_values("working")
        _against_term(ax, fit, term, y, 1)
        if not fit.frame.is_factor(term.variables[0]):
            draw_smooth(ax, np.asarray(ax.lines[0].get_xdata()), y, is_robust=not fit.has_link, linestyle="--")
        ax.set(ylabel=f"Component+Residual({plain_label(fit.response_name)})")
    return axes
