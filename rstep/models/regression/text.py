"""The text of fitted models and their summaries."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.models.gaps import deletion_note
from rstep.number_format import (
    NA,
    format_g,
    format_number,
    format_numbers,
    round_decimals,
    round_significant,
    zap_small,
)
from rstep.printing import layout
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import coefficient_matrix, option_digits, summary_digits
from rstep.printing.p_values import format_p_values
from rstep.printing.values import vector_block


def _signif(value: float, digits: int) -> str:
    return format_number(round_significant(value, digits))


def _deleted(count: int) -> list[str]:
    return [f"  ({deletion_note(count)})"] if count else []


def _estimates(coefficients: pd.Series | pd.DataFrame) -> Grid:
    texts = format_numbers(np.ravel(coefficients, order="F"), summary_digits())
    if coefficients.ndim == 1:
        return Grid.vector(list(coefficients.index), texts, gap=2)
    count = len(coefficients)
    columns = [texts[start : start + count] for start in range(0, len(texts), count)]
    labels = list(coefficients.columns) if any(coefficients.columns) else layout.numbered_columns(len(columns))
    return Grid(list(coefficients.index), labels, columns, right=False, gap=2)


def linear_model(call: str, coefficients: pd.Series | pd.DataFrame) -> list[Block]:
    body: list[Block] = ["Coefficients:", _estimates(coefficients)] if len(coefficients) else ["No coefficients"]
    return [f"\nCall:\n{call}\n", *body, ""]


def generalized_model(fit: Any, omitted: int) -> list[Block]:
    digits = summary_digits()
    return [
        f"\nCall:  {fit.call}\n",
        *(("Coefficients:", _estimates(fit.coefficients)) if len(fit.coefficients) else ("No coefficients\n",)),
        f"\nDegrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual",
        *_deleted(omitted),
        f"Null Deviance:\t    {_signif(fit.null_deviance, digits)} ",
        f"Residual Deviance: {_signif(fit.deviance, digits)} \tAIC: {_signif(fit.aic, digits)}",
    ]


def _coefficients(table: pd.DataFrame, aliased: pd.Series) -> list[Block]:
    if aliased.empty:
        return ["No Coefficients"]
    note = f" ({aliased.sum()} not defined because of singularities)" if aliased.any() else ""
    rows, full = table.index, table.to_numpy()
    if aliased.any():
        rows, full = aliased.index, np.full((len(aliased), table.shape[1]), NA)
        full[~aliased.to_numpy()] = table.to_numpy()
    return [f"Coefficients:{note}", *coefficient_matrix(list(rows), list(table.columns), full.T, summary_digits())]


def _correlations(matrix: pd.DataFrame | None) -> list[Block]:
    if matrix is None or len(matrix) < 2:
        return []
    values = np.vectorize(round_decimals)(matrix.to_numpy(), 2)
    width = 5 if np.any(values < 0) else 4
    columns = [
        [f"{value + 0:{width}.2f}" if i > j else "" for i, value in enumerate(column)][1:]
        for j, column in enumerate(values.T)
    ]
    labels = list(matrix.index)
    return ["\nCorrelation of Coefficients:", Grid(labels[1:], labels[:-1], columns[:-1], right=False)]


def _residuals(residuals: Any, df: int, rank: int) -> Block:
    digits = summary_digits()
    if df > 5:
        spread = zap_small(residuals, digits + 1)
        return vector_block(spread, ["Min", "1Q", "Median", "3Q", "Max"], digits)
    if df > 0:
        return vector_block(residuals.to_numpy(), residuals.index, digits)
    return f"ALL {rank} residuals are 0: no residual degrees of freedom!"


def linear_summary(summary: Any, residuals: Any, weighted: bool, omitted: int, p_value: float) -> list[Block]:
    digits, (rank, df, _) = summary_digits(), summary.df
    lines: list[Block] = [
        f"\nCall:\n{summary.call}\n",
        "Weighted Residuals:" if weighted else "Residuals:",
        _residuals(residuals, df, rank),
        "",
        *_coefficients(summary.coefficients, summary.aliased),
        f"\nResidual standard error: {_signif(summary.sigma, digits)} on {df} degrees of freedom",
        *_deleted(omitted if rank else 0),
    ]
    if summary.fstatistic is not None:
        value, numerator, denominator = summary.fstatistic
        lines += [
            f"Multiple R-squared:  {format_g(summary.r_squared, digits)},"
            f"\tAdjusted R-squared:  {format_g(summary.adj_r_squared, digits)} ",
            f"F-statistic: {format_g(value, digits)} on {format_number(numerator)} and {format_number(denominator)} DF,"
            f"  p-value: {format_p_values([p_value], digits)[0]}",
        ]
    return [*lines, *_correlations(summary.correlation), ""]


def generalized_summary(summary: Any, omitted: int) -> list[Block]:
    digits = summary_digits()
    deviances = format_numbers([summary.null_deviance, summary.deviance], max(5, digits + 1))
    df_width = len(str(max(summary.df_null, summary.df_residual)))
    return [
        f"\nCall:\n{summary.call}\n",
        *_coefficients(summary.coefficients, summary.aliased),
        f"\n(Dispersion parameter for {summary.family.family} family taken to be "
        f"{format_number(summary.dispersion, option_digits())})\n",
        f"    Null deviance: {deviances[0]}  on {summary.df_null:{df_width}}  degrees of freedom",
        f"Residual deviance: {deviances[1]}  on {summary.df_residual:{df_width}}  degrees of freedom",
        *_deleted(omitted),
        f"AIC: {format_number(summary.aic, max(4, digits + 1))}\n",
        f"Number of Fisher Scoring iterations: {summary.iter}",
        *_correlations(summary.correlation),
        "",
    ]
