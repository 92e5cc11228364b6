"""Whole ports against R's text, which console/record.sh stores, and against R where it is at hand."""

import re
import sys
from pathlib import Path

import pandas as pd
import pytest

import rstep as r
from rstep import lm, step, verify
from rstep.command import main
from rstep.verification.run import Output, PythonOutput
from rstep.verification.running.python_script import Script, run_python
from rstep.verification.running.r_script import find_rscript, run_r
from rstep.verification.text.scripts import compare

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
needs_r = pytest.mark.skipif(not find_rscript(), reason="R is not at hand")

CONSOLE = Path(__file__).parent / "console"
RECORDED = "".join((CONSOLE / name).read_text("utf-8") for name in ("results.Rout", "ports.Rout"))
_, *PARTS = re.split(r"(?m)^> # case: (.*)\n", RECORDED)
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
START = """import numpy as np, pandas as pd; from rstep import *
m = data('mtcars')
f = lm('mpg ~ wt + qsec + hp + drat', m)
"""
m = r.data("mtcars")
f = lm("mpg ~ wt + qsec + hp + drat", m)


@pytest.fixture(params=[True, False], ids=["console", "Rscript"])
def printed(request):
    return lambda name: CASES[name] if request.param else re.sub(r"(?m)^> .*\n", "", CASES[name])


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(code):
        (tmp_path / "port.py").write_text(START + code, "utf-8")
        return run_python(Script.read(tmp_path / "port.py")).outputs

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(code, r_name, r_text, *options):
        Path("port.py").write_text(START + code, "utf-8")
        Path(r_name).write_text(r_text, "utf-8")
        return main(["verify", "port.py", r_name, *options]), "".join(capsys.readouterr())

    return command


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("missing", "data('airquality').head(6)", "data('airquality').head(6).fillna(0)"),
        ("named table", "pd.crosstab(m.cyl.rename('cylinders'), m.am)", "pd.crosstab(m.cyl.rename('cylinders'), m.vs)"),
        ("table", "pd.crosstab(m.cyl, m.gear)", "pd.crosstab(m.gear, m.cyl)"),
        ("table", "pd.crosstab(m.cyl, m.gear)", "pd.crosstab(m.cyl, m.gear).iloc[:2]"),
        ("counts", "m.cyl.value_counts().sort_index()", "m.cyl.value_counts()"),
        ("names", "m.columns[1:3]", "m.columns[2:4]"),
        ("column", "m.wt.head(6)", "m.wt.head(5)"),
        ("quantiles", "m.wt.quantile([0.025, 0.5, 1])", "m.wt.quantile([0.025, 0.5, 1], interpolation='lower')"),
        ("sparse", *(f"coef(glmnet(m.iloc[:, 1:], m.mpg), s={s}).round(2)" for s in (1, 1.1))),
        ("bestglm", *(f"bestglm(m.iloc[{first}:, [1, 2, 3, 4, 5, 0]])" for first in (0, 1))),
    ],
)
def test_pandas_stands_for_r_s_classes(name, right, wrong, printed, run):
    for code, agrees in ((right, True), (wrong, False)):
        report = compare(run(f"print({code})"), printed(name)).report
        assert bool(report) == agrees, report
        report = verify(eval(code, vars(r) | {"m": m, "pd": pd}), printed(name))
        assert bool(report) == agrees, report


def test_a_trace_with_a_value_exactly_halfway(run):
    outputs = run("nobs(step(lm('len ~ supp * factor(dose)', data('ToothGrowth')), k=np.log(60)))")
    for digit in range(10):
        report = compare(outputs, CASES["halfway"].replace("820.43", f"820.4{digit}"), partial=True).report
        assert bool(report) == (digit in (2, 3)), report


def test_a_table_with_a_value_exactly_halfway(run):
    outputs = run("print(drop1(lm('len ~ supp * factor(dose)', data('ToothGrowth'))))")
    assert re.search(r"820\.4[23]", outputs[-1].text)
    for digit in range(10):
        report = compare(outputs, re.sub(r"820\.4[23]", f"820.4{digit}", outputs[-1].text)).report
        assert bool(report) == (digit in (2, 3)), report


def test_only_tied_rows_may_change_places(printed):
    def swapped(a, b):
        lines = printed("ties").split("\n")
        i, j = (next(i for i, line in enumerate(lines) if line.startswith(f"- {term} ")) for term in (a, b))
        lines[i], lines[j] = lines[j], lines[i]
        return "\n".join(lines)

    d = pd.DataFrame({"a": [1, 1, -1, -1] * 2, "b": [1, -1] * 4, "c": [1] * 4 + [-1] * 4})
    chosen = step(lm("y ~ a + b + c", d.assign(y=[3.1, 1, 1, -1.3, 2.2, 0.3, 0.3, -2])), test="F", trace=0)
    assert verify(chosen, printed("ties")) and verify(chosen, swapped("a", "b"))
    assert not verify(chosen, swapped("a", "c"))


@pytest.mark.parametrize(
    ("name", "shown", "right", "wrong"),
    [
        ("start and choice", "summary({})", "step(f, trace=0)", "step(f, direction='forward', trace=0)"),
        ("start and coefficients", "summary({})", None, "step(f, direction='forward', trace=0)"),
        ("bound and choice", "{}", *(f"step(lm('mpg ~ 1', m), f, k={k}, trace=0)" for k in (10, 0))),
        ("trace and choice", "coef({})", "step(f, trace=0)", "step(f, k=2.1, trace=0)"),
    ],
)
def test_a_search_is_compared_with_what_r_chose(name, shown, right, wrong, printed, run):
    for code in filter(None, (right, wrong)):
        assert bool(verify(eval(code), printed(name))) == (code is right)
        found = compare(run(f"s = {code}\nprint({shown.format('s')})"), printed(name), partial=True)
        assert (found.report.outcome, found.selection) == (
            ("agrees", "reproduced") if code is right else ("differs",) * 2
        )


def test_skipping_the_selection_is_not_agreement(printed, run):
    found = compare(run("print(len(m))"), printed("trace and choice"), partial=True)
    assert (found.report.outcome, found.selection) == ("not compared", "not compared")
    assert not compare(run("print(coef(step(f, trace=0)))\nprint(len(m))"), printed("trace and choice")).report


def test_every_difference_is_listed(printed, run):
    code = "print(coef(lm('mpg ~ wt', m[1:])))\nprint(AIC(lm('mpg ~ hp', m)))\nprint(coef(lm('mpg ~ qsec', m[1:])))"
    report = compare(run(code), printed("three outputs")).report
    assert [(d.script_line, d.r, d.follows) for d in report.differences] == [
        (4, "37.285126", None),
        (6, "-5.114038", None),
    ]
    assert str(report).endswith("3 outputs: 1 agreeing, 2 differing, 0 skipped.")


def test_a_consequence_names_its_origin(printed, run):
    code = "g = update(f, data=m[1:])\nprint(coef(g))\nprint(len(m) - 1)\nprint(AIC(g))\nb = coef(g)\nprint(np.exp(b))"
    report = compare(run(code), printed("one fit")).report
    assert [(d.script_line, d.follows) for d in report.differences] == [(5, None), (6, None), (7, 5), (9, 5)]
    assert "4 differing (2 following from an earlier one)" in str(report)


def test_partial_says_what_it_skipped(command):
    status, said = command("print('next')\nprint(anova(lm('mpg ~ wt', m)))", "a.Rout", CASES["skipped"], "--partial")
    assert status == 0 and "Not compared: lines 2-4, 8-11 of R's text." in said, said


def test_one_wrong_value_in_a_long_loop(run):
    outputs = run("for i in range(200):\n    print('next fold')\n    print(i + 0.5 + 50 * (i in (3, 120)))")
    report = compare(outputs, "".join(f"next fold\n[1] {i + 0.5}\n" for i in range(200))).report
    assert [(d.r, d.python) for d in report.differences] == [("3.5", "53.5"), ("120.5", "170.5")]


def test_a_heading_keeps_its_value(printed, run):
    for heading, agrees in (("Large", True), ("Small", False)):
        outputs = run(f"print('{heading} model')\nprint(AIC(lm('mpg ~ wt + hp + drat', m)))")
        assert bool(compare(outputs, printed("headings"), partial=True).report) == agrees


def test_the_page_marks_differences_and_keeps_text_as_text(command):
    code = "print('<script>alert(1)</script> & 1.26')"
    assert command(code, "a.Rout", CASES["markup"], "--html", "report.html")[0] == 1
    page = Path("report.html").read_text("utf-8")
    assert re.findall("<mark>(.*?)</mark>", page) == ["1.25", "1.26"]
    assert "<script" not in page and "&lt;script&gt;" in page
    for name, message in (("port.py", "would overwrite"), ("no/report.html", "cannot write")):
        status, said = command(code, "a.Rout", CASES["markup"], "--html", name)
        assert status == 2 and message in said


def test_each_python_statement_has_its_own_output(run):
    code = "print(1.5); print('a', end='')\nfor i in 'bc':\n    print(i)\nimport sys\nsys.stdout.write('d')\n1/0\n2"
    outputs = run(code)[4:]
    assert [(o.first_line, o.last_line, o.text) for o in outputs] == [
        (4, 4, "[1] 1.5\n"),
        (4, 4, "a"),
        (5, 6, "b\nc\n"),
        (7, 7, ""),
        (8, 8, "d"),
        (9, 9, ""),
    ]
    assert "ZeroDivisionError" in outputs[-1].error and "f" not in vars(sys.modules["__main__"])


def test_one_statement_against_one(run):
    python, theirs = run("print(len(m))")[-1], Output(7, 7, "nrow(m)", ["[1] 31\n"])
    assert "line 4 of the script, line 7 of R's script" in compare([python], [theirs]).report.summary
    assert compare([python], [Output(7, 7, "nrow(m)", ["[1] 32\n"])]).report
    assert not compare([PythonOutput(1, 1, "x = 1")], [Output(1, 1, "x <- 1", [""])]).pairs


@pytest.mark.parametrize(("rscript", "message"), [("", "R is needed"), ("no-such-program", "cannot run")])
def test_without_r_the_error_gives_the_remedy(rscript, message, command, monkeypatch):
    monkeypatch.setenv("RSCRIPT", rscript)
    monkeypatch.setenv("PATH", "")
    status, said = command("print(1)", "a.R", "1\n")
    assert status == 2 and message in said and "RSCRIPT" in said


@needs_r
def test_each_r_statement_has_its_own_output(tmp_path):
    code = (
        "rm(list = ls()); 1 +\n 2\nprint.a <- function(x) cat('A')\nstructure(1, class = 'a')\nplot(1)\nstop('no')\n3\n"
    )
    (tmp_path / "a.R").write_text(code)
    outputs = run_r(tmp_path / "a.R").statements
    expected = [(1, 1, ""), (1, 2, "[1] 3\n"), (3, 3, ""), (4, 4, "A"), (5, 5, ""), (6, 6, "")]
    assert [(o.first_line, o.last_line, o.text) for o in outputs] == expected
    assert outputs[-1].error.endswith("no")


@needs_r
def test_the_command_runs_r(command):
    port, script = ((CONSOLE / f"analysis.{suffix}").read_text("utf-8") for suffix in ("py", "R"))
    status, said = command(port, "a.R", script)
    assert status == 0, said
    status, said = command(port.replace("vs ~ mpg", "am ~ mpg"), "a.R", script)
    assert status == 1 and "line 19 of R's script" in said, said
    status, said = command(port, "a.R", "1 +* 2\n")
    assert status == 2 and "unexpected" in said


@needs_r
def test_r_goes_on_past_an_error_if_it_is_told_to(tmp_path):
    (tmp_path / "a.R").write_text("library(absent)\n1\n")
    first, second = run_r(tmp_path / "a.R", goes_on=True).statements
    assert "absent" in first.error and (second.error, second.text) == (None, "[1] 1\n")
