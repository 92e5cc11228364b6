"""`cox.zph` of R's survival package: the score test that a coefficient does not change with time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.design.caller import caller_of
from rstep.entry_point import entry_point
from rstep.errors import DataError, FitError, RDifferenceWarning, RStepError, quoted, warn
from rstep.models.cox.fit import CoxFit
from rstep.models.cox.newton import generalized_inverse
from rstep.models.cox.residuals import AtEstimates, event_labels, stratum_of_events
from rstep.models.dispatch import of_kind
from rstep.models.request import call_text
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.results import Matrix
from rstep.survival.hazards_result import CoxZph
from rstep.survival.kaplan_meier import KaplanMeier

_TRANSFORMS = ("km", "rank", "identity", "log")
_SINGULAR = 1e-11  # The least share of its information that a slope in time must keep


@entry_point
def cox_zph(
    fit: Any,
    transform: str | Callable[[Any], Any] = "km",
    terms: bool = True,
    singledf: bool = False,
    global_: bool = True,
) -> CoxZph:
    """Test that a Cox model's hazards are proportional, as survival's `cox.zph` does.

    Args:
        fit: A result of `coxph`.
        transform: The scale of time along which a coefficient may drift: "km" for one less the Kaplan-Meier curve,
            "rank", "identity", "log", or a function that takes an array of times.
        terms: Whether to test each term, and not each coefficient.
        singledf: Whether to test a term of several columns on one degree of freedom, along its fitted effect.
        global_: Whether to add a test of all the coefficients together.

    Returns:
        A `CoxZph`. A small p-value is evidence that an effect changes with time, and its `plot` shows how.

    Examples:
        >>> cox_zph(coxph("Surv(qsec, am) ~ wt + hp", mtcars))
               chisq df    p
        wt     0.701  1 0.40
        hp     0.513  1 0.47
        GLOBAL 0.722  2 0.70
    """
    given = {"fit": fit, "transform": transform, "terms": terms, "singledf": singledf, "global_": global_}
    call = call_text(cox_zph, given, caller_of(None))
    model = of_kind(CoxFit, fit, "cox_zph")
    by_term, singledf, global_ = flag("terms", terms), flag("singledf", singledf), flag("global_", global_)
    if not (model.rank and model.nevent):
        raise RStepError("there are no score residuals for a Null model: the test needs a coefficient and events")
    # With start times, R lists tied events from the last row to the first.
    at, kept = AtEstimates(model, reverse_ties=model.problem.has_starts), model.maximum.estimable
    times, names, members = _transformed(model, transform, at.event_rows), *_groups(model, by_term)
    residuals, estimates = at.schoenfeld()[:, kept] / at.scales[kept], model.maximum.coefficients[kept]
    drift = _Drift(at, kept, times, residuals * model.problem.weights[at.event_rows, None])
    # A term of several columns is followed as one: its part of the linear predictor, whose coefficient is 1.
    is_single = members.sum(axis=0) == 1
    loadings = members * np.where(is_single, at.scales[kept, None], estimates[:, None])
    tested = [np.eye(len(estimates))[:, own] for own in members.T]
    if singledf and not is_single.all():
        tested = list(loadings.T[:, :, None])
        warn("R's test on one degree of freedom can exceed that on all. rstep's is the score test", RDifferenceWarning)
    rows = dict(zip(names, tested, strict=True))
    tests = [*rows.items(), ("GLOBAL", np.eye(len(estimates)))] if global_ else list(rows.items())
    chisq, df = np.array([(drift.test(*test), test[1].shape[1]) for test in tests]).T
    table = Matrix({"chisq": chisq, "df": df, "p": chi_squared_tail(chisq, df)}, [name for name, _ in tests])
    scaled, variance = _scaled(
        residuals @ loadings,
        loadings.T @ drift.information @ loadings,
        _varies_by_stratum(model, at)[:, kept] @ members,
        model.problem.strata[at.event_rows],
    )
    scaled += np.where(is_single, model.estimates[kept] @ members, 1)
    time = model.problem.times[at.event_rows, -1]
    y = Matrix(scaled, event_labels(time, 4), names)
    name = transform if isinstance(transform, str) else getattr(transform, "__name__", "function")
    return CoxZph(table, times, time, stratum_of_events(model, at.event_rows), y, variance, name, call)


def _groups(fit: CoxFit, by_term: bool) -> tuple[list[str], Mask]:
    """Return the names of what is tested, and which coefficients that are not aliased belong to each."""
    kept = fit.maximum.estimable
    if not by_term:
        return np.array(fit.design.names)[kept].tolist(), np.eye(fit.rank, dtype=bool)
    places = np.unique(fit.design.assign[kept])
    return [fit.model_terms.labels[place - 1] for place in places], fit.design.assign[kept, None] == places


def _transformed(fit: CoxFit, transform: Any, rows: Positions) -> Floats:
    """Return the events' times on the test's scale, which takes no account of strata or weights."""
    problem, stop = fit.problem, fit.problem.times[:, -1]
    if not (callable(transform) or (isinstance(transform, str) and transform in _TRANSFORMS)):
        raise RStepError(f"Unrecognized transform {transform!r}: give a function, or one of {quoted(_TRANSFORMS)}")
    if transform == "km":
        curve = KaplanMeier(problem.times, problem.status, np.ones(fit.n), np.zeros_like(problem.strata))
        return 1 - curve.survival_before()[rows]
    if transform == "rank":
        return pd.Series(stop).rank().to_numpy()[rows]
    with np.errstate(all="ignore"):
        values = stop if transform == "identity" else np.log(stop) if transform == "log" else transform(stop.copy())
    values = np.asarray(values, dtype=float)
    if values.shape != stop.shape or not np.isfinite(values[rows]).all():
        raise DataError("'transform' must give a finite number for each time: the log of a time of 0, say, is not")
    return values[rows]


class _Drift:
    """The score of all coefficients' slopes in time, and its variance once they are allowed for."""

    def __init__(self, at: AtEstimates, kept: Mask, times: Floats, weighted_residuals: Floats) -> None:
        x, point, likelihood = at.x[:, kept], at.point, at.point.likelihood
        centred = (times - times.mean()) / (np.ptp(times) or np.inf)
        self.score = centred @ weighted_residuals
        in_sets = np.empty_like(centred)
        in_sets[at.by_time] = centred
        powers = likelihood.event_weights[:, None] * np.vander(in_sets, 3, increasing=True)
        expected, means = point.risk[:, None] * likelihood.exposure(powers / point.totals[:, None]), point.means(x)
        self.information, crossed, of_slopes = (
            x.T @ (x * of_rows[:, None]) - means.T @ (means * of_events[:, None])
            for of_rows, of_events in zip(expected.T, powers.T, strict=True)
        )
        self.variance = of_slopes - crossed @ generalized_inverse(self.information, 0) @ crossed
        self._whole = of_slopes

    def test(self, name: str, directions: Floats) -> float:
        sizes = np.sqrt(np.abs(((self._whole @ directions) * directions).sum(axis=0)))
        directions = directions / np.where(sizes > 0, sizes, np.inf)
        inverse = generalized_inverse(directions.T @ self.variance @ directions, _SINGULAR)
        if not inverse.diagonal().all():
            raise FitError(
                f"system is singular, so {name!r} cannot be tested: too few times of events tell of it, or a "
                "coefficient is infinite"
            )
        score = self.score @ directions
        return float(score @ inverse @ score)


def _varies_by_stratum(fit: CoxFit, at: AtEstimates) -> Mask:
    """Return for each stratum which columns are not constant in it. Only then do its events tell of them."""
    starts = np.flatnonzero(np.diff(fit.problem.strata[at.sets.order], prepend=-1))
    return np.maximum.reduceat(at.x, starts) > np.minimum.reduceat(at.x, starts)


def _scaled(residuals: Floats, information: Floats, varies: Mask, strata: Positions) -> tuple[Floats, Floats]:
    """Return the residuals over the information of an average event that tells of them, and the inverse of that."""
    events = varies.T @ (varies * np.bincount(strata, minlength=len(varies))[:, None])
    average, scaled = information / np.maximum(events, 1), np.full_like(residuals, NA)
    idle = varies.sum(axis=1)[strata] == 0
    scaled[idle] = 0  # As in R, where an event tells of nothing
    if (idle[:-1] > idle[1:]).any():
        warn("R scales the wrong rows of y after a stratum in which no column varies", RDifferenceWarning)
    patterns, pattern = np.unique(varies, axis=0, return_inverse=True)
    of_events = pattern.ravel()[strata]  # NumPy 2.0.0 gives a column.
    for number, own in enumerate(patterns):
        cells = np.ix_(of_events == number, own)
        scaled[cells] = residuals[cells] @ np.linalg.inv(average[np.ix_(own, own)])
    return scaled, np.asarray(np.linalg.inv(average), dtype=np.float64)
