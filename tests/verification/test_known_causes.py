"""Numbers of R's that are rounding error or have no optimum behind them, from records/no_optimum.ref."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rstep import lm, verify, verify_script
from rstep.verification.values.cells import Tolerance
from rstep.verification.values.comparing import ValueComparison
from rstep.verification.values.sketch import sketch_of
from rstep.verification.values.value import Value

pytestmark = [pytest.mark.filterwarnings("ignore::rstep.RStepWarning"), pytest.mark.usefixtures("rstep_command")]
START = """import numpy as np, pandas as pd
from rstep import *
cars = data("mtcars")
print(summary(lm("v ~ u", pd.DataFrame({"u": np.arange(1, 21) / 7}).eval("v = 3 * u"))))
"""
COUNTS = 'pd.DataFrame({"y": [0, 0, 0, 1, 9, 2, 14, 3, 0, 7], "g": list("aaabbbbbbb")})'


def report_on(code):
    Path("port.py").write_text(START + code, "utf-8")
    return verify_script("port.py", "no_optimum.ref", values=True, partial=True)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            'lasso = glmnet(cars[["wt"]].assign(straight=cars.vs, bent=1 - cars.vs), cars.mpg, '
            "lambda_=np.arange(10, 0, -1) / 10)",
            "‘bent’ repeats ‘straight’",
        ),
        (f'separated = glm_nb("y ~ g", {COUNTS}, epsilon=1e-12)', "the data are separated"),
        ('endless = coxph("Surv(time, status) ~ t", data("veteran").eval("t = time"))', "coxph ran out of iterations"),
    ],
)
def test_the_difference_stands_and_its_cause_is_named(code, cause):
    report = report_on(code)
    assert not report and report.difference.cause.startswith(cause), report


@pytest.mark.parametrize(
    "code",
    [
        'lasso = glmnet(cars[["wt", "vs", "am"]], cars.mpg, lambda_=np.arange(10, 0, -1) / 10)',
        f'separated = glm_nb("y ~ g", {COUNTS}.eval("y = 3 * y + 1"))',
        'endless = coxph("Surv(time, status) ~ t", data("veteran").eval("t = age"))',
    ],
)
def test_a_wrong_fit_is_given_no_such_cause(code):
    report = report_on(code)
    assert not report and report.difference.cause is None, report


def test_an_infinite_theta_agrees_with_the_large_one_at_which_r_stopped():
    report = report_on('even = glm_nb("y ~ 1", pd.DataFrame({"y": [3, 4] * 3}))')
    assert report and "R's stopping error" in str(report), report


@pytest.mark.parametrize(
    ("response", "agrees"),
    [("3 * u", True), ("u + 2 * u", True), ("3.01 * u", False), ("3 * u + 1e-6", False), ("3 * u + u**2 / 1e9", False)],
)
def test_a_perfect_fit_is_judged_by_its_estimates(response, agrees):
    line = pd.DataFrame({"u": np.arange(1, 21) / 7}).eval(f"v = {response}")
    assert bool(verify(lm("v ~ u", line).summary(), "no_optimum.ref")) is agrees


@pytest.mark.parametrize("stored", [np.copy, sketch_of])
@pytest.mark.parametrize(("factor", "is_named"), [(-1, True), (-2, False)])
def test_a_component_of_the_other_sign_is_named(stored, factor, is_named):
    scores = np.random.default_rng(1).normal(size=(600, 2))
    theirs = Value("number", shape=scores.shape, cells=stored(scores.ravel("F")), labels=(None, None))
    mismatch = ValueComparison(Tolerance(), False).first_mismatch(scores * [1, factor], theirs, "fit$scores")
    assert ("other sign" in (mismatch.cause or "")) is is_named
