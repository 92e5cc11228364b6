# Checks on a fit, and less common ways to write its formula.
library(MASS)
library(glmnet)
library(leaps)
cars <- mtcars
few <- mtcars[1:12, ]
gaps <- transform(few, wt = replace(wt, 3, NA))
even <- data.frame(x = 1:20, y = rep(c(1, -1), 10))
tied <- transform(mtcars, a = wt/3 + 2 * hp, b = 1 - wt * 0.125)
some_zero <- c(0, 1, 2, 1, 1, 2, 1, 1, 3, 1, 2, 1)
flowers <- iris[1:150 %% 5 == 0, ]
breaks <- warpbreaks
provinces <- swiss
x <- as.matrix(swiss[-1]); rownames(x) <- NULL
y <- swiss$Fertility
w <- 1 + 1:47 %% 3

## other-names
f <- lm(mpg ~ wt, few); coefficients(f); resid(f); fitted.values(f); resid(glm(carb ~ wt, poisson, few), "pearson")

## influence-measures
i <- influence.measures(lm(mpg ~ wt + hp, few)); i; i$is.inf; num(i$infmat)
invisible(summary(i))  # py: show(summary(i))

## influence-of-none
invisible(summary(influence.measures(lm(y ~ x, even))))  # py: show(summary(influence_measures(lm("y ~ x", even))))

## influence-abbreviates
i <- influence.measures(lm(mpg ~ poly(wt, 2) * qsec + factor(cyl) + I(disp^2) + I(hp + 1) + log(drat), cars)); i$is.inf
invisible(summary(i))  # py: show(summary(i))
influence.measures(lm(Sepal.Length ~ ., flowers))

## influence-of-a-glm
g <- glm(carb ~ wt, poisson, few); influence.measures(g); num(covratio(g)); num(dfbeta(g), 1e-6)
g <- glm(mpg ~ wt, Gamma, few); influence.measures(g); num(covratio(g))

## influence-with-missing-and-weighted-rows
f <- lm(mpg ~ wt, gaps, na.action = na.exclude); influence.measures(f); covratio(f); dfbeta(f)
f <- lm(mpg ~ wt, few, weights = some_zero); influence.measures(f); covratio(f); dfbeta(f)
f <- lm(mpg ~ wt + hp + a, tied); num(influence.measures(f)$infmat); num(dfbeta(f))

## influence-of-a-row-that-fits-itself
f <- lm(mpg ~ wt + factor(carb), cars); num(covratio(f)); num(dfbeta(f)); influence.measures(f)

## alias
alias(lm(mpg ~ wt + hp, cars)); alias(lm(mpg ~ wt + hp + a + b + qsec, tied)); alias(mpg ~ wt + hp + a, tied)
alias(glm(am ~ wt + b, binomial, tied)); alias(lm(mpg ~ wt + hp + a, tied), partial = TRUE); alias(lm(mpg ~ wt, cars))$Complete
alias(lm(breaks ~ wool:tension, breaks)); alias(lm(mpg ~ wt + b, tied), complete = FALSE)
alias(lm(mpg ~ wt + I(wt * sqrt(2)) + I(-wt * pi), cars))

## boxcox
boxcox(mpg ~ wt, data = cars, plotit = FALSE)
f <- lm(breaks ~ wool * tension, breaks); pdf(NULL); b <- boxcox(f); num(b$x); num(b$y)  # py: f = lm("breaks ~ wool * tension", breaks); b = boxcox(f); num(b.x); num(b.y)
num(boxcox(f, c(-1, -0.01, 0, 0.015, 1), FALSE)$y); num(boxcox(f, c(1, 0, -1, 2), FALSE, TRUE)$y)
num(boxcox(f, seq(-1, 1, length.out = 120))$y); num(boxcox(f, seq(-1, 1, length.out = 120), interp = TRUE)$y)  # py: num(boxcox(f, np.linspace(-1, 1, 120)).y); num(boxcox(f, np.linspace(-1, 1, 120), interp=True).y)
num(boxcox(lm(mpg ~ wt - 1, gaps), plotit = FALSE)$y); num(boxcox(mpg ~ wt + hp + a, data = tied, plotit = FALSE)$y)
fails(boxcox(lm(am ~ wt, cars)))

## formula-of-a-frame
formula(flowers); formula(model.frame(log(mpg) ~ wt * hp, cars))
formula(cars[1]); formula(data.frame(`a b` = 1, c = 2, check.names = FALSE))  # py: show(formula(cars[["mpg"]])); show(formula(pd.DataFrame({"a b": [1], "c": [2]})))
all.vars(log(y) ~ a * poly(b, k) + a:c + .)

## terms-in-the-order-written
t <- terms(mpg ~ wt:hp + qsec + wt, keep.order = TRUE); f <- lm(t, cars); coef(f); anova(f); drop1(f); add1(f, ~ . + am + hp)
update(f, . ~ . + am); coef(update(f, data = few)); coef(step(f)); coef(lm(formula(f), cars)); colnames(model.matrix(t, cars))

## written-order-in-labels-and-a-glm
labels(terms(mpg ~ (wt + hp + am)^2 + qsec, keep.order = TRUE)); formula(terms(mpg ~ wt * hp + qsec, keep.order = TRUE, simplify = TRUE))
g <- glm(terms(breaks ~ wool:tension + wool, keep.order = TRUE), poisson, breaks); coef(g); anova(g); drop1(g)

## written-order-with-factors
f <- lm(terms(mpg ~ factor(am) * wt + factor(cyl), keep.order = TRUE), cars); anova(f); drop1(f); num(predict(f, few)); coef(step(f))
f <- lm(terms(mpg ~ factor(am):wt + wt + qsec + drat, keep.order = TRUE), cars); coef(f); drop1(f); coef(step(f))

## names-that-python-cannot-write
d9.12 <- cars$wt; class <- cars$am; lambda <- 0.5; f <- lm(mpg^lambda ~ d9.12 + as.factor(class), cars); f
my.hp <- cars$hp; coef(update(f, . ~ . + my.hp)); add1(f, ~ . + my.hp)

## indices-of-the-caller
found <- summary(regsubsets(x, y))$which
best <- found[3, -1]  # py: best = found.iloc[2, 1:]
f <- lm(y ~ x[, best]); coef(f); num(resid(f)); names(resid(f))[1:2]  # py: f = lm("y ~ x[, best]"); show(coef(f)); num(resid(f)); show([str(i + 1) for i in resid(f).index[:2]])
coef(lm(y ~ x[, found[2, -1]]))
best <- found[2, -1, drop = FALSE]  # py: best = found.iloc[[1], 1:]
coef(lm(Fertility ~ x[, best], provinces))
slopes <- coef(lm(mpg ~ wt + hp, cars)); f <- lm(mpg ~ I(wt * slopes["wt"]), cars); coef(f); predict(f, few)
coef(lm(cars$mpg ~ cars$wt)); coef(lm(cars[, 1] ~ cars[, 2]))

## exact-with-the-data-again
f <- glmnet(x, y); coef(f, s = 0.37, exact = TRUE, x = x, y = y); num(predict(f, x, s = 0.37, exact = TRUE, x = x, y = y))
f <- glmnet(x, y, weights = w, penalty.factor = c(1, 2, 0, 1, 1), lower.limits = -0.5)
num(as.matrix(coef(f, s = 0.37, exact = TRUE, x = x, y = y, weights = w, penalty.factor = c(1, 2, 0, 1, 1), lower.limits = -0.5)))  # py: num(coef(f, s=0.37, exact=True, x=x, y=y, weights=w, penalty_factor=[1, 2, 0, 1, 1], lower_limits=-0.5))
set.seed(1); cv <- cv.glmnet(x, y); coef(cv, s = 0.37, exact = TRUE, x = x, y = y)
