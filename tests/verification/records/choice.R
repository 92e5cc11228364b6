library(leaps)
fits <- regsubsets(mpg ~ ., mtcars)
size <- tools::assertError(stop("x"))
coef(fits, length(size) + 2)
