"""A sourced file becomes a module where that means the same, and otherwise stands in place."""

import os
import sys
from pathlib import Path

import pytest

from rstep.command import main

HELPERS = "library(dplyr)\nfirst_rows <- function(d, n) d %>% slice(1:n)\nunused <- function() 1\nwanted <- 2\n7\n"


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    """Return the report on a script, its port, and what that prints."""
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def ported(text, **files):
        for name, content in {"a": text, **files}.items():
            path = Path(f"{name.replace('__', '/')}.R")
            path.parent.mkdir(exist_ok=True)
            path.write_text(content)
        Path(".here").touch()
        assert main(["port", "a.R"]) == 0
        report, code = capsys.readouterr().out, Path("a.py").read_text()
        exec(code, {})
        os.chdir(tmp_path)
        return report, code, capsys.readouterr().out

    yield ported
    for module in tmp_path.glob("*.py"):
        if getattr(sys.modules.get(module.stem), "__file__", None) == str(module):
            del sys.modules[module.stem]


@pytest.mark.parametrize(
    "call",
    [
        "source('R/helpers.R')",
        "folder <- 'R'\nsuppressMessages(source(file.path(folder, 'helpers.R'), local = TRUE, echo = FALSE))",
        "source(here::here('R', 'helpers.R'))",
        "setwd('R')\nsource('helpers.R')",
    ],
)
def test_a_file_of_helpers_becomes_a_module(run, call):
    _, code, printed = run(f"{call}\nnrow(first_rows(mtcars, wanted) %>% select(mpg))\n", R__helpers=HELPERS)
    assert "from helpers import first_rows, wanted" in code and "def unused" in Path("helpers.py").read_text()
    assert printed == "[1] 2\n"


@pytest.mark.parametrize(
    ("text", "helpers", "expected"),
    [
        ("source('h.R')\nk <- 3\nf()", "f <- function() k", "3"),
        ("source('h.R')\ng <- function() 2\nf()", "g <- function() 1\nf <- function() g()", "2"),
        ("source('h.R')\nf()\nn", "n <- 0\nf <- function() n <<- n + 1", "1"),
        ("n <- 1\nsource('h.R')\nsource('h.R')\nn", "n <- n * 2", "4"),
        ("source('h.R')\nv <- c(1, 3, 2)\nw <- 1:3\nf(v ~ w)", "f <- function(x) nobs(lm(x))", "3"),
    ],
)
def test_a_file_that_shares_variables_stands_in_place(run, text, helpers, expected):
    assert run(text, h=helpers)[2] == f"[1] {expected}\n" and not Path("h.py").exists()


def test_modules_import_each_other_and_hide_none_of_pythons(run):
    files = {"random": "f <- function() 1", "b": "source('random.R')\ng <- function() f() + 1"}
    _, code, printed = run("source('random.R')\nsource('b.R')\ng() + f()", **files)
    assert "from random_port import f" in code and "from random_port import f" in Path("b.py").read_text()
    assert printed == "[1] 3\n"


def test_a_module_takes_its_random_numbers_in_turn(run):
    printed = run("set.seed(1)\nsource('z.R')\nsource('b.R')\nc(x, y)", z="x <- sample(9, 1)", b="y <- sample(9, 1)")[2]
    Path("a.py").unlink()
    assert printed == run("set.seed(1)\nc(sample(9, 1), sample(9, 1))")[2]


def test_chdir_lasts_as_long_as_the_file(run):
    text = "source('R/h.R', chdir = TRUE)\nc(found, file.exists('a.R'))"
    assert run(text, R__h="found <- file.exists('h.R')")[2] == "[1] TRUE TRUE\n"


@pytest.mark.parametrize(
    ("text", "helpers", "said"),
    [
        ("source('h.R')\nx", "y <- 1\nx <- mystery()", "Line 2 of h.R is not translated: x <- mystery()"),
        ("source('h.R')", "source('h.R')", "h.R is sourced from within itself"),
        ("source('other.R')", "", "there is no file other.R here"),
        ("source('h.R')", "x <- (", "h.R cannot be read"),
        ("source('h.R', echo = TRUE)", "1", "does not echo"),
        ("if (TRUE) source('h.R')", "x <- 1", "outside any block"),
        ("p <- 'h.R'\nload('lost.RData')\nsource(p)", "print(1)", "it needs p"),
    ],
)
def test_what_is_not_followed_is_reported(run, text, helpers, said):
    report, _, printed = run(text, h=helpers)
    assert said in report and printed == ""


def test_an_edited_module_is_not_overwritten_and_a_notebook_has_none(run):
    run("source('h.R')\nx", h="x <- 1")
    Path("h.py").write_text("x = 2\n")
    assert main(["port", "a.R"]) == 2 and Path("h.py").read_text() == "x = 2\n"
    assert main(["port", "a.R", "-o", "a.ipynb"]) == 0 and "x = 1" in Path("a.ipynb").read_text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f <- function() dir.create('out')\nc(f(), f())", "[1]  TRUE FALSE\n"),
        ("dir.create('out')\nf <- function() setwd('out')\nold <- f()\nsetwd(old)\nfile.exists('a.R')", "[1] TRUE\n"),
    ],
)
def test_a_function_gives_the_value_of_its_last_move(run, text, expected):
    assert run(text)[2] == expected
