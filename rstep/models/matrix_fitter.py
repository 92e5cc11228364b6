"""Scoring candidates as slices of one model matrix, as R's methods for lm and glm do."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design, design_of
from rstep.design.observations import Observations
from rstep.errors import DataWarning, RDifferenceWarning, quoted, warn
from rstep.formulas.terms import Term, Terms
from rstep.models.fitter import Comparison, Fitter, Score, TableColumns, where_tested
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import f_tail


@dataclass(frozen=True, kw_only=True, eq=False)
class MatrixScore(Score):
    design: Design


class MatrixFitter(Fitter[MatrixScore]):
    """The base of the fitters that drop and add blocks of columns, and build no model for a candidate."""

    def __init__(self, observations: Observations) -> None:
        self.observations = observations

    def expect(self, terms: Terms) -> None:
        self.observations.expect(terms)

    def design(self, terms: Terms) -> Design:
        return design_of(terms, self.observations.frame(terms))

    def begin(self, terms: Terms) -> MatrixScore:
        score = self.score(terms)
        warn_of_zero_weights(score.design.frame, score.nobs)
        return score

    def rows_of(self, terms: Terms) -> ModelFrame:
        return self.observations.frame(terms)

    @abstractmethod
    def _without(self, current: MatrixScore, dropped: list[int], test: str) -> tuple[Floats, Positions, Floats | None]:
        """Return the deviances, ranks and score statistics of the current model, and of it without each block."""

    @abstractmethod
    def _with(
        self, current: MatrixScore, terms: Terms, union: Design, base: list[int], added: list[int | None], test: str
    ) -> tuple[int, Floats, Positions, Floats | None]:
        """Return the number of observations, and then the deviances, ranks and score statistics.

        The first model has the `base` blocks of `union`. Each other has one `added` block more, or none for None.
        """

    def drops(self, current: MatrixScore, candidates: Sequence[Term], test: str = "none") -> Comparison:
        position = {term.key: i for i, term in enumerate(current.terms.terms)}
        scores = self._without(current, [position[term.key] for term in candidates], test)
        return Comparison(candidates, False, current.nobs, *scores)

    def adds(self, current: MatrixScore, candidates: Sequence[Term], test: str = "none") -> Comparison:
        """Compare the additions.

        As in R, the rows and the coding are those of the model with all candidates at once.
        """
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
def f_test(current: MatrixScore, comparison: Comparison) -> TableColumns:
    """Return each candidate's F test, against the residual mean square of the larger of its two models."""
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
