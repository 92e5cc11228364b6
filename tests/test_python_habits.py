"""What someone who comes from patsy, statsmodels or scikit-learn types first."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib import pyplot
from matplotlib.text import Text
from numpy.testing import assert_allclose

import rstep
from rstep import RStepError, augment, coef, glance, lm, refit, selected, step, tidy, update
from rstep.errors import did_you_mean


@pytest.fixture
def cars():
    frame = rstep.data("mtcars")
    return frame.assign(g=pd.Categorical(frame.gear.map({3: "a", 4: "b", 5: "c"})), **{"car weight": frame.wt})


@pytest.mark.parametrize(
    "term",
    [
        'Q("car weight")',
        'np.log(Q("car weight"))',
        "C(cyl)",
        "C(cyl, Treatment(6))",
        "C(g, Treatment(reference='c'))",
        "C(cyl, Sum)",
        "C(g, Sum(omit='a'))",
        "C(cyl, Helmert)",
        "center(wt)",
        "standardize(wt)",
        "standardize(wt, ddof=1)",
        "standardize(wt, center=False)",
        "standardize(wt, center=False, ddof=1)",
        "standardize(wt, rescale=False)",
    ],
)
def test_patsys_spellings_give_patsys_numbers(term, cars):
    fit, theirs = lm(f"mpg ~ {term}", cars), smf.ols(f"mpg ~ {term}", cars).fit()
    assert_allclose(coef(fit), theirs.params)
    assert_allclose(fit.predict(cars.head(5)), theirs.predict(cars.head(5)))


def test_spellings_in_scopes_updates_and_other_fits(cars):
    chosen = step(lm("mpg ~ 1", cars), '~ C(cyl) + Q("car weight")', trace=0)
    assert chosen.formula == "mpg ~ `car weight` + factor(cyl)"
    assert update(chosen, ". ~ . - C(cyl)").formula == "mpg ~ `car weight`"
    assert list(rstep.drop1(chosen, "C(cyl)").index) == ["<none>", "factor(cyl)"]
    assert update(chosen, ". ~ C(k, Sum)", data=cars.assign(k=cars.am)).formula == "mpg ~ C(factor(k), contr.sum)"
    assert rstep.glm('Q("am") ~ center(wt)', "binomial", cars).formula == "am ~ scale(wt, scale = FALSE)"
    assert list(rstep.model_matrix("~ C(am)", cars)) == ["(Intercept)", "factor(am)1"]


def test_spellings_on_dask_data(cars):
    parts = pytest.importorskip("dask.dataframe").from_pandas(cars.reset_index(drop=True), 2)
    formula = "mpg ~ C(cyl) + standardize(wt) + C(g, Treatment('b'))"
    assert_allclose(coef(lm(formula, parts)), coef(lm(formula, cars)))


def test_r_and_the_users_names_keep_their_meaning(cars):
    for formula in ("mpg ~ C(g, sum)", "mpg ~ C(g)", "mpg ~ C(g, base = 2) + np.log(wt)"):
        assert lm(formula, cars).formula == formula
    with pytest.raises(RStepError, match="not interpretable as a factor"):
        lm("mpg ~ C(cyl, sum)", cars)
    own = {"center": lambda x: np.sqrt(x), "Sum": np.array([[1.0, 0], [0, 2], [-1, -2]])}
    fit = lm("mpg ~ center(wt) + C(g, Sum)", cars, env=own)
    assert fit.formula == "mpg ~ center(wt) + C(g, Sum)"
    assert_allclose(fit.x["center(wt)"], np.sqrt(cars.wt))
    assert update(fit, ". ~ . - center(wt)").formula == "mpg ~ C(g, Sum)"
    assert "center(wt)" in selected(step(lm("mpg ~ 1", cars), {"upper": fit}, trace=0))


def test_errors_name_rsteps_way(cars):
    fit = lm("mpg ~ wt", cars)
    for name, way in {"params": "coef", "pvalues": "p.value", "conf_int": "confint", "other": "no attribute"}.items():
        with pytest.raises(AttributeError, match=way):
            getattr(fit, name)
    with pytest.raises(RStepError, match=r"k=math.log\(nobs\(fit\)\) is BIC"):
        step(fit, criterion="bic")
    with pytest.raises(RStepError, match='IC="BIC"'):
        rstep.bestglm(cars[["wt", "mpg"]], criterion="bic")


def test_only_near_misses_are_offered():
    known = ["seq", "direction", "mpg", "cyl", "weights"]
    assert [did_you_mean(name, known) for name in ("Q", "criterion", "heat")] == [""] * 3
    assert all(did_you_mean(name, known) for name in ("mgp", "cyk", "wieghts", "dirction"))


def test_selected_and_refit_take_any_search(cars):
    names = ["wt", "qsec", "am"]
    frame = cars[["disp", "drat", *names, "mpg"]]
    full = lm("mpg ~ .", frame)
    X, y = frame.drop(columns="mpg"), frame.mpg
    results = [
        step(full, trace=0),
        rstep.regsubsets("mpg ~ .", frame),
        rstep.leaps(X, y),
        rstep.bestglm(frame),
        rstep.all_subsets(full),
        rstep.dredge(update(full, na_action="na.fail")),
        rstep.BestSubsetSelector().fit(X, y),
    ]
    for result in results:
        result = pickle.loads(pickle.dumps(result))
        assert sorted(selected(result)) == sorted(names)
        assert_allclose(coef(refit(result))[names], coef(lm("mpg ~ wt + qsec + am", frame))[names])
    assert list(selected(results[1], 2)) == ["wt", "qsec"]
    assert list(selected(results[4], "R2")) == list(X)
    assert list(selected(rstep.leaps(X, y, names=list("vwxyz")))) == ["x", "y", "z"]
    for result, s in [(results[0], 1), (results[1], 0), (results[3], "AIC"), (frame, None)]:
        with pytest.raises(RStepError):
            refit(result, s)


@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
def test_stepwise_selector_forces_columns_in(direction, cars):
    X = cars[["drat", "wt", "hp"]]
    assert "drat" not in selected(rstep.StepwiseSelector(direction, criterion="BIC").fit(X, cars.mpg))
    selector = rstep.StepwiseSelector(direction, criterion="BIC", force_in=["drat"])
    assert list(selected(selector.fit(X, cars.mpg))) == ["drat", "wt", "hp"]


@pytest.mark.parametrize(("response", "family"), [("mpg", "gaussian"), ("carb", "poisson")])
def test_subset_selector_forces_columns_in(response, family, cars):
    X, y = cars[["disp", "drat", "wt", "hp", "qsec"]], cars[response]
    best = min(X.columns.drop("drat"), key=lambda x: rstep.glm(f"{response} ~ drat + {x}", family, cars).deviance)
    assert set(selected(rstep.BestSubsetSelector(2, family=family, force_in="drat").fit(X, y))) == {"drat", best}
    mask = X.columns == "drat"
    assert list(selected(rstep.BestSubsetSelector(1, family=family, force_in=mask).fit(X, y))) == ["drat"]
    assert "drat" in selected(rstep.BestSubsetSelector(family=family, force_in=mask).fit(X, y))
    for forced, message in [([1], "takes names"), (["wt", "hp"], "at most 1"), (["wtt"], "Did you mean")]:
        with pytest.raises(RStepError, match=message):
            rstep.BestSubsetSelector(1, force_in=forced).fit(X, y)


def test_tables_that_broom_lacks(cars):
    both = lm("cbind(mpg, disp) ~ wt", cars)
    assert glance(both).loc[1, "r.squared"] == glance(lm("disp ~ wt", cars)).loc[0, "r.squared"]
    assert_allclose(augment(both)[".resid.disp"], lm("disp ~ wt", cars).residuals)
    classes = rstep.multinom("g ~ wt", cars)
    assert list(augment(classes)[".fitted"]) == list(classes.predict())
    with pytest.warns(rstep.RDifferenceWarning, match="y.level"):
        assert set(tidy(rstep.multinom("I(am + 1) ~ wt", cars))["y.level"]) == {"2"}
    for empty in (lm("mpg ~ 0", cars), rstep.coxph("Surv(mpg, am) ~ 1", cars)):
        assert (len(tidy(empty, conf_int=True)), len(glance(empty)), len(augment(empty))) == (0, 1, 32)


@pytest.mark.parametrize("na_action", ["na.omit", "na.exclude"])
def test_augment_keeps_rows_together(na_action, cars):
    frame = cars.assign(hp=cars.hp.where(cars.hp != 110)).set_axis([0, 1] * 16)
    before = frame.copy()
    fit = lm("mpg ~ hp", frame, subset="cyl < 8", na_action=na_action)
    for table in (augment(fit), augment(fit, frame)):
        assert_allclose(table[".fitted"], coef(fit).iloc[0] + coef(fit).iloc[1] * table.hp)
        assert_allclose(table[".resid"], table.mpg - table[".fitted"])
    assert len(table) == (18 if na_action == "na.exclude" else 15)
    pd.testing.assert_frame_equal(frame, before)
    with pytest.raises(RStepError, match="newdata="):
        augment(fit, cars)


def test_plots_have_no_backquotes(cars):
    formula = "mpg ~ `car weight` + hp"
    chosen = step(lm("mpg ~ 1", cars), formula, trace=0)
    for axes in (chosen.plot(1), rstep.plot_path(chosen), rstep.regsubsets(formula, cars).plot()):
        texts = " ".join(text.get_text() for text in axes.figure.findobj(Text))
        assert "car weight" in texts and "`" not in texts
        pyplot.close(axes.figure)


def test_outlier_labels_do_not_overlap(cars):
    axes = lm("mpg ~ wt", cars).plot(range(1, 7), id_n=8)
    axes[0].figure.canvas.draw()
    for ax in axes:
        boxes = [Text.get_window_extent(text) for text in ax.texts if text.get_text() in cars.index]
        assert len(boxes) == 8
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    pyplot.close(axes[0].figure)


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        (lambda d: lm(d[["wt"]], d.mpg), r'lm\("y ~ .", frame\)'),
        (lambda d: rstep.glm("am ~ wt", d, rstep.binomial), "not a function.*data= by name"),
        (lambda d: rstep.cv_glm(lm("mpg ~ wt", d), d), r"cv_glm\(data, fit\)"),
        (lambda d: rstep.cv_select(step, lm("mpg ~ wt", d), cv=5), "K="),
        (lambda d: rstep.cv_select(step, lm("mpg ~ wt", d), random_state=0), "set_seed"),
        (lambda d: rstep.cv_glmnet("mpg ~ wt + hp", d, l1_ratio=0.5), "alpha="),
        (lambda d: step(lm("mpg ~ wt", d), k="AICc"), "dredge"),
        (lambda d: lm("mpg ~ wt", d).fit(), "fitted already"),
        (lambda d: rstep.model_avg(rstep.dredge(lm("mpg ~ wt", d))).params, "coef"),
    ],
)
def test_a_slip_gets_its_remedy(slip, remedy, mtcars):
    with pytest.raises((RStepError, AttributeError), match=remedy):
        slip(mtcars)


def test_a_penalty_that_looks_like_folds_is_queried(mtcars):
    with pytest.warns(rstep.DataWarning, match="not the number of folds"):
        rstep.cv_select(step, lm("mpg ~ wt + hp", mtcars), k=5)


@pytest.mark.parametrize("full", [False, True])
def test_an_average_is_tidied_as_it_is_summarised(full, mtcars):
    average = rstep.model_avg(rstep.dredge(lm("mpg ~ wt + qsec + drat", mtcars)))
    found, table = tidy(average, conf_int=True, full=full), average.coefficient_table(full)
    assert_allclose(found[["estimate", "std.error"]], table[["Estimate", "Adjusted SE"]])
    assert_allclose(found["p.value"], table["Pr(>|z|)"], atol=1e-7)
    assert_allclose(found[["conf.low", "conf.high"]], rstep.confint(average, full=full))
