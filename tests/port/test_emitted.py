"""Pairs of R and the Python that it becomes."""

from pathlib import Path

import pytest

from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate

PAIRS = [
    ("d <- mtcars\nd$z <- d$wt / 2 + 1", "d['z'] = d['wt'] / 2 + 1"),
    ("n <- nrow(mtcars)", "n = len(mtcars)"),
    ("y <- c(a = 1, b = 2)\nz <- y - rev(y)", "z = R.minus(y, R.rev(y))"),
    ("x <- 1\nfor (i in 1:30) x <- x * i", "x = 1.0\nfor i in range(1, 31):\n    x = x * i"),
    ("yield_per_plot <- function(i) i * 2\nx <- yield_per_plot(2)", "x = yield_per_plot(2)"),
    (
        "n <- 0\nf <- function() { n <<- n + 1; 1:3 }\npie(f())",
        "f()\n# NOT DRAWN: the figure, as rstep has no pie\n# pie(f())",
    ),
    (
        "pick <- function(d) { m <- lm(mpg ~ ., d); plot(m, 1); m }",
        "def pick(d):\n    m = lm('mpg ~ .', d)\n    plot(m, 1, ax=graphics.next_panel())\n    return m",
    ),
    (
        "draw <- function(d) xyplot(d)\nshown <- draw(mtcars)\nprint(shown)",
        "draw(mtcars)\n# NOT DRAWN: the figure, as rstep does not draw this\n# print(shown)",
    ),
    ("x <- 1\nf <- function() { x <- x + 1; x }", "def f():\n    x = globals().get('x')\n    x = x + 1\n    return x"),
    ("a_b <- 1\na.b <- 2", "a_b_ = 2\nglobals()['a.b'] = a_b_"),
    ("acc <- {}", "acc = None"),
    ("dir.create('out')\nsetwd('out')", "Path('out').mkdir(exist_ok=True)\nos.chdir('out')"),
]


@pytest.mark.parametrize(("text", "ending"), PAIRS)
def test_the_port_ends_as_expected(text, ending, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    port, expected = translate(document_of(text).script, Path()), ending.splitlines()
    assert [line for one in port.statements for line in one.lines][-len(expected) :] == expected
