library(MuMIn)
library(survival)
library(MASS)
options(na.action = "na.fail")
global.fit <- lm(mpg ~ wt + hp + qsec + am, mtcars)
ranked <- dredge(global.fit, rank = BIC, m.lim = c(1, 3), subset = !(hp && qsec))
head(ranked, 3)
limit <- 4
subset(ranked, delta < limit)
ranked[1:2, ]
ranked$delta[2]
sw(ranked)
coef(get.models(ranked, 1)[[1]])
averaged <- model.avg(ranked, delta < limit, fit = TRUE)
coef(averaged, full = TRUE)
summary(averaged)$coefmat.full[, 1]
predict(averaged, mtcars[1:2, ])
small.fit <- lm(mpg ~ wt, mtcars)
model.sel(global.fit, small.fit)
AICc(global.fit, small.fit)

hazard <- step(coxph(Surv(qsec, am) ~ wt + drat, mtcars, ties = "breslow"), trace = 0)
exp(hazard$coef)
summary(hazard)$conf.int
predict(hazard, mtcars[1:2, ], type = "risk")
ordinal <- polr(factor(gear) ~ wt, mtcars, Hess = TRUE)
round(ordinal$zeta, 1)
table(predict(ordinal))
kinds <- nnet::multinom(tension ~ breaks, warpbreaks, trace = FALSE)
round(summary(kinds)$coefficients, 2)

lasted <- Surv(mtcars$qsec, mtcars$am + 1)
lasted
named <- step(coxph(lasted ~ wt + drat + carb, mtcars), trace = 0)
coef(named)
head(predict(named), 3)
head(predict(named, reference = "zero"), 3)
head(named$linear.predictors, 3)
Surv(c(1.5, 20, NA, 4), c(1, 0, 1, NA))
Surv(c(0, 1), c(2, 30.25), c(1, 0))
