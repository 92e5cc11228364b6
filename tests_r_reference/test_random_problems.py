import pytest

from tests_r_reference import cases, differential, replay, stored_problems

STORED = stored_problems.load()


@pytest.mark.parametrize("name", STORED)
def test_rstep_prints_what_r_printed(name):
    for code, printed in STORED[name]["questions"]:
        expected, actual = cases.Printed(**printed), replay.run_in_python(code, STORED[name]["data"])
        found = replay.text_differences(expected, actual) + differential.missed_warnings(expected, actual)
        assert not found, "\n".join([code, *found])
