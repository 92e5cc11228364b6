library(survival)
lung <- survival::lung[c("time", "status", "age", "sex", "ph.ecog", "wt.loss")]
full <- transform(na.omit(lung), w = rep_len(1:3, 213), o = cos(age))
veteran <- survival::veteran
heart <- survival::heart

## efron
f <- coxph(Surv(time, status) ~ age + sex + wt.loss, lung); f; summary(f); vcov(f); confint(f); logLik(f)
num(c(AIC(f), BIC(f), nobs(f), f$iter, f$score, f$wald.test)); f$concordance; f$means; num(summary(f)$rsq)

## breslow
summary(coxph(Surv(time, status) ~ karno * celltype, veteran, ties = "breslow"))

## status-codings
coef(coxph(Surv(time, status == 2) ~ age, lung)); coef(coxph(survival::Surv(time, event = status - 1) ~ age, lung))
coef(coxph(Surv(time) ~ age, lung)); coef(coxph(Surv(time, status, type = "right", origin = 3) ~ age - 1, lung))
coxph(Surv(time, ph.ecog) ~ age, lung)

## start-stop
f <- coxph(Surv(start, stop, event) ~ age + transplant + strata(surgery), heart); summary(f); f$concordance
num(residuals(f)); num(residuals(f, "deviance"))

## empty-intervals
coxph(Surv(start, pmin(stop, 50), event) ~ age, heart)

## times-equal-but-for-rounding
coef(coxph(Surv(time / 10 + age - age, status) ~ sex, lung))
coef(coxph(Surv(time / 10 + age - age, status) ~ sex, lung, timefix = FALSE))

## strata
summary(coxph(Surv(time, status) ~ karno + strata(trt, celltype), veteran))
coef(coxph(Surv(time, status) ~ karno:strata(trt, celltype), veteran))
coef(coxph(Surv(time, status) ~ karno * strata(celltype), veteran))
coxph(Surv(time, status) ~ age + strata(ph.ecog, na.group = TRUE), lung)

## whole-weights-and-offset
f <- coxph(Surv(time, status) ~ age + sex + offset(o), full, weights = w); summary(f); f$concordance; f$means
num(residuals(f)); num(residuals(f, "deviance")); num(f$linear.predictors); num(weights(f)); num(fitted(f))

## robust
f <- coxph(Surv(time, status) ~ age + sex, full, weights = age / 50); f; summary(f); car::Anova(f); fails(anova(f))
vcov(update(f, robust = FALSE)); fails(coxph(Surv(start, stop, event) ~ age, heart, robust = TRUE))
f <- coxph(Surv(start, stop, event) ~ age + year, heart, weights = year + 1); summary(f); f$means

## robust-score-test-with-offset
# warns: R leaves the offset out
f <- coxph(Surv(time, status) ~ age + sex + offset(o), full, robust = TRUE)
u <- residuals(update(f, iter.max = 0), "score"); num(colSums(u) %*% solve(crossprod(u), colSums(u)))  # py: num(summary(f).robscore["test"])

## null-models
f <- coxph(Surv(time, status) ~ 1, lung); f; summary(f); extractAIC(f); coxph(Surv(time, status) ~ strata(ph.ecog), lung)

## aliased
f <- coxph(Surv(time, status) ~ age + I(2 * age) + sex, lung); f; summary(f); vcov(f); anova(f); step(f)
fails(update(f, singular.ok = FALSE)); coxph(Surv(time, status) ~ trt + karno + strata(trt), veteran)

## unused-level
coef(coxph(Surv(time, status) ~ celltype, veteran, subset = celltype != "adeno"))

## no-events
f <- coxph(Surv(time, 0 * status) ~ age, lung); f; summary(f); logLik(f)

## infinite-coefficient
coxph(Surv(time, status) ~ I(status == 2) + age, lung)

## errors-when-the-iterations-run-out
# warns: Ran out of iterations
# warns: R's standard errors ignore
b <- suppressWarnings(coef(coxph(Surv(time, status) ~ age + sex, lung, iter.max = 2)))  # py: pass
num(vcov(coxph(Surv(time, status) ~ age + sex, lung, init = b, iter.max = 0)))  # py: num(vcov(coxph("Surv(time, status) ~ age + sex", lung, iter_max=2)))

## rank-when-the-iterations-run-out
# warns: Ran out of iterations
# warns: R's standard errors ignore
# warns: R counts aliased columns
num(extractAIC(coxph(Surv(time, status) ~ age + sex + I(2 * age), lung))[1])  # py: num(extractAIC(coxph("Surv(time, status) ~ age + sex + I(2 * age)", lung, iter_max=2))[0])

## wald-test-of-columns-of-very-different-sizes
# warns: R's Wald test leaves
num(coxph(Surv(time, status) ~ age + sex, lung)$wald.test)  # py: num(coxph("Surv(time, status) ~ I(age * 5e4) + sex", lung).wald_test)
num(coxph(Surv(time, status) ~ I(age * 3e4) + sex, lung)$wald.test)

## control
# warns: R's standard errors ignore
f <- coxph(Surv(time, status) ~ age + sex, lung, iter.max = 2); num(coef(f)); f$iter
num(coef(coxph(Surv(time, status) ~ age + sex, lung, control = coxph.control(eps = 1e-3))))
f <- coxph(Surv(time, status) ~ age + sex, lung, init = c(0.01, 0)); num(f$loglik); num(c(f$score, f$wald.test))

## summary-options
f <- coxph(Surv(time, status) ~ age, lung); summary(f, conf.int = 0.9, scale = 10); summary(f, conf.int = FALSE)

## predictions
f <- coxph(Surv(time, status) ~ karno + celltype + offset(age / 50) + strata(trt) + strata(prior), veteran)
new <- veteran[c(1, 2, 80, 137), ]  # py: new = veteran.iloc[[0, 1, 79, 136]]
predict(f, new); predict(f, new, reference = "sample"); predict(f, new, reference = "zero"); num(predict(f))
predict(f, new, type = "risk", se.fit = TRUE); predict(f, new, se.fit = TRUE)
predict(update(f, ~ . - karno), new, reference = "zero")

## excluded-rows
f <- coxph(Surv(time, status) ~ wt.loss + strata(ph.ecog), lung, na.action = na.exclude)
num(residuals(f)); num(predict(f))

## anova
f <- coxph(Surv(time, status) ~ karno * celltype + strata(trt), veteran); anova(f)
anova(update(f, ~ . - karno:celltype), f); anova(f, f); anova(f, update(f, ~ karno + strata(trt)), test = "F")
fails(anova(f, update(f, ~ karno))); fails(anova(f, update(f, ties = "breslow")))

## anova-keeps-weights-and-offset
# warns: R fits the smaller
f <- coxph(Surv(time, status) ~ age + sex + offset(o), full, weights = w)
num(anova(update(f, ~ offset(o)), update(f, ~ . - sex), f)$loglik)  # py: num(anova(f).loglik)
num(drop1(f, test = "Chisq")$LRT[-1])  # py: num(Anova(f)["LR Chisq"])

## car
f <- coxph(Surv(time, status) ~ karno * celltype + age, veteran)
car::Anova(f); car::Anova(f, type = 3); car::Anova(f, test.statistic = "Wald"); car::Anova(update(f, ~ age))
car::Anova(update(f, ~ . + strata(trt)))

## car-with-two-strata-terms
# warns: R loses a term
f <- coxph(Surv(time, status) ~ karno * age + strata(trt) + strata(prior), veteran)
car::Anova(update(f, ~ karno * age + strata(trt, prior)), test.statistic = "Wald")  # py: show(Anova(f, test_statistic="Wald"))

## single-terms
f <- coxph(Surv(time, status) ~ karno + celltype + strata(trt), veteran)
drop1(f, test = "Chisq"); add1(f, ~ .^2 + age, test = "Chisq")
MASS::dropterm(f, test = "Chisq"); MASS::addterm(f, ~ . + age + prior, test = "Chisq")

## step
s <- step(coxph(Surv(time, status) ~ ., veteran)); s; s$anova
step(coxph(Surv(time, status) ~ 1, veteran), ~ (karno + celltype + trt)^2)$anova

## step-keeps-strata
# warns: R's step drops
f <- coxph(Surv(time, status) ~ karno + age + strata(trt) + prior, veteran)
step(f, list(lower = ~ strata(trt)))$anova  # py: show(step(f).anova)

## stepAIC-with-strata
MASS::stepAIC(coxph(Surv(time, status) ~ karno + prior + age * strata(trt), veteran))$anova
MASS::stepAIC(coxph(Surv(time, status) ~ prior + strata(trt), veteran), ~ . + karno * strata(trt), k = 0.1)$anova

## missing-values-in-a-search
fails(step(coxph(Surv(time, status) ~ age + wt.loss, lung)))

## steps-that-lose-twice
f <- coxph(Surv(time, status) ~ ph.ecog, full, init = 6); num(coef(f)); num(f$iter)
f <- coxph(Surv(0 * time, time, status) ~ ph.ecog, full, init = 6); num(coef(f)); num(f$iter)
f <- coxph(Surv(time, status) ~ ph.ecog, full, init = 6, ties = "exact"); num(coef(f)); num(f$iter)
