area <- function(shape, ...) UseMethod("area")
area.square <- function(shape, ...) shape$side^2
area.default <- function(shape, ...) NA
print.square <- function(x, ...) cat("A square of side", x$side, "\n")

tile <- structure(list(side = 3), class = "square")
tile$side <- 4
area(tile)
area(1)
tile
print(tile)
inherits(tile, "square")

library(leaps)
predict.regsubsets <- function(object, newdata, id, ...) {
  form <- as.formula(object$call[[2]])
  b <- coef(object, id = id)
  model.matrix(form, newdata)[, names(b)] %*% b
}
search <- regsubsets(mpg ~ ., mtcars)
predict(search, mtcars[1:2, ], id = 2)
for (fit in list(search, search)) print(predict(fit, mtcars[3, ], id = 1))
predict(search, mtcars[0, ], id = 2)
predict(lm(mpg ~ wt, mtcars), mtcars[1, ], se = TRUE)
