"""olsrr's tables of subsets of terms."""

import math
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import one_of, whole_number
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.regression.model import Regression
from rstep.numerics.ranking import ranking
from rstep.olsrr.measures import full_model, held_and_free, measures
from rstep.olsrr.text import Column, legend, rounded, ruled
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, RowTable
from rstep.printing.values import value_blocks
from rstep.subsets.all_subsets import MOST_MODELS

_METRICS = ("rsquare", "adjr", "predrsq", "cp", "aic", "sbic", "sbc", "msep", "fpe", "apc", "hsp")
_HIGHER_IS_BETTER = _METRICS[:3]


class _Subsets(NamedList):
    def plot(self, criterion: str = "cp", ax: Any = None) -> Any:
        """Draw one measure against the number of terms, and return the Axes."""
        [table] = self._parts.values()
        name = one_of("criterion", criterion, _METRICS)
        is_higher, values = name in _HIGHER_IS_BETTER, table[name].to_numpy()
        best = int(np.nanargmax(values if is_higher else -values))
        return criterion_by_size(table["n"].to_numpy(), values, name, is_higher, None, best, "Number of terms", ax)


class AllPossible(_Subsets):
    """The result of `ols_step_all_possible`, whose `result` has a row for each subset."""

    def _blocks(self) -> list[Block]:
        names = {"mindex": "Index", "n": "N", "predictors": "Predictors"}
        names |= {"rsquare": "R-Square", "adjr": "Adj. R-Square", "cp": "Mallow's Cp"}
        return value_blocks(RowTable(self.result[list(names)].rename(columns=names)))


class BestSubsets(_Subsets):
    """The result of `ols_step_best_subset`, whose `metrics` has a row for each size."""

    def _blocks(self) -> list[Block]:
        table = self.metrics
        numbers = list(map(str, table["mindex"]))
        listing = [Column("Model Index", numbers, "^^"), Column("", list(table["predictors"]), "<<")]
        title, rule, _, *rest = ruled("Best Subsets Regression", listing, margins=("", ""))
        columns = [
            Column("Model", numbers, "^^"),
            Column("R-Square", rounded(table["rsquare"], 4)),
            Column("R-Square", rounded(table["adjr"], 4), above="Adj."),
            Column("R-Square", rounded(table["predrsq"], 4, 0), above="Pred"),
            Column("C(p)", rounded(table["cp"], 4)),
            *(
                Column(name, rounded(table[name.lower()], 4))
                for name in ("AIC", "SBIC", "SBC", "MSEP", "FPE", "HSP", "APC")
            ),
        ]
        summary = ruled("Subsets Regression Summary", columns, margins=("", ""))
        summary[3] = summary[3][:-1]
        first, *others = legend("AIC SBIC SBC MSEP FPE HSP APC")
        return [title, rule, "Model Index    Predictors", *rest, "", *summary, first.lstrip(), *others, ""]


def _ranked(model: Regression, max_order: int | None, include: Any, exclude: Any, metric: str) -> pd.DataFrame:
    """Return the measures of each subset, by size and then with the best first."""
    held, free = held_and_free(model, include, exclude)
    most = len(held + free) if max_order is None else whole_number("max_order", max_order, max(1, len(held)))
    sizes = range(0 if held else 1, min(most - len(held), len(free)) + 1)
    if not 0 < (count := sum(math.comb(len(free), size) for size in sizes)) <= MOST_MODELS:
        raise RStepError(
            f"there are {count:,} subsets, and 1 to {MOST_MODELS:,} can be listed: see max_order, or regsubsets"
        )
    chosen = ({*held, *more} for size in sizes for more in combinations(free, size))
    table = measures(model, [[term for term in model.model_terms.terms if term in own] for own in chosen])
    losses = table[metric].to_numpy() * (-1 if metric in _HIGHER_IS_BETTER else 1)
    order = ranking(losses, 1e-13 * np.abs(losses[np.isfinite(losses)]).max(initial=0))
    return table.drop(columns="own_sbic").iloc[order].sort_values("n", kind="stable")


def _numbered(table: pd.DataFrame) -> RowTable:
    return RowTable(table.assign(mindex=range(1, len(table) + 1))[["mindex", *table.columns]])


@entry_point
def ols_step_all_possible(model: Any, max_order: int | None = None) -> AllPossible:
    """Measure every subset of a model's terms, as olsrr's `ols_step_all_possible` does.

    Args:
        model: As in `ols_step_forward_p`.
        max_order: The most terms in a subset.

    Returns:
        A list whose `result` has a row for each subset, by size and then by falling R-squared.

    Examples:
        >>> list(ols_step_all_possible(lm("mpg ~ hp + wt", mtcars)).result["predictors"])
        ['wt', 'hp', 'hp wt']
    """
    table = _ranked(full_model(model, "ols_step_all_possible"), max_order, None, None, "rsquare")
    return AllPossible({"result": _numbered(table)})


@entry_point
def ols_step_best_subset(
    model: Any, max_order: int | None = None, include: Any = None, exclude: Any = None, metric: str = "rsquare"
) -> BestSubsets:
    """Find the best subset of each number of terms, as olsrr's `ols_step_best_subset` does.

    Args:
        model: As in `ols_step_forward_p`.
        max_order: The most terms in a subset.
        include: As in `ols_step_forward_p`.
        exclude: As in `ols_step_forward_p`.
        metric: What decides: "rsquare", "adjr", "predrsq", "cp", "aic", "sbic", "sbc", "msep", "fpe", "apc" or "hsp".

    Returns:
        A list whose `metrics` has a row for each size.

    Examples:
        >>> list(ols_step_best_subset(lm("mpg ~ hp + wt + qsec", mtcars)).metrics["predictors"])
        ['wt', 'hp wt', 'hp wt qsec']
    """
    model, metric = full_model(model, "ols_step_best_subset"), one_of("metric", metric, _METRICS)
    best = _ranked(model, max_order, include, exclude, metric).drop_duplicates("n")
    return BestSubsets({"metrics": _numbered(best.drop(columns="rmse").reset_index(drop=True))})
