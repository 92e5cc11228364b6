source("harness/tight_categorical.R")
homes <- housing
few <- housing[c(1, 7, 40), ]
one <- housing[5, ]
cars <- transform(mtcars, g = factor(gear), twice = 2 * wt, gap = replace(qsec, c(2, 9), NA), holed = factor(gear, c(3, 4, 6, 5)),
                  words = c("b", "A", "c")[gear - 2])
new <- cars[1:3, ]

## housing
m <- multinom(Sat ~ Infl + Type + Cont, homes, weights = Freq, trace = FALSE); m; summary(m)
## ratios-and-correlation
m <- multinom(Sat ~ Cont, homes, weights = Freq); summary(m, correlation = TRUE, Wald.ratios = TRUE); summary(m, digits = 3, correlation = TRUE)
## intercept-only
m <- multinom(Sat ~ 1, homes, weights = Freq); m; summary(m)
## no-intercept
multinom(gear ~ wt - 1, cars)
## text-and-logical
multinom(words ~ wt, cars); multinom(am > 0 ~ wt, cars)$lev
## two-classes
m <- multinom(am ~ wt, cars); m; summary(m, Wald.ratios = TRUE, correlation = TRUE); vcov(m); confint(m); num(fitted(m)); num(residuals(m))
## two-classes-predicted
m <- multinom(am ~ wt, cars); predict(m, new); predict(m, new, type = "probs")
## offset
summary(multinom(am ~ wt + offset(drat), cars), digits = 5)
## counts
m <- multinom(cbind(gear, carb, cyl) ~ wt, cars); summary(m); BIC(m); predict(m, new); num(residuals(m)); num(m$weights)
## two-columns-of-counts
m <- multinom(cbind(gear, carb) ~ wt, cars, weights = drat); summary(m); predict(m, new, type = "probs"); confint(m)
## parts
m <- multinom(g ~ wt, cars); coef(m); m$lev; m$edf; m$rank; m$AIC; vcov(m); num(fitted(m)); summary(m)$standard.errors
## likelihood
m <- multinom(Sat ~ Infl, homes, weights = Freq); logLik(m); AIC(m); BIC(m); deviance(m); extractAIC(m, k = 3)
## predictions
m <- multinom(Sat ~ Infl + Type, homes, weights = Freq); predict(m); predict(m, few); predict(m, few, type = "probs"); predict(m, one, type = "p")
## missing
m <- multinom(g ~ gap, cars); m; predict(m, new); predict(m, new, type = "probs")
## excluded
m <- multinom(g ~ gap, cars, na.action = na.exclude); num(fitted(m)); num(residuals(m)); predict(m)
## empty-class
multinom(holed ~ wt, cars)
## aliased
m <- multinom(g ~ wt + twice, cars); summary(m); dropterm(m)
## unused-level
m <- multinom(Sat ~ Type, homes, weights = Freq, subset = Type != "Atrium"); num(coef(m)); num(vcov(m)); m$edf
## intervals
m <- multinom(Sat ~ Infl + Cont, homes, weights = Freq); confint(m); confint(m, 2, level = 0.9)
## anova
m <- multinom(Sat ~ Infl + Cont, homes, weights = Freq); anova(m, update(m, ~1), update(m, ~ . + Type)); anova(update(m, ~Cont), m, test = "none")
## Anova
m <- multinom(Sat ~ Infl * Type + Cont, homes, weights = Freq); car::Anova(m); car::Anova(m, type = 3)
## single-terms
m <- multinom(Sat ~ Infl + Cont, homes, weights = Freq); dropterm(m, test = "Chisq"); addterm(m, ~ .^2 + Type, test = "Chisq")
## step
s <- step(multinom(Sat ~ Infl * Cont, homes, weights = Freq), ~ Infl * Cont + Type); s; s$anova
## stepAIC
s <- stepAIC(multinom(Sat ~ Infl * Type + Cont, homes, weights = Freq), k = 7); s; s$anova
## zero-weights
s <- stepAIC(multinom(Sat ~ Infl + Cont, homes, weights = Freq * (Freq > 10)), trace = 0, k = 20); s$anova
## refused
fails(multinom(cbind(vs, am) ~ wt, cars)); fails(multinom(g ~ 0, cars)); fails(anova(multinom(g ~ wt, cars))); fails(multinom(g ~ wt + offset(drat), cars))
fails(multinom(g ~ wt, cars, subset = gear == 3))
