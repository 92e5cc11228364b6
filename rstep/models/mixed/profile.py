"""`confint` of a mixed model: Wald's intervals, or those where the profiled deviance has risen far enough.

As in lme4, the variance parameters are standard deviations and correlations, and a REML fit is profiled by ML.
"""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, picked
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, UnsupportedError, warn
from rstep.models.intervals import tail_labels, tails_of, wald_intervals
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.optimiser import Stopping, bobyqa
from rstep.models.mixed.structure import lower_cells
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import t_quantile
from rstep.printing.results import Matrix

_STOPPING = Stopping(xtol_abs=0, ftol_abs=1e-10, xtol_rel=0, maxeval=5000)
_MOST_WIDENINGS = 12


class Parameter(NamedTuple):
    kind: str  # "sd", "cor", "sigma" or "beta"
    name: str
    place: int = 0  # The place of its term, or its own among the fixed effects
    effects: tuple[int, ...] = ()  # Within its term


def parameters_of(fit: MixedFit) -> list[Parameter]:
    """Return the fit's parameters in the order of lme4's intervals, under its longer names."""
    found = []
    for place, term in enumerate(fit.structure.terms):
        for row, column in np.transpose(lower_cells(term.width)).tolist():
            effects = tuple(dict.fromkeys([row, column]))
            kind = "sd" if row == column else "cor"
            name = f"{kind}_{'.'.join(term.names[i] for i in effects)}|{term.group}"
            found.append(Parameter(kind, name, place, effects))
    if fit.has_scale:
        found.append(Parameter("sigma", "sigma"))
    return found + [Parameter("beta", name, place) for place, name in enumerate(fit.fixed_names)]


def _lower_factor(root: Floats) -> Floats:
    """Return the lower triangle that has the same product with its transpose, even if that is singular."""
    factor = np.transpose(np.linalg.qr(root.T, mode="r"))
    return factor * np.where(factor.diagonal() < 0, -1, 1)


class _Profile:
    """The least deviance for each value of one parameter.

    The effects that the parameter belongs to are put first in their term. It then fixes one cell of that term's
    factor, or the angle of one row, and every value of the other cells gives a valid covariance.
    """

    def __init__(self, fit: MixedFit, deviance: Callable[[Floats, float, Floats], float], held: Parameter) -> None:
        self.structure, self.deviance, self.held = fit.structure, deviance, held
        found, terms, blocks = fit.estimate, fit.structure.terms, fit.structure.blocks(fit.estimate.theta)
        self.count, errors = len(found.theta), np.sqrt(fit.fixed_covariance.diagonal())
        # An effect of this size would be about as uncertain as it is large.
        squares = [(term.values**2).sum(axis=0) / term.count for term in terms]
        units = [np.where(each > 0, each, 1) ** -0.5 for each in squares]
        if held.effects:
            self.order = [*held.effects, *(i for i in range(terms[held.place].width) if i not in held.effects)]
            blocks[held.place] = _lower_factor(blocks[held.place][self.order])
            units[held.place] = units[held.place][self.order]
        sizes = [np.hypot(np.linalg.norm(block, axis=1), unit) for block, unit in zip(blocks, units, strict=True)]
        theta = np.concatenate([block[lower_cells(len(block))] for block in blocks])
        steps = np.concatenate([size[lower_cells(len(size))[0]] / 10 for size in sizes])
        self.start = np.concatenate([theta, [found.sigma], found.beta])
        self.steps = np.concatenate([steps, [found.sigma / math.sqrt(fit.nobs)], errors])
        self.lower = np.concatenate([fit.structure.lower, [1e-6 * found.sigma], np.full(len(errors), -np.inf)])
        self.is_free = np.repeat(
            [True, held.kind == "sd" and fit.has_scale, not fit.solves_for_beta], [self.count, 1, len(errors)]
        )
        if fit.solves_for_beta:  # The class finds the best value of what is NaN.
            self.start[self.count :][~self.is_free[self.count :]] = np.nan
        if held.kind == "sigma":
            self.cell, self.estimate, self.bounds = self.count, found.sigma, (found.sigma * 1e-6, math.inf)
        elif held.kind == "beta":
            self.cell = self.count + 1 + held.place
            self.estimate, self.bounds = found.beta[held.place], (-math.inf, math.inf)
        else:
            self.cell = fit.structure.theta_spans[held.place].start + (held.kind == "cor")
            self.estimate, self.bounds = theta[self.cell] * found.sigma, (0, math.inf)
        self.step = self.steps[self.cell] * (found.sigma if held.kind == "sd" else 1)
        if held.kind == "cor":  # The second diagonal cell then holds the length of its row.
            self.length = self.cell + terms[held.place].width - 1
            self.start[self.length] = length = math.hypot(theta[self.cell], theta[self.length])
            self.estimate, self.bounds, self.step = theta[self.cell] / length if length else 0, (-1, 1), 0.1
        self.is_free[self.cell] = False

    def _at(self, value: float, free: Floats) -> float:
        point, held = self.start.copy(), self.held
        point[self.is_free], point[self.cell] = free, value
        if held.kind == "sd":
            point[self.cell] /= point[self.count]
        elif held.kind == "cor":
            point[[self.cell, self.length]] = point[self.length] * np.array([value, math.sqrt(max(0, 1 - value**2))])
        if held.effects and self.order != sorted(self.order):
            factor = _lower_factor(self.structure.blocks(point)[held.place][np.argsort(self.order)])
            point[self.structure.theta_spans[held.place]] = factor[lower_cells(len(factor))]
        return self.deviance(point[: self.count], point[self.count], point[self.count + 1 :])

    def least(self, value: float) -> float:
        start, lower, steps = (values[self.is_free] for values in (self.start, self.lower, self.steps))
        if not len(start):
            return self._at(value, start)
        # A factor's cell may change its sign, so that no bound holds the search at a variance of zero.
        lower[: np.count_nonzero(self.is_free[: self.count])] = -np.inf
        if self.held.kind == "cor":
            signed = np.cumsum(self.is_free)[[self.cell - 1, self.length]] - 1
            lower[signed] = 0
        return bobyqa(lambda free: self._at(value, free), start, lower, _STOPPING, steps=steps).value

    def limits(self, rise: float) -> list[float]:
        """Return where the root of the deviance's rise is `rise`, or the parameter's bound if it never is."""
        from scipy.optimize import brentq  # Slow to load

        least = cache(self.least)
        base = least(self.estimate)

        def excess(value: float) -> float:
            if least(value) < base - 0.01:
                warn(
                    f"profiling {self.held.name} detected a new, lower deviance, so the fit is not at its optimum and "
                    "the intervals are unreliable: rescale the predictors, or try another 'start'",
                    FitWarning,
                )
            return math.sqrt(max(0, least(value) - base)) - rise

        found = []
        for sign, bound in zip((-1, 1), self.bounds, strict=True):
            inner, distance, limit = self.estimate, 1.1 * rise * self.step, bound
            for _ in range(_MOST_WIDENINGS):
                outer = min(max(self.estimate + sign * distance, self.bounds[0]), self.bounds[1])
                if (beyond := excess(outer)) > 0:
                    limit = brentq(excess, inner, outer, xtol=1e-6 * distance)
                if beyond > 0 or outer == bound:
                    break
                inner, distance = outer, distance * min(4, 1.2 * rise / max(rise + beyond, 1e-3))
            found.append(limit)
        return found


def _chosen(parm: Any, parameters: list[Parameter], names: list[str]) -> list[int]:
    if isinstance(parm, str) and parm in ("theta_", "beta_"):
        return [i for i, parameter in enumerate(parameters) if (parameter.kind == "beta") == (parm == "beta_")]
    return picked("parm", parm, names)


@entry_point
def mixed_intervals(
    self: MixedFit,
    parm: Any = None,
    level: float = 0.95,
    trace: bool = False,
    test: str = "LRT",
    *,
    method: str = "profile",
    quiet: bool = False,
    signames: bool = True,
    oldNames: bool | None = None,
) -> pd.DataFrame:
    """Return intervals for the standard deviations and correlations, and then for the fixed effects.

    parm: names or numbers from 1, or "theta_" for the former and "beta_" for the latter.
    method: "profile", or "Wald", which has limits only for the fixed effects.
    signames: False for names such as sd_(Intercept)|g in place of .sig01. `oldNames` is its earlier name.
    """
    if trace or test != "LRT":
        raise RStepError("'test' and 'trace' are for a glm: a mixed model takes method=\"profile\" or \"Wald\"")
    if (method := one_of("method", method, ("profile", "Wald", "boot"))) == "boot":
        raise UnsupportedError('method="boot" is not supported: use "profile" or "Wald"')
    parameters, tails = parameters_of(self), tails_of(level)
    names = [parameter.name for parameter in parameters]
    if flag("signames", signames if oldNames is None else oldNames):
        short = {"sd": ".sig{:02}", "cor": ".sig{:02}", "sigma": ".sigma"}
        names = [short[p.kind].format(i) if p.kind in short else p.name for i, p in enumerate(parameters, 1)]
    rows, limits = _chosen(parm, parameters, names), np.full((len(names), 2), NA)
    if method == "Wald":
        limits[len(names) - len(self.kept) :] = wald_intervals(self.fixef(), self.vcov(), None, level)
    else:
        if not flag("quiet", quiet):
            print("Computing profile confidence intervals ...", file=sys.stderr)
        if self.solves_for_beta and self.weighted and any(parameters[row].kind == "beta" for row in rows):
            warn(
                "R loses the weights while it profiles a fixed effect, and so gives other limits. rstep keeps them",
                RDifferenceWarning,
            )
        fit = self.for_comparison()
        deviance = fit.deviance_function()
        for row in rows:
            limits[row] = _Profile(fit, deviance, parameters[row]).limits(t_quantile(tails[1], math.inf))
        self.profiled_limits = np.vstack([self.profiled_limits, limits[rows]])
    return Matrix(limits[rows], [names[row] for row in rows], tail_labels(tails))
