# Each case is the smallest form of a difference that the random problems once showed.
library(MASS); library(bestglm)
m <- mtcars; air <- airquality
twins <- data.frame(a = m$wt, b = m$hp, a2 = m$wt, b2 = m$hp, c = m$qsec, y = m$carb)
spaced <- data.frame(`a-b` = m$wt, `2nd` = m$hp, `if` = m$qsec, y = m$carb, check.names = FALSE)
spaced_factor <- data.frame(`a-b` = m$wt, `no. of gears` = factor(m$gear), y = m$carb, check.names = FALSE)
far <- exp(seq(20, 33, 0.5))
tiny <- data.frame(x = c(1.316251e-18, 1.31624e-18))
near <- data.frame(y = m$mpg, a = 1000 + m$wt, b = 1000 + m$wt + 1e-5 * m$drat, z = m$hp)
complete <- air[!is.na(air$Ozone), ]

## a-term-with-a-bar-is-rewritten-in-parentheses
update(y ~ a + I(b | c) + `u|v` + I(g == "x|y"):a + offset(as.numeric(a | b)), ~ . + z)
update(y ~ (b | c) + a, ~ .); update(update(y ~ I(b | c) - 1, ~ . + a), ~ . + z)
step(lm(mpg ~ wt + I(am | vs) + drat, m), list(lower = ~ I(am | vs), upper = ~ . + I(cyl > 4 | vs) + qsec))

## a-bare-bar-in-an-interaction-keeps-its-parentheses
# warns: R drops the parentheses
num(coef(lm(mpg ~ hp + I(am > 0 | vs > 0):wt, m)))  # py: num(coef(update(lm("mpg ~ (am > 0 | vs > 0):wt", m), "~ . + hp")))

## ties-in-a-full-enumeration-go-to-later-columns
best <- bestglm(twins, poisson, TopModels = 14); best$Subsets; best$BestModels

## addterm-counts-the-rows-in-use
# warns: using the 116/153
# warns: MASS's addterm counts
addterm(lm(Temp ~ Wind, complete), ~ . + Ozone, test = "Chisq")  # py: show(addterm(lm("Temp ~ Wind", air), "~ . + Ozone", test="Chisq"))

## bestglm-prints-valid-names-for-a-linear-model
bestglm(spaced, nvmax = 2); bestglm(spaced, poisson, nvmax = 2); bestglm(spaced_factor)

## the-cauchit-link-rounds-as-in-r
num(log(1 - binomial("cauchit")$linkinv(far)))  # py: num(np.log(1 - binomial("cauchit").linkinv(far)))

## tiny-real-differences-are-not-ties
invisible(step(lm(I(mpg * 7e-9) ~ qsec + wt + drat + hp, m), scale = 1.3, steps = 1))

## the-dispersion-warning-comes-with-anova
anova(glm(mpg ~ wt + hp, Gamma, m, weights = carb - 1))

## rounding-to-many-decimals-is-exact-to-the-bit
num(model.matrix(~ I((round(x, 23) - x) * 1e24) + I((signif(x, 6) - x) * 1e24) - 1, tiny), 1e-13)

## any-move-with-a-scale-names-the-path-cp
twice <- lm(mpg ~ wt + I(2 * wt) + hp, m)
step(twice, scale = 6, trace = 0)$anova; stepAIC(twice, scale = 6, trace = 0)$anova
step(lm(mpg ~ wt + hp, m), scale = 6, trace = 0)$anova; names(step(glm(mpg ~ wt + I(2 * wt) + hp, data = m), scale = 6, trace = 0)$anova)

## addterm-counts-coefficients-from-the-fit
nested <- lm(mpg ~ factor(cyl)/wt, m)
addterm(nested, ~ . + wt + hp, test = "F"); addterm(nested, ~ . + wt + hp, test = "Chisq"); add1(nested, ~ . + wt + hp)

## stepAIC-keeps-an-aliased-term-that-changes-the-aic
invisible(stepAIC(glm(am ~ wt + I(2 * wt) + hp, binomial, m, mustart = rep(0.5, 32), control = list(maxit = 2))))

## a-nearly-aliased-column-changes-the-fit-when-it-takes-over
num(drop1(lm(y ~ a + b + z, near))$RSS); num(add1(lm(y ~ z:a, near), ~ . + z:b + I(z * b))$RSS)
