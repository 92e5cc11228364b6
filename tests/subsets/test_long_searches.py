"""The estimate of a search's length, its progress bar, and Ctrl-C."""

import io
import math
import signal

import numpy as np
import pytest
from numba.core import event

from rstep import progress
from rstep.numerics.compiled import kernel
from rstep.numerics.families import binomial
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.irls import Control
from rstep.numerics.rows import Rows
from rstep.subsets.search import deviance_kernels, exhaustive, forecast, kernels
from rstep.subsets.search.grouped import grouped_subsets
from rstep.subsets.search.linear import linear_subsets


def linear_search(count):
    data = np.random.default_rng(0).normal(size=(200, count + 1))
    return linear_subsets(Rows(data[:, 1:], data[:, 0]).factor(), 0, 1, count)


def logistic_search(count):
    rng, family = np.random.default_rng(0), binomial()
    x, y = np.column_stack([np.ones(100), rng.normal(size=(100, count))]), rng.integers(0, 2, 100).astype(float)
    problem = GlmProblem(family, family.response(y, np.ones(100), "y"), np.zeros(100), Control(1e-10, 50))
    return grouped_subsets(problem, x, 1, [1] * count, 2, count)


def test_a_narrow_probe_counts_a_tree_that_is_too_large_to_visit():
    def opened(branch):
        return 1, [forecast.Branch(branch.length - 1, i, 0, None) for i in range(branch.settled, branch.length)]

    root = forecast.Branch(30, 0, 0, None)
    assert 0.5 < forecast.work_under([root], opened, 0.5, math.inf) / 2**30 < 2


def test_the_estimate_is_near_the_work_that_follows(monkeypatch):
    works, estimates = [], []

    def update(self, work, models):
        works.append(work)
        if len(works) == 2:
            estimates.append(self._work_left(0.5, math.inf))

    monkeypatch.setattr(forecast.Forecast, "update", update)
    linear_search(46)
    assert len(works) > 6
    assert 1 / 4 < estimates[0] / sum(works[2:]) < 4


@pytest.mark.parametrize(("search", "count"), [(linear_search, 24), (logistic_search, 9)])
def test_probing_changes_no_result(search, count, monkeypatch):
    expected, probes = search(count), []
    monkeypatch.setattr(exhaustive, "_ROUND", 30_000)
    monkeypatch.setattr(forecast.Forecast, "update", lambda self, *_: probes.append(self._work_left(0.001, math.inf)))
    assert search(count) == expected
    assert max(probes) > 0


@pytest.mark.parametrize(("module", "shown"), [("ipykernel.iostream", True), ("io", False)])
def test_the_time_left_shows_in_a_notebook_but_not_in_a_pipe(module, shown, monkeypatch):
    monkeypatch.setattr("sys.stderr", stream := type("Stream", (io.StringIO,), {"__module__": module})())
    monkeypatch.setattr(progress.time, "monotonic", iter([0, 1, 600]).__next__)
    with progress.Progress("Search") as bar:
        bar.update(0.01, 10)
        assert not stream.getvalue()
        bar.update(0.25, 1234)
    assert "about 30 minutes left, 1,234 models" in stream.getvalue() if shown else not stream.getvalue()


def test_the_kernels_of_a_search_return_no_array():
    """Numba would turn a pending KeyboardInterrupt into a SystemError."""
    linear_search(5), logistic_search(5)
    for function in (deviance_kernels.newton, deviance_kernels.wald_statistics, kernels.advance):
        assert function.compiled.nopython_signatures
        assert not any("array" in str(signature.return_type) for signature in function.compiled.nopython_signatures)


def test_ctrl_c_is_not_lost_in_the_compiler():
    class Swallowing(event.Listener):
        def on_start(self, _):
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:  # As a callback from C does
                return

        def on_end(self, _):
            return

    double = kernel()(eval("lambda x: 2 * x"))  # Without a file it cannot be cached.
    with event.install_listener("numba:compile", Swallowing()), pytest.raises(KeyboardInterrupt):
        double(1)
    assert double(2) == 4
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
