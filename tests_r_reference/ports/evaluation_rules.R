# Where R's rules are not Python's
suppressMessages(library(dplyr))

# The index of a nested replacement is evaluated twice.
set.seed(1)
cars <- mtcars
cars$held <- FALSE
cars[sample(nrow(cars), 10), ]$held <- TRUE
coef(step(lm(mpg ~ wt + hp + drat, data = cars[!cars$held, ]), trace = 0))

# A name does not make a function a plot.
yield_per_plot <- function(i) i * 2
yield_per_plot(2)

# Groups may come after the function.
centre <- function() mutate(d, z = mpg - mean(mpg))
d <- mtcars %>% group_by(cyl)
head(centre()$z, 3)
counts <- data.frame(g = c("a", "a", "b"), x = c(100000L, NA, 200000L))
totals <- counts %>% group_by(g) %>% summarise(q = sum(x))
class(totals$q)

# Names and order go through dots.
pack <- function(...) list(...)
packed <- pack(adj.r2 = 0.5, lambda = 2)
packed$adj.r2
side_by_side <- function(...) cbind(...)
side_by_side(a = 1:2, c(3, 4))

# Python spells these two alike.
my.w <- mtcars$hp
my_w <- mtcars$wt
coef(lm(reformulate("my.w", "mpg"), mtcars))
coef(lm(my.w ~ my_w))

# A local starts from the global.
x <- 10
maybe <- function(a) { if (a) x <- 1; x }
maybe(FALSE)
one_more <- function() { x <- x + 1; x }
one_more()
x

# NULL is not the default.
others <- function(d, drop = names(d)[2]) setdiff(names(d), drop)
for (gone in list("wt", NULL)) print(length(others(mtcars, gone)))

# The value of a replacement is its right side.
err <- numeric(3)
note <- function(i) { err[i] <<- i^2 }
sapply(1:3, note)

# A double stays one.
product <- 1
for (i in 1:30) product <- product * i
product
product + 1 == product

m = matrix(0, 2, 2)
m[1,] = c(3, 4)
m
acc <- {}
acc[1] <- 2
acc
sum(unclass(factor(c("a", "b", "a"))))

# A scope may need attached columns that the script never names.
attach(swiss)
big <- lm(Fertility ~ ., data = swiss)
coef(step(lm(Fertility ~ Education), scope = list(upper = big), trace = 0))

# rm uncovers a data set.
mtcars$mpg <- mtcars$mpg * 0.425
rm(list = ls(all = TRUE))
mean(mtcars$mpg)
