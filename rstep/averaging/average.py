"""The result of `model_avg`."""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from rstep import settings
from rstep.arguments import flag, one_of, picked
from rstep.averaging import average_text
from rstep.averaging.criteria import ModelWeights, akaike_weights
from rstep.averaging.for_papers import averaged_expectation, averaged_findings
from rstep.averaging.own_classes import lack_of_coefficients, lack_of_errors
from rstep.averaging.plot import plot_intervals
from rstep.averaging.prediction import averaged_prediction, conditional_prediction
from rstep.averaging.ranking import Dredged, Ranking
from rstep.averaging.term_weights import TermWeights
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import RDifferenceWarning, RStepError, UnsupportedError, warn
from rstep.formulas.formula import Formula, read_formula
from rstep.models.attribute_hints import AttributeHints
from rstep.models.expected import EffectGrid, Expected
from rstep.models.findings import Findings, Reporting
from rstep.models.intervals import tails_of
from rstep.models.likelihood import LogLikelihood
from rstep.models.model import fitted_model
from rstep.models.searchable import Searchable
from rstep.models.tidying import coefficient_table, with_limits
from rstep.number_format import NA, format_numbers, zap_small
from rstep.numerics.arrays import Floats, Mask
from rstep.numerics.distributions import t_quantiles
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedList, NamedVector, Table


class Pooled(NamedTuple):
    estimates: Floats
    errors: Floats
    adjusted: Floats  # Widened by each model's t quantile, so that the normal quantile gives the interval


@np.errstate(invalid="ignore")
def pooled(ranking: Ranking, columns: list[int], full: bool, revised: bool, tail: float = 0.975) -> Pooled:
    """Average these columns of coefficients over the models.

    A full average counts a coefficient as zero where it is absent. A conditional one leaves those models out.
    """
    fits = ranking.fits
    df, places = np.unique(np.where(np.isnan(fits.residual_df), np.inf, fits.residual_df), return_inverse=True)
    widening = (t_quantiles(tail, df) / special.ndtri(tail))[places]
    has = ~np.isnan(fits.coefficients[:, columns].T)  # (columns, models)
    counted = np.ones_like(has) if full else has
    values, errors = (np.where(has, each[:, columns].T, 0) for each in (fits.coefficients, fits.errors))
    weights = np.where(counted, akaike_weights(np.where(counted, ranking.values, np.inf)), 0)
    # A model of no weight adds nothing, even if it is saturated and so has no errors.
    errors = np.where(weights > 0, errors, 0)
    estimates = (weights * values).sum(axis=1)
    deviations = np.where(counted, values - estimates[:, None], 0)
    squares = np.array([errors, np.where(errors == 0, 0, errors * widening)]) ** 2 + deviations**2
    spreads = np.sqrt((weights * squares).sum(axis=2)) if revised else (weights * np.sqrt(squares)).sum(axis=2)
    return Pooled(*np.where(counted.any(axis=1), [estimates, *spreads], NA))


class ModelAverage(AttributeHints, Reportable):
    """The result of `model_avg`, like an object of MuMIn's class `averaging`.

    It has `msTable`, `sw` and `coefficients`, which has a row for the full average and one for the conditional average.
    With `full=True`, its methods count a coefficient as zero in the models that lack it. Otherwise they leave those
    models out.

    Examples:
        >>> R.print(model_avg(dredge(lm("mpg ~ wt + qsec + drat", mtcars))).coefficients, digits=3)
               (Intercept)  qsec    wt  drat
        full          16.6 0.925 -4.79 0.661
        subset        16.6 0.936 -4.79 1.654
    """

    instead = "it is an average, and no one model: use summary, coef or predict, or take one model with get_models"

    def __init__(self, ranking: Ranking, codes: list[str], terms: list[str], present: Mask, call: str, revised: bool):
        self._ranking, self._revised, self.call = ranking, revised, call
        fits = ranking.fits
        self._columns = fits.columns_in_use()
        self._names = [fits.names[column] for column in self._columns]
        figures = [fits.parameters, fits.log_likelihood, ranking.values, ranking.delta, ranking.weights]
        self.msTable = Table(np.column_stack(figures), codes, ["df", "logLik", ranking.criterion, "delta", "weight"])
        self.term_codes = NamedVector(range(1, len(terms) + 1), terms, dtype=int)
        self.sw = TermWeights.of(terms, present, ranking.weights)

    @cached_property
    def coefficients(self) -> Matrix:
        averages = [self._pooled(full).estimates for full in (True, False)]
        return Matrix(np.array(averages), ["full", "subset"], self._names)

    def _pooled(self, full: bool, tail: float = 0.975, needs_errors: bool = False) -> Pooled:
        if lack := lack_of_coefficients(self._ranking) or (needs_errors and lack_of_errors(self._ranking)):
            raise RStepError(lack)
        return pooled(self._ranking, self._columns, flag("full", full), self._revised, tail)

    @cached_property
    def _models(self) -> list[Searchable]:
        return [self._ranking.source.model(row) for row in range(len(self._ranking))]

    def _blocks(self) -> list[Block]:
        return average_text.average(self.call, self.msTable, lack_of_coefficients(self._ranking) or self.coefficients)

    @property
    def formula(self) -> Formula:
        if isinstance(source := self._ranking.source, Dredged):
            return source.whole.formula
        intercept = [] if INTERCEPT in self._ranking.terms else ["0"]
        right = read_formula("~ " + (" + ".join([*intercept, *self.term_codes.index]) or "1")).right
        return Formula(self._ranking.source.terms(0).formula.left, right)

    def model_weights(self) -> pd.Series:
        ranking = self._ranking
        return ModelWeights(ranking.weights, pd.RangeIndex(1, len(ranking) + 1), name=ranking.criterion)

    def logLik(self) -> NamedList:
        """Return the log-likelihood of each model."""
        fits = self._ranking.fits
        figures = zip(self.msTable.index, fits.log_likelihood, fits.parameters, fits.nobs, strict=True)
        return NamedList({code: LogLikelihood(value, int(df), int(nobs)) for code, value, df, nobs in figures})

    @entry_point
    def coef(self, full: bool = False) -> pd.Series:
        return NamedVector(self._pooled(full).estimates, self._names)

    @entry_point
    def confint(
        self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT", *, full: bool = False
    ) -> pd.DataFrame:
        if flag("trace", trace) or one_of("test", test, ("LRT", "Rao")) != "LRT":
            raise RStepError("'test' and 'trace' are for intervals by profile likelihood. Give full= by name")
        rows, tails = picked("parm", parm, self._names), tails_of(level)
        if not self._revised:
            warn("R's confint ignores revised.var=FALSE. rstep uses the errors of the summary", RDifferenceWarning)
        found = self._pooled(full, tails[1], needs_errors=True)
        bounds = found.estimates[:, None] + np.outer(found.adjusted, special.ndtri(tails))
        labels = [f"{text.strip()} %" for text in format_numbers(100 * tails, 3, scientific=False)]
        return Matrix(bounds[rows], [self._names[row] for row in rows], labels)

    @entry_point
    def vcov(self, full: bool = False) -> pd.DataFrame:
        """Return the weighted mean of each model's covariance plus its squared distance from the average."""
        centre = self._pooled(full, needs_errors=True).estimates
        place = {name: i for i, name in enumerate(self._names)}
        total, weight = np.zeros((2, len(centre), len(centre)))
        for model, share in zip(self._models, self._ranking.weights, strict=True):
            names, values, covariance = self._ranking.estimator(model.for_user, model.model_terms)
            kept = np.flatnonzero(~np.isnan(values))
            own = [place[names[i]] for i in kept]
            deviations, squares = -centre, np.zeros_like(total)
            deviations[own] += values[kept]
            squares[np.ix_(own, own)] = covariance[np.ix_(kept, kept)]
            cells: Any = ... if full else np.ix_(own, own)
            if share:
                total[cells] += share * (squares + np.outer(deviations, deviations))[cells]
                weight[cells] += share
        return Matrix(
            np.divide(total, weight, out=np.full_like(total, np.nan), where=weight > 0), self._names, self._names
        )

    @entry_point
    def predict(
        self,
        newdata: Any = None,
        se_fit: bool = False,
        interval: None = None,
        type: str | None = None,
        backtransform: bool = False,
        full: bool = True,
        **arguments: Any,
    ) -> Any:
        """Return the weighted mean of the models' predictions. `type` and further keywords go to their `predict`.

        se_fit: return a list of `fit` and `se_fit`, which counts the spread between the models.
        backtransform: average on the scale of the link, and then return to that of the response.
        full: False predicts from the conditional averages of the coefficients.
        """
        if interval is not None:
            raise RStepError("an average has no 'interval': use se_fit=True")
        models, weights = [model.for_user for model in self._models], self._ranking.weights
        se_fit, backtransform = flag("se_fit", se_fit), flag("backtransform", backtransform)
        if flag("full", full):
            if type is not None:
                arguments["type"] = type
            return averaged_prediction(models, weights, newdata, se_fit, backtransform, self._revised, arguments)
        if se_fit or arguments:
            raise UnsupportedError("full=False gives only the predictions, with no standard errors: leave it out")
        return conditional_prediction(models, weights, newdata, type, backtransform)

    def coefficient_table(self, full: bool) -> pd.DataFrame:
        found = self._pooled(full)
        columns = {"Estimate": found.estimates, "Std. Error": found.errors}
        if not np.isnan(self._ranking.fits.residual_df).all():
            columns["Adjusted SE"] = found.adjusted
        with np.errstate(all="ignore"):
            z = np.abs(found.estimates / found.adjusted)
        # MuMIn rounds the p-values to so many digits of the largest.
        p_values = zap_small(2 * special.ndtr(-z), settings.current.digits)
        tests = {"z value": z, "Pr(>|z|)": np.array(p_values)}
        aliased = np.isnan(found.estimates)
        return Matrix(columns | {name: np.where(aliased, NA, each) for name, each in tests.items()}, self._names)

    @entry_point
    def tidy(
        self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False, full: bool = False
    ) -> pd.DataFrame:
        """Tabulate the average that `coef` gives, with the adjusted standard errors on which its tests rest."""
        found = self._pooled(full, needs_errors=True)
        with np.errstate(all="ignore"):
            z = found.estimates / found.adjusted
        table = coefficient_table(
            self._names, np.transpose([found.estimates, found.adjusted, z, 2 * special.ndtr(-abs(z))])
        )
        limits = partial(self.confint, full=full)
        return with_limits(table, limits, conf_int, conf_level, exponentiate)

    def findings(self, asked: Reporting) -> Findings:
        table = self.tidy(True, asked.level, full=asked.full).set_index("term")
        return averaged_findings(self._ranking, table, asked)

    def component_models(self) -> list[Any]:
        return [fitted_model(model.for_user, "effect_table") for model in self._models]

    def expected(self, grid: EffectGrid) -> Expected:
        found = [model.expected(grid) for model in self.component_models()]
        return averaged_expectation(found, self._ranking.weights, self._revised)

    def summary(self) -> "AverageSummary":
        return AverageSummary(self, average_text.component_call(self._ranking))

    @entry_point
    def plot(
        self, full: bool = True, level: float = 0.95, intercept: bool = True, parm: Any = None, *, ax: Any = None
    ) -> Any:
        """Draw the coefficients with their confidence intervals, and return the Axes."""
        bounds = self.confint(parm, level, full=full)
        bounds = bounds if flag("intercept", intercept) else bounds.drop(INTERCEPT, errors="ignore")
        return plot_intervals(self.coef(full)[bounds.index], bounds, "Full" if full else "Conditional", ax)


class AverageSummary(Reportable):
    """The summary of a model average, like MuMIn's `summary.averaging`.

    It has `coefmat_full` and `coefmat_subset`, which are the tables of the two averages, and `coef_nmod`.

    Examples:
        >>> list(summary(model_avg(dredge(lm("mpg ~ wt + qsec + drat", mtcars)))).coefmat_full.index)
        ['(Intercept)', 'qsec', 'wt', 'drat']
    """

    def __init__(self, average: ModelAverage, component_call: str) -> None:
        self._average, self._component_call = average, component_call
        self.call, self.msTable = average.call, average.msTable
        self.sw, self.coefficients = average.sw, average.coefficients
        self.coefmat_full, self.coefmat_subset = map(average.coefficient_table, (True, False))
        counts = (~np.isnan(average._ranking.fits.coefficients)).sum(axis=0)
        self.coef_nmod = NamedVector(counts[average._columns], average._names)

    def coef(self, full: bool = False) -> pd.Series:
        return self._average.coef(full)

    def _blocks(self) -> list[Block]:
        tables = self.coefmat_full, self.coefmat_subset
        lacks_errors = bool(np.isnan(self._average._ranking.fits.errors).all(axis=1).any())
        blocks = average_text.summary(
            self.call, self._component_call, self.msTable, self._average.term_codes, *tables, lacks_errors
        )
        return [*blocks, f"({lack})"] if (lack := lack_of_errors(self._average._ranking)) else blocks
