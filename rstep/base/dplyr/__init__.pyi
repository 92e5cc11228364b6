# Written by docs/site/generate.py from the records in registry.py.
# ruff: noqa
# fmt: off
# mypy: allow-untyped-defs
from rstep.base.dplyr.choices import without as without, as_seen as as_seen, in_both as in_both, last_col as last_col, span as span, column_or as column_or, everything as everything, where as where, matches as matches, any_of as any_of
from rstep.base.dplyr.cleaning import make_clean_names as make_clean_names, clean_names as clean_names
from rstep.base.dplyr.columns import relocate as relocate, rename_with as rename_with, if_any as if_any, if_all as if_all
from rstep.base.dplyr.combining import bind_rows as bind_rows, bind_cols as bind_cols
from rstep.base.dplyr.each_column import across as across
from rstep.base.dplyr.gaps import replace_na as replace_na, fill as fill
from rstep.base.dplyr.grouping import group_by as group_by, ungroup as ungroup, group_vars as group_vars, each_group as each_group
from rstep.base.dplyr.longer import pivot_longer as pivot_longer, gather as gather, melt as melt
from rstep.base.dplyr.nesting import nest as nest, unnest as unnest
from rstep.base.dplyr.slices import top_n as top_n, sample_n as sample_n, sample_frac as sample_frac, slice_sample as slice_sample
from rstep.base.dplyr.splitting import separate as separate, unite as unite
from rstep.base.dplyr.tibbles import tibble as tibble, as_tibble as as_tibble, rownames_to_column as rownames_to_column, column_to_rownames as column_to_rownames, remove_rownames as remove_rownames, rowid_to_column as rowid_to_column, add_row as add_row, enframe as enframe, deframe as deframe
from rstep.base.dplyr.vector_functions import if_else as if_else, case_when as case_when, recode as recode, n_distinct as n_distinct, between as between, coalesce as coalesce, na_if as na_if, ntile as ntile, nth as nth
from rstep.base.dplyr.verbs import filter as filter, mutate as mutate, transmute as transmute, summarise as summarise, select as select, rename as rename, desc as desc, arrange as arrange, count as count, add_count as add_count, distinct as distinct, slice as slice, pull as pull, drop_na as drop_na
from rstep.base.dplyr.wider import pivot_wider as pivot_wider, spread as spread
def starts_with(match, ignore_case=True): """The columns whose names start so."""
def ends_with(match, ignore_case=True): """The columns whose names end so."""
def contains(match, ignore_case=True): """The columns whose names have this text."""
def left_join(x, y, by=None, *, suffix=('.x', '.y')): """Pair two frames, and keep every row of `x`. `by` has the keys' names, or maps those in `x` to those in `y`."""
def inner_join(x, y, by=None, *, suffix=('.x', '.y')): """Pair two frames, and keep the rows that have partners. `by` has the keys' names, or maps those in `x` to those in `y`."""
def right_join(x, y, by=None, *, suffix=('.x', '.y')): """Pair two frames, and keep every row of `y`. `by` has the keys' names, or maps those in `x` to those in `y`."""
def full_join(x, y, by=None, *, suffix=('.x', '.y')): """Pair two frames, and keep the rows of both. `by` has the keys' names, or maps those in `x` to those in `y`."""
def semi_join(x, y, by=None): """The rows of `x` that have a partner in `y`."""
def anti_join(x, y, by=None): """The rows of `x` that have no partner in `y`."""
def row_number(x): """Ranks, with ties in the order in which they come."""
def min_rank(x): """Ranks, with the lowest for all that tie."""
def dense_rank(x): """Ranks without gaps after ties."""
def percent_rank(x): """The share of the other values that are lower."""
def cume_dist(x): """The share of values that are no higher."""
def slice_head(d, /, *, n=None, prop=None, by=()): """The first rows."""
def slice_tail(d, /, *, n=None, prop=None, by=()): """The last rows."""
def slice_min(d, /, order_by, *, n=None, prop=None, with_ties=True, by=()): """The rows with the smallest values and their ties, in order."""
def slice_max(d, /, order_by, *, n=None, prop=None, with_ties=True, by=()): """The rows with the largest values and their ties, in order."""
def lag(x, n=1, default=None): """The value `n` places before."""
def lead(x, n=1, default=None): """The value `n` places after."""
def first(x): """The first value, or NA if there is none."""
def last(x): """The last value, or NA if there is none."""
