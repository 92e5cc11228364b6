"""What R's references cannot show: refusals, files, and standard error."""

import pandas as pd
import pytest

from rstep import DataWarning, RDifferenceWarning, RStepError, data, lm, read_csv, summary, write_csv
from rstep import base as R
from rstep.printing.list_cells import described


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.print(len), "function"),
        (lambda: R.cat("a", labels="b"), "no 'labels'"),
        (lambda: R.str(lm("mpg ~ wt", data("mtcars"))), "str cannot show a LinearModel"),
        (lambda: R.grepl(r"\p{L}", "a", perl=True), "not implemented"),
        (lambda: R.print_tibble(pd.DataFrame({"x": [1e-100, 2.3e-6, 5.3e-6, 7.1e-6]})), "powers of ten"),
        (lambda: R.print_tibble(data("iris"), ["kind"]), "does not have"),
    ],
)
def test_what_cannot_match_r_is_refused(call, message):
    with pytest.raises(RStepError, match=message):
        call()


def test_messages_and_warnings(capsys):
    R.message("a", 1.5)
    assert capsys.readouterr() == ("", "a1.5\n")
    with pytest.warns(DataWarning, match="^only 3$"):
        R.warning("only ", 3)


def test_gsub_says_where_r_sees_edges_within_a_word():
    with pytest.warns(RDifferenceWarning):
        assert R.gsub(r"\<.", "-", "the cat") == "-he -at"


def test_a_written_file_is_read_back(tmp_path):
    write_csv(R.data("airquality"), tmp_path / "air.csv", row_names=False)
    pd.testing.assert_frame_equal(read_csv(tmp_path / "air.csv"), R.data("airquality"))


def test_both_summaries_are_one(capsys):
    for value in (data("iris"), lm("mpg ~ wt", data("mtcars"))):
        R.print(R.summary(value))
        assert capsys.readouterr().out == f"{summary(value)}\n"


@pytest.mark.parametrize(
    ("r_class", "in_r"),
    [("lmerModLmerTest", "<lmrMdLmT>"), ("summary.regsubsets", "<smmry.rg>"), ("summary.aov", "<summry.v>")],
)
def test_a_tibble_abbreviates_the_class_of_a_cell_in_a_list(r_class, in_r):
    assert described(type("Result", (), {"r_class": (r_class,)})()) == (in_r, in_r)
