"""Results with a value per row. On Dask data they stay lazy, and each partition works out its own."""

from collections.abc import Callable
from copy import copy
from functools import partial, wraps
from typing import Any, Protocol, TypeVar

import numpy as np
import pandas as pd

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design
from rstep.design.observations import Observations
from rstep.formulas.coding import CodedTerm
from rstep.formulas.terms import Terms
from rstep.numerics.arrays import Floats

_Function = TypeVar("_Function", bound=Callable[..., Any])


class OnRows(Protocol):
    """A model, as far as its rows go."""

    model_terms: Terms
    observations: Observations
    frame: ModelFrame
    design: Design

    def per_row(self, values: Floats, columns: list[str] | None = None) -> Any: ...


def by_rows(function: _Function) -> _Function:
    """Make a function of a model, which gives a value for each row in use, lazy on Dask data."""

    @wraps(function)
    def called(model: OnRows) -> Any:
        return function(model) if model.frame.in_memory else _lazily(model, function, padded=False)

    return called  # type: ignore[return-value]


def padded_rows(model: OnRows, values: Callable[[Any], Floats], columns: list[str] | None = None) -> Any:
    """Return `values(model)` under the rows' labels, with NA for those omitted under `na.exclude`.

    On Dask data the result is lazy.
    """

    def padded(fit: OnRows) -> Any:
        found = np.asarray(values(fit)) if len(fit.frame) else np.empty((0, len(columns)) if columns else 0)
        return fit.per_row(found, columns)

    return padded(model) if model.frame.in_memory else _lazily(model, padded, padded=True, columns=columns)


def _lazily(model: OnRows, function: Callable[[Any], Any], padded: bool, columns: list[str] | None = None) -> Any:
    bare = copy(model)  # The data must not travel with each task.
    for name in ("request", "observations", "frame", "design", "search_record"):
        setattr(bare, name, None)
    work = partial(_on_part, bare, list(model.design.blocks), function)
    return model.frame.parts(even_empty=padded).lazily(work, columns)  # type: ignore[attr-defined, call-arg]


def _on_part(bare: OnRows, blocks: list[CodedTerm], function: Callable[[Any], Any], frame: ModelFrame) -> Any:
    local = copy(bare)
    local.observations, local.frame = frame.observations, frame  # type: ignore[assignment]
    local.design = Design(frame, blocks, bare.model_terms.intercept)
    values = function(local)
    return pd.Series(values, frame.index) if isinstance(values, np.ndarray) else values
