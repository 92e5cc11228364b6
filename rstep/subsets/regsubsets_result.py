"""What `regsubsets` returns, and what is asked of it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, criterion_among, flag, number, one_of, truncated, whole_number
from rstep.by_columns.input import ColumnInput, FormulaInput
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, RStepError, warn
from rstep.formulas.formula import Formula
from rstep.models.regression.model import Regression
from rstep.number_format import NA, format_number, round_significant
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.least_squares import Solution
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.abbreviation import abbreviated
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import (
    Matrix,
    NamedList,
    NamedVector,
    NumberedVector,
    RowTable,
    RowVector,
    Table,
    TextMatrix,
    UnnamedList,
    size_index,
)
from rstep.printing.values import value_blocks
from rstep.subsets.plot import membership, named_by_size
from rstep.subsets.search.linear import linear_subsets, solve_columns
from rstep.vectors.labels import label_index
from rstep.vectors.pandas_storage import new_series

SCALES = {"bic": "bic", "Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}
_SUMMARY_PARTS = ("which", "rsq", "rss", "adjr2", "cp", "bic", "outmat", "obj")


class SubsetSearch(Reportable):
    """The result of `regsubsets`, like an object of leaps's class `regsubsets`.

    Its models are numbered from 1, by size and then by fit.

    Examples:
        >>> regsubsets("mpg ~ .", mtcars).coef(1)
        (Intercept)          wt
          37.285126   -5.344472
    """

    call: str | None = None

    def __init__(
        self,
        columns: ColumnInput,
        intercept: bool,
        forced_in: list[int],
        forced_out: list[int],
        nbest: int,
        nvmax: int,
        method: str,
        really_big: bool,
        nested: bool | None,
    ) -> None:
        self.columns, self.intercept, self.nbest, self.method = columns, intercept, nbest, method
        self.forced_in, self.forced_out, self._manner = forced_in, forced_out, (method, really_big, nested)
        if nvmax < len(forced_in):
            nvmax = len(forced_in)
            warn(f"nvmax raised to {nvmax}, as it counts the columns of force_in: they are the only model", DataWarning)
        free = [i for i in range(len(columns.names)) if i not in forced_in and i not in forced_out]
        # From here on, columns are counted in this order, after the intercept.
        self._order = [*forced_in, *free, *forced_out]
        names = [columns.names[i] for i in self._order]
        self.xnames = [INTERCEPT, *names] if intercept else names
        self._factor, self.nn = columns.factor(self._order, intercept), columns.tally.nobs
        full = solve_columns(self._factor, list(range(len(self.xnames))))
        self.sserr, self.rank = full.rss, full.rank
        self.nullrss = float(np.sum(self._factor[intercept:, -1] ** 2))
        self.dependent = [self.xnames[i] for i in full.aliased]
        self.reordered = bool(full.aliased.size) and full.aliased[0] < full.rank
        self._listed = [*full.kept[intercept:], *full.aliased]
        self.nvmax = min(nvmax, full.rank - intercept)
        fixed = intercept + len(forced_in)
        searched = self._factor[:, [*range(fixed + len(free)), -1]]
        found = linear_subsets(searched, fixed, nbest, nvmax - len(forced_in), method, really_big, nested)
        # As in R, the model of forced columns alone is not listed, unless there is no other.
        if len(found) > 1 or not forced_in:
            found = found[1:]
        subsets = [subset for size in found for subset in size]
        if not subsets:
            raise DataError("there is nothing to choose: every column is constant or forced out")
        self.models = [[*range(fixed), *(fixed + member for member in subset.members)] for subset in subsets]
        self.model_rss = np.array([subset.loss for subset in subsets])

    def tidy(self) -> pd.DataFrame:
        """Return a row for each model with its columns and its criteria, as broom's `tidy` does."""
        found = self.summary()
        measures = {"r.squared": found.rsq, "adj.r.squared": found.adjr2, "BIC": found.bic, "mallows_cp": found.cp}
        table = pd.DataFrame(found.which.to_numpy(), columns=list(self.xnames))
        return table.assign(**{name: values.to_numpy() for name, values in measures.items()})

    def _blocks(self) -> list[Block]:
        order = [self._order[i - self.intercept] for i in self._listed]
        forced = {"Forced in": np.isin(order, self.forced_in), "Forced out": np.isin(order, self.forced_out)}
        return [
            "Subset selection object",
            *([f"Call: {self.call}"] if self.call else []),
            f"{len(order)} Variables {' (and intercept)' if self.intercept else ''}",
            *value_blocks(Table(forced, [self.columns.names[i] for i in order])),
            f"{self.nbest} subsets of each size up to {self.nvmax}",
            "Selection Algorithm: " + ("'sequential replacement'" if self.method == "seqrep" else self.method),
        ]

    @entry_point
    def summary(
        self, all_best: bool = True, matrix: bool = True, matrix_logical: bool = False, df: float | None = None
    ) -> "SubsetSummary":
        """Return the models' criteria. `all_best=False` keeps one model of each size; `df` replaces n - 1."""
        total_df = self.nn - self.intercept if df is None else number("df", df, 1)
        flags = flag("all_best", all_best), flag("matrix", matrix), flag("matrix_logical", matrix_logical)
        return SubsetSummary(self, total_df, *flags)

    def _members(self, id: Any) -> list[int]:
        return self.models[truncated("id", id, 1, len(self.models)) - 1]

    def _for_each(self, id: Any, result: Callable[[list[str], Solution], Any]) -> Any:
        models = [self._members(one) for one in as_list(id)]
        results = [result([self.xnames[i] for i in model], solve_columns(self._factor, model)) for model in models]
        return results[0] if len(results) == 1 else UnnamedList(results)

    def _covariance(self, names: list[str], solution: Solution) -> pd.DataFrame:
        variance = solution.rss / ((self.nn - solution.rank) or np.nan)
        return Matrix(solution.inverse @ solution.inverse.T * variance, names, names)

    r_class = ("regsubsets",)

    @property
    def formula(self) -> Formula:
        """The formula as it was given."""
        if not isinstance(self.columns, FormulaInput):
            raise RStepError("this search was given a matrix, so it has no formula")
        return self.columns.request["formula"]

    def coef(self, id: Any = None, vcov: bool = False) -> pd.Series | UnnamedList:
        def named(names: list[str], solution: Solution) -> pd.Series:
            values = new_series(solution.coefficients(), label_index(names), kind=NamedVector)
            if flag("vcov", vcov):
                values.attrs = {"vcov": self._covariance(names, solution)}
            return values

        return self._for_each(id, named)

    def vcov(self, id: Any = None) -> pd.DataFrame | UnnamedList:
        return self._for_each(id, self._covariance)

    def _chosen_columns(self, id: Any) -> list[int]:
        return [self._order[i - self.intercept] for i in self._members(id)[self.intercept :]]

    @entry_point
    def predict(self, newdata: Any = None, id: int | str | None = None) -> pd.Series:
        """Predict for `newdata`, or else for the rows of the search.

        id: a model's number, or a criterion that chooses one. The default is BIC, as in `selected`.
        """
        own = self.columns
        x, offset, index = (own.x, own.offset, own.index) if newdata is None else own.new_rows(newdata)
        values = self.predict_columns(x, offset, self._chosen_id(id, "id"))
        return RowVector(np.where(np.isnan(values), NA, values), index)

    def predict_columns(self, x: Floats, offset: Floats | None, id: int) -> Floats:
        estimates = solve_columns(self._factor, self._members(id)).coefficients()
        values = x[:, self._chosen_columns(id)] @ estimates[self.intercept :] + estimates[: self.intercept].sum()
        return values if offset is None else values + offset

    def on_rows(self, rows: Positions) -> "SubsetSearch":
        """Return the same search of some of the rows."""
        columns = self.columns.take(rows)
        return SubsetSearch(
            columns, self.intercept, self.forced_in, self.forced_out, self.nbest, self.nvmax, *self._manner
        )

    def _chosen_id(self, s: Any, argument: str = "s") -> int:
        if not (s is None or isinstance(s, str)):
            return whole_number(argument, s, 1, len(self.models))
        scale = criterion_among(argument, "bic" if s is None else s, ("bic", "Cp", "adjr2"))
        values = self.summary(matrix=False).criterion(scale)
        return int(np.nanargmin(-values if scale == "adjr2" else values)) + 1

    def chosen_names(self, s: Any) -> list[str]:
        return [self.columns.plain_names[column] for column in sorted(self._chosen_columns(self._chosen_id(s)))]

    def chosen_coefficients(self, s: Any) -> dict[str, float]:
        return pd.Series(self.coef(self._chosen_id(s))).to_dict()

    def chosen_means(self, newdata: Any, s: Any) -> pd.Series:
        return self.predict(newdata, self._chosen_id(s))

    def chosen_model(self, s: Any) -> Regression:
        return self.as_lm(self._chosen_id(s))

    def as_lm(self, id: int) -> Regression:
        chosen = sorted(self._chosen_columns(id))
        return self.columns.model(chosen, self.intercept, None)

    @entry_point
    def plot(
        self,
        labels: Sequence[str] | None = None,
        main: str | None = None,
        scale: str = "bic",
        col: Any = None,
        *,
        ax: Any = None,
    ) -> Any:
        """Draw R's chart of each model's columns, best at the top by `scale`: "bic", "Cp", "adjr2" or "r2"."""
        summary, scale = self.summary(), criterion_among("scale", scale, list(SCALES))
        values = summary.criterion(scale)
        if labels is not None and len(labels) != len(self.xnames):
            raise RStepError(f"'labels' must have {len(self.xnames)} names, one for each column and any intercept")
        loss = -values if scale.endswith("r2") else values
        order = np.argsort(-loss, kind="stable")
        finite = loss[np.isfinite(loss)]
        shades = np.clip((loss - finite.min()) / (np.ptp(finite) or 1), 0, 1)
        ticks = [format_number(round_significant(value, 2)) for value in values[order]]
        which = summary.which.to_numpy()[order]
        ax = membership(which, shades[order], ticks, list(self.xnames if labels is None else labels), scale, col, ax)
        ax.set_title(main or "", parse_math=False)
        return ax

    @entry_point
    def plot_subsets(
        self,
        statistic: str = "bic",
        *,
        abbrev: int = 1,
        min_size: int = 1,
        max_size: int | None = None,
        legend: bool = True,
        ax: Any = None,
    ) -> pd.DataFrame:
        """Draw each model's `statistic` against its size, as car's `subsets` does, and return the columns' short names.

        statistic: "bic", "cp", "adjr2", "rsq" or "rss". abbrev: the fewest letters in a short name.
        """
        statistic, summary = one_of("statistic", statistic, ("bic", "cp", "adjr2", "rsq", "rss")), self.summary()
        short = abbreviated(self.xnames, whole_number("abbrev", abbrev, 1))[self.intercept :]
        names, which = self.xnames[self.intercept :], summary.which.to_numpy()[:, self.intercept :]
        sizes, largest = which.sum(axis=1), len(names) if max_size is None else whole_number("max_size", max_size, 1)
        shown = (sizes >= whole_number("min_size", min_size, 0)) & (sizes <= largest)
        key = dict(zip(short, names, strict=True)) if flag("legend", legend) else {}
        named_by_size(which[shown], getattr(summary, statistic).to_numpy()[shown], short, key, statistic, ax)
        return RowTable({"Abbreviation": short}, names)


class RankedTable(Matrix):
    """A table with a row for each model, under its size. R also prints its rank among those of that size."""

    @property
    def r_index(self) -> pd.Index:
        return pd.Index(self._row_labels(), dtype=object)

    def _row_labels(self) -> list[str]:
        ranks = self.groupby(level=0).cumcount() + 1
        return [f"{size}  ( {rank} )" for size, rank in ranks.items()]


class _RankedTextMatrix(RankedTable, TextMatrix):
    pass


class SubsetSummary(NamedList):
    """The summary of a `regsubsets` search, like leaps's `summary.regsubsets`.

    For each model it has `which` columns it holds, `rsq`, `rss`, `adjr2`, `cp` and `bic`. `outmat` is the printed
    table.

    Examples:
        >>> which_min(summary(regsubsets("mpg ~ .", mtcars)).bic)
        3
    """

    @np.errstate(all="ignore")
    def __init__(self, search: SubsetSearch, total_df: float, all_best: bool, matrix: bool, logical: bool) -> None:
        widths = np.array([len(model) for model in search.models])
        places = np.arange(len(widths)) - np.searchsorted(widths, widths)
        shown = np.flatnonzero(all_best | (places == 0))
        which = np.zeros((len(shown), len(search.xnames)), dtype=bool)
        for row, model in zip(which, shown, strict=True):
            row[search.models[model]] = True
        count, width, rss = total_df + search.intercept, widths[shown], search.model_rss[shown]
        sizes, unexplained = size_index(width - search.intercept), rss / search.nullrss
        variance = search.sserr / (count - search.rank) if count > search.rank else np.nan

        def by_model(values: Floats) -> pd.Series:
            return NumberedVector(values, shown + 1)

        self.obj, self.which = search, Matrix(which, sizes, search.xnames)
        self.rsq, self.rss = by_model(1 - unexplained), by_model(rss)
        self.adjr2 = by_model(1 - unexplained * total_df / (count - width))
        self.cp = by_model(rss / variance - (count - 2 * width))
        self.bic = by_model(count * np.log(unexplained) + width * np.log(count))
        self.outmat: pd.DataFrame | None = None
        if matrix:
            held, names = which[:, search.intercept :], search.xnames[search.intercept :]
            if logical:
                self.outmat = RankedTable(held, sizes, names)
            else:
                self.outmat = _RankedTextMatrix(np.where(held, "*", " "), sizes, names, dtype=object)
        super().__init__({name: getattr(self, name) for name in _SUMMARY_PARTS})

    def _blocks(self) -> list[Block]:
        return value_blocks(self.obj) + value_blocks(self.outmat)

    def criterion(self, scale: str) -> Floats:
        values = getattr(self, SCALES[scale]).to_numpy()
        if not np.isfinite(values).any():
            raise DataError(f"{scale} is not defined, as the model of all columns fits exactly: choose another scale")
        return values

    @entry_point
    def plot(self, scale: str = "bic", *, ax: Any = None) -> Any:
        """Draw the criterion against the models' size. `scale` is "bic", "Cp", "adjr2" or "r2"."""
        scale = criterion_among("scale", scale, list(SCALES))
        return criterion_by_size(self.which.index, self.criterion(scale), scale, scale.endswith("r2"), ax=ax)


def as_lm(object: Any, id: int) -> Regression:
    """Fit one model of a `regsubsets` search as an lm. R has no function for this.

    Args:
        object: The result of `regsubsets`.
        id: The model's number, from 1.

    Returns:
        An lm on the same rows. If its columns are whole terms of the formula, it has those terms. Otherwise its data
            are the columns themselves.

    Examples:
        >>> formula(as_lm(regsubsets("mpg ~ .", mtcars), 2))
        mpg ~ cyl + wt
    """
    if not isinstance(object, SubsetSearch):
        raise RStepError(f"as_lm needs the result of regsubsets, not a {type(object).__name__}")
    return object.as_lm(id)
