"""Adopted models against rstep's own fits typed R's way. tests_r_reference holds them against R itself."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula
import statsmodels.formula.api as smf
from numpy import sqrt  # noqa: F401 (a formula names it)
from numpy.testing import assert_allclose

import rstep
from rstep import DataWarning, RStepError, coef, formula, glm, lm, step
from tests_r_reference.harness import cases, replay

ENGINES = getattr(statsmodels.formula, "options", None)  # From statsmodels 0.15
links, families = sm.families.links, sm.families
POWER, CYLINDERS = 2, [8, 4, 6]


def raised(x, to=2):
    return x**to


def use_engine(name, monkeypatch):
    if ENGINES is not None:
        monkeypatch.setattr(ENGINES, "formula_engine", name)
    elif name == "formulaic":
        pytest.skip("this statsmodels has only patsy")


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    use_engine(request.param, monkeypatch)


@pytest.fixture
def formulaic(monkeypatch):
    use_engine("formulaic", monkeypatch)


@pytest.fixture
def m(mtcars):
    return mtcars.assign(
        g=["a", "B", "c", "D"] * 8,
        manual=mtcars.am == 1,
        o=pd.Categorical(mtcars.gear, ordered=True),
        cyl=mtcars.cyl.astype(int),
        large=mtcars.am.astype(int) * 100_000,
        holed=mtcars.hp.where(mtcars.wt > 2),
        **{"a b": mtcars.qsec**2},
    )


def quietly(fit):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # statsmodels' own
        return fit()


def assert_same(result, expected):
    assert formula(result) == formula(expected)
    pd.testing.assert_frame_equal(coef(rstep.summary(result)), coef(rstep.summary(expected)), check_frame_type=False)
    assert rstep.df_residual(result) == expected.df_residual


SCRIPT = cases.ROOT / "scripts" / "statsmodels_fits.R"
CASES = cases.split_script(SCRIPT.read_text("utf-8"))[1]


@pytest.mark.parametrize("name", [name for name, code in CASES.items() if "smf" in code or "from_formula" in code])
def test_formulaic_models_give_what_r_printed(name, formulaic):
    recording = cases.load(SCRIPT)
    assert not replay.differences(CASES[name], recording.data, recording.cases[name])


@pytest.mark.parametrize(
    ("python", "r"),
    [
        ("1", "1"),
        ("-1 + g", "-1 + g"),
        ("g / wt + o", "g/wt + o"),
        ("(wt + hp + manual)**2 - wt:hp", "(wt + hp + manual)^2 - wt:hp"),
        ("C(manual) + C(g)", "factor(manual) + factor(g)"),
        ("C(o, Treatment(4))", 'relevel(factor(o, ordered = FALSE), ref = "4")'),
        ("C(cyl, levels=CYLINDERS)", "factor(cyl, levels = CYLINDERS)"),
        ("C(cyl, Treatment(4), levels=[8, 6, 4])", 'relevel(factor(cyl, levels = c(8, 6, 4)), ref = "4")'),
        ("I(-wt**POWER * (hp - 1) / (2 - (qsec - drat)))", "I(-wt^POWER * (hp - 1)/(2 - (qsec - drat)))"),
        ("I((-wt)**2) + I((wt**2)**0.25) + I(hp % 7 + hp // 50)", "I((-wt)^2) + I((wt^2)^0.25) + I(hp%%7 + hp%/%50)"),
        ("I((wt > 3) & ~(g == 'a'))", 'I((wt > 3) & (!(g == "a")))'),
        ("raised(wt, to=3) + sqrt(hp) + np.sin(np.pi * qsec)", "raised(wt, to = 3) + sqrt(hp) + sin(pi * qsec)"),
        ("np.where(wt > 3, hp, 0) + np.log(Q('a b'))", "ifelse(wt > 3, hp, 0) + log(`a b`)"),
        (
            "bs(hp, df=5, include_intercept=True, lower_bound=0) - 1",
            "bs(hp, df = 5, intercept = TRUE, Boundary.knots = c(0, max(hp))) - 1",
        ),
        ("holed + I(2 * holed) + wt", "holed + I(2 * holed) + wt"),
    ],
)
def test_spellings(python, r, m, engine):
    assert_same(quietly(smf.ols(f"mpg ~ {python}", m).fit), lm(f"mpg ~ {r}", m))


@pytest.mark.parametrize(
    ("python", "r"),
    [
        ("C(g, Treatment(1))", 'relevel(factor(g), ref = "D")'),
        ("C(g, Treatment)", 'relevel(factor(g), ref = "B")'),
        ("C(cyl, Treatment(-1))", 'relevel(factor(cyl), ref = "8")'),
        ("C(cyl, Sum(omit=4))", 'C(factor(cyl, levels = c("6", "8", "4")), contr.sum)'),
        ("C(g, Helmert)", 'C(factor(g, levels = c("B", "D", "a", "c")), contr.helmert)'),
        ("C(g, Poly)", 'C(factor(g, levels = c("B", "D", "a", "c")), contr.poly)'),
        ("C(I(am * 100000), levels=[100000, 0])", "factor(I(am * 1e+05), levels = c(1e+05, 0))"),
        ("C(large, levels=[100000, 0])", "factor(large, levels = as.integer(c(1e+05, 0)))"),
        ("wt > 3", "I(wt > 3)"),
    ],
)
def test_chosen_codings_keep_their_coefficients(python, r, m):
    result = smf.ols(f"mpg ~ {python}", m).fit()
    assert formula(result) == f"mpg ~ {r}"
    assert_allclose(np.sort(coef(result)), np.sort(result.params))


@pytest.mark.parametrize(
    ("python", "r"),
    [
        ("`a b` + {wt + 1} + poly(hp, 2) + np.log(`a b`)", "`a b` + I(wt + 1) + poly(hp, 2) + log(`a b`)"),
        ("(wt + hp)^2 + 0", "(wt + hp)^2 - 1"),
        ("wt %in% g", "g/wt"),
        ("wt:manual", "wt:as.numeric(manual)"),
        ("C(g, contr.treatment('c')) + C(cyl, contr.sum)", 'relevel(factor(g), ref = "c") + C(factor(cyl), contr.sum)'),
    ],
)
def test_formulaic_spellings(python, r, m, formulaic, monkeypatch):
    monkeypatch.setattr(ENGINES, "ordering", "degree")
    assert_same(smf.ols(f"mpg ~ {python}", m).fit(), lm(f"mpg ~ {r}", m))


@pytest.mark.parametrize("code", ["np.clip(wt, 2, 4)", "wt.astype(int)", "I(cyl ^ 3)", "C(cyl, Diff)", "pd.cut(wt, 3)"])
def test_what_r_cannot_say_keeps_its_columns(code, m, engine):
    result = smf.ols(f"mpg ~ {code} * holed", m).fit()
    assert_allclose(np.sort(coef(result)), np.sort(result.params))
    assert list(rstep.labels(result)) == [f"`{code}`", "holed", f"`{code}`:holed"]
    with pytest.raises(RStepError, match="does not come from 'newdata'"):
        rstep.predict(result, m)


def test_a_scope_may_name_what_was_kept_as_columns(m):
    result = smf.ols("mpg ~ np.clip(wt, 2, 4)", m).fit()
    assert list(rstep.add1(result, "~ np.clip(wt, 2, 4) + raised(hp)").index) == ["<none>", "raised(hp)"]


def test_other_spellings_hold_for_the_descendants_of_adopted_models(m):
    chosen = step(smf.ols("mpg ~ wt + C(cyl) + drat", m).fit(), trace=0)
    assert list(rstep.drop1(pickle.loads(pickle.dumps(chosen)), "C(cyl)").index) == ["<none>", "factor(cyl)"]
    with pytest.raises(RStepError, match="not one of the levels"):
        rstep.add1(chosen, "~ . + C(g, Treatment('z'))")


def test_patsy_remembers_names_that_are_out_of_reach(m):
    def fitted():
        power, log = 3, np.log10  # noqa: F841
        return smf.ols("mpg ~ I(wt**power) + log(hp)", m).fit()

    result = fitted()
    assert formula(result) == "mpg ~ I(wt^power) + log10(hp)"
    assert_allclose(coef(result), result.params)


def test_names_stay_text(m):
    names = ["x`y", "a + b", "log(wt)", "Intercept", "y"]
    x = m[["wt", "hp", "qsec", "drat", "disp"]].set_axis(names, axis=1)
    result = sm.OLS(m.mpg.to_numpy(), sm.add_constant(x)).fit()
    assert formula(result) == r"y. ~ `x\`y` + `a + b` + `log(wt)` + Intercept + y"
    assert_allclose(rstep.predict(result, x), result.fittedvalues)


def test_plain_arrays(m):
    x = np.column_stack([m.holed, np.ones(32), m.wt])
    result = sm.GLM(
        m[["gear", "carb"]].to_numpy(), x, families.Binomial(), offset=m.vs.to_numpy(), missing="drop"
    ).fit()
    assert formula(result) == "cbind(y1, y2) ~ x1 + x2"
    assert_allclose(coef(result), coef(glm("cbind(gear, carb) ~ holed + wt", "binomial", m, offset="vs")))


def test_a_design_matrix_warns_that_factors_are_split(m):
    with pytest.warns(DataWarning, match="each column counts as a term"):
        assert len(rstep.labels(sm.OLS(*patsy.dmatrices("mpg ~ g", m, return_type="dataframe")).fit())) == 3


def test_weights_and_offsets_that_are_no_column(m):
    m, weights = m.set_axis(["same"] * 32), np.where(np.arange(32) == 3, np.nan, np.linspace(1, 2, 32))
    offset, exposure = m.wt.to_numpy() / 9, m.drat.to_numpy()
    result = smf.glm(
        "carb ~ holed", m, family=families.Poisson(), var_weights=weights, offset=offset, exposure=exposure
    )
    expected = glm("carb ~ holed", "poisson", m, weights=weights, offset="wt / 9 + log(drat)")
    assert_same(result.fit(), expected)


def test_zero_weights_get_r_degrees_of_freedom(m):
    with pytest.warns(DataWarning, match="are 11, not 30"):
        assert_same(smf.wls("mpg ~ wt", m, weights=m.am).fit(), lm("mpg ~ wt", m, weights="am"))


def test_a_perfect_fit_has_no_scale_to_compare(m):
    result = quietly(smf.glm("wt ~ I(wt / 2)", m).fit)
    assert_allclose(coef(result), [0, 2], atol=1e-12)


def test_a_model_that_r_cannot_start(m):
    m = m.assign(y=m.carb - 1)
    result = quietly(lambda: smf.glm("y ~ hp", m, family=families.Gaussian(links.Log())).fit())
    assert_allclose(coef(result), result.params, rtol=1e-3)


def test_a_scope_of_statsmodels_for_a_model_of_rsteps(m):
    upper = smf.ols("mpg ~ wt + C(cyl) + raised(drat)", m).fit()
    assert formula(step(lm("mpg ~ 1", m), {"upper": upper}, trace=0)) == "mpg ~ wt + factor(cyl)"
    with pytest.warns(rstep.RDifferenceWarning, match="whole scope"):
        step(lm("mpg ~ 1", m), upper, trace=0)


OF_A_FIT = """AIC BIC Anova all_subsets anova coef confint confint_default cooks_distance deviance df_residual dfbetas
dffits drop1 drop_scope dropterm extractAIC fitted formula hatvalues labels logLik model_frame model_matrix nobs predict
press residuals rstandard rstudent sigma step stepAIC step_p summary terms update vcov vif weights"""


@pytest.mark.parametrize("function", OF_A_FIT.split())
def test_every_function_of_a_fit(function, m):
    asked = getattr(rstep, function)
    pairs = [
        (smf.wls("mpg ~ wt + C(am)", m, weights=m.carb).fit(), lm("mpg ~ wt + factor(am)", m, weights="carb")),
        (smf.poisson("carb ~ hp + C(am)", m).fit(disp=0), glm("carb ~ hp + factor(am)", rstep.poisson, m)),
    ]
    for result, expected in pairs[: 1 if function == "press" else 2]:
        assert repr(asked(result)) == repr(asked(expected))


def test_functions_with_further_arguments(m):
    result, expected = smf.logit("am ~ mpg", m).fit(disp=0), glm("am ~ mpg", "binomial", m)
    for ask in (
        lambda fit: rstep.vcov(fit, dispersion=2),
        lambda fit: rstep.addterm(fit, "~ . + drat"),
        lambda fit: rstep.cv_glm(m, fit).delta,
        lambda fit: rstep.cv_select(step, fit, "~ . + carb", foldid=[1, 2] * 16, steps=0).error,
        lambda fit: rstep.plot(fit, which=1).get_ylim(),
    ):
        assert repr(ask(result)) == repr(ask(expected))


def emptied(result):
    result.remove_data()
    return result


POISSON = {"formula": "carb ~ wt + hp", "family": families.Poisson()}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda m: smf.ols("mpg ~ wt", m), "has not been fitted"),
        (lambda m: smf.rlm("mpg ~ wt", m).fit(), "it is a RLM"),
        (lambda m: smf.gls("mpg ~ wt", m).fit(), "it is a GLS"),
        (lambda m: smf.gee("mpg ~ wt", "cyl", m).fit(), "it is a GEE"),
        (lambda m: smf.negativebinomial("hp ~ wt", m).fit(disp=0), "glm_nb"),
        (lambda m: smf.ols("mpg ~ wt", m).fit(cov_type="HC3"), "cov_type='HC3'"),
        (lambda m: smf.ols("mpg ~ wt", m).fit().get_robustcov_results(), "cov_type='HC1'"),
        (lambda m: lm("mpg ~ wt", m).to_statsmodels().get_robustcov_results(), "cov_type='HC1'"),
        (lambda m: smf.ols("mpg ~ wt", m).fit_regularized(alpha=0.1), "regularised"),
        (lambda m: smf.ols("mpg ~ wt", m).fit_regularized(alpha=0.1, refit=True), "regularised"),
        (lambda m: smf.logit("am ~ wt", m).fit_regularized(alpha=0.1, disp=0), "regularised"),
        (lambda m: smf.glm(data=m, **POISSON).fit_constrained("wt = 0"), "constraints"),
        (lambda m: smf.poisson("carb ~ wt", m).fit_constrained("wt = 0"), "constraints"),
        (lambda m: emptied(smf.ols("mpg ~ wt", m).fit()), "remove_data"),
        (lambda m: smf.glm(data=m, **POISSON).fit(scale=2.0), "scale=2"),
        (lambda m: smf.glm(data=m, **POISSON).fit(scale="dev"), "scale=0"),
        (lambda m: smf.glm("mpg ~ wt", m).fit(scale=1.0), "scale=1"),
        (lambda m: smf.glm(data=m, **POISSON).fit(maxiter=1), "did not converge"),
        (lambda m: smf.glm(data=m, freq_weights=m.wt, **POISSON).fit(), "not all counts"),
        (lambda m: smf.glm(data=m, freq_weights=m.gear * 10**6, **POISSON).fit(), "more than 5,000,000"),
        (lambda m: smf.glm("I(1 / gear) ~ wt", m, family=families.Binomial(), freq_weights=m.gear).fit(), "trials"),
        (lambda m: smf.glm("mpg ~ wt", m, family=families.Tweedie(var_power=1.5)).fit(), "no Tweedie family"),
        (lambda m: smf.glm("am ~ wt", m, family=families.Binomial(links.LogLog())).fit(), "no LogLog link"),
        (lambda m: smf.ols("mpg ~ wt:hp + g:wt", m).fit(), "27 residual degrees of freedom against 26"),
        (lambda m: smf.ols("mpg ~ wt + hp", m, drop_cols=["hp"]).fit(), "another model"),
        (lambda m: smf.ols("mpg ~ I(holed > 100)", m).fit(), "missing values in ‘I.holed > 100.’"),
        (lambda m: smf.ols("mpg ~ np.clip(wt, 2, 4):hp", m).fit(), "Compute it as a column"),
        (lambda m: sm.OLS(m.mpg, m[["wt", "wt"]]).fit(), "several columns called"),
        (lambda m: sm.OLS(m[["mpg", "hp"]], m.wt).fit(), "several responses"),
    ],
)
def test_refusals_name_the_cause(make, cause, m):
    result = quietly(lambda: make(m))
    with pytest.raises(RStepError, match=f"cannot adopt.*{cause}"):
        step(result)


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m.__setitem__("wt", m.wt * 1000),
        lambda m: m.__setitem__("mpg", m.mpg + 1),
        lambda m: m.__setitem__("g", sorted(m.g)),
        lambda m: m.loc.__setitem__(("Valiant", "wt"), np.nan),
        lambda m: m.loc.__setitem__("Another", m.iloc[0]),
    ],
)
def test_data_changed_since_the_fit_are_noticed(change, m, engine):
    result = smf.ols("mpg ~ wt + g", m).fit()
    change(m)
    with pytest.raises(RStepError, match="changed after the fit"):
        coef(result)


def test_the_original_is_untouched(m):
    before, result = m.copy(), smf.wls("mpg ~ holed + C(cyl)", m, weights=m.wt).fit()
    params = result.params.copy()
    rstep.update(result, ". ~ . + g")
    assert m.equals(before) and result.params.equals(params)


EXPORTED = {
    "plain": lambda m: lm("mpg ~ wt * g + holed", m),
    "aliased": lambda m: lm("mpg ~ wt + I(2 * wt) + hp - 1", m),
    "zero weights": lambda m: lm("mpg ~ wt + poly(hp, 2)", m, weights="carb - 1"),
    "offset": lambda m: lm("mpg ~ wt + offset(drat)", m, weights="carb - 1"),
    "glm aliased": lambda m: glm("carb ~ wt + I(2 * wt) + g", "poisson", m, weights="gear - 3", offset="log(drat)"),
    "counts": lambda m: glm("cbind(gear, carb) ~ wt", "binomial", m, weights="cyl"),
    "shares": lambda m: glm("I(1 / gear) ~ wt", "binomial", m, weights="gear"),
    "factor": lambda m: glm("factor(vs) ~ wt", "quasibinomial", m),
    "glm_nb": lambda m: rstep.glm_nb("hp ~ wt + g", m),
    "known theta": lambda m: glm("hp ~ wt", rstep.negative_binomial(3, "sqrt"), m),
}
for kind, response, names in [
    (rstep.binomial, "cbind(gear, carb)", ["logit", "probit", "cloglog", "cauchit", "log"]),
    (rstep.poisson, "hp", ["log", "identity", "sqrt"]),
    (rstep.quasipoisson, "carb", ["log"]),
    (rstep.gaussian, "mpg", ["identity", "log", "inverse"]),
    (rstep.Gamma, "mpg", ["inverse", "log", "identity"]),
    (rstep.inverse_gaussian, "mpg", ["1/mu^2", "inverse", "log", "identity"]),
]:
    for name in names:
        EXPORTED[f"{kind.__name__} {name}"] = lambda m, y=response, f=kind(name): glm(f"{y} ~ qsec + am", f, m)  # noqa: B008


@pytest.mark.parametrize("make", EXPORTED.values(), ids=EXPORTED)
def test_to_statsmodels(make, m):
    fit = make(m)
    result, table = fit.to_statsmodels(), coef(fit.summary())
    assert list(result.params.index) == list(table.index)
    assert_allclose(np.column_stack([result.params, result.bse, result.tvalues, result.pvalues]), table, rtol=1e-7)
    assert result.df_resid == fit.df_residual and table.index[-1] in str(quietly(result.summary))
    assert_allclose(result.predict(), fit.fitted_values[result.fittedvalues.index])
    assert repr(rstep.summary(pickle.loads(pickle.dumps(result)))) == repr(fit.summary())
    # statsmodels' own fit of that model shows that it is the same one, and is adopted as any other.
    known = isinstance(result.model, sm.OLS | sm.WLS) or result.scale == 1
    afresh = result.model.fit() if known else result.model.fit(start_params=result.params * 1.01, scale="X2")
    assert_allclose(afresh.params, result.params, rtol=1e-3)
    assert_allclose(afresh.bse, result.bse, rtol=1e-3)
    assert_allclose(coef(afresh), result.params, rtol=1e-4)


def test_to_statsmodels_keeps_columns_in_tiny_units(m):
    fit = lm("mpg ~ wt + I(hp * 1e-18)", m)
    assert_allclose(fit.to_statsmodels().bse, coef(fit.summary())["Std. Error"])


def test_an_exported_model_predicts_from_the_model_matrix(m):
    fit = lm("mpg ~ g + poly(hp, 2)", m)
    result, new = fit.to_statsmodels(), m.iloc[:3]
    assert_allclose(result.predict(rstep.model_matrix(fit, new)[result.params.index]), fit.predict(new))


def test_no_coefficients_cannot_be_exported(m):
    with pytest.raises(RStepError, match="without coefficients"):
        lm("mpg ~ 0", m).to_statsmodels()


def test_the_libraries_load_on_first_use():
    code = """
import sys
sys.modules["sklearn"] = None
from rstep import *
step(lm("mpg ~ wt + hp", data("mtcars")), trace=0)
assert not {"statsmodels", "patsy"} & set(sys.modules)
from rstep import StepwiseSelector
"""
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=cases.ROOT.parent)
    assert finished.stderr.splitlines()[-1].startswith("ImportError") and "rstep[sklearn]" in finished.stderr


def test_verify_takes_a_statsmodels_fit(mtcars):
    r_text = (
        "Call:\nlm(formula = mpg ~ wt, data = m)\n\nCoefficients:\n(Intercept)           wt\n     37.285       -5.344\n"
    )
    assert rstep.verify(smf.ols("mpg ~ wt", mtcars).fit(), r_text)
    assert not rstep.verify(smf.ols("mpg ~ wt", mtcars[1:]).fit(), r_text)
