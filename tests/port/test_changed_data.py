"""A port checks what it assumed of a file, and no more."""

from pathlib import Path

import pandas as pd
import pytest

from rstep import DataError, RStepError, check_columns
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate

TABLE = "x,y,g\n1,2.5,a\n2,NA,b\n"
WIDE = ",".join(f"V{i}" for i in range(2000)) + "\n" + (",".join(["0.5"] * 2000) + "\n") * 2
READ = "d <- read.csv('d.csv')\n"


@pytest.fixture
def ported(monkeypatch, tmp_path):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)

    def code(script, table=TABLE):
        Path("d.csv").write_text(table)
        port = translate(document_of(script).script, Path())
        return [*port.imports, *(line for one in port.statements for line in one.lines)]

    return code


@pytest.mark.parametrize(
    ("script", "table", "check"),
    [
        ("fit <- lm(y ~ x, data = d)", TABLE, None),
        ("big <- d$x > 1", TABLE, "'x:int'"),
        ("k <- 1\nz <- with(d, x * k)", TABLE, "'x:int', names='x y g'"),
        ("k <- 1\nz <- with(d, x * k)", "x\n1\n", "'x:int', names='x', min_rows=0"),
        ("big <- d$`a b` > 1", "a b\n1\n2\n", "names='a.b'"),
        ("big <- d[, 7] > 1", WIDE, "'*:dbl', digest='2000:"),
    ],
    ids=["none", "type", "names", "one row", "absent", "wide"],
)
def test_the_check_has_only_what_the_port_rests_on(ported, script, table, check):
    (line,) = [line for line in ported(READ + script, table) if line.startswith("d = ")]
    assert line.startswith(f"d = check_columns(read_csv('d.csv'), 'd.csv', {check}" if check else "d = read_csv(")
    assert len(line) < 100


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("x,y,g\n7,1.5,c\n8,2.5,c\n9,3.5,d\n", None),
        ("x,y,g,k\n1,2.5,a,7\n2,NA,b,7\n", "the new column ‘k’"),
        ("y,g\n2.5,a\nNA,b\n", "no column ‘x’"),
        ("y,x,g\n2.5,1,a\nNA,2,b\n", "column ‘y’ has moved"),
        ("x,y,g\n1,2.5,a\nNA,NA,b\n", "column ‘x’ has a missing or infinite value, in row 2"),
        ("x,y,g\n1,2.5,a\n?,NA,b\n", "column ‘x’ holds text, and held whole numbers"),
        ("x,y,g\n1,2.5,a\n", "fewer than 2 rows"),
    ],
)
def test_a_port_stops_with_the_cause_if_its_file_has_changed(ported, table, cause):
    code = "\n".join(ported(READ + "k <- 1\nz <- with(d, x * k > y)"))
    Path("d.csv").write_text(table)
    if cause is None:
        exec(code, variables := {})
        assert list(variables["z"]) == [True] * 3
    else:
        with pytest.raises(DataError, match=f"‘d.csv’ has changed.*{cause}. Port the script again"):
            exec(code, {})


def test_a_new_column_among_many_is_named(ported):
    code = "\n".join(ported(READ + "big <- d[, 7] > 1", WIDE))
    Path("d.csv").write_text(WIDE.replace("V3,", "V3,id,").replace("\n0.5", "\n0.5,0.5"))
    with pytest.raises(DataError, match="the new column ‘id’"):
        exec(code, {})


def test_readr_keeps_a_name_with_a_space(ported):
    code = ported("d <- readr::read_csv('d.csv')\nbig <- d$`a b` > 1", "a b\n1\n2\n")
    Path("d.csv").write_text("a b\n1\nInf\n")
    with pytest.raises(DataError, match="‘a b’ has a missing or infinite value"):
        exec("\n".join(code), {})


def test_a_mistyped_check_is_refused():
    with pytest.raises(RStepError, match="cannot read 'types'"):
        check_columns(pd.DataFrame({"x": [1, 2]}), "d.csv", "x:float")
