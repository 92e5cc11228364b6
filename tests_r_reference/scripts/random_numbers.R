uneven <- (1:500 %% 17 + 1)^2
tied <- c(3, 1, 3, 2, 0, 1, 3, 2, 2, 5, 1)
words <- c("a", "b", "c", "d", "e")
## uniform
for (s in c(0, 1, -7, 2147483647)) { set.seed(s); num(runif(4), 1e-14) }
set.seed(2); invisible(runif(2000)); num(runif(5, c(0, 3, 1), c(2, 3)), 1e-14); num(runif(c(7, 7)), 1e-14)
## normal
set.seed(3); num(rnorm(40), 1e-13); num(rnorm(5, c(1, 2), c(1, 0, 3)), 1e-13); num(runif(1))
## bad-parameters
set.seed(3); num(rnorm(3, 0, c(1, -1))); num(runif(3, c(0, 2), 1))
## permutations
set.seed(4)
for (n in c(1, 2, 3, 16, 17, 70)) num(sample(n), 0)
invisible(sample(70000)); num(sample(65537, 5), 0); num(sample(10, 3.7), 0); num(sample(10, 0), 0); num(runif(1))
## replacement
set.seed(5)
for (n in c(1, 5, 32768, 32769, 65536, 3000000000, 1e15)) num(sample(n, 8, TRUE), 0)
## huge-populations
set.seed(6); num(sample(1e7, 5), 0); num(sample(1e12, 5), 0); invisible(sample(10000001, 20000)); num(runif(1))
## sequences
set.seed(7); print(sample(words)); num(sample(5:20, 4), 0); print(sample(c(TRUE, FALSE), 6, TRUE))
## probabilities
set.seed(8); num(sample(11, 40, TRUE, tied), 0); num(sample(11, 10, prob = tied), 0)
num(sample(4, 9, TRUE, c(.1, .4, .3, .2)), 0); num(sample(500, 30, prob = uneven), 0)
## alias-method
set.seed(9); num(sample(500, 60, TRUE, uneven), 0); num(runif(1))
num(sample(40000, 9, TRUE, 1:40000), 0)
for (i in 1:6) num(sample(500, 1, prob = uneven), 0)
## rounding
set.seed(1, sample.kind = "Rounding"); num(sample(20), 0); num(sample(9, 9, TRUE), 0); num(sample(500, 20, TRUE, uneven), 0)
set.seed(2); num(sample(1e8, 4), 0); num(sample(1e12, 4), 0); num(sample(1e12, 4, TRUE), 0); num(sample(3e9, 4, TRUE), 0)
set.seed(2, sample.kind = "Rejection"); num(sample(20), 0)
## errors
# only R warns: NAs introduced by
fails(sample(3, 4)); fails(sample(3, 2, prob = c(1, 0, 0))); fails(sample(3, 2, prob = c(1, 1))); fails(sample(3, -1))
fails(sample(3, 2, prob = c(1, -1, 1))); fails(runif(-1)); fails(set.seed(3e9))
