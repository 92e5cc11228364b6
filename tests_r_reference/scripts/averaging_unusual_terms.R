library(MuMIn)
d <- transform(mtcars, two = factor(am), w2 = 2 * wt, either = as.numeric(hp > 150 | gear > 4))
d[c("2nd", "ok?", "вес", "tipo_é", "x_1", "displacement")] <- mtcars[c("drat", "qsec", "wt", "hp", "carb", "disp")]
## backquotes-in-the-header
options(na.action = "na.fail"); dredge(lm(mpg ~ displacement + `2nd` + `ok?`, d)); dredge(lm(mpg ~ displacement + `2nd` - 1, d))
## letters-outside-ascii-in-the-header
options(na.action = "na.fail"); dredge(lm(mpg ~ displacement + вес, d)); dredge(lm(mpg ~ displacement + tipo_é - 1, d))
## symbols-in-the-header
options(na.action = "na.fail"); dredge(lm(mpg ~ displacement + x_1 - 1, d)); dredge(lm(mpg ~ displacement + I(wt / 100), d))
## equality-in-the-header
options(na.action = "na.fail"); dredge(lm(mpg ~ displacement + I(gear == 4), d)); dredge(lm(drat ~ as.logical(gear == 4) + I(carb >= 2), d))
## or-is-no-random-effect
# warns: MuMIn takes the
options(na.action = "na.fail")
num(dredge(lm(mpg ~ wt + either, d))$AICc)  # py: num(dredge(lm("mpg ~ wt + I(hp > 150 | gear > 4)", d))["AICc"])
## or-in-an-interaction
# warns: MuMIn takes the
options(na.action = "na.fail")
num(dredge(lm(mpg ~ wt + wt:either, d))$AICc)  # py: num(dredge(lm("mpg ~ wt + wt:I(hp > 150 | gear > 4)", d))["AICc"])
## or-that-mumin-reads-rightly
options(na.action = "na.fail"); num(dredge(lm(mpg ~ wt:I(hp > 150 | gear > 4) + ifelse(hp > 150 | gear > 4, qsec, 0), d))$AICc)
## beta-with-a-factor-response
# warns: MuMIn ignores 'beta'
options(na.action = "na.fail")
num(coef(dredge(glm(am ~ wt + qsec, binomial, d), beta = "sd", m.lim = c(1, 1))))  # py: num(coef(dredge(glm("two ~ wt + qsec", binomial, d), beta="sd", m_lim=(1, 1))))
## beta-with-an-aliased-term
# warns: MuMIn ignores 'beta'
options(na.action = "na.fail")
num(coef(dredge(lm(mpg ~ wt + qsec, d), beta = "partial.sd"))[1, c("qsec", "wt")])  # py: num(coef(dredge(lm("mpg ~ wt + qsec + w2", d), beta="partial.sd", fixed="wt", subset="!w2")).iloc[0][["qsec", "wt"]])
## margin-too-long-for-one-line
# warns: MuMIn fits interactions without
options(na.action = "na.fail")
num(dredge(lm(mpg ~ wt * log(hp + qsec), d))$AICc)  # py: num(dredge(lm("mpg ~ wt * log(hp + 0 * displacement * displacement * displacement * displacement + qsec)", d))["AICc"])
## interaction-before-its-fixed-margin
options(na.action = "na.fail"); colnames(coef(dredge(lm(mpg ~ factor(gear) + factor(cyl):factor(gear) + wt, d), fixed = "factor(gear)")))  # py: R.print(list(coef(dredge(lm("mpg ~ factor(gear) + factor(cyl):factor(gear) + wt", d), fixed="factor(gear)")).columns))
