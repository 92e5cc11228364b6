fit <- lm(mpg ~ wt + hp, mtcars)
logistic <- glm(am ~ wt + hp, binomial, mtcars)
gappy <- lm(Ozone ~ factor(Month) + offset(Wind), airquality, weights = Temp)
names(fit)
names(logistic)
names(gappy)
names(summary(fit))
names(summary(gappy))
names(summary(glm(Ozone ~ Wind, poisson, airquality)))
names(step(fit, trace = 0))
names(step(lm(mpg ~ wt + hp + drat, mtcars), trace = 0))
names(step(logistic, trace = 0))
head(influence(fit)$sigma, 3)
each <- lm.influence(logistic)
head(cbind(each$hat, each$coef, each$sigma, each$wt.res), 3)

suppressMessages(library(car))
vif(lm(mpg ~ wt + factor(cyl), mtcars))
outlierTest(fit)
outlierTest(logistic)
outlierTest(glm(mpg ~ wt, Gamma, mtcars))
outlierTest(lm(Ozone ~ Wind + Temp, airquality))
outlierTest(lm(Ozone ~ Wind + Temp, airquality), cutoff = Inf, n.max = 4)
outlierTest(lm(mpg ~ wt, mtcars[5:10, ]))
ncvTest(fit)
ncvTest(lm(Ozone ~ Wind + Temp, airquality))
lmtest::bptest(fit)
lmtest::bptest(lm(mpg ~ factor(cyl), mtcars), studentize = FALSE)
lmtest::bptest(fit)$p.value > 0.05

suppressMessages(library(faraway))
vif(lm(mpg ~ wt + factor(cyl), mtcars))
vif(logistic)
vif(lm(mpg ~ wt + hp, mtcars, weights = qsec))
vif(lm(mpg ~ wt + hp - 1, mtcars))
vif(mtcars[1:3])
ilogit(c(a = 0.5))

library(bestglm)
best <- bestglm(mtcars[c(2, 4, 6, 1)])
names(best)
best$BestModel
bestglm(mtcars[c(2, 4, 6, 1)], intercept = FALSE)$BestModel
bestglm(mtcars[c(4, 6, 9)], family = binomial)$BestModel

library(glmnet)
chosen <- coef(glmnet(as.matrix(mtcars[2:5]), mtcars$mpg), s = 2)
round(chosen, 2)
exp(chosen)
chosen[-1, , drop = FALSE]
head(chosen, 2)
t(chosen)
cbind(a = 1:5, chosen)
data.frame(name = chosen@Dimnames[[1]][chosen@i + 1], value = chosen@x)

library(MuMIn)
ranked <- dredge(lm(mpg ~ wt + qsec + drat, mtcars, na.action = na.fail))
ranked$weight
ranked$weight[1] / ranked$weight[2]
cumsum(ranked$weight)
other <- lm(mpg ~ wt + qsec, mtcars)
round(Weights(AICc(fit, other)), 2)

searched <- step(lm(mpg ~ ., mtcars), trace = 0)
searched$call$formula
formula(searched)[[3]]
as.character(fit$terms[[2]])
deparse(formula(searched)[[3]])
attributes(terms(fit))$term.labels
attr(model.matrix(gappy), "assign")
family(logistic)$link
round(logLik(logistic), 1)
summary(fit, corr = TRUE)$corr
printCoefmat(coef(summary(logistic)), digits = 3)
printCoefmat(coef(summary(fit)))
head(MASS::stdres(fit), 2)
head(MASS::studres(gappy), 2)
errors <- resid(fit)
coef(lm(tail(errors, -1) ~ head(errors, 31)))
lmtest::dwtest(fit)
lmtest::dwtest(searched, alternative = "two.sided")
lmtest::dwtest(lm(Ozone ~ Wind, airquality), alternative = "less")
lmtest::dwtest(lm(Employed ~ 1, longley))
x <- as.matrix(mtcars[2:5])
ridge <- glmnet(x, mtcars$mpg, alpha = 0)
predict(ridge, s = 0.1, newx = x[1:2, ], exact = TRUE, x = x, y = mtcars$mpg)
sumary(lm(mpg ~ hp, mtcars))
sumary(lm(qsec ~ drat, mtcars[-9, ]))
sumary(lm(Wind ~ Day, airquality))
round(anova(fit), 2)
round(drop1(fit), 1)
