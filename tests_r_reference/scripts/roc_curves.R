# roc, auc and ci.auc.
suppressMessages(library(pROC))
cars <- mtcars; pima <- MASS::Pima.tr2
manual <- mtcars$am; mileage <- mtcars$mpg; cylinders <- mtcars$cyl; gears <- mtcars$gear; weight <- mtcars$wt
outcome <- as.character(aSAH$outcome); outcome[c(3, 50)] <- NA; marker <- aSAH$s100b; marker[7] <- NA
grade <- aSAH$wfns; size <- cut(mtcars$wt, c(0, 2.5, 3.5, 6), ordered_result = TRUE); is_manual <- manual > 0

## two-vectors
r <- roc(manual, mileage)
r; auc(r); ci.auc(r); ci.auc(auc(r), conf.level = 0.975); num(ci.auc(r)); num(r$auc); r$levels
num(r$sensitivities); num(r$specificities); r$thresholds; r$cases
## ties-and-a-falling-predictor
r <- roc(is_manual, cylinders, ci = TRUE)
r; r$thresholds; r$sensitivities; r$specificities; r$direction; num(r$ci)
## text-with-gaps
r <- roc(outcome, marker, quiet = TRUE)
r; num(ci.auc(r)); num(r$controls); num(r$sensitivities)
## formula-with-a-factor-and-gaps
roc(type ~ bp, pima, percent = TRUE, ci = TRUE, conf.level = 0.9)
roc(am ~ log(wt), data = cars, subset = cyl > 4, direction = "<", auc = FALSE)
auc(type ~ skin, data = pima); num(ci.auc(type ~ bmi, pima, percent = TRUE))
## levels-and-direction
roc(gears, weight, levels = c(5, 3), direction = ">"); roc(gears, weight)
ci.auc(manual, weight, direction = "<")
## ordered-predictors
r <- roc(outcome, grade)
r; r$thresholds; ci.auc(r); roc(manual, size)$thresholds
## controls-and-cases
roc(controls = c(1, 2, 3, 4), cases = c(3, 4, 8))
## extremes
ci.auc(manual, manual); ci.auc(c(0, 0, 1), c(1, 3, 2)); ci.auc(c(0, 0, 1, 1), c(2, 2, 2, 2)); roc(c(0, 0, 1, 1), c(1, 3, 2, 2))$direction
## digits
options(digits = 10); auc(manual, weight); ci.auc(manual, weight)
options(digits = 4); auc(manual, weight); ci.auc(manual, weight)
## what-is-refused
fails(roc(c(1, 1), c(1, 2))); fails(roc(manual, is_manual)); fails(roc(manual, c(1, 2))); fails(roc(manual, weight, levels = c(0, 7)))
fails(roc(manual)); fails(roc(manual, weight, levels = c(0, 1, 2)))
