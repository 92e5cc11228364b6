"""What the stored R references do not show: the returned models, limits, errors, printing and the plot."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from rstep import AIC, BIC, all_subsets, data, glm, lm, plot, update
from rstep.errors import FitWarning, RStepError


@pytest.fixture
def cars():
    return data("mtcars")


def test_marginality_and_order(cars):
    fit = lm("mpg ~ wt * hp + am", cars)
    assert list(all_subsets(fit, nvmax=1).table["terms"]) == ["1", "wt", "hp", "am"]
    assert list(all_subsets(fit, "~ hp:wt").table["terms"]) == ["wt + hp + wt:hp", "wt + hp + am + wt:hp"]
    assert list(all_subsets(fit, lm("mpg ~ am", cars), 2).table["terms"]) == ["am", "wt + am", "hp + am"]
    assert len(all_subsets(lm("mpg ~ 1", cars)).table) == 1


@pytest.mark.parametrize("fitting", [lm, glm])
@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        ("Ozone ~ Solar.R + Wind", {}),
        ("Temp ~ log(Ozone) + Solar.R + Wind", {"subset": "Month > 5", "weights": "Day"}),
        ("Temp ~ cbind(Ozone, Day) + Wind", {"na_action": "na.exclude"}),
        ("Temp ~ . - Ozone - Day - Month", {}),
        ("Temp ~ Ozone + factor(Month)", {"contrasts": {"factor(Month)": "contr.sum"}}),
    ],
)
def test_every_model_keeps_the_rows_and_matches_its_row(fitting, formula, arguments):
    fit = fitting(formula, data=data("airquality"), **arguments)
    result = all_subsets(fit)
    for number, row in result.table.iterrows():
        for model in (result.model(number), update(result.model(number))):
            assert model.residuals.index.equals(fit.residuals.index)
            assert [model.deviance, AIC(model), BIC(model)] == pytest.approx(list(row[["SSE", "AIC", "BIC"]]))


def test_the_call_says_which_rows_and_prediction_needs_no_dropped_variable():
    air = data("airquality")
    model = all_subsets(lm("Ozone ~ Wind + Solar.R", air)).model(2)
    assert model.call == "lm(formula = Ozone ~ Wind, data = air, subset = !is.na(Solar.R))"
    assert np.isfinite(model.predict(pd.DataFrame({"Wind": [5.0]}))).all()


def test_criteria_that_do_not_exist(cars):
    with pytest.warns(FitWarning, match="essentially perfectly"):
        result = all_subsets(lm("mpg ~ wt + hp + qsec", cars[:4]))
    assert "Cp" not in result.best
    assert list(result.table.loc[8, ["AICc", "PRESS"]]) == [np.inf, np.inf]
    assert result.best["AICc"].rank == 1


def test_a_submodel_that_cannot_be_fitted(cars):
    with pytest.warns(FitWarning, match="could not be fitted"):
        result = all_subsets(glm("mpg ~ wt - 1", "Gamma", cars))
    assert list(result.table["AIC"].isna()) == [True, False]
    assert result.best_id["AIC"] == 2


def test_too_many_models(cars, monkeypatch):
    wide = pd.DataFrame(np.random.default_rng(0).standard_normal((300, 201))).add_prefix("x")
    with pytest.raises(RStepError, match=r"about 1e60 submodels, and the limit is 65,536.*nvmax"):
        all_subsets(lm("x0 ~ .", wide))
    assert len(all_subsets(lm("x0 ~ .", wide), nvmax=1).table) == 201
    monkeypatch.setattr("rstep.subsets.all_subsets.MOST_MODELS", 17)
    fit = lm("mpg ~ (wt + hp + qsec)^2", cars)
    with pytest.raises(RStepError, match=r"give 18 submodels.*really_big"):
        all_subsets(fit)
    assert len(all_subsets(fit, really_big=True).table) == 18


def test_bad_arguments(cars):
    fit = lm("mpg ~ wt * hp", cars)
    for call, message in [
        (lambda: all_subsets("mpg ~ wt"), "no 'all_subsets' method"),
        (lambda: all_subsets(fit, "~ qsec"), "‘qsec’, which the model lacks"),
        (lambda: all_subsets(fit, "~ wt:hp", 2), "leaves no model"),
        (lambda: all_subsets(fit, nvmax=1.5), "whole number"),
        (lambda: all_subsets(fit, {"lower": "~ wt"}), "formula"),
        (lambda: all_subsets(fit).model(0), "from 1 to 5"),
        (lambda: all_subsets(fit).plot("deviance"), "should be one of"),
    ]:
        with pytest.raises(RStepError, match=message):
            call()


def test_a_long_table_prints_the_best_of_each_size(cars):
    text = repr(all_subsets(glm("carb ~ wt + hp + qsec + am + vs + drat", "poisson", cars)))
    assert text.startswith("64 submodels of carb ~ wt")
    assert len(text.splitlines()) < 30
    assert "  BIC      hp" in text.splitlines()


def test_plot_marks_the_best_model(cars):
    result = all_subsets(lm("mpg ~ wt + hp + qsec", cars))
    ax = plot(result, "adjR2", ax=Figure().subplots())
    best = result.table.loc[result.table["adjR2"].idxmax()]
    assert ax.get_ylabel() == "adjR2"
    assert ax.lines[-1].get_xydata().tolist() == [[best["p"], best["adjR2"]]]
