# Each paragraph is plain NumPy or pandas only in part: the rest is where those would differ from R.

# A change in place must not show through another variable
a <- c(1.5, 2.5, 3.5)
b <- a
a[2] <- 10
part <- a[1:2]
a[1] <- -1
kept <- list(first = a)
for (i in 1:3) a[i] <- a[i] * 2
print(b); print(part); print(kept$first); print(a)
doubled <- function(x) { x[1] <- 2 * x[1]; x }
print(doubled(b)); print(b)
for (e in b) { b[3] <- 0; print(e) }
history <- list()
for (i in 1:2) { b[i] <- 7; history[[i]] <- b }
print(history)

# Nor through a frame's column, or a matrix's row
cars <- mtcars
weight <- cars$wt
top <- cars[1:3, ]
cars$wt[cars$wt > 2.5] <- 0
for (i in 1:3) cars$hp[i] <- weight[i]
print(weight[1:3]); print(top$wt); print(cars[1:3, c("wt", "hp")]); print(mtcars$hp[1:3])
m <- matrix(0, 2, 3)
row <- m[1, ]
for (i in 1:2) for (j in 1:3) m[i, j] <- i / j
m[, 2] <- c(8, 9)
print(row); print(m)

# Past the end, R gives NA or grows the vector
v <- numeric(2)
for (i in 1:3) v[i] <- i
print(v); print(b[5]); print(b[0]); print(b[-3]); print(b[-(1:2)])
none <- 0
for (i in 1:none) print(i)

# Types
counts <- 1:4
counts[2] <- 2.5
print(counts); print(class((1:3) * 2)); print(class(rep(1, 2)))
flags <- rep(NA, 2)
print(class(flags))
flags[1] <- TRUE
print(flags)
errors <- rep(NA, 3)
for (i in 1:2) errors[i] <- mean(resid(lm(mpg ~ poly(wt, i), mtcars))^2)
print(errors); print(which.min(errors)); print(mean(errors))

# Short decimals lie on ties, which R's extended precision decides
print(mean(mtcars$mpg))
tenths <- c(0.1, 0.2, 0.3)
print(tenths - mean(tenths))
print(round(c(0.15, 0.25, 2.5), 1))

# Vectors pair by position, and the sum of two columns has no names
print(head(mtcars$wt + mtcars$hp * mtcars$drat, 2))
print(mtcars$wt[1:2] - mtcars$wt[3:4])
print(c(a = 1, b = 2) + c(b = 10, a = 20))
print(tenths + c(1, 2, 3, 4, 5, 6))

# The first rows of a frame keep their numbers as names
air <- airquality[1:2, c("Wind", "Temp")]
print(rowMeans(air)); print(as.matrix(air))

# Gaps are not skipped
fit <- lm(Temp ~ Ozone, airquality)
print(mean((airquality$Temp - predict(fit, airquality))^2))
print(mean(airquality$Ozone > 30))
print(sum(is.na(airquality)))

# Splits and folds
set.seed(3)
train <- sample(1:nrow(mtcars), 20)
fit <- lm(mpg ~ wt + hp, mtcars[train, ])
print(mean((mtcars$mpg[-train] - predict(fit, mtcars[-train, ]))^2))
x <- model.matrix(mpg ~ ., mtcars)
beta <- coef(fit)
print(mean((mtcars$mpg - x[, names(beta)] %*% beta)^2))
print(head(x[, names(beta)] %*% beta, 2))
folds <- sample(rep(1:3, length = nrow(mtcars)))
print(sapply(1:3, function(k) mean(predict(fit, mtcars[folds == k, ])^2)))
one <- c(3, 9)[c(FALSE, TRUE)]
print(length(sample(one)))
fits <- list(small = lm(mpg ~ wt, mtcars), large = fit)
print(sapply(fits, AIC)); print(fits$small$df.residual)

# A column that a variable holds gives a fit no row names
miles <- mtcars$mpg
gears <- factor(mtcars$gear)
print(head(resid(lm(miles ~ gears)), 2))

# A loop over a frame's cells runs on its columns
walk <- mtcars[1:4, c("wt", "hp")]
before <- walk
for (i in 1:nrow(walk)) if (walk$wt[i] > 2.5) walk$hp[i] <- walk$wt[i] * 2
print(walk); print(before)

# Names where there are no rows, and where a name is NA
print(rowSums(air[air$Wind > 99, ])[1])
print(sapply(c("a", NA), function(word) word[1]))
walk$hp[walk$wt > 3] <- TRUE
print(walk$hp)

# A matrix without row names gives predictions without any
library(glmnet)
bare <- matrix(c(mtcars$wt, mtcars$hp), ncol = 2)
print(predict(glmnet(bare, mtcars$mpg), bare[1:2, ], s = 1))
