"""The R functions that a formula may call. Each module registers its own."""

from rstep.base import bases, dates, factors, maths, operators, vectors
from rstep.base.dates import as_Date
from rstep.base.formatting import format, formatC
from rstep.base.looking import head, str, tail
from rstep.base.output import cat, message, noquote, print, stop, stopifnot, warning, writeLines
from rstep.base.pasting import file_path, paste, paste0, sprintf, toString
from rstep.base.registry import FUNCTIONS
from rstep.base.strings import (
    endsWith,
    grep,
    grepl,
    gsub,
    make_names,
    nchar,
    startsWith,
    strsplit,
    sub,
    substr,
    substring,
    tolower,
    toupper,
    trimws,
)
from rstep.base.summaries import summary
from rstep.base.tibbles import glimpse, print_tibble

__all__ = [
    "FUNCTIONS",
    "as_Date",
    "bases",
    "cat",
    "dates",
    "endsWith",
    "factors",
    "file_path",
    "format",
    "formatC",
    "glimpse",
    "grep",
    "grepl",
    "gsub",
    "head",
    "make_names",
    "maths",
    "message",
    "nchar",
    "noquote",
    "operators",
    "paste",
    "paste0",
    "print",
    "print_tibble",
    "sprintf",
    "startsWith",
    "stop",
    "stopifnot",
    "str",
    "strsplit",
    "sub",
    "substr",
    "substring",
    "summary",
    "tail",
    "toString",
    "tolower",
    "toupper",
    "trimws",
    "vectors",
    "warning",
    "writeLines",
]
