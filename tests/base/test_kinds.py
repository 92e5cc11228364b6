"""What the ordinary results of pandas are to rstep.base."""

import numpy as np
import pandas as pd
import pytest

from rstep import base as R
from rstep import data, fitted, lm
from rstep.vectors.kinds import kind_of

CARS = data("mtcars").reset_index(drop=True).astype({"carb": int, "gear": int})
PAIR = CARS[["mpg", "wt"]]
MATRIX = R.as_matrix(PAIR)
FITTED = fitted(lm("mpg ~ wt", CARS))
PIVOT = CARS.assign(am=CARS.am.map({0: "auto", 1: "manual"})).pivot_table("carb", "gear", "am", "sum", fill_value=0)
SUMS = CARS.groupby("gear").carb.sum()
KINDS = {
    "column": [
        CARS.mpg + CARS.wt,
        CARS.mpg > CARS.wt,
        R.head(CARS.mpg + CARS.wt),
        R.tail(CARS.mpg + CARS.wt),
        PAIR.sum(axis=1),
        PAIR.apply(max, axis=1),
        SUMS,
        CARS.groupby("gear").mpg.mean().rename("count"),
        R.part(SUMS.to_frame("count"), "count"),
    ],
    "named vector": [
        FITTED,
        np.log(2 * FITTED),
        CARS.mpg - FITTED,
        CARS.mpg / FITTED,
        R.minus(CARS.mpg, 2 * FITTED) ** 2,
        R.at(FITTED, [1, 2]) + 1,
        CARS.groupby("gear").size(),
        CARS.groupby(["gear", "am"]).size(),
        SUMS.rename(None),
        PAIR.mean(),
        PAIR.apply(max),
        CARS.mpg.describe(),
        MATRIX.iloc[0],
        MATRIX.sum(),
    ],
    "frame": [
        CARS.groupby("gear").sum(),
        CARS.groupby("gear")[["carb"]].sum(),
        CARS.pivot_table("mpg", "gear", "am"),
        PAIR.describe(),
        PAIR.corr(),
        PAIR.T,
        PAIR.apply(np.log),
    ],
    "matrix": [MATRIX.T, MATRIX.T.T, MATRIX.corr(), MATRIX.cov(), MATRIX * 2, MATRIX.astype(int).rename_axis("car")],
    "table": [
        CARS.gear.value_counts(),
        CARS.gear.value_counts(normalize=True),
        pd.crosstab(CARS.gear, CARS.am),
        pd.crosstab(CARS.gear, CARS.am).T,
        R.table(CARS.gear, CARS.am).T / 7,
    ],
}


@pytest.mark.parametrize(("kind", "value"), [(kind, value) for kind, values in KINDS.items() for value in values])
def test_a_result_of_pandas_keeps_its_meaning(kind, value):
    assert kind_of(value) == kind
    assert R.is_data_frame(value) == (kind == "frame")
    assert R.inherits(value, "table") == (kind == "table")
    if value.ndim == 1:
        assert (R.names(value) is None) == (kind == "column")


def test_a_gap_in_the_sum_of_two_columns_is_na(capsys):
    frame = pd.DataFrame({"a": [1, np.nan], "b": [2.0, 3.0]})
    R.print(frame.a + frame.b)
    assert capsys.readouterr().out == "[1]  3 NA\n"


def test_a_name_finds_a_column_of_a_whole_number_pivot():
    for column in (R.part(PIVOT, "auto"), R.element(PIVOT, "auto"), R.at(PIVOT, "auto")["auto"]):
        assert column.tolist() == PIVOT["auto"].tolist()
    assert list(R.set_part(PIVOT, "all", 0).columns) == ["auto", "manual", "all"]


@pytest.mark.parametrize("name", ["carb", "count"])
def test_a_key_finds_its_group(name):
    assert R.element(SUMS.rename(name), "4") == SUMS[4]
    assert R.replace(SUMS.rename(name), "4", 0).tolist() == [SUMS[3], 0, SUMS[5]]


def test_row_numbers_stay_the_same_as_names_of_columns():
    rows = R.as_matrix(R.rows(PAIR, [2, 3]))
    for turned in (R.t(rows), rows.T):
        assert list(R.colnames(turned)) == ["2", "3"]
    assert list(R.rownames(R.rbind(rows, rows))) == ["2", "3", "2", "3"]
