"""The means and the deviance of a logistic lasso, beside SciPy's."""

import numpy as np
import pytest
from scipy.special import expit, xlogy

import rstep
from rstep.penalised import reweighting


def test_probabilities_are_exact_up_to_where_they_are_cut_off():
    logits = np.linspace(-20.7, 20.7, 4001)
    np.testing.assert_allclose(list(map(reweighting._probability, logits)), expit(logits), rtol=1e-14)
    assert list(map(reweighting._probability, [-np.inf, -20.8, 20.8, np.inf])) == [0, 0, 1, 1]


@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize("run", [1, 7, 3001])
def test_the_share_explained_holds_for_runs_of_equal_weights(run, counts):
    """So many likelihoods would underflow in one product."""
    random = np.random.default_rng(run)
    x, weights = random.normal(size=(3001, 3)), random.integers(1, 4, 3001)[np.arange(3001) // run]
    y = random.binomial(trials := 1 + counts, expit(x[:, 0]))
    fit = rstep.glmnet(x, np.column_stack([trials - y, y]), family="binomial", weights=weights, nlambda=5)

    def deviance(means, share=y / trials):
        return weights @ (xlogy(share, share / means) + xlogy(1 - share, (1 - share) / (1 - means)))

    null = deviance(np.average(y / trials, weights=weights))
    expected = [1 - deviance(means) / null for means in fit.predict(x, type="response").to_numpy().T]
    np.testing.assert_allclose(fit.dev_ratio, expected, atol=1e-12)
