"""Rows go by their index everywhere but in R's console text, and tables by size go by the size."""

import pickle

import matplotlib.figure
import numpy as np
import pandas as pd
import pytest

from rstep import Anova, bestglm, cooks_distance, leaps, lm, model_matrix, regsubsets, summary
from rstep.errors import DataError


@pytest.fixture
def fit(mtcars):
    return lm("mpg ~ wt + hp", mtcars.reset_index(drop=True).iloc[3:])


def axes():
    return matplotlib.figure.Figure().add_subplot()


def test_a_plot_marks_and_places_a_row_by_its_index(fit):
    mark, worst = fit.plot(4, ax=axes()).texts[0], cooks_distance(fit).idxmax()
    assert (mark.get_text(), mark.xy[0]) == (str(worst), worst)


def test_labels_are_not_paired_against_their_index(fit):
    labels = pd.Series([f"car {i}" for i in fit.residuals.index], fit.residuals.index)
    assert fit.plot(4, labels_id=labels, ax=axes()).texts[0].get_text() == f"car {cooks_distance(fit).idxmax()}"
    with pytest.raises(DataError, match="labels_id"):
        fit.plot(4, labels_id=labels[::-1], ax=axes())


def test_reports_show_the_index_and_the_console_counts_from_one(fit):
    for result in (fit.residuals, model_matrix(fit), fit.predict(interval="confidence")):
        assert result.to_markdown().splitlines()[2].split("|")[1].strip() == "3"
        assert "\n 3 " in result.to_latex() and ">3 " in result._repr_html_()
    assert repr(fit.residuals).split()[0] == "4"


def test_tables_by_size(mtcars):
    xy = mtcars[["wt", "hp", "qsec", "drat", "disp", "mpg"]]
    best, one, two = bestglm(xy), summary(regsubsets("mpg ~ .", xy)), summary(regsubsets("mpg ~ .", xy, nbest=2))
    found = leaps(xy.iloc[:, :5], xy.mpg, nbest=1)
    for size in range(1, 6):
        assert sum(best.Subsets.loc[size].iloc[1:6]) == found.which.loc[size].sum() == size
        assert (one.outmat.loc[size] == "*").sum() == one.which.loc[size].sum() - 1 == size
    assert list(best.qTable.index) == list(best.qTable.k)
    assert best.Subsets.BIC.idxmin() == best.ModelReport.Bestk
    assert list((two.outmat.loc[3] == "*").sum(axis=1)) == [3, 3]
    assert "\n2* " in repr(pickle.loads(pickle.dumps(best.Subsets)))


def test_anova_keeps_the_columns_that_the_fit_kept(mtcars):
    data = mtcars.assign(t=1.7e9 + 10 * mtcars.wt)
    table, expected = Anova(lm("mpg ~ t + hp", data, tol=1e-12)), Anova(lm("mpg ~ wt + hp", data))
    np.testing.assert_allclose(table, expected, rtol=1e-5)
