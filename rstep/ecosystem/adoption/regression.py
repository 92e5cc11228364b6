"""Refitting a statsmodels regression as `lm` or `glm` would fit it, and making sure that it is the same model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rstep import settings
from rstep.design.caller import Caller
from rstep.design.environment import Environment
from rstep.design.spellings import typed_for_adopted
from rstep.ecosystem.adoption.intercept import with_intercept
from rstep.ecosystem.adoption.original import Original, refuse
from rstep.ecosystem.adoption.variables import CHANGED, FormulaReader, from_arrays
from rstep.errors import DataWarning, FitError, RStepError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.python_expressions import combined
from rstep.formulas.python_functions import call
from rstep.language.deparse import deparse
from rstep.language.syntax import Constant, Name, Node, joined
from rstep.models.glm.model import GeneralizedModel, glm
from rstep.models.lm.lm import build_linear, lm
from rstep.models.regression.model import Regression
from rstep.models.request import Request, shown_argument
from rstep.numerics.arrays import Floats

# Shares of the response's size. Iterations stop at different places in the two libraries.
_LINEAR_TOLERANCE, _ITERATED_TOLERANCE = 1e-5, 1e-3
_OWN_FIT = "or fit it with rstep's lm or glm for R's own reading of the formula"


def adopt_regression(result: Any, caller: Caller) -> Regression:
    original = Original(result, caller)
    try:
        return _refitted(original, booleans_as_numbers=False)
    except RStepError:
        if original.formula is None or original.by_patsy:
            raise
        # A boolean is a factor to R and a number to formulaic, which matters where a lower term is absent.
        return _refitted(original, booleans_as_numbers=True)


def _refitted(original: Original, booleans_as_numbers: bool) -> Regression:
    request = _request(original, booleans_as_numbers)
    try:
        model = request.fitted()
    except FitError:  # R's starting values fail for some links.
        if original.family is None:
            raise
        model = request.with_argument("mustart", original.on_all_rows(original.means)).fitted()
    model = with_intercept(model, original)
    _check_same(model, original)
    return model


def _request(original: Original, booleans_as_numbers: bool) -> Request:
    shown: dict[str, Node] = {}
    if original.formula is None:
        formula, environment = from_arrays(original)
    else:
        reader = FormulaReader(original, booleans_as_numbers)
        formula, environment = reader.formula(), reader.environment
        shown["data"] = shown_argument("data", original.frame, original.caller)
    given: dict[str, Any] = {}
    if original.family is not None:
        given["family"] = family = original.family
        plain = not family.link_was_named and not hasattr(family, "theta")
        shown["family"] = Name(family.family) if plain else shown_argument("family", family, original.caller)
    if original.repeats is not None:
        given["subset"], shown["subset"] = np.repeat(original.rows + 1, original.repeats), Name("freq_weights")
    for name, (values, node) in _per_row_arguments(original, environment).items():
        given[name] = original.on_all_rows(values) if node is None else Variable(deparse(node), node)
        shown[name] = node or Name(name)
    function, build = (lm, build_linear) if original.family is None else (glm, GeneralizedModel)
    # statsmodels has dropped the incomplete rows already, whatever rstep's options say.
    options = replace(settings.current, na_action="na.omit")
    return Request(function, build, given, shown, environment, options, typed_for_adopted).with_formula(formula)


def _per_row_arguments(original: Original, environment: Environment) -> dict[str, tuple[Floats, Node | None]]:
    """Return the weights and the offset, each with an expression if there is one, which also serves new rows."""

    def expression(values: Floats, *ways: tuple[Callable[[Any], Any], Callable[[Node], Node]]) -> Node | None:
        if original.formula is None or environment.data is None:
            return None
        numeric = environment.data.select_dtypes("number")
        for compute, spell in ways:
            with np.errstate(all="ignore"):
                matches = [
                    str(name)
                    for name, column in numeric.items()
                    if np.allclose(compute(column.to_numpy(float, na_value=np.nan)[original.rows]), values, 1e-14, 0)
                ]
            if matches:  # Of two equal columns, either might be the wrong one in new data.
                return spell(Name(matches[0])) if len(matches) == 1 else None
        return None

    itself, logarithm = (np.asarray, lambda node: node), (np.log, lambda node: call("log", node))
    reciprocal = np.reciprocal, lambda node: combined("/", [Constant(1.0), node])
    found = {}
    if original.weights is not None:
        found["weights"] = original.weights, expression(original.weights, itself, reciprocal)
    if parts := [values for values in (original.offset, original.log_exposure) if values is not None]:
        nodes = [node for values in parts if (node := expression(values, logarithm, itself))]
        found["offset"] = np.sum(parts, axis=0), joined("+", nodes) if len(nodes) == len(parts) else None
    return found


def _check_same(model: Regression, original: Original) -> None:
    places = np.repeat(np.arange(len(original.y)), 1 if original.repeats is None else original.repeats)
    if not np.array_equal(model.frame.rows, original.rows[places]):
        holes = [name for name, mask in model.observations.holes(model.model_terms.variables).items() if mask.any()]
        refuse(
            f"it uses {len(places)} rows, but R would use {len(model.frame)}"
            + (f", as there are missing values in {quoted(holes)}" if holes else " others"),
            f"{CHANGED}; otherwise drop the rows with missing values first",
        )
    counted = np.ones(len(places), dtype=bool) if original.weights is None else original.weights[places] > 0
    y = original.y[places][counted]
    if not np.allclose(np.asarray(model.y)[counted], y, rtol=1e-6, atol=1e-6 * np.ptp(y)):
        refuse("R's response is not the one that was fitted", f"{CHANGED}; otherwise make the response a column")
    residual_df = round(original.result.df_resid) - int(np.sum(~counted))
    same_columns = span_alike(model.design.matrix()[counted], original.x[places][counted])
    if not same_columns or (counted.all() and model.df_residual != residual_df):
        refuse(
            f'R reads "{str.__str__(model.formula)}" as another model, with {model.df_residual} residual degrees of '
            f"freedom against {residual_df}",
            f"{CHANGED}. Otherwise give each interaction its lower terms, leave out or rescale nearly dependent "
            f"columns, {_OWN_FIT}",
        )
    gap = np.abs(np.asarray(model.fitted_values) - original.means[places])[counted].max()
    if not gap <= (_LINEAR_TOLERANCE if original.family is None else _ITERATED_TOLERANCE) * np.abs(y).max() + 1e-8:
        refuse(
            f"its fitted values are up to {gap:.3g} from R's"
            + ("" if original.converged else ", as it did not converge"),
            f"Let it converge, centre or rescale nearly dependent columns, {_OWN_FIT}",
        )
    if not counted.all():
        warn(
            f"statsmodels counts rows of zero weight as observations and R does not: the residual degrees of freedom "
            f"are {model.df_residual}, not {original.result.df_resid:g}",
            DataWarning,
        )


def span_alike(*matrices: Floats) -> bool:
    """Return whether two matrices span the same columns. Unlike fitted values, that owes nothing to convergence."""
    for basis, other in (matrices, matrices[::-1]):
        basis, other = (matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-300) for matrix in (basis, other))
        mixture = other @ np.cos(np.arange(other.shape[1]))  # No real columns cancel under these weights.
        if np.linalg.norm(mixture - basis @ np.linalg.lstsq(basis, mixture)[0]) > 1e-6:
            return False
    return True
