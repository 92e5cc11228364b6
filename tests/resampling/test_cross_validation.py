import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import FitWarning, RStepError, cv_glm, cv_select, lm, regsubsets, residuals, step, step_p

FOUR = np.resize([1, 2, 3, 4], 32)


@pytest.fixture
def fit(mtcars):
    return lm("mpg ~ wt + hp + drat", mtcars)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"K": 1}, "'K' must be"),
        ({"foldid": FOUR - 1}, "numbered from 1"),
        ({"foldid": FOUR, "K": 5}, "K=5, but 'foldid' has 4"),
        ({"cost": 10}, "must be a function"),
        ({"cost": lambda y, yhat: None}, "one number"),
        ({"cost": lambda y, yhat: "low"}, "one number"),
        ({"cost": lambda y, yhat: y - yhat}, "one number"),
        ({"p_enter": 0.1}, "unused argument"),
    ],
)
def test_cv_select_names_a_bad_argument(fit, arguments, message):
    with pytest.raises(RStepError, match=message):
        cv_select(step, fit, **arguments)


def test_cv_select_refuses_other_functions_and_surplus_arguments(fit):
    with pytest.raises(RStepError, match="must be one of the functions"):
        cv_select(fit)
    with pytest.raises(RStepError, match="step_p takes fewer"):
        cv_select(step_p, fit, None, None, 0.05, 0.1, None, 10, 0, 5)


def test_folds_under_another_order_of_labels_are_refused(fit, mtcars):
    folds = pd.Series(FOUR, mtcars.index)
    assert cv_select(step, fit, foldid=folds).error == cv_select(step, fit, foldid=FOUR).error
    with pytest.raises(RStepError, match="index of ‘foldid’"):
        cv_select(step, fit, foldid=folds[::-1])


@pytest.mark.filterwarnings("ignore::rstep.RDifferenceWarning")
def test_rows_of_zero_weight_count_for_nothing(mtcars):
    data = mtcars.assign(w=np.resize([1, 2, 0], 32))
    used = (data.w > 0).to_numpy()
    for run in (
        lambda rows, folds: cv_select(step, lm("mpg ~ wt + hp + drat", rows, weights="w"), foldid=folds),
        lambda rows, folds: cv_select(regsubsets, "mpg ~ wt + hp + drat", rows, weights="w", foldid=folds),
    ):
        with_zeros, without = run(data, FOUR), run(data[used], FOUR[used])
        np.testing.assert_allclose([with_zeros.error, with_zeros.se], [without.error, without.se])
        with pytest.raises(RStepError, match="only rows of zero weight"):
            run(data, np.resize([1, 2, 3], 32))


def test_a_model_that_was_already_selected_gives_a_warning(fit):
    with pytest.warns(FitWarning, match="already selected"):
        cv_select(step, step(fit, trace=0), foldid=FOUR)


def test_cv_glm_refuses_other_data_than_the_models(fit, mtcars):
    same_fitted_values = mtcars.assign(mpg=mtcars.mpg + residuals(fit))
    for data in (mtcars[::-1], same_fitted_values):
        with pytest.raises(RStepError, match="not what the model was fitted to"):
            cv_glm(data, fit)
    with pytest.raises(RStepError, match="uses 32 rows, but 'data' has 30"):
        cv_glm(mtcars[:30], fit)


@pytest.mark.parametrize("formula", ["mpg ~ wt * factor(am)", "mpg ~ 0 + wt + offset(qsec)"])
def test_leaving_one_out_in_closed_form_is_as_row_by_row(formula, mtcars):
    fit = lm(formula, mtcars, weights="gear - 3 + am + carb")
    by_row = cv_glm(mtcars, fit, lambda y, yhat: np.mean((y - yhat) ** 2))
    np.testing.assert_allclose(cv_glm(mtcars, fit).delta, by_row.delta, rtol=1e-12)


def test_dredge_is_repeated_in_each_fold(mtcars):
    fold, text, errors = np.arange(32) % 4 + 1, "mpg ~ wt + qsec + drat + am", []
    for number in range(1, 5):
        best, unseen = rstep.get_models(rstep.dredge(lm(text, mtcars[fold != number])), 1)[0], mtcars[fold == number]
        errors += list((unseen.mpg - rstep.predict(best, unseen)) ** 2)
    assert cv_select(rstep.dredge, lm(text, mtcars), foldid=fold).error == pytest.approx(np.mean(errors))
