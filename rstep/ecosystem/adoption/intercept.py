"""The intercept that statsmodels finds among a model's columns, where R would see none."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from rstep.ecosystem.adoption.original import Original
from rstep.models.model import Model
from rstep.numerics.arrays import Floats

_Model = TypeVar("_Model", bound=Model)


def with_intercept(model: _Model, original: Original) -> _Model:
    """Give the model an intercept if it has a constant column, or loose columns that add up to a constant.

    The intercept replaces a constant column. Of columns that add up to a constant, it leaves the last one aliased. A
    factor in a formula without an intercept stays as it is, since that is how both languages ask for a mean per level.
    """
    terms, design = model.model_terms, model.design
    if terms.intercept or not original.model.data.k_constant:
        return model
    x = design.matrix()
    # R codes a boolean dummy as a factor, whose last column is the dummy itself.
    loose = {
        term: x[:, span.stop - 1]
        for term, span in zip(terms.terms, design.spans, strict=True)
        if span.stop - span.start == 1 or design.names[span.stop - 1] == f"{term.label}TRUE"
    }
    if not loose or not _span_a_constant(np.column_stack(list(loose.values()))):
        return model
    constants = [
        term
        for term, column in loose.items()
        if column[0] and not np.ptp(column) and not any(term.key < other.key for other in terms.terms)
    ]
    replaced = min(constants, key=lambda term: loose[term][0] != 1, default=None)
    return model.submodel(replace(terms, intercept=True).rewritten([term for term in terms.terms if term != replaced]))


def _span_a_constant(x: Floats) -> bool:
    """Return whether some combination of the columns is constant.

    statsmodels' own answer is not enough: `hasconst=True` or columns of very different sizes can mislead it.
    """
    x, ones = x / np.maximum(np.linalg.norm(x, axis=0), 1e-300), np.ones(len(x))
    return bool(np.abs(ones - x @ np.linalg.lstsq(x, ones)[0]).max() < 1e-9)
