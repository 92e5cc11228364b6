"""The functions that ignore an argument of an unknown name, with the names that they know. Each was tried in R."""

from rstep.port.packages import glmnet, mass, stats
from rstep.port.packages.base.functions import package as base
from rstep.port.passes.records import DATA

_TEST = "x y alternative conf.level formula data subset na.action"
_SEARCH = "object scope scale direction trace keep steps k test all.cols x sorted use.start"
_SEARCHED = ("lm", "glm", "aov", "negbin", "coxph", "polr", "multinom")
_INFLUENCE = "model infl res sd hat dispersion type"

base.ignores_others(
    DATA,
    mean="x trim na.rm",
    median="x na.rm",
    quantile="x probs na.rm names type digits",
    weighted_mean="x w na.rm",
    cut="x breaks labels include.lowest right dig.lab ordered_result start.on.monday",
    unique="x incomparables fromLast nmax MARGIN",
    duplicated="x incomparables fromLast nmax MARGIN",
    as_matrix="x rownames.force",
    diff="x lag differences",
    merge="x y by.x by.y all.x all.y sort suffixes no.dups incomparables",
    droplevels="x except exclude",
    relevel="x ref",
    head="x n",
    tail="x n keepnums addrownums",
)
base.ignores_others(
    ("list", "frame"),
    as_data_frame="x row.names optional cut.names col.names fix.empty.names new.names check.names stringsAsFactors",
)
base.ignores_others(DATA, are_evaluated=True, as_numeric="x units", as_integer="x", rep="x times each length.out")
base.ignores_others(
    DATA,
    are_evaluated=True,
    kable="x format digits row.names col.names align caption.label caption.short label format.args escape padding "
    "table.attr table.envir booktabs longtable tabular valign position centering vline toprule bottomrule midrule "
    "linesep rownames.name sep.row sep.col sep.head newline",
)
base.ignores_others(
    ("lm", "glm", "regsubsets", "frame", "vector"),
    summary="object digits quantile.type correlation symbolic.cor dispersion maxsum all.best matrix.logical df",
)
stats.package.ignores_others(
    (*DATA, "formula"),
    t_test=f"{_TEST} mu paired var.equal",
    cor_test=f"{_TEST} method exact continuity",
    var_test=f"{_TEST} ratio",
)
stats.package.ignores_others(("frame", "vector"), na_omit="object")
stats.package.ignores_others(("formula",), model_matrix="object data contrasts.arg xlev")
stats.package.ignores_others(("lm", "glm", "regsubsets"), coef="object complete id vcov")
stats.package.ignores_others(("lm",), confint="object parm level", logLik="object REML")
stats.package.ignores_others(
    ("lm", "glm"),
    predict="object newdata se.fit scale df interval level type terms na.action pred.var weights rankdeficient tol "
    "verbose dispersion",
    fitted="object",
    resid="object type",
    residuals="object type",
    hatvalues=_INFLUENCE,
    cooks_distance=_INFLUENCE,
    rstandard=_INFLUENCE,
    rstudent=_INFLUENCE,
    deviance="object",
    nobs="object use.fallback",
    sigma="object use.fallback",
    extractAIC="fit scale k",
    drop1="object scope scale test k trace all.cols",
    vcov="object complete dispersion correlation symbolic.cor",
)
stats.package.ignores_others(_SEARCHED, step=_SEARCH)
mass.package.ignores_others(_SEARCHED, stepAIC=_SEARCH)
stats.package.ignores_others(
    ("formula",), lm="formula data subset weights na.action method model x y qr singular.ok contrasts offset tol"
)
glmnet.package.ignores_others(
    DATA,
    glmnet="x y family weights offset alpha nlambda lambda.min.ratio standardize.response intercept thresh dfmax pmax "
    "exclude penalty.factor lower.limits upper.limits maxit type.gaussian type.logistic type.multinomial relax "
    "trace.it cox.ties control path maxp",
)
