"""The `control` argument of a mixed model, and the checks of its data that this can switch off."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from rstep.arguments import flag, number, one_of, whole_number
from rstep.entry_point import refuse_unknown
from rstep.errors import DataError, FitWarning, RStepError, quoted, warn
from rstep.models.mixed.optimiser import (
    AT_OPTIMUM,
    SINGULAR,
    SINGULAR_TOLERANCE,
    Minimum,
    Objective,
    Stopping,
    bobyqa,
    derivatives,
    gradient_faults,
    hessian_faults,
    off_false_edges,
    onto_near_edges,
)
from rstep.models.mixed.structure import Structure, lower_cells
from rstep.numerics.arrays import Floats

OPTIMIZERS = ("nloptwrap", "bobyqa", "Nelder_Mead", "nlminbwrap")
_MOST_ROWS_CHECKED, _MOST_PARAMETERS_CHECKED = 10_000, 10
_MOST_UNLIKE_SCALES = 1000
_ACTIONS = {
    "check_nobs_vs_nlev": ("stop", "warning", "ignore"),
    "check_nobs_vs_nRE": ("stop", "warning", "ignore"),
    "check_rankX": ("message+drop.cols", "silent.drop.cols", "stop.deficient"),
    "check_scaleX": ("warning", "ignore"),
    "check_conv_grad": ("warning", "ignore"),
    "check_conv_singular": ("message", "ignore"),
    "check_conv_hess": ("warning", "ignore"),
}


@dataclass(frozen=True)
class MixedControl:
    optimizer: str = "nloptwrap"
    restart_edge: bool = True
    boundary_tol: float = 1e-5
    calc_derivs: bool | None = None
    check_nobs_vs_nlev: str = "stop"
    check_nobs_vs_nRE: str = "stop"
    check_rankX: str = "message+drop.cols"
    check_scaleX: str = "warning"
    check_conv_grad: str = "warning"
    check_conv_singular: str = "message"
    check_conv_hess: str = "warning"
    optCtrl: Mapping[str, float] | None = None

    @property
    def stopping(self) -> Stopping:
        """When the optimiser stops. In place of any but lme4's default one, BOBYQA goes on to the very optimum."""
        if not isinstance(self.optCtrl or {}, Mapping):
            raise RStepError("'optCtrl' must be a dict, such as dict(maxeval=1000)")
        given, is_nlopt = dict(self.optCtrl or {}), self.optimizer == "nloptwrap"
        refuse_unknown(given, [*vars(AT_OPTIMUM), "maxfun"] if is_nlopt else ["maxfun"])
        if (most := given.pop("maxfun", None)) is not None and is_nlopt:
            warn("as in R, nloptwrap ignores 'maxfun': its limit is called 'maxeval'", FitWarning)
        elif most is not None:
            given["maxeval"] = most
        limits: dict[str, Any] = {
            name: whole_number(name, value, 1, 2**31 - 1) if name == "maxeval" else number(name, value, 0)
            for name, value in given.items()
        }
        return replace(Stopping() if is_nlopt else AT_OPTIMUM, **limits)

    def minimum(self, objective: Objective, start: Floats, lower: Floats) -> Minimum:
        """Search for theta as `lmer` does."""
        stopping = self.stopping
        found = bobyqa(objective, start, lower, stopping)
        if self.restart_edge:
            found = off_false_edges(objective, found, lower, stopping)
        return onto_near_edges(objective, found, lower, self.boundary_tol)

    def wants_derivatives(self, rows: int, parameters: int) -> bool:
        if self.calc_derivs is None:
            return rows < _MOST_ROWS_CHECKED and parameters < _MOST_PARAMETERS_CHECKED
        return self.calc_derivs

    def faults(self, objective: Objective, found: Minimum, structure: Structure, rows: int) -> tuple[str, ...]:
        """Return the messages of lme4's checks of a minimum. Its first parameters are theta."""
        if is_singular(structure, found.point[: len(structure.lower)]):
            return () if self.check_conv_singular == "ignore" else (SINGULAR,)
        if not self.wants_derivatives(rows, len(found.point)):
            return ()
        gradient, hessian = derivatives(objective, found.point, found.value)
        of_gradient = [] if self.check_conv_grad == "ignore" else gradient_faults(gradient, hessian)
        return (*of_gradient, *([] if self.check_conv_hess == "ignore" else hessian_faults(hessian)))


def at_optimum(objective: Objective, structure: Structure, start: Floats) -> Minimum:
    """Minimise the deviance without bounds, so as to pass through a zero variance to correlations of the other sign."""
    step = min(0.95, 0.2 * max(np.abs(start).max(), 0.5))
    found = bobyqa(
        objective, start, np.full(len(start), -np.inf), replace(AT_OPTIMUM, xtol_abs=1e-6 * step), steps=step
    )
    # A column of a factor may change its sign. One that is all but zero is zero, if the deviance cannot tell.
    blocks = [block * np.where(block.diagonal() < 0, -1, 1) for block in structure.blocks(found.point)]
    theta = np.concatenate([block[lower_cells(len(block))] for block in blocks])
    snapped = np.where(structure.on_diagonal & (theta < 1e-5), 0, theta)
    return replace(found, point=snapped if objective(snapped) < found.value + 1e-9 else theta)


def read_control(given: Mapping[str, Any] | None) -> MixedControl:
    if not isinstance(given := {} if given is None else given, Mapping):
        raise RStepError("'control' must be a dict, as lmerControl gives")
    named = {str(name).replace(".", "_"): value for name, value in given.items()}
    refuse_unknown(named, [each.name for each in fields(MixedControl)])
    for name, value in named.items():
        if name in _ACTIONS or name == "optimizer":
            named[name] = one_of(name, value, _ACTIONS.get(name, OPTIMIZERS))
        elif name == "boundary_tol":
            named[name] = number(name, value, 0)
        elif name != "optCtrl" and value is not None:
            named[name] = flag(name, value)
    return MixedControl(**named)


def is_singular(structure: Structure, theta: Floats, tolerance: float = SINGULAR_TOLERANCE) -> bool:
    return bool((theta[structure.on_diagonal] < tolerance).any())


def check_sizes(structure: Structure, rows: int, control: MixedControl, has_scale: bool) -> None:
    """Stop or warn if there are too many random effects for the rows.

    Where there is a residual variance, it cannot be told from an effect for each row.
    """
    most = rows - 1 if has_scale else rows
    if crowded := [name for name, factor in structure.groups.items() if len(factor.levels) > most]:
        _act(
            control.check_nobs_vs_nlev,
            f"number of levels of each grouping factor must be < number of observations: {quoted(crowded)} has a "
            "level for each row, which the residuals stand for already. Leave its term out",
        )
    for term in structure.terms:
        if term.count * term.width > most:
            _act(
                control.check_nobs_vs_nRE,
                f"number of observations (={rows}) {'<=' if has_scale else '<'} number of random effects "
                f"(={term.count * term.width}) for term ({term.effects.formula[1:]} | {term.group}), so the variances "
                "cannot be told apart: leave out a random slope",
            )


def _act(action: str, finding: str) -> None:
    if action == "stop":
        raise DataError(finding)
    if action == "warning":
        warn(finding, FitWarning)


def has_unlike_scales(x: Floats) -> bool:
    """Return whether a column's spread is very far from 1, or from another's. Those of only 0 and 1 do not count."""
    spreads = x[:, ((x != 0) & (x != 1)).any(axis=0)].std(axis=0, ddof=1)
    logs = np.log(np.append(spreads[spreads > 0], 1))
    return bool(np.ptp(logs) > math.log(_MOST_UNLIKE_SCALES))
