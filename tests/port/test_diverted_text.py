"""Ports that send text to files, and that read a file which could be split in two ways."""

import sys

import pytest

from rstep import RStepError
from rstep import base as R
from rstep.errors import DataWarning
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate
from rstep.port.python.writing import script_text


@pytest.fixture
def ported(tmp_path, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    return lambda script: script_text(translate(document_of(script).script, tmp_path), {}, "a.R")


def test_sinks_nest_and_split(ported, tmp_path, capsys):
    code = ported("""
        note <- function(file, x) { sink(file, append = TRUE, split = TRUE); print(x); sink() }
        sink("outer.txt", type = "output"); cat("a\\n"); note("inner.txt", 1); sink()
        note("inner.txt", 2)
    """)
    assert not list(tmp_path.iterdir())
    before = sys.stdout
    exec(code, {})
    assert sys.stdout is before
    assert capsys.readouterr().out == "[1] 2\n"
    assert (tmp_path / "outer.txt").read_text() == "a\n[1] 1\n"
    assert (tmp_path / "inner.txt").read_text() == "[1] 1\n[1] 2\n"


def test_text_goes_to_the_file_that_is_named(ported, tmp_path, capsys):
    code = ported("""
        writeLines(capture.output(1), "a.txt")
        cat("b", 2, "\\n", file = "a.txt", append = TRUE)
        capture.output(3, file = "a.txt", append = TRUE)
    """)
    assert not list(tmp_path.iterdir())
    exec(code, {})
    assert capsys.readouterr().out == ""
    assert (tmp_path / "a.txt").read_text() == "[1] 1\nb 2 \n[1] 3\n"


def test_a_refused_sink_costs_no_other_statement(ported):
    code = ported('sink(stdout(), type = "message")\nprint(1 + 2)')
    assert code.count("NOT TRANSLATED") == 1


def test_a_sink_that_fails_leaves_the_console(tmp_path):
    before = sys.stdout
    with pytest.raises(RStepError, match="cannot open file"):
        R.sink(tmp_path / "absent" / "a.txt")
    with pytest.warns(DataWarning, match="no sink"):
        R.sink()
    assert sys.stdout is before


def test_a_port_says_which_separator_r_uses(ported, tmp_path):
    (tmp_path / "d.txt").write_text("a\tb \t\tc\n" + "1\t2.5\t\tx\n" * 30)
    code, variables = ported('d <- read.table("d.txt", header = TRUE)'), {}
    exec(code, variables)
    assert 'sep=""' in code
    assert list(variables["d"].columns) == ["a", "b", "c"]


@pytest.mark.parametrize(("call", "instead"), [("MASS::rlm(mpg ~ wt, mtcars)", "RLM"), ("manova(y ~ x)", "MANOVA")])
def test_a_model_that_statsmodels_has_is_named(ported, call, instead):
    assert f"use statsmodels' {instead}" in ported(call)


def test_a_sink_ends_however_its_function_does(ported, tmp_path, capsys):
    code = ported("""
        note <- function(x) {
          sink("notes.txt", append = TRUE)
          on.exit(sink(), add = TRUE)
          cat("given", x, "\\n")
          if (x < 0) stop("negative")
          if (x == 0) return("none")
          invisible(x)
        }
        print(note(0)); failed <- try(note(-1), silent = TRUE); kept <- note(2); print(kept)
    """)
    before = sys.stdout
    exec(code, {})
    assert sys.stdout is before
    assert capsys.readouterr().out == '[1] "none"\n[1] 2\n'
    assert (tmp_path / "notes.txt").read_text() == "given 0 \ngiven -1 \ngiven 2 \n"


def test_an_on_exit_that_another_may_replace_is_left_out(ported):
    assert "NOT TRANSLATED" in ported("f <- function() { sink('a'); on.exit(sink()); on.exit(cat(1)); print(2) }")


def test_an_argument_that_would_print_into_the_sink_is_left_out(ported):
    code = ported("keep <- function(code) { sink('a'); on.exit(sink()); code }\nkeep(print(2))")
    assert "NOT TRANSLATED" in code and "R.print(2)" not in code
