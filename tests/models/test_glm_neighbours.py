"""Candidates that are advanced together, against R's own iteration for each."""

import numpy as np
import pandas as pd
import pytest

from rstep import FitError, add1, drop1, glm
from rstep.models.glm import neighbours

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
    monkeypatch.setattr(neighbours, "is_easy", lambda *_: False)
    pd.testing.assert_frame_equal(together, tables(d, family), rtol=1e-9)


def test_ordinary_candidates_need_no_fit_of_their_own(monkeypatch):
    fit = glm("y ~ a + b + g", "binomial", frame("binomial", 2, 1))
    monkeypatch.setattr("rstep.numerics.irls.GlmData.estimate", None)
    assert len(drop1(fit)) == 4 and len(add1(fit, "~ . + c + d + a:g")) == 4


@pytest.mark.parametrize("seed", range(150))
def test_wild_data_give_the_deviances_of_rs_own_iteration(seed, monkeypatch):
    """Whole steps can overshoot here, and R's iteration can itself fail to reach the optimum."""
    random, n = np.random.default_rng(seed), 60
    d = pd.DataFrame({"a": random.normal(size=n), "b": random.exponential(size=n) ** 2, "c": random.standard_t(2, n)})
    d = d.assign(g=random.choice(list("pqr"), n, p=[0.6, 0.3, 0.1]), w=random.integers(1, 9, n) ** (seed % 4))
    eta = (1 + seed % 5) * (random.normal(size=3) @ np.array([d.a, d.b.clip(0, 3), d.g == "r"], float))
    family = "poisson" if seed % 3 else "binomial"
    d["y"] = random.poisson(np.exp(eta.clip(-9, 9))) if seed % 3 else random.logistic(size=n) < eta

    def deviances():
        try:
            return add1(glm("y ~ 1", family, d, weights="w"), "~ a + b + c + g").Deviance
        except FitError:
            return -1

    together = deviances()
    monkeypatch.setattr(neighbours, "is_easy", lambda *_: False)
    np.testing.assert_allclose(together, deviances(), rtol=2e-8)
