"""Branch and bound against fitting every subset."""

import math
import warnings
from itertools import combinations

import numpy as np
import pytest

from rstep.errors import DataWarning, FitError, FitWarning, RStepError
from rstep.numerics.families import Gamma, binomial, gaussian, inverse_gaussian, poisson, quasipoisson
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.irls import Control
from rstep.subsets.search import group_fits
from rstep.subsets.search.forecast import Forecast
from rstep.subsets.search.grouped import grouped_subsets

pytestmark = pytest.mark.filterwarnings("ignore::rstep.errors.FitWarning")

FAMILIES = [
    *map(binomial, ["logit", "probit", "cloglog", "cauchit", "log"]),
    *map(poisson, ["log", "sqrt", "identity"]),
    *map(Gamma, ["inverse", "log", "identity"]),
    *map(inverse_gaussian, ["1/mu^2", "inverse", "log"]),
    *map(gaussian, ["identity", "log"]),
    quasipoisson(),
]


def problem_of(family, y, weights=None, offset=None):
    weights = np.ones(len(y)) if weights is None else weights
    offset = np.zeros(len(y)) if offset is None else offset
    return GlmProblem(family, family.response(np.asarray(y, float), weights, "y"), offset, Control(1e-10, 50))


def columns(rng, rows, width):
    x = rng.standard_normal((rows, width)) + 0.7 * rng.standard_normal((rows, 1))
    return np.column_stack([np.ones(rows), x])


def response(rng, family, x):
    signal = np.tanh(x[:, 1:] @ rng.normal(0, 0.4, x.shape[1] - 1))
    if isinstance(family, binomial):
        return rng.random(len(x)) < 0.35 + 0.25 * signal
    return rng.poisson(6 + 3 * signal) if isinstance(family, poisson) else rng.gamma(20, (6 + 2 * signal) / 20)


def brute_force(problem, x, fixed, widths, most):
    group = np.repeat(np.arange(-1, len(widths)), [fixed, *widths])
    sizes = {}
    for count in range(most + 1):
        for members in combinations(range(len(widths)), count):
            try:
                deviance = problem.fit(x[:, np.isin(group, [-1, *members])], bool(fixed)).deviance
            except FitError:
                deviance = math.inf
            sizes.setdefault((count, sum(widths[i] for i in members)), {})[members] = deviance
    return sizes


def check(problem, x, fixed, widths, nbest, most=None):
    most = len(widths) if most is None else most
    found = grouped_subsets(problem, x, fixed, widths, nbest, most)
    expected = brute_force(problem, x, fixed, widths, most)
    assert list(found) == sorted(expected)
    for size, deviances in expected.items():
        losses = [subset.loss for subset in found[size]]
        assert len({subset.members for subset in found[size]}) == len(losses)
        assert losses == pytest.approx(sorted(deviances.values())[:nbest], rel=1e-8, abs=1e-7)
        assert losses == pytest.approx([deviances[subset.members] for subset in found[size]], rel=1e-8, abs=1e-7)
    return found


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: f"{family.family}-{family.link}")
def test_every_family_and_link(family):
    rng = np.random.default_rng(1)
    x = columns(rng, 300, 7)
    weights = rng.integers(0, 4, 300).astype(float)
    check(problem_of(family, response(rng, family, x), weights), x, 1, [1, 2, 1, 1, 2], 2)


@pytest.mark.parametrize("seed", range(18))
def test_random_problems(seed):
    rng = np.random.default_rng(seed)
    family = (binomial(), poisson(), gaussian())[seed % 3]
    widths, fixed = rng.choice([1, 1, 1, 2, 3], 7).tolist(), int(rng.integers(3))
    x = columns(rng, 90, sum(widths) + 1)
    y = response(rng, family, x)
    if seed % 2:
        x[:, -1] = x[:, 2] - 2 * x[:, 4]
        x[:, 5] = (x[:, 3], 0, 1)[rng.integers(3)]
    x = np.delete(x, range(fixed, 2), axis=1)
    weights = rng.integers(0, 3, 90).astype(float) if seed % 4 > 1 else None
    problem = problem_of(family, y, weights, rng.normal(0, 0.3, 90))
    check(problem, x, fixed, widths, int(rng.integers(1, 5)), int(rng.integers(2, 8)))


def test_counts_of_successes_and_failures():
    rng = np.random.default_rng(2)
    x, trials = columns(rng, 40, 6), rng.integers(0, 9, 40)
    successes = rng.binomial(trials, 1 / (1 + np.exp(-x[:, 2])))
    check(problem_of(binomial(), np.column_stack([successes, trials - successes])), x, 1, [1] * 6, 3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["complete", "rare level", "few rows", "outlier"])
def test_separation_prunes_nothing_better(kind, seed):
    rng = np.random.default_rng(seed)
    x = columns(rng, 16 if kind == "few rows" else 60, 6)
    y = x[:, 1] - x[:, 4] > (0 if kind == "complete" else rng.logistic(size=len(x)))
    if kind == "rare level":
        x[:, 3] = y & (rng.random(len(x)) < 0.2)
    if kind == "outlier":
        x[y.argmax(), 1] = 1e4
    check(problem_of(binomial(), y), x, 1, [1] * 6, 2)


@pytest.mark.parametrize("seed", range(4))
def test_deviances_are_those_of_glm_where_it_stops_short_or_fails(seed):
    rng = np.random.default_rng(seed)
    x = columns(rng, 25, 5)
    check(problem_of(poisson("identity"), rng.poisson(np.exp(0.5 + 0.5 * x[:, 1]))), x, 1, [1] * 5, 2)


def test_complete_separation_among_many_groups_is_quick():
    x = columns(np.random.default_rng(10), 200, 20)
    found = grouped_subsets(problem_of(binomial(), x[:, 3] + x[:, 8] > 0), x, 1, [1] * 20, 1, 20)
    assert found[2, 2][0].members == (2, 7)
    assert all(found[count, count][0].loss < 0.1 for count in range(2, 21))


def test_unfinished_fits_prune_nothing_better():
    rng = np.random.default_rng(3)
    x = columns(rng, 80, 6)
    problem = problem_of(binomial(), x[:, 1] + x[:, 2] > rng.logistic(size=80))
    hasty = GlmProblem(problem.family, problem.response, problem.offset, Control(maxit=1))
    found, expected = (grouped_subsets(each, x, 1, [1] * 6, 2, 6) for each in (hasty, problem))
    for size, subsets in expected.items():
        assert [subset.members for subset in found[size]] == [subset.members for subset in subsets]


@pytest.mark.parametrize("family", [binomial(), gaussian()], ids=["binomial", "gaussian"])
def test_ties_list_the_later_groups_first(family):
    rng = np.random.default_rng(4)
    x = columns(rng, 100, 6)
    x[:, 4] = x[:, 6] = x[:, 2]
    found = check(problem_of(family, 2 * x[:, 2] > rng.logistic(size=100)), x, 1, [1] * 6, 2)
    assert [subset.members for subset in found[1, 1]] == [(5,), (3,)]


@pytest.mark.parametrize("most", [0, 2, 7])
def test_more_columns_than_rows(most):
    rng = np.random.default_rng(5)
    check(problem_of(gaussian(), rng.standard_normal(6)), columns(rng, 6, 7), 1, [1] * 7, 2, most)


def test_no_groups():
    check(problem_of(poisson(), [1, 2, 4]), np.ones((3, 1)), 1, [], 2)
    check(problem_of(poisson(), [1, 2, 4]), np.ones((3, 0)), 0, [], 2)


@pytest.mark.parametrize("separated", [False, True])
def test_most_models_are_never_fitted(monkeypatch, separated):
    rng = np.random.default_rng(6)
    x = columns(rng, 300, 14)
    y = x[:, 1] - x[:, 5] + x[:, 9] > rng.logistic(size=300)
    if separated:
        x[:, 3] = y & (rng.random(300) < 0.1)
    calls, fit = [], group_fits.ConvexFits.fit
    monkeypatch.setattr(group_fits.ConvexFits, "fit", lambda *arguments: calls.append(1) or fit(*arguments))
    grouped_subsets(problem_of(binomial(), y), x, 1, [1] * 14, 1, 14)
    assert 14 < len(calls) < 2**14 / 20


def test_a_model_that_cannot_be_fitted_is_ranked_last():
    rng = np.random.default_rng(7)
    with pytest.warns(FitWarning, match="1 of the models could not be fitted"):
        found = grouped_subsets(problem_of(Gamma(), rng.gamma(30, size=20)), 1 + rng.random((20, 2)), 0, [1, 1], 1, 2)
    assert found[0, 0][0].loss == math.inf > found[1, 1][0].loss


def test_fits_that_serve_only_as_bounds_are_silent():
    rng = np.random.default_rng(8)
    x = columns(rng, 60, 5)
    with warnings.catch_warnings(action="error"):
        grouped_subsets(problem_of(binomial(), x[:, 1:] @ [1, -1, 1, -1, 1] > 0), x, 1, [1] * 5, 1, 2)


def test_hopeless_searches_are_refused():
    rng = np.random.default_rng(9)
    x, y = columns(rng, 300, 200), rng.random(300) < 0.5
    with pytest.raises(RStepError, match=r"70 predictors would take about .*nvmax.*really_big=True"):
        grouped_subsets(problem_of(binomial(), y), x[:, :71], 1, [1] * 70, 1, 70)
    with pytest.raises(RStepError, match="cauchit link must fit every one"):
        grouped_subsets(problem_of(binomial("cauchit"), y), x[:, :41], 1, [1] * 40, 1, 40)
    check(problem_of(binomial(), y), x, 1, [1] * 200, 3, 1)


def test_fractional_binomial_weights_are_ranked_by_likelihood():
    rng = np.random.default_rng(3)
    x = columns(rng, 60, 6)
    with pytest.warns(DataWarning, match="non-integer"):
        problem = problem_of(binomial(), response(rng, binomial(), x), rng.uniform(0.2, 1.6, 60))
    for (size, _), listed in grouped_subsets(problem, x, 1, [1] * 6, 2, 6).items():
        fits = {s: problem.fit(x[:, [0, *(i + 1 for i in s)]], True) for s in combinations(range(6), size)}
        assert [subset.members for subset in listed] == sorted(fits, key=lambda s: problem.aic(fits[s]))[:2]
    with pytest.raises(RStepError, match="weights or counts that are not whole"):
        grouped_subsets(problem, columns(rng, 60, 40), 1, [1] * 40, 1, 40)


@pytest.mark.parametrize("link", ["logit", "cauchit"])
def test_an_interrupt_stops_the_search(link, monkeypatch):
    rng = np.random.default_rng(4)
    x = columns(rng, 80, 8)
    problem, counts = problem_of(binomial(link), response(rng, binomial(), x)), []

    def update(self, work, models):
        counts.append(models)
        if len(counts) == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(Forecast, "update", update)
    with pytest.raises(KeyboardInterrupt):
        grouped_subsets(problem, x, 1, [1] * 8, 1, 8)
    assert len(counts) == 5
