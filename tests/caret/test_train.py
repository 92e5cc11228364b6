"""What stored references cannot show of caret's functions: fast paths, failures, refusals, pickles and plots."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import confusionMatrix, resamples, selected, set_seed, train, trainControl
from rstep.caret.least_squares import quick_linear, quick_subsets
from rstep.caret.methods import METHODS, Method
from rstep.caret.rows import TrainingRows
from rstep.command import main
from rstep.verification.selections import selection_of

THREE = trainControl("cv", 3)


@pytest.mark.parametrize("seed", range(30))
def test_quick_predictions_are_those_of_the_general_searches(seed):
    random = np.random.default_rng(seed)
    count, width = random.integers(15, 60), random.integers(1, 9)
    x = random.normal(size=(count, width)) @ random.normal(size=(width, width)) + random.normal(size=width) * 10
    y = x @ (random.normal(size=width) * (random.random(width) < 0.5)) + random.normal(size=count)
    weights, penalty = random.uniform(0.2, 3, count) if seed % 2 else None, [2, 0.5, 6][seed % 3]
    rows = TrainingRows(x, [f"x{j}" for j in range(width)], y, (), weights)
    new, sizes = random.normal(size=(5, width)), list(range(random.integers(1, width + 1), 0, -1))[: 1 + seed % 4]
    for quick, name, tunings, dots in (
        (quick_linear(rows, new), "lm", [{"intercept": True}], {}),
        (quick_linear(rows, new, penalty), "lmStepAIC", [{}], {"trace": 0, "k": penalty}),
        (quick_subsets(rows, new, sizes, True), "leapForward", [{"nvmax": size} for size in sizes], {}),
        (quick_subsets(rows, new, sizes, False), "leapBackward", [{"nvmax": size} for size in sizes], {}),
    ):
        np.testing.assert_allclose(quick, Method.held_out(METHODS[name], rows, new, tunings, dots), rtol=1e-8)


def test_aliased_columns_and_ties_are_left_to_the_general_searches():
    a, b = np.tile([1.0, -1], 6), np.tile([1.0, 1, -1, -1], 3)
    y, x = np.repeat([1.0, 2, 4], 4) + (a + b) / 10, np.column_stack([a, b])
    tied = TrainingRows(x, ["a", "b"], y, (), None)
    assert quick_linear(TrainingRows(np.column_stack([a, 2 * a]), ["a", "b"], y, (), None), x) is None
    assert quick_linear(tied, x) is not None
    assert quick_linear(tied, x, 2) is quick_subsets(tied, x, [1], True) is quick_subsets(tied, x, [1], False) is None


def test_the_best_tuning_serves_as_arguments(mtcars):
    best = train("mpg ~ .", mtcars, "glmnet", tuneGrid={"alpha": 0.5, "lambda": 2}, trControl=THREE).bestTune
    again = rstep.glmnet("mpg ~ .", mtcars, alpha=best["alpha"], lambda_=best["lambda"])
    np.testing.assert_array_equal(again.beta, rstep.glmnet("mpg ~ .", mtcars, alpha=0.5, lambda_=2).beta)


def test_a_resample_that_fails_is_named(mtcars):
    rare = mtcars.assign(rare=np.arange(32) == 0)
    control = trainControl("cv", index={"with": np.arange(1, 25), "without": np.arange(9, 33)})
    with pytest.warns(rstep.RStepWarning) as said:
        fit = train("mpg ~ wt + rare", rare, "leapForward", tuneGrid={"nvmax": [1, 2]}, trControl=control)
    assert any("1 of 2 resamples failed" in str(one.message) and "without" in str(one.message) for one in said)
    assert list(fit.failed) == ["without"]
    assert "These resamples failed, and are left out: ‘without’" in str(fit)
    assert fit.resample.set_index("Resample")["RMSE"].isna().to_dict() == {"with": False, "without": True}


def test_each_resample_learns_its_own_scaling(mtcars):
    control = trainControl("cv", index=[np.arange(1, 21)], savePredictions=True)
    fit = train("mpg ~ wt", mtcars, "lm", "center", tuneGrid={"intercept": False}, trControl=control)
    centred = mtcars.assign(wt=mtcars["wt"] - mtcars["wt"].iloc[:20].mean())
    expected = rstep.lm("mpg ~ 0 + wt", centred.iloc[:20]).predict(centred.iloc[20:])
    np.testing.assert_allclose(fit.pred["pred"], expected)


@pytest.mark.parametrize(
    ("formula", "arguments", "message"),
    [
        ("mpg ~ wt", {}, "no method 'rf'"),
        ("mpg ~ wt", {"method": "lm", "preProcess": "pca"}, "no preProcess step ‘pca’"),
        ("mpg ~ wt + offset(hp)", {"method": "lm"}, "offset"),
        ("factor(am) ~ wt", {"method": "lm"}, "wrong model type"),
        ("factor(cyl) ~ wt", {"method": "glm"}, "two classes"),
        ("mpg ~ wt + hp", {"method": "leapForward"}, "nvmax goes up to 4, but there are 2"),
        ("mpg ~ wt + hp", {"method": "glmnet", "tuneGrid": {"lambda": [1]}}, "columns alpha, lambda"),
        ("mpg ~ wt", {"method": "lm", "metric": "Accuracy"}, "not applicable"),
        ("mpg ~ wt", {"method": "lm", "trcontrol": THREE}, "trControl"),
        ("mpg ~ wt", {"method": "lm", "trControl": trainControl(index=[[0, 1, 2], [3, 4]])}, "from 1 to 32"),
        ("mpg ~ .", {"method": "pls", "tuneLength": 2, "trControl": trainControl("none")}, "Only one model"),
    ],
)
def test_refusals(mtcars, formula, arguments, message):
    with pytest.raises(rstep.RStepError, match=message):
        train(formula, mtcars, **arguments)


def test_missing_values_stop_training_and_are_not_dropped_from_predictions_unseen():
    air = rstep.data("airquality")
    with pytest.raises(rstep.DataError, match="missing values"):
        train("Temp ~ Ozone", air, "lm")
    fit = train("Temp ~ Ozone", air, "lm", na_action="na.omit", trControl=THREE)
    with pytest.warns(rstep.DataWarning, match="37 rows"):
        assert len(fit.predict(air)) == 116
    assert fit.predict(air, na_action="na.pass").isna().equals(air["Ozone"].isna())


@pytest.mark.parametrize("method", METHODS)
def test_each_method_survives_a_pickle(mtcars, method):
    dots = {"trace": 0} if "Step" in method else {}
    with warnings.catch_warnings(action="ignore", category=rstep.RDifferenceWarning):
        fit = train("mpg ~ log(wt) + factor(cyl) + hp", mtcars, method, "scale", trControl=THREE, **dots)
    saved = pickle.dumps(fit)
    assert b"rstep.caret" not in saved
    again = pickle.loads(saved)
    assert str(again) == str(fit)
    np.testing.assert_array_equal(again.predict(mtcars), fit.predict())


def test_each_lambda_of_a_poisson_model_is_scored_as_it_is_alone(mtcars):
    def errors(lambdas):
        set_seed(1)
        grid = {"alpha": 1, "lambda": lambdas}
        return train("carb ~ wt + hp", mtcars, "glmnet", family="poisson", tuneGrid=grid, trControl=THREE).results.RMSE

    with pytest.warns(rstep.RDifferenceWarning, match="scale of the link"):
        together = errors([0.01, 0.1])
    np.testing.assert_allclose(together, [errors(0.01)[0], errors(0.1)[0]])


def test_the_choice_is_a_selection(mtcars):
    fit = train("mpg ~ .", mtcars, "leapForward", tuneGrid={"nvmax": 2}, trControl=THREE)
    assert selected(fit) == ["cyl", "wt"]
    np.testing.assert_allclose(rstep.refit(fit).fitted_values, fit.predict())
    assert selection_of("train", fit).chosen == [["nvmax = 2"], ["(Intercept)", "cyl", "wt"]]


def test_plots_show_the_results(mtcars):
    set_seed(1)
    fit = train("mpg ~ .", mtcars, "glmnet", tuneGrid=rstep.base.expand_grid(alpha=[0.5, 1], lambda_=[0.1, 1, 2]))
    lines = rstep.plot(fit).lines
    np.testing.assert_array_equal(np.concatenate([line.get_ydata() for line in lines]), fit.results["RMSE"])
    assert [ax.get_ylabel() for ax in rstep.plot(resamples([fit, fit]))] == ["MAE", "RMSE", "Rsquared"]


def test_models_on_other_folds_are_not_compared_unseen(mtcars):
    fits = [train("mpg ~ wt", mtcars, "lm", trControl=THREE) for _ in range(2)]
    with pytest.warns(rstep.DataWarning, match="different resamples"):
        resamples(fits)


def test_confusion_needs_the_same_classes():
    with pytest.raises(rstep.DataError, match="should be factors"):
        confusionMatrix([0, 1], [0, 1])
    with pytest.raises(rstep.DataError, match="levels not found"):
        confusionMatrix(["a", "c"], ["a", "b"])
    with pytest.raises(rstep.DataError, match="same classes"):
        confusionMatrix(pd.DataFrame([[1, 2], [3, 4]], ["a", "b"], ["b", "a"]))


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ('train(mpg ~ ., mtcars, method = "knn")', "no method 'knn'"),
        ('train(mpg ~ ., mtcars, method = "lm", preProcess = c("center", "pca"))', "no preProcess step"),
        ('trainControl(method = "timeslice")', "timeslice"),
    ],
)
def test_a_port_leaves_out_what_rstep_lacks(code, reason, tmp_path):
    (tmp_path / "a.R").write_text(f"library(caret)\nx <- {code}\n")
    main(["port", str(tmp_path / "a.R"), "-o", str(tmp_path / "a.py")])
    text = (tmp_path / "a.py").read_text()
    assert "NOT TRANSLATED" in text
    assert reason in text
