import pickle

import pandas as pd
import pytest

import rstep
from rstep import FitWarning, RStepError, anova, binomial, coef, drop1, glm, lm, options, residuals, step, summary


def test_tables_are_data_frames_and_what_is_derived_is_plain(mtcars):
    fit = lm("mpg ~ wt + hp + drat", mtcars)
    for table in (drop1(fit), anova(fit), coef(summary(fit)), step(fit, trace=0).anova, rstep.vcov(fit)):
        assert isinstance(table, pd.DataFrame)
        assert str(table) == repr(table) != repr(pd.DataFrame(table))
        assert type(table.iloc[:2]) is type(table.copy()) is pd.DataFrame
    assert type(coef(fit) * 2) is pd.Series


def test_row_results_align_with_the_data():
    air = rstep.data("airquality")
    assert residuals(lm("Ozone ~ Wind", air)).index.equals(air.dropna(subset="Ozone").index)
    assert residuals(lm("Ozone ~ Wind", air, na_action="exclude")).index.equals(air.index)


def test_fits_and_tables_pickle(mtcars):
    chosen = step(glm("am ~ poly(hp, 2) + factor(vs) + carb", binomial(link="probit"), mtcars), trace=0)
    for result in (
        chosen,
        summary(chosen),
        chosen.anova,
        drop1(chosen),
        lm("mpg ~ scale(wt)", mtcars),
        rstep.logLik(chosen),
    ):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert pickle.loads(pickle.dumps(chosen)).predict(mtcars).equals(chosen.predict(mtcars))


def test_a_warning_points_at_the_users_line_once_per_search(mtcars):
    with pytest.warns(FitWarning):
        fit = glm("vs ~ mpg + qsec + hp + wt + drat", binomial, mtcars)
    with pytest.warns(FitWarning) as caught:
        step(fit, trace=0)
    assert {warning.filename for warning in caught} == {__file__}
    assert len(caught) == len({str(warning.message) for warning in caught})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: glm("mpg ~ wt", d), "'family' not recognized: got a DataFrame"),
        (lambda d: glm("mpg ~ wt", "quasi", d), "'family' not recognized"),
        (lambda d: binomial("logistic"), "link not recognised"),
        (lambda d: glm("mpg ~ wt", binomial, d), "‘mpg’ has the value 21"),
        (lambda d: glm("cbind(mpg, hp) ~ wt", data=d), "has 2 columns"),
        (lambda d: glm("mpg ~ wt", data=d, start=[1]), "length of 'start' should equal 2"),
        (lambda d: glm("mpg ~ wt", data=d, control={"maxiter": 3}), "'control' must be a dict of"),
        (lambda d: lm("~ wt", d), "has no response"),
        (lambda d: summary({"d": d}), "no 'summary' method for a dict"),
        (lambda d: anova(lm("cbind(mpg, hp) ~ wt", d)), "one response at a time"),
        (lambda d: anova(glm("mpg ~ wt", data=d), lm("mpg ~ 1", d)), "only further glm fits"),
        (lambda d: residuals(lm("mpg ~ wt", d), "p"), "'type' should be one of"),
        (lambda d: summary(lm("mpg ~ wt", d), symbolic_cor=True), "not supported"),
        (lambda d: rstep.update(lm("mpg ~ wt", d), family=binomial), "unused argument ‘family’"),
        (lambda d: options(digit=3), "unknown option ‘digit’"),
        (lambda d: options(width=3), "from 10 to 10000"),
        (lambda d: rstep.data("cars"), "rstep has ‘airquality’"),
    ],
)
def test_misuse_is_named(mtcars, call, message):
    with pytest.raises(RStepError, match=message):
        call(mtcars)


def test_options_are_restored_from_their_return_value(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    usual, earlier = repr(coef(fit)), options(digits=3)
    assert repr(coef(fit)) != usual
    options(earlier)
    assert repr(coef(fit)) == usual
