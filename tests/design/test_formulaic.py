"""A fit's ModelSpec, and the formulas of formulaic and patsy."""

import gc
import pickle
import subprocess
import sys
import weakref

import formulaic
import numpy as np
import pandas as pd
import patsy
import pytest

import rstep
from rstep.errors import DataError, FormulaError

READERS = {"formulaic": formulaic.Formula, "patsy": patsy.ModelDesc.from_formula}
MATRICES = {"formulaic": formulaic.model_matrix, "patsy": patsy.dmatrices}
each_library = pytest.mark.parametrize("library", READERS)


@pytest.fixture
def d():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.uniform(1, 2, (60, 3)), [f"r{i}" for i in range(60)], ["y", "x", "z"])
    return frame.assign(g=random.choice(list("abc"), 60), h=random.choice(list("uv"), 60), flag=frame.z > 1.5)


@pytest.mark.parametrize("right", ["1", "0", "x", "g * poly(x, 2) + scale(z)", "g:h - 1", "ordered(g) * flag"])
def test_the_spec_gives_the_fitted_columns_on_a_few_rows(right, d):
    fit = rstep.lm(f"y ~ {right}", d)
    spec, expected = pickle.loads(pickle.dumps(fit.model_spec)), rstep.model_matrix(fit).iloc[[7, 2]]
    found = spec.get_model_matrix(d.iloc[[7, 2], 1:])
    assert type(spec) is formulaic.ModelSpec
    assert list(found.columns) == list(spec.column_names) == list(expected.columns)
    assert list(found.index) == ["r7", "r2"]
    np.testing.assert_allclose(found, expected, atol=1e-13)


def test_the_spec_drops_or_keeps_missing_rows_and_refuses_new_levels(d):
    spec = rstep.lm("y ~ log(x) + g", d).model_spec
    new = pd.DataFrame({"x": [1, np.nan, 1], "g": ["b", "a", None]}, [5, 5, 6])
    assert spec.get_model_matrix(new).to_numpy().tolist() == [[1, 0, 1, 0]]
    kept = spec.get_model_matrix(new, na_action="ignore", output="numpy")
    np.testing.assert_array_equal(kept, [[1, 0, 1, 0], [1, np.nan, 0, 0], [1, 0, np.nan, np.nan]])
    assert spec.required_variables == {"x", "g"}
    assert list(spec.subset("g - 1").get_model_matrix(new[["g"]]).columns) == ["gb", "gc"]
    with pytest.raises(DataError, match="new level"):
        spec.get_model_matrix(new.assign(g="q"))


def test_without_its_structure_the_spec_has_formulaics_names(d):
    found = rstep.lm("y ~ x * z", d).model_spec.update(structure=None).get_model_matrix(d)
    assert found.columns.is_unique
    np.testing.assert_allclose(found.iloc[:, -1], d.x * d.z)


def test_a_matrix_with_interactions_is_freed_at_once(d):
    design = rstep.lm("y ~ x * g", d).design
    gc.disable()
    try:
        matrix = weakref.ref(design.matrix())
        assert matrix() is None
    finally:
        gc.enable()


def test_names_may_repeat_or_look_like_code(d):
    d = d.assign(gb=d.x, **{"1/0": d.z, "1": d.x**2, "Intercept": d.h})
    fit = rstep.lm("y ~ g + gb + `1/0`:`1` + Intercept", d)
    found = fit.model_spec.get_model_matrix(d)
    assert list(found.columns) == ["(Intercept)", "gb", "gc", "gb", "Interceptv", "`1/0`:`1`"]
    np.testing.assert_allclose(found.to_numpy().T[1:], [d.g == "b", d.g == "c", d.x, d.h == "v", d.z * d.x**2])
    assert rstep.lm(formulaic.Formula("y ~ `1/0`"), d).formula == "y ~ `1/0`"


def test_a_numeric_model_does_not_load_formulaic():
    code = "import sys, rstep as r; r.step(r.lm('mpg ~ .', r.data('mtcars'))); assert 'formulaic' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@each_library
@pytest.mark.parametrize(
    "right",
    [
        "(x + z + g)**2 - x:z",
        "np.log(x) + I(z**2) + center(z)",
        "0 + g / x",
        "g:h",
        "g:h + g:x + x",
        "x * flag",
        "C(g, levels=['c', 'a', 'b']) + bs(x, df=4)",
        "standardize(x, ddof=1)",
    ],
)
def test_a_formula_object_means_what_it_does_in_its_library(library, right, d):
    y, x = map(np.asarray, MATRICES[library](f"y ~ {right}", d))
    fit = rstep.lm(READERS[library](f"y ~ {right}"), d)
    np.testing.assert_allclose(fit.fitted_values, (x @ np.linalg.lstsq(x, y)[0]).ravel())


def test_a_reference_level_and_the_callers_function(d):
    def twice(values):
        return 2 * values

    fit = rstep.lm(READERS["patsy"]("y ~ C(g, Treatment('b')) + twice(x)"), d)
    assert fit.formula == 'y ~ relevel(factor(g), ref = "b") + twice(x)'


@each_library
def test_a_formula_object_is_taken_wherever_a_formula_is(library, d):
    def results(read):
        small, full = rstep.lm(read("y ~ x"), d), read("y ~ x + z + g")
        return [
            rstep.step(small, read("~ x + z + g"), k=0, trace=0),
            rstep.step(small, {"lower": read("~ x"), "upper": full}, k=0, trace=0),
            rstep.add1(small, full),
            rstep.drop1(rstep.update(small, full), read("~ z")),
            rstep.glm(full, data=d),
            rstep.summary(rstep.regsubsets(full, d)),
            rstep.bestglm(read("y ~ x + z"), data=d),
            rstep.glmnet(full, d),
            rstep.model_matrix(full, d),
        ]

    assert list(map(str, results(READERS[library]))) == list(map(str, results(str)))


@pytest.mark.parametrize(
    ("library", "right", "message"),
    [
        ("patsy", "x:z + x:g", "different columns"),
        ("formulaic", "x:flag", "different columns"),
        ("formulaic", "flag - 1", "different columns"),
        ("patsy", "C(g, Sum)", "contrasts="),
        ("patsy", "scale(x)", "ddof=1"),
        ("patsy", "cr(x, 3)", "no function like"),
        ("patsy", "I(x ^ 2)", "nothing like"),
        ("formulaic", "x.clip(0)", "nothing like"),
        ("formulaic", "2:x", "no constant"),
        ("formulaic", "x | z", "several parts"),
    ],
)
def test_what_r_would_read_otherwise_is_refused(library, right, message, d):
    described = READERS[library](f"y ~ {right}")
    with pytest.raises(FormulaError, match=message):
        rstep.lm(described, d)
    with pytest.raises(FormulaError, match=message):
        rstep.update(rstep.lm("y ~ 1", d), described, env={})
