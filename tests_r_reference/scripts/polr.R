source("harness/tight_categorical.R")
homes <- housing
few <- housing[c(1, 7, 40), ]
one <- housing[5, ]
cars <- transform(mtcars, g = factor(gear), twice = 2 * wt, gap = replace(qsec, c(2, 9), NA), spare = factor(am, c(2, 0, 1)))
new <- cars[1:3, ]

## logistic
p <- polr(Sat ~ Infl + Type + Cont, homes, weights = Freq, Hess = TRUE); p; summary(p)
## probit
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq, method = "probit"); p; summary(p)
## loglog
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq, method = "loglog"); p; summary(p)
## cloglog
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq, method = "cloglog"); p; summary(p)
## no-coefficients
p <- polr(Sat ~ 1, homes, weights = Freq); p; summary(p)
## digits-and-correlation
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq); summary(p, digits = 3); summary(p, correlation = TRUE)
## parts
p <- polr(g ~ wt + qsec, cars); coef(p); p$zeta; p$lev; p$edf; num(p$lp); num(fitted(p)); num(vcov(p), 1e-7); num(coef(summary(p)), 1e-7)
## likelihood
p <- polr(Sat ~ Infl, homes, weights = Freq); logLik(p); AIC(p); BIC(p); nobs(p); df.residual(p); deviance(p); extractAIC(p, k = 3)
## fractional-weights
p <- polr(g ~ wt, cars, weights = drat); p; nobs(p); BIC(p)
# only R warns: non-integer #successes
## zero-weights
p <- polr(g ~ wt, cars, weights = carb - 1); summary(p); num(fitted(p))
## predictions
p <- polr(Sat ~ Infl + Type, homes, weights = Freq); predict(p); predict(p, few); predict(p, few, type = "probs"); predict(p, one, type = "p")
## missing
p <- polr(g ~ wt + gap, cars); p; summary(p); predict(p, new); predict(p, new, type = "probs")
## excluded
p <- polr(g ~ wt + gap, cars, na.action = na.exclude); num(fitted(p)); predict(p)
## subset-and-contrasts
polr(Sat ~ C(Infl, sum) + Cont, homes, weights = Freq, subset = Type != "Tower")
## large-deviance
p <- polr(Sat ~ 1, homes, weights = Freq, subset = rep(1:72, 100)); p; summary(p)
## aliased
p <- polr(g ~ wt + twice + qsec, cars); summary(p); drop1(p)
## unused-level
summary(polr(Sat ~ Type, homes, weights = Freq, subset = Type != "Tower"))
## no-intercept
polr(g ~ wt - 1, cars); summary(polr(g ~ factor(vs) - 1, cars))
## offset
p <- polr(g ~ wt + offset(drat), cars, method = "probit"); summary(p); num(fitted(p))
## profile
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq); num(confint(p), 1e-6); num(confint(p, "ContHigh", level = 0.8), 1e-6); confint.default(p)
## skew-profile
num(confint(polr(g ~ wt, cars)), 1e-6)
## anova
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq); anova(p, update(p, ~1), update(p, ~ . + Type)); anova(p, p); anova(update(p, ~Cont), p, test = "none")
## Anova
p <- polr(Sat ~ Infl * Type + Cont, homes, weights = Freq); car::Anova(p); car::Anova(p, type = 3)
## single-terms
p <- polr(Sat ~ Infl + Cont, homes, weights = Freq); drop1(p, test = "Chisq"); add1(p, ~ . + Type, test = "Chisq"); dropterm(p, test = "Chisq"); addterm(p, ~ .^2 + Type)
## step
s <- step(polr(Sat ~ 1, homes, weights = Freq), ~ Infl * Type * Cont); s; s$anova
## stepAIC
s <- stepAIC(polr(Sat ~ Infl + Type + Cont, homes, weights = Freq), ~ .^2, k = 3); s; s$anova
## refused
fails(polr(gear ~ wt, cars)); fails(polr(factor(am) ~ wt, cars)); fails(anova(polr(g ~ wt, cars))); fails(polr(g ~ wt, cars, start = c(1, 2)))
