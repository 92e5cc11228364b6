"""Classes that rstep does not know. What R prints for them is among the stored references."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import rstep
from rstep import RStepError, anova, confint, drop1, lm, step, summary, update

CARS = rstep.data("mtcars")
FULL = "mpg ~ wt + I(hp ** 2) + drat"
CHOSEN = ["wt", "I(hp^2)"]


def criterion(self, k):
    fit = smf.ols(self.formula, CARS).fit()
    return len(fit.params), -2 * fit.llf + k * len(fit.params)


@dataclass(frozen=True)
class Frozen:
    formula: str
    path: str = "its own"
    nobs: int = 32
    extractAIC = criterion

    def update(self, formula):
        return replace(self, formula=formula)


class Tuple(NamedTuple):
    formula: str
    nobs: int = 32
    extractAIC = criterion

    def update(self, formula):
        return Tuple(formula)


@pytest.mark.parametrize("kind", [Frozen, Tuple])
@pytest.mark.parametrize("search", [step, rstep.stepAIC, rstep.step_p])
def test_the_result_is_of_the_users_class_and_the_start_is_untouched(kind, search):
    start = kind("mpg ~ wt + I(hp ** 2) + gear")
    result = search(start, trace=0)
    assert isinstance(result, kind) and not hasattr(start, "anova")
    assert rstep.labels(result) == CHOSEN and result.anova.Step.tolist() == ["", "- gear"]
    assert "**2" in result.formula  # To patsy, ^ is another operator.


def test_a_name_of_the_class_is_not_overwritten():
    result = step(step(Frozen("mpg ~ wt + gear"), trace=0), trace=0)
    assert result.path == "its own" and len(result.anova) == 1


def test_the_result_has_the_path_of_its_latest_search():
    first = step(Tuple("mpg ~ wt + gear"), trace=0)
    assert first.path.Step.tolist() == ["", "- gear"]
    assert step(first, trace=0).path.Step.tolist() == [""]


def test_update_takes_a_dot():
    assert update(Frozen(FULL), ". ~ . - drat") == Frozen("mpg ~ wt + I(hp**2)")


def test_a_broken_protocol_is_named():
    with pytest.raises(RStepError, match="needs ‘update’, ‘extractAIC’"):
        step(type("Half", (), {"formula": FULL, "nobs": 3})())
    with pytest.raises(RStepError, match="must return a new fit"):
        drop1(type("InPlace", (Frozen,), {"update": lambda self, formula: self})(FULL))
    with pytest.raises(RStepError, match="must return the degrees of freedom and the criterion"):
        drop1(type("Short", (Frozen,), {"extractAIC": lambda self, k: 1.0})(FULL))
    with pytest.raises(RStepError, match="'scale' does not enter"):
        drop1(Frozen(FULL), scale=2)
    with pytest.raises(RStepError, match="no 'summary' method for a Frozen"):
        summary(Frozen(FULL))


def test_a_subclass_keeps_its_class_and_its_criterion():
    class Harsh(rstep.LinearModel):
        def extractAIC(self, k=2):
            return super().extractAIC(10 * k)

    fit = lm("mpg ~ wt + hp + qsec", CARS)
    result = step(Harsh(fit.request, fit.model_terms, fit.observations), trace=0)
    assert type(result) is Harsh and summary(result).sigma == rstep.sigma(result)
    assert result.formula == step(fit, k=20, trace=0).formula != step(fit, trace=0).formula


def test_a_new_model_class_gets_no_tests_that_assume_least_squares():
    class Mean(rstep.Model):
        nobs, coefficients = 32, pd.Series({"(Intercept)": 1.0})

        def vcov(self, complete=True):
            return pd.DataFrame([[4.0]])

        def log_likelihood(self):
            return -1.0, 1

    fit = lm("mpg ~ wt", CARS)
    model = Mean(fit.request, fit.model_terms, fit.observations)
    np.testing.assert_allclose(confint(model).iloc[0], 1 + 2 * np.array([-1.959964, 1.959964]))
    for generic in (anova, rstep.Anova, rstep.hatvalues, rstep.vif, rstep.sigma):
        with pytest.raises(RStepError, match=f"no '{generic.__name__}' method for a Mean"):
            generic(model)


@pytest.mark.parametrize("fit", [lm("mpg ~ wt", CARS), rstep.glm_nb("hp ~ wt", CARS), lm("cbind(mpg, hp) ~ wt", CARS)])
def test_dir_lists_what_is_for_users(fit):
    names = [name for name in dir(fit) if not name.startswith("__")]
    assert all(hasattr(fit, name) for name in names) and {"coefficients", "summary"} <= set(names)
    assert not {"request", "observations", "solution", "fitter"} & set(names)
