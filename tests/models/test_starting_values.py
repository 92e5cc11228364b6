"""Relatives of a fit that needed starting values, against a general constrained optimiser."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import kl_div, xlogy

import rstep
from rstep import Anova, add1, all_subsets, anova, confint, drop1, glm, step, step_p, stepAIC
from rstep.errors import FitError, RDifferenceWarning

pytestmark = pytest.mark.filterwarnings("ignore::rstep.errors.RStepWarning")


class Problem:
    def __init__(self, kind, seed):
        rng, self.kind = np.random.default_rng(seed), kind
        self.data = d = pd.DataFrame(rng.uniform(size=(60, 3)), columns=list("abc"))
        if kind == "binomial":
            d["y"], self.level = rng.binomial(1, np.exp(-1.8 + 1.2 * d.a + 0.5 * d.b)), -1
        elif kind == "poisson":
            d["y"], self.level = rng.poisson(0.2 + 5 * d.a + d.b), 2
        else:
            d["y"], self.level = np.exp(-1 + 2 * d.a) + rng.normal(size=60), 0
        self.family = getattr(rstep, kind)("identity" if kind == "poisson" else "log")

    def fit(self, terms="abc"):
        return glm("y ~ " + " + ".join(terms), self.family, self.data, start=[self.level] + [0] * len(terms), maxit=200)

    def deviance(self, eta):
        y = self.data.y.to_numpy()
        if self.kind == "gaussian":
            return np.sum((y - np.exp(eta)) ** 2)
        if self.kind == "poisson":
            return 2 * np.sum(xlogy(y, y / np.maximum(eta, 1e-300)) - y + eta)
        return -2 * np.sum(y * eta + xlogy(1 - y, -np.expm1(np.minimum(eta, -1e-300))))

    def optimum(self, terms, offset=0):
        x, side = np.c_[np.ones(60), self.data[list(terms)]], np.sign(self.level)
        start = np.r_[3 * self.level, np.zeros(len(terms))]
        inside = {"type": "ineq", "fun": lambda b: side * (x @ b + offset)} if side else ()
        return minimize(
            lambda b: self.deviance(x @ b + offset), start, method="SLSQP", constraints=inside, tol=1e-12
        ).fun


@pytest.fixture(
    params=[("binomial", 0), ("binomial", 3), ("poisson", 1), ("poisson", 16), ("poisson", 37), ("gaussian", 2)],
    ids=str,
)
def problem(request):
    found = Problem(*request.param)
    with pytest.raises(FitError):
        glm("y ~ a + b + c", found.family, found.data)
    return found


def test_tables_hold_the_optimum_of_each_model(problem):
    fit, without = problem.fit(), np.array([problem.optimum(terms) for terms in ("bc", "ac", "ab")])
    assert list(drop1(fit).Deviance[1:]) == pytest.approx(without)
    assert list(drop1(fit, test="Rao").Deviance[1:]) == pytest.approx(without)
    assert list(Anova(fit)["LR Chisq"] * fit.error_variance() + fit.deviance) == pytest.approx(without)
    assert list(anova(fit)["Resid. Dev"][1:3]) == pytest.approx([problem.optimum("a"), without[2]])
    assert list(add1(problem.fit("a"), "~ . + b + c").Deviance[1:]) == pytest.approx(without[[2, 1]])


@pytest.mark.parametrize("search", [step, stepAIC, step_p])
@pytest.mark.parametrize("first", ["abc", "c"])
def test_a_search_returns_a_fit_with_its_own_start(problem, search, first):
    chosen = search(problem.fit(first), {"lower": "~ 1", "upper": "~ a + b + c"}, trace=0)
    terms = chosen.model_terms.labels
    assert chosen.deviance == pytest.approx(problem.optimum(terms))
    assert len(chosen.request["start"]) == len(terms) + 1
    assert "start = start" in chosen.call or terms == list(first)
    assert drop1(chosen).Deviance.iloc[1] == pytest.approx(problem.optimum(terms[1:]))


def test_all_subsets(problem):
    found = all_subsets(problem.fit())
    optima = [problem.optimum([name for name in "abc" if name in terms]) for terms in found.table.terms]
    assert list(found.table.deviance) == pytest.approx(optima)
    assert [found.model(number).deviance for number in found.table.index] == pytest.approx(optima)


def test_profile_limits_cost_the_critical_deviance(problem):
    fit = problem.fit()
    for limit in confint(fit, "b"):
        excess = problem.optimum("ac", limit * problem.data.b.to_numpy()) - fit.deviance
        assert excess / fit.error_variance() == pytest.approx(3.8415, rel=0.01)


@pytest.mark.parametrize("argument", ["mustart", "etastart"])
def test_starting_values_by_row(argument):
    problem = Problem("gaussian", 2)
    fit = glm("y ~ a + b + c", problem.family, problem.data, **{argument: np.ones(60)})
    assert drop1(fit).Deviance["a"] == pytest.approx(problem.optimum("bc"))
    chosen = step(fit, trace=0)
    assert chosen.deviance == pytest.approx(problem.optimum(chosen.model_terms.labels))
    assert "start = start" not in chosen.call


def test_an_offset_and_an_aliased_column():
    problem = Problem("poisson", 1)
    data = problem.data.assign(twice=2 * problem.data.a)
    fit = glm("y ~ a + twice + b + offset(-4 * c)", problem.family, data, start=[5, 0, 0, 0], maxit=200)
    table, offset = drop1(fit), -4 * data.c.to_numpy()
    assert list(table.Df[1:]) == [0, 0, 1]
    assert table.Deviance["b"] == pytest.approx(problem.optimum("a", offset))
    assert fit.null_deviance == pytest.approx(problem.optimum("", offset))


def test_where_r_stops_short_there_is_a_warning():
    """From the family's start, 25 steps are too few for the model with x alone."""
    x, y = np.arange(10), np.array([26, 1, 2, 3, 2, 1, 1, 1, 18, 17])
    fit = glm("y ~ x + z", rstep.poisson("identity"), {"x": x, "z": x % 2, "y": y}, start=[y.mean(), 0, 0])
    with pytest.warns(RDifferenceWarning, match="stops short"):
        table = drop1(fit)
    best = minimize(lambda b: 2 * kl_div(y, b[0] + b[1] * x).sum(), [y.mean(), 0], method="Nelder-Mead")
    assert table.Deviance["z"] == pytest.approx(best.fun)


def test_a_negative_binomial_search_leaves_the_start_behind():
    data = rstep.data("warpbreaks").assign(noise=np.arange(54) % 2)
    plain = stepAIC(rstep.glm_nb("breaks ~ tension + noise", data), trace=0)
    started = stepAIC(rstep.glm_nb("breaks ~ tension + noise", data, start=[3, 0, 0, 0]), trace=0)
    assert started.formula == "breaks ~ tension" and started.theta == pytest.approx(plain.theta)
