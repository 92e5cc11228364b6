"""What the classes' `tidy`, `glance` and `augment` methods share."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.design.frame import needs_memory
from rstep.errors import DataError, RStepError
from rstep.models.intervals import tails_of
from rstep.models.likelihood import AIC, BIC
from rstep.models.model import Model
from rstep.vectors.frames import as_frame

TEST_COLUMNS = ("estimate", "std.error", "statistic", "p.value")


def coefficient_table(terms: Any, tests: Any) -> pd.DataFrame:
    """Return broom's table of these terms. `tests` has the first three of `TEST_COLUMNS`, or all."""
    return pd.DataFrame({"term": list(terms), **dict(zip(TEST_COLUMNS, np.array(tests).T, strict=False))})


def finished(table: pd.DataFrame, fit: Model, conf_int: bool, conf_level: float, exponentiate: bool) -> pd.DataFrame:
    """Return the table with the fit's own limits, and as ratios, where those are asked for."""
    return with_limits(table, fit.confint if fit.coefficients.size else None, conf_int, conf_level, exponentiate)


def with_limits(
    table: pd.DataFrame, confint: Callable[..., Any] | None, conf_int: bool, conf_level: float, exponentiate: bool
) -> pd.DataFrame:
    """Return the table with limits, and as ratios, where those are asked for.

    The limits of `confint` belong to its first rows.
    """
    tails_of(conf_level)
    if flag("conf_int", conf_int):
        limits = np.reshape(np.array(confint(level=conf_level)), (-1, 2)) if confint else None
        table = table.join(pd.DataFrame(limits, columns=["conf.low", "conf.high"], dtype=float))
    if flag("exponentiate", exponentiate):
        ratios = table.columns.intersection(["estimate", "conf.low", "conf.high"])
        with np.errstate(over="ignore"):
            table[ratios] = np.exp(table[ratios])
    return table


def likelihood_measures(fit: Model) -> dict[str, float]:
    return {"logLik": float(fit.logLik()), "AIC": float(AIC(fit)), "BIC": float(BIC(fit))}


def one_row(measures: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame([measures])


def augmented(
    fit: Model, data: Any, newdata: Any, columns: Mapping[str, Any], gaps: Mapping[str, float] | None = None
) -> pd.DataFrame:
    """Return the data, or the new data, with these columns beside them.

    Each column has a value for each new row, or else for each row in use, with or without `na.exclude`'s gaps. `gaps`
    has the value of an excluded row, for the columns in which that is not NA.
    """
    if newdata is not None:
        if data is not None:
            raise RStepError("give 'data' for the rows of the fit or 'newdata' for others, but not both")
        return _beside(as_frame(newdata, "newdata"), {name: _plain(values) for name, values in columns.items()})
    if not (frame := fit.frame).in_memory:
        raise needs_memory()
    is_chosen = frame.chosen >= 0
    in_use = {name: _plain(values) for name, values in columns.items()}
    in_use = {name: v if len(v) == len(frame) else v[~frame.incomplete[is_chosen]] for name, v in in_use.items()}
    table = fit.model if data is None else as_frame(data)
    if table.index.equals(frame.index):
        return _beside(table, in_use)
    if not table.index.equals(fit.observations.index):
        raise DataError("'data' must have the index of the data that were fitted: for other rows, use newdata=")
    if fit.observations.spec.na_action != "na.exclude":
        return _beside(table.iloc[frame.rows], in_use)
    places = np.where(frame.incomplete, -1, np.cumsum(~frame.incomplete) - 1)[is_chosen]
    padded = {
        name: values.take(places, allow_fill=True, fill_value=(gaps or {}).get(name)) for name, values in in_use.items()
    }
    return _beside(table.iloc[frame.chosen[is_chosen]], padded)


def _plain(values: Any) -> Any:
    """Return the values without their labels, which may repeat."""
    return pd.Series(values).array


def _beside(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(table).assign(**columns)
