"""Candidates that are scored without a model of their own, against a separate fit of each."""

import warnings

import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import RStepError, addterm, dropterm, glm, glm_nb, multinom, polr, stepAIC
from rstep.models.glm import fitter, neighbours
from rstep.models.refitting import RefittingFitter

START, SCOPE = "y ~ a + b + g + far", "~ . + a:g + d + twin + rare + g:h + h"
LIKELIHOODS = ["nb", "multinom", "two classes", "logistic", "probit", "loglog", "cloglog"]
# Each class meets all eight kinds of frame. The links of polr share them out, and each has a nearly separated one.
SEEDS = dict.fromkeys(LIKELIHOODS[:3], range(8))
SEEDS |= {"logistic": [0, 1, 6], "probit": [2, 3, 7], "loglog": [4, 5, 6], "cloglog": [0, 2, 7]}
FAMILIES = [
    ("Gamma", "log"),
    ("Gamma", "inverse"),
    ("Gamma", "identity"),
    ("inverse_gaussian", "log"),
    ("gaussian", "log"),
    ("poisson", "sqrt"),
    ("binomial", "cloglog"),
    ("binomial", "cauchit"),
]


def frame(seed):
    """The rare level separates the classes, and the strongest effects nearly do."""
    random, n = np.random.default_rng(seed), [45, 150, 600][seed % 3]
    d = pd.DataFrame(random.normal(size=(n, 4)), columns=list("abcd"))
    d = d.assign(g=random.choice(list("pqr"), n), h=random.choice(list("uv"), n, p=[0.9, 0.1]), rare=np.arange(n) == 3)
    d = d.assign(twin=2 * d.a, far=d.c + 1000, w=random.integers(seed % 4 == 1, 4, n) if seed % 2 else 1)
    return random, d, [0.3, 1, 0.6, 3][seed // 2 % 4] * (d.a + d.d / 2 + (d.g == "p"))


def by_likelihood(kind, seed):
    random, d, eta = frame(seed)
    formula = START + (" + offset(d / 4)" if seed % 5 == 0 and kind != "multinom" else "")
    formula += " - 1" if seed % 7 == 6 else ""
    if kind == "nb":
        return glm_nb(formula, d.assign(y=random.negative_binomial(2, 2 / (2 + np.exp(1 + eta / 2)))), weights="w")
    d["y"] = pd.qcut(eta + random.logistic(size=len(d)), 2 if kind == "two classes" else 4, labels=False)
    d["y"] = d.y.astype("category")
    if kind in ("multinom", "two classes"):
        return multinom(formula, d, weights="w")
    return polr(formula, d, weights="w", method=kind)


def by_family(family, link, seed):
    random, d, eta = frame(seed)
    if family == "binomial":
        d["y"] = random.binomial(3, 1 / (1 + np.exp(-eta)))
    else:
        d["y"] = random.poisson(9 * np.exp(eta / 6)) if family == "poisson" else random.gamma(9, np.exp(eta / 6))
    formula = START.replace("y", "cbind(y, 3 - y)") if family == "binomial" else START
    formula += (" + offset(d / 500)" if seed % 5 == 0 else "") + (" - 1" if seed % 7 == 6 else "")
    return glm(formula, getattr(rstep, family)(link), d, weights="w")


def outcomes(fit):
    """Each question's numbers or its error, with its warnings."""

    def search():
        found = stepAIC(fit, {"upper": SCOPE}, trace=0)
        return pd.concat([found.anova.set_index("Step"), found.path.set_index("Step")], axis=1)

    for question in (lambda: dropterm(fit), lambda: addterm(fit, SCOPE), search):
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                answer = question()
            except RStepError as error:
                answer = str(error)
        yield answer, {str(warning.message) for warning in caught}


def assert_same(found, expected):
    for (answer, warned), (wanted, should_warn) in zip(found, expected, strict=True):
        assert warned == should_warn
        if isinstance(wanted, str):
            assert answer == wanted
        else:
            assert list(answer.index) == list(wanted.index)
            np.testing.assert_allclose(answer.to_numpy(float), wanted.to_numpy(float), rtol=1e-10, atol=1e-9)


@pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
@pytest.mark.parametrize(("kind", "seed"), [(kind, seed) for kind, seeds in SEEDS.items() for seed in seeds])
def test_a_likelihood_gives_what_refits_give(kind, seed, monkeypatch):
    fit = by_likelihood(kind, seed)
    found = list(outcomes(fit))
    monkeypatch.setattr(type(fit), "fitter", lambda self, as_mass=False: RefittingFitter(self))
    assert_same(found, outcomes(fit))


@pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
@pytest.mark.parametrize("seed", range(7))
@pytest.mark.parametrize(("family", "link"), FAMILIES)
def test_models_in_lockstep_stop_where_separate_fits_do(family, link, seed, monkeypatch):
    fit = by_family(family, link, seed)
    found = list(outcomes(fit))
    monkeypatch.setattr(fitter, "stops", lambda control, models, rows: [None] * len(models))
    monkeypatch.setattr(neighbours, "is_easy", lambda *_: False)
    assert_same(found, outcomes(fit))


@pytest.mark.parametrize("kind", LIKELIHOODS)
def test_ordinary_candidates_need_no_model(kind, monkeypatch):
    fit = by_likelihood(kind, 2)
    monkeypatch.setattr(type(fit), "refitted", None)
    assert len(dropterm(fit)) == 5 and len(addterm(fit, "~ . + d + a:g")) == 3


@pytest.mark.parametrize(("family", "link"), FAMILIES[:-1])
def test_ordinary_candidates_of_any_link_need_no_fit_of_their_own(family, link, monkeypatch):
    fit = by_family(family, link, 8)
    monkeypatch.setattr("rstep.numerics.irls.GlmData.estimate", None)
    assert len(dropterm(fit)) == 5


def test_a_subclass_is_searched_by_its_own_likelihood():
    fit = by_likelihood("logistic", 2)
    usual = dropterm(fit).AIC

    class Penalised(type(fit)):
        def log_likelihood(self):
            value, count = super().log_likelihood()
            return value - 5, count

    fit.__class__ = Penalised
    np.testing.assert_allclose(dropterm(fit).AIC, usual + 10)
