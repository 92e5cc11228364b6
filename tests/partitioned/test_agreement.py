"""A Dask frame must print what the same pandas frame prints, and the references show that to be R's text."""

import pickle
import warnings
from functools import cache
from itertools import pairwise

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import DataError, RStepError, coef, glm, lm, predict, regsubsets

CUTS = [0, 0, 1, 40, 40, 43, 150, 240, 240]
FEW_CUTS = [0, 0, 40, 240]  # For a table or search of glms, which makes up to a hundred passes


def sample_frame():
    random, n = np.random.default_rng(1), CUTS[-1]
    frame = pd.DataFrame(random.normal(size=(n, 3)), columns=["x", "z", "junk"]).sort_values("x", ignore_index=True)
    frame["g"] = random.choice(["b", "B", "c"], n)
    frame.loc[[41, 42], "g"] = "a"  # The baseline, in one partition only
    frame["k"] = np.arange(n) // 70 * 5
    frame["o"] = pd.Categorical(random.choice(["lo", "mid", "hi"], n), ["lo", "mid", "hi", "unused"], ordered=True)
    frame["flag"], frame["w"] = frame.x > 0.3, random.integers(1, 5, n)
    frame["holed"] = frame.z.where((frame.index >= 43) & (frame.index % 11 > 0)) ** 2
    frame["y"] = frame.x + frame.x * frame.z + (frame.g == "c") + random.normal(size=n)
    frame["count"] = random.poisson(np.exp(0.5 * frame.z + 0.3 * frame.flag) * frame.w)
    frame["wins"] = random.binomial(frame.w, 1 / (1 + np.exp(-frame.x)))
    frame["answer"] = np.where((frame.y + random.normal(size=n) > 0) | (frame.index < 1), "yes", "no")
    frame["day"] = pd.date_range("2020-01-01", periods=n)
    return frame


FRAME = sample_frame()


def partitioned(frame, cuts=CUTS):
    """Persisted, or Dask would convert the text again on every pass. test_sources.py has frames that are read."""
    return dd.from_map(lambda ends: frame.iloc[slice(*ends)], list(pairwise(cuts)), meta=frame[:0]).persist()


def printed(code, d, capsys):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        print(eval(code, {**vars(rstep), "d": d, "limit": 0.5, "edges": [-9, 0, 1, 9]}))
    return capsys.readouterr().out, {str(warning.message) for warning in caught}


@pytest.mark.parametrize(
    "code",
    [
        'summary(lm("y ~ x * g + o + flag + factor(k)", d))',
        'summary(lm("y ~ . - day - answer - holed", d))',
        'summary(lm("y ~ holed + g + offset(z)", d, weights="w - 1", subset="junk < 1"))',
        'summary(lm("y ~ x", d, weights=d["w"], subset="g != \'c\'"))',
        'summary(lm("y ~ x + z", d, subset="x > 1.9"))',
        'summary(lm("y ~ g + x + I(2 * x) - 1", d, contrasts={"g": "contr.sum"}))',
        'lm("y ~ log(x + 1)", d)',
        'anova(lm("y ~ x * g + z", d))',
        'anova(lm("y ~ x", d), lm("y ~ x * z", d))',
        'add1(lm("y ~ x", d), "~ . + g + holed + z", test="F")',
        'drop1(lm("y ~ x * g + o", d), test="Chisq")',
        'summary(step(lm("y ~ 1", d), "~ (x + z + g + junk)^2 + poly(k, 2)"))',
        'step(lm("y ~ x + z + holed + I(holed^2) + junk", d, subset="!is.na(holed)")).anova',
        'stepAIC(lm("y ~ x * z + junk", d)).anova',
        'step_p(lm("y ~ 1", d), "~ x * z + g + junk").anova',
        'summary(glm("factor(answer) ~ x + g", binomial, d))',
        'summary(glm("cbind(wins, w - wins) ~ x + o", binomial("probit"), d))',
        'summary(glm("count ~ z + flag", quasipoisson, d, offset="log(w)"))',
        'summary(glm("exp(y / 3) ~ x + holed", Gamma("log"), d))',
        'glm("flag ~ x", binomial, d).converged',
        'step(glm("count ~ junk + offset(log(w))", poisson, d), "~ z * flag + junk + g")',
        'step(glm("factor(answer) ~ x + z + junk", binomial("cloglog"), d), test="Rao").anova',
        'step_p(glm("wins / w ~ x + z + junk", binomial, d, weights="w")).anova',
        'add1(glm("count ~ z", poisson, d), "~ . + g + flag", test="Rao")',
        'drop1(glm("y ~ x + g", gaussian, d), test="F")',
        'anova(glm("count ~ z + g + flag", poisson, d), test="Rao")',
        'anova(glm("count ~ z", poisson, d), glm("count ~ z + g", poisson, d), test="Rao")',
        '[f(lm("y ~ x", d, weights="w")).__round__(8) for f in (AIC, BIC, nobs, sigma, deviance)]',
        'confint(update(lm("y ~ x", d), "~ . + g"))',
        'Anova(lm("y ~ x * g", d))',
        'vif(lm("y ~ x + g + k", d))',
        'summary(regsubsets("y ~ x * z + g + o + junk", d, nbest=2, force_in="junk"))',
        'summary(regsubsets("y ~ x + z + holed", d, weights="w", method="forward")).bic',
        'coef(regsubsets("y ~ x + z + g", d, intercept=False), 3)',
        'as_lm(regsubsets("y ~ x * z + junk", d), 2)',
    ],
)
def test_dask_prints_what_pandas_prints(code, capsys):
    cuts = FEW_CUTS if "glm(" in code and code.startswith(("step", "add1", "anova")) else CUTS
    assert printed(code, partitioned(FRAME, cuts), capsys) == printed(code, FRAME, capsys)


MERGED = [
    "poly(x, 6)",
    "poly(x, z, degree = 2)",
    "poly(scale(x), degree = 2) + poly(z, 2, raw = TRUE)",
    "scale(holed) + scale(x, center = FALSE) + scale(cbind(z, k), scale = c(2, 3))",
    "I((x - mean(x)) / sd(x)) + I(z > mean(holed, na.rm = TRUE)) + I(k / max(k) + sum(w) / length(w))",
    "I(exp(x - var(z)) - min(z))",
    "cut(x, 3) + cut(z, edges) + I(junk > limit)",
    "bs(x, knots = c(0, 1)) + ns(z, knots = 0)",
    "relevel(factor(k), ref = '10') + C(g, sum)",
    "as.numeric(factor(k)) + as.numeric(o) + I(o > 'lo')",
    "factor(k, labels = c('p', 'q', 'r', 's')) + ordered(g)",
    "interaction(flag, g, drop = TRUE) + paste(k > 5, w > 2)",
    "ifelse(x > 1, TRUE, 0) + ifelse(k > 5, 'far', w) + I(g %in% c('a', 'c'))",
    "addNA(cut(holed, c(0, 1, 99)))",
]


@pytest.mark.parametrize("terms", MERGED)
@pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
def test_transforms_learn_from_all_partitions(terms):
    limit, edges = 0.5, [-9, 0, 1, 9]  # noqa: F841
    lazy, whole = (lm(f"y ~ {terms}", data) for data in (partitioned(FRAME), FRAME))
    pd.testing.assert_series_equal(pd.Series(coef(lazy)), pd.Series(coef(whole)), rtol=1e-9)
    expected = predict(whole, FRAME)
    np.testing.assert_allclose(predict(lazy, FRAME), expected, atol=1e-10)
    np.testing.assert_allclose(predict(whole, partitioned(FRAME)).compute(), expected, atol=1e-10)


@cache
def lazy_and_whole(fit, na_action):
    return [fit("count ~ holed + g", data, weights="w", na_action=na_action) for data in (partitioned(FRAME), FRAME)]


@pytest.mark.parametrize("na_action", ["na.omit", "na.exclude"])
@pytest.mark.parametrize(
    "result",
    [
        rstep.fitted,
        rstep.residuals,
        rstep.weights,
        predict,
        lambda fit: fit.residuals,
        lambda fit: fit.y,
        lambda fit: rstep.residuals(fit, "pearson"),
        lambda fit: predict(fit, **{"type": "response"} if hasattr(fit, "family") else {"interval": "confidence"}),
    ],
)
@pytest.mark.parametrize("fit", [lm, lambda *arguments, **more: glm(*arguments, family="poisson", **more)])
def test_results_per_row_are_lazy_and_agree(fit, result, na_action):
    lazy, whole = map(result, lazy_and_whole(fit, na_action))
    assert isinstance(lazy, dd.Series | dd.DataFrame)
    found = lazy.compute()
    assert found.index.equals(whole.index)
    np.testing.assert_allclose(found, whole, atol=1e-10)


def test_categories_that_each_partition_found_for_itself_are_united():
    lazy = partitioned(FRAME).astype({"g": "category", "k": "category"})
    whole = FRAME.astype({"g": "category", "k": "category"})
    found, expected = (coef(lm("y ~ g + as.numeric(k)", data)) for data in (lazy, whole))
    assert repr(found) == repr(expected)


def own(x):
    return x - x.mean()


def in_order_met(part):
    return part.assign(g=pd.Categorical(part.g, part.g.dropna().unique()))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: lm("y ~ bs(x, df = 5)", d), r"‘bs\(x, df = 5\)’ cannot be merged"),
        (lambda d: lm("y ~ own(x)", d), "your function own"),
        (lambda d: lm("y ~ I(x * c(1, 2))", d), "has several values"),
        (lambda d: lm("y ~ I(x - x[1])", d), "whole columns"),
        (lambda d: lm("y ~ I(k %in% w)", d), "whole column"),
        (lambda d: lm("y ~ factor(k, levels = w)", d), "first argument"),
        (lambda d: lm("y ~ CUTS", d), "frame's columns"),
        (lambda d: lm("y ~ d$x", d), "not a column"),
        (lambda d: lm("y ~ xx", d), "‘xx’ not found"),
        (lambda d: lm("y ~ poly(holed, 2)", d), "missing values are not allowed"),
        (lambda d: lm("y ~ poly(k, 4)", d), "unique points, which is 4"),
        (lambda d: lm("y ~ holed", d, na_action="na.fail"), "missing values in ‘holed’"),
        (lambda d: lm("y ~ x", d, weights=np.ones(240)), "'weights' cannot be an array"),
        (lambda d: lm("y ~ x", d, weights=partitioned(FRAME[::-1]).w), "derived from the data"),
        (lambda d: lm("y ~ x", d, weights="-w"), "negative weights"),
        (lambda d: lm("y ~ x", d, subset="w"), "TRUE or FALSE"),
        (lambda d: lm("y ~ x", d[d.x > 99]), "no rows"),
        (lambda d: lm("y ~ scale(x)", d[d.x > 99]), "no rows"),
        (lambda d: lm("y ~ g", d.map_partitions(in_order_met)), "categories of ‘g’ differently"),
        (lambda d: rstep.step(lm("y ~ x + I(holed * 1e-9 + junk)", d), k=50, trace=0), "rows in use has changed"),
        (lambda d: rstep.hatvalues(lm("y ~ x", d)), "needs the rows in memory"),
        (lambda d: rstep.cv_select(rstep.step, lm("y ~ x", d)), "needs the rows in memory"),
        (lambda d: rstep.glmnet("y ~ x + z", d), "needs the rows in memory"),
        (lambda d: rstep.glm_nb("count ~ z", d), "needs the rows in memory"),
        (lambda d: rstep.model_matrix("y ~ x", d), "needs the rows in memory"),
        (lambda d: rstep.bestglm(d[["x", "y"]]), "in memory"),
        (lambda d: predict(lm("y ~ x", d), se_fit=True), "take no se_fit"),
        (lambda d: regsubsets("y ~ x + z", d).predict(id=1), "needs the rows in memory"),
    ],
)
def test_what_cannot_be_done_by_partition_is_refused(call, message):
    with pytest.raises(RStepError, match=message):
        call(partitioned(FRAME))


def test_a_frame_that_changes_between_passes_is_refused():
    lengths = iter(range(100, 200))
    with pytest.raises(DataError, match="must not change"):
        lm("y ~ x", dd.from_map(lambda _: FRAME[: next(lengths)], [0], meta=FRAME[:0]))


def test_later_changes_to_the_frame_do_not_reach_a_fit_or_its_pickle():
    lazy = dd.from_pandas(FRAME, 3)
    fit = lm("y ~ x", lazy)
    lazy["z"] = 0
    expected = repr(rstep.add1(lm("y ~ x", FRAME), "~ . + z"))
    with pytest.warns(rstep.RDifferenceWarning, match="‘lazy’ now holds other data"):
        assert repr(rstep.add1(pickle.loads(pickle.dumps(fit)), "~ . + z")) == expected
    assert repr(fit) == repr(lm("y ~ x", FRAME)).replace("FRAME", "lazy")
