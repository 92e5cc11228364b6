"""Linear mixed models, apart from what the stored references hold."""

import pickle
import pickletools
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import rstep
from rstep import FitWarning, FormulaError, RStepError, lmer
from rstep.models.mixed import products
from rstep.models.mixed.conditional import Conditional
from rstep.numerics.threads import one_blas_thread


def grouped(groups=40, size=6, seed=0):
    """The groups g are nested in s, and crossed with h."""
    random, rows = np.random.default_rng(seed), groups * size
    g, h, x = np.arange(rows) // size, random.integers(12, size=rows), random.normal(size=rows)
    effects = random.normal(size=groups)[g] + random.normal(size=groups)[g // 4] + random.normal(size=12)[h]
    columns = {"g": g, "s": g // 4, "h": h, "x": x, "z": random.normal(size=rows), "w": random.uniform(0.5, 2, rows)}
    return pd.DataFrame({"y": x * (1 + random.normal(size=groups)[g]) + effects + random.normal(size=rows), **columns})


DATA = grouped()
ONE_STEP = {"optCtrl": {"maxeval": 1}, "calc_derivs": False}
# The settings that send even a small problem down each way of holding the rest of the effects
WAYS = {
    "dense columns": {"_FEW_CELLS": np.inf},
    "pairs, dense factor": {"_FEW_CELLS": 0, "_BLAS_LEAD": 0},
    "pairs, sparse factor": {"_FEW_CELLS": 0, "_BLAS_LEAD": 0, "Pairs.fills_in": False},
}


@pytest.fixture(autouse=True)
def one_thread():
    with one_blas_thread():
        yield


@pytest.fixture(scope="module")
def fit():
    return lmer("y ~ x + z + (x | g) + (1 | h)", DATA)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "random",
    [
        "(x + z | g)",
        "(1 | s/g)",
        "(x || g) + (1 | h)",
        "(x | g) + (z | h) + (1 | s)",
        "(1 | g) + (x | s) + (0 + z | g)",
    ],
)
def test_each_way_gives_the_normal_likelihood_and_the_conditional_distribution(random, way, monkeypatch):
    for name, value in WAYS[way].items():
        monkeypatch.setattr(f"{products.__name__}.{name}", value)
    with pytest.warns(FitWarning, match="maxeval"):
        count = len(lmer(f"y ~ x + {random}", DATA, control=ONE_STEP).theta)
        theta = np.random.default_rng(1).uniform(0.2, 1.5, count)
        fit = lmer(f"y ~ x + {random}", DATA, REML=False, weights="w", start=theta, control=ONE_STEP)
    structure, x, y = fit.structure, fit.fixed_matrix, DATA.y.to_numpy()
    if structure.layout.rest:
        assert (structure.layout.pairs is None) == (way == "dense columns")
    z, relative = structure.z.toarray(), structure.relative_factor(theta).toarray()
    prior = relative @ relative.T
    covariance = z @ prior @ z.T + np.diag(1 / DATA.w)
    precision = np.linalg.inv(covariance)
    beta = np.linalg.solve(x.T @ precision @ x, x.T @ precision @ y)
    assert fit.beta == pytest.approx(beta)
    assert rstep.logLik(fit) == pytest.approx(
        stats.multivariate_normal.logpdf(y, x @ beta, covariance * rstep.sigma(fit) ** 2)
    )
    assert fit.random_effects == pytest.approx(prior @ z.T @ precision @ (y - x @ beta))
    given_data = prior - prior @ z.T @ precision @ z @ prior
    assert Conditional(fit).between(structure.z, structure.z) == pytest.approx(np.diag(z @ given_data @ z.T))


def test_large_means_and_a_large_ratio_of_variances_cost_no_digits():
    plain = lmer("y ~ x + (1 | g)", DATA)
    assert lmer("I(y + 1e8) ~ I(x + 1e6) + (1 | g)", DATA).theta == pytest.approx(plain.theta, rel=1e-5)
    apart = lmer("I(y + 1e6 * cos(g)) ~ x + (1 | g)", DATA, control={"calc_derivs": False})
    assert rstep.sigma(apart) == pytest.approx(rstep.sigma(rstep.lm("y ~ x + factor(g)", DATA)), rel=1e-4)


@pytest.mark.parametrize("group", ["g", "factor(g)", "name", "s/g"])
def test_grouping_codes_have_no_limit_on_their_levels(group):
    many = grouped(12_000, 2).assign(name=lambda frame: "id" + frame.g.astype(str))
    fit = lmer(f"y ~ x + (1 | {group})", many)
    assert rstep.ngrps(fit).iloc[0] == 12_000
    assert rstep.predict(fit, many.tail(3)).to_numpy() == pytest.approx(rstep.fitted(fit).tail(3))
    assert fit.structure.layout.pairs is None or not fit.structure.layout.pairs.fills_in


def test_candidates_keep_the_random_terms_and_their_rows():
    gaps = DATA.assign(h=DATA.h.where(DATA.index > 9))
    fit = lmer("y ~ x + (1 | g) + z + (0 + x | h)", gaps, REML=False)
    smaller = fit.refitted(fit.model_terms.minus(fit.model_terms.terms[0]))
    assert smaller.formula == "y ~ (1 | g) + z + (0 + x | h)" and smaller.nobs == len(DATA) - 10
    assert rstep.drop1(fit).AIC["x"] == pytest.approx(rstep.AIC(lmer(smaller.formula, gaps, REML=False)))
    assert list(rstep.add1(fit, "~ . + w").index) == ["<none>", "w"]
    with pytest.raises(FormulaError, match=r"only fixed terms.*\(1 \| s\)"):
        rstep.add1(fit, "~ . + (1 | s)")


def test_a_table_tells_of_a_fit_that_is_short_of_its_optimum():
    with pytest.warns(FitWarning, match="maxeval"):
        stuck = lmer("y ~ x + z + (1 | g)", DATA, REML=False, start=9, control=ONE_STEP)
    stuck.request = stuck.request.with_argument("control", {})
    with pytest.warns(FitWarning, match="fits worse than one that it contains"):
        rstep.drop1(stuck)


def test_reml_fits_of_other_fixed_terms_are_not_compared_in_silence():
    larger, smaller = lmer("y ~ x + z + (1 | g)", DATA), lmer("y ~ x + (1 | g)", DATA)
    for compare in (rstep.AIC, rstep.AICc, lambda *fits: rstep.anova(*fits, refit=False)):
        with pytest.warns(FitWarning, match="only with one for the same fixed terms"):
            compare(larger, smaller)
    rstep.AIC(smaller, lmer("y ~ x + (1 | h)", DATA))
    with pytest.raises(RStepError, match="same data object"):
        rstep.anova(larger, lmer("y ~ x + (1 | g)", grouped(seed=1)))


@pytest.mark.parametrize(
    ("formula", "arguments", "message"),
    [
        ("y ~ x", {}, "No random effects terms"),
        ("y ~ (1 | g)", {"subset": "g == 1"}, "> 1 sampled level: ‘g’"),
        ("y ~ (1 | w)", {}, "‘w’ has a level for each row"),
        ("y ~ x * (1 | g)", {}, "crosses a random-effect term"),
        ("y ~ (1 | g | h)", {}, "several bars"),
        ("y ~ (1 | 1)", {}, "no grouping factor"),
        ("y ~ (1 | cbind(g, h))", {}, "not a matrix"),
        ("I(2 * x) ~ x + (1 | g)", {}, "fit the response exactly"),
        ("y ~ x + I(2 * x) + (1 | g)", {"control": {"check_rankX": "stop.deficient"}}, "leave out ‘I\\(2"),
        ("y ~ (1 | g)", {"start": {"fixef": 1}}, "unused argument ‘fixef’"),
        ("y ~ (1 | g)", {"start": -1}, "must not be negative"),
        ("y ~ (1 | g)", {"control": {"optimiser": "bobyqa"}}, "Did you mean ‘optimizer’"),
        ("y ~ (1 | g)", {"control": {"optCtrl": {"maxit": 5}}}, "unused argument ‘maxit’"),
        ("y ~ (1 | g)", {"devFunOnly": True}, "not supported"),
    ],
)
def test_what_lmer_refuses(formula, arguments, message):
    with pytest.raises(RStepError, match=message):
        lmer(formula, DATA, **arguments)


def test_what_the_generics_refuse(fit):
    plain = rstep.lm("y ~ x", DATA)
    for call, message in [
        (lambda: rstep.predict(fit, DATA.assign(h=99)), "h has ‘99’; pass allow_new_levels=True"),
        (lambda: rstep.predict(fit, re_form="~ (z | g)"), "not present in the original model"),
        (lambda: rstep.confint(fit, method="boot"), "not supported"),
        (lambda: rstep.Anova(fit, test_statistic="F"), "Kenward"),
        (lambda: rstep.anova(plain, fit), "give it first to anova"),
        (lambda: rstep.anova(plain, refit=False), "unused argument ‘refit’"),
        (lambda: rstep.fixef(plain), "no 'fixef' method"),
    ]:
        with pytest.raises(RStepError, match=message):
            call()


def test_a_profile_limit_is_where_the_likelihood_ratio_test_rejects():
    fit = lmer("y ~ x + (x | g)", DATA, weights="w", REML=False)
    with pytest.warns(rstep.RDifferenceWarning, match="loses the weights"):
        limits = rstep.confint(fit, "x", quiet=True)
    for limit in limits.iloc[0]:
        held = lmer(
            "y ~ (x | g)", DATA, weights="w", REML=False, offset=limit * DATA.x, control={"optimizer": "bobyqa"}
        )
        assert held.deviance - fit.deviance == pytest.approx(stats.chi2.ppf(0.95, 1), abs=1e-4)


def test_a_variance_of_which_the_data_tell_nothing_has_no_upper_limit():
    fit = lmer("y ~ (1 | g) + (0 + I(0 * x) | h)", DATA, control={"calc_derivs": False})
    assert rstep.confint(fit, ".sig02", quiet=True).iloc[0].tolist() == [0, np.inf]


def test_tidy_tables(fit):
    table = rstep.tidy(fit, conf_int=True)
    assert list(table) == ["effect", "group", "term", "estimate", "std.error", "statistic", "conf.low", "conf.high"]
    assert list(table.term[3:]) == [
        "sd__(Intercept)",
        "cor__(Intercept).x",
        "sd__x",
        "sd__(Intercept)",
        "sd__Observation",
    ]
    listed = rstep.VarCorr(fit).as_data_frame().sdcor[[0, 2, 1, 3, 4]]
    assert list(table.estimate) == pytest.approx([*rstep.fixef(fit), *listed])
    assert list(table["conf.low"][:3]) == pytest.approx(list(rstep.confint_default(fit).iloc[:, 0]))
    assert len(rstep.tidy(fit, "ran_vals")) == fit.structure.size
    assert rstep.glance(fit).REMLcrit[0] == rstep.REMLcrit(fit)


def test_the_plot_has_the_pearson_residuals(fit):
    points = rstep.plot(fit, ax=Figure().subplots()).lines[-1].get_xydata()
    assert points == pytest.approx(np.column_stack([rstep.fitted(fit), rstep.residuals(fit, "pearson")]))


def test_results_are_pickled_by_name_and_make_reports(fit):
    rstep.extractAIC(fit)
    for result in (fit, fit.summary(), rstep.ranef(fit), rstep.coef(fit), rstep.VarCorr(fit), rstep.vcov(fit)):
        saved = pickle.dumps(result)
        assert not [text for _, text, _ in pickletools.genops(saved) if str(text).startswith("rstep.")]
        assert repr(pickle.loads(saved)) == repr(result) and "<table" in result.to_html()
    again = pickle.loads(pickle.dumps(fit))
    assert repr(rstep.drop1(again)) == repr(rstep.drop1(fit))
    assert rstep.predict(again, DATA.head()).equals(rstep.predict(fit, DATA.head()))


def test_verify_allows_for_the_stopping_error_only_where_there_is_one(fit):
    def verified(fit, share):
        shifted = copy(fit)
        shifted.estimate = replace(fit.estimate, beta=fit.beta * (1 + share))
        return rstep.verify(fit, repr(shifted))

    assert verified(fit, 3e-4) and "as lmer in R can stop short" in str(verified(fit, 3e-4))
    assert not verified(fit, 0.02)
    assert not verified(lmer("y ~ x + z + (1 | g)", DATA), 3e-4)
