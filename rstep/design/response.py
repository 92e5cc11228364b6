"""The left side of a formula, and with a design's columns, the rows that a fit works on."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design
from rstep.errors import DataError, FormulaError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.coding import CodedTerm
from rstep.formulas.terms import Terms
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, binomial
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.glm_rows import GlmRows
from rstep.numerics.irls import Control, GlmData
from rstep.numerics.parts import Parts, Whole
from rstep.numerics.rows import SLICE_CELLS, Rows, Triangle, reduced_in_slices
from rstep.vectors.data_checks import spoiled_numbers
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_text, distinct_labels


def response_variable(terms: Terms) -> Variable:
    if terms.response is None:
        raise FormulaError(f'the formula "{terms.formula}" has no response: write one before the ~')
    return terms.response


def response_of(terms: Terms, frame: ModelFrame) -> tuple[str, Vector]:
    variable = response_variable(terms)
    return variable.label, frame.value(variable)


def numeric_response(terms: Terms, frame: ModelFrame) -> Numbers:
    """Return the response as numbers: a vector, or a matrix of at least two columns."""
    label, value = response_of(terms, frame)
    if not isinstance(value, Numbers):
        kind = "text" if isinstance(value, Text) else "a factor"
        if fault := spoiled_numbers(distinct_labels(value)):
            raise DataError(f"the response {quoted([label])} {fault}")
        raise DataError(
            f"the response {quoted([label])} is {kind} ({quoted(dict.fromkeys(as_text(value).values), 3)}): convert "
            f"it to numbers or, for two classes, use glm with family=binomial and factor({label})"
        )
    return Numbers(value.values.ravel()) if value.values.size == len(value) else value


def linear_response(terms: Terms, frame: ModelFrame, column: int | None = None) -> Floats:
    """Return the response, or that `column` of a response matrix."""
    values = numeric_response(terms, frame).values
    if column is None and values.ndim == 2:
        raise DataError(f"the response {quoted([response_variable(terms).label])} must be one numeric column here")
    return values if column is None else values[:, column]


def linear_rows(terms: Terms, design: Design, column: int | None = None) -> Rows:
    """Return the least-squares problem of a design, with any offset taken from the response."""
    y, offset = linear_response(terms, design.frame, column), design.frame.offset(terms)
    return Rows(design.matrix(), y if offset is None else y - offset, design.frame.weights, design.intercept)


def linear_factor(terms: Terms, design: Design, column: int | None = None) -> Floats:
    """Return the triangular factor of a design's least-squares problem, from one pass over the rows."""
    design.check_size()
    if design.frame.in_memory and len(design.frame) * (design.width + 1) <= SLICE_CELLS:
        return linear_rows(terms, design, column).factor()
    return design.frame.parts().total(partial(_triangle, terms, design.blocks, design.intercept, column)).matrix


def _triangle(
    terms: Terms, blocks: Sequence[CodedTerm], intercept: bool, column: int | None, frame: ModelFrame
) -> Triangle:
    whole = Design(frame, blocks, intercept)

    def slices(height: int) -> Iterator[Rows]:
        for rows in frame.slices(height, whole.factors):
            yield linear_rows(terms, Design(rows, blocks, intercept), column)

    return reduced_in_slices(whole.width, slices)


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
    if frame.levels is None:
        _check_informative(terms, int(np.count_nonzero(response.weights)))
    return GlmProblem(family, response, np.zeros(len(frame)) if offset is None else offset, control)


def _check_informative(terms: Terms, nobs: int) -> None:
    if not nobs:
        label = quoted([response_variable(terms).label])
        raise DataError(f"no observations informative: every row of {label} has no trials or no weight")


def first_eta(frame: ModelFrame, family: Family, start: Floats | None) -> Floats | None:
    """Return the linear predictors that the user asked to start from. As in R, `start` outranks `mustart` alone."""
    eta, mu = frame.argument("etastart"), frame.argument("mustart")
    with np.errstate(all="ignore"):
        return family.linkfun(mu) if eta is None and start is None and mu is not None else eta


def glm_rows(
    terms: Terms, blocks: Sequence[CodedTerm], intercept: bool, family: Family, start: Floats | None, frame: ModelFrame
) -> GlmRows:
    return _rows_of_design(terms, Design(frame, blocks, intercept), family, start)


def _rows_of_design(terms: Terms, design: Design, family: Family, start: Floats | None) -> GlmRows:
    problem = glm_problem(terms, design.frame, family, Control())
    return problem.rows(design.matrix(), design.intercept, start, first_eta(design.frame, family, start))


def glm_data(terms: Terms, design: Design, family: Family, control: Control, start: Floats | None = None) -> GlmData:
    design.check_size()
    if design.frame.in_memory:
        parts: Parts[GlmRows] = Whole(_rows_of_design(terms, design, family, start))
    else:
        parts = design.frame.parts().derived(partial(glm_rows, terms, design.blocks, design.intercept, family, start))
    data = GlmData(parts, family, control, design.width, design.intercept)
    _check_informative(terms, data.overview.nobs)
    return data
