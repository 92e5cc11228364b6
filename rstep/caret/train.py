"""caret's `train`: tuning a model by resampling, and fitting the best tuning to all rows."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, whole_number
from rstep.by_columns.input import ColumnInput, read_columns
from rstep.caret import control as controls
from rstep.caret.methods import Method, Tuning, method_named
from rstep.caret.result import TrainedModel
from rstep.caret.rows import TrainingRows, scaled, steps_of
from rstep.caret.scoring import Scores
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point, refuse_unknown
from rstep.errors import DataError, DataWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.formula import is_formula
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.random import set_seed
from rstep.printing.results import NamedList, RowTable, Strings
from rstep.resampling.engine import run_resamples
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Factor, Numbers, as_factor

_MINIMISED = ("RMSE", "MAE", "logLoss")


@entry_point
def train(
    x: Any = None,
    y: Any = None,
    method: str = "rf",
    preProcess: Any = None,
    *,
    form: Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    metric: str | None = None,
    maximize: bool | None = None,
    trControl: NamedList | None = None,
    tuneGrid: Any = None,
    tuneLength: int | None = None,
    env: Env = None,
    **dots: Any,
) -> TrainedModel:
    """Tune a model by resampling, and fit the best tuning to all rows, as caret's `train` does.

    Any selection is repeated in each resample. It chooses among columns, so it may split a factor. After `set_seed`
    the resamples are R's.

    Args:
        x: A formula, or a numeric matrix or frame.
        y: The data of a formula, or the response. A response that is a factor or text has two classes.
        method: "lm", "glm", "lmStepAIC", "glmStepAIC", "leapForward", "leapBackward", "leapSeq", "glmnet", "pcr" or
            "pls". R's default is refused.
        preProcess: "center", "scale" or both. Each resample learns them from its own training rows.
        form: R's name for the formula.
        data: As in `lm`.
        weights: As in `lm`. They weigh the fits, and not the measures.
        subset: As in `lm`.
        na_action: As in `lm`, but the default is "na.fail".
        metric: The measure that chooses. The default is "RMSE", or "Accuracy" for classes.
        maximize: Whether a larger `metric` is better. It is, unless that is "RMSE", "MAE" or "logLoss".
        trControl: The result of `trainControl`. The default is 25 bootstrap samples.
        tuneGrid: A frame with a row for each tuning, and a column for each of the method's parameters.
        tuneLength: The number of values of each parameter in the default grid. The default is 3.
        env: As in `lm`.
        **dots: Arguments of the function that fits, such as `family`, or `trace=0` for `stepAIC`.

    Returns:
        A `TrainedModel`.

    Examples:
        >>> set_seed(1)
        >>> train("mpg ~ .", mtcars, method="leapForward", trControl=trainControl("cv", 5)).bestTune
          nvmax
        2     3
    """
    way, steps = method_named(method), steps_of(preProcess)
    own = list(inspect.signature(train).parameters)
    refuse_unknown([name for name in dots if name.replace("_", "").lower() in map(str.lower, own)], own)
    control = controls.trainControl() if trControl is None else trControl
    if not isinstance(control, NamedList) or "selectionFunction" not in list(control):
        raise RStepError("'trControl' must be the result of trainControl, as in trainControl(\"cv\", 5)")
    if form is not None:
        x, y = form, x if y is None else y
    per_formula = {"data": data, "subset": subset, "na_action": na_action or ("na.fail" if is_formula(x) else None)}
    columns = read_columns(x, y, per_formula, weights, None, _refuse_unnamed, caller_of(env))
    rows = _rows(columns, method, way)
    length = (1 if control.method == "none" else 3) if tuneLength is None else whole_number("tuneLength", tuneLength, 1)
    grid = way.grid(rows, length) if tuneGrid is None else _given_grid(tuneGrid, way)
    way.check(grid, rows)
    batches = way.batches(grid)
    tunings = [tuning for batch in batches for tuning in batch]
    if control.method == "none" and len(tunings) != 1:
        raise RStepError("Only one model should be specified in tuneGrid with no resampling")
    response = Factor(rows.y, rows.levels) if rows.levels else Numbers(rows.y)
    resamples = controls.draw_resamples(control, response)
    control = controls.as_used(control, response, resamples, len(batches))
    metric = metric or ("Accuracy" if rows.levels else "RMSE")
    if metric in (("RMSE", "Rsquared") if rows.levels else ("Accuracy", "Kappa", "ROC")):
        raise RStepError(
            f"Metric {metric} not applicable for {'classification' if rows.levels else 'regression'} models"
        )

    def predicted(training: Positions, held_out: Positions) -> Floats:
        if not (len(training) and len(held_out)):
            raise DataError("no row is left to train on, or none is held out")
        part, scaling = scaled(rows.take(training), steps)
        unseen = rows.x[held_out] if scaling is None else scaling.applied(rows.x[held_out])
        return np.hstack([way.held_out(part, unseen, batch, dots) for batch in batches])

    parts: dict[str, Any] = {"results": None, "resample": None, "pred": None, "perfNames": None, "failed": {}}
    if control.method == "none":
        controls.skip_trial_draws(response, control.classProbs, rows.weights is not None)
        best = place = 0
        confusion = None
    else:
        outcomes = run_resamples(predicted, resamples)
        outcomes.warn_of_failures()
        scores = Scores(method, rows, control, tunings, resamples, {one.name: p for one, p in outcomes.done})
        if metric not in (names := scores.by_resample[0]):
            warn(f'The metric "{metric}" was not in the result set. {names[0]} will be used instead.', DataWarning)
            metric = names[0]
        maximize = metric not in _MINIMISED if maximize is None else flag("maximize", maximize)
        best = scores.best(way, metric, maximize)
        place = scores.order.index(best)
        confusion = scores.confusion(best) if rows.levels else None
        parts = {
            "results": scores.results(),
            "resample": scores.resample(best),
            "pred": scores.pred(best),
            "perfNames": Strings(names),
            "failed": {name: str(error) for name, error in outcomes.failed.items()},
        }
        set_seed(control.seeds[-1])
    whole, scaling = scaled(rows, steps)
    parts |= {
        "method": method,
        "modelType": "Classification" if rows.levels else "Regression",
        "bestTune": RowTable([tunings[best]], [place]),
        "metric": metric,
        "maximize": maximize,
        "control": control,
        "finalModel": way.fit(whole, tunings[best], dots),
        "preProcess": scaling,
        "levels": Strings(rows.levels) or None,
        "coefnames": Strings(rows.names),
    }
    return TrainedModel(parts, columns, confusion)


def _refuse_unnamed(count: int) -> list[str]:
    raise DataError("Please use column names for `x`: give a DataFrame")


def _rows(columns: ColumnInput, name: str, method: Method) -> TrainingRows:
    if columns.offset is not None:
        raise UnsupportedError("train cannot honour an offset, which caret drops without a word: use cv_select")
    response = columns.response
    if isinstance(response, Numbers):
        y = columns.numeric_response()
        if response.kind == "logical":
            raise DataError("the response is logical: make it a factor to classify, or numbers for a regression")
        if len(np.unique(y)) == 2:
            warn(
                "You are trying to do regression and your outcome only has two possible values. To classify, make it "
                "a factor",
                DataWarning,
            )
        return TrainingRows(columns.x, columns.names, y, (), columns.weights, columns.index)
    classes = as_factor(response)
    if not method.classifies:
        raise UnsupportedError(f'wrong model type for classification: rstep\'s "{name}" needs numbers. Use "glm"')
    if empty := [level for level in classes.levels if level not in classes.used_levels()]:
        raise DataError(f"One or more factor levels in the outcome has no data: {quoted(empty)}. Use R.droplevels")
    if len(classes.levels) != 2:
        raise UnsupportedError(f"train classifies into two classes, but the response has {quoted(classes.levels)}")
    return TrainingRows(columns.x, columns.names, classes.codes, classes.levels, columns.weights, columns.index)


def _given_grid(given: Any, method: Method) -> list[Tuning]:
    if isinstance(given, Mapping):
        given = pd.DataFrame(dict(zip(given, np.broadcast_arrays(*map(np.atleast_1d, given.values())), strict=True)))
    # Early versions of caret began each name with a dot, and Python ends `lambda` with an underscore.
    grid = as_frame(given, "tuneGrid").rename(columns=lambda name: str(name).removeprefix(".").removesuffix("_"))
    if sorted(grid.columns) != sorted(method.parameters):
        raise RStepError(f"The tuning parameter grid should have columns {', '.join(method.parameters)}")
    if grid.empty or grid.isna().any(axis=None):
        raise RStepError("'tuneGrid' must have at least one row, and no missing value")
    rows = dict.fromkeys(zip(*(grid[name].tolist() for name in method.parameters), strict=True))
    return [dict(zip(method.parameters, row, strict=True)) for row in rows]
