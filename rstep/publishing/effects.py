"""`effect_table` and `effect_plot`: a model's prediction along one or two variables, with the others held."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, by_variable, number, whole_number
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RStepError, UnsupportedError, warn
from rstep.language.syntax import names_in
from rstep.models.dispatch import adopted, no_method
from rstep.models.expected import EffectGrid
from rstep.publishing.curves import Effect, draw_effects
from rstep.publishing.grid import Observed, check_names, grid_rows, observed_columns, typical_row

_SELECTED = "The terms were selected on these data, and the intervals take no account of that."


@entry_point
def effect_table(
    model: Any,
    along: str,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    time: float | Sequence[float] | None = None,
    level: float = 0.95,
    points: int = 50,
) -> pd.DataFrame:
    """Predict along one or two variables, on the response's scale and with a confidence band.

    Other numbers are held at their means. Factors, codes and numbers with two values are held at their commonest.

    Args:
        model: A fitted model, or an average of models.
        along: The column of the data to vary: over its levels, or evenly over its range.
        by: A second column, with a curve for each of its levels, or for its 10th, 50th and 90th percentiles.
        at: The values of `along` or `by`, or the one value of another column, as in {"age": [40, 60], "sex": "F"}.
        time: For a Cox model, one or more times at which to give the probability of survival. Without it, the
            prediction is the hazard ratio against the row in which every column is held.
        level: The confidence level.
        points: How many values a numeric `along` takes.

    Returns:
        A plain DataFrame with all the model's columns, and `.fitted`, `.se.fit`, `.lower` and `.upper`. Where there
            are several classes, responses or times, `.outcome` says which.

    Examples:
        >>> effect_table(glm("am ~ wt + hp", binomial, mtcars), "wt", at={"wt": [2.5, 3]}).round(3)
            wt       hp  .fitted  .se.fit  .lower  .upper
        0  2.5  146.688    0.982    0.031   0.642   0.999
        1  3.0  146.688    0.484    0.211   0.152   0.831
    """
    model = _predictor(model, "effect_table")
    columns = observed_columns(model.component_models())
    return _effect(model, columns, along, by, at, time, level, points).table


@entry_point
def effect_plot(
    model: Any,
    along: str | Sequence[str] | None = None,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    time: float | Sequence[float] | None = None,
    level: float = 0.95,
    points: int = 50,
    labels: Mapping[str, str] | None = None,
    ax: Any = None,
) -> Any:
    """Draw the predictions of `effect_table`: curves in their bands, or points with their intervals.

    Args:
        model: As in `effect_table`.
        along: The column to vary, or several, each in a panel of its own. The default is all of the model's.
        by: As in `effect_table`.
        at: As in `effect_table`.
        time: As in `effect_table`.
        level: As in `effect_table`.
        points: As in `effect_table`.
        labels: The text to show for each column, as in {"ph.ecog": "ECOG score"}.
        ax: The Axes to draw in, or one for each panel. A new figure also says at which values the others are held.

    Returns:
        The Axes, or an array of them if there are several panels.

    Examples:
        >>> effect_plot(glm("am ~ wt + hp", binomial, mtcars), "wt").get_ylabel()
        'Probability of am'
    """
    model = _predictor(model, "effect_plot")
    columns = observed_columns(models := model.component_models())
    names = as_list(along)
    if along is None:
        strata = {name for fit in models for v in fit.strata_variables for name in names_in(v.node)}
        names = [name for name in columns if name != by and (time is not None or name not in strata)]
    if not names:
        raise RStepError("there is no variable to plot along: the model needs a term")
    at = by_variable("at", at)
    # Several values of a column are for its own panel.
    others = {name for name in names if name in at and len(as_list(at[name])) > 1}
    effects = [
        _effect(
            model, columns, name, by, {k: v for k, v in at.items() if k not in others - {name}}, time, level, points
        )
        for name in names
    ]
    return draw_effects(effects, {name: str(text) for name, text in by_variable("labels", labels).items()}, ax)


def _predictor(model: Any, function: str) -> Any:
    model = adopted(model)
    if hasattr(type(model), "expected"):
        return model
    if hasattr(type(model), "chosen_model"):
        raise UnsupportedError(
            f"a {type(model).__name__} is the result of a search, and has no band: give refit(result)"
        )
    raise no_method(model, function, "it takes a model that rstep has fitted, or an average of such")


def _effect(
    model: Any,
    columns: Mapping[str, Observed],
    along: str,
    by: str | None,
    at: Any,
    time: Any,
    level: float,
    points: int,
) -> Effect:
    varied, at = [along] if by is None else [along, by], by_variable("at", at)
    check_names([*varied, *at], columns)
    if along == by:
        raise RStepError("'by' must be another variable than 'along'")
    rows = grid_rows(columns, varied, at, whole_number("points", points, 2, 10_000))
    times = None if time is None else np.array([number("time", each) for each in as_list(time) or [None]])
    typical = typical_row(columns, at)
    found = model.expected(EffectGrid(rows, typical, times))
    (means, errors), (lower, upper) = found.on_response_scale(), found.band(level)
    if (unknown := np.isnan(means)).any():
        warn(
            f"{unknown.sum()} of the {unknown.size} predictions along {along} are not estimable, and are NaN: "
            "the model has aliased columns, or no value there",
            FitWarning,
        )
    table = pd.concat([rows] * len(found.outcomes), ignore_index=True)
    if len(found.outcomes) > 1:
        table[".outcome"] = pd.Categorical(np.repeat(found.outcomes, len(rows)), dict.fromkeys(found.outcomes))
    figures = {".fitted": means, ".se.fit": np.where(unknown, np.nan, errors), ".lower": lower, ".upper": upper}
    table = table.assign(**{name: values.ravel(order="F") for name, values in figures.items()})
    note = f"{found.note} {_SELECTED}".strip() if getattr(model, "was_selected", False) else found.note
    return Effect(table, along, by, columns[along], typical, found.name, found.is_ratio, note, level)
