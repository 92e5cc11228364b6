library(survival)
library(MASS)
library(nnet)
library(lme4)
library(MuMIn)
library(emmeans)
cars <- transform(mtcars, cyl = factor(cyl), gear = factor(gear))
breaks <- warpbreaks
veteran <- survival::veteran
sleep <- transform(lme4::sleepstudy, late = factor(Days > 4))[-c(3, 14, 15, 60), ]
herds <- lme4::cbpp
housing <- MASS::housing
band <- function(e, tol = 1e-8) {
  if (!is.data.frame(e)) e <- summary(e, type = "response")
  num(e[, c(attr(e, "estName"), "SE", attr(e, "clNames"))], tol)
}

## odds-ratios-have-profile-intervals
f <- glm(vs ~ mpg + factor(am), binomial, cars)
num(cbind(exp(cbind(coef(f), confint(f))), coef(summary(f))[, 4])[-1, ], 1e-6)  # py: num(ratio_table(f).frame.dropna().iloc[:, 2:6], 1e-6)

## wald-intervals-at-another-level
f <- glm(breaks ~ wool * tension, quasipoisson, breaks)
s <- coef(summary(f)); num(exp(s[, 1] + outer(s[, 2], qt(c(0.5, 0.05, 0.95), 48))))  # py: num(ratio_table(f, level=0.9, intervals="wald", intercept=True).frame.dropna().iloc[:, 2:5])

## coefficients-of-a-linear-model-per-unit
f <- lm(mpg ~ I(hp / 50) * wt + cyl, cars)  # py: f = lm("mpg ~ hp * wt + cyl", cars)
num(cbind(coef(f), confint(f), coef(summary(f))[, 4])[-1, ])  # py: num(ratio_table(f, per={"hp": 50}).frame.dropna().iloc[:, 2:6])

## hazard-ratios
f <- coxph(Surv(time, status) ~ karno + celltype + strata(trt), veteran)
s <- summary(f); num(cbind(s$conf.int[, -2], coef(s)[, 5]))  # py: num(ratio_table(f).frame.dropna().iloc[:, 2:6])

## rate-ratios-of-a-negative-binomial
f <- glm.nb(breaks ~ tension, breaks)
num(cbind(exp(cbind(coef(f), confint(f))), coef(summary(f))[, 4])[-1, ], 1e-5)  # py: num(ratio_table(f).frame.dropna().iloc[:, 2:6], 1e-5)

## proportional-odds
f <- polr(Sat ~ Infl + Cont, housing, weights = Freq, Hess = TRUE, control = list(reltol = 1e-14))
num(exp(cbind(coef(f), confint(f))), 1e-4)  # py: num(ratio_table(f).frame.dropna().iloc[:, 2:5], 1e-4)

## odds-of-each-class
f <- multinom(Sat ~ Infl, housing, weights = Freq, trace = FALSE, reltol = 1e-14)
num(exp(cbind(c(t(coef(f)[, -1])), rbind(confint(f)[-1, , 1], confint(f)[-1, , 2]))), 1e-5)  # py: num(ratio_table(f).frame.dropna().iloc[:, 3:6], 1e-5)

## a-mixed-model-has-satterthwaites-tests
f <- lmerTest::lmer(Reaction ~ Days + late + (1 | Subject), sleep)  # py: f = lmer("Reaction ~ Days + late + (1 | Subject)", sleep)
s <- coef(summary(f))[-1, ]; num(cbind(s[, 1] + s[, 2] * cbind(0, qt(0.025, s[, 3]), qt(0.975, s[, 3])), s[, 5]), 1e-5)  # py: num(ratio_table(f).frame.dropna().iloc[:, 2:6], 1e-5)

## ratios-of-an-average
f <- glm(carb ~ cyl + qsec + drat, poisson, cars, na.action = "na.fail")
a <- model.avg(dredge(f))
rows <- c("cyl6", "cyl8")  # py: rows = ["6", "8"]
num(exp(cbind(coef(a, full = TRUE), confint(a, full = TRUE))[rows, ]))  # py: num(ratio_table(a).frame.set_index("level").loc[rows].iloc[:, 1:4])
num(exp(cbind(coef(a), confint(a))[rows, ]))  # py: num(ratio_table(a, full=False).frame.set_index("level").loc[rows].iloc[:, 1:4])

## effect-of-a-curve-by-a-factor
f <- lm(mpg ~ poly(hp, 2) * factor(am) + log(wt) + cyl, cars)
band(emmeans(f, ~ hp * am, at = list(hp = seq(52, 335, length = 4), cyl = "8")))  # py: num(effect_table(f, "hp", "am", points=4).iloc[:, -4:])

## effect-on-a-probability
f <- glm(vs ~ disp + wt, binomial(probit), cars)  # py: f = glm("vs ~ disp + wt", binomial("probit"), cars)
band(emmeans(f, ~ disp * wt, at = list(disp = c(100, 200), wt = c(2, 3)), level = 0.8))  # py: num(effect_table(f, "disp", "wt", at={"disp": [100, 200], "wt": [2, 3]}, level=0.8).iloc[:, -4:])

## effect-on-a-rate-with-an-offset
f <- glm(carb ~ cyl + qsec + offset(log(wt)), poisson, cars)
band(emmeans(f, ~ cyl, offset = log(2)))  # py: num(effect_table(f, "cyl", at={"wt": 2}).iloc[:, -4:])

## effect-under-a-falling-link
f <- glm(mpg ~ wt + hp, Gamma, cars)
e <- summary(emmeans(f, ~ wt, at = list(wt = 2:4)), type = "response"); num(cbind(e$response, e$SE, t(apply(e[5:6], 1, sort))))  # py: num(effect_table(f, "wt", at={"wt": [2, 3, 4]}).iloc[:, -4:])

## effect-of-a-cell-without-cases
f <- lm(mpg ~ cyl * gear, cars)
band(emmeans(f, ~ cyl * gear))  # py: num(effect_table(f, "cyl", "gear").iloc[:, -4:])
# warns: 1 of the 9 predictions

## effect-in-a-mixed-model
f <- lmer(Reaction ~ Days + late + (1 | Subject), sleep)
band(emmeans(f, ~ Days, at = list(Days = c(0, 9), late = "TRUE"), lmer.df = "satterthwaite"), 1e-5)  # py: num(effect_table(f, "Days", points=2).iloc[:, -4:], 1e-5)

## effect-in-a-generalized-mixed-model
f <- glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, binomial)
band(emmeans(f, ~ period), 2e-3)  # py: num(effect_table(f, "period").iloc[:, -4:], 2e-3)

## effect-on-ordered-classes
f <- polr(Sat ~ Infl + Cont, housing, weights = Freq, Hess = TRUE, method = "probit", control = list(reltol = 1e-14))
num(summary(emmeans(f, ~ Infl * Sat, mode = "prob", at = list(Cont = "High")))[, c("prob", "SE")], 1e-4)  # py: num(effect_table(f, "Infl", at={"Cont": "High"})[[".fitted", ".se.fit"]], 1e-4)

## effect-on-classes
f <- multinom(Type ~ Infl + Cont, housing, weights = Freq, trace = FALSE, reltol = 1e-14)
num(summary(emmeans(f, ~ Infl * Type, mode = "prob", at = list(Cont = "High")))[, c("prob", "SE")], 1e-5)  # py: num(effect_table(f, "Infl", at={"Cont": "High"})[[".fitted", ".se.fit"]], 1e-5)

## effect-on-several-responses
f <- lm(cbind(mpg, qsec) ~ wt + hp, cars)
band(emmeans(f, ~ wt * rep.meas, at = list(wt = 2:3)))  # py: num(effect_table(f, "wt", at={"wt": [2, 3]}).iloc[:, -4:])

## effect-of-an-average
a <- model.avg(dredge(glm(carb ~ wt + qsec + drat, poisson, cars, na.action = "na.fail")), fit = TRUE)
p <- predict(a, data.frame(wt = 2:4, qsec = mean(cars$qsec), drat = mean(cars$drat)), type = "response", se.fit = TRUE); num(cbind(p$fit, p$se.fit))  # py: num(effect_table(a, "wt", at={"wt": [2, 3, 4]})[[".fitted", ".se.fit"]])

## hazard-ratio-against-the-typical-row
f <- coxph(Surv(time, status) ~ karno + I(karno^2) + celltype + age, veteran)
e <- emmeans(f, ~ karno, at = list(karno = c(mean(veteran$karno), 20, 90), celltype = "smallcell")); band(confint(contrast(e, "trt.vs.ctrl", adjust = "none"), type = "response"))  # py: num(effect_table(f, "karno", at={"karno": [20, 90]}).iloc[:, -4:])

## survival-at-given-times
f <- coxph(Surv(time, status) ~ karno + celltype + strata(trt), veteran)
new <- data.frame(karno = c(30, 90), celltype = "smallcell", trt = c(1, 1, 2, 2))  # py: times = [0.5, 30, 200]
s <- summary(survfit(f, new), times = c(0.5, 30, 200)); num(cbind(s$surv, s$std.err, s$lower, s$upper)[order(s$time), ])  # py: num(effect_table(f, "karno", "trt", at={"karno": [30, 90]}, time=times).iloc[:, -4:])
