"""The loop over resamples."""

import numpy as np
import pytest

from rstep.errors import DataError, FitWarning
from rstep.resampling.engine import Resample, run_resamples

RESAMPLES = [Resample(f"Fold{i + 1}", np.delete(np.arange(3), i), np.array([i])) for i in range(3)]


def needs_second_row(training, held_out):
    if 1 in held_out:
        raise DataError("too few rows")
    return int(training.sum())


def test_a_resample_that_fails_is_named():
    outcomes = run_resamples(needs_second_row, RESAMPLES)
    assert [(resample.name, value) for resample, value in outcomes.done] == [("Fold1", 3), ("Fold3", 1)]
    with pytest.warns(FitWarning, match="1 of 3 resamples failed.*Fold2.*too few rows"):
        outcomes.warn_of_failures()
    with pytest.raises(DataError, match="Fold2 failed: too few rows"):
        run_resamples(needs_second_row, RESAMPLES, strict=True)
    with pytest.raises(ZeroDivisionError) as caught:
        run_resamples(lambda training, held_out: 1 / (int(held_out[0]) - 2), RESAMPLES)
    assert caught.value.__notes__ == ["This happened in Fold3."]
