"""Candidates that are advanced together, against R's own iteration for each."""

import numpy as np
import pandas as pd
import pytest

from rstep import FitError, add1, binomial, drop1, glm, step
from rstep.models.glm import fitter, neighbours

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")


def frame(family, seed, strength):
    random = np.random.default_rng(seed)
    n = [48, 203, 4000][seed % 3]
    d = pd.DataFrame(random.normal(size=(n, 4)), columns=list("abcd")).assign(g=random.choice(list("pqr"), n))
    d = d.assign(twin=d.a * 2, far=d.c + 1000, w=random.integers(1, 4, n) if seed % 2 else 2)
    eta = strength * (d.a + d.d * (d.g == "p"))
    draws = {"binomial": random.logistic(size=n) < eta, "poisson": random.poisson(np.exp(eta.clip(-9, 9) / 2))}
    return d.assign(y=draws.get(family, eta + random.normal(size=n)))


def tables(d, family):
    fit = glm("y ~ a + b + g + far", family, d, weights="w")
    return pd.concat([drop1(fit), add1(fit, "~ . * d + twin + c + a:g")])


@pytest.mark.parametrize("strength", [0.3, 1.5, 8])
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("family", ["binomial", "poisson", "gaussian"])
def test_the_tables_are_those_of_separate_fits(family, seed, strength, monkeypatch):
    d = frame(family, seed, strength)
    together = tables(d, family)
    only_separate_fits(monkeypatch)
    pd.testing.assert_frame_equal(together, tables(d, family), rtol=1e-9)


def only_separate_fits(monkeypatch):
    monkeypatch.setattr(neighbours, "is_easy", lambda *_: False)
    monkeypatch.setattr(fitter, "stops", lambda control, models, rows: [None] * len(models))


def no_separate_fits(monkeypatch):
    monkeypatch.setattr(fitter, "stops", None)
    monkeypatch.setattr("rstep.numerics.irls.GlmData.estimate", None)


def test_ordinary_candidates_need_no_fit_of_their_own(monkeypatch):
    fit = glm("y ~ a + b + g", "binomial", frame("binomial", 2, 1))
    no_separate_fits(monkeypatch)
    assert len(drop1(fit)) == 4 and len(add1(fit, "~ . + c + d + a:g")) == 4


@pytest.mark.parametrize("seed", [*range(150), *range(150, 270, 3)])
def test_wild_data_give_the_deviances_of_rs_own_iteration(seed, monkeypatch):
    """Whole steps can overshoot here, and R's iteration can itself fail to reach the optimum."""
    random, n = np.random.default_rng(seed), 60
    d = pd.DataFrame({"a": random.normal(size=n), "b": random.exponential(size=n) ** 2, "c": random.standard_t(2, n)})
    d = d.assign(g=random.choice(list("pqr"), n, p=[0.6, 0.3, 0.1]), w=random.integers(1, 9, n) ** (seed % 4))
    eta = (1 + seed % 5) * (random.normal(size=3) @ np.array([d.a, d.b.clip(0, 3), d.g == "r"], float))
    family = "poisson" if seed % 3 else binomial("probit" if seed >= 150 else "logit")
    d["y"] = random.poisson(np.exp(eta.clip(-9, 9))) if seed % 3 else random.logistic(size=n) < eta

    def deviances():
        try:
            return add1(glm("y ~ 1", family, d, weights="w"), "~ a + b + c + g").Deviance
        except FitError:
            return -1

    together = deviances()
    only_separate_fits(monkeypatch)
    np.testing.assert_allclose(together, deviances(), rtol=2e-8)


def test_an_offset_and_heavy_rows_take_the_shortcut_where_it_is_safe(monkeypatch):
    d = frame("binomial", 2, 0.5).assign(y=lambda d: np.random.default_rng(1).binomial(40, 1 / (1 + np.exp(-d.a / 2))))
    fit = glm("cbind(y, 40 - y) ~ a + b + offset(c / 10)", "binomial", d)
    no_separate_fits(monkeypatch)
    assert len(drop1(fit)) == 3


@pytest.mark.parametrize("seed", [2, 8])
def test_probit_candidates_need_no_fit_of_their_own(seed, monkeypatch):
    fit = glm("y ~ a + b + g", binomial("probit"), frame("binomial", seed, 0.7), weights="w")

    def deviances():
        return pd.concat([drop1(fit), add1(fit, "~ . + c + d + a:g")]).Deviance

    with monkeypatch.context() as patch:
        no_separate_fits(patch)
        together = deviances()
    only_separate_fits(monkeypatch)
    np.testing.assert_allclose(together, deviances(), rtol=1e-10)


def test_a_probit_search_and_its_tests_stop_where_rs_iteration_does(monkeypatch):
    fit = glm("y ~ a + b + c + g", binomial("probit"), frame("binomial", 2, 1))
    found = step(fit, trace=0).anova, drop1(fit, test="LRT")
    monkeypatch.setattr(neighbours, "is_easy", lambda *_: False)
    assert found[0].equals(step(fit, trace=0).anova) and found[1].equals(drop1(fit, test="LRT"))
