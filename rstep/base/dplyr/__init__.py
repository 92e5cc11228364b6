"""dplyr's verbs, on plain frames. An expression is a value, or a function of the frame or group."""

from rstep.base.dplyr.choices import contains, ends_with, everything, span, starts_with, where, without
from rstep.base.dplyr.combining import bind_cols, bind_rows, full_join, inner_join, left_join
from rstep.base.dplyr.vector_functions import between, case_when, if_else, lag, lead, n_distinct, recode
from rstep.base.dplyr.verbs import (
    arrange,
    count,
    desc,
    distinct,
    drop_na,
    filter,
    mutate,
    pull,
    rename,
    select,
    slice,
    summarise,
)

__all__ = [
    "arrange",
    "between",
    "bind_cols",
    "bind_rows",
    "case_when",
    "contains",
    "count",
    "desc",
    "distinct",
    "drop_na",
    "ends_with",
    "everything",
    "filter",
    "full_join",
    "if_else",
    "inner_join",
    "lag",
    "lead",
    "left_join",
    "mutate",
    "n_distinct",
    "pull",
    "recode",
    "rename",
    "select",
    "slice",
    "span",
    "starts_with",
    "summarise",
    "where",
    "without",
]
