# R's values as plain lists, with the fields of Value in values/value.py.

DEEPEST <- 6
LONGEST_LIST <- 10000
FITS <- c("lm", "polr", "multinom", "coxph")
# Parts of an object that only repeat its data, or record how R made it
BOOKKEEPING <- c("call", "terms", "model", "data", "qr", "effects", "na.action", "data.name", "seed", "obj", "nvmax", "Title")

# `old` is the variable's value before the statement. A column that is as it was is not sent again.
describe <- function(x, old = NULL, depth = 0) {
  r_class <- if (inherits(x, "tbl_df")) "tbl_df" else if (is.object(x)) class(x)[1] else ""
  described <- tryCatch(contents_of(x, old, depth), error = function(e) NULL)
  if (is.null(described)) list(kind = "other", r_class = class(x)[1]) else c(described, r_class = r_class)
}

contents_of <- function(x, old, depth) {
  if (is.null(x)) return(list(kind = "null"))
  if (is.function(x)) return(list(kind = "function"))
  if (inherits(x, "formula")) return(list(kind = "formula", cells = deparse1(as.call(as.list(x)))))
  if (inherits(x, "Matrix") && prod(dim(x)) < 1e7) x <- as.matrix(x)
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (is.atomic(x)) return(if (!is.complex(x) && !is.raw(x)) vector_contents(x))
  if (inherits(x, "merMod")) return(parts_of("fit", mixed_parts(x), depth))
  if (!is.list(x) || isS4(x) || depth > DEEPEST || inherits(x, c("gg", "trellis", "gtable", "grob"))) return(NULL)
  if (is.data.frame(x)) return(frame_contents(x, old, depth))
  if (inherits(x, "regsubsets")) x$method <- NULL # It is the printed wording, where rstep keeps the argument.
  if (inherits(x, FITS)) return(parts_of("fit", fit_parts(x), depth))
  if (length(unclass(x)) > LONGEST_LIST) return(NULL)
  if (!is.null(dim(unclass(x)))) return(c(parts_of("list", unname(c(unclass(x))), depth), list(shape = dim(x))))
  if (is.object(x)) parts_of("object", unclass(x)[!names(unclass(x)) %in% BOOKKEEPING], depth) else parts_of("list", x, depth)
}

vector_contents <- function(x) {
  shape <- if (is.null(dim(x))) length(x) else dim(x)
  labels <- if (is.null(dim(x))) list(names(x)) else dimnames(x)
  if (is.null(labels)) labels <- vector("list", length(shape))
  is_time <- inherits(x, c("Date", "POSIXct", "difftime"))
  kind <- if (is.factor(x)) "factor" else if (is_time) "time" else switch(typeof(x), character = "text", logical = "logical", "number")
  cells <- if (inherits(x, "difftime")) as.double(x, units = "secs") else as.vector(unclass(x))
  # Whole numbers are compared exactly, where a share of the seconds since 1970 would be minutes.
  if (is_time) cells <- round(cells * if (inherits(x, "Date")) 86400000 else 1000)
  list(
    kind = kind, shape = shape, cells = cells, labels = unname(labels), titles = names(labels),
    levels = if (is.factor(x)) levels(x)
  )
}

frame_contents <- function(x, old, depth) {
  earlier <- if (is.data.frame(old)) match(names(x), names(old)) else rep(NA, length(x))
  column <- function(i) {
    is_same <- !is.na(earlier[i]) && identical(.subset2(x, i), .subset2(old, earlier[i]))
    if (is_same) list(same_as = earlier[i]) else describe(.subset2(x, i), depth = depth + 1)
  }
  rows <- if (.row_names_info(x) > 0) attr(x, "row.names")
  list(kind = "frame", shape = dim(x), labels = list(rows, names(x)), parts = lapply(seq_along(x), column))
}

parts_of <- function(kind, parts, depth) {
  list(kind = kind, labels = list(names(parts)), parts = unname(lapply(parts, describe, depth = depth + 1)))
}

mixed_parts <- function(fit) list(
  rows = nrow(fit@frame), `row names` = attr(fit@frame, "row.names"), coefficients = lme4::fixef(fit, add.dropped = TRUE),
  logLik = as.numeric(stats::logLik(fit))
)

fit_parts <- function(fit) {
  rows <- NROW(if (inherits(fit, "polr")) fit$fitted.values else fit$residuals)
  others <- Filter(Negate(is.null), unclass(fit)[c("zeta", "theta", "deviance")])
  c(list(rows = rows, `row names` = attr(fit[["model"]], "row.names"), coefficients = stats::coef(fit)), others)
}
