"""What R's stored answers do not cover: refusals, saving, adoption, and the shortcuts against plain sums."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import rstep
from rstep import RStepError, Surv, coxph
from rstep.models.cox.risk_sets import RiskSets


@pytest.fixture
def d():
    random, n = np.random.default_rng(1), 120
    frame = pd.DataFrame(random.normal(size=(n, 3)), columns=["x", "z", "o"])
    time = np.ceil(20 * random.exponential(np.exp(-frame.x)))
    groups = {"g": random.choice(["a", "b", "c"], n), "h": random.choice([1, 10], n)}
    return frame.assign(time=time, dead=random.binomial(1, 0.7, n), start=time // 2 + 0.25, **groups)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        *((f"Surv(time, dead) ~ x + {name}(h)", {}, rf"{name}\(h\).* is not supported") for name in
          ("cluster", "tt", "frailty", "frailty.gamma", "ridge", "pspline")),
        *(("Surv(time, dead) ~ x", {name: "h"}, f"{name}.* is not supported") for name in ("cluster", "id", "tt")),
        ("time ~ x", {}, "survival object"),
        ("Surv(time, g) ~ x", {}, "multi-state"),
        ("Surv(g, dead) ~ x", {}, "non-numeric"),
        ("Surv(time, dead, type = 'left') ~ x", {}, "does not support 'left'"),
        ("Surv(time, dead, type = 'counting') ~ x", {}, "wrong number of arguments"),
        ("Surv(time, dead) ~ x", {"ties": "exact", "robust": True}, "exact"),
        ("Surv(time, dead) ~ x", {"weights": "dead"}, "must be >0"),
        ("Surv(time, dead) ~ x", {"init": [0, 0]}, "wrong length"),
        ("Surv(time, dead) ~ x", {"init": [1e6]}, "overflow"),
        ("Surv(time, dead) ~ x", {"control": {"maxit": 3}}, "maxit"),
        ("Surv(time, dead) ~ offset(1000 * x)", {}, "finite risk score"),
    ],
)  # fmt: skip
def test_refusals(d, formula, options, message):
    with pytest.raises(RStepError, match=message):
        coxph(formula, d, **options)


def test_what_a_fit_cannot_do_is_refused_by_name(d):
    fit = coxph("Surv(time, dead) ~ x + strata(g, h)", d)
    for name, call in {
        "hatvalues": lambda: rstep.hatvalues(fit),
        "cluster": lambda: rstep.add1(fit, "~ . + cluster(h)"),
        "Cox models": lambda: fit.anova_table([rstep.lm("time ~ x", d)], 0, None, None),
        "new level": lambda: fit.predict(d.assign(g="new")),
    }.items():
        with pytest.raises(RStepError, match=name):
            call()


def test_a_search_stops_when_only_censored_rows_are_missing(d):
    fit = coxph("Surv(time, dead) ~ x + z", d.assign(z=d.z.mask(d.index == d.dead.idxmin())))
    with pytest.raises(RStepError, match="number of rows in use has changed"):
        rstep.step(fit, trace=0)


def test_a_row_is_predicted_alike_alone(d):
    fit = coxph("Surv(time, dead) ~ x + strata(g, h)", d)
    narrow = d[d.h == 1].head(1)  # R pads the label 1 to the width of 10.
    assert fit.predict(narrow).item() == pytest.approx(fit.predict()[narrow.index].item())
    assert fit.predict(d.head(2).assign(h=[np.nan, 1])).isna().tolist() == [True, False]


def test_sums_over_risk_sets_survive_huge_risks(d):
    start, stop, status, strata = d.start.to_numpy(), d.time.to_numpy(), d.dead.to_numpy() == 1, d.h.to_numpy()
    sets = RiskSets(start, stop, status, strata)
    start, stop, strata, risk = (v[sets.order] for v in (start, stop, strata, np.exp(40 * d.x.to_numpy())))
    moments = stop[sets.events, None]
    at_risk = (start < moments) & (moments <= stop) & (strata == strata[sets.events, None])
    np.testing.assert_allclose(sets.over_rows(risk), at_risk @ risk, rtol=1e-12)
    np.testing.assert_allclose(sets.over_events(risk[sets.events]), risk[sets.events] @ at_risk, rtol=1e-12)


def test_many_candidates_score_as_their_own_fits(d):
    noise = pd.DataFrame(np.random.default_rng(2).normal(size=(len(d), 40))).add_prefix("n")
    fit = coxph("Surv(start, time, dead) ~ z + strata(g)", d.join(noise))
    labels = ["x", "I(2 * z)", *noise]
    own = [rstep.AIC(fit.update(f"~ . + {label}")) for label in labels]
    np.testing.assert_allclose(rstep.add1(fit, labels).AIC[1:], own, rtol=1e-11)


def test_step_p_keeps_strata(d):
    chosen = rstep.step_p(coxph("Surv(time, dead) ~ x + o + strata(g)", d), trace=0)
    assert rstep.labels(rstep.terms(chosen)) == ["x", "strata(g)"]


def test_pickles_and_reports(d):
    fit = rstep.stepAIC(coxph("Surv(time, dead) ~ x + z + strata(g)", d, weights="1 + h / 7"), trace=0)
    for result in (fit, fit.summary()):
        saved = pickle.dumps(result)
        assert b"rstep." not in saved
        assert str(pickle.loads(saved)) == str(result)
        assert "robust se" in result.to_markdown() and "<table" in result.to_html() and "tabular" in result.to_latex()
    opened = pickle.loads(pickle.dumps(fit))
    assert opened.predict(d).equals(fit.predict(d)) and rstep.drop1(opened).equals(rstep.drop1(fit))
    assert all(hasattr(opened, name) for name in dir(opened))


def test_a_search_needs_no_compiler():
    code = "from rstep import *; import sys; step(coxph('Surv(mpg, am) ~ wt + qsec', data('mtcars')), trace=0)"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'numba' not in sys.modules"], check=True)


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ({}, "Surv(time, dead) ~ x + factor(h)"),
        ({"ties": "efron", "strata": "g", "offset": "o"}, "Surv(time, dead) ~ x + factor(h) + strata(g) + offset(o)"),
        ({"entry": "start"}, "Surv(start, time, dead) ~ x + factor(h)"),
    ],
)
@pytest.mark.parametrize("gap", [False, True])
def test_phreg_is_adopted(d, options, formula, gap):
    d.loc[3, "x"] = np.nan if gap else 0
    result = sm.PHReg.from_formula("time ~ x + C(h)", d, status="dead", **options).fit()
    fit = rstep.update(result)
    assert fit.formula == formula and fit.method == result.model.ties
    assert sorted(fit.coefficients) == pytest.approx(sorted(result.params))
    assert list(rstep.add1(result, "~ . + np.abs(z)").index) == ["<none>", "abs(z)"]


def test_phreg_with_arrays_is_adopted(d):
    by_formula = sm.PHReg.from_formula("time ~ x + z", d, status=1 - d.dead.to_numpy(), strata=d.g + "s").fit()
    by_arrays = sm.PHReg(d.time, d[["x", "z"]], status=d.dead).fit()
    for result in (by_formula, by_arrays):
        assert list(rstep.coef(result)) == pytest.approx(list(result.params))


def test_phreg_that_r_would_fit_otherwise_is_refused(d):
    def model(**options):
        return sm.PHReg.from_formula("time ~ x", d, status="dead", **options)

    for message, result in {
        "groups": model().fit(groups=d.h),
        "regularised": model().fit_regularized(alpha=0.1),
        "entry time": model(entry=d.time // 2).fit(),
    }.items():
        with pytest.raises(RStepError, match=message):
            rstep.update(result)


def test_a_named_response_must_be_as_surv_makes_it(mtcars):
    by_hand = pd.DataFrame({"time": mtcars.qsec, "status": mtcars.am + 1})
    for response in (by_hand, mtcars.qsec):
        with pytest.raises(RStepError, match="survival object"):
            coxph("response ~ wt", mtcars, env={"response": response})
    with pytest.raises(RStepError, match="index"):
        Surv(mtcars.qsec, mtcars.am[::-1])


def test_an_overflow_on_the_way_to_infinity_loses_no_estimate():
    with pytest.warns(rstep.RStepWarning, match="infinite|correlation"):
        fit = coxph("Surv(time, status) ~ t + karno", rstep.data("veteran").eval("t = time"), iter_max=100)
    assert fit.coefficients.notna().all()
