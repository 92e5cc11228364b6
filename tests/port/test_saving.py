"""What a port saves, it reads back as it was."""

from pathlib import Path

import pytest

import rstep
from rstep.command import main

DATA = [
    "iris[c(3, 60, 2), ]",
    "data.frame(a = c(1L, NA), b = c(NA, TRUE), c = c('é', NA), d = c(NaN, NA), f = factor(c(NA, 'x')))",
    "head(mtcars, 2)",
    "list(a = c(x = 1.5, y = 2), b = list(1:2, 'c'), m = cor(mtcars[1:2]), n = diag(2))",
    "as.Date('2020-02-03')",
    "dplyr::as_tibble(head(iris, 2))",
]


@pytest.mark.filterwarnings("ignore:rstep cannot write this for R")
@pytest.mark.parametrize("value", [*DATA, "step(lm(mpg ~ wt + drat, mtcars), trace = 0)", "table(mtcars$am)"])
def test_a_saved_value_prints_the_same(value, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    rstep.save_rds(rstep.data("airquality"), "x.rds")
    Path("a.R").write_text(f"x <- {value}\nx\nsaveRDS(x, 'x.rds')\ncat('read back\\n')\nreadRDS('x.rds')\n")
    assert main(["port", "a.R"]) == 0 and " 0 not translated" in capsys.readouterr().out
    exec(Path("a.py").read_text(), {})
    before, after = capsys.readouterr().out.split("read back\n")
    assert before == after
    assert ("Ozone" in str(rstep.read_rds("x.rds"))) == (value not in DATA)


def test_what_only_r_can_read_is_left_out(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    Path("x.rds").write_bytes(b"A\n2\n262144\n131840\n253\n")  # R's global environment
    Path("a.R").write_text("x <- readRDS('x.rds')\n")
    assert main(["port", "a.R"]) == 0 and "rstep reads only data" in capsys.readouterr().out
