library(MASS)
options(digits = 5, warn = -1)
cars <- mtcars
first.fit <- lm(mpg ~ wt + hp, cars, weights = 1 / disp, subset = cyl > 4)
first.fit$coef
second.fit <- update(first.fit, . ~ . + qsec)
AIC(first.fit, second.fit)
-2 * logLik(first.fit)
2 * extractAIC(first.fit)

# R reads the data again at each refit.
plain <- lm(mpg ~ wt, cars)
cars$ratio <- cars$hp / cars$wt
add1(plain, ~ . + ratio, test = "F")
cars <- cars[-(1:5), ]
coef(update(plain))

coef(lm(mpg ~ wt, mtcars, weights = 1 / fitted(lm(mpg ~ hp, mtcars))^2))
coef(lm(mpg ~ wt, mtcars, subset = -which.max(cooks.distance(lm(mpg ~ wt, mtcars)))))
logistic <- glm(am ~ wt, binomial(link = probit), mtcars, na.action = na.exclude)
summary(logistic)$coefficients[, 4]
predict(logistic, data.frame(wt = 3), type = "resp", se.fit = TRUE)
with(mtcars, coef(lm(mpg ~ disp)))
degree <- 2
for (name in c("wt", "hp")) {
  described <- as.formula(paste("mpg ~ poly(", name, ", degree)"))
  print(described)
  cat(sprintf("%s: %.3f\n", name, summary(lm(described, data = mtcars))$r.sq))
}
chosen <- stepAIC(lm(mpg ~ 1, mtcars), list(upper = ~ wt + hp + qsec, lower = ~1), dir = "forward", trace = FALSE)
all.vars(formula(chosen)[-2])
summary(aov(breaks ~ wool * tension, warpbreaks))
t.test(len ~ supp, data = ToothGrowth)
shapiro.test(resid(chosen))

attach(swiss)
Education <- rev(Education)
coef(step(lm(Fertility ~ Education + Infant.Mortality), trace = 0))
head(Catholic, 3)
detach(swiss)
set.seed(3)
replicate(3, mean(sample(10, 4)))
