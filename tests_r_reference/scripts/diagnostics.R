# The checks that follow a selection.
library(car)
library(lmtest)
library(sandwich)
library(performance)
library(survival)
d <- transform(mtcars, g = factor(gear), cy = factor(cyl), dup = 2 * wt, ch = letters[gear], lone = factor(carb))
d$near <- d$wt + sin(1:32) / 2000
air <- airquality
thirds <- airquality[seq(2, 153, 3), ]
breaks <- warpbreaks[-(1:4), ]
even <- warpbreaks
coarse <- transform(lung[c("time", "status", "age", "sex", "ph.ecog", "wt.loss")], time = time %/% 60 + 1)
crowd <- data.frame(time = rep(1:2, 300), dead = as.numeric(1:600 %% 7 < 4), x = 1:600 %% 7 %/% 2 + 1:600 %% 11)

## collinearity
check_collinearity(lm(mpg ~ wt + disp + cy + qsec + hp + g, d)); check_collinearity(glm(carb ~ wt + hp + ch, poisson, d))
check_collinearity(lm(mpg ~ wt * cy, d)); check_collinearity(lm(mpg ~ wt + near + hp, d))
check_collinearity(lm(Ozone ~ ., air), ci = 0.9); check_collinearity(lm(mpg ~ wt + hp, d), ci = NULL)

## collinearity-of-odd-fits
check_collinearity(lm(mpg ~ wt + dup + hp, d)); check_collinearity(lm(mpg ~ wt + hp - 1, d)); check_collinearity(lm(mpg ~ wt, d))
k <- check_collinearity(lm(log(mpg) ~ log(wt) + poly(hp, 2) + factor(cyl), d, weights = carb)); k; num(k$VIF_CI_high); num(k$SE_factor)

## durbin-watson
set.seed(1); m <- lm(mpg ~ wt + hp, d); durbinWatsonTest(m); durbinWatsonTest(m, max.lag = 3, reps = 200)
durbinWatsonTest(m, alternative = "positive"); durbinWatsonTest(m, alternative = "negative", method = "normal")
durbinWatsonTest(m, 2, simulate = FALSE); durbinWatsonTest(resid(m), 2); durbinWatsonTest(lm(Ozone ~ Wind, air))
durbinWatsonTest(lm(mpg ~ wt + dup + g, d, weights = carb)); durbinWatsonTest(glm(carb ~ wt + hp, poisson, d)); num(runif(1))
fails(durbinWatsonTest(lm(Ozone ~ Wind, air, na.action = na.exclude)))

## covariances
fits <- list(lm(mpg ~ wt + dup + g, d, weights = carb), glm(carb ~ wt + hp, quasipoisson, d), glm(am ~ wt, binomial, d), lm(Ozone ~ Wind, air, na.action = na.exclude), glm(mpg ~ hp + offset(wt / 100), Gamma("log"), d))
for (f in fits) for (t in c("const", "HC", "HC0", "HC1", "HC2", "HC3", "HC4", "HC4m", "HC5")) num(vcovHC(f, t), 1e-7)
for (f in fits) num(vcovHC(f, sandwich = FALSE), 1e-7)
m <- lm(mpg ~ wt, d); vcovHC(m); vcovHC(m, omega = d$hp); vcovHC(m, omega = function(residuals, diaghat, df) residuals^2 / df)

## covariances-with-leverage-one
m <- lm(mpg ~ lone, d); vcovHC(m); num(vcovHC(m, "HC1"))

## covariances-without-rows-of-zero-weight
# warns: R's vcovHC counts
vcovHC(lm(mpg ~ wt, d, weights = carb - 1, subset = carb > 1))  # py: show(vcovHC(lm("mpg ~ wt", d, weights="carb - 1")))

## coeftest
m <- lm(mpg ~ wt + dup + g, d); coeftest(m); coeftest(m, vcovHC, type = "HC1"); coeftest(m, vcovHC(m), df = Inf)
confint(coeftest(m, vcovHC), level = 0.9); coeftest(glm(carb ~ wt + hp, poisson, d), vcov. = vcovHC)
coeftest(coxph(Surv(time, status) ~ age, coarse)); coeftest(lm(Ozone ~ Wind, air, weights = Day), df = 5)

## residual-plots
x <- residualPlots(lm(mpg ~ log(wt) + g + poly(hp, 2) + qsec * drat + I(disp^2), d)); x
x <- residualPlots(lm(Ozone ~ Wind + Temp, air), plot = FALSE)
x <- residualPlots(glm(carb ~ wt + hp + g + am, poisson, d), plot = FALSE)
x <- residualPlots(glm(mpg ~ wt + hp, gaussian, d), plot = FALSE)
m <- lm(mpg ~ wt + hp, d); x <- residualPlots(m, ~ 1, type = "rstudent"); x <- residualPlots(m, ~ . - hp, fitted = FALSE, plot = FALSE)
x <- residualPlots(lm(mpg ~ g, d), plot = FALSE)

## residual-plots-with-weights
# warns: car's tests are
num(coef(summary(lm(mpg ~ wt + I(wt^2), d, weights = carb)))[3, 3:4])  # py: num(residualPlots(lm("mpg ~ wt", d, weights="carb"), fitted=False, plot=False, tests=False))

## residual-plots-of-two-values
# warns: the model already
num(c(NA, coef(summary(lm(mpg ~ am + wt + I(wt^2), d)))[4, 3]))  # py: num(residualPlots(lm("mpg ~ am + wt", d), fitted=False, plot=False, tests=False)["Test stat"])

## influence-plot-with-excluded-rows
# warns: car's influencePlot labels
influencePlot(lm(Ozone ~ Wind, air))  # py: show(influencePlot(lm("Ozone ~ Wind", air, na_action="na.exclude")))

## influence-plot
influencePlot(lm(mpg ~ wt + hp, d, weights = carb)); influencePlot(glm(carb ~ wt + hp + g, poisson, d), id = list(n = 1))
influencePlot(lm(mpg ~ wt + lone, d))

## quantile-plot
set.seed(1); m <- lm(mpg ~ wt + hp, d); qqPlot(m, id = list(n = 4)); num(runif(1)); qqPlot(resid(m))
qqPlot(lm(Ozone ~ Wind, air)); qqPlot(lm(Ozone ~ Wind, thirds, weights = Day)); num(runif(1)); qqPlot(resid(lm(Ozone ~ Wind, air)))
qqPlot(m, simulate = FALSE); qqPlot(c(3, 1, 2, 3, 1), id = list(n = 3)); qqPlot(air$Ozone); num(runif(1))
fails(qqPlot(glm(am ~ wt, binomial, d)))

## tukey
a <- aov(breaks ~ wool * tension, breaks); TukeyHSD(a); TukeyHSD(a, "tension", ordered = TRUE, conf.level = 0.9)
TukeyHSD(aov(breaks ~ tension - 1, even)); fails(TukeyHSD(lm(mpg ~ cy, d)))

## tukey-with-empty-cells-and-a-covariate
# R finds the quantile to about seven digits.
num(TukeyHSD(aov(Ozone ~ factor(Month), air))[[1]], 1e-5)  # py: num(TukeyHSD(aov("Ozone ~ factor(Month)", air))["factor(Month)"], 1e-5)
num(TukeyHSD(aov(mpg ~ factor(am) + cy * factor(vs), d))[[4]], 1e-5)  # py: num(TukeyHSD(aov("mpg ~ factor(am) + cy * factor(vs)", d))["cy:factor(vs)"], 1e-5)
TukeyHSD(aov(mpg ~ wt + cy, d), "cy")

## exact-ties
f <- coxph(Surv(time, status) ~ age + sex + factor(ph.ecog), coarse, ties = "exact"); summary(f); num(resid(f)); anova(f)
coxph(Surv(time, status) ~ age + wt.loss + strata(sex) + offset(ph.ecog / 2), coarse, ties = "exact")
step(coxph(Surv(time, status) ~ age + sex + I(age > 60), coarse, ties = "exact"))
coxph(Surv(time, dead) ~ x, crowd, ties = "exact"); fails(coxph(Surv(time, status) ~ age, coarse, ties = "exact", weights = sex))
