"""Scoring linear models from a pool of their columns."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design
from rstep.design.observations import Observations
from rstep.design.response import linear_factor, linear_rows
from rstep.errors import FitWarning, RDifferenceWarning, warn
from rstep.formulas.coding import CodedTerm, code_terms
from rstep.formulas.terms import Terms
from rstep.models.fitter import Comparison, TableColumns, where_tested
from rstep.models.lm.pool import Pool
from rstep.models.many_fits import ManyFits
from rstep.models.matrix_fitter import MatrixFitter, MatrixScore, f_test, warn_of_zero_weights
from rstep.models.submodel_columns import SubmodelColumns, joint_design
from rstep.models.submodels import Submodels
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import chi_squared_tail
from rstep.numerics.many_least_squares import solve_subsets
from rstep.numerics.neighbours import after_drops
from rstep.numerics.rows import SLICE_CELLS
from rstep.progress import Progress

# Past this, columns join the factor only when the search reaches them. Rows that are not in memory cost more to read.
_MOST_COLUMNS_AHEAD = {True: 600, False: 4000}


class LinearFitter(MatrixFitter):
    tests = ("none", "Chisq", "F")
    default_test = "F"
    fits_one_by_one = False

    def __init__(self, observations: Observations, tolerance: float, known: Pool | None = None) -> None:
        super().__init__(observations)
        self.tolerance = tolerance
        self._pools: dict[ModelFrame, Pool] = {known.design.frame: known} if known else {}
        self._expected: Terms | None = None

    def expect(self, terms: Terms) -> None:
        super().expect(terms)
        self._expected = terms

    def _pool(self, terms: Terms, design: Design) -> Pool:
        """Return a pool with the design's blocks.

        Rows are read again only if the search meets a new coding or new rows.
        """
        pool = self._pools.get(design.frame)
        if pool is None or not pool.spans.keys() >= set(design.keys):
            design.check_size()
            blocks = [*(pool.design.blocks if pool else ()), *design.blocks, *self._blocks_ahead(terms, design.frame)]
            wider = Design(design.frame, list({block.key: block for block in blocks}.values()), design.intercept)
            is_held = design.frame.in_memory and len(design.frame) * wider.width <= SLICE_CELLS
            source = linear_rows(terms, wider) if is_held else linear_factor(terms, wider)
            pool = self._pools[design.frame] = Pool(wider, source, self.tolerance)
        return pool

    def _blocks_ahead(self, terms: Terms, frame: ModelFrame) -> Sequence[CodedTerm]:
        """Return the blocks of the expected terms whose variables are in use already, up to a limit on columns."""
        if self._expected is None:
            return []
        in_use = {label for term in terms.terms for label in term.key} - {terms.response and terms.response.label}
        reachable = self._expected.rewritten([term for term in self._expected.terms if term.key <= in_use])
        ahead = Design(frame, code_terms(reachable, frame.is_factor), terms.intercept)
        most = _MOST_COLUMNS_AHEAD[frame.in_memory]
        return [block for block, span in zip(ahead.blocks, ahead.spans, strict=True) if span.stop <= most]

    def score(self, terms: Terms) -> MatrixScore:
        design = self.design(terms)
        solution = self._pool(terms, design).solve(design.keys)
        return MatrixScore(terms, solution.rss, solution.rank, design.frame.nobs, solution, design=design)

    def criterion(self, score: MatrixScore, scale: float, k: float) -> float:
        warn_of_zero_weights(score.design.frame, score.nobs)
        return float(linear_misfit(np.float64(score.deviance), score.nobs, scale) + k * score.rank)

    @np.errstate(all="ignore")
    def fit_all(self, start: Any, submodels: Submodels, progress: Progress) -> ManyFits:
        """Fit every submodel, with one pass over the rows for all that have the same offsets."""
        frame, done = self.rows_of(submodels.full), 0
        columns, nobs = SubmodelColumns.of(submodels, frame), frame.nobs
        fits = ManyFits.blank(columns.names, len(submodels))
        for groups in columns.by_offsets.values():
            joint, places = joint_design(groups)
            factor = linear_factor(groups[0].terms, joint)
            for group, own in zip(groups, places, strict=True):
                for batch, solved in solve_subsets(factor[:, [*own, -1]], group.chosen, self.tolerance):
                    rows, rank, rss = group.rows[batch], solved.rank, solved.deviance
                    rss[rank == nobs] = 0
                    fits.enter(rows, group.names, group.chosen[batch], solved.scaled(rss / (nobs - rank)), nobs)
                    misfit = linear_misfit(2 * np.pi * rss, nobs, 0) + nobs - frame.tally.log_weights
                    fits.log_likelihood[rows], fits.parameters[rows] = -misfit / 2, rank + 1
                    progress.update((done := done + len(rows)) / len(submodels), done)
        return fits

    def criterion_name(self, scale: float) -> str:
        return "Cp" if scale > 0 else "AIC"

    def without_aliased(self, score: MatrixScore) -> MatrixScore:
        return replace(score, fit=score.fit.without_aliased())

    def null_deviance(self, score: MatrixScore) -> float:
        return float((score.fit.rotated[score.terms.intercept :, -1] ** 2).sum())

    def _without(self, current: MatrixScore, dropped: list[int], test: str) -> tuple[Floats, Positions, None]:
        rss, ranks = after_drops(current.fit, [current.design.spans[i] for i in dropped], self.tolerance)
        return np.concatenate([[current.deviance], rss]), np.concatenate([[current.rank], ranks]), None

    def _with(
        self, current: MatrixScore, terms: Terms, union: Design, base: list[int], added: list[int | None], test: str
    ) -> tuple[int, Floats, Positions, None]:
        keys = union.keys
        candidates, places = [None if i is None else keys[i] for i in added], [bisect(base, i or 0) for i in added]
        rss, ranks = self._pool(terms, union).with_each([keys[i] for i in base], candidates, places)
        return union.frame.nobs, rss, ranks, None

    @np.errstate(all="ignore")
    def columns(self, current: MatrixScore, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        warn_of_zero_weights(current.design.frame, current.nobs)
        if current.deviance < 1e-10 * (current.fit.effects @ current.fit.effects):
            warn("attempting model selection on an essentially perfect fit is nonsense", FitWarning)
        rss, df = comparison.deviance, comparison.df
        if not comparison.rank.all() and current.design.frame.has_offset(current.terms):
            warn("R forgets the offset when it scores the model with no columns. rstep keeps it", RDifferenceWarning)
        misfit = linear_misfit(rss, comparison.nobs, scale)
        columns = {"Df": df, "Sum of Sq": comparison.gain(rss), "RSS": rss}
        columns[self.criterion_name(scale)] = misfit + k * comparison.rank
        if test == "Chisq":
            columns["Pr(>Chi)"] = where_tested(df, chi_squared_tail(comparison.gain(misfit), df))
        return columns | (f_test(current, comparison) if test == "F" else {})


class MassLinearFitter(LinearFitter):
    def columns(self, current: MatrixScore, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        if test == "Chisq" and not scale and not comparison.adding:
            warn(
                "MASS's dropterm gives every chi-square p-value of a linear model as zero, unless it has a scale. "
                "rstep gives the likelihood-ratio test, as drop1 and addterm do",
                RDifferenceWarning,
            )
        if comparison.nobs != current.nobs:
            warn(
                "MASS's addterm counts the rows of the fit, though its sums of squares are over the fewer rows of the "
                "candidates. rstep counts those, as add1 does",
                RDifferenceWarning,
            )
        else:  # It counts coefficients from the fit, even where the candidates code its terms with fewer columns.
            comparison = replace(comparison, rank=comparison.rank + current.rank - comparison.rank[0])
        return super().columns(current, comparison, scale, k, test)


@np.errstate(divide="ignore")
def linear_misfit(rss: Floats | np.float64, count: int, scale: float) -> Floats:
    """Return minus twice the log-likelihood, up to a constant. `scale` is the error variance, or 0 if unknown."""
    return np.asarray(rss / scale - count if scale > 0 else count * np.log(rss / count))
