"""A fitted row is predicted at its fitted value, whichever rows come with it."""

import pickle
import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import DataError, RDifferenceWarning, coef, cv_glm, fitted, glm, lm, model_matrix, predict

quietly = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")


def sample_frame(n=60):
    random = np.random.default_rng(5)
    frame = pd.DataFrame(random.normal(size=(n, 3)), columns=["x", "z", "y"])
    frame["k"] = random.choice([3, 20, 100000], n)
    frame["g"] = random.choice(["b", "B", "a"], n)
    frame["o"] = pd.Categorical(random.choice(["lo", "mid", "hi"], n), ["unused", "lo", "mid", "hi"], ordered=True)
    frame["count"] = random.poisson(3, n)
    return frame


FRAME = sample_frame()
NUMERIC = [
    "I({n} - mean({n}))",
    "I(({n} - min({n})) / sd({n}) + {n})",
    "I(scale({n})^2)",
    "c(scale({n}, center = max({n})))",
    "as.numeric(poly({n}, 1))",
    "as.numeric(ns({n}))",
    "ifelse({n} > mean({n}), {n}, FALSE)",
    "pmin({n}, {n} / length(x))",
    "as.numeric({f})",
    "I(as.integer({f}) * {n})",
]
FACTORS = [
    "cut({n}, 3)",
    "cut({n}, 2, labels = c('l', 'h'))",
    "factor({n} > mean({n}))",
    "factor({f}, labels = 'L')",
    "droplevels({f})",
    "relevel(factor({f}, ordered = FALSE), 2)",
    "interaction({f}, {f}, drop = TRUE)",
    "as.factor(paste({f}, k))",
    "factor(ifelse({n} > 0, 'up', k))",
    "addNA(cut({n}, c(-1, 0, 1)))",
]
NUMERIC_IN_MEMORY = ["I({n} - median({n}))", "poly({n}, 2)[, 2]", "bs({n}, df = 4)[, 1]", "I({n} - x[1])", "cube({n})"]
FACTORS_IN_MEMORY = ["cut({n} + z, quantile({n} + z), include.lowest = TRUE)"]
LEAVES = {"n": ["x", "z"], "f": ["factor(k)", "factor(g)", "o", "relevel(g, 'b')", "C(g, sum)", "ordered(k)"]}


def cube(x):
    return x**3


def expression(random, kind, depth, in_memory):
    if not depth:
        return random.choice(LEAVES[kind])
    shared, more = (NUMERIC, NUMERIC_IN_MEMORY) if kind == "n" else (FACTORS, FACTORS_IN_MEMORY)
    parts = {part: expression(random, part, random.integers(depth), in_memory) for part in "nf"}
    return random.choice(shared + more * in_memory).format(**parts)


def random_terms(random, in_memory=True):
    a, b, c = (expression(random, kind, 3, in_memory) for kind in "nfn")
    return random.choice([f"{a} + {b} + {c}", f"{a}:{b} + x", f"{a} + {b} + offset(sin({c}))"])


def some_rows(random):
    """One row, a few with repeats, and a few whose categories are only their own."""
    yield FRAME.iloc[random.integers(len(FRAME), size=1)]
    yield FRAME.iloc[random.integers(len(FRAME), size=7)]
    yield FRAME.iloc[random.integers(len(FRAME), size=2)].astype({"o": str, "g": "category", "k": float})


@quietly
@pytest.mark.parametrize("seed", range(80))
def test_a_fitted_row_gets_its_fitted_value(seed):
    random = np.random.default_rng(seed)
    terms = random_terms(random)
    fit = lm(f"y ~ {terms}", FRAME, subset="z > -9" if seed % 2 else None)
    for new in some_rows(random):
        np.testing.assert_allclose(predict(fit, new), fitted(fit)[new.index], atol=1e-7, err_msg=terms)
        np.testing.assert_allclose(model_matrix(fit, new), model_matrix(fit).loc[new.index], atol=1e-9, err_msg=terms)


@quietly
@pytest.mark.parametrize("seed", range(12))
def test_so_it_does_with_dask_on_either_side(seed):
    random = np.random.default_rng(seed)
    terms = random_terms(random, in_memory=False)
    whole, lazy = (lm(f"y ~ {terms}", data) for data in (FRAME, dd.from_pandas(FRAME, 3)))
    for new in some_rows(random):
        np.testing.assert_allclose(predict(lazy, new), fitted(whole)[new.index], atol=1e-7, err_msg=terms)
    for fit in (whole, lazy):
        found = predict(fit, dd.from_pandas(FRAME[:5], 3)).compute()
        np.testing.assert_allclose(found, fitted(whole)[:5], atol=1e-7, err_msg=terms)


@quietly
@pytest.mark.parametrize(
    "predictor",
    [
        lambda formula: glm(formula, "poisson", FRAME).predict,
        lambda formula: pickle.loads(pickle.dumps(lm(formula, FRAME))).predict,
        lambda formula: lambda new: rstep.regsubsets(formula, FRAME).predict(new, 4),
        lambda formula: lambda new: rstep.glmnet(formula, FRAME).predict(new, s=0.001),
    ],
)
def test_so_it_does_in_every_kind_of_model(predictor):
    predicted = predictor("count ~ I(scale(x)^2) + cut(z, 3) + as.numeric(factor(k))")
    expected = np.ravel(predicted(FRAME))
    np.testing.assert_allclose(np.ravel(predicted(FRAME[:2])), expected[:2])
    np.testing.assert_allclose(np.ravel(predicted(FRAME.iloc[3])), expected[3:4])


@quietly
def test_a_fit_in_memory_predicts_a_dask_frame_with_what_dask_cannot_learn():
    fit = lm("y ~ I(x - median(x)) + bs(z, df = 5) + cube(x)", FRAME)
    np.testing.assert_allclose(predict(fit, dd.from_pandas(FRAME[:9], 3)).compute(), fitted(fit)[:9])


def centre(x):
    return x - x.mean()


def lagged(x):
    return x.shift(fill_value=0)


def codes(x):
    return pd.factorize(x)[0]


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("rank(x)", "rank needs all rows"),
        ("log(cumsum(k))", "cumsum needs all rows"),
        ("seq_along(x)", "seq_along needs all rows"),
        ("x[60:1]", "indexing"),
        ("I(x * c(1, 2))", r"c\(1, 2\) is recycled"),
        ("I(count %in% k)", "%in% searches"),
        ("factor(k, exclude = z)", "first argument of factor"),
        ("centre(x)", "your function centre"),
        ("lagged(x)", "your function lagged"),
        ("codes(x)", "your function codes"),
    ],
)
def test_what_depends_on_other_rows_is_refused_but_for_the_fitted_data(term, message):
    fit = lm(f"y ~ {term}", FRAME)
    np.testing.assert_allclose(predict(fit, FRAME), fitted(fit))
    with pytest.raises(DataError, match=message):
        predict(fit, FRAME[2:6])
    with pytest.raises(DataError, match=message):
        predict(fit, dd.from_pandas(FRAME[2:6], 2)).compute()


def test_a_dask_frame_is_checked_before_it_is_read():
    with pytest.raises(DataError, match="rank needs all rows"):
        predict(lm("y ~ rank(x)", FRAME), dd.from_pandas(FRAME, 2))
    with pytest.raises(DataError, match="‘x’ not found in 'newdata'"):
        predict(lm("y ~ I(2 * x)", FRAME), dd.from_pandas(FRAME[["z"]], 2))


@pytest.mark.parametrize("name", ["T", "F", "pi", "limit"])
@pytest.mark.parametrize("source", [pd.DataFrame, lambda frame: dd.from_pandas(frame, 2)])
def test_a_missing_column_is_not_taken_for_a_constant(name, source):
    limit = 2  # noqa: F841
    fit = lm(f"y ~ I(x * {name}) + I(z * limit)", source(FRAME.assign(**{name: FRAME.k})))
    with pytest.raises(DataError, match=f"‘{name}’ not found in 'newdata'"):
        predict(fit, FRAME)


def test_a_loose_vector_must_be_in_the_new_data_and_a_loose_number_is_kept():
    loose, power, rates = FRAME.z.to_numpy(), 2, np.arange(60.0) ** 2  # noqa: F841
    fit = lm("y ~ I(x * loose^power) + rates[count + 1]", FRAME)
    with pytest.raises(DataError, match="‘loose’ does not come from 'newdata'"):
        predict(fit, FRAME[::-1])
    with pytest.warns(RDifferenceWarning):
        found = predict(fit, FRAME.assign(loose=loose, power=3)[:4])
    np.testing.assert_allclose(found, fitted(fit)[:4])


@pytest.mark.parametrize(
    ("term", "new", "message"),
    [
        ("as.numeric(factor(k))", {"k": 4}, "new levels ‘4’"),
        ("factor(k, labels = 'L')", {"k": 4}, "new levels ‘4’"),
        ("C(g, sum)", {"g": "c"}, "new levels ‘c’"),
        ("I(o > 'lo')", {"o": "top"}, "new levels ‘top’"),
        ("cut(x, 3)", {"x": 9}, "9 is outside the range"),
        ("as.numeric(k)", {"k": pd.Categorical([20])}, "fitted as numeric"),
        ("x", {"x": True}, "fitted as numeric"),
    ],
)
def test_a_value_that_the_fit_has_no_place_for_is_refused(term, new, message):
    with pytest.raises(DataError, match=message):
        predict(lm(f"y ~ {term}", FRAME), new)


def test_a_new_level_is_allowed_where_only_labels_matter():
    fit = lm("y ~ I(o == 'lo') + I(factor(g) %in% c('a', 'b'))", FRAME)
    assert predict(fit, {"o": "top", "g": "c"}).item() == pytest.approx(coef(fit).iloc[0])


@quietly
@pytest.mark.parametrize("term", ["I(scale(x)^2)", "cut(x, 3)", "relevel(g, 'b')", "interaction(g, k)", "cube(x)"])
def test_missing_and_no_rows_are_predicted_as_such(term):
    fit = lm(f"y ~ {term}", FRAME)
    assert predict(fit, {"x": [None], "g": [None], "k": [3]}).isna().tolist() == [True]
    assert predict(fit, FRAME[:0]).empty


@pytest.mark.parametrize(
    ("term", "rows", "warns"),
    [
        ("I(x - mean(x))", 3, True),
        ("I(scale(x)^2)", 3, True),
        ("base::scale(x)", 3, True),
        ("x + offset(z - max(z))", 1, True),
        ("as.numeric(factor(k))", 1, True),
        ("cut(x, 3, labels = c('l', 'm', 'h'))", 3, True),
        ("I(x - mean(x))", 60, False),
        ("poly(x, 2) + scale(z) + factor(k) + log(count + 1)", 3, False),
        ("cut(x, 3)", 3, False),  # R stops at the new levels.
    ],
)
def test_a_warning_comes_only_where_r_predicts_other_values(term, rows, warns):
    fit = lm(f"y ~ {term}", FRAME)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        np.testing.assert_allclose(predict(fit, FRAME[:rows]), fitted(fit)[:rows])
    assert [warning.category for warning in caught] == [RDifferenceWarning] * warns


def test_one_row_can_be_a_series(mtcars):
    fit = lm("mpg ~ wt + factor(cyl)", mtcars)
    pd.testing.assert_series_equal(pd.Series(predict(fit, mtcars.iloc[2])), pd.Series(fitted(fit)[2:3]))


def test_cross_validation_centres_by_the_training_rows():
    with pytest.warns(RDifferenceWarning):
        found = cv_glm(FRAME, glm("y ~ I(x - mean(x))", data=FRAME)).delta
    np.testing.assert_allclose(found, cv_glm(FRAME, glm("y ~ x", data=FRAME)).delta)


@quietly
def test_cross_validation_never_gives_nan():
    with pytest.raises(DataError, match=r"a fold cannot be predicted.*missing value"):
        cv_glm(FRAME, glm("y ~ cut(x, quantile(x), include.lowest = TRUE)", data=FRAME))


def test_your_own_cbind_is_the_one_called():
    def cbind(a, b):
        return a * b

    np.testing.assert_allclose(coef(lm("y ~ cbind(x, z)", FRAME)), coef(lm("y ~ I(x * z)", FRAME)))
