# The measures of cv_select, cv_compare and stability's optimism, against plain loops over the same resamples.
library(MASS)
library(leaps)
library(bestglm)
library(glmnet)
library(survival)
library(nnet)
crime <- UScrime[c("M", "Ed", "Po1", "U2", "Ineq", "Prob", "Time", "y")]
births <- transform(birthwt[c("age", "lwt", "race", "smoke", "ptl", "ht", "ftv", "low")], race = factor(race))
plain <- births[-3]
school <- quine
lungs <- na.omit(lung[c("time", "status", "age", "sex", "ph.ecog", "wt.loss", "meal.cal")])
hearts <- heart[c("start", "stop", "event", "age", "year", "surgery")]
cars <- with(Cars93, data.frame(band = cut(Price, c(0, 14, 22, 70), c("low", "mid", "high")), power = Horsepower / 100, mpg = MPG.city / 10, width = Width / 10 - 7))
sleep <- transform(lme4::sleepstudy, noise = sin(1:180))

# Each takes the rows, their predictions, and the fold within which rows are paired.
numbers <- function(y) function(i, p, fold) c(sqrt(mean((y[i] - p)^2)), mean(abs(y[i] - p)), 1 - sum((y[i] - p)^2) / sum((y[i] - mean(y[i]))^2))
binary <- function(y) function(i, p, fold) {
  y <- y[i]; p <- drop(p); paired <- outer(fold[y == 1], fold[y == 0], "==")
  c(mean((sign(outer(p[y == 1], p[y == 0], "-"))[paired] + 1) / 2), mean((y - p)^2), coef(glm(y ~ qlogis(p), binomial, epsilon = 1e-14))[[2]])
}
times <- function(y, within = rep(1, nrow(y))) function(i, p, fold) { s <- paste(fold, within[i]); y <- y[i]; p <- drop(p); concordance(y ~ p + strata(s), reverse = TRUE)$concordance }
classes <- function(y) function(i, p, fold) c(mean(max.col(p, "first") == as.integer(y[i])), mean(rowSums((p - diag(nlevels(y))[y[i], ])^2)))

# A learner reads `train`, and gives a function that predicts new rows.
by <- function(choose, type = "response", ...) function() { fit <- choose(); function(new) predict(fit, new, type = type, ...) }
subsets <- function() { fit <- regsubsets(y ~ ., train); b <- coef(fit, which.min(summary(fit)$bic)); function(new) model.matrix(y ~ ., new)[, names(b)] %*% b }
lasso <- function(formula, family, s = "lambda.1se") function() {
  fit <- cv.glmnet(model.matrix(formula, train)[, -1], model.response(model.frame(formula, train)), family = family, nfolds = 4)
  function(new) predict(fit, model.matrix(formula, new)[, -1], s = s, type = "response")
}
held_out <- function(data, fold, learner) {
  parts <- lapply(sort(unique(fold)), function(k) { train <<- data[fold != k, ]; as.matrix(learner()(data[fold == k, ])) })
  do.call(rbind, parts)[order(order(fold)), , drop = FALSE]
}
folds <- function(data, K = 4) sample(rep(1:K, length = nrow(data)))
cv <- function(data, learner, measure, fold = folds(data)) { force(fold); measure(seq_along(fold), held_out(data, fold, learner), fold) }
optimism <- function(data, learner, measure, B = 4) {
  n <- nrow(data); rows <- replicate(B, sample(n, replace = TRUE)); seeds <- sample(2^31 - 1, B + 2, replace = TRUE)
  scores <- function(i, seed) {
    set.seed(seed); train <<- data[i, ]; f <- learner()
    cbind(measure(i, as.matrix(f(data[i, ])), rep(1, n)), measure(1:n, as.matrix(f(data)), rep(1, n)))
  }
  apparent <- scores(1:n, seeds[B + 1])[, 1]
  means <- Reduce(`+`, lapply(1:B, function(b) scores(rows[, b], seeds[b]))) / B
  cbind(apparent, means, means[, 1] - means[, 2], apparent - means[, 1] + means[, 2], B)
}

## folds-lm
set.seed(1); num(cv(crime, by(function() step(lm(y ~ ., train), trace = 0)), numbers(crime$y)))  # py: set_seed(1); num(cv_select(step, lm("y ~ .", crime), K=4).measures.Estimate)

## optimism-lm
set.seed(2); num(optimism(crime, by(function() step(lm(y ~ ., train), trace = 0)), numbers(crime$y)))  # py: set_seed(2); num(stability(step, lm("y ~ .", crime), B=4, optimism=True).optimism)

## folds-logistic
set.seed(1); num(cv(births, by(function() step(glm(low ~ ., binomial, train), trace = 0)), binary(births$low)), 1e-7)  # py: set_seed(1); num(cv_select(step, glm("low ~ .", binomial, births), K=4).measures.Estimate, 1e-7)

## optimism-logistic
set.seed(2); num(optimism(births, by(function() step(glm(low ~ ., binomial, train), trace = 0)), binary(births$low)), 1e-7)  # py: set_seed(2); num(stability(step, glm("low ~ .", binomial, births), B=4, optimism=True).optimism, 1e-7)

## folds-poisson
set.seed(1); num(cv(school, by(function() step(glm(Days ~ ., poisson, train), k = 30, trace = 0)), numbers(school$Days)), 1e-7)  # py: set_seed(1); num(cv_select(step, glm("Days ~ .", poisson, school), k=30, K=4).measures.Estimate, 1e-7)

## optimism-poisson
set.seed(2); num(optimism(school, by(function() step(glm(Days ~ ., poisson, train), k = 30, trace = 0)), numbers(school$Days)), 1e-7)  # py: set_seed(2); num(stability(step, glm("Days ~ .", poisson, school), k=30, B=4, optimism=True).optimism, 1e-7)

## folds-negative-binomial
set.seed(1); num(cv(school, by(function() stepAIC(glm.nb(Days ~ ., train), trace = 0)), numbers(school$Days)), 1e-4)  # py: set_seed(1); num(cv_select(stepAIC, glm_nb("Days ~ .", school), K=4).measures.Estimate, 1e-4)

## optimism-negative-binomial
set.seed(2); num(optimism(school, by(function() stepAIC(glm.nb(Days ~ ., train), trace = 0)), numbers(school$Days)), 1e-4)  # py: set_seed(2); num(stability(stepAIC, glm_nb("Days ~ .", school), B=4, optimism=True).optimism, 1e-4)

## folds-cox
set.seed(1); num(cv(lungs, by(function() step(coxph(Surv(time, status) ~ ., train), trace = 0), "lp"), times(with(lungs, Surv(time, status)))))  # py: set_seed(1); num(cv_select(step, coxph("Surv(time, status) ~ .", lungs), K=4).measures.Estimate)

## optimism-cox
set.seed(2); num(optimism(lungs, by(function() step(coxph(Surv(time, status) ~ ., train), trace = 0), "lp"), times(with(lungs, Surv(time, status)))))  # py: set_seed(2); num(stability(step, coxph("Surv(time, status) ~ .", lungs), B=4, optimism=True).optimism)

## folds-cox-with-strata-and-starts
set.seed(1); num(cv(hearts, by(function() coxph(Surv(start, stop, event) ~ age + year + strata(surgery), train), "lp"), times(with(hearts, Surv(start, stop, event)), hearts$surgery)))  # py: set_seed(1); num(cv_select(lambda fit: fit, coxph("Surv(start, stop, event) ~ age + year + strata(surgery)", hearts), K=4).measures.Estimate)

## optimism-cox-with-strata-and-starts
set.seed(2); num(optimism(hearts, by(function() coxph(Surv(start, stop, event) ~ age + year + strata(surgery), train), "lp"), times(with(hearts, Surv(start, stop, event)), hearts$surgery)))  # py: set_seed(2); num(stability(lambda fit: fit, coxph("Surv(start, stop, event) ~ age + year + strata(surgery)", hearts), B=4, optimism=True).optimism)

## folds-ordinal
set.seed(1); num(cv(cars, by(function() stepAIC(polr(band ~ ., train, control = list(reltol = 1e-14)), trace = 0), "probs"), classes(cars$band)), 1e-4)  # py: set_seed(1); num(cv_select(stepAIC, polr("band ~ .", cars), K=4).measures.Estimate, 1e-4)

## optimism-ordinal
set.seed(2); num(optimism(cars, by(function() stepAIC(polr(band ~ ., train, control = list(reltol = 1e-14)), trace = 0), "probs"), classes(cars$band)), 1e-4)  # py: set_seed(2); num(stability(stepAIC, polr("band ~ .", cars), B=4, optimism=True).optimism, 1e-4)

## folds-multinomial
set.seed(1); num(cv(cars, by(function() stepAIC(multinom(band ~ ., train, trace = FALSE, reltol = 1e-14, maxit = 1000), trace = 0), "probs"), classes(cars$band)), 1e-4)  # py: set_seed(1); num(cv_select(stepAIC, multinom("band ~ .", cars, trace=False), K=4).measures.Estimate, 1e-4)

## optimism-multinomial
set.seed(2); num(optimism(cars, by(function() stepAIC(multinom(band ~ ., train, trace = FALSE, reltol = 1e-14, maxit = 1000), trace = 0), "probs"), classes(cars$band)), 1e-4)  # py: set_seed(2); num(stability(stepAIC, multinom("band ~ .", cars, trace=False), B=4, optimism=True).optimism, 1e-4)

## folds-regsubsets
set.seed(1); num(cv(crime, subsets, numbers(crime$y)))  # py: set_seed(1); num(cv_select(regsubsets, "y ~ .", crime, s="bic", K=4).measures.Estimate)

## optimism-regsubsets
set.seed(2); num(optimism(crime, subsets, numbers(crime$y)))  # py: set_seed(2); num(stability(regsubsets, "y ~ .", crime, s="bic", B=4, optimism=True).optimism)

## folds-bestglm
set.seed(1); num(cv(crime, by(function() bestglm(train, IC = "AIC")$BestModel), numbers(crime$y)))  # py: set_seed(1); num(cv_select(bestglm, crime, IC="AIC", K=4).measures.Estimate)

## optimism-bestglm
set.seed(2); num(optimism(crime, by(function() bestglm(train, IC = "AIC")$BestModel), numbers(crime$y)))  # py: set_seed(2); num(stability(bestglm, crime, IC="AIC", B=4, optimism=True).optimism)

## folds-bestglm-logistic
set.seed(1); num(cv(plain, by(function() suppressMessages(bestglm(train, binomial, IC = "AIC"))$BestModel), binary(plain$low)), 1e-7)  # py: set_seed(1); num(cv_select(bestglm, plain, binomial, IC="AIC", K=4).measures.Estimate, 1e-7)

## optimism-bestglm-logistic
set.seed(2); num(optimism(plain, by(function() suppressMessages(bestglm(train, binomial, IC = "AIC"))$BestModel), binary(plain$low)), 1e-7)  # py: set_seed(2); num(stability(bestglm, plain, binomial, IC="AIC", B=4, optimism=True).optimism, 1e-7)

## folds-lasso
set.seed(1); num(cv(crime, lasso(y ~ ., "gaussian"), numbers(crime$y)), 2e-3)  # py: set_seed(1); num(cv_select(cv_glmnet, crime.iloc[:, :-1], crime.y, nfolds=4, K=4).measures.Estimate, 2e-3)

## optimism-lasso
set.seed(2); num(optimism(crime, lasso(y ~ ., "gaussian"), numbers(crime$y)), 2e-3)  # py: set_seed(2); num(stability(cv_glmnet, crime.iloc[:, :-1], crime.y, nfolds=4, B=4, optimism=True).optimism, 2e-3)

## folds-lasso-logistic
set.seed(1); num(cv(births, lasso(low ~ ., "binomial", "lambda.min"), binary(births$low)), 2e-3)  # py: set_seed(1); num(cv_select(cv_glmnet, "low ~ .", births, family="binomial", nfolds=4, s="lambda.min", K=4).measures.Estimate, 2e-3)

## optimism-lasso-logistic
set.seed(2); num(optimism(births, lasso(low ~ ., "binomial", "lambda.min"), binary(births$low)), 2e-3)  # py: set_seed(2); num(stability(cv_glmnet, "low ~ .", births, family="binomial", nfolds=4, s="lambda.min", B=4, optimism=True).optimism, 2e-3)

## folds-mixed
set.seed(1); num(cv(sleep, by(function() lme4::lmer(Reaction ~ Days + noise + (1 | Subject), train), allow.new.levels = TRUE), numbers(sleep$Reaction), sample(rep(1:3, 6))[sleep$Subject]), 1e-6)  # py: set_seed(1); num(cv_select(lambda fit: fit, lmer("Reaction ~ Days + noise + (1 | Subject)", sleep), K=3).measures.Estimate, 1e-6)

## repeated-folds
set.seed(3); f <- list(folds(births), folds(births)); p <- lapply(f, function(fold) held_out(births, fold, by(function() step(glm(low ~ ., binomial, train), trace = 0))))  # py: set_seed(3); r = cv_select(step, glm("low ~ .", binomial, births), K=4, repeats=2)
num(binary(births$low)(rep(1:189, 2), unlist(p), c(f[[1]], f[[2]] + 4)), 1e-7)  # py: num(r.measures.Estimate, 1e-7)

## paired-differences
d <- crime[1:45, ]; set.seed(4); fold <- folds(d, 5); a <- held_out(d, fold, by(function() step(lm(y ~ ., train), trace = 0))); b <- held_out(d, fold, subsets)  # py: set_seed(4); r = cv_compare(lm("y ~ .", crime[:45]), [step, regsubsets], 5)
num(rbind(numbers(d$y)(1:45, a), numbers(d$y)(1:45, b)))  # py: num(r.measures.iloc[:, :3])
gain <- tapply(abs(d$y - b) - abs(d$y - a), fold, mean); se <- sqrt((1 / 5 + 9 / 36) * var(gain)); num(c(mean(gain), se, mean(gain) + qt(c(0.025, 0.975), 4) * se))  # py: num(r.differences.iloc[1, 2:])
