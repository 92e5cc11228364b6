"""R's `which.min` and `which.max`, whose positions serve as model ids."""

from typing import Any

import numpy as np

from rstep.errors import RStepError


def _which(name: str, x: Any, sign: int) -> int:
    try:
        return int(np.nanargmin(sign * np.asarray(x, dtype=float).ravel(order="F"))) + 1
    except (TypeError, ValueError):
        raise RStepError(f"{name} needs numbers, of which one at least is not missing") from None


def which_min(x: Any) -> int:
    """The position, from 1, of the first smallest value. Missing values are passed over."""
    return _which("which_min", x, 1)


def which_max(x: Any) -> int:
    """The position, from 1, of the first largest value. Missing values are passed over."""
    return _which("which_max", x, -1)
