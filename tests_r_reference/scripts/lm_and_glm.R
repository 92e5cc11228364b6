# Fitting, printing and the functions on fitted models.
savings <- LifeCycleSavings
quakes <- datasets::quakes[seq(1, 1000, 8), ]
births <- transform(MASS::birthwt, race = factor(race, labels = c("white", "black", "other")), small = low == 1, size = factor(low, labels = c("normal", "low")))
menarche <- MASS::menarche
ships <- subset(MASS::ships, service > 0)
sprays <- InsectSprays
clot <- data.frame(u = c(5, 10, 15, 20, 30, 40, 60, 80, 100), lot = c(118, 58, 42, 35, 27, 25, 21, 19, 18))
survey <- MASS::survey[1:60, c("Sex", "Wr.Hnd", "Pulse", "Height", "Exer", "Age")]
trees <- datasets::trees
six <- trees[c(1, 5, 12, 20, 26, 31), ]
three <- trees[c(1, 12, 31), ]
fresh <- data.frame(Girth = c(9, 14.2, NA, 21), Height = c(70, 75, 80, 88))
copies <- transform(trees, Radius = Girth / 2)
broken <- transform(fresh, Radius = c(4.5, 1, 1, 10.5))
split <- data.frame(x = 1:10, z = c(2, 7, 1, 8, 2, 8, 1, 8, 2, 8), y = rep(0:1, each = 5))
picked <- c(2, 3, 3, 8, 13, 21, 25, 29, 30)

## lm-print-and-summary
f <- lm(sr ~ ., savings); f; summary(f); anova(f)

## lm-accessors
f <- lm(Volume ~ Girth + Height, trees); coef(f); vcov(f); fitted(f); coef(summary(f)); deviance(f); df.residual(f); nobs(f); sigma(f)

## lm-summary-parts
s <- summary(lm(sr ~ pop15 + ddpi, savings)); s$sigma; s$r.squared; s$adj.r.squared; s$fstatistic; s$df; s$cov.unscaled; s$aliased

## lm-likelihood
f <- lm(Volume ~ Girth, trees, weights = 1/Height); g <- update(f, ~ . + Height)
logLik(f); logLik(f, REML = TRUE); AIC(f, k = 3); AIC(f, g); BIC(f, g); extractAIC(f, scale = 0.2, k = 3); AIC(logLik(f))

## lm-residual-types
f <- lm(Volume ~ Girth + Height, trees, weights = 1/Girth)
for (type in c("working", "response", "deviance", "pear", "partial")) num(residuals(f, type))

## lm-weights
summary(lm(sr ~ pop15 + dpi, savings, weights = pop75)); summary(lm(sr ~ pop15, savings, weights = rep(2, 50)))

## lm-without-intercept
f <- lm(Volume ~ Girth + Height - 1, trees, weights = Girth); summary(f); anova(f)

## lm-offsets
f <- lm(Volume ~ Girth + offset(Height/3), trees, offset = log(Girth)); summary(f); anova(f); predict(f, fresh); num(fitted(f))

## lm-empty-models
for (f in c(Volume ~ 0, Volume ~ 1, Volume ~ offset(Girth) - 1)) { g <- update(lm(Volume ~ 1, trees), f); print(g); print(summary(g)); print(anova(g)) }

## lm-few-residual-df
summary(lm(Volume ~ Girth, six)); f <- lm(Volume ~ ., three); summary(f); residuals(f)

## lm-more-columns-than-rows
summary(lm(Volume ~ Girth * Height, three))

## lm-aliased
f <- lm(Volume ~ Girth + Radius + Height, copies); summary(f); vcov(f); vcov(f, complete = FALSE); coef(f, complete = FALSE); labels(f)
fails(lm(Volume ~ Girth + Radius, copies, singular.ok = FALSE))

## lm-tolerance
lm(Volume ~ Girth + I(Girth + Height/1e4), trees, tol = 0.001); lm(Volume ~ Girth + I(Girth + Height/1e4), trees)

## lm-correlation
summary(lm(sr ~ pop15 + pop75 + dpi, savings), correlation = TRUE)

## lm-extreme-scales
summary(lm(I(sr * 1e9) ~ I(pop15/1e6) + dpi, savings)); f <- lm(I(sr/1e8) ~ pop15 + I(dpi * 1e5), savings); f; summary(f); anova(f)

## lm-several-responses
f <- lm(cbind(Volume, log(Height)) ~ Girth, trees); f; summary(f); vcov(f); num(residuals(f)); num(fitted(f)); predict(f, fresh); deviance(f)

## subsets
lm(Volume ~ Girth, trees, subset = picked); lm(Volume ~ Girth, trees, subset = -(1:5)); lm(Volume ~ Girth, trees, subset = c(TRUE, rep(c(TRUE, FALSE), 15)))
summary(lm(Height ~ Wr.Hnd, survey, subset = Pulse > 70)); lm(sr ~ pop15, savings, subset = c("Chile", "Peru", "Japan", "India"))

## missing-rows
f <- lm(Height ~ Wr.Hnd + Sex + Pulse, survey); summary(f); residuals(f); fails(update(f, na.action = "na.fail"))

## excluded-rows
f <- lm(Height ~ Wr.Hnd + Pulse, survey, na.action = "na.exclude"); residuals(f); num(fitted(f)); num(predict(f)); num(f$residuals)
g <- glm(Sex ~ Height, binomial, survey, na.action = "na.exclude"); num(residuals(g)); num(predict(g, type = "response")); num(weights(g))

## update-arguments
f <- lm(sr ~ pop15, savings); update(f, ~ . + ddpi, weights = pop75); update(update(f, subset = dpi > 500), subset = NULL)
update(lm(Volume ~ ., trees), log(.) ~ ., data = six); update(glm(count ~ spray, poisson, sprays), family = quasipoisson)

## predict-lm
f <- lm(log(Volume) ~ log(Girth) + Height, trees); predict(f, fresh); predict(f, fresh, interval = "conf", level = 0.9); predict(f, fresh, se.fit = TRUE, interval = "pred")
predict(f, fresh, na.action = "na.omit"); predict(f, fresh, interval = "pred", scale = 0.1, df = 9, pred.var = 0.5)

## predict-weighted
f <- lm(Volume ~ Girth, six, weights = 1/Girth); predict(f, interval = "pred"); predict(f, fresh, interval = "pred"); predict(f, fresh, interval = "pred", weights = ~ 1/Girth)

## predict-terms
f <- lm(Volume ~ poly(Girth, 2) + Height, trees); predict(f, six, type = "terms"); predict(f, six, type = "terms", terms = "Height", interval = "conf")
predict(lm(Volume ~ Girth + Height - 1, six), type = "terms", se.fit = TRUE)

## predict-rank-deficient
f <- lm(Volume ~ Girth + Radius, copies); num(predict(f, copies)); num(predict(f, broken)); num(predict(f, broken, rankdeficient = "NA"))

## binomial-response-forms
for (f in c(low ~ lwt + race, small ~ lwt + race, size ~ lwt + race, race ~ lwt)) print(coef(glm(f, binomial, births)))
g <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, menarche); summary(g); summary(glm(Menarche/Total ~ Age, binomial, menarche, weights = Total))

## binomial-links
for (link in c("logit", "probit", "cloglog", "cauchit")) { g <- update(glm(low ~ lwt + smoke + ht, binomial, births), family = binomial(link)); print(coef(summary(g))); print(g$iter); print(logLik(g)) }

## binomial-log-link
summary(glm(low ~ smoke + ui, binomial(link = "log"), births, start = c(-1, 0, 0))); fails(glm(cbind(Menarche, Total - Menarche) ~ Age, binomial("log"), menarche))

## step-halving
g <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial("log"), menarche, start = c(-3, 0.1)); num(coef(g), 1e-6); g$iter; g$boundary; g$converged

## binomial-counts-with-weights
g <- glm(cbind(Menarche, Total - Menarche) ~ Age + I(Age^2), binomial, menarche, weights = rep(1:5, 5)); summary(g); drop1(g, test = "LRT"); anova(g)

## non-integer-binomial
glm(I(lwt/300) ~ age, binomial, births); glm(cbind(Girth, Height) ~ Volume, binomial, trees)

## separation
g <- glm(y ~ x, binomial, split); g$iter; g$converged; num(coef(g), 1e-4)

## poisson-links
for (link in c("log", "sqrt", "identity")) { g <- glm(stations ~ mag + depth, poisson(link), quakes); print(coef(summary(g))); print(g$iter); print(AIC(g)) }

## poisson-offset
g <- glm(incidents ~ type + factor(year), poisson, ships, offset = log(service)); g; summary(g); num(predict(g, ships, type = "response"))
glm(incidents ~ type + offset(log(service)) - 1, poisson, ships)

## gamma-links
for (link in c("inverse", "log", "identity")) { g <- glm(lot ~ log(u), Gamma(link), clot); print(coef(summary(g))); print(g$iter); print(logLik(g)) }

## inverse-gaussian
summary(glm(lot ~ log(u), inverse.gaussian, clot)); summary(glm(Volume ~ log(Girth), inverse.gaussian(link = "log"), trees, weights = Height))

## gaussian-links
summary(glm(Volume ~ Girth, data = trees, weights = Height)); summary(glm(lot ~ log(u), gaussian(link = "inverse"), clot))

## quasi-families
g <- glm(count ~ spray, quasipoisson, sprays); g; summary(g); AIC(g); logLik(g)
summary(glm(cbind(Menarche, Total - Menarche) ~ Age, quasibinomial(link = "probit"), menarche))

## glm-residual-types
g <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, menarche)
for (type in c("deviance", "pearson", "working", "resp", "partial")) num(residuals(g, type))

## glm-parts
g <- glm(lot ~ log(u), Gamma, clot, weights = u)
g$residuals; g$fitted.values; g$linear.predictors; g$weights; g$prior.weights; g$y; g$null.deviance; g$df.null; g$aic; g$family; vcov(g); vcov(g, dispersion = 1)

## glm-known-dispersion
summary(glm(lot ~ log(u), Gamma, clot), dispersion = 0.01, correlation = TRUE)

## glm-empty-and-aliased
g <- glm(count ~ 0, poisson, sprays); g; summary(g); g <- glm(Volume ~ Girth + Radius + Height, Gamma(link = "log"), copies); g; summary(g)

## glm-missing-rows
g <- glm(Sex ~ Height + Wr.Hnd, binomial, survey); g; summary(g)

## glm-control
g <- glm(count ~ spray, poisson, sprays, control = list(trace = TRUE, epsilon = 1e-12)); g$iter; glm(low ~ lwt, binomial, births, maxit = 2)
glm(low ~ lwt, binomial, births, control = glm.control(epsilon = 0.1))$iter

## glm-starting-values
glm(count ~ spray, poisson, sprays, mustart = count + 20)$iter; glm(count ~ spray, poisson, sprays, etastart = count/5)$iter
glm(I(Girth - 10) ~ Volume, gaussian(link = "log"), trees, start = c(0, 0.03)); fails(glm(I(Girth - 10) ~ Volume, gaussian("log"), trees))

## glm-response-out-of-range
# only R warns: not meaningful for factors
fails(glm(count ~ spray, binomial, sprays)); fails(glm(I(count - 1) ~ spray, poisson, sprays)); fails(glm(count ~ spray, Gamma, sprays))
fails(glm(count ~ spray, inverse.gaussian, sprays)); fails(glm(as.character(size) ~ lwt, binomial, births)); fails(glm(spray ~ count, poisson, sprays))

## predict-glm
g <- glm(Volume ~ log(Girth) + Height, Gamma(link = "log"), trees)
predict(g, fresh); predict(g, fresh, type = "response", se.fit = TRUE); predict(g, six, type = "terms"); predict(g, six, se.fit = TRUE, dispersion = 2)

## digits-option
f <- lm(sr ~ pop15 + dpi, savings); g <- glm(low ~ lwt, binomial, births)
for (digits in c(3, 5, 10)) { options(digits = digits); print(f); print(summary(f)); print(g); print(summary(g)); print(step(f, test = "F")$anova); print(logLik(g)) }

## width-option
f <- lm(sr ~ ., savings)
for (width in c(20, 30, 45, 46, 61, 62, 63, 120)) { options(width = width); print(f); print(anova(f)); print(coef(f)) }

## scipen-and-stars-options
options(scipen = 999, show.signif.stars = FALSE); f <- lm(I(stations * 1e5/1000) ~ mag + depth, quakes); summary(f); drop1(f, test = "F")
