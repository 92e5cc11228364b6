"""This module writes random problems for glmnet's Cox family.

The whole path is compared: its lambdas, its nonzero coefficients and their values, and so also the objective.
"""

import random

from tests_r_reference.random_problems import judging
from tests_r_reference.random_problems.questions import questions_of

_NOTICE = "starting in glmnet"  # That a later version will take Efron's ties by default


def _data(seed, pick, width):
    rows, effect = pick([30, 50, 80, 150]), pick([0, 0.3, 0.7, 1.2])
    time = pick(["t", "t", "ceiling(t * 10)", "ceiling(t * 3) / 10"])
    return (
        f"d{seed} <- local({{library(survival); library(glmnet); set.seed({seed}); n <- {rows}; "
        f"x <- matrix(rnorm(n * {width}), n) + {pick([0, 0.5, 1])} * rnorm(n); x[, 2] <- x[, 2] > 0; "
        f"t <- rexp(n) * exp({effect} * (x[, 1] - x[, 2] + x[, 3] / 2)); e <- runif(n) < {pick([0.5, 0.7, 0.9, 1])}; "
        f"x[, 3] <- (x[, 3] + {pick([0, 0, 1, 4])}) * {pick([1, 1, 1, 0.1, 10])}; time <- {time}; "
        f"start <- {pick(['time * runif(n) * rbinom(n, 1, 0.5)', 'floor(time * runif(n))'])}; "
        f"data.frame(x, start, time, status = e + 0, g = sample({pick([2, 3])}, n, TRUE), o = runif(n), "
        "w = sample(3, n, TRUE), v = runif(n, 0.5, 2), z = rbinom(n, 3, 0.6))})"
    )


def problem(seed):
    pick, frame = random.Random(seed).choice, f"d{seed}"
    width = pick([3, 5, 5, 10, 20, 60])
    data = _data(seed, pick, width)
    y = pick(["Surv(d$time, d$status)"] * 2 + ["Surv(d$start, d$time, d$status)"])
    y = pick([y, y, y, f"stratifySurv({y}, d$g)"])
    factors = ", ".join(str(pick([0, 1, 1, 2]) if 0 < j < 4 else 1) for j in range(width))
    options = [
        pick(["", 'cox.ties = "breslow"', 'cox.ties = "efron"']),
        pick([""] * 5 + ["weights = d$w", "weights = d$v", "weights = d$z"]),
        pick(["", "", "", "offset = d$o"]),
        pick(["", "", "", "alpha = 0.5", "alpha = 0"]),
        pick([""] * 4 + [f"penalty.factor = c({factors})", "exclude = 2", "standardize = FALSE"]),
        pick([""] * 6 + ["lower.limits = -0.2", "upper.limits = 0", "control = list(dfmax = 2)"]),
        # Where a model can come near to fitting perfectly, the smallest lambdas take R many seconds.
        pick(["lambda.min.ratio = 0.1, nlambda = 20", "lambda = c(0.3, 0.1, 0.05)"])
        if width >= 20
        else pick(["", "", "nlambda = 30", "lambda = c(0.3, 0.1, 0.05, 0.01)"]),
    ]
    call = ", ".join(filter(None, ["x", "y", 'family = "cox"', *options]))
    folds = pick(["", ', type.measure = "C"', ", grouped = FALSE", ', alignment = "fraction"'])
    opening = f"d <- {frame}; x <- as.matrix(d[1:{width}])  # py: d = {frame}; x = d.iloc[:, :{width}]\ny <- {y}\n"
    questions = {
        "path": f"f <- glmnet({call})\n"
        "num(f$lambda); num(f$df); num(f$dev.ratio, 1e-7); num(f$nulldev); num(coef(f), 1e-6); num(f$npasses)",
        "cv": f"set.seed({seed}); cv <- cv.glmnet({call}, nfolds = {pick([3, 5, 10])}{folds})\n"
        "num(c(cv$lambda.min, cv$lambda.1se)); num(cv$cvm, 1e-6); num(cv$cvsd, 1e-6); num(coef(cv), 1e-6)",
    }
    return questions_of(seed, data, {name: opening + code for name, code in questions.items()})


def _ends_early(printed, words="solutions for larger lambdas returned"):
    return any(words in warning for warning in printed.warnings)


def missed_warnings(expected, actual):
    """Return the warnings that rstep lacks. R's warning of a path that ends early starts with a place in its code."""
    given = (_NOTICE, "from glmnet c") if _ends_early(actual) else (_NOTICE,)
    return [gist for gist in judging.missed_warnings(expected, actual) if gist not in given]


def known_kind(question, expected, actual):
    """Return a verdict where the steps diverge under Efron's ties. Rounding picks the lambda, and R may not notice."""
    r_diverges = _ends_early(expected, "not reached") or any("e+35" in line for line in expected.text)
    return "no optimum" if "efron" in question.code and r_diverges and _ends_early(actual, "not reached") else None
