# Anova, vif, intervals and influence.
source("harness/tight_glm_nb.R")
library(car)
moore <- Moore
duncan <- Duncan
savings <- LifeCycleSavings
births <- transform(MASS::birthwt, race = factor(race))
menarche <- MASS::menarche
school <- MASS::quine
trees <- datasets::trees
air <- airquality[1:25, ]
eight <- trees[c(1, 4, 9, 13, 17, 22, 27, 31), ]
cars <- MASS::Cars93[c("Price", "Type", "AirBags", "Horsepower", "Origin", "Weight")]
split <- data.frame(x = c(1:10, 5.5), y = c(rep(0:1, each = 5), 1), g = rep(c("a", "b"), c(8, 3)))
influence <- function(f) for (measure in list(hatvalues, cooks.distance, rstandard, rstudent, dffits, dfbetas)) num(measure(f))

## anova-types-lm
f <- lm(conformity ~ fcategory * partner.status, moore, contrasts = list(fcategory = "contr.sum", partner.status = "contr.sum")); Anova(f); Anova(f, type = "III")

## anova-three-way-and-weights
f <- lm(log(Days + 1) ~ Eth * Sex * Lrn + Age, school, weights = rep(1:2, 73)); Anova(f, type = 2); Anova(f, type = 3)

## anova-without-intercept-or-terms
Anova(lm(sr ~ pop15 + ddpi - 1, savings), type = 3); Anova(lm(prestige ~ type + income - 1, duncan)); Anova(lm(sr ~ 1, savings))

## anova-aliased
f <- lm(Price ~ Type * AirBags + Horsepower, cars); Anova(f); fails(Anova(f, type = 3))
f <- lm(sr ~ pop15 + I(2 * pop15) + ddpi, savings); Anova(f); Anova(f, type = 3, singular.ok = TRUE)

## anova-sandwich
f <- lm(prestige ~ income * type + education, duncan); Anova(f, white.adjust = TRUE); Anova(f, type = 3, vcov. = vcov(f) * 2)
for (kind in c("hc0", "hc1", "hc2", "hc4")) print(Anova(update(f, weights = education), type = 3, white.adjust = kind))

## anova-error-model
Anova(lm(sr ~ pop15 + ddpi, savings), error = lm(sr ~ ., savings))

## anova-logistic
g <- glm(low ~ race * smoke + lwt, binomial, births)
for (test in c("LR", "Wald", "F")) { print(Anova(g, test.statistic = test)); print(Anova(g, type = "III", test.statistic = test)) }

## anova-with-dispersion
g <- glm(Days ~ Eth * Age + Sex, quasipoisson, school); Anova(g); Anova(g, type = 3); Anova(g, test.statistic = "Wald")
for (estimate in c("pearson", "dispersion", "deviance")) print(Anova(g, test.statistic = "F", error.estimate = estimate))

## anova-other-families
Anova(glm(Volume ~ Girth * Height, data = trees), type = 3); Anova(glm(Volume ~ log(Girth) + offset(log(Height)), Gamma("log"), trees))
Anova(MASS::glm.nb(Days ~ Eth * Sex, school)); Anova(glm(cbind(Menarche, Total - Menarche) ~ poly(Age, 2), binomial, menarche))
Anova(glm(low ~ lwt + I(2 * lwt) + age, binomial, births))

## vif
vif(lm(sr ~ ., savings)); vif(lm(sr ~ pop15 * dpi, savings, weights = pop75)); vif(glm(low ~ age + lwt + smoke, binomial, births))

## generalised-vif
vif(lm(Price ~ Type + poly(Horsepower, 2) + Origin + Weight, cars)); vif(glm(low ~ race * smoke + age, binomial, births))

## vif-refusals
vif(lm(sr ~ pop15 + dpi - 1, savings)); fails(vif(lm(sr ~ pop15, savings))); fails(vif(lm(sr ~ pop15 + I(2 * pop15), savings)))

## confint-lm
f <- lm(sr ~ pop15 + I(2 * pop15) + ddpi, savings, weights = pop75); confint(f); confint(f, "ddpi", 0.9); confint(f, c(4, 1), level = 0.9995); confint.default(f, level = 0.5)

## profile-logistic
g <- glm(low ~ lwt + race + smoke, binomial, births); confint(g); confint(g, "smoke", 0.99); confint(g, 2:3, level = 0.8); confint.default(g)

## profile-counts-and-links
confint(glm(cbind(Menarche, Total - Menarche) ~ Age, binomial("probit"), menarche)); confint(glm(Days ~ Eth + Sex + offset(log(as.numeric(Age))), poisson, school))

## profile-with-dispersion
confint(glm(Volume ~ log(Girth) + Height, Gamma("log"), trees)); confint(glm(Days ~ Eth, quasipoisson, school)); confint(glm(Volume ~ Girth, data = eight))

## profile-negative-binomial
confint(MASS::glm.nb(Days ~ Eth + Sex, school)); confint(glm(Days ~ Eth, MASS::negative.binomial(2), school))

## profile-score-test
confint(glm(low ~ smoke + ht, binomial, births), test = "Rao"); confint(glm(Volume ~ log(Girth), Gamma("log"), trees), test = "Rao")

## profile-aliased-and-one-column
confint(glm(low ~ lwt + I(2 * lwt), binomial, births)); confint(glm(low ~ 1, binomial, births))

## profile-near-separation
confint(glm(low ~ I(ptl > 2) + ui, binomial, births))

## influence-lm
f <- lm(sr ~ ., savings); influence(f); hatvalues(lm(Volume ~ Girth, eight)); dfbetas(lm(Volume ~ Girth, eight))

## influence-weights
f <- lm(Volume ~ Girth + Height, eight, weights = c(0, 1, 2, 3, 1, 2, 0.5, 1)); influence(f); rstandard(f, type = "predictive"); rstandard(f, sd = 2); cooks.distance(f, sd = 2)

## influence-excluded-rows
f <- lm(Ozone ~ Solar.R + Wind, air, na.action = "na.exclude"); influence(f); rstudent(f); influence(update(f, na.action = "na.omit"))

## influence-leverage-one-and-aliasing
f <- lm(Volume ~ Girth + I(Girth > 20) + I(2 * Girth), eight); influence(f); rstandard(f)

## influence-binomial
g <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, menarche); influence(g); num(rstandard(g, type = "pearson")); influence(glm(low ~ lwt + race, binomial, births))

## influence-other-families
influence(glm(Volume ~ log(Girth), Gamma("log"), trees, weights = Height)); influence(glm(Days ~ Eth + Age, quasipoisson, school)); influence(glm.nb(Days ~ Eth + Age, school))

## press
f <- lm(sr ~ pop15 + ddpi, savings, weights = pop75)
num(sum(sapply(1:50, function(i) savings$pop75[i] * (savings$sr[i] - predict(update(f, data = savings[-i, ]), savings[i, ]))^2)))  # py: num(press(f))
