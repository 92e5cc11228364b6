"""What Dask does to a frame must not quietly change a model."""

from datetime import date
from decimal import Decimal

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from rstep import DataError, FormulaError, add1, coef, fitted, lm, residuals


@pytest.fixture
def cars(mtcars):
    return pd.DataFrame(mtcars).reset_index(drop=True)


OBJECTS = [[1, 2, 5, 3], [True, False, None, True], [Decimal("1.5"), Decimal(2)], [date(2021, 1, 1), date(2021, 1, 5)]]


@pytest.mark.parametrize("cells", OBJECTS)
def test_objects_are_not_taken_for_text(cars, cells, tmp_path):
    cars = cars.assign(x=pd.Series(cells * (32 // len(cells)), dtype=object), word=["a", "a", "a", "b"] * 8)
    frame, expected = dd.from_pandas(cars, 3), coef(lm("mpg ~ x", cars))
    for source, name in ((frame[frame.wt > 2], "x"), (frame.rename(columns={"x": "z"}), "z")):
        with pytest.raises(DataError, match=f"‘{name}’ into text"):
            lm(f"mpg ~ {name}", source)
    assert lm("mpg ~ word", frame).rank == 2
    with dask.config.set({"dataframe.convert-string": False}):
        kept = dd.from_pandas(cars, 3)
    pd.testing.assert_series_equal(coef(lm("mpg ~ x", kept)), expected)
    cars.to_parquet(tmp_path / "cars.parquet")
    stored = dd.read_parquet(tmp_path / "cars.parquet")
    if isinstance(stored.x.dtype, pd.StringDtype):
        with pytest.raises(DataError, match="‘x’ into text"):
            lm("mpg ~ x", stored)
    else:
        pd.testing.assert_series_equal(coef(lm("mpg ~ x", stored)), expected)


@pytest.mark.parametrize("argument", ["weights", "offset", "subset"])
def test_a_series_of_other_rows_is_refused(cars, argument):
    frame = dd.from_pandas(cars, 3)
    series = frame.hp > 100 if argument == "subset" else frame.hp
    with pytest.raises(DataError, match=f"'{argument}' must be a Series that is derived"):
        lm("mpg ~ wt", frame, **{argument: series[frame.cyl > 4]})


def test_a_random_effect_is_refused(cars):
    with pytest.raises(FormulaError, match="random effect"):
        lm("mpg ~ wt + (1 | cyl)", dd.from_pandas(cars, 3))


@pytest.mark.parametrize(
    "draw", [lambda random, x: random.normal(size=len(x)), lambda random, x: random.permutation(x)]
)
def test_a_random_column_is_noticed(cars, draw):
    frame = dd.from_pandas(cars, 2).map_partitions(lambda d: d.assign(z=draw(np.random.default_rng(), d.qsec)))
    with pytest.raises(DataError, match=r"other values in .*‘z’"):
        lm("mpg ~ z", frame)


def test_an_overwritten_file_is_noticed(cars, tmp_path):
    for part in range(4):
        cars[part::4].to_parquet(tmp_path / f"{part}.parquet")
    frame = dd.read_parquet(tmp_path)
    fit = lm("mpg ~ wt", frame)
    lazy = residuals(fit)
    assert len(lazy.compute()) == 32
    assert len(lazy.head(2)) == 2
    cars[1::4].assign(wt=lambda d: d.wt.to_numpy()[::-1] + 1).to_parquet(tmp_path / "1.parquet")
    for use in (lazy.compute, fitted(fit).compute, lambda: add1(fit, "~ . + hp")):
        with pytest.raises(DataError, match=r"other values in .*‘wt’"):
            use()
