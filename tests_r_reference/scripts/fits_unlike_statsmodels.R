# Where R's fits differ from those of statsmodels.
m <- mtcars
m$w0 <- rep(0:1, c(8, 24))
m$noise <- sin(1:32)
m$trials <- m$gear + m$carb
m$share <- m$carb / m$trials
kept <- m[m$w0 > 0, ]

## aic-counts-sigma
f <- lm(mpg ~ wt + hp, m); num(AIC(f)); num(BIC(f)); extractAIC(f); logLik(f)

## gaussian-glm-aic
extractAIC(glm(mpg ~ wt + hp, data = m))

## gaussian-log-link
g <- glm(mpg ~ wt + hp, gaussian("log"), m); logLik(g); num(summary(g)$dispersion)

## gamma-and-inverse-gaussian-aic
num(AIC(glm(mpg ~ wt + hp, Gamma, m))); num(AIC(glm(mpg ~ wt + hp, inverse.gaussian, m)))

## weighted-gamma
summary(glm(mpg ~ wt + hp, Gamma, m, weights = carb))

## proportions-with-trials
glm(share ~ wt, binomial, m, weights = trials); glm(cbind(carb, gear) ~ wt, binomial, m)

## poisson-with-fractions
glm(mpg ~ wt, poisson, m)

## zero-weights
f <- lm(mpg ~ wt + hp, m, weights = w0); df.residual(f); nobs(f); logLik(f); summary(f); num(residuals(f))

## later-copy-is-aliased
coef(lm(mpg ~ wt + I(2 * wt) + hp, m))

## lm-and-glm-tolerances-differ
lm(mpg ~ wt + I(wt + 1e-8 * noise), m)$rank; glm(mpg ~ wt + I(wt + 1e-8 * noise), data = m)$rank

## tiny-column-is-kept
f <- lm(mpg ~ wt + I(hp * 1e-18), m); f; num(deviance(f))

## huge-constant-hides-a-column
lm(mpg ~ wt + I(1e9 + qsec), m)

## iteration-counts
for (family in list(gaussian(), Gamma("log"), inverse.gaussian())) print(glm(mpg ~ wt + hp, family, m)$iter)

## cloglog-stops-where-r-stops
g <- glm(am ~ wt + hp, binomial("cloglog"), m); g$iter; num(coef(g)); num(vcov(g))

## anova-keeps-term-order
anova(lm(mpg ~ wt + factor(cyl), m))

## anova-leaves-out-aliased-terms
anova(lm(mpg ~ wt + I(2 * wt) + hp, m))

## anova-of-three-models
anova(lm(mpg ~ wt, m), lm(mpg ~ wt + hp, m), lm(mpg ~ wt + hp + qsec, m))

## anova-big-to-small-and-glm
anova(lm(mpg ~ wt + hp, m), lm(mpg ~ wt, m)); anova(glm(vs ~ mpg + wt, binomial, m))
