"""A constant that statsmodels finds among the columns is the adopted model's intercept."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import rstep
from rstep import anova, coef, formula, lm, predict, step, summary, update

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")  # statsmodels' own

COLUMNS = [["four", "wt", "drat"], ["wt", "minus", "drat"], ["wt", "drat", "one"], ["wt", "a", "b"], ["p", "wt", "q"]]


@pytest.fixture
def m(mtcars):
    share = mtcars.drat / 7
    return mtcars.assign(four=4, minus=-0.5, one=1, zero=0, a=mtcars.am, b=1 - mtcars.am, p=share, q=1 - share)


def model_of(kind, response, columns, m, by_formula, **arguments):
    if by_formula:
        return kind.from_formula(f"{response} ~ {' + '.join(columns)} - 1", m, **arguments)
    return kind(m[response], m[columns], **arguments)


@pytest.mark.parametrize("by_formula", [False, True])
@pytest.mark.parametrize("columns", COLUMNS)
@pytest.mark.parametrize("kind", [sm.OLS, sm.WLS])
def test_least_squares_is_measured_from_the_mean(kind, columns, by_formula, m):
    result = model_of(kind, "mpg", columns, m, by_formula, **({"weights": m.carb} if kind is sm.WLS else {})).fit()
    found = summary(result)
    assert_allclose([found.r_squared, found.adj_r_squared], [result.rsquared, result.rsquared_adj])
    assert_allclose(found.fstatistic, [result.fvalue, result.df_model, result.df_resid])
    assert_allclose(anova(result)["Sum Sq"].sum(), result.centered_tss)
    assert_allclose(predict(result, m[:5]), result.fittedvalues[:5])
    assert_allclose(coef(result)["wt"], result.params["wt"])


@pytest.mark.parametrize("by_formula", [False, True])
@pytest.mark.parametrize("columns", COLUMNS)
@pytest.mark.parametrize(("kind", "response"), [(sm.Logit, "vs"), (sm.Probit, "vs"), (sm.Poisson, "carb")])
def test_the_null_model_has_the_constant(kind, response, columns, by_formula, m):
    result = model_of(kind, response, columns, m, by_formula).fit(disp=0)
    fit = update(result)
    assert_allclose(fit.null_deviance - fit.deviance, result.llr, rtol=1e-6)
    assert fit.df_null == 31


@pytest.mark.parametrize("by_formula", [False, True])
@pytest.mark.parametrize("columns", COLUMNS)
def test_a_glm_with_an_offset(columns, by_formula, m):
    result = model_of(sm.GLM, "carb", columns, m, by_formula, family=sm.families.Poisson(), exposure=m.gear).fit()
    assert_allclose(update(result).null_deviance, result.null_deviance, rtol=1e-6)


@pytest.mark.parametrize("by_formula", [False, True])
def test_the_intercept_replaces_the_column_and_is_never_dropped(by_formula, m):
    m = m.assign(y=m.mpg - m.mpg.mean(), wt=m.wt - m.wt.mean())
    result = model_of(sm.OLS, "y", ["wt", "four", "drat"], m, by_formula).fit()
    assert_allclose(coef(result), result.params[["four", "wt", "drat"]] * [4, 1, 1])
    assert formula(step(result, trace=0)) == formula(step(lm("y ~ wt + drat", m), trace=0)) == "y ~ wt"


@pytest.mark.parametrize("kind", [bool, float])
def test_a_full_set_of_dummies(kind, m):
    m = m.join(pd.get_dummies(m.cyl.astype(int), prefix="c", dtype=kind))
    result = smf.ols("mpg ~ c_4 + c_6 + c_8 + wt - 1", m).fit()
    assert_allclose(summary(result).r_squared, result.rsquared)
    assert coef(result).isna().tolist() == [False, False, False, True, False]


def test_a_constant_alone_or_among_others(m):
    assert formula(sm.OLS(m.mpg, m[["four"]]).fit()) == "mpg ~ 1"
    assert formula(smf.ols("mpg ~ zero + four + one + wt - 1", m).fit()) == "mpg ~ zero + four + wt"
    assert formula(smf.ols("mpg ~ four + C(cyl) - 1", m).fit()) == "mpg ~ factor(cyl)"


def test_a_constant_with_gaps_keeps_its_rows(m):
    result = smf.ols("mpg ~ four + wt - 1", m.assign(four=m.four.where(m.wt > 2))).fit()
    assert_allclose(summary(result).r_squared, result.rsquared)


def test_a_multinomial_model(m):
    result = sm.MNLogit.from_formula("gear ~ four + wt - 1", m).fit(disp=0)
    assert formula(result) == "factor(gear) ~ wt"
    assert_allclose(rstep.logLik(result), result.llf, rtol=1e-6)


def test_models_that_have_no_intercept(m):
    for model in (
        sm.OLS(m.mpg, m[["wt", "zero"]]),
        sm.OLS(m.mpg, m[["wt", "four"]], hasconst=False),
        sm.OLS(m.mpg, m[["wt", "drat"]], hasconst=True),
        smf.ols("mpg ~ C(cyl) + wt - 1", m),
    ):
        result = model.fit()
        assert formula(result).endswith("- 1")
        assert_allclose(np.nan_to_num(coef(result)), result.params, atol=1e-9)
