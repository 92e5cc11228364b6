"""All groups at once give the very values that a call for each gives, and pandas treats a tibble sensibly."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from rstep import base as R
from rstep import data, runif, set_seed
from rstep.base import dplyr
from rstep.base.core import vectorised_calls
from rstep.base.core.ordering import stable_order
from rstep.errors import DataError
from rstep.number_format import is_na
from rstep.vectors.atomic import atomic

SUMMARIES = [R.sum, R.mean, R.median, R.sd, R.var, R.min, R.max]


def standardised(x, shift=0):
    centred = R.minus(x, R.mean(x, na_rm=True))
    return R.divide(centred, R.sd(x, na_rm=True)) + shift


def columns(seed):
    rng, n = np.random.default_rng(seed), 400
    holes, odd = rng.random(n) < 0.1, [np.inf, -np.inf, np.nan, R.NA, 1e308, 1e-320]
    return {
        "g": (rng.random(n) ** 3 * 60).astype(int),
        "plain": rng.normal(size=n),
        "tenths": rng.integers(-30, 30, n) / 10,
        "spread": rng.normal(size=n) * 10.0 ** rng.integers(-20, 20, n),
        "odd": np.where(holes, rng.choice(odd, n), rng.normal(size=n)),
        "whole": rng.integers(0, 9, n),
        "gappy": pd.array(np.where(holes, None, rng.integers(0, 10**6, n)), dtype="Int64"),
        "truth": rng.random(n) < 0.5,
    }


def assert_same_both_ways(monkeypatch, compute):
    def exactly():
        values = atomic(compute()).values
        return values.kind, ["NA" if is_na(value) else repr(value + 0) for value in values.values.tolist()]

    attempts, attempt = [], vectorised_calls._attempt
    with monkeypatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(vectorised_calls, "_attempt", lambda *given: attempts.append(attempt(*given)) or attempts[-1])
        together = exactly()
        assert attempts and all(attempts)
        patch.setattr(vectorised_calls, "_attempt", lambda *_: None)
        assert together == exactly()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("summary", SUMMARIES, ids=lambda summary: summary.__name__)
def test_summaries_are_those_of_each_group(summary, seed, monkeypatch):
    made = columns(seed)
    for x in made.values():
        for na_rm in (False, True):
            assert_same_both_ways(monkeypatch, lambda: R.tapply(x, made["g"], summary, na_rm=na_rm))  # noqa: B023
    assert_same_both_ways(monkeypatch, lambda: R.apply(made["odd"].reshape(-1, 4), 1, summary))


@pytest.mark.parametrize("name", ["plain", "odd", "whole", "gappy"])
def test_expressions_are_those_of_each_group(name, monkeypatch):
    frame = pd.DataFrame(columns(3))
    grouped = dplyr.group_by(frame, "g")
    for expression in (
        lambda d: standardised(d[name], 1),
        lambda d: R.ifelse(R.gt(d[name], R.median(d.plain)), np.exp(d["tenths"]), -R.nrow(d)),
        lambda d: R.sum(R.is_na(d[name])) / R.length(d[name]),
        lambda d: ~(d["plain"] == R.max(d["plain"])) & d.get("truth", frame),
        lambda d: R.mean(R.at(d[name], d["tenths"] > 1)) + R.sum(R.at(d["plain"], d["truth"]) - R.max(d["tenths"])),
        lambda d: R.at(d[name], R.which_max(d["whole"])),
        lambda d: R.cumsum(d["tenths"]) - R.cumsum(d["whole"]) / R.seq_len(R.nrow(d)) + R.which_min(d["plain"]),
        lambda d: R.minus(dplyr.lag(d[name]), dplyr.lead(d["whole"], 2)),
        lambda d: dplyr.n_distinct(d[name]) + dplyr.first(d["whole"]) * dplyr.last(d["tenths"]),
        lambda d: R.any(R.is_na(d[name])) ^ R.all(d["tenths"] < 2),
    ):
        assert_same_both_ways(monkeypatch, lambda: dplyr.mutate(grouped, z=expression)["z"])  # noqa: B023
    steps = {"m": lambda d: R.mean(d["plain"]), "n": len, "z": lambda d: R.sum(R.minus(d[name], d["m"])) / d["n"]}
    assert_same_both_ways(monkeypatch, lambda: dplyr.summarise(grouped, **steps)["z"])
    assert_same_both_ways(monkeypatch, lambda: R.ave(frame[name], frame["g"], FUN=standardised))
    matrix = R.as_matrix(frame[["tenths", name]])
    assert_same_both_ways(monkeypatch, lambda: R.apply(matrix, 1, lambda row: R.plus(R.at(row, 1), R.at(row, name))))


def test_a_function_with_effects_runs_once_for_each_group():
    x, groups, seen, count = np.arange(40.0), np.arange(40) % 10, [], 0

    def counting(values):
        nonlocal count
        count += 1
        return R.mean(values)

    R.tapply(x, groups, counting)
    R.tapply(x, groups, lambda values: seen.append(1) or R.mean(values))
    assert count == len(seen) == 10
    set_seed(1)
    noisy = R.tapply(x, groups, lambda values: R.min(values) + runif(1))
    set_seed(1)
    assert noisy.tolist() == (np.arange(10) + runif(10)).tolist()


@pytest.mark.parametrize(
    "function",
    [
        lambda x: R.max(x) if R.min(x) > 4 else R.min(x),
        lambda x: R.sum(x - x.mean()) + x[0],
        lambda x: R.sum(x * [1, 2, 3, 4]),
        lambda x: R.sum(R.cummax(x)),
        lambda x: R.sum(R.ifelse(R.min(x) > 4, x, 0)),
        lambda x: R.mean(x, 0.25) + R.max(x, 33),
        lambda x: R.sum(np.add.accumulate(x)) / len(x),
    ],
)
def test_what_needs_each_group_gets_it(function):
    x = np.arange(40.0) ** 1.5
    assert R.tapply(x, np.arange(40) % 10, function).tolist() == [function(x[i::10]) for i in range(10)]


@pytest.mark.parametrize("scale", [1, 0.5, 1e5, 1e-3])
def test_long_keys_keep_their_ties_in_order(scale):
    key = np.random.default_rng(1).integers(-200, 200, 2000) * scale
    for keys in (key, np.where(key == 0, np.nan, key), np.unique(key).repeat(2), np.arange(2000.5)[::-1] * scale):
        assert stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()


def test_pandas_keeps_the_mark_only_while_the_rows_are_unlabelled():
    cars = dplyr.group_by(data("mtcars"), "am")
    kept = [cars.copy(), cars[cars["mpg"] > 20], cars.sort_values("wt"), pd.concat([cars, cars]), cars.assign(z=1)]
    for frame in (*kept, pickle.loads(pickle.dumps(cars))):
        assert dplyr.group_vars(frame) == "am"
    assert dplyr.group_vars(cars.rename(columns={"am": "manual"})) == "manual"
    for frame in (cars.drop(columns="am").assign(am=1), cars.groupby("am", as_index=False).mean()):
        assert not R.inherits(frame, "grouped_df")
    for frame in (cars.describe(), cars.corr(), cars.T, cars.groupby("cyl").mean(), cars.set_index("wt"), cars * 2):
        assert not R.inherits(frame, "tbl_df")
    assert cars["mpg"].mean() == data("mtcars")["mpg"].mean()


def test_groups_are_neither_doubled_nor_deleted():
    cars = dplyr.group_by(data("mtcars"), "am")
    with pytest.raises(DataError, match="grouped already"):
        dplyr.summarise(cars, by="cyl", n=len)
    with pytest.raises(DataError, match="ungroup it"):
        dplyr.mutate(cars, am=None)


def test_correlations_of_many_rows_are_those_in_long_doubles(monkeypatch):
    x = np.random.default_rng(1).normal(1e6, 1, (3000, 4))
    x[5, 2], x[:, 3] = R.NA, 2 * x[:, 0]
    by_blas = [R.cor(x), R.cov(x, x[:, :2]), R.cor(x, use="pairwise.complete.obs", method="spearman")]
    monkeypatch.setattr("rstep.base.core.columnwise.MOST_WIDE_PRODUCTS", 10**9)
    wide = [R.cor(x), R.cov(x, x[:, :2]), R.cor(x, use="pairwise.complete.obs", method="spearman")]
    for one, other in zip(by_blas, wide, strict=True):
        np.testing.assert_allclose(one, other, rtol=0, atol=1e-14)


def test_an_expression_gets_a_whole_frame_of_its_own():
    def uses_pandas(group):
        group["wt"] = group["wt"] * 2
        assert list(group) == ["am", "wt"]
        return group.wt.sum() + len(pickle.loads(pickle.dumps(group))) + group.query("wt > 6").shape[0]

    cars = data("mtcars")[["am", "wt"]]
    found = dplyr.summarise(cars, by="am", first=lambda d: d.iloc[0, 1], total=uses_pandas, wt=lambda d: d.wt.sum())
    assert found["first"].tolist() == cars.groupby("am")["wt"].first().tolist()
    assert found["total"].tolist() == [uses_pandas(group.copy()) for _, group in cars.groupby("am")]
    assert found["wt"].tolist() == pytest.approx(cars.groupby("am")["wt"].sum().tolist())


@pytest.mark.parametrize("count", [2, 20])
def test_ave_keeps_dates(count):
    days = pd.Series(pd.date_range("2020-01-01", periods=2 * count), name="day")
    firsts = R.ave(days, np.arange(2 * count) // 2, FUN=lambda x: R.at(x, 1))
    assert R.as_character(firsts).tolist() == R.as_character(days)[::2].repeat(2).tolist()


def test_an_expression_that_writes_to_its_column_changes_no_other():
    def doubled(d):
        x = d["x"]
        x *= 2
        return x

    found = dplyr.mutate(pd.DataFrame({"x": [1.0, 2.0]}), y=doubled)
    assert found.to_dict("list") == {"x": [1, 2], "y": [2, 4]}


def test_ifelse_gives_text_only_to_the_groups_that_take_some():
    x, groups = np.arange(20.0), np.arange(20) // 2
    # As text, "10" sorts before "5".
    counts = R.tapply(x, groups, lambda v: R.sum(R.gt(R.ifelse(R.gt(v, 18), "a", 10), 5)))
    assert list(counts) == [2] * 9 + [1]
