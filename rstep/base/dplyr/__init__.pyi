# Written by docs/site/generate.py from the records in registry.py.
# ruff: noqa
# fmt: off
from rstep.base.dplyr.choices import without, span, starts_with, ends_with, contains, everything, where, matches, any_of
from rstep.base.dplyr.combining import left_join, inner_join, full_join, semi_join, anti_join, bind_rows, bind_cols
from rstep.base.dplyr.grouping import group_by, ungroup, group_vars, each_group
from rstep.base.dplyr.reshaping import relocate, pivot_longer, tibble, as_tibble, rownames_to_column
from rstep.base.dplyr.slices import slice_head, slice_tail, slice_min, slice_max, top_n, sample_n, sample_frac, slice_sample
from rstep.base.dplyr.vector_functions import if_else, case_when, recode, n_distinct, lag, lead, between, coalesce, na_if, ntile, first, last
from rstep.base.dplyr.verbs import filter, across, mutate, transmute, summarise, select, rename, desc, arrange, count, distinct, slice, pull, drop_na

__all__ = [
    "across", "anti_join", "any_of", "arrange", "as_tibble", "between", "bind_cols", "bind_rows", "case_when",
    "coalesce", "contains", "count", "desc", "distinct", "drop_na", "each_group", "ends_with", "everything", "filter",
    "first", "full_join", "group_by", "group_vars", "if_else", "inner_join", "lag", "last", "lead", "left_join",
    "matches", "mutate", "n_distinct", "na_if", "ntile", "pivot_longer", "pull", "recode", "relocate", "rename",
    "rownames_to_column", "sample_frac", "sample_n", "select", "semi_join", "slice", "slice_head", "slice_max",
    "slice_min", "slice_sample", "slice_tail", "span", "starts_with", "summarise", "tibble", "top_n", "transmute",
    "ungroup", "where", "without",
]
