# A tibble's print, over a grid of numbers and of widths.
library(dplyr); print_tibble <- function(x, groups = NULL, ...) print(group_by(as_tibble(x), across(all_of(groups))), ...)
mixed <- data.frame(a = c(1, 10, 100, 1000, 12345.678), b = c(1.5, NA, -2.25, 0, 100.5), c = c(0.001234, 0.1, 1e-5, 1, 2), d = c(1e10, 1:4), e = c(1e15, 1, 2, NA, -4), f = c(1e-12, 1, Inf, 0, 4), g = c("a", NA, "b c", "", "q\""), h = factor(c("a", NA, "b,", "b", "")), i = c(TRUE, NA, FALSE, TRUE, TRUE))
edges <- data.frame(a = c(99.99, 999.9, 9.999, 0.09999, 1.001, 1.1, 20.0001, 123), b = c(1e12, 1:7), c = c(1e13, 1:7), d = c(1.23e-9, 1:7), e = c(1.23e-10, 1:7), f = c(1.5e-20, 1234.5, 1e100, 0, 9.999e5, 0.1 + 0.2, 1, 1), `g h` = c(NA, "NA", letters[1:6]), check.names = FALSE)
halves <- data.frame(a = c(2.675, 1.005, 16.45, 0.1235, 12.25, 101.5, 3.215, 2.875, 18.15, 1.835), b = c(1L, NA, 1:7, 1234567L), c = -c(1e-3, 1e3, 1e5, 0.5, 1e-4, 1:5))
set.seed(1); random <- as.data.frame(matrix(signif(rnorm(120) * 10^rep(-5:6, each = 10), sample(c(1, 7), 120, TRUE)), 10))
hitters <- ISLR::Hitters[1:22, ]; autos <- ISLR::Auto[1:22, ]; wages <- ISLR::Wage[1:5, ]; caravans <- ISLR::Caravan[1:22, ]; flowers <- iris; motors <- mtcars; tall <- data.frame(x = rep(1L, 1100))

## numbers
print_tibble(mixed); print_tibble(edges); print_tibble(halves); print_tibble(motors, n = 32); print_tibble(tall)  # py: R.print_tibble(mixed); R.print_tibble(edges); R.print_tibble(halves); R.print_tibble(motors, n=32); R.print_tibble(tall)
for (j in 0:3) print_tibble(random[3 * j + 1:3])  # py: for j in range(4): R.print_tibble(random.iloc[:, 3 * j : 3 * j + 3])
## rows
print_tibble(flowers, "Species"); print_tibble(head(flowers, 0)); print_tibble(head(motors, 20), c("cyl", "am")); print_tibble(head(flowers, 3), n = 2)  # py: R.print_tibble(flowers, "Species"); R.print_tibble(R.head(flowers, 0)); R.print_tibble(R.head(motors, 20), ["cyl", "am"]); R.print_tibble(R.head(flowers, 3), n=2)
## wide
print_tibble(hitters); print_tibble(autos); print_tibble(wages); print_tibble(caravans); print_tibble(head(caravans, 2)); print_tibble(random)  # py: R.print_tibble(hitters); R.print_tibble(autos); R.print_tibble(wages); R.print_tibble(caravans); R.print_tibble(R.head(caravans, 2)); R.print_tibble(random)
## widths
for (w in 60:80) { options(width = w); print_tibble(head(wages, 1)); print_tibble(head(random, 2)) }  # py: for w in range(60, 81): options(width=w); R.print_tibble(wages[:1]); R.print_tibble(random[:2])
## glimpse
glimpse(mixed); glimpse(edges); glimpse(autos); glimpse(wages); glimpse(motors); glimpse(random)  # py: R.glimpse(mixed); R.glimpse(edges); R.glimpse(autos); R.glimpse(wages); R.glimpse(motors); R.glimpse(random)
