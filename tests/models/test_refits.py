"""What a refit or a scope makes of variables that have changed since the fit."""

import dask.dataframe as dd
import numpy as np
import pytest
from numpy.testing import assert_allclose

from rstep import DataError, DataWarning, RDifferenceWarning, add1, coef, drop1, lm, options, step, summary, update

power = 3


def test_a_fits_own_results_never_change(mtcars):
    extra, weights = np.sin(np.arange(32)), np.arange(1.0, 33)
    fit = lm("mpg ~ wt + drat + extra", mtcars, weights=weights)
    chosen = repr(step(fit, trace=0))

    def results():
        return [repr(result) for result in (summary(fit), drop1(fit), fit.predict(), fit.model)]

    before = results()
    mtcars.loc[:, ["wt", "hp"]] = 1
    extra[:] = weights[:] = fit.weights[:] = 0
    response = fit.y
    response.iloc[:] = 0
    assert results() == before
    with pytest.warns(RDifferenceWarning, match="‘extra’, ‘weights’, ‘wt’ has changed since"):
        assert repr(step(fit, trace=0)) == chosen


def test_a_new_term_reads_todays_value(mtcars):
    z = mtcars.qsec.to_numpy()
    fit = step(lm("mpg ~ wt", mtcars), "~ . + z", k=20, trace=0)
    z = mtcars.hp.to_numpy()  # noqa: F841
    assert_allclose(add1(fit, "~ . + z").RSS, add1(fit, "~ . + hp").RSS)
    assert_allclose(coef(update(fit, "~ . + z")), coef(update(fit, "~ . + hp")))
    assert_allclose(coef(step(fit, "~ . + z", trace=0)), coef(update(fit, "~ . + hp")))


@pytest.mark.parametrize("held", [lambda d: d, lambda d: dict(d), lambda d: dd.from_pandas(d, 2)])
def test_a_frame_that_was_changed_in_place_is_followed(mtcars, held):
    cars = held(mtcars.reset_index(drop=True))
    fit = lm("mpg ~ wt", cars)
    cars["hp"], cars["ratio"] = cars["hp"] ** 0.5, cars["disp"] / cars["cyl"]
    fresh = lm("mpg ~ wt", cars)
    assert_allclose(coef(update(fit, "~ . + hp + ratio")), coef(lm("mpg ~ wt + hp + ratio", cars)))
    assert repr(add1(fit, "~ . + hp + ratio")) == repr(add1(fresh, "~ . + hp + ratio"))
    assert repr(step(fit, "~ . + hp + ratio", trace=0)) == repr(step(fresh, "~ . + hp + ratio", trace=0))


def test_a_new_column_is_never_paired_with_the_old_order_of_rows(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    expected = add1(fit, "~ . + hp").RSS
    mtcars[:] = mtcars.sort_values("qsec").set_axis(mtcars.index)
    mtcars["power"] = mtcars.hp
    with pytest.warns(DataWarning, match="first fitted again"):
        assert_allclose(add1(fit, "~ . + power").RSS, expected)


def test_update_follows_arguments_that_were_changed_in_place(mtcars):
    w = np.ones(32)
    fits = lm("mpg ~ wt", mtcars, weights=w), lm("mpg ~ wt", mtcars, weights=mtcars.carb)
    w[:] = mtcars["carb"] = mtcars.hp
    for fit in fits:
        assert_allclose(coef(update(fit)), coef(lm("mpg ~ wt", mtcars, weights="hp")))


def test_update_follows_todays_options(mtcars):
    fit = lm("mpg ~ factor(cyl)", mtcars)
    options(contrasts=("contr.sum", "contr.poly"))
    assert list(coef(update(fit)).index[1:]) == ["factor(cyl)1", "factor(cyl)2"]
    assert list(coef(fit).index[1:]) == ["factor(cyl)6", "factor(cyl)8"]


def test_another_frame_under_the_same_name_is_not_taken(mtcars):
    cars = mtcars.copy()
    fit = lm("mpg ~ wt", cars)
    cars = cars.assign(ratio=cars.hp / cars.cyl)
    assert update(fit, "~ . + hp").nobs == 32
    with pytest.raises(DataError, match=r"update\(fit, data=cars\)"):
        add1(fit, "~ . + ratio")
    cars = cars[cars.cyl > 4]
    for refit in (update, lambda fit, scope: step(fit, scope, trace=0)):
        with pytest.warns(RDifferenceWarning, match="‘cars’ now holds other data"):
            assert refit(fit, "~ . + hp").nobs == 32
    assert update(fit, data=cars).nobs == 21


def test_old_terms_keep_their_values_unless_a_new_term_shares_the_name(mtcars):
    degree = 1
    fit = lm("mpg ~ poly(wt, degree)", mtcars)
    degree = 3
    with pytest.warns(RDifferenceWarning, match="‘degree’ now has another value"):
        assert update(fit, "~ . + hp").rank == 3
    assert update(fit, "~ poly(wt, degree)").rank == degree + 1
    assert update(fit, "~ . + poly(hp, degree)").rank == 2 * degree + 1


def test_a_global_does_not_reach_the_terms_of_a_fit_made_in_a_function(mtcars):
    def fitted(power):
        return lm("mpg ~ I(wt^power)", mtcars)

    assert_allclose(coef(update(fitted(1), "~ . + I(hp^power)")), coef(lm("mpg ~ wt + hp", mtcars)))
