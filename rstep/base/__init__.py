"""The R functions that a formula may call. Each module registers its own."""

from rstep.base import bases, dates, factors, maths, operators, vectors
from rstep.base.output import cat, message, noquote, print, stop, stopifnot, warning, writeLines
from rstep.base.registry import FUNCTIONS

__all__ = [
    "FUNCTIONS",
    "bases",
    "cat",
    "dates",
    "factors",
    "maths",
    "message",
    "noquote",
    "operators",
    "print",
    "stop",
    "stopifnot",
    "vectors",
    "warning",
    "writeLines",
]
