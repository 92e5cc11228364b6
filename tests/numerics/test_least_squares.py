import numpy as np
import pytest

from rstep.numerics.least_squares import decompose
from rstep.numerics.neighbours import after_adds, after_drops
from rstep.numerics.rows import Rows


def brute_force(x, y):
    coefficients, _, rank, _ = np.linalg.lstsq(x, y, rcond=1e-10)
    return np.sum((y - x @ coefficients) ** 2), rank


def with_dependencies(rng, count, width):
    x = rng.normal(size=(count, width))
    x[:, 0] = 1
    for column in rng.choice(np.arange(3, width), width // 4, replace=False):
        x[:, column] = x[:, rng.choice(column, 2)] @ rng.integers(-2, 3, 2)
    return x, rng.normal(size=count)


@pytest.mark.parametrize(("count", "width"), [(3000, 40), (12, 30), (31, 30), (400, 150)])
def test_the_factor_has_the_weighted_cross_products(count, width):
    rng = np.random.default_rng(count)
    x, y = with_dependencies(rng, count, width)
    weights = rng.integers(0, 4, count).astype(float)
    factor, both = Rows(x, y, weights, intercept=True).factor(), np.column_stack([x, y])
    np.testing.assert_allclose(factor.T @ factor, both.T @ (both * weights[:, None]), atol=1e-8)
    assert not np.tril(factor, -1).any()


@pytest.mark.parametrize(("count", "width"), [(60, 12), (10, 20), (300, 150), (100, 200)])
def test_a_column_is_aliased_when_those_on_its_left_span_it(count, width):
    x, y = with_dependencies(np.random.default_rng(width), count, width)
    solution = decompose(Rows(x, y, intercept=True).factor(), width)
    ranks = [0, *(np.linalg.matrix_rank(x[:, : j + 1]) for j in range(width))]
    assert solution.kept.tolist() == np.flatnonzero(np.diff(ranks)).tolist()
    assert np.sum((y - x @ solution.coefficients(aliased=0)) ** 2) == pytest.approx(brute_force(x, y)[0], abs=1e-12)


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_the_rank_rule_ignores_units(scale):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20, 3)) * scale
    x[:, 2] = x[:, 0] + x[:, 1]
    assert decompose(Rows(x, rng.normal(size=20)).factor(), 3).kept.tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(40))
def test_neighbours_equal_refits(seed):
    rng = np.random.default_rng(seed)
    x, y = with_dependencies(rng, rng.choice([9, 14, 50]), 16)
    base = decompose(Rows(x, y, intercept=True).factor(), 9)
    drops = [range(1, 2), range(2, 5), range(5, 5), range(5, 6), range(6, 9)]
    adds = [range(9, 10), range(10, 13), range(13, 13), range(13, 14), range(14, 16)]
    expected = [brute_force(np.delete(x[:, :9], group, axis=1), y) for group in drops]
    np.testing.assert_allclose(np.transpose(after_drops(base, drops, 1e-7)), expected, atol=1e-9)
    expected = [brute_force(x[:, [*range(9), *group]], y) for group in adds]
    np.testing.assert_allclose(np.transpose(after_adds(base, adds, [9, 2, 5, 1, 6], 1e-7)), expected, atol=1e-9)


@pytest.mark.parametrize(("degree", "noise", "digits"), [(2, 0, 13), (5, 0, 9), (5, 1e4, 8)])
def test_polynomial_coefficients_are_accurate(degree, noise, digits):
    """Differences of one order more than the degree are orthogonal to every column, so the answer is exactly ones."""
    x = np.arange(21.0)[:, None] ** np.arange(degree + 1)
    residuals = np.diff(np.eye(21), degree + 1, axis=0)[::3].sum(axis=0) * noise
    found = decompose(Rows(x, x.sum(axis=1) + residuals, intercept=True).factor(), degree + 1).coefficients()
    np.testing.assert_allclose(found, 1, rtol=10.0**-digits)
