"""How a search scores the models of a class."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pandas as pd

from rstep.errors import UnsupportedError
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Term, Terms
from rstep.models.many_fits import ManyFits, each_refitted, fits_of
from rstep.models.submodels import Submodels
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.progress import Progress

TableColumns = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Score:
    """A fitted model, as far as a search needs it."""

    terms: Terms
    deviance: float
    rank: float  # Its degrees of freedom
    nobs: int  # Rows of positive weight
    fit: Any  # The fitter's own record
    restart: Mapping[str, Any] = field(default_factory=dict)  # Arguments that a refit needs to give the same result


@dataclass(frozen=True, eq=False)
class Comparison:
    """A base model (entry 0) and the models with each candidate added, or each dropped."""

    candidates: Sequence[Term]
    adding: bool
    nobs: int
    deviance: Floats
    rank: Positions | Floats
    score_statistic: Floats | None
    scores: Sequence[Score] = ()  # If each model was fitted whole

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


_Score = TypeVar("_Score", bound=Score)


class Fitter(ABC, Generic[_Score]):
    """Scores the models that a search can reach from one fit."""

    tests: ClassVar[tuple[str, ...]] = ("none", "Chisq")
    default_test = "Chisq"  # Of `step_p`
    fits_one_by_one = True  # In R. MASS then says which candidate it is trying.

    def expect(self, terms: Terms) -> None:
        """A hint that the search may reach any of these terms."""

    @abstractmethod
    def score(self, terms: Terms) -> _Score: ...

    def begin(self, terms: Terms) -> _Score:
        """The score of the model whose criterion a search starts from."""
        return self.score(terms)

    def moved(self, current: _Score, terms: Terms) -> _Score:
        """The score of a model that is reached from `current`."""
        return self.score(terms)

    def model(self, start: Any, score: _Score) -> Any:
        """The fitted model that has this score."""
        return start.refitted(score.terms, **score.restart)

    @abstractmethod
    def criterion(self, score: _Score, scale: float, k: float) -> float:
        """R's `extractAIC`."""

    def criterion_name(self, scale: float) -> str:
        return "AIC"

    @abstractmethod
    def null_deviance(self, score: _Score) -> float:
        """That of the intercept and offset alone."""

    def droppable(self, terms: Terms, scope: Scope) -> list[Term]:
        """Those that a search may drop. A class may hold some back."""
        return scope.droppable(terms)

    def addable(self, terms: Terms, scope: Scope) -> list[Term]:
        """Those that a search may add. A class may hold some back."""
        return scope.addable(terms)

    @abstractmethod
    def drops(self, current: _Score, candidates: Sequence[Term], test: str = "none") -> Comparison: ...

    @abstractmethod
    def adds(self, current: _Score, candidates: Sequence[Term], test: str = "none") -> Comparison: ...

    @abstractmethod
    def columns(self, current: _Score, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        """The table of `add1` or `drop1`."""

    def shown_columns(self, columns: TableColumns, adding: bool) -> TableColumns:
        """Return those columns under the names that R's method for the class prints."""
        return columns

    def fit_all(self, start: Any, submodels: Submodels, progress: Progress) -> ManyFits:
        """Fit every submodel on the rows of the model `start`. A fitter may know a faster way."""
        return fits_of(each_refitted(start, len(submodels), submodels.terms, progress))

    def move_label(self, label: str) -> str:
        """How the path names a move such as "+ x"."""
        return label

    def own_table(self, current: _Score, labels: Iterable[str], columns: TableColumns) -> pd.DataFrame | None:
        """What a trace prints for the moves on offer, if it is not the usual table."""
        return None

    def without_aliased(self, score: _Score) -> _Score:
        raise UnsupportedError("'all_cols' is for a linear model only")

    def rows_of(self, terms: Terms) -> object:
        """Something that is the same for models that use the same rows."""
        return None
