# regsubsets and leaps. For a bug of R's, R's side is a refit or brute force.
library(leaps)
m <- mtcars
m$w0 <- rep(0:1, c(8, 24))
m$dup <- 2 * m$wt
kept <- m[m$w0 > 0, ]
X <- as.matrix(mtcars[-1])
four <- X[, c("wt", "hp", "qsec", "drat")]
bare <- unname(four)
y <- mtcars$mpg
w <- mtcars$carb
crime <- MASS::UScrime
boston <- MASS::Boston[seq(1, 506, 4), ]
cars <- MASS::Cars93[c("Price", "Type", "MPG.city", "AirBags", "Horsepower", "Origin", "Weight", "Luggage.room")]
vans <- cars
cars$Type <- factor(ifelse(cars$Type == "Van", NA, as.character(cars$Type)))
fresh <- cars[c(2, 30, 57, 77), ]
judges <- USJudgeRatings
savings <- LifeCycleSavings
states <- data.frame(state.x77, check.names = FALSE)
set.seed(5)
wide <- matrix(round(rnorm(12 * 30), 3), 12)
wide_y <- round(wide[, 20] - 2 * wide[, 7] + rnorm(12)/3, 3)
many <- matrix(round(rnorm(60 * 24), 2), 60)
many_y <- round(rnorm(60), 3)
criteria <- function(s) for (v in s[c("rsq", "rss", "adjr2", "cp", "bic")]) num(v)
best_rss <- function(x, y, sizes, ...) sapply(sizes, function(k) min(combn(ncol(x), k, function(j) deviance(lm(y ~ x[, j], ...)))))

## print-search-and-summary
r <- regsubsets(sr ~ ., data = savings); r; summary(r)

## every-size
s <- summary(regsubsets(log(y) ~ ., data = crime, nvmax = 15)); s; criteria(s); which.min(s$bic); which.max(s$adjr2)

## default-size-limit
s <- summary(regsubsets(medv ~ ., data = boston)); s$which; s$cp; s$rsq

## several-best
s <- summary(regsubsets(RTEN ~ ., data = judges, nbest = 11, nvmax = 3)); s$outmat; criteria(s)

## more-best-than-there-are
summary(regsubsets(four, y, nbest = 12))

## pure-noise
s <- summary(regsubsets(many, many_y, nbest = 2, nvmax = 24)); s$outmat; criteria(s)

## columns-not-terms
summary(regsubsets(mpg ~ wt + factor(cyl) + wt:hp, data = m, nbest = 2, nvmax = 2))

## factors-and-missing-rows
r <- regsubsets(log(Price) ~ ., data = cars, nvmax = 6); summary(r); coef(r, 6); r$nn

## unused-level-is-a-dependent-column
# warns: regsubsets differs from R's
s <- summary(regsubsets(log(Price) ~ Luggage.room + Weight + Type, data = vans, nvmax = 4)); s$which; num(s$bic)

## transforms-and-backquotes
r <- regsubsets(`Life Exp` ~ poly(Income, 2) + `HS Grad` * Murder + log(Area), data = states); summary(r)$outmat; coef(r, 3)

## unnamed-columns
summary(regsubsets(bare, y, nvmax = 2))

## summary-arguments
r <- regsubsets(four, y, nbest = 2); summary(r, all.best = FALSE)$outmat; summary(r, matrix.logical = TRUE); summary(r, matrix = FALSE); criteria(summary(r, df = 20))

## coefficients-and-covariances
r <- regsubsets(sr ~ ., data = savings, nbest = 2); coef(r, 1:3); coef(r, 4, vcov = TRUE); vcov(r, 5); vcov(r, c(2, 7)); fails(coef(r, 8))

## weights
r <- regsubsets(X, y, weights = w); s <- summary(r); s$which; criteria(s); coef(r, 4); vcov(r, 4)

## subset
summary(regsubsets(medv ~ ., data = boston, subset = chas == 0 | rm > 6, nvmax = 4))$outmat

## forced-in
for (forced in list("qsec", c(4, 2), c("am", "cyl", "vs"))) { r <- regsubsets(X, y, force.in = forced, nvmax = 5); s <- summary(r); print(s$which); criteria(s); print(coef(r, 2)) }

## forced-by-logicals
summary(regsubsets(four, y, force.in = c(TRUE, FALSE, FALSE, TRUE)))$outmat; fails(regsubsets(four, y, force.in = 1, force.out = 1))

## forced-out
# warns: regsubsets differs from R's
r <- regsubsets(X, y, force.in = "hp", force.out = c("wt", "cyl"), nvmax = 10); s <- summary(r); s$which; num(s$bic); coef(r, 3)

## without-intercept
r <- regsubsets(X, y, intercept = FALSE, nbest = 2, nvmax = 4); s <- summary(r); s$which; criteria(s); coef(r, 5); vcov(r, 5)

## forward
r <- regsubsets(log(y) ~ ., data = crime, nvmax = 15, method = "forward"); summary(r); criteria(summary(r)); coef(r, 6)

## backward
r <- regsubsets(medv ~ ., data = boston, nvmax = 13, method = "backward"); summary(r); criteria(summary(r)); coef(r, 6)

## forward-several-best
s <- summary(regsubsets(RTEN ~ ., data = judges, nbest = 3, nvmax = 11, method = "forward")); s$outmat; criteria(s)

## backward-several-best
s <- summary(regsubsets(log(y) ~ ., data = crime, nbest = 3, nvmax = 15, method = "backward")); s$outmat; criteria(s)

## leading-columns-beat-the-path
summary(regsubsets(X, y, method = "backward", nbest = 2))$outmat; summary(regsubsets(X, y, method = "backward", nested = FALSE))$rss
summary(regsubsets(X, y, method = "backward", nbest = 2, nested = TRUE))$rss

## greedy-with-forced-columns
for (method in c("forward", "backward")) print(summary(regsubsets(X, y, method = method, force.in = c(3, 9), nbest = 2))$outmat)

## forward-with-more-columns-than-rows
# warns: regsubsets differs from R's
s <- summary(regsubsets(wide, wide_y, method = "forward", nvmax = 6)); s$which; num(s$rss); num(s$bic)

## seqrep-is-printed-in-quotes
# warns: regsubsets differs from R's
regsubsets(four, y, method = "seqrep")

## huge-constant-column-is-kept
s <- summary(regsubsets(mpg ~ wt + I(1e9 + qsec) + am, data = m)); s$which; num(s$rss, 1e-6)

## dependent-column-last
# warns: regsubsets differs from R's
regsubsets(mpg ~ wt + hp + dup, data = m)

## dependent-column-is-listed-last
# warns: regsubsets differs from R's
regsubsets(mpg ~ wt + dup + hp + qsec, data = m, nvmax = 3)

## dependent-columns
# warns: regsubsets differs from R's
# warns: 1 linear dependencies
cat("Reordering variables and trying again:\n"); r <- regsubsets(mpg ~ wt + hp + qsec + drat + am, m, nvmax = 3)  # py: r = regsubsets("mpg ~ wt + hp + dup + qsec + drat + am", m, nvmax=3)
coef(r, 3); criteria(summary(r))

## cp-with-forced-out
# warns: regsubsets differs from R's
num(deviance(lm(mpg ~ wt, m))/sigma(lm(y ~ X))^2 - 32 + 4)  # py: num(summary(regsubsets(X, y, nvmax=1, force_out=["qsec", "am", "hp"])).cp)

## forced-table
# warns: regsubsets differs from R's
names <- c("qsec", "hp", "drat", "wt"); cbind(`Forced in` = setNames(names == "qsec", names), `Forced out` = names == "wt")  # py: __builtins__["print"](*repr(regsubsets(four, y, force_in="qsec", force_out="wt", intercept=False)).split("\n")[2:-2], sep="\n")

## seqrep
# warns: regsubsets differs from R's
num(best_rss(X, y, 1:2))  # py: num(summary(regsubsets(X, y, method="seqrep", nvmax=2)).rss)

## offset
# warns: regsubsets differs from R's
f <- lm(mpg ~ wt + hp + offset(qsec), m); num(deviance(f)); num(predict(f, kept))  # py: r = regsubsets("mpg ~ wt + hp + offset(qsec)", m); num(summary(r).rss[2]); num(predict(r, kept, 2))

## formula-without-intercept
# warns: regsubsets differs from R's
summary(regsubsets(four, y, intercept = FALSE))$which  # py: print(summary(regsubsets("mpg ~ wt + hp + qsec + drat - 1", m)).which)

## weighted-r2-without-intercept
# warns: regsubsets differs from R's
num(summary(lm(y ~ four - 1, weights = w))$r.squared)  # py: num(summary(regsubsets(four, y, intercept=False, weights=w)).rsq[4])

## zero-weights
# warns: regsubsets differs from R's
r <- regsubsets(mpg ~ wt + hp + qsec, kept)  # py: r = regsubsets("mpg ~ wt + hp + qsec", m, weights="w0")
criteria(summary(r)); vcov(r, 2)

## leaps-df
# warns: R's leaps ignores
num(summary(regsubsets(four, y), df = 99)$cp)  # py: num(leaps(four, y, nbest=1, df=100).Cp)

## where-r-crashes
num(deviance(lm(mpg ~ wt, m)))  # py: num(summary(regsubsets("mpg ~ wt", m)).rss)
num(best_rss(four, y, 1:4, weights = w))  # py: num(summary(regsubsets("mpg ~ wt + hp + qsec + drat", m, weights="carb")).rss)
num(deviance(lm(Price ~ Luggage.room + Weight, cars, weights = Horsepower)))  # py: num(summary(regsubsets("Price ~ Luggage.room + Weight", cars, weights=cars.Horsepower, nested=True)).rss[2])

## predict-by-hand
r <- regsubsets(log(Price) ~ . - Luggage.room, na.omit(cars)); b <- coef(r, 4); drop(model.matrix(~ . - Luggage.room, replace(fresh, "Luggage.room", 0))[, names(b)] %*% b)  # py: print(predict(regsubsets("log(Price) ~ . - Luggage.room", cars), fresh, 4))

## model-as-lm
coef(summary(lm(Price ~ Horsepower + Origin, na.omit(cars))))  # py: print(coef(summary(as_lm(regsubsets("Price ~ Horsepower + Origin + Luggage.room", cars), 2))))
anova(lm(y ~ wt + qsec, data.frame(y, four), weights = w))  # py: print(anova(as_lm(regsubsets(four, y, weights=w), 2)))

## leaps-criteria
for (method in c("Cp", "adjr2", "r2")) print(leaps(four, y, method = method, nbest = 3))

## leaps-defaults
leaps(X, y)

## leaps-names-and-weights
leaps(four, y, wt = w, nbest = 1, names = c("a", "b", "c", "d")); leaps(four, y, nbest = 1, strictly.compatible = FALSE)

## leaps-without-intercept
leaps(four, y, int = FALSE, nbest = 2); leaps(four, y, int = FALSE, nbest = 1, method = "adjr2")$adjr2

## leaps-labels-and-limits
leaps(many, many_y, nbest = 1)$label; fails(leaps(wide, wide_y))
