library(bestglm)
# The title's limits of q have 15 digits, of which the last are rounding error. Cases that print it keep 8 decimals.
shortened <- function(b) { b$Title <- gsub("(\\.[0-9]{8})[0-9]+", "\\1", b$Title); b }
# bestglm renames the response of its best model.
deviance_table <- function(b, response) {
  a <- anova(b$BestModel)
  attr(a, "heading") <- sub("Response: y", paste("Response:", response), attr(a, "heading"))
  a
}
sw <- swiss[c(2:6, 1)]
cars <- mtcars[c("cyl", "disp", "hp", "drat", "wt", "qsec", "mpg")]
few <- mtcars[c("wt", "hp", "qsec", "mpg")]
named_y <- setNames(few, c("y", "hp", "qsec", "mpg"))
two_levels <- with(mtcars, data.frame(wt, am = factor(am), qsec, v = vs > 0, mpg))
grouped <- with(mtcars, data.frame(wt, cyl = factor(cyl), hp, gear = factor(gear), mpg))
unused <- transform(grouped, cyl = factor(cyl, c(4, 6, 8, 10, 12)))
counts <- mtcars[c("wt", "hp", "qsec", "carb")]
grouped_counts <- with(mtcars, data.frame(wt, cyl = factor(cyl), hp, carb))
holes <- transform(counts, qsec = c(rep(NA, 16), sin(1:16)))
whole <- na.omit(holes)
births <- with(MASS::birthwt, data.frame(age, lwt, smoke, ptl, ht, ui, low))
races <- with(MASS::birthwt, data.frame(lwt, race = factor(race), smoke, ht, low))
trials <- with(mtcars, data.frame(wt, hp, drat, s = carb, f = 10 - carb))
grouped_trials <- with(mtcars, data.frame(wt, g = factor(cyl), s = carb, f = 10 - carb))
gears <- mtcars$gear
set.seed(2)
noise <- data.frame(a = rnorm(40), b = rnorm(40), c = rnorm(40), y = rbinom(40, 1, .5))
rare <- data.frame(a = rnorm(20), once = c(1, rep(0, 19)), out = rnorm(20))
## AIC
b <- bestglm(sw, IC = "AIC")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## BIC
b <- bestglm(sw, IC = "BIC")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## BICg
b <- bestglm(sw, IC = "BICg")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## BICq
b <- bestglm(sw, IC = "BICq")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## LOOCV
b <- bestglm(sw, IC = "LOOCV")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## g
b <- bestglm(cars, IC = "BICg", t = 0.5, TopModels = 12)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## q
b <- bestglm(cars, IC = "BICq", t = 0.7, qLevel = 0.65)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## extreme-q
bestglm(few, IC = "BICq", t = 0)$Subsets; bestglm(few, IC = "BICq", t = 1)$Subsets
## levels-of-q
for (level in c(0.1, 0.6, 0.8, 0.95, 0.9993, 0.99999)) print(bestglm(sw, qLevel = level)$Bestq)
## nvmax
b <- bestglm(cars, nvmax = 2)
b
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## one-top-model
b <- bestglm(few, TopModels = 1)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## all-but-one-model
b <- bestglm(few, TopModels = 20)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## forward
b <- bestglm(sw, method = "forward", IC = "AIC")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## backward
b <- bestglm(sw, method = "backward", IC = "AIC")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## no-intercept
b <- bestglm(few, intercept = FALSE)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## enumeration
b <- bestglm(sw, RequireFullEnumerationQ = TRUE)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## two-levels
b <- bestglm(two_levels)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## factors
b <- bestglm(grouped, IC = "AIC")
b
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## factors-BICg
b <- bestglm(grouped, IC = "BICg", TopModels = 9)
b
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## factors-without-intercept
b <- bestglm(grouped, intercept = FALSE, TopModels = 15)
b
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## logistic
b <- bestglm(births, binomial, IC = "AIC")
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## logistic-factors
# warns: R's bestglm prints
b <- bestglm(races, binomial, IC = "AIC")
cat(b$Title, "\nBest Model:\n", sep = ""); deviance_table(b, "low")  # py: print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## probit
b <- bestglm(births, binomial(link = "probit"), nvmax = 3, TopModels = 1)
b
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## successes-and-failures
b <- bestglm(trials, binomial)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## successes-and-factors
# warns: R's bestglm prints
b <- bestglm(grouped_trials, binomial, IC = "AIC")
cat(b$Title, "\nBest Model:\n", sep = ""); deviance_table(b, "cbind(s, f)")  # py: print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## poisson-weights
b <- bestglm(counts, poisson, weights = gears)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## poisson-offset
b <- bestglm(counts, poisson, offset = log(gears))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## poisson-factors
# warns: R's bestglm prints
b <- bestglm(grouped_counts, poisson, IC = "AIC", weights = gears)
cat(b$Title, "\nBest Model:\n", sep = ""); deviance_table(b, "carb")  # py: print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## gamma
b <- bestglm(few, Gamma)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## inverse-gaussian
b <- bestglm(few, inverse.gaussian(link = "log"))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## log-link
b <- bestglm(few, gaussian(link = "log"))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## null-model
b <- bestglm(noise, binomial)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
summary(b)  # py: print(summary(b))
## delete-d
set.seed(11)
b <- bestglm(cars, IC = "CV", t = 30)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; num(runif(1))
## cv-d
set.seed(11)
b <- bestglm(sw, IC = "CV", CVArgs = list(Method = "d", K = 6, REP = 3))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; num(runif(1))
## cv-HTF
set.seed(11)
b <- bestglm(sw, IC = "CV", CVArgs = list(Method = "HTF", K = 6, REP = 3))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; num(runif(1))
## cv-DH
set.seed(11)
b <- bestglm(sw, IC = "CV", CVArgs = list(Method = "DH", K = 6, REP = 3))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; num(runif(1))
## cv-logistic
set.seed(11)
b <- bestglm(births, binomial, IC = "CV", CVArgs = list(Method = "HTF", K = 5, REP = 1))
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; num(runif(1))
## cv-poisson
set.seed(11)
b <- bestglm(counts, poisson, IC = "CV", t = 5)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; num(runif(1))
## cv-aliased-in-training
# only R warns: prediction from rank-deficient
set.seed(1); bestglm(rare, IC = "CV", t = 10)$Subsets
## formula
b <- bestglm(few)  # py: b = bestglm("mpg ~ wt + hp + qsec", data=cars)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## family-as-a-call
# warns: gaussian() is treated
b <- bestglm(few)  # py: b = bestglm(few, gaussian())
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## unused-levels
# warns: unused levels of
b <- bestglm(grouped, IC = "AIC")  # py: b = bestglm(unused, IC="AIC")
b
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## missing-values
# warns: missing values in
b <- bestglm(whole, poisson)  # py: b = bestglm(holes, poisson)
print(shortened(b))  # py: import re; b.Title = re.sub(r"(\.\d{8})\d+", r"\1", b.Title); print(b)
b$Subsets; b$BestModels; b$Bestq; b$qTable; b$ModelReport
## predictor-named-y
# warns: the predictor y
num(coef(bestglm(few)$BestModel))  # py: num(coef(bestglm(named_y).BestModel))
## refusals
fails(bestglm(grouped, IC = "CV")); fails(bestglm(few, IC = "CV", nvmax = 2)); fails(bestglm(few, IC = "LOOCV", intercept = FALSE))
fails(bestglm(counts, poisson, IC = "LOOCV")); fails(bestglm(counts, binomial)); fails(bestglm(counts, quasipoisson))
fails(bestglm(counts, poisson, IC = "CV", CVArgs = list(Method = "DH", K = 4, REP = 1))); fails(bestglm(few, IC = "Cp"))
