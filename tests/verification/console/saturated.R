counts <- data.frame(y = c(18, 170, 15, 20), f = c("a", "b", "c", "d"))
fit <- glm(y ~ f, poisson, counts)
fit
summary(fit)
