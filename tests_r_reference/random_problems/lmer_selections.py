"""This module writes random selections of lmer's terms, and judges only what is selected.

Each problem asks for the winner of `dredge`, and for the model at which lmerTest's `step` ends.
"""

import random
from collections import Counter

import numpy as np

from tests_r_reference.harness.cases import run_in_r
from tests_r_reference.harness.replay import run_in_python
from tests_r_reference.random_problems.lmer import SLACK, grouped_data
from tests_r_reference.random_problems.questions import questions_of, script

_FIXED = ["x1 + x2 + f", "x1 * b", "f * x2", "x1 + f:x1", "poly(x2, 2) + b", "b + x3 + offset(o)", "0 + f + x1"]
_RANDOM = ["(1 | g)"] * 3 + ["(x1 | g)", "(x1 || g)", "(1 | g) + (1 | h)", "(1 | s/g)", "(1 | h) + (0 + x2 | g)"]


def problem(seed):
    pick = random.Random(seed).choice
    data = f"{grouped_data(seed, pick)}; d{seed} <- na.omit(d{seed}); rownames(d{seed}) <- NULL"
    given = f"y ~ {pick(_FIXED)} + {pick(_RANDOM)}, d{seed}{pick(['', '', ', weights = w'])}"
    ranked = f'fit <- lme4::lmer({given}, REML = FALSE, na.action = "na.fail")\nt <- dredge(fit)\n'
    ranked += "num(t$AICc[order(as.numeric(rownames(t)))])  # py: num(t.AICc.sort_index())\n"
    stepped = f"invisible(0)  # py: lmer = lmerTest.lmer\nfit <- lmer({given}, REML = {pick(['TRUE', 'FALSE'])})\n"
    stepped += "r <- step(fit)\ndeparse1(formula(get_model(r)))  # py: print(str(formula(get_model(r))))\n"
    if given.startswith("y ~ 0"):  # MuMIn gives the empty model an intercept, which is a listed difference.
        return questions_of(seed, data, {"step": stepped})
    return questions_of(seed, data, {"dredge": ranked, "step": stepped})


def verdict(search, expected, actual):
    if expected.text[0].startswith("R FAILED"):
        return "R fails"
    if search == "step":
        return "same" if expected.text == actual.text else "OTHER SELECTION"
    theirs, ours = (np.array(printed.text[0].split()[2:], float) for printed in (expected, actual))
    if (ours - theirs).max() > SLACK:
        return "WORSE LIKELIHOOD"
    if ours.argmin() != theirs.argmin():
        return "OTHER SELECTION"
    return "same, with a better likelihood" if (theirs - ours).max() > SLACK else "same"


def report(seeds):
    questions = [question for seed in seeds for question in problem(seed)]
    recording, counts = run_in_r(script(questions, ("lmerTest", "MuMIn"))), Counter()
    for question in questions:
        search = question.name.partition("-")[2]
        expected, actual = recording.cases[question.name], run_in_python(question.code, recording.data)
        counts[search, found := verdict(search, expected, actual)] += 1
        if found.isupper():
            print(question.name, found, *expected.text, *actual.text, sep="\n  ")
    print(*(f"{number:5} {search}: {found}" for (search, found), number in sorted(counts.items())), sep="\n")
    return any(found.isupper() for _, found in counts)
