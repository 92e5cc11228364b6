# lmerTest: Satterthwaite tests, ranova and step.
suppressMessages(library(lmerTest))
set.seed(1)
s <- transform(sleepstudy, z = cos(1:180 * 3), a = factor(sample(3, 180, TRUE)), c = factor(sample(2, 180, TRUE)), w = rep(1:3, 60))
s <- transform(s, o = as.ordered(a), twice = 2 * Days, n = factor(a == 1), gap = replace(z, 1:5, NA))
holed <- subset(s, a != 2 | c != 2)
rownames(holed) <- NULL
pastes <- Pastes
hams <- ham

## summary
f <- lmer(Reaction ~ Days + a + (1 | Subject), s) # py: lmer = lmerTest.lmer; f = lmer("Reaction ~ Days + a + (1 | Subject)", s)
f; summary(f); summary(f, ddf = "lme4"); summary(lmer(Reaction ~ Days + (1 | Subject), s, REML = FALSE, weights = w))
## three-types
f <- lmer(Reaction ~ Days + a * c + (1 | Subject), s) # py: f = lmerTest.lmer("Reaction ~ Days + a * c + (1 | Subject)", s)
anova(f); anova(f, type = 2); anova(f, type = "I"); anova(f, type = "marginal"); anova(f, ddf = "lme4")
## codings
f <- lmer(Reaction ~ o * c + (1 | Subject), s) # py: lmer = lmerTest.lmer; f = lmer("Reaction ~ o * c + (1 | Subject)", s)
anova(f); anova(lmer(Reaction ~ 0 + a * Days + (1 | Subject), s)); anova(lmer(Reaction ~ a + a:c + (1 | Subject), s))
anova(lmer(Reaction ~ poly(Days, 2) * c + (1 | Subject), s), type = 2); anova(lmer(Reaction ~ 1 + (1 | Subject), s))
## empty-cells-and-aliases
f <- lmer(Reaction ~ a * c + (1 | Subject), holed) # py: lmer = lmerTest.lmer; f = lmer("Reaction ~ a * c + (1 | Subject)", holed)
anova(f); anova(f, type = 2); drop1(f); g <- lmer(Reaction ~ Days + twice + z + (1 | Subject), s); anova(g); drop1(g)
## drop1
f <- lmer(Reaction ~ Days + a * c + (1 | Subject), s) # py: f = lmerTest.lmer("Reaction ~ Days + a * c + (1 | Subject)", s)
drop1(f); drop1(f, "Days"); fails(drop1(f, "a")); drop1(f, ddf = "lme4", test = "Chisq")
## drop1-of-a-partly-aliased-term
# warns: lmerTest tests other columns
f <- lmer(Reaction ~ n + a + (1 | Subject), s) # py: f = lmerTest.lmer("Reaction ~ a + n + (1 | Subject)", s)
num(drop1(f, "a"), 1e-5)
## degrees-with-slopes
f <- lmer(Reaction ~ Days + a + (Days | Subject), holed) # py: f = lmerTest.lmer("Reaction ~ Days + a + (Days | Subject)", holed)
num(coef(summary(f)), 1e-3); num(anova(f)$DenDF, 1e-3)
## ranova
f <- lmer(Reaction ~ Days + (Days | Subject), s); ranova(f); ranova(f, reduce.terms = FALSE)
ranova(lmer(Reaction ~ (Days || Subject) + Days, s)); ranova(lmer(strength ~ 1 + (1 | batch/cask), pastes, REML = FALSE))
ranova(lmer(Reaction ~ (1 | Subject) + Days - 1, s, weights = w)); ranova(lmer(Reaction ~ Days + (0 + Days | Subject), s))
fails(ranova(lm(Reaction ~ Days, s))); fails(ranova(lmer(Reaction ~ Days + (gap | Subject), s)))
## step
f <- lmer(Reaction ~ Days + a * c + (1 | Subject), s) # py: f = lmerTest.lmer("Reaction ~ Days + a * c + (1 | Subject)", s)
r <- step(f); r; get_model(r); step(f, keep = "a")$fixed; step(f, reduce.fixed = FALSE)$fixed; step(f, alpha.fixed = 0.3)$fixed
## step-of-random-terms
f <- lmer(strength ~ 1 + (1 | batch/cask), pastes) # py: lmer = lmerTest.lmer; f = lmer("strength ~ 1 + (1 | batch/cask)", pastes)
step(f); step(f, reduce.random = FALSE); step(f, alpha.random = 0.5)$random
r <- step(lmer(Informed.liking ~ Product * Information + (1 | Consumer) + (1 | Product:Consumer) + (1 | Information:Consumer), hams), alpha.random = 0.01)
r$random; num(r$fixed$Eliminated); formula(get_model(r))
r <- step(lmer(Reaction ~ Days + (0 + Days + z | Subject), s)); formula(get_model(r))
## step-to-lm
f <- lmer(Reaction ~ Days + z + a + (1 | c), s) # py: lmer = lmerTest.lmer; f = lmer("Reaction ~ Days + z + a + (1 | c)", s)
r <- step(f); r; get_model(r); fails(step(lmer(Reaction ~ Days + gap + (1 | Subject), s)))
