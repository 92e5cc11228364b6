# MuMIn's searches among mixed models.
suppressMessages({library(lme4); library(MuMIn)})
s <- transform(sleepstudy, z = cos(1:180 * 3), b = gl(6, 1, 180), Site = gl(5, 36), w = rep(1:3, 60))[-c(3, 14, 15, 47, 90), ]
rownames(s) <- NULL
s$Reaction <- s$Reaction + 12 * sin(as.integer(s$b))
cakes <- cake
pastes <- Pastes
herds <- cbpp
new <- s[c(1, 20, 60), ]
rownames(new) <- NULL
dredge <- function(global.model, ...) {
  old <- options(na.action = "na.fail")
  on.exit(options(old))
  eval.parent(replace(match.call(), 1, list(MuMIn::dredge)))
}

## dredge
t <- dredge(lmer(angle ~ recipe * temp + (1 | recipe:replicate), cakes, REML = FALSE)); t; sw(t); subset(t, delta < 4) # py: t = dredge(lmer("angle ~ recipe * temp + (1 | recipe:replicate)", cakes, REML=False)); show(t); show(sw(t)); show(t.subset("delta < 4"))
for (m in get.models(t, 1:4)) print(formula(m), showEnv = FALSE) # py: for m in get_models(t, [1, 2, 3, 4]): print(formula(m))
## dredge-refits-REML
# warns: MuMIn ranks REML fits
dredge(lmer(Reaction ~ Days + z + (1 | Subject), s, REML = FALSE)) # py: show(dredge(lmer("Reaction ~ Days + z + (1 | Subject)", s)))
## dredge-slopes-and-several-factors
dredge(lmer(Reaction ~ Days + z + (Days | Subject), s, REML = FALSE))
dredge(lmer(Reaction ~ Days + z + (Days || Subject) + (1 | b), s, REML = FALSE), fixed = "Days")
dredge(lmer(strength ~ cask + (1 | batch/cask), pastes, REML = FALSE), rank = "BIC")
## dredge-weights-and-offsets
dredge(lmer(Reaction ~ Days + z + offset(w) + (1 | Subject), s, weights = w, REML = FALSE))
dredge(lmer(Reaction ~ Days + z + (0 + Days | Subject), s, REML = FALSE), beta = "sd")
## average
t <- dredge(lmer(Reaction ~ Days * z + w + (1 | Subject), s, REML = FALSE)); a <- model.avg(t); a; summary(a); num(confint(a), 1e-5)
## averaged-predictions
t <- dredge(lmer(Reaction ~ Days + z + (1 | Subject), s, REML = FALSE)); a <- model.avg(t, fit = TRUE)
num(predict(a, new), 1e-6); num(predict(a, new, re.form = ~0), 1e-6) # py: num(predict(a, new), 1e-6); num(predict(a, new, re_form="~0"), 1e-6)
num(predict(a, new, re.form = NA, se.fit = TRUE)$se.fit, 1e-5) # py: num(predict(a, new, re_form="~0", se_fit=True).se_fit, 1e-5)
## model-sel
f <- lmer(Reaction ~ Days + z + (Days | Subject) + (1 | b), s, REML = FALSE); g <- lmer(Reaction ~ Days + (1 | Subject), s, REML = FALSE)
h <- lmer(Reaction ~ Days + (1 | Site), s, REML = FALSE); l <- lm(Reaction ~ Days, s)
model.sel(f, g, h); model.sel(g, l); k <- update(g, . ~ . + z); model.sel(g, k); summary(model.avg(g, k))
## model-sel-keeps-REML-for-random-terms
f <- lmer(Reaction ~ Days + (Days || Subject), s); g <- lmer(Reaction ~ Days + (1 | Subject), s); model.sel(f, g)
## model-sel-refits-REML
# warns: MuMIn ranks REML fits
f <- lmer(Reaction ~ Days + z + (1 | Subject), s, REML = FALSE) # py: f = lmer("Reaction ~ Days + z + (1 | Subject)", s)
g <- lmer(Reaction ~ Days + (1 | Subject), s, REML = FALSE) # py: g = lmer("Reaction ~ Days + (1 | Subject)", s)
model.sel(f, g)
## binomial
g <- glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, binomial); t <- dredge(g); t; dredge(g, rank = "QAIC", chat = 2)
l <- glm(cbind(incidence, size - incidence) ~ period, binomial, herds); model.sel(g, l)
a <- model.avg(t, fit = TRUE); num(coef(a), 1e-3); num(predict(a, herds, type = "response"), 1e-3)
