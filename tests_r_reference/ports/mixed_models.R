library(lme4)
library(MuMIn)
plants <- transform(warpbreaks, loom = rep(1:9, 6), dose = rep(1:6, each = 9) + cos(1:54))
counts <- glmer(breaks ~ wool + dose + (1 | loom), plants, poisson, nAGQ = 0, na.action = na.fail,
                control = glmerControl(optimizer = "bobyqa", optCtrl = list(maxfun = 2e5)))
round(fixef(counts), 2)
round(summary(counts)$coefficients[, 2], 3)
round(confint(counts, method = "Wald"), 2)
round(predict(counts, plants[1:2, ], re.form = NA, type = "response"), 1)
round(dredge(counts)$AICc, 1)
isSingular(counts)
spread <- glmer.nb(breaks ~ wool + (1 | tension), data = plants)
round(getME(spread, "glmer.nb.theta"), 1)
linear <- lmer(log(breaks) ~ wool + dose + (1 | tension), plants, REML = FALSE)
linear
anova(linear, update(linear, . ~ . - dose))
VarCorr(linear)
as.data.frame(VarCorr(linear))$sdcor
round(ranef(linear)$tension, 3)
round(coef(linear)$tension[, 1], 3)
round(r.squaredGLMM(linear), 3)
round(head(resid(linear, scaled = TRUE)), 3)

suppressMessages(library(lmerTest))
tested <- lmer(breaks ~ wool + dose + (1 | tension), plants)
anova(tested, type = 2)
ranova(tested)
steps <- step(tested, alpha.random = 0.5)
steps$fixed
round(AIC(get_model(steps)), 2)
step(lm(breaks ~ wool + dose, plants), trace = 0)
class(lme4::lmer(breaks ~ (1 | tension), plants))[1]
