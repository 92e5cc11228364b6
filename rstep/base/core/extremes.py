"""R's `which.min` and `which.max`, whose positions serve as model ids."""

from typing import Any

import numpy as np

from rstep.base.registry import r_function
from rstep.errors import RStepError
from rstep.vectors.atomic import Position, atomic
from rstep.vectors.values import as_numeric


def _which(name: str, x: Any, sign: int) -> int:
    try:
        found = atomic(x)
        place = int(np.nanargmin(sign * as_numeric(found.values).values))
    except (TypeError, ValueError):
        raise RStepError(f"{name} needs numbers, of which one at least is not missing") from None
    position = Position(place + 1)
    position.names = None if found.names is None else found.names[place : place + 1]
    return position


@r_function(gives="position")
def which_min(x: Any) -> int:
    """Find the first smallest value, as R's `which.min` does.

    Args:
        x: A vector of numbers. Missing values are passed over.

    Returns:
        Its position, counted from 1.

    Examples:
        >>> which_min([3, 9, 4])
        1
    """
    return _which("which_min", x, 1)


@r_function(gives="position")
def which_max(x: Any) -> int:
    """Find the first largest value, as R's `which.max` does.

    Args:
        x: A vector of numbers. Missing values are passed over.

    Returns:
        Its position, counted from 1.

    Examples:
        >>> which_max([3, 9, 4])
        2
    """
    return _which("which_max", x, -1)
