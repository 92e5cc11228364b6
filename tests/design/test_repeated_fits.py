"""What is kept from one fit of a formula to the next must never show in a result."""

import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from rstep import DataWarning, coef, data, formula, lm, model_matrix, options, step


@pytest.fixture
def cars():
    return data("mtcars")[["mpg", "wt", "hp", "qsec"]].copy()


def test_a_dot_follows_the_columns_of_each_frame(cars):
    for names in (["wt", "hp"], ["hp", "wt"], ["qsec"], ["wt", "hp"]):
        assert list(coef(lm("mpg ~ .", cars[["mpg", *names]])).index[1:]) == names


def test_the_same_formula_follows_changed_data_and_variables(cars):
    for power in (1, 2, 1):
        cars.loc[cars.index[0], "wt"] += 1
        expected = np.polyfit(cars["wt"] ** power, cars["mpg"], 1)[::-1]
        np.testing.assert_allclose(coef(lm("mpg ~ I(wt^power)", cars)), expected)


def test_a_column_may_become_a_factor_between_fits(cars):
    cars["g"] = [1.0, 2.0] * 16
    assert coef(lm("mpg ~ g", cars)).index[1] == "g"
    cars["g"] = ["a", "b"] * 16
    assert coef(lm("mpg ~ g", cars)).index[1] == "gb"


def test_labels_follow_the_option_that_spells_their_constants(cars):
    for scipen, label in ((0, "I(wt * 1e+05)"), (10, "I(wt * 100000)"), (0, "I(wt * 1e+05)")):
        options(scipen=scipen)
        fit = lm("mpg ~ I(wt * 100000)", cars)
        assert (coef(fit).index[1], fit.formula) == (label, f"mpg ~ {label}")


def test_variables_handed_over_with_one_formula_do_not_reach_the_next(cars):
    formula("mpg ~ wt + z", env={"z": np.arange(32.0)})
    with pytest.raises(ValueError, match="‘z’ not found"):
        lm("mpg ~ wt + z", cars)


def test_a_warning_about_the_formula_comes_with_every_fit(cars):
    for _ in range(2):
        with pytest.warns(DataWarning, match="is just wt"):
            lm("mpg ~ wt^2", cars)


def test_changing_the_labels_of_one_result_leaves_the_next_alone(cars):
    for labels in (coef(lm("mpg ~ wt", cars)).index, model_matrix("~ wt", cars).columns):
        labels.name = "changed"
        with suppress(ValueError):  # Later versions of pandas forbid it.
            labels.array[1] = "changed"
    later = coef(lm("mpg ~ wt", cars)).index
    assert (list(later), later.name) == (["(Intercept)", "wt"], None)


def test_the_tables_of_a_search_are_saved_before_anyone_has_asked_for_them(cars):
    saved = pickle.loads(pickle.dumps(step(lm("mpg ~ .", cars), trace=0)))
    fresh = step(lm("mpg ~ .", cars), trace=0)
    assert str(saved.anova) == str(fresh.anova)
    pd.testing.assert_frame_equal(saved.path, fresh.path)
