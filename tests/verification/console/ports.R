m <- mtcars
f <- lm(mpg ~ wt + qsec + hp + drat, m)
x <- as.matrix(m[-1])
suppressMessages({ library(bestglm); library(glmnet) })
# case: start and choice
summary(f)
summary(step(f, trace = 0))
# case: start and coefficients
summary(f)
coef(step(f, trace = 0))
# case: bound and choice
f
step(lm(mpg ~ 1, m), formula(f), k = 10, trace = 0)
# case: trace and choice
chosen <- step(f)
coef(chosen)
nrow(m)
# case: bestglm
bestglm(m[c(2:6, 1)])
# case: three outputs
coef(lm(mpg ~ wt, m))
AIC(lm(mpg ~ hp, m))
coef(lm(mpg ~ qsec, m))
# case: one fit
coef(f)
nrow(m)
AIC(f)
exp(coef(f))
# case: missing
head(airquality)
# case: named table
table(cylinders = m$cyl, am = m$am)
# case: table
table(m$cyl, m$gear)
# case: counts
table(cyl = m$cyl)
# case: names
names(m)[2:3]
# case: column
head(m$wt)
# case: quantiles
quantile(m$wt, c(0.025, 0.5, 1))
# case: sparse
round(coef(glmnet(x, m$mpg), s = 1), 2)
# case: skipped
str(m[1:2])
cat("next\n")
cor(m[1:3])
anova(lm(mpg ~ wt, m))
# case: ties
d <- data.frame(a = rep(c(1, 1, -1, -1), 2), b = c(1, -1), c = rep(c(1, -1), each = 4), y = c(3.1, 1, 1, -1.3, 2.2, 0.3, 0.3, -2))
s <- step(lm(y ~ a + b + c, d), test = "F")
# case: markup
cat("<script>alert(1)</script> & 1.25\n")
# case: end
