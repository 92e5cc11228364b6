# olsrr's searches.
suppressWarnings(library(olsrr))
d <- transform(mtcars, g = factor(gear), cy = factor(cyl), dup = 2 * wt, z = sin(1:32), lw = log(wt), net = mpg - qsec)
air <- airquality
hald <- MASS::cement
set.seed(5)
repeat {
  ranks <- data.frame(a = rnorm(30), f = gl(5, 6), b = rnorm(30), y = rnorm(30))
  ranks$y <- ranks$y + ranks$a / 2 + as.integer(ranks$f) / 3
  tests <- add1(lm(y ~ 1, ranks), ~ a + f + b, test = "F")
  if (which.max(tests$`F value`) != which.min(tests$`Pr(>F)`)) break
}
rm(tests)

## each-search
m <- lm(mpg ~ z + wt + g + cy + hp + disp, d)
ols_step_forward_p(m); ols_step_backward_p(m, p_val = 0.1); ols_step_both_p(m)
ols_step_forward_aic(m); ols_step_backward_aic(m); ols_step_both_aic(m)

## details
m <- lm(y ~ x1 + x2 + x3 + x4, hald)
a <- ols_step_forward_p(m, details = TRUE); a$metrics; a <- ols_step_backward_p(m, details = TRUE); a$metrics; a$model
a <- ols_step_both_p(m, p_remove = 0.15, details = TRUE); a$metrics; a$model; a <- ols_step_both_p(m, p_remove = 0.15, progress = TRUE)
a <- ols_step_forward_aic(m, details = TRUE); a <- ols_step_backward_aic(m, details = TRUE); a$metrics
a <- ols_step_both_aic(m, details = TRUE); a$metrics

## missing-values
m <- lm(Temp ~ Ozone + Solar.R + Wind + Day, air)
ols_step_forward_p(m); ols_step_both_aic(m)$metrics; nobs(ols_step_backward_p(m)$model); ols_step_best_subset(m)

## bounds
m <- lm(mpg ~ wt + hp + z + qsec + drat + disp, d)
ols_step_forward_p(m, include = "z", p_val = 0.05); ols_step_both_p(m, include = c(5, 3), exclude = 1)$metrics
coef(ols_step_backward_p(m, include = "z")$model); coef(ols_step_backward_aic(m, include = "z")$model)
ols_step_forward_p(m, hierarchical = TRUE)$metrics; coef(ols_step_backward_p(m, hierarchical = TRUE)$model)
ols_step_backward_p(lm(mpg ~ wt + hp, d)); fails(ols_step_forward_p(lm(z ~ am + vs, d), p_val = 0.01)); fails(ols_step_both_p(m, include = "no"))

## subsets
m <- lm(mpg ~ wt + g + cy + z, d); a <- ols_step_all_possible(m); a; a$result; ols_step_all_possible(m, max_order = 1)
ols_step_best_subset(m, metric = "predrsq")$metrics; ols_step_best_subset(m, max_order = 2, include = "z", exclude = "wt")
ols_mallows_cp(lm(mpg ~ g, d), m)

## interactions-without-their-margins
# warns: olsrr's SBIC takes
m <- lm(mpg ~ wt * cy + hp, d); ols_step_all_possible(m); num(ols_step_forward_aic(m)$metrics$aic)
num(ols_step_forward_p(m)$metrics$aic); coef(ols_step_backward_p(m, p_val = 0.01)$model)

## tied-and-aliased-terms
# warns: olsrr counts aliased
num(ols_step_both_aic(lm(mpg ~ wt + hp + z, d))$metrics$aic)  # py: num(ols_step_both_aic(lm("mpg ~ wt + dup + hp + z", d)).metrics.aic)
coef(ols_step_backward_p(lm(mpg ~ dup + hp + z, d), 0.05)$model)  # py: show(coef(ols_step_backward_p(lm("mpg ~ wt + dup + hp + z", d), 0.05).model))

## weights-and-offsets-are-kept
# warns: olsrr forgets the
num(sapply(c(mpg ~ wt, mpg ~ wt + hp), function(f) AIC(lm(f, d, weights = carb))))  # py: num(ols_step_best_subset(lm("mpg ~ wt + hp", d, weights="carb")).metrics.aic)
num(ols_step_forward_aic(lm(net ~ wt + hp + z, d))$metrics$aic)  # py: num(ols_step_forward_aic(lm("mpg ~ wt + hp + z + offset(qsec)", d)).metrics.aic)

## transformed-terms
num(ols_step_both_p(lm(mpg ~ lw + hp + z, d))$metrics$sbic)  # py: num(ols_step_both_p(lm("mpg ~ log(wt) + hp + z", d)).metrics.sbic)

## searches-that-olsrr-cuts-short
# warns: olsrr stops early
# warns: olsrr weighs the
num(AIC(lm(mpg ~ z + wt + hp, d)))  # py: num(AIC(ols_step_forward_p(lm("mpg ~ z + wt + hp", d), include="z").model))
num(AIC(step(lm(mpg ~ z + disp + hp + qsec, d), trace = 0)))  # py: num(AIC(ols_step_backward_aic(lm("mpg ~ z + disp + hp + qsec + wt", d), exclude="wt").model))

## ranked-by-f-and-not-by-p
m <- lm(y ~ a + f + b, ranks); ols_step_forward_p(m, 0.9)$metrics
