"""Narrow floats, long integers, sums and times keep their meaning."""

from datetime import date
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rstep import DataError, FormulaError, RDifferenceWarning, coef, lm, model_frame, model_matrix, nobs
from rstep.numerics.exact_sum import ExactSum
from rstep.vectors.comparison import against_breaks
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import as_text, finer

DOSES = np.float32([0.1, 0.2, 0.3, 0.7, 0.9, 1.1])
IDS = [10**17 + 1, 10**17 + 2, 10**17 + 3, 5]
DAYS = pd.date_range("2021-01-01", periods=4)
LONG_ID, START, FIRST_DAY = IDS[1], pd.Timestamp("2021-01-02"), date(2021, 1, 2)


def evaluated(expression, x):
    frame = pd.DataFrame({"x": x}).assign(y=1.0)
    return model_frame(lm(f"y ~ . - x + I({expression}) - I({expression})", frame)).iloc[:, -1].tolist()


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "float16"])
@pytest.mark.parametrize(
    ("expression", "in_pandas"),
    [
        ("x <= 0.2", lambda x: x <= 0.2),
        ("0.7 == x", lambda x: x == 0.7),
        ("x - 0.2 > 0", lambda x: x - 0.2 > 0),
        ("-abs(x) >= -0.3", lambda x: x <= 0.3),
        ("x %in% c(0.1, 0.9)", lambda x: (x == 0.1) | (x == 0.9)),
        ("floor(x * 10)", lambda x: np.floor(x * 10)),
        ("ceiling(x * 10)", lambda x: np.ceil(x * 10)),
        ("as.integer(x * 10)", lambda x: np.trunc(x * 10)),
        ("pmax(x, 0.15) <= 0.2", lambda x: x <= 0.2),
        ("ifelse(x > 1, 0, x) == 0.3", lambda x: x == 0.3),
        ("as.character(x)", lambda x: x.astype(str)),
    ],
)
def test_narrow_floats_act_as_in_pandas(dtype, expression, in_pandas):
    plain = DOSES.astype(np.float16) if dtype == "float16" else DOSES
    assert evaluated(expression, pd.Series(plain, dtype=dtype)) == in_pandas(plain).tolist()


def test_a_fit_has_the_widened_values():
    frame = pd.DataFrame({"x": DOSES, "y": 1.0})
    assert model_matrix(lm("y ~ I(x * 3)", frame)).iloc[:, 1].tolist() == (DOSES.astype(float) * 3).tolist()


def test_a_narrow_value_lies_on_its_break():
    values, edges = against_breaks(to_vector(DOSES, "x"), np.array([0.2, 0.7]))
    assert values[[1, 3]].tolist() == edges.tolist()


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", "int64[pyarrow]", object, "category"])
def test_long_integers_stay_apart(dtype):
    x = pd.Series(IDS, dtype=dtype)
    assert evaluated("factor(x)", x) == list(map(str, IDS))
    for test in ("x == LONG_ID", f"x == '{LONG_ID}'", "x %in% c(LONG_ID, 7)"):
        assert evaluated(test, x) == [False, True, False, False]
    with pytest.raises(DataError, match="lost its last digits"):
        evaluated(f"x == {LONG_ID}", x)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("x %% 10", [1, 2, 3, 5]),
        ("max(x) - x", [2, 1, 0, 10**17 - 2]),
        ("x > LONG_ID", [False, False, True, False]),
        ("x > 1e16", [True, True, True, False]),
        ("rank(-x)", [3, 2, 1, 4]),
        ("pmin(x, LONG_ID)", [IDS[0], LONG_ID, LONG_ID, 5]),
    ],
)
def test_long_integers_are_worked_on_exactly(expression, expected):
    assert evaluated(expression, IDS) == expected


def test_long_integers_may_be_missing():
    frame = pd.DataFrame({"y": [1, 2, 4, 3, 5], "x": pd.array([*IDS, None])})
    assert lm("y ~ factor(x)", frame).rank == 4
    assert nobs(lm("y ~ 1", frame, subset="x + 1 > LONG_ID")) == 2


def test_sums_are_exact_however_they_are_divided():
    random = np.random.default_rng(0)
    values = np.append(random.normal(size=999) * 10.0 ** random.integers(-320, 300, 999), [5e-324, 1e300, -1e300])
    total = sum(map(Fraction, values))
    merged = ExactSum.of(values[:70]) + ExactSum.of(values[70:])
    assert (float(merged), merged / 7) == (float(total), float(total / 7))
    assert float(ExactSum.of(np.array([5e-324, 1e308, 1e308, -1e308, -1e308]))) == 5e-324
    assert float(ExactSum.of(np.array([1, np.inf]))) == np.inf
    assert np.isnan(ExactSum.of(np.array([np.inf, -np.inf])) / 2)


def test_mean_and_sum_are_rs():
    assert evaluated("x == mean(x) & sum(x) == 0.6", [0.1, 0.2, 0.3]) == [False, True, False]


@pytest.mark.parametrize(
    "make",
    [
        lambda y: pd.DataFrame({"y": y, "x": DAYS}),
        lambda y: pd.DataFrame({"y": y, "x": DAYS.date}),
        lambda y: pd.DataFrame({"y": y, "x": pd.array(DAYS.date, dtype="date32[pyarrow]")}),
        lambda y: pl.DataFrame({"y": y, "x": list(DAYS.date)}),
        lambda y: pa.table({"y": y, "x": list(DAYS.date)}),
    ],
)
def test_dates_are_days(make):
    fit = lm("y ~ x", make([1.0, 3, 2, 5]))
    assert model_matrix(fit).x.tolist() == [18628, 18629, 18630, 18631]
    assert model_frame(fit).x.tolist() == DAYS.tolist()


@pytest.mark.parametrize("convert", [lambda d: d, pl.from_pandas, pa.Table.from_pandas])
def test_times_in_a_zone_are_seconds(convert):
    frame = convert(pd.DataFrame({"y": [1.0, 3, 2, 5], "x": DAYS.tz_localize("Asia/Tokyo")}))
    assert model_matrix(lm("y ~ x", frame)).x.iloc[0] == 18628 * 86400 - 9 * 3600
    assert nobs(lm("y ~ 1", frame, subset="x >= '2021-01-02' & x >= START")) == 3


@pytest.mark.parametrize("bound", ["START", "FIRST_DAY", "'2021-01-02'", "as.Date('02.01.2021', '%d.%m.%Y')"])
def test_dates_compare(bound):
    assert evaluated(f"x > {bound}", DAYS) == [False, False, True, True]


def test_a_date_beside_a_time_is_its_midnight():
    with pytest.warns(RDifferenceWarning, match="midnight"):
        assert evaluated("x > FIRST_DAY", DAYS + pd.Timedelta(hours=1)) == [False, True, True, True]


@pytest.mark.parametrize(
    ("expression", "message"),
    [("x > '01/02/2021'", "unambiguous"), ("x > '2021-02-30'", "unambiguous"), ("log(x)", "Date"), ("x * 2", "Date")],
)
def test_what_dates_cannot_do_is_refused(expression, message):
    with pytest.raises(DataError, match=message):
        evaluated(expression, DAYS)


def weekday(days):
    return days.dt.day_of_week


def test_your_function_gets_datetimes():
    assert evaluated("weekday(x)", DAYS) == [4, 5, 6, 0]


def test_other_rows_take_the_fitted_unit_and_precision():
    days, times = to_vector(DAYS, "x"), to_vector(DAYS + pd.Timedelta(hours=12), "x")
    none = np.arange(0)
    assert days.like(times.take(none)).values[0] == 18628 * 86400
    assert times.like(days.take(none)).values[0] == 18628.5
    forms = days.take(none), times.take(none)
    assert finer(*forms) is finer(*reversed(forms)) is forms[1]
    assert as_text(to_vector(DOSES.astype(float), "x").like(to_vector(DOSES, "x").take(none))).values[0] == "0.1"
    for other in ([1.0], DAYS.tz_localize("Asia/Tokyo")):
        with pytest.raises(DataError, match="was fitted with dates"):
            to_vector(other, "x").like(days.take(none))


@pytest.mark.parametrize("right", ["wt + (1 | cyl)", "(wt | cyl)", "(wt || cyl)", "wt | cyl", "(0 + wt | cyl/gear)"])
def test_a_random_effect_is_refused(mtcars, right):
    with pytest.raises(FormulaError, match="random effect"):
        lm(f"mpg ~ {right}", mtcars)


def test_a_bar_between_logicals_is_or(mtcars):
    assert coef(lm("mpg ~ (am > 0 | vs > 0)", mtcars)).tolist() == coef(lm("mpg ~ I(am | vs)", mtcars)).tolist()
    assert nobs(lm("mpg ~ wt", mtcars, subset="am | vs")) == 20


@pytest.mark.parametrize("right", ["text", "category", "factor(x)", "C(category)", "category - 1", "a:b"])
def test_an_identifier_is_refused_before_a_matrix_is_made(right, monkeypatch):
    x = np.arange(38_000) // 2
    frame = pd.DataFrame({"y": 1.0, "x": x, "text": x.astype(str), "category": pd.Categorical(x)})
    monkeypatch.setattr(np, "eye", None)
    with pytest.raises(DataError, match="limit of 10,000 levels"):
        lm(f"y ~ {right}", frame.assign(a=pd.Categorical(x % 100), b=pd.Categorical(x // 100)))
