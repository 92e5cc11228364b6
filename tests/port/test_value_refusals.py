"""Where R's answer depends on something that rstep lacks, a function that ports call says so."""

import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import RStepError
from rstep import base as R
from rstep.base import dplyr

CARS = rstep.data("mtcars")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rstep.rpois(2, [1, np.inf]), "from 0"),
        (lambda: rstep.rbinom(1, 1.5, 0.5), "whole number"),
        (lambda: R.eigen(np.array([[1, 2], [3, 4]])), "symmetric"),
        (lambda: R.chol(np.array([[1, 2], [2, 1]])), "positive definite"),
        (lambda: R.kappa(np.eye(2)), "exact=True"),
        (lambda: R.max_col(np.eye(2)), "at random"),
        (lambda: R.all_equal({"a": 1}, {"a": 1}), "vectors and matrices"),
        (lambda: R.all_equal(np.eye(2), [1, 0, 0, 1]), "dimensions"),
        (lambda: R.all_equal(1, "1"), "convert them"),
        (lambda: R.p_adjust([0.1], "hommel"), "method"),
        (lambda: R.array(0, [2, 2, 2]), "two dimensions"),
        (lambda: R.attr(np.eye(2), "scaled:center"), "keeps no attribute"),
        (lambda: R.kable(CARS, "html"), "format"),
        (lambda: R.match_arg("me", ["mean", "median"]), "should be one of"),
        (lambda: R.plus(R.by(CARS["mpg"], CARS["am"], R.mean), 1), "vector or matrix"),
        (lambda: R.rbind(pd.DataFrame(), [1, 2], [3, 4]), "give the columns their names"),
        (lambda: R.as_data_frame(R.rbind({"a": 1, "b": "x"})), "columns that are lists"),
        (lambda: R.hist([1, 9], [2, 5, 10]), "not counted"),
        (lambda: R.hist(["a", "b"]), "must be numeric"),
        (lambda: rstep.aov(rstep.lm("mpg ~ wt", CARS), weights="hp"), "a fit alone"),
        (lambda: R.names(rstep.lm("mpg ~ 1", CARS)), "other parts"),
        (lambda: R.faraway_vif(np.array([[1, 2], [2, 4], [3, 6]])), "depend on each other"),
        (lambda: rstep.bptest(rstep.lm("mpg ~ wt", CARS, weights="hp")), "without weights"),
        (lambda: rstep.ncvTest(rstep.glm("am ~ wt", rstep.binomial, CARS)), "linear model"),
        (lambda: dplyr.tibble(a=[1, 2], b=[1, 2, 3, 4]), "size"),
    ],
)
def test_it_refuses_with_the_reason(call, message):
    with pytest.raises(RStepError, match=message):
        call()


def test_a_changed_best_model_shows_its_own_call():
    best = rstep.bestglm(CARS[["wt", "qsec", "drat", "mpg"]]).BestModel
    assert best.call.startswith("lm(formula = y ~ ., ")
    assert rstep.update(best, "~ . - qsec").call.startswith("lm(formula = mpg ~ wt, ")
    assert rstep.update(best, data=CARS).call == "lm(formula = mpg ~ wt + qsec, data = CARS)"


@pytest.mark.parametrize(
    ("data", "statistic", "message"),
    [([], len, "one row"), ([1, 2, 3], "mean", "a function"), (np.arange(9), lambda x, i: np.unique(i), "a resample")],
)
def test_boot_refuses_what_it_cannot_resample(data, statistic, message):
    with pytest.raises(RStepError, match=message):
        R.boot(data, statistic, 5)
