"""This module writes random problems for aov, polr and multinom.

R's polr and multinom are run to the optimum. The verdicts are those of `judging`, with no optimum where
the classes are separated, and one more: R finds no starting values where rstep answers.
"""

import random

from tests_r_reference.random_problems.questions import Question

_TERMS = ("x", "z", "f", "g", "flag", "log(p)", "poly(p, 2)", "x:z", "f * x", "g * flag")
_DATA = """{name} <- local({{
  set.seed({seed}); n <- {rows}
  d <- data.frame(x = rnorm(n), z = round(rnorm(n, 2, 3), 2), p = rexp(n) + 0.5, w = sample(0:4, n, TRUE),
    f = factor(sample(letters[1:3], n, TRUE)), g = sample(c("u", "V"), n, TRUE), flag = runif(n) < 0.5, o = runif(n))
  d$y <- {strength} * (d$x + (d$f == "b") - d$z / 4) + rlogis(n)
  d$class <- cut(rank(d$y), {classes}, labels = c("lo", "mid", "hi", "top")[1:{classes}])
  d[c("a", "b", "c")] <- list(rpois(n, 2) + 1, rpois(n, exp(d$x / 3)), rpois(n, 1.5))
  d$y[sample(n, {gaps})] <- d$class[sample(n, {gaps})] <- NA
  d
}})"""


def problem(function, seed):
    chance, name = random.Random(f"{function}{seed}"), f"d{seed}"
    pick = chance.choice
    rows = pick([15, 40, 150] if function == "aov" else [120, 200, 400])
    classes = pick([3, 4] if function == "polr" else [2, 3, 4])
    data = _DATA.format(
        name=name, seed=seed, rows=rows, strength=pick([0, 0.3, 0.8]), classes=classes, gaps=pick([0, 3])
    )
    terms = chance.sample(_TERMS, pick([1, 2, 3]))
    response, arguments = "class", pick(["", "", ", weights = w", ", weights = w + 1", ", subset = p < 3"])
    if function == "aov":
        response, terms = "y", terms + pick([[], [], ["offset(o)"], ["I(2 * x)"], ["0"], ["f * g"]])
    elif function == "polr":
        terms += pick([[], [], [], ["offset(o)"]])
        arguments += f', method = "{pick(["logistic", "logistic", "probit", "loglog", "cloglog"])}"'
    else:
        response = pick(["class", "class", "cbind(a, b, c)"])
    fit = f"fit <- {function}({response} ~ {' + '.join(terms)}, {name}{arguments})\n"
    scope = f"~ . + {' + '.join(chance.sample(_TERMS[:6], 2))}"
    asked = pick(
        [
            f"attempt(step(fit, {scope})$anova)",
            f"attempt(stepAIC(fit, {scope}, k = 3)$anova)",
            'dropterm(fit, test = "F")' if function == "aov" else 'dropterm(fit, test = "Chisq")',
            "attempt(car::Anova(fit))",
            "anova(update(fit, ~1), fit); logLik(fit); BIC(fit)",
            "num(confint(fit), 1e-5)" if function == "polr" else "num(vcov(fit), 1e-6)",
            "num(predict(fit))" if function == "aov" else 'predict(fit); num(predict(fit, type = "probs"), 1e-7)',
        ]
    )
    preamble = data if function == "aov" else f'{data}; source("harness/tight_categorical.R")'
    return [Question(f"{function}-{seed}", preamble, f"{fit}fit; summary(fit)\n{asked}\n")]


def refined(verdict, details):
    if details == "R: observations with zero weight not used for calculating dispersion":  # Of a glm inside car
        return "equal"
    if verdict == "unexplained" and "rstep: some coefficients of" in details:
        return "no optimum"
    cannot_start = "R FAILED: attempt to find suitable starting values" in details or "in 'vmmin' is not" in details
    return "R cannot start" if verdict == "unexplained" and cannot_start else verdict
