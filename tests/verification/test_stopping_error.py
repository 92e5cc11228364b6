"""`verify` allows for R's stopping error where R has one, no further, and says so."""

import re
from pathlib import Path

import pytest

from rstep import aov, data, glm_nb, multinom, polr, step, stepAIC, verify
from rstep.verification.running.python_script import Script, run_python
from rstep.verification.text.scripts import compare

_, *PARTS = re.split(r"(?m)^> # case: (.*)\n", (Path(__file__).parent / "console/stopping.Rout").read_text("utf-8"))
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
START = "from rstep import *\nm = data('mtcars')\nm['g'] = m.gear.astype(int).astype('category')\n"
ALLOWED = "Allowed for R's stopping error"
m = data("mtcars").assign(g=lambda frame: frame.gear.astype(int).astype("category"))
RESULTS = {
    "polr": lambda: step(polr("g ~ wt + qsec + vs", m), trace=0),
    "multinom": lambda: step(multinom("g ~ wt", m), "~ . + vs", steps=1, trace=0),
    "only a summary": lambda: multinom("g ~ wt", m),
    "glm.nb": lambda: stepAIC(glm_nb("hp ~ wt + am + vs + drat + gear", m), trace=0),
}
RESULTS["path alone"] = RESULTS["glm.nb"]


@pytest.mark.parametrize("name", RESULTS)
def test_a_right_port_agrees_and_the_report_says_what_was_allowed(name):
    report = verify(RESULTS[name](), CASES[name])
    assert report and ALLOWED in str(report), report


def test_a_fit_without_iteration_gets_no_allowance():
    report = verify(step(aov("breaks ~ wool * tension", data("warpbreaks")), trace=0), CASES["aov"])
    assert report and ALLOWED not in str(report), report


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("glm.nb", "0.01664555", "0.01864555"),
        ("glm.nb", "init.theta = 21.76", "init.theta = 21.77"),
        ("glm.nb", "320.0494", "320.0495"),
        ("only a summary", "44.64816", "44.64826"),
        ("only a summary", "11.04", "11.08"),
    ],
)
def test_a_larger_difference_is_reported(name, right, wrong):
    assert right in CASES[name]
    assert verify(RESULTS[name](), CASES[name].replace(right, wrong)).outcome == "differs"


def test_a_bare_table_goes_by_the_call_above_it():
    path = RESULTS["glm.nb"]().anova
    assert verify(path, CASES["glm.nb"])
    assert not verify(path, CASES["glm.nb"].replace("glm.nb(", "glm("))


def test_in_a_script_only_what_rests_on_such_a_fit_is_allowed_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def report(code, case):
        script = tmp_path / "port.py"
        script.write_text(START + code)
        return compare(run_python(Script.read(script)).outputs, CASES[case]).report

    search = "g = glm_nb('hp ~ wt + am + vs + drat + gear', m)\npath = stepAIC(g, trace=0).anova\nprint(path)"
    found = report(search, "path alone")
    assert found and ALLOWED in str(found), found
    fit = "p = polr('g ~ wt', m)\nprint(p)\n"
    assert report(fit + "print(m.wt.std())", "after polr")
    assert not report(fit + "print(m.wt.std() * 1.0001)", "after polr")


def test_the_deviance_of_a_saturated_glm_is_zero_to_rounding():
    text = (Path(__file__).parent / "console/saturated.Rout").read_text("utf-8")
    other = re.sub(r"[0-9.]+e-15", "-3.5527e-14", text)
    assert other != text and verify(other, text)
    assert not verify(re.sub(r"[0-9.]+e-15", "3.5527e-04", text), text)
    unsaturated = [re.sub(r" 0( Residual|  degrees)", r" 1\1", each) for each in (other, text)]
    assert len(verify(*unsaturated).differences) == 2
