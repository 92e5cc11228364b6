# caret's splits, measures and train. runif after a call shows the state in which it leaves the generator.
suppressMessages(suppressWarnings(library(caret)))
m <- transform(mtcars, a = factor(ifelse(am == 1, "man", "auto")), cy = factor(cyl, c(8, 4, 6)), dup = 2 * wt, z = mpg - 21)
m$guess <- factor(ifelse(m$wt < 3.1, "man", "auto"))
m$three <- factor(2 * m$gear - 2, c(8, 4, 6))
cars <- mtcars
few <- mtcars[c("wt", "hp", "qsec")]
air <- airquality
flowers <- droplevels(iris[51:150, ])
sizes <- data.frame(nvmax = c(3, 1, 6))
lambdas <- expand.grid(alpha = c(1, 0.5), lambda = c(0.5, 0.01, 2, 0.1))
ties <- expand.grid(alpha = c(1, 0.9), lambda = c(60, 50, 70))
one <- data.frame(alpha = 1, lambda = 0.12345678)
thirds <- data.frame(alpha = 1 / 3, lambda = c(0.00012345678, 30))
third <- data.frame(alpha = 1 / 3, lambda = 0.5)
both <- data.frame(intercept = c(TRUE, FALSE))

## partition
set.seed(1); createDataPartition(m$mpg, p = 0.7, times = 2); createDataPartition(m$am); runif(1)
createDataPartition(m$z, p = 0.2, list = FALSE, groups = 3)

## partition-of-classes
set.seed(2); createDataPartition(m$cy, p = 0.3); createDataPartition(c("b", "A", "a", "b", "a", "A")); runif(1)

## folds
set.seed(3); createFolds(m$mpg, k = 3); createFolds(m$z, k = 4, list = FALSE); createFolds(m$hp, list = FALSE); runif(1)

## folds-of-classes
set.seed(4); createFolds(m$cy, k = 8, list = FALSE); createFolds(m$a, 2, returnTrain = TRUE); createFolds(1:3, 5); runif(1)

## repeated-folds-and-bootstrap
set.seed(5); createMultiFolds(m$a, 2, 2); createResample(1:6, 2); createResample(1:4, 2, list = FALSE); runif(1)

## measures
postResample(m$qsec, m$mpg); postResample(m$guess, m$a); postResample(c(1, 1, 1), 1:3)
num(RMSE(m$qsec, m$mpg)); num(MAE(m$qsec, m$mpg)); num(R2(m$qsec, m$mpg)); num(R2(m$qsec, m$mpg, "traditional"))

## measures-with-gaps
postResample(air$Ozone, air$Temp); postResample(air$Temp, air$Ozone)
num(RMSE(air$Ozone, air$Temp, na.rm = TRUE)); num(R2(air$Ozone, air$Temp, na.rm = TRUE)); num(MAE(air$Ozone, air$Temp))
num(R2(air$Ozone, air$Temp, "traditional", na.rm = TRUE))

## confusion
k <- confusionMatrix(m$guess, m$a); k; k$overall; k$byClass
confusionMatrix(m$a, m$a)

## confusion-options
confusionMatrix(m$guess, m$a, positive = "man", mode = "everything")
confusionMatrix(m$guess, m$a, dnn = c("p", "o"), mode = "prec_recall", prevalence = 0.02)
confusionMatrix(m$guess, m$a, prevalence = 0.2)

## confusion-of-three
k <- confusionMatrix(m$three, m$cy); k; k$byClass

## lm
set.seed(1); f <- train(mpg ~ log(wt) + cy * hp, m, method = "lm", trControl = trainControl("cv", 4)); runif(1)
f; f$results; f$bestTune; f$resample; summary(f); predict(f, m); resid(f); getTrainPerf(f)

## bootstrap
set.seed(2); f <- train(mpg ~ ., cars, method = "lm"); f; f$results; runif(1)

## repeated
set.seed(3); f <- train(mpg ~ wt, m, method = "lm", tuneGrid = both, metric = "MAE", trControl = trainControl("repeatedcv", 3, repeats = 2))
f; f$resample; f$results; runif(1)

## leave-one-out
set.seed(4); f <- train(mpg ~ wt + hp, m, method = "lm", trControl = trainControl("LOOCV")); f; f$results; f$pred; runif(1)
f <- train(mpg ~ ., cars, method = "leapBackward", tuneGrid = sizes, trControl = trainControl("LOOCV")); f; f$bestTune; runif(1)

## no-resampling
set.seed(5); train(mpg ~ wt, m, method = "lm", trControl = trainControl("none")); runif(1)
train(a ~ wt, m, method = "glm", trControl = trainControl("none")); runif(1)
f <- train(a ~ wt, m, method = "glm", trControl = trainControl("none", classProbs = TRUE)); runif(1)
f <- train(mpg ~ wt, m, method = "lm", weights = hp, trControl = trainControl("none")); runif(1)

## random-splits
set.seed(6); train(mpg ~ wt, m, method = "lm", trControl = trainControl("LGOCV", 3, p = 0.6)); runif(1)

## own-folds
set.seed(7); own <- createFolds(m$mpg, 3, returnTrain = TRUE)
f <- train(mpg ~ wt, m, method = "lm", trControl = trainControl("cv", index = own, savePredictions = TRUE)); f; f$pred; runif(1)

## centred-and-scaled
set.seed(8); f <- train(mpg ~ wt + cy, m, method = "lm", preProcess = c("scale", "center"), trControl = trainControl("cv", 3))
f; f$finalModel; f$preProcess; predict(f, m)
f <- train(few, m$mpg, method = "lm", preProcess = "scale", trControl = trainControl("cv", 3)); f; f$finalModel

## weights-and-gaps
set.seed(9); f <- train(Ozone ~ Wind + Temp, air, method = "lm", weights = Day, subset = Month > 6, na.action = "na.omit", trControl = trainControl("cv", 3))
f; f$finalModel

## aliased
set.seed(10); f <- train(mpg ~ wt + dup + hp, m, method = "lm", trControl = trainControl("cv", 3)); f$results; f$finalModel

## logistic
set.seed(11); f <- train(Species ~ Sepal.Length + Petal.Width, flowers, method = "glm", trControl = trainControl("cv", 5)); runif(1)
f; f$resample; summary(f); confusionMatrix(f)
predict(f, flowers)  # py: R.print(predict(f, flowers))

## probabilities
control <- trainControl("cv", 3, classProbs = TRUE, summaryFunction = twoClassSummary, savePredictions = "final")
set.seed(12); f <- train(a ~ drat, m, method = "glm", family = "binomial", metric = "ROC", trControl = control)
f; f$results; f$pred; predict(f, m, type = "prob")

## poisson
set.seed(13); f <- train(carb ~ wt + hp, m, method = "glm", family = poisson, trControl = trainControl("cv", 3)); f; f$finalModel

## stepwise-trace
set.seed(14); f <- train(mpg ~ log(wt) + hp + drat, m, method = "lmStepAIC", trControl = trainControl("cv", 2)); f; f$finalModel

## stepwise
set.seed(15); f <- train(mpg ~ ., cars, method = "lmStepAIC", trace = FALSE, trControl = trainControl("cv", 5)); f$results; f$finalModel; runif(1)
f <- train(mpg ~ ., cars, method = "lmStepAIC", trace = 0, k = 4, weights = hp, trControl = trainControl("boot", 5)); f$resample; coef(f$finalModel)

## stepwise-logistic
set.seed(16); f <- train(Species ~ Sepal.Length + Sepal.Width + Petal.Width, flowers, method = "glmStepAIC", trace = 0, trControl = trainControl("cv", 3))
f; f$finalModel

## stepwise-direction
set.seed(16); f <- train(mpg ~ wt + drat + hp, m, method = "glmStepAIC", direction = "both", trControl = trainControl("none")); f$finalModel

## forward
set.seed(17); f <- train(mpg ~ ., cars, method = "leapForward", trControl = trainControl("cv", 10)); runif(1)
f; f$resample; summary(f); predict(f, cars)

## backward
set.seed(18); f <- train(mpg ~ ., cars, method = "leapBackward", tuneGrid = sizes, trControl = trainControl("cv", 3, returnResamp = "all"))
f; f$resample; coef(f$finalModel, 1)

## replacement
# warns: regsubsets differs from
set.seed(19); train(mpg ~ wt + hp + qsec + drat, m, method = "leapSeq", tuneLength = 2, trControl = trainControl("cv", 3))

## elastic-net
set.seed(20); f <- train(mpg ~ wt + hp + qsec + drat, m, method = "glmnet", trControl = trainControl("cv", 5)); runif(1)
f; f$bestTune; f$resample; predict(f, m); coef(f$finalModel, f$bestTune$lambda)  # py: show(f); show(f.bestTune); show(f.resample); show(predict(f, m)); show(coef(f.finalModel, f.bestTune["lambda"]))

## own-lambdas
set.seed(21); f <- train(mpg ~ wt + hp, m, method = "glmnet", tuneGrid = lambdas, trControl = trainControl("cv", 2, returnResamp = "all"))
f$results; f$resample; f$bestTune; runif(1)
train(mpg ~ wt + hp, m, method = "glmnet", tuneGrid = one, trControl = trainControl("cv", 2))
train(mpg ~ wt + hp, m, method = "glmnet", tuneGrid = third, trControl = trainControl("cv", 2))

## undefined-measures
set.seed(22); train(mpg ~ wt + hp, m, method = "glmnet", tuneGrid = ties, trControl = trainControl("cv", 3))
train(mpg ~ wt + hp, m, method = "glmnet", tuneGrid = thirds, trControl = trainControl("cv", 3))

## simpler-choices
set.seed(23); train(mpg ~ wt + hp, m, method = "glmnet", tuneGrid = lambdas, trControl = trainControl("cv", 4, selectionFunction = "oneSE"))
train(mpg ~ ., cars, method = "leapForward", metric = "Rsquared", trControl = trainControl("cv", 4, selectionFunction = "tolerance"))

## penalised-logistic
set.seed(24); f <- train(Species ~ ., flowers, method = "glmnet", tuneLength = 2, trControl = trainControl("boot", 4)); f; f$resample
predict(f, flowers)  # py: R.print(predict(f, flowers))

## compared
set.seed(25); f <- train(mpg ~ wt, m, method = "lm", trControl = trainControl("cv", 5))
set.seed(25); g <- train(mpg ~ ., cars, method = "leapForward", trControl = trainControl("cv", 5))
r <- resamples(list(simple = f, forward = g)); r; summary(r); r$values

## principal-components
set.seed(26); f <- train(mpg ~ ., cars, method = "pcr", preProcess = c("center", "scale"), tuneLength = 6, trControl = trainControl("cv", 5)); runif(1)
f; f$resample; f$finalModel; predict(f, cars)

## partial-least-squares
set.seed(27); f <- train(mpg ~ log(wt) + cy + hp, m, method = "pls", trControl = trainControl("cv", 5)); runif(1)
f; f$resample; f$finalModel; predict(f, m)

## failed-resample
# warns: 1 of 4 resamples failed
# only R warns: There were missing
set.seed(28); rare <- train(mpg ~ wt + hp, m, method = "lm", trControl = trainControl("cv", index = list(1:20, 5:30, 10:32, 1:32)))
rare$results; rare$resample

## penalised-poisson
set.seed(29); f <- train(carb ~ wt + hp, m, method = "glmnet", family = "poisson", tuneGrid = one, trControl = trainControl("cv", 3))
f$results; predict(f, m)
