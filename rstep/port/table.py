"""The R functions that become one call of rstep's, with what is known of each one's result.

Those of rstep.base come from its records. Arguments are matched against the Python signature.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import rstep
from rstep import base
from rstep.base import registry
from rstep.matching import Signature
from rstep.port.context import Use
from rstep.port.kinds import UNKNOWN, Form, Kind, Mode, Rows, frame, scalar
from rstep.port.results import ARRAY, CLASSES, NUMBER, NUMBERS, result

Rule = Callable[[Sequence[Kind], Mapping[str, Kind]], Kind]  # From the kinds of the arguments: in order, and by name


@dataclass(frozen=True)
class Entry:
    python: str
    in_base: bool
    gives: Rule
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


def _add(names: str, gives: Rule | Kind = UNKNOWN, **traits: Any) -> None:
    """Add functions of rstep itself. A name is R's, or R's=Python's where the usual rule does not give that."""
    for name in names.split():
        r_name, _, python = name.partition("=")
        TABLE[r_name] = Entry(python or r_name.replace(".", "_"), False, _rule(gives), **traits)


def _rule(gives: Rule | Kind) -> Rule:
    return gives if callable(gives) else _always(gives)


def _always(kind: Kind) -> Rule:
    return lambda *_: replace(kind, rows=Rows(of_frame=True)) if kind.form == "frame" else kind


def _first(kinds: Sequence[Kind]) -> Kind:
    return kinds[0] if kinds else UNKNOWN


def _elementwise(mode: Mode | None, complete: bool = False) -> Rule:
    def gives(kinds: Sequence[Kind], _: object) -> Kind:
        if all(other.is_scalar for other in kinds[1:]):
            return _first(kinds).shape(mode, complete)
        return Kind("array" if all(kind.is_atomic for kind in kinds) else None, mode)

    return gives


def _converted(mode: Mode, keeps_names: bool = False) -> Rule:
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
# The kind that each word of rstep.base's records stands for
_GIVES: dict[registry.Gives, Rule | Kind] = {
    "unknown": UNKNOWN,
    "number": NUMBER,
    "extreme": _extreme,
    "number or matrix": _of_one_or_many,
    "count": _COUNT,
    "truth or NA": scalar("logical"),
    "truth": _TRUTH,
    "double for each": _elementwise("double"),
    "number for each": _elementwise("number"),
    "truth for each": _elementwise("logical", complete=True),
    "text for each": _elementwise("text"),
    "as doubles": _converted("double"),
    "as integers": _converted("integer"),
    "as text": _converted("text"),
    "as logicals": _converted("logical"),
    "as factor": _converted("factor", keeps_names=True),
    "yes or no": _chosen,
    "positions": Kind("array", "integer", complete=True),
    "position": Kind("result", "integer"),
    "unnamed integers": Kind("vector", "integer", unnamed=True),
    "numbers": NUMBERS,
    "numeric array": ARRAY,
    "array": Kind("array"),
    "basis": replace(ARRAY, has_attributes=True),
    "logical matrix": Kind("array", "logical", complete=True),
    "vector": Kind("vector"),
    "unnamed text without NA": replace(_TEXT, complete=True),
    "scored factor": Kind("vector", "factor", has_attributes=True),
    "text": Kind("vector", "text"),
    "string": scalar("text", True),
    "unnamed text": _TEXT,
    "logicals": Kind("vector", "logical"),
    "factor": Kind("vector", "factor"),
    "some of the first": _some_of,
    "frame": frame(),
    "list": _LIST,
    "test": result("htest"),
}

# The Python name of each of R's operators, which are translated by their syntax.
OPERATORS = {
    name: record.python_name for name, record in registry.by_r_name().items() if not name[0].isalpha() and name != "@"
}

for _name, _record in registry.by_r_name().items():
    if _name in OPERATORS or _name.endswith("<-"):
        continue
    _use = Use.NA_IS_FALSE if _name == "which" else Use.EXACT if _record.reads_names else Use.ANY_NAMES
    TABLE[_name] = Entry(
        _record.python_name,
        True,
        _rule(_GIVES[_record.gives]),
        _use,
        not _record.invisible,
        passes_on=_record.passes_on,
    )
_add("na.omit", _complete_rows)

_add("lm", result("lm"))
_add("glm", result("glm"))
_add("aov", result("aov"))
for _name in ("coxph", "polr", "multinom"):
    _add(_name, result(_name))
_add("dredge model.sel", result("model.selection"))
_add("model.avg", result("averaging"))
_add("get.models", _LIST)
_add("sw Weights QAIC QAICc", _PRINTED)
_add("Surv", result("Surv"))
_add("coxph.control")
_add("glm.nb", result("negbin"))
for _name in ("regsubsets", "leaps", "bestglm", "glmnet", "ncvreg"):
    _add(_name, result(_name))
_add("cv.glmnet", result("cv.glmnet"), draws=True, also=rstep.glmnet)
_add("cv.ncvreg", result("cv.ncvreg"), draws=True, also=rstep.ncvreg)
_add("cv.glm", result("cv.glm"), draws=True)
_add("step stepAIC update", lambda kinds, _: replace(_first(kinds), rows=Rows(), constant=None))
_add("summary", _summary)
_add("coef coefficients", _coefficients)
_add("predict", _prediction)
_add("fitted fitted.values resid residuals hatvalues cooks.distance rstandard rstudent dffits covratio", _per_row)
_add("stdres=rstandard studres=rstudent", _per_row)
_add("vcov confint confint.default model.matrix dfbeta dfbetas vif", replace(ARRAY, prints_itself=True))
_add("contr.treatment contr.sum contr.helmert contr.poly contr.SAS", ARRAY)
_add("deviance df.residual nobs sigma", NUMBER)
_add("AIC BIC AICc", _criterion)
_add("anova Anova add1 drop1 addterm dropterm logLik extractAIC alias influence.measures terms labels", _PRINTED)
_add("ncvTest outlierTest lm.influence", _PRINTED)
_add("bptest dwtest", result("htest"))
_add("tidy glance", frame(), passes_on=True)
_add("all.vars", _TEXT)
_add("add.scope drop.scope weights glm.control")
_add("gaussian binomial poisson Gamma inverse.gaussian quasibinomial quasipoisson negative.binomial")
_add("formula as.formula=formula reformulate", Kind("formula", prints_itself=True))
_add("model.frame read.table", frame())
_add("read.csv read.csv2 read.delim", frame(), also=rstep.read_table)
_add("readRDS=read_rds")
_add("read_csv=read_csv_readr", frame())
_add(
    "sample sample.int=sample",
    lambda kinds, _: Kind("vector", kinds[0].mode) if _first(kinds).is_atomic else UNKNOWN,
    draws=True,
)
_add("rnorm runif rbinom rpois rexp", Kind("vector", "number", unnamed=True), draws=True)
_add("set.seed options write.csv write.table plot", is_visible=False)
_add("boxcox", is_visible=False, passes_on=True)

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
