"""`cv_select` takes its cost over all held-out rows together."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rstep import DataError, FitWarning, binomial, cv_select, data, glm, lm, predict, regsubsets, step

CARS, FOLDS = data("mtcars"), np.arange(32) % 5 + 1


def root_mean_square(y, yhat):
    return np.sqrt(np.mean((y - yhat) ** 2))


def test_an_auc_needs_no_fold_to_have_both_classes():
    random = np.random.default_rng(1)
    d = pd.DataFrame({"x": random.normal(size=100)})
    d["y"] = (d.x + random.normal(size=100) > 1.5).astype(int)
    fold, held_out = np.arange(100) % 20 + 1, np.empty(100)
    for k in range(1, 21):
        chosen = step(glm("y ~ x", binomial, d[fold != k]), trace=0)
        held_out[fold == k] = predict(chosen, d[fold == k], type="response")
    found = cv_select(step, glm("y ~ x", binomial, d), foldid=fold, cost=roc_auc_score)
    assert found.error == pytest.approx(roc_auc_score(d.y, held_out))
    without = np.array([roc_auc_score(d.y[fold != k], held_out[fold != k]) for k in range(1, 21)])
    assert found.se == pytest.approx(np.sqrt(19 * without.var()))


@pytest.mark.parametrize("search", [(step, lm("mpg ~ wt + hp", CARS)), (regsubsets, "mpg ~ wt + hp + qsec", CARS)])
def test_a_root_is_taken_once(search):
    squares = cv_select(*search, foldid=FOLDS).error
    np.testing.assert_allclose(cv_select(*search, foldid=FOLDS, cost=root_mean_square).error, np.sqrt(squares))


def test_an_undefined_cost_is_reported():
    fit = lm("mpg ~ wt", CARS)
    with pytest.raises(DataError, match="NaN for the held-out rows"):
        cv_select(step, fit, foldid=FOLDS, cost=lambda y, yhat: np.nan)
    with pytest.warns(FitWarning, match="'se' is NaN"):
        found = cv_select(step, fit, foldid=FOLDS, cost=lambda y, yhat: 1 / int((y > 33).sum()))
    assert found.error == 1
