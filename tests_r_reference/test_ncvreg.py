"""outputs/ncvreg.json is the output of R's ncvreg 3.16.0. Each entry holds its call."""

import json

import numpy as np
import pytest

from rstep import cv_ncvreg
from tests_r_reference.harness import cases

ENTRIES = json.loads((cases.ROOT / "outputs" / "ncvreg.json").read_text(encoding="utf-8"))
DATA = {"gaussian": "crime", "binomial": "pima", "poisson": "quakes"}


@pytest.mark.parametrize("name", ENTRIES)
def test_path_and_cross_validation_are_those_of_r(name):
    (family, penalty), expected = name.split(), ENTRIES[name]
    exported = cases.load(cases.ROOT / "scripts" / "penalised.R").data
    x, y = (cases.to_python(exported[f"{DATA[family]}_{part}"]) for part in "xy")
    fold = np.arange(len(x)) % 5 + 1
    cv = cv_ncvreg(x, y, family=family, penalty=penalty, nlambda=30, eps=1e-10, max_iter=10**7, fold=fold)
    assert (list(cv.fit.beta.index), cv.fit.gamma) == (expected["names"], expected["gamma"])
    np.testing.assert_allclose(cv.fit.lambda_, expected["lambda"], rtol=1e-8)
    np.testing.assert_allclose(cv.fit.beta, expected["beta"], rtol=1e-5, atol=1e-10)
    np.testing.assert_allclose(cv.cve, expected["cve"], rtol=1e-6)
    np.testing.assert_allclose(cv.cvse, expected["cvse"], rtol=1e-6)
    # In poisson SCAD the last lambdas give one fit, and their errors differ in the sixteenth digit only.
    tied = cv.lambda_[cv.cve <= cv.cve[cv.min] * (1 + 1e-14)]
    assert np.isclose(tied, expected["lambda_min"], rtol=1e-8).any()
