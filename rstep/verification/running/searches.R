# Notes what each of the script's searches chose. selections.py takes the same from rstep's results.

selections <- list()

terms_of <- function(fit) list(attr(stats::terms(fit), "term.labels"))
subsets_of <- function(which, names) lapply(seq_len(nrow(which)), function(i) names[which[i, ]])
lambdas_of <- function(result, names) lapply(names, function(name) c(name, sprintf("%.15g", result[[name]])))

best_terms <- function(table) {
  terms <- as.character(attr(table, "terms"))
  list(terms[vapply(terms, function(term) !is.na(.subset2(table, term)[1]), NA)])
}

best_move <- function(table) {
  criterion <- c(table[["AIC"]], table[["Cp"]], NA)[seq_len(nrow(table))]
  as.list(rownames(table)[which.min(round(criterion, 8))])
}

predictors_of <- function(table) strsplit(table$predictors, " ")
OLSRR_STEPS <- outer(c("ols_step_forward", "ols_step_backward", "ols_step_both"), c("p", "aic"), paste, sep = "_")

tuning_of <- function(trained) {
  tuned <- trained$bestTune[names(trained$bestTune) != "parameter"]
  values <- list(sprintf("%s = %.6g", names(tuned), as.double(unlist(tuned))))
  if (startsWith(trained$method, "leap")) {
    which <- summary(trained$finalModel)$which
    return(c(values, subsets_of(which, colnames(which))[nrow(which)]))
  }
  if (endsWith(trained$method, "StepAIC")) c(values, terms_of(trained$finalModel)) else values
}

# caret's methods live in the global environment, so their searches would pass for the script's own.
is_within_caret <- function(frame) {
  outer <- Filter(function(i) identical(sys.frame(i), frame), seq_len(sys.nframe()))
  length(outer) && any(vapply(seq_len(outer[1]), function(i) environmentName(topenv(sys.frame(i))) == "caret", NA))
}

SEARCHES <- list(
  caret = list(train = list("tuning", tuning_of)),
  olsrr = c(
    sapply(c(OLSRR_STEPS), function(name) list("terms", function(result) terms_of(result$model)), simplify = FALSE),
    list(
      ols_step_best_subset = list("subsets", function(result) predictors_of(result$metrics)),
      ols_step_all_possible = list("subsets", function(result) predictors_of(result$result))
    )
  ),
  stats = list(step = list("terms", terms_of), add1 = list("move", best_move), drop1 = list("move", best_move)),
  MASS = list(stepAIC = list("terms", terms_of), addterm = list("move", best_move), dropterm = list("move", best_move)),
  bestglm = list(bestglm = list("terms", function(result) terms_of(result$BestModel))),
  leaps = list(
    regsubsets = list("subsets", function(search) subsets_of(which <- summary(search)$which, colnames(which))),
    leaps = list("subsets", function(result) subsets_of(result$which, as.character(seq_len(ncol(result$which)))))
  ),
  glmnet = list(
    glmnet = list("path", function(fit) as.list(as.character(fit$df))),
    cv.glmnet = list("lambda", function(result) lambdas_of(result, c("lambda.min", "lambda.1se")))
  ),
  ncvreg = list(cv.ncvreg = list("lambda", function(result) lambdas_of(result, "lambda.min"))),
  MuMIn = list(dredge = list("ranking", best_terms), model.sel = list("ranking", best_terms))
)

note_selection <- function(name, search, result, frame) {
  if (is.null(result) || !is_scripts_own(frame) || is_within_caret(frame)) return()
  chosen <- tryCatch(suppressWarnings(search[[2]](result)), error = function(e) list("(rstep could not read it)"))
  selections[[length(selections) + 1]] <<- list(`function` = name, kind = search[[1]], chosen = chosen)
}

# A function's own on.exit would replace the one that notes its result, so that is added again after each.
with_exit <- function(code, exit) {
  if (!is.call(code) || identical(code[[1]], quote(`function`)) || !"on.exit" %in% all.names(code)) return(code)
  if (identical(code[[1]], quote(on.exit))) {
    return(if (isTRUE(as.list(code)$add)) code else call("{", code, exit))
  }
  for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- with_exit(code[[i]], exit)
  code
}

for (package in names(SEARCHES)) local({
  searches <- SEARCHES[[package]]
  hook(package, names(searches), function(name, body) {
    exit <- bquote(on.exit(.(note_selection)(.(name), .(searches[[name]]), returnValue(), parent.frame()), add = TRUE))
    call("{", exit, with_exit(body, exit))
  })
})
