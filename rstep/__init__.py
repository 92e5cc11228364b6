"""R's model selection in Python, with R's numbers and R's printed text."""

from rstep.datasets import data
from rstep.design.contrasts import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment
from rstep.errors import (
    DataError,
    DataWarning,
    FitError,
    FitWarning,
    FormulaError,
    RDifferenceWarning,
    RStepError,
    RStepWarning,
)
from rstep.interop.csv_files import read_csv
from rstep.models.anova import anova
from rstep.models.formula_tools import (
    add_scope,
    drop_scope,
    formula,
    labels,
    model_frame,
    model_matrix,
    reformulate,
    terms,
    update,
)
from rstep.models.generalized import glm, glm_control
from rstep.models.generics import (
    coef,
    deviance,
    df_residual,
    fitted,
    nobs,
    predict,
    residuals,
    sigma,
    summary,
    vcov,
    weights,
)
from rstep.models.likelihood import AIC, BIC, extractAIC, logLik
from rstep.models.linear import lm
from rstep.numerics.families import Gamma, binomial, gaussian, inverse_gaussian, poisson, quasibinomial, quasipoisson
from rstep.selection.single_terms import add1, drop1
from rstep.selection.step import step
from rstep.settings import options

__all__ = [
    "AIC",
    "BIC",
    "DataError",
    "DataWarning",
    "FitError",
    "FitWarning",
    "FormulaError",
    "Gamma",
    "RDifferenceWarning",
    "RStepError",
    "RStepWarning",
    "add1",
    "add_scope",
    "anova",
    "binomial",
    "coef",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "data",
    "deviance",
    "df_residual",
    "drop1",
    "drop_scope",
    "extractAIC",
    "fitted",
    "formula",
    "gaussian",
    "glm",
    "glm_control",
    "inverse_gaussian",
    "labels",
    "lm",
    "logLik",
    "model_frame",
    "model_matrix",
    "nobs",
    "options",
    "poisson",
    "predict",
    "quasibinomial",
    "quasipoisson",
    "read_csv",
    "reformulate",
    "residuals",
    "sigma",
    "step",
    "summary",
    "terms",
    "update",
    "vcov",
    "weights",
]
