"""The quick routes of base's operators, mathematics and summaries give the very results of the general ones."""

import itertools
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import rstep.base as R
from rstep.base.core import descriptive, maths, operators, pasting
from rstep.base.stats import distributions
from rstep.number_format import round_decimals
from rstep.numerics.exact_sum import ExactSum
from rstep.vectors import values

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
RANDOM = np.random.default_rng(5)
ARRAYS = [
    RANDOM.normal(size=4),
    np.array([0.0, -0.0, np.inf, -2]),
    np.array([1, np.nan, R.NA, 3]),
    np.array([3, 0, -2, 2**31 - 1]),
    np.array([10**17 + 1, 0, 1, 2]),
    np.array([True, False, True, True]),
    np.array([0.5, 2]),
]
COLUMNS = [
    pd.Series(ARRAYS[place], [7, 8, 9, 4], name=name) for place, name in [(0, "a"), (2, "b"), (5, "c"), (0, None)]
]
VALUES = [2, 0, -1.5, -3, np.float64(0.25), R.NA, np.inf, True, np.int64(3), *ARRAYS, *COLUMNS]


def essence(x):
    cells = np.asarray(x)
    labels = (x.name, list(x.index)) if isinstance(x, pd.Series) else None
    return type(x), str(getattr(x, "dtype", "")), labels, str(x) if cells.dtype == object else cells.tobytes()


def agree(monkeypatch, module, function, calls):
    quick = [essence(function(*arguments)) for arguments in calls]
    for name in ("bare_array", "bare_double"):
        monkeypatch.setattr(module, name, lambda _: None, raising=False)
    for arguments, found in zip(calls, quick, strict=True):
        assert found == essence(function(*arguments)), arguments


@pytest.mark.parametrize("name", "plus minus times divide power modulo int_divide eq ne lt le gt ge and_ or_".split())  # noqa: SIM905
def test_operators(name, monkeypatch):
    agree(monkeypatch, operators, getattr(R, name), list(itertools.product(VALUES, repeat=2)))


@pytest.mark.parametrize("name", ["log", "sqrt", "exp", "abs", "floor", "sign", "gamma", "round", "not_", "negate"])
def test_mathematics(name, monkeypatch):
    agree(monkeypatch, operators if name in ("not_", "negate") else maths, getattr(R, name), [(x,) for x in VALUES])


@pytest.mark.parametrize("na_rm", [False, True])
@pytest.mark.parametrize("name", ["sum", "mean", "median", "sd", "min", "max"])
def test_summaries(name, na_rm, monkeypatch):
    agree(monkeypatch, descriptive, lambda x: getattr(R, name)(x, na_rm=na_rm), [(x,) for x in VALUES])


@pytest.mark.parametrize("size", [3, 150, 151, 17_000])
@pytest.mark.parametrize("spread", [1, 30, 307])
def test_sums_are_exact(size, spread):
    random = np.random.default_rng(size)
    x = random.normal(size=size) * 10.0 ** random.integers(-spread - 15, spread, size)
    assert ExactSum.of(x).units == sum(map(Fraction, x.tolist())) * 2**1074


@pytest.mark.parametrize("digits", [-2, 1, 2, 7, 15, 20])
def test_rounding_of_arrays(digits):
    random = np.random.default_rng(2)
    x = np.append(np.arange(-500, 500) / 200, random.normal(size=999) * 10.0 ** random.integers(-9, 17, 999))
    assert R.round(x, digits).tobytes() == np.array([round_decimals(value, digits) for value in x]).tobytes()


def test_plain_text_sorts_as_the_collator_has_it():
    random, letters = np.random.default_rng(4), [chr(code) for code in range(32, 127)]
    words = ["".join(random.choice(pool, random.integers(5))) for pool in (letters, [*"aAbB _1"]) for _ in range(2000)]
    assert values.sorted_as_r(words) == sorted(words, key=values._collator().sort_key)


def test_pasting_each_different_row_once(monkeypatch):
    random = np.random.default_rng(6)
    numbers = random.choice([0.5, 1e5, np.nan, R.NA, -0.0], 3000)
    columns = [R.factor(random.choice(["a", "b", None], 3000)), numbers, "-", random.integers(99_999, 100_002, 3000)]
    quick = R.paste(*columns)
    monkeypatch.setattr(pasting, "_FEW_ROWS", np.inf)
    assert list(quick) == list(R.paste(*columns))


@pytest.mark.parametrize("name", ["pnorm", "qnorm", "plogis", "qlogis"])
def test_standard_distributions(name, monkeypatch):
    agree(monkeypatch, distributions, getattr(R, name), [(x,) for x in (*VALUES, np.linspace(0, 1, 41))])


def test_the_members_of_a_family_pickle_by_name():
    assert all(pickle.loads(pickle.dumps(function)) is function for function in (R.plus, R.sqrt, R.cumsum, R.mean))
