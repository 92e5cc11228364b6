# Runs the cases of one script and writes what they print: Rscript run_cases.R cases.json results.json
suppressMessages(library(jsonlite))
files <- commandArgs(TRUE)
script <- read_json(files[1])
pdf(NULL)

num <- function(x, tol = 1e-8) cat("~", tol, sprintf("%.15g", as.numeric(as.matrix(x))), "\n")
fails <- function(expr) {
  failed <- tryCatch({ expr; FALSE }, error = function(e) TRUE)
  cat(if (failed) "error" else "no error", "\n", sep = "")
}
noted <- function(error, value) {
  warning("Error: ", conditionMessage(error))
  value
}
attempt <- function(expr) {
  printed <- tryCatch(capture.output(result <- withVisible(expr), if (result$visible) print(result$value)),
                      error = function(e) noted(e, "error"))
  writeLines(printed)
}
or_null <- function(expr) tryCatch(expr, error = function(e) noted(e, NULL))
columns_of <- function(frame, names) frame[names]
existing <- function(fit) if (is.null(fit)) stop("the fit failed") else fit
# The same problem but for rounding: other row order, and fractions moved by one unit in the last place.
shake <- function(frame, seed) {
  set.seed(seed)
  for (j in which(vapply(frame, is.double, NA))) {
    x <- frame[[j]]
    if (any(x != round(x), na.rm = TRUE) || length(unique(x)) > nrow(frame) * 0.9) {
      values <- unique(x)
      frame[[j]] <- (values * (1 + sample(-1:1, length(values), TRUE) * 2^-52))[match(x, values)]
    }
  }
  if (seed %% 2) frame else frame[sample(nrow(frame)), ]
}

export_vector <- function(x) list(
  kind = if (is.factor(x)) class(x)[1] else typeof(x), levels = I(as.character(levels(x))), dim = I(dim(x) + 0L),
  columns = I(as.character(colnames(x))),
  values = I(if (is.factor(x)) as.character(x) else if (is.double(x)) exact(as.vector(x)) else as.vector(x)))
exact <- function(x) {
  short <- sprintf("%.15g", x)
  ifelse(is.na(x), NA, ifelse(suppressWarnings(as.numeric(short)) == x & nchar(short) < 12, short, sprintf("%.17g", x)))
}
export <- function(x) {
  if (is.data.frame(x)) list(frame = lapply(x, export_vector), rows = I(attr(x, "row.names")))
  else if (is.atomic(x) && !is.null(x)) export_vector(x)
}

before <- ls()
invisible(suppressMessages(eval(parse(text = script$preamble, encoding = "UTF-8"), globalenv())))
data <- Filter(Negate(is.null), lapply(mget(setdiff(ls(), c(before, "before"))), export))

run <- function(code) {
  defaults <- options(width = 80, digits = 7, scipen = 0, show.signif.stars = TRUE, na.action = "na.omit",
                      contrasts = c(unordered = "contr.treatment", ordered = "contr.poly"))
  earlier <- as.list(globalenv())
  on.exit({
    options(defaults)
    rm(list = setdiff(ls(globalenv()), names(earlier)), envir = globalenv())
    list2env(earlier, globalenv())
  })
  warnings <- character()
  text <- withCallingHandlers(
    tryCatch(
      capture.output(suppressMessages(invisible(source(exprs = parse(text = code, encoding = "UTF-8"),
                                                       print.eval = TRUE, echo = FALSE)))),
      error = function(e) paste("R FAILED:", conditionMessage(e))),
    warning = function(w) {
      warnings <<- c(warnings, gsub("\\s+", " ", conditionMessage(w)))
      invokeRestart("muffleWarning")
    })
  list(text = I(text), warnings = I(unique(warnings)))
}

results <- lapply(script$cases, run)
used <- intersect(c("splines", "MASS", "leaps", "bestglm", "car", "carData", "boot", "glmnet", "MuMIn", "survival",
                    "lmtest", "sandwich", "performance", "olsrr", "emmeans"), loadedNamespaces())
versions <- c(R.version.string, vapply(used, function(p) paste(p, packageVersion(p)), ""))
write_json(list(versions = I(unname(versions)), data = data, results = results), files[2], auto_unbox = TRUE, na = "null")
