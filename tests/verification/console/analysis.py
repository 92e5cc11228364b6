"""The port of analysis.R."""

import numpy as np

from rstep import AIC, anova, binomial, coef, confint, data, glm, lm, step, stepAIC, summary

d = data("mtcars")
d["gears"] = d["gear"].astype("category").cat.rename_categories(["three", "four", "five"])
full = lm("mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gears + carb + I(wt^2) + log(disp)", d)
print(summary(full))
null = lm("mpg ~ 1", d)
chosen = step(null, "~ wt + hp + qsec + gears")
print(coef(full))
by_bic = step(null, "~ wt + hp + qsec + gears", k=np.log(32), test="F")
print(by_bic)
print(anova(chosen, full))
print("Logistic part")
smaller = stepAIC(glm("I(mpg / 40) ~ wt + hp + qsec", binomial, d))
print(smaller.anova)
fit = glm("vs ~ mpg", binomial, d)
print(summary(fit))
print(confint(fit))
print(np.exp(coef(fit)))
print(AIC(fit))
print("Done")
