"""The command gives for a workbook or a Parquet file what it gives for the same table as text."""

import datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

from rstep import lm, step
from rstep.command import main
from rstep.files.workbooks import read_sheet

ROWS = [["y", "Life Exp", 2020], [1.5, 3, 1], [2.25, 4, 0], [2.0, 7, 5], [4.75, 9, 2], [5.5, 8, 3], [7, 12, 1]]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("d.xlsx")
    return "d.xlsx"


@pytest.fixture
def run(capsys):
    def outcome(*arguments, command="step", formula="y ~ ."):
        status, printed = main([command, formula, *arguments]), capsys.readouterr()
        return printed.out if status == 0 else printed.err

    return outcome


def as_text(rows):
    pd.DataFrame(rows, dtype=object).to_csv("d.csv", header=False, index=False)
    return "d.csv"


@pytest.mark.parametrize(
    ("sheets", "options"),
    [
        ({"a": ROWS}, []),
        ({"empty": [], "a": ROWS}, []),
        ({"notes": [["Read me"]], "a": ROWS}, ["--sheet", "a"]),
        ({"notes": [["Read me"]], "a": ROWS}, ["--sheet", "2"]),
        ({"notes": [["Read me"]], "1": ROWS}, ["--sheet", "1"]),
        ({"a": [["Trial 2"], [], *ROWS]}, []),
        ({"a": [[], ["Trial\n2", "of", 3], *ROWS]}, ["--skip", "2"]),
        ({"a": [[], *([None, *row] for row in ROWS)]}, []),
        ({"a": [*ROWS[:3], [], *ROWS[3:]]}, []),
        ({"a": [[str(cell) for cell in row] for row in ROWS]}, []),
        ({"a": [*ROWS, ["Source: us"]]}, ["--nrows", "6"]),
        ({"a": [ROWS[0], ["1,5", 3, 1], *ROWS[2:]]}, ["--dec", ","]),
    ],
)
def test_a_sheet_is_read_as_people_save_it(sheets, options, run):
    assert run(workbook(**sheets), *options) == run(as_text(ROWS))
    assert "Start:" in run("d.xlsx", *options)


@pytest.mark.parametrize(
    "options",
    ["--no-header --skip 1", "--na-strings 7", "--row-names 2", "--text X2020", "--strip-white", "--nrows 5"],
)
def test_options_mean_what_they_do_for_text(options, run):
    formula = "V1 ~ ." if "header" in options else "y ~ ."
    arguments = {"command": "subsets", "formula": formula} if "--na" in options else {"formula": formula}
    assert run(workbook(a=ROWS), *options.split(), **arguments) == run(as_text(ROWS), *options.split(), **arguments)


def test_cells_keep_their_kinds():
    day = datetime.date(2020, 1, 2)
    rows = [
        ["x", "on", "code", "is"],
        [1 / 3, day, "007", True],
        ["NA", "NA", "012", False],
        ["#DIV/0!", day, "3", True],
    ]
    frame = read_sheet(workbook(a=rows))
    assert frame.x[0] == 1 / 3 and frame.x[1:].isna().all()
    assert frame.on[0] == pd.Timestamp(day) and frame.on[1] is pd.NaT
    assert list(frame.code) == ["007", "012", "3"]
    assert frame["is"].dtype == bool


@pytest.mark.parametrize(
    ("sheets", "options", "message"),
    [
        ({"a": ROWS, "b": ROWS}, [], "the sheets ‘a’, ‘b’: choose one with --sheet"),
        ({"a": ROWS}, ["--sheet", "0"], "no sheet ‘0’"),
        ({"a": ROWS}, ["--sheet", "b"], "give one of ‘a’"),
        ({"a": []}, [], "has nothing in ‘a’"),
        ({"a": [*ROWS, [3.5, "n/a", 1]]}, [], "‘n/a’"),
        ({"a": [["Trial"], [1, 2, 3], *ROWS[1:]]}, [], "pass --skip for rows above"),
        ({"a": ROWS}, ["--sep", ";", "--encoding", "latin1"], "leave out --sep and --encoding"),
        ({"a": ROWS}, ["--nrows", "0"], "at least 1"),
        ({"a": ROWS}, ["--skip", "99"], "empty below the skipped lines"),
        ({"a": ROWS}, ["--text", "z"], "--text names ‘z’"),
    ],
)
def test_a_doubtful_workbook_is_refused(sheets, options, message, run):
    assert message in run(workbook(**sheets), *options)


@pytest.mark.parametrize("name", ["d.xlsx", "d.xls", "d.parquet"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_file_is_named(name, kept, tmp_path, run):
    whole = (tmp_path / workbook(a=ROWS)).read_bytes()
    (tmp_path / name).write_bytes(whole[: int(kept * len(whole))])
    assert f"cannot read ‘{name}’" in run(name)


def test_parquet_keeps_its_types_and_gets_rs_names(run, capsys):
    d = pd.DataFrame(ROWS[1:], columns=["y", "Life.Exp", "X2020"]).assign(g=pd.Categorical([*"babbaa"], [*"ba"]))
    print(step(lm("y ~ .", d)))
    expected = capsys.readouterr().out
    d.assign(y=d.y.map(Decimal)).set_axis(["y", "Life Exp", "2020", "g"], axis=1).to_parquet("d.parquet")
    assert run("d.parquet") == expected
    assert "leave out --nrows" in run("d.parquet", "--nrows", "3")


def test_only_a_workbook_has_sheets(run):
    assert "leave out --sheet" in run(as_text(ROWS), "--sheet", "1")


@pytest.mark.parametrize("command", ["step", "subsets"])
def test_stray_text_in_the_response_is_named(command, run):
    assert "‘n/a’" in run(workbook(a=[*ROWS, ["n/a", 2, 1]]), command=command)
