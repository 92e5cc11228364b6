"""This module writes random problems for glmer, and judges them by likelihood and standard error."""

import random
from collections import Counter

import numpy as np

from tests_r_reference.harness.cases import run_in_r
from tests_r_reference.harness.replay import run_in_python
from tests_r_reference.random_problems.questions import Question, script

_SAME = 1e-4  # Of minus twice the log-likelihood
# R's criterion jumps where its inner iteration takes one step more, and R may stop on the low side of a jump. So a
# problem in which R seems to do better is judged again with a criterion that is exact.
_EXACT = ", control = glmerControl(tolPwrss = 1e-13)"
_RANDOM = ["(1 | g)"] * 5 + ["(1 | g) + (1 | h)", "(1 | a/g)", "(x1 | g)", "(x1 || g)", "(1 | g) + (1 | row)"]
_RESPONSES = [
    ("b", "binomial"),
    ("b", "binomial"),
    ("cbind(s, m - s)", "binomial"),
    ("s / m", "binomial, weights = m"),
    ("b", 'binomial("probit")'),
    ("cbind(s, m - s)", 'binomial("cloglog")'),
    ("k", "poisson"),
    ("k", "poisson, offset = log(m)"),
    ("k", "poisson, weights = w"),
    ("k", "MASS::negative.binomial(3)"),
]


def problem(seed, control=""):
    """Return the question that fits a model and selects among its terms."""
    chooser = random.Random(seed)
    pick = chooser.choice
    groups, size, spread = pick([8, 15, 30]), pick([4, 6, 10]), pick([0, 0.4, 0.8, 1.5])
    data = (
        f"d{seed} <- local({{set.seed({seed}); n <- {groups * size}; g <- sample({groups}, n, TRUE); "
        "h <- sample(7, n, TRUE); x1 <- rnorm(n); x2 <- x1 / 2 + rnorm(n); f <- sample(letters[1:3], n, TRUE); "
        f"e <- {pick([-1, 0, 0.7])} + 0.4 * x1 - 0.3 * (f == 'b') + {spread} * (rnorm({groups})[g] + rnorm(7)[h] / 2 "
        f"+ x1 * rnorm({groups})[g] / 2); m <- sample(2:12, n, TRUE); "
        f"data.frame(g, h, a = g %/% 3, row = 1:n, x1, x2 = x2 * {pick([1, 1, 1, 10])}, f, m, w = sample(3, n, TRUE), "
        "b = rbinom(n, 1, plogis(e)), s = rbinom(n, m, plogis(e)), k = rpois(n, exp(pmin(e, 4))))})"
    )
    (response, family), terms = pick(_RESPONSES), chooser.sample(["x1", "x2", "f"], pick([1, 2, 2, 3]))
    varying = pick(_RANDOM[:-1] if response == "b" else _RANDOM)
    nodes = pick([1, 1, 1, 0, 7] if varying == "(1 | g)" else [1, 1, 1, 0])
    formula = f"{response} ~ {' + '.join(terms)} + {varying}"
    code = (
        f'fit <- glmer({formula}, d{seed}, {family}, nAGQ = {nodes}, na.action = "na.fail"{control})\n'
        "num(AIC(fit)); num(fixef(fit)); num(vcov(fit)); num(drop1(fit)$AIC)\n"
    )
    if len(terms) == 2 and "||" not in varying:  # MuMIn crashes on a double bar.
        code += "t <- dredge(fit); num(t$AICc[order(as.numeric(rownames(t)))])"
        code += "  # py: num(dredge(fit).AICc.sort_index())\n"
    return Question(str(seed), data, code + "isSingular(fit)\n")


def _numbers(printed):
    return [np.array(line.replace("NA", "nan").split()[2:], float) for line in printed.text[:-1]]


def verdict(expected, actual):
    if expected.text[0].startswith("R FAILED"):
        return "R fails"
    (aic, estimates, covariance, *tables), own = _numbers(expected), _numbers(actual)
    gaps = np.concatenate([ours - theirs for ours, theirs in zip([own[0], *own[3:]], [aic, *tables], strict=True)])
    if gaps.max() > _SAME:
        return "WORSE LIKELIHOOD"
    if any(ours.argmin() != theirs.argmin() for ours, theirs in zip(own[3:], tables, strict=True)):
        return "OTHER SELECTION"
    if gaps.min() < -_SAME:
        return "better likelihood"
    errors, own_errors = (np.sqrt(values[:: len(estimates) + 1]) for values in (covariance, own[2]))
    distance = max(np.abs((own[1] - estimates) / errors).max(), np.abs(own_errors / errors - 1).max())
    if distance < 1e-2:
        return f"within {1e-3 if distance < 1e-3 else 1e-2} of a standard error"
    if expected.text[-1] != actual.text[-1]:  # Only a fit that is not singular has its errors from the Hessian.
        return "R stops short of a singular fit"
    return "R warns of its fit" if expected.warnings else "OTHER NUMBERS"


def verdicts(seeds, control=""):
    questions = {seed: problem(seed, control) for seed in seeds}
    recording = run_in_r(script(questions.values(), ("lme4", "MuMIn")))
    return {
        seed: verdict(recording.cases[question.name], run_in_python(question.code, recording.data))
        for seed, question in questions.items()
    }


def report(seeds):
    found = verdicts(seeds)
    if doubtful := [seed for seed, name in found.items() if name in ("WORSE LIKELIHOOD", "OTHER NUMBERS")]:
        for seed, name in verdicts(doubtful, _EXACT).items():
            found[seed] = name if name.isupper() else f"{name}, if exact"
    for seed, name in found.items():
        if name.isupper():
            print(seed, name)
    counts = Counter(found.values())
    print(*(f"{number:5} {name}" for name, number in counts.most_common()), sep="\n")
    return any(name.isupper() for name in counts)
