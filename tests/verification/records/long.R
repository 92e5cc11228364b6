set.seed(1)
d <- data.frame(x = runif(100000), count = 1:100000, g = rep(c("a", "b"), 50000))
d$z <- sqrt(d$x)
