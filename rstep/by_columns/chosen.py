"""Fitting the model that a search among columns chose."""

import numpy as np

from rstep.errors import DataError, RDifferenceWarning, quoted, warn
from rstep.formulas.terms import Terms
from rstep.models.regression.model import Regression
from rstep.models.request import Request

_SEARCH_TOLERANCE = 1e-11


def fitted_whole(request: Request, terms: Terms) -> Regression:
    """Fit the chosen terms with every column that the search told apart.

    lm's own tolerance is coarser, and would lose a column such as seconds since 1970.
    """
    request = request.with_formula(terms.formula)
    model = request.fitted(terms)
    if not model.has_link and model.aliased_names:
        finer = request.with_argument("tol", _SEARCH_TOLERANCE).fitted(terms)
        if lost := [name for name in model.aliased_names if name not in finer.aliased_names]:
            warn(
                f"R's lm would give {quoted(lost)} no coefficient, as it is nearly constant or dependent. The search "
                f"chose it, so rstep keeps it, with tol={_SEARCH_TOLERANCE:g}",
                RDifferenceWarning,
            )
            model = finer
    if model.aliased_names and terms.intercept and model.frame.in_memory:
        _refuse_nearly_constant(model)
    return model.as_choice()


def _refuse_nearly_constant(model: Regression) -> None:
    x = model.design.matrix()[:, model.solution.aliased]
    spread = np.ptp(x, axis=0)
    if (lost := np.flatnonzero((spread > 0) & (spread < 1e-9 * np.abs(x).max(axis=0)))).size:
        names = quoted(model.aliased_names[i] for i in lost)
        raise DataError(f"{names} was chosen, but varies too little for its size to be fitted: subtract its mean")
