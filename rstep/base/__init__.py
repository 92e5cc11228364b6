"""Base R on pandas and NumPy values. Some modules also register functions for formulas to call."""

from rstep.base import bases, dates, dplyr, factors, maths, operators, vectors
from rstep.base.applying import Reduce, apply, do_call, lapply, mapply, replicate, sapply, vapply
from rstep.base.arithmetic import (
    and_,
    divide,
    eq,
    ge,
    gt,
    int_divide,
    le,
    lt,
    minus,
    modulo,
    ne,
    negate,
    not_,
    or_,
    plus,
    power,
    times,
    xor,
)
from rstep.base.binding import as_data_frame, cbind, data_frame, expand_grid, rbind
from rstep.base.classical_tests import chisq_test, cor_test, shapiro_test, t_test
from rstep.base.coercion import (
    as_character,
    as_integer,
    as_list,
    as_logical,
    as_matrix,
    as_numeric,
    as_vector,
    data_matrix,
)
from rstep.base.columnwise import colMeans, colSums, cor, cov, rowMeans, rowSums, scale, var
from rstep.base.combining import append, c, list_, unlist
from rstep.base.conditions import all, any, holds, identical, ifelse, is_in, isFALSE, isTRUE, match, which
from rstep.base.constants import LETTERS, NA, NA_character_, NA_integer_, NA_real_, letters, month_abb, month_name
from rstep.base.dates import as_Date
from rstep.base.descriptive import IQR, max, mean, median, min, prod, quantile, range, sd, sum, weighted_mean
from rstep.base.distributions import (
    dbeta,
    dbinom,
    dchisq,
    dexp,
    df,
    dgamma,
    dlogis,
    dnorm,
    dpois,
    dt,
    dunif,
    pbeta,
    pbinom,
    pchisq,
    pexp,
    pf,
    pgamma,
    plogis,
    pnorm,
    ppois,
    pt,
    punif,
    qbeta,
    qbinom,
    qchisq,
    qexp,
    qf,
    qgamma,
    qlogis,
    qnorm,
    qpois,
    qt,
    qunif,
)
from rstep.base.dots import named, tagged
from rstep.base.elementwise import (
    abs,
    ceiling,
    choose,
    cos,
    cummax,
    cummin,
    cumprod,
    cumsum,
    diff,
    exp,
    factorial,
    floor,
    log,
    log1p,
    log2,
    log10,
    pmax,
    pmin,
    round,
    sign,
    signif,
    sin,
    sqrt,
    tan,
    trunc,
)
from rstep.base.extremes import which_max, which_min
from rstep.base.factor_tools import (
    as_factor,
    contrasts,
    cut,
    droplevels,
    factor,
    gl,
    interaction,
    levels,
    nlevels,
    ordered,
    relevel,
    set_contrasts,
    set_levels,
)
from rstep.base.formatting import format, formatC
from rstep.base.grouping import aggregate, ave, split, tapply
from rstep.base.indexing import at, each, element, part
from rstep.base.looking import head, str, tail
from rstep.base.matrices import crossprod, det, diag, matmul, matrix, outer, solve, t
from rstep.base.merging import merge, subset
from rstep.base.naming import (
    colnames,
    dimnames,
    names,
    row_names,
    rownames,
    set_colnames,
    set_dim,
    set_dimnames,
    set_names,
    set_rownames,
    unname,
)
from rstep.base.ordering import duplicated, intersect, order, rank, setdiff, sort, union, unique
from rstep.base.output import cat, message, noquote, print, stop, stopifnot, warning, writeLines
from rstep.base.pasting import file_path, paste, paste0, sprintf, toString
from rstep.base.registry import FUNCTIONS
from rstep.base.replacement import replace, set_diag, set_element, set_part
from rstep.base.sequences import (
    character,
    colon,
    integer,
    logical,
    numeric,
    rep,
    rep_len,
    rev,
    seq,
    seq_along,
    seq_len,
    vector,
)
from rstep.base.shapes import (
    NCOL,
    NROW,
    anyNA,
    class_,
    complete_cases,
    dim,
    is_character,
    is_data_frame,
    is_factor,
    is_finite,
    is_infinite,
    is_list,
    is_logical,
    is_matrix,
    is_na,
    is_nan,
    is_null,
    is_numeric,
    length,
    ncol,
    nrow,
    typeof,
)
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
from rstep.base.tabulation import addmargins, margin_table, prop_table, table, xtabs
from rstep.base.tibbles import glimpse, print_tibble

__all__ = [
    "FUNCTIONS", "IQR", "LETTERS", "NA", "NCOL", "NROW", "NA_character_", "NA_integer_", "NA_real_", "Reduce", "abs",
    "addmargins", "aggregate", "all", "and_", "any", "anyNA", "append", "apply", "as_Date", "as_character",
    "as_data_frame", "as_factor", "as_integer", "as_list", "as_logical", "as_matrix", "as_numeric", "as_vector", "at",
    "ave", "bases", "c", "cat", "cbind", "ceiling", "character", "chisq_test", "choose", "class_", "colMeans",
    "colSums", "colnames", "colon", "complete_cases", "contrasts", "cor", "cor_test", "cos", "cov", "crossprod",
    "cummax", "cummin", "cumprod", "cumsum", "cut", "data_frame", "data_matrix", "dates", "dbeta", "dbinom", "dchisq",
    "det", "dexp", "df", "dgamma", "diag", "diff", "dim", "dimnames", "divide", "dlogis", "dnorm", "do_call", "dplyr",
    "dpois", "droplevels", "dt", "dunif", "duplicated", "each", "element", "endsWith", "eq", "exp", "expand_grid",
    "factor", "factorial", "factors", "file_path", "floor", "format", "formatC", "ge", "gl", "glimpse", "grep", "grepl",
    "gsub", "gt", "head", "holds", "identical", "ifelse", "int_divide", "integer", "interaction", "intersect",
    "isFALSE", "isTRUE", "is_character", "is_data_frame", "is_factor", "is_finite", "is_in", "is_infinite", "is_list",
    "is_logical", "is_matrix", "is_na", "is_nan", "is_null", "is_numeric", "lapply", "le", "length", "letters",
    "levels", "list_", "log", "log1p", "log2", "log10", "logical", "lt", "make_names", "mapply", "margin_table",
    "match", "maths", "matmul", "matrix", "max", "mean", "median", "merge", "message", "min", "minus", "modulo",
    "month_abb", "month_name", "named", "names", "nchar", "ncol", "ne", "negate", "nlevels", "noquote", "not_", "nrow",
    "numeric", "operators", "or_", "order", "ordered", "outer", "part", "paste", "paste0", "pbeta", "pbinom", "pchisq",
    "pexp", "pf", "pgamma", "plogis", "plus", "pmax", "pmin", "pnorm", "power", "ppois", "print", "print_tibble",
    "prod", "prop_table", "pt", "punif", "qbeta", "qbinom", "qchisq", "qexp", "qf", "qgamma", "qlogis", "qnorm",
    "qpois", "qt", "quantile", "qunif", "range", "rank", "rbind", "relevel", "rep", "rep_len", "replace", "replicate",
    "rev", "round", "rowMeans", "rowSums", "row_names", "rownames", "sapply", "scale", "sd", "seq", "seq_along",
    "seq_len", "set_colnames", "set_contrasts", "set_diag", "set_dim", "set_dimnames", "set_element", "set_levels",
    "set_names", "set_part", "set_rownames", "setdiff", "shapiro_test", "sign", "signif", "sin", "solve", "sort",
    "split", "sprintf", "sqrt", "startsWith", "stop", "stopifnot", "str", "strsplit", "sub", "subset", "substr",
    "substring", "sum", "summary", "t", "t_test", "table", "tagged", "tail", "tan", "tapply", "times", "toString",
    "tolower", "toupper", "trimws", "trunc", "typeof", "union", "unique", "unlist", "unname", "vapply", "var", "vector",
    "vectors", "warning", "weighted_mean", "which", "which_max", "which_min", "writeLines", "xor", "xtabs",
]  # fmt: skip
