# step, add1, drop1 and anova on real data.
savings <- LifeCycleSavings
crime <- MASS::UScrime
births <- transform(MASS::birthwt[-10], race = factor(race, labels = c("white", "black", "other")), ptl = ptl > 0, ftv = ordered(pmin(ftv, 2)))
quine <- MASS::quine
ships <- transform(subset(MASS::ships, service > 0), year = factor(year), period = factor(period))
cars <- MASS::Cars93[c("Price", "Type", "MPG.city", "AirBags", "DriveTrain", "Horsepower", "Origin", "Weight", "Luggage.room")]
complete <- na.omit(cars)
snails <- MASS::snails
plots <- npk
trees <- datasets::trees
judges <- USJudgeRatings
gas <- data.frame(CO2)[-1]
extra <- sin(1:31)
tests <- c("none", "Chisq", "F")

## backward
s <- step(lm(log(y) ~ ., crime)); s$anova; summary(s)

## forward
step(lm(RTEN ~ 1, judges), formula(lm(RTEN ~ ., judges)), direction = "forward")$anova

## both-ways-by-bic
step(lm(log(y) ~ Po2 + Pop + U1 + GDP, crime), list(upper = lm(log(y) ~ ., crime)), k = log(47))$anova

## lower-and-upper
step(lm(sr ~ pop15 + pop75 + dpi, savings), list(lower = ~ dpi, upper = ~ (. + ddpi)^2), test = "Chisq")

## three-way-interactions
s <- step(lm(log(Days + 2.5) ~ Eth * Sex * Age * Lrn, quine)); s$anova; coef(s)

## growing-interactions
step(lm(log(Days + 2.5) ~ 1, quine), ~ Eth * Sex * Age * Lrn, k = 1)$anova

## empty-cells
step(lm(log(Price) ~ Type * AirBags + Type * DriveTrain + Horsepower, cars), ~ . + Origin * Type, test = "F")$anova

## confounded-blocks
f <- lm(log(yield) ~ block + N * P * K, plots); anova(f); drop1(f, ~ ., test = "F"); step(f)$anova

## nested-terms
f <- lm(uptake ~ Type/Treatment + Type/log(conc), gas); anova(f); drop1(f); add1(f, ~ . + Treatment + log(conc), test = "F"); step(f, ~ . + Treatment:log(conc))

## splines-and-polynomials
step(lm(Volume ~ poly(Height, 3) + Girth, trees), ~ . + I(Girth^2) + splines::ns(Girth, 3) + log(Height), test = "F")

## weights-and-subset
step(lm(sr ~ ., savings, weights = 1/pop15, subset = ddpi < 10), ~ .^2)

## caller-variable-in-the-scope
step(lm(Volume ~ Girth, trees), ~ . + extra + Height); add1(lm(Volume ~ Girth, trees), ~ . + extra)

## step-limit
step(lm(y ~ ., crime), steps = 2, direction = "back")$anova

## step-twice
s <- step(lm(sr ~ ., savings), trace = 0); step(s, ~ . + I(ddpi^2), trace = FALSE)$anova; s$anova

## missing-values-stop-the-search
fails(step(lm(Price ~ Horsepower + Luggage.room + Weight + MPG.city, cars), k = 10)); step(lm(Price ~ ., complete), trace = 0)

## cp-with-interactions
step(lm(sr ~ 1, savings), ~ (pop15 + dpi + ddpi)^2, scale = 14, test = "Chisq")$anova

## logistic
s <- step(glm(low ~ ., binomial, births), ~ .^2); s$anova; summary(s)

## logistic-with-tests
step(glm(low ~ age + lwt + race, binomial(link = "probit"), births), ~ . + smoke + ht, test = "Rao"); step(glm(low ~ age + lwt, binomial, births), test = "LRT")

## binomial-counts
step(glm(cbind(Deaths, N - Deaths) ~ Species * Exposure + Rel.Hum * Temp, binomial, snails), k = log(96))

## poisson-with-offset
step(glm(incidents ~ offset(log(service)), poisson, ships), ~ . + type * year + period, direction = "forward", steps = 3)

## gamma
step(glm(Price ~ Horsepower + Weight + MPG.city, Gamma(link = "log"), cars), ~ . + Origin + AirBags, test = "F")$anova

## gaussian-glm
step(glm(sr ~ ., data = savings, weights = pop75), test = "LRT")

## inverse-gaussian
step(glm(Volume ~ log(Girth), inverse.gaussian(link = "log"), trees), ~ . + log(Height) + extra)$anova

## lm-single-terms
f <- lm(Price ~ Type + Horsepower * Origin, cars, weights = Weight)
for (test in tests) { print(drop1(f, test = test)); print(add1(f, ~ . + AirBags + Type:Origin + MPG.city, test = test)) }

## lm-single-terms-with-scale
f <- lm(sr ~ pop15 + ddpi, savings)
for (test in tests) { print(drop1(f, scale = 14.5, test = test, k = 3)); print(add1(f, ~ . + dpi + pop75, scale = 14.5, test = test)) }

## single-term-scopes
f <- lm(sr ~ pop15 * ddpi + dpi, savings); drop1(f, ~ dpi + pop15); drop1(f, "dpi"); drop1(f, c("pop15:ddpi", "ddpi")); drop1(f, lm(sr ~ dpi, savings))
add1(f, lm(sr ~ .^2, savings)); add1(f, "pop75"); add1(f, c("dpi", "I(dpi^2)")); drop1(lm(sr ~ 1, savings))
fails(drop1(f, ~ pop75)); fails(add1(f)); fails(add1(f, ~ .)); fails(add1(f, ~ pop75)); fails(drop1(f, test = "LRT"))

## aliased-columns-stand-in
f <- lm(sr ~ pop15 + pop75 + I(pop15 + pop75) + ddpi, savings); drop1(f, test = "F"); drop1(f, all.cols = FALSE)

## glm-single-terms
g <- glm(Days ~ Eth + Age + Sex:Lrn, poisson, quine)
for (test in c("none", "Rao", "LRT", "Chisq", "F")) { print(drop1(g, test = test)); print(add1(g, ~ . + Eth:Age, test = test)) }

## quasi-single-terms
g <- glm(Days ~ Eth + Age, quasipoisson, quine)
for (test in c("Rao", "LRT", "F")) { print(drop1(g, test = test)); print(add1(g, ~ . + Lrn + Eth:Age, test = test)) }

## glm-single-terms-with-scale
g <- glm(Price ~ Horsepower + Origin, data = cars); drop1(g, scale = 30, test = "LRT"); add1(g, ~ . + Type, scale = 30, test = "Rao", k = 4)

## glm-additions-on-fewer-rows
add1(glm(Price ~ Horsepower, Gamma, cars), ~ . + Luggage.room + Weight, test = "LRT")

## lm-comparisons
a <- lm(sr ~ pop15, savings); b <- update(a, ~ . + ddpi); d <- update(b, ~ (. + dpi + pop75)^2)
for (test in c("F", "Chisq", "Cp", "LRT")) print(anova(a, b, d, test = test))
anova(d, a, b, scale = 12); anova(a, b, test = NULL)  # py: print(anova(d, a, b, scale=12)); print(anova(a, b, test=False))

## ten-models
fits <- lapply(1:10, function(k) lm(as.formula(sprintf("y ~ poly(Po1, %d)", k)), crime)); do.call(anova, fits)  # py: print(anova(*[lm(f"y ~ poly(Po1, {k})", crime) for k in range(1, 11)]))

## glm-sequential
g <- glm(low ~ race + lwt + ftv * smoke, binomial, births)
for (test in c("Rao", "LRT", "F", "Cp")) print(anova(g, test = test))
anova(g, test = FALSE); anova(glm(low ~ 1, binomial, births))

## glm-sequential-with-offset-and-dispersion
g <- glm(incidents ~ type + period + offset(log(service)), quasipoisson, ships); anova(g); anova(g, test = "Rao"); anova(g, dispersion = 2); anova(update(g, ~ . - 1), test = "Rao")

## glm-comparisons
a <- glm(Price ~ Horsepower, Gamma("log"), cars); b <- update(a, ~ . + Type); d <- update(b, ~ . + Origin)
anova(a, b, d); anova(d, a, b, test = "Rao"); anova(a, b, test = "Cp"); anova(a, d, dispersion = 0.05, test = "Chisq")

## perfect-fit-warning
f <- lm(I(2 * Girth + 1) ~ Girth + Height, trees); rownames(drop1(f)); rownames(anova(f))

## cp-and-f-share-a-format
drop1(lm(I(sr/100) ~ pop15 + ddpi, savings), scale = 1.3, test = "F")

## infinite-null-deviance
anova(glm(Days ~ Eth - 1, poisson(link = "identity"), quine), test = "Cp")
