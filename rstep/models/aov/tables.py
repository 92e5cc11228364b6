"""The sums of squares that an `aov` fit and its summary print."""

from dataclasses import replace
from typing import Self

import numpy as np

from rstep import settings
from rstep.design.matrix import INTERCEPT
from rstep.models.gaps import deletion_note
from rstep.models.regression.model import Regression
from rstep.number_format import NA, format_number, format_numbers, zap_small
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import f_tail
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import anova_blocks, summary_digits
from rstep.printing.results import HeadedTable, UnnamedList


def _sums_of_squares(fit: Regression, intercept: bool) -> tuple[list[str], Floats, Floats]:
    """Return the labels, degrees of freedom and sequential sums of squares, with the residuals last.

    A row without degrees of freedom is left out.
    """
    owners, labels = fit.design.assign[fit.solution.kept], [INTERCEPT, *fit.model_terms.labels, "Residuals"]
    df = np.append(np.bincount(owners, minlength=len(labels) - 1), fit.df_residual)
    squares = np.append(np.bincount(owners, fit.solution.effects**2, len(labels) - 1), fit.deviance)
    if not intercept:
        df[0] = 0
    return [labels[row] for row in np.flatnonzero(df)], df[df > 0].astype(float), squares[df > 0]


def _is_balanced(fit: Regression) -> bool:
    """Return whether the columns are orthogonal."""
    sizes = np.abs(fit.solution.triangle)
    return bool(np.triu(sizes, 1).sum() <= np.sqrt(np.finfo(float).eps) * sizes.trace())


def fit_blocks(fit: Regression) -> list[Block]:
    labels, df, squares = _sums_of_squares(fit, intercept=False)
    texts = format_numbers(zap_small(squares, settings.current.digits))
    columns = [[text, f"{count:.0f}"] for text, count in zip(texts, df, strict=True)]
    table = Grid(["Sum of Squares", "Deg. of Freedom"], labels or ["<empty>"], columns or [["0", "0"]])
    notes = [f"Residual standard error: {format_number(fit.residual_scale())}"] if fit.df_residual else []
    if fit.rank > fit.design.intercept:
        if aliased := fit.design.width - fit.rank:
            notes.append(f"{aliased} out of {fit.design.width} effects not estimable")
        notes.append(f"Estimated effects {'are balanced' if _is_balanced(fit) else 'may be unbalanced'}")
        if fit.omitted:
            notes.append(deletion_note(fit.omitted))
    blocks: list[Block] = [f"Call:\n   {fit.call}\n\nTerms:", table]
    return [*blocks, "", *notes] if notes else blocks


class AovTable(HeadedTable):
    """The table of an `aov` summary. Its `heading` is not printed, but R pads the labels to that width."""

    def _body(self, digits: int | None = None) -> list[Block]:
        blocks = anova_blocks(list(self._row_labels()), dict(self.items()), digits)
        return [replace(block, stub_width=len(self.heading)) if isinstance(block, Grid) else block for block in blocks]


class AovSummary(UnnamedList):
    """The summary of an `aov` fit. Like R's `summary.aov`, it is a list of one table.

    Examples:
        >>> summary(aov("mpg ~ factor(cyl)", mtcars))[0]["Df"].tolist()
        [2.0, 29.0]
    """

    omitted = 0

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, fit: Regression, intercept: bool) -> Self:
        labels, df, squares = _sums_of_squares(fit, intercept)
        columns = {"Df": df, "Sum Sq": squares, "Mean Sq": squares / df}
        if fit.df_residual:
            statistic = np.append(columns["Mean Sq"][:-1] / columns["Mean Sq"][-1], NA)
            columns |= {"F value": statistic, "Pr(>F)": f_tail(statistic, df, fit.df_residual)}
        summary = cls([AovTable.of(INTERCEPT if fit.design.intercept else "", labels, columns)])
        summary.omitted = fit.omitted
        return summary

    def _blocks(self) -> list[Block]:
        blocks = self[0]._body(summary_digits())
        return [*blocks, deletion_note(self.omitted)] if self.omitted else blocks
