library(boot)
slopes.of <- function(data, index) coef(lm(mpg ~ wt, data = data, subset = index))
set.seed(2)
b <- boot(mtcars, slopes.of, R = 8)
b
b$t0
b$t[1:2, ]
apply(b$t, 2, sd)
broom::tidy(b)
runif(1)

share <- function(data, index) {
  x <- data$wt[index]
  var(x) / (var(x) + var(data$drat[index]))
}
boot(statistic = share, data = mtcars, R = 20)
noisy <- function(x, i) c(if (i[1] == 2) NA else mean(x[i]) + runif(1), 1)
values <- c(1, 2, 4)
boot(values, noisy, 10)
one <- function(x, i) 1
boot(values, one, 3)
quantile(boot(mtcars, function(d, i) cor(d[i, ]$mpg, d[i, ]$hp), 10)$t, 0.1)
broom::tidy(boot(mtcars, share, 5))
