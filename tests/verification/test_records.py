"""Hand-written scripts against records of R, which records/record.sh stores."""

import json
from pathlib import Path

import pytest

from rstep import RStepError, data, verify, verify_script
from rstep.verification.record_file import read_record, record_text

pytestmark = [pytest.mark.filterwarnings("ignore::rstep.RStepWarning"), pytest.mark.usefixtures("rstep_command")]
START = "import numpy as np, pandas as pd\nfrom rstep import *\ncars = data('mtcars')\n"
SCRIPTS = {
    "values": """
x = pd.Series([1.5, np.nan, 3], ["a", "b", "c"])
ids = [123456789, 123456790]
g = pd.Categorical(["lo", "hi", "lo"], ["lo", "hi"])
m = np.array([[1, 3, 5], [2, 4, 6]])
d = pd.DataFrame({"w": ["p", "q", None, "q"], "y": [2.5, 4, 7.5, 8], "when": pd.date_range("2020-01-01", periods=4)})
parts = {"n": 2, "inner": {"z": "text"}}
fit = lm("mpg ~ wt", cars[1:])
mean_residual = resid(fit).mean()
doubled = 2 * x
""",
    "searches": """
set_seed(1)
a = step(lm("mpg ~ .", cars), trace=0)
b = regsubsets("mpg ~ .", cars, nvmax=3)
c = cv_glmnet(cars.iloc[:, 1:], cars.mpg, nfolds=5)
d = dredge(lm("mpg ~ wt + qsec + drat", cars))
e = bestglm(cars[["wt", "qsec", "drat", "mpg"]])
print(len(cars))
""",
    "files": """
confint(lm("mpg ~ wt", cars)).to_csv("limits.csv")
pd.DataFrame({"id": ["007", "010"], "ok": [True, None]}).to_csv("codes.csv")
open("fit.png", "wb").close()
""",
    "habits": """
d = pd.DataFrame({"id": [1e12 + 1, 1e12 + 2], "x": [0.25, 0.75]})
share = d.x.mean()
for i in range(3):
    sizes = {"small": 1, "large": 2}
limits = pd.Series({"low": 1, "high": 2})
fit = lm("mpg ~ wt + factor(am)", cars)
b = coef(fit).iloc[[0, 2, 1]].set_axis(["Intercept", "C(g)[T.1]", "wt"])  # As statsmodels has them
never_closed = open("names.csv", "w", encoding="latin1")
never_closed.write("name,n\\né,1\\n")
drop1(lm("mpg ~ hp + qsec", cars))
best = step(fit, trace=0)
""",
    "long": """
set_seed(1)
d = pd.DataFrame({"x": runif(100000), "count": np.arange(1, 100001), "g": ["a", "b"] * 50000})
d["z"] = d.x ** 0.5
""",
}


def report_on(name, old="", new="", more="", **options):
    assert old in SCRIPTS[name]
    Path("port.py").write_text(START + (SCRIPTS[name].replace(old, new) if old else SCRIPTS[name]) + more, "utf-8")
    return verify_script("port.py", f"{name}.ref", values=name in ("values", "habits", "long"), **options)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("values", "9 variables"),
        ("searches", "5 selections"),
        ("files", "3 files"),
        ("long", "by its sums"),
        ("habits", "Not compared: the variable i, the variable moves, the search by drop1 at line 9."),
    ],
)
def test_a_right_script_agrees_and_the_report_says_in_what(name, said):
    report = report_on(name)
    assert report and said in str(report), report


@pytest.mark.parametrize(
    ("name", "old", "new", "place"),
    [
        ("values", "np.nan, 3]", "0, 3]", "x, entry ‘b’"),
        ("values", '"b", "c"]', '"c", "b"]', "entry 2 of the names of x"),
        ("values", "123456790", "123456791", "ids, entry 2"),
        ("values", '["lo", "hi"])', '["hi", "lo"])', "level 1 of g"),
        ("values", '["lo", "hi", "lo"]', '["lo", "hi", "hi"]', "g, entry 3"),
        ("values", "[2, 4, 6]])", "[2, 4, 6]]).T", "the size of m"),
        ("values", "[2, 4, 6]", "[2, 4.00001, 6]", "m, row 2, column 2"),
        ("values", '"q", None', '"q", "NA"', "column ‘w’ of d, row 3"),
        ("values", "2020-01-01", "2020-01-02", "column ‘when’ of d, row 1"),
        ("values", "2020-01-01", "2020-01-01 00:00:00.5", "column ‘when’ of d, row 1"),
        ("values", '"text"', '"Text"', "parts$inner$z"),
        ("values", "cars[1:]", "cars", "the number of rows of fit"),
        ("values", "cars[1:]", "cars[:-1]", "coef(fit), entry ‘(Intercept)’"),
        ("values", ".mean()", ".mean() + 1e-6", "mean.residual"),
        ("searches", "trace=0", "trace=0, k=9", "the terms of step"),
        ("searches", "nvmax=3", "nvmax=3, force_in='vs'", "the subsets of regsubsets"),
        ("searches", "set_seed(1)", "set_seed(2)", "the lambda of cv.glmnet"),
        ("searches", 'drat", cars))', 'drat", cars), m_lim=(0, 1))', "the best model's terms of dredge"),
        ("searches", '"mpg"]])', '"mpg"]], nvmax=1)', "the terms of bestglm"),
        ("searches", "b = regsubsets", "b = dict  # ", "the subsets of regsubsets"),
        ("files", "cars))", "cars), level=0.9)", "the file ‘limits.csv’, line 1, column 2"),
        ("files", 'wt", cars)', 'wt", cars[1:])', "the file ‘limits.csv’, line 2, column ‘2.5 %’"),
        ("files", '"007"', '"7"', "the file ‘codes.csv’, line 2, column ‘id’"),
        ("files", '"codes.csv")', '"codes.csv", index=False)', "the file ‘codes.csv’"),
        ("habits", "0.75]", "0.5]", "column ‘x’ of d, row 2"),
        ("habits", "d.x.mean()", "d.x.max()", "share"),
        ("habits", '"large": 2', '"large": 3', "sizes, entry ‘large’"),
        ("habits", '"high": 2', '"high": 3', "limits$high"),
        ("habits", "[0, 2, 1]", "[0, 1, 2]", "b, entry ‘wt’"),
        ("habits", "é,1", "é,2", "the file ‘names.csv’, line 2, column ‘n’"),
        ("habits", "hp + qsec", "wt + drat", "the best move of drop1"),
        ("habits", "trace=0)", "trace=0)\nother = step(best, k=99, trace=0)", "the terms of step"),
        ("files", "fit.png", "other.png", "the file ‘fit.png’"),
    ],
)
def test_one_change_is_found_at_its_place(name, old, new, place):
    report = report_on(name, old, new)
    assert report.outcome == "differs" and report.difference.within == place, report


@pytest.mark.parametrize("change", ["'z'] += 1e-3", "'count'] += 1", "'g'] = 'c'", "'x'] = np.nan"])
def test_one_cell_of_a_long_vector_is_found_from_a_small_record(change):
    assert Path("long.ref").stat().st_size < 10_000
    report = report_on("long", more=f"d.loc[54321, {change}\n")
    assert "row 53126 or one of the next 3,124" in report.difference.within, report


def test_two_cells_of_a_long_vector_may_not_change_places():
    assert not report_on("long", more="d.loc[[700, 702], 'z'] = d.z[[702, 700]].to_numpy()\n")


def test_a_later_difference_names_the_one_that_it_follows_from():
    first, second = report_on("values", "[1.5,", "[2.5,").differences
    assert (first.line, first.cause, second.line) == (1, None, 9) and "line 1 of R's script" in second.cause


def test_partial_skips_only_what_python_lacks():
    report = report_on("files", 'open("fit.png", "wb").close()', partial=True)
    assert report and "Not compared: the file ‘fit.png’" in str(report)
    assert not report_on("files", more="cars.to_csv('more.csv')", partial=True)


def test_values_need_shared_names_and_more_than_text():
    Path("port.py").write_text("other = 1")
    assert verify_script("port.py", "values.ref", values=True).outcome == "not compared"
    Path("a.Rout").write_text("[1] 1\n")
    with pytest.raises(RStepError, match="holds no values"):
        verify_script("port.py", "a.Rout", values=True)
    with pytest.raises(RStepError, match="pass it to verify_script"):
        verify("port.py", "values.ref")


def test_a_result_is_found_in_a_records_text():
    assert verify(len(data("mtcars")), "searches.ref") and not verify(31, "searches.ref")


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_record_is_read_as_it_was_written(name):
    assert json.loads(record_text(read_record(Path(f"{name}.ref")))) == json.loads(Path(f"{name}.ref").read_bytes())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-40], "is damaged"),
        (lambda text: "[]", "is no record"),
        (lambda text: text.replace('"vectors"', '"other"'), "is damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "upgrade rstep"),
    ],
)
def test_a_record_that_cannot_be_read(change, message):
    Path("values.ref").write_text(change(Path("values.ref").read_text("utf-8")), "utf-8")
    with pytest.raises(RStepError, match=message):
        report_on("values")


def test_a_record_survives_windows_line_ends():
    Path("values.ref").write_bytes(b"\xef\xbb\xbf" + Path("values.ref").read_bytes().replace(b"\n", b"\r\n"))
    assert report_on("values")


@pytest.mark.parametrize(
    ("old", "new", "row", "column"),
    [
        ("0.36", "0.37", "2", "r"),
        ("0.123", "0.124", "10", "r"),
        ("5      ", "6      ", "1", "`a size`"),
        ("long text", "long test", "2", "g"),
        ("yes", "no", "1", "last"),
    ],
)
def test_a_difference_in_a_tibble_is_named_by_its_column(old, new, row, column):
    text = read_record(Path("tibble.ref")).statements[0].text
    assert old in text
    found = verify(text.replace(old, new, 1), text).difference
    assert (found.row, found.column, found.cause) == (row, column, None), found


def test_a_step_in_the_last_digit_of_a_short_number_is_not_called_halfway():
    assert verify("share 0.37", "share 0.36\n").difference.cause is None


ORIGINS = """
d = cars.assign(heavy=cars.wt > 3)
print(d.mpg.mean())
fit = lm("mpg ~ heavy", d)
print(coef(fit))
print(d.hp.mean())
"""


@pytest.mark.parametrize(
    ("changes", "follows"),
    [
        ({"> 3": "> 3.3", "mpg.mean": "mpg.median"}, {8: 5}),  # The fault in d, and not the output in between
        ({"mpg.mean": "mpg.median", "hp.mean": "hp.median"}, {9: None}),  # d agrees, so they have nothing in common.
        ({"mpg.mean": "mpg.median", "~ heavy": "~ wt"}, {8: 7}),
    ],
)
def test_values_tell_what_a_difference_in_text_follows_from(changes, follows):
    script = ORIGINS
    for old, new in changes.items():
        script = script.replace(old, new)
    Path("port.py").write_text(START + script, "utf-8")
    report = verify_script("port.py", "origins.ref", values=True)
    assert follows.items() <= {found.script_line: found.follows for found in report.differences}.items(), report


def test_the_page_for_teams_does_what_it_shows(rstep_command):
    page = (Path(__file__).parents[2] / "docs" / "ci.md").read_text("utf-8")
    ports = Path(__file__).parents[2] / "tests_r_reference" / "ports"
    for suffix in ("R", "ref"):
        Path(f"fuel.{suffix}").write_bytes((ports / f"fuel.{suffix}").read_bytes())
    assert rstep_command("port", "--check", "fuel.ref")[0] == 0
    scope = {}
    exec(page.partition("```py\n")[2].partition("```")[0], scope)
    scope["test_fuel_does_what_r_did"]()
    Path("fuel.py").write_text(Path("fuel.py").read_text().replace("< 300", "< 250"))
    with pytest.raises(AssertionError) as failure:
        scope["test_fuel_does_what_r_did"]()
    # pytest cuts short any message but a string.
    assert failure.value.args == (str(verify_script("fuel.py", "fuel.ref", values=True)),)
    status, said = rstep_command("port", "--check", "fuel.ref")
    shown = page.rpartition("```text\n")[2].partition("```")[0]
    assert status == 1 and shown in said, said
