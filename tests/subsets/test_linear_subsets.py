import _thread
import io
from itertools import chain, combinations

import numpy as np
import pytest

from rstep import RStepError, progress
from rstep.numerics.rows import Rows
from rstep.subsets.search import exhaustive
from rstep.subsets.search.linear import TOLERANCE, linear_subsets


def problem(seed):
    """Often with weights, forced columns, copies, sums of columns, or fewer rows than columns."""
    rng = np.random.default_rng(seed)
    count, free, fixed = rng.choice([8, 15, 40]), rng.integers(3, 10), rng.integers(0, 3)
    x = rng.normal(size=(count, fixed + free)) + rng.normal(size=(count, 1))
    for _ in range(rng.choice([0, 0, 1, 2])):
        target = rng.integers(fixed, fixed + free)
        x[:, target] = x[:, rng.choice(fixed + free, 2)] @ rng.choice([0.0, 1.0, 3.0], 2)
    y = x @ (rng.normal(size=fixed + free) * rng.integers(0, 2, fixed + free)) + rng.normal(size=count)
    weights = rng.uniform(0.2, 3, count) if rng.random() < 0.5 else np.ones(count)
    scales = 10.0 ** rng.integers(-6, 7, fixed + free)
    factor = Rows(x * scales, y, weights).factor()
    return factor, x * np.sqrt(weights)[:, None], y * np.sqrt(weights), int(fixed), rng


def brute_force(x, y, fixed, size):
    found = {}
    for members in combinations(range(x.shape[1] - fixed), size):
        columns = x[:, [*range(fixed), *(fixed + member for member in members)]]
        solution, _, rank, _ = np.linalg.lstsq(columns, y, rcond=1e-9)
        if rank == fixed + size:
            found[members] = np.sum((y - columns @ solution) ** 2)
    return found


@pytest.mark.parametrize("seed", range(120))
def test_exhaustive_search_equals_brute_force(seed):
    factor, x, y, fixed, rng = problem(seed)
    nbest, nvmax = int(rng.choice([1, 2, 5, 200])), int(rng.integers(1, 10))
    found = linear_subsets(factor, fixed, nbest, nvmax)
    assert len(found) - 1 == min(nvmax, np.linalg.matrix_rank(x) - fixed)
    for size, best in enumerate(found[1:], 1):
        truth = brute_force(x, y, fixed, size)
        assert len({subset.members for subset in best}) == len(best)
        np.testing.assert_allclose([s.loss for s in best], sorted(truth.values())[:nbest], rtol=1e-8, atol=1e-16)
        np.testing.assert_allclose([s.loss for s in best], [truth[s.members] for s in best], rtol=1e-8, atol=1e-16)


@pytest.mark.parametrize("seed", range(30))
def test_the_bound_from_coefficients_loses_no_subset(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.choice([25, 300]), 20))
    x[:, 1:] += rng.choice([0, 1, 1e3]) * x[:, :-1] * rng.integers(0, 2, 19)
    x = np.linalg.qr(x)[0] if seed % 3 == 0 else x  # The bound is then nearly reached.
    y = x @ (rng.normal(size=20) * rng.integers(0, 2, 20)) + rng.choice([1e-5, 1]) * rng.normal(size=len(x))
    factor = Rows(x, y).factor()
    found = linear_subsets(factor, 0, 3, 20)
    monkeypatch.setattr(exhaustive, "_floors", lambda _: np.empty(0))
    assert [s.members for s in chain(*found)] == [s.members for s in chain(*linear_subsets(factor, 0, 3, 20))]


@pytest.mark.parametrize("seed", range(40))
def test_greedy_searches_take_the_best_step(seed):
    factor, x, y, fixed, _ = problem(seed)
    forward, backward, swapped = (linear_subsets(factor, fixed, 1, 5, m)[1:] for m in ("forward", "backward", "seqrep"))
    earlier = set()
    for size, ([ahead], [back], [swap]) in enumerate(zip(forward, backward, swapped, strict=True), 1):
        truth = brute_force(x, y, fixed, size)
        for subset in (ahead, back, swap):
            assert subset.loss == pytest.approx(truth[subset.members])
        assert ahead.loss == pytest.approx(min(loss for m, loss in truth.items() if earlier <= set(m)))
        assert swap.loss == pytest.approx(
            min(loss for m, loss in truth.items() if len(set(m) - set(swap.members)) <= 1)
        )
        assert swap.loss <= ahead.loss * (1 + 1e-9)
        if size < len(backward):
            larger = set(backward[size][0].members)
            assert back.loss == pytest.approx(min(loss for m, loss in truth.items() if set(m) <= larger))
        earlier = set(ahead.members)


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
def test_of_two_copies_the_earlier_is_chosen(method):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(30, 6))
    x[:, 4] = 3 * x[:, 1]
    found = linear_subsets(Rows(x, x[:, 1] * 5 + rng.normal(size=30)).factor(), 0, 1, 6, method)
    assert all(1 in best.members and 4 not in best.members for [best] in found[1:])


def noise_factor(count):
    rng = np.random.default_rng(count)
    return Rows(rng.normal(size=(400, count)), rng.normal(size=400)).factor()


def test_sharing_out_the_search_changes_nothing(monkeypatch):
    factor = noise_factor(26)
    alone = exhaustive.exhaustive(factor, TOLERANCE, 3, 26, False)
    monkeypatch.setattr(exhaustive, "_ROUND", 3000)
    monkeypatch.setattr(exhaustive._Searcher, "take_from", spy := Spy(exhaustive._Searcher.take_from))
    shared, *others = (exhaustive.exhaustive(factor, TOLERANCE, 3, 26, False, threads) for threads in (1, 2, 4))
    assert others == [shared, shared]
    for one, other in zip(chain(*shared), chain(*alone), strict=True):  # Other bounds lead to a subset by other sums.
        assert one.members == other.members and one.loss == pytest.approx(other.loss, rel=1e-14)
    assert spy.calls > 10


class Spy:
    def __init__(self, function):
        self.function, self.calls = function, 0

    def __get__(self, instance, owner):
        self.calls += 1
        return self.function.__get__(instance)


def test_an_exact_fit_does_not_stall_the_search():
    x = np.random.default_rng(0).normal(size=(200, 60))
    found = linear_subsets(Rows(x, x[:, [3, 40]].sum(axis=1)).factor(), 0, 2, 60)
    assert all({3, 40} <= set(best[0].members) for best in found[2:])


def test_a_hopeless_search_is_refused_and_an_easy_wide_one_is_not():
    factor = noise_factor(200)
    with pytest.raises(RStepError, match=r'Lower nvmax, use method="forward".*really_big=True'):
        linear_subsets(factor, 0, 1, 200)
    assert len(linear_subsets(factor, 0, 1, 3)) == 4


def test_a_hopeless_search_of_few_rows_is_refused_with_its_time():
    data = np.random.default_rng(0).normal(size=(80, 71))
    with pytest.raises(RStepError, match=r"70 predictors .* would take about [\d,]+ (minutes|hours|days)"):
        linear_subsets(Rows(data[:, 1:], data[:, 0]).factor(), 0, 1, 70)


def test_a_long_search_shows_progress_and_stops_on_ctrl_c(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            super().write(text)
            # The notice of compiling may come first, and the bar is drawn once before tqdm has finished making it.
            if "Exhaustive search: " in text and self.getvalue().count("Exhaustive search: ") == 2:
                _thread.interrupt_main()

    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr(progress.time, "monotonic", iter(range(10**9)).__next__)
    with pytest.raises(KeyboardInterrupt):
        linear_subsets(noise_factor(150), 0, 1, 150, really_big=True)
    assert "Exhaustive search: " in terminal.getvalue()
