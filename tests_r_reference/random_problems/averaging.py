"""This module writes random problems for dredge and model.avg.

The data and models are those of `regression`.
"""

import re
from dataclasses import replace

from tests_r_reference.harness import replay
from tests_r_reference.random_problems import judging, regression
from tests_r_reference.random_problems.questions import Question

_DIVERGES = "glm.fit: algorithm did not converge"


class _Writer(regression.Writer):
    def averaging_problem(self):
        while self.family and self.family.startswith("quasi"):  # These have no likelihood.
            self.family = self.pick(["binomial", "poisson"])
        self.names = [name.replace("x:z", "x z") for name in self.names]  # MuMIn splits a name at any colon.
        self.numeric, self.discrete = self.names[:5], self.names[5:]
        main = self.some(self.names, 1, 2)
        fit = self.fit().replace(", na.action = na.exclude", "").replace(". - size - wts", " + ".join(self.names[:3]))
        fit = fit.replace("~ ", f"~ {' + '.join(main)} + ", 1)
        size = fit.count("+") + fit.count("/") + fit.count("):") + 2 * fit.count("*") + 4 * fit.count(")^2")
        limits = f"m.lim = c({self.pick([0, 0, 1])}, {self.pick([2, 3]) if size < 6 else 2})"
        arguments = [limits] if self.chance(0.2) or size > 4 else []
        arguments += self.maybe(f'fixed = "{main[0]}"', 0.2)
        # MuMIn cannot read a name in backticks here, and ignores partial.sd without an intercept.
        if len(main) == 2 and "`" not in fit:
            arguments += self.maybe(f"subset = !({main[0]} && {main[-1]})", 0.2)
        partial = ['beta = "partial.sd"'] if " - 1" not in fit and " + 0" not in fit else []
        arguments += self.pick([[]] * 5 + [["rank = AIC"], ['rank = "BIC"'], ["rank = QAICc, chat = 1.7"]])
        arguments += self.pick([[]] * 8 + [['extra = c("R^2", "AIC")'], ['beta = "sd"'], partial])
        subset = self.pick(["", ", subset = delta < 8", ", subset = cumsum(weight) <= 0.999"])
        best = "model.avg(t, subset = delta < 4, fit = TRUE)"
        asked = [
            "existing(t)",
            "colnames(coef(existing(t)))",
            "num(coef(t), 1e-6)",
            "sw(t)",
            f"summary(model.avg(t{subset}))",
        ]
        asked += [f"num(confint(model.avg(t{subset}), level = 0.9, full = {self.pick(['TRUE', 'FALSE'])}), 1e-6)"]
        asked += [f'num(predict({best}, {self.frame}, type = "response"), 1e-6)']
        code = f'options(na.action = "na.fail"); t <- or_null(dredge({", ".join([fit, *arguments])}))\n'
        code += "".join(f"attempt({question})\n" for question in asked)
        return Question(f"seed-{self.seed}", f"{self.data(0)}; library(MuMIn)", code)


def problem(seed):
    return [_Writer(seed).averaging_problem()]


def missed_warnings(expected, actual):
    """Return the fits' warnings that rstep lacks. R's others are about its text handling, or name skipped models."""
    return [gist for gist in judging.missed_warnings(expected, actual) if gist.startswith("glm fit")]


def known_kind(question, expected, actual):
    """Return a verdict on a diverged fit, or on a fault of MuMIn's that is listed and of which rstep does not warn."""
    if missed_warnings(expected, actual):
        return None
    without_footer = re.sub(r"Random terms \(all models\): \n(  .*\n)+\n", "", "\n".join(expected.text)).split("\n")
    is_listed = (
        any(warning.startswith("PCRE error 'match limit exceeded'") for warning in expected.warnings)
        or judging.differs_only_where_r_stops(expected, actual, ["models are not unique"])
        or not replay.text_differences(replace(expected, text=without_footer), actual)
    )
    both_diverge = all(_DIVERGES in printed.warnings for printed in (expected, actual))
    return "listed R bug" if is_listed else "no optimum" if both_diverge else None
