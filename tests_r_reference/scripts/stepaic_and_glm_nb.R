# stepAIC, addterm, dropterm and negative binomial models.
library(MASS)
source("harness/tight_glm_nb.R")
crime <- UScrime
savings <- LifeCycleSavings
births <- transform(birthwt[-10], race = factor(race))
school <- quine
boats <- transform(subset(ships, service > 0), year = factor(year))
breaks <- warpbreaks
sprays <- InsectSprays
cars <- Cars93[c("Price", "Type", "MPG.city", "Horsepower", "Origin", "Weight", "Luggage.room")]
fits <- epil[c("y", "trt", "lbase", "lage", "V4")]
m <- mtcars

## stepaic-backward
s <- stepAIC(lm(log(y) ~ ., crime), trace = FALSE); s$anova; s

## stepaic-both-ways
stepAIC(lm(sr ~ pop75 + dpi, savings), list(lower = ~ dpi, upper = ~ (. + pop15 + ddpi)^2), test = "F")$anova

## stepaic-cp-and-aliasing
stepAIC(lm(sr ~ pop15 + pop75 + I(pop15 - pop75) + dpi, savings), scale = 15, test = "Chisq")$anova

## stepaic-without-a-move
stepAIC(lm(sr ~ pop15 + ddpi, savings), k = 1)$anova

## stepaic-logistic
stepAIC(glm(low ~ ., binomial, births), ~ . + age:ftv + smoke:ui, test = "Chisq", trace = 2)$anova

## stepaic-gamma-by-bic
stepAIC(glm(Price ~ 1, Gamma(link = "log"), cars), ~ Type + Horsepower + Origin + Weight, direction = "forward", k = log(93), test = "F")$anova

## stepaic-arguments
stepAIC(lm(sr ~ ., savings), trace = 0, steps = 1, keep = function(f, a) c(a, deviance(f)))$keep
stepAIC(glm(low ~ age + lwt, binomial, births), use.start = TRUE, trace = 0)$anova; fails(stepAIC(glm(Days ~ Eth, quasipoisson, school)))

## single-terms-lm
f <- lm(Price ~ Type + Horsepower * Origin, cars)
for (test in c("none", "Chisq", "F")) print(addterm(f, ~ . + Weight + Type:Origin, test = test, sorted = TRUE))
dropterm(f); dropterm(f, test = "F")

## dropterm-chi-square-is-that-of-drop1
# warns: MASS's dropterm gives
f <- lm(sr ~ pop15 + ddpi + dpi, savings)
num(drop1(f, test = "Chisq"))  # py: num(dropterm(f, test="Chisq"))

## single-terms-with-scale
f <- lm(sr ~ pop15 + ddpi + dpi, savings, weights = pop75); dropterm(f, scale = 30, sorted = TRUE, k = 3); addterm(f, ~ . + pop75, scale = 30, test = "Chisq"); dropterm(f, ~ dpi)

## single-terms-glm
g <- glm(incidents ~ type + year + offset(log(service)), poisson, boats)
for (test in c("none", "Chisq", "F")) { print(dropterm(g, test = test, sorted = TRUE)); print(addterm(g, ~ . + period, test = test, trace = TRUE)) }

## single-terms-with-dispersion
g <- glm(Price ~ Horsepower + Origin, data = cars); dropterm(g, test = "Chisq"); addterm(g, ~ . + Type, test = "F"); dropterm(g, scale = 30, test = "Chisq")
dropterm(glm(Days ~ Eth + Age, quasipoisson, school), test = "F")

## negative-binomial
g <- glm.nb(breaks ~ wool * tension, breaks); g; summary(g); num(g$theta); num(g$SE.theta); num(g$twologlik); num(vcov(g))

## negative-binomial-measures
g <- glm.nb(y ~ trt + lbase, fits); logLik(g); AIC(g); BIC(g); extractAIC(g, k = 4); num(residuals(g)); num(predict(g, fits, type = "response", se.fit = TRUE)$se.fit)

## negative-binomial-links-and-weights
summary(glm.nb(count ~ spray, sprays, init.theta = 5, link = "sqrt", weights = rep(1:2, 36))); num(coef(glm.nb(Days ~ Eth + Sex, school, link = "identity", init.theta = 2)))

## negative-binomial-offset
g <- glm.nb(Days ~ Eth + offset(log(as.numeric(Age))), school); summary(g); update(g, ~ . + Sex)

## negative-binomial-anova
g <- glm.nb(y ~ trt + lbase + lage, fits); anova(g); anova(g, update(g, ~ . - lage), update(g, ~ . + trt:lbase + V4))

## negative-binomial-single-terms
g <- glm.nb(y ~ trt + lbase + lage, fits); dropterm(g, test = "Chisq"); addterm(g, ~ . + V4 + trt:lbase, test = "Chisq", sorted = TRUE); drop1(g, test = "LRT"); add1(g, ~ . + V4, test = "F")
fails(dropterm(g, test = "F"))

## negative-binomial-stepaic
s <- stepAIC(glm.nb(Days ~ (Eth + Sex + Age + Lrn)^2, school), test = "Chisq"); s$anova; num(coef(s), 1e-7)

## negative-binomial-step
step(glm.nb(y ~ lbase + V4, fits), ~ (. + trt + lage)^2)$anova

## negative-binomial-without-overdispersion
g <- MASS::glm.nb(carb ~ wt + hp, m); g$th.warn
num(coef(glm(carb ~ wt + hp, poisson, m)), 1e-5)  # py: num(coef(g))

## known-theta
g <- glm(Days ~ Eth + Age + Sex, negative.binomial(1.5), school); summary(g); logLik(g); anova(g); anova(g, test = "F"); drop1(g, test = "LRT"); stepAIC(g)$anova; g$family
