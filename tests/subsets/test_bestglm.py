import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

import rstep
from rstep import (
    DataWarning,
    RDifferenceWarning,
    RStepError,
    bestglm,
    binomial,
    coef,
    gaussian,
    glm,
    lm,
    poisson,
    set_seed,
)

CARS = rstep.data("mtcars")
XY = CARS[["wt", "hp", "qsec", "drat", "mpg"]]
COUNTS = CARS[["wt", "hp", "carb"]]


def chosen(result):
    return result.BestModel.model_terms.labels


def brute_force(frame, family=None, intercept=True, **arguments):
    """Each subset's BIC as bestglm defines it, the best first."""
    *names, response = frame.columns
    found = []
    for size in range(len(names) + 1):
        for terms in combinations(names, size):
            formula = f"{response} ~ " + " + ".join([str(int(intercept)), *terms])
            fit = glm(formula, family, frame, **arguments) if family else lm(formula, frame, **arguments)
            misfit = -2 * fit.log_likelihood()[0] if family else fit.nobs * np.log(fit.deviance / fit.nobs)
            k = sum(frame[name].nunique() - 1 if frame[name].dtype == object else 1 for name in terms)
            found.append((misfit + k * np.log(fit.nobs), list(terms)))
    return sorted(found)


def assert_ranked_as(result, expected):
    assert chosen(result) == expected[0][1]
    values = result.BestModels["Criterion"]
    assert list(values) == pytest.approx([value for value, _ in expected[: len(values)]])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("family", [None, poisson])
@pytest.mark.parametrize("seed", range(3))
def test_factors_rank_as_by_brute_force(seed, family, intercept):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"f": rng.choice(list("abc"), 50), "x": rng.normal(size=50), "g": rng.choice(list("uv"), 50)})
    frame = frame.astype({"f": object, "g": object}).assign(z=rng.normal(1, size=50))
    frame["out"] = rng.poisson(np.exp(0.4 * frame.z + 0.5 * (frame.f == "b")))
    result = bestglm(frame, family or gaussian, intercept=intercept, TopModels=15)
    assert_ranked_as(result, brute_force(frame, family, intercept))


def test_weights_work_on_single_columns():
    weights = np.r_[np.zeros(4), CARS.carb[4:]]
    assert_ranked_as(bestglm(XY, weights=weights), brute_force(XY, weights=weights))


def test_enumeration_scores_and_returns_weighted_fits():
    weights = np.random.default_rng(7).exponential(size=32) ** 2
    with pytest.warns(RDifferenceWarning, match="weights"):
        result = bestglm(XY, weights=weights, RequireFullEnumerationQ=True)
    assert_ranked_as(result, brute_force(XY, weights=weights))
    assert list(result.BestModel.weights) == list(weights)


def test_cross_validation_of_a_glm_keeps_the_weights():
    set_seed(1)
    with pytest.warns(RDifferenceWarning, match="weights"):
        result = bestglm(COUNTS, poisson, IC="CV", t=1, weights=CARS.gear)
    assert list(result.BestModel.prior_weights) == list(CARS.gear)
    set_seed(1)
    held = np.isin(np.arange(32), rstep.sample(32, 20) - 1)
    mean = np.average(CARS.carb[~held], weights=CARS.gear[~held])
    expected = np.average((CARS.carb[held] - mean) ** 2, weights=CARS.gear[held])
    assert result.Subsets["CV"].iloc[0] == pytest.approx(expected)


def test_weighted_leave_one_out_equals_refits():
    weights = CARS.carb.to_numpy()
    errors = [
        XY.mpg.iloc[i] - lm("mpg ~ .", XY, weights=weights * (np.arange(32) != i)).predict(XY).iloc[i]
        for i in range(32)
    ]
    expected = np.average(np.square(errors), weights=weights)
    assert bestglm(XY, IC="LOOCV", weights=weights).Subsets["LOOCV"].iloc[-1] == pytest.approx(expected)
    folds = bestglm(XY, IC="CV", CVArgs={"Method": "HTF", "K": 32, "REP": 1}, weights=weights)
    assert folds.Subsets["CV"].iloc[-1] == pytest.approx(expected)


def test_bicq_can_return_the_null_glm():
    set_seed(3)
    frame = pd.DataFrame({name: rstep.rnorm(40) for name in "abc"}).assign(y=np.arange(40) % 2)
    with pytest.warns(RDifferenceWarning, match="null model"):
        result = bestglm(frame, binomial, IC="BICq")
    assert chosen(result) == [] and result.Subsets["BICq"].idxmin() == 0


def test_a_predictor_may_be_called_y():
    with pytest.warns(RDifferenceWarning, match="predictor y"):
        result = bestglm(XY.rename(columns={"wt": "y"}))
    assert list(coef(result.BestModel)) == pytest.approx(list(coef(lm("mpg ~ wt + hp", XY))))


def test_models_are_compared_on_the_complete_rows():
    frame = CARS[["wt", "hp"]].assign(j=np.r_[np.full(16, np.nan), np.sin(np.arange(1, 17))], carb=CARS.carb)
    with pytest.warns(RDifferenceWarning, match="16 complete rows"):
        result = bestglm(frame, poisson)
    assert_ranked_as(result, brute_force(frame.dropna(), poisson))
    assert chosen(result) == ["hp"] and result.BestModel.nobs == 16


def test_unused_levels_cost_nothing():
    frame = pd.DataFrame({"wt": CARS.wt, "cyl": pd.Categorical(CARS.cyl, [4, 6, 8, 10, 12]), "mpg": CARS.mpg})
    with pytest.warns(RDifferenceWarning, match="unused levels"):
        result = bestglm(frame)
    assert_ranked_as(result, brute_force(frame.assign(cyl=CARS.cyl.astype(int).astype(str).astype(object))))


@pytest.mark.parametrize("unit", [1, 100])
def test_the_summary_does_not_depend_on_units(unit):
    frame = XY.assign(mpg=XY.mpg / unit)
    with pytest.warns(RDifferenceWarning, match="swaps"):
        found = rstep.summary(bestglm(frame))
    null, best = lm("mpg ~ 1", frame), lm("mpg ~ wt + hp", frame)
    assert list(found.table["deviance"]) == pytest.approx([null.deviance, best.deviance])
    expected = chi2.sf(2 * (best.log_likelihood()[0] - null.log_likelihood()[0]), 2)
    assert found.p_value == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_summary_of_a_glm_is_rs_with_the_rows_in_place():
    with pytest.warns(RDifferenceWarning, match="swaps"):
        found = bestglm("carb ~ wt + factor(cyl) + hp", poisson, IC="AIC", data=CARS).summary()
    assert repr(found) == (
        "Fitting algorithm:  AIC-glm\nBest Model:\n           df  deviance\nNull Model 31 27.043357\n"
        "Full Model 28  7.319595\n\n\tlikelihood-ratio test - GLM\n\n"
        "data:  H0: Null Model vs. H1: Best Fit AIC-glm\nX = 19.724, df = 3, p-value = 0.0001937\n"
    )


def test_the_family_may_be_spelled_in_any_way():
    with pytest.warns(RDifferenceWarning, match="gaussian"):
        called = bestglm(XY, gaussian())
    assert called.Subsets.equals(bestglm(XY).Subsets) and called.Subsets.equals(bestglm(XY, "gaussian").Subsets)


def test_what_crashes_r_is_answered():
    assert chosen(bestglm(XY[["wt", "mpg"]])) == ["wt"]
    assert chosen(bestglm(XY, nvmax=1, TopModels=1)) == ["wt"]
    assert len(bestglm(CARS.iloc[:, [*range(1, 8), 0]], TopModels=50).BestModels) == 50
    enumerated = bestglm(XY, IC="LOOCV", RequireFullEnumerationQ=True)
    assert list(enumerated.Subsets["LOOCV"]) == pytest.approx(list(bestglm(XY, IC="LOOCV").Subsets["LOOCV"]))
    collinear = XY.assign(dup=2 * XY.wt)[["wt", "dup", "hp", "mpg"]]
    with pytest.warns(DataWarning, match="linear dependencies found: ‘dup’"):
        assert chosen(bestglm(collinear)) == ["wt", "hp"]
    assert chosen(bestglm(collinear, RequireFullEnumerationQ=True)) == ["dup", "hp"]  # Its ties go to later columns.


def test_a_perfect_fit_is_pointed_out():
    with pytest.warns(rstep.FitWarning, match="perfect fit"):
        bestglm(XY.assign(mpg=2 * XY.wt + 1))


def test_failures_may_take_two_values():
    frame = CARS[["wt", "hp"]].assign(s=5 - CARS.am, f=CARS.am)
    expected = bestglm("cbind(s, f) ~ wt + hp", binomial, data=frame)
    assert bestglm(frame, binomial).Subsets.equals(expected.Subsets)


def test_more_than_fifteen_predictors_in_a_glm():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(300, 17))).add_prefix("x")
    frame["y"] = rng.random(300) < 1 / (1 + np.exp(2 * frame.x3 - 2 * frame.x16))
    result = bestglm(frame, binomial)
    stepped = rstep.step(glm("y ~ .", binomial, frame), k=np.log(300), trace=0)
    assert {"x3", "x16"} <= set(chosen(result)) and len(result.Subsets) == 18
    assert rstep.BIC(result.BestModel) <= rstep.BIC(stepped) + 1e-8


def test_the_best_model_is_an_ordinary_fit():
    before = CARS.copy()
    result = bestglm(
        "log(mpg) ~ log(wt) + poly(hp, 2) + factor(gear)", data=CARS, contrasts={"factor(gear)": "contr.sum"}
    )
    refit = lm(str(result.BestModel.formula), CARS)
    assert list(result.BestModel.predict(CARS[:3])) == pytest.approx(list(refit.predict(CARS[:3])))
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert CARS.equals(before)


def test_messages_go_to_stderr(capsys):
    bestglm("carb ~ wt + factor(cyl)", poisson, data=CARS)
    assert capsys.readouterr() == (
        "",
        "Morgan-Tatar search since family is non-gaussian.\nNote: factors present with more than 2 levels.\n",
    )


def test_the_plot_marks_the_chosen_size():
    from matplotlib.figure import Figure

    set_seed(1)
    result = bestglm(XY, IC="CV", CVArgs={"Method": "HTF", "K": 5, "REP": 1})
    ax = rstep.plot(result, ax=Figure().subplots())
    size = result.ModelReport.Bestk
    assert ax.lines[-1].get_xydata().tolist() == [[size, result.Subsets["CV"].iloc[size]]]


@pytest.mark.parametrize(
    "arguments", [{"t": 3}, {"CVArgs": {"Method": "d", "K": 2, "REP": 1}}, {"method": "forward", "family": poisson}]
)
def test_an_argument_without_effect_is_pointed_out(arguments):
    with pytest.warns(rstep.RStepWarning, match="is not used"):
        bestglm(COUNTS, **arguments)


@pytest.mark.parametrize(
    ("Xy", "arguments", "words"),
    [
        (XY.to_numpy(), {}, "DataFrame"),
        (XY[["mpg"]], {}, "one predictor"),
        (XY[["wt", "wt", "mpg"]], {}, "duplicated"),
        (XY[:5], {}, "lower 'nvmax'"),
        (XY[:0], {}, "no rows"),
        (XY.assign(mpg=1.5), {}, "constant"),
        (XY.assign(mpg="a"), {}, "is text"),
        (XY, {"data": XY}, "goes with a formula"),
        (XY, {"IC": "BICq", "t": 2}, "'t'"),
        (XY, {"IC": "CV", "CVArgs": {"Method": "HTF"}}, "CVArgs"),
        (XY, {"IC": "CV", "CVArgs": {"Method": "HTF", "K": 33, "REP": 1}}, "'K'"),
        (XY, {"TopModels": 0}, "TopModels"),
        (XY, {"weights": [1, 2]}, "lengths differ"),
        (XY, {"maxit": 3}, "unused argument"),
        ("mpg ~ wt * factor(cyl)", {"data": CARS}, "all_subsets"),
        ("mpg ~ 1", {"data": CARS}, "no predictors"),
    ],
)
def test_bad_input_is_explained(Xy, arguments, words):
    with pytest.raises(RStepError, match=words):
        bestglm(Xy, **arguments)
