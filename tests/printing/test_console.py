"""Consoles that lack some characters. The expected lines are R's under LC_ALL=C."""

import io
from contextlib import redirect_stdout

import numpy as np
import pytest

from rstep import coef, lm, options, summary


def printed(result, encoding):
    with redirect_stdout(console := io.TextIOWrapper(io.BytesIO(), encoding)):
        print(result)
    console.seek(0)
    return console.read().splitlines()


@pytest.fixture
def fit(mtcars):
    return lm("mpg ~ wt + g", mtcars.assign(g=np.where(mtcars.am == 1, "grö中😀", "a")))


def test_missing_characters_are_spelled_out_and_columns_stay_aligned(fit):
    assert [line.rstrip() for line in printed(coef(fit), "ascii")] == [
        "                    (Intercept)                              wt",
        "                    37.32155131                     -5.35281145",
        "ggr<U+00F6><U+4E2D><U+0001F600>",
        "                    -0.02361522",
    ]


def test_characters_that_the_console_has_are_kept(fit):
    assert "ggrö<U+4E2D><U+0001F600>" in "".join(printed(summary(fit), "cp850"))
    assert "ggrö中😀" in "".join(printed(summary(fit), "utf-8"))


@pytest.mark.parametrize("encoding", ["ascii", "cp850"])
@pytest.mark.parametrize(("width", "gap"), [(61, "\n"), (62, "")])
def test_the_legend_has_plain_quotes(fit, encoding, width, gap):
    options(width=width)
    legend = f"Signif. codes:  {gap}0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
    assert legend in "\n".join(printed(summary(fit), encoding))


def test_reports_do_not_depend_on_the_console(fit):
    expected = summary(fit).to_html()
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")):
        assert summary(fit).to_html() == expected
