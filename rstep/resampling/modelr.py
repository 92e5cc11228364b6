"""modelr's splits of a frame, and its measures of a model on any rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import whole_number
from rstep.base.core.columnwise import var
from rstep.base.core.descriptive import mean
from rstep.design.new_data import new_response
from rstep.errors import DataError, RStepError
from rstep.models.dispatch import part
from rstep.models.generics import predict
from rstep.number_format import NA
from rstep.numerics.random import sample
from rstep.vectors.frames import as_frame
from rstep.vectors.list_columns import ListColumn
from rstep.vectors.resample import Resample
from rstep.vectors.tibbles import groups_of, marked


def _rows(data: Any, copy: bool = False) -> pd.DataFrame:
    data = data.rows() if isinstance(data, Resample) else data
    return marked(as_frame(data, copy=copy), groups_of(data))


def _splits(
    data: pd.DataFrame, columns: Mapping[str, Sequence[np.ndarray]], id: str, names: Any = None
) -> pd.DataFrame:
    made = {name: ListColumn([Resample(data, rows) for rows in all_], names) for name, all_ in columns.items()}
    count = len(next(iter(columns.values())))
    labels = [str(number + 1).zfill(len(str(count))) for number in range(count)]
    return marked(pd.DataFrame({**made, id: labels}), ())


def _train_and_test(data: pd.DataFrame, masks: Sequence[np.ndarray], id: str, names: Any = None) -> pd.DataFrame:
    train, test = [np.flatnonzero(~mask) + 1 for mask in masks], [np.flatnonzero(mask) + 1 for mask in masks]
    return _splits(data, {"train": train, "test": test}, id, names)


def crossv_mc(data: Any, n: int, test: float = 0.2, id: str = ".id") -> pd.DataFrame:
    """Split a frame at random several times, as modelr's `crossv_mc` does. After `set_seed`, the splits are R's.

    Args:
        data: The frame.
        n: The number of splits.
        test: About what share of the rows is held out.
        id: The name of the column that numbers the splits.

    Returns:
        A tibble with the columns `train` and `test`. rstep takes each of their cells as a frame. A cell's `rows()`
        is that frame, and its `idx` has the rows' numbers from 1.

    Examples:
        >>> splits = crossv_mc(mtcars, 3)
        >>> round(rmse(lm("mpg ~ wt", splits["train"][0]), splits["test"][0]), 3)
        3.586
    """
    if not isinstance(test, float) or not 0 < test < 1:
        raise RStepError(f"'test' must be a share between 0 and 1, not {test!r}")
    count = len(frame := _rows(data, copy=True))
    masks = [np.atleast_1d(sample(count)) / count >= 1 - test for _ in range(whole_number("n", n, 1))]
    if masks[0].all():
        raise DataError(f"none of the {count} rows would be left to train on: lower 'test'")
    return _train_and_test(frame, masks, id)


def crossv_kfold(data: Any, k: int = 5, id: str = ".id") -> pd.DataFrame:
    """Split a frame into folds, as modelr's `crossv_kfold` does. After `set_seed`, the folds are R's.

    Args:
        data: The frame.
        k: The number of folds.
        id: As in `crossv_mc`, whose result this has too.

    Examples:
        >>> [len(fold.idx) for fold in crossv_kfold(mtcars, 3)["test"]]
        [11, 11, 10]
    """
    count = len(frame := _rows(data, copy=True))
    k = whole_number("k", k, 2, count)
    folds = (np.asarray(sample(count)) - 1) % k
    return _train_and_test(frame, [folds == fold for fold in range(k)], id, [str(fold + 1) for fold in range(k)])


def bootstrap(data: Any, n: int, id: str = ".id") -> pd.DataFrame:
    """Draw a frame's rows with replacement, as modelr's `bootstrap` does. After `set_seed`, the rows are R's.

    Args:
        data: The frame.
        n: The number of samples.
        id: As in `crossv_mc`.

    Returns:
        A tibble with the column `strap`, whose cells are as in `crossv_mc`.

    Examples:
        >>> bootstrap(mtcars, 2)["strap"][0].rows().shape
        (32, 11)
    """
    count = len(frame := _rows(data, copy=True))
    draws = [np.atleast_1d(sample(count, replace=True)) for _ in range(whole_number("n", n, 1))]
    return _splits(frame, {"strap": draws}, id)


def _predictions(model: Any, frame: pd.DataFrame, **options: Any) -> Any:
    found = predict(model, frame, **options)
    if np.ndim(found) != 1:
        raise DataError("the model has several predictions for each row: use predict")
    return found.array if isinstance(found, pd.Series) else found


def _response(model: Any, frame: pd.DataFrame) -> np.ndarray:
    found = new_response(part(model, "design", "residuals on new rows"), part(model, "model_terms"), frame)
    if found is None or len(found) != len(frame):
        raise DataError("the data must have the model's response, as one number for each row")
    return found


def _residuals(model: Any, data: Any) -> np.ndarray:
    """Return the response less the predictions. As in modelr, those of a glm are on the scale of its link."""
    residuals = _response(model, frame := _rows(data)) - np.asarray(_predictions(model, frame), float)
    return np.where(np.isnan(residuals), NA, residuals)


def add_predictions(data: Any, model: Any, var: str = "pred", type: str | None = None) -> pd.DataFrame:
    """Add a model's predictions to a frame, as modelr's `add_predictions` does.

    Args:
        data: A frame or a split.
        model: A fitted model.
        var: The name of the new column.
        type: That of `predict`.

    Examples:
        >>> add_predictions(mtcars[["wt"]], lm("mpg ~ wt", mtcars)).head(1).round(2)
                     wt   pred
        Mazda RX4  2.62  23.28
    """
    frame = _rows(data, copy=True)
    frame[var] = _predictions(model, frame, **({} if type is None else {"type": type}))
    return frame


def add_residuals(data: Any, model: Any, var: str = "resid") -> pd.DataFrame:
    """Add the response less the predictions to a frame, as modelr's `add_residuals` does.

    Args:
        data: A frame or a split.
        model: A fitted model. As in modelr, the predictions of a `glm` are on the scale of its link.
        var: The name of the new column.

    Examples:
        >>> add_residuals(mtcars[["mpg", "wt"]], lm("mpg ~ wt", mtcars)).head(1).round(2)
                    mpg    wt  resid
        Mazda RX4  21.0  2.62  -2.28
    """
    frame = _rows(data, copy=True)
    frame[var] = _residuals(model, frame)
    return frame


def rmse(model: Any, data: Any) -> float:
    """Compute a model's root mean squared error on some rows, as modelr's `rmse` does.

    Args:
        model: A fitted model.
        data: A frame or a split with the model's variables. Incomplete rows are left out.

    Examples:
        >>> round(rmse(lm("mpg ~ wt", mtcars), mtcars), 3)
        2.949
    """
    return float(np.sqrt(mse(model, data)))


def mse(model: Any, data: Any) -> float:
    """Compute a model's mean squared error on some rows, as modelr's `mse` does.

    Args:
        model: As in `rmse`.
        data: As in `rmse`.

    Examples:
        >>> round(mse(lm("mpg ~ wt", mtcars), mtcars), 3)
        8.698
    """
    return float(mean(_residuals(model, data) ** 2, na_rm=True))


def mae(model: Any, data: Any) -> float:
    """Compute a model's mean absolute error on some rows, as modelr's `mae` does.

    Args:
        model: As in `rmse`.
        data: As in `rmse`.

    Examples:
        >>> round(mae(lm("mpg ~ wt", mtcars), mtcars), 3)
        2.341
    """
    return float(mean(np.abs(_residuals(model, data)), na_rm=True))


def rsquare(model: Any, data: Any) -> float:
    """Compute the share of the variance that a model explains on some rows, as modelr's `rsquare` does.

    Args:
        model: As in `rmse`.
        data: As in `rmse`.

    Examples:
        >>> round(rsquare(lm("mpg ~ wt", mtcars), mtcars), 3)
        0.753
    """
    columns = _residuals(model, frame := _rows(data)), _response(model, frame)
    left, whole = (np.float64(var(column[~np.isnan(column)])) for column in columns)
    with np.errstate(all="ignore"):
        return float(1 - left / whole)
