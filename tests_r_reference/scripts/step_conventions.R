# Conventions of step, add1, drop1 and anova.
m <- mtcars
twins <- transform(m, w2 = wt, w3 = 3 * wt)
wide <- setNames(m[c("mpg", "wt", "hp")], c("mpg", "重量", "hp"))
air <- airquality
flowers <- iris
eight <- m[1:8, ]
big <- m[m$cyl > 4, ]
accented <- paste0("ééééé", 1:12)
plain <- paste0("eeeee", 1:12)
chinese <- paste0("重量重量重", 1:12)

## zero-df-term-goes-first
step(lm(mpg ~ wt + I(2 * wt) + hp + I(wt + hp), m))$anova

## zero-df-additions
add1(lm(mpg ~ wt, m), ~ . + I(2 * wt) + hp, test = "Chisq"); step(lm(mpg ~ wt, m), ~ . + I(2 * wt) + hp)

## exact-tie-takes-scope-order
formula(step(lm(mpg ~ 1, twins), ~ w2 + wt, trace = 0)); formula(step(lm(mpg ~ 1, twins), ~ wt + w2, trace = 0))

## marginality-by-variable-sets
drop.scope(y ~ a + a:b:c); drop.scope(y ~ x + I(x^2)); drop.scope(y ~ a * b + c, y ~ b:a)

## only-margins-in-the-scope-block
add.scope(mpg ~ 1, mpg ~ wt:hp); add.scope(mpg ~ wt, mpg ~ wt * hp * qsec)

## explicit-scopes-skip-marginality
drop1(lm(mpg ~ wt * hp, m), ~ .); add1(lm(mpg ~ 1, m), c("wt", "wt:hp"))

## backward-by-default
step(lm(mpg ~ cyl + wt + drat + gear, m)); step(lm(mpg ~ cyl + wt + drat + gear, m), direction = "both")

## forward-without-scope
# warns: a forward search
step(lm(mpg ~ wt, m), direction = "forward")

## dot-in-a-scope-is-the-model
step(lm(mpg ~ 1, m), mpg ~ .)

## only-lower
step(lm(mpg ~ ., m), list(lower = ~ drat))

## unnamed-scope-list-and-string-scope
# warns: as in R, a scope list
formula(step(lm(mpg ~ wt + drat, m), list(~ drat, ~ wt + drat + hp), trace = 0))
formula(step(lm(mpg ~ wt + drat, m), "~ wt + drat + hp", trace = 0))

## scope-errors-follow-the-start-lines
fails(step(lm(mpg ~ wt + drat, m), ~ hp + wt)); fails(step(lm(mpg ~ wt, m), list(lower = ~ hp)))

## scope-variable-with-missing-values
fails(step(lm(Temp ~ Wind, air), ~ . + Ozone))

## scale-renames-the-column
step(lm(mpg ~ wt + hp + drat, m), scale = 6)$anova; step(lm(mpg ~ wt + hp, m), scale = 6)$anova

## k-and-test-in-the-trace
step(lm(mpg ~ wt + hp + drat, m), k = log(32), test = "F")

## glm-with-log-n-is-not-bic
g <- glm(mpg ~ wt, data = m); extractAIC(g, k = log(32)); BIC(g)

## rewriting-order
update(y ~ b:a + x + offset(o) + a - 1, ~ . + b)

## empty-model-without-intercept
update(y ~ x - 1, ~ . - x); step(lm(I(qsec - 17.85) ~ drat - 1, m))

## row-label-follows-the-scope
s <- step(lm(mpg ~ 1, m), ~ hp * wt); s$anova; formula(s)

## start-line-expands-the-dot-only
invisible(step(lm(mpg ~ (wt + hp + qsec + drat + disp)^2, m), steps = 0)); invisible(step(lm(mpg ~ . - wt, m), steps = 0))

## labels-are-deparsed
labels(terms(y ~ I(x**2) + I(x*1e5) + I(x / 2) + log(x,base=2)))

## wrapping-counts-bytes
reformulate(accented, "y"); reformulate(plain, "y"); reformulate(chinese, "y")

## padding-counts-display-width
f <- lm(mpg ~ 重量 + hp, wide); drop1(f); f; summary(f)

## header-aic-has-two-decimals-then-seven-digits
f <- lm(mpg ~ 1, m)
for (k in c(-43.043449, 123342.8456, 99886.0576, -113.9444)) invisible(step(f, k = k))

## notation-is-chosen-per-column
drop1(lm(I(mpg * 1e5) ~ wt + hp, m))

## p-floor-and-no-stars
anova(lm(Sepal.Length ~ Petal.Length, flowers)); anova(lm(qsec ~ drat, m))

## narrow-console
options(width = 50); drop1(lm(mpg ~ wt + hp, m), test = "F")

## path-is-a-plain-data-frame
step(lm(mpg ~ wt + drat, m), ~ . + hp, trace = 0)$anova

## keep-has-a-column-per-model
step(lm(mpg ~ wt + hp + drat, m), keep = function(f, a) list(a = a, b = coef(f), c = formula(f)), trace = 0)$keep
step(lm(mpg ~ wt + hp + drat, m), keep = function(f, a) c(a, deviance(f)), trace = 0)$keep

## offsets-stay
step(lm(mpg ~ drat + offset(-5 * wt), m), ~ . + hp)

## poly-comes-before-subset
coef(lm(mpg ~ poly(wt, 2), m, subset = cyl > 4)); coef(lm(mpg ~ poly(wt, 2), big))

## quasi-families
g <- glm(carb ~ wt + hp, quasipoisson, m); fails(step(g)); drop1(g); drop1(g, test = "F")

## saturated-fit-and-matrix-response
fails(step(lm(mpg ~ ., eight))); fails(drop1(lm(cbind(mpg, hp) ~ wt, m)))

## glm-anova-tests-by-default
anova(glm(mpg ~ wt, Gamma, m)); anova(glm(carb ~ wt, quasipoisson, m)); anova(glm(am ~ wt, binomial, m))
drop1(glm(am ~ wt, binomial, m))

## two-f-statistics-for-one-term
g <- glm(mpg ~ wt + hp, Gamma, m); drop1(g, test = "F"); anova(g)

## two-chi-squares-for-one-term
f <- lm(mpg ~ wt + hp, m); drop1(f, test = "Chisq"); anova(lm(mpg ~ wt, m), f, test = "Chisq")

## column-name-depends-on-dispersion
drop1(glm(mpg ~ wt + hp, Gamma, m), test = "LRT"); drop1(glm(carb ~ wt + hp, poisson, m), test = "LRT")

## anova-keeps-argument-order
anova(lm(mpg ~ wt + hp + qsec, m), lm(mpg ~ wt, m), lm(mpg ~ hp, m)); fails(anova(lm(mpg ~ wt, m), lm(mpg ~ wt, big)))

## model-with-another-response-is-dropped
anova(lm(mpg ~ wt, m), lm(log(mpg) ~ wt + hp, m))
