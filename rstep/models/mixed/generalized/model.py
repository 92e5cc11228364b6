"""The result of `glmer`."""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag, number
from rstep.design.response import first_eta, glm_problem
from rstep.errors import (
    DataError,
    FitWarning,
    FormulaError,
    RDifferenceWarning,
    RStepError,
    UnsupportedError,
    collected_warnings,
    quoted,
    warn,
)
from rstep.formulas.terms import Terms
from rstep.models.fitter import Fitter
from rstep.models.leeway import SHARE_OF_VALUE, Leeway
from rstep.models.mixed.control import MixedControl
from rstep.models.mixed.fit import MixedEstimate
from rstep.models.mixed.generalized.estimation import Estimate, Problem, Start
from rstep.models.mixed.generalized.fitter import GeneralizedMixedFitter
from rstep.models.mixed.generalized.loadings import RandomRows
from rstep.models.mixed.generalized.outcomes import Outcomes, Working
from rstep.models.mixed.generalized.residual_variance import residual_variances
from rstep.models.mixed.generalized.settings import Settings, read_family, read_settings
from rstep.models.mixed.model import MixedModel
from rstep.models.mixed.optimiser import SINGULAR, Convergence
from rstep.models.request import Request
from rstep.numerics.arrays import Floats
from rstep.numerics.families import binomial, negative_binomial, poisson, refuse_values
from rstep.numerics.glm_rows import residuals_of
from rstep.numerics.irls import Control
from rstep.printing.results import NumberedVector

_SEPARATED = "the data are separated: some rows are fitted as certain, so the estimates for {} are infinite"


class GeneralizedMixedModel(MixedModel):
    """The result of `glmer` and `glmer_nb`, like an object of lme4's class `glmerMod`.

    Examples:
        >>> glmer("breaks ~ wool + (1 | tension)", data("warpbreaks"), poisson).theta.round(2)
        array([0.21])
    """

    r_class: tuple[str, ...] = ("glmerMod",)
    _for_users = "family nAGQ"
    has_scale = False

    def __init__(self, request: Request, *arguments: Any) -> None:
        self.family = read_family(request["family"])
        super().__init__(request, *arguments)

    @property
    def _settings(self) -> Settings:
        return read_settings(self.request["control"], self.request["nAGQ"])

    @property
    def control(self) -> MixedControl:
        return self._settings.control

    @property
    def nAGQ(self) -> int:
        return self._settings.nodes

    @property
    def nobs(self) -> int:
        """The number of rows in use. As in lme4, those of no weight count."""
        return len(self.frame)

    def _problem(self, terms: Terms) -> Problem:
        rows = glm_problem(terms, self.frame, self.family, Control())
        return Problem(RandomRows(self.structure), Outcomes(self.family, rows.response), rows.offset, self._settings)

    def problem(self, terms: Terms | None = None) -> Problem:
        """Return all of the model but its fixed columns, with the offsets of these terms."""
        with collected_warnings():  # They were given when the model was fitted.
            return self._problem(terms or self.model_terms)

    def _check(self, problem: Problem) -> None:
        if number("verbose", self.request["verbose"]) or flag("devFunOnly", self.request["devFunOnly"]):
            raise UnsupportedError("'verbose' and 'devFunOnly' are not supported: leave them out")
        if self.nAGQ > 1 and problem.random.count > 1:
            raise FormulaError(
                "nAGQ > 1 is only available for models with a single, scalar random-effects term: leave nAGQ out"
            )
        response = problem.outcomes.response
        prior = response.weights
        if np.ptp(y := response.y[prior > 0]) == 0:
            raise DataError(f"Response is constant: {quoted([self.response_name])} is {y[0]:g} in every row in use")
        if isinstance(self.family, binomial) and response.trials is None and (prior[prior > 0] <= 0.5).any():
            warn("R's likelihood leaves out the rows of weight up to 0.5. rstep counts them", RDifferenceWarning)
        if isinstance(self.family, poisson):
            problem_text, remedy = "non-integer x has no Poisson likelihood", "for rates, give counts and an offset"
            refuse_values(np.abs(y - np.rint(y)) > 1e-9 * np.maximum(1, y), y, problem_text, self.response_name, remedy)

    def _given_start(self, problem: Problem, x: Floats) -> Start:
        given, eta = self.request["start"], first_eta(self.frame, self.family, None)
        if isinstance(given, Mapping) and "fixef" in given:
            beta = np.array([number("start", value) for value in np.ravel(given["fixef"]).tolist()])
            if len(beta) != x.shape[1]:
                raise RStepError(f"incorrect number of fixef components (!={x.shape[1]}): 'start' has {len(beta)}")
            eta = x @ beta + problem.offset if eta is None else eta
        return Start(self.given_theta(), eta)

    def for_others(self) -> Start:
        """Return where the fits of other fixed terms may start, which is here unless this fit had trouble."""
        if self.estimate.convergence.messages or self._is_separated:
            return Start()
        return Start(self.estimate.theta, self.eta())

    def _estimated(self, x: Floats, like: Self | None) -> MixedEstimate:
        self._check(problem := self._problem(self.model_terms))
        if like is not None and like.structure is self.structure:
            found = problem.estimate_beside(x, like.for_others())
        else:
            found = problem.estimate(x, self._given_start(problem, x))
        self._weights, self._is_separated = found.point.found.equations.weights, found.is_separated
        if found.is_separated:
            self.fit_messages.append(_SEPARATED.format(quoted(np.array(self.fixed_names)[found.infinite()])))
            warn(f"{self.fit_messages[-1]}. Likelihood ratios still hold, but not standard errors", FitWarning)
        u = found.point.found.modes[problem.random.usual_order]
        convergence = Convergence(self.control.optimizer, 0, self._faults(found), 0)
        return MixedEstimate(
            found.theta, found.coefficients, u, 1.0, found.root, found.misfit, convergence, covariance=found.covariance
        )

    def _faults(self, found: Estimate) -> tuple[str, ...]:
        control = self.control
        checks = (
            (found.is_singular, control.check_conv_singular, SINGULAR),
            (not (found.converged or found.is_separated), control.check_conv_grad, "Model failed to converge"),
            (found.lacks_hessian, control.check_conv_hess, "Hessian is numerically singular, so vcov rests on RX"),
        )
        return tuple(message for holds, action, message in checks if holds and action != "ignore")

    def title(self, in_summary: bool) -> list[str]:
        method = "Laplace Approximation" if self.nAGQ == 1 else f"Adaptive Gauss-Hermite Quadrature, nAGQ = {self.nAGQ}"
        whole = f"Generalized linear mixed model fit by maximum likelihood ({method}) [glmerMod]"
        width = int(np.ceil(0.9 * settings.current.width)) - 1
        lines = textwrap.wrap(whole, width, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)
        return [*lines, f" Family: {self.family.family}  ( {self.family.link} )"]

    def inverse_link(self, eta: Floats) -> Floats:
        return self.family.linkinv(eta)

    def mean_slope(self, eta: Floats) -> Floats:
        return self.family.link_function.slope(eta)

    @property
    def working_weights(self) -> Floats:
        """The working weights from before the last step, as in R."""
        return self._weights

    @property
    def parameter_count(self) -> int:
        """The number of parameters. As in lme4, a negative binomial's theta counts even if it was given."""
        return super().parameter_count + isinstance(self.family, negative_binomial)

    def weights_of_type(self, type: str) -> pd.Series | None:
        if "prior".startswith(type):
            return NumberedVector(self.per_row(self.problem().outcomes.response.weights))
        return super().weights_of_type(type)

    def residual_values(self, type: str | None) -> Floats:
        return residuals_of(self.family, self.problem().outcomes.response, self.eta(), type or "deviance")

    @property
    def deviance(self) -> float:
        """The sum of the squared deviance residuals, as in lme4."""
        return Working(self.problem().outcomes, self.eta()).deviance

    @property
    def y(self) -> pd.Series:
        """The response, on the scale of the fitted means."""
        return self._on_rows(self.problem().outcomes.response.y)

    def deviance_function(self) -> Callable[[Floats, float, Floats], float]:
        if not self.nAGQ:
            raise UnsupportedError('a fit with nAGQ=0 has no profile: use method="Wald", or fit with nAGQ=1')
        problem, x = self.problem(), self.fixed_matrix
        found = problem.estimate(x, Start(self.theta, self.eta()))
        return lambda theta, _, beta: found.value_at(theta, beta)

    def residual_variances(self, null: Any) -> dict[str, float]:
        if null is None:  # As in MuMIn, it loses an offset in the formula.
            null = self.submodel(replace(self.model_terms, offsets=(), intercept=True).rewritten([]))
        return residual_variances(self.family, self.problem().outcomes.response.weights.mean(), null)

    def leeway(self) -> list[Leeway]:
        theta = np.array([self.family.theta] if isinstance(self.family, negative_binomial) else [])
        return [*super().leeway(), Leeway(theta, SHARE_OF_VALUE * theta)]

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        return GeneralizedMixedFitter(self)

    def fitter_for_submodels(self) -> Fitter[Any]:
        return self.fitter()

    @property
    def omits_saturated(self) -> bool:
        """Whether the log-likelihood is measured from the saturated model's, as lme4's is under quadrature."""
        return self.nAGQ > 1
