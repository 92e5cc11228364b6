import numpy as np
import pandas as pd
import pytest

from rstep import RStepError, rexp, rnorm, runif, sample, set_seed


def test_a_series_keeps_its_labels():
    values = pd.Series([10, 20, 30, 40], list("abcd"))
    set_seed(1)
    places = sample(4)
    set_seed(1)
    assert sample(values).equals(values.iloc[places - 1])


def test_a_sequence_of_one_number_stands_for_itself():
    assert list(sample([7])) == [7]


def test_numpys_stream_is_left_alone():
    before = np.random.get_state()[1].copy()
    set_seed(1)
    rnorm(3)
    assert (np.random.get_state()[1] == before).all()


def test_no_seed_starts_afresh():
    draws = set()
    for _ in range(2):
        set_seed(1)
        set_seed(None)
        draws.add(tuple(runif(3)))
    assert len(draws) == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda: set_seed("a"),
        lambda: set_seed(1, kind="Knuth-TAOCP"),
        lambda: sample(pd.DataFrame({"a": [1]})),
        lambda: sample(None),
        lambda: sample([], 1, True),
        lambda: sample(3, prob="abc"),
        lambda: rnorm("a"),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(RStepError):
        call()


@pytest.mark.parametrize(("n", "size"), [(400, 400), (70_000, 70_000), (9000, 5000), (10**6, 2000)])
def test_a_large_sample_is_the_one_that_a_loop_draws(n, size, monkeypatch):
    set_seed(n)
    in_arrays = [*sample(n, size), *runif(1)]
    monkeypatch.setattr("rstep.numerics.random._FEW", 10**9)
    set_seed(n)
    assert in_arrays == [*sample(n, size), *runif(1)]


def test_exponentials_are_the_same_together_and_one_by_one():
    set_seed(1)
    together = [*rexp(500), *runif(1)]
    set_seed(1)
    assert together == [*(rexp(1)[0] for _ in range(500)), *runif(1)]
