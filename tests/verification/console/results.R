library(MASS); library(leaps); library(bestglm); library(glmnet); library(car); library(boot)
m <- mtcars; fit <- lm(mpg ~ wt + hp + drat, m); logistic <- glm(vs ~ mpg + am, binomial, m)
x <- as.matrix(swiss[-1]); y <- swiss$Fertility; subsets <- regsubsets(Fertility ~ ., swiss)
# case: lm
fit
# case: summary
summary(fit)
# case: glm
summary(logistic)
# case: glm.nb
summary(glm.nb(breaks ~ tension, warpbreaks))
# case: two responses
lm(cbind(mpg, qsec) ~ wt, m)
# case: anova
anova(logistic, test = "Chisq")
# case: Anova
Anova(fit)
# case: drop1
drop1(fit, test = "F")
# case: add1
add1(fit, ~ . + qsec + am)
# case: step
step(fit)
# case: stepAIC
stepAIC(fit, trace = 0)$anova
# case: coef
coef(fit)
# case: confint
confint(logistic)
# case: vif
vif(fit)
# case: residuals
residuals(fit)
# case: predict
predict(fit, m[1:3, ], interval = "prediction")
# case: predict with errors
predict(fit, m[1:3, ], se.fit = TRUE)
# case: AIC
AIC(fit)
# case: logLik
logLik(fit)
# case: extractAIC
extractAIC(fit)
# case: regsubsets
summary(subsets)
# case: bic
summary(subsets)$bic
# case: which
summary(subsets)$which
# case: leaps
leaps(x, y, nbest = 1)
# case: bestglm
bestglm(cbind(swiss[-1], y), IC = "AIC")
# case: Subsets
bestglm(cbind(swiss[-1], y), IC = "AIC")$Subsets
# case: glmnet
glmnet(x, y, nlambda = 8)
# case: cv.glmnet
set.seed(1); cv.glmnet(x, y)
# case: lasso
coef(glmnet(x, y), s = 2)
# case: cv.glm
cv.glm(m, logistic)$delta
# case: formula
formula(fit)
# case: sample
set.seed(1); sample(100, 30)
# case: search, then summary
chosen <- step(lm(breaks ~ wool + tension, warpbreaks))
AIC(chosen)
summary(chosen)
# case: model, then summary
doubled <- lm(mpg ~ wt, m, weights = rep(2, 32))
doubled
summary(doubled)
# case: model, then path
chosen <- step(fit, trace = 0)
chosen
chosen$anova
# case: two searches
a <- step(fit)
b <- step(lm(mpg ~ wt + qsec + gear, m))
b$anova
summary(b)
summary(a)
# case: one formula, two data sets
lm(mpg ~ wt, m)
summary(lm(mpg ~ wt, m[1:20, ]))
# case: search of subsets
subsets
# case: stars without quotes
print(summary(subsets)$outmat, quote = FALSE)
# case: blank cells
print(matrix(c(1.5, NA, NA, 2.5), 2, dimnames = list(c("a", "b"), c("left", "right"))), na.print = "")
# case: share
mean(m$mpg > 19.2 | m$carb == 8)
# case: headings
cat("Small model\n"); AIC(lm(mpg ~ wt, m))
cat("Large model\n"); AIC(fit)
# case: text
AIC(fit)
cat("Chosen:", labels(terms(fit)), "\n")
# case: one name
AIC(fit)
names(which.max(vif(fit)))
# case: error
AIC(fit)
try(summary(fitt))
# case: row like a prompt
data.frame(n = c(17, 15), mpg = c(24.2, 15.4), row.names = c("<= 130", "> 130"))
# case: narrow
options(width = 45); coef(summary(fit)); options(width = 80)
# case: BIC search
step(fit, k = log(32))
# case: forward search
step(lm(mpg ~ 1, m), ~ wt + hp + qsec)
# case: fewer rows
summary(lm(mpg ~ wt + hp + drat, m[-1, ]))
# case: search on fewer rows
step(lm(mpg ~ wt + hp + drat, m[-1, ]))
# case: baseline
summary(lm(breaks ~ tension, warpbreaks))
# case: bug in add1
add1(lm(Temp ~ Wind, airquality), ~ . + Solar.R, test = "F")
# case: bug in dropterm
dropterm(fit, test = "Chisq")
# case: rows left out
options(max.print = 12); m[, 1:3]; options(max.print = 99999)
# case: whole path
coef(glmnet(x, y, nlambda = 30))
# case: no exponents
options(scipen = 100); summary(fit); options(scipen = 0)
# case: halfway
chosen <- step(lm(len ~ supp * factor(dose), ToothGrowth), k = log(60))
