# Kaplan-Meier curves, their tests, and the curves of a Cox model
library(survival)
library(broom)

set.seed(5)
trial <- data.frame(age = round(rnorm(40, 60, 8)), arm = rep(c("new", "old"), 20), site = rep(1:2, each = 20))
trial$time <- ceiling(20 * runif(40) * exp((60 - trial$age) / 30))
trial$died <- runif(40) < 0.8

km <- survfit(Surv(time, died) ~ arm, data = trial, conf.type = "log-log")
km
print(km, rmean = 12)
at <- summary(km, times = c(5, 10))
at
data.frame(arm = at$strata, time = at$time, alive = round(at$surv, 2))
summary(km)$table[, "median"]
summary(km, times = 8, data.frame = TRUE)
quantile(km, probs = c(0.25, 0.5))$quantile
median(km)
km[2]
km["arm=new"]$surv[1:3]
km$strata
head(tidy(km), 3)
plot(km, col = 1:2, mark.time = TRUE, xlab = "Months", main = "By arm")
lines(survfit(Surv(time, died) ~ 1, trial, subset = site == 1), lty = 2, conf.int = FALSE)
legend("topright", c("new", "old"), col = 1:2, lty = 1)

test <- survdiff(Surv(time, died) ~ arm + strata(site), data = trial, rho = 1)
test
1 - pchisq(test$chisq, length(test$n) - 1)

fit <- coxph(Surv(time, died) ~ age + arm, data = trial)
people <- data.frame(age = c(50, 70), arm = "new")
curves <- survfit(fit, people)
curves
summary(curves, times = 10)$surv
curves[2]$cumhaz[1:2]
plot(curves, fun = "cumhaz")
head(survfit(fit, data = trial)$surv, 3)
head(basehaz(fit, centered = FALSE), 3)
predict(fit, cbind(people, time = 10, died = TRUE), type = "survival", se.fit = TRUE)
head(predict(fit, type = "expected"), 3)
predict(fit, people, type = "terms")
