"""`verify` and `rstep verify` against the text of real R consoles, which console/record.sh stores."""

import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rstep as r
from rstep import RStepError, lm, step, summary, verify
from rstep.command import main

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")

CONSOLE = Path(__file__).parent / "console"
PORT = (CONSOLE / "analysis.py").read_text("utf-8")
USUAL_CONSOLES = ["ascii", "batch", "echo", "knitr", "narrow", "reprex", "rscript", "source", "warnings", "wide"]
_, *PARTS = re.split(r"(?m)^> # case: (.*)\n", (CONSOLE / "results.Rout").read_text("utf-8"))
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))

m, swiss, warpbreaks = r.data("mtcars"), r.data("swiss"), r.data("warpbreaks")
x, y = swiss.iloc[:, 1:], swiss.Fertility
fit = lm("mpg ~ wt + hp + drat", m)
logistic = r.glm("vs ~ mpg + am", r.binomial, m)
relevelled = warpbreaks.assign(tension=warpbreaks.tension.cat.reorder_categories(["H", "L", "M"]))


def subsets(frame=swiss):
    return r.regsubsets("Fertility ~ .", frame)


def seeded(draw):
    r.set_seed(1)
    return draw()


RESULTS = {
    "lm": lambda: fit,
    "summary": lambda: summary(fit),
    "glm": lambda: logistic,
    "glm.nb": lambda: r.glm_nb("breaks ~ tension", warpbreaks),
    "two responses": lambda: lm("cbind(mpg, qsec) ~ wt", m),
    "anova": lambda: r.anova(logistic, test="Chisq"),
    "Anova": lambda: r.Anova(fit),
    "drop1": lambda: r.drop1(fit, test="F"),
    "add1": lambda: r.add1(fit, "~ . + qsec + am"),
    "step": lambda: step(fit, trace=0),
    "stepAIC": lambda: r.stepAIC(fit, trace=0),
    "coef": lambda: r.coef(fit),
    "confint": lambda: r.confint(logistic),
    "vif": lambda: r.vif(fit),
    "residuals": lambda: r.residuals(fit),
    "predict": lambda: r.predict(fit, m[:3], interval="prediction"),
    "predict with errors": lambda: r.predict(fit, m[:3], se_fit=True),
    "AIC": lambda: r.AIC(fit),
    "logLik": lambda: r.logLik(fit),
    "extractAIC": lambda: r.extractAIC(fit),
    "regsubsets": subsets,
    "bic": lambda: summary(subsets()).bic,
    "which": lambda: summary(subsets()).which,
    "leaps": lambda: r.leaps(x.to_numpy(), y, nbest=1),
    "bestglm": lambda: r.bestglm(x.assign(y=y), IC="AIC"),
    "Subsets": lambda: r.bestglm(x.assign(y=y), IC="AIC").Subsets,
    "glmnet": lambda: r.glmnet(x, y, nlambda=8),
    "cv.glmnet": lambda: seeded(lambda: r.cv_glmnet(x, y)),
    "lasso": lambda: r.coef(r.glmnet(x, y), s=2),
    "cv.glm": lambda: r.cv_glm(m, logistic).delta,
    "formula": lambda: r.formula(fit),
    "sample": lambda: seeded(lambda: r.sample(100, 30)),
}


def without_prompts(text):
    return re.sub(r"(?m)^> (?![0-9]).*\n", "", text)


@pytest.fixture(params=[str, without_prompts], ids=["console", "Rscript"])
def printed(request):
    return lambda name: request.param(CASES[name])


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(script, r_output, *options):
        (tmp_path / "port.py").write_text(script, "utf-8")
        if isinstance(r_output, str):
            (tmp_path / "port.Rout").write_text(r_output, "utf-8")
            r_output = tmp_path / "port.Rout"
        status = main(["verify", str(tmp_path / "port.py"), str(r_output), *options])
        return status, "".join(capsys.readouterr())

    return run


# Results of every kind


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_agrees_with_all_that_r_printed_for_it(name, printed):
    report = verify(RESULTS[name](), printed(name))
    assert report and report.numbers + report.labels, report
    assert "other line" not in str(report)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_found_among_the_others(name, printed):
    report = verify(RESULTS[name](), "".join(printed(other) for other in RESULTS))
    assert report, report


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_differs_after_one_change(name):
    """Every label and star is changed in turn, and some twenty numbers from all over the text."""
    result, text = RESULTS[name](), without_prompts(CASES[name]).replace("Waiting for profiling to be done...\n", "")
    calls = [found.span() for found in re.finditer(r"(?m)^Call:\s+.*(\n    .*)*", text)]
    numbers, labels = (list(re.finditer(pattern, text)) for pattern in (r"[0-9.]*[0-9]", r"[A-Za-z]+|\*"))
    for found in random.Random(name).sample(numbers, min(len(numbers), 20)) + labels:
        if not any(found.start() in range(*span) for span in calls):
            is_q = "q in (" in text[: found.start()].rpartition("\n")[2]  # Its last digits are rounding error.
            end = min(found.end(), found.start() + 9) if is_q else found.end()
            last = text[end - 1]
            new = str((int(last) + 1) % 10) if last.isdecimal() else " " if last == "*" else "Ω"
            wrong = text[: end - 1] + new + text[end:]
            assert not verify(result, wrong), wrong


@pytest.mark.parametrize("console", [*USUAL_CONSOLES, "few_digits", "many_digits", "no_stars"])
def test_results_agree_with_each_console(console):
    path = CONSOLE / f"{console}.Rout"
    d = m.assign(gears=m.gear.astype("category").cat.rename_categories(["three", "four", "five"]))
    full = lm("mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gears + carb + I(wt^2) + log(disp)", d)
    by_bic = step(lm("mpg ~ 1", d), "~ wt + hp + qsec + gears", k=np.log(32), test="F", trace=0)
    small = r.glm("vs ~ mpg", r.binomial, d)
    estimates = r.coef(full)
    for result in (full, estimates, by_bic, small, r.confint(small), np.exp(r.coef(small)), r.AIC(small)):
        report = verify(result, path)
        at_the_limit = console == "many_digits" and result is estimates  # R prints 14 digits.
        assert report or (at_the_limit and "rounding error" in report.difference.cause), report
    assert not verify(estimates * 1.001, path)
    assert not verify(r.update(full, subset="hp < 300"), str(path))


def test_the_report_says_what_it_compared():
    report = verify(r.coef(fit), CASES["AIC"] + CASES["coef"])
    assert str(report).splitlines() == [
        "Agrees with R: 4 numbers and 4 labels in the result, from line 4 of R's text.",
        "Not compared: 1 other line of R's output, the first at line 2.",
    ]
    assert "the trace and the model" in str(verify(step(fit, trace=0), CASES["step"]))
    assert "the search was not compared" in str(verify(step(fit, trace=0), CASES["model, then path"]))


def test_numbers_agree_to_the_digits_that_r_printed():
    assert verify(29.533344, "[1] 29.53334")
    assert verify(29.533344, "[1] 29.53")
    assert not verify(29.533346, "[1] 29.53334")
    assert verify("p-value: < 2.2e-16", "p-value: <2e-16\n")
    assert not verify("p-value: 2e-16", "p-value: < 2e-16\n")
    assert not verify(-29.53334, "[1] 29.53334")
    assert "R printed more digits" in str(verify("29.533", "[1] 29.53334"))


# Where it differs, and why


def test_the_first_difference_has_its_step_row_and_column():
    text = CASES["forward search"].replace("195.46", "195.47").replace("186.06", "186.07")
    report = verify(step(lm("mpg ~ 1", m), "~ wt + hp + qsec", trace=0), text)
    found = report.difference
    assert (report.outcome, found.step, found.row, found.column) == ("differs", 1, "+ qsec", "RSS")
    assert (found.r, found.python) == ("195.47", "195.46")
    assert "195.47" in text.splitlines()[found.line - 1]
    assert str(report).splitlines() == [
        f"Differs from R at step 1, row ‘+ qsec’, column ‘RSS’ (line {found.line} of R's text):",
        "  R:      195.47",
        "  Python: 195.46",
        "In other outputs, 3 numbers and 6 labels agree.",
    ]


def test_a_difference_in_a_table_that_the_console_split():
    text = CASES["narrow"].replace("1.178415e-03", "1.178416e-03")
    found = verify(summary(fit).coefficients, text).difference
    assert (found.row, found.column, found.r) == ("hp", "Pr(>|t|)", "1.178416e-03")
    assert "1.178416e-03" in text.splitlines()[found.line - 1]


@pytest.mark.parametrize(
    ("name", "result", "cause"),
    [
        ("fewer rows", lambda: fit, "other rows: 27 degrees of freedom in R, and 28 in Python"),
        ("search on fewer rows", lambda: step(fit, trace=0), "other rows"),
        ("baseline", lambda: lm("breaks ~ tension", relevelled), "another baseline level: R has tensionH"),
        ("BIC search", lambda: step(fit, trace=0), "another k: R's is about 1.47 larger"),
        ("step", lambda: step(fit, k=4, trace=0), "another k: R's is about 2.00 smaller"),
        ("forward search", lambda: step(lm("mpg ~ 1", m), "~ wt + hp", trace=0), "only R weighs + qsec"),
        ("bug in dropterm", lambda: r.dropterm(fit, test="Chisq"), "a known bug of R"),
        (
            "bug in add1",
            lambda: r.add1(lm("Temp ~ Wind", r.data("airquality")), "~ . + Solar.R", test="F"),
            "a known bug of R",
        ),
    ],
)
def test_the_likely_cause(name, result, cause, printed):
    report = verify(result(), printed(name))
    assert not report and cause in report.difference.cause, report


@pytest.mark.parametrize("result", [fit, step(fit, trace=0), r.coef(fit), 1.5, "", " \n", [], object()], ids=type)
@pytest.mark.parametrize("text", ["\n", "> fit <- lm(mpg ~ wt, m)\n> \n", "Loaded glmnet 5.0\n", "Some prose.\n"])
def test_nothing_to_compare_is_not_agreement(result, text):
    report = verify(result, text)
    assert not report and report.outcome == "not compared"


# Near misses that must not agree


def test_a_summary_counts_though_the_trace_agrees(printed):
    text = printed("search, then summary")
    assert "the trace and the summary" in str(verify(step(lm("breaks ~ wool + tension", warpbreaks), trace=0), text))
    report = verify(step(lm("breaks ~ wool + tension", relevelled), trace=0), text)
    assert not report and "baseline" in report.difference.cause


def test_a_summary_counts_though_the_coefficients_agree(printed):
    assert verify(lm("mpg ~ wt", m, weights=np.full(32, 2)), printed("model, then summary"))
    assert not verify(lm("mpg ~ wt", m), printed("model, then summary"))


def test_a_path_counts_though_the_model_agrees(printed):
    assert verify(step(fit, trace=0), printed("model, then path"))
    assert not verify(step(fit, k=3, trace=0), printed("model, then path"))


def test_other_models_do_not_count(printed):
    for start in (fit, lm("mpg ~ wt + qsec + gear", m)):
        assert (report := verify(step(start, trace=0), printed("two searches"))), report
    for rows in (m, m[:20]):
        assert (report := verify(lm("mpg ~ wt", rows), printed("one formula, two data sets"))), report


def test_a_trace_without_its_start_is_not_passed_over():
    text = CASES["BIC search"]
    assert not verify(step(fit, trace=0), text[text.index("Step:") :])


def test_the_subsets_count_and_not_only_their_heading(printed):
    other = subsets(swiss.assign(Fertility=y.to_numpy()[::-1]))
    assert not verify(other, printed("regsubsets"))
    assert not verify(f"{other}\n", printed("regsubsets"))
    report = verify(other, printed("search of subsets"))
    assert not report and "the subsets were not compared" in str(report)


def test_a_cell_must_be_in_its_column(printed):
    stars = summary(subsets()).outmat.rename(index="{}  ( 1 )".format).rename_axis(None)
    assert verify(stars.to_string(), printed("stars without quotes"))
    moved = pd.DataFrame(np.roll(stars, 1, axis=1), stars.index, stars.columns)
    assert not verify(moved.to_string(), printed("stars without quotes"))
    assert not verify(moved.to_string(), re.sub(" +", " ", printed("stars without quotes")))
    cells = pd.DataFrame({"left": [1.5, None], "right": [None, 2.5]}, ["a", "b"])
    assert verify(cells.to_string(na_rep=""), printed("blank cells"))
    assert not verify(
        cells[["right", "left"]].set_axis(cells.columns, axis=1).to_string(na_rep=""), printed("blank cells")
    )


def test_a_short_number_is_exact(printed):
    assert verify(16 / 32, printed("share"))
    assert not verify(17 / 32, printed("share"))
    assert not verify("0.53125", printed("share"))


def test_part_of_an_output_is_not_the_output(printed):
    for name in ("residuals", "sample", "which", "confint", "Subsets"):
        whole = RESULTS[name]()
        for size in range(1, len(whole)):
            assert not verify(whole[:size], printed(name)), (name, size)
            assert not verify(whole[size:], printed(name)), (name, size)
    errors = RESULTS["predict with errors"]()
    assert not verify({name: errors[name] for name in list(errors)[:2]}, printed("predict with errors"))
    assert not verify({name: errors[name] for name in list(errors)[2:]}, printed("predict with errors"))
    assert verify(errors.se_fit, printed("predict with errors"))


def test_columns_that_the_console_moved_down_count(printed):
    table = summary(fit).coefficients
    assert verify(table, printed("narrow"))
    assert not verify(table.iloc[:, :3], CASES["narrow"])
    assert not verify(table.iloc[:, 3:], CASES["narrow"])


def test_rows_that_r_left_out_are_not_taken_as_equal(printed):
    for table in (m.iloc[:4, :3], m.iloc[:, :3]):
        assert not verify(table, printed("rows left out"))


def test_a_matrix_without_column_names(printed, command):
    assert verify(r.coef(r.glmnet(x, y, nlambda=30)), printed("whole path"))
    assert not verify(r.coef(r.glmnet(x, y * 1.001, nlambda=30)), printed("whole path"))
    script = "from rstep import *\nprint(coef(glmnet('Fertility ~ .', data('swiss'), nlambda=30)))"
    assert command(script, printed("whole path"))[0] == 0


def test_a_value_exactly_halfway_may_round_either_way():
    chosen = step(lm("len ~ supp * factor(dose)", r.data("ToothGrowth")), k=np.log(60), trace=0)  # An RSS of 820.425
    for last_digit in range(10):
        assert bool(verify(chosen, CASES["halfway"].replace("820.43", f"820.4{last_digit}"))) == (last_digit in (2, 3))
    assert (
        "halfway"
        in verify(CASES["halfway"].split("\n", 1)[1].replace("820.43", "820.42"), CASES["halfway"]).difference.cause
    )


def test_numbers_may_be_spelled_without_exponents(printed):
    assert verify(fit, printed("no exponents"))


def test_a_row_may_look_like_a_prompt(printed):
    table = pd.DataFrame({"n": [17, 15], "mpg": [24.2, 15.4]}, ["<= 130", "> 130"])
    assert verify(table, printed("row like a prompt"))
    assert not verify(table[:1], printed("row like a prompt"))


def test_a_number_stays_under_its_heading(printed):
    assert verify(f"Large model\n{r.AIC(fit)}", printed("headings"))
    assert not verify(f"Small model\n{r.AIC(fit)}", printed("headings"))


@pytest.mark.parametrize(
    ("ours", "theirs"), [("drat, ", "qsec, "), ("lm(", "glm("), ("= mpg", "= log(mpg)"), ("hp + drat", "drat + hp")]
)
def test_the_function_and_formula_of_a_call_count(ours, theirs):
    assert not verify(fit, CASES["lm"].replace(ours, theirs))


def test_the_constants_of_a_call_count_and_its_names_do_not():
    assert not verify(RESULTS["glmnet"](), CASES["glmnet"].replace("nlambda = 8", "nlambda = 9"))
    report = verify(fit, CASES["lm"].replace("data = m", "data = cars"))
    assert report and "data (R has cars, Python m)" in str(report)


# Files


def test_a_file_in_another_encoding_needs_its_name(tmp_path):
    for encoding in ("utf-16", "cp1252"):
        (path := tmp_path / "fit.Rout").write_text(CASES["summary"], encoding)
        assert verify(fit, path, encoding=encoding)
        with pytest.raises(RStepError, match=r"is not utf-8 text: pass .*encoding="):
            verify(fit, path)
    path.write_text(CASES["summary"], "utf-8-sig", newline="\r\n")
    assert verify(fit, path)


@pytest.mark.parametrize(
    ("arguments", "encoding", "message"),
    [
        ((fit, "missing.Rout"), None, "cannot open file ‘missing.Rout’"),
        ((fit, "run 2"), None, "cannot open file"),
        ((fit, CONSOLE), None, "cannot open file"),
        ((fit, ["[1] 1"]), None, "must be text or the path"),
        ((None, "[1] 1"), None, "not what print"),
        ((fit, CONSOLE / "batch.Rout"), "ansii", "unknown encoding ‘ansii’"),
    ],
)
def test_bad_arguments(arguments, encoding, message):
    with pytest.raises(RStepError, match=message):
        verify(*arguments, encoding=encoding)


def test_verify_leaves_the_options_alone(capsys):
    r.options(digits=4, width=50)
    before = r.options()
    assert verify(step(fit, trace=0), CASES["step"])
    assert (r.options(), capsys.readouterr().out) == (before, "")


# The command


@pytest.mark.parametrize("console", USUAL_CONSOLES)
def test_a_ported_script_agrees_with_each_console(console, command):
    status, said = command(PORT, CONSOLE / f"{console}.Rout")
    assert status == 0 and "other line" not in said, said
    status, said = command(PORT.replace("k=np.log(32)", "k=np.log(31)"), CONSOLE / f"{console}.Rout")
    assert status == 1 and "Differs from R at the start" in said, said


@pytest.mark.parametrize("line", [line for line in PORT.splitlines() if line.startswith("print(")])
def test_a_script_must_print_all_that_r_printed(line, command):
    shorter = PORT.replace(f"{line}\n", "")
    assert command(shorter, CONSOLE / "rscript.Rout")[0] == 1
    assert command(shorter, CONSOLE / "rscript.Rout", "--partial")[0] == 0


@pytest.mark.parametrize("name", ["text", "one name", "error"])
def test_results_without_numbers_count_too(name, command, printed):
    script = f"print({r.AIC(fit)})"
    assert command(script, printed(name))[0] == 1
    assert command(script, printed(name), "--partial")[0] == 0


def test_the_messages_of_packages_and_devices_are_not_results(command):
    assert command(f"print({r.AIC(lm('mpg ~ wt', m))})", CONSOLE / "packages.Rout")[0] == 0


@pytest.mark.parametrize("options", [(), ("--partial",)])
def test_a_script_may_not_print_more_or_in_another_order(options, command):
    assert command(PORT + "print(AIC(full))\n", CONSOLE / "batch.Rout", *options)[0] == 1
    swapped = PORT.replace("print(confint(fit))\n", "").replace("print(AIC", "print(confint(fit))\nprint(AIC")
    status, said = command(swapped, CONSOLE / "batch.Rout", *options)
    assert status == 1 and "the order differs" in said


@pytest.mark.parametrize(
    ("script", "r_output", "message"),
    [
        ("", CASES["AIC"], "Python printed nothing"),
        ("print(1)", "> x <- 1\n", "R's text holds no output"),
        ("print(1.5)\n1 / 0", "[1] 1.5\n", "ZeroDivisionError"),
        ("print(1.5)\nraise SystemExit(3)", "[1] 1.5\n", "stopped early"),
        ("print(1.5", "[1] 1.5\n", "SyntaxError"),
        ("print(1.5)", Path("missing.Rout"), "cannot open file"),
    ],
)
def test_status_2_when_nothing_could_be_compared(script, r_output, message, command):
    status, said = command(script, r_output, "--partial")
    assert status == 2 and message in said, said


def test_the_command_names_its_own_option_for_the_encoding(command, tmp_path):
    (path := tmp_path / "wide.Rout").write_text("[1] 1.5\n", "utf-16")
    status, said = command("print(1.5)", path)
    assert status == 2 and "--encoding" in said
    assert command("print(1.5)", path, "--encoding", "utf-16")[0] == 0


def test_the_script_in_the_porting_guide(command):
    page = (Path(__file__).parents[2] / "docs" / "verify.md").read_text("utf-8")
    r_text = re.search(r"(?s)`logistic.Rout`:\n\n```text\n(.*?)```", page)[1]
    script, shown = re.search(r"(?s)```py\n(.*?)```.*?```console\n[^\n]*\n(.*?)```", page).groups()
    status, said = command(script, r_text)
    assert (status, said) == (0, shown)


@pytest.mark.parametrize(("r_text", "remarks"), [("[1] 0.3333333", 0), ("[1] 0.333", 1)])
def test_only_fewer_digits_than_usual_get_a_remark(r_text, remarks, command):
    status, said = command("print(1 / 3)", r_text)
    assert status == 0 and said.count("R printed 1 number to under seven digits") == said.count("digits") == remarks


def test_the_status_reaches_the_shell(tmp_path):
    (tmp_path / "port.py").write_text(PORT.replace("vs ~ mpg", "am ~ mpg"), "utf-8")
    arguments = [sys.executable, "-m", "rstep", "verify", tmp_path / "port.py", CONSOLE / "batch.Rout"]
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and done.stdout.startswith("Differs from R at the formula in Call")
