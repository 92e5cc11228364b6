library(caret)
cars <- transform(mtcars, gears = factor(ifelse(am == 1, "manual", "automatic")))
set.seed(1)
rows <- createDataPartition(cars$mpg, p = 0.8, list = FALSE)
train <- cars[rows, ]
test <- cars[-rows, ]
control <- trainControl(method = "cv", number = 4)
set.seed(2)
small <- train(mpg ~ wt + hp + drat, train, method = "lmStepAIC", trace = 0, trControl = control, preProc = c("center", "scale"))
summary(small)
set.seed(2)
forward <- train(form = mpg ~ wt + hp + drat + qsec, data = train, method = "leapForward", trControl = control)
forward
forward$bestTune$nvmax
coef(forward$finalModel, forward$bestTune$nvmax)
guess <- predict(forward, newdata = test)
data.frame(RMSE = RMSE(guess, test$mpg), R2 = R2(guess, test$mpg), MAE = MAE(guess, test$mpg))
both <- resamples(list(small = small, forward = forward))
summary(both, metric = "RMSE")
kind <- train(gears ~ drat, data = cars, method = "glm", family = binomial, metric = "ROC",
              trControl = trainControl("cv", 3, classProbs = TRUE, summaryFunction = twoClassSummary, savePredictions = TRUE))
head(kind$pred)
tally <- confusionMatrix(table(predict(kind, cars), cars$gears))
tally
tally$overall["Accuracy"]
folds <- createFolds(cars$mpg, k = 3)
sapply(folds, function(held) mean(cars$mpg[held]))
for (held in folds) print(nrow(cars[-held, ]))
runif(1)
