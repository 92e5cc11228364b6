# polr and multinom without their stopping error, since rstep gives the optimum. Their own search cannot pass eight
# digits, so Newton steps with R's Hessian finish it, and R then builds the fit at that point.
library(MASS)
library(nnet)

# The fits within confint and Anova take no control, so the optimisers get tight defaults.
local({
  imports <- parent.env(asNamespace("MASS"))
  unlockBinding("optim", imports)
  imports$optim <- function(..., control = list(reltol = 1e-15, maxit = 2000)) stats::optim(..., control = control)
  network <- nnet::nnet.default
  formals(network)[c("reltol", "maxit", "trace")] <- list(1e-15, 2000, FALSE)
  assignInNamespace("nnet.default", network, "nnet")
})

refit <- function(call, where, ...) {
  changes <- list(...)
  for (name in names(Filter(Negate(is.null), changes))) call[[name]] <- changes[[name]]
  suppressWarnings(eval(call, where))
}

polr <- function(...) {
  shown <- call <- match.call(MASS::polr, sys.call(), envir = where <- parent.frame())
  call[[1]] <- quote(MASS::polr)
  fit <- eval(call, where)
  control <- list(reltol = 1e-15, maxit = 2000, ndeps = rep(1e-6, fit$edf))
  x <- model.matrix(fit$terms, fit$model, fit$contrasts)
  can_start <- ncol(x) - attr(fit$terms, "intercept") == length(coef(fit))  # Not with aliased columns
  fit <- refit(call, where, start = if (can_start) c(coef(fit), fit$zeta), control = control, Hess = TRUE)
  density <- switch(fit$method, logistic = dlogis, probit = dnorm, cloglog = function(q) exp(q - exp(q)),
                    loglog = function(q) exp(-q - exp(-q)))
  x <- x[, names(coef(fit)), drop = FALSE]
  y <- as.integer(fit$model[[1]])
  w <- if (is.null(model.weights(fit$model))) 1 else model.weights(fit$model)
  control$maxit <- 0
  for (round in seq_len(2 * can_start)) {
    ends <- c(-500, fit$zeta, 500)
    share <- ifelse(w > 0, w, 0) / pmax(fit$fitted.values[cbind(seq_along(y), y)], 1e-300)
    high <- share * density(ends[y + 1] - fit$lp)
    low <- share * density(ends[y] - fit$lp)
    score <- c(crossprod(x, low - high), vapply(seq_along(fit$zeta), function(k) sum(high[y == k], -low[y == k + 1]), 0))
    fit <- refit(call, where, start = c(coef(fit), fit$zeta) + drop(vcov(fit) %*% score), control = control, Hess = TRUE)
  }
  fit$call <- shown
  fit
}

multinom <- function(...) {
  shown <- call <- match.call(nnet::multinom, sys.call(), envir = where <- parent.frame())
  call[[1]] <- quote(nnet::multinom)
  call$trace <- FALSE
  call$model <- TRUE
  eval(call, where)
  fit <- refit(call, where, reltol = 1e-15, abstol = 0, maxit = 2000)
  x <- model.matrix(fit$terms, fit$model, fit$contrasts)
  for (round in seq_len(2 * is.null(attr(fit$terms, "offset")))) {  # With an offset, multinom sets Wts itself.
    score <- crossprod(x, drop(fit$weights) * fit$residuals)
    weights <- matrix(fit$wts, ncol = ncol(score))
    classes <- if (ncol(score) > 1) -1 else 1
    own <- 1 + seq_len(ncol(x))
    weights[own, classes] <- weights[own, classes] + drop(vcov(fit) %*% c(score[, classes]))
    fit <- refit(call, where, Wts = c(weights), maxit = 0, Hess = TRUE)
  }
  fit$call <- shown
  fit
}

# nnet's progress, which rstep leaves out
step <- function(...) {
  call <- sys.call()
  call[[1]] <- quote(stats::step)
  where <- parent.frame()
  text <- capture.output(fit <- eval(call, where))
  writeLines(grep("^(trying [-+] |# weights: |initial  value |iter +[0-9]+ value |final  value |converged$|stopped after )",
                  text, value = TRUE, invert = TRUE))
  fit
}
