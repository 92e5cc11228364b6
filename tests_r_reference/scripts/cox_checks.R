library(survival)
lung <- transform(na.omit(survival::lung[c("time", "status", "age", "sex", "ph.ecog", "wt.loss")])[1:90, ],
                  w = rep_len(c(1, 2, 3), 90), v = 1 + sin(1:90) / 2, o = cos(age), months = ceiling(time / 30), ward = rep_len(1:12, 90))
gaps <- survival::lung[1:30, c("time", "status", "age", "sex", "wt.loss")]
veteran <- survival::veteran
heart <- survival::heart[1:60, ]
few <- lung[1:14, ]

## zph-text-and-parts
z <- cox.zph(coxph(Surv(time, status) ~ age + wt.loss, few)); z; z$table; z$y; z$var; z$x; z$time; z$transform

## zph-transforms
f <- coxph(Surv(time, status) ~ karno + age, veteran)
for (t in c("km", "rank", "identity", "log")) print(cox.zph(f, t))
cox.zph(f, function(t) t^0.5); fails(cox.zph(f, "id"))

## zph-terms-and-global
f <- coxph(Surv(time, status) ~ karno + celltype + poly(age, 2), veteran)
z <- cox.zph(f); z; num(z$var); num(z$y, 1e-6); cox.zph(f, terms = FALSE, global = FALSE)

## zph-single-degree-of-freedom
# warns: R's test on one degree of freedom
f <- coxph(Surv(time, status) ~ karno + celltype, veteran)
g <- coxph(Surv(time, status) ~ karno + celltype + tt(u), transform(veteran, u = c(0, coef(f)[-1])[celltype]), tt = function(u, t, ...) u * t, init = c(coef(f), 0), iter.max = 0); num(g$score, 1e-6)  # py: num(cox_zph(f, "identity", singledf=True).table.loc["celltype", "chisq"], 1e-6)

## zph-ties
for (t in c("efron", "breslow", "exact")) num(cox.zph(coxph(Surv(months, status) ~ age + sex, lung, ties = t))$table, 1e-6)

## zph-weights-and-offset
z <- cox.zph(coxph(Surv(months, status) ~ age + sex + offset(o), lung, weights = v)); z; num(z$y, 1e-6); num(z$var)

## zph-start-stop
z <- cox.zph(coxph(Surv(start, stop, event) ~ age + transplant, heart)); z; num(z$x); num(z$y, 1e-6)

## zph-slopes-by-stratum
z <- cox.zph(coxph(Surv(time, status) ~ wt.loss + age:strata(sex) + strata(sex), few), terms = FALSE); z; z$y
z[2]$y  # py: show(z[2].y)
num(z[2]$x)  # py: num(z[2].x)
z[c("wt.loss", "age:strata(sex)sex=2")]  # py: show(z[["wt.loss", "age:strata(sex)sex=2"]])

## zph-aliased-and-null
cox.zph(coxph(Surv(time, status) ~ age + I(2 * age) + I(celltype == "adeno") + celltype, veteran))
fails(cox.zph(coxph(Surv(time, status) ~ 1, veteran)))

## zph-spline
f <- coxph(Surv(time, status) ~ karno + age, veteran)
plot(cox.zph(f), var = 2, nsmo = 5, plot = FALSE); plot(cox.zph(f, "log"), var = 1, df = 2, nsmo = 3, plot = FALSE)

## schoenfeld
f <- coxph(Surv(time / 7, status) ~ age + wt.loss, few); num(residuals(f, "schoenfeld")); residuals(f, "scaledsch")
residuals(coxph(Surv(time * 1000, status) ~ age, few), "scaledsch")

## schoenfeld-with-strata-and-ties
f <- coxph(Surv(pmin(months, 12), status) ~ age + wt.loss + strata(sex), few); residuals(f, "schoenfeld")
fails(residuals(update(f, ties = "exact"), "schoenfeld"))

## schoenfeld-weighted
# warns: R weights these residuals by other rows
f <- coxph(Surv(time, status) ~ age, few, weights = w)
num(residuals(f, "schoenfeld") * with(few[order(few$time), ], w[status == 2]))  # py: num(residuals(f, "schoenfeld", weighted=True))

## score-and-dfbeta
f <- coxph(Surv(months, status) ~ age + wt.loss, few, weights = v)
for (t in c("score", "dfbeta", "dfbetas", "partial")) print(residuals(f, t))
num(residuals(f, "score", weighted = TRUE)); num(residuals(f, "dfbeta", weighted = FALSE)); num(residuals(f, weighted = TRUE))

## residuals-of-excluded-rows
f <- coxph(Surv(time, status) ~ age + wt.loss, gaps, na.action = na.exclude); residuals(f, "dfbeta")
num(residuals(update(f, . ~ . - age), "score"))

## residuals-collapsed
f <- coxph(Surv(start, stop, event) ~ age + transplant, heart)
residuals(f, collapse = heart$id); num(residuals(f, "dfbeta", collapse = heart$id)); residuals(f, "score", collapse = heart$transplant)

## vif
car::vif(coxph(Surv(time, status) ~ karno + age + diagtime, veteran))
car::vif(coxph(Surv(time, status) ~ karno + celltype + strata(trt), veteran))
fails(car::vif(coxph(Surv(time, status) ~ age + I(2 * age), veteran)))

## concordance-of-a-fit
f <- coxph(Surv(months, status) ~ sex + ph.ecog, lung); k <- concordance(f); k; k$count; coef(k); vcov(k); k$cvar; k$n
g <- update(f, weights = v); concordance(g)

## concordance-on-new-rows
f <- coxph(Surv(time, status) ~ age + wt.loss + offset(age / 50), lung, weights = w); concordance(f, newdata = gaps)
g <- coxph(Surv(time, status) ~ age + strata(sex), lung); concordance(g, newdata = gaps)

## concordance-of-several-fits
small <- coxph(Surv(time, status) ~ karno, veteran); large <- update(small, . ~ . + celltype + strata(trt))
k <- concordance(small, large); k; coef(k); vcov(k); k$cvar
fails(concordance(small, update(small, subset = age > 40)))

## concordance-of-regressions
f <- lm(time ~ age + wt.loss + v, lung, weights = w); concordance(f)
g <- glm(factor(sex) ~ age, binomial, lung); concordance(g)
h <- glm(sex - 1 ~ age, binomial, lung); concordance(h, newdata = few)
num(concordance(h, newdata = few)$concordance)  # py: num(concordance(g, newdata=few).concordance)

## concordance-of-a-formula
concordance(Surv(time, status) ~ wt.loss, gaps, reverse = TRUE); concordance(time ~ celltype, veteran)
concordance(Surv(time, status) ~ age + strata(sex), lung, weights = v, subset = age > 50)

## concordance-weights-of-time
for (t in c("S", "S/G", "n/G2", "I")) { k <- concordance(Surv(months, status) ~ age + strata(sex), lung, weights = v, timewt = t); num(k$count); num(c(k$var, k$cvar)) }
f <- coxph(Surv(start, stop, event) ~ age, heart); concordance(f, timewt = "S"); fails(concordance(f, timewt = "S/G"))

## concordance-within-limits
concordance(Surv(time, status) ~ age, lung, ymin = 100, ymax = 500)

## concordance-within-limits-of-many-strata
# warns: R misplaces 'ymin' and 'ymax'
f <- coxph(Surv(time, status) ~ age + strata(ward), lung)
num(concordance(f, ymin = 100, ymax = 500, keepstrata = TRUE)$concordance)  # py: num(concordance(f, ymin=100, ymax=500).concordance)

## concordance-influence
k <- concordance(Surv(months, status) ~ age, few, weights = w, influence = 3); k$dfbeta; k$influence

## zph-after-a-stratum-of-one-row
# warns: R scales the wrong rows of y
f <- coxph(Surv(time, status) ~ age + strata(time > 200), few)
num(c(coef(f), residuals(f, "scaledsch")))  # py: num(cox_zph(coxph("Surv(time, status) ~ age + strata(g)", pd.concat([few[:1].assign(g=-1, status=2), few.assign(g=1 * (few.time > 200))]))).y)
