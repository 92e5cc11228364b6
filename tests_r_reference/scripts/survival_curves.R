library(survival)
small <- data.frame(
  start = c(0, 0, 1, 0.5, 2, 3, 0, 4, 1), time = c(1, 2, 2, 2, 4, 5, 6, 8, 9), died = c(0, 1, 1, 0, 1, 0, 1, 1, 1),
  arm = c("a", "a", "bb", "a", "bb", "a", "bb", "a", "bb"), dose = c(1, 10, 1, 10, 1, 1, 10, NA, 1),
  w = c(1, 2, 1, 3, 1, 2, 1, 1, 2), v = c(0.5, 1.5, 1, 2, 1, 0.7, 1, 1.2, 2),
  x = c(0.3, 1, -1, 2, 0.5, 0, 1.2, -0.4, 0.1)
)
people <- data.frame(x = c(0, 1), arm = c("bb", "a"), v = 1:2, start = 1:2, time = c(3, 6), died = 1, row.names = c("p", "q"))
ages <- data.frame(x = c(-1, 0.5, 2))
gaps <- data.frame(x = c(NA, 1, 1, 0, 0), time = c(2, NA, 2, 0.5, 99), died = 1)
level <- data.frame(time = c(1, 2, 5, 7), all = 1, early = c(1, 1, 0, 0))
lung <- survival::lung[c("time", "status", "age", "sex", "ph.ecog")]
heart <- survival::heart

## one-curve-that-reaches-zero
s <- survfit(Surv(time, died) ~ 1, small); s; summary(s); summary(s)$table
num(s$time); num(s$n.risk); num(s$n.censor); num(s$surv); num(s$std.err); num(s$cumhaz); num(s$std.chaz); num(s$lower)

## groups-with-gaps-and-no-events
s <- survfit(Surv(time, died) ~ arm + dose, small); s; s$strata; summary(s); summary(s, censored = TRUE)

## lung-by-sex
s <- survfit(Surv(time, status) ~ sex, lung); s; summary(s, times = c(100, 365, 730), scale = 365.25); summary(s)$table

## times-before-and-past-the-data
s <- survfit(Surv(time, died) ~ arm, small); summary(s, times = c(-1, 3, 8.5)); summary(s, times = 50)
u <- summary(s, times = c(0, 2, 50), extend = TRUE); u; num(u$n.censor); num(u$cumhaz)

## times-out-of-order
s <- survfit(Surv(time, died) ~ 1, small); summary(s, times = c(5, 2, 2, 3)); summary(s, times = c(2, 5), dosum = FALSE)

## summary-as-frame
summary(survfit(Surv(time, died) ~ arm, small), data.frame = TRUE)  # py: R.print(summary(survfit("Surv(time, died) ~ arm", small), data_frame=True))

## restricted-means
s <- survfit(Surv(time, died) ~ arm, small)
print(s, rmean = "common")  # py: s.print(rmean="common")
print(s, rmean = "individual", digits = 5)  # py: s.print(rmean="individual", digits=5)
print(s, rmean = 5, scale = 2)  # py: s.print(rmean=5, scale=2)
fails(summary(s, rmean = 0.5))

## quantiles
s <- survfit(Surv(time, status) ~ sex, lung)
quantile(s)  # py: show(s.quantile())
quantile(s, c(0, 0.333, 1), conf.int = FALSE, scale = 7)  # py: show(s.quantile([0, 0.333, 1], conf_int=False, scale=7))

## medians-of-level-stretches
a <- survfit(Surv(time, all) ~ 1, level); b <- survfit(Surv(time, early) ~ 1, level); a; b
median(a); median(b)  # py: show(a.median()); show(b.median())

## kinds-of-limit
for (k in c("plain", "log-log", "logit", "arcsin")) {s <- survfit(Surv(time, died) ~ 1, small, conf.int = 0.9, conf.type = k); num(s$lower); num(s$upper)}
summary(survfit(Surv(time, died) ~ 1, small, conf.int = 0.975), times = 2)

## no-limits
s <- survfit(Surv(time, died) ~ 1, small, conf.type = "none"); s; summary(s)
s <- survfit(Surv(time, died) ~ 1, small, se.fit = FALSE); s; summary(s)

## whole-weights-and-subset
s <- survfit(Surv(time, died) ~ arm, small, weights = w, subset = time > 1); s; summary(s)
summary(survfit(Surv(time, died) ~ 1, small, weights = w - 1))

## robust-variance
s <- survfit(Surv(time, died) ~ 1, small, weights = v); s; summary(s); num(s$std.err); num(s$std.chaz)
num(survfit(Surv(start, time, died) ~ arm, small, weights = v)$std.err)
num(survfit(Surv(time, died) ~ 1, small, weights = v, stype = 2, ctype = 2)$lower)
num(survfit(Surv(time, died) ~ 1, small, robust = TRUE)$std.chaz)
num(survfit(Surv(time, died) ~ 1, small, weights = v, robust = FALSE)$std.err)

## from-the-cumulative-hazard
summary(survfit(Surv(time, died) ~ 1, small, stype = 2)); summary(survfit(Surv(time, died) ~ 1, small, weights = w, type = "fh2"))

## late-entry
s <- survfit(Surv(start, time, died) ~ 1, small); s; summary(s, times = c(0, 3, 7))
survfit(Surv(start, stop, event) ~ transplant, heart)

## start-time
s <- survfit(Surv(time, died) ~ arm, small, start.time = 3); summary(s); summary(s)$table

## times-equal-but-for-rounding
num(survfit(Surv(time / 10 + x - x, died) ~ 1, small)$n.risk)
num(survfit(Surv(time / 10 + x - x, died) ~ 1, small, timefix = FALSE)$n.risk)

## subscripts
s <- survfit(Surv(time, died) ~ arm + dose, small)
s[3]; s[c(3, 1)]; summary(s["arm=a, dose=10"])  # py: show(s[3]); show(s[[3, 1]]); show(summary(s["arm=a, dose=10"]))

## tidy-curves-and-tests
t <- broom::tidy(survfit(Surv(time, died) ~ arm, small)); names(t); num(t$estimate); num(t$std.error)  # py: t = tidy(survfit("Surv(time, died) ~ arm", small)); show(names(t)); num(t.estimate); num(t["std.error"])
d <- survdiff(Surv(time, died) ~ arm, small); names(broom::tidy(d)); num(broom::glance(d))

## refused-formulas
fails(survfit(Surv(time, died) ~ arm * dose, small)); fails(survfit(time ~ arm, small))
fails(survdiff(Surv(time, died) ~ 1, small)); fails(survdiff(Surv(start, time, died) ~ arm, small))
fails(survdiff(Surv(time, died) ~ arm, small, subset = arm == "a")); fails(survdiff(Surv(time, died) ~ arm + strata(arm), small))

## log-rank
d <- survdiff(Surv(time, status) ~ ph.ecog, lung); d; num(d$var); num(d$pvalue)
d$n  # py: R.print(d.n)

## peto-within-strata
d <- survdiff(Surv(time, died) ~ arm + strata(dose), small, rho = 1); d; d$obs; d$exp
d$strata  # py: R.print(d.strata)

## group-never-at-risk
survdiff(Surv(time, died) ~ I(time == 1), small)

## cox-typical-row
fit <- coxph(Surv(time, died) ~ x, small); s <- survfit(fit); s; summary(s); num(survfit(fit, censor = FALSE)$time)
num(survfit(fit, ctype = 1)$cumhaz); fit <- coxph(Surv(time, died) ~ 1, small); survfit(fit, ages)

## cox-several-rows
fit <- coxph(Surv(time, died) ~ x, small); s <- survfit(fit, people); s; summary(s); summary(s, times = 5)$surv; num(s$std.err)
quantile(s); s[2]  # py: show(s.quantile()); show(s[2])

## cox-rows-in-their-strata
fit <- coxph(Surv(time, died) ~ x + strata(arm), small); survfit(fit); s <- survfit(fit, people); s; summary(s)

## cox-rows-in-all-strata
fit <- coxph(Surv(time, died) ~ x + strata(arm), small); s <- survfit(fit, ages); s; summary(s)
s[1, 2]; s[, 2]; s[1, ]  # py: show(s[1, 2]); show(s[:, 2]); show(s[1, :])

## cox-ties-weights-and-offsets
for (k in c("efron", "breslow", "exact")) {s <- survfit(coxph(Surv(time, died) ~ x + offset(v), small, ties = k), people); num(s$cumhaz, 1e-6); num(s$std.err, 1e-6)}
s <- survfit(coxph(Surv(time, died) ~ x + offset(v), small, weights = v)); num(s$cumhaz, 1e-6); num(s$std.err, 1e-6)

## cox-late-entry
fit <- coxph(Surv(start, stop, event) ~ age + strata(surgery), heart); summary(survfit(fit), times = c(30, 365))

## baseline-hazards
fit <- coxph(Surv(time, died) ~ x + strata(arm), small)
basehaz(fit); basehaz(fit, centered = FALSE)  # py: R.print(basehaz(fit)); R.print(basehaz(fit, centered=False))
basehaz(fit, ages); basehaz(fit, people)  # py: R.print(basehaz(fit, ages)); R.print(basehaz(fit, people))

## expected-events
fit <- coxph(Surv(time, died) ~ x + strata(arm), small, weights = w); predict(fit, type = "expected", se.fit = TRUE)
predict(fit, people, type = "expected", se.fit = TRUE); fails(predict(fit, ages, type = "expected"))

## survival-of-rows
fit <- coxph(Surv(time, died) ~ x, small); predict(fit, gaps, type = "survival"); predict(fit, type = "survival")
predict(coxph(Surv(start, time, died) ~ x, small), people, type = "survival", se.fit = TRUE)

## parts-of-the-predictor
fit <- coxph(Surv(time, died) ~ x + arm + strata(w > 1), small); predict(fit, type = "terms", se.fit = TRUE)
for (k in c("strata", "zero")) num(predict(fit, type = "terms", reference = k), 1e-6)
num(predict(fit, type = "terms", terms = "arm"), 1e-6)
