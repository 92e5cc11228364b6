"""Refitting a statsmodels `PHReg` as `coxph` would fit it, and making sure that it is the same model."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstep import settings
from rstep.design.caller import Caller
from rstep.design.spellings import typed_for_adopted
from rstep.ecosystem.adoption.original import Original, refuse
from rstep.ecosystem.adoption.variables import CHANGED, ArrayNames, FormulaReader, from_arrays
from rstep.formulas.formula import Formula
from rstep.formulas.python_functions import call
from rstep.language.syntax import Constant, Name, Node, joined
from rstep.models.cox.likelihood import Point
from rstep.models.cox.model import CoxModel, coxph
from rstep.models.request import Request, shown_argument
from rstep.numerics.arrays import Floats


def adopt_cox(result: Any, caller: Caller) -> CoxModel:
    if getattr(result, "groups", result.model.groups) is not None:
        refuse("it was fitted with groups, and rstep's coxph has no clusters", "Fit it without them")
    original = Original(result, caller)
    model = _request(original).fitted()
    _check_same(model, original)
    return model


def _request(original: Original) -> Request:
    model = original.model
    shown: dict[str, Node] = {"ties": Constant(model.ties, "character")}
    if original.formula is None:
        formula, environment = from_arrays(original)
        right = joined("+", [Name(name) for name in original.names])
    else:
        reader = FormulaReader(original, booleans_as_numbers=False)
        formula, environment = reader.formula(), reader.environment
        shown["data"] = shown_argument("data", original.frame, original.caller)
        right = formula.right
    columns = ArrayNames(original, environment)
    assert formula.left is not None

    def variable(name: str) -> Name:
        values = np.asarray(getattr(model, name))
        if len(values) != len(original.rows):
            refuse(f"its {name} has {len(values)} values for {len(original.rows)} rows", "Drop incomplete rows first")
        return columns.named(values, name)

    if not np.isin(model.status, (0, 1)).all():
        refuse("its status is not 0 or 1", "Give 1 for an event and 0 for a censored time")
    response = call("Surv", *([] if model.entry is None else [variable("entry")]), formula.left, variable("status"))
    specials = [call(name, variable(name)) for name in ("strata", "offset") if getattr(model, name) is not None]
    environment = replace(environment, captured=columns.captured)
    options = replace(settings.current, na_action="na.omit")
    request = Request(coxph, CoxModel, {"ties": model.ties}, shown, environment, options, typed_for_adopted)
    return request.with_formula(Formula(response, joined("+", [right, *specials])))


def _within(basis: Floats, other: Floats) -> bool:
    """Return whether the other columns add nothing to the basis and a constant."""
    basis, other = (matrix - matrix.mean(axis=0) for matrix in (basis, other))
    basis, other = (matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-300) for matrix in (basis, other))
    return bool(np.abs(other - basis @ np.linalg.lstsq(basis, other)[0]).max(initial=0) < 1e-6)


def _check_same(model: CoxModel, original: Original) -> None:
    if not np.array_equal(model.frame.rows, original.rows):
        refuse(
            f"it uses {len(original.rows)} rows, but R would use {model.n}",
            f"{CHANGED}; otherwise drop the rows with missing values, and those that end as they enter",
        )
    x = model.design.matrix()
    if not (_within(x, original.x) and _within(original.x, x)):
        refuse(
            f'R reads "{str.__str__(model.formula)}" as another model',
            f"{CHANGED}. Otherwise give each interaction its lower terms",
        )
    problem, theirs = model.problem, float(original.result.llf)
    predictor = original.x @ np.asarray(original.result.params)
    with np.errstate(all="ignore"):
        ours = Point(problem.likelihood, predictor[problem.sets.order]).value
    if not np.isclose(ours, theirs, rtol=1e-8):
        refuse(
            f"its log-likelihood is {theirs:.8g}, and R's at the same coefficients {ours:.8g}",
            "statsmodels has a row at risk at its entry time, and R only after it: move such entries a little "
            "earlier, or fit it with rstep's coxph",
        )
    if model.loglik[-1] - theirs > 1e-3:
        refuse("it is short of the maximum of its likelihood", "Let it converge, or fit it with rstep's coxph")
