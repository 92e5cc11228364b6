library(survival)
library(glmnet)
cars <- mtcars
rownames(cars) <- NULL
y <- Surv(cars$qsec, cars$gear < 5)
x <- as.matrix(cars[c("wt", "hp", "disp", "drat")])
set.seed(3)
train <- sample(nrow(y), 22)

# Rows stay survival times, and columns are plain numbers.
y[train]
y[-train, ]
y[cars$wt > 4]
y[2]
y[1:3, 1]
y[1:2, c("time", "status")]
sum(y[, "status"])
c(length(y), dim(y[train]))
class(y[train, ])
is.na(Surv(c(5, NA, 3), c(1, 0, NA)))

# A function does not know what it is given.
last_of <- function(times) times[length(times)]
last_of(y)

fit <- coxph(y[train] ~ wt + hp, data = cars[train, ])
coef(fit)
score <- predict(fit, cars[-train, ])
concordance(y[-train] ~ score, reverse = TRUE)$concordance
survfit(y[-train, ] ~ 1)
survdiff(y[-train] ~ score > median(score))$chisq

path <- glmnet(x[train, ], y[train, ], family = "cox", lambda = c(0.3, 0.2))
path$df
shuffled <- sample(32)
glmnet(x[shuffled, ], y[shuffled], family = "cox", lambda = c(0.3, 0.2))$df
coef(coxph(y[shuffled] ~ wt, cars[shuffled, ]))
drawn <- sample(32, replace = TRUE)
again <- y[drawn]
coef(coxph(again ~ wt, cars[drawn, ]))

# Times that come from vectors have no labels to disagree with those of the rows.
design <- model.matrix(~ wt + hp + drat, cars)[, -1]
own <- Surv(cars$qsec[train], cars$gear[train] < 5)
glmnet(design[train, ], own, family = "cox", lambda = 0.2)$df
coef(coxph(own ~ wt, cars[train, ]))

# The predictions are a matrix of one column, and so are the groups.
link <- predict(path, x, s = 0.2)
risk <- ifelse(link > median(link), "high", "low")
survfit(y ~ risk)
coef(coxph(y ~ risk))
