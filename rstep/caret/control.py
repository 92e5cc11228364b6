"""caret's `trainControl`, and the resamples that it asks for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rstep import arguments as check
from rstep.base.core.containers import items_of
from rstep.caret import splitting
from rstep.caret.measures import defaultSummary
from rstep.errors import DataError, DataWarning, RStepError, UnsupportedError, quoted, warn
from rstep.number_format import NA, format_number
from rstep.numerics.arrays import Positions
from rstep.numerics.random import stream, stream_from
from rstep.printing.results import NamedList, UnnamedList
from rstep.resampling.engine import Resample
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor, Numbers, Vector

_METHODS = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none")
_RULES = ("best", "oneSE", "tolerance")
_LARGEST_INTEGER, _LARGEST_SEED = 2**31 - 1, 1_000_000
_TRIAL_ROWS = 10


def trainControl(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    search: str = "grid",
    *,
    verboseIter: bool = False,
    returnData: bool = True,
    returnResamp: str = "final",
    savePredictions: bool | str = False,
    classProbs: bool = False,
    summaryFunction: Callable[..., Any] = defaultSummary,
    selectionFunction: str = "best",
    index: Any = None,
    indexOut: Any = None,
    allowParallel: bool = True,
) -> NamedList:
    """Say how `train` resamples and chooses, as caret's `trainControl` does.

    Args:
        method: "boot", "cv", "repeatedcv", "LOOCV", "LGOCV" (repeated splits), or "none" to fit one model.
        number: The number of folds, by default 10, or of other resamples, by default 25.
        repeats: How often "repeatedcv" draws its folds. The default is 1.
        p: The share of the rows on which "LGOCV" trains.
        search: Only "grid".
        verboseIter: Only False. A long run shows a progress bar.
        returnData: It has no effect: the result keeps its data.
        returnResamp: Whose measures `resample` has: those of the "final" tuning, of "all", or "none".
        savePredictions: Whose held-out predictions `pred` has, in the same words. True means "all".
        classProbs: Whether the held-out predictions include each class's probability.
        summaryFunction: A function like `defaultSummary`, which gives a resample's measures by name.
        selectionFunction: "best", or the simplest model within one standard error of that ("oneSE") or within 1.5%
            ("tolerance").
        index: Each resample's training rows, as numbers from 1, in place of random ones.
        indexOut: Each resample's held-out rows. The default is those not in `index`.
        allowParallel: It has no effect.

    Returns:
        A list of the settings, with R's names.

    Examples:
        >>> trainControl("cv").number
        10
    """
    for name, value, known in (
        ("method", method, _METHODS),
        ("search", search, ("grid",)),
        ("selectionFunction", selectionFunction, _RULES),
        ("verboseIter", verboseIter, (False,)),
    ):
        # caret knows cross-validation in capitals too, but then draws 25 folds by default.
        if value not in known and (name, value) != ("method", "CV"):
            raise UnsupportedError(f"trainControl has no {name}={value!r} in rstep: use {quoted(known)}")
    if repeats is not None and method != "repeatedcv":
        warn("`repeats` has no meaning for this resampling method.", DataWarning)
    if not callable(summaryFunction):
        raise RStepError("'summaryFunction' must be a function, such as twoClassSummary")
    if indexOut is not None and index is None:
        raise RStepError("'indexOut' goes with 'index': give both")
    usual_number = 10 if "cv" in method else 25
    usual_repeats = 1 if method == "repeatedcv" else NA
    kept = ("all", "final", "none")
    if not isinstance(savePredictions, bool | np.bool_):
        savePredictions = check.one_of("savePredictions", savePredictions, kept)
    # The list has all of R's entries in R's order, with R's defaults for those that rstep lacks.
    return NamedList({
        "method": method,
        "number": usual_number if number is None else check.whole_number("number", number, 1),
        "repeats": usual_repeats if repeats is None else check.whole_number("repeats", repeats, 1),
        "search": search, "p": check.number("p", p, 0, 1),
        "initialWindow": None, "horizon": 1, "fixedWindow": True, "skip": 0, "verboseIter": False,
        "returnData": check.flag("returnData", returnData),
        "returnResamp": check.one_of("returnResamp", returnResamp, kept),
        "savePredictions": savePredictions, "classProbs": check.flag("classProbs", classProbs),
        "summaryFunction": summaryFunction, "selectionFunction": selectionFunction,
        "preProcOptions": {"thresh": 0.95, "ICAcomp": 3, "k": 5, "freqCut": 19, "uniqueCut": 10, "cutoff": 0.9},
        "sampling": None, "index": index, "indexOut": indexOut, "indexFinal": None, "timingSamps": 0,
        "predictionBounds": [False, False], "seeds": np.array([None]),
        "adaptive": {"min": 5, "alpha": 0.05, "method": "gls", "complete": True},
        "trim": False, "allowParallel": check.flag("allowParallel", allowParallel),
    })  # fmt: skip


def description(control: NamedList, count: int) -> str:
    """Return R's name for the resampling, which has `count` resamples."""
    return {
        "boot": f"Bootstrapped ({count} reps)",
        "cv": f"Cross-Validated ({control.number} fold)",
        "repeatedcv": f"Cross-Validated ({control.number} fold, repeated {control.repeats} times)",
        "loocv": "Leave-One-Out Cross-Validation",
        "lgocv": f"Repeated Train/Test Splits Estimated ({count} reps, {format_number(round(100 * control.p, 1))}%)",
        "none": "None",
    }[control.method.lower()]


@contextmanager
def _own_stream(seed: int) -> Iterator[None]:
    before, stream.bits = stream.bits, stream_from(seed).bits
    try:
        yield
    finally:
        stream.bits = before


def _training_rows(control: NamedList, y: Vector) -> dict[str, Positions]:
    match control.method:
        case "boot":
            return splitting.bootstraps(len(y), control.number)
        case "repeatedcv":
            return splitting.repeated_folds(y, control.number, control.repeats)
        case "LGOCV":
            return splitting.partitions(y, control.number, control.p)
        case "none":
            return {"Resample1": np.arange(len(y))}
    return splitting.folds(y, len(y) if control.method == "LOOCV" else control.number)


def _given_rows(argument: str, given: Any, count: int) -> dict[str, Positions]:
    if form_of(given) != "list":
        raise RStepError(f"'{argument}' must be a list with the rows of each resample, as createFolds gives")
    items, names = items_of(given)
    parts = [np.ravel(np.asarray(rows, dtype=float)) for rows in items]
    if not parts or not all(np.isin(rows, np.arange(1, count + 1)).all() for rows in parts):
        raise DataError(f"'{argument}' must have row numbers from 1 to {count}, as in R")
    labels = [name for name in names or () if name]
    if len(set(labels)) < len(parts):
        labels = splitting.numbered("Resample", len(parts))
    return {label: rows.astype(np.intp) - 1 for label, rows in zip(labels, parts, strict=True)}


def draw_resamples(control: NamedList, y: Vector) -> list[Resample]:
    """Draw the resamples. As in R, they take one number from the user's stream, as the seed of their own."""
    with _own_stream(int(splitting.drawn(_LARGEST_INTEGER, 1)[0]) + 1):
        training = _training_rows(control, y) if control.index is None else _given_rows("index", control.index, len(y))
    if control.indexOut is None:
        held_out = [np.flatnonzero(np.bincount(rows, minlength=len(y)) == 0) for rows in training.values()]
    elif len(held_out := list(_given_rows("indexOut", control.indexOut, len(y)).values())) != len(training):
        raise RStepError("'index' and 'indexOut' must have the same length")
    return [Resample(name, rows, others) for (name, rows), others in zip(training.items(), held_out, strict=True)]


def _draw_seeds(resamples: int, fits: int) -> UnnamedList:
    """Draw seeds as R does, for the fits in each resample and last for the final model. Only the last has an effect."""
    seeds = splitting.drawn(_LARGEST_SEED, resamples * fits + 1) + 1
    return UnnamedList([*seeds[:-1].reshape(resamples, fits), int(seeds[-1])])


def skip_trial_draws(y: Vector, probabilities: bool, is_weighted: bool) -> None:
    """Take the numbers that R spends on stand-in predictions. Only without resampling does no seed follow them."""
    size = min(_TRIAL_ROWS, len(y))
    for _ in range(2):
        splitting.drawn(size if isinstance(y, Factor) else len(y), size)
    if isinstance(y, Factor) and probabilities:
        stream.uniform(size * len(y.levels))
    if is_weighted:
        splitting.drawn(len(y), size)
    splitting.drawn(len(y), size)


def as_used(control: NamedList, y: Vector, resamples: list[Resample], fits: int) -> NamedList:
    """Return the settings with the rows and seeds that were drawn, where each resample has this many fits."""
    parts = {name: control[name] for name in control}
    if not isinstance(control.savePredictions, str):
        parts["savePredictions"] = "all" if control.savePredictions else "none"
    parts["index"] = splitting.as_row_numbers({one.name: one.training for one in resamples})
    if control.indexOut is None:
        names = splitting.numbered("Resample", len(resamples))
        parts["indexOut"] = splitting.as_row_numbers(dict(zip(names, (one.held_out for one in resamples), strict=True)))
    if control.method != "none":
        parts["seeds"] = _draw_seeds(len(resamples), fits)
    if isinstance(y, Numbers):
        parts["yLimits"] = np.array([y.values.min(), y.values.max()]) + np.ptp(y.values) * np.array([-0.05, 0.05])
    return NamedList(parts)
