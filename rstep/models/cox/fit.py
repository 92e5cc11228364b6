"""The estimates of a Cox model, and what follows from them."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import by_labels, flag, number, one_of, whole_number
from rstep.design.frame import needs_memory
from rstep.design.observations import Observations
from rstep.errors import FitError, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.terms import Terms
from rstep.models.cox.concordance import concordance
from rstep.models.cox.likelihood import Point
from rstep.models.cox.newton import CoxControl, generalized_inverse
from rstep.models.cox.problem import Columns, CoxProblem, cox_design
from rstep.models.cox.specials import check_specials
from rstep.models.model import Model
from rstep.models.request import Request
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.printing.results import Matrix, NamedVector, NumberedVector, PlainMatrix

_REFUSED = ("tt", "id", "cluster", "istate", "statedata")
_CONTROLS = tuple(field.name for field in fields(CoxControl))


def coxph_control(
    eps: float = CoxControl.eps,
    toler_chol: float = CoxControl.toler_chol,
    iter_max: int = CoxControl.iter_max,
    toler_inf: float | None = None,
    outer_max: int = 10,
    timefix: bool = True,
) -> dict[str, Any]:
    """Collect the settings of `coxph`'s iterations, as survival's `coxph.control` does.

    Args:
        eps: The relative change of the log-likelihood at which the iterations stop.
        toler_chol: The tolerance for aliased columns.
        iter_max: The most iterations.
        toler_inf: A coefficient may be infinite if its next step is more than this share of it. The default is the
            square root of `eps`.
        outer_max: It applies only to penalised terms, which rstep refuses.
        timefix: Whether times that differ only by rounding error count as tied.

    Returns:
        A dict for the `control` of `coxph`.

    Examples:
        >>> coxph_control(iter_max=50)["iter_max"]
        50
    """
    eps = number("eps", eps, 1e-300)
    return {
        "eps": eps,
        "toler_chol": number("toler_chol", toler_chol, 1e-300),
        "iter_max": whole_number("iter_max", iter_max, 0),
        "toler_inf": eps**0.5 if toler_inf is None else number("toler_inf", toler_inf, 1e-300),
        "outer_max": whole_number("outer_max", outer_max, 1),
        "timefix": flag("timefix", timefix),
    }


def _control(request: Request) -> CoxControl:
    given = request["control"] or {}
    if not isinstance(given, Mapping):
        raise RStepError("'control' must be a dict, such as coxph_control gives")
    given = {str(name).replace(".", "_"): value for name, value in given.items()}
    if unknown := given.keys() - {*_CONTROLS, "outer_max"}:
        raise RStepError(f"unused argument {quoted(sorted(unknown))} in 'control': it takes {quoted(_CONTROLS)}")
    checked = coxph_control(**given | {name: request[name] for name in _CONTROLS if name in request.given})
    return CoxControl(**{name: checked[name] for name in _CONTROLS})


def _ties(request: Request) -> str:
    ties = one_of("ties", request["method"] or request["ties"] or "efron", ("efron", "breslow", "exact"))
    if ties == "exact" and request["robust"]:
        raise UnsupportedError('ties="exact" has no robust variance: use "efron", which is close to it')
    return ties


class CoxFit(Model):
    _for_users = """concordance iter linear_predictors loglik means method n naive_var nevent residuals rscore score var
        wald_test weights y"""

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        if refused := [name for name in _REFUSED if name in request.given]:
            raise UnsupportedError(
                f"{quoted(refused)} is not supported: coxph fits one kind of event, to independent rows"
            )
        if request.environment.partitions is not None:
            raise needs_memory()
        check_specials(terms)
        if observations.spec.drop_unused_levels:  # R's coxph keeps them.
            observations = request.observations(drop_unused_levels=False)
        super().__init__(request, terms, observations)
        self.design = cox_design(terms, self.frame)
        self.method, self.control = _ties(request), _control(request)
        self.n, self.nevent = len(self.frame), int(self.problem.status.sum())
        columns, names = self.columns(), self.design.names
        self._start = self._initial_values()
        self.maximum = self.problem.maximum(columns.x, names, self._start * columns.scales)
        if self.problem.r_ignores_correlation(self.maximum):
            warn(
                "R's standard errors ignore the correlation of the estimates once the iterations have run out. rstep's "
                "allow for it",
                RDifferenceWarning,
            )
        self.estimates = self.maximum.coefficients / columns.scales  # With a number for each that is aliased
        self.score, self.rank = self.maximum.score_test, self.maximum.rank
        if not flag("singular_ok", request["singular_ok"]) and self.rank < len(names):
            aliased = quoted(np.array(names)[~self.maximum.estimable].tolist())
            raise FitError(f"X matrix deemed to be singular; variable {aliased}: drop it, or pass singular_ok=True")
        fractional = bool(np.any(self.problem.weights % 1))
        robust = fractional if request["robust"] is None else flag("robust", request["robust"])
        if request["robust"] and self.problem.has_starts:
            raise RStepError("robust=True needs a cluster or id for start-stop data, and those are not supported")
        self.robust = robust and bool(names and self.nevent)
        self.naive_variance = self.variance = self.maximum.variance / np.outer(columns.scales, columns.scales)
        self.rscore: float | None = None
        if self.robust:
            self._make_robust(columns)
        x = self.design.matrix()
        means = x.mean(axis=0) if self.problem.has_starts else columns.means  # R weights only the latter.
        self.centre = np.where(np.isin(x, request["nocenter"]).all(axis=0), 0, means)

    @cached_property
    def problem(self) -> CoxProblem:
        return CoxProblem(self.model_terms, self.frame, self.method, self.control)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "problem"}  # It is soon made again.

    def lack_of_optimum(self) -> str | None:
        if self.maximum.converged or self.control.iter_max <= 1:
            return None
        return (
            "coxph ran out of iterations, so its numbers are of no optimum. If a coefficient is infinite, they rest "
            "on where the risks overflow or underflow"
        )

    def columns(self) -> Columns:
        return self.problem.columns(self.design.matrix())

    def _initial_values(self) -> Floats:
        if (given := self.request["init"]) is None:
            return np.zeros(self.design.width)
        values = [number("init", value) for value in np.ravel(by_labels("init", given, self.design.names))]
        if len(values) != self.design.width:
            raise RStepError(f"wrong length for init argument: the coefficients are {quoted(self.design.names)}")
        return np.array(values)

    @np.errstate(all="ignore")  # A fit that diverges has warned already.
    def _make_robust(self, columns: Columns) -> None:
        x, likelihood = columns.x, self.problem.likelihood
        changes = Point(likelihood, x @ self.maximum.coefficients).row_gradients(x) @ self.maximum.variance
        self.variance = changes.T @ changes / np.outer(columns.scales, columns.scales)
        parts = Point(likelihood, x @ (self._start * columns.scales)).row_gradients(x)
        self.rscore = self._chi_squared(parts.sum(axis=0), parts.T @ parts)

    def _chi_squared(self, values: Floats, variance: Floats) -> float:
        kept = self.maximum.estimable & (variance.diagonal() > 0)
        errors = np.sqrt(variance.diagonal()[kept])
        ratios, correlation = values[kept] / errors, variance[np.ix_(kept, kept)] / np.outer(errors, errors)
        return float(ratios @ generalized_inverse(correlation, self.control.toler_chol) @ ratios)

    @property
    def wald_test(self) -> float:
        change = self.estimates - self._start
        statistic = self._chi_squared(change, self.variance)
        smallest = self.control.toler_chol * self.variance.diagonal().max(initial=0)
        in_r = change @ generalized_inverse(self.variance, smallest) @ change
        if abs(statistic - in_r) > 1e-6 * statistic:
            warn(
                "R's Wald test leaves out coefficients whose variance is tiny beside another's, yet counts them in its "
                "degrees of freedom. rstep tests them all",
                RDifferenceWarning,
            )
        return statistic

    @property
    def coefficients(self) -> pd.Series:
        return NamedVector(np.where(self.maximum.estimable, self.estimates, NA), self.design.names)

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        kept = self.maximum.estimable | flag("complete", complete)
        names = pd.Index(self.design.names)[kept]
        return Matrix(self.variance[np.ix_(kept, kept)], names, names)

    def slope_covariance(self) -> tuple[Floats, Positions]:
        """Return the covariance of the coefficients that are not aliased, and the number of each one's term."""
        kept = self.maximum.estimable
        return self.variance[np.ix_(kept, kept)], self.design.assign[kept]

    @property
    def var(self) -> pd.DataFrame:
        return PlainMatrix(self.variance, copy=True)

    @property
    def naive_var(self) -> pd.DataFrame | None:
        return PlainMatrix(self.naive_variance, copy=True) if self.robust else None

    @property
    def loglik(self) -> Floats:
        """Return the log-likelihood at the initial values and at the estimates, or once if there is no coefficient."""
        return np.array(self.maximum.loglik[not self.design.width :])

    def log_likelihood(self) -> tuple[float, int]:
        return self.maximum.loglik[1], self.rank

    @property
    def nobs(self) -> int:
        """Return the number of events, as R does."""
        return self.nevent

    @property
    def iter(self) -> int:
        """Return the number of iterations. Where they run out on right-censored data, R counts one more."""
        ran_out = not self.maximum.converged and self.control.iter_max > 0
        return self.maximum.iterations + (ran_out and not self.problem.has_starts)

    @property
    def means(self) -> pd.Series:
        return NamedVector(self.centre, self.design.names, copy=True)

    @property
    def weights(self) -> pd.Series | None:
        return self._on_rows(self.problem.weights) if self.weighted else None

    @property
    def y(self) -> pd.DataFrame:
        names = ["start", "stop", "status"] if self.problem.has_starts else ["time", "status"]
        return pd.DataFrame(np.column_stack([self.problem.times, self.problem.status]), self.frame.index, names)

    def predictor_values(self) -> Floats:
        # Summed by column, since a matrix product may round equal rows differently, and so break their tie.
        return ((self.design.matrix() - self.centre) * self.estimates).sum(axis=1) + self.problem.offset

    @property
    def linear_predictors(self) -> pd.Series:
        return NumberedVector(self.predictor_values(), self.frame.index, copy=True)

    @np.errstate(all="ignore")
    def martingale_values(self) -> Floats:
        problem = self.problem
        point = Point(problem.likelihood, self.columns().x @ self.maximum.coefficients)
        return problem.status - problem.in_data_order(point.expected) / problem.weights

    @property
    def residuals(self) -> pd.Series:
        return self._on_rows(self.martingale_values())

    @property
    def concordance(self) -> pd.Series:
        sets = self.problem.sets
        return NamedVector(concordance(sets, self.predictor_values()[sets.order], self.problem.likelihood.weights))
