# The first paragraph makes the data, of n rows. Each other is a job: its name, what it needs, and what is timed.
set.seed(1)
d <- data.frame(x1 = rnorm(n), x2 = rnorm(n), x3 = rnorm(n), x4 = rnorm(n), x5 = rnorm(n), x6 = rnorm(n))
d$g <- factor(sample(letters[1:5], n, replace = TRUE))
d$h <- factor(sample(c("low", "mid", "top"), n, replace = TRUE))
d$id <- sample(n / 20, n, replace = TRUE)
d$y <- d$x1 + d$x2 / 2 + rnorm(n)
d$b <- as.numeric(d$y + rnorm(n) > 0)
d$time <- exp(d$y / 3)
d$count <- round(exp(d$y / 2 + 1))
d$grade <- cut(d$y, c(-Inf, -1, 0, 1, Inf))

# read.csv
write.csv(d, "d.csv", row.names = FALSE)
# timed
e <- read.csv("d.csv", stringsAsFactors = TRUE)

# write.csv
# timed
write.csv(d, "e.csv", row.names = FALSE)

# summary of a frame
# timed
print(summary(d))

# rows by a condition
# timed
e <- d[d$x1 > 0 & d$g != "a", ]

# replace, ifelse and cut
# timed
d$x2[d$x2 > 2] <- NA
d$high <- ifelse(d$x1 > 0, "yes", "no")
d$band <- cut(d$x3, c(-Inf, -1, 0, 1, Inf))

# table and tapply
# timed
print(table(d$g, d$h))
m <- tapply(d$y, d$id, mean)

# aggregate
# timed
a <- aggregate(y ~ g + h, d, mean)

# merge
sites <- data.frame(id = 1:(n / 20), height = rnorm(n / 20))
# timed
e <- merge(d, sites, by = "id")

# order
# timed
e <- d[order(d$g, -d$y), ]

# paste and factor
# timed
key <- factor(paste(d$g, d$id, sep = "_"))

# apply by row
x <- as.matrix(d[, c("x1", "x2", "x3", "x4")])
# timed
top <- apply(x, 1, max)

# cor and scale
x <- as.matrix(d[, c("x1", "x2", "x3", "x4", "x5", "x6")])
# timed
print(cor(scale(x)))

# dplyr by group
library(dplyr)
# timed
e <- d %>% filter(x1 > -2) %>% group_by(id) %>% mutate(z = y - mean(y)) %>% summarise(s = sd(z), k = n())

# random numbers
# timed
a <- rnorm(n)
b <- sample(n)
k <- rbinom(n, 1, 0.3)

# loop over a vector
v <- numeric(n)
x <- d$x1
# timed
for (i in 2:n) v[i] <- 0.5 * v[i - 1] + x[i]

# loop over a matrix
m <- matrix(0, n / 100, 10)
# timed
for (i in 1:nrow(m)) for (j in 1:10) m[i, j] <- i / j

# loop over rows of a frame
small <- d[1:(n / 100), ]
# timed
for (i in 1:nrow(small)) if (small$x1[i] > 0) small$x2[i] <- small$x3[i] * 2

# bootstrap of small fits
small <- d[1:100, ]
# timed
b <- replicate(n / 500, coef(lm(y ~ x1 + x2 + g, data = small[sample(100, replace = TRUE), ])))

# leave one out by hand
small <- d[1:(n / 500 + 40), ]
e <- numeric(nrow(small))
# timed
for (i in 1:nrow(small)) e[i] <- predict(glm(b ~ x1 + x2, binomial, small[-i, ]), small[i, ], type = "response")

# folds of regsubsets by hand
library(leaps)
small <- d[1:300, c("y", "x1", "x2", "x3", "x4", "x5", "x6")]
fold <- sample(rep(1:10, 30))
error <- matrix(NA, 10, 6)
# timed
for (k in 1:10) {
  fit <- regsubsets(y ~ ., small[fold != k, ], nvmax = 6)
  x <- model.matrix(y ~ ., small[fold == k, ])
  for (size in 1:6) {
    beta <- coef(fit, size)
    error[k, size] <- mean((small$y[fold == k] - x[, names(beta)] %*% beta)^2)
  }
}

# lm, summary and anova
# timed
fit <- lm(y ~ x1 + x2 + x3 + x4 + x5 + x6 + g * h, d)
print(summary(fit))
print(anova(fit))

# predict with intervals
fit <- lm(y ~ x1 + x2 + poly(x3, 2) + g * h, d)
# timed
p <- predict(fit, d, interval = "prediction")

# influence
fit <- lm(y ~ x1 + x2 + x3 + x4 + g + h, d)
# timed
a <- cooks.distance(fit)
b <- rstudent(fit)
k <- dfbetas(fit)

# glm and summary
# timed
print(summary(glm(b ~ x1 + x2 + x3 + x4 + x5 + x6 + g + h, binomial, d)))

# profile intervals
fit <- glm(b ~ x1 + x2 + x3 + g, binomial, d[1:(n / 10 + 100), ])
# timed
ci <- confint(fit)

# Anova and vif
library(car)
fit <- glm(b ~ x1 + x2 + x3 + g * h, binomial, d[1:(n / 5 + 200), ])
# timed
print(Anova(fit))
v <- vif(update(fit, . ~ . - g:h))

# step, Gamma
e <- d[1:(n / 10 + 100), ]
# timed
s <- step(glm(time ~ x1 + x2 + x3 + x4 + x5 + x6 + g + h, Gamma("log"), e), trace = 0)

# stepAIC, negative binomial
library(MASS)
e <- d[1:(n / 20 + 100), ]
# timed
s <- stepAIC(glm.nb(count ~ x1 + x2 + x3 + x4 + x5 + x6 + g + h, e), trace = 0)

# stepAIC, ordinal
library(MASS)
e <- d[1:(n / 20 + 100), ]
# timed
s <- stepAIC(polr(grade ~ x1 + x2 + x3 + x4 + x5 + x6 + g + h, e), trace = 0)

# stepAIC, multinomial
library(MASS)
library(nnet)
e <- d[1:(n / 20 + 100), ]
# timed
s <- stepAIC(multinom(grade ~ x1 + x2 + x3 + x4 + x5 + x6 + g + h, e, trace = FALSE), trace = 0)

# coxph and summary
library(survival)
# timed
print(summary(coxph(Surv(time, b) ~ x1 + x2 + x3 + x4 + g + h, d)))

# model averaging
library(MuMIn)
e <- d[1:(n / 100 + 100), ]
table <- dredge(lm(y ~ x1 + x2 + x3 + x4 + x5 + x6 + g + h, e, na.action = na.fail))
# timed
print(summary(model.avg(table)))

# cv.glm
library(boot)
e <- d[1:(n / 10 + 100), ]
fit <- glm(b ~ x1 + x2 + x3 + g, binomial, e)
# timed
error <- cv.glm(e, fit, K = 10)$delta
