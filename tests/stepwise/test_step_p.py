import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rstep
from rstep import RStepError, cv_glm, cv_select, glm, lm, plot, plot_path, regsubsets, step, step_p
from rstep.design.caller import Caller
from rstep.resampling.refits import Resampler


def test_the_trace_puts_the_move_first(capsys):
    step_p(lm("y ~ x1 + x2 + x4", rstep.data("cement")), "~ . + x3", steps=1)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Start:  AIC=")
    assert [line[:6].strip() for line in lines[4:9]] == ["- x4", "<none>", "- x2", "- x1", "+ x3"]


def test_p_values_too_small_for_a_float_are_still_ranked():
    rng = np.random.default_rng(0)
    y = rng.normal(size=3000)
    frame = pd.DataFrame({"y": y, "near": y + 0.3 * rng.normal(size=3000), "nearer": y + 0.1 * rng.normal(size=3000)})
    path = step_p(lm("y ~ 1", frame), "~ near + nearer", steps=1, trace=0).anova
    assert (path.Step[2], path["p-value"][2]) == ("+ nearer", 0)


def test_the_search_never_returns_to_a_model(mtcars):
    # With these thresholds, which step_p refuses, drat is due both to leave and to come back.
    start = lm("mpg ~ wt + drat", mtcars)
    run = rstep.stepwise.step_p._PValueRun("step_p", start, "~ .", "both", Caller())
    rule = rstep.stepwise.p_value_rule.PValueRule(run.moves, p_enter=0.9, p_remove=0.1, test="F")
    assert run.follow(rule, steps=50, trace=0).path.Step.tolist() == ["", "- drat"]


def test_the_path_plot_labels_each_move(mtcars):
    fit = step(lm("mpg ~ wt + drat", mtcars), "~ . + hp", trace=0)
    ax = plot_path(fit, ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_xticklabels()] == ["Start", "+ hp", "- drat"]
    np.testing.assert_allclose(ax.lines[0].get_ydata(), fit.anova.AIC)
    assert fit.path["Adj. R2"].iloc[-1] == pytest.approx(fit.summary().adj_r_squared)


@pytest.mark.parametrize("text", ["mpg ~ wt + hp", "carb ~ wt + I(hp > 300)"])
@pytest.mark.parametrize("fit", [lm, lambda text, data: glm(text, rstep.Gamma, data)])
def test_the_panels_show_the_influence_measures(mtcars, fit, text):
    model, figure = fit(text, mtcars), Figure()
    axes = plot(model, which=range(1, 7), ax=figure.subplots(2, 3))
    figure.draw_without_rendering()
    assert axes[3].texts[0].get_text() == rstep.cooks_distance(model).idxmax()
    np.testing.assert_allclose(axes[4].lines[1].get_xdata(), rstep.hatvalues(model).where(lambda h: h < 1))


def test_leave_one_out_of_a_linear_model_needs_no_refit(mtcars, monkeypatch):
    monkeypatch.delattr(Resampler, "fit")
    fit = lm("mpg ~ poly(wt, 2) + factor(cyl)", mtcars)
    assert cv_glm(mtcars, fit).delta[0] == pytest.approx(rstep.press(fit) / 32)


def test_arrays_of_the_caller_are_split_with_the_rows(mtcars):
    power, folds = mtcars.hp.to_numpy(), np.arange(32) % 4 + 1  # noqa: F841
    by_arrays = cv_select(
        step, lm("mpg ~ wt", mtcars, weights=mtcars.carb, offset=mtcars.am), "~ . + power", foldid=folds
    )
    by_names = cv_select(step, lm("mpg ~ wt", mtcars, weights="carb", offset="am"), "~ . + hp", foldid=folds)
    assert by_arrays.error == pytest.approx(by_names.error)


def test_the_error_by_size_is_drawn(mtcars):
    found = cv_select(regsubsets, "mpg ~ .", mtcars, nvmax=3, K=4)
    np.testing.assert_allclose(plot(found, ax=Figure().subplots()).lines[1].get_ydata().astype(float), found.error)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: step_p(lm("mpg ~ wt", d), "~ . + hp", p_enter=0.2), "is above p_remove"),
        (lambda d: step_p(lm("mpg ~ wt", d), p_remove=5), "from 0 to 1"),
        (lambda d: step_p(lm("mpg ~ .", d[:8]), trace=0), "fits its 8 rows exactly"),
        (lambda d: plot_path(lm("mpg ~ wt", d)), "has no path"),
        (lambda d: plot(lm("mpg ~ wt", d), which=7), "from 1 to 6"),
        (lambda d: cv_glm(d[:20], lm("mpg ~ wt", d)), "the model uses 32 rows"),
        (lambda d: cv_glm(d[::-1], lm("mpg ~ wt", d)), "in another order"),
        (lambda d: cv_glm(d, lm("mpg ~ factor(carb)", d)), "a fold cannot be predicted: factor factor.carb. has new"),
        (lambda d: cv_glm(d, lm("mpg ~ wt", d), K=1), "'K' must be"),
        (lambda d: cv_glm(d, lm("mpg ~ wt", d), lambda y, yhat: y - yhat), "one number"),
        (lambda d: cv_select(lm("mpg ~ wt", d)), "must be one of the functions"),
        (lambda d: cv_select(step, lm("mpg ~ wt", d), foldid=np.arange(32) % 4), "numbered from 1"),
        (
            lambda d: cv_select(step, lm("mpg ~ wt", d.assign(j=d.hp.where(d.hp > 70))), "~ . + j"),
            "missing values in ‘j’",
        ),
        (lambda d: rstep.press(glm("am ~ wt", rstep.binomial, d)), "use cv_glm"),
        (lambda d: rstep.confint(lm("mpg ~ wt", d), "hp"), "'parm' names ‘hp’"),
        (lambda d: rstep.confint(lm("mpg ~ wt", d), level=95), "'level' must be"),
        (lambda d: rstep.Anova(lm("mpg ~ wt", d), test_statistic="LR"), "'test_statistic' should be"),
        (lambda d: rstep.Anova(glm("mpg ~ wt", data=d), white_adjust=True), "‘white_adjust’ does not apply"),
        (lambda d: glm("carb ~ wt", rstep.negative_binomial, d), "'theta' must be specified"),
        (lambda d: rstep.glm_nb("I(-carb) ~ wt", d), "negative values"),
    ],
)
def test_misuse_is_named(mtcars, call, message):
    with pytest.raises(RStepError, match=message):
        call(mtcars)


def test_a_term_that_fits_a_gaussian_glm_exactly_is_kept():
    fit = rstep.glm("y ~ x", data={"x": [0, 0, 1, 1.0], "y": [0, 0, 2, 2.0]})
    assert rstep.drop1(fit, test="Chisq")["Pr(>Chi)"]["x"] < 1e-16
    assert rstep.labels(rstep.step_p(fit, test="Chisq", trace=0)) == ["x"]
