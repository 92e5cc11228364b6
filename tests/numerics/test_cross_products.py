"""An answer from cross-products is either withheld or right, as exact fractions show."""

from fractions import Fraction

import numpy as np
import pytest

from rstep.numerics.cross_products import CrossProducts
from rstep.numerics.least_squares import decompose
from rstep.numerics.rows import Rows

STARTS, WIDTHS = np.array([4, 5, 6, 8, 4, 9]), np.array([1, 1, 2, 3, 7, 0])
BASE = [0, 1, 2, 3]


def exact_rss(rows, columns):
    matrix = np.vectorize(Fraction)(np.column_stack([rows.x[:, columns], rows.y]))
    products = matrix.T @ (matrix * np.vectorize(Fraction)(rows.weights)[:, None])
    for _ in columns:
        products = products[1:, 1:] - np.outer(products[1:, 0], products[0, 1:]) / products[0, 0]
    return float(products[0, 0])


def problem(seed, hardness):
    """Some columns, and the response, are made of others up to a noise as small as 10^-hardness."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(30, 12))
    for column in random.choice(np.arange(2, 12), 3):
        others = x[:, random.choice(np.arange(1, column), 2)] @ random.normal(size=2)
        x[:, column] = others + x[:, column] * 10 ** -random.uniform(0, hardness)
    x = (x + random.normal(size=12)) * 10 ** random.uniform(-3, 3, 12)
    intercept = bool(seed % 3)
    x[:, 0] = 1 if intercept else x[:, 0]
    return Rows(x[:, :-1], x[:, -1], random.choice([0, 0.5, 1, 2, 3, 4], 30), intercept)


def answers(rows):
    """The base's own solution or None, and the gains, which go by QR's solution if there is none."""
    products = CrossProducts(*rows.centred())
    own = products.solution(BASE, rows.intercept, 1e-7)
    base = own or decompose(rows.factor()[:, [*BASE, -1]], len(BASE))
    return own, products.gains(base, BASE, STARTS, WIDTHS, 1e-7)


@pytest.mark.parametrize("seed", range(60))
def test_what_is_answered_has_twelve_digits(seed):
    rows = problem(seed, hardness=8)
    (own, gains), rss = answers(rows), exact_rss(rows, BASE)
    assert np.isnan(gains[-1])
    assert own is None or own.rss == pytest.approx(rss, rel=1e-12, abs=0)
    for start, width, gain in zip(STARTS, WIDTHS, gains, strict=True):
        if own is not None and not np.isnan(gain):
            expected = exact_rss(rows, [*BASE, *range(start, start + width)])
            assert own.rss - gain == pytest.approx(expected, rel=1e-12, abs=0)


def test_easy_problems_are_answered_and_hard_ones_withheld():
    def share_answered(hardness):
        found = [answers(problem(seed, hardness)) for seed in range(60)]
        return np.mean([own is not None for own, _ in found]), np.mean([np.isfinite(gains[:-1]) for _, gains in found])

    assert min(share_answered(0)) > 0.8
    assert max(share_answered(16)) < 0.7


@pytest.mark.parametrize("scale", [1e-150, 1e-160, 1e-170])
def test_squares_that_underflow_are_withheld(scale):
    rows = problem(1, hardness=0)
    rows.x[:, [2, 4]] *= scale
    own, gains = answers(rows)
    assert own is None and np.isnan(gains[0])


def test_a_column_that_is_nearly_constant_is_left_to_the_rank_rule():
    rows = problem(1, hardness=0)
    rows.x[:, 4] += 1e8 * rows.x[:, 4].std()
    assert np.isnan(answers(rows)[1][:2]).tolist() == [True, False]
    assert CrossProducts(*rows.centred()).solution([0, 4], True, 1e-7) is None
