# Stores files of Stata, SPSS and readr, and the frames that haven and readxl read: Rscript tools/write_tidy_files.R
# The workbook holds cells of every type. tests/files/test_tidy_files.py writes it when it is run as a script.
library(haven)
library(readxl)
setwd("files")
d <- data.frame(n = c(1.5, NA, 3), i = c(1L, 2L, NA), s = c("é", "", NA), day = as.Date("2020-01-01") + c(0, NA, 2))
d$l <- labelled(c(2, 9, NA), c(no = 1, yes = 2))
write_dta(d, "labelled.dta")
write_sav(d, "labelled.sav")
book <- function(...) suppressMessages(suppressWarnings(read_excel("cells.xlsx", ...)))
read <- list(
  dta = zap_labels(read_dta("labelled.dta")), dta_factors = as_factor(read_dta("labelled.dta", skip = 1)),
  sav = zap_labels(read_sav("labelled.sav", n_max = 2)), sav_factors = as_factor(read_sav("labelled.sav")),
  sheet = book(), range = book(range = "A3:D5", col_names = FALSE), guessed = book(guess_max = 1, na = "n/a"),
  typed = book(skip = 2, n_max = 2, col_names = letters[1:4], col_types = c("text", "skip", "text", "numeric", "text")),
  empty = book("empty")
)
written <- data.frame(
  x = c(1e5, 1e15, 1.5e-10, 0.1 + 0.2, NA, -Inf, 0.001, 12345678901.5), k = c(1:7, NA), l = c(TRUE, NA),
  s = c("", "NA", NA, "a,b", 'q"', "a b", "a\tb", "é"), f = factor(c("u,", NA)), day = as.Date("2020-01-01") + c(0, NA)
)
readr::write_csv(written, "readr-written.csv")
readr::write_tsv(written, "readr-written.tsv", na = "")
saveRDS(c(read, list(written = written)), "tidy-expected.rds")
