"""A class with only the parts that rstep/models/model.py demands gets what that promises."""

import numpy as np
import pytest

import rstep
from rstep.design.response import linear_response
from rstep.entry_point import entry_point
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.printing.results import Matrix, NamedVector
from rstep.printing.values import value_blocks


@entry_point
def unit_variance(formula, data=None, subset=None, na_action=None, *, env=None):
    return Request(unit_variance, UnitVarianceModel).called(**locals())


class UnitVarianceModel(Model):
    """A linear model whose errors are known to have a variance of one."""

    def __init__(self, request, terms, observations):
        super().__init__(request, terms, observations)
        x, y = self.design.matrix(), linear_response(terms, self.frame)
        if (offset := self.frame.offset(terms)) is not None:
            y = y - offset
        if np.linalg.matrix_rank(x) < self.design.width:
            raise rstep.UnsupportedError("aliased columns are not supported: leave out a term")
        self._covariance = np.linalg.inv(x.T @ x)
        self._estimates = self._covariance @ x.T @ y
        self._rss = np.sum((y - x @ self._estimates) ** 2)

    @property
    def coefficients(self):
        return NamedVector(self._estimates, self.design.names)

    @property
    def nobs(self):
        return self.frame.nobs

    def vcov(self, complete=True):
        return Matrix(self._covariance, self.design.names, self.design.names)

    def log_likelihood(self):
        return -(self._rss + self.nobs * np.log(2 * np.pi)) / 2, self.design.width

    def _blocks(self):
        return [f"Call:\n{self.call}\n", *value_blocks(self.coefficients)]


FULL = "drat ~ wt + qsec + carb"


def test_it_is_selected_as_lm_is_by_cp(mtcars):
    fit = unit_variance(FULL, mtcars)
    by_cp = rstep.step(rstep.lm(FULL, mtcars), scale=1, trace=0)
    assert rstep.step(fit, trace=0).formula == by_cp.formula != fit.formula
    assert rstep.selected(rstep.dredge(fit, rank="AIC")) == rstep.selected(by_cp)


def test_it_has_the_default_generics(mtcars):
    fit, linear = rstep.update(unit_variance(FULL, mtcars), ". ~ wt"), rstep.lm("drat ~ wt", mtcars)
    assert str(fit).startswith("Call:\nunit.variance(formula = drat ~ wt, ")
    assert np.allclose(rstep.confint(fit).mean(axis=1), rstep.coef(linear))
    assert rstep.BIC(fit) == pytest.approx(linear.deviance + 32 * np.log(2 * np.pi) + 2 * np.log(32))
    assert "wt" in str(rstep.ratio_table(fit)) and len(rstep.effect_table(fit, "wt")) > 1


def test_it_takes_an_offset_and_refuses_aliased_columns(mtcars):
    formula = "drat ~ wt + offset(qsec)"
    assert str(unit_variance(formula, mtcars)).endswith(str(rstep.coef(rstep.lm(formula, mtcars))))
    with pytest.raises(rstep.UnsupportedError, match="aliased"):
        unit_variance("drat ~ wt + I(2 * wt)", mtcars)


def test_its_covariance_may_have_a_parameter_that_is_no_coefficient(mtcars, monkeypatch):
    expected = rstep.model_avg(rstep.dredge(unit_variance(FULL, mtcars))).tidy()
    plain = UnitVarianceModel.vcov

    def with_scale(self, complete=True):
        names = [*self.design.names, "Log(scale)"]
        return plain(self).reindex(index=names, columns=names, fill_value=0.0)

    monkeypatch.setattr(UnitVarianceModel, "vcov", with_scale)
    assert rstep.model_avg(rstep.dredge(unit_variance(FULL, mtcars))).tidy().equals(expected)


@pytest.mark.parametrize("generic", ["summary", "predict", "residuals", "sigma", "anova", "Anova", "vif"])
def test_other_generics_refuse_it_by_name(generic, mtcars):
    with pytest.raises(rstep.UnsupportedError, match=f"no '{generic}' method for a UnitVarianceModel"):
        getattr(rstep, generic)(unit_variance(FULL, mtcars))
