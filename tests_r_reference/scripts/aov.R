library(MASS)
peas <- transform(npk, yield = yield + sin(1:24))
cars <- mtcars
air <- airquality
school <- quine
two <- mtcars[c(1, 3), ]
one <- mtcars[1, ]

## blocks
a <- aov(yield ~ block + N * K, peas); a; summary(a); anova(a)
## intercept-row
summary(aov(yield ~ block + N * K, peas), intercept = TRUE)
## confounded
a <- aov(yield ~ block + N * P * K, peas); a; summary(a); coef(a); num(vcov(a)); confint(a); a$coefficients
## complete
a <- aov(mpg ~ wt + I(2 * wt) + hp, cars); coef(a, complete = TRUE); vcov(a, complete = TRUE); confint(a, 3); confint.default(a)
## long-aliased-label
summary(aov(mpg ~ wt + I(2 * wt + 100000) + hp, cars))
## intercept-only
a <- aov(mpg ~ 1, cars); a; summary(a)
## empty
a <- aov(mpg ~ 0, cars); a; summary(a)
## no-intercept
a <- aov(mpg ~ wt - 1, cars); a; summary(a)
## all-aliased
aov(mpg ~ I(wt * 0), cars)
## weights
a <- aov(mpg ~ wt, cars, weights = gear - 3); a; summary(a)
## missing
a <- aov(Ozone ~ Wind + factor(Month), air); a; summary(a); aov(Ozone ~ 1, air)
## saturated
a <- aov(mpg ~ wt, two); a; summary(a)
## one-row
aov(mpg ~ 1, one)
## offset
a <- aov(mpg ~ wt + offset(hp), cars); a; summary(a)
## balanced
aov(yield ~ N + P, peas, contrasts = list(N = "contr.sum", P = "contr.sum")); aov(mpg ~ poly(wt, 2), cars)
## nearly-balanced
aov(mpg ~ I(wt - 3.21725 + 1e-08), cars); aov(mpg ~ I(wt - 3.21725 + 3e-08), cars)
## large-and-small
a <- aov(I(mpg * 1e6) ~ wt + drat, cars); a; summary(a); summary(aov(I(mpg / 1e4) ~ wt + drat, cars))
## step
step(aov(yield ~ block + N * K + P, peas))
## stepAIC
a <- aov(log(Days + 2.5) ~ Eth * Sex * Age * Lrn, school)
s <- stepAIC(update(a, . ~ . - Eth:Sex:Age:Lrn), list(upper = ~ Eth * Sex * Age * Lrn, lower = ~1), trace = FALSE); s$anova; s
## single-terms
a <- aov(yield ~ block + N + K, peas); add1(a, ~ . + P + N:K, test = "F"); drop1(a, test = "F")
addterm(a, ~ . + P, test = "F"); dropterm(a, test = "F")
## comparisons
a <- aov(yield ~ block + N * K, peas); anova(update(a, ~ . - N:K), a); car::Anova(a); car::Anova(a, type = 3)
## marginal-tests-with-aliased
car::Anova(aov(yield ~ block + N * P * K, peas))
## likelihood-and-predictions
a <- aov(mpg ~ wt + factor(cyl), cars, subset = hp > 70); logLik(a); AIC(a); BIC(a); predict(a, two, interval = "confidence")
## the-table
print(summary(aov(yield ~ block + N, peas))[[1]])  # py: print(summary(aov("yield ~ block + N", peas))[0])
## class
print(class(aov(yield ~ block, peas)))  # py: R.print(R.class_(aov("yield ~ block", peas)))
