library(lme4); library(MuMIn)
herds <- transform(cbpp, row = 1:56, share = incidence / size, noise = cos(1:56 * 3), twice = 2 * (period == "2"))
fits <- MASS::epil
ticks <- transform(grouseticks[c("INDEX", "TICKS", "BROOD", "LOCATION", "YEAR")], height = grouseticks$cHEIGHT / 30)
children <- transform(MASS::bacteria, gap = replace(week, c(3, 40), NA))
new <- data.frame(period = c("1", "3"), herd = c("2", "new"))
set.seed(1)
flat <- data.frame(g = gl(10, 6), x = rnorm(60), y = rbinom(60, 1, 0.5), k = rpois(60, 2), o = 1:60, w = rep(0:2, 20))
cells <- transform(expand.grid(g = 1:20, h = 1:8), x = round(rnorm(160), 2))
cells$k <- with(cells, rpois(160, exp(1 + rnorm(20)[g] / 2 + rnorm(8)[h] / 2 + x * (0.3 + rnorm(20)[g] / 3))))

## two-columns
f <- glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, binomial); f; num(coef(summary(f)), 2e-3); num(vcov(f), 1e-4)
## proportions-with-weights
f <- glmer(share ~ period + (1 | herd), herds, binomial, weights = size); f; logLik(f); nobs(f); df.residual(f); sigma(f); num(deviance(f), 1e-5); num(extractAIC(f), 1e-7)
## coefficients-among-the-modes
f <- glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, binomial, nAGQ = 0); f; summary(f); anova(f)
## quadrature
f <- glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, binomial, nAGQ = 9); f; num(vcov(f), 1e-4); num(logLik(update(f, nAGQ = 2)), 1e-7)
fails(anova(f, glm(cbind(incidence, size - incidence) ~ period, binomial, herds)))
## poisson-quadrature
f <- glmer(y ~ lbase + trt + (1 | subject), fits, poisson, nAGQ = 15); num(logLik(f), 1e-7); num(fixef(f), 1e-4); num(vcov(f), 1e-3)
## other-links
for (link in c("probit", "cloglog", "cauchit")) {f <- glmer(share ~ period + (1 | herd), herds, binomial(link), weights = size); num(logLik(f), 1e-7); num(fixef(f), 2e-4); num(vcov(f), 1e-3)}
## factor-response
f <- glmer(y ~ trt + I(week > 2) + (1 | ID), children, binomial); num(logLik(f), 1e-7); num(fixef(f), 2e-4); num(vcov(f), 1e-3); drop1(f, test = "Chisq")
## weights-offset-and-subset
f <- glmer(k ~ x + (1 | g), flat, poisson("sqrt"), weights = w, offset = o / 100, subset = o > 2); num(logLik(f), 1e-7); num(fixef(f), 2e-3); num(vcov(f), 2e-3)
## rounded-weights
f <- glmer(y ~ trt + (1 | ID), children, binomial, weights = 1 + week / 7); num(logLik(f), 1e-6); num(fixef(f), 1e-3)
f <- glmer(share ~ period + (1 | herd), herds, binomial, weights = size * 1.37); num(logLik(f), 1e-6); num(fixef(f), 1e-3)
## nested
f <- glmer(TICKS ~ YEAR + height + (1 | LOCATION/BROOD) + (1 | INDEX), ticks, poisson); num(logLik(f), 1e-7); num(fixef(f), 1e-3); num(ranef(f)$LOCATION, 2e-2)
## crossed-with-a-slope
f <- glmer(k ~ x + (x | g) + (1 | h), cells, poisson); num(logLik(f), 1e-7); num(fixef(f), 1e-3); num(vcov(f), 1e-2); num(VarCorr(f)$g, 1e-2); num(coef(f)$g, 1e-2)
## singular
f <- glmer(k ~ x + (1 | g), flat, poisson); f; summary(f); isSingular(f)
## no-coefficients
glmer(k ~ 0 + (1 | g), flat, poisson)
## aliased
f <- glmer(share ~ period + twice + (1 | herd), herds, binomial, weights = size); f; num(drop1(f)$AIC, 1e-7)
## rows
f <- glmer(share ~ period + (1 | herd), herds, binomial, weights = size); num(fitted(f), 1e-4); num(resid(f), 1e-3); num(weights(f)); num(weights(f, "working"), 1e-4)
for (kind in c("pearson", "working", "response")) num(resid(f, kind), 2e-3)
## excluded-rows
f <- glmer(y ~ gap + (1 | ID), children, binomial, na.action = na.exclude); nobs(f); num(fitted(f), 1e-4); num(resid(f), 1e-3); fails(drop1(f))
## predictions
f <- glmer(share ~ period + (1 | herd), herds, binomial, weights = size); fails(predict(f, new)); num(predict(f), 1e-4)
num(predict(f, new, allow.new.levels = TRUE, type = "response"), 1e-4); num(predict(f, new, re.form = ~0), 1e-4)
## comparisons
f <- glmer(share ~ period + (1 | herd), herds, binomial, weights = size); g <- glm(share ~ period, binomial, herds, weights = size); o <- update(f, . ~ . + (1 | row))
anova(f, g, o); num(add1(f, "noise", test = "Chisq")$AIC, 1e-7); AIC(f, o); car::Anova(f); car::Anova(f, type = 3)
## intervals
f <- glmer(share ~ period + (1 | herd), herds, binomial, weights = size); num(confint(f), 5e-4); num(confint(f, method = "Wald"), 1e-4)
## explained-variance
num(r.squaredGLMM(glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, binomial)), 1e-3); num(r.squaredGLMM(glmer(y ~ lbase + (1 | subject), fits, poisson)), 1e-3)
# only R warns: the null model
for (link in c("probit", "cloglog")) num(r.squaredGLMM(glmer(share ~ period + (1 | herd), herds, binomial(link), weights = size)), 1e-3)
num(r.squaredGLMM(glmer(incidence ~ period + offset(log(size)) + (1 | herd) + (1 | row), herds, poisson)), 1e-3); num(r.squaredGLMM(glmer(y ~ lbase + (1 | subject) + (1 | subject:period), fits, poisson)), 1e-3)
# only R warns: numerical expression has
## averaging
f <- glmer(y ~ lbase + trt + V4 + (1 | subject), fits, poisson, na.action = "na.fail"); t <- dredge(f); num(t$AICc, 1e-7); num(coef(model.avg(t)), 1e-3); num(vcov(model.avg(get.models(t, subset = delta < 4))), 2e-2)
## negative-binomial
f <- glmer.nb(y ~ lbase + trt + (1 | subject), data = fits); num(AIC(f), 1e-6); num(fixef(f), 1e-3); num(drop1(f)$AIC, 1e-6); num(r.squaredGLMM(f), 1e-3)
# only R warns: the null model
num(getME(f, "glmer.nb.theta"), 1e-3)  # py: num(f.family.theta, 1e-3)
## known-theta
f <- glmer(y ~ lbase + (1 | subject), fits, MASS::negative.binomial(2)); num(AIC(f), 1e-7); num(fixef(f), 1e-4); num(vcov(f), 1e-3)
## refusals
fails(glmer(k ~ x + (1 | g), flat, quasipoisson)); fails(glmer(k ~ x + (x | g), flat, poisson, nAGQ = 2)); fails(glmer(k ~ x + (x | o), flat, poisson)); fails(glmer(k ~ x, flat, poisson))
fails(glmer(I(k > 100) ~ x + (1 | g), flat, binomial)); fails(REMLcrit(glmer(k ~ (1 | g), cells, poisson)))
