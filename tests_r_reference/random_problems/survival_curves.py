"""This module writes random problems for survfit and survdiff."""

import random

from tests_r_reference.random_problems import cox, judging
from tests_r_reference.random_problems.questions import questions_of

_PARTS = ("time", "n.risk", "n.event", "n.censor", "surv", "cumhaz", "std.err", "std.chaz")


def _data(seed, pick):
    time = pick(["t", "t", "ceiling(t * 10)", "ceiling(t * 3)", "floor(t * 4)", "t * 365"])
    gaps = pick(["", "", "", "x[1:2] <- NA; ", "time[2] <- NA; ", "f[3] <- NA; "])
    censoring = pick(["", "", "", "e[h == 'u' & g == 1] <- FALSE; ", "e[t > quantile(t, 0.7)] <- FALSE; "])
    start = pick(["(time + 1) * runif(n) * rbinom(n, 1, 0.5) - 1", "floor(time * runif(n) / 2)"])
    return (
        f"d{seed} <- local({{library(survival); set.seed({seed}); n <- {pick([16, 24, 40, 60, 100])}; x <- rnorm(n); "
        "b <- rep_len(0:1, n); f <- factor(sample(rep_len(c('low', 'middle', 'high'), n))); "
        "g <- sample(rep_len(c(1, 10), n)); h <- sample(rep_len(c('u', 'v'), n)); "
        f"t <- rexp(n) * exp({pick([0, 0.3, 0.7])} * (x - b)); e <- runif(n) < {pick([0.6, 0.8, 1])}; {censoring}"
        f"time <- {time}; start <- {start}; "
        f"start[start >= time] <- -1; {gaps}data.frame(start, time, status = {pick(['e', 'e + 0'])}, x, b, f, g, h, "
        "o = runif(n), w = sample(3, n, TRUE), v = runif(n, 0.5, 2), z = sample(0:2, n, TRUE))})"
    )


def _numbers(name, parts=_PARTS):
    return "; ".join(f"num({name}${part}, 1e-6)" for part in parts)


def _views(pick, limits):
    """Return questions about the curves `s`. The times lie before, among and past those of the data."""
    times = pick(["c(0, 0.5, 1, 2, 5)", "c(-2, 1, 3, 300, 5000)", "c(4, 1, 1, 0.25)", "1", "9000"])
    at = f"times = {times}{pick(['', ', extend = TRUE'])}{pick(['', '', ', scale = 4'])}"
    rmean = pick(['"common"', '"individual"', '"none"', "400"])
    return {
        "parts": f"s; {_numbers('s', _PARTS + limits)}",
        "events": f"attempt(summary(s{pick(['', ', censored = TRUE'])})); num(summary(s, rmean = {rmean})$table, 1e-6)",
        "times": f"u <- summary(s, {at}); u; {_numbers('u') if 'extend' in at else ''}",
        "quantile": "quantile(s, c(0.1, 0.25, 0.5, 0.8))  # py: show(s.quantile([0.1, 0.25, 0.5, 0.8]))",
    }


def _scale(pick):
    scale = pick(["log", "log", "log-log", "plain", "logit", "arcsin", "none"])
    options = pick(["", "", ", conf.int = 0.8"]) + f', conf.type = "{scale}"'
    return options, () if scale == "none" else ("lower", "upper")


def _kaplan_meier(frame, pick):
    response = pick(["Surv(time, status)", "Surv(time, status)", "Surv(start, time, status)"])
    options = pick(["", "", "", ", weights = w", ", weights = v", ", weights = z"]) + pick(
        ["", "", ", subset = o > 0.2"]
    )
    options += pick(["", "", "", ", stype = 2", ", ctype = 2", ", stype = 2, ctype = 2"])
    scale, limits = _scale(pick)
    groups, start = pick(["1", "1", "b", "f", "h + g", "I(x > 0)"]), pick([""] * 5 + [", start.time = 0.1"])
    fit = f"s <- survfit({response} ~ {groups}, {frame}{options}{scale}{start})\n"
    return {f"km-{name}": fit + code for name, code in _views(pick, limits).items()}


def _cox(frame, pick):
    strata = pick(["", "", " + strata(h)", " + strata(g, h)"])
    terms = pick(["x", "x + b", "x + f", "x * b"]) + strata + pick(["", "", "", " + offset(o)"])
    response = pick(["Surv(time, status)", "Surv(time, status)", "Surv(start, time, status)"])
    options = pick(["", "", ", weights = w", ", weights = v"]) + pick(["", "", ', ties = "breslow"'])
    if not options and "start" not in response:
        options = pick(["", "", ', ties = "exact"'])
    fit = f"fit <- coxph({response} ~ {terms}, {frame}{options})\n"
    count, names = pick([1, 3]), pick([["x", "b", "f", "o"], ["x", "b", "f", "o", "g", "h"]])
    columns = ", ".join(f'"{name}"' for name in names)
    fit += f"new <- {frame}[5:{4 + count}, c({columns})]  # py: new = {frame}.iloc[4:{4 + count}][{names}]\n"
    new, (scale, limits) = pick(["", ", new", ", new"]), _scale(pick)
    others = pick([""] * 4 + [", censor = FALSE"])
    views = _views(pick, limits)
    if new and strata and count > 1 and "h" not in names:  # R's quantiles then have three dimensions.
        del views["quantile"]
    curves = f"s <- survfit(fit{new}{scale}{others})\n"
    kind, rows = pick(["expected", "survival", "terms"]), pick(["", f", {frame}"])
    return {
        **{f"cox-{name}": fit + curves + code for name, code in views.items()},
        "basehaz": f"{fit}h <- basehaz(fit{pick([', new', '', ', centered = FALSE'])})\nh  # py: R.print(h)",
        "predict": f'{fit}p <- predict(fit{rows}, type = "{kind}", se.fit = TRUE); {_numbers("p", ("fit", "se.fit"))}',
    }


def problem(seed):
    pick, frame = random.Random(seed).choice, f"d{seed}"
    data = _data(seed, pick)
    groups = pick(["b", "f", "h + g", "f + strata(h)", "b + strata(g) + strata(h)"])
    test = f"survdiff(Surv(time, status) ~ {groups}, {frame}{pick(['', '', ', rho = 1', ', rho = 0.5'])})"
    questions = _kaplan_meier(frame, pick) | _cox(frame, pick)
    questions["survdiff"] = f"attempt({test}); attempt(num({test}$var))"
    return questions_of(seed, data, questions)


def known_kind(question, expected, actual):
    """Return a verdict on a difference that docs/differences.md lists and of which rstep does not warn, or None."""
    if judging.differs_only_where_r_stops(expected, actual, ["'data' must be of a vector type"]):
        return "listed R bug"  # There is no event to list.
    if "arcsin" in question.code and expected.text == ["R FAILED: incorrect number of dimensions"]:
        return "listed R bug"
    disputed = [expected.text[at] for lines in judging.disputed_lines(expected.text, actual.text) for at in lines]
    if "weights = z" in question.code and "ctype = 2" in question.code and any("NaN" in line for line in disputed):
        return "listed R bug"
    return "no optimum" if cox.diverges(expected) and cox.diverges(actual) else None
