"""This module writes random problems for cox.zph, concordance and a Cox model's residuals."""

import random

from tests_r_reference.random_problems import cox, judging
from tests_r_reference.random_problems.questions import questions_of, unshuffle

_R_TRIPS = ("x and y are not the same length", "'x' must be an array of at least two dimensions")


def _model(chooser, frame):
    """Return the response, the strata, and the statement that fits."""
    pick = chooser.choice
    terms = chooser.sample(["x1", "x2", "x3", "b", "f"], pick([1, 2, 2, 3, 3, 4]))
    terms += pick([[]] * 6 + [["x1 * b"], ["f * x2"], ["poly(o, 2)"], ["x1", "I(2 * x1)"], ["I(f == 'b')", "f"]])
    strata = pick(
        [[]] * 5
        + [
            ["strata(g)"],
            ["strata(g, h)"],
            ["strata(g)", "strata(h)"],
            ["x1 * strata(h)"],
            ["strata(x3 %/% 4)"],
            ["strata(h)", "I(x2 * (h == 'u'))"],
        ]
    )
    terms += strata + pick([[], [], [], ["offset(o)"]])
    response = pick(["Surv(time, status)", "Surv(time, status)", "Surv(start, time, status)"])
    options = pick(["", "", ', ties = "breslow"']) + pick(["", "", "", ", weights = w + 0", ", weights = v"])
    if not options and "start" not in response and chooser.random() < 0.2:
        options = ', ties = "exact"'
    options += pick(["", "", "", "", ", subset = o > 0.1", ", na.action = na.exclude"])
    return response, f"fit <- coxph({response} ~ {' + '.join(terms)}, {frame}{options})\n"


def problem(seed):
    chooser = random.Random(seed)
    pick, frame = chooser.choice, f"d{seed}"
    data = cox.survival_data(seed, pick)
    response, fit = _model(chooser, frame)
    transform = pick(['"km"', '"km"', '"rank"', '"identity"', '"log"', "function(t) t^0.5"])
    test = f"cox.zph(fit, {transform}{pick(['', '', ', terms = FALSE', ', global = FALSE'])})"
    limits = pick(["", "", "", ", ymax = 1", ", ymin = 0.3", ", ymin = 0.2, ymax = 4"])
    weights = ["n", "n", "S", "I"] if "start" in response else ["n", "n", "S", "I", "S/G", "n/G2"]
    options = limits + f', timewt = "{pick(weights)}"'.replace(', timewt = "n"', "")
    parts = "k; num(k$count, 1e-8); num(k$var, 1e-7); num(k$cvar, 1e-7)"
    right = pick(["x1", "x3", "b", "x3 + strata(g)", "x1 + x3", "f"])
    formula = f"{pick([response, response, 'time', 'I(o > 0.5)'])} ~ {right}, {frame}{pick(['', ', weights = v'])}"
    other = pick(
        [f"lm(time ~ x1 + f, {frame})", f"lm(time ~ x3, {frame}, weights = v)", f"glm(b ~ x3 + f, binomial, {frame})"]
    )
    in_order = unshuffle(frame)
    new = f"new <- {frame}[1:20, ]  # py: new = {frame}[:20]\n"
    questions = {
        "test": f"{fit}attempt({test}); z <- or_null({test}); "
        "attempt(num(existing(z)$table, 1e-6)); attempt(num(existing(z)$var, 1e-6))",
        "parts": f"{in_order}{fit}z <- or_null({test}); attempt(num(existing(z)$x)); "
        "attempt(num(existing(z)$y, 1e-6)); "
        f"attempt(num(existing(plot(existing(z), var = 1, plot = FALSE, df = {pick([2, 3, 4])}))$y, 1e-6))",
        "residuals": in_order + fit + "; ".join(
            f'attempt(num(residuals(fit, "{kind}"), 1e-6))'
            for kind in ("schoenfeld", "scaledsch", "score", "dfbeta", "dfbetas", "partial")
        ),
        "vif": f"{fit}attempt(car::vif(fit))",
        "own": f"{in_order}{fit}k <- concordance(fit{options}, influence = 1); {parts}; num(k$dfbeta, 1e-7)",
        "new": f"{in_order}{fit}{new}k <- concordance(fit, newdata = new); {parts}",
        "two": f"{fit}more <- update(fit, . ~ . + v); k <- concordance(fit, more); {parts}",
        "formula": f"k <- concordance({formula}{options}{pick(['', ', reverse = TRUE'])}); {parts}",
        "regression": f"{in_order}{new}fit <- {other}; k <- concordance(fit{pick(['', ', newdata = new'])}); {parts}",
    }  # fmt: skip
    return questions_of(seed, data, questions)


def known_kind(question, expected, actual):
    """Return a verdict on a difference that docs/differences.md lists and of which rstep does not warn, or None."""
    if expected.text[0].removeprefix("R FAILED: ") in _R_TRIPS and "error" not in actual.text:
        return "listed R bug"
    only_r_stops = judging.differs_only_where_r_stops(expected, actual, ["system is computationally singular"])
    if only_r_stops and not cox.diverges(actual):
        return "listed R bug"  # R cannot solve for columns of very different sizes.
    return "no optimum" if cox.diverges(expected) and cox.diverges(actual) else None
