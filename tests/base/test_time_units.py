"""pandas' lengths of time have no unit, so rstep says where R's may be another."""

import warnings

import pandas as pd
import pytest

from rstep import base as R
from rstep.errors import DataWarning

DAYS = pd.Series(pd.to_timedelta([14, 400], "D"))
HOURS = pd.Timedelta(hours=2)


def test_a_fraction_of_a_day_gives_a_warning():
    with pytest.warns(DataWarning, match="R counts these in days"):
        R.divide(DAYS, 365.25)


@pytest.mark.parametrize("span", [HOURS, DAYS + HOURS])
def test_seconds_for_larger_units_give_a_warning(span):
    with pytest.warns(DataWarning, match="give as_numeric its 'units'"):
        R.as_numeric(span)


def test_units_that_are_sure_give_none():
    with warnings.catch_warnings(action="error"):
        assert list(R.as_numeric(R.divide(DAYS, 2))) == [7, 200]
        assert R.as_numeric(HOURS, units="hours") == 2
        assert R.as_numeric(pd.Timedelta(seconds=30)) == 30
