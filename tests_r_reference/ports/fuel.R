library(MASS)
cars <- subset(mtcars, hp < 300)
cars$cyl <- factor(cars$cyl)

# Choose by BIC
full <- lm(mpg ~ wt + hp + qsec + cyl, data = cars)
best <- stepAIC(full, k = log(nrow(cars)), trace = 0)
best$anova
round(confint(best)[-1, ], 2)
