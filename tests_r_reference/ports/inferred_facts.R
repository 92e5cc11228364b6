# Each paragraph is one at which a fact that the translator infers could be false.
v <- c(1.5, -2, 3, 0, 7)

# A double that Python holds as an integer must not make an array of integers
count <- sum(v > 0) + 1
a <- rep(count, 3); a[1] <- 0.5; print(a)
a <- (1:3) * count; a[1] <- 0.5; print(a)
m <- matrix(count, 2, 2); m[1, 1] <- 0.5; print(m)
m <- matrix(count, 2, 2, dimnames = list(NULL, c("a", "b"))); m[1, 1] <- 0.5; print(m)
k <- 2
m <- matrix(k * cumsum(1:4), 2, 2); m[1, 1] <- 0.5; print(m)
best <- 0
if (v[1] > 5) best <- log(2)
a <- c(best, 3); a[1] <- 0.5; print(a)
a <- sapply(1:3, function(i) if (i > 5) log(i) else 0); a[1] <- 0.5; print(a)
filled <- function(x) { r <- rep(x, 3); r[2] <- 0.5; r }
print(filled(2)); print(filled(log(3)))

# A range reaches an end that falls just short of a whole number
rows <- data.frame(i = 1:90, x = 90:1)
print(nrow(rows[1:(0.7 * nrow(rows)), ]))
turns <- 0
for (i in 1:(0.29 * 100)) turns <- turns + 1
print(turns)

# A count may be zero
print(length(which(v > 10)) / length(which(v > 20)))
for (i in 0:1) print(1 / i)
print(sapply(0:1, function(i) 1 / i))

# Both sides of a ratio may overflow
odds <- exp(v * 1000)
print(odds / (1 + odds) > 0.5)

# A model may lose its intercept first
print(unname(coef(lm(mpg ~ -1 + wt, mtcars))[2]))

# What is attached is a copy
cars <- mtcars
cars$wt[1] <- 1
attach(cars)
cars$wt[2] <- 100
print(wt[1:3])
detach(cars)
