#!/usr/bin/env Rscript
best <- 0
for (i in 1:3) if (i > best) best <- i
report <- function(x) {
  if (x > 1) {
    if (x < 5) cat("between\n")
  }
  invisible(NULL)
}
report(best)
is_large <- function(x) {
  if (x > 1) TRUE else FALSE
}
is_large(best)
size <- function(x) {
  if (x == 1) y <- "small" else if (x == 2) y <- "small" else y <- "large"
  y
}
size(2)
