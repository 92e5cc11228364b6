"""Only the console abbreviates the names in a selection table."""

import pytest

from rstep import data, dredge, glm, lm, model_sel

REPORTS = ["to_markdown", "to_latex", "to_html", "_repr_html_"]
SWISS = data("swiss")


@pytest.mark.parametrize("report", REPORTS)
def test_terms(report):
    fit = lm("Fertility ~ Education + Catholic", SWISS)
    for table in (dredge(fit), dredge(fit).head(2), model_sel(fit, lm("Fertility ~ Education", SWISS))):
        text = getattr(table, report)()
        assert "Edctn" in str(table) and "Edctn" not in text and "(Intercept)" in text


@pytest.mark.parametrize("report", REPORTS)
def test_families(report):
    table = model_sel(*(glm("Fertility ~ Education", family, SWISS) for family in ("gaussian", "Gamma")))
    text = getattr(table, report)()
    assert "Abbreviations" in str(table) and "Abbreviations" not in text and "Gamma(inverse)" in text


def test_columns_are_chosen_by_whole_name():
    assert "Education" in dredge(lm("Fertility ~ Education", SWISS)).to_markdown(columns=["Education", "weight"])
