"""What the R loops in the references do not show: processes, other selections, failures and the plot."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from rstep import all_subsets, dredge, lm, plot, sample, set_seed, stability, step
from rstep.errors import DataWarning, FitWarning, RStepError


def test_processes_do_not_change_the_result(mtcars):
    fit, found = lm("mpg ~ wt + hp + qsec + drat", mtcars), []
    for jobs in (1, 2):
        set_seed(3)
        result = stability(lambda fit: step(fit, k=sample(6, 1)[0], trace=0), fit, B=8, n_jobs=jobs)
        found.append((repr(result), result.estimates.to_numpy().tolist(), sample(1000, 1)[0]))
    assert found[0] == found[1]


def test_any_selection_on_the_rows_and_weights_of_the_fit(mtcars):
    cars, weights = mtcars.assign(hp=mtcars.hp.where(mtcars.carb != 3)), mtcars.carb.to_numpy()
    fit, rows = lm("mpg ~ wt + hp + qsec", cars, weights=weights), np.random.default_rng(0).integers(1, 30, (6, 29))
    by_dredge = stability(dredge, fit, rank="BIC", resamples=rows)
    by_own = stability(lambda fit: all_subsets(fit).best["BIC"], fit, resamples=rows)
    assert by_dredge.estimates.to_numpy() == pytest.approx(by_own.estimates.to_numpy())
    direct = all_subsets(lm("mpg ~ wt + hp + qsec", cars.dropna().iloc[rows[0] - 1], weights="carb")).best["BIC"].coef()
    assert by_own.estimates.loc[1, direct.index].tolist() == pytest.approx(direct.tolist())
    ax = plot(by_own, ax=Figure().subplots())
    assert sorted(bar.get_width() for bar in ax.patches) == sorted(by_own.frequency)


def test_failed_resamples_and_lost_levels_are_reported(mtcars):
    fit = lm("mpg ~ wt + factor(cyl)", mtcars)
    fours, no_sixes = (np.resize(np.flatnonzero(rows) + 1, 32) for rows in (mtcars.cyl == 4, mtcars.cyl != 6))
    with (
        pytest.warns(FitWarning, match="1 of 3 .*Resample1"),
        pytest.warns(DataWarning, match="lack a level"),
    ):
        assert list(stability(step, fit, resamples=[fours, no_sixes, range(1, 33)]).estimates.index) == [2, 3]
    for call, message in [
        (lambda: stability(step, fit, resamples=[fours]), "failed on every resample"),
        (lambda: stability(step, fit, resamples=[range(32)]), "from 1 to 32"),
        (lambda: stability(step, fit, B=3, resamples=[fours]), "only one"),
        (lambda: stability(fit), "without calling it"),
        (lambda: stability(lambda fit: fit.formula, fit), "must return the chosen model"),
        (lambda: stability(step, "mpg ~ wt", mtcars), "fitted model"),
    ]:
        with pytest.raises(RStepError, match=message):
            call()
