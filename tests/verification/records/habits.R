d <- data.table::data.table(id = 1e12 + 1:2, x = c(0.25, 0.5))
d[2, x := 0.75]
share <- mean(d$x)
for (i in 1:3) sizes <- c(small = 1, large = 2)
limits <- list(low = 1, high = 2)
fit <- lm(mpg ~ wt + factor(am), mtcars)
b <- coef(lm(mpg ~ wt + g, transform(mtcars, g = factor(am))))
write.csv(data.frame(name = "é", n = 1), "names.csv", row.names = FALSE, fileEncoding = "latin1")
moves <- lapply(list(fit, lm(mpg ~ hp + qsec, mtcars)), drop1)
{
  best <- step(fit, trace = 0)
  quit()
}
