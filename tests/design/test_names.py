"""A formula's names mean the variables that its writer sees."""

import functools
import inspect
import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rstep
from rstep import DataError, RStepError, add1, coef, formula, lm, reformulate, terms, update

MTCARS = rstep.data("mtcars")
FORMULA = "mpg ~ poly(wt, degree)"
degree = 1


def closure(degree):
    return lambda: lm(FORMULA, MTCARS).rank


def hidden(function):
    return lambda *arguments: function(*arguments)


@hidden
def decorated_closure(degree):
    return lambda: lm(FORMULA, MTCARS).rank


class Analysis:
    def closure(self, degree):
        def middle():
            return lambda: lm(FORMULA, MTCARS).rank

        return middle()


def in_a_pool(degree):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(lambda: lm(FORMULA, MTCARS).rank).result()


def by_another_call(degree, inner=None):
    return inner() if inner else lambda: lm(FORMULA, MTCARS).rank


def generator(degree):
    return (lm(FORMULA, MTCARS).rank for _ in "a")


@pytest.mark.parametrize(
    "call",
    [
        closure(3),
        decorated_closure(3),
        Analysis().closure(3),
        lambda: in_a_pool(3),
        lambda: by_another_call(2, by_another_call(3)),
        lambda: next(generator(3)),
    ],
)
def test_a_global_never_stands_in_for_an_enclosing_variable(call):
    with pytest.raises(DataError, match=r"‘degree’ may belong to an enclosing function.*env="):
        call()


def test_without_the_source_no_global_is_trusted_in_a_closure():
    scope = {"lm": lm, "m": MTCARS, "degree": 1}
    exec(f"def make(degree):\n    return lambda: lm({FORMULA!r}, m)\ncall = make(3)\ndel make", scope)
    with pytest.raises(DataError, match="env="):
        scope["call"]()


def test_a_closure_still_sees_globals_that_nothing_hides():
    def make(other):
        return lambda: lm(FORMULA, MTCARS).rank

    assert make(3)() == 2


def test_enclosing_functions_that_are_running_are_read():
    def outer(degree):
        def inner():
            return lm(FORMULA, MTCARS).rank

        return inner(), [lm(FORMULA, MTCARS).rank for _ in "a"], list(lm(FORMULA, MTCARS).rank for _ in "a")  # noqa: C400

    assert outer(3) == (4, [4], [4])


def test_comprehensions_show_their_variables_at_every_level(tmp_path):
    ranks = f"[lm({FORMULA!r}, m).rank for degree in (2, 3)]"
    nested = "[[lm('mpg ~ poly(wt, degree + more)', m).rank for more in (0,)][0] for degree in (2, 3)]"
    (tmp_path / "script.py").write_text(
        f"from rstep import *\nm, degree = data('mtcars'), 1\ntop, deep = {ranks}, {nested}\n"
        f"def f():\n    degree = 5\n    return {ranks}, {nested}, lm({FORMULA!r}, m).rank\n"
        f"def g():\n    return {ranks}, lm({FORMULA!r}, m).rank\n"
        f"def h(degree):\n    keep = lambda: degree\n    return {ranks}, lm({FORMULA!r}, m).rank\n"
        f"class C:\n    own = {ranks}\n"
    )
    found = runpy.run_path(str(tmp_path / "script.py"))
    assert found["top"] == found["deep"] == found["C"].own == [3, 4]
    assert found["f"]() == ([3, 4], [3, 4], 6)
    assert found["g"]() == ([3, 4], 2)
    assert found["h"](4) == ([3, 4], 5)


def test_a_function_given_straight_to_a_pool_has_no_caller(monkeypatch):
    monkeypatch.setattr("__main__.scale", lambda x: x / 100, raising=False)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lm, FORMULA, MTCARS, env={"degree": 3}).result().rank == 4
        for text in (FORMULA, "mpg ~ scale(hp)"):
            with pytest.raises(DataError, match="env="):
                pool.submit(lm, text, MTCARS).result()


def test_env_replaces_the_callers_variables_and_stays_with_the_fit():
    with pytest.raises(DataError, match="‘degree’ not found"):
        lm(FORMULA, MTCARS, env={})
    fit = lm(FORMULA, MTCARS, env={"degree": 3, "z": MTCARS.hp})
    assert add1(fit, "~ . + z").RSS.tolist() == add1(fit, "~ . + hp").RSS.tolist()
    assert update(fit, "~ . + poly(hp, degree)").rank == 7
    assert update(fit, env={"degree": 2}).rank == 3


def test_a_formula_can_bring_its_variables():
    env = {"degree": 3}
    brought = [formula(FORMULA, env), terms(FORMULA, env=env), reformulate("poly(wt, degree)", "mpg", env=env)]
    assert [lm(each, MTCARS).rank for each in [*brought, update(FORMULA, "~ .", env=env)]] == [4] * 4


def test_every_function_that_takes_a_formula_takes_env():
    takers = {"formula", "formula_", "scope", "lower", "Xy", "termlabels", "terms1", "select"}
    functions = {name: f for name in rstep.__all__ if inspect.isfunction(f := getattr(rstep, name))}
    parameters = {name: set(inspect.signature(function).parameters) for name, function in functions.items()}
    del parameters["R2"]  # caret's `formula` says how R² is computed, and is no model's.
    assert [name for name, own in parameters.items() if own & takers and "env" not in own] == []


@pytest.mark.parametrize(
    "search",
    [
        lambda f, **env: rstep.regsubsets(f, MTCARS, **env).xnames,
        lambda f, **env: rstep.bestglm(f, data=MTCARS, **env).Subsets.columns,
        lambda f, **env: rstep.cv_glmnet(f, MTCARS, nfolds=4, **env).glmnet_fit.beta.index,
        lambda f, **env: rstep.cv_ncvreg(f, MTCARS, nfolds=4, penalty="lasso", **env).fit.beta.index,
        lambda f, **env: rstep.cv_select(rstep.step, lm("mpg ~ 1", MTCARS), f, K=4, **env).frequency.index,
        lambda f, **env: rstep.model_matrix(f, MTCARS, **env).columns,
        *(
            lambda f, run=run, **env: run(lm("mpg ~ 1", MTCARS), f, trace=0, **env).coefficients.index
            for run in (rstep.step, rstep.stepAIC, rstep.step_p)
        ),
    ],
)
def test_searches_read_env(search):
    assert "z" in list(search("mpg ~ z + qsec", env={"z": MTCARS.wt}))
    with pytest.raises(RStepError, match="‘z’ not found"):
        search("mpg ~ z + qsec")


def hundredths(x):
    return x / 100


@pytest.mark.parametrize("name", ["scale", "log", "cbind"])
@pytest.mark.parametrize("dressed", [lambda f: f, hidden, functools.partial, np.vectorize, functools.singledispatch])
def test_your_function_is_the_one_called(name, dressed):
    fit = lm(f"mpg ~ {name}(hp)", MTCARS, env={name: dressed(hundredths)})
    np.testing.assert_allclose(coef(fit), coef(lm("mpg ~ I(hp / 100)", MTCARS)))


def test_a_librarys_function_hides_that_of_r_only_under_another_name():
    from math import log

    assert lm("mpg ~ log(wt)", MTCARS).x.iloc[0, 1] == pytest.approx(log(2.62))
    assert lm("mpg ~ I(wt / var(wt))", MTCARS, env=vars(np)).x.iloc[0, 1] == pytest.approx(2.62 / MTCARS.wt.var())
    assert lm("mpg ~ log(wt)", MTCARS, env={"log": np.log10}).x.iloc[0, 1] == pytest.approx(np.log10(2.62))


def test_a_look_up_by_name_in_a_computed_vector_is_refused_with_its_remedy(mtcars):
    with pytest.raises(RStepError, match="has no names to look up"):
        lm("mpg ~ tapply(wt, cyl, mean)[as.character(cyl)]", mtcars)
