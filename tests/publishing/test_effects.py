"""The grid and the plot of an effect. Its numbers are compared with emmeans in the stored references."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import rstep
from rstep import effect_plot, effect_table, glm, lm


def test_others_are_held_at_the_mean_or_the_commonest_value_of_the_rows_in_use(mtcars):
    d = mtcars.assign(size=np.where(mtcars["disp"] > 150, "big", "small"), fast=mtcars["qsec"] < 17)
    fit = lm("mpg ~ wt + log(hp) + factor(gear) + am + size + fast", d, subset="cyl < 8")
    used, before = d[d["cyl"] < 8], d.copy()
    table = effect_table(fit, "wt", points=3)
    assert table["wt"].tolist() == pytest.approx(np.linspace(used["wt"].min(), used["wt"].max(), 3))
    assert table.iloc[0, 1:6].tolist() == [pytest.approx(used["hp"].mean()), 4, 1, "small", False]
    assert table[".fitted"].tolist() == pytest.approx(fit.predict(table).tolist())
    pd.testing.assert_frame_equal(d, before)


def test_levels_come_in_the_models_order_and_numbers_at_percentiles():
    d = pd.DataFrame({"g": ["b", "A", "a"] * 7, "x": range(21), "y": np.sin(range(21))})
    table = effect_table(lm("y ~ g * x", d), "g", "x")
    assert list(zip(table["g"], table["x"], strict=True)) == [(g, x) for x in (2, 10, 18) for g in ("a", "A", "b")]


def test_variables_may_come_from_outside_the_data(mtcars):
    y, x, degree = mtcars["mpg"].to_numpy(), mtcars["wt"].to_numpy(), 2  # noqa: F841
    table = effect_table(lm("y ~ poly(x, degree)"), "x", points=4)
    assert table[".fitted"].tolist() == pytest.approx(np.polyval(np.polyfit(x, y, 2), table["x"]))


def test_dates_run_over_their_range():
    d = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=11), "y": np.arange(11.0) + np.sin(range(11)) / 1e6})
    table = effect_table(lm("y ~ day", d), "day", points=3)
    assert table["day"].dt.day.tolist() == [1, 6, 11]
    assert table[".fitted"].tolist() == pytest.approx([0, 5, 10], abs=1e-4)


@pytest.mark.parametrize(
    ("family", "side", "end"), [(rstep.Gamma("inverse"), ".upper", np.inf), (rstep.quasipoisson("sqrt"), ".lower", 0)]
)
def test_a_band_stops_where_its_link_does(mtcars, family, side, end):
    fit = glm("mpg ~ qsec", family, mtcars)
    first, slope = fit.coefficients
    row = effect_table(fit, "qsec", at={"qsec": -0.99 * first / slope}).iloc[0]
    assert 0 <= row[".lower"] < row[".fitted"] < row[".upper"]
    assert row[side] == end


@pytest.mark.filterwarnings("ignore::rstep.DataWarning")
@pytest.mark.parametrize(
    ("function", "response"),
    [(lm, "mpg"), (rstep.polr, "factor(gear)"), (rstep.multinom, "gear"), (rstep.coxph, "Surv(mpg, vs)")],
)
def test_a_column_cannot_vary_while_its_copy_is_held(mtcars, function, response):
    fit = function(f"{response} ~ qsec + copy + hp", mtcars.assign(copy=2 * mtcars["qsec"] + 1))
    with pytest.warns(rstep.FitWarning, match="not estimable"):
        assert effect_table(fit, "qsec", points=2).iloc[:, -4:].isna().all(axis=None)
    assert effect_table(fit, "hp", points=2).notna().all(axis=None)


def test_strata_have_survival_and_no_hazard_ratio():
    fit = rstep.coxph("Surv(time, status) ~ karno + strata(trt)", rstep.data("veteran"))
    with pytest.raises(rstep.RStepError, match="no hazard ratio: give time="):
        effect_table(fit, "trt")
    with pytest.raises(rstep.RStepError, match="past the end of the follow-up, at 999"):
        effect_table(fit, "trt", time=1000)
    with pytest.warns(rstep.FitWarning, match="1 of the 2 predictions"):
        assert effect_table(fit, "trt", time=600)[".fitted"].isna().tolist() == [True, False]
    assert effect_plot(fit).get_xlabel() == "karno"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"along": "wtt"}, "not among the model's variables.*Did you mean"),
        ({"along": "wt", "by": "wt"}, "another variable"),
        ({"along": "wt", "at": {"hp": [1, 2]}}, "several values for .hp"),
        ({"along": "wt", "at": {"qsec": 1}}, "not among the model's variables"),
        ({"along": "wt", "at": {"hp": np.nan}}, "missing"),
        ({"along": "wt", "at": {"cyl": 5}}, "new levels"),
        ({"along": "wt", "time": 5}, "'time' is for a model of survival"),
        ({"along": "wt", "by": "hp", "at": {"hp": range(5000)}}, "past the limit"),
        ({"along": "wt", "level": 95}, "'level' must be"),
    ],
)
def test_bad_arguments_are_named(mtcars, arguments, message):
    with pytest.raises(rstep.RStepError, match=message):
        effect_table(lm("mpg ~ wt + hp + factor(cyl)", mtcars), **arguments)


def test_the_plot_draws_the_table_and_says_what_is_held(mtcars):
    fit = glm("carb ~ wt * factor(am) + hp", rstep.poisson, mtcars)
    table, ax = effect_table(fit, "wt", "am"), effect_plot(fit, "wt", "am", labels={"hp": "Power in $ and $"})
    curves = {line.get_label(): line.get_ydata().tolist() for line in ax.lines[:2]}
    assert curves == {str(am): rows[".fitted"].tolist() for am, rows in table.groupby("am")}
    assert r"held at Power in \$ and \$ = 146.7." in ax.figure.get_supxlabel()
    ax.figure.canvas.draw()


def test_each_variable_has_a_panel_and_with_by_each_class(mtcars):
    fit = rstep.polr("factor(gear) ~ wt + vs", mtcars)
    assert [ax.get_xlabel() for ax in effect_plot(fit)] == ["wt", "vs"]
    assert [ax.get_title() for ax in effect_plot(fit, "wt", "vs")] == ["3", "4", "5"]
    with pytest.raises(rstep.RStepError, match="'ax' must hold 2 Axes"):
        effect_plot(fit, ax=pyplot.gca())


@pytest.mark.parametrize("term", ["I(gear == 4)", "ifelse(gear %in% c(4, 6), 1, 0)", "factor(pmin(gear, 4))"])
def test_codes_take_only_their_own_values(mtcars, term):
    fit = lm(f"mpg ~ wt + {term}", mtcars)
    assert effect_table(fit, "gear")["gear"].tolist() == [3, 4, 5]
    assert set(effect_table(fit, "wt")["gear"]) == {3}


def test_a_measure_that_is_matched_with_one_value_stays_a_measure(mtcars):
    assert len(effect_table(lm("mpg ~ hp + I(hp == 110)", mtcars), "hp", points=5)) == 5


def test_chosen_levels_keep_their_order(mtcars):
    d = mtcars.assign(grade=pd.cut(mtcars["hp"], 3, labels=["low", "mid", "high"]))
    fit, means = lm('mpg ~ I(grade >= "mid")', d), d.groupby(d["grade"] >= "mid")["mpg"].mean()
    table = effect_table(fit, "grade", at={"grade": ["low", "high"]})
    assert table[".fitted"].tolist() == pytest.approx(means.tolist())


def test_the_caption_says_that_the_terms_were_selected(mtcars):
    def caption(fit):
        figure = effect_plot(fit, "wt").figure
        pyplot.close(figure)
        return " ".join(" ".join(text.get_text() for text in figure.texts).split())

    full = lm("mpg ~ wt + hp + drat", mtcars)
    assert "were selected" in caption(rstep.step(full, trace=0))
    assert "were selected" not in caption(full)


def test_a_column_that_the_strata_determine_has_no_hazard_ratio():
    patients = rstep.data("veteran")
    patients["dose"] = patients["celltype"].cat.codes.map({0: 0.1, 1: 0.7, 2: 1.1, 3: 2.3})
    fit = rstep.coxph("Surv(time, status) ~ karno + dose + strata(celltype)", patients)
    with pytest.warns(rstep.FitWarning, match="not estimable"):
        assert effect_table(fit, "dose", points=2)[".fitted"].isna().all()
    assert effect_table(fit, "karno", points=2)[".fitted"].notna().all()
