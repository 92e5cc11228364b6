import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rstep
from rstep import RStepError, as_lm, coef, leaps, plot, predict, regsubsets, summary, which_min


def test_model_ids_count_from_one(mtcars):
    search = regsubsets("mpg ~ .", mtcars, nbest=2)
    bic = summary(search).bic
    assert which_min(bic) == bic.idxmin() == np.argmin(bic) + 1
    assert repr(pickle.loads(pickle.dumps(search)).summary()) == repr(summary(search))


@pytest.mark.parametrize(
    "arguments", [{}, {"weights": "carb", "subset": "hp > 60"}, {"force_in": "hp"}, {"intercept": False}]
)
def test_every_model_is_the_lm_of_its_columns(mtcars, arguments):
    frame = mtcars.assign(qsec=mtcars.qsec.where(mtcars.hp != 110))
    search = regsubsets("log(mpg) ~ factor(cyl) * wt + poly(disp, 2) + hp + qsec", frame, nbest=3, **arguments)
    for model in summary(search).rss.index:
        fit = as_lm(search, model)
        assert fit.deviance == pytest.approx(summary(search).rss[model])
        np.testing.assert_allclose(np.sort(coef(fit)), np.sort(coef(search, model)))
        np.testing.assert_allclose(predict(search, frame, model)[fit.fitted_values.index], fit.fitted_values)


def test_whole_terms_keep_their_spelling(mtcars):
    assert as_lm(regsubsets("log(mpg) ~ log(wt) + factor(am) + hp", mtcars), 2).formula == "log(mpg) ~ log(wt) + hp"


def test_new_columns_are_matched_by_name(mtcars):
    search = regsubsets(mtcars[["wt", "hp", "qsec"]], mtcars.mpg)
    pd.testing.assert_series_equal(predict(search, mtcars.iloc[:, ::-1], 2), predict(search, id=2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: regsubsets("mpg ~ .", d, force_in=0), "from 1 to 10"),
        (lambda d: regsubsets("mpg ~ factor(cyl) + wt", d, force_in="cyl"), r"not one of ‘factor\(cyl\)6’"),
        (lambda d: regsubsets("mpg ~ wt + I(2 * wt) + hp", d, force_in=[1, 2]), "linearly dependent"),
        (lambda d: regsubsets("mpg ~ 1", d), "no predictors"),
        (lambda d: regsubsets("factor(am) ~ wt + hp", d), "must be one numeric column"),
        (lambda d: regsubsets("mpg ~ .", d, method="lasso"), "'method' should be one of"),
        (lambda d: regsubsets(d.assign(g="a"), d.mpg), "text or factor columns ‘g’"),
        (lambda d: regsubsets(d.assign(hp=np.nan), d.mpg), "missing or infinite values in ‘hp’"),
        (lambda d: regsubsets(d, d.mpg.sort_values()), "index of ‘y’ differs"),
        (lambda d: regsubsets(d, d.mpg[:5]), "'y' has 5 values"),
        (lambda d: regsubsets(d), "'y' must be an array"),
        (lambda d: regsubsets(d, d.mpg, subset="hp > 1"), "goes with a formula"),
        (lambda d: regsubsets(d[:0], d.mpg[:0]), "no rows"),
        (lambda d: regsubsets(d[["wt", "hp"]], d.mpg, weights=-d.hp), "negative weights"),
        (lambda d: coef(regsubsets("mpg ~ .", d), 0), "'id' must be a whole number from 1 to 8"),
        (lambda d: coef(regsubsets("mpg ~ .", d)), "'id' must be"),
        (lambda d: predict(regsubsets(d[["wt", "hp"]], d.mpg), d[["wt"]], 1), "lacks the columns ‘hp’"),
        (lambda d: leaps(d[["wt", "hp"]], d.mpg, names=["a"]), "1 labels for 2 columns"),
        (lambda d: which_min([np.nan]), "not missing"),
    ],
)
def test_misuse_is_named(mtcars, call, message):
    with pytest.raises(RStepError, match=message):
        call(mtcars)


@pytest.mark.parametrize(("scale", "best"), [("bic", 3), ("Cp", 3), ("adjr2", 5), ("r2", 8)])
def test_the_chart_has_the_best_model_on_top(mtcars, scale, best):
    search = regsubsets("mpg ~ .", mtcars)
    ax = plot(search, scale=scale, ax=Figure().subplots())
    top_row = ~np.ma.getmaskarray(ax.images[0].get_array())[-1]
    assert top_row.tolist() == summary(search).which.iloc[best - 1].tolist()
    assert plot(summary(search), scale, ax=Figure().subplots()).lines[-1].get_xdata().tolist() == [best]


def test_a_name_with_dollar_signs_is_drawn_as_text(mtcars):
    figure = Figure()
    plot(regsubsets(mtcars[["wt", "hp"]].rename(columns={"wt": r"$\nope$"}), mtcars.mpg), ax=figure.subplots())
    figure.draw_without_rendering()
    assert plot(leaps(mtcars[["wt", "hp"]], mtcars.mpg), ax=Figure().subplots()).get_ylabel() == "Cp"


def test_results_refuse_unknown_arguments_and_colours(mtcars):
    search = regsubsets("mpg ~ wt + hp", mtcars, nvmax=np.inf)
    for function in (summary, predict, plot):
        with pytest.raises(RStepError, match="unused argument ‘pch’"):
            function(search, pch=3)
    with pytest.raises(RStepError, match="matplotlib colours"):
        plot(search, col="dusk")


def test_too_small_an_nvmax_gives_the_forced_model(mtcars):
    with pytest.warns(rstep.DataWarning, match="nvmax raised to 3"):
        search = regsubsets("mpg ~ .", mtcars, force_in=[1, 2, 3], nvmax=2)
    assert search.summary().rss.tolist() == pytest.approx([rstep.lm("mpg ~ cyl + disp + hp", mtcars).deviance])
