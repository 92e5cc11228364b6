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
    nobs: int  # The number of rows with a positive weight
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
    scores: Sequence[Score] = ()  # These are given only if each model was fitted whole.

    @property
    def df(self) -> Floats:
        """The degrees of freedom of each candidate, with NA for the base model."""
        return self.gain(-self.rank.astype(float))

    def gain(self, loss: Floats) -> Floats:
        """Return by how much the `loss` of each candidate's larger model is below that of its smaller."""
        return after_first(loss[0] - loss if self.adding else loss - loss[0])


def after_first(values: Floats) -> Floats:
    """Return the column with NA in the base model's row."""
    return np.concatenate([[NA], values[1:]])


def where_tested(df: Floats, values: Floats) -> Floats:
    """Return the values, with NA for the candidates that have no degrees of freedom."""
    return np.where(df > 0, values, NA)


_Score = TypeVar("_Score", bound=Score)


class Fitter(ABC, Generic[_Score]):
    """The scorer of the models that a search can reach from one fit.

    A search starts with `begin`, compares candidates with `drops` or `adds`, makes their table with `columns`, takes a
    step with `moved`, and ends with `model`. `RefittingFitter` does all this for any class.
    """

    tests: ClassVar[tuple[str, ...]] = ("none", "Chisq")
    default_test = "Chisq"  # `step_p` selects by this.
    fits_one_by_one = True  # If R does so, MASS says which candidate it is trying.

    def expect(self, terms: Terms) -> None:
        """Take note that the search may reach any of these terms, so that work can be shared."""

    @abstractmethod
    def score(self, terms: Terms) -> _Score:
        """Fit these terms, and return their score."""

    def begin(self, terms: Terms) -> _Score:
        """Return the score of the model from which a search starts."""
        return self.score(terms)

    def moved(self, current: _Score, terms: Terms) -> _Score:
        """Return the score of a model that is one step from `current`."""
        return self.score(terms)

    def model(self, start: Any, score: _Score) -> Any:
        """Return the fitted model that has this score. `start` is the model from which the search began."""
        return start.refitted(score.terms, **score.restart)

    @abstractmethod
    def criterion(self, score: _Score, scale: float, k: float) -> float:
        """Return the criterion of R's `extractAIC`."""

    def criterion_name(self, scale: float) -> str:
        return "AIC"

    @abstractmethod
    def null_deviance(self, score: _Score) -> float:
        """Return the deviance of the model that has only the intercept and the offset."""

    def droppable(self, terms: Terms, scope: Scope) -> list[Term]:
        """Return the terms that a search may drop. A class may hold some back."""
        return scope.droppable(terms)

    def addable(self, terms: Terms, scope: Scope) -> list[Term]:
        """Return the terms that a search may add. A class may hold some back."""
        return scope.addable(terms)

    @abstractmethod
    def drops(self, current: _Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        """Compare the current model with those that each lack one candidate."""

    @abstractmethod
    def adds(self, current: _Score, candidates: Sequence[Term], test: str = "none") -> Comparison:
        """Compare the current model with those that each have one candidate more."""

    @abstractmethod
    def columns(self, current: _Score, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        """Return the columns of the table of `add1` or `drop1`. A test's statistic and p-value come last."""

    def shown_columns(self, columns: TableColumns, adding: bool) -> TableColumns:
        """Return the table's columns under the names that R's method for the class prints."""
        return columns

    def fit_all(self, start: Any, submodels: Submodels, progress: Progress) -> ManyFits:
        """Fit every submodel on the rows of the model `start`. A fitter may know a faster way."""
        return fits_of(each_refitted(start, len(submodels), submodels.terms, progress))

    def move_label(self, label: str) -> str:
        """Return the name that the path gives to a move such as "+ x"."""
        return label

    def own_table(self, current: _Score, labels: Iterable[str], columns: TableColumns) -> pd.DataFrame | None:
        """Return what a trace prints for the moves on offer, or None for the usual table."""
        return None

    def without_aliased(self, score: _Score) -> _Score:
        """Return the score with its aliased columns left out, so that none can stand in for a dropped one."""
        raise UnsupportedError("'all_cols' is for a linear model only")

    def rows_of(self, terms: Terms) -> object:
        """Return a key that is equal for models that use the same rows."""
        return None
