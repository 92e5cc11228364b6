# Errors and warnings that a script catches
d <- data.frame(y = c(1, 2, 3, 5), g = "a", x = c(1, 4, 2, 8))
fit <- tryCatch(lm(y ~ g, d), error = function(e) {
  cat("failed:", conditionMessage(e), "\n")
  NULL
})
is.null(fit)
fit <- try(lm(y ~ x, d), silent = TRUE)
inherits(fit, "try-error")
coef(fit)
bad <- try(solve(matrix(0, 2, 2)), silent = TRUE)
class(bad)
if (inherits(try(stop("no"), silent = TRUE), "try-error")) print("stopped")
e <- 5
tryCatch(stop("only ", 2, " rows"), error = function(e) e$message, finally = cat("done\n"))
e
root <- function(x) tryCatch(sqrt(x), warning = function(w) -1, error = function(e) -2)
root(4)
root(-4)
tryCatch(as.numeric("a"), warning = function(w) conditionMessage(w))
tryCatch({ warning("w"); 1 }, warning = function(w) stop("x"), error = function(e) "the same call")
tryCatch(tryCatch(warning("w"), error = function(e) "inner", warning = function(w) stop("x")), error = function(e) "outer")
tryCatch(tryCatch(stop("again"), error = function(e) stop(e)), error = function(e) conditionMessage(e))
tryCatch({ list(1)[[3]]; "fine" }, error = function(e) "out of bounds")

# A handler's variables are its own, and the body's are not.
state <- "before"
failures <- 0
tryCatch({ state <- 1; stop("x"); state <- "after" }, error = function(e) { state <- "handled"; failures <<- failures + 1 })
state + failures
count <- function(terms) {
  n <- 0
  for (term in terms) {
    one <- tryCatch(lm(reformulate(term, "y"), d), error = function(e) { n <<- n + 1; return(NULL) })
    if (is.null(one)) next
    print(deviance(one))
  }
  n
}
count(c("g", "x", "g"))
sapply(1:3, function(i) tryCatch(if (i == 2) stop("two") else i * 2, error = function(e) NA))
first <- function() { tryCatch(return("body"), finally = cat("last\n")); "after" }
first()
1 + tryCatch(stop("a"), error = function(e) 2)
sign_of <- function(x) if (x > 0) "above" else "below"
tryCatch(sign_of(d$x[9]), error = function(e) conditionMessage(e))
tryCatch(if (d$x[9] > 0 && TRUE) 1 else 2, error = function(e) "NA")
tryCatch(d[, "q"], error = function(e) conditionMessage(e))
size <- 1
try(if (nrow(d) > 1) { size <- c(1, NA); stop("late") }, silent = TRUE)
size > 0
is(bad, "try-error")

# Attributes, and arguments that R ignores
is.null(attr(mtcars, "terms"))
attr(d, "names")
attr(d, "unit") <- "kg"
attr(d, "unit")
attributes(d)$unit
attr(factor(c("b", "a")), "levels")
mean(c(1, NA), na_rm = TRUE)
line <- lm(y ~ x, d)
predict(line, new_data = d[1, ])
dim(model.matrix(y ~ x, data = d, nvmax = 4))
