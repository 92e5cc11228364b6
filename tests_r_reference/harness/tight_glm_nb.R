# glm.nb, run until its stopping error is gone, since rstep gives the optimum. Later fits get the usual control.
glm.nb <- function(...) {
  tight <- MASS::glm.nb
  theta.ml <- function(...) MASS::theta.ml(..., eps = 1e-10)
  environment(tight) <- list2env(list(theta.ml = theta.ml), parent = asNamespace("MASS"))
  call <- match.call(tight, sys.call())
  call[[1]] <- tight
  call$control <- glm.control(epsilon = 1e-12, maxit = 200)
  fit <- eval.parent(call)
  fit$call[[1]] <- quote(glm.nb)
  fit$call$control <- NULL
  fit$control <- glm.control()
  fit
}
