# A Cox lasso, from each kind of response
library(glmnet)
library(survival)

x <- scale(as.matrix(mtcars[, c("wt", "hp", "drat")]))
y <- Surv(mtcars$qsec, mtcars$gear < 5)
path <- glmnet(x, y, family = "cox", nlambda = 6)
path
summary(path)
coef(path, s = 0.05)
risk <- predict(path, x, s = 0.05, type = "response")
head(risk, 3)

set.seed(1)
times <- cbind(time = mtcars$qsec, status = mtcars$gear < 5)
cv <- cv.glmnet(x, times, family = "cox", type.measure = "C", nfolds = 3, nlambda = 6, cox.ties = "efron")
cv$lambda.min
beta <- as.matrix(coef(cv, s = "lambda.min"))[, 1]
names(beta)[beta != 0]

by_gearbox <- stratifySurv(y, mtcars$am)
glmnet(x, by_gearbox, family = "cox", lambda = c(0.1, 0.02))$beta
