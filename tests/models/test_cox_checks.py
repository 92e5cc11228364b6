"""Residuals, `cox_zph` and `concordance`, where the stored references of R cannot reach."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rstep import RDifferenceWarning, RStepError, RStepWarning, concordance, cox_zph, coxph, lm, residuals
from rstep.models.cox.residuals import event_labels
from rstep.number_format import format_number, round_significant


@pytest.fixture
def d():
    rng = np.random.default_rng(5)
    x, z = rng.normal(size=(2, 60))
    time = np.ceil(rng.exponential(8 * np.exp(-x / 2)))
    return pd.DataFrame({"x": x, "z": z, "time": time, "start": np.floor(time * rng.random(60))}).assign(
        dead=rng.random(60) < 0.7, g=rng.integers(3, size=60), w=rng.uniform(0.5, 2, 60)
    )


@pytest.mark.parametrize("digits", [None, 4])
def test_the_quick_labels_of_events_are_those_of_the_general_rule(digits):
    rng = np.random.default_rng(1)
    times = rng.normal(size=600) * 10.0 ** rng.integers(-7, 8, 600)
    times = np.concatenate([times, times.round(2), times.round(), 10.0 ** np.arange(-6, 7), [1.2345, 99999.5]])
    expected = [format_number(round_significant(time, digits) if digits else time, 15) for time in times]
    assert event_labels(times, digits).tolist() == expected


@pytest.mark.parametrize("response", ["Surv(time, dead)", "Surv(start, time, dead)"])
def test_the_counts_are_those_of_all_pairs(d, response):
    d = d.assign(x=d.x.round())
    one, other = (d.add_suffix(side) for side in "12")
    p = one.merge(other, how="cross").query("dead1 & g1 == g2 & (time2 > time1 | (time2 == time1 & ~dead2))")
    p = p[p.start2 < p.time1] if "start" in response else p
    expected = [(p.w1 * p.w2)[kind].sum() for kind in (p.x1 > p.x2, p.x1 < p.x2, p.x1 == p.x2)]
    found = concordance(f"{response} ~ x + strata(g)", d, weights="w", reverse=True, keepstrata=False)
    assert found.count.to_numpy()[:3] == pytest.approx(expected)


def test_several_weighted_fits_have_the_variances_of_each(d):
    fits = [coxph(f"Surv(time, dead) ~ {name}", d, weights="w") for name in "xz"]
    with pytest.warns(RDifferenceWarning, match="once too often"):
        both = concordance(*fits)
    assert np.diag(both.var) == pytest.approx([concordance(fit).var for fit in fits])


def test_equal_rows_of_a_linear_model_are_tied(d):
    with pytest.warns(RDifferenceWarning, match="rounding error"):
        found = concordance(lm("z ~ factor(g)", d))
    sizes = d.g.value_counts()
    assert found.count["tied.x"] == (sizes * (sizes - 1) / 2).sum()


def test_new_rows_that_are_all_censored_are_not_taken_for_events(d):
    d = d.assign(status=d.dead + 1)
    fit = coxph("Surv(time, status) ~ x", d)
    with pytest.warns(RDifferenceWarning, match="always 1"):
        assert concordance(fit, newdata=d[~d.dead]).count.sum() == 0
    events = d.dead.sum()
    assert concordance(fit, newdata=d[d.dead]).count.sum() == events * (events - 1) / 2


def test_new_rows_with_gaps_are_left_out(d):
    fit = coxph("Surv(time, dead) ~ x + strata(g)", d)
    gaps = d.assign(time=d.time.mask(d.index == 0), x=d.x.mask(d.index == 1), g=d.g.mask(d.index == 2))
    found, expected = concordance(fit, newdata=gaps), concordance(fit, newdata=d[3:])
    assert (found.n, found.concordance) == (57, expected.concordance)


def test_the_plot_shows_the_residuals_and_the_spline(d):
    found = cox_zph(coxph("Surv(time, dead) ~ x + z", d))
    assert [ax.get_ylabel() for ax in found.plot()] == ["Beta(t) for x", "Beta(t) for z"]
    given, curve = plt.subplots()[1], found["z"].plot(plot=False, df=3)
    assert found.plot(var=2, df=3, hr=True, ax=given) is given
    points, *lines = given.lines
    assert points.get_ydata() == pytest.approx(np.exp(found.y["z"].to_numpy()))
    assert np.transpose([line.get_ydata() for line in lines]) == pytest.approx(np.exp(curve.y.to_numpy()))
    marked = [float(label.get_text()) for label in given.get_xticklabels()]
    assert given.get_xticks() == pytest.approx(np.interp(marked, found.time, found.x))
    with pytest.warns(RStepWarning, match="spline fit is singular|shoving") as said:
        assert len(found[1].plot(df=60).lines) == 1
    assert "singular" in str(said[-1].message)


def test_the_results_pickle(d):
    fit = coxph("Surv(time, dead) ~ x + z + strata(g)", d)
    for found in (cox_zph(fit), concordance(fit), residuals(fit, "dfbeta"), residuals(fit, "schoenfeld")):
        assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_what_cannot_be_done_is_refused_by_name(d):
    fit = coxph("Surv(time, dead) ~ x + z", d)
    for cause, call in {
        "no 'cox_zph' method": lambda: cox_zph(lm("time ~ x", d)),
        "finite number": lambda: cox_zph(coxph("Surv(time - 1, dead) ~ x", d), "log"),
        "singular": lambda: cox_zph(coxph("Surv(time, time == 1) ~ x", d)),
        "from 1 to 2": lambda: cox_zph(fit)[0],
        "1 Axes for 2 terms": lambda: cox_zph(fit).plot(ax=plt.gca()),
        "ranks": lambda: concordance(fit, ranks=True),
        "cluster": lambda: concordance(fit, cluster=d.g),
        "reverse": lambda: concordance(fit, reverse=True),
        "newdata=": lambda: concordance(fit, d),
        "lacks ‘dead’": lambda: concordance(fit, newdata=d.drop(columns="dead")),
        "negative": lambda: concordance("time ~ x", d, weights="z"),
        "collapse": lambda: residuals(fit, collapse=[1, 2]),
        "deviance": lambda: residuals(coxph("Surv(time, dead) ~ x", d, weights="w"), "deviance", weighted=True),
    }.items():
        with pytest.raises(RStepError, match=cause):
            call()
