"""pandas' lengths of time have no unit, so rstep finds R's where it can."""

import warnings

import numpy as np
import pandas as pd
import pytest

from rstep import base as R
from rstep.errors import DataWarning

DAYS = pd.Series(pd.to_timedelta([14, 400], "D"))
HOURS = pd.Timedelta(hours=2)


def test_fractions_of_days_still_count_in_days():
    assert list(R.as_numeric(R.divide(DAYS, 365.25))) == [14 / 365.25, 400 / 365.25]


@pytest.mark.parametrize(("span", "expected"), [(HOURS, [2]), (DAYS + HOURS, [14 + 1 / 12, 400 + 1 / 12])])
def test_other_lengths_count_in_the_unit_that_r_chooses(span, expected):
    with pytest.warns(DataWarning, match="give as_numeric its 'units'"):
        assert np.atleast_1d(R.as_numeric(span)) == pytest.approx(expected)


def test_units_that_are_sure_give_none():
    with warnings.catch_warnings(action="error"):
        assert list(R.as_numeric(R.divide(DAYS, 2))) == [7, 200]
        assert R.as_numeric(HOURS, units="hours") == 2
        assert R.as_numeric(pd.Timedelta(seconds=30)) == 30
