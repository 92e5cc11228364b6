"""A Series is never paired by position against its labels, and positions are never shifted."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rstep
from rstep import DataError, RDifferenceWarning, RStepError, coef, glmnet, lm, sample, set_seed

CARS = rstep.data("mtcars").reset_index(drop=True)
SHUFFLED = CARS.sample(frac=1, random_state=0)
X, Y, FOLDS = SHUFFLED[["wt", "qsec"]], SHUFFLED.mpg, pd.Series(np.repeat([1, 2, 3, 4], 8))


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("foldid", lambda rows: rstep.cv_glmnet(X, Y, foldid=rows)),
        ("fold", lambda rows: rstep.cv_ncvreg(X, Y, fold=rows)),
        ("foldid", lambda rows: rstep.cv_select(rstep.step, lm("mpg ~ wt", SHUFFLED), foldid=rows)),
        ("newoffset", lambda rows: glmnet(X, Y, offset=SHUFFLED.drat).predict(X, s=1, newoffset=rows)),
        ("y", lambda rows: rstep.StepwiseSelector().fit(X, rows)),
        ("prob", lambda rows: sample(Y, 3, prob=rows)),
    ],
)
def test_values_for_rows_in_another_order_are_refused(name, call):
    with pytest.raises(RStepError, match=f"index of .{name}. differs"):
        call(FOLDS)
    call(FOLDS[SHUFFLED.index])


@pytest.mark.parametrize(
    ("values", "call"),
    [
        ([1, 0], lambda given: coef(glmnet(X, Y, penalty_factor=given), s=3)),
        ([-1, -9], lambda given: coef(glmnet(X, Y, lower_limits=given), s=0.1)),
        ([9, 0.1], lambda given: coef(glmnet(X, Y, upper_limits=given), s=0.1)),
        ([1, 0], lambda given: rstep.ncvreg(X, Y, penalty_factor=given).beta),
        ([False, True], lambda given: rstep.regsubsets(X, Y, force_in=given).summary().which.columns == "wt"),
        ([False, True], lambda given: rstep.confint(lm("mpg ~ wt + qsec - 1", CARS), given)),
    ],
)
def test_values_for_columns_go_by_their_labels(values, call):
    labelled = pd.Series(values, ["wt", "qsec"])
    for same in (labelled, labelled.reset_index(drop=True)):
        assert_allclose(call(same), call(values))
    with pytest.warns(RDifferenceWarning, match="by its labels"):
        assert_allclose(call(labelled[::-1]), call(values))
    with pytest.raises(RStepError, match="has the labels ‘wt’, ‘hp’"):
        call(labelled.set_axis(["wt", "hp"]))


def one_lower(rows):
    rows -= 1
    return rows


@pytest.mark.parametrize(
    "subset",
    [
        lambda: np.flatnonzero(CARS.cyl == 8),
        lambda: [1, 5, 9],
        lambda: range(1, 20),
        lambda: [-1, -2],
        lambda: pd.Series([3.0, 4.0, 9.0]),
        lambda: sample(32, 20) - 1,
        lambda: one_lower(sample(32, 20)),
        lambda: sample(range(32), 20),
        lambda: sample(np.arange(32), 20),
    ],
)
def test_plain_numbers_in_subset_are_refused(subset):
    with pytest.raises(DataError, match=r"'subset' holds plain numbers.*data.index\[positions\]"):
        lm("mpg ~ wt", CARS, subset=subset())


@pytest.mark.parametrize("population", [32, range(1, 33), list(range(1, 33))])
def test_what_sample_draws_counts_from_one(population):
    set_seed(1)
    train = sample(population, 20)
    rows = np.asarray(train) - 1  # noqa: F841
    for subset in (train, np.sort(train), "rows + 1", CARS.index[train - 1]):
        assert sorted(lm("mpg ~ wt", CARS, subset=subset).residuals.index) == sorted(train - 1)
    assert lm("mpg ~ wt", CARS, subset=-train).residuals.index.equals(CARS.index.drop(train - 1))
