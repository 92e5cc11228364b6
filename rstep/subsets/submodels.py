"""Every submodel that respects marginality, and the criteria of each."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design, design_of
from rstep.errors import FormulaError, RStepError, quoted
from rstep.formulas.coding import CodedTermKey
from rstep.formulas.terms import Term, Terms
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import decompose
from rstep.numerics.leave_one_out import prediction_squares
from rstep.numerics.rows import Rows

MOST_MODELS = 2**16
Members = tuple[int, ...]  # Rising positions among the terms


def submodels(terms: Terms, lower: Sequence[Term], most_terms: int, really_big: bool) -> list[Members]:
    """Those that hold `lower`, and with each term all the terms that are part of it. The fewest terms come first."""
    if absent := [term.label for term in lower if term.key not in terms.keys]:
        raise FormulaError(f"the lower scope has {quoted(absent)}, which the model lacks: fit a model that holds it")
    keys = [term.key for term in terms.terms]
    held = [i for i, key in enumerate(keys) if any(key <= term.key for term in lower)]
    if len(held) > most_terms:
        raise RStepError(
            f"nvmax={most_terms} leaves no model: it counts the lower scope, which needs the terms "
            f"{quoted(terms.labels[i] for i in held)}"
        )
    free, room = [i for i in range(len(keys)) if i not in held], most_terms - len(held)
    main_effects = sum(len(keys[i]) == 1 for i in free)
    if not really_big and any(math.comb(main_effects, count) > MOST_MODELS for count in range(room + 1)):
        raise _too_many(len(keys))
    # Terms come by rising degree, so a term's parts are all before it.
    parts = [{j for j in range(place) if keys[free[j]] < keys[i]} for place, i in enumerate(free)]

    def grown() -> Iterator[Members]:
        level: list[Members] = [()]
        yield ()
        for _ in range(room):
            smaller, level = level, []
            for members in smaller:
                present = set(members)
                for place in range(members[-1] + 1 if members else 0, len(free)):
                    if parts[place] <= present:
                        level.append((*members, place))
                        yield level[-1]

    found = list(islice(grown(), None if really_big else MOST_MODELS + 1))
    if len(found) > MOST_MODELS and not really_big:
        raise _too_many(len(keys))
    return [tuple(sorted([*held, *(free[place] for place in members)])) for members in found]


def _too_many(count: int) -> RStepError:
    return RStepError(
        f"these {count} terms give more than {MOST_MODELS:,} submodels, and all_subsets fits every one: narrow them "
        "with nvmax= or lower=, use regsubsets or bestglm, which fit only a few, or pass really_big=True"
    )


class Matrices:
    """The model matrices of submodels on one set of rows. A term's columns are built once for each coding."""

    def __init__(self, frame: ModelFrame) -> None:
        self._frame = frame
        self._blocks: dict[CodedTermKey, Floats] = {}

    def of(self, terms: Terms) -> Floats:
        design = design_of(terms, self._frame)
        matrix = np.ones((len(self._frame), design.width), order="F")
        for block, span in zip(design.blocks, design.spans, strict=True):
            if block.key not in self._blocks:
                self._blocks[block.key] = Design(self._frame, [block], False).matrix()
            matrix[:, span.start : span.stop] = self._blocks[block.key]
        return matrix


def least_squares_scores(rows: Rows, tolerance: float) -> tuple[int, float, float]:
    """The rank, the residual sum of squares and PRESS."""
    solution = decompose(rows.factor(), rows.x.shape[1], tolerance)
    return solution.rank, solution.rss, prediction_squares(rows, solution)


def mallows_cp(deviance: Floats, rank: Floats, nobs: int, dispersion: float) -> Floats:
    return deviance / dispersion + 2 * rank - nobs if dispersion > 0 else np.full(len(rank), NA)


@np.errstate(all="ignore")
def information_criteria(aic: Floats, parameters: Floats, nobs: int) -> dict[str, Floats]:
    spare = nobs - parameters - 1
    corrected = np.where(spare > 0, aic + 2 * parameters * (parameters + 1) / spare, np.inf)
    return {"AIC": aic, "AICc": corrected, "BIC": aic + (math.log(nobs) - 2) * parameters}
