"""What a table of three dimensions refuses. R's results are in tests_r_reference/ports/many_way_tables.R."""

import pickle

import numpy as np
import pytest

from rstep import RStepError
from rstep import base as R


@pytest.fixture
def counts():
    return R.xtabs("~ cyl + am + vs", R.data("mtcars"))


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (R.t, "use aperm"),
        (R.diag, "take a slice"),
        (R.rowSums, "use apply"),
        (R.chisq_test, "use margin_table"),
        (lambda x: R.which(x > 3, arr_ind=True), "use as_data_frame"),
        (lambda x: R.at(x, np.ones((1, 3))), "give each index"),
        (lambda x: R.apply(x, [1, 2], R.range), "no labels"),
        (lambda x: R.aperm(x, [1, 2]), "each of its dimensions"),
        (lambda x: R.ftable(x, row_vars=1, col_vars=[1, 2]), "given twice"),
        (lambda x: R.print(x.sort_values()), "not a whole table"),
    ],
)
def test_what_would_take_it_for_a_vector_is_refused(counts, use, message):
    with pytest.raises(RStepError, match=message):
        use(counts)


def test_a_flat_table_pickles(counts):
    flat = R.ftable(counts)
    assert repr(pickle.loads(pickle.dumps(flat))) == repr(flat)
