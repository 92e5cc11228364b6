"""Searches on a real local cluster, and how often they read the data."""

import os
import warnings
from functools import partial
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from rstep import binomial, fitted, glm, lm, regsubsets, step, step_p, summary

SIZES = [300, 0, 300, 5, 300, 0]


def part(number):
    random, n = np.random.default_rng(number), SIZES[number]
    frame = pd.DataFrame(random.normal(size=(n, 12)), range(1000 * number, 1000 * number + n)).add_prefix("x")
    frame["g"] = pd.array(["a"] * n if n == 5 else random.choice(["b", "c"], n), "string")
    frame["y"] = frame.x0 + frame.x1 * frame.x2 + frame.x2 + 0.5 * frame.x3**2 + random.normal(size=n)
    return frame


WHOLE = pd.concat(map(part, range(len(SIZES))))


@pytest.fixture(scope="module", autouse=True)
def lean_dask():
    """The text needs no conversion, and the cluster need not keep watch on itself."""
    watching = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "1s"}
    with dask.config.set({"dataframe.convert-string": False, **watching}):
        yield


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0", "host": "127.0.0.1"}
    with LocalCluster(**settings, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def linear_search(d):
    print(summary(step(lm("y ~ g + x4", d), "~ . + x0 + x1 * x2 + poly(x3, 2) + scale(x5)")))


def searches(d):
    linear_search(d)
    print(summary(step(glm("y > 1 ~ x0 + x4 + g", binomial, d), "~ . + x2", steps=1)))
    print(summary(regsubsets("y ~ .", d, nvmax=3)))


def test_a_cluster_prints_what_pandas_prints(client, capsys, tmp_path):
    for number in range(len(SIZES)):
        part(number).to_parquet(tmp_path / f"part.{number}.parquet", index=True)
    searches(WHOLE)
    expected = capsys.readouterr().out
    with client.as_current():
        searches(d := dd.read_parquet(tmp_path))
        np.testing.assert_allclose(fitted(lm("y ~ g + x0", d)).compute(), fitted(lm("y ~ g + x0", WHOLE)))
    assert capsys.readouterr().out == expected


def read_or_die(number, log, test_process):
    """The worker that makes the sixth read of one partition dies in the middle of it."""
    if number == 2:
        with open(log, "a") as file:
            print(os.getpid(), file=file)
        if len(Path(log).read_text().split()) == 6 and os.getpid() != test_process:
            os._exit(1)
    return part(number)


def test_a_search_survives_the_death_of_a_worker(client, capsys, tmp_path, monkeypatch):
    log, test_process = str(tmp_path / "reads"), os.getpid()
    linear_search(WHOLE)
    expected = capsys.readouterr().out
    before = set(client.run(os.getpid).values())
    d = dd.from_map(read_or_die, range(len(SIZES)), args=[log, test_process], meta=WHOLE[:0])
    with client.as_current():
        linear_search(d)
    assert capsys.readouterr().out == expected
    victim = int(Path(log).read_text().split()[5])
    assert victim in before and victim not in client.run(os.getpid).values()


READS = []


def counted(number):
    READS.append(number)
    return part(number)


def passes(search, partitions):
    READS.clear()
    with warnings.catch_warnings(action="ignore"):
        fit = search(dd.from_map(counted, partitions, meta=WHOLE[:0]))
    return READS.count(0), len(fit.anova) - 1


@pytest.mark.parametrize(
    "search",
    [
        lambda d, steps: step(lm("y ~ .", d), steps=steps, trace=0),
        lambda d, steps: step(lm("y ~ 1", d), "~ (g + x0 + x1 + x2 + x3 + x4)^2", k=0.5, steps=steps, trace=0),
        lambda d, steps: step_p(lm("y ~ .", d), steps=steps, trace=0),
    ],
)
def test_a_linear_search_reads_the_data_a_fixed_number_of_times(search):
    (few, one), (many, several) = (passes(partial(search, steps=steps), range(len(SIZES))) for steps in (1, 1000))
    assert one == 1 and several > 5
    assert few == many <= 5


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_a_glm_step_advances_its_candidates_together(link):
    def one_step(count):
        scope = "~" + "+".join(f"x{i}" for i in range(count))
        return passes(lambda d: step(glm("y > 1 ~ 1", binomial(link), d), scope, steps=1, trace=0), [0, 2])[0]

    assert one_step(12) <= one_step(1) + 3
