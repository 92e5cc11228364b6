"""A partition or a new row has the units, precision and digits that all fitted rows have."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from rstep import DataError, coef, fitted, glmnet, lm, predict

HOURS = np.array([0, 24, 48, 96, 120, 125, 150.5, 170, 200, 240, 264, 288])
FRAME = pd.DataFrame(
    {
        "y": np.random.default_rng(0).normal(size=12),
        "t": pd.Timestamp("2021-01-01") + pd.to_timedelta(HOURS, "h"),
        "day": pd.date_range("2020-12-31", periods=12),
        "dose": np.resize(np.float32([0.1, 0.2, 0.3]), 12),
        "id": np.repeat([5, 10**17 + 1, 10**17 + 2], 4),
    }
)


def hour(times):
    return times.dt.hour


@pytest.mark.parametrize(
    "term",
    [
        *("t", "as.numeric(t)", "I(t - min(t))", "I(t - day)", "I(t > mean(t))", "difftime(t, day)", "poly(t, 2)"),
        *("I(day - mean(day))", "factor(day > '2021-01-04')", "factor(dose)", "cut(dose, c(0, 0.2, 1))"),
        *("I(dose == max(dose))", "factor(id)", "I(id == max(id))", "I(id %% 10)"),
    ],
)
@pytest.mark.filterwarnings("ignore::rstep.RDifferenceWarning")
def test_partitions_and_new_rows_agree_with_the_whole(term):
    whole, parted = lm(f"y ~ {term}", FRAME), lm(f"y ~ {term}", dd.from_pandas(FRAME, 3))
    pd.testing.assert_series_equal(coef(parted), coef(whole), rtol=1e-8, atol=0)
    for fit in (whole, parted):
        for rows in (slice(0, 3), slice(6, 7)):
            np.testing.assert_allclose(predict(fit, FRAME[rows]), fitted(whole)[rows], atol=1e-9)


def test_your_function_gets_new_rows_as_datetimes():
    fit = lm("y ~ hour(t) + as.numeric(t)", FRAME)
    np.testing.assert_allclose(predict(fit, FRAME[:3]), fitted(fit)[:3])


def test_a_narrow_value_on_a_break_is_below_it():
    assert lm("y ~ 1", FRAME, subset="cut(dose, c(0, 0.2, 1)) == '(0,0.2]'").nobs == 8


def test_a_matrix_has_no_dates():
    with pytest.raises(DataError, match="date, text or factor columns ‘t’"):
        glmnet(FRAME[["t", "dose"]], FRAME.y)
