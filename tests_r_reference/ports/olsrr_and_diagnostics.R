# olsrr's searches, and the checks that follow one.
suppressMessages(library(olsrr))
suppressMessages(library(car))
suppressMessages(library(lmtest))
suppressMessages(library(sandwich))
full <- lm(mpg ~ disp + hp + wt + qsec, data = mtcars)
chosen <- ols_step_both_p(full, p_enter = 0.1)
chosen
summary(chosen$model)
ols_step_backward_aic(full, progress = TRUE)$metrics$variable
every <- ols_step_all_possible(full)
every$result[which.min(every$result$cp), c("predictors", "cp")]
ols_step_best_subset(full)
fit <- lm(mpg ~ wt + hp, data = mtcars)
ols_mallows_cp(fit, full)
performance::check_collinearity(fit)
set.seed(2)
serial <- durbinWatsonTest(fit)
serial$p
coeftest(fit, vcov = vcovHC(fit, type = "HC1"))
coeftest(fit, vcov. = vcovHC)[, 2]
sqrt(diag(vcovHC(fit)))
residualPlots(fit)
rownames(influencePlot(fit, main = "Influence"))
qqPlot(fit, pch = 19)
qqPlot(mtcars$mpg, id = FALSE)
avPlots(fit)
crPlots(fit)
dwt(fit, max.lag = 2)
pairwise <- TukeyHSD(aov(breaks ~ wool + tension, data = warpbreaks), "tension")
pairwise
pairwise$tension[, "p adj"]
