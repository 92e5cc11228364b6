"""A port catches what R is known to signal, and nothing else."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import rstep
from rstep import base as R
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate


@pytest.fixture(autouse=True)
def without_r(monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)


def last(text):
    return translate(document_of(text).script, Path()).statements[-1]


def test_a_handler_becomes_an_except_clause():
    assert last("x <- tryCatch(stop('a'), error = function(e) conditionMessage(e))").lines == [
        "try:",
        "    with R.catching():",
        "        R.stop('a')",
        "except R.SimpleError as e:",
        "    x = R.conditionMessage(e)",
    ]


def test_an_ignored_argument_is_dropped_with_a_comment():
    lines = last("x <- model.matrix(mpg ~ wt, mtcars, nvmax = 4)").lines
    assert lines[0] == "# R's model.matrix ignores the argument nvmax, so it is dropped." and "nvmax" not in lines[-1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("safe <- function(code) tryCatch(code, error = function(e) NA)", "before the call"),
        ("tryCatch(suppressWarnings(log(-1)), warning = function(w) 1)", "does not suppress"),
        ("tryCatch(1, message = function(m) 2)", "no handler for message"),
        ("tryCatch(stop('a'), error = function(e) print(e))", "the call that failed"),
        ("x <- 1\ntryCatch(stop('a'), error = function(e) { x <- x + 1; x })", "hides another"),
        ("x <- 1\nx + tryCatch({ x <- 2; 1 }, error = function(e) 0)", "an earlier part"),
        ("ok <- tryCatch({ library(MASS); TRUE }, error = function(e) FALSE)", "R's machine"),
        ("attr(na.omit(airquality), 'na.action')", "does not keep"),
        ("d <- mtcars\nattr(d, 'unit') <- 1\nd <- d[1:2]\nattr(d, 'unit')", "does not keep"),
        ("x <- 1:3\nattr(x, 'unit') <- 1", "a frame or a model"),
        ("mean(1:3, other = print(1))", "has effects"),
        ("saveRDS(list(f = function() 1), 'f.rds')", "no function"),
    ],
)
def test_what_could_differ_is_left_out(text, reason):
    assert reason in last(text).reason


@pytest.mark.parametrize(
    "fail", [lambda: R.attr(np.eye(2), "assign"), lambda: rstep.data("mtcars")["none"], lambda: np.ones(2)[2]]
)
def test_a_refusal_or_an_error_of_pythons_is_not_taken_for_rs(fail):
    with pytest.raises(Exception, match="cannot tell whether R") as raised, R.catching():
        fail()
    assert not isinstance(raised.value, R.SimpleError)


def test_numpys_warnings_count_only_where_r_has_one():
    with pytest.raises(R.SimpleWarning, match="NaNs produced"), R.catching(warnings=True):
        np.log(-1.0)
    with warnings.catch_warnings(record=True), R.catching(warnings=True):
        assert np.log(0.0) == -np.inf
    with pytest.raises(RuntimeError, match="cannot tell"), R.catching(warnings=True):
        np.exp(1000.0)


def test_a_message_in_other_words_than_rs_says_so():
    with pytest.raises(R.SimpleError) as raised, R.catching():
        R.chol(np.zeros((2, 2)))
    with pytest.warns(rstep.RDifferenceWarning, match="other words"):
        R.conditionMessage(raised.value)
