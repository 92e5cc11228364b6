"""faraway's short summary of a model, and its variance inflation factors."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.coercion import as_matrix
from rstep.base.core.containers import form
from rstep.base.core.labels import labels
from rstep.base.core.output import cat
from rstep.base.core.vectors import as_cells, plain
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.number_format import format_number, round_decimals
from rstep.numerics.arrays import Floats
from rstep.printing import layout
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.vectors.atomic import atomic
from rstep.vectors.values import Numbers


@r_function(invisible=True)
def sumary(object: Any) -> None:
    """Print the table of coefficients of a linear or generalised linear model, and its fit in a line or two.

    Examples:
        >>> R.sumary(lm("mpg ~ wt", mtcars))
                    Estimate Std. Error t value  Pr(>|t|)
        (Intercept)  37.2851     1.8776  19.858 < 2.2e-16
        wt           -5.3445     0.5591  -9.559 1.294e-10
        <BLANKLINE>
        n = 32, p = 2, Residual SE = 3.04588, R-Squared = 0.75
    """
    summary = object.summary() if hasattr(object, "df_residual") else None
    if summary is None or not hasattr(summary, "cov_unscaled"):
        raise DataError(f"sumary takes a fit of lm or glm, not a {type(object).__name__}")
    table, rank = summary.coefficients, object.rank
    names = list(table.columns)
    blocks = rounded_table(list(table.index), table, summary_digits(2), names[:2], names[2:3], with_stars=False)
    if aliased := sum(map(bool, summary.aliased)):
        cat(f"\nCoefficients: ({aliased} not defined because of singularities)\n")
    cat(layout.as_text(blocks) + "\n\n")
    size = object.df_residual + rank
    if hasattr(summary, "sigma"):
        share = format_number(round_decimals(summary.r_squared, 2))
        cat(f"n = {size}, p = {rank}, Residual SE = {summary.sigma:.5f}, R-Squared = {share}\n")
        return
    if summary.dispersion != 1:
        cat(f"Dispersion parameter = {summary.dispersion:.5f}\n")
    deviance, null = object.deviance, object.null_deviance
    cat(f"n = {size} p = {rank}\n")
    cat(f"Deviance = {deviance:.5f} Null Deviance = {null:.5f} (Difference = {null - deviance:.5f}) \n")


@r_function("faraway::vif", gives="numeric array")
def faraway_vif(object: Any) -> Any:
    """faraway's `vif`: a factor for each column of a matrix, a frame or a model's design. car's is by term.

    Examples:
        >>> R.print(R.faraway_vif(mtcars[["wt", "qsec", "drat"]]))
              wt     qsec     drat
        2.082097 1.033884 2.035472
    """
    if form(object) in ("atomic", "frame"):
        found = atomic(as_matrix(object))
        columns = as_cells(found)
        centred = columns - columns.mean(axis=0)
        if not np.isfinite(centred).all() or np.linalg.matrix_rank(centred) < centred.shape[1]:
            raise DataError("the columns have missing values, or depend on each other: drop those first")
        spreads = np.sum(np.linalg.pinv(centred) ** 2, axis=1)
        return plain(Numbers(spreads * _squares(centred)), labels(found.labels[1]))
    if not hasattr(object, "unscaled_covariance") or object.aliased_names:
        raise DataError("vif takes a matrix, a frame, or a fit of lm or glm without aliased coefficients")
    first = 1 if object.design.intercept else 0
    columns = object.design.matrix()[:, first:]
    squares = _squares(columns - columns.mean(axis=0) if object.design.intercept else columns)
    return pd.Series(object.unscaled_covariance.diagonal()[first:] * squares, object.design.names[first:])


def _squares(columns: Floats) -> Floats:
    return np.sum(columns**2, axis=0)
