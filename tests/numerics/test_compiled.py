"""A kernel gives the same answers whether it is compiled or not."""

import math

import numpy as np
import pytest

import rstep
from rstep.numerics import compiled

FEW = ["wt", "hp", "qsec", "drat"]
JOBS = {
    "regsubsets": lambda m: rstep.regsubsets("mpg ~ .", m, nbest=3).summary().rss,
    "aliased": lambda m: rstep.regsubsets("mpg ~ .", m.assign(twice=2 * m.wt)).summary().rss,
    "separated": lambda m: rstep.bestglm(m[[*FEW, "vs"]], rstep.binomial).Subsets["BIC"],
    "probit": lambda m: rstep.bestglm(m[[*FEW, "am"]], rstep.binomial("probit")).Subsets["BIC"],
    "cloglog": lambda m: rstep.bestglm(m[[*FEW, "am"]], rstep.binomial("cloglog")).Subsets["BIC"],
    "poisson": lambda m: rstep.bestglm(m[[*FEW, "carb"]], rstep.poisson).Subsets["BIC"],
    "Gamma": lambda m: rstep.bestglm(m[[*FEW, "mpg"]], rstep.Gamma).Subsets["BIC"],
    "lasso": lambda m: rstep.cv_glmnet(m[FEW], m.mpg, foldid=np.arange(32) % 3 + 1).cvm,
    "logistic lasso": lambda m: rstep.coef(rstep.glmnet(m[FEW], m.am, family="binomial")),
    "poisson lasso": lambda m: rstep.coef(rstep.glmnet(m[FEW], m.carb, family="poisson")),
    "Cox lasso": lambda m: _cox_errors(m, rstep.stratifySurv(rstep.Surv(m.mpg // 2, m.gear < 5), m.am), "breslow"),
    "Cox lasso with start times": lambda m: _cox_errors(m, rstep.Surv(m.carb, m.mpg // 2 + 4, m.gear < 5), "efron"),
    "Cox lasso by C": lambda m: _cox_errors(m, rstep.Surv(m.carb, m.mpg // 2 + 4, m.gear < 5), "breslow", "C"),
    "wide lasso": lambda m: rstep.coef(rstep.glmnet(m.iloc[:8, 1:], m.mpg[:8])),
    "logistic MCP": lambda m: rstep.coef(rstep.ncvreg(m[["hp", "drat"]], m.am, family="binomial")),
    "MCP": lambda m: rstep.coef(rstep.ncvreg(m[FEW], m.mpg)),
}


def _cox_errors(cars, y, ties, measure="deviance"):
    x, folds = cars[["drat", "qsec"]] - [3.6, 18], np.arange(32) % 3 + 1
    return rstep.cv_glmnet(x, y, family="cox", cox_ties=ties, type_measure=measure, foldid=folds, nlambda=10).cvm


@pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
@pytest.mark.parametrize("name", JOBS)
def test_both_forms_agree(name, mtcars, monkeypatch):
    expected = JOBS[name](mtcars)
    monkeypatch.setattr(compiled, "_steps_left", math.inf)
    monkeypatch.setattr(compiled.Kernel, "compiled", property(lambda _: pytest.fail("it was compiled")))
    np.testing.assert_allclose(JOBS[name](mtcars), expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("steps", [0, 2])
def test_a_kernel_overflows_without_an_error(steps, monkeypatch):
    monkeypatch.setattr(compiled, "_steps_left", 1)
    with compiled.job(steps):
        found = compiled.kernel()(eval("lambda x: (math.exp(x), math.log(0 * x))"))(1000.0)
    assert repr(found) == "(inf, -inf)"


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_a_small_cross_validation_is_not_compiled(family, monkeypatch):
    air = rstep.data("airquality").dropna()
    monkeypatch.setattr(compiled, "_steps_left", compiled.STEPS_IN_PYTHON)
    monkeypatch.setattr(compiled.Kernel, "compiled", property(lambda _: pytest.fail("it was compiled")))
    rstep.cv_glmnet(air.iloc[:, 1:], air.Ozone > 40 if family == "binomial" else air.Ozone, family=family)


def test_the_first_of_many_jobs_is_compiled_if_a_later_one_would_be(monkeypatch):
    monkeypatch.setattr(compiled, "_steps_left", 10)
    with compiled.foreseen(3), compiled.job(3):
        assert not compiled.is_compiling()
    with compiled.foreseen(3), compiled.job(3):
        assert compiled.is_compiling()
