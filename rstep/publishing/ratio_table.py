"""`ratio_table`: the coefficients of one or more models, as a paper shows them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import by_variable, flag, number, one_of, whole_number
from rstep.design.matrix import INTERCEPT
from rstep.entry_point import entry_point
from rstep.errors import RStepError, UnsupportedError, did_you_mean, quoted
from rstep.formulas.formula import read_formula
from rstep.formulas.terms import terms_of
from rstep.models.dispatch import adopted, no_method
from rstep.models.estimates import estimates_of
from rstep.models.findings import WALD_Z, Findings, LinearPart, Reporting, wald_table
from rstep.models.searchable import is_selectable
from rstep.publishing.notes import notes_on
from rstep.publishing.result import RatioTable
from rstep.publishing.table_lines import RatioColumn, RatioFigures
from rstep.publishing.term_rows import TermRow, plain_row, term_rows


@entry_point
def ratio_table(
    *models: Any,
    labels: Mapping[str, str] | None = None,
    per: Mapping[str, float] | None = None,
    level: float = 0.95,
    intervals: str = "profile",
    exponentiate: bool | None = None,
    intercept: bool = False,
    digits: int = 2,
    full: bool = True,
    selected: bool | None = None,
) -> RatioTable:
    """Make a table to publish, of odds, hazard or rate ratios with their intervals and p-values.

    Args:
        *models: Fitted models or averages, which stand side by side. One dict of them gives each a name.
        labels: The text to show for each variable, as in {"ph.ecog": "ECOG score"}.
        per: The change in a numeric variable that its ratio is for, as in {"age": 10}. The default is 1.
        level: The confidence level.
        intervals: "profile" gives a `glm`, `glm_nb` or `polr` fit the intervals of its `confint`. "wald" is quicker.
            Other classes always have Wald's, or those of the t distribution.
        exponentiate: Whether to give ratios. By default they are given where the model's link makes them ratios.
        intercept: Whether to show the intercept.
        digits: The decimals. An interval gets more if they could not tell its ends apart.
        full: For an average, whether a coefficient counts as zero in the models that lack it.
        selected: Whether the note says that the terms were selected. rstep knows that of the result of a search.

    Returns:
        A `RatioTable`, which prints, and has `to_markdown`, `to_latex`, `to_html`, `plot` and the numbers in `frame`.

    Examples:
        >>> ratio_table(glm("carb ~ hp + factor(am)", poisson, mtcars), per={"hp": 100})
                     Rate ratio (95% CI)      p
        hp (per 100) 1.74 (1.33 to 2.25) <0.001
        am
          0                    Reference
          1          1.18 (0.77 to 1.79)   0.43
        Observations                  32
        Intervals are by profile likelihood, and p-values are Wald's.
    """
    profiled = one_of("intervals", intervals, ("profile", "wald")) == "profile"
    asked = Reporting(number("level", level, 1e-9, 1 - 1e-12), profiled, flag("full", full))
    findings = {name: _findings(model, asked) for name, model in _named(models).items()}
    if selected is not None:
        findings = {name: each._replace(was_selected=flag("selected", selected)) for name, each in findings.items()}
    if exponentiate is not None:
        findings = {name: _on_scale(each, flag("exponentiate", exponentiate)) for name, each in findings.items()}
    rows = {name: _rows(each, flag("intercept", intercept)) for name, each in findings.items()}
    all_rows = [row for own in rows.values() for row in own]
    # A dict of labels often serves several tables, so it may name variables that this one lacks.
    names = {variable: str(label) for variable, label in by_variable("labels", labels).items()}
    units = _units(per, all_rows)
    columns = [
        RatioColumn(name, outcome, found.ratio_name, found.counts, _figures(table, rows[name], found.ratio_name, units))
        for name, found in findings.items()
        for outcome, table in found.tables.items()
    ]
    notes = notes_on(findings, rows, names)
    names |= {variable: f"{names.get(variable, variable)} (per {unit:,.15g})" for variable, unit in units.items()}
    return RatioTable(all_rows, columns, names, notes, asked.level, whole_number("digits", digits, 0, 12))


def _named(models: tuple[Any, ...]) -> dict[str, Any]:
    given: Any = models[0] if len(models) == 1 and type(models[0]) in (list, tuple, dict) else models
    if not given:
        raise RStepError("ratio_table needs a fitted model, or several")
    if isinstance(given, dict):
        return {str(name): model for name, model in given.items()}
    return {f"Model {place}" if len(given) > 1 else "": model for place, model in enumerate(given, 1)}


def _findings(model: Any, asked: Reporting) -> Findings:
    model = adopted(model)
    if hasattr(type(model), "findings"):
        return model.findings(asked)
    if hasattr(type(model), "chosen_model"):
        raise UnsupportedError(
            f"a {type(model).__name__} is the result of a search, and has no intervals: give refit(result)"
        )
    if not is_selectable(model):
        raise no_method(model, "ratio_table")
    names, values, covariance = estimates_of(model, terms_of(read_formula(model.formula)))
    kept = np.flatnonzero(~np.isnan(values))
    if not kept.size or np.isnan(covariance[kept, kept]).all():
        raise UnsupportedError(f"a {type(model).__name__} needs the methods coef() and vcov() for a table")
    table = wald_table(names, LinearPart(kept, values[kept], covariance[np.ix_(kept, kept)]), math.inf, asked.level)
    return Findings({"": table}, None, WALD_Z, {"Observations": model.nobs}, [], hasattr(model, "search_record"))


def _on_scale(found: Findings, exponentiate: bool) -> Findings:
    return found._replace(ratio_name=(found.ratio_name or "Exponential of coefficient") if exponentiate else None)


def _rows(found: Findings, intercept: bool) -> list[TermRow]:
    """Return the rows of the coefficients that the model has, with the reference levels of their terms."""
    names = next(iter(found.tables.values())).index
    rows = [row for design in found.designs for row in term_rows(design)] if found.designs else map(plain_row, names)
    rows = [row for row in rows if intercept or row.column != INTERCEPT]
    present = {row.term for row in rows if row.column in names}
    return [row for row in rows if row.column in names or (row.column is None and row.term in present)]


def _units(per: Any, rows: list[TermRow]) -> dict[str, float]:
    sides = [side for row in rows for side in row.sides if row.column != INTERCEPT]
    numeric = {side.variable for side in sides} - {side.variable for side in sides if side.part is not None}
    units = {name: number("per", unit, 1e-300) for name, unit in by_variable("per", per).items()}
    if others := [name for name in units if name not in numeric]:
        raise RStepError(
            f"'per' is for numeric variables of one column, which here are {quoted(sorted(numeric)) or 'none'}, "
            f"and not {quoted(others)}.{did_you_mean(str(others[0]), numeric)}"
        )
    return units


@np.errstate(over="ignore")
def _figures(
    table: pd.DataFrame, rows: list[TermRow], ratio_name: str | None, units: Mapping[str, float]
) -> dict[Any, RatioFigures]:
    values = dict(zip(table.index, table[["estimate", "conf.low", "conf.high", "p.value"]].to_numpy(), strict=True))
    figures: dict[Any, RatioFigures] = {}
    for row in rows:
        if row.column is None:
            figures.setdefault(row.key, RatioFigures(float(bool(ratio_name)), is_reference=True))
            continue
        sizes = values[row.column][:3] * math.prod(units.get(side.variable, 1) for side in row.sides)
        estimate, low, high = (np.exp(sizes) if ratio_name else sizes).tolist()
        figures[row.key] = RatioFigures(estimate, low, high, float(values[row.column][3]))
    return figures


@entry_point
def forest_plot(*models: Any, ax: Any = None, **arguments: Any) -> Any:
    """Draw each ratio of `ratio_table` with its interval.

    Args:
        *models: As in `ratio_table`, or its result.
        ax: The Axes to draw in. A new figure also has the table's notes.
        **arguments: Those of `ratio_table`.

    Returns:
        The Axes.

    Examples:
        >>> forest_plot(glm("carb ~ hp + factor(am)", poisson, mtcars)).get_xlabel()
        'Rate ratio (95% CI)'
    """
    if len(models) != 1 or not isinstance(models[0], RatioTable):
        return ratio_table(*models, **arguments).plot(ax=ax)
    if arguments:
        raise RStepError(f"the table is made already: give {quoted(arguments)} to ratio_table")
    return models[0].plot(ax=ax)
