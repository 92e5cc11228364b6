# Less common arguments and inputs of the subset searches and of the checks on a model.
library(car)
library(MASS)
library(boot)
library(leaps)
library(bestglm)
m <- mtcars[c("mpg", "wt", "hp", "qsec", "drat", "am", "carb")]
duncan <- Duncan
births <- birthwt[1:189 %% 2 == 0, c("age", "lwt", "smoke", "ptl", "ht", "ui", "low")]
uneven <- 0.2 + (1:94 * 7) %% 13/9
some_zero <- rep(0:3, 8)
breaks <- warpbreaks

## call-as-typed
regsubsets(mpg ~ ., m); regsubsets(mpg ~ wt + hp, data = m, nbest = 1, nvmax = NULL, force.in = NULL, method = "exhaustive")
regsubsets(mpg ~ wt + hp + qsec, m, method = "forward", nvmax = 8, force.in = 1, really.big = TRUE)

## parts-of-a-summary
names(summary(regsubsets(mpg ~ ., m)))  # py: show(list(summary(regsubsets("mpg ~ .", m))))

## bestglm-with-weights-that-the-likelihood-rounds
b <- bestglm(births, binomial, IC = "AIC", weights = uneven, TopModels = 12); b$Subsets; b$BestModels; num(b$ModelReport$NullModel)

## all-subsets-estimates-each-theta
f <- glm.nb(hp ~ wt + qsec, m); fits <- list(update(f, ~ 1), update(f, ~ wt), update(f, ~ qsec), f)  # py: found = all_subsets(glm_nb("hp ~ wt + qsec", m))
num(sapply(fits, AIC)); num(sapply(fits, BIC))  # py: num(found.table.AIC); num(found.table.BIC)
num(sapply(fits, function(fit) -fit$twologlik))  # py: num(found.table["-2logL"])

## glm-nb-trace
said <- capture.output(invisible(withCallingHandlers(glm.nb(breaks ~ wool + tension, breaks, trace = TRUE), message = function(m) cat(conditionMessage(m)))))  # py: import contextlib, io
invisible(0)  # py: with contextlib.redirect_stderr(io.StringIO()) as said: glm_nb("breaks ~ wool + tension", breaks, trace=True)
writeLines(c(said[1], sub("[0-9]+", "", tail(said, 1))))  # py: from builtins import print; import re; said = said.getvalue().splitlines(); print(said[0]); print(re.sub("[0-9]+", "", said[-1], count=1))

## glm-nb-of-fractions
num(coef(glm.nb(mpg ~ qsec, m)), 1e-6)

## vif-by-predictor
vif(lm(prestige ~ type * (income + education), duncan), type = "predictor"); vif(lm(mpg ~ wt + qsec + hp + am + hp:am + wt:am, m), type = "pred")
vif(lm(mpg ~ wt * hp * am + qsec, m), type = "predictor"); vif(lm(mpg ~ wt + hp + am, m), type = "predictor")

## vif-by-predictor-without-its-main-effect
num(vif(lm(mpg ~ wt + wt:hp + am, m), type = "predictor")[1:3])  # py: num(vif(lm("mpg ~ wt + wt:hp + am", m), "predictor").iloc[:, :3])

## vif-by-predictor-falls-back-to-terms
vif(lm(mpg ~ wt * hp, m, weights = carb), type = "predictor"); vif(glm(carb ~ wt * hp, poisson, m), type = "predictor")

## vif-by-transformed-predictor
# warns: car's vif can lose
num(vif(lm(mpg ~ poly(wt, 2) + log(hp) + am, m)))  # py: num(vif(lm("mpg ~ poly(wt, 2) + log(hp) + am", m), "predictor").iloc[:, :3])

## confint-by-true-and-false
confint(lm(mpg ~ wt + hp, m), 2:3)  # py: print(confint(lm("mpg ~ wt + hp", m), [False, True, True]))
confint(lm(mpg ~ wt, m))  # py: print(confint(lm("mpg ~ wt", m), np.array([True, True])))

## profile-with-zero-weights
confint(glm(mpg ~ wt, Gamma, m, weights = some_zero))

## cooks-distance-with-a-dispersion
num(cooks.distance(glm(carb ~ wt, poisson, m), dispersion = 2))

## sandwich-leaves-out-zero-weights
# warns: car's sandwich covariance
for (kind in c("hc1", "hc3", "hc4")) print(Anova(lm(mpg ~ wt + hp, m, weights = some_zero, subset = some_zero > 0), white.adjust = kind))  # py: for kind in ("hc1", "hc3", "hc4"): print(Anova(lm("mpg ~ wt + hp", m, weights=some_zero), white_adjust=kind))

## anova-aliased-with-an-error-model
# warns: with aliased coefficients, car's
larger <- lm(mpg ~ ., m); fails(Anova(lm(mpg ~ wt + I(2 * wt) + hp, m), white.adjust = TRUE))
num(Anova(lm(mpg ~ wt + hp, m), error = larger)["hp", ])  # py: num(Anova(lm("mpg ~ wt + I(2 * wt) + hp", m), error=larger).loc["hp"])

## cv-keeps-what-each-fold-learnt
# warns: R would compute
set.seed(1); num(cv.glm(m, glm(mpg ~ wt + hp, data = m), K = 4)$delta)  # py: set_seed(1); num(cv_glm(m, glm("mpg ~ I(wt - mean(wt)) + hp", data=m), K=4).delta)
