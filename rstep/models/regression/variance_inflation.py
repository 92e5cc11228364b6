"""`vif` of R's car package."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.entry_point import entry_point
from rstep.errors import FitError, FitWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.language.syntax import Name, names_in
from rstep.models.dispatch import of_kind, part
from rstep.models.model import Model
from rstep.models.regression.model import Regression
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.printing.results import Matrix, NamedVector, NumberedVector, Table


@entry_point
def vif(mod: Any, type: str = "terms") -> pd.Series | pd.DataFrame:
    """Compute variance inflation factors, as car's `vif` does.

    Args:
        mod: A linear, generalised linear or Cox model with two or more terms.
        type: "terms", or for an unweighted linear model "predictor", which takes each predictor together with those
            that it interacts with.

    Returns:
        A factor for each term. If a term has several columns, it is a table of the generalised factors of Fox and
            Monette (1992).

    Examples:
        >>> vif(lm("mpg ~ wt + qsec + drat", mtcars))
              wt     qsec     drat
        2.082097 1.033884 2.035472
    """
    model = of_kind(Model, mod, "vif")
    covariance, owners = part(model, "slope_covariance", "vif")()
    by_predictor = one_of("type", type, ("terms", "predictor")) == "predictor"
    if len(owners) < model.design.width - model.design.intercept:
        aliased = quoted(model.coefficients.index[model.coefficients.isna()])
        raise FitError(f"there are aliased coefficients in the model: {aliased}; drop them first")
    terms = model.model_terms
    if len(terms.terms) < 2:
        raise RStepError("model contains fewer than 2 terms, so none can inflate another's variance")
    if not model.design.intercept:
        warn("No intercept: vifs may not be sensible.", FitWarning)
    if by_predictor and (getattr(model, "has_link", True) or model.frame.weights is not None):
        warn("type = 'predictor' is available only for unweighted linear models; 'terms' will be used", FitWarning)
    elif by_predictor:
        return _by_predictor(of_kind(Regression, model, "vif"))
    columns = inflation(covariance, owners, [[number] for number in range(1, len(terms.terms) + 1)])
    return NamedVector(columns["GVIF"], terms.labels) if np.all(columns["Df"] == 1) else Matrix(columns, terms.labels)


def inflation(covariance: Floats, owners: Positions, groups: list[list[int]]) -> dict[str, Floats]:
    """Return the factors of groups of terms. `owners` has the number of each coefficient's term."""

    def log_determinant(own: Mask) -> float:
        return np.linalg.slogdet(covariance[np.ix_(own, own)])[1]

    masks, whole = [np.isin(owners, group) for group in groups], log_determinant(owners > 0)
    factors = np.exp([log_determinant(own) + log_determinant(~own) - whole for own in masks])
    df = np.sum(masks, axis=1)
    if not df.all():  # For a term without columns, such as strata, car gives the factor of all the coefficients.
        factors[df == 0] = np.exp(np.log(covariance.diagonal()).sum() - whole) if len(owners) > 1 else 1
    with np.errstate(divide="ignore"):
        return {"GVIF": factors, "Df": df, "GVIF^(1/(2*Df))": factors ** (1 / (2 * df))}


def _by_predictor(model: Regression) -> pd.Series | pd.DataFrame:
    terms, in_data = model.model_terms, set(model.request.environment.columns or ())
    # A name that is not a column, such as the degree of a polynomial, is no predictor.
    sources = {v.label: sorted(names_in(v.node) & in_data) or [v.label] for v in terms.variables}
    by_term = [[name for variable in term.variables for name in sources[variable.label]] for term in terms.terms]
    used = {name for names in by_term for name in names}
    predictors = list(dict.fromkeys(name for names in sources.values() for name in names if name in used))
    if not all(isinstance(variable.node, Name) for term in terms.terms for variable in term.variables):
        warn("car's vif can lose the columns of a transformed predictor. rstep counts them", RDifferenceWarning)
    partners = [
        list(dict.fromkeys(other for names in by_term if name in names for other in names if other != name))
        for name in predictors
    ]
    circles = [{name, *others} for name, others in zip(predictors, partners, strict=True)]
    groups = [[i for i, names in enumerate(by_term, 1) if {*names} <= circle] for circle in circles]
    columns = inflation(*model.slope_covariance(), groups)
    single = np.all(columns["Df"] == 1)
    print(f"{'VIFs' if single else 'GVIFs'} computed for predictors", file=sys.stderr)
    if single:
        return NumberedVector(columns["GVIF"], predictors)
    rest = [[name for name in predictors if name not in circle] for circle in circles]
    listed = {"Interacts With": partners, "Other Predictors": rest}
    return Table(columns | {key: [", ".join(names) or "--  " for names in listed[key]] for key in listed}, predictors)
