"""All searches name their choice, predict from it, and spell their criteria alike."""

import numpy as np
import pytest

import rstep
from rstep import all_subsets, bestglm, dredge, leaps, lm, predict, refit, regsubsets, selected, step

CARS = rstep.data("mtcars")[["wt", "qsec", "drat", "hp", "mpg"]].rename(
    columns={"wt": "kerb `weight`", "qsec": "1/4 s"}
)
X, Y, FIT = CARS.iloc[:, :-1], CARS.mpg, lm("mpg ~ .", CARS)
SUBSETS = {
    "regsubsets": lambda: regsubsets("mpg ~ .", CARS),
    "regsubsets of a matrix": lambda: regsubsets(X, Y, nbest=2),
    "leaps": lambda: leaps(X, Y),
    "all_subsets": lambda: all_subsets(FIT),
    "bestglm": lambda: bestglm(CARS),
}
OTHERS = {
    "step": lambda: step(FIT, trace=0),
    "step_p": lambda: rstep.step_p(FIT, trace=0),
    "dredge": lambda: dredge(FIT),
    "stability": lambda: rstep.stability(step, FIT, B=2),
    "cv_glmnet": lambda: rstep.cv_glmnet("mpg ~ .", CARS, foldid=[1, 2, 3, 4] * 8),
    "cv_ncvreg": lambda: rstep.cv_ncvreg("mpg ~ .", CARS, fold=[1, 2, 3, 4] * 8),
    "selector": lambda: rstep.StepwiseSelector().fit(X, Y),
}


@pytest.mark.parametrize("search", SUBSETS | OTHERS)
def test_selected_names_index_the_data(search):
    assert "kerb `weight`" in CARS[selected((SUBSETS | OTHERS)[search]())]


def test_a_call_keeps_its_backticks():
    assert selected(lm("mpg ~ log(`1/4 s`) + `1/4 s`:hp", CARS)) == ["log(`1/4 s`)", "1/4 s:hp"]


@pytest.mark.parametrize("search", SUBSETS)
def test_predict_defaults_to_the_selected_model(search):
    found = SUBSETS[search]()
    np.testing.assert_allclose(predict(found, X[:5]), predict(refit(found), X[:5]))
    if search != "bestglm":
        np.testing.assert_allclose(predict(found, X[:5], id="adjR2"), predict(refit(found, "adjR2"), X[:5]))


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_criteria_have_one_spelling(case):
    searches = [SUBSETS[name]() for name in ("regsubsets", "leaps", "all_subsets")]
    for name in ("BIC", "Cp", "adjR2"):
        selector = rstep.BestSubsetSelector(criterion=case(name)).fit(X, Y)
        for names in (selected(selector), *(selected(search, case(name)) for search in searches)):
            assert names == selected(searches[2], name)
    for name in ("AIC", "BIC"):
        for found in (bestglm(CARS, IC=case(name)), dredge(FIT, rank=case(name))):
            assert sorted(selected(found)) == sorted(selected(searches[2], name))
        assert selected(rstep.StepwiseSelector(criterion=case(name)).fit(X, Y))
    assert list(leaps(X, Y, method=case("adjR2")))[-1] == "adjr2"
    assert "AICc" in dredge(FIT, rank=case("AICc")).columns
    for found in (searches[0], searches[0].summary()):
        assert found.plot(scale=case("adjR2")).get_ylabel() == "adjr2"
    assert searches[2].plot(case("adjR2")).get_ylabel() == "adjR2"


def test_a_function_of_the_users_outranks_another_spelling():
    def aic(fit):
        return -rstep.AIC(fit)

    assert selected(dredge(FIT, rank="aic")) == selected(dredge(FIT, rank=aic)) != selected(dredge(FIT, rank="AIC"))
