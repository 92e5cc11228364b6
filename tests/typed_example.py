"""What a type checker knows of the public functions. mypy checks this file; it is not run."""

from dataclasses import dataclass
from typing import Any, Self, assert_type

import rstep


@dataclass
class Mine:
    formula: str
    nobs: int = 10

    def update(self, formula: str) -> Self:
        return type(self)(formula)

    def extractAIC(self, k: float) -> tuple[float, float]:
        return 1, k


def example(data: Any) -> None:
    linear, counts = rstep.lm("y ~ x", data), rstep.glm_nb("y ~ x", data)
    assert_type(rstep.step(linear), rstep.LinearModel)
    assert_type(rstep.stepAIC(counts), rstep.NegativeBinomialModel)
    assert_type(rstep.step_p(rstep.glm("y ~ x", rstep.poisson, data)), rstep.GeneralizedModel)
    assert_type(rstep.step(Mine("y ~ x")), Mine)
    assert_type(rstep.update(linear, ". ~ 1"), rstep.LinearModel)
    assert_type(rstep.update("y ~ x", ". ~ 1"), rstep.Formula)
    assert_type(rstep.summary(linear), rstep.LinearSummary)
    assert_type(rstep.summary(rstep.regsubsets("y ~ .", data)), rstep.SubsetSummary)
    assert_type(rstep.AIC(linear), float)
    assert_type(rstep.logLik(counts), rstep.LogLikelihood)
    assert_type(rstep.cv_glmnet("y ~ .", data), rstep.GlmnetCV)
    rstep.step("y ~ x")  # type: ignore[type-var]
