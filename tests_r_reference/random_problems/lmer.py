"""This module writes random problems for lmer.

With several variance parameters the optimisers' paths can part by rounding, so digits may differ. The question
"likelihood" allows no such excuse: rstep's criterion must be no worse than R's, to within `SLACK`.
"""

import random

from tests_r_reference.random_problems import judging
from tests_r_reference.random_problems.questions import questions_of

SLACK = 1e-4
RANDOM_PARTS = [
    *["(1 | g)"] * 4,
    *["(x1 | g)"] * 2,
    "(x1 || g)",
    "(0 + x1 | g)",
    "(1 | s/g)",
    "(1 | s) + (1 | s:h)",
    "(1 | h) + (1 | g)",
    "(1 | g) + (1 | h) + (1 | s)",
    "(x1 | g) + (1 | h)",
    "(1 | g) + (x2 | h)",
    "(b | g)",
    "(x1 + x2 | g)",
]


def grouped_data(seed, pick, response="eta + rnorm(n)"):
    """Return R code for a frame whose groups g are nested in s and crossed with h. `response` may use `eta`."""
    groups, size = pick([8, 12, 20, 40]), pick([5, 8, 12])
    spread, slope, effect = pick([0, 0.5, 1, 1, 3]), pick([0, 0.5, 1]), pick([0, 0.2, 0.6])
    codes = pick([f"rep(1:{groups}, each = {size})", f"sample({groups}, n, TRUE)"])
    labels = pick(["g", "factor(g)", "paste0('id', g)"])
    gaps = pick(["", "", "", "", "x3[1:3] <- NA; ", "y[2] <- NA; "])
    return (
        f"d{seed} <- local({{set.seed({seed}); n <- {groups * size}; g <- {codes}; s <- (g - 1) %% 4 + 1; "
        f"h <- sample({pick([5, 7, 9])}, n, TRUE); x1 <- rnorm(n); x2 <- x1 / 2 + rnorm(n); "
        "x3 <- round(runif(n, 20, 80)); b <- rbinom(n, 1, 0.4); f <- factor(sample(letters[1:3], n, TRUE)); "
        f"eta <- {effect} * (x1 - b + (f == 'b')) + {spread} * rnorm({groups})[g] + {slope} * x1 * rnorm({groups})[g] "
        f"+ {pick([0, 0.7])} * rnorm(9)[h] + {pick([0, 0.7])} * rnorm(4)[s]; y <- {response}; {gaps}"
        f"data.frame(y, x1, x2, x3, b, f, g = {labels}, s = LETTERS[s], h, o = runif(n), w = runif(n, 0.5, 2))}})"
    )


def model_terms(chooser):
    """Return the right side of a formula."""
    terms = chooser.sample(["x1", "x2", "x3", "b", "f"], chooser.choice([1, 2, 3, 4]))
    terms += chooser.choice([[]] * 6 + [["x1 * b"], ["f * x2"], ["poly(o, 2)"], ["offset(o)"]])
    return " + ".join([*terms, chooser.choice(RANDOM_PARTS)])


def problem(seed):
    chooser = random.Random(seed)
    pick, frame = chooser.choice, f"d{seed}"
    data = grouped_data(seed, pick, pick(["eta + rnorm(n)", "250 + 30 * (eta + rnorm(n))", "(eta + rt(n, 5)) / 100"]))
    options = pick(["", "", ", REML = FALSE"]) + pick(["", "", "", ", weights = w"])
    options += pick(["", "", "", "", ", subset = o > 0.1", ", na.action = na.exclude"])
    fit = f"fit <- lme4::lmer(y ~ {model_terms(chooser)}, {frame}{options})\n"
    questions = {
        "likelihood": "num(logLik(fit), 1e-9); num(extractAIC(fit), 1e-9)",
        "summary": "fit; summary(fit); anova(fit); num(fitted(fit), 1e-5); num(MuMIn::r.squaredGLMM(fit), 1e-5)",
        "tables": 'attempt(drop1(fit, test = "Chisq"))',
    }
    return questions_of(seed, data, {name: fit + code for name, code in questions.items()})


def _criteria(printed):
    """Return minus twice the log-likelihood, and the AIC by maximum likelihood."""
    likelihood, extracted = ([float(word) for word in line.split()[2:]] for line in printed.text)
    return -2 * likelihood[0], extracted[1]


def missed_warnings(expected, actual):
    """Return the warnings that rstep lacks, but for the one that MuMIn causes by reading a group a:b as a sequence."""
    return [gist for gist in judging.missed_warnings(expected, actual) if gist != "numerical expression has"]


def known_kind(question, expected, actual):
    if not question.name.endswith("likelihood") or len(expected.text) != 2:
        return None
    is_no_worse = all(
        ours <= theirs + SLACK for ours, theirs in zip(_criteria(actual), _criteria(expected), strict=True)
    )
    return "rounding" if is_no_worse else "unexplained"
