"""Where the checks on a fit depart from R, draw, or refuse."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rstep
from rstep import RDifferenceWarning, RStepError, boxcox, coef, glmnet, lm

cars = rstep.data("mtcars")


@pytest.mark.parametrize("extra", [{"weights": "carb - 1"}, {"offset": "qsec / 10"}])
def test_boxcox_follows_the_likelihood_of_the_model_as_fitted(extra):
    powers, used = [-1, 0.5, 2], cars[cars.carb > 1] if "weights" in extra else cars
    fits = [lm("(mpg^p - 1)/p ~ wt", used, env={"p": p}, **extra) for p in powers]
    direct = [rstep.logLik(fit) + (p - 1) * np.log(used.mpg).sum() for fit, p in zip(fits, powers, strict=True)]
    with pytest.warns(RDifferenceWarning):
        found = boxcox(lm("mpg ~ wt", cars, **extra), powers, plotit=False)
    np.testing.assert_allclose(np.diff(found.y), np.diff(direct))


def test_boxcox_marks_the_interval_and_the_best_power():
    found = boxcox("mpg ~ wt", data=cars, ax=Figure().subplots())
    low, high, best = (line.get_xdata()[0] for line in found.ax.lines[2:])
    assert best == found.x[found.y.idxmax()]
    ends = boxcox("mpg ~ wt", [low, high], False, data=cars).y
    np.testing.assert_allclose(found.y.max() - ends, 1.9207, atol=0.005)


def test_what_boxcox_refuses():
    with pytest.raises(RStepError, match="fit it with lm"):
        boxcox(rstep.glm("carb ~ wt", rstep.poisson, cars))
    with pytest.raises(RStepError, match="goes with a formula"):
        boxcox(lm("mpg ~ wt", cars), data=cars)


@pytest.mark.parametrize("name", ["x", "y", "weights", "penalty_factor"])
def test_an_exact_fit_refuses_other_data(name):
    given = {"x": cars[["wt", "hp"]], "y": cars.mpg, "weights": cars.carb, "penalty_factor": np.array([1, 2])}
    with pytest.raises(RStepError, match=f"'{name}' is not what the fit was given"):
        coef(glmnet(**given), s=0.3, exact=True, **{name: given[name] + 1})


def test_the_dotted_name_outranks_its_python_spelling():
    fit = lm("mpg ~ a.b", cars, env={"a.b": cars.wt, "a_b": cars.hp})
    np.testing.assert_allclose(coef(fit), coef(lm("mpg ~ wt", cars)))


def test_a_mask_of_columns_in_another_order_is_refused():
    variables = {"x": cars[["wt", "hp"]], "best": pd.Series({"hp": True, "wt": False})}
    with pytest.raises(RStepError, match="index of ‘best’ differs"):
        lm("mpg ~ x[, best]", cars, env=variables)


def test_results_survive_pickling():
    fit = lm("mpg ~ wt + I(2 * wt)", cars)
    measures = rstep.influence_measures(fit)
    for result in (measures, measures.summary(), rstep.alias(fit), fit.model):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
