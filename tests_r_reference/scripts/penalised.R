# glmnet and cv.glmnet. test_ncvreg.py takes its data from here too.
library(glmnet)
crime_x <- as.matrix(MASS::UScrime[-16]); crime_y <- log(MASS::UScrime$y)
pima_x <- as.matrix(MASS::Pima.tr[1:7]); pima_y <- MASS::Pima.tr$type
quakes_x <- as.matrix(quakes[1:4]); quakes_y <- quakes$stations
births <- transform(MASS::birthwt[-10], race = factor(race))
school <- MASS::quine
set.seed(11)
wide_x <- matrix(round(rnorm(40 * 120), 2), 40) + round(rnorm(40), 1)
wide_y <- round(drop(wide_x[, 1:4] %*% c(2, -1.5, 1, -1)) + rnorm(40), 2)
wide_class <- rbinom(40, 1, plogis(wide_y)); wide_count <- rpois(40, exp(1 + wide_y / 5))
crime_w <- round(runif(47, 0.2, 3), 1); crime_o <- round(rnorm(47, 0, 0.2), 2)
pima_w <- sample(1:4, 200, TRUE); pima_o <- round(rnorm(200, 0, 0.5), 1)
quakes_o <- round(runif(1000, -0.3, 0.3), 1)
counts <- cbind(no = rpois(47, 4) + 1, yes = rpois(47, exp(crime_y - 5.5)))
flat_x <- cbind(crime_x[, 1:5], flat = 3, copy = crime_x[, 3])
new_crime <- unname(crime_x[c(3, 9, 27), ]); new_pima <- unname(pima_x[1:4, ]); new_quakes <- unname(quakes_x[1:3, ])
five <- rep_len(1:5, 47); factors <- c(0, 2, 0.5, rep(1, 12))
path <- function(f) { num(f$lambda); num(f$df); num(f$dev.ratio, 1e-7); num(f$nulldev); num(coef(f), 1e-6); num(f$npasses) }
curve <- function(cv) { num(cv$lambda); num(cv$cvm, 1e-6); num(cv$cvsd, 1e-6); num(cv$nzero); num(c(cv$lambda.min, cv$lambda.1se)) }

## lasso-printed
glmnet(crime_x, crime_y)
## binomial-printed
glmnet(pima_x, pima_y, family = "binomial", nlambda = 20)
## poisson-printed
glmnet(quakes_x, quakes_y, family = "poisson", alpha = 0.5, nlambda = 15)
## default-threshold-gives-the-same-digits
path(glmnet(crime_x, crime_y, nlambda = 25))
## tight-threshold
num(coef(glmnet(crime_x, crime_y, nlambda = 12, control = list(thresh = 1e-20, maxit = 1e7))), 1e-6)
## ridge
path(glmnet(crime_x, crime_y, alpha = 0, nlambda = 12))
## elastic-net-unstandardised
path(glmnet(crime_x, crime_y, alpha = 0.3, standardize = FALSE, nlambda = 12))
## no-intercept
path(glmnet(crime_x, crime_y, intercept = FALSE, nlambda = 12))
path(glmnet(pima_x, pima_y, "binomial", intercept = FALSE, nlambda = 8))
## weights-and-offset
path(glmnet(crime_x, crime_y, weights = crime_w, offset = crime_o, nlambda = 12))
## penalty-factors-and-exclusion
path(glmnet(crime_x, crime_y, penalty.factor = factors, exclude = c(4, 13), nlambda = 12))
## limits
path(glmnet(crime_x, crime_y, lower.limits = 0, upper.limits = 0.01, nlambda = 12))
## dfmax
path(glmnet(crime_x, crime_y, control = list(dfmax = 5), nlambda = 40))
## own-lambdas-in-any-order
path(glmnet(crime_x, crime_y, lambda = c(0.01, 0.2, 0, 0.05)))
## barely-entering-column
path(glmnet(crime_x, crime_y, lambda = c(0.2662, 0.05)))
## ratio
path(glmnet(crime_x, crime_y, lambda.min.ratio = 0.1, nlambda = 6))
## constant-and-copied-columns
f <- glmnet(flat_x, crime_y, alpha = 0.9, nlambda = 8); path(f)
## binomial-weights-and-offset
path(glmnet(pima_x, pima_y, "binomial", weights = pima_w, offset = pima_o, alpha = 0.7, nlambda = 12))
## binomial-counts
path(glmnet(crime_x, counts, "binomial", nlambda = 10))
## poisson-offset
path(glmnet(quakes_x, quakes_y, "poisson", offset = quakes_o, nlambda = 15))
## wide-gaussian
f <- glmnet(wide_x, wide_y, nlambda = 10); path(f)
## wide-elastic-net
f <- glmnet(wide_x, wide_y, alpha = 0.4, type.gaussian = "naive", nlambda = 6); path(f)
## wide-binomial
f <- glmnet(wide_x, wide_class, "binomial", nlambda = 8); path(f)
## wide-poisson
f <- glmnet(wide_x, wide_count, "poisson", nlambda = 8); path(f)
## wide-early-stop
glmnet(wide_x, wide_y, lambda.min.ratio = 1e-5, nlambda = 40)
## too-few-passes
# only R warns: from glmnet C++ code
# warns: convergence for lambda
num(glmnet(crime_x, crime_y, control = list(maxit = 100))$lambda)
## coefficients-printed
f <- glmnet(crime_x, crime_y); coef(f, s = 0.05); coef(f, s = c(0.1, 0.013)); coef(f, s = 10)
## whole-path-printed
coef(glmnet(quakes_x, quakes_y, "poisson", nlambda = 5))
## predictions
f <- glmnet(crime_x, crime_y); num(predict(f, new_crime, s = c(0.07, 0.001, 0)), 1e-7); predict(f, s = 0.05, type = "nonzero")
## exact-coefficients
f <- glmnet(crime_x, crime_y, lambda = c(0.3, 0.1, 0.01))
num(coef(f, s = 0.05, exact = TRUE, x = crime_x, y = crime_y), 1e-6)  # py: num(coef(f, s=0.05, exact=True))
## binomial-predictions
f <- glmnet(pima_x, pima_y, "binomial")
num(predict(f, new_pima, s = 0.02), 1e-7); num(predict(f, new_pima, s = 0.02, type = "response"), 1e-7)
as.vector(predict(f, new_pima, s = 0.02, type = "class"))  # py: show(list(predict(f, new_pima, s=0.02, type="class").iloc[:, 0]))
## predictions-with-offset
f <- glmnet(quakes_x, quakes_y, "poisson", offset = quakes_o)
num(predict(f, new_quakes, s = 1, type = "response", newoffset = c(0, 1, -1)), 1e-7); fails(predict(f, new_quakes, s = 1))
## formula-with-factors
coef(glmnet(model.matrix(low ~ ., births)[, -1], births$low, "binomial"), s = 0.03)  # py: show(coef(glmnet("low ~ .", births, "binomial"), s=0.03))
## cv-printed
set.seed(3); cv <- cv.glmnet(crime_x, crime_y); cv; coef(cv); coef(cv, s = "lambda.min")
## cv-curve
set.seed(4); curve(cv.glmnet(crime_x, crime_y, nfolds = 7, nlambda = 20)); runif(1)
## cv-mae-with-weights
curve(cv.glmnet(crime_x, crime_y, weights = crime_w, offset = crime_o, foldid = five, type.measure = "mae", nlambda = 20))
## cv-own-lambdas
curve(cv.glmnet(crime_x, crime_y, lambda = c(0.2, 0.05, 0.01, 0.001), foldid = five, alpha = 0.5))
## cv-ungrouped-and-by-fraction
curve(cv.glmnet(crime_x, crime_y, foldid = five, grouped = FALSE, nlambda = 12))
curve(cv.glmnet(crime_x, crime_y, foldid = five, alignment = "fraction", nlambda = 12, lambda.min.ratio = 0.05))
## cv-leave-one-out
curve(cv.glmnet(crime_x, crime_y, nfolds = 47, nlambda = 12))
## cv-binomial-measures
for (m in c("deviance", "class", "auc", "mse", "mae")) { set.seed(5); cv <- cv.glmnet(pima_x, pima_y, family = "binomial", type.measure = m, nlambda = 20); curve(cv); print(cv$index) }
## cv-binomial-printed
set.seed(6); cv.glmnet(pima_x, pima_y, family = "binomial", type.measure = "auc", nfolds = 5)
## cv-binomial-weights
set.seed(7); curve(cv.glmnet(pima_x, pima_y, weights = pima_w, family = "binomial", nlambda = 15))
## cv-binomial-counts
curve(cv.glmnet(crime_x, counts, family = "binomial", foldid = five, nlambda = 12))
## cv-poisson
set.seed(8); cv <- cv.glmnet(quakes_x, quakes_y, family = "poisson", offset = quakes_o, nlambda = 20); cv; curve(cv)
## cv-wide
set.seed(9); cv <- cv.glmnet(wide_x, wide_y, nfolds = 5, nlambda = 30); curve(cv); num(predict(cv, wide_x), 1e-6)
## cv-wide-binomial
set.seed(10); curve(cv.glmnet(wide_x, wide_class, family = "binomial", nfolds = 4, nlambda = 20))
## cv-kept
cv <- cv.glmnet(crime_x, crime_y, foldid = five, keep = TRUE, nlambda = 4); num(cv$fit.preval, 1e-6); num(cv$foldid)
## cv-repeats
set.seed(12); a <- cv.glmnet(crime_x, crime_y, nlambda = 12); b <- cv.glmnet(crime_x, crime_y, nlambda = 12)  # py: set_seed(12); cv = cv_glmnet(crime_x, crime_y, nlambda=12, repeats=2)
num((a$cvm + b$cvm) / 2, 1e-6); num(sqrt((a$cvsd^2 + b$cvsd^2) / 2), 1e-6)  # py: num(cv.cvm); num(cv.cvsd)
## refit
kept <- which(coef(glmnet(crime_x, crime_y), s = 0.06)[-1] != 0)  # py: f = glmnet(crime_x, crime_y)
colnames(crime_x)[kept]; num(coef(lm(crime_y ~ crime_x[, kept])))  # py: show(selected(f, 0.06)); num(coef(refit(f, 0.06)))
## refit-of-counts
kept <- which(coef(glmnet(crime_x, counts, "binomial"), s = 0.03)[-1] != 0)  # py: f = glmnet(crime_x, counts, "binomial")
num(coef(glm(counts[, 2:1] ~ crime_x[, kept], binomial)))  # py: num(coef(refit(f, 0.03)))
## refit-in-the-formulas-terms
x <- model.matrix(Days ~ ., school)[, -1]; colnames(x)[coef(glmnet(x, school$Days, "poisson"), s = 4)[-1] != 0]  # py: f = glmnet("Days ~ .", school, "poisson"); show(selected(f, 4))
coef(glm(Days ~ Eth, poisson, school))  # py: show(coef(refit(f, 4)))
## errors
fails(glmnet(crime_x, crime_w, "binomial")); fails(glmnet(crime_x, crime_o, "poisson")); fails(glmnet(crime_x, pima_y))
fails(glmnet(crime_x, crime_y, lambda = -1)); fails(cv.glmnet(crime_x, crime_y, nfolds = 2))
## interpolation-on-a-wide-grid
num(coef(glmnet(crime_x, crime_y, lambda = c(1e10, 1e5, 30, 11, 7, 0.01)), s = 9.286955), 1e-10)  # py: num(coef(glmnet(crime_x, crime_y, lambda_=[1e10, 1e5, 30, 11, 7, 0.01]), s=9.286955), 1e-10)
