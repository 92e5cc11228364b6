"""The R functions that a formula may call. Each module registers its own."""

from rstep.design.functions import bases, dates, factors, maths, operators, vectors
from rstep.design.functions.registry import FUNCTIONS

__all__ = ["FUNCTIONS", "bases", "dates", "factors", "maths", "operators", "vectors"]
