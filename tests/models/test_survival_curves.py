"""What the stored references cannot show of survival curves: plots, refusals, and where rstep corrects R."""

import numpy as np
import pandas as pd
import pytest

from rstep import DataWarning, RDifferenceWarning, RStepError, coxph, lm, plot, predict, survdiff, survfit
from rstep.models.cox.timeline import accumulated


@pytest.fixture
def trial():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "time": random.integers(0, 9, 40),
            "died": random.random(40) < 0.7,
            "arm": ["new", "old"] * 20,
            "x": random.normal(size=40),
            "v": random.uniform(0.5, 2, 40),
        }
    )


def test_running_sums_start_afresh_in_each_stratum():
    random = np.random.default_rng(2)
    bounds = np.append(0, random.integers(0, 6, 50).cumsum())
    values = random.normal(size=(bounds[-1], 2))
    expected = np.vstack([part.cumsum(axis=0) for part in np.split(values, bounds[1:-1])])
    assert np.array_equal(accumulated(np.add, values, bounds), expected)


@pytest.mark.parametrize(
    ("fun", "heights"),
    [(None, lambda s: [1, *s.surv]), ("event", lambda s: [0, *(1 - s.surv)]), ("cumhaz", lambda s: [0, *s.cumhaz])],
)
def test_the_plot_has_each_curve_from_the_start(trial, fun, heights):
    curves = survfit("Surv(time, died) ~ arm", trial)
    ax = plot(curves, fun=fun, conf_int=True)
    for number, line in enumerate(ax.lines, 1):
        assert np.allclose(line.get_data(), [[0, *curves[number].time], heights(curves[number])])
    assert len(ax.lines) == len(ax.collections) == 2
    assert [text.get_text() for text in (ax.get_legend().get_title(), *ax.get_legend().texts)] == ["arm", "new", "old"]


def test_censoring_is_marked_up_to_where_the_curve_is_cut(trial):
    ax = survfit("Surv(time, died) ~ 1", trial).lines(mark_time=True, xmax=5.5)
    assert ax.lines[0].get_xdata()[-1] == 5.5
    assert list(ax.lines[1].get_xdata()) == sorted(set(trial.query("not died and time < 6").time))


def test_all_are_alive_before_events_at_time_zero(trial):
    curves = survfit("Surv(time, died) ~ 1", trial)
    with pytest.warns(RDifferenceWarning, match="first time"):
        assert curves.summary(times=[-1, 0]).surv.tolist() == [1, curves.surv[0]]


def test_robust_limits_do_not_depend_on_the_kind_of_hazard(trial):
    with pytest.warns(RDifferenceWarning, match="scale of its robust errors"):
        corrected = survfit("Surv(time, died) ~ 1", trial, weights="v", ctype=2)
    assert np.allclose(corrected.lower, survfit("Surv(time, died) ~ 1", trial, weights="v").lower)


def test_predicted_survival_with_an_offset_lies_on_the_rows_curve(trial):
    fit, rows = coxph("Surv(time, died) ~ x + offset(v)", trial), trial[5:8].assign(time=4)
    with pytest.warns(RDifferenceWarning, match="offset"):
        found = predict(fit, rows, type="survival", se_fit=True)
    on_curves = survfit(fit, rows).summary(times=4)
    assert np.allclose([found.fit, found.se_fit], np.vstack([on_curves.surv, on_curves.std_err]))
    assert found.fit.index.equals(rows.index)


def test_an_incomplete_row_has_no_curve(trial):
    with pytest.warns(DataWarning, match="1 left out"):
        curves = survfit(coxph("Surv(time, died) ~ x", trial), pd.DataFrame({"x": [0, np.nan, 1]}))
    assert list(curves.surv.columns) == ["1", "3"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: survfit(coxph("Surv(time, died) ~ x", d), data=d), "newdata"),
        (lambda d: survfit(coxph("Surv(time, died) ~ x", d), stype=1), "stype=1"),
        (lambda d: survfit(coxph("Surv(time, died) ~ x", d), start_time=2), "start_time"),
        (lambda d: survfit("Surv(time, died) ~ arm", d, newdata=d), "for a Cox model"),
        (lambda d: survfit("Surv(time, died) ~ arm", d)[0], "from 1 to 2"),
        (lambda d: survfit("Surv(time, died) ~ arm", d)[:1], "slice"),
        (lambda d: survfit(lm("time ~ x", d)), "LinearModel"),
        (lambda d: survdiff("Surv(time, died) ~ offset(v / 2)", d), "one-sample"),
    ],
)
def test_refusals_name_the_cause(trial, call, message):
    with pytest.raises(RStepError, match=message):
        call(trial)
