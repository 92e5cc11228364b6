"""The ports of stored random programs print what R printed, and have R's values."""

import pytest

from tests_r_reference.programs.judging import EQUAL, outcome
from tests_r_reference.programs.records import steps_of, stored

RECORDS = stored()


@pytest.mark.parametrize("name", RECORDS)
def test_the_port_does_what_r_did(name):
    found = outcome(steps_of(RECORDS[name]))
    assert found.verdict == EQUAL, str(found)
