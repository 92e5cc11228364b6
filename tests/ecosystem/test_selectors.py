"""tests_r_reference holds the selectors' choices against R's."""

import pickle

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

import rstep
from rstep import BestSubsetSelector, RStepError, StepwiseSelector

SELECTORS = StepwiseSelector(), StepwiseSelector("forward"), BestSubsetSelector(), BestSubsetSelector(1)
CHECKS = [pair for selector in SELECTORS for pair in estimator_checks_generator(selector)]
BOTH = pytest.mark.parametrize("selector", [StepwiseSelector, BestSubsetSelector])


@pytest.fixture
def x(mtcars):
    return mtcars[["wt", "qsec", "drat", "disp", "am"]]


# The checks' data are noise, or classes that lie far apart.
@pytest.mark.filterwarnings("ignore::rstep.FitWarning", "ignore:No features were selected")
@pytest.mark.parametrize(("estimator", "check"), CHECKS, ids=lambda part: getattr(part, "func", type(part)).__name__)
def test_estimator_checks(estimator, check):
    check(estimator)


@BOTH
def test_a_regression_pipeline_predicts_as_the_chosen_model(selector, x, mtcars):
    pipeline = make_pipeline(selector(), LinearRegression()).fit(x, mtcars.mpg)
    assert list(pipeline[:-1].get_feature_names_out()) == ["wt", "qsec", "am"]
    np.testing.assert_allclose(pipeline.predict(x), rstep.fitted(rstep.lm("mpg ~ wt + qsec + am", mtcars)))
    np.testing.assert_allclose(pickle.loads(pickle.dumps(pipeline))[0].model_.predict(x), pipeline.predict(x))


@pytest.mark.parametrize(
    ("selector", "grid"),
    [(StepwiseSelector(), {"criterion": ["AIC", "BIC", 3]}), (BestSubsetSelector(), {"n_features_to_select": [1, 2]})],
)
def test_a_grid_search_for_two_classes(selector, grid):
    random = np.random.default_rng(1)
    x = random.normal(size=(300, 5))
    y = np.where(2 * x[:, 1] - 2 * x[:, 3] + random.logistic(size=300) > 0, "yes", "no")
    pipeline = make_pipeline(StandardScaler(), selector, LogisticRegression())
    grid = {f"{pipeline.steps[1][0]}__{name}": values for name, values in grid.items()}
    best = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(x, y).best_estimator_[1]
    assert best.support_[[1, 3]].all() and not best.support_.all()
    assert best.model_.family.family == "binomial" and best.model_.coefficients["x1"] > 0


@BOTH
@pytest.mark.parametrize("names", [["y", "a b", ".", "y.", "log(x)"], ["x`y", "", "TRUE", "a + b", "(Intercept)"]])
def test_odd_names_and_pandas_output(selector, names, x, mtcars):
    x = x.set_axis(names, axis=1)
    assert selector().set_output(transform="pandas").fit_transform(x, mtcars.mpg).equals(x.iloc[:, [0, 1, 4]])


@BOTH
@pytest.mark.parametrize("target", ["mpg", "vs"])
def test_copies_and_constants_are_not_kept(selector, target, mtcars):
    x = mtcars[["wt"]].assign(constant=1.0, copy=2 * mtcars.wt, drat=mtcars.drat)
    assert list(selector().fit(x, mtcars[target]).get_feature_names_out()) in (["wt"], ["copy"])


@BOTH
def test_nothing_may_be_chosen_and_nothing_is_printed(selector, mtcars, capsys):
    assert not selector().fit(mtcars[["qsec"]], mtcars.am).support_.any()
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("selector", "target", "cause"),
    [
        (StepwiseSelector(), lambda m: m.cyl.astype(str), "3 classes"),
        (StepwiseSelector(), lambda m: m.cyl * 0, "only one class or value"),
        (StepwiseSelector("sideways"), lambda m: m.mpg, "'direction'"),
        (StepwiseSelector(criterion="Cp"), lambda m: m.mpg, "'criterion'"),
        (StepwiseSelector(criterion=-1), lambda m: m.mpg, "'criterion'"),
        (StepwiseSelector(family="quasipoisson"), lambda m: m.carb, "no likelihood"),
        (BestSubsetSelector(6), lambda m: m.mpg, "from 1 to 5"),
        (BestSubsetSelector(3, nvmax=2), lambda m: m.mpg, "from 1 to 2"),
        (BestSubsetSelector(criterion="Cp"), lambda m: m.vs, "for least squares"),
        (BestSubsetSelector(method="forward"), lambda m: m.vs, "for least squares"),
    ],
)
def test_bad_input(selector, target, cause, x, mtcars):
    with pytest.raises(RStepError, match=cause):
        selector.fit(x, target(mtcars))


def test_more_columns_than_rows():
    random = np.random.default_rng(2)
    x = random.normal(size=(15, 20))
    y = 5 * x[:, 7] + random.normal(size=15)
    for selector in (StepwiseSelector(), BestSubsetSelector()):
        with pytest.raises(RStepError, match="perfectly"):
            selector.fit(x, y)
    with pytest.raises(RStepError, match="Cp is not defined"):
        BestSubsetSelector(criterion="Cp", nvmax=2).fit(x, y)
    for selector in (StepwiseSelector("forward", steps=1), BestSubsetSelector(1)):
        assert list(selector.fit(x, y).get_support(indices=True)) == [7]


@pytest.mark.parametrize("target", ["mpg", "vs"])
def test_a_size_past_the_rank_is_refused(target, mtcars):
    with pytest.raises(RStepError, match="vary independently"):
        BestSubsetSelector(2).fit(mtcars[["wt"]].assign(copy=2 * mtcars.wt), mtcars[target])
