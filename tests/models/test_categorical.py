"""`aov`, `polr` and `multinom` where R has no answer or a wrong one. The stored references have the rest."""

import pickle
import pickletools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

import rstep as r
from rstep import RDifferenceWarning, RStepError, aov, multinom, polr

m = r.data("mtcars").assign(g=lambda frame: pd.Categorical(frame.gear.astype(int), ordered=True))
CLASSES = pytest.mark.parametrize("function", [polr, multinom])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: aov("mpg ~ wt + Error(g)", m), r"Error\(\) strata"),
        (lambda: aov("mpg ~ wt", m, projections=True), "projections"),
        (lambda: aov("cbind(mpg, hp) ~ wt", m), "one numeric column"),
        (lambda: aov("mpg ~ g", m).summary(split={"g": [1]}), "split"),
        (lambda: polr("g ~ wt", m, method="cauchit"), "cauchit"),
        (lambda: polr("g ~ wt", m, subset="gear != 4"), "class ‘4’ of the response has no cases"),
        (lambda: polr("g ~ wt", m, weights="as.numeric(gear != 5)"), "class ‘5’ of the response has no cases"),
        (lambda: polr("g ~ wt", m, control={"fnscale": 2}), "control"),
        (lambda: r.residuals(polr("g ~ wt", m)), "no 'residuals' method"),
        (lambda: r.confint(polr("g ~ 1", m)), "no coefficients"),
        (lambda: r.anova(polr("g ~ wt", m), multinom("g ~ wt", m)), "only with each other"),
        (lambda: r.Anova(polr("g ~ wt", m), test_statistic="Wald"), "test_statistic"),
        (lambda: r.hatvalues(multinom("g ~ wt", m)), "no 'hatvalues' method"),
        (lambda: r.confint_default(multinom("g ~ wt", m)), "matrix"),
        (lambda: multinom("g ~ wt", m, decay=0.1), "decay"),
        (lambda: multinom("cbind(gear, -carb) ~ wt", m), "negative counts"),
    ],
)
def test_refusals_name_the_cause(call, message):
    with pytest.raises(RStepError, match=message):
        call()


@pytest.mark.parametrize("method", ["logistic", "probit", "loglog", "cloglog", None])
def test_separation_warns_and_gives_the_limit_of_the_deviance(method):
    def fit(formula, frame):
        with pytest.warns(r.FitWarning, match="infinite"):
            return polr(formula, frame, method=method) if method else multinom(formula, frame)

    assert fit("cut(wt, 3) ~ wt", m).deviance < 1e-8
    # The marked rows are all in the top class, so in the limit they cost nothing.
    marked = m.assign(mark=(m.gear == 5) & (m.hp > 200))
    rest = marked[~marked.mark]
    limit = polr("g ~ qsec", rest, method=method) if method else multinom("g ~ qsec", rest)
    assert fit("g ~ qsec + mark", marked).deviance == pytest.approx(limit.deviance, abs=1e-8)


def test_too_few_iterations_warn():
    with pytest.warns(r.FitWarning, match="did not converge"):
        assert multinom("g ~ wt", m, maxit=1).convergence == 1


@CLASSES
def test_standard_errors_follow_the_units(function):
    plain, large = function("g ~ wt", m), function("g ~ I(wt * 1e6)", m)
    with pytest.warns(RDifferenceWarning, match="rstep's are exact"):
        errors = np.sqrt(np.diag(r.vcov(large)))
    units = [1e6 if "wt" in name else 1 for name in r.vcov(plain).index]
    assert errors * units == pytest.approx(np.sqrt(np.diag(r.vcov(plain))), rel=1e-9)
    assert function("g ~ I(wt + 1e5)", m).deviance == pytest.approx(plain.deviance, rel=1e-9)


@pytest.mark.parametrize(("function", "response"), [(polr, "g"), (multinom, "am")])
def test_new_rows_keep_the_offset(function, response):
    fit = function(f"{response} ~ wt + offset(drat)", m)
    with pytest.warns(RDifferenceWarning, match="offset"):
        assert np.allclose(fit.predict(m, type="probs"), r.fitted(fit))


@pytest.mark.parametrize(
    "fit",
    [
        lambda: polr("g ~ wt + qsec", m, method="probit"),
        lambda: polr("g ~ wt + qsec + offset(drat)", m),
        lambda: multinom("cbind(gear, carb, cyl) ~ wt + vs", m, weights="am + 1"),
    ],
)
def test_marginal_tests_refit_the_same_model(fit):
    with pytest.warns(RDifferenceWarning, match="Anova refits"):
        table = r.Anova(fit())
    assert np.allclose(table["LR Chisq"], r.drop1(fit(), test="Chisq")["LRT"].iloc[1:])


def test_step_of_a_multinom_uses_k():
    fit = multinom("g ~ wt + vs", m)
    with pytest.warns(RDifferenceWarning, match="ignores 'k'"):
        chosen = r.step(fit, k=6, trace=0)
    assert chosen.formula == r.stepAIC(fit, k=6, trace=0).formula != r.step(fit, trace=0).formula


def test_a_column_without_weight_costs_nothing():
    with pytest.warns(RDifferenceWarning, match="zero weight"):
        fit = multinom("g ~ wt + I(cyl == 6)", m, weights="as.numeric(cyl != 6)")
    assert r.AIC(fit) == pytest.approx(r.AIC(multinom("g ~ wt", m[m.cyl != 6])))


def test_two_classes_have_the_residual_df_of_a_glm():
    with pytest.warns(RDifferenceWarning, match="negative residual df"):
        assert list(r.anova(multinom("am ~ 1", m), multinom("am ~ wt", m))["Resid. df"]) == [31, 30]


@CLASSES
def test_selection_by_p_values(function):
    assert r.step_p(function("g ~ 1", m), "~ wt", trace=0).formula == "g ~ wt"


@pytest.mark.parametrize(("function", "response"), [(aov, "mpg"), (polr, "g"), (multinom, "g")])
def test_pickles_and_reports(function, response):
    fit = r.step(function(f"{response} ~ wt + vs", m), trace=0)
    for result in (fit, fit.summary(), r.confint(fit), fit.predict(m)):
        saved = pickle.dumps(result)
        assert not [text for _, text, _ in pickletools.genops(saved) if str(text).startswith("rstep.")]
        assert repr(pickle.loads(saved)) == repr(result)
        assert "|" in result.to_markdown() and "<table" in result.to_html() and "tabular" in result.to_latex()
    opened = pickle.loads(pickle.dumps(fit))
    assert repr(opened.trace) == repr(fit.trace)
    assert repr(r.update(opened, "~ 1")) == repr(r.update(fit, "~ 1"))
    assert all(hasattr(fit, name) for name in dir(fit))


@pytest.mark.parametrize("distr", ["logit", "probit", stats.gumbel_r, stats.gumbel_l])
@pytest.mark.parametrize("response", ["backwards", "gear"])
def test_an_ordered_model_is_adopted(distr, response):
    frame = m.assign(backwards=m.g.cat.reorder_categories([5, 4, 3]), wt=m.wt.where(m.hp != 93))
    model = OrderedModel.from_formula(f"{response} ~ np.log(wt) + C(vs)", frame, distr=distr)
    result = model.fit(method="bfgs", disp=0)
    fit = r.update(result)
    assert isinstance(fit, r.OrdinalModel) and r.logLik(result) == pytest.approx(result.llf, abs=1e-6)
    assert np.allclose(r.fitted(fit), result.predict(), atol=1e-4)
    assert "log(wt)" in r.step(result, {"lower": "~ np.log(wt)"}, trace=0).formula


def test_an_mnlogit_is_adopted():
    result = smf.mnlogit("gear ~ C(vs) + wt", m).fit(disp=0)
    assert np.allclose(r.coef(result), result.params.T)
    assert r.AIC(result) == pytest.approx(result.aic)


def test_what_cannot_be_adopted():
    frame = m.copy()
    changed = smf.mnlogit("gear ~ wt", frame).fit(disp=0)
    frame["gear"] = frame.gear.to_numpy()[::-1]
    for result, message in [
        (changed, "classes are not the ones"),
        (OrderedModel(m.g, m[["wt"]]).fit(disp=0), "arrays"),
        (OrderedModel.from_formula("g ~ wt", m, distr=stats.cauchy).fit(method="bfgs", disp=0), "distribution"),
        (OrderedModel.from_formula("g ~ wt", m, offset=m.drat).fit(method="bfgs", disp=0), "offset"),
    ]:
        with pytest.raises(RStepError, match=message):
            r.step(result)
