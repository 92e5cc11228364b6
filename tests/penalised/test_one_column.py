"""A result of one column combines with a vector by row, or refuses."""

import operator
import pickle

import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import DataError, coef, cv_glmnet, glmnet, lm, ncvreg, predict
from rstep import base as R

CARS = rstep.data("mtcars")
Y, X = CARS.mpg, CARS[["wt", "hp"]]
LASSO = glmnet(X, Y)
OPERATORS = "add sub mul truediv floordiv mod pow eq ne lt le gt ge"
FUNCTIONS = [*(getattr(operator, name) for name in OPERATORS.split()), np.subtract, np.maximum, np.hypot, np.isclose]
COLUMNS = {
    "glmnet": lambda: predict(LASSO, X, s=1),
    "cv_glmnet": lambda: predict(cv_glmnet("mpg ~ wt + hp", CARS, foldid=[1, 2, 3, 4] * 8), CARS),
    "unlabelled": lambda: predict(LASSO, X.to_numpy(), s=1),
    "terms": lambda: predict(lm("mpg ~ wt", CARS), type="terms") + 20,
    "derived": lambda: np.log(predict(LASSO, X, s=1) * 2).round(2),
    "base": lambda: R.sqrt(predict(LASSO, X, s=1)),
    "pickled": lambda: pickle.loads(pickle.dumps(predict(LASSO, X, s=1) * 2)),
}


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("vector", [Y, Y.to_numpy(), Y.tolist()], ids=["Series", "array", "list"])
def test_operators_and_ufuncs_go_by_row(kind, vector):
    column = COLUMNS[kind]()
    values = column.iloc[:, 0].to_numpy()
    for function in FUNCTIONS:
        np.testing.assert_allclose(function(vector, column), function(Y.to_numpy(), values), strict=True)
        np.testing.assert_allclose(function(column, vector), function(values, Y.to_numpy()), strict=True)
    assert (Y - column).index.equals(Y.index)


def test_other_ways_to_combine():
    column, other = predict(LASSO, X, s=1), predict(LASSO, X, s=2)
    values = column.iloc[:, 0]
    np.testing.assert_array_equal(column.sub(Y), values - Y, strict=True)
    np.testing.assert_array_equal(np.where(column > 20, Y, 0), np.where(values > 20, Y, 0), strict=True)
    np.testing.assert_array_equal((column > 20) & (Y > 20), (values > 20) & (Y > 20), strict=True)
    np.testing.assert_array_equal((column - other).iloc[:, 0], values - other.iloc[:, 0])
    np.testing.assert_array_equal((CARS[["mpg"]] - column).iloc[:, 0], Y - values)
    np.testing.assert_allclose((column - column.mean()).iloc[:, 0], values - values.mean())
    np.testing.assert_allclose(np.mean(column), values.mean())
    column -= Y
    np.testing.assert_array_equal(column, predict(LASSO, X, s=1).iloc[:, 0] - Y)


def test_coefficients_classes_and_whole_paths():
    np.testing.assert_allclose(coef(LASSO, s=0, exact=True) - coef(lm("mpg ~ wt + hp", CARS)), 0, atol=0.01)
    gears = CARS.am.map({0: "automatic", 1: "manual"})
    classes = predict(glmnet(X, gears, family="binomial"), X, s=0.05, type="class")
    assert (gears == classes).equals(gears == classes.iloc[:, 0])
    for path in (predict(LASSO, X), predict(ncvreg(X, Y), X)):
        np.testing.assert_array_equal(Y - path, Y.to_numpy()[:, None] - path.to_numpy())
    assert isinstance(Y - predict(ncvreg(X, Y), X, lambda_=1), pd.Series)


@pytest.mark.parametrize(
    ("vector", "message"), [(Y[::-1], "reindex"), (Y[:5], "each row"), (Y.to_numpy()[:5], "each row")]
)
def test_rows_that_disagree_are_refused(vector, message):
    with pytest.raises(DataError, match=message):
        vector - predict(LASSO, X, s=1)


def test_counted_rows_are_not_paired_with_shuffled_labels():
    with pytest.raises(DataError, match="by position"):
        Y.reset_index(drop=True)[::-1] - predict(LASSO, X[::-1].to_numpy(), s=1)


@pytest.mark.parametrize("dtype", [int, float, bool, "Int64", "category"])
def test_predicted_classes_equal_a_response_of_numbers(dtype):
    """The classes are text, and in R both "1" == 1 and "TRUE" == TRUE hold."""
    y = CARS.am.astype(dtype)
    fit = glmnet(X, y, family="binomial")
    hits = (predict(fit, X, s=[0.05, 0.2]).to_numpy() > 0) == CARS[["am"]].to_numpy()
    classes = predict(fit, X, s=0.05, type="class")
    for response in (y, y.to_numpy(), y.tolist(), y.to_frame()):
        for found in (classes == response, ~(classes != response), classes.eq(response)):
            np.testing.assert_array_equal(np.ravel(found), hits[:, 0])
    np.testing.assert_array_equal(y == classes, hits[:, 0])
    np.testing.assert_array_equal(y.to_numpy() == classes, hits[:, 0])
    np.testing.assert_array_equal(y == predict(fit, X, s=[0.05, 0.2], type="class"), hits)
