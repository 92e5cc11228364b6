"""A formula and a search as a scikit-learn estimator."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import rstep
from rstep import DataWarning, RStepError, SelectionClassifier, SelectionRegressor


@pytest.fixture
def people():
    random = np.random.default_rng(1)
    X = pd.DataFrame({"age": random.normal(size=90), "noise": random.normal(size=90)})
    X["home town"] = random.choice(["a", "b", "c"], 90)
    X["size"], X["owner"] = pd.Categorical(random.choice(["s", "l"], 90)), random.random(90) < 0.5
    return X, X.age + 2 * (X["home town"] == "c") + X.owner + random.normal(size=90)


@pytest.mark.filterwarnings("ignore::rstep.RStepWarning", "ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [SelectionRegressor, SelectionClassifier])
def test_scikit_learns_checks_pass(kind):
    results = check_estimator(kind(), on_fail=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


def test_it_predicts_with_the_model_that_step_chooses(people):
    X, y = people
    own = rstep.step(rstep.lm("y ~ .", X.assign(y=y)), trace=0)
    found = SelectionRegressor("y ~ .").fit(X.assign(y=y), y)
    assert "home town" in found.selected_ and found.selected_ == list(rstep.selected(own))
    np.testing.assert_allclose(found.predict(X.assign(y=0)), own.fitted_values)
    classes = np.where(y > 1, "yes", "no")
    own = rstep.step(rstep.glm("y > 1 ~ .", "binomial", X.assign(y=y)), trace=0)
    np.testing.assert_allclose(SelectionClassifier().fit(X, classes).predict_proba(X)[:, 1], own.fitted_values)


def test_the_lasso_predicts_with_its_shrunken_coefficients(people):
    X, y = people
    found = SelectionRegressor(search=rstep.glmnet, arguments={"s": 0.2}).fit(X, y)
    np.testing.assert_allclose(found.predict(X), rstep.glmnet("y ~ .", X.assign(y=y)).predict(X, 0.2).iloc[:, 0])


def test_gaps_are_filled_from_the_training_rows_or_left_out(people):
    X, y = people
    holed = X.assign(**{name: X[name].mask(X.index % 15 == place) for place, name in enumerate(X)})
    before, found = holed.copy(), SelectionRegressor().fit(holed, y)
    typical = {"age": holed.age.quantile(interpolation="lower"), "home town": holed["home town"].mode()[0]}
    np.testing.assert_allclose(found.predict(holed[:3]), found.predict(holed[:3].fillna(typical)))
    assert np.isfinite(found.predict(holed)).all() and np.isfinite(found.predict(holed[2:3])).all()
    with pytest.warns(DataWarning, match="new levels ‘z’"):
        assert found.predict(holed[2:3].assign(**{"home town": "z"})) == found.predict(holed[2:3])
    pd.testing.assert_frame_equal(holed, before)
    omitting = SelectionRegressor("~ age", gaps="omit").fit(holed, y)
    assert omitting.result_.nobs == 84 and np.isnan(omitting.predict(holed)).sum() == 6


@pytest.mark.filterwarnings("ignore::rstep.FitWarning")
def test_a_grid_search_is_saved_and_loaded(people, tmp_path):
    X, y = people
    X = X.assign(age=X.age.mask(X.index % 15 == 0))
    grid = {"formula": ["~ noise", "~ ."], "search": [rstep.step, rstep.bestglm, None]}
    best = GridSearchCV(SelectionClassifier(), grid, cv=2, scoring="roc_auc", error_score="raise").fit(X, y > 1)
    joblib.dump(best, tmp_path / "saved")
    assert best.best_params_["formula"] == "~ ."
    np.testing.assert_array_equal(joblib.load(tmp_path / "saved").predict_proba(X), best.predict_proba(X))


def test_a_transformed_response_is_refused(people):
    with pytest.raises(RStepError, match="TransformedTargetRegressor"):
        SelectionRegressor("log(y) ~ .").fit(*people)
