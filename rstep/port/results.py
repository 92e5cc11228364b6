"""What the port knows of each class of result: its parts under R's names, and the classes that come from it."""

from dataclasses import dataclass, field, replace

import rstep
from rstep.caret.comparing import ResampledMeasures
from rstep.caret.result import TrainedModel
from rstep.olsrr.subsets import AllPossible, BestSubsets
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, frame, scalar
from rstep.port.sizes import Rows, Size

NUMBER, NUMBERS, ARRAY = scalar("number"), Kind("vector", "number"), Kind("array", "number")
ESTIMATE = replace(NUMBER, is_computed=True)
_NUMBERED = Kind("vector", "double", unnamed=True, held="numbered", is_computed=True)
_PAIR = Kind("vector", "double", True, True, Rows(size=Size(2)), held="list", is_computed=True)
SLICES = replace(ARRAY, lacks_middle=True)
WEIGHTS = Kind("vector", "double", unnamed=True, are_weights=True)


def result(name: str) -> Kind:
    return Kind("result", result=name)


@dataclass(frozen=True)
class ResultClass:
    """The parts of one class, and what can be done with it.

    Each string lists names. A name may be shortened only as far as R's other parts allow, so `lacking` has those.
    """

    python: type | None = None
    numbers: str = ""  # Single ones
    vectors: str = ""
    arrays: str = ""
    others: str = ""
    lacking: str = ""
    results: dict[str, str] = field(default_factory=dict)
    numbered: str = ""  # Series of doubles that are labelled from 1, with a value for each model
    pairs: str = ""
    frames: str = ""
    slices: str = ""  # pls's arrays of three dimensions
    summary: str | None = None
    is_whole: bool = False  # With `lacking`, these are all the parts that R's may have. Any other is NULL.
    gives_null: str = ""  # The generics that R answers with NULL
    has_names: bool = False  # `names` gives R's.
    is_subscripted: bool = False  # Python's brackets pick from it as R's do, counting from 1.
    also_for: str = ""  # If given, the only functions of rstep.base that take it, beside those that take any result

    def part(self, typed: str) -> tuple[str, Kind] | None:
        """Return the Python attribute and the kind of the part that `$` would take, or None where R gives NULL."""
        kinds = {name: result(of) for name, of in self.results.items()}
        for names, kind in (
            (self.numbers, ESTIMATE),
            (self.numbered, _NUMBERED),
            (self.pairs, _PAIR),
            (self.vectors, NUMBERS),
            (self.arrays, ARRAY),
            (self.slices, SLICES),
            (self.frames, frame()),
            (self.others, Kind("result")),
        ):
            kinds |= dict.fromkeys(names.split(), kind)
        known = [*kinds, *self.lacking.split()]
        matches = [typed] if typed in known else [name for name in known if name.startswith(typed)]
        if not matches and self.is_whole:
            return None
        if len(matches) != 1 or matches[0] not in kinds:
            raise Untranslatable(f"rstep's result has no single part ${typed}")
        name = matches[0].replace(".", "_")
        return "lambda_" if name == "lambda" else name, kinds[matches[0]]


_FITTED = "na.action offset contrasts x y"  # Parts that depend on the data or the call
_NO_ROWS = "residuals fitted weights"
_NO_FIT = f"{_NO_ROWS} deviance df.residual"
_LM = ResultClass(
    rstep.LinearModel,
    numbers="rank df.residual",
    vectors="coefficients residuals fitted.values",
    others="weights assign xlevels model terms anova keep",
    results={"call": "printed"},
    lacking=f"effects qr projections {_FITTED}",
    is_whole=True,
    summary="summary.lm",
    has_names=True,
)
_GLM = replace(
    _LM,
    python=rstep.GeneralizedModel,
    numbers="rank df.residual df.null deviance null.deviance aic iter",
    vectors="coefficients residuals fitted.values linear.predictors weights prior.weights y",
    others="xlevels model terms anova keep formula family converged boundary",
    lacking="effects qr R data offset control method contrasts na.action x th.warn",
    summary="summary.glm",
)
_SUMMARY = ResultClass(
    arrays="coefficients cov.unscaled",
    others="terms aliased df correlation",
    results={"call": "printed"},
    is_whole=True,
    has_names=True,
)
_PATH = ResultClass(
    rstep.GlmnetFit,
    "nulldev npasses nobs",
    "a0 df lambda dev.ratio",
    "beta",
    lacking="dim jerr offset call classnames family relaxed",
    summary="printed",
    is_whole=True,
    gives_null=f"{_NO_ROWS} df.residual",
)
_MIXED = ResultClass(rstep.LinearMixedModel, summary="summary.merMod")  # R's has slots, and no parts.
_COUNTS, _ESTIMATES = "n time n.risk n.event n.censor", "surv cumhaz std.err std.chaz lower upper"
_CURVES = ResultClass(
    rstep.SurvivalCurves,
    vectors=f"{_COUNTS} {_ESTIMATES}",
    others="strata conf.int conf.type",
    lacking="call type logse t0 counts newdata na.action",
    summary="summary.survfit",
    is_subscripted=True,
)
_CURVE_SUMMARY = replace(
    _CURVES,
    python=rstep.SurvivalSummary,
    others=f"{_CURVES.others} table rmean.endtime",
    summary=None,
    is_subscripted=False,
)
_TRAIN = ResultClass(
    TrainedModel,
    frames="results bestTune",
    others="finalModel resample pred method modelType metric maximize perfNames coefnames control preProcess levels",
    lacking="modelInfo call dots trainingData ptype resampledCM yLimits times terms xlevels contrasts na.action",
    is_whole=True,
    gives_null="coef",
)
# The class of the final model of each of train's methods
TRAINED = {
    **dict.fromkeys(("lm", "lmStepAIC"), "lm"),
    **dict.fromkeys(("glm", "glmStepAIC"), "glm"),
    **dict.fromkeys(("leapForward", "leapBackward", "leapSeq"), "regsubsets"),
    "glmnet": "glmnet",
    **dict.fromkeys(("pcr", "pls"), "mvr"),
}


def _by_new_row(curves: ResultClass) -> ResultClass:
    """Return the class for a Cox model, whose estimates are matrices if there are several new rows."""
    return replace(curves, vectors=_COUNTS, others=f"{curves.others} {_ESTIMATES}")


CLASSES = {
    "lm": _LM,
    "glm": _GLM,
    "aov": replace(_LM, python=rstep.AovModel, summary=None, has_names=False),
    "negbin": replace(
        _GLM, python=rstep.NegativeBinomialModel, numbers=f"{_GLM.numbers} theta SE.theta twologlik", has_names=False
    ),
    "summary.lm": replace(
        _SUMMARY,
        numbers="sigma r.squared adj.r.squared",
        vectors="residuals fstatistic",
        lacking="weights na.action symbolic.cor",
        gives_null="fitted deviance df.residual",
    ),
    "summary.glm": replace(
        _SUMMARY,
        numbers="deviance aic df.residual null.deviance df.null iter dispersion",
        vectors="deviance.resid",
        arrays="coefficients cov.unscaled cov.scaled",
        lacking="contrasts family na.action symbolic.cor theta SE.theta twologlik th.warn",
        gives_null=_NO_ROWS,
    ),
    "coxph": ResultClass(
        rstep.CoxModel,
        "n nevent iter score wald.test",
        "coefficients residuals linear.predictors loglik means",
        others="var concordance anova keep formula terms",
        lacking=f"method assign timefix call xlevels weights model strata naive.var rscore n.id {_FITTED}",
        is_whole=True,
        gives_null="deviance df.residual",
        summary="summary.coxph",
    ),
    "summary.coxph": ResultClass(
        numbers="n nevent", arrays="coefficients conf.int", others="logtest sctest waldtest rsq concordance loglik"
    ),
    "survfit": _CURVES,
    "survfit.cox": _by_new_row(replace(_CURVES, summary="summary.survfit.cox")),
    "summary.survfit": _CURVE_SUMMARY,
    "summary.survfit.cox": _by_new_row(_CURVE_SUMMARY),
    "survdiff": ResultClass(rstep.SurvivalDifference, "chisq pvalue", "n", "var", "obs exp strata"),
    "cox.zph": ResultClass(
        rstep.CoxZph,
        vectors="x time",
        arrays="table y var",
        others="strata transform",
        lacking="call",
        is_subscripted=True,
    ),
    "concordance": ResultClass(
        rstep.Concordance, "n", "concordance cvar", "count var dfbeta influence", lacking="call ranks na.action"
    ),
    "polr": ResultClass(
        rstep.OrdinalModel,
        "deviance edf df.residual n nobs",
        "coefficients zeta lp",
        "fitted.values",
        "lev anova keep terms",
        "Hessian convergence call method niter model contrasts xlevels na.action",
        is_whole=True,
        gives_null="residuals weights",
        summary="summary.polr",
    ),
    "summary.polr": ResultClass(numbers="deviance edf", vectors="zeta", arrays="coefficients"),
    "multinom": ResultClass(
        rstep.MultinomialModel,
        "deviance AIC edf",
        "",
        "fitted.values",
        "lev anova keep terms",
        gives_null="df.residual",
        summary="summary.multinom",
    ),
    "summary.multinom": ResultClass(numbers="deviance AIC edf", arrays="coefficients standard.errors"),
    "lmerMod": _MIXED,
    "lmerModLmerTest": replace(_MIXED, python=rstep.LmerTestModel),
    "glmerMod": replace(_MIXED, python=rstep.GeneralizedMixedModel),
    "summary.merMod": ResultClass(
        numbers="sigma",
        vectors="residuals ngrps AICtab",
        arrays="coefficients",
        others="varcor logLik",
        lacking="methTitle objClass devcomp isLmer useScale family link vcov call fitMsgs optinfo corrSet",
    ),
    "step_list": ResultClass(rstep.Elimination, others="random fixed"),
    "model.selection": ResultClass(),
    "averaging": ResultClass(
        rstep.ModelAverage, arrays="coefficients", others="msTable sw", summary="summary.averaging"
    ),
    "summary.averaging": ResultClass(arrays="coefficients coefmat.full coefmat.subset", others="msTable sw"),
    "regsubsets": ResultClass(
        rstep.SubsetSearch,
        "nn nbest",
        others="xnames",
        lacking="np nrbar d rbar thetab first last vorder tol rss bound nvmax ress ir lopt il ier "
        "method force.in force.out sserr intercept lindep nullrss call reorder",
        is_whole=True,
        gives_null=_NO_FIT,
        summary="summary.regsubsets",
    ),
    "summary.regsubsets": ResultClass(
        numbered="rsq rss adjr2 cp bic",
        others="which outmat",
        results={"obj": "regsubsets"},
        is_whole=True,
        gives_null=f"{_NO_FIT} coef",
    ),
    "leaps": ResultClass(
        vectors="size", numbered="Cp adjr2 r2", others="which label", is_whole=True, gives_null=f"{_NO_FIT} coef"
    ),
    "bestglm": ResultClass(
        rstep.BestGlm,
        others="BestModel BestModels Bestq qTable Subsets Title ModelReport",
        summary="printed",
        is_whole=True,
        gives_null=f"{_NO_FIT} coef",
        has_names=True,
    ),
    "glmnet": _PATH,
    "cv.glmnet": ResultClass(
        rstep.GlmnetCV,
        "lambda.min lambda.1se",
        "nzero",
        numbered="lambda cvm cvsd cvup cvlo",
        others="name index",
        lacking="call fit.preval foldid relaxed",
        results={"glmnet.fit": "glmnet"},
        summary="printed",
        is_whole=True,
        gives_null=_NO_FIT,
    ),
    "ncvreg": ResultClass(rstep.NcvregFit, vectors="lambda", arrays="beta", lacking="loss"),
    "cv.ncvreg": ResultClass(rstep.NcvregCV, "lambda.min min", "lambda cve cvse", results={"fit": "ncvreg"}),
    "mvr": ResultClass(
        rstep.ComponentModel,
        "ncomp Xtotvar",
        "Xmeans Xvar",
        "scores loadings projection Yloadings",
        "method scale",
        "loading.weights Yscores Ymeans fit.time center call terms model",
        {"validation": "mvrCv"},
        slices="coefficients fitted.values residuals",
        summary="printed",
    ),
    "mvrCv": ResultClass(
        numbers="ncomp", vectors="PRESS0", arrays="PRESS adj", others="method segments", slices="pred"
    ),
    "mvrVal": ResultClass(
        rstep.PredictionErrors, vectors="comps", others="type", slices="val", lacking="cumulative call"
    ),
    "roc": ResultClass(
        rstep.RocCurve,
        "auc",
        "sensitivities specificities thresholds cases controls ci",
        others="direction levels percent",
        lacking="call response predictor",
    ),
    "cv.glm": ResultClass(numbers="K", pairs="delta", lacking="call seed", is_whole=True),
    "boot": ResultClass(
        numbers="R",
        arrays="t0 t",
        also_for="print",
        lacking="data seed statistic sim call stype strata weights",
        is_whole=True,
    ),
    "train": _TRAIN,
    **{
        f"train.{final}": replace(
            _TRAIN,
            others=_TRAIN.others.removeprefix("finalModel"),
            results={"finalModel": final},
            summary=None if final in ("glmnet", "mvr") else f"summary.{final}",
        )
        for final in TRAINED.values()
    },
    "confusionMatrix": ResultClass(vectors="overall", arrays="table byClass", others="positive mode", lacking="dots"),
    "resamples": ResultClass(
        ResampledMeasures, frames="values", others="models metrics", lacking="call timings methods"
    ),
    "htest": ResultClass(
        numbers="p.value", others="statistic parameter estimate conf.int method observed expected residuals"
    ),
    "ols_step": ResultClass(rstep.OlsStepwise, frames="metrics", results={"model": "lm"}, lacking="others"),
    "ols_step_all_possible": ResultClass(AllPossible, frames="result", is_whole=True),
    "ols_step_best_subset": ResultClass(BestSubsets, frames="metrics", is_whole=True),
    "durbinWatsonTest": ResultClass(vectors="r dw p", others="alternative"),
    "Surv": ResultClass(also_for="head tail length nrow dim is.na"),
    "printed": ResultClass(),
}
