x <- c(a = 1.5, b = NA, c = 3)
ids <- c(123456789, 123456790)
g <- factor(c("lo", "hi", "lo"), levels = c("lo", "hi"))
m <- matrix(1:6, 2)
d <- data.frame(y = c(2.5, 4, 7.5, 8), w = c("p", "q", NA, "q"), when = as.Date("2020-01-01") + 0:3)
parts <- list(n = 2, inner = list(z = "text"))
fit <- lm(mpg ~ wt, mtcars[-1, ])
mean.residual <- mean(resid(fit))
doubled <- 2 * x
