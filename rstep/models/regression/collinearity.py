"""`check_collinearity` of R's performance package."""

import sys
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rstep.arguments import flag, number
from rstep.entry_point import entry_point
from rstep.formulas.terms import Term
from rstep.language.syntax import Name
from rstep.models.dispatch import of_kind
from rstep.models.regression.model import Regression
from rstep.models.regression.variance_inflation import inflation
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import RowTable
from rstep.vectors.values import Factor


class Collinearity(RowTable):
    _metadata: ClassVar[list[str]] = ["ci"]
    _is_one_table = False
    ci: float | None = None

    def _body(self) -> list[Block]:
        columns = {"Term": list(self["Term"])}
        for name, header in (("VIF", "VIF"), ("SE_factor", "adj. VIF"), ("Tolerance", "Tolerance")):
            columns[header] = [_cell(value, smallest=1e-3) for value in self[name]]
            if self.ci is not None and name != "SE_factor":
                low, high = (_aligned([_cell(v, 0) for v in self[f"{name}_CI_{end}"]]) for end in ("low", "high"))
                columns[f"{name} {100 * self.ci:g}% CI"] = [f"[{a}, {b}]" for a, b in zip(low, high, strict=True)]
        blocks: list[Block] = ["# Check for Multicollinearity"]
        grades = np.digitize(self["VIF"], [5, 10])
        for grade, word in enumerate(("Low", "Moderate", "High")):
            if rows := np.flatnonzero(grades == grade).tolist():
                cells = [[column[row] for row in rows] for column in columns.values()]
                blocks += ["", f"{word} Correlation", "", Grid([""] * len(rows), list(columns), cells)]
        return blocks


def _cell(value: float, smallest: float) -> str:
    if value == np.inf:
        return "Inf"
    return f"{value:.2f}" if smallest <= value < 1e5 else f"{value:.2e}"


def _aligned(texts: list[str]) -> list[str]:
    return [text.rjust(max(map(len, texts))) for text in texts]


@entry_point
def check_collinearity(x: Any, ci: float | None = 0.95, verbose: bool = True) -> pd.DataFrame | None:
    """Grade the terms by their variance inflation factors, as performance's `check_collinearity` does.

    Args:
        x: A linear or generalised linear model.
        ci: The level of the intervals of Marcoulides and Raykov (2019), or None for none.
        verbose: Whether to say on stderr why the factors may mislead.

    Returns:
        A table of each term's `VIF`, `SE_factor` and `Tolerance`, with their limits. For one term it is None.

    Examples:
        >>> check_collinearity(lm("mpg ~ wt + hp", mtcars))
        # Check for Multicollinearity
        <BLANKLINE>
        Low Correlation
        <BLANKLINE>
         Term  VIF   VIF 95% CI adj. VIF Tolerance Tolerance 95% CI
           wt 1.77 [1.29, 3.00]     1.33      0.57     [0.33, 0.77]
           hp 1.77 [1.29, 3.00]     1.33      0.57     [0.33, 0.77]
    """
    model, level = of_kind(Regression, x, "check_collinearity"), None if ci is None else number("ci", ci, 0, 1)
    estimable = model.estimable_labels()
    terms = {number: term for number, term in enumerate(model.model_terms.terms, 1) if term.label in estimable}
    doubts = {
        "The model has aliased coefficients, which are left out.": model.solution.aliased.size,
        "Without an intercept, the factors also measure the columns' means.": not model.design.intercept,
        "Interactions inflate the factors unless their variables are centred.": any(
            ":" in label for label in estimable
        ),
        "The model needs two terms for one to inflate another's variance.": len(terms) < 2,
    }
    if flag("verbose", verbose):
        sys.stderr.writelines(f"{doubt}\n" for doubt, applies in doubts.items() if applies)
    if len(terms) < 2:
        return None
    found = inflation(*model.slope_covariance(), [[number] for number in terms])
    factors = np.maximum(found["GVIF"], 1)
    # R allows for a term's degrees of freedom only if it is a factor in the data.
    is_column = [_is_factor_column(model, term) for term in terms.values()]
    low, high = np.full((2, len(terms)), NA) if level is None else _limits(factors, model, level)
    table = Collinearity(
        {
            "Term": [label.replace("`", "") for label in estimable],
            "VIF": factors,
            "VIF_CI_low": low,
            "VIF_CI_high": high,
            "SE_factor": factors ** (0.5 / np.where(is_column, found["Df"], 1)),
            "Tolerance": 1 / factors,
            "Tolerance_CI_low": 1 / high,
            "Tolerance_CI_high": 1 / low,
        }
    )
    table.ci = level
    return table


def _is_factor_column(model: Regression, term: Term) -> bool:
    variable, *others = term.variables
    return not others and isinstance(variable.node, Name) and isinstance(model.observations.sample(variable), Factor)


@np.errstate(all="ignore")
def _limits(factors: Floats, model: Regression, level: float) -> Floats:
    """Return limits that are symmetric in the logit of the share of a term's variance that the others explain."""
    share, count = 1 - 1 / factors, len(model.frame)
    error = (1 - share**2) * abs(count - model.design.width - 1) / np.sqrt((count**2 - 1) * (count + 3.0))
    reach = np.exp(ndtri((1 + level) / 2) * error / (share * (1 - share)))
    return np.array([1 + (factors - 1) / reach, np.where(share > 0, 1 + (factors - 1) * reach, np.inf)])
