"""What linear and generalised mixed models share: their parts, and the generics that need nothing else."""

import sys
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rstep.arguments import flag, number, one_of
from rstep.design.frame import needs_memory
from rstep.design.observations import Observations
from rstep.design.response import response_variable
from rstep.entry_point import entry_point, refuse_unknown
from rstep.errors import FitError, FitWarning, FormulaError, RStepError, quoted, warn
from rstep.formulas.bars import terms_with_bars, with_bars_apart
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.models.dispatch import no_method
from rstep.models.leeway import SHARE_OF_VALUE
from rstep.models.mixed.control import MixedControl, check_sizes, has_unlike_scales, is_singular, read_control
from rstep.models.mixed.optimiser import SINGULAR, SINGULAR_TOLERANCE, Convergence
from rstep.models.mixed.structure import Structure, structure_of
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.least_squares import DEFAULT_TOLERANCE, solve_triangle
from rstep.numerics.rows import Rows
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedVector

_SHARE_OF_LAST_STEP = 1e-5  # With one variance, rounding can still decide whether the optimiser takes one step more.
_UNLIKE_SCALES = "Some predictor variables are on very different scales: consider rescaling. "
_AUTOSCALE = "\nYou may also use (g)lmerControl(autoscale = TRUE) to improve numerical stability."


@dataclass(frozen=True, eq=False)
class MixedEstimate:
    theta: Floats
    beta: Floats  # For the columns that are not aliased
    u: Floats  # The spherical random effects
    sigma: float  # 1 where the family has no scale
    triangle: Floats  # R_X, which is upper triangular
    criterion: float  # Minus twice the log-likelihood, or the REML criterion
    convergence: Convergence
    is_REML: bool = False
    covariance: Floats | None = None  # The covariance of beta, if it does not follow from R_X


class CovarianceMatrix(Matrix):
    """A positive definite matrix of R's Matrix package."""

    def _body(self) -> list[Block]:
        return [f'{len(self)} x {len(self)} Matrix of class "dpoMatrix"', *super()._body()]


class MixedFit(Model):
    """A fitted mixed model. A subclass finds the `estimate`, and `MixedModel` adds the tables and the text.

    A fit that is made `like` another is a candidate of a search. It shares what it can, and prints no messages.
    """

    _for_users = "beta df_residual fixef isSingular ngrps theta u"
    has_scale: ClassVar[bool] = True  # Whether there is a residual variance
    solves_for_beta: ClassVar[bool] = False  # Whether `deviance_function` finds the best of what it is given as NaN
    profiled_limits: Floats = np.empty((0, 2))  # Those that `confint` has found, for `leeway`
    estimate: MixedEstimate

    def __init__(self, request: Request, terms: Terms, observations: Observations, like: Self | None = None) -> None:
        if request.environment.partitions is not None:
            raise needs_memory()
        typed, terms = terms, with_bars_apart(terms)
        if terms.formula != typed.formula:  # lme4's call has each || spelled out.
            request = request.with_formula(terms.formula)
        super().__init__(request, terms, observations)
        response_variable(terms)
        is_alike = like is not None and like.frame is self.frame and like.model_terms.random is terms.random
        self.structure: Structure = like.structure if like and is_alike else structure_of(terms, self.frame)
        control = self.control
        check_sizes(self.structure, self.nobs, control, self.has_scale)
        x = self.design.matrix()
        self.kept = independent_columns(x, self.frame.weights, terms.intercept)
        self.fit_messages = self._checked_columns(x, control, is_quiet=like is not None)
        self.estimate = self._estimated(x[:, self.kept], like)
        self._report(is_quiet=like is not None)

    @abstractmethod
    def _estimated(self, x: Floats, like: Self | None) -> MixedEstimate:
        """Fit the model. `x` has the columns of the fixed effects that are not aliased."""

    @abstractmethod
    def residual_values(self, type: str | None) -> Floats:
        """Return the residuals of the rows in use. None stands for the class's default type."""

    @abstractmethod
    def title(self, in_summary: bool) -> list[str]:
        """Return the lines that print above the formula."""

    def deviance_function(self) -> Callable[[Floats, float, Floats], float]:
        """Return minus twice the log-likelihood as a function of theta, sigma and beta, for profiles."""
        raise no_method(self, "profile")

    def residual_variances(self, null: Any) -> dict[str, float]:
        """Return the variance that no effect explains, on the scale of the link, by each method that R² has."""
        raise no_method(self, "r_squaredGLMM")

    @property
    def stopping_share(self) -> float:
        return SHARE_OF_VALUE if len(self.estimate.theta) > 1 or not self.solves_for_beta else _SHARE_OF_LAST_STEP

    def inverse_link(self, eta: Floats) -> Floats:
        return eta

    def mean_slope(self, eta: Floats) -> Floats:
        """Return the derivative of the inverse link."""
        return np.ones(len(eta))

    @property
    def working_weights(self) -> Floats | None:
        """The weights of the penalised least squares that the fit ends in."""
        return self.frame.weights

    @property
    def control(self) -> MixedControl:
        return read_control(self.request["control"])

    def _checked_columns(self, x: Floats, control: MixedControl, is_quiet: bool) -> list[str]:
        """Return what lme4 prints as "fit warnings"."""
        messages = []
        if dropped := x.shape[1] - len(self.kept):
            if control.check_rankX == "stop.deficient":
                aliased = quoted(np.delete(self.design.names, self.kept))
                raise FitError(f"the fixed-effects model matrix is column rank deficient: leave out {aliased}")
            columns = "1 column / coefficient" if dropped == 1 else f"{dropped} columns / coefficients"
            messages.append(f"fixed-effect model matrix is rank deficient so dropping {columns}")
            if control.check_rankX == "message+drop.cols" and not is_quiet:
                print(messages[0], file=sys.stderr)
        if control.check_scaleX == "warning" and has_unlike_scales(x[:, self.kept]):
            messages.append(_UNLIKE_SCALES + _AUTOSCALE)
            warn(_UNLIKE_SCALES.strip(), FitWarning)
        return messages

    def _report(self, is_quiet: bool) -> None:
        found = self.estimate.convergence
        if found.code:
            warn(f"convergence code {found.code} from {found.optimizer}: {found.outcome}", FitWarning)
        for message in found.messages:
            if message != SINGULAR:
                gist = message.partition("\n")[0].strip()
                warn(f"{gist}. Centre and rescale the predictors, or simplify the random terms", FitWarning)
            elif not is_quiet:
                print(message, file=sys.stderr)

    def given_theta(self) -> Floats | None:
        """Return the theta that the argument `start` holds, if any."""
        given, lower = self.request["start"], self.structure.lower
        if isinstance(given, Mapping):
            refuse_unknown(given, ["theta"] if self.solves_for_beta else ["theta", "fixef"])
        if (given := given.get("theta") if isinstance(given, Mapping) else given) is None:
            return None
        theta = np.array([number("start", value) for value in np.ravel(given).tolist()])
        if len(theta) != len(lower):
            raise RStepError(f"incorrect number of theta components (!={len(lower)}): 'start' has {len(theta)}")
        if (theta < lower).any():
            raise RStepError("'start' must not be negative on the diagonal of a term's factor")
        return theta

    def refitted(self, terms: Terms, **restart: Any) -> Self:
        request = self.request_for_other_terms
        for name, value in restart.items():
            request = request.with_argument(name, value)
        return type(self)(request.with_formula(terms.formula), terms, self.observations, self)

    @property
    def dot_in_scope(self) -> Formula:
        """The fixed part, so that "~ .^2" crosses no random term."""
        return terms_with_bars(self.model_terms, []).formula

    def as_scope(self, terms: Terms) -> Terms:
        terms, own = with_bars_apart(terms), {bar.node for bar in self.model_terms.random}
        if others := [f"({deparse(bar.node)})" for bar in terms.random if bar.node not in own]:
            raise FormulaError(
                f"a scope may offer only fixed terms, and not {quoted(others)}: every candidate keeps the model's "
                "random terms. To choose among those, fit each model and compare them with anova"
            )
        return terms

    @property
    def nobs(self) -> int:
        return self.frame.nobs

    @property
    def is_REML(self) -> bool:
        return self.estimate.is_REML

    @property
    def theta(self) -> Floats:
        return self.estimate.theta.copy()

    @property
    def beta(self) -> Floats:
        return self.estimate.beta.copy()

    @property
    def u(self) -> Floats:
        return self.estimate.u.copy()

    @property
    def parameter_count(self) -> int:
        return len(self.kept) + len(self.estimate.theta) + self.has_scale

    @property
    def df_residual(self) -> int:
        return self.nobs - self.parameter_count

    def log_likelihood(self) -> tuple[float, int]:
        return -self.estimate.criterion / 2, self.parameter_count

    def residual_scale(self) -> float:
        return self.estimate.sigma

    def isSingular(self, tol: float = SINGULAR_TOLERANCE) -> bool:
        return is_singular(self.structure, self.estimate.theta, number("tol", tol, 0))

    def ngrps(self) -> pd.Series:
        return NamedVector({name: len(factor.levels) for name, factor in self.structure.groups.items()})

    @property
    def fixed_names(self) -> list[str]:
        return [self.design.names[column] for column in self.kept]

    @property
    def fixed_matrix(self) -> Floats:
        """The columns that are not aliased."""
        return self.design.matrix()[:, self.kept]

    @property
    def x(self) -> pd.DataFrame:
        whole = super().x
        return whole if len(self.kept) == whole.shape[1] else type(whole)(whole.iloc[:, self.kept])

    @property
    def coefficients(self) -> pd.Series:
        """The fixed effects, with NA for the aliased."""
        values = np.full(self.design.width, NA)
        values[self.kept] = self.estimate.beta
        return NamedVector(values, self.design.names)

    def fixef(self, add_dropped: bool = False) -> pd.Series:
        return self.coefficients if flag("add_dropped", add_dropped) else NamedVector(self.beta, self.fixed_names)

    @property
    def fixed_covariance(self) -> Floats:
        found = self.estimate
        if found.covariance is not None:
            return found.covariance
        inverse = lapack.dtrtri(found.triangle)[0] * found.sigma if len(self.kept) else found.triangle
        return inverse @ inverse.T

    @entry_point
    def vcov(self, complete: bool = False) -> pd.DataFrame:
        """Return the covariance of the fixed effects. With `complete`, the aliased have rows and columns of NA."""
        if not flag("complete", complete):
            return CovarianceMatrix(self.fixed_covariance, self.fixed_names, self.fixed_names, copy=True)
        values = np.full((self.design.width,) * 2, NA)
        values[np.ix_(self.kept, self.kept)] = self.fixed_covariance
        return Matrix(values, self.design.names, self.design.names)

    @property
    def random_effects(self) -> Floats:
        """The conditional modes b, in the order of the columns of Z."""
        return self.structure.effects(self.estimate.theta, self.estimate.u)

    def fixed_part(self) -> Floats:
        """Return the linear predictor of the rows in use, with the offset and without the random effects."""
        values, offset = self.fixed_matrix @ self.estimate.beta, self.frame.offset(self.model_terms)
        return values if offset is None else values + offset

    def eta(self) -> Floats:
        """Return the whole linear predictor of the rows in use."""
        return self.fixed_part() + self.structure.z @ self.random_effects

    def fitted(self) -> pd.Series:
        return self.per_row(self.inverse_link(self.eta()))

    def residuals_of_type(self, type: str | None, *, scaled: bool = False) -> pd.Series:
        chosen = type and one_of("type", type, ("working", "response", "deviance", "pearson"))
        return self.per_row(self.residual_values(chosen) / (self.estimate.sigma if flag("scaled", scaled) else 1))


def independent_columns(x: Floats, weights: Floats | None, intercept: bool) -> Positions:
    """Return the columns that are not aliased. As in lme4, only whether a weight is zero matters, and not its size."""
    in_use = None if weights is None else (weights > 0).astype(float)
    return solve_triangle(Rows(x, np.zeros(len(x)), in_use, intercept).factor(), DEFAULT_TOLERANCE).kept
