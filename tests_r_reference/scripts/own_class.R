library(MASS)
cars <- mtcars
air <- airquality
own <- function(formula, data) {
  fit <- lm(formula, data)
  structure(list(call = match.call(), terms = terms(fit), fit = fit, formula = formula(fit)), class = "own")
}
extractAIC.own <- function(fit, scale = 0, k = 2, ...) {
  edf <- fit$fit$rank + 1.5
  c(edf, -2 * c(logLik(fit$fit)) + k * edf + k * edf * (edf + 1) / (nobs(fit) - edf - 1))
}
nobs.own <- function(object, ...) nobs(object$fit)

## single-terms
f <- own(mpg ~ wt * hp + qsec + drat, cars)  # py: from tests_r_reference.harness.own_class import Own; f = Own("mpg ~ wt * hp + qsec + drat", cars)
drop1(f); drop1(f, test = "Chisq"); drop1(f, ~ wt + qsec, k = 4)
add1(f, ~ . + disp + factor(cyl) + I(wt^2), test = "Chisq"); extractAIC(f, k = 3)
fails(drop1(f, test = "F"))

## step
f <- own(mpg ~ wt * hp + qsec + drat, cars)  # py: from tests_r_reference.harness.own_class import Own; f = Own("mpg ~ wt * hp + qsec + drat", cars)
s <- step(f, test = "Chisq"); s$anova
s <- step(f, list(lower = ~ wt, upper = ~ .^2 + factor(cyl)), k = 4); s$anova

## mass
f <- own(mpg ~ wt * hp + qsec + drat, cars)  # py: from tests_r_reference.harness.own_class import Own; f = Own("mpg ~ wt * hp + qsec + drat", cars)
s <- stepAIC(f, ~ . + disp, test = "Chisq"); s$anova
dropterm(f, test = "Chisq", sorted = TRUE); addterm(f, ~ . + disp + am, test = "Chisq")

## redundant-term
f <- own(mpg ~ wt + I(2 * wt) + hp, cars)  # py: from tests_r_reference.harness.own_class import Own; f = Own("mpg ~ wt + I(2 * wt) + hp", cars)
drop1(f); s <- step(f); s$anova

## other-rows
f <- own(Ozone ~ Wind + Solar.R, air)  # py: from tests_r_reference.harness.own_class import Own; f = Own("Ozone ~ Wind + Solar.R", air)
fails(drop1(f)); fails(step(f, trace = 0))
