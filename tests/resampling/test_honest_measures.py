"""What the R loops in the references do not show: pure noise, kinds of folds, refusals, plots and the shortcut."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit

import rstep
from rstep import (
    DataError,
    FitWarning,
    RStepError,
    bestglm,
    binomial,
    coxph,
    cv_compare,
    cv_glmnet,
    cv_select,
    glm,
    glmnet,
    lm,
    regsubsets,
    selected,
    set_seed,
    stability,
    step,
    update,
)

FOUR = np.resize([1, 2, 3, 4], 32)


def noise(seed, rows=100, width=6):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, width))).add_prefix("x")
    return frame.assign(y=random.normal(size=rows))


def mean_only(fit):
    return update(fit, ". ~ 1")


@pytest.mark.parametrize(
    ("start", "searches", "measure", "chance"),
    [
        (lambda d: lm("y ~ .", d), [step, regsubsets, partial(cv_glmnet, nfolds=3, nlambda=8)], "R2", 0),
        (lambda d: glm("y > 0 ~ .", binomial, d), [step, partial(cv_glmnet, nfolds=3, nlambda=8)], "AUC", 0.5),
        (lambda d: coxph("Surv(exp(y), cos(100 * y) < 0.5) ~ .", d), [step], "Concordance", 0.5),
    ],
)
def test_nothing_predicts_pure_noise(start, searches, measure, chance):
    set_seed(1)
    found = pd.DataFrame(
        [cv_compare(start(noise(seed)), [*searches, mean_only], 4).measures[measure] for seed in range(8)]
    )
    assert (found.mean() <= chance + 2 * found.sem()).all()
    # Pooled over folds, the mean alone would have an AUC far below a half, and a squared correlation above zero.
    assert (found["mean_only"] == chance if chance else found["mean_only"] < 0).all()


def test_leaving_one_out_makes_no_skill_of_the_mean():
    d = noise(1, 20)
    assert cv_select(mean_only, lm("y ~ x0", d), K=20).measures.Estimate["R2"] == pytest.approx(1 - (20 / 19) ** 2)
    assert np.isnan(cv_select(mean_only, glm("y > 0 ~ x0", binomial, d), K=20).measures.Estimate["AUC"])


def test_strata_are_spread_and_groups_kept_whole(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    for strata, labels in (("cyl", mtcars.cyl), (True, pd.qcut(mtcars.mpg, 4))):
        for fold in cv_select(step, fit, K=4, repeats=2, strata=strata).foldid:
            assert (np.ptp(pd.crosstab(np.asarray(labels), fold).to_numpy(), axis=1) <= 1).all()
    for how in ({"K": 3}, {"splitter": GroupKFold(3)}):
        folds = cv_select(step, fit, groups="carb", **how).predictions["fold"]
        assert folds.nunique() == 3 and (folds.groupby(mtcars.carb).nunique() == 1).all()


def test_a_splitter_gives_the_folds(mtcars):
    fit = lm("mpg ~ wt + hp + drat", mtcars)
    by_splitter, by_number = cv_select(step, fit, splitter=KFold(4)), cv_select(step, fit, foldid=np.sort(FOUR))
    assert (by_splitter.error, by_splitter.se) == (by_number.error, by_number.se)
    assert list(cv_select(step, fit, splitter=TimeSeriesSplit(3)).predictions.index) == list(mtcars.index[8:])


def test_the_same_folds_again_do_not_shrink_the_standard_error(mtcars):
    class Thrice(KFold):
        def split(self, *arguments):
            return list(super().split(*arguments)) * 3

    once, thrice = (cv_select(step, lm("mpg ~ wt", mtcars), splitter=kind(8)) for kind in (KFold, Thrice))
    assert thrice.se == pytest.approx(once.se * (7 * 3 / 23) ** 0.5)


def test_a_fit_stands_for_its_formula_rows_weights_and_offset(mtcars):
    d, power = mtcars.assign(hp=mtcars.hp.where(mtcars.hp < 250)), 2  # noqa: F841
    text, rows, fold = "carb ~ hp + I(wt^power) + qsec", d.dropna(), FOUR[:30]
    fit = glm(text, "poisson", d, weights=d.gear, offset="log(drat)")
    found = cv_select(glmnet, fit, s=0.1, foldid=fold).predictions["predicted"]
    own = glmnet(text, rows[fold != 2], "poisson", weights="gear", offset="log(drat)")
    np.testing.assert_allclose(found[fold == 2], own.predict(rows[fold == 2], 0.1, "response").iloc[:, 0])


def test_the_lassos_stability_is_of_its_columns_and_shrunken_coefficients(mtcars):
    text = "mpg ~ wt + factor(cyl) + drat"
    found, own = stability(glmnet, text, mtcars, s=0.5, B=2), glmnet(text, mtcars)
    assert list(selected(found)) == list(selected(own, 0.5))
    np.testing.assert_allclose(found.coefficients["Selected"], own.coef(0.5).iloc[:, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit, d: cv_select(step, fit, strata="cly"), "not a column"),
        (lambda fit, d: cv_select(step, fit, groups=[1, 2]), "each of the 32 rows"),
        (lambda fit, d: cv_select(step, fit, strata=True, groups="cyl"), "StratifiedGroupKFold"),
        (lambda fit, d: cv_select(step, fit, foldid=FOUR, repeats=2), "no place"),
        (lambda fit, d: cv_select(step, fit, foldid=FOUR, groups="cyl"), "divides a group"),
        (lambda fit, d: cv_select(step, fit, splitter=5), "scikit-learn's"),
        (lambda fit, d: cv_select(lambda _: lm("mpg ~ wt", d), fit), "has seen the held-out"),
        (lambda fit, d: cv_select(lambda fit: update(fit, "log(.) ~ ."), fit), "same response"),
        (lambda fit, d: cv_select(regsubsets, glm("am ~ wt", binomial, d)), "only from a fit of lm"),
        (lambda fit, d: cv_select(bestglm, coxph("Surv(qsec, am) ~ wt", d)), "lm or glm"),
        (lambda fit, d: cv_select(cv_glmnet, glm("cbind(gear, carb) ~ wt + hp", binomial, d)), "each trial a row"),
        (lambda fit, d: cv_select(cv_glmnet, fit, family="poisson"), "no place for ‘family’"),
        (lambda fit, d: cv_select(step, fit, K=2).plot("roc"), "two classes"),
        (lambda fit, d: cv_compare(fit, [step]), "two functions or more"),
        (lambda fit, d: cv_compare(fit, [step, partial(step, k=3)]), "share a name"),
        (lambda fit, d: stability(step, fit, B=2, m=20, optimism=True), "leave out 'm'"),
    ],
)
def test_what_would_mislead_is_refused(mtcars, call, message):
    with pytest.raises(RStepError, match=message):
        call(lm("mpg ~ wt + hp", mtcars), mtcars)


def test_a_fold_that_fails_is_named(mtcars):
    with pytest.raises(DataError, match=r"in ‘whole’, Fold2 failed.*new levels"):
        cv_compare(lm("mpg ~ factor(carb)", mtcars), {"mean": mean_only, "whole": lambda fit: fit}, foldid=FOUR)


def test_plots_show_the_reported_figures():
    fit = glm("y + x0 > 0 ~ x0 + x1 + I(x2 > 0)", binomial, noise(1))
    found = pickle.loads(pickle.dumps(cv_compare(fit, [step, mean_only], 4, repeats=2)))
    areas = [np.trapezoid(*line.get_data()[::-1]) for line in found.plot("roc").lines[1:]]
    np.testing.assert_allclose(areas, found.measures["AUC"])
    assert found.plot("Brier").lines[1].get_xdata() == pytest.approx([found.measures["Brier"].diff().iloc[1]])
    own = found.results["step"]
    assert np.mean(own.plot().lines[0].get_ydata()) == pytest.approx(own.predictions["observed"].mean())


@pytest.mark.filterwarnings("ignore::rstep.FitWarning")
def test_the_shortcut_ends_where_step_does():
    answered = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        d = noise(seed, rows := int(random.choice([30, 80, 300])), 5)
        d = d.assign(x1=d.x1 + 3 * d.x0, x2=np.exp(d.x2), x3=1000 + d.x3, g=random.choice(list("abc"), rows))
        d["y"] = d.y + random.uniform(0, 1.5) * d.x0 + random.uniform(0, 1) * (d.g == "a") > 0.3
        fit, k = glm("y ~ .", binomial, d), random.choice([0.5, 2, 5])
        if found := fit.after_elimination(k, may_return=seed % 2 == 1):
            answered += 1
            own = step(fit, k=k, trace=0, direction="both" if seed % 2 else "backward")
            pd.testing.assert_series_equal(found.coefficients, own.coefficients, check_exact=True)
    assert answered > 30


def test_the_shortcut_leaves_a_tie_to_step():
    d = noise(1, 50, 2)
    mirrored = pd.concat([d, d.rename(columns={"x0": "x1", "x1": "x0"})])
    assert glm("y > 0 ~ .", binomial, mirrored).after_elimination(20, may_return=False) is None


@pytest.mark.parametrize("seed", [44, 52, 71])
def test_the_shortcut_leaves_a_term_that_comes_back_to_step(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(60, 6)) @ (np.eye(6) + random.normal(size=(6, 6)))
    d = pd.DataFrame(x).add_prefix("x").assign(y=random.logistic(size=60) < x @ random.normal(size=6) * 0.2)
    fit = glm("y ~ .", binomial, d)
    assert step(fit, direction="both", trace=0).anova["Step"].str.startswith("+").any()
    assert fit.after_elimination(2, may_return=False) and fit.after_elimination(2, may_return=True) is None


@pytest.mark.parametrize(("search", "s"), [(regsubsets, "Cp"), (glmnet, 0.1)])
def test_a_search_among_columns_may_not_see_held_out_rows_or_another_response(mtcars, search, s):
    start = lm("mpg ~ wt + hp + qsec", mtcars)
    with pytest.raises(RStepError, match="has seen the held-out"):
        cv_select(lambda fit: search(fit.formula, mtcars), start, K=3, s=s)
    with pytest.raises(RStepError, match="model is of qsec"):
        cv_select(lambda fit: search("qsec ~ wt + hp", rstep.model_frame(fit)), start, K=3, s=s)
    own = cv_select(lambda fit: search(fit.formula, rstep.model_frame(fit)), start, foldid=[1, 2] * 16, s=s)
    assert own.error == pytest.approx(cv_select(search, start, foldid=[1, 2] * 16, s=s).error)


def test_a_selection_that_ignores_its_resample_is_pointed_out(mtcars):
    start = lm("mpg ~ wt + hp + qsec", mtcars)
    with pytest.warns(FitWarning, match="not of the resample"):
        stability(lambda fit: step(start, trace=0), start, B=3, optimism=True)
