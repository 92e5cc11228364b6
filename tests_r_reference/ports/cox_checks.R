library(survival)
library(car)

set.seed(2)
trial <- data.frame(karno = round(runif(60, 20, 90)), age = round(rnorm(60, 60, 8)), trt = rep(1:2, 30))
trial$celltype <- factor(rep(c("adeno", "large", "small"), 20))
trial$time <- ceiling(runif(60) * trial$karno * 3)
trial$status <- as.numeric(runif(60) < 0.8)

fit <- coxph(Surv(time, status) ~ karno + age + celltype, data = trial)
check <- cox.zph(fit)
check
print(cox.zph(fit, transform = "rank", terms = FALSE, global = FALSE), digits = 4)
cox.zph(fit, transform = log)
check$table["GLOBAL", "p"]
check$table[, "p"] < 0.05
head(check$y, 3)
check[1]
check[c("age", "celltype")]
cor(check$x, check$y[, 1])

par(mfrow = c(1, 3))
plot(check)
plot(check[1], col = "red", main = "Karnofsky score")
abline(h = coef(fit)[1], lty = 3)
plot(check, var = 2, df = 2, hr = TRUE, resid = FALSE)

scaled <- residuals(fit, type = "scaledsch")
round(colMeans(scaled), 4)
changes <- resid(fit, "dfbetas")
dim(changes)
which.max(abs(changes[, 1]))
head(resid(fit, "score", collapse = trial$trt))
vif(fit)

train <- trial[seq(1, 60, by = 2), ]
test <- trial[seq(2, 60, by = 2), ]
small <- coxph(Surv(time, status) ~ karno, data = train)
large <- coxph(Surv(time, status) ~ karno + age, data = train)
concordance(small)
concordance(small, newdata = test[1:20, ])$concordance
both <- concordance(small, large, newdata = test)
both
coef(both)
vcov(both)
test$risk <- predict(large, test)
found <- concordance(Surv(time, status) ~ risk, test, reverse = TRUE, timewt = "n/G2")
found
cat("C =", round(found$concordance, 3), "+-", round(sqrt(found$var), 3), "\n")
concordance(time ~ karno + strata(trt), data = trial, subset = age > 50)$count
logistic <- glm(status ~ karno, binomial, trial)
concordance(logistic)
