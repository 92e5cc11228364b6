# Defaults, shortened names, dots and early returns
shrink <- function(x, by = mean(x), ..., digits = 2) {
  if (length(x) == 0) return(NULL)
  if (by < 0) {
    warning("negative")
  } else if (by == 0) {
    return(x)
  }
  round(x / by + sum(...), digits)
}
shrink(1:4)
shrink(b = 0, c(a = 1, b = 2))
shrink(1:3, 7, 1, 2, digits = 1)
shrink(c())

count <- 0
tick <- function(step = 1) {
  count <<- count + step
  invisible(count)
}
tick(); tick(2)
(tick())
count

factorial.of <- function(n) if (n <= 1) 1 else n * factorial.of(n - 1)
factorial.of(25)
describe <- function(kind) switch(kind, a = , b = "early", z = "late", "other")
for (kind in c("a", "b", "z", "q")) cat(kind, describe(kind), "\n")
report <- function(x) print(summary(x))
kept <- report(c(1, 5, NA))
sapply(1:3, function(i) {
  square <- i^2
  square + 1
})
sapply(mtcars[1:3], quantile, probs = c(0.1, 0.9))
apply(matrix(c(1, NA, 3, 4), 2), 1, "sum", na.rm = TRUE)
do.call(rbind, lapply(1:2, \(i) data.frame(i = i, twice = 2 * i)))

# A function's changes stay within it.
change <- function(d) {
  d$mpg <- 0
  d[1, 2] <- -1
  d
}
head(change(mtcars), 2)
head(mtcars, 2)

n <- 0
repeat {
  n <- n + 1
  if (n %% 2 == 0) next
  if (n > 4) break
  print(paste0("odd ", n))
}
while (n > 3) n <- n - 1
size <- if (n > 2) {
  cat("large\n")
  "large"
} else "small"
size
for (i in 1:0) print(i)
a <- b <- 2
5 -> class
c <- c(a, b, class)
c
T & !F
r"(a\b)"
