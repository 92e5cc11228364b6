"""What the influence measures, intervals, Anova, vif and the diagnostic plots refuse, and their Python-only inputs."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import rstep
from rstep import Anova, RStepError, binomial, confint, cooks_distance, glm, lm, plot, predict, rstandard, vcov, vif


@pytest.fixture
def fit(mtcars):
    return lm("mpg ~ wt + hp + factor(cyl)", mtcars)


@pytest.fixture
def logistic(mtcars):
    return glm("am ~ wt", binomial, mtcars)


@pytest.mark.parametrize(
    "name", ["hatvalues", "cooks_distance", "rstandard", "rstudent", "dffits", "dfbetas", "press", "confint", "vif"]
)
def test_other_objects_and_unknown_arguments_are_refused(name, fit, mtcars):
    with pytest.raises(RStepError, match=f"no '{name}' method for a DataFrame"):
        getattr(rstep, name)(mtcars)
    with pytest.raises(RStepError, match="unused argument ‘infl’"):
        getattr(rstep, name)(fit, infl=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: rstandard(f, type="predictive", sd=2), "not scaled"),
        (lambda f: rstandard(f, type="pearson"), "'type' should be one of"),
        (lambda f: rstandard(f, sd=0), "'sd' must be"),
        (lambda f: cooks_distance(f, dispersion=2), "'sd' is for a linear model"),
        (lambda f: confint(f, level=95), "'level' must be"),
        (lambda f: confint(f, "cyl"), "'parm' names ‘cyl’"),
        (lambda f: confint(f, 0), "from 1 to 5"),
        (lambda f: confint(f, [True, False]), "2 True or False values for 5"),
        (lambda f: predict(f, interval="confidence", level=95), "'level' must be"),
        (lambda f: predict(f, interval="tolerance"), "'interval' should be one of"),
        (lambda f: Anova(f, f), "use anova"),
        (lambda f: Anova(f, type=1), "'type' should be one of"),
        (lambda f: Anova(f, vcov_=np.eye(2)), "5 by 5"),
        (lambda f: Anova(f, vcov_=-vcov(f)), "positive diagonal"),
        (lambda f: Anova(f, vcov_=vcov(f) * np.nan), "no missing values"),
        (lambda f: Anova(f, vcov_=vcov, white_adjust=True), "‘white_adjust’ does not apply"),
        (lambda f: vif(f, type="columns"), "'type' should be one of"),
        (lambda f: plot(f, which=7), "from 1 to 6, not 7"),
        (lambda f: plot(f, which=[]), "'which' is empty"),
        (lambda f: plot(f, labels_id=["a"]), "1 labels, but the model uses 32"),
        (lambda f: plot(f, which=1, ax=3), "an Axes for each"),
        (lambda f: plot(f, ax=Figure().subplots()), "each of the 4 panels"),
    ],
)
def test_bad_arguments_are_named(fit, call, message):
    with pytest.raises(RStepError, match=message):
        call(fit)


def test_what_suits_only_a_linear_model_is_refused_for_a_glm(logistic):
    with pytest.raises(RStepError, match="'sd' is for a linear model"):
        rstandard(logistic, sd=2)
    with pytest.raises(RStepError, match="use cv_glm"):
        rstep.press(logistic)
    with pytest.raises(RStepError, match="‘white_adjust’ does not apply"):
        Anova(logistic, white_adjust=True)


def test_a_saturated_model_is_refused_where_it_has_no_answer(mtcars):
    saturated = lm("mpg ~ wt + hp", mtcars[1:4])
    for function, message in [(rstep.press, "leverage one"), (Anova, "no F tests"), (plot, "nothing to diagnose")]:
        with pytest.raises(RStepError, match=message):
            function(saturated)


def test_a_labelled_covariance_is_read_by_its_labels(fit):
    np.testing.assert_allclose(Anova(fit, vcov_=vcov(fit).iloc[::-1, ::-1])["F"], Anova(fit)["F value"])


def test_the_leverage_panel_shows_the_measures_under_the_given_title(fit):
    ax = plot(fit, which=5, main="Mileage", cook_levels=None, ax=Figure().subplots())
    assert ax.get_title() == "Mileage\nResiduals vs Leverage"
    np.testing.assert_allclose(ax.lines[1].get_xydata().T, [rstep.hatvalues(fit), rstandard(fit)])
    assert [text.get_text() for text in ax.texts] == list(cooks_distance(fit).nlargest(3).index)


@pytest.mark.parametrize("fit", [rstep.lm, lambda formula, data: rstep.glm(formula, rstep.binomial, data)])
def test_survival_times_are_no_response_for_another_class(fit, mtcars):
    with pytest.raises(RStepError, match="use coxph"):
        fit("Surv(qsec, am) ~ wt", mtcars)
