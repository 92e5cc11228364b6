"""pls's functions of a fitted regression on components."""

from typing import Any

import pandas as pd

from rstep.arguments import one_of
from rstep.entry_point import entry_point
from rstep.models.dispatch import no_method
from rstep.pls.model import ComponentModel
from rstep.pls.prediction_errors import PredictionErrors
from rstep.printing.results import NamedVector


def _model(object: Any, function: str) -> ComponentModel:
    if not isinstance(object, ComponentModel):
        raise no_method(object, function, "it takes the result of pcr or plsr")
    return object


@entry_point
def MSEP(
    object: Any, estimate: Any = None, newdata: Any = None, ncomp: Any = None, *, intercept: bool = True
) -> PredictionErrors:
    """Estimate the mean squared error of prediction for each number of components, as pls's `MSEP` does.

    Args:
        object: The result of `pcr` or `plsr`.
        estimate: One or several of "train", "CV", "adjCV" and "test", or "all". The default is "test" with `newdata`,
            or else "CV" and "adjCV" for a cross-validated fit, or else "train".
        newdata: A frame of test rows, with the response. Those with missing values are left out.
        ncomp: The numbers of components. The default is all.
        intercept: Whether to begin with the model that has no component.

    Returns:
        A `PredictionErrors`.

    Examples:
        >>> MSEP(pcr("mpg ~ wt + hp", data=mtcars))
        (Intercept)      1 comps      2 comps
             35.189       13.987        6.095
    """
    return _model(object, "MSEP").errors("MSEP", estimate, newdata, ncomp, intercept)


@entry_point
def RMSEP(
    object: Any, estimate: Any = None, newdata: Any = None, ncomp: Any = None, *, intercept: bool = True
) -> PredictionErrors:
    """Estimate the root of the mean squared error of prediction, as pls's `RMSEP` does.

    Args:
        object: As in `MSEP`.
        estimate: As in `MSEP`.
        newdata: As in `MSEP`.
        ncomp: As in `MSEP`.
        intercept: As in `MSEP`.

    Returns:
        A `PredictionErrors`.

    Examples:
        >>> RMSEP(pcr("mpg ~ wt + hp", data=mtcars), ncomp=2)
        (Intercept)      2 comps
              5.932        2.469
    """
    return _model(object, "RMSEP").errors("RMSEP", estimate, newdata, ncomp, intercept)


@entry_point
def R2_pls(
    object: Any, estimate: Any = None, newdata: Any = None, ncomp: Any = None, *, intercept: bool = True
) -> PredictionErrors:
    """Compute one less the ratio of the mean squared error to the response's variance, as pls's `R2` does.

    Args:
        object: As in `MSEP`.
        estimate: As in `MSEP`, without "adjCV".
        newdata: As in `MSEP`.
        ncomp: As in `MSEP`.
        intercept: As in `MSEP`.

    Returns:
        A `PredictionErrors`.

    Examples:
        >>> R2_pls(pcr("mpg ~ wt + hp", data=mtcars), ncomp=2)
        (Intercept)      2 comps
             0.0000       0.8268
    """
    return _model(object, "R2").errors("R2", estimate, newdata, ncomp, intercept)


def explvar(object: Any) -> pd.Series:
    """Get the share of the predictors' variance that each component explains, as pls's `explvar` does.

    Args:
        object: As in `MSEP`.

    Returns:
        A percentage for each component.

    Examples:
        >>> explvar(pcr("mpg ~ wt + hp", data=mtcars, scale=True)).round(1).tolist()
        [82.9, 17.1]
    """
    model = _model(object, "explvar")
    return NamedVector(100 * model.Xvar / model.Xtotvar)


@entry_point
def validationplot(
    object: Any,
    val_type: str = "RMSEP",
    estimate: Any = None,
    newdata: Any = None,
    ncomp: Any = None,
    *,
    intercept: bool = True,
    type: str = "l",
    legendpos: str | None = None,
    ax: Any = None,
) -> Any:
    """Draw the error of prediction against the number of components, as pls's `validationplot` does.

    Args:
        object: As in `MSEP`.
        val_type: "RMSEP", "MSEP" or "R2".
        estimate: As in `MSEP`.
        newdata: As in `MSEP`.
        ncomp: As in `MSEP`.
        intercept: As in `MSEP`.
        type: "l" for lines, "p" for points, or "b" or "o" for both.
        legendpos: R's word for the legend's place, such as "topright". By default it goes where there is room.
        ax: The Axes to draw on.

    Returns:
        The Axes.

    Examples:
        >>> validationplot(plsr("mpg ~ .", data=mtcars, validation="LOO"), "MSEP").get_ylabel()
        'MSEP'
    """
    measure = one_of("val_type", val_type, ("RMSEP", "MSEP", "R2"))
    errors = _model(object, "validationplot").errors(measure, estimate, newdata, ncomp, intercept)
    return errors.plot(type=type, legendpos=legendpos, ax=ax)
