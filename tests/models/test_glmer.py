"""What the stored references of glmer leave open: its gradient, its shortcuts, and fits that go wrong."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import rstep
from rstep import binomial, glmer, glmer_nb, glmerControl, negative_binomial, poisson
from rstep.errors import FitWarning, RDifferenceWarning, RStepError
from rstep.models.mixed.generalized.estimation import Start


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(1)
    g, h, (x, z) = rng.integers(24, size=200), rng.integers(6, size=200), rng.normal(size=(2, 200))
    eta = 0.3 * x + rng.normal(size=24)[g] * 0.8 + rng.normal(size=6)[h] / 2
    outcomes = {"k": rng.poisson(np.exp(eta + 1)) + 1, "b": 1 * (rng.logistic(size=200) < eta)}
    return pd.DataFrame({"g": g, "a": g // 4, "h": h, "x": x, "z": z, "f": rng.choice(list("abc"), 200), **outcomes})


@pytest.mark.parametrize(
    ("formula", "family", "nodes"),
    [
        ("b ~ x + (1 | g)", binomial("cauchit"), 4),
        ("b ~ x + (x | g) + (1 | a)", binomial("cloglog"), 1),
        ("k ~ x + (x || g) + (x | a) + (z | h) + (1 | f)", poisson("sqrt"), 1),
        ("k ~ x + (1 | g) + (1 | h)", negative_binomial(2), 0),
    ],
)
def test_the_gradient_is_that_of_the_criterion(counts, formula, family, nodes):
    fit = glmer(formula, counts, family, nAGQ=nodes)
    found = fit.problem().estimate(fit.fixed_matrix, Start())
    criterion, at = replace(found.point.criterion, steps=3), found.parameters + 0.05
    slopes = [(criterion(at + move).value - criterion(at - move).value) / 2e-5 for move in 1e-5 * np.eye(len(at))]
    np.testing.assert_allclose(criterion(at).gradient, slopes, rtol=1e-5, atol=1e-5)


def test_quadrature_gives_the_integral(counts):
    fit = glmer("b ~ x + (1 | g)", counts, binomial, nAGQ=30)

    def likelihood(u, rows):
        eta = fit.beta[0] + fit.beta[1] * rows.x.to_numpy() + fit.theta[0] * u[:, None]
        return stats.norm.pdf(u) * stats.logistic.cdf(eta * (2 * rows.b.to_numpy() - 1)).prod(axis=1)

    u = np.linspace(-8, 8, 401)
    total = sum(np.log(integrate.trapezoid(likelihood(u, rows), u)) for _, rows in counts.groupby("g"))
    assert rstep.logLik(fit) == pytest.approx(total, abs=1e-7)


@pytest.mark.parametrize(
    ("formula", "family"),
    [("b ~ x * f + I(2 * x) + (1 | g)", binomial), ("k ~ x + f + offset(z / 9) + (1 | a/g)", negative_binomial(5))],
)
def test_dredge_gives_each_submodel_its_own_fit(counts, formula, family):
    fit = glmer(formula, counts, family)
    table = rstep.dredge(fit)
    alone = [glmer(str(model.formula), counts, family) for model in rstep.get_models(table, True)]
    np.testing.assert_allclose(table["AICc"], [rstep.AICc(model) for model in alone], rtol=1e-7)
    np.testing.assert_allclose(table["(Intercept)"], [model.beta[0] for model in alone], atol=1e-4)


def test_cross_validation_predicts_new_groups_as_probabilities(counts):
    fit, folds = glmer("b ~ x + (1 | g)", counts, binomial), counts.g % 2 + 1
    others = {fold: glmer("b ~ x + (1 | g)", counts[folds != fold], binomial) for fold in (1, 2)}
    means = pd.concat(other.predict(counts[folds == k], re_form="~0", type="response") for k, other in others.items())
    found = rstep.cv_select(rstep.step, fit, foldid=folds, k=0)
    assert found.error == pytest.approx(((counts.b - means) ** 2).mean(), rel=1e-4)


def test_the_units_of_a_predictor_do_not_matter(counts):
    quiet = glmerControl(check_scaleX="ignore")
    usual, other = (glmer("k ~ x + (x || g)", d, poisson, quiet) for d in (counts, counts.assign(x=counts.x * 1e5)))
    assert rstep.AIC(other) == pytest.approx(rstep.AIC(usual), abs=1e-3)
    assert other.beta[1] * 1e5 == pytest.approx(usual.beta[1], rel=1e-3)


def test_separation_names_the_coefficient(counts):
    with pytest.warns(FitWarning, match="separated.*for .fc. are"):
        fit = glmer("b ~ x + f + (1 | g)", counts.assign(b=counts.b * (counts.f != "c")), binomial)
    assert "separated" in str(fit.summary())


def test_a_search_that_is_cut_short_says_so(counts):
    with pytest.warns(FitWarning, match="failed to converge"):
        fit = glmer("b ~ x + (1 | g)", counts, binomial, glmerControl(optCtrl={"maxfun": 1}))
    assert "failed to converge" in str(fit.summary())


def test_counts_that_are_not_overdispersed(counts):
    with pytest.warns(FitWarning, match="use poisson"):
        fit = glmer_nb("k ~ x + (1 | g) + (1 | h)", counts)
    assert rstep.logLik(fit) == pytest.approx(rstep.logLik(rstep.update(fit, family=poisson)), abs=1e-2)


def test_small_weights_count(counts):
    with pytest.warns(RDifferenceWarning, match="up to 0.5"), pytest.warns(rstep.RStepWarning, match="non-integer"):
        halves = glmer("b ~ x + (1 | g)", pd.concat([counts] * 2), binomial, weights=np.full(400, 0.5))
    assert rstep.logLik(halves) == pytest.approx(rstep.logLik(glmer("b ~ x + (1 | g)", counts, binomial)), abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"family": None}, "gaussian family.*use lmer"),
        ({"family": "Gamma"}, "no Gamma family"),
        ({"family": "quasipoisson"}, "quasipoisson"),
        ({"formula": "I(k / 2) ~ (1 | g)"}, "non-integer.*offset"),
        ({"nAGQ": 1.5}, "nAGQ"),
        ({"start": {"fixef": [1]}}, "number of fixef"),
        ({"control": {"optCtrl": {"rhoend": 1}}}, "rhoend"),
    ],
)
def test_refusals(counts, arguments, words):
    with pytest.raises(RStepError, match=words):
        glmer(**{"formula": "k ~ x + (1 | g)", "data": counts, "family": poisson} | arguments)


def test_a_fit_is_pickled_tidied_and_drawn(counts):
    fit = glmer("k ~ x + (1 | g)", counts, poisson)
    restored = pickle.loads(pickle.dumps(fit))
    assert str(restored.summary()) == str(fit.summary())
    assert str(rstep.drop1(restored)) == str(rstep.drop1(fit))
    assert rstep.tidy(fit)["term"].tolist() == ["(Intercept)", "x", "sd__(Intercept)"]
    assert rstep.glance(fit)["deviance"].item() == pytest.approx((rstep.resid(fit) ** 2).sum())
    np.testing.assert_allclose(rstep.plot(fit).lines[-1].get_xdata(), rstep.fitted(fit))
