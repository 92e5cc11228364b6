"""A column that is plainly numbers gone wrong is refused when a model uses it, wherever it came from."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest

import rstep
from rstep import DataError, DataWarning, lm, read_csv

Y = np.sin(np.arange(36))
SOURCES = [
    lambda d: d,
    lambda d: read_csv(text=d.to_csv(index=False), colClasses={"x": "character"}),
    lambda d: pl.DataFrame(d.to_dict("list")),
    lambda d: dd.from_pandas(d, 3),
]
MEASURES = [f"{i}.5" for i in range(11)]


def frame(words):
    return pd.DataFrame({"y": Y, "z": np.cos(Y), "x": np.resize(words, 36).tolist()})


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (MEASURES, "numbers as text, such as ‘0.5’.*to_numeric"),
        ([*MEASURES, "?"], "also ‘.’.*na_strings="),
        ([*MEASURES, "<0.1"], "also ‘<0.1’"),
        ([*"1234567", "refused"], "also ‘refused’"),
        (["0", "1", "."], "also ‘.’"),
        (["1,010", "999", "2,400"], "written as ‘1,010’.*dec="),
        ([f"${i}" for i in range(12)], "written as ‘.0’"),
        (["male", "male ", "female"], "spaces round them"),
    ],
)
def test_only_a_column_in_use_is_refused(source, words, message):
    data = source(frame(words))
    assert lm("y ~ z", data).nobs == lm("y ~ . - x", data).nobs == 36
    with pytest.raises(DataError, match=rf"‘x’.*{message}.*factor\(x\)"):
        lm("y ~ z + x", data)
    assert lm("y ~ factor(x)", data).rank == len(words)


@pytest.mark.parametrize(
    "use",
    [
        lambda d: lm("x ~ y", d),
        lambda d: lm("y ~ log(x)", d),
        lambda d: lm("y ~ x", d.astype({"x": "category"})),
        lambda d: rstep.step(lm("y ~ 1", d), "~ z + x", trace=0),
        lambda d: rstep.regsubsets("y ~ .", d),
        lambda d: rstep.glmnet(d[["z", "x"]], d.y),
        lambda d: rstep.bestglm(d[["z", "x", "y"]]),
    ],
)
def test_every_use_names_the_stray_cell(use):
    with pytest.raises(DataError, match="also ‘n/a’"):
        use(frame([*MEASURES, "n/a"]))


@pytest.mark.parametrize(
    "words",
    [
        ["4", "6", "8"],
        ["0", "1", "2", "3", "4", "5+"],
        ["4", "6", "8", "other"],
        [f"{i:05}" for i in range(500, 512)],
        ["1-4", "5-9", "10-14"],
        [f"1{i}.01.2024" for i in range(10)],
        pd.Categorical(MEASURES),
        pd.Categorical(["0.5", "1", "2", "control"]),
    ],
)
def test_codes_stay_a_factor(words):
    data = frame(list(words)).astype({"x": getattr(words, "dtype", object)})
    assert lm("y ~ x", data).rank == len(words)


def test_rows_that_are_left_out_do_not_count():
    assert lm("y ~ x", frame(["1", "2", "?"]), subset="x != '?'").rank == 2


@pytest.mark.parametrize("other", ["Café", "café."])
def test_two_spellings_of_one_word_are_pointed_out(other):
    with pytest.warns(DataWarning, match="differ only in"):
        assert lm("y ~ x", frame(["café", other, "bar"])).rank == 3


@pytest.mark.parametrize("dtype", [object, "category"])
def test_an_accent_composed_in_two_ways_is_one_level(dtype):
    assert lm("y ~ x", frame(["caf\u00e9", "cafe\u0301", "bar"]).astype({"x": dtype})).rank == 2


def test_a_row_of_totals_is_not_fitted(mtcars):
    mtcars.loc["Total"] = mtcars.sum()
    with pytest.raises(DataError, match="the last row, ‘Total’, is the sum"):
        lm("mpg ~ wt", mtcars)
    assert lm("mpg ~ wt", mtcars, subset="mpg < 100").nobs == 32
