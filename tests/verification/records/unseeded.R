rows <- sample(32, 20)
rows <- rows + 1
cars <- mtcars[rows, ]
half <- 1 / 2
nrow(cars)
