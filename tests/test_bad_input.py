"""On every entry point, bad input gives a result or an RStepError: never another library's error or warning."""

import inspect
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import RStepError, RStepWarning

CARS = rstep.data("mtcars")[["wt", "hp", "qsec", "carb"]]
FORMULA = "carb ~ wt + hp + qsec"


def arrays(d):
    return d.iloc[:, :-1], d.iloc[:, -1]


def searched(d, fit=rstep.lm, **more):
    return fit("carb ~ hp", data=d, **more), "~ wt + hp + qsec"


# Each uses the column wt, and carb as the response.
ON_DATA = {
    "lm": lambda d, **more: rstep.summary(rstep.lm(FORMULA, d, **more)),
    "glm": lambda d, **more: rstep.summary(rstep.glm(FORMULA, rstep.poisson, d, **more)),
    "glm_nb": lambda d, **more: rstep.summary(rstep.glm_nb(FORMULA, d, **more)),
    "step": lambda d, **more: rstep.step(*searched(d, **more), trace=0),
    "step glm": lambda d, **more: rstep.step(*searched(d, rstep.glm, family="poisson", **more), trace=0),
    "stepAIC": lambda d, **more: rstep.stepAIC(*searched(d, **more), trace=0),
    "step_p": lambda d, **more: rstep.step_p(*searched(d, **more), trace=0),
    "add1": lambda d, **more: rstep.add1(*searched(d, **more), test="F"),
    "drop1": lambda d, **more: rstep.drop1(rstep.lm(FORMULA, d, **more), test="F"),
    "anova": lambda d, **more: rstep.anova(rstep.glm(FORMULA, "Gamma", d, **more)),
    "Anova": lambda d, **more: rstep.Anova(rstep.lm(FORMULA, d, **more)),
    "vif": lambda d, **more: rstep.vif(rstep.lm(FORMULA, d, **more)),
    "confint": lambda d, **more: rstep.confint(rstep.glm(FORMULA, "poisson", d, **more)),
    "influence": lambda d, **more: rstep.dfbetas(rstep.lm(FORMULA, d, **more)),
    "all_subsets": lambda d, **more: rstep.all_subsets(rstep.lm(FORMULA, d, **more)),
    "cv_glm": lambda d, **more: rstep.cv_glm(d, rstep.glm(FORMULA, data=d, **more)).delta,
    "cv_select": lambda d, **more: rstep.cv_select(rstep.step, rstep.lm(FORMULA, d, **more), K=3),
    "model_frame": lambda d, **more: rstep.model_frame(FORMULA, d, **more),
    "regsubsets": lambda d, **more: rstep.summary(rstep.regsubsets(FORMULA, d, **more)),
    "regsubsets arrays": lambda d, **more: rstep.summary(rstep.regsubsets(*arrays(d), **more)),
    "leaps": lambda d, weights=None: rstep.leaps(*arrays(d), wt=weights),
    "bestglm": lambda d, **more: rstep.bestglm(d, **more),
    "bestglm poisson": lambda d, **more: rstep.bestglm(d, rstep.poisson, **more),
    "glmnet": lambda d, **more: rstep.glmnet(FORMULA, d, **more),
    "glmnet arrays": lambda d, **more: rstep.glmnet(*arrays(d), family="poisson", **more),
    "cv_glmnet": lambda d, **more: rstep.cv_glmnet(*arrays(d), nfolds=3, **more),
    "ncvreg": lambda d, **more: rstep.ncvreg(*arrays(d), **more),
    "cv_ncvreg": lambda d, **more: rstep.cv_ncvreg(FORMULA, d, nfolds=3, **more),
}
# The data, and what the error must name. With None, a result will do as well.
BAD_DATA = {
    "no rows": (CARS[:0], "no rows|0 \\(non-NA\\)"),
    "all missing": (CARS.assign(wt=np.nan), "wt"),
    "response all missing": (CARS.assign(carb=np.nan), "carb|'y'"),
    "infinite": (CARS.assign(wt=CARS.wt.where(CARS.hp != 335, np.inf)), "wt"),
    "infinite response": (CARS.assign(carb=(1.0 * CARS.carb).where(CARS.hp != 335, np.inf)), "carb|'y'"),
    "duplicate names": (CARS.set_axis(["wt", "hp", "wt", "carb"], axis=1), "wt"),
    "one level": (CARS.assign(wt="same"), "wt"),
    "periods": (CARS.assign(wt=pd.period_range("2020", periods=32)), "wt"),
    "dates": (CARS.assign(wt=pd.date_range("2020", periods=32)), None),
    "durations": (CARS.assign(wt=pd.to_timedelta(CARS.hp, "D")), None),
    "mixed": (CARS.assign(wt=[1.5, "a"] * 16), "wt"),
    "text response": (CARS.assign(carb=list("abcd") * 8), None),
    "one row": (CARS[:1], None),
    "two rows": (CARS[:2], None),
    "as many rows as columns": (CARS[2:6], None),
    "constant": (CARS.assign(wt=1.0), None),
    "zeros": (CARS.assign(wt=0.0), None),
    "constant response": (CARS.assign(carb=2), None),
    "zero response": (CARS.assign(carb=0), None),
    "negative response": (CARS.assign(carb=-CARS.carb), None),
    "perfect fit": (CARS.assign(wt=CARS.carb), None),
    "huge": (CARS.assign(wt=CARS.wt * 1e300), None),
    "huge response": (CARS.assign(carb=CARS.carb * 1e300), None),
    "tiny": (CARS.assign(wt=CARS.wt * 1e-300), None),
    "repeated index": (CARS.set_axis([0] * 32), None),
    "lists": (CARS.assign(wt=[[1]] * 32), None),
}
BAD_WEIGHTS = {
    "negative": -CARS.hp,
    "zero": 0 * CARS.hp,
    "infinite": CARS.wt.where(CARS.hp != 335, np.inf),
    "short": [1, 2],
    "misaligned": CARS.hp.sort_values(),
    "text": ["a"] * 32,
    "matrix": np.ones((32, 2)),
}


@pytest.fixture(autouse=True)
def only_own_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", RStepWarning)
        yield
    plt.close("all")


@pytest.mark.parametrize("fault", BAD_DATA)
@pytest.mark.parametrize("entry", ON_DATA)
def test_bad_data(entry, fault):
    frame, named = BAD_DATA[fault]
    before = frame.copy()
    if named is None or (entry, fault) == ("model_frame", "one level"):
        refusal(lambda: ON_DATA[entry](frame))
    else:
        with pytest.raises(RStepError, match=named):
            ON_DATA[entry](frame)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("fault", BAD_WEIGHTS)
@pytest.mark.parametrize("entry", ON_DATA)
def test_bad_weights(entry, fault):
    with pytest.raises(RStepError, match=r"weights|wt"):
        ON_DATA[entry](CARS, weights=BAD_WEIGHTS[fault])


@pytest.mark.parametrize(
    "fit",
    [
        lambda y: rstep.glm("y ~ wt", "binomial", CARS.assign(y=y)),
        lambda y: rstep.glm("y ~ wt", "poisson", CARS.assign(y=y)),
        lambda y: rstep.glm("y ~ wt", "Gamma", CARS.assign(y=y)),
        lambda y: rstep.glm("y ~ wt", "inverse.gaussian", CARS.assign(y=y)),
        lambda y: rstep.glm_nb("y ~ wt", CARS.assign(y=y)),
        lambda y: rstep.bestglm(CARS.assign(y=y), "binomial"),
        lambda y: rstep.glmnet(CARS, y.rename("y"), family="binomial"),
        lambda y: rstep.glmnet(CARS, y.rename("y"), family="poisson"),
        lambda y: rstep.ncvreg(CARS, y.rename("y"), family="binomial"),
        lambda y: rstep.ncvreg(CARS, y.rename("y"), family="poisson"),
    ],
)
def test_a_response_outside_the_range_of_the_family_is_named(fit):
    with pytest.raises(RStepError, match="‘y’"):
        fit(CARS.carb - 2)


@pytest.mark.parametrize(
    "predicted",
    [
        lambda d, new: rstep.lm("carb ~ wt + g", d).predict(new),
        lambda d, new: rstep.glm("carb ~ wt + g", "poisson", d).predict(new),
        lambda d, new: rstep.regsubsets("carb ~ wt + g", d).predict(new, 2),
        lambda d, new: rstep.glmnet("carb ~ wt + g", d).predict(new),
        lambda d, new: rstep.ncvreg("carb ~ wt + g", d).predict(new),
    ],
)
@pytest.mark.parametrize(("new", "message"), [({"g": "z"}, "g has new levels ‘z’"), ({"wt": "3"}, "‘wt’")])
def test_bad_new_data_is_named(predicted, new, message):
    known = CARS.assign(g=list("ab") * 16)
    with pytest.raises(RStepError, match=message):
        predicted(known, known.assign(**new))


def refusal(call):
    try:
        repr(call())
    except RStepError as error:
        return error
    return None


LINEAR, COUNTS = rstep.lm(FORMULA, CARS), rstep.glm(FORMULA, "poisson", CARS)
X, Y = arrays(CARS)
ON_A_FIT = """AIC BIC Anova anova all_subsets coef confint confint_default cooks_distance deviance df_residual
    dfbetas dffits drop1 dropterm extractAIC fitted formula hatvalues labels logLik model_frame model_matrix nobs
    residuals rstandard rstudent sigma step stepAIC step_p terms update vcov vif weights"""
GOOD_CALLS = [
    *((getattr(rstep, name), [fit]) for name in ON_A_FIT.split() for fit in (LINEAR, COUNTS)),
    *((function, [fit, "~ .^2"]) for function in (rstep.add1, rstep.addterm) for fit in (LINEAR, COUNTS)),
    *((method, []) for fit in (LINEAR, COUNTS) for method in (fit.predict, fit.summary)),
    *((function, [FORMULA, CARS]) for function in (rstep.lm, rstep.glm_nb, rstep.regsubsets, rstep.glmnet)),
    *((function, [X, Y]) for function in (rstep.regsubsets, rstep.leaps, rstep.glmnet, rstep.cv_glmnet)),
    *((function, [X, Y]) for function in (rstep.ncvreg, rstep.cv_ncvreg)),
    *((fit.predict, [X]) for fit in (rstep.glmnet(X, Y), rstep.ncvreg(X, Y))),
    *((function, [3]) for function in (rstep.contr_treatment, rstep.contr_poly, rstep.contr_sum, rstep.contr_SAS)),
    *((function, [3]) for function in (rstep.sample, rstep.runif, rstep.rnorm, rstep.set_seed, rstep.contr_helmert)),
    (rstep.glm, [FORMULA, "poisson", CARS]),
    (rstep.bestglm, [CARS]),
    (rstep.cv_glm, [CARS, COUNTS]),
    (rstep.press, [LINEAR]),
    (rstep.regsubsets(X, Y).summary, []),
    (rstep.regsubsets(X, Y).predict, [X, 1]),
    (rstep.as_lm, [rstep.regsubsets(X, Y), 1]),
    (rstep.refit, [rstep.glmnet(X, Y), 0.1]),
    (rstep.selected, [rstep.glmnet(X, Y), 0.1]),
    (rstep.reformulate, [["wt"]]),
    (rstep.add_scope, ["~ a", "~ a + b"]),
    (rstep.drop_scope, ["~ a"]),
    (rstep.which_min, [[1, 2]]),
    (rstep.na_omit, [CARS]),
    (rstep.data, ["iris"]),
    (rstep.binomial, []),
    (rstep.negative_binomial, [2]),
    (rstep.glm_control, []),
]
NONSENSE = ["nonsense", object()]
ODDITIES = [-1, 0, 2.5, np.nan, np.inf, True, None, "", [], {}, [None], [1, "a"], {"a": 1}, np.ones((2, 2)), 1j]
FREE_TEXT = {"termlabels", "response", "names"}  # And what `sample` draws from


@pytest.mark.parametrize(("function", "good"), GOOD_CALLS, ids=lambda value: getattr(value, "__name__", ""))
def test_every_argument_refuses_nonsense_and_survives_oddities(function, good):
    assert refusal(lambda: function(*good)) is None
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    faults = []
    for position, name in enumerate(names):
        for value in [*NONSENSE, *ODDITIES]:
            arguments = [value if i == position else other for i, other in enumerate(good)]
            keywords = {name: value} if position >= len(good) else {}
            try:
                error = refusal(lambda: function(*arguments, **keywords))  # noqa: B023
            except Exception as foreign:
                faults.append(f"{name}={value!r}: {foreign!r}")
                continue
            if error is None and any(
                value is other for other in NONSENSE[name in FREE_TEXT or (function is rstep.sample and not position) :]
            ):
                faults.append(f"{name}={value!r} was accepted")
    assert not faults, "\n".join(faults)
