"""Each function of the records in a formula: new rows and Dask frames get the fit's values, or are refused."""

from functools import cache

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from rstep import DataError, RStepError, coef, fitted, lm, predict
from rstep.base.registry import in_formulas, names_in_formulas

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
RANDOM = np.random.default_rng(3)
ROWS = pd.DataFrame(RANDOM.uniform(0.1, 0.9, (24, 3)), columns=["x", "z", "y"]).assign(
    k=RANDOM.integers(1, 5, 24),
    s=RANDOM.choice(["ab", "b", "cab"], 24),
    day=RANDOM.choice(["2020-01-05", "2021-03-01"], 24),
)
# The first of these that a function takes is its call.
ARGUMENTS = [
    "x", "k + 1", "s", "day", "k, 3", "x, 3", "x, z", "x, 2, 3", "k, 5, 0.5", "x, 5, 0.5", "s, 'b'", "'a', s",
    "s, 1, 2", "'a', 'b', s", "x > 0.5, x, z", "x, sqrt", "x, sqrt, 1", "max, x, z", "cbind(x, z), 1, max",
    "factor(s)", "day, '2019-01-01'",
]  # fmt: skip
OWN_ARGUMENTS = {"sprintf": "'%d', k", "rowSums": "cbind(x, z)", "rowMeans": "cbind(x, z)", "bs": "x, knots = 0.5"}
OWN_ARGUMENTS |= {"%*%": "cbind(x, z), c(1, 2)", "match": "k, 4:1", "qbinom": "x, 5, 0.5"}
OWN_ARGUMENTS |= dict.fromkeys(("str_replace", "str_replace_all"), "s, 'a', 'z'")
OWN_ARGUMENTS |= {"str_extract": "s, '^.'", "str_split_i": "s, 'a', 1"}
NAMES = [name for name in names_in_formulas() if name not in ("offset", "range", "strata", "Surv")]


@cache
def fit_with(name):
    for arguments in [OWN_ARGUMENTS[name]] if name in OWN_ARGUMENTS else ARGUMENTS:
        call = f"`{name}`({arguments})"
        for term in (call, f"I(z * {call})", f"I(z * sum({call}))"):
            try:
                return lm(f"y ~ {term}", ROWS)
            except RStepError:
                pass
    return None


@pytest.mark.parametrize("name", NAMES)
def test_other_rows_get_the_fitted_values_or_are_refused(name):
    record, fit = in_formulas(name), fit_with(name)
    if fit is None:
        assert record.rows == "all"
        return
    for rows in ([5, 2, 17], [9]):
        try:
            np.testing.assert_allclose(predict(fit, ROWS.iloc[rows]), fitted(fit).iloc[rows], atol=1e-9)
        except DataError as error:
            assert record.rows == "all" and "no meaning for other rows" in str(error)
    try:
        lazy = lm(fit.formula, dd.from_pandas(ROWS, npartitions=2))
    except DataError as error:
        assert record.rows != "each" and "cannot be merged" in str(error)
    else:
        np.testing.assert_allclose(coef(lazy), coef(fit), rtol=1e-7)


@pytest.mark.parametrize(
    "term",
    [
        "pt(x, c(1, 2))",
        "ave(x, s)",
        "match(k, k)",
        "findInterval(x, sort(z))",
        "I(x * apply(cbind(x, z), 2, max))",
        "sapply(x, max, z)",
    ],
)
def test_a_call_that_mixes_rows_is_refused_on_others(term):
    with pytest.raises(DataError, match="no meaning for other rows"):
        predict(lm(f"y ~ {term}", ROWS), ROWS[2:6])
    with pytest.raises(DataError, match="cannot be merged"):
        lm(f"y ~ {term}", dd.from_pandas(ROWS, npartitions=2))


@pytest.mark.parametrize(
    "term", ["I(x - mean(x, trim = 0.2))", "I(x * var(x, z))", "I(x * nchar(paste(s, collapse = '')))"]
)
def test_a_summary_with_other_arguments_is_kept_but_not_merged(term):
    fit = lm(f"y ~ {term}", ROWS)
    np.testing.assert_allclose(predict(fit, ROWS[2:6]), fitted(fit)[2:6])
    with pytest.raises(DataError, match="cannot be merged"):
        lm(f"y ~ {term}", dd.from_pandas(ROWS, npartitions=2))


def test_a_function_of_the_callers_can_be_applied():
    fit = lm("y ~ sapply(x, capped)", ROWS, env={"capped": lambda value: min(value, 0.5)})
    np.testing.assert_allclose(predict(fit, ROWS[:3]), fitted(lm("y ~ pmin(x, 0.5)", ROWS))[:3])


@pytest.mark.parametrize("term", ["pt(x, 1:5)", "substr(s, 1:5, 2)", "cbind(x, 1:5)", "ifelse(TRUE, x, z)"])
def test_lengths_that_do_not_fit_are_refused(term):
    with pytest.raises(DataError, match="lengths differ"):
        lm(f"y ~ {term}", ROWS)


def test_a_frame_in_another_order_is_refused():
    with pytest.raises(DataError, match="index"):
        lm("y ~ rowMeans(other)", ROWS, env={"other": ROWS[["x", "z"]][::-1]})


@pytest.mark.parametrize("term", ["`[[`(thing, 'real')", "sapply(things, '[[', 'real')", "print(x)"])
def test_nothing_but_data_is_reachable(term):
    with pytest.raises(RStepError, match=r"expected a vector|could not find"):
        lm(f"y ~ I(x * {term})", ROWS, env={"thing": ROWS.iloc, "things": {"a": ROWS.iloc}})


def test_what_is_only_moved_keeps_its_precision_and_digits():
    rows = ROWS.assign(dose=np.float32([0.1, 0.2, 0.3] * 8), id=10**17 + np.arange(24) % 2)
    assert lm("y ~ I(rev(dose) <= 0.2)", rows).model.iloc[:, 1].astype(str).str.upper().eq("TRUE").sum() == 16
    assert lm("y ~ factor(c(id))", rows).rank == 2
    with pytest.raises(DataError, match="15 digits"):
        lm("y ~ factor(rev(id))", rows)


def test_a_factor_picks_from_a_series_only_if_its_codes_and_labels_agree():
    rates = pd.Series({"ab": 1.0, "b": 4.0, "cab": 2.0})
    by_label = fitted(lm("y ~ rates[s]", ROWS, env={"rates": rates}))
    np.testing.assert_allclose(fitted(lm("y ~ rates[factor(s)]", ROWS, env={"rates": rates})), by_label)
    with pytest.raises(DataError, match="codes"):
        lm("y ~ rates[factor(s)]", ROWS, env={"rates": rates[::-1]})


def test_a_running_sum_of_integers_does_not_overflow():
    assert len(fitted(lm("y ~ cumsum(k)", ROWS.assign(k=ROWS["k"] * 10**8)))) == len(ROWS)


def test_the_mean_of_text_is_an_error():
    with pytest.raises(DataError, match="non-numeric"):
        lm("y ~ I(x - mean(s))", ROWS)
