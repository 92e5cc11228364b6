"""The ports of stored random programs print what R printed, and have R's values."""

from dataclasses import replace

import pytest

from rstep.verification.values.value import Value
from tests_r_reference.programs.judging import DIFFERENT, EQUAL, outcome
from tests_r_reference.programs.records import steps_of, stored

RECORDS = stored()
# The most statements that these may leave out. All others are translated whole.
LEFT_OUT = {
    "functions-38": 2,
    "functions-44": 4,
    "functions-56": 2,
    "functions-74": 3,
    "functions-86": 2,
    "random-10": 6,
    "random-28": 2,
    "random-40": 1,
    "random-82": 1,
}


@pytest.mark.parametrize("name", RECORDS)
def test_the_port_does_what_r_did(name):
    found = outcome(steps_of(RECORDS[name]))
    assert found.verdict == EQUAL, str(found)
    assert len(found.reasons) <= LEFT_OUT.get(name, 0), found.reasons


@pytest.mark.parametrize(
    ("field", "detail"), [("printed", "R prints"), ("random_state", "random numbers"), ("values", "in R, and")]
)
def test_a_change_to_the_record_is_found(field, detail):
    steps = steps_of(next(record for name, record in RECORDS.items() if name.startswith("vectors")))
    place = next(place for place, step in enumerate(steps) if step.values)
    other = dict.fromkeys(steps[place].values, Value("null")) if field == "values" else "other"
    steps[place] = replace(steps[place], **{field: other})
    found = outcome(steps)
    assert found.verdict == DIFFERENT
    assert detail in found.detail
