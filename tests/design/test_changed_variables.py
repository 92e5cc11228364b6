"""`predict` keeps the fit's value of a variable, and warns where R, which reads it again, gives other numbers."""

import warnings

import dask.dataframe as dd
import numpy as np
import pytest

import rstep
from rstep import RDifferenceWarning, lm, predict

CARS = rstep.data("mtcars")
TERMS = "I(wt^deg) + qsec"
FITS = {
    "lm": lambda env: lm(f"mpg ~ {TERMS}", CARS, env=env),
    "several responses": lambda env: lm(f"cbind(mpg, hp) ~ {TERMS}", CARS, env=env),
    "offset": lambda env: lm("mpg ~ wt", CARS, offset="qsec * deg", env=env),
    "within a basis": lambda env: lm("mpg ~ poly(wt^deg, 2)", CARS, env=env),
    "glm": lambda env: rstep.glm(f"carb ~ {TERMS}", rstep.poisson, CARS, env=env),
    "glm_nb": lambda env: rstep.glm_nb(f"hp ~ {TERMS}", CARS, env=env),
    "polr": lambda env: rstep.polr("factor(gear) ~ I(drat^deg)", CARS, env=env),
    "multinom": lambda env: rstep.multinom("factor(gear) ~ I(wt^deg)", CARS, trace=False, env=env),
    "coxph": lambda env: rstep.coxph(f"Surv(mpg, am) ~ {TERMS}", CARS, env=env),
    "step": lambda env: rstep.step(lm("mpg ~ 1", CARS), f"~ {TERMS}", trace=0, env=env),
    "regsubsets": lambda env: rstep.regsubsets(f"mpg ~ {TERMS}", CARS, env=env),
    "glmnet": lambda env: rstep.glmnet(f"mpg ~ {TERMS}", CARS, env=env),
    "ncvreg": lambda env: rstep.ncvreg(f"mpg ~ {TERMS}", CARS, env=env),
    "all_subsets": lambda env: rstep.all_subsets(FITS["lm"](env)),
    "model_avg": lambda env: rstep.model_avg(rstep.dredge(FITS["lm"](env)), fit=True),
}


def quietly(fit, *arguments, **keywords):
    with warnings.catch_warnings(action="error"):
        return predict(fit, *arguments, **keywords)


def changed():
    return pytest.warns(RDifferenceWarning, match="‘deg’ has changed")


@pytest.mark.parametrize("kind", FITS)
def test_every_class_and_search_says_so(kind):
    fit = FITS[kind](env := {"deg": 2})
    before = quietly(fit, CARS[:3])
    env["deg"] = 3
    with changed() as said:
        assert predict(fit, CARS[:3]).equals(before)
    assert len(said) == 1


def test_the_name_is_that_of_the_function_that_fitted():
    deg = 2
    fit = lm("mpg ~ I(wt^deg)", CARS)

    def inner(deg):
        return predict(fit, CARS)

    with warnings.catch_warnings(action="error"):
        inner(5)
    deg += 1
    for call in (lambda: inner(2), lambda: predict(fit, dd.from_pandas(CARS, npartitions=2))):
        with changed():
            call()
    quietly(fit)


def test_a_change_in_place_counts():
    deg = np.array([2.0])
    fit = lm("mpg ~ I(wt^deg)", CARS)
    deg[0] = 3
    with changed():
        predict(fit, CARS)


@pytest.mark.parametrize(
    "formula",
    [
        *(f"mpg ~ {term}" for term in ("ns(wt, deg)", "bs(wt, degree = deg)", "scale(wt, center = deg)")),
        "mpg ~ poly(wt, deg)",  # R stops.
        "mpg ~ pmax(qsec, deg)",
        "I(mpg^deg) ~ wt",
    ],
)
def test_no_warning_where_r_has_no_other_values(formula):
    fit = lm(formula, CARS, env=(env := {"deg": 2}))
    env["deg"] = 3
    quietly(fit, CARS)


def test_a_cox_model_reads_its_own_rows_again():
    env = {"deg": 2}
    fit, kept = (rstep.coxph(f"Surv(mpg, am) ~ {TERMS}", CARS, x=x, env=env) for x in (False, True))
    env["deg"] = 3
    quietly(fit)
    quietly(kept, se_fit=True)
    with changed():
        predict(fit, se_fit=True)
