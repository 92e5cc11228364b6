# Dates with times, as every date from a workbook is, and lines of tabs
suppressPackageStartupMessages({
  library(dplyr)
  library(readr)
  library(knitr)
})
d <- read_csv("a,t\n1,2020-01-31 00:00:00\n2,\n3,2020-02-01 00:00:00\n4,2021-01-31 10:00:05.5\n", show_col_types = FALSE)
d
d[1:3, ]
glimpse(d[1:3, ])
summary(d)
summary(d[1:3, ])
summary(d$t)
read_tsv("\t\na\tb\n1\t2\n\t\n \t \n\t4\n\t\n", show_col_types = FALSE)

# Tables for LaTeX
e <- data.frame(a_b = c("x%", "y&#$^~\\{}", NA), n = c(1.234, NA, -10))
kable(e, "latex")
kable(e, format = "latex", booktabs = TRUE, digits = 2, caption = "\\label{a} B")
kable(mtcars[1:6, 1:2], "latex", booktabs = TRUE, align = "c")
kable(mtcars[1:3, 1:2], "latex", linesep = "")
kable(e[0, ], "latex")
