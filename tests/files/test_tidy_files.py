"""These tests hold haven, readxl and readr against what tests_r_reference/tools/write_tidy_files.R stored."""

import datetime
import shutil
from pathlib import Path

import pandas as pd
import pytest

import rstep
from rstep.command import main
from tests_r_reference.harness.data_files import kept

TYPES = ["text", "skip", "text", "numeric", "text"]
READS = {
    "dta": (rstep.read_dta, "labelled.dta", {}),
    "dta_factors": (rstep.read_dta, "labelled.dta", {"skip": 1, "as_factor": True}),
    "sav": (rstep.read_sav, "labelled.sav", {"n_max": 2}),
    "sav_factors": (rstep.read_sav, "labelled.sav", {"as_factor": True}),
    "sheet": (rstep.read_excel, "cells.xlsx", {}),
    "range": (rstep.read_excel, "cells.xlsx", {"range": "A3:D5", "col_names": False}),
    "guessed": (rstep.read_excel, "cells.xlsx", {"guess_max": 1, "na": "n/a"}),
    "typed": (rstep.read_excel, "cells.xlsx", {"skip": 2, "n_max": 2, "col_names": [*"abcd"], "col_types": TYPES}),
    "empty": (rstep.read_excel, "cells.xlsx", {"sheet": "empty"}),
}


@pytest.fixture(scope="module")
def from_r():
    return rstep.read_rds(kept("tidy-expected.rds"))


def described(frame):
    return [
        (
            name,
            column.dtype.kind,
            [None if pd.isna(cell) else cell for cell in column],
            list(getattr(column.dtype, "categories", ())),
        )
        for name, column in frame.items()
    ]


@pytest.mark.filterwarnings("ignore::rstep.DataWarning")
@pytest.mark.parametrize("name", READS)
def test_a_file_gives_rs_frame(name, from_r):
    reader, file, options = READS[name]
    assert described(reader(kept(file), **options)) == described(from_r[name])


def test_the_writers_give_readrs_text(from_r, tmp_path):
    rstep.write_csv_readr(from_r["written"], tmp_path / "a.csv")
    rstep.write_tsv(from_r["written"], tmp_path / "a.tsv", na="")
    for ending in ("csv", "tsv"):
        assert (tmp_path / f"a.{ending}").read_bytes() == kept(f"readr-written.{ending}").read_bytes()


@pytest.mark.parametrize("reader", [rstep.read_dta, rstep.read_sav, rstep.read_excel])
def test_another_kind_of_file_is_refused(reader):
    with pytest.raises(rstep.DataError, match="cannot read"):
        reader(kept("readr-written.csv"))


def test_a_port_reads_and_checks_them(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    for name in ("cells.xlsx", "labelled.dta"):
        shutil.copy(kept(name), name)
    Path("data").mkdir()
    Path("data/own.csv").write_text("a;b\n1;x\n2;y\n")
    Path("a.R").write_text(
        'd <- readxl::read_excel(path = "cells.xlsx", na = c("", "n/a"))\nd$x * 2\ndata(own)\nlevels(own$b)\n'
        'readr::write_rds(own, "own.rds")\nreadr::write_csv(readr::read_rds("own.rds"), "own.csv")\n'
        'levels(haven::as_factor(haven::read_dta("labelled.dta"))$l)\n'
        'e <- haven::read_dta("labelled.dta")\nhaven::as_factor(e$l)\n'
    )
    main(["port", "a.R"])
    assert " 1 not translated" in capsys.readouterr().out
    port = Path("a.py").read_text()
    assert "check_columns(" in port and "labels of values" in port
    exec(port, {})
    assert capsys.readouterr().out == '[1]  3 NA  6\n[1] "x" "y"\n[1] "no"  "yes" "9"  \n'
    assert Path("own.csv").read_text() == "a,b\n1,x\n2,y\n"


if __name__ == "__main__":
    import openpyxl

    book, day = openpyxl.Workbook(), datetime.datetime(2020, 1, 2)
    book.active.append([])
    for row in (
        ["x", "x y", None, "day", "mixed"],
        [1.5, " a ", True, day, 2],
        ["n/a", None, None, None, day],
        [3, "b", False, day, True],
    ):
        book.active.append([None, *row])
    book.create_sheet("empty")
    book.save(kept("cells.xlsx"))
