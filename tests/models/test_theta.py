import numpy as np
import pandas as pd
import pytest
from scipy.stats import nbinom

from rstep import FitWarning, RStepError, data, glm, glm_nb


@pytest.mark.parametrize(("theta", "mean"), [(0.05, 3), (2, 0.2), (2, 1e6), (500, 400), (1e5, 1e6)])
def test_theta_is_at_the_top_of_the_likelihood_and_its_error_is_from_the_curvature(theta, mean):
    random = np.random.default_rng(1)
    x = random.normal(size=400)
    y = random.negative_binomial(theta, theta / (theta + mean * np.exp(x / 3)))
    fit = glm_nb("y ~ x", pd.DataFrame({"x": x, "y": y}))
    step, mu = fit.SE_theta / 50, np.asarray(fit.fitted_values)
    below, top, above = (nbinom.logpmf(y, t, t / (t + mu)).sum() for t in fit.theta + np.array([-step, 0, step]))
    assert fit.twologlik == pytest.approx(2 * top)
    assert [top - below, top - above] == pytest.approx([0.5 / 50**2] * 2, rel=0.02)


def test_counts_without_overdispersion_give_the_poisson_fit():
    cars = data("mtcars")
    with pytest.warns(FitWarning, match="not overdispersed"):
        fit = glm_nb("carb ~ wt + hp", cars)
    assert fit.aic - 2 == pytest.approx(glm("carb ~ wt + hp", "poisson", cars).aic)
    assert "Std. Err.:  Inf" in str(fit.summary())


def test_counts_that_are_all_zero_are_refused():
    with pytest.raises(RStepError, match="all counts zero"):
        glm_nb("y ~ 1", pd.DataFrame({"y": [0] * 10}))


def test_too_few_rounds_are_reported():
    with pytest.warns(FitWarning) as caught:
        glm_nb("breaks ~ wool + tension", data("warpbreaks"), maxit=2)
    assert any("alternation limit" in str(warning.message) for warning in caught)
