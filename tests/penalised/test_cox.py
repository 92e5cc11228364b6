"""The Cox family of glmnet, in what R's stored output does not cover."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import RStepError, Surv, coef, coxph, cv_glmnet, glmnet, refit, selected, stratifySurv, tidy
from rstep.penalised.cox.measures import concordances
from rstep.penalised.cox.response import Survival

TIGHT = {"thresh": 1e-18}


@pytest.fixture
def rows():
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(size=(60, 3)), columns=["a", "b", "status"])
    stop = np.ceil(4 * random.exponential(size=60) * np.exp(frame.a))
    return frame.assign(
        start=np.floor(stop * random.random(60)), stop=stop, dead=random.random(60) < 0.8, g=np.arange(60) % 2,
        w=random.integers(1, 3, 60), o=random.random(60),
    )  # fmt: skip


@pytest.mark.parametrize("ties", ["breslow", "efron"])
def test_without_a_penalty_the_fit_and_its_refit_are_those_of_coxph(rows, ties):
    y, x = stratifySurv(Surv(rows.start, rows.stop, rows.dead), rows.g), rows[["a", "b", "status"]]
    fit = glmnet(x, y, "cox", weights=rows.w, offset=rows.o, lambda_=0, cox_ties=ties, control=TIGHT)
    model = coxph("Surv(start, stop, dead) ~ a + b + status + strata(g) + offset(o)", rows, weights="w", ties=ties)
    np.testing.assert_allclose(coef(fit).iloc[:, 0], coef(model), rtol=1e-6)
    np.testing.assert_allclose(coef(refit(fit, s=0)), coef(model), rtol=1e-9)


def test_a_formula_is_refitted_in_its_own_terms(rows):
    cv = cv_glmnet("Surv(stop, dead) ~ a + b", rows, family="cox", foldid=np.arange(60) % 3 + 1, nlambda=20)
    cv = pickle.loads(pickle.dumps(cv))
    assert list(selected(cv.glmnet_fit, s=0.2)) == ["a"]
    assert str(rstep.formula(refit(cv, s=0.2))) == "Surv(stop, dead) ~ a"
    assert set(tidy(cv.glmnet_fit, return_zeros=True)["term"]) == {"a", "b"}


def test_a_column_that_r_would_leave_behind_is_named(rows):
    with pytest.warns(rstep.FitWarning, match="coefficient of .year., whose mean"):
        glmnet(rows[["b"]].assign(year=rows.a + 2000, same=7), Surv(rows.stop, rows.dead), "cox", nlambda=3)


def test_risks_of_very_different_sizes_keep_their_digits(rows):
    """The offset only tells apart two periods, whose rows are never at risk together."""
    y = Surv(rows.start + 1000 * rows.g, rows.stop + 1000 * rows.g, rows.dead)
    one, other = (glmnet(rows[["a", "b"]], y, "cox", offset=size * rows.g, nlambda=5) for size in (0, 90))
    np.testing.assert_allclose(one.beta, other.beta, rtol=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_the_c_index_is_the_share_of_concordant_pairs(seed):
    """Times and predictors tie, and the smallest samples have no pair at all."""
    random = np.random.default_rng(seed)
    count = random.choice([2, 3, 9, 70])
    stop, status = random.integers(1, 8, count).astype(float), random.random(count) < 0.7
    start, weights = np.floor(stop * random.random(count)), random.random(count) * (random.random(count) < 0.9)
    eta = np.column_stack([np.zeros(count), random.integers(0, 4, count), random.normal(size=count)])
    outlives = (stop > stop[:, None]) | ((stop == stop[:, None]) & ~status)
    if seed % 2:
        outlives &= start < stop[:, None]
    pairs = np.outer(weights * status, weights) * outlives
    agreement = (1 + np.sign(eta[:, None] - eta)) / 2
    expected = np.tensordot(pairs, agreement) / pairs.sum() if pairs.any() else np.full(3, np.nan)
    survival = Survival(start if seed % 2 else None, stop, status, np.arange(count) % 2, efron=False)
    np.testing.assert_allclose(concordances(survival, weights, np.arange(count), eta), expected, atol=1e-13)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: glmnet(d[["a", "b"]], Surv(d.stop, d.dead), "binomial"), 'family="cox"'),
        (lambda d: glmnet(d[["a", "b"]], Surv(d.stop, d.stop < 0), "cox"), "no event"),
        (lambda d: glmnet(d[["a", "b"]], Surv(d.stop * 0 + 1, d.stop > 0), "cox"), "nothing to explain"),
        (lambda d: glmnet(d[["a", "b"]], pd.DataFrame({"time": d.stop, "status": d.w + d.g}), "cox"), "0 and 1"),
        (lambda d: glmnet("Surv(stop, dead) ~ a + strata(g)", d, "cox"), "stratifySurv"),
        (lambda d: stratifySurv(Surv(d.stop, d.dead), [1, 2]), "each of the 60 rows"),
        (lambda d: stratifySurv(d.stop, d.g), "Surv object"),
        (lambda d: rstep.ncvreg(d[["a", "b"]], d.stop, family="cox"), "family"),
        (lambda d: rstep.cv_select(cv_glmnet, d[["a", "b"]], y=Surv(d.stop, d.dead), family="cox"), "cox"),
    ],
)
def test_bad_input_is_named(rows, call, message):
    with pytest.raises(RStepError, match=message):
        call(rows)
