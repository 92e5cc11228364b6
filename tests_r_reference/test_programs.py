"""The ports of stored random programs print what R printed."""

import json

import pytest

from tests_r_reference.programs import STORE, outcome

PROGRAMS = json.loads(STORE.read_text())


@pytest.mark.parametrize("seed", PROGRAMS)
def test_the_port_prints_what_r_printed(seed):
    assert outcome(PROGRAMS[seed]["program"], PROGRAMS[seed]["printed"]) == ("equal", "")
