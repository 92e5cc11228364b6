library(MASS)
cars <- mtcars
cars$gears <- factor(cars$gear, labels = c("three", "four", "five"))
full <- lm(mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gears + carb + I(wt^2) + log(disp),
           data = cars)
summary(full)
null <- lm(mpg ~ 1, data = cars)
chosen <- step(null,
               scope = ~ wt + hp + qsec +
                 gears)
coef(full)
step(null, scope = ~ wt + hp + qsec + gears, k = log(32), test = "F")
anova(chosen, full)
cat("Logistic part\n")
logistic <- glm(I(mpg / 40) ~ wt + hp + qsec, family = "binomial", data = cars)
smaller <- stepAIC(logistic)
smaller$anova
fit <- glm(vs ~ mpg, family = binomial(link = "logit"), data = cars)
summary(fit)
confint(fit)
exp(coef(fit))
AIC(fit)
print("Done")
