"""The left side of a formula, as a model needs it."""

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.values import Factor, Numbers, Text, Vector, as_text
from rstep.errors import DataError, FormulaError, quoted
from rstep.formulas.terms import Terms
from rstep.numerics.families import Family, binomial
from rstep.numerics.irls import Control, GlmProblem


def response_of(terms: Terms, frame: ModelFrame) -> tuple[str, Vector]:
    if terms.response is None:
        raise FormulaError(f'the formula "{terms.formula}" has no response: write one before the ~')
    return terms.response.label, frame.value(terms.response)


def numeric_response(terms: Terms, frame: ModelFrame) -> Numbers:
    """A vector, or a matrix of at least two columns."""
    label, value = response_of(terms, frame)
    if not isinstance(value, Numbers):
        kind = "text" if isinstance(value, Text) else "a factor"
        raise DataError(
            f"the response {quoted([label])} is {kind} ({quoted(dict.fromkeys(as_text(value).values), 3)}): convert "
            f"it to numbers or, for two classes, use glm with family=binomial and factor({label})"
        )
    return Numbers(value.values.ravel()) if value.values.size == len(value) else value


def glm_problem(terms: Terms, frame: ModelFrame, family: Family, control: Control) -> GlmProblem:
    label, value = response_of(terms, frame)
    if isinstance(value, Factor) and isinstance(family, binomial):
        y = (value.codes != 0).astype(float)  # The first level is failure.
    else:
        y = numeric_response(terms, frame).values
    if y.ndim == 2 and not (isinstance(family, binomial) and y.shape[1] == 2):
        raise DataError(
            f"the response {quoted([label])} has {y.shape[1]} columns: a glm takes one, or for the binomial "
            "family cbind(successes, failures)"
        )
    weights = np.ones(len(frame)) if frame.weights is None else frame.weights
    response, offset = family.response(y, weights, label), frame.offset(terms)
    if not response.weights.any():
        raise DataError(f"no observations informative: every row of {quoted([label])} has no trials or no weight")
    return GlmProblem(family, response, np.zeros(len(frame)) if offset is None else offset, control)
