"""What lmtest's comparisons refuse. Their numbers are in tests_r_reference/ports/nested_tests.R."""

import numpy as np
import pytest

from rstep import RStepError, lm, lrtest, waldtest
from rstep import base as R

CARS = R.data("mtcars")


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (lambda fit: lrtest(fit, lm("mpg ~ wt", CARS[1:])), "same rows"),
        (lambda fit: lrtest(fit, lm("qsec ~ wt", CARS)), "different responses"),
        (lambda fit: lrtest(fit, "drat"), "no term 'drat'"),
        (lambda fit: waldtest(fit, ". ~ drat"), "not nested"),
        (lambda fit: waldtest(fit, "hp", vcov=np.eye(2)), "each of the 3 coefficients"),
        (lambda fit: waldtest(fit, "hp", "wt", vcov=np.eye(3)), "give a function"),
    ],
)
def test_models_that_cannot_be_compared_are_refused(test, message):
    with pytest.raises(RStepError, match=message):
        test(lm("mpg ~ wt + hp", CARS))
