# The scikit-learn selectors keep the columns that step, regsubsets and bestglm choose.
library(MASS)
library(leaps)
library(bestglm)
crime <- UScrime
pima <- Pima.tr
seizures <- epil[c("base", "age", "V4", "subject", "period", "y")]
kept <- function(fit, data) intersect(names(data), names(coef(fit)))
best <- function(found, size) setdiff(names(coef(found, size)), "(Intercept)")

## stepwise-regression
full <- lm(y ~ ., crime); null <- lm(y ~ 1, crime)  # py: from rstep import StepwiseSelector as S; kept = lambda s: show(list(s.fit(crime.iloc[:, :-1], crime.y).get_feature_names_out()))
kept(step(full, trace = 0), crime)  # py: kept(S())
kept(step(full, direction = "both", k = log(47), trace = 0), crime)  # py: kept(S("both", criterion="BIC"))
kept(step(null, formula(full), direction = "forward", trace = 0), crime)  # py: kept(S("forward"))
kept(step(null, formula(full), direction = "forward", trace = 0, k = 1, steps = 3), crime)  # py: kept(S("forward", criterion=1, steps=3))

## stepwise-classification
s <- step(glm(type ~ ., binomial, pima), trace = 0)  # py: from rstep import StepwiseSelector as S; s = S().fit(pima.iloc[:, :-1], pima.type)
kept(s, pima); coef(s); s$anova  # py: show(list(s.get_feature_names_out())); show(coef(s.model_)); show(s.model_.anova)

## subsets-regression
r <- regsubsets(y ~ ., crime, nvmax = 15); s <- summary(r)  # py: from rstep import BestSubsetSelector as B; kept = lambda s: show(list(s.fit(crime.iloc[:, :-1], crime.y).get_feature_names_out()))
for (size in 1:14) print(best(r, size))  # py: [kept(B(size)) for size in range(1, 15)]
best(r, which.min(s$bic)); best(r, which.min(s$cp)); best(r, which.max(s$adjr2))  # py: kept(B()); kept(B(criterion="Cp")); kept(B(criterion="adjr2"))
best(r, which.min(s$cp[1:4]))  # py: kept(B(criterion="Cp", nvmax=4))
best(regsubsets(y ~ ., crime, method = "backward"), 4)  # py: kept(B(4, method="backward"))
kept(bestglm(setNames(crime, c(names(crime)[-16], "rate")), IC = "AIC")$BestModel, crime)  # py: kept(B(criterion="AIC"))

## subsets-generalised
found <- function(...) suppressMessages(bestglm(...))  # py: from rstep import BestSubsetSelector as B; kept = lambda s, d: show(list(s.fit(d.iloc[:, :-1], d.iloc[:, -1]).get_feature_names_out()))
kept(found(pima, binomial)$BestModel, pima)  # py: kept(B(), pima)
kept(found(pima, binomial, "AIC")$BestModel, pima)  # py: kept(B(criterion="AIC"), pima)
names(which(unlist(found(pima, binomial)$Subsets[3, 2:8])))  # py: kept(B(2), pima)
kept(found(seizures, poisson)$BestModel, seizures)  # py: kept(B(family="poisson"), seizures)
