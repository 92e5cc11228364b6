source("harness/tight_categorical.R")
library(broom)
library(survival)
cars <- transform(mtcars, g = factor(gear), twice = 2 * wt, gap = replace(hp, 2, NA), w = rep(0:3, 8))
new <- cars[1:4, c("mpg", "wt", "gap", "qsec", "g", "am")]
bare <- cars[1:4, c("wt", "qsec")]
looms <- warpbreaks
# Each column's name and values. The index stands for .rownames.
tabled <- function(x, tol = 1e-8) for (name in setdiff(names(x), ".rownames")) {
  cat(name, "\n", sep = "")
  if (is.numeric(x[[name]]) || all(is.na(x[[name]]))) num(as.numeric(x[[name]]), tol)
  else cat(paste(x[[name]], collapse = "|"), "\n", sep = "")
}

## lm
f <- lm(mpg ~ wt + twice + log(gap) + g, cars); tabled(tidy(f)); tabled(glance(f)); tabled(augment(f))
tabled(tidy(f, conf.int = TRUE, conf.level = 0.9, exponentiate = TRUE))
## lm-weights
f <- lm(mpg ~ wt, cars, weights = w); tabled(tidy(f)); tabled(glance(lm(mpg ~ wt, cars, weights = carb))); tabled(augment(f))
## lm-null
f <- lm(mpg ~ 1, cars); tabled(tidy(f, conf.int = TRUE)); tabled(glance(f))
## lm-intervals
f <- lm(mpg ~ wt, cars); tabled(augment(f, cars, se_fit = TRUE, interval = "confidence", conf.level = 0.8))
## lm-new-rows
f <- lm(mpg ~ wt + gap, cars); tabled(augment(f, newdata = new, interval = "prediction", se_fit = TRUE))
tabled(augment(lm(log(mpg) ~ wt, cars), newdata = new)); tabled(augment(lm(mpg ~ wt, cars), newdata = bare))
## lm-excluded
f <- lm(mpg ~ gap, cars, na.action = na.exclude); tabled(augment(f, cars))
## glm
f <- glm(am ~ wt + twice, binomial, cars); tabled(tidy(f, TRUE, exponentiate = TRUE), 1e-6); tabled(glance(f)); tabled(augment(f))
## glm-types
f <- glm(carb ~ wt, quasipoisson, cars); tabled(tidy(f)); tabled(glance(f))
tabled(augment(f, type.predict = "response", type.residuals = "pearson", se_fit = TRUE)); tabled(augment(f, newdata = new))
## negative-binomial
f <- glm.nb(breaks ~ wool, looms); tabled(tidy(f, conf.int = TRUE), 1e-6); tabled(glance(f)); tabled(augment(f), 1e-6)
# only R warns: The augment method
## aov
f <- aov(mpg ~ wt + g, cars); tabled(tidy(f)); tabled(tidy(f, intercept = TRUE)); tabled(glance(f))
## several-responses
tabled(tidy(lm(cbind(mpg, disp) ~ wt, cars), conf.int = TRUE))
## cox
f <- coxph(Surv(mpg, am) ~ wt + qsec, cars); tabled(tidy(f, TRUE, TRUE)); tabled(glance(f)); tabled(augment(f, cars))
tabled(augment(f, newdata = new, type.predict = "risk"))
## cox-robust
f <- coxph(Surv(mpg, am) ~ wt, cars, robust = TRUE); tabled(tidy(f, conf.int = TRUE)); tabled(glance(f))
## polr
f <- polr(g ~ wt + qsec, cars); tabled(tidy(f, conf.int = TRUE, exponentiate = TRUE), 1e-4); tabled(glance(f))
tabled(augment(f)); tabled(augment(f, newdata = new))
## multinom
f <- multinom(g ~ wt, cars, weights = carb); tabled(tidy(f, conf.int = TRUE), 1e-6); tabled(glance(f))
## multinom-of-two
tabled(tidy(multinom(am ~ wt, cars), conf.int = TRUE), 1e-6)
