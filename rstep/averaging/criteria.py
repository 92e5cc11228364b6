"""AICc and its relatives, and Akaike weights (Burnham and Anderson 2002)."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
import pandas as pd

from rstep.arguments import flag, number
from rstep.design.caller import caller_of
from rstep.entry_point import entry_point
from rstep.errors import FitWarning, RDifferenceWarning, RStepError, warn
from rstep.models.dispatch import adopted
from rstep.models.estimates import likelihood_of
from rstep.models.likelihood import LogLikelihood, corrected_aic, logLik, warn_of_unlike_likelihoods
from rstep.models.matrix_fitter import warn_of_zero_weights
from rstep.models.searchable import searchable
from rstep.number_format import NA, round_decimals
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.results import NamedVector, Table
from rstep.printing.values import vector_block


def _aic(likelihood: Floats, df: Floats, nobs: Floats, k: float = 2) -> Floats:
    return number("k", k) * df - 2 * likelihood


def _bic(likelihood: Floats, df: Floats, nobs: Floats) -> Floats:
    return np.log(nobs) * df - 2 * likelihood


def _aicc(likelihood: Floats, df: Floats, nobs: Floats, k: float = 2) -> Floats:
    if np.any(nobs < df + 1):
        warn(
            "with more parameters than observations less one, R's correction turns negative and favours the model. "
            "rstep makes the criterion infinite",
            RDifferenceWarning,
        )
    return corrected_aic(-2 * likelihood, df, nobs, number("k", k))


def _deflated(likelihood: Floats, df: Floats, chat: float | None) -> tuple[Floats, Floats]:
    """Return the quasi-likelihood and its parameters, among which an estimated overdispersion counts."""
    if chat is None:
        raise RStepError("'chat' is missing: give the variance inflation factor, as estimated from the global model")
    if (chat := number("chat", chat, 0)) < 1:
        warn("'chat' given is < 1, increased to 1", FitWarning)
    return likelihood / max(chat, 1), df + (chat > 1)


def _qaic(likelihood: Floats, df: Floats, nobs: Floats, chat: float | None = None, k: float = 2) -> Floats:
    return _aic(*_deflated(likelihood, df, chat), nobs, k)


def _qaicc(likelihood: Floats, df: Floats, nobs: Floats, chat: float | None = None, k: float = 2) -> Floats:
    return _aicc(*_deflated(likelihood, df, chat), nobs, k)


# Each takes the log-likelihoods, parameters and observations of many models.
CRITERIA: dict[str, Callable[..., Floats]] = {"AIC": _aic, "AICc": _aicc, "BIC": _bic, "QAIC": _qaic, "QAICc": _qaicc}


def check_zero_weights(model: Any) -> None:
    """Warn if R would count the model's rows of zero weight as observations."""
    if getattr(model, "r_counts_zero_weights", False):
        warn_of_zero_weights(model.frame, model.nobs)


def _figures(object: Any, name: str, REML: bool | None) -> tuple[float, float, float]:
    object = adopted(object)
    if REML is not None and flag("REML", REML) != getattr(object, "is_REML", False):
        return (value := logLik(object, REML)), value.df, object.nobs
    if isinstance(object, LogLikelihood):
        return object, object.df, object.nobs
    if name != "QAIC":
        check_zero_weights(object)
    return likelihood_of(object if hasattr(object, "logLik") else searchable(object, name))


def _criterion(name: str, objects: Sequence[Any], REML: bool | None, **arguments: Any) -> Any:
    likelihood, df, nobs = np.array([_figures(object, name, REML) for object in objects], dtype=float).T
    values = CRITERIA[name](likelihood, df, nobs, **arguments)
    if len(objects) == 1:
        return float(values[0])
    if len(set(nobs)) > 1:
        warn("models are not all fitted to the same number of observations", FitWarning)
    warn_of_unlike_likelihoods(objects, as_fitted=REML is None)
    caller = caller_of(None)
    return Table({"df": df, name: values}, [caller.name_of(o) or f"Model {i}" for i, o in enumerate(objects, 1)])


@overload
def AICc(object: Any, *, k: float = 2, REML: bool | None = None) -> float: ...
@overload
def AICc(object: Any, other: Any, /, *others: Any, k: float = 2, REML: bool | None = None) -> pd.DataFrame: ...
@entry_point
def AICc(object: Any, *others: Any, k: float = 2, REML: bool | None = None) -> float | pd.DataFrame:
    """Compute AIC with a correction for small samples, as MuMIn's `AICc` does.

    Args:
        object: A fitted model.
        *others: As in `AIC`.
        k: As in `AIC`.
        REML: As in `logLik`.

    Returns:
        The criterion. Several models give a table.

    Examples:
        >>> R.print(AICc(lm("mpg ~ wt", mtcars)))
        [1] 166.8866
    """
    return _criterion("AICc", (object, *others), REML, k=k)


@entry_point
def QAIC(object: Any, *others: Any, chat: float | None = None, k: float = 2, REML: bool | None = None) -> Any:
    """Compute AIC for overdispersed counts, as MuMIn's `QAIC` does.

    Args:
        object: A poisson or binomial fit.
        *others: As in `AIC`.
        chat: The variance inflation factor, which is the estimated dispersion.
        k: As in `AIC`.
        REML: As in `logLik`.

    Returns:
        The criterion. Several models give a table.

    Examples:
        >>> R.print(QAIC(glm("breaks ~ tension", poisson, data("warpbreaks")), chat=4))
        [1] 133.2737
    """
    return _criterion("QAIC", (object, *others), REML, chat=chat, k=k)


@entry_point
def QAICc(object: Any, *others: Any, chat: float | None = None, k: float = 2, REML: bool | None = None) -> Any:
    """Compute `QAIC` with a correction for small samples, as MuMIn's `QAICc` does.

    Args:
        object: As in `QAIC`.
        *others: As in `QAIC`.
        chat: As in `QAIC`.
        k: As in `QAIC`.
        REML: As in `QAIC`.

    Returns:
        The criterion. Several models give a table.

    Examples:
        >>> R.print(QAICc(glm("breaks ~ tension", poisson, data("warpbreaks")), chat=4))
        [1] 134.09
    """
    return _criterion("QAICc", (object, *others), REML, chat=chat, k=k)


@np.errstate(invalid="ignore")
def akaike_weights(criteria: Floats) -> Floats:
    """Return the weights of the models along the last axis.

    A model whose criterion is NA has an NA weight, and takes none from the others.
    """
    relative = np.exp((np.fmin.reduce(criteria, axis=-1, keepdims=True, initial=np.inf) - criteria) / 2)
    return relative / np.nansum(relative, axis=-1, keepdims=True)


class ModelWeights(NamedVector):
    """The result of `Weights`. Its `name` is that of the criterion, if that is known."""

    def _blocks(self) -> list[Block]:
        names = None if isinstance(self.index, pd.RangeIndex) else self._names()
        return [f"{self.name or ''} model weights ", vector_block([round_decimals(w, 3) for w in self], names)]


def Weights(x: Any) -> pd.Series:
    """Compute Akaike weights, as MuMIn's `Weights` does.

    Args:
        x: Values of a criterion, a table such as `AICc(a, b)` gives, a selection table or a model average.

    Returns:
        A weight for each model. They sum to one.

    Examples:
        >>> Weights([100, 102]).round(3).tolist()
        [0.731, 0.269]
    """
    if hasattr(type(x), "model_weights"):
        return x.model_weights()
    if isinstance(x, pd.DataFrame) and x.shape[1] == 2 and x.columns[0] == "df":
        x = x.iloc[:, 1]
    if (values := np.atleast_1d(x)).ndim != 1 or values.dtype.kind not in "iuf":
        raise RStepError("Weights takes the values of a criterion, as in Weights(AICc(a, b)), or a selection table")
    weights = akaike_weights(values.astype(float))
    return ModelWeights(weights if not np.isnan(values).any() else weights + NA, pd.RangeIndex(1, len(values) + 1))
