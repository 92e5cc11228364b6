"""The R functions that become one call of rstep's, with what is known of each one's result.

Their arguments are matched against the Python signature, so adding a function is adding its name here.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import rstep
from rstep import base
from rstep.port.context import Use
from rstep.port.kinds import UNKNOWN, Form, Kind, Mode, Rows, frame, scalar
from rstep.port.matching import Signature
from rstep.port.results import ARRAY, CLASSES, NUMBER, NUMBERS, result

Gives = Callable[[Sequence[Kind], Mapping[str, Kind]], Kind]  # From the kinds of the arguments: in order, and by name


@dataclass(frozen=True)
class Entry:
    python: str
    in_base: bool
    gives: Gives
    use: Use = Use.EXACT  # Of its arguments
    is_visible: bool = True
    draws: bool = False
    module: Any = None  # If it is neither rstep nor its base
    passes_on: bool = False  # Its dots are the arguments of a function that it calls.

    also: Any = None  # The function whose arguments its keywords are

    @property
    def signature(self) -> Signature:
        own = Signature.of_python(self.function)
        return own if self.also is None else own.with_keywords_of(Signature.of_python(self.also))

    @property
    def function(self) -> Any:
        return getattr(self.module or (base if self.in_base else rstep), self.python)


TABLE: dict[str, Entry] = {}


def _add(in_base: bool, names: str, gives: Gives | Kind = UNKNOWN, **traits: Any) -> None:
    """A name is R's, or R's=Python's where the usual rule does not give that."""
    for name in names.split():
        r_name, _, python = name.partition("=")
        rule = gives if callable(gives) else _always(gives)
        TABLE[r_name] = Entry(python or r_name.replace(".", "_"), in_base, rule, **traits)


def _always(kind: Kind) -> Gives:
    return lambda *_: replace(kind, rows=Rows(of_frame=True)) if kind.form == "frame" else kind


def _first(kinds: Sequence[Kind]) -> Kind:
    return kinds[0] if kinds else UNKNOWN


def _elementwise(mode: Mode | None, complete: bool = False) -> Gives:
    def gives(kinds: Sequence[Kind], _: object) -> Kind:
        if all(other.is_scalar for other in kinds[1:]):
            return _first(kinds).shape(mode, complete)
        return Kind("array" if all(kind.is_atomic for kind in kinds) else None, mode)

    return gives


def _converted(mode: Mode, keeps_names: bool = False) -> Gives:
    def gives(kinds: Sequence[Kind], _: object) -> Kind:
        x = _first(kinds)
        form: Form = "scalar" if x.is_scalar and mode != "factor" else "vector"
        return Kind(form, mode, False, x.unnamed or not keeps_names, x.rows if x.form == "vector" else None)

    return gives


def _some_of(kinds: Sequence[Kind], _: object) -> Kind:
    """Some of the first argument's values or rows."""
    x = _first(kinds)
    if x.form == "frame":
        return x.with_other_rows()
    return Kind("array" if x.form == "array" else "vector", x.mode, unnamed=x.unnamed) if x.is_atomic else UNKNOWN


def _complete_rows(kinds: Sequence[Kind], named: object) -> Kind:
    found = _some_of(kinds, named)
    return replace(found, columns={name: replace(kind, complete=True) for name, kind in found.columns.items()})


def _extreme(kinds: Sequence[Kind], _: object) -> Kind:
    return scalar("number" if all(kind.mode not in ("text", "factor") for kind in kinds) else None)


def _of_one_or_many(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    """A number for one or two vectors, and otherwise a matrix."""
    return NUMBER if all(named[name].form == "vector" for name in ("x", "y") if name in named) else ARRAY


def _chosen(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    yes, no = named.get("yes", UNKNOWN), named.get("no", UNKNOWN)
    mode = yes.mode if yes.mode == no.mode and yes.mode in ("double", "text") else None
    test = named.get("test", UNKNOWN)
    return test.shape(mode if test.complete else None)  # Where every test is NA, so is the type.


def _summary(kinds: Sequence[Kind], _: object) -> Kind:
    of = _first(kinds).result
    return result(name) if of and (name := CLASSES[of].summary) else _PRINTED


def _per_row(kinds: Sequence[Kind], _: object) -> Kind:
    is_plain = _first(kinds).result in ("lm", "glm", "negbin") and len(kinds) == 1
    return replace(NUMBERS, mode="double", rows=_first(kinds).rows) if is_plain else ARRAY


def _coefficients(kinds: Sequence[Kind], _: object) -> Kind:
    of = _first(kinds).result
    return replace(NUMBERS, prints_itself=True) if of in ("lm", "glm", "negbin") else UNKNOWN


def _prediction(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    of, wanted = _first(kinds).result, named["type"].constant if "type" in named else "link"
    if of not in ("lm", "glm", "negbin") or "se_fit" in named or ("interval" in named and wanted == "terms"):
        return UNKNOWN
    return NUMBERS if "interval" not in named and wanted in ("link", "response") else ARRAY


def _criterion(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    return scalar("double") if len(kinds) - ("k" in named) == 1 else UNKNOWN


_COUNT, _TRUTH, _TEXT = scalar("integer", True), scalar("logical", True), Kind("vector", "text", unnamed=True)
_PRINTED, _LIST = Kind("result", prints_itself=True), Kind("list")
_DISTRIBUTIONS = ["norm", "t", "chisq", "f", "binom", "pois", "unif", "exp", "gamma", "beta", "logis"]

_add(True, "sum prod mean median sd mad kappa IQR weighted.mean det", NUMBER, use=Use.ANY_NAMES)
_add(True, "min max", _extreme, use=Use.ANY_NAMES)
_add(True, "var cor cov", _of_one_or_many, use=Use.ANY_NAMES)
_add(True, "length NROW NCOL nlevels nrow ncol", _COUNT, use=Use.ANY_NAMES)
_add(True, "any all", scalar("logical"), use=Use.ANY_NAMES)
_add(True, "isTRUE isFALSE identical anyNA inherits is.null is.numeric is.character is.logical is.factor", _TRUTH)
_add(True, "is.matrix is.data.frame is.list is.integer is.double is.ordered is.function", _TRUTH)
_add(True, "setequal", _TRUTH)
_add(True, "sqrt exp log log2 log10 log1p sin cos tan floor ceiling trunc choose factorial", _elementwise("double"))
_add(True, " ".join(letter + name for name in _DISTRIBUTIONS for letter in "dpq"), _elementwise("double"))
_add(True, "expm1 lgamma tanh atanh asin atan inv.logit=plogis ilogit=plogis", _elementwise("double"))
_add(True, "abs round signif sign", _elementwise("number"))
_add(True, "is.nan is.finite is.infinite is.na", _elementwise("logical", complete=True))
_add(True, "toupper tolower trimws substr", _elementwise("text"))
_add(True, "as.numeric as.double=as_numeric", _converted("double"), use=Use.ANY_NAMES)
_add(True, "as.integer", _converted("integer"), use=Use.ANY_NAMES)
_add(True, "as.character", _converted("text"), use=Use.ANY_NAMES)
_add(True, "as.logical", _converted("logical"), use=Use.ANY_NAMES)
_add(True, "factor as.factor as.ordered ordered relevel cut", _converted("factor", keeps_names=True))
_add(True, "ifelse", _chosen)
_add(True, "which", Kind("array", "integer", complete=True), use=Use.NA_IS_FALSE)
_add(True, "which.min which.max", Kind("result", "integer"))
_add(True, "findInterval max.col order match seq_len seq_along dim", Kind("vector", "integer", unnamed=True))
_add(True, "quantile colMeans colSums rowMeans rowSums rank cumsum cumprod numeric integer", NUMBERS)
_add(True, "fivenum p.adjust tabulate lengths hat", NUMBERS)
_add(True, "faraway::vif=faraway_vif chol cov2cor row col", ARRAY)
_add(
    True,
    "scale solve crossprod table prop.table proportions=prop_table margin.table addmargins xtabs",
    ARRAY,
)
_add(True, "matrix array as.table t diag outer as.matrix data.matrix", Kind("array"))
_add(True, "poly bs ns", replace(ARRAY, has_attributes=True))
_add(True, "upper.tri lower.tri", Kind("array", "logical", complete=True))
_add(True, "seq seq.int=seq rep_len range setdiff union intersect logical character cummax cummin", Kind("vector"))
_add(True, "paste paste0 sprintf toString make.names file.path", replace(_TEXT, complete=True), use=Use.ANY_NAMES)
_add(True, "reorder", Kind("vector", "factor", has_attributes=True), passes_on=True)
_add(True, "strrep make.unique", Kind("vector", "text"))
_add(True, "match.arg", scalar("text", True))
_add(True, "deparse deparse1 format.pval", replace(_TEXT, complete=True))
_add(True, "levels names colnames rownames row.names class=class_ typeof", _TEXT)
_add(True, "complete.cases duplicated grepl startsWith endsWith", Kind("vector", "logical"))
_add(True, "gl interaction", Kind("vector", "factor"))
_add(True, "head tail sort unique droplevels", _some_of)
_add(False, "na.omit", _complete_rows)
_add(True, "data.frame as.data.frame expand.grid merge", frame())
_add(True, "lapply", _LIST, passes_on=True)
_add(True, "apply sapply vapply mapply aggregate ave by", passes_on=True)
_add(True, "tapply", Kind(), passes_on=True)
_add(True, "split as.list strsplit eigen boxplot.stats", _LIST)
_add(True, "shapiro.test t.test cor.test chisq.test var.test", result("htest"))
_add(True, "c list=list_ cbind rbind rep rev unlist append vector as.vector unname setNames=set_names replace dimnames")
_add(True, "diff pmin pmax xor contrasts format formatC noquote nchar substring grep sub gsub as.Date do.call Reduce")
_add(True, "structure unclass replicate subset combn all.equal drop sweep Filter kable @=slot attr")
_add(True, "print cat glimpse message writeLines str stop warning stopifnot sumary printCoefmat", is_visible=False)

_add(False, "lm", result("lm"))
_add(False, "glm", result("glm"))
_add(False, "aov", result("aov"))
for _name in ("coxph", "polr", "multinom"):
    _add(False, _name, result(_name))
_add(False, "dredge model.sel", result("model.selection"))
_add(False, "model.avg", result("averaging"))
_add(False, "get.models", _LIST)
_add(False, "sw Weights QAIC QAICc", _PRINTED)
_add(False, "Surv", result("Surv"))
_add(False, "coxph.control")
_add(False, "glm.nb", result("negbin"))
for _name in ("regsubsets", "leaps", "bestglm", "glmnet", "ncvreg"):
    _add(False, _name, result(_name))
_add(False, "cv.glmnet", result("cv.glmnet"), draws=True, also=rstep.glmnet)
_add(False, "cv.ncvreg", result("cv.ncvreg"), draws=True, also=rstep.ncvreg)
_add(False, "cv.glm", result("cv.glm"), draws=True)
_add(False, "step stepAIC update", lambda kinds, _: replace(_first(kinds), rows=Rows(), constant=None))
_add(False, "summary", _summary)
_add(False, "coef coefficients", _coefficients)
_add(False, "predict", _prediction)
_add(
    False, "fitted fitted.values resid residuals hatvalues cooks.distance rstandard rstudent dffits covratio", _per_row
)
_add(False, "stdres=rstandard studres=rstudent", _per_row)
_add(False, "vcov confint confint.default model.matrix dfbeta dfbetas vif", replace(ARRAY, prints_itself=True))
_add(False, "contr.treatment contr.sum contr.helmert contr.poly contr.SAS", ARRAY)
_add(False, "deviance df.residual nobs sigma", NUMBER)
_add(False, "AIC BIC AICc", _criterion)
_add(False, "anova Anova add1 drop1 addterm dropterm logLik extractAIC alias influence.measures terms labels", _PRINTED)
_add(False, "ncvTest outlierTest lm.influence", _PRINTED)
_add(False, "bptest dwtest", result("htest"))
_add(False, "tidy glance", frame(groups=()), passes_on=True)
_add(False, "all.vars", _TEXT)
_add(False, "add.scope drop.scope weights glm.control")
_add(False, "gaussian binomial poisson Gamma inverse.gaussian quasibinomial quasipoisson negative.binomial")
_add(False, "formula as.formula=formula reformulate", Kind("formula", prints_itself=True))
_add(False, "model.frame read.table", frame())
_add(False, "read.csv read.csv2 read.delim", frame(), also=rstep.read_table)
_add(False, "readRDS=read_rds")
_add(False, "read_csv=read_csv_readr", frame(groups=()))
_add(
    False,
    "sample sample.int=sample",
    lambda kinds, _: Kind("vector", kinds[0].mode) if _first(kinds).is_atomic else UNKNOWN,
    draws=True,
)
_add(False, "rnorm runif rbinom rpois rexp", Kind("vector", "number", unnamed=True), draws=True)
_add(False, "set.seed options write.csv write.table plot", is_visible=False)
_add(False, "boxcox", is_visible=False, passes_on=True)

# R's constants, as rstep.base or NumPy has them
CONSTANTS = {
    "letters": replace(_TEXT, complete=True),
    "LETTERS": replace(_TEXT, complete=True),
    "month.name": replace(_TEXT, complete=True),
    "month.abb": replace(_TEXT, complete=True),
}
# Methods that scripts call by their full names
METHODS = {
    **dict.fromkeys(("predict.lm", "predict.glm"), "predict"),
    **dict.fromkeys(("summary.lm", "summary.glm"), "summary"),
    **dict.fromkeys(("anova.lm", "anova.glm"), "anova"),
    "residuals.lm": "residuals",
    "residuals.glm": "residuals",
}
# The functions of rstep.base that can take a fitted model or a search
TAKE_RESULTS = {"c", "list", "print", "class", "inherits", "is.null", "lapply", "sapply", "apply", "mapply", "append"}
TAKE_RESULTS |= {"sumary", "faraway::vif"}
# The functions that take a fitted model, where another package's of that name takes data
TAKE_ONLY_RESULTS = {"vif"}
# Those of rstep.base that read a string as a formula
TAKE_FORMULAS = {"aggregate", "xtabs", "t_test", "var_test"}
# Arguments that R's function passes over without a word
IGNORED = {"predict": ("data",), "step": ("data",), "stepAIC": ("data",), "vif": ("data",), "print": ("showEnv",)}
# R's argument, where rstep has another name for it
RENAMED = {"fileEncoding": "encoding", "formula.": "formula_"}
# Functions whose choice `--check` reports on
SELECTIONS = {
    *("step", "stepAIC", "add1", "drop1", "addterm", "dropterm", "regsubsets", "leaps", "bestglm", "dredge"),
    *("glmnet", "cv.glmnet", "ncvreg", "cv.ncvreg", "model.sel"),
}
