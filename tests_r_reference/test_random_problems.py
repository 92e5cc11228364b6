"""rstep answers the stored random problems as R did."""

import pytest

from tests_r_reference.harness import cases, replay
from tests_r_reference.random_problems import judging, stored

STORED = stored.load()


@pytest.mark.parametrize("name", STORED)
def test_rstep_prints_what_r_printed(name):
    for code, printed in STORED[name]["questions"]:
        expected, actual = cases.Printed(**printed), replay.run_in_python(code, STORED[name]["data"])
        found = replay.text_differences(expected, actual) + judging.missed_warnings(expected, actual)
        assert not found, "\n".join([code, *found])
