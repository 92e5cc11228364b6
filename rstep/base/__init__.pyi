# Written by docs/site/generate.py from the records in registry.py.
# ruff: noqa
# fmt: off
# mypy: allow-untyped-defs
from rstep.base import dplyr as dplyr
from rstep.base.core.constants import LETTERS as LETTERS, NA as NA, NA_character_ as NA_character_, NA_integer_ as NA_integer_, NA_real_ as NA_real_, letters as letters, month_abb as month_abb, month_name as month_name
from rstep.base.core.applying import lapply as lapply, sapply as sapply, vapply as vapply, mapply as mapply, replicate as replicate, combn as combn, apply as apply, do_call as do_call, Filter as Filter, Reduce as Reduce
from rstep.base.core.arrays import array as array, drop as drop, sweep as sweep, max_col as max_col
from rstep.base.core.binding import cbind as cbind, rbind as rbind
from rstep.base.core.catching import SimpleError as SimpleError, SimpleWarning as SimpleWarning, catching as catching, conditionMessage as conditionMessage, try_error as try_error
from rstep.base.core.coercion import as_numeric as as_numeric, as_integer as as_integer, as_character as as_character, as_logical as as_logical, as_vector as as_vector, as_list as as_list, as_matrix as as_matrix, data_matrix as data_matrix
from rstep.base.core.columnwise import scale as scale, var as var
from rstep.base.core.combining import c as c, list_ as list_, unlist as unlist, append as append
from rstep.base.core.conditions import holds as holds, ifelse as ifelse, which as which, match as match, is_in as is_in
from rstep.base.core.cumulative import diff as diff
from rstep.base.core.data_frames import data_frame as data_frame, as_data_frame as as_data_frame, expand_grid as expand_grid
from rstep.base.core.dates import as_Date as as_Date, as_POSIXct as as_POSIXct, difftime as difftime
from rstep.base.core.descriptive import sum as sum, prod as prod, mean as mean, median as median, sd as sd, range as range, quantile as quantile, IQR as IQR, weighted_mean as weighted_mean, which_min as which_min, which_max as which_max
from rstep.base.core.diversion import sink as sink, capture_output as capture_output
from rstep.base.core.dots import named as named, tagged as tagged
from rstep.base.core.equality import all_equal as all_equal, identical as identical
from rstep.base.core.factors import factor as factor, ordered as ordered, addNA as addNA, levels as levels, nlevels as nlevels, set_levels as set_levels, relevel as relevel, droplevels as droplevels, gl as gl, interaction as interaction, contrasts as contrasts, set_contrasts as set_contrasts, C as C
from rstep.base.core.formatting import format as format, formatC as formatC
from rstep.base.core.indexing import at as at, element as element, part as part, each as each
from rstep.base.core.inspection import str as str, head as head, tail as tail
from rstep.base.core.intervals import cut as cut, findInterval as findInterval
from rstep.base.core.language import deparse as deparse, deparse1 as deparse1
from rstep.base.core.many_ways import aperm as aperm, ftable as ftable
from rstep.base.core.maths import log as log, atan2 as atan2, choose as choose, round as round, signif as signif
from rstep.base.core.matrices import matrix as matrix, t as t, diag as diag, outer as outer, matmul as matmul, crossprod as crossprod, solve as solve, det as det
from rstep.base.core.merging import subset as subset, merge as merge
from rstep.base.core.naming import names as names, dimnames as dimnames, set_names as set_names, set_colnames as set_colnames, set_rownames as set_rownames, set_dimnames as set_dimnames, set_dim as set_dim, unname as unname, as_table as as_table, make_unique as make_unique
from rstep.base.core.operators import negate as negate, not_ as not_, xor as xor
from rstep.base.core.ordering import order as order, sort as sort, rank as rank, duplicated as duplicated, unique as unique, union as union, intersect as intersect, setdiff as setdiff, setequal as setequal
from rstep.base.core.output import print as print, print_weights as print_weights, noquote as noquote, cat as cat, writeLines as writeLines, message as message, stop as stop, warning as warning, stopifnot as stopifnot
from rstep.base.core.pasting import paste as paste, paste0 as paste0, toString as toString, file_path as file_path, sprintf as sprintf
from rstep.base.core.port_helpers import through as through, all_but as all_but, with_row_names as with_row_names, numeric_matrix as numeric_matrix, within as within, attached as attached, column_numbers as column_numbers, rows_chosen as rows_chosen, match_arg as match_arg
from rstep.base.core.replacement import replace as replace, set_element as set_element, set_part as set_part, as_column as as_column, set_diag as set_diag
from rstep.base.core.s3_classes import set_class as set_class, structure as structure, unclass as unclass, attr as attr, inherits as inherits, generic as generic
from rstep.base.core.sequences import colon as colon, seq_len as seq_len, seq_along as seq_along, seq as seq, rep as rep, rep_len as rep_len, rev as rev, vector as vector
from rstep.base.core.shapes import length as length, dim as dim, typeof as typeof, class_ as class_, is_na as is_na, anyNA as anyNA, complete_cases as complete_cases, lengths as lengths
from rstep.base.core.special_matrices import slot as slot
from rstep.base.core.strings import nchar as nchar, substr as substr, substring as substring, trimws as trimws, strsplit as strsplit, startsWith as startsWith, endsWith as endsWith, grepl as grepl, grep as grep, make_names as make_names, strrep as strrep
from rstep.base.core.tabulation import table as table, xtabs as xtabs, prop_table as prop_table, margin_table as margin_table, addmargins as addmargins, tabulate as tabulate
from rstep.base.packages.boot import boot as boot
from rstep.base.packages.broom import with_rownames as with_rownames
from rstep.base.packages.datasets import data as data
from rstep.base.packages.faraway import sumary as sumary, faraway_vif as faraway_vif
from rstep.base.packages.forcats import fct_relevel as fct_relevel, fct_rev as fct_rev, fct_inorder as fct_inorder, as_fct as as_fct, fct_infreq as fct_infreq, fct_reorder as fct_reorder, fct_drop as fct_drop, fct_recode as fct_recode, fct_collapse as fct_collapse, fct_other as fct_other, fct_lump_n as fct_lump_n, fct_lump_min as fct_lump_min, fct_lump_prop as fct_lump_prop, fct_lump as fct_lump, fct_na_value_to_level as fct_na_value_to_level, fct_explicit_na as fct_explicit_na
from rstep.base.packages.icu_patterns import fixed as fixed, regex as regex
from rstep.base.packages.knitr import kable as kable
from rstep.base.packages.purrr import list_rbind as list_rbind
from rstep.base.packages.stringr import str_trim as str_trim, str_length as str_length, str_sub as str_sub, str_pad as str_pad, str_replace_na as str_replace_na, str_flatten as str_flatten, str_c as str_c
from rstep.base.packages.stringr_matches import str_count as str_count, str_replace as str_replace, str_replace_all as str_replace_all, str_extract as str_extract, str_extract_all as str_extract_all, str_match as str_match, str_split as str_split, str_split_fixed as str_split_fixed, str_split_i as str_split_i, word as word
from rstep.base.packages.tibble import tibble as tibble, print_tibble as print_tibble, glimpse as glimpse
from rstep.base.stats.bases import poly as poly, bs as bs, ns as ns
from rstep.base.stats.classical_tests import shapiro_test as shapiro_test, t_test as t_test, var_test as var_test, cor_test as cor_test, chisq_test as chisq_test
from rstep.base.stats.decompositions import eigen as eigen, chol as chol, kappa as kappa, cov2cor as cov2cor, hat as hat
from rstep.base.stats.grouping import split as split, tapply as tapply, ave as ave, aggregate as aggregate, reorder as reorder, by as by
from rstep.base.stats.histograms import pretty as pretty, nclass_Sturges as nclass_Sturges, nclass_scott as nclass_scott, nclass_FD as nclass_FD, hist as hist
from rstep.base.stats.missing_rows import omitted_rows as omitted_rows
from rstep.base.stats.p_values import p_adjust as p_adjust, format_pval as format_pval, printCoefmat as printCoefmat
from rstep.base.stats.robust import fivenum as fivenum, boxplot_stats as boxplot_stats, mad as mad
from rstep.base.stats.summaries import summary as summary
def row(x): """A matrix of each cell's row."""
def col(x): """A matrix of each cell's column."""
def colSums(x, na_rm=False): """The total of each column."""
def colMeans(x, na_rm=False): """The mean of each column."""
def rowSums(x, na_rm=False): """The total of each row."""
def rowMeans(x, na_rm=False): """The mean of each row."""
def cov(x, y=None, use='everything', method='pearson'): """The covariance of two vectors, or a matrix of those of columns."""
def cor(x, y=None, use='everything', method='pearson'): """The correlation of two vectors, or a matrix of those of columns."""
def isTRUE(x) -> bool: """Whether it is one TRUE."""
def isFALSE(x) -> bool: """Whether it is one FALSE."""
def any(*values, na_rm=False): """Whether any value is true, or NA if that cannot be told."""
def all(*values, na_rm=False): """Whether every value is true, or NA if that cannot be told."""
def cumsum(x): """The running sum."""
def cumprod(x): """The running product."""
def cummax(x): """The greatest value so far."""
def cummin(x): """The least value so far."""
def min(*values, na_rm=False, **named): """The least of all the values."""
def max(*values, na_rm=False, **named): """The greatest of all the values."""
def as_factor(x): """As `factor`, but one that is so already keeps its unused levels and its contrasts. It is R's `as.factor`."""
def as_ordered(x): """As `ordered`, but one that is so already keeps its unused levels and its contrasts. It is R's `as.ordered`."""
def sqrt(x): """The square root."""
def exp(x): """The exponential."""
def expm1(x): """exp(x) - 1, which keeps its digits near zero."""
def log2(x): """The logarithm to base 2."""
def log10(x): """The logarithm to base 10."""
def log1p(x): """The logarithm of one more than each value."""
def sin(x): """The sine."""
def cos(x): """The cosine."""
def tan(x): """The tangent."""
def asin(x): """The arcsine."""
def acos(x): """The arccosine."""
def atan(x): """The arctangent."""
def sinh(x): """The hyperbolic sine."""
def cosh(x): """The hyperbolic cosine."""
def tanh(x): """The hyperbolic tangent."""
def asinh(x): """The inverse of `sinh`."""
def acosh(x): """The inverse of `cosh`."""
def atanh(x): """The inverse of `tanh`."""
def gamma(x): """The gamma function."""
def lgamma(x): """The logarithm of the gamma function's size."""
def digamma(x): """The derivative of `lgamma`."""
def factorial(x): """The product of the numbers from 1."""
def lfactorial(x): """The logarithm of `factorial`."""
def floor(x): """Rounded down."""
def ceiling(x): """Rounded up."""
def trunc(x): """Rounded towards zero."""
def sign(x): """The sign, as -1, 0 or 1."""
def abs(x): """The absolute value."""
def pmin(*values, na_rm=False): """The least of the values at each position."""
def pmax(*values, na_rm=False): """The greatest of the values at each position."""
def upper_tri(x, diag=False): """A logical matrix that is true above the diagonal."""
def lower_tri(x, diag=False): """A logical matrix that is true below the diagonal."""
def rownames(x, do_NULL=True, prefix='row'): """The names of the rows, or None."""
def row_names(x, do_NULL=True, prefix='row'): """As `rownames`. It is R's `row.names`."""
def colnames(x, do_NULL=True, prefix='col'): """The names of the columns, or None."""
def plus(e1, e2): """R's `e1 + e2`."""
def minus(e1, e2): """R's `e1 - e2`."""
def times(e1, e2): """R's `e1 * e2`."""
def divide(e1, e2): """R's `e1 / e2`."""
def power(e1, e2): """R's `e1 ^ e2`."""
def modulo(e1, e2): """R's `e1 %% e2`."""
def int_divide(e1, e2): """R's `e1 %/% e2`."""
def eq(e1, e2): """R's `e1 == e2`."""
def ne(e1, e2): """R's `e1 != e2`."""
def lt(e1, e2): """R's `e1 < e2`."""
def le(e1, e2): """R's `e1 <= e2`."""
def gt(e1, e2): """R's `e1 > e2`."""
def ge(e1, e2): """R's `e1 >= e2`."""
def and_(e1, e2): """R's `e1 & e2`."""
def or_(e1, e2): """R's `e1 | e2`."""
def and_then(x, y): """R's `x && y`. `y` is a function, which is called only if it is needed."""
def or_then(x, y): """R's `x || y`. `y` is a function, which is called only if it is needed."""
def rows(x, index): """R's `x[index, ]`."""
def columns(x, index): """R's `x[, index]`."""
def numeric(length=0): """A vector of `length` zeros."""
def integer(length=0): """A vector of `length` integer zeros."""
def character(length=0): """A vector of `length` empty strings."""
def logical(length=0): """A vector of `length` values that are all FALSE."""
def nrow(x): """The number of rows, or None."""
def ncol(x): """The number of columns, or None."""
def NROW(x): """The number of rows, where a vector is one column."""
def NCOL(x): """As `ncol`, where a vector is one column."""
def is_null(x): """Whether it is None. It is R's `is.null`."""
def is_factor(x): """Whether it is a factor. It is R's `is.factor`."""
def is_numeric(x) -> bool: """Whether it holds integers or doubles. It is R's `is.numeric`."""
def is_integer(x): """Whether it holds integers. It is R's `is.integer`."""
def is_double(x): """Whether it holds doubles. It is R's `is.double`."""
def is_character(x): """Whether it holds text. It is R's `is.character`."""
def is_logical(x): """Whether it holds logicals. It is R's `is.logical`."""
def is_ordered(x): """Whether it is an ordered factor. It is R's `is.ordered`."""
def is_matrix(x): """Whether it is a matrix or a two-way table. It is R's `is.matrix`."""
def is_data_frame(x): """Whether it is a data frame. It is R's `is.data.frame`."""
def is_list(x): """Whether it is a list to R, as frames and fits are. It is R's `is.list`."""
def is_function(x): """Whether it can be called. It is R's `is.function`."""
def is_nan(x): """Where there is NaN, and not NA. It is R's `is.nan`."""
def is_finite(x): """Where there is a number that is neither missing nor infinite. It is R's `is.finite`."""
def is_infinite(x): """Where there is Inf or -Inf. It is R's `is.infinite`."""
def toupper(x): """The text in capitals."""
def tolower(x): """The text in small letters."""
def sub(pattern, replacement, x, ignore_case=False, perl=False, fixed=False): """Replace the first match in each string."""
def gsub(pattern, replacement, x, ignore_case=False, perl=False, fixed=False): """Replace every match in each string."""
def map_dbl(X, FUN): """A vector of doubles of the function's results for each element."""
def map_int(X, FUN): """A vector of integers of the function's results for each element."""
def map_lgl(X, FUN): """A vector of logicals of the function's results for each element."""
def map_chr(X, FUN): """A vector of strings of the function's results for each element."""
def map_dfr(X, FUN, *, id=None): """A frame with the rows of the function's results for each element."""
def map_dfc(X, FUN): """A frame with the columns of the function's results for each element."""
def map2(X, Y, FUN): """A list of the function's results for each pair of elements."""
def map2_dbl(X, Y, FUN): """A vector of doubles of the function's results for each pair of elements."""
def map2_int(X, Y, FUN): """A vector of integers of the function's results for each pair of elements."""
def map2_lgl(X, Y, FUN): """A vector of logicals of the function's results for each pair of elements."""
def map2_chr(X, Y, FUN): """A vector of strings of the function's results for each pair of elements."""
def map2_dfr(X, Y, FUN, *, id=None): """A frame with the rows of the function's results for each pair of elements."""
def map2_dfc(X, Y, FUN): """A frame with the columns of the function's results for each pair of elements."""
def imap(X, FUN): """A list of the function's results for each element and its name or position."""
def imap_dbl(X, FUN): """A vector of doubles of the function's results for each element and its name or position."""
def imap_int(X, FUN): """A vector of integers of the function's results for each element and its name or position."""
def imap_lgl(X, FUN): """A vector of logicals of the function's results for each element and its name or position."""
def imap_chr(X, FUN): """A vector of strings of the function's results for each element and its name or position."""
def imap_dfr(X, FUN, *, id=None): """A frame with the rows of the function's results for each element and its name or position."""
def imap_dfc(X, FUN): """A frame with the columns of the function's results for each element and its name or position."""
def pmap(X, FUN): """A list of the function's results for each row of a list of vectors."""
def pmap_dbl(X, FUN): """A vector of doubles of the function's results for each row of a list of vectors."""
def pmap_int(X, FUN): """A vector of integers of the function's results for each row of a list of vectors."""
def pmap_lgl(X, FUN): """A vector of logicals of the function's results for each row of a list of vectors."""
def pmap_chr(X, FUN): """A vector of strings of the function's results for each row of a list of vectors."""
def pmap_dfr(X, FUN, *, id=None): """A frame with the rows of the function's results for each row of a list of vectors."""
def pmap_dfc(X, FUN): """A frame with the columns of the function's results for each row of a list of vectors."""
def str_to_upper(string): """The text in capitals."""
def str_to_lower(string): """The text in small letters."""
def str_to_title(string): """The text with a capital to start each word."""
def str_squish(string): """The text with one space between its words, and none round them."""
def str_detect(string, pattern, negate=False): """Whether each string holds the pattern."""
def str_starts(string, pattern, negate=False): """Whether each string starts so."""
def str_ends(string, pattern, negate=False): """Whether each string ends so."""
def str_subset(string, pattern, negate=False): """The strings that hold the pattern."""
def str_which(string, pattern, negate=False): """The positions of the strings that hold the pattern."""
def str_remove(string, pattern): """The text without its first match."""
def str_remove_all(string, pattern): """The text without any of its matches."""
def dnorm(x, mean=0, sd=1, log=False): """The density of the normal distribution."""
def pnorm(q, mean=0, sd=1, lower_tail=True, log_p=False): """Tail probabilities of the normal distribution."""
def qnorm(p, mean=0, sd=1, lower_tail=True, log_p=False): """Quantiles of the normal distribution."""
def dt(x, df, ncp=None, log=False): """The density of the t distribution."""
def pt(q, df, ncp=None, lower_tail=True, log_p=False): """Tail probabilities of the t distribution."""
def qt(p, df, ncp=None, lower_tail=True, log_p=False): """Quantiles of the t distribution."""
def dchisq(x, df, ncp=None, log=False): """The density of the chi-squared distribution."""
def pchisq(q, df, ncp=None, lower_tail=True, log_p=False): """Tail probabilities of the chi-squared distribution."""
def qchisq(p, df, ncp=None, lower_tail=True, log_p=False): """Quantiles of the chi-squared distribution."""
def df(x, df1, df2, ncp=None, log=False): """The density of the F distribution."""
def pf(q, df1, df2, ncp=None, lower_tail=True, log_p=False): """Tail probabilities of the F distribution."""
def qf(p, df1, df2, ncp=None, lower_tail=True, log_p=False): """Quantiles of the F distribution."""
def dbinom(x, size, prob, log=False): """The density of the binomial distribution."""
def pbinom(q, size, prob, lower_tail=True, log_p=False): """Tail probabilities of the binomial distribution."""
def qbinom(p, size, prob, lower_tail=True, log_p=False): """Quantiles of the binomial distribution."""
def dpois(x, lambda_, log=False): """The density of the Poisson distribution."""
def ppois(q, lambda_, lower_tail=True, log_p=False): """Tail probabilities of the Poisson distribution."""
def qpois(p, lambda_, lower_tail=True, log_p=False): """Quantiles of the Poisson distribution."""
def dunif(x, min=0, max=1, log=False): """The density of the uniform distribution."""
def punif(q, min=0, max=1, lower_tail=True, log_p=False): """Tail probabilities of the uniform distribution."""
def qunif(p, min=0, max=1, lower_tail=True, log_p=False): """Quantiles of the uniform distribution."""
def dexp(x, rate=1, log=False): """The density of the exponential distribution."""
def pexp(q, rate=1, lower_tail=True, log_p=False): """Tail probabilities of the exponential distribution."""
def qexp(p, rate=1, lower_tail=True, log_p=False): """Quantiles of the exponential distribution."""
def dgamma(x, shape, rate=1, scale=None, log=False): """The density of the gamma distribution."""
def pgamma(q, shape, rate=1, scale=None, lower_tail=True, log_p=False): """Tail probabilities of the gamma distribution."""
def qgamma(p, shape, rate=1, scale=None, lower_tail=True, log_p=False): """Quantiles of the gamma distribution."""
def dbeta(x, shape1, shape2, *, log=False): """The density of the beta distribution."""
def pbeta(q, shape1, shape2, *, lower_tail=True, log_p=False): """Tail probabilities of the beta distribution."""
def qbeta(p, shape1, shape2, *, lower_tail=True, log_p=False): """Quantiles of the beta distribution."""
def dlogis(x, location=0, scale=1, log=False): """The density of the logistic distribution."""
def plogis(q, location=0, scale=1, lower_tail=True, log_p=False): """Tail probabilities of the logistic distribution."""
def qlogis(p, location=0, scale=1, lower_tail=True, log_p=False): """Quantiles of the logistic distribution."""
