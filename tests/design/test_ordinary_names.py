"""The name of a column or an index does not make a table of an ordinary pandas result."""

import pandas as pd
import pytest

from rstep import base as R
from rstep import data, glmnet, predict

CARS = data("mtcars")


@pytest.mark.parametrize("name", ["count", "proportion"])
@pytest.mark.parametrize(
    ("labels", "values"), [("abc", [3.0, 3, 4]), ("abc", [0.5, 0.7, 0.2]), ("aab", [1, 2, 3]), ("abc", [1, -2, 3])]
)
def test_a_column_is_a_column(name, labels, values):
    frame = pd.DataFrame({name: values, "n": values}, pd.Index(list(labels), name="site"))
    for function in (R.summary, R.names, R.dim, R.which_max, R.rev, lambda x: R.data_frame(x=x)):
        assert repr(function(frame[name])).replace(f"Name: {name}", "Name: n") == repr(function(frame["n"]))


def test_whole_numbers_are_summarised_as_data():
    totals = CARS.groupby("cyl").mpg.agg(["count", "size"])
    assert repr(R.summary(totals["count"])) == repr(R.summary(totals["size"]))
    counts = pd.crosstab(CARS.cyl, CARS.am)
    assert repr(R.summary(counts)) == repr(R.summary(counts.rename_axis(index=None, columns=None)))


def test_a_pivoted_frame_is_a_frame_and_a_matrix_a_matrix():
    assert R.is_data_frame(CARS.pivot_table("mpg", "cyl", "am"))
    named = CARS.rename_axis("car")
    assert not R.inherits(predict(glmnet("mpg ~ wt + hp", named), named, s=1) * 2, "table")


def test_tallies_stay_tables():
    tables = [CARS.cyl.value_counts(), CARS.cyl.value_counts(normalize=True).round(2), CARS.cyl.value_counts() / 32]
    tables.append((100 * CARS.cyl.value_counts(normalize=True)).round(1))
    tables += [
        pd.crosstab(CARS.cyl, CARS.am, normalize=how, margins=margins)
        for how in (False, True, "index", "columns")
        for margins in (False, True)
    ]
    tables += [R.table(cyl=CARS.cyl) * -0.5, R.table(cyl=CARS.cyl, am=CARS.am) / 7]
    assert all(R.inherits(table, "table") for table in tables)
