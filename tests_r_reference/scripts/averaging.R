library(MuMIn)
library(MASS)
library(survival)
source("harness/tight_glm_nb.R")
d <- transform(mtcars, g = factor(gear), two = factor(am), big = wt > 3.2, w2 = 2 * wt, exposure = log(disp))
air <- airquality
complete <- na.omit(airquality)
births <- transform(birthwt, race = factor(race))
days <- quine
cancer <- esoph
patients <- survival::lung[c("time", "status", "age", "sex", "inst")]
s <- swiss
cement <- MASS::cement
few <- d[1:6, ]
pairs <- matrix(c(NA, FALSE, TRUE, NA, NA, TRUE, NA, NA, NA), 3, dimnames = rep(list(c("wt", "disp", "hp")), 2))
# MuMIn refuses a model that may drop rows, and rstep needs no such setting.
dredge <- function(global.model, ...) {
  old <- options(na.action = "na.fail")
  on.exit(options(old))
  eval.parent(replace(match.call(), 1, list(MuMIn::dredge)))
}

## AICc
a <- lm(mpg ~ wt, d); b <- lm(mpg ~ wt + hp, d); AICc(a); AICc(a, b); AICc(a, k = 3); AICc(logLik(b)); AICc(a, REML = TRUE)
AICc(glm(carb ~ wt, poisson, d)); AICc(glm(mpg ~ wt, Gamma, d)); AICc(glm.nb(Days ~ Sex, days))
## QAIC
a <- glm(carb ~ wt, poisson, d); b <- glm(carb ~ hp, poisson, d); QAIC(a, b, chat = 2); QAICc(a, b, chat = 1.4); QAIC(a, chat = 1); QAICc(a, chat = 2, k = 3)
## QAIC-underdispersed
QAIC(glm(carb ~ wt, poisson, d), chat = 0.5)
## AICc-other-rows
a <- lm(Ozone ~ Wind, air); b <- lm(Ozone ~ Solar.R, air); AICc(a, b)
# warns: models are not all fitted
## Weights
a <- lm(mpg ~ wt, d); b <- lm(mpg ~ wt + hp, d); Weights(AICc(a, b)); Weights(c(1, 2, 3.5)); num(Weights(AIC(a, b)))
## table
t <- dredge(lm(mpg ~ wt + hp + factor(cyl) + wt:hp, d)); t; colnames(coef(t)); num(coef(t)); sw(t); Weights(t); num(t$weight); num(t$logLik)
## cement
t <- dredge(lm(y ~ ., cement)); t; sw(t); summary(model.avg(t, subset = delta < 4))
## long-names
dredge(lm(Fertility ~ ., s), m.lim = c(4, 5))
## abbreviations
dredge(lm(mpg ~ log(disp) + I(wt^2) + poly(qsec, 2, raw = TRUE) + big + scale(drat), d), m.lim = c(4, 5))
dredge(lm(mpg ~ exposure + I(wt^2), d)); dredge(lm(mpg ~ exposure - 1, d))
## order-of-terms
dredge(lm(mpg ~ qsec:wt + I(1/hp):wt + qsec:I(wt^2) + qsec:vs, d), m.lim = c(1, 1), rank = AIC, extra = "AIC")
## marginality
t <- dredge(lm(mpg ~ (wt + two + hp)^3, d)); t; sw(t)
## nested
t <- dredge(lm(mpg ~ g / wt + qsec:hp + hp:two, d)); t; colnames(coef(t)); num(coef(t))
## two-factors
t <- dredge(lm(Days ~ Sex * Age, days)); t; coef(t); model.avg(t)
## no-intercept
t <- dredge(lm(mpg ~ wt + g + two - 1, d)); t; coef(t); formula(model.avg(t))
print(get.models(t, 1)[[1]]) # py: print(get_models(t, 1)[0])
## offset
f <- glm(carb ~ wt + qsec + offset(exposure), poisson, d); t <- dredge(f); t; model.avg(t); dredge(f, fixed = "offset(exposure)")
## weights
t <- dredge(lm(mpg ~ wt + qsec + g, d, weights = carb)); t; summary(model.avg(t))
## missing-values
t <- dredge(lm(Ozone ~ Solar.R + Wind + Temp, complete)) # py: t = dredge(lm("Ozone ~ Solar.R + Wind + Temp", air))
num(t$AICc); coef(t); num(predict(model.avg(t, fit = TRUE), complete))
## fixed
f <- lm(mpg ~ wt * g + qsec, d); dredge(f, fixed = "wt"); dredge(f, fixed = ~ wt:g); t <- dredge(f, fixed = c("qsec", "g")); t; coef(t)
print(get.models(t, 1)[[1]]) # py: print(get_models(t, 1)[0])
## limits
f <- lm(mpg ~ wt + hp + qsec + am, d); dredge(f, m.lim = c(2, 2)); dredge(f, m.lim = c(0, 0)); dredge(f, m.lim = c(2, 3), fixed = "am")
## subset-expressions
f <- lm(mpg ~ wt * hp + I(wt^2) + log(disp), d); dredge(f, subset = dc(wt, I(wt^2)) && !(hp && `log(disp)`))
dredge(f, subset = {hp:wt} || `*nvar*` < 2) # py: print(dredge(f, subset="{hp:wt} || `*nvar*` < 2"))
## subset-with
f <- lm(mpg ~ wt * hp + qsec, d); dredge(f, subset = with(wt, 2) | !with(hp)); dredge(f, subset = with(+wt)); dredge(f, subset = xor(wt, qsec))
## subset-matrix
dredge(lm(mpg ~ wt + disp + hp, d), subset = pairs) # py: print(dredge(lm("mpg ~ wt + disp + hp", d), subset=pd.DataFrame([[None] * 3, [False, None, None], [True, True, None]], *[["wt", "disp", "hp"]] * 2)))
## ranks
f <- glm(carb ~ wt + hp, poisson, d); dredge(f, rank = BIC); dredge(f, rank = "AIC", k = 3); dredge(f, rank = QAICc, chat = 1.5); dredge(f, rank = function(x) deviance(x))
## extra
f <- glm(carb ~ wt + hp, poisson, d); dredge(f, extra = c("R^2", "adjR^2", "BIC")); dredge(f, extra = list(dev = deviance, u = function(x) c(1, nobs(x))))
dredge(lm(mpg ~ wt - 1, d), extra = "R^2")
## beta-sd
t <- dredge(lm(mpg ~ wt + hp + g, d), beta = "sd"); t; coef(t); summary(model.avg(t)); coef(dredge(glm(cbind(carb, gear) ~ hp, binomial, d), beta = TRUE))
## beta-partial
coef(dredge(lm(mpg ~ wt + hp + g, d, weights = carb), beta = "partial.sd")); coef(dredge(glm(vs ~ wt + drat, binomial, d), beta = "partial.sd"))
## logistic
t <- dredge(glm(low ~ lwt + race + smoke + ht, binomial, births)); t; a <- model.avg(t, subset = cumsum(weight) <= 0.95); summary(a); confint(a)
## counts-of-successes
t <- dredge(glm(cbind(ncases, ncontrols) ~ agegp + tobgp, binomial, cancer)); t; num(coef(t)); num(confint(model.avg(t)))
## other-families
t <- dredge(glm(mpg ~ wt + hp + g, Gamma(link = "log"), d)); t; summary(model.avg(t))
t <- dredge(glm(mpg ~ wt + hp, inverse.gaussian, d)); t; num(confint(model.avg(t)))
t <- dredge(glm(vs ~ wt + drat, binomial(link = "probit"), d)); t; num(confint(model.avg(t)))
## separation
t <- dredge(glm(am ~ wt + qsec + drat, binomial, d)); num(t$AICc, 1e-6)
## negative-binomial
t <- dredge(glm.nb(Days ~ Sex + Age + Eth, days)); num(t$AICc, 1e-7); num(confint(model.avg(t)), 1e-5); sw(t)
## aliased
t <- dredge(lm(mpg ~ wt + w2 + hp, d)); t; summary(model.avg(t)); sw(t)
## never-estimable
t <- dredge(lm(mpg ~ wt + I(0 * hp), d)); t; colnames(coef(t)); summary(model.avg(t)); sw(t); model.avg(t, fit = TRUE)
## few-rows
dredge(lm(mpg ~ wt + hp + qsec, few))
## subset-of-table
t <- dredge(lm(mpg ~ wt + hp + factor(cyl) + wt:hp, d))
subset(t, delta < 4) # py: print(R.subset(t, "delta < 4"))
subset(t, has(wt, !hp)) # py: print(t.subset("has(wt, !hp)"))
subset(t, delta > 6, recalc.delta = TRUE, recalc.weights = FALSE) # py: print(t.subset(t.delta > 6, recalc_delta=True, recalc_weights=False))
subset(t, !is.na(wt) & df < 5) # py: print(t.subset("!is.na(wt) & df < 5"))
t[c(1, 4), ] # py: print(t.subset([1, 4]))
head(t, 3) # py: print(R.head(t, 3))
tail(t, 2) # py: print(R.tail(t, 2))
invisible(print(t[1:2, ], abbrev.names = FALSE)) # py: R.writeLines(t.head(2).text(abbrev_names=False))
## get-models
t <- dredge(lm(mpg ~ wt * hp + qsec, d)); m <- get.models(t, subset = delta < 3)
summary(m[[2]]) # py: print(summary(m[1]))
names(m) # py: show(m.names)
model.avg(m); model.sel(m); sw(m)
## average
t <- dredge(lm(mpg ~ wt + hp + factor(cyl) + wt:hp, d)); a <- model.avg(t); a; summary(a); coef(a); coef(a, full = TRUE); sw(a); Weights(a); formula(a); a$msTable
## intervals
t <- dredge(lm(mpg ~ wt + hp + qsec, d)); a <- model.avg(t); confint(a); confint(a, full = TRUE); confint(a, "wt", level = 0.8); confint(a, level = 0.99, full = TRUE)
## first-variance-formula
t <- dredge(lm(mpg ~ wt + hp + qsec, d)); a <- model.avg(t, revised.var = FALSE); summary(a)
num(predict(model.avg(t, fit = TRUE, revised.var = FALSE), few, se.fit = TRUE)$se.fit)
## covariance
t <- dredge(lm(mpg ~ wt + hp + g, d)); a <- model.avg(t, subset = delta < 11, fit = TRUE); summary(a); vcov(a); vcov(a, full = TRUE); logLik(a)
## prediction
a <- model.avg(dredge(lm(mpg ~ wt + hp + g, d)), fit = TRUE); predict(a, few); predict(a, few, se.fit = TRUE); predict(a, few, full = FALSE); num(predict(a))
## prediction-of-a-glm
a <- model.avg(dredge(glm(vs ~ wt + drat, binomial, d)), fit = TRUE); predict(a, few); predict(a, few, type = "response", se.fit = TRUE)
predict(a, few, type = "link", backtransform = TRUE, se.fit = TRUE); predict(a, few, full = FALSE)
## known-dispersion
f <- glm(carb ~ wt + hp, poisson, d); confint(model.avg(dredge(f, ct.args = list(dispersion = 2))))
## ten-terms
t <- dredge(lm(mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb, d)); num(t$AICc); sw(t); model.avg(t, subset = delta < 4.6)
## ranked-afresh
t <- dredge(lm(mpg ~ wt + hp + qsec, d)); model.sel(t, rank = BIC); coef(model.avg(t, rank = "AIC"))
## model-sel
a <- lm(mpg ~ wt, d); b <- lm(mpg ~ wt * hp + qsec, d); e <- lm(mpg ~ g + qsec, d); t <- model.sel(a, b, e); t; coef(t); sw(t); model.avg(t)
model.sel(list(a, b)); model.sel(list(one = a, two = b), rank = BIC); model.sel(a, e, extra = "R^2", beta = "sd"); model.sel(a, e, rank = QAIC, rank.args = list(chat = 2))
## model-sel-families
a <- lm(mpg ~ wt, d); b <- glm(mpg ~ qsec + g, Gamma, d); e <- glm(mpg ~ wt, gaussian(link = "log"), d); model.sel(a, b, e); model.sel(b, e); summary(model.avg(a, b, e))
## model-sel-arguments
a <- glm.nb(Days ~ Sex, days); b <- glm.nb(Days ~ Age, days); e <- glm(Days ~ Age, poisson, days); model.sel(a, b); model.sel(a, e)
a <- lm(mpg ~ wt, d); b <- lm(mpg ~ qsec + offset(wt), d, weights = wt); model.sel(a, b)
## average-of-a-list
a <- lm(mpg ~ wt, d); b <- lm(mpg ~ wt * hp + qsec, d); e <- lm(mpg ~ hp * wt, d); summary(model.avg(a, b, e)); sw(list(a, b, e)); model.avg(a, a); num(predict(model.avg(list(a, b)), few))
## narrow-console
options(width = 50, digits = 4); t <- dredge(glm(carb ~ wt + hp + qsec, poisson, d, weights = gear, subset = mpg > 11)); t; a <- model.avg(t); a; summary(a)
## refusals
f <- lm(mpg ~ wt + hp, d); fails(dredge(f, subset = wt && !wt)); t <- dredge(f); fails(model.avg(t, subset = delta < 1)); fails(dredge(f, beta = "x")); fails(dredge(f, subset = nothing))
## stability-is-a-loop-of-step
f <- lm(Fertility ~ ., s); set.seed(5); b <- matrix(0, 40, 6, dimnames = list(NULL, names(coef(f)))) # py: f = lm("Fertility ~ .", s); set_seed(5); found = stability(step, f, B=40)
for (i in 1:40) { rows <- s[sample(47, replace = TRUE), ]; k <- coef(step(lm(Fertility ~ ., rows), trace = 0)); b[i, names(k)] <- k } # py: pass
num(b); num(colMeans(b[, -1] != 0)); num(crossprod(b[, -1] != 0) / 40) # py: num(found.estimates); num(found.frequency); num(found.pairs)
num(sort(table(apply(b != 0, 1, toString)), TRUE)) # py: num(found.models["count"])
se <- sqrt(diag(vcov(f))); num(cbind(coef(f), se, t(apply(b, 2, quantile, c(0.5, 0.025, 0.975))), sqrt(colMeans(sweep(b, 2, coef(f))^2)) / se, 100 * (colMeans(b) / coef(f) / colMeans(b != 0) - 1))) # py: num(found.coefficients.drop(columns="Selected"))
## stability-of-subsamples
set.seed(6); terms <- c("lwt", "race", "smoke", "ht") # py: set_seed(6)
num(rowMeans(replicate(15, { rows <- births[sample(189, 120), ]; terms %in% labels(terms(step(glm(low ~ 1, binomial, rows), ~ lwt + race + smoke + ht, k = 3, trace = 0))) }))) # py: num(stability(step, glm("low ~ 1", binomial, births), "~ lwt + race + smoke + ht", k=3, B=15, m=120).frequency)
## cox
t <- dredge(coxph(Surv(time, status) ~ age * sex, patients)); t; summary(model.avg(t)); num(confint(model.avg(t)), 1e-7)
num(predict(model.avg(t, subset = delta < 5, fit = TRUE), patients), 1e-7)
## cox-keeps-strata
# warns: MuMIn also ranks models without
t <- dredge(coxph(Surv(time, status) ~ age * strata(sex), patients), fixed = "strata(sex)") # py: t = dredge(coxph("Surv(time, status) ~ age * strata(sex)", patients))
t; sw(t); num(coef(model.avg(t)), 1e-7)
## aov
t <- dredge(aov(mpg ~ g + wt, d)); t; summary(model.avg(t))
## as-scripts-write-it
t <- dredge(lm(Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality, s, na.action = na.fail)) # py: t = dredge(lm("Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality", s, na_action="na.fail"))
t; sw(t); summary(model.avg(t, subset = delta < 7, fit = TRUE))
