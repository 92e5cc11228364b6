"""What a search may ask of a model class."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design, design_of
from rstep.design.observations import Observations
from rstep.errors import DataWarning, RDifferenceWarning, quoted, warn
from rstep.formulas.terms import Term, Terms
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import f_tail

Columns = dict[str, Floats]


@dataclass(frozen=True)
class Score:
    """A fitted model, as far as a search needs it."""

    terms: Terms
    design: Design
    deviance: float
    rank: int
    nobs: int  # Rows of positive weight
    fit: Any  # The fitter's own record
    restart: Mapping[str, Any] = field(default_factory=dict)  # Arguments that a refit needs to give the same result


@dataclass(frozen=True)
class Comparison:
    """A base model (entry 0) and the models with each candidate added, or each dropped."""

    candidates: Sequence[Term]
    adding: bool
    nobs: int
    deviance: Floats
    rank: Positions
    score_statistic: Floats | None

    @property
    def df(self) -> Floats:
        return self.gain(-self.rank.astype(float))

    def gain(self, loss: Floats) -> Floats:
        """How much less `loss` each candidate's larger model has than its smaller."""
        return after_first(loss[0] - loss if self.adding else loss - loss[0])


def after_first(values: Floats) -> Floats:
    """A column that is blank for the base model."""
    return np.concatenate([[NA], values[1:]])


def where_tested(df: Floats, values: Floats) -> Floats:
    return np.where(df > 0, values, NA)


class Fitter(ABC):
    """Scores models on one set of observations. Candidates come as a batch, sliced from one matrix as in R."""

    tests: ClassVar[tuple[str, ...]]

    def __init__(self, observations: Observations) -> None:
        self.observations = observations

    def expect(self, terms: Terms) -> None:
        """A hint that the search may reach any of these terms."""
        self.observations.expect(terms)

    def design(self, terms: Terms) -> Design:
        return design_of(terms, self.observations.frame(terms))

    @abstractmethod
    def score(self, terms: Terms) -> Score: ...

    def moved(self, current: Score, terms: Terms) -> Score:
        """The score of a model that is reached from `current`."""
        return self.score(terms)

    @abstractmethod
    def criterion(self, score: Score, scale: float, k: float) -> float:
        """R's `extractAIC`."""

    @abstractmethod
    def null_deviance(self, score: Score) -> float:
        """That of the intercept and offset alone."""

    @abstractmethod
    def columns(self, current: Score, comparison: Comparison, scale: float, k: float, test: str) -> Columns:
        """The table of `add1` or `drop1`."""

    @abstractmethod
    def _without(self, current: Score, dropped: list[int], test: str) -> tuple[Floats, Positions, Floats | None]:
        """Deviance, rank and score statistic of the current model, and then without each of these blocks."""

    @abstractmethod
    def _with(
        self, current: Score, terms: Terms, union: Design, base: list[int], added: list[int | None], test: str
    ) -> tuple[int, Floats, Positions, Floats | None]:
        """The rows in use, and the same for the base blocks of `union` and then with each added one, or None."""

    def drops(self, current: Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        position = {term.key: i for i, term in enumerate(current.terms.terms)}
        scores = self._without(current, [position[term.key] for term in candidates], test)
        return Comparison(candidates, False, current.nobs, *scores)

    def adds(self, current: Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        """As in R, the rows and the coding are those of the model with all candidates at once."""
        terms = current.terms.plus(candidates)
        union = self.design(terms)
        if len(union.frame) < len(current.design.frame):
            holders = self.observations.incomplete_variables(terms.variables, current.design.frame)
            warn(
                f"using the {len(union.frame)}/{len(current.design.frame)} rows from a combined fit, because of "
                f"missing values in {quoted(holders)}: drop those rows first to compare like with like",
                DataWarning,
            )
        if respelled := sorted(set(current.terms.labels).difference(terms.labels)):
            warn(
                f"R leaves {quoted(respelled)} out of the model while it tries additions, because it respells the "
                "interaction and then cannot find it. rstep keeps it in",
                RDifferenceWarning,
            )
        position = {term.key: i for i, term in enumerate(terms.terms)}
        base = sorted(position[key] for key in current.terms.keys)
        added = [None if term.key in current.terms.keys else position[term.key] for term in candidates]
        return Comparison(candidates, True, *self._with(current, terms, union, base, added, test))


@np.errstate(all="ignore")
def f_test(current: Score, comparison: Comparison) -> Columns:
    """Each candidate's F test, against the residual mean square of the larger of its two models."""
    if comparison.nobs != current.nobs:
        warn(
            "R's F test for added terms keeps the residual degrees of freedom of the fit, though the candidates "
            "use other rows. rstep counts the rows in use",
            RDifferenceWarning,
        )
    larger = slice(None) if comparison.adding else slice(1)
    # Among all candidates the base may be coded with fewer columns. R still counts from the fitted model.
    recoded = current.rank - comparison.rank[0] if comparison.nobs == current.nobs else 0
    residual_df = comparison.nobs - comparison.rank[larger] - recoded
    gain, df = np.maximum(comparison.gain(comparison.deviance), 0), comparison.df
    statistic = where_tested(df, gain / df / (comparison.deviance[larger] / residual_df))
    return {"F value": statistic, "Pr(>F)": f_tail(statistic, df, residual_df)}


def warn_of_zero_weights(frame: ModelFrame, nobs: int) -> None:
    if nobs < len(frame):
        warn(
            "R counts rows of zero weight here, as observations or as parameters. rstep leaves them out, as if "
            "they had been removed from the data",
            RDifferenceWarning,
        )
