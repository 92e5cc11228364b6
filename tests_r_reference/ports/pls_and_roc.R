# pcr, plsr and ROC curves.
library(pls)
library(pROC)
set.seed(1)
rows <- sample(32, 24)
fit <- pcr(mpg ~ ., data = mtcars, subset = rows, scale = TRUE, validation = "CV", segments = 6, ncomp = 4)
summary(fit)
validationplot(fit, val.type = "MSEP", main = "Errors")
errors <- RMSEP(fit)
best <- which.min(errors$val["CV", , ]) - 1
best
which.min(MSEP(fit)$val[1, 1, -1])
which.min(fit$validation$PRESS)
x <- model.matrix(mpg ~ ., mtcars)[, -1]
guess <- predict(fit, x[-rows, ], ncomp = best)
guess
mean((guess - mtcars$mpg[-rows])^2)
guess[, 1, 1]
partial <- plsr(mpg ~ wt + hp + qsec, data = mtcars, validation = "LOO")
coef(partial, ncomp = 2)
coef(partial, intercept = TRUE)[, , 1]
each <- predict(partial, mtcars[1:3, ])
each[, , 2]
predict(partial, mtcars[1:3, ], ncomp = 2, type = "response")[, 1, 1]
predict(partial, mtcars[1:3, ], comps = 2)[, 1]
as.numeric(each)
R2(partial)
plot(RMSEP(partial), legendpos = "topright")

model <- glm(am ~ mpg, binomial, mtcars[rows, ])
chance <- predict(model, mtcars, type = "response")
curve <- roc(mtcars$am, chance)
curve
area <- auc(curve)
area
round(area, 2)
1 - area
cat("AUC", area, "\n")
paste("AUC", round(curve$auc, 3))
curve$auc
limits <- ci.auc(curve, conf.level = 0.9)
limits
limits[3] - limits[1]
curve$thresholds[which.max(curve$sensitivities + curve$specificities)]
other <- roc(am ~ hp, data = mtcars, quiet = TRUE)
auc(roc(mtcars, vs, wt))
auc(mtcars$vs, mtcars$qsec, direction = "<")
data.frame(model = c("mpg", "hp"), area = c(auc(curve), auc(other)))
par(mfrow = c(1, 2))
plot(curve, col = "red", print.auc = TRUE, legacy.axes = TRUE)
lines(other, col = "blue")
plot.roc(other, add = TRUE, lty = 2)
drawn <- roc(mtcars$vs, mtcars$wt, plot = TRUE, auc.polygon = TRUE, percent = TRUE, ci = TRUE, print.auc = TRUE, main = "Weight")
auc(drawn)
for (k in 1:2) summary(plsr(mpg ~ wt + hp, data = mtcars, ncomp = k))
kept <- summary(pcr(mpg ~ wt + hp, data = mtcars, validation = "CV"))
kept
print(summary(partial))
