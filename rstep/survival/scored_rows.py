"""The responses and predictions that `concordance` compares, from a formula or from a fit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.evaluate import Evaluator
from rstep.design.frame import ModelFrame, needs_memory
from rstep.design.new_data import new_rows, new_values
from rstep.errors import DataError, FormulaError, RDifferenceWarning, UnsupportedError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, names_in
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.problem import cox_design, labelled_strata
from rstep.models.cox.specials import check_special_terms, strata_of, survival_columns
from rstep.models.regression.model import Regression
from rstep.models.request import Request
from rstep.numerics.arrays import Floats, Mask
from rstep.vectors.frames import as_frame
from rstep.vectors.other_frames import is_dask
from rstep.vectors.values import Factor, Numbers, Vector, as_factor, numbers


@dataclass(frozen=True, eq=False)
class ScoredRows:
    times: Floats  # With a column of starts, if there are any. A response that is not censored counts as a time.
    status: Mask
    is_survival: bool
    risks: Floats  # The higher, the earlier the event is expected.
    weights: Floats
    strata: Factor | None


def _outcome(response: Vector) -> tuple[Floats, Mask, bool]:
    if isinstance(response, Numbers) and response.values.ndim > 1 and response.values.shape[1] > 1:
        columns = survival_columns(response)
        return columns[:, :-1], columns[:, -1] == 1, True
    if isinstance(response, Factor) and (response.ordered or len(response.levels) == 2):
        response = Numbers(response.codes.astype(float))
    if not isinstance(response, Numbers):
        raise DataError(
            "left hand side of the formula must be a numeric vector, survival object, or an orderable factor, which is "
            "ordered or has two levels"
        )
    return response.values.reshape(-1, 1), np.ones(len(response), dtype=bool), False


def _of_frame(terms: Terms, frame: ModelFrame, response: Vector, risks: list[Floats]) -> list[ScoredRows]:
    weights = np.ones(len(frame)) if frame.weights is None else frame.weights
    outcome, strata = _outcome(response), labelled_strata([frame.value(variable) for variable in strata_of(terms)])
    return [ScoredRows(*outcome, each, weights, strata) for each in risks]


def of_formula(request: Request, reverse: bool) -> tuple[dict[str, ScoredRows], int]:
    """Return the rows for each column of the right side, and the number that were left out for missing values."""
    if request.environment.partitions is not None:
        raise needs_memory()
    terms = request.terms()
    check_special_terms(terms)
    if terms.offsets:
        raise FormulaError("Offset terms not allowed: add the offset to the predictor, as in I(x + offset)")
    frame = request.observations(drop_unused_levels=False).frame(terms)
    design = cox_design(terms, frame)
    if terms.response is None or not design.width:
        raise FormulaError('the formula needs a response and a predictor, as in "Surv(time, status) ~ score"')
    risks = list(design.matrix().T * (1 if reverse else -1))
    rows = _of_frame(terms, frame, frame.value(terms.response), risks)
    return dict(zip(design.names, rows, strict=True)), frame.tally.omitted


def of_fit(fit: CoxFit | Regression, newdata: Any) -> ScoredRows:
    terms = fit.model_terms
    assert terms.response
    if is_dask(newdata) or not fit.frame.in_memory:
        raise needs_memory()
    if newdata is not None:
        return _of_new_rows(fit, terms.response, as_frame(newdata, "newdata", copy=False))
    if isinstance(fit, CoxFit):
        return _of_frame(terms, fit.frame, fit.frame.value(terms.response), [fit.predictor_values()])[0]
    risks = _risks(fit, fit.design.matrix(), fit.frame.offset(terms))
    if not fit.has_link and len(np.unique(risks)) < len(risks):
        warn("R may split equal fitted values of lm by their rounding error. rstep ties them", RDifferenceWarning)
    return _of_frame(terms, fit.frame, Numbers(fit.y.to_numpy(dtype=float)), [risks])[0]


def _risks(fit: CoxFit | Regression, x: Floats, offset: Floats | None) -> Floats:
    # Summed by column, since a matrix product may round equal rows differently, and so break their tie.
    values = (x * fit.coefficients.fillna(0).to_numpy()).sum(axis=1) + (0 if offset is None else offset)
    return values if fit.takes_survival_times else -values


def _of_new_rows(fit: CoxFit | Regression, outcome: Variable, newdata: pd.DataFrame) -> ScoredRows:
    """Score the new rows. As in R, they have no weights, and those with missing values are left out."""
    names, known = set(names_in(outcome.node)), fit.request.environment.columns or ()
    if absent := sorted((names.intersection(known) or names) - set(newdata.columns)):
        raise DataError(f"'newdata' lacks {quoted(absent)}: the concordance needs the response of the new rows")
    rows = new_rows(fit.design, fit.model_terms, newdata)
    response, strata = rows.evaluator.variable(outcome), new_values(fit.design, strata_of(fit.model_terms), newdata)
    if not isinstance(response, Numbers):  # New rows may lack a level, or have them in another order.
        response = _on_fitted_levels(response, as_factor(fit.frame.value(outcome)))
    elif fit.takes_survival_times:
        response = _with_fitted_codes(response, outcome, fit.observations.evaluator, rows.evaluator)
    elif response.values.size > len(response):
        raise UnsupportedError("'newdata' is not supported for a response of two columns: give concordance a formula")
    risks = _risks(fit, rows.x, rows.offset)
    gaps = [np.isnan(np.column_stack([risks, response.values])).any(axis=1), *(one.missing() for one in strata)]
    if not (kept := np.flatnonzero(~np.any(gaps, axis=0))).size:
        raise DataError("'newdata' has no row without missing values")
    groups = labelled_strata([one.take(kept) for one in strata])
    if groups is not None:  # R only numbers the strata of new rows.
        groups = Factor(groups.codes, tuple(str(number + 1) for number in range(len(groups.levels))))
    return ScoredRows(*_outcome(response.take(kept)), risks[kept], np.ones(len(kept)), groups)


def _with_fitted_codes(response: Numbers, outcome: Variable, fitted: Evaluator, new: Evaluator) -> Numbers:
    """Return new rows as censored if all have status 1 and the fit's codes are 1 and 2, which `Surv` cannot tell."""
    if not isinstance(outcome.node, Call) or (response.values[:, -1] == 0).any():
        return response
    arguments = [one for one in outcome.node.arguments if one.name not in ("type", "origin")]
    node = next((one.value for one in arguments if one.name == "event"), arguments[-1].value)
    if len(arguments) < 2 or node is None:
        return response
    then, now = (
        np.nanmax(numbers(rows.variable(Variable(deparse(node), node))).values, initial=0) for rows in (fitted, new)
    )
    if (then, now) != (2, 1):
        return response
    warn(
        "R takes new rows whose status is always 1 for events. In the fit 1 is censored, so none is", RDifferenceWarning
    )
    return replace(response, values=np.column_stack([response.values[:, :-1], response.values[:, -1] - 1]))


def _on_fitted_levels(response: Vector, fitted: Factor) -> Numbers:
    """Return 0 for the fit's first level and 1 for the others, as a binomial model takes them."""
    given = as_factor(response)
    if strangers := set(given.used_levels()) - set(fitted.levels):
        raise DataError(f"the response has the new level {min(strangers)!r} in 'newdata'")
    successes = np.array([level != fitted.levels[0] for level in given.levels], dtype=float)
    return Numbers(np.append(successes, np.nan)[given.codes])
