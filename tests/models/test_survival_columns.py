"""Survival times that a frame holds in one column."""

import pickle

import pytest

from rstep import RStepError, Surv, coef, coxph, data, update
from rstep import base as R


@pytest.fixture
def cars():
    frame = data("mtcars")
    frame["y"] = R.as_column(Surv(frame["qsec"], frame["am"]), frame)
    return frame


def test_a_saved_fit_can_be_refitted_on_the_column(cars):
    saved = pickle.loads(pickle.dumps(coxph("y ~ wt", cars)))
    expected = coef(coxph("Surv(qsec, am) ~ wt + hp", cars))
    assert list(coef(update(saved, ". ~ . + hp"))) == pytest.approx(list(expected))


def test_a_function_of_vectors_refuses_the_column(cars):
    with pytest.raises(RStepError, match="column of survival times"):
        R.mean(cars["y"])
