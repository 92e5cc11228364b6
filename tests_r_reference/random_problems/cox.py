"""This module writes random problems for coxph, its tables and its searches."""

import random
import re
from dataclasses import replace
from decimal import Decimal

from tests_r_reference.random_problems import judging
from tests_r_reference.random_problems.judging import warns
from tests_r_reference.random_problems.questions import questions_of, unshuffle

_OVERFLOWS = ("infinite argument in coxph.wtest", "exp overflow due to covariates")
_RAN_OUT, _INFINITE = "Ran out of iterations", "Loglik converged before"


def survival_data(seed, pick):
    rows, effect = pick([25, 40, 80, 150, 300]), pick([0, 0.3, 0.7, 1.5])
    time = pick(["t", "t", "ceiling(t * 10)", "ceiling(t * 3) / 10"])
    status = pick(["e", "e + 0", "e + 1"])
    gaps = pick(["", "", "", "", "x3[1:3] <- NA; ", "time[2] <- NA; "])
    return (
        f"d{seed} <- local({{library(survival); set.seed({seed}); n <- {rows}; "
        "x1 <- rnorm(n); x2 <- x1 / 2 + rnorm(n); "
        "x3 <- round(runif(n, 20, 80)); b <- rbinom(n, 1, 0.4); f <- factor(sample(letters[1:3], n, TRUE)); "
        f"g <- sample({pick([2, 3, 5])}, n, TRUE); h <- sample(c('u', 'v'), n, TRUE); o <- runif(n); "
        f"t <- rexp(n) * exp({effect} * (x1 - b + (f == 'b'))); e <- runif(n) < {pick([0.5, 0.7, 0.9, 1])}; "
        f"time <- {time}; start <- {pick(['time * runif(n) * rbinom(n, 1, 0.5)', 'floor(time * runif(n))'])}; {gaps}"
        f"data.frame(start, time, status = {status}, x1, x2 = x2 * {pick([1, 1, 1, 1e-3, 1e4])}, x3, b, f, g, h, o, "
        "w = sample(3, n, TRUE), v = runif(n, 0.5, 2))})"
    )


def problem(seed):
    chooser = random.Random(seed)
    pick, frame = chooser.choice, f"d{seed}"
    data = survival_data(seed, pick)
    terms = chooser.sample(["x1", "x2", "x3", "b", "f"], pick([1, 2, 3, 3, 4, 5]))
    terms += pick([[]] * 6 + [["x1 * b"], ["f * x2"], ["poly(o, 2)"], ["x1", "I(2 * x1)"]])
    strata = pick([[]] * 5 + [["strata(g)"], ["strata(g, h)"], ["strata(g)", "strata(h)"], ["x1 * strata(h)"]])
    terms += strata + pick([[], [], [], ["offset(o)"]])
    response = pick(["Surv(time, status)", "Surv(time, status)", "Surv(start, time, status)"])
    options = pick(["", "", ', ties = "breslow"']) + pick(["", "", "", ", weights = w", ", weights = v"])
    options += pick(["", "", "", "", ", subset = o > 0.1", ", na.action = na.exclude"])
    fit = f"fit <- coxph({response} ~ {' + '.join(terms)}, {frame}{options})\n"
    reference, scope = pick(["strata", "sample", "zero"]), "~ . + x1 + x2 + b + f + x1:x2"
    bounds = [scope, "k = 2", "k = 4"]
    if strata:  # Then R's step keeps them too.
        bounds += [f"list(lower = ~ {' + '.join(strata).removeprefix('x1 * ')}, upper = {scope})"] * 3
    questions = {
        "summary": "summary(fit)",
        "fit": "fit; num(BIC(fit)); num(fit$concordance, 1e-7); num(vcov(fit), 1e-6); num(fit$score, 1e-6)",
        "anova": "attempt(anova(fit))",
        "rows": 'num(residuals(fit), 1e-6); num(residuals(fit, "deviance"), 1e-6); num(fit$linear.predictors, 1e-6)\n'
        f'num(predict(fit, type = "risk"), 1e-6); '
        f'attempt(num(predict(fit, {frame}, reference = "{reference}"), 1e-6))',
        "tables": f'attempt(drop1(fit, test = "Chisq")); attempt(add1(fit, {scope}))',
        "Anova": f"attempt(car::Anova(fit, type = {pick([2, 3])}))",
        "search": f"attempt({pick(['step', 'MASS::stepAIC'])}(fit, {pick(bounds)})$anova)",
    }
    questions = {name: fit + code for name, code in questions.items()}
    questions["rows"] = unshuffle(frame) + questions["rows"]
    return questions_of(seed, data, questions)


def diverges(printed):
    """Return whether a Cox fit warned that it reached no optimum."""
    return warns(printed, _RAN_OUT, _INFINITE)


def missed_warnings(expected, actual):
    """Return the warnings that rstep lacks. It tells of infinite coefficients when it warns that iterations ran out."""
    missed = judging.missed_warnings(expected, actual)
    return [gist for gist in missed if not (gist == "one or more" and warns(actual, _RAN_OUT))]


def _differs_from_a_blank_move(expected, actual):
    """Return whether the texts agree up to a table in which stepAIC shows an overflowed fit without an AIC."""
    blanks = [i for i, line in enumerate(expected.text) if re.fullmatch(r"[+-] \S+ *", line)]
    if not blanks:
        return False
    header = max(i for i, line in enumerate(expected.text[: blanks[0]]) if line.split() == ["Df", "AIC"])
    return expected.text[:header] == actual.text[:header]


def _differs_in_the_paths_noise(expected, actual):
    """Return whether a search's paths differ only past the 13th digit of the deviances, which is rounding error."""
    header = next((i for i, line in enumerate(expected.text) if "Resid. Dev" in line), None)
    if header is None or expected.text[:header] != actual.text[:header]:
        return False
    want, got = (" ".join(printed.text[header:]).split() for printed in (expected, actual))
    numbers = {word: Decimal(word) for word in want + got if re.fullmatch(r"\d+\.\d+(e[+-]\d+)?", word)}
    noise = max(numbers.values(), default=0) * Decimal("1e-13")

    def agree(*words):
        if not set(words) <= numbers.keys():
            return False
        one, other = map(numbers.get, words)
        unprinted = sum(Decimal(10) ** number.as_tuple().exponent for number in (one, other)) / 2
        return abs(one - other) <= noise + unprinted

    return len(want) == len(got) and all(a == b or agree(a, b) for a, b in zip(want, got, strict=True))


def _differs_in_the_robust_variance(question):
    plain = replace(question, code=question.code.replace("weights = v", "weights = v, robust = FALSE"))
    return plain != question and next(judging.compare([plain], 0, missed_warnings))[1] == "equal"


def known_kind(question, expected, actual):
    """Return a verdict on a difference that docs/differences.md lists and of which rstep does not warn, or None."""
    if missed_warnings(expected, actual):
        return None
    if diverges(actual) and (
        judging.differs_only_where_r_stops(expected, actual, _OVERFLOWS) or _differs_from_a_blank_move(expected, actual)
    ):
        return "listed R bug"
    both_diverge = warns(expected, _INFINITE) and warns(actual, _INFINITE)
    if _differs_in_the_paths_noise(expected, actual) or (both_diverge and _differs_in_the_robust_variance(question)):
        return "rounding"
    r_diverges = warns(expected, _RAN_OUT) or expected.text == ["R FAILED: exp overflow due to covariates"]
    return "no optimum" if r_diverges and diverges(actual) else None
