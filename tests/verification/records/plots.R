library(MASS)
"A heading"
qqnorm(mtcars$mpg)
car::influencePlot(lm(mpg ~ wt, mtcars))
set.seed(1)
plot(density(rweibull(10, 2)))
rows <- sample(32, 3)
