# Models fitted by statsmodels give what R gives for the same model. The unit tests replay this under formulaic too.
library(MASS)
library(splines)
m <- transform(mtcars, g = rep(c("a", "B", "c", "D"), 8), manual = am == 1, engine = ifelse(vs == 1, "straight", "V"))
m$"quarter mile" <- m$qsec
air <- airquality
births <- birthwt[-10]
boats <- subset(ships, service > 0)
cases <- transform(esoph, agegp = factor(agegp, ordered = FALSE), alcgp = factor(alcgp, ordered = FALSE))
school <- quine
counted <- as.data.frame(UCBAdmissions)
counted$admitted <- as.numeric(counted$Admit == "Admitted")

## terms-keep-the-order-typed
f <- lm(mpg ~ wt * factor(cyl) + log(hp) + I(disp^2) + manual, m)  # py: import statsmodels.formula.api as smf; f = smf.ols("mpg ~ wt * C(cyl) + np.log(hp) + I(disp**2) + manual", m).fit()
anova(f); summary(f); drop1(f, test = "F"); step(f)$anova

## levels-sort-as-in-r
f <- lm(mpg ~ g + (wt + `quarter mile`)^2, m)  # py: import statsmodels.formula.api as smf; f = smf.ols("mpg ~ g + (wt + Q('quarter mile'))**2", m).fit()
coef(f); anova(f); AIC(f); BIC(f); logLik(f); formula(f); extractAIC(f)

## chosen-codings
coef(lm(mpg ~ relevel(factor(g), ref = "c") + relevel(factor(cyl), ref = "6"), m))  # py: import statsmodels.formula.api as smf; show(coef(smf.ols("mpg ~ C(g, Treatment('c')) + C(cyl, Treatment(reference=6))", m).fit()))
coef(lm(mpg ~ C(factor(cyl), contr.helmert) + C(factor(gear), contr.poly), m))  # py: show(coef(smf.ols("mpg ~ C(cyl, Helmert) + C(gear, Poly)", m).fit()))
coef(lm(mpg ~ C(factor(g, levels = c("B", "D", "a", "c")), contr.sum), m))  # py: show(coef(smf.ols("mpg ~ C(g, Sum)", m).fit()))
coef(lm(mpg ~ wt + factor(cyl, levels = c(8, 4, 6)) - 1, m))  # py: show(coef(smf.ols("mpg ~ wt + C(cyl, levels=[8, 4, 6]) - 1", m).fit()))

## transforms-predict
f <- lm(log(mpg) ~ scale(wt, scale = FALSE) + scale(qsec) + bs(hp, df = 4), m)  # py: import statsmodels.formula.api as smf; f = smf.ols("np.log(mpg) ~ center(wt) + standardize(qsec) + bs(hp, df=4)", m).fit()
coef(f); drop1(f)
predict(f, m[1:3, ], interval = "prediction")  # py: show(predict(f, m.iloc[:3], interval="prediction"))

## scope-in-either-spelling
f <- lm(mpg ~ factor(cyl), m)  # py: import statsmodels.formula.api as smf; f = smf.ols("mpg ~ C(cyl)", m).fit()
step(f, ~ factor(cyl) + log(wt) + `quarter mile` + I(hp^2) + g)  # py: show(step(f, "~ C(cyl) + np.log(wt) + Q('quarter mile') + I(hp**2) + g"))
add1(f, ~ factor(cyl) * log(wt) + factor(gear), test = "F")
add1(f, c("log(wt)", "factor(gear)"))  # py: show(add1(f, ["np.log(wt)", "C(gear)"]))
update(f, . ~ . - factor(cyl) + log(hp))  # py: show(update(f, ". ~ . - C(cyl) + np.log(hp)"))

## fitted-scopes-and-comparisons
small <- lm(mpg ~ wt, m)  # py: import statsmodels.formula.api as smf; small = smf.ols("mpg ~ wt", m).fit()
big <- lm(mpg ~ wt + factor(cyl) + hp + drat, m)  # py: big = smf.ols("mpg ~ wt + C(cyl) + hp + drat", m).fit()
step(small, list(lower = small, upper = big), direction = "forward")
anova(small, big); AIC(small, big); BIC(small, big); add1(small, big); stepAIC(big, trace = 0)$anova

## missing-rows-and-weights
f <- lm(Ozone ~ Solar.R + Wind + Temp, air, weights = 1/Day)  # py: import statsmodels.formula.api as smf; air = air.astype(float); f = smf.wls("Ozone ~ Q('Solar.R') + Wind + Temp", air, weights=1 / air.Day).fit()
summary(f); drop1(f); confint(f); nobs(f)

## subset
f <- lm(mpg ~ wt + factor(gear), m, subset = cyl > 4)  # py: import statsmodels.formula.api as smf; f = smf.ols("mpg ~ wt + C(gear)", m, subset=m.cyl > 4).fit()
coef(step(f, ~ . + hp + qsec)); cooks.distance(f)

## logit-and-probit
f <- glm(low ~ age + lwt + factor(race) + smoke + ht + ftv, binomial, births)  # py: import statsmodels.formula.api as smf; f = smf.logit("low ~ age + lwt + C(race) + smoke + ht + ftv", births).fit(disp=0)
summary(step(f)); anova(f)
f <- glm(low ~ lwt + smoke, binomial(link = "probit"), births)  # py: f = smf.probit("low ~ lwt + smoke", births).fit(disp=0)
summary(f)

## exposure
f <- glm(incidents ~ type + factor(year), poisson, boats, offset = log(service))  # py: import statsmodels.formula.api as smf; f = smf.poisson("incidents ~ type + C(year)", boats, exposure=boats.service).fit(disp=0)
summary(f); step(f, ~ . + factor(period))$anova
predict(f, boats[1:3, ], type = "response")  # py: show(predict(f, boats.iloc[:3], type="response"))

## two-column-response
f <- glm(cbind(ncases, ncontrols) ~ agegp + alcgp, binomial(link = "cloglog"), cases)  # py: import statsmodels.api as sm; f = sm.GLM.from_formula("ncases + ncontrols ~ agegp + alcgp", cases, family=sm.families.Binomial(sm.families.links.CLogLog())).fit()
summary(f); drop1(f, test = "Chisq")

## categorical-response
f <- glm(I(engine == "V") ~ wt, binomial, m)  # py: import statsmodels.api as sm; f = sm.GLM.from_formula("engine ~ wt", m, family=sm.families.Binomial()).fit()
summary(f)

## dispersion
f <- glm(Days ~ Eth + Age, quasipoisson, school)  # py: import statsmodels.api as sm; f = sm.GLM.from_formula("Days ~ Eth + Age", school, family=sm.families.Poisson()).fit(scale="X2")
summary(f); drop1(f, test = "F")
f <- glm(mpg ~ wt + hp + drat, Gamma(link = "log"), m, weights = carb)  # py: f = sm.GLM.from_formula("mpg ~ wt + hp + drat", m, family=sm.families.Gamma(sm.families.links.Log()), var_weights=m.carb).fit()
summary(step(f))
f <- glm(Days ~ Eth + Sex, negative.binomial(2), school)  # py: f = sm.GLM.from_formula("Days ~ Eth + Sex", school, family=sm.families.NegativeBinomial(alpha=0.5)).fit()
summary(f)

## frequencies-repeat-rows
f <- glm(admitted ~ Gender + Dept, binomial, counted[rep(1:24, counted$Freq), ])  # py: import statsmodels.api as sm; f = sm.GLM.from_formula("admitted ~ Gender + Dept", counted, family=sm.families.Binomial(), freq_weights=counted.Freq).fit()
anova(f); BIC(f); step(f)$anova

## arrays
f <- lm(mpg ~ wt + `quarter mile` + drat, m)  # py: import statsmodels.api as sm; f = sm.OLS(m.mpg, m.assign(one=1)[["wt", "one", "quarter mile", "drat"]]).fit()
coef(step(f)); anova(f)
empty <- lm(mpg ~ 1, m)  # py: empty = sm.OLS(m.mpg, m.assign(const=1)[["const"]]).fit()
step(empty, list(upper = f))$anova
drop1(lm(mpg ~ wt + hp - 1, m))  # py: show(drop1(sm.OLS(m.mpg, m[["wt", "hp"]]).fit()))
drop1(glm(low ~ age + lwt, binomial, births))  # py: show(drop1(sm.Logit(births.low, sm.add_constant(births[["age", "lwt"]], prepend=False)).fit(disp=0)))

## exported
f <- glm(incidents ~ type + offset(log(service)), quasipoisson, boats)
num(coef(summary(f)))  # py: r = f.to_statsmodels(); num(np.column_stack([r.params, r.bse, r.tvalues, r.pvalues]))
names(coef(f))  # py: show(list(r.params.index))
f <- glm.nb(Days ~ Eth + Age, school)
num(coef(summary(f)), 1e-6); num(logLik(f))  # py: r = f.to_statsmodels(); num(np.column_stack([r.params, r.bse, r.tvalues, r.pvalues]), 1e-6); num(r.llf)
f <- glm(cbind(ncases, ncontrols) ~ alcgp, binomial, cases)
num(c(AIC(f), deviance(f)))  # py: r = f.to_statsmodels(); num([r.aic, r.deviance])
