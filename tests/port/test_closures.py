"""Functions that outlive their call, and `<<-`. The stored random programs compare their values with R's."""

from pathlib import Path

import pytest

from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate

COUNTER = "make <- function() { n <- 0; function(by) n <<- n + by }\nadd <- make()\n"


@pytest.fixture(autouse=True)
def without_r(monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)


def statements_of(text):
    return translate(document_of(text).script, Path()).statements


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (COUNTER, "nonlocal n"),
        (COUNTER + "add(1)", "add(1)"),
        ("n <- 0\nf <- function() function() n <<- 1", "global n"),
        ("n <- 0\ntools <- list(add = function() n <<- n + 1)\ntools$add()", "R.part(tools, 'add')()"),
        ("make <- function(p) { force(p); function() p }\nfor (i in 1:2) f <- make(i)", "f = make(i)"),
        ("x <- NULL\ni <- 1\nfor (i in x) print(i)\ni", "i = None"),
    ],
)
def test_the_port_has_the_line(text, line):
    assert line in [own.strip() for one in statements_of(text) for own in one.lines]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (COUNTER + "add(mystery())\nprint(add(1))", [3, 4]),
        ("k <- 1\nmake <- function() function() k\nf <- make()\nk <- mystery()\nf()\nsapply(1, f)", [4, 5, 6]),
        ("make <- function(p) function() p\nfor (i in 1:2) f <- make(i)\ng <- make(3)", [2]),
        ("f <- function(a) { if (a) n <- 0; g <- function() n <<- 1; g() }", [1]),
        ("f <- function() { n <- 0; n <<- 1 }", [1]),
        ("f <- function(...) mean(...)\nf(1:3, nonsense = 1)\nf(1:3, na.rm = TRUE)", [2]),
        ("set.seed(1)\nrnorm(1, runif(1), runif(1))\nrnorm(1, sd = runif(1), mean = runif(1))", [3]),
    ],
)
def test_what_cannot_be_followed_is_left_out(text, lines):
    assert [one.statement.first_line for one in statements_of(text) if one.status == "left out"] == lines
