"""car's figures show the model's own numbers, and the results of the checks can be saved."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.stats import studentized_range

import rstep
from rstep.models.cox import exact
from rstep.numerics.studentized_range import range_quantile, range_tail


def test_an_added_variable_panel_has_the_residuals_on_the_other_columns(mtcars):
    x, y = rstep.avPlots(rstep.lm("mpg ~ wt + hp", mtcars, weights="carb"))[0].lines[0].get_data()
    for drawn, name in ((x, "wt"), (y, "mpg")):
        np.testing.assert_allclose(drawn, rstep.lm(f"{name} ~ hp", mtcars, weights="carb").residuals, atol=1e-9)


def test_a_component_panel_has_the_partial_residuals(mtcars):
    fit = rstep.lm("mpg ~ wt + factor(cyl)", mtcars)
    x, y = rstep.crPlots(fit)[0].lines[0].get_data()
    np.testing.assert_allclose([x, y], [mtcars["wt"], rstep.residuals(fit, "partial")["wt"]])


@pytest.mark.parametrize(("count", "df"), [(2, 2), (5, 30), (60, 3), (20, 5000)])
def test_the_studentized_range_is_scipys(count, df):
    q = range_quantile(0.95, count, df)
    assert studentized_range.sf(q, count, df) == pytest.approx(0.05, abs=1e-8)
    assert range_tail(np.array([q / 2]), count, df) == pytest.approx(studentized_range.sf(q / 2, count, df), abs=1e-8)


def test_exact_ties_give_the_same_fit_whatever_the_scaling_of_their_sums(mtcars, monkeypatch):
    whole = rstep.coxph("Surv(gear, am) ~ wt", mtcars, ties="exact")
    monkeypatch.setattr(exact, "_LOG_RANGE", 1)
    parts = rstep.coxph("Surv(gear, am) ~ wt", mtcars, ties="exact")
    np.testing.assert_allclose([parts.estimates, parts.variance[0]], [whole.estimates, whole.variance[0]])


@pytest.mark.parametrize(
    "function",
    [rstep.ols_step_both_p, rstep.ols_step_best_subset, rstep.coeftest, rstep.check_collinearity, rstep.TukeyHSD],
)
def test_a_result_prints_the_same_after_pickling(mtcars, function):
    result = function(rstep.aov("mpg ~ factor(cyl) + factor(am)", mtcars))
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_a_models_quantile_plot_has_the_robust_line(mtcars):
    """The slope and the intercept are those of MASS's rlm."""
    rstep.qqPlot(rstep.lm("mpg ~ wt + hp", mtcars), envelope=False, simulate=False)
    np.testing.assert_allclose(np.polyfit(*plt.gca().lines[1].get_data(), 1), [0.89927243, -0.04758208], atol=1e-4)
