# glmnet and cv.glmnet with family = "cox". R gives notice of a change of default unless cox.ties is given.
library(glmnet); library(survival)
patients <- na.omit(lung[, c("time", "status", "age", "sex", "ph.ecog", "ph.karno", "wt.loss")])
lung_x <- as.matrix(patients[3:7])
set.seed(21)
x <- matrix(round(rnorm(60 * 4), 2), 60, dimnames = list(NULL, c("a", "b", "c", "d"))) + round(rnorm(60), 1)
time <- round(rexp(60) * exp(x[, 1] - x[, 2] / 2), 4) + 0.001; status <- rbinom(60, 1, 0.7)
tied <- ceiling(time * 3); start <- floor(tied * runif(60)); group <- rep(c("u", "v", "w"), 20)
w <- round(runif(60, 0.5, 2), 1); some <- rbinom(60, 3, 0.6); o <- round(runif(60), 1)
named <- cbind(status = status + 1, time = time); new_x <- unname(x[1:3, ]); four <- rep_len(1:4, 60)
wide_x <- cbind(unname(x), matrix(round(rnorm(60 * 66), 1), 60))
frame <- data.frame(x, time, status)
path <- function(f) { num(f$lambda); num(f$df); num(f$dev.ratio, 1e-7); num(f$nulldev); num(coef(f), 1e-6); num(f$npasses) }
curve <- function(cv) { num(cv$lambda); num(cv$cvm, 1e-6); num(cv$cvsd, 1e-6); num(cv$nzero); num(c(cv$lambda.min, cv$lambda.1se)) }

## printed-with-its-early-end
y <- Surv(time, status); glmnet(x, y, family = "cox", nlambda = 30)
# only R warns: Starting in glmnet
## columns-far-from-zero-stop-where-r-stops
y <- Surv(patients$time, patients$status)
path(glmnet(lung_x, y, "cox", nlambda = 10, cox.ties = "breslow"))
## breslow-and-efron-ties
path(glmnet(x, Surv(tied, status), "cox", nlambda = 10, cox.ties = "breslow"))
path(glmnet(x, Surv(tied, status), "cox", nlambda = 10, cox.ties = "efron"))
## weights-and-offset
path(glmnet(x, Surv(tied, status), "cox", weights = w, offset = o, nlambda = 10, cox.ties = "breslow"))
## efron-with-weights-of-zero
path(glmnet(x, Surv(tied, status), "cox", weights = some, offset = o, nlambda = 10, cox.ties = "efron"))
## start-times
path(glmnet(x, Surv(start, tied, status), "cox", nlambda = 10, cox.ties = "breslow"))
## strata
y <- stratifySurv(Surv(tied, status), group); y
path(glmnet(x, y, "cox", nlambda = 10, cox.ties = "efron"))
## matrix-of-status-and-time
path(glmnet(x, named, "cox", nlambda = 6, cox.ties = "breslow"))
## formula
path(glmnet(x, named, "cox", nlambda = 6, cox.ties = "breslow"))  # py: path(glmnet("Surv(time, status) ~ .", frame, "cox", nlambda=6))
## factors-limits-and-elastic-net
path(glmnet(x, named, "cox", alpha = 0.5, penalty.factor = c(1, 0, 2, 1), lower.limits = -0.3, standardize = FALSE, nlambda = 8, cox.ties = "breslow"))
## ridge-beside-an-unpenalised-column
path(glmnet(x, named, "cox", alpha = 0, penalty.factor = c(0, 1, 1, 1), nlambda = 4, cox.ties = "breslow"))
path(glmnet(x, some, "poisson", alpha = 0, penalty.factor = c(0, 1, 1, 1), nlambda = 4))
path(glmnet(x, time, alpha = 0, penalty.factor = c(0, 1, 1, 1), nlambda = 4))
path(glmnet(x, time, alpha = 0, penalty.factor = c(0, 1, 1, 1), nlambda = 4, type.gaussian = "naive"))
## controls-of-the-early-end
num(glmnet(x, named, "cox", cox.ties = "breslow", control = list(devmax = 0.1))$lambda)
num(glmnet(x, named, "cox", cox.ties = "breslow", control = list(fdev = 0.001, mnlam = 3))$lambda)
num(glmnet(x, named, "cox", cox.ties = "breslow", control = list(dfmax = 1))$lambda)
## more-columns-than-rows
path(glmnet(wide_x, named, "cox", nlambda = 5, lambda.min.ratio = 0.2, cox.ties = "breslow"))
## predictions
f <- glmnet(x, named, "cox", offset = o, nlambda = 8, cox.ties = "breslow")
coef(f, s = c(0.2, 0.05)); predict(f, s = 0.2, type = "nonzero")
predict(f, new_x, s = 0.1, newoffset = c(0, 1, 2)); predict(f, new_x, s = 0.1, newoffset = c(0, 1, 2), type = "response")
num(coef(f, s = 0.07, exact = TRUE, x = x, y = named, offset = o), 1e-6); f$a0
## cross-validation-from-a-seed
y <- Surv(time, status); set.seed(2); cv <- cv.glmnet(x, y, nfolds = 5, family = "cox", nlambda = 15, cox.ties = "breslow")
cv; coef(cv); curve(cv)
## ungrouped-deviance-with-strata
y <- stratifySurv(Surv(start, tied, status), group)
cv <- cv.glmnet(x, y, weights = w, offset = o, foldid = four, grouped = FALSE, keep = TRUE, family = "cox", nlambda = 6, cox.ties = "breslow")
curve(cv); num(cv$fit.preval, 1e-6)
## efron-is-scored-as-breslow
curve(cv.glmnet(x, Surv(tied, status), foldid = four, family = "cox", nlambda = 6, cox.ties = "efron"))
## c-index
curve(cv.glmnet(x, Surv(tied, status), weights = w, type.measure = "C", foldid = four, family = "cox", nlambda = 8, cox.ties = "breslow"))
## c-index-counts-the-offset
# warns: R leaves the offset
cv <- cv.glmnet(x, named, offset = o, lambda = c(0.2, 0.1), foldid = four, keep = TRUE, family = "cox", cox.ties = "breslow")  # py: cv = cv_glmnet(x, named, offset=o, lambda_=[0.2, 0.1], foldid=four, family="cox", type_measure="C")
num(rowMeans(sapply(1:4, function(k) apply(cv$fit.preval[four == k, ] + o[four == k], 2, Cindex, y = Surv(time, status)[four == k]))))  # py: num(cv.cvm)
## measures-and-groupings-that-give-way
set.seed(3); curve(cv.glmnet(x, named, type.measure = "mse", grouped = FALSE, lambda = c(0.2, 0.1), alignment = "fraction", family = "cox", cox.ties = "breslow"))
## summaries-list-the-parts
summary(glmnet(x, named, "cox", nlambda = 5, cox.ties = "breslow")); summary(glmnet(x, status, "binomial", nlambda = 5))
summary(cv.glmnet(x, time, foldid = four, keep = TRUE, nlambda = 5))
## call-keeps-a-default-that-was-given
f <- glmnet(x, time, alpha = 1, lambda = 0.1); f; summary(f)
## bad-responses
fails(glmnet(x, Surv(time - 1, status), "cox", cox.ties = "breslow")); fails(glmnet(x, time, "cox", cox.ties = "breslow"))
fails(glmnet(x, Surv(start - 1, tied, status), "cox", cox.ties = "breslow"))
