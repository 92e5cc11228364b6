"""R's model selection in Python, with R's numbers and R's printed text.

The examples in the docstrings assume these lines:

    import numpy as np
    import pandas as pd
    from rstep import *
    from rstep import BestSubsetSelector, StepwiseSelector
    from rstep import base as R
    from rstep.base import dplyr

    mtcars = data("mtcars")
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from rstep import interruption as interruption  # It must be in place before the slow imports.

# isort: split
from rstep import ecosystem as ecosystem  # It tells the generics about statsmodels.
from rstep import lmerTest
from rstep.averaging.average import AverageSummary, ModelAverage
from rstep.averaging.criteria import QAIC, AICc, QAICc, Weights
from rstep.averaging.dredge import dredge
from rstep.averaging.model_avg import model_avg
from rstep.averaging.model_sel import get_models, model_sel, sw
from rstep.averaging.table import ModelSelection, nested
from rstep.base.core.contrast_matrices import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment
from rstep.base.core.descriptive import which_max, which_min
from rstep.base.stats.missing_rows import na_omit
from rstep.datasets import data
from rstep.errors import (
    DataError,
    DataWarning,
    FitError,
    FitWarning,
    FormulaError,
    RDifferenceWarning,
    RStepError,
    RStepWarning,
    UnsupportedError,
)
from rstep.formulas.formula import Formula
from rstep.models.anova import anova
from rstep.models.aov.model import AovModel, aov
from rstep.models.aov.tables import AovSummary
from rstep.models.aov.tukey import TukeyHSD
from rstep.models.broom import augment, glance, tidy
from rstep.models.choices import refit, selected
from rstep.models.cox.fit import coxph_control
from rstep.models.cox.model import CoxModel, coxph
from rstep.models.cox.summary import CoxSummary
from rstep.models.cox.survival_times import Surv
from rstep.models.formula_tools import (
    add_scope,
    all_vars,
    drop_scope,
    formula,
    labels,
    model_frame,
    model_matrix,
    reformulate,
    terms,
    update,
)
from rstep.models.generics import (
    coef,
    coefficients,
    confint,
    confint_default,
    deviance,
    df_residual,
    fitted,
    fitted_values,
    nobs,
    plot,
    predict,
    resid,
    residuals,
    sigma,
    summary,
    vcov,
    weights,
)
from rstep.models.glm.fit import glm_control
from rstep.models.glm.model import GeneralizedModel, glm
from rstep.models.glm.summary import GeneralizedSummary
from rstep.models.likelihood import AIC, BIC, LogLikelihood, extractAIC, logLik
from rstep.models.lm.alias import alias
from rstep.models.lm.box_cox import boxcox
from rstep.models.lm.lm import lm
from rstep.models.lm.model import LinearModel
from rstep.models.lm.several_responses import MultipleLinearModel
from rstep.models.lm.summary import LinearSummary
from rstep.models.marginal_tests import Anova
from rstep.models.mixed.elimination import Elimination, get_model
from rstep.models.mixed.generalized.glmer import glmer, glmer_nb, glmerControl
from rstep.models.mixed.generalized.model import GeneralizedMixedModel
from rstep.models.mixed.generics import REMLcrit, VarCorr, fixef, isSingular, ngrps, r_squaredGLMM, ranef, refitML
from rstep.models.mixed.lmer import LinearMixedModel, lmer, lmerControl
from rstep.models.mixed.lmer_test import LmerTestModel
from rstep.models.mixed.model import MixedModel
from rstep.models.mixed.ranova import ranova
from rstep.models.mixed.summary import MixedSummary
from rstep.models.model import Model
from rstep.models.multinomial.model import MultinomialModel, multinom
from rstep.models.multinomial.summary import MultinomialSummary
from rstep.models.negative_binomial.model import NegativeBinomialModel, NegativeBinomialSummary, glm_nb
from rstep.models.nested_tests import lrtest, waldtest
from rstep.models.ordinal.model import OrdinalModel, polr
from rstep.models.ordinal.summary import OrdinalSummary
from rstep.models.protocol import Selectable
from rstep.models.regression.assumptions import bptest, ncvTest, outlierTest
from rstep.models.regression.collinearity import check_collinearity
from rstep.models.regression.influence import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hatvalues,
    lm_influence,
    press,
    rstandard,
    rstudent,
)
from rstep.models.regression.influence_table import InfluenceMeasures, influence_measures
from rstep.models.regression.lagged_correlation import durbinWatsonTest
from rstep.models.regression.robust import coeftest, vcovHC
from rstep.models.regression.row_plots import influencePlot, qqPlot
from rstep.models.regression.serial_correlation import dwtest
from rstep.models.regression.term_plots import avPlots, crPlots, residualPlots
from rstep.models.regression.variance_inflation import vif
from rstep.models.terms_view import TermsView
from rstep.numerics.families import (
    Family,
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    negative_binomial,
    poisson,
    quasibinomial,
    quasipoisson,
)
from rstep.numerics.random import RNGkind, sample, set_seed
from rstep.numerics.variates import rbinom, rexp, rnorm, rpois, runif
from rstep.olsrr.measures import ols_mallows_cp
from rstep.olsrr.result import OlsStepwise
from rstep.olsrr.steps import (
    ols_step_backward_aic,
    ols_step_backward_p,
    ols_step_both_aic,
    ols_step_both_p,
    ols_step_forward_aic,
    ols_step_forward_p,
)
from rstep.olsrr.subsets import ols_step_all_possible, ols_step_best_subset
from rstep.penalised.cox.response import stratifySurv
from rstep.penalised.cv_glmnet import GlmnetCV, cv_glmnet
from rstep.penalised.glmnet import GlmnetFit, glmnet
from rstep.penalised.ncvreg import NcvregCV, NcvregFit, cv_ncvreg, ncvreg
from rstep.pickles.migration import read_pickle
from rstep.pickles.stored_classes import declare_stored as _declare_stored
from rstep.pls.fitting import pcr, plsr
from rstep.pls.measures import MSEP, RMSEP, R2_pls, explvar, validationplot
from rstep.pls.model import ComponentModel, ComponentSummary
from rstep.pls.prediction_errors import PredictionErrors
from rstep.proc.curve import RocArea, RocCurve, RocInterval
from rstep.proc.functions import auc, ci_auc, roc
from rstep.publishing.effects import effect_plot, effect_table
from rstep.publishing.ratio_table import forest_plot, ratio_table
from rstep.publishing.result import RatioTable
from rstep.resampling.comparison import SelectionComparison, cv_compare
from rstep.resampling.cross_validation import cv_glm
from rstep.resampling.cv_select import SelectionError, cv_select
from rstep.resampling.stability import stability
from rstep.resampling.stability_result import Stability
from rstep.settings import options
from rstep.stepwise.mass import addterm, dropterm, stepAIC
from rstep.stepwise.plot import plot_path
from rstep.stepwise.single_terms import add1, drop1
from rstep.stepwise.step import step
from rstep.stepwise.step_p import step_p
from rstep.storing import restore
from rstep.subsets.all_subsets import AllSubsets, all_subsets
from rstep.subsets.bestglm.bestglm import bestglm
from rstep.subsets.bestglm.result import BestGlm, BestGlmSummary
from rstep.subsets.leaps import Leaps, leaps
from rstep.subsets.regsubsets import regsubsets
from rstep.subsets.regsubsets_result import SubsetSearch, SubsetSummary, as_lm
from rstep.survival.concordance import concordance
from rstep.survival.concordance_result import Concordance
from rstep.survival.cox_curves import basehaz
from rstep.survival.curve_summary import SurvivalSummary
from rstep.survival.curves import SurvivalCurves
from rstep.survival.hazards_check import cox_zph
from rstep.survival.hazards_result import CoxZph
from rstep.survival.survdiff import SurvivalDifference, survdiff
from rstep.survival.survfit import survfit
from rstep.verification.verify import verify, verify_script

if TYPE_CHECKING:
    from rstep.caret.comparing import ResampledMeasures, resamples
    from rstep.caret.confusion import ConfusionMatrix, confusionMatrix
    from rstep.caret.control import trainControl
    from rstep.caret.measures import MAE, R2, RMSE, defaultSummary, postResample, twoClassSummary
    from rstep.caret.result import TrainedModel, getTrainPerf
    from rstep.caret.splitting import createDataPartition, createFolds, createMultiFolds, createResample
    from rstep.caret.train import train
    from rstep.ecosystem.estimators import SelectionClassifier as SelectionClassifier
    from rstep.ecosystem.estimators import SelectionRegressor as SelectionRegressor
    from rstep.ecosystem.selectors import BestSubsetSelector as BestSubsetSelector
    from rstep.ecosystem.selectors import StepwiseSelector as StepwiseSelector
    from rstep.files.column_checks import check_columns
    from rstep.files.haven import read_dta, read_sav
    from rstep.files.r_files import load, read_rds
    from rstep.files.readr import (
        parse_number,
        read_csv2_readr,
        read_csv_readr,
        read_delim_readr,
        read_table_readr,
        read_tsv,
    )
    from rstep.files.readr_writing import write_csv_readr, write_delim, write_tsv
    from rstep.files.readxl import excel_sheets, read_excel
    from rstep.files.saving import save_rds
    from rstep.files.text_tables import read_csv, read_csv2, read_delim, read_table
    from rstep.files.writing import write_csv, write_table
    from rstep.pickles.saved import read_saved
    from rstep.resampling.modelr import (
        add_predictions,
        add_residuals,
        bootstrap,
        crossv_kfold,
        crossv_mc,
        mae,
        mse,
        rmse,
        rsquare,
    )

# The modules of names that load on first use. The selectors need scikit-learn, so `import *` leaves them out.
_LATE = {
    **dict.fromkeys(["ResampledMeasures", "resamples"], "rstep.caret.comparing"),
    **dict.fromkeys(["ConfusionMatrix", "confusionMatrix"], "rstep.caret.confusion"),
    "trainControl": "rstep.caret.control",
    **dict.fromkeys(["MAE", "R2", "RMSE", "defaultSummary", "postResample", "twoClassSummary"], "rstep.caret.measures"),
    **dict.fromkeys(["TrainedModel", "getTrainPerf"], "rstep.caret.result"),
    **dict.fromkeys(
        ["createDataPartition", "createFolds", "createMultiFolds", "createResample"], "rstep.caret.splitting"
    ),
    "train": "rstep.caret.train",
    **dict.fromkeys(["SelectionClassifier", "SelectionRegressor"], "rstep.ecosystem.estimators"),
    **dict.fromkeys(["BestSubsetSelector", "StepwiseSelector"], "rstep.ecosystem.selectors"),
    **dict.fromkeys(["check_columns"], "rstep.files.column_checks"),
    **dict.fromkeys(["load", "read_rds"], "rstep.files.r_files"),
    "save_rds": "rstep.files.saving",
    "read_saved": "rstep.pickles.saved",
    **dict.fromkeys(
        ["parse_number", "read_csv2_readr", "read_csv_readr", "read_delim_readr", "read_table_readr", "read_tsv"],
        "rstep.files.readr",
    ),
    **dict.fromkeys(["write_csv_readr", "write_delim", "write_tsv"], "rstep.files.readr_writing"),
    **dict.fromkeys(["excel_sheets", "read_excel"], "rstep.files.readxl"),
    **dict.fromkeys(["read_dta", "read_sav"], "rstep.files.haven"),
    **dict.fromkeys(
        ["add_predictions", "add_residuals", "bootstrap", "crossv_kfold", "crossv_mc", "mae", "mse", "rmse", "rsquare"],
        "rstep.resampling.modelr",
    ),
    **dict.fromkeys(["read_csv", "read_csv2", "read_delim", "read_table"], "rstep.files.text_tables"),
    **dict.fromkeys(["write_csv", "write_table"], "rstep.files.writing"),
}
__version__ = "0.3.0"
__all__ = [
    "AIC",
    "BIC",
    "MAE",
    "MSEP",
    "QAIC",
    "R2",
    "RMSE",
    "RMSEP",
    "AICc",
    "AllSubsets",
    "Anova",
    "AovModel",
    "AovSummary",
    "AverageSummary",
    "BestGlm",
    "BestGlmSummary",
    "ComponentModel",
    "ComponentSummary",
    "Concordance",
    "ConfusionMatrix",
    "CoxModel",
    "CoxSummary",
    "CoxZph",
    "DataError",
    "DataWarning",
    "Elimination",
    "Family",
    "FitError",
    "FitWarning",
    "Formula",
    "FormulaError",
    "Gamma",
    "GeneralizedMixedModel",
    "GeneralizedModel",
    "GeneralizedSummary",
    "GlmnetCV",
    "GlmnetFit",
    "InfluenceMeasures",
    "Leaps",
    "LinearMixedModel",
    "LinearModel",
    "LinearSummary",
    "LmerTestModel",
    "LogLikelihood",
    "MixedModel",
    "MixedSummary",
    "Model",
    "ModelAverage",
    "ModelSelection",
    "MultinomialModel",
    "MultinomialSummary",
    "MultipleLinearModel",
    "NcvregCV",
    "NcvregFit",
    "NegativeBinomialModel",
    "NegativeBinomialSummary",
    "OlsStepwise",
    "OrdinalModel",
    "OrdinalSummary",
    "PredictionErrors",
    "QAICc",
    "R2_pls",
    "RDifferenceWarning",
    "REMLcrit",
    "RNGkind",
    "RStepError",
    "RStepWarning",
    "RatioTable",
    "ResampledMeasures",
    "RocArea",
    "RocCurve",
    "RocInterval",
    "Selectable",
    "SelectionComparison",
    "SelectionError",
    "Stability",
    "SubsetSearch",
    "SubsetSummary",
    "Surv",
    "SurvivalCurves",
    "SurvivalDifference",
    "SurvivalSummary",
    "TermsView",
    "TrainedModel",
    "TukeyHSD",
    "UnsupportedError",
    "VarCorr",
    "Weights",
    "add1",
    "add_predictions",
    "add_residuals",
    "add_scope",
    "addterm",
    "alias",
    "all_subsets",
    "all_vars",
    "anova",
    "aov",
    "as_lm",
    "auc",
    "augment",
    "avPlots",
    "basehaz",
    "bestglm",
    "binomial",
    "bootstrap",
    "boxcox",
    "bptest",
    "check_collinearity",
    "check_columns",
    "ci_auc",
    "coef",
    "coefficients",
    "coeftest",
    "concordance",
    "confint",
    "confint_default",
    "confusionMatrix",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "cooks_distance",
    "covratio",
    "cox_zph",
    "coxph",
    "coxph_control",
    "crPlots",
    "createDataPartition",
    "createFolds",
    "createMultiFolds",
    "createResample",
    "crossv_kfold",
    "crossv_mc",
    "cv_compare",
    "cv_glm",
    "cv_glmnet",
    "cv_ncvreg",
    "cv_select",
    "data",
    "defaultSummary",
    "deviance",
    "df_residual",
    "dfbeta",
    "dfbetas",
    "dffits",
    "dredge",
    "drop1",
    "drop_scope",
    "dropterm",
    "durbinWatsonTest",
    "dwtest",
    "effect_plot",
    "effect_table",
    "excel_sheets",
    "explvar",
    "extractAIC",
    "fitted",
    "fitted_values",
    "fixef",
    "forest_plot",
    "formula",
    "gaussian",
    "getTrainPerf",
    "get_model",
    "get_models",
    "glance",
    "glm",
    "glm_control",
    "glm_nb",
    "glmer",
    "glmerControl",
    "glmer_nb",
    "glmnet",
    "hatvalues",
    "influencePlot",
    "influence_measures",
    "inverse_gaussian",
    "isSingular",
    "labels",
    "leaps",
    "lm",
    "lm_influence",
    "lmer",
    "lmerControl",
    "lmerTest",
    "load",
    "logLik",
    "lrtest",
    "mae",
    "model_avg",
    "model_frame",
    "model_matrix",
    "model_sel",
    "mse",
    "multinom",
    "na_omit",
    "ncvTest",
    "ncvreg",
    "negative_binomial",
    "nested",
    "ngrps",
    "nobs",
    "ols_mallows_cp",
    "ols_step_all_possible",
    "ols_step_backward_aic",
    "ols_step_backward_p",
    "ols_step_best_subset",
    "ols_step_both_aic",
    "ols_step_both_p",
    "ols_step_forward_aic",
    "ols_step_forward_p",
    "options",
    "outlierTest",
    "parse_number",
    "pcr",
    "plot",
    "plot_path",
    "plsr",
    "poisson",
    "polr",
    "postResample",
    "predict",
    "press",
    "qqPlot",
    "quasibinomial",
    "quasipoisson",
    "r_squaredGLMM",
    "ranef",
    "ranova",
    "ratio_table",
    "rbinom",
    "read_csv",
    "read_csv2",
    "read_csv2_readr",
    "read_csv_readr",
    "read_delim",
    "read_delim_readr",
    "read_dta",
    "read_excel",
    "read_pickle",
    "read_rds",
    "read_sav",
    "read_saved",
    "read_table",
    "read_table_readr",
    "read_tsv",
    "refit",
    "refitML",
    "reformulate",
    "regsubsets",
    "resamples",
    "resid",
    "residualPlots",
    "residuals",
    "restore",
    "rexp",
    "rmse",
    "rnorm",
    "roc",
    "rpois",
    "rsquare",
    "rstandard",
    "rstudent",
    "runif",
    "sample",
    "save_rds",
    "selected",
    "set_seed",
    "sigma",
    "stability",
    "step",
    "stepAIC",
    "step_p",
    "stratifySurv",
    "summary",
    "survdiff",
    "survfit",
    "sw",
    "terms",
    "tidy",
    "train",
    "trainControl",
    "twoClassSummary",
    "update",
    "validationplot",
    "vcov",
    "vcovHC",
    "verify",
    "verify_script",
    "vif",
    "waldtest",
    "weights",
    "which_max",
    "which_min",
    "write_csv",
    "write_csv_readr",
    "write_delim",
    "write_table",
    "write_tsv",
]
_declare_stored(globals()[name] for name in __all__ if name not in _LATE)

if not TYPE_CHECKING:  # A checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'rstep' has no attribute {name!r}")
        return getattr(_import_module(_LATE[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__} - {"TYPE_CHECKING"})
