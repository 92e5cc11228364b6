"""The R functions that a formula may call. Each module registers its own."""

from rstep.base import bases, dates, factors, maths, operators, vectors
from rstep.base.registry import FUNCTIONS

__all__ = ["FUNCTIONS", "bases", "dates", "factors", "maths", "operators", "vectors"]
