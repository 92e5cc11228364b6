# Writes random texts with what readr's read_csv makes of each, for tests/files/test_readr.py.
# Run it in tests_r_reference, in a UTF-8 locale: Rscript tools/write_readr_files.R [COUNT SEED OUTPUT]
given <- commandArgs(TRUE)
if (!length(given)) given <- c(150, 23, "files/readr-expected.jsonl.gz")
set.seed(as.integer(given[2]))
draw <- function(from, n = 1) from[sample.int(length(from), n, TRUE)]
chance <- function(p) runif(1) < p
days <- function(n, form) format(.POSIXct(round(runif(n, -1e9, 2e9)), "UTC"), form)
kinds <- list(
  function(n) as.character(draw(-20:200, n)),
  function(n) as.character(round(rnorm(n) * 10^draw(-6:6), 7)),
  function(n) formatC(round(runif(n, -1e3, 1e7), 2), format = "f", digits = draw(0:2), big.mark = ","),
  function(n) chartr(".", ",", round(runif(n, 0, 4), 2)),
  function(n) sprintf("%03d", draw(0:300, n)),
  function(n) draw(c("T", "F", "TRUE", "FALSE", "true", "false", "True", "False", "t", "f"), n),
  function(n) draw(c("inf", "-Inf", "INF", "+inf", "NaN", "nan", "1.5", "2e3", ".5", "5.", "+4", "1D2", "-007"), n),
  function(n) days(n, draw(c("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%Y%m%d", "%Y-%m"))),
  function(n) days(n, paste0(
    draw(c("%Y-%m-%d ", "%Y-%m-%dT", "%Y/%m/%d ", "%Y%m%dT")), draw(c("%H:%M", "%H:%M:%S", "%H:%M:%S.25", "%H%M", "%H")),
    draw(c("", "", "Z", "+02:00", "-0530", "-03", " UTC"))
  )),
  function(n) days(n, draw(c("%H:%M", "%H:%M:%S", "%H:%M:%S.5", "%I:%M %p", "%I:%M:%S%p", "%M:%S"))),
  function(n) draw(c("a", "b c", "Zürich", "x, y", "say \"so\"", "two\nlines", "O'Brien", "None", "a;b", "#1"), n),
  function(n) rep("", n)
)
strays <- c(
  "n/a", "-", ".", "0", "1", "007", "0,5", "1,234", "T", "yes", "Infinity", "inf", "1e5", "0x1A", "2L", "10:00", "10:60",
  "25:00", "2020-01-02", "2021-02-30", "2020-1-2", "2020-01-02 10:00", "2020-01-02 24:00", "$5", "5%", "1 000", "na"
)
column <- function(n) {
  x <- draw(kinds)[[1]](n)
  if (chance(0.4)) x[runif(n) < draw(c(0.3, 0.3, 0.9))] <- draw(c("", "NA"))
  if (n && chance(if (n > 20) 0.8 else 0.25)) x[draw(seq_len(n))] <- draw(strays)
  if (n && chance(0.1)) x <- paste0(draw(c("", " "), n), x, draw(c("", " "), n))
  x
}
field <- function(x, always) ifelse(always | grepl("[,\"\n]", x), paste0("\"", gsub("\"", "\"\"", x), "\""), x)
problem <- function() {
  n <- if (chance(0.25)) draw(21:60) else draw(0:8)
  width <- draw(1:5)
  always <- chance(0.2)
  names <- if (chance(0.8)) letters[seq_len(width)] else c("y", draw(c("a", "a b", "", "2020", "é"), width - 1))
  rows <- lapply(asplit(matrix(replicate(width, field(column(n), always)), n, width), 1), as.character)
  if (n > 2 && width > 2 && chance(0.15)) rows[[2]] <- rows[[2]][-width]
  lines <- vapply(rows, paste, "", collapse = ",")
  if (chance(0.3)) lines <- append(lines, draw(c("", "  ", strrep(",", width - 1))), draw(0:n))
  options <- list()
  if (n > 20) options$guess_max <- draw(c(3, 7, 10, 20))
  if (chance(0.1)) options$na <- c("", "NA", "n/a", "-")
  if (chance(0.1)) options$n_max <- draw(0:5)
  if (chance(0.1)) options$col_names <- FALSE
  if (chance(0.05)) options$trim_ws <- FALSE
  lines <- c(paste(field(names, always), collapse = ","), lines)
  if (chance(0.1)) {
    options$skip <- 2
    lines <- c("A title, of sorts", draw(c("", "More")), lines)
  }
  end <- if (chance(0.2) && !any(grepl("\n", lines))) "\r\n" else "\n"
  list(text = paste0(lines, end, collapse = ""), options = options)
}
cells <- function(x) {
  if (is.character(x)) return(x)
  x <- as.numeric(x) * if (inherits(x, "Date")) 86400 else 1
  # Beyond 15 digits, readr rounds a number with commas wrongly.
  ifelse(is.na(x) & !is.nan(x), NA, sprintf("%.15g", x))
}
output <- gzfile(given[3], "w")
for (i in seq_len(as.integer(given[1]))) {
  case <- problem()
  arguments <- c(list(I(case$text), show_col_types = FALSE, name_repair = "unique_quiet"), case$options)
  frame <- suppressWarnings(do.call(readr::read_csv, arguments))
  case$columns <- unname(Map(function(x, name) list(name, class(x)[1], I(cells(x))), frame, names(frame)))
  case$has_problems <- nrow(readr::problems(frame)) > 0
  writeLines(jsonlite::toJSON(case, auto_unbox = TRUE, na = "null"), output)
}
close(output)
