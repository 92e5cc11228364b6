library(lme4)
d <- transform(sleepstudy, z = cos(1:180 * 3), w = 1 + (1:180) %% 3, h = factor(rep(1:3, 60)), k = rep(1:5, each = 2))
d <- transform(d, third = rep(c("a", "b", "c"), each = 60), gap = ifelse(z > 0.9, NA, z), one = 1, row = 1:180, pair = 1:90)
new <- d[c(1, 12, 30), ]
strangers <- data.frame(Days = c(1, 4, NA, 2), Subject = c("308", "new", "309", NA))
days <- data.frame(Days = 1:2)
pastes <- Pastes
penicillin <- Penicillin
dye <- Dyestuff2
cakes <- cake

## intercepts
f <- lmer(Reaction ~ Days + (1 | Subject), d); f; summary(f); anova(f); VarCorr(f); vcov(f); ranef(f); coef(f); ngrps(f)
logLik(f); num(c(AIC(f), BIC(f), REMLcrit(f), sigma(f), nobs(f), df.residual(f), isSingular(f))); extractAIC(f)

## slopes
f <- lmer(Reaction ~ Days + (Days | Subject), d); f; summary(f); VarCorr(f); VarCorr(f)$Subject; fixef(f)
num(ranef(f)$Subject, 1e-5); num(fitted(f), 1e-6); coef(summary(f))

## maximum-likelihood
f <- lmer(Reaction ~ Days + (Days | Subject), d, REML = FALSE); f; summary(f); deviance(f); logLik(f, REML = TRUE)

## the-other-criterion
f <- lmer(Reaction ~ Days + (1 | Subject), d); logLik(f, REML = FALSE); refitML(f); deviance(f)

## double-bar
f <- lmer(Reaction ~ (Days || Subject) + Days * z, d); summary(f); formula(f); num(ranef(f)$Subject, 1e-5)
formula(update(f, . ~ . - Days:z)); formula(lmer(Reaction ~ (0 + Days || Subject), d))

## nested
f <- lmer(strength ~ 1 + (1 | batch/cask), pastes); summary(f); ngrps(f); rownames(ranef(f)$`cask:batch`)  # py: f = lmer("strength ~ 1 + (1 | batch/cask)", pastes); show(summary(f)); show(ngrps(f)); show(list(ranef(f)["cask:batch"].index))

## crossed
f <- lmer(diameter ~ 1 + (1 | sample) + (1 | plate), penicillin); summary(f); num(ranef(f)$plate, 1e-4)

## order-of-terms
ngrps(lmer(Reaction ~ (1 | h) + (1 | third), d)); ngrps(lmer(Reaction ~ (1 | h) + (1 | third) + (1 | k), d))
ngrps(lmer(Reaction ~ (1 | third/h/k), d)); ngrps(lmer(Reaction ~ (1 | third * k), d))

## singular
f <- lmer(Yield ~ 1 + (1 | Batch), dye); f; summary(f); isSingular(f); num(confint(f), 1e-3)

## factors-and-interactions
f <- lmer(angle ~ recipe * temperature + (1 | recipe:replicate), cakes); summary(f); anova(f); car::Anova(f)
f <- lmer(angle ~ recipe * temp + (1 | recipe:replicate), cakes); summary(f); car::Anova(f, type = 3)

## contrasts
f <- lmer(Reaction ~ h + Days + (0 + h | third) + (1 | Subject), d, contrasts = list(h = "contr.sum"))
num(logLik(f), 1e-7); names(fixef(f)); names(ranef(f)$third)

## weights-offsets-and-subsets
f <- lmer(Reaction ~ Days + offset(z) + (1 | Subject), d, weights = w, subset = Days > 0, offset = k); f; summary(f)
num(resid(f), 1e-6); num(resid(f, "pearson"), 1e-6); num(resid(f, scaled = TRUE), 1e-6); num(weights(f))
num(predict(f, re.form = ~0)); drop1(f); MuMIn::r.squaredGLMM(f)

## missing-values
f <- lmer(Reaction ~ Days + gap + (1 | Subject), d, na.action = na.exclude); summary(f); num(resid(f), 1e-6)
num(predict(f)); fails(drop1(f)); fails(lmer(Reaction ~ (gap | Subject), d, na.action = "na.fail"))

## aliased-columns
f <- lmer(Reaction ~ Days + I(2 * Days) + z + (1 | Subject), d); f; summary(f); anova(f); drop1(f, test = "Chisq")
fixef(f, add.dropped = TRUE); car::Anova(f); vcov(f); predict(f, new)

## no-fixed-effects
f <- lmer(Reaction ~ 0 + (1 | Subject), d); f; summary(f); anova(lmer(Reaction ~ (1 | Subject), d))

## effects-that-are-only-random
f <- lmer(Reaction ~ 1 + (0 + Days | Subject) + (1 | third), d); names(coef(f)$Subject); num(coef(f)$Subject, 1e-4)

## comparisons
a <- lmer(Reaction ~ Days + (Days | Subject), d); b <- lmer(Reaction ~ Days + (1 | Subject), d)
plain <- lm(Reaction ~ Days, d); anova(a, b); anova(a, b, refit = FALSE); anova(a, plain, b); AIC(a, b)
anova(a, b, model.names = c("slopes", "intercepts")); fails(anova(a, update(a, subset = Days > 0)))

## single-terms
f <- lmer(Reaction ~ Days + z + (Days | Subject), d); drop1(f, test = "Chisq"); drop1(f, k = 4); drop1(f, "z")
add1(f, c("h", "I(Days^2)"), test = "Chisq"); add1(f, ~ Days * z); fails(drop1(f, test = "F"))

## profile-intervals
f <- lmer(Reaction ~ Days + (Days | Subject), d); num(confint(f), 1e-4); rownames(confint(f, "theta_", method = "Wald"))
num(confint(f, "Days", level = 0.9), 1e-5); num(confint(f, 2), 1e-4)

## profile-intervals-of-several-terms
num(confint(lmer(diameter ~ 1 + (1 | sample) + (1 | plate), penicillin)), 1e-4)
num(confint(lmer(Reaction ~ Days + offset(w) + (Days || Subject), d, REML = FALSE)), 1e-4)

## profile-intervals-with-weights
# R loses the weights for a fixed effect. Equal ones change only sigma.
num(confint(lmer(Reaction ~ Days + (1 | Subject), d, weights = w), "theta_"), 1e-4)
num(confint(lmer(Reaction ~ Days + (1 | Subject), d), "beta_"), 1e-5)  # py: num(confint(lmer("Reaction ~ Days + (1 | Subject)", d, weights="4 * one"), "beta_"), 1e-5)
# warns: R loses the weights

## weights-of-zero
f <- lmer(Reaction ~ Days + (1 | Subject), d, weights = w - 1, subset = w > 1)  # py: f = lmer("Reaction ~ Days + (1 | Subject)", d, weights="w - 1")
logLik(f); fixef(f); VarCorr(f); nobs(f)
# warns: with a weight of zero

## wald-intervals
f <- lmer(Reaction ~ Days + (1 | Subject), d); confint(f, method = "Wald"); confint(f, "beta_", 0.8, method = "Wald")
rownames(confint(lmer(Reaction ~ (Days | Subject), d), method = "Wald", signames = FALSE))

## predictions
f <- lmer(Reaction ~ Days + (Days | Subject), d); predict(f, new); predict(f, days, re.form = ~0)
predict(f, new, re.form = ~(1 | Subject)); predict(f, new, re.form = ~(0 + Days | Subject))
predict(f, new, random.only = TRUE); predict(f, new, se.fit = TRUE); predict(f, new, se.fit = TRUE, re.form = ~0)

## new-levels
f <- lmer(Reaction ~ Days + (Days | Subject), d); fails(predict(f, strangers)); fails(predict(f, days))
predict(f, strangers, allow.new.levels = TRUE); fails(predict(f, new, re.form = ~(1 | k)))

## predictions-of-crossed-terms
f <- lmer(Reaction ~ poly(Days, 2) + (1 | Subject) + (1 | h:k), d, weights = w); num(predict(f, new), 1e-5)
num(predict(f, new, re.form = ~(1 | h:k)), 1e-5)
# R's own standard errors mix up the effects of several terms.
num(sigma(f) * sqrt(hatvalues(f) / d$w), 1e-5)  # py: num(predict(f, d, se_fit=True).se_fit, 1e-5)
# warns: with several random terms

## leverages
f <- lmer(Reaction ~ Days + (Days | Subject), d, weights = w)
num(hatvalues(f), 1e-5); num(cooks.distance(f), 1e-5)  # py: num(augment(f)[".hat"], 1e-5); num(augment(f)[".cooksd"], 1e-5)

## conditional-variances
f <- lmer(Reaction ~ Days + (Days | Subject) + (1 | h:k), d, weights = w)
num(as.data.frame(ranef(f))$condsd, 1e-3)  # py: num(R.as_data_frame(ranef(f)).condsd, 1e-3)
as.data.frame(VarCorr(lmer(Reaction ~ Days + (Days | Subject), d)))  # py: R.print(R.as_data_frame(VarCorr(lmer("Reaction ~ Days + (Days | Subject)", d))))

## explained-variance
MuMIn::r.squaredGLMM(lmer(Reaction ~ Days + (Days | Subject), d))

## refusals
fails(lmer(Reaction ~ Days, d)); fails(lmer(Reaction ~ (1 | one), d)); fails(lmer(Reaction ~ (1 | row), d))
fails(lmer(Reaction ~ (Days | pair), d)); fails(lmer(Reaction ~ (0 | Subject), d)); fails(lmer(h ~ (1 | Subject), d))
fails(lmer(Reaction ~ (1 | Subject), d, start = c(1, 1))); fails(lmer(~ (1 | Subject), d))

## too-few-evaluations
f <- lmer(Reaction ~ Days + (Days | Subject), d, control = lmerControl(optCtrl = list(maxeval = 5))); f; summary(f)

## a-large-gradient
f <- lmer(Reaction ~ Days + (Days | Subject), d, control = lmerControl(optCtrl = list(maxeval = 12))); f

## other-settings
f <- lmer(Reaction ~ Days + (Days | Subject), d, control = lmerControl(optimizer = "bobyqa")); summary(f)
lmer(Reaction ~ Days + (1 | Subject), d, start = list(theta = 3))
lmer(Yield ~ (1 | Batch), dye, control = lmerControl(check.conv.singular = "ignore"))

## unlike-scales
summary(lmer(Reaction ~ I(Days * 400) + (1 | Subject), d)); lmer(Reaction ~ I(Days * 300) + h + (1 | Subject), d)

## long-lines
lmer(Reaction ~ Days + I(Days^2) + I(Days^3) + z + I(z^2) + I(Days * z) + (1 | Subject) + offset(w), d)
