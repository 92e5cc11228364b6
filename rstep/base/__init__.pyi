# Written by docs/site/generate.py from the records in registry.py.
# ruff: noqa
# fmt: off
from rstep.base import dplyr
from rstep.base.core.constants import LETTERS, NA, NA_character_, NA_integer_, NA_real_, letters, month_abb, month_name
from rstep.base.core.applying import lapply, sapply, vapply, mapply, replicate, combn, apply, do_call, Filter, Reduce
from rstep.base.core.arrays import array, drop, row, col, sweep, max_col
from rstep.base.core.binding import data_frame, as_data_frame, expand_grid, cbind, rbind
from rstep.base.core.coercion import as_numeric, as_integer, as_character, as_logical, as_vector, as_list, as_matrix, data_matrix
from rstep.base.core.columnwise import colSums, colMeans, rowSums, rowMeans, scale, var, cov, cor
from rstep.base.core.combining import c, list_, unlist, append
from rstep.base.core.conditions import holds, isTRUE, isFALSE, any, all, identical, ifelse, which, match, is_in
from rstep.base.core.dates import as_Date, as_POSIXct, difftime
from rstep.base.core.descriptive import sum, prod, mean, median, sd, min, max, range, quantile, IQR, weighted_mean
from rstep.base.core.dots import named, tagged
from rstep.base.core.equality import all_equal
from rstep.base.core.extremes import which_min, which_max
from rstep.base.core.factors import factor, ordered, as_factor, as_ordered, addNA, levels, nlevels, set_levels, relevel, droplevels, gl, interaction, contrasts, set_contrasts, C
from rstep.base.core.formatting import format, formatC
from rstep.base.core.idioms import through, and_then, or_then, rows, columns, within, attached, column_numbers, rows_chosen, match_arg
from rstep.base.core.indexing import at, element, part, each
from rstep.base.core.inspection import str, head, tail
from rstep.base.core.intervals import cut, findInterval
from rstep.base.core.language import deparse, deparse1
from rstep.base.core.maths import sqrt, exp, expm1, log2, log10, log1p, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, gamma, lgamma, digamma, factorial, lfactorial, floor, ceiling, trunc, sign, abs, log, atan2, choose, round, signif
from rstep.base.core.matrices import matrix, t, diag, outer, matmul, crossprod, solve, det, upper_tri, lower_tri
from rstep.base.core.merging import subset, merge
from rstep.base.core.naming import names, rownames, row_names, colnames, dimnames, set_names, set_colnames, set_rownames, set_dimnames, set_dim, unname, as_table, make_unique
from rstep.base.core.objects import set_class, structure, unclass, attr, inherits, generic
from rstep.base.core.operators import negate, not_, xor, plus, minus, times, divide, power, modulo, int_divide, eq, ne, lt, le, gt, ge, and_, or_
from rstep.base.core.ordering import order, sort, rank, duplicated, unique, union, intersect, setdiff, setequal
from rstep.base.core.output import print, print_weights, noquote, cat, writeLines, message, stop, warning, stopifnot
from rstep.base.core.pasting import paste, paste0, toString, file_path, sprintf
from rstep.base.core.replacement import replace, set_element, set_part, as_column, set_diag
from rstep.base.core.running import pmin, pmax, cumsum, cumprod, cummax, cummin, diff
from rstep.base.core.sequences import colon, seq_len, seq_along, seq, rep, rep_len, rev, vector, numeric, integer, character, logical
from rstep.base.core.shapes import length, dim, nrow, ncol, NROW, NCOL, typeof, class_, is_null, is_factor, is_numeric, is_integer, is_double, is_character, is_logical, is_ordered, is_matrix, is_data_frame, is_list, is_function, is_na, is_nan, is_finite, is_infinite, anyNA, complete_cases, lengths
from rstep.base.core.special_matrices import slot
from rstep.base.core.strings import nchar, toupper, tolower, substr, substring, trimws, strsplit, startsWith, endsWith, grepl, grep, sub, gsub, make_names, strrep
from rstep.base.core.tabulation import table, xtabs, prop_table, margin_table, addmargins, tabulate
from rstep.base.packages.datasets import data
from rstep.base.packages.faraway import sumary, faraway_vif
from rstep.base.packages.knitr import kable
from rstep.base.packages.tibble import tibble, print_tibble, glimpse
from rstep.base.stats.bases import poly, bs, ns
from rstep.base.stats.classical_tests import shapiro_test, t_test, var_test, cor_test, chisq_test
from rstep.base.stats.decompositions import eigen, chol, kappa, cov2cor, hat
from rstep.base.stats.distributions import dnorm, pnorm, qnorm, dt, pt, qt, dchisq, pchisq, qchisq, df, pf, qf, dbinom, pbinom, qbinom, dpois, ppois, qpois, dunif, punif, qunif, dexp, pexp, qexp, dgamma, pgamma, qgamma, dbeta, pbeta, qbeta, dlogis, plogis, qlogis
from rstep.base.stats.grouping import split, tapply, ave, aggregate, reorder, by
from rstep.base.stats.p_values import p_adjust, format_pval, printCoefmat
from rstep.base.stats.robust import fivenum, boxplot_stats, mad
from rstep.base.stats.summaries import summary

__all__ = [
    "C", "Filter", "IQR", "LETTERS", "NA", "NA_character_", "NA_integer_", "NA_real_", "NCOL", "NROW", "Reduce", "abs",
    "acos", "acosh", "addNA", "addmargins", "aggregate", "all", "all_equal", "and_", "and_then", "any", "anyNA",
    "append", "apply", "array", "as_Date", "as_POSIXct", "as_character", "as_column", "as_data_frame", "as_factor",
    "as_integer", "as_list", "as_logical", "as_matrix", "as_numeric", "as_ordered", "as_table", "as_vector", "asin",
    "asinh", "at", "atan", "atan2", "atanh", "attached", "attr", "ave", "boxplot_stats", "bs", "by", "c", "cat",
    "cbind", "ceiling", "character", "chisq_test", "chol", "choose", "class_", "col", "colMeans", "colSums", "colnames",
    "colon", "column_numbers", "columns", "combn", "complete_cases", "contrasts", "cor", "cor_test", "cos", "cosh",
    "cov", "cov2cor", "crossprod", "cummax", "cummin", "cumprod", "cumsum", "cut", "data", "data_frame", "data_matrix",
    "dbeta", "dbinom", "dchisq", "deparse", "deparse1", "det", "dexp", "df", "dgamma", "diag", "diff", "difftime",
    "digamma", "dim", "dimnames", "divide", "dlogis", "dnorm", "do_call", "dplyr", "dpois", "drop", "droplevels", "dt",
    "dunif", "duplicated", "each", "eigen", "element", "endsWith", "eq", "exp", "expand_grid", "expm1", "factor",
    "factorial", "faraway_vif", "file_path", "findInterval", "fivenum", "floor", "format", "formatC", "format_pval",
    "gamma", "ge", "generic", "gl", "glimpse", "grep", "grepl", "gsub", "gt", "hat", "head", "holds", "identical",
    "ifelse", "inherits", "int_divide", "integer", "interaction", "intersect", "isFALSE", "isTRUE", "is_character",
    "is_data_frame", "is_double", "is_factor", "is_finite", "is_function", "is_in", "is_infinite", "is_integer",
    "is_list", "is_logical", "is_matrix", "is_na", "is_nan", "is_null", "is_numeric", "is_ordered", "kable", "kappa",
    "lapply", "le", "length", "lengths", "letters", "levels", "lfactorial", "lgamma", "list_", "log", "log10", "log1p",
    "log2", "logical", "lower_tri", "lt", "mad", "make_names", "make_unique", "mapply", "margin_table", "match",
    "match_arg", "matmul", "matrix", "max", "max_col", "mean", "median", "merge", "message", "min", "minus", "modulo",
    "month_abb", "month_name", "named", "names", "nchar", "ncol", "ne", "negate", "nlevels", "noquote", "not_", "nrow",
    "ns", "numeric", "or_", "or_then", "order", "ordered", "outer", "p_adjust", "part", "paste", "paste0", "pbeta",
    "pbinom", "pchisq", "pexp", "pf", "pgamma", "plogis", "plus", "pmax", "pmin", "pnorm", "poly", "power", "ppois",
    "print", "printCoefmat", "print_tibble", "print_weights", "prod", "prop_table", "pt", "punif", "qbeta", "qbinom",
    "qchisq", "qexp", "qf", "qgamma", "qlogis", "qnorm", "qpois", "qt", "quantile", "qunif", "range", "rank", "rbind",
    "relevel", "reorder", "rep", "rep_len", "replace", "replicate", "rev", "round", "row", "rowMeans", "rowSums",
    "row_names", "rownames", "rows", "rows_chosen", "sapply", "scale", "sd", "seq", "seq_along", "seq_len", "set_class",
    "set_colnames", "set_contrasts", "set_diag", "set_dim", "set_dimnames", "set_element", "set_levels", "set_names",
    "set_part", "set_rownames", "setdiff", "setequal", "shapiro_test", "sign", "signif", "sin", "sinh", "slot", "solve",
    "sort", "split", "sprintf", "sqrt", "startsWith", "stop", "stopifnot", "str", "strrep", "strsplit", "structure",
    "sub", "subset", "substr", "substring", "sum", "sumary", "summary", "sweep", "t", "t_test", "table", "tabulate",
    "tagged", "tail", "tan", "tanh", "tapply", "through", "tibble", "times", "toString", "tolower", "toupper", "trimws",
    "trunc", "typeof", "unclass", "union", "unique", "unlist", "unname", "upper_tri", "vapply", "var", "var_test",
    "vector", "warning", "weighted_mean", "which", "which_max", "which_min", "within", "writeLines", "xor", "xtabs",
]
