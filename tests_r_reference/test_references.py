"""rstep prints the text and gives the warnings that R did, for every case of every script."""

from functools import cache

import pytest

from tests_r_reference.harness import cases, replay

load = cache(cases.load)
CASES = [
    pytest.param(script, name, code, id=f"{script.stem}:{name}")
    for script in cases.SCRIPTS
    for name, code in cases.split_script(script.read_text(encoding="utf-8"))[1].items()
]


@pytest.mark.parametrize(("script", "name", "code"), CASES)
def test_rstep_prints_what_r_printed(script, name, code):
    recording = load(script)
    expected = recording.cases[name]
    assert any(expected.text), "a case must print something"
    found = replay.differences(code, recording.data, expected)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("script", cases.SCRIPTS, ids=lambda script: script.stem)
def test_stored_output_belongs_to_the_script(script):
    assert load(script).digest == cases.digest(script.read_text(encoding="utf-8")), "regenerate it"


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        (["[1] 33"], []),
        (["[1] 32 "], []),
        (["[1] 32", ""], []),
        (["[1] 32"], ["glm.fit: algorithm did not converge"]),
    ],
)
def test_the_comparison_notices_a_difference(text, warnings):
    code = 'nobs(lm(mpg ~ wt, data("mtcars")))'
    assert not replay.differences(code, {}, cases.Printed(["[1] 32"], []))
    assert replay.differences(code, {}, cases.Printed(text, warnings))


def test_numbers_are_compared_whole_and_to_their_tolerance():
    assert replay.same_line("~ 1e-08 1 NA", "~ 1e-08 1.000000001 nan")
    assert not replay.same_line("~ 1e-08 1 2", "~ 1e-08 1 2.0000001")
    assert not replay.same_line("~ 1e-08 1 2", "~ 1e-08 1")
    assert not replay.same_line("~ 1e-08 1 NA", "~ 1e-08 1 0")
