dplyr::tibble(
  g = c("a", "some long text", letters[3:10]), `a size` = c(5, 1000, 0.000456, 1:7),
  r = c(0.25, 0.36, 1:7, 0.1234), last = c("yes", letters[2:10])
)
