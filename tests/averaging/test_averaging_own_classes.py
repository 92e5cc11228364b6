"""An average of the user's models gives numbers, or says what their class lacks."""

import pytest
from numpy.testing import assert_allclose

import rstep
from rstep import RStepError, coef, confint, dredge, lm, model_avg, predict, summary, vcov

CARS, FULL = rstep.data("mtcars"), "mpg ~ wt + qsec"
METHODS = {
    "coef": lambda self: self.fit.coef(),
    "vcov": lambda self: self.fit.vcov(),
    "predict": lambda self, newdata: self.fit.predict(newdata).tolist(),
}


class Bare:
    def __init__(self, formula):
        self.formula, self.nobs, self.fit = formula, len(CARS), lm(formula, CARS)
        self.df_residual = self.fit.df_residual

    def update(self, formula):
        return type(self)(formula)

    def extractAIC(self, k):
        return self.fit.rank + 1, rstep.AIC(self.fit, k=k)


def own(*names, **methods):
    return type("Own", (Bare,), {name: METHODS[name] for name in names} | methods)


@pytest.fixture(params=["table", "models"])
def average_of(request):
    if request.param == "table":
        return lambda kind: model_avg(dredge(kind(FULL)))
    return lambda kind: model_avg(kind(FULL), kind("mpg ~ wt"))


def linear(formula):
    return lm(formula, CARS)


def test_a_whole_class_gets_the_numbers(average_of):
    ours, theirs = average_of(linear), average_of(own(*METHODS))
    for part in (coef, confint, vcov, lambda a: summary(a).coefmat_full, lambda a: predict(a, CARS)):
        assert_allclose(part(theirs), part(ours))


def test_nothing_to_average(average_of):
    with pytest.raises(RStepError, match="no 'coef' and no 'predict' method for a Bare"):
        average_of(Bare)


@pytest.mark.parametrize("methods", [{}, {"coef": lambda self: self.fit.coef().to_numpy()}, {"coef": {"wt": 1}}])
def test_without_named_coefficients(average_of, methods):
    average = average_of(own("predict", **methods))
    assert_allclose(predict(average, CARS), predict(average_of(linear), CARS))
    assert "needs a method coef()" in str(average)
    for part in (coef, summary, confint, vcov, rstep.tidy, rstep.plot, lambda a: a.coefficients):
        with pytest.raises(RStepError, match=r"Own gives no named coefficients.*coef\(\)"):
            part(average)


def test_without_a_covariance(average_of):
    average = average_of(own("coef"))
    assert_allclose(coef(average), coef(average_of(linear)))
    assert "needs a method vcov()" in str(summary(average))
    for part in (confint, vcov, rstep.tidy, rstep.plot):
        with pytest.raises(RStepError, match=r"needs a method vcov\(\)"):
            part(average)


def test_beside_other_classes():
    with pytest.raises(RStepError, match="no named coefficients"):
        coef(model_avg(linear(FULL), own("predict")("mpg ~ wt")))
    renamed = own(coef=lambda self: self.fit.coef().rename({"(Intercept)": "Intercept"}))
    with pytest.raises(RStepError, match="matched by name"):
        coef(model_avg(linear(FULL), renamed("mpg ~ wt")))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"newdata": None}, "missing a required argument: 'newdata'"),
        ({"se_fit": True}, r"predict\(newdata, se_fit=\) of each Own"),
        ({"type": "response"}, r"predict\(newdata, type=\) of each Own"),
        ({"full": False}, "no link or model matrix"),
        ({"backtransform": True}, "no link or model matrix"),
    ],
)
def test_what_predict_lacks(average_of, arguments, message):
    with pytest.raises(RStepError, match=message):
        predict(average_of(own(*METHODS)), **{"newdata": CARS} | arguments)


def test_errors_of_predictions(average_of):
    passing = own(predict=lambda self, newdata, **more: self.fit.predict(newdata, **more))
    ours, theirs = (predict(average_of(kind), CARS, se_fit=True) for kind in (linear, passing))
    assert_allclose(theirs["se.fit"], ours["se.fit"])
    ignoring = own(predict=lambda self, newdata, **more: self.fit.predict(newdata))
    with pytest.raises(RStepError, match="gives no standard errors"):
        predict(average_of(ignoring), CARS, se_fit=True)
