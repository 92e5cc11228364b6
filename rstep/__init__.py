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
from rstep.files.r_files import load, read_rds
from rstep.files.text_tables import read_csv, read_csv2, read_delim, read_table
from rstep.interop.missing_rows import na_omit
from rstep.interop.verification.verify import verify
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
from rstep.models.influence import cooks_distance, dfbetas, dffits, hatvalues, press, rstandard, rstudent
from rstep.models.intervals import confint, confint_default
from rstep.models.likelihood import AIC, BIC, extractAIC, logLik
from rstep.models.linear import lm
from rstep.models.marginal_tests import Anova
from rstep.models.negative_binomial import glm_nb
from rstep.models.variance_inflation import vif
from rstep.numerics.families import Gamma, binomial, gaussian, inverse_gaussian, poisson, quasibinomial, quasipoisson
from rstep.numerics.negative_binomial import negative_binomial
from rstep.numerics.random import rnorm, runif, sample, set_seed
from rstep.selection.all_subsets import all_subsets
from rstep.selection.bestglm import bestglm
from rstep.selection.cross_validation import cv_glm, cv_select
from rstep.selection.cv_glmnet import cv_glmnet
from rstep.selection.extremes import which_max, which_min
from rstep.selection.glmnet import glmnet
from rstep.selection.leaps import leaps
from rstep.selection.ncvreg import cv_ncvreg, ncvreg
from rstep.selection.penalised_fit import refit, selected
from rstep.selection.regsubsets import regsubsets
from rstep.selection.single_terms import add1, addterm, drop1, dropterm
from rstep.selection.step import step, stepAIC
from rstep.selection.step_p import plot_path, step_p
from rstep.selection.subset_results import as_lm
from rstep.settings import options

__all__ = [
    "AIC",
    "BIC",
    "Anova",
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
    "addterm",
    "all_subsets",
    "anova",
    "as_lm",
    "bestglm",
    "binomial",
    "coef",
    "confint",
    "confint_default",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "cooks_distance",
    "cv_glm",
    "cv_glmnet",
    "cv_ncvreg",
    "cv_select",
    "data",
    "deviance",
    "df_residual",
    "dfbetas",
    "dffits",
    "drop1",
    "drop_scope",
    "dropterm",
    "extractAIC",
    "fitted",
    "formula",
    "gaussian",
    "glm",
    "glm_control",
    "glm_nb",
    "glmnet",
    "hatvalues",
    "inverse_gaussian",
    "labels",
    "leaps",
    "lm",
    "load",
    "logLik",
    "model_frame",
    "model_matrix",
    "na_omit",
    "ncvreg",
    "negative_binomial",
    "nobs",
    "options",
    "plot",
    "plot_path",
    "poisson",
    "predict",
    "press",
    "quasibinomial",
    "quasipoisson",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_rds",
    "read_table",
    "refit",
    "reformulate",
    "regsubsets",
    "residuals",
    "rnorm",
    "rstandard",
    "rstudent",
    "runif",
    "sample",
    "selected",
    "set_seed",
    "sigma",
    "step",
    "stepAIC",
    "step_p",
    "summary",
    "terms",
    "update",
    "vcov",
    "verify",
    "vif",
    "weights",
    "which_max",
    "which_min",
]


def __getattr__(name: str) -> type:
    """The selectors load scikit-learn, which is optional. So they load on first use, and `import *` leaves them out."""
    if name in ("BestSubsetSelector", "StepwiseSelector"):
        from rstep.interop import selectors

        return getattr(selectors, name)
    raise AttributeError(f"module 'rstep' has no attribute {name!r}")
