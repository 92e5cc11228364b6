# Where R misleads, rstep copies it. Where R has a plain bug, R's side is a call that avoids the bug.
m <- mtcars
m$w0 <- rep(0:1, c(8, 24))
kept <- m[m$w0 > 0, ]
holes <- transform(m, j = c(NA, NA, NA, sin(1:29)))
air <- airquality
sunny <- air[!is.na(air$Solar.R), ]
breaks <- warpbreaks
set.seed(2)
skewed <- data.frame(matrix(round(rnorm(60), 2), 12), y = round(rgamma(12, 1.5), 2) + 0.01)

## parentheses-round-a-comparison
# warns: R drops the parentheses
s <- step(lm(mpg ~ wt + I(hp > 120) + drat, m), trace = 0)  # py: s = step(lm("mpg ~ wt + (hp > 120) + drat", m), trace=0)
s$anova; num(coef(s))

## the-end-of-the-path-is-returned
# warns: the table misjudged
s <- step(lm(mpg ~ wt + hp, holes), ~ . + j + cyl + disp); s$anova
lm(mpg ~ wt + hp + cyl, holes)  # py: print(s)

## f-test-counts-the-rows-in-use
# warns: using the 146/153 rows
# warns: R's F test
add1(lm(Temp ~ Wind, sunny), ~ . + Solar.R, test = "F")  # py: print(add1(lm("Temp ~ Wind", air), "~ . + Solar.R", test="F"))

## score-test-with-an-offset
# warns: R's add1 mishandles
g <- glm(carb ~ wt + offset(log(hp)), poisson, m)
num(anova(g, update(g, ~ . + qsec), test = "Rao")[2, 5:6])  # py: num(add1(g, "~ . + qsec", test="Rao").iloc[1, 3:])

## score-test-without-an-intercept
# warns: R's add1 and drop1
g <- glm(carb ~ wt - 1, poisson, m); h <- update(g, ~ . + hp)
num(anova(g, h, test = "Rao")[2, 5:6])  # py: num(add1(g, "~ . + hp", test="Rao").iloc[1, 3:])
num(anova(g, h, test = "Rao")[2, 5:6])  # py: num(drop1(h, test="Rao").iloc[2, 3:])

## no-recoding-without-an-intercept
f <- lm(breaks ~ wool + tension - 1, breaks); drop1(f); step(f)

## term-order-changes-the-model
lm(mpg ~ wt:hp + factor(cyl):wt, m); lm(mpg ~ factor(cyl):wt + wt:hp, m)

## candidates-are-coded-together
add1(lm(breaks ~ 1, breaks), c("wool", "tension", "wool:tension"))

## zero-weights-in-lm
# warns: R counts rows
f <- lm(mpg ~ wt + hp + drat, kept)  # py: f = lm("mpg ~ wt + hp + drat", m, weights="w0")
extractAIC(f); drop1(f, test = "F"); add1(f, ~ . + qsec, test = "Chisq"); step(f)$anova
anova(update(f, ~ . - hp), f, test = "Cp")

## zero-weights-in-glm
# warns: observations with zero weight
# warns: R counts rows
g <- glm(mpg ~ wt + hp + drat, data = kept)  # py: g = glm("mpg ~ wt + hp + drat", data=m, weights="w0")
AIC(g); BIC(g); step(g)$anova
g <- glm(carb ~ wt + drat, poisson, kept)  # py: g = glm("carb ~ wt + drat", poisson, m, weights="w0")
extractAIC(g, k = 3); BIC(g); step(g, k = 3)$anova

## gamma-table-is-an-approximation
g <- glm(mpg ~ wt + hp + qsec, Gamma, m); drop1(g); AIC(update(g, ~ . - wt)); step(glm(y ~ ., Gamma("log"), skewed))$anova

## glm-with-scale
# warns: the table misjudged
s <- step(glm(mpg ~ wt + hp + drat, data = m), scale = 100); s$anova
num(tail(s$anova$AIC, 1))  # py: num(AIC(s))

## fitted-model-as-the-whole-scope
# warns: R ignores a fitted
full <- lm(mpg ~ wt + hp + qsec, m)
step(lm(mpg ~ 1, m), formula(full))  # py: print(step(lm("mpg ~ 1", m), full))

## respelled-interaction-stays-in-the-model
# warns: R leaves ‘wt:hp’
add1(lm(mpg ~ hp + hp:wt, m), ~ . + qsec)[2, 2:4] |> num()  # py: num(add1(lm("mpg ~ wt:hp + hp", m), "~ . + qsec").iloc[1, 1:])
drop1(lm(mpg ~ hp + hp:wt, m), ~ .)$RSS |> num()  # py: num(drop1(lm("mpg ~ wt:hp + hp", m), "~ .").RSS)

## offset-of-the-empty-model
# warns: R forgets the offset
f <- lm(mpg ~ wt + offset(qsec) - 1, m)
num(c(deviance(f), deviance(update(f, ~ . - wt))))  # py: num(drop1(f).RSS)
