"""A search returns the right model, also where R's does not."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rstep
from rstep import DataError, DataWarning, FitWarning, RDifferenceWarning, coef, lm, step, step_p, stepAIC


def gappy_problem(seed):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(60, 5)), columns=["a", "b", "c", "gappy", "holed"])
    d["y"] = (d[["a", "b", "c"]] @ rng.choice([0, 0.3, 1], 3) + rng.normal(size=60)) * 10.0 ** rng.integers(-2, 3)
    d.loc[rng.choice(60, rng.integers(1, 25)), "gappy"] = np.nan
    d.loc[rng.choice(60, 3), "holed"] = np.nan
    return d


@pytest.mark.parametrize("fit", [lm, rstep.glm])
@pytest.mark.parametrize("search", [step, stepAIC, step_p])
def test_columns_with_gaps_never_change_the_choice_among_the_others(search, fit):
    outcomes = []
    for seed, direction in itertools.product(range(25), ("both", "forward")):
        start = fit("y ~ a", data=gappy_problem(seed))
        expected = search(start, "~ . + b + c", direction=direction, trace=0)
        with warnings.catch_warnings(action="ignore", category=rstep.RStepWarning):
            try:
                outcomes.append(search(start, "~ . + gappy + b + c + holed", direction=direction, trace=0))
            except DataError as error:
                outcomes.append(None)
                assert "‘gappy’" in str(error) or "‘holed’" in str(error)
            else:
                assert outcomes[-1].formula == expected.formula
                assert_allclose(outcomes[-1].anova.AIC, expected.anova.AIC)
    assert None in outcomes and any(outcomes)


@pytest.mark.parametrize("search", [step, stepAIC])
def test_a_useful_column_with_gaps_is_not_passed_over(search):
    d = gappy_problem(0).assign(y=lambda d: (d.a + d.gappy.fillna(0) + d.b / 10) / 1000)
    d.loc[:20, "gappy"] = np.nan
    with warnings.catch_warnings(action="ignore"), pytest.raises(DataError, match="missing values in ‘gappy’"):
        search(lm("y ~ a", d), "~ . + gappy", trace=0)


@pytest.mark.parametrize("search", [step, stepAIC])
def test_the_result_is_the_end_of_the_path(search, mtcars):
    with pytest.warns(RDifferenceWarning, match="misjudged the last move"):
        chosen = search(rstep.glm("mpg ~ wt + hp + drat", data=mtcars), scale=100, trace=0)
    assert rstep.AIC(chosen) == pytest.approx(chosen.anova.AIC.iloc[-1])


@pytest.fixture
def timed(mtcars):
    return pd.DataFrame({"t": 1.7e9 + mtcars.wt * 10, "drat": mtcars.drat, "mpg": mtcars.mpg})


@pytest.mark.parametrize(
    "chosen",
    [
        lambda d: rstep.as_lm(rstep.regsubsets("mpg ~ .", d), 1),
        lambda d: rstep.as_lm(rstep.regsubsets(d[["t", "drat"]], d.mpg), 1),
        lambda d: rstep.bestglm(d).BestModel,
        lambda d: rstep.bestglm(d, IC="LOOCV").BestModel,
        lambda d: rstep.bestglm(d, RequireFullEnumerationQ=True).BestModel,
        lambda d: rstep.refit(rstep.glmnet("mpg ~ .", d), s=3),
        lambda d: rstep.BestSubsetSelector(1).fit(d[["t", "drat"]], d.mpg).model_,
    ],
)
def test_the_chosen_model_holds_the_chosen_columns(chosen, timed, mtcars):
    with pytest.warns(RDifferenceWarning, match="would give ‘t’ no coefficient"):
        model = chosen(timed)
    assert coef(model)["t"] == pytest.approx(coef(lm("mpg ~ wt", mtcars))["wt"] / 10)


def test_a_chosen_column_that_cannot_be_fitted_is_named(timed):
    with pytest.raises(DataError, match=r"‘t’ was chosen.*subtract its mean"):
        rstep.refit(rstep.glmnet("mpg ~ .", timed.assign(t=timed.t + 1e13)), s=3)


@pytest.mark.parametrize("search", [step, stepAIC, step_p])
@pytest.mark.parametrize("scope", [None, "~ .", {"lower": "~ wt"}])
def test_a_forward_search_with_nothing_to_add_says_so(search, scope, mtcars):
    with pytest.warns(FitWarning, match="no term to add"):
        search(lm("mpg ~ wt + hp", mtcars), scope, direction="forward", trace=0)


def test_a_power_that_is_no_power_is_pointed_out(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    for call in (
        lambda: lm("mpg ~ wt + wt**2", mtcars),
        lambda: rstep.update(fit, "~ . + (log(hp))^2"),
        lambda: rstep.add1(fit, "~ . + hp^3"),
    ):
        with pytest.warns(DataWarning, match=r"write I\(.*\^\d\) for a power"):
            call()
    assert step(lm("mpg ~ I(wt^2)", mtcars), "~ .^2", trace=0).rank == 2
