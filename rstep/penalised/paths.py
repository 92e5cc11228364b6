"""Following a penalised fit down a sequence of lambdas, with warm starts."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from rstep.errors import DataError
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.compiled import count_steps, is_compiling, job
from rstep.numerics.families import as_family
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.irls import Control
from rstep.penalised import descent
from rstep.penalised.convex_path import GOING, TOO_MANY, UNCONVERGED, Limits, Steps, descend
from rstep.penalised.cox import descent as cox_descent
from rstep.penalised.cox import risks as cox_risks
from rstep.penalised.data import Standardised
from rstep.penalised.descent_schedules import concave_step
from rstep.penalised.penalties import GLMNET_FAMILIES, Path, PathSettings
from rstep.penalised.reweighting import half_deviance, reweight, share_explained

_HUGE = 9.9e35  # The lambda at which only unpenalised columns are in
_USUAL_PASSES = 4  # At one lambda
_MOMENT = 500_000_000  # Steps, which take a tenth of a second or less
_PENALTIES = {"lasso": descent.ELASTIC_NET, "MCP": descent.MCP, "SCAD": descent.SCAD}


@dataclass(eq=False)
class _Descent:
    """The arrays of one path, and the calls of the kernels on them."""

    data: Standardised
    settings: PathSettings

    def __post_init__(self) -> None:
        data, settings = self.data, self.settings
        self.usable: Mask = data.varies & ~settings.excluded
        if not (self.usable & (settings.factors > 0)).any():
            raise DataError("all used predictors have zero variance, or none of them is penalised")
        self.gaussian = settings.family == "gaussian"
        units = data.x_scales / data.y_scale
        self.problem = descent.Problem(
            x=data.x,
            y=data.y,
            weights=data.weights,
            offset=data.offset,
            lengths=np.ones(len(units)) if data.by_gram else np.sqrt(self._squares()),
            factors=settings.factors,
            lower=settings.lower * units,
            upper=settings.upper * units,
            usable=self.usable,
            family=GLMNET_FAMILIES.index(settings.family),
            penalty=_PENALTIES[settings.penalty],
            alpha=settings.alpha,
            gamma=settings.gamma,
            intercept=settings.intercept,
            by_gram=data.by_gram,
        )
        self.state = descent.new_state(self.problem, data.curvatures, self._null_intercept())
        self.strong = np.zeros(len(units), dtype=bool)
        self._start()

    def _start(self) -> None:
        """Work out the residuals and the loss of the null model."""
        self.means, self.null_loss = np.empty(len(self.data.y)), 1.0
        if not self.gaussian:
            reweight(self.problem, self.state, self.means, 0.0)
            self.null_loss = half_deviance(self.problem, self.means)
            if not self.null_loss > 0:
                raise DataError("y is constant, so there is nothing to explain")

    def _squares(self) -> Floats:
        return self.data.curvatures if self.gaussian else np.vecdot(self.data.x, self.data.x)

    def _null_intercept(self) -> float:
        y, weights, offset = self.data.y, self.data.weights, self.data.offset
        if self.gaussian or not self.settings.intercept:
            return 0.0
        mean = weights @ y
        if not 0 < mean < (1 - 1e-12 if self.settings.family == "binomial" else math.inf):
            raise DataError("y has only one class, or no positive count, among the rows to fit: use fewer folds")
        if self.settings.family == "poisson":
            return math.log(mean / (weights @ np.exp(offset)))
        intercept = logit(mean) - weights @ offset
        if not offset.any():
            return float(intercept)
        for _ in range(100):  # Newton's method
            fitted = expit(intercept + offset)
            intercept += np.clip((mean - weights @ fitted) / (weights @ (fitted * (1 - fitted))), -2, 2)
        return float(intercept)

    def admit(self, cutoff: float) -> None:
        descent.admit(self.problem, self.state, self.strong, cutoff)

    def entry_strength(self, residuals: Floats | None = None) -> float:
        """Return the lambda below which the first penalised column moves."""
        residuals = self.state.residuals if residuals is None else residuals
        penalised = np.flatnonzero(self.usable & (self.settings.factors > 0))
        slopes = (residuals if self.data.by_gram else self.data.x @ residuals)[penalised]
        return float(np.max(np.abs(slopes) / self.settings.factors[penalised]) / max(self.settings.alpha, 1e-3))

    @contextmanager
    def _counting_passes(self) -> Iterator[None]:
        """Run one lambda as a job. Slow convergence cannot be foreseen, so unusual passes count as they turn up."""
        earlier = int(self.state.counts[descent.PASSES])
        with job(0):
            yield
        passes = int(self.state.counts[descent.PASSES]) - earlier
        count_steps(max(passes - _USUAL_PASSES, 0) * _uncompiled_steps(self.data))

    def settle_concave(self, strength: float, tolerance: float) -> bool:
        most_passes = self.settings.most_passes
        with self._counting_passes():
            return concave_step(self.problem, self.state, self.strong, self.means, strength, tolerance, most_passes)

    def descend(self, limits: Limits, steps: Steps, done: int) -> tuple[int, int]:
        """Fit further lambdas for a moment, so that Ctrl-C is heard. Uncompiled, that is one lambda."""
        passes = 1 + _MOMENT // _steps_of_pass(self.data) if done and is_compiling() else 1
        with self._counting_passes():
            return self._descend_for(passes, limits, steps, done)

    def _descend_for(self, passes: int, limits: Limits, steps: Steps, done: int) -> tuple[int, int]:
        return descend(self.problem, self.state, self.strong, self.means, self.null_loss, limits, steps, done, passes)

    def explained(self) -> float:
        return share_explained(self.problem, self.state, self.means, self.null_loss)

    def path(self, lambdas: Floats, intercepts: Floats, betas: Floats, explained: Floats, trouble: str | None) -> Path:
        """Return the path of these standardised fits, in the user's units."""
        data = self.data
        if not len(betas):
            raise DataError(f"no lambda was fitted: {trouble}")
        beta, used = betas.T, np.flatnonzero(self.state.is_active)
        beta[used] *= (data.y_scale / data.x_scales[used])[:, None]
        null_deviance = data.total_weight * (data.y_scale**2 if self.gaussian else 2 * self.null_loss)
        constants = intercepts + data.y_centre - data.x_centres[used] @ beta[used]
        passes = int(self.state.counts[descent.PASSES])
        return Path(lambdas[: len(betas)].copy(), constants, beta, explained, null_deviance, passes, trouble)


class _CoxDescent(_Descent):
    """A Cox model has its own likelihood, and its own rule for when a lambda is done."""

    def _start(self) -> None:
        assert self.data.risks
        self.risks = risks = self.data.risks
        self.state.residuals[:], self.state.working_weights[:] = 0, 0  # The spare rows stay so.
        self.expansion = cox_risks.new_expansion(risks)
        cox_risks.reweight(risks, self.state, self.expansion)
        self.null_loss = cox_risks.deviance(risks, self.expansion) / 2
        if not math.isfinite(self.null_loss):
            raise DataError("offsets must lead to a finite risk score: an offset is on the scale of the log hazard")
        if self.null_loss < 1e-12:
            raise DataError("no row outlives an event, so there is nothing to explain: check the times and strata")

    def _descend_for(self, passes: int, limits: Limits, steps: Steps, done: int) -> tuple[int, int]:
        likelihood = self.risks, self.expansion, 2 * self.null_loss
        return cox_descent.descend(self.problem, self.state, self.strong, *likelihood, limits, steps, done, passes)


def _steps_of_pass(data: Standardised) -> int:
    return len(data.x) * (len(data.y) + 10)


def _uncompiled_steps(data: Standardised) -> float:
    """Return what a pass costs Python, in steps. NumPy takes the rows, so most of it is spent on each column."""
    return 100 + len(data.x) * (20 + len(data.y) / 50)


def follow_path(data: Standardised, settings: PathSettings) -> Path:
    lambdas = settings.nlambda if settings.lambdas is None else len(settings.lambdas)
    with job(_USUAL_PASSES * lambdas * _uncompiled_steps(data)):
        fit = (_CoxDescent if data.risks else _Descent)(data, settings)
        return (_concave_path if settings.concave_schedule else _convex_path)(fit)


def _convex_path(fit: _Descent) -> Path:
    """Follow glmnet's sequence and stopping rules. A gaussian fit's strengths are for the standardised response."""
    settings, scale = fit.settings, fit.data.y_scale
    given, count = settings.lambdas, settings.nlambda if settings.lambdas is None else len(settings.lambdas)
    if fit.gaussian and not settings.screen:
        fit.strong[:] = fit.usable
    limits = Limits(*(getattr(settings, name) for name in Limits._fields))
    if given is not None:  # All of these are fitted.
        limits = limits._replace(fewest_lambdas=count + 1)
    strengths = np.full(count, _HUGE) if given is None else given / scale
    steps = Steps(strengths, np.zeros(count), np.zeros((count, len(fit.usable))), np.zeros(count))
    # Where R screens the columns, it starts a ridge's sequence from their slopes before the unpenalised ones are in.
    start = fit.entry_strength() if settings.alpha == 0 and not fit.strong.any() else None
    done, outcome = fit.descend(limits, steps, 0)
    if given is None:  # The sequence starts where the first penalised column would enter.
        ratio = max(1e-6, settings.min_ratio or (0.01 if fit.data.count < len(fit.usable) else 1e-4))
        shrink = ratio ** (1 / max(1, count - 1))
        strengths[:] = np.cumprod(np.append(start or fit.entry_strength(), np.full(count - 1, shrink)))
    while outcome == GOING and done < count:
        done, outcome = fit.descend(limits, steps, done)
    trouble = {
        UNCONVERGED: f"convergence for lambda number {done + 1} not reached after maxit={settings.most_passes} passes",
        TOO_MANY: f"more than pmax={settings.most_ever_nonzero} coefficients were nonzero by lambda number {done + 1}",
    }.get(outcome)
    if outcome == UNCONVERGED and fit.data.risks and fit.data.risks.efron:
        trouble = f'{trouble}, which cox_ties="breslow" may mend'
    lambdas = strengths * scale if given is None else given
    return fit.path(lambdas, steps.intercepts[:done], steps.betas[:done], steps.explained[:done], trouble)


def _glm_residuals(fit: _Descent) -> Floats:
    """Return the residuals of `glm` on the unpenalised columns.

    Its weights lag by a step, which shows in ncvreg's seventh digit.
    """
    data, family = fit.data, as_family(fit.settings.family)
    x = np.column_stack([np.ones(len(data.y)), data.x[fit.usable & (fit.settings.factors == 0)].T])
    response = family.response(data.y, (data.weights > 0).astype(float), "y")  # Spare rows have no weight.
    null = GlmProblem(family, response, data.offset, Control()).fit(x, True)
    return null.working_weights * null.working_residuals * data.weights


def _concave_path(fit: _Descent) -> Path:
    """Follow ncvreg's sequence and stopping rules."""
    settings, scale, tolerance = fit.settings, fit.data.y_scale, fit.settings.tolerance**2
    fit.settle_concave(_HUGE, tolerance)
    earlier, lambdas = fit.entry_strength(None if fit.gaussian else _glm_residuals(fit)), settings.lambdas
    if lambdas is None:
        ratio = settings.min_ratio or (0.001 if fit.data.count > len(fit.usable) else 0.05)
        lambdas = earlier * scale * np.geomspace(1, ratio, settings.nlambda)
    # The strong rule allows for how much faster than lambda a concave penalty lets the slopes move.
    speed = {
        "lasso": 1,
        "MCP": settings.gamma / (settings.gamma - 1),
        "SCAD": settings.gamma / (settings.gamma - 2 or 1),
    }
    intercepts, betas, explained, trouble = [], [], [], None
    for i, value in enumerate(lambdas):
        if np.count_nonzero(fit.state.beta) > settings.most_nonzero:
            break
        strength = value / scale
        fit.strong[:] = fit.state.is_active
        fit.admit(settings.alpha * (strength + speed[settings.penalty] * (strength - earlier)))
        # Unlike glmnet's, the ridge part does not depend on the response's units.
        l1, l2 = settings.alpha * strength, (1 - settings.alpha) * value
        fit.problem = fit.problem._replace(alpha=l1 / (l1 + l2) if value else 1.0)
        if (i or settings.lambdas is not None) and not fit.settle_concave(l1 + l2, tolerance):
            trouble = f"Maximum number of iterations reached at lambda number {i + 1}: raise max_iter"
            break
        if not fit.gaussian and fit.explained() > 0.99:
            trouble = f"Model saturated at lambda number {i + 1}"
            break
        intercepts.append(fit.state.sums[descent.INTERCEPT])
        betas.append(fit.state.beta.copy())
        explained.append(fit.explained())
        earlier = strength
    return fit.path(lambdas, np.array(intercepts), np.array(betas), np.array(explained), trouble)
