"""Tukey's honest significant differences, with Kramer's allowance for groups of unequal size."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.arguments import flag, number, positions_among
from rstep.design.frame import plain_name
from rstep.design.response import linear_rows
from rstep.entry_point import entry_point
from rstep.errors import FitError, FitWarning, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.terms import Term
from rstep.models.aov.model import AovModel
from rstep.models.dispatch import no_method
from rstep.number_format import NA, format_number
from rstep.numerics.arrays import Floats
from rstep.numerics.studentized_range import range_quantile, range_tail
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, NamedList
from rstep.printing.values import value_blocks
from rstep.vectors.values import as_factor


class TukeyDifferences(NamedList):
    def __init__(self, tables: dict[str, pd.DataFrame], heading: list[str]) -> None:
        super().__init__(tables)
        self._heading = heading

    def tidy(self) -> pd.DataFrame:
        """Return broom's table, with a row for each pair of levels."""
        rows = [(term, pair, 0.0, *row) for term, table in self._parts.items() for pair, *row in table.itertuples()]
        columns = ["term", "contrast", "null.value", "estimate", "conf.low", "conf.high", "adj.p.value"]
        return pd.DataFrame(rows, columns=columns)

    def _blocks(self) -> list[Block]:
        rounded = {name: Matrix(table.round({"p adj": settings.current.digits})) for name, table in self._parts.items()}
        return [*self._heading, *value_blocks(rounded)]


@entry_point
def TukeyHSD(
    x: Any, which: str | Sequence[str] | None = None, ordered: bool = False, conf_level: float = 0.95
) -> TukeyDifferences:
    """Compare all pairs of a factor's means, with intervals that hold together, as R's `TukeyHSD` does.

    As in R, a term's means are adjusted for the terms before it, which suits only a nearly balanced design.

    Args:
        x: The result of `aov`.
        which: The labels of the terms to compare. The default is all that are made of factors.
        ordered: Whether to sort the levels by their means, so that each difference is positive.
        conf_level: The chance that all of a term's intervals hold.

    Returns:
        A list with a table for each term: the difference, its limits, and its adjusted p-value.

    Examples:
        >>> TukeyHSD(aov("mpg ~ factor(am)", mtcars))["factor(am)"]
                diff     lwr      upr        p adj
        1-0 7.244939 3.64151 10.84837 0.0002850207
    """
    if not isinstance(x, AovModel):
        raise no_method(x, "TukeyHSD", "it takes the result of aov, as in TukeyHSD(aov(fit))")
    level, ordered = number("conf_level", conf_level, 1e-6, 1 - 1e-9), flag("ordered", ordered)
    terms, design = x.model_terms, x.design
    if not design.factors:
        raise RStepError("no factors in the fitted model: write a grouping variable as factor(x)")
    if x.df_residual < 2:
        raise FitError("TukeyHSD needs two residual degrees of freedom: drop a term, such as the highest interaction")
    if numeric := [label for label, variable in design.variables.items() if variable not in design.factors]:
        warn(f"non-factors ignored: {quoted(numeric)}", FitWarning)
    asked = [terms.terms[place] for place in positions_among("which", which, terms.labels)]
    compared = [term for term in asked if term.key.isdisjoint(numeric) and term.label in x.estimable_labels()]
    if not compared:
        raise RStepError("'which' specified no factors: name a term that is made of factors alone")
    if x.weighted:
        warn("R's TukeyHSD leaves the weights out of the standard errors. rstep uses them", RDifferenceWarning)
    tables = {
        ":".join(map(plain_name, term.variables)): _differences(x, *_means(x, term), ordered, level)
        for term in compared
    }
    heading = [
        "  Tukey multiple comparisons of means",
        f"    {format_number(100 * level, 2)}% family-wise confidence level",
    ]
    if ordered:
        heading.append("    factor levels have been ordered")
    return TukeyDifferences(tables, [*heading, "", f"Fit: {x.call}", ""])


@np.errstate(invalid="ignore")
def _means(model: AovModel, term: Term) -> tuple[np.ndarray, Floats, Floats]:
    """Return each cell's label, mean and weight. The mean is of what the term and its margins add to the fit."""
    solution, rows = model.solution, linear_rows(model.model_terms, model.design)
    margins = [0, *(number for number, other in enumerate(model.model_terms.terms, 1) if other.key <= term.key)]
    effects = solution.effects * np.isin(model.design.assign[solution.kept], margins)
    values = rows.x[:, solution.kept] @ (solution.inverse @ effects)
    factors = [as_factor(model.frame.value(variable)) for variable in term.variables]
    levels = [factor.levels for factor in factors]
    labels = np.array([":".join(reversed(cell)) for cell in product(*reversed(levels))])
    cells = np.ravel_multi_index([factor.codes for factor in factors], list(map(len, levels)), order="F")
    weights = np.ones(len(values)) if rows.weights is None else rows.weights
    sizes = np.bincount(cells, weights, len(labels)).astype(float)
    return labels, np.bincount(cells, weights * values, len(labels)) / sizes, sizes


@np.errstate(all="ignore")
def _differences(
    model: AovModel, labels: np.ndarray, means: Floats, sizes: Floats, ordered: bool, level: float
) -> pd.DataFrame:
    order = np.argsort(means, kind="stable") if ordered else np.arange(len(means))
    first, second = (order[side] for side in np.triu_indices(len(means), 1))
    differences = means[second] - means[first]
    errors = np.sqrt(model.error_variance() / 2 * (1 / sizes[first] + 1 / sizes[second]))
    reach = range_quantile(level, len(means), model.df_residual) * errors
    ranges = np.abs(differences) / errors
    p = np.where(
        np.isnan(ranges), np.nan, range_tail(np.nan_to_num(ranges, posinf=1e100), len(means), model.df_residual)
    )
    table = np.column_stack([differences, differences - reach, differences + reach, p])
    table[np.isnan(differences)] = NA
    names = [f"{later}-{earlier}" for later, earlier in zip(labels[second], labels[first], strict=True)]
    return Matrix(table, names, ["diff", "lwr", "upr", "p adj"])
