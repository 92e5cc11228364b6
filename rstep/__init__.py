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
    plot,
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
from rstep.numerics.random import rnorm, runif, sample, set_seed
from rstep.selection.all_subsets import all_subsets
from rstep.selection.bestglm import bestglm
from rstep.selection.leaps import leaps
from rstep.selection.regsubsets import regsubsets
from rstep.selection.single_terms import add1, drop1
from rstep.selection.step import step
from rstep.selection.subset_results import as_lm, which_max, which_min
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
    "all_subsets",
    "anova",
    "as_lm",
    "bestglm",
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
    "leaps",
    "lm",
    "logLik",
    "model_frame",
    "model_matrix",
    "nobs",
    "options",
    "plot",
    "poisson",
    "predict",
    "quasibinomial",
    "quasipoisson",
    "read_csv",
    "reformulate",
    "regsubsets",
    "residuals",
    "rnorm",
    "runif",
    "sample",
    "set_seed",
    "sigma",
    "step",
    "summary",
    "terms",
    "update",
    "vcov",
    "weights",
    "which_max",
    "which_min",
]
