"""Scoring generalised linear models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design
from rstep.design.observations import Observations
from rstep.design.response import glm_data
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.terms import TermKey, Terms
from rstep.models.fitter import Comparison, TableColumns, after_first, where_tested
from rstep.models.glm import neighbours
from rstep.models.glm.neighbours import Neighbour
from rstep.models.glm.submodels import fit_subsets
from rstep.models.many_fits import ManyFits
from rstep.models.matrix_fitter import MatrixFitter, MatrixScore, f_test, warn_of_zero_weights
from rstep.models.submodel_columns import SubmodelColumns
from rstep.models.submodels import Submodels
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import chi_squared_tail
from rstep.numerics.families import Family, binomial, gaussian, poisson
from rstep.numerics.glm_lockstep import Stop, stops
from rstep.numerics.glm_restart import Anchor, starting_from
from rstep.numerics.irls import Control, Estimate, GlmData
from rstep.numerics.many_least_squares import Solved
from rstep.progress import Progress


@dataclass(frozen=True, eq=False)
class GlmRecord:
    """What a glm and a search keep of a fit, with no value for each row."""

    family: Family
    estimate: Estimate
    nobs: int
    aic: float
    dispersion: float = 1.0  # It is Pearson's estimate unless the family fixes it.
    weightless: int = 0  # Rows left out of that estimate

    @classmethod
    def of(cls, data: GlmData, estimate: Estimate) -> Self:
        totals, nobs = data.totals(estimate), data.overview.nobs
        aic, df = data.family.aic(totals.likelihood, estimate.deviance, estimate.rank), nobs - estimate.rank
        by_pearson = totals.pearson / df if df else math.nan
        dispersion = 1.0 if data.family.fixed_dispersion else by_pearson
        return cls(data.family, estimate, nobs, aic, dispersion, totals.weightless)

    def error_variance(self) -> float:
        if self.weightless and self.nobs > self.estimate.rank:
            warn("observations with zero weight not used for calculating dispersion", FitWarning)
        return self.dispersion

    def score(self, terms: Terms, design: Design) -> MatrixScore:
        return MatrixScore(terms, self.estimate.deviance, self.estimate.rank, self.nobs, self, design=design)


Start = Floats | Anchor | None  # The user's coefficients, or in a search's refit, the fit that it came from


def checked_start(design: Design, start: Start) -> Floats | None:
    """Return the coefficients that the user gave, if any, after checking their number against the design."""
    if start is None or isinstance(start, Anchor):
        return None
    if len(start) != design.width:
        raise RStepError(
            f"length of 'start' should equal {design.width} and correspond to initial coefs for {quoted(design.names)}"
        )
    return start


def anchor_in(design: Design, start: Start) -> Anchor | None:
    """Return the fit that a refit starts from, if there is one, on the columns of this design."""
    return start.on(design.names) if isinstance(start, Anchor) else None


def has_starting_values(frame: ModelFrame, start: Start) -> bool:
    return start is not None or any(name in frame.observations.spec.per_row for name in ("etastart", "mustart"))


class GeneralizedFitter(MatrixFitter):
    tests: ClassVar[tuple[str, ...]] = ("none", "Rao", "LRT", "Chisq", "F")

    def __init__(
        self, observations: Observations, family: Family, control: Control, start: Start, known: MatrixScore
    ) -> None:
        super().__init__(observations)
        self.family, self.control, self.start, self.known = family, control, start, known
        self.default_test = "Chisq" if family.fixed_dispersion else "F"
        self._latest: tuple[Design, GlmData] | None = None
        self._verdict: tuple[MatrixScore, str, bool] | None = None
        self._null_deviances: dict[tuple[ModelFrame, Family], float] = {}
        self._reached: dict[frozenset[TermKey], tuple[Design, Neighbour | Stop]] = {}  # This step's candidates

    def _data(self, terms: Terms, design: Design, family: Family, anchor: Anchor | None = None) -> GlmData:
        if self._latest is None or self._latest[0] is not design:
            self._latest = None  # This frees one matrix before the next is built.
            self._latest = design, glm_data(terms, design, family, self.control)
        return starting_from(anchor_in(design, anchor), self._latest[1])

    @cached_property
    def _first_anchor(self) -> Anchor | None:
        known = self.known
        if not has_starting_values(known.design.frame, self.start):
            return None
        data = glm_data(known.terms, known.design, self.family, self.control)
        return Anchor.of(data, known.fit.estimate, known.design.names)

    def _anchor(self, current: MatrixScore) -> Anchor | None:
        """Return where the neighbours of a model start from, or None unless the search began with starting values."""
        first = self._first_anchor
        return first and replace(first, names=current.design.names, coefficients=current.fit.estimate.coefficients)

    def score(self, terms: Terms) -> MatrixScore:
        return self.known if self.known.terms is terms else self.moved(self.known, terms)

    def moved(self, current: MatrixScore, terms: Terms) -> MatrixScore:
        design, anchor = self.design(terms), self._anchor(current)
        data = self._data(terms, design, self.family, anchor)
        source, reached = self._reached.get(terms.keys, (design, None))
        if isinstance(reached, Stop):
            is_same = source.frame is design.frame and [source.names[j] for j in reached.columns] == design.names
            estimate = reached.estimate() if is_same else data.estimate()
        else:
            warm = reached and _warm_start(source, reached, design)
            estimate = data.estimate(start=warm, warm=warm is not None)
        self._reached = {}
        score = GlmRecord.of(data, estimate).score(terms, design)
        return replace(score, restart={"start": anchor}) if anchor else score

    def fit_all(self, start: Any, submodels: Submodels, progress: Progress) -> ManyFits:
        columns, done = SubmodelColumns.of(submodels, self.known.design.frame), 0
        fits, anchor = ManyFits.blank(columns.names, len(submodels)), self._anchor(self.known)
        for group in (group for groups in columns.by_offsets.values() for group in groups):
            data = glm_data(group.terms, group.design, self.family, replace(self.control, trace=None))
            data = starting_from(anchor_in(group.design, anchor), data)
            for batch, found in fit_subsets(data, group.chosen, partial(_fit_alone, data), together=anchor is None):
                rows = group.rows[batch]
                fits.enter(
                    rows, group.names, group.chosen[batch], found.solved.scaled(found.dispersion), self.known.nobs
                )
                fits.log_likelihood[rows] = found.log_likelihood
                fits.parameters[rows] = fits.rank[rows] + self.family.extra_parameters
                progress.update((done := done + len(rows)) / len(submodels), done)
        return fits

    def null_deviance(self, score: MatrixScore) -> float:
        key = score.design.frame, score.fit.family
        if key not in self._null_deviances:
            data = self._data(score.terms, score.design, score.fit.family, self._anchor(score))
            self._null_deviances[key] = data.null_deviance(score.fit.estimate)
        return self._null_deviances[key]

    def criterion(self, score: MatrixScore, scale: float, k: float) -> float:
        if k != 2 or isinstance(self.family, gaussian):
            warn_of_zero_weights(score.design.frame, score.nobs)
        return score.fit.aic + (k - 2) * score.rank

    def _guides(self, current: MatrixScore, test: str) -> bool:
        """Return whether the shortcut can start from this fit. The answer is kept, as drops and additions both ask."""
        if self._verdict is None or self._verdict[0] is not current or self._verdict[1] != test:
            data = self._data(current.terms, current.design, current.fit.family, self._anchor(current))
            self._verdict = current, test, neighbours.is_easy(data, current.fit.estimate, test)
        return self._verdict[2]

    def _without(self, current: MatrixScore, dropped: list[int], test: str) -> tuple[Floats, Positions, Floats | None]:
        design, base = current.design, current.fit.estimate
        data = self._data(current.terms, design, current.fit.family, self._anchor(current))
        groups = [design.spans[i] for i in dropped]
        every = np.arange(design.width)
        models = [np.concatenate([every[: group.start], every[group.stop :]]) for group in groups]
        if test == "Rao":
            fits = data.for_submodels().estimates(models)
            return _compared(base, fits, data.for_submodels().score_statistics([(fit, None) for fit in fits]))
        easy = neighbours.without(data, base, groups) if self._guides(current, test) else None
        keys = [current.terms.keys - {current.terms.terms[i].key} for i in dropped]
        return _compared(base, self._completed(data, design, models, keys, easy))

    def _with(
        self, current: MatrixScore, terms: Terms, union: Design, base: list[int], added: list[int | None], test: str
    ) -> tuple[int, Floats, Positions, Floats | None]:
        columns = np.flatnonzero(np.isin(union.assign - 1, [-1, *base]))
        groups = [range(0) if i is None else union.spans[i] for i in added]
        models = [np.union1d(columns, np.array(group, dtype=np.intp)) for group in groups]
        smaller = current.fit.estimate
        same = union.frame is current.design.frame and [union.blocks[i] for i in base] == list(current.design.blocks)
        guides = test != "Rao" and same and self._guides(current, test)
        data = self._data(terms, union, current.fit.family, self._anchor(current))
        if not guides:
            smaller = data.for_submodels().estimate(columns)
            guides = neighbours.is_easy(data, smaller, test)
        easy = neighbours.with_added(data, smaller, columns, groups) if guides else None
        keys = [current.terms.keys | ({terms.terms[i].key} if i is not None else set()) for i in added]
        fits = self._completed(data, union, models, keys, easy)
        statistics = data.for_submodels().score_statistics([(smaller, model) for model in models if test == "Rao"])
        return data.overview.nobs, *_compared(smaller, fits, statistics)

    def _completed(
        self,
        data: GlmData,
        design: Design,
        models: list[Positions],
        keys: list[frozenset[TermKey]],
        easy: list[Neighbour | None] | None,
    ) -> list[Neighbour | Stop | Estimate]:
        """Return a fit of every candidate, by R's own iteration for those that the shortcut left as None."""
        found: list[Any] = easy or [None] * len(models)
        if neighbours.is_canonical(data):  # Otherwise the search's own fits must stop just where R's do.
            self._reached |= {key: (design, fit) for key, fit in zip(keys, found, strict=True) if fit}
        hard, submodels = [i for i, fit in enumerate(found) if not fit], data.for_submodels()
        if hard and data.parts.in_memory and self._first_anchor is None and not self.control.trace:
            ends = submodels.parts.total(partial(stops, self.control, [models[i] for i in hard]))
            # A refit starts from counts that a candidate has forgotten, and a guide needs the digits of a QR.
            is_refit = not neighbours.may_guide(data) and data.parts.total(lambda rows: rows.response.trials is None)
            for i, stop in zip(hard, ends, strict=True):
                found[i] = stop
                if stop and is_refit:
                    self._reached[keys[i]] = design, stop
        hardest = iter(submodels.estimates([m for m, fit in zip(models, found, strict=True) if not fit]))
        return [fit or next(hardest) for fit in found]

    @np.errstate(all="ignore")
    def columns(self, current: MatrixScore, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        record, df, count = current.fit, comparison.df, comparison.nobs
        deviance = comparison.deviance
        dispersion = scale or record.error_variance()
        # As in R, candidates share the current model's dispersion, and only a gaussian one estimates its own.
        misfit = deviance / dispersion
        if isinstance(self.family, gaussian) and not scale:
            misfit = count * np.log(deviance / count)
        columns = {"Df": df, "Deviance": deviance}
        aic = misfit + k * comparison.rank
        if not np.isnan(record.aic):
            columns["AIC"] = aic + (self.criterion(current, scale, k) - aic[0])
        if test == "F":
            if type(record.family) in (binomial, poisson):
                warn(f"F test assumes {_quasi_name(self.family, comparison.adding)} family", FitWarning)
            return columns | f_test(current, comparison)
        if test == "Rao" and comparison.score_statistic is not None:
            self._warn_of_r_score_tests(current, comparison)
            name = "Rao score" if dispersion == 1 else "scaled Rao sc."
            columns[name] = after_first(comparison.score_statistic / dispersion)
        elif test != "none":
            name = "LRT" if dispersion == 1 else "scaled dev."
            gain = comparison.gain(misfit)
            # R sums in extended precision, so that equal deviances do not differ in their last bits.
            noise = 1e-15 * abs(misfit[0]) if np.isfinite(misfit[0]) else 0
            columns[name] = after_first(np.where(gain <= noise, 0, gain))
        else:
            return columns
        return columns | {"Pr(>Chi)": where_tested(df, chi_squared_tail(columns[name], df))}

    @staticmethod
    def _warn_of_r_score_tests(current: MatrixScore, comparison: Comparison) -> None:
        if comparison.adding and current.design.frame.has_offset(current.terms):
            cause = "add1 mishandles the offset"
        elif not current.terms.intercept:
            cause = "add1 and drop1 assume an intercept"
        else:
            return
        warn(f"R's {cause} in the score test. rstep gives the statistic of R's anova", RDifferenceWarning)


def _warm_start(source: Design, candidate: Neighbour, design: Design) -> Floats | None:
    """Return the coefficients that a model had as a candidate, or None unless it had these very columns."""
    found = {source.names[column]: value for column, value in zip(*candidate.point, strict=True)}
    same = source.frame is design.frame and sorted(found) == sorted(design.names)
    return np.array([found[name] for name in design.names]) if same else None


def _fit_alone(data: GlmData, columns: Positions) -> tuple[Solved, float, float]:
    """Fit these columns by R's iteration, and return the solution, the dispersion and the log-likelihood."""
    estimate = data.estimate(columns)
    record, solution = GlmRecord.of(data, estimate), estimate.solution
    coefficients, variances = np.full((2, len(columns)), NA)
    coefficients[solution.kept] = estimate.coefficients[solution.kept]
    variances[solution.kept] = (solution.inverse**2).sum(axis=1)
    likelihood = estimate.rank + data.family.extra_parameters - record.aic / 2
    return Solved(coefficients, variances, np.array([estimate.deviance])), record.dispersion, likelihood


def _quasi_name(family: Family, adding: bool) -> str:
    return f"quasi{family.family}" if adding else f"'quasi{family.family}'"


def _compared(
    base: Estimate, fits: Sequence[Neighbour | Stop | Estimate], scores: Sequence[float] = ()
) -> tuple[Floats, Positions, Floats]:
    """Return the deviances, ranks and score statistics of the base and the candidates."""
    deviances, ranks = map(np.array, zip(*((fit.deviance, fit.rank) for fit in (base, *fits)), strict=True))
    statistics = np.array([0, *scores]) if scores else np.zeros(len(ranks))
    # A candidate that changes no rank is the same model, and should not differ from it by rounding error.
    noise = np.where(ranks == ranks[0], 1e-12 * deviances[0], 0)
    deviances = np.where(np.abs(deviances - deviances[0]) < noise, deviances[0], deviances)
    return deviances, ranks, np.where(statistics < noise, 0, statistics)
