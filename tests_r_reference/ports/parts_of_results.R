library(MASS)
library(MuMIn)
library(broom)
library(survival)
library(leaps)
library(glmnet)
if (!require(MASS)) {}
library(magrittr)

# Histograms
hist(mtcars$mpg, plot = FALSE)
h <- hist(mtcars$wt, breaks = c(5.5, 1, 3.44, 2), right = FALSE, plot = FALSE)
h$counts
h$density
h$equidist
for (rule in c("FD", "scott", "Sturges")) print(hist(airquality$Ozone, rule, plot = FALSE)$counts)
hist(seq(0, 1, 0.1), 10, plot = FALSE)$counts
hist(c(7, 7), plot = FALSE)$breaks
pretty(c(-0.013, 0.2))
pretty(1234)
pretty(mtcars$disp, n = 10)
nclass.FD(c(rep(1, 30), 2, 5))

# Rows that are lists
g <- expand.grid(a = 0:1, b = 0:1)
stat <- NULL
for (i in 1:3) stat <- rbind(stat, c(1, g[i, ], 2.5))
stat
stat[, 2]
stat[2, ]
stat[[3, 3]]
which.max(stat[, 2])
dim(stat)
colnames(stat) <- c("one", "a", "b", "score")
stat[2:3, c("a", "score")]
unlist(stat[, "b"])
both <- do.call(rbind, list(u = list(n = 1, w = "a"), v = list(n = 2:3, w = "b")))
both
rownames(both)
cbind(both, z = 1:2)
colnames(matrix(1:4, 2), do.NULL = FALSE, prefix = "x.")

# Levels that do nothing
d <- data.frame(g = c("a", "b", "a", "b"), y = c(1, 3, 2, 5))
levels(d$g) <- c("x", "y")
coef(lm(y ~ g, data = d))
d$g <- factor(d$g)
levels(d$g)

# Counts with fractions
x <- as.matrix(mtcars[, -1])
set.seed(1)
cv <- cv.glmnet(x, mtcars$mpg, nfolds = sqrt(nrow(mtcars)), nlambda = 8.7)
cv$lambda.min
search <- regsubsets(mpg ~ wt + hp + qsec + drat, mtcars, nvmax = 2.6)
coef(search, 2.6)
replicate(2.6, 1)
format(pi, digits = 2.6, nsmall = 2.6, width = 6.6)
logistic <- glm(am ~ wt + drat, binomial, mtcars)
boot::cv.glm(mtcars, glm(mpg ~ wt, data = mtcars), K = 3.6)$delta

# What R gives as NULL
fit <- lm(mpg ~ wt + drat, mtcars)
fit$r.squared
summary(logistic)$r.squared
search$cp
summary(search)$aic
cv$beta
resid(search)
deviance(cv)
deviance(cv$glmnet.fit)
ordinal <- polr(factor(gear) ~ drat, mtcars)
resid(ordinal)
is.null(ordinal$aic)

# aov of a fit
aov(fit)
weighted <- lm(mpg ~ wt, mtcars, weights = hp, subset = cyl > 4)
summary(aov(weighted))
aov(logistic)

# dredge
full <- lm(mpg ~ wt + hp + qsec, data = mtcars, na.action = na.fail)
allowed <- abs(cor(mtcars[, c("wt", "hp", "qsec")])) < 0.7
allowed[!lower.tri(allowed)] <- NA
dredge(full, subset = allowed)
ranked <- dredge(full, extra = c("R^2", F = function(x) summary(x)$fstatistic[[1]]))
subset(ranked, !nested(.) & delta < 30)
subset(ranked, !nested(ranked))
nested(ranked)
best <- get.models(ranked, delta < 2)
names(best)
sapply(best, deviance)
lapply(best[1:2], coef)

# broom
small <- lm(mpg ~ wt, mtcars)
tidy(anova(fit))
tidy(anova(small, fit))
tidy(anova(logistic))
tidy(anova(glm(am ~ wt, binomial, mtcars), logistic, test = "Rao"))
tidy(drop1(fit, test = "F"))
tidy(drop1(logistic, test = "Rao"))
tidy(add1(small, ~ . + hp))
tidy(dropterm(fit, test = "F"))
tidy(car::Anova(fit))
tidy(car::Anova(logistic))
tidy(anova(coxph(Surv(mpg, am) ~ wt, mtcars), coxph(Surv(mpg, am) ~ wt + drat, mtcars)))
tidy(t.test(mtcars$mpg))
tidy(t.test(mpg ~ am, mtcars))
tidy(var.test(mpg ~ am, mtcars))
tidy(cor.test(mtcars$mpg, mtcars$wt))
tidy(chisq.test(table(mtcars$am, mtcars$vs)))
glance(shapiro.test(mtcars$mpg))
tidy(lmtest::bptest(fit))
tidy(lmtest::dwtest(fit))
tidy(search)
tidy(summary(fit), conf.int = TRUE)
glance(summary(fit))
tidy(glmnet(x[, 4:5], mtcars$mpg, nlambda = 4))
tidy(cv)
tidy(anova(lm(mpg ~ wt + hp + qsec + drat + disp + cyl + gear + carb + am + vs + I(wt^2) + I(hp^2) + I(qsec^2) + log(disp), mtcars), small))$term
glance(cv)

# A piped value is called "."
mtcars$am %>% table

# A list in place of a frame, and options that are for LaTeX
with(list(x = d), {
  x$y <- 2 * x$y
  x
})
knitr::kable(d, booktabs = TRUE, linesep = "")

# A part of a model matrix keeps the rows' numbers as names
head(model.matrix(y ~ g + I(y^2), data.frame(g = c("a", "b", "a"), y = 1:3))[, -1], 2)

# Large counts
set.seed(2)
rpois(40, c(3, 10, 12.5, 400, 0))
rbinom(40, c(10, 100, 5000), c(0.3, 0.9, 0.5, 0.02))
sum(rpois(3000, 11))
sum(rbinom(3000, 70, 0.45))
runif(1)
