# Writes random frames in every way that R saves, and what R says they hold, for tests/files/test_random_r_files.py.
# Run it in tests_r_reference, in a UTF-8 locale, with R 4.5 or later for zstd: Rscript tools/write_random_files.R
set.seed(12)
words <- c("", "NA", "a b", "Zürich", "東京", "€5", "why?", "back\\?", "two\nlines", "\"q\"", " ", "\t", "😀", "1")
holed <- function(x) replace(x, runif(length(x)) < sample(c(0, 0.3, 1), 1, prob = c(4, 5, 1)), NA)
draw <- function(from, n) from[sample.int(length(from), n, TRUE)]
doubles <- function(n) draw(c(round(rnorm(9), 3) * 10^sample(-20:20, 9), 1e5, 1e15, 1 / 3, 0, Inf, -Inf, NaN), n)
integers <- function(n) draw(c(-3:3, 100000L, .Machine$integer.max, -.Machine$integer.max), n)
run <- function(first, n) if (n) first:(first + draw(c(-1, 1), 1) * (n - 1)) else integer()
wrapped <- function(x) .Internal(wrap_meta(x, 0L, 0L))
spelled <- function(x, ...) {
  usual <- options(...)
  on.exit(options(usual))
  as.character(x)
}
zones <- c(
  "UTC", "Asia/Kolkata", "EST5EDT", "UTC+3", "IST-5:30", "<+03>-3", "CET-1CEST,M3.5.0,M10.5.0/3", "AAA3BBB",
  ":Europe/Paris", "NZST-12NZDT,M9.5.0,M4.1.0/3"
)
columns <- list(
  function(n) holed(doubles(n)),
  function(n) holed(integers(n)),
  function(n) holed(runif(n) < 0.5),
  function(n) holed(draw(words, n)),
  function(n) holed(`Encoding<-`(iconv(draw(c("€5", "é", "œ’", "a"), n), "UTF-8", "CP1252"), "latin1")),
  function(n) as.raw(draw(0:255, n)),
  function(n) complex(real = draw(c(1.5, Inf), n), imaginary = draw(c(0, -2), n)),
  function(n) holed(factor(draw(words, n), sample(words), ordered = runif(1) < 0.5)),
  function(n) holed(.Date(draw(-30000:30000, n))),
  function(n) holed(.POSIXct(round(runif(n, 1.2e9, 1.9e9)), draw(zones, 1))),
  function(n) holed(.POSIXct(round(runif(n, 1.2e9, 1.9e9)), draw(zones, 1))),
  function(n) run(draw(c(-5:5, 2020L), 1), n),
  function(n) as.numeric(run(draw(-5:5, 1), n)),
  function(n) run(draw(c(3e9, -1e15), 1), n),
  function(n) as.character(run(100001L, n)),
  function(n) as.character(holed(integers(n))),
  function(n) as.character(holed(doubles(n))),
  function(n) spelled(holed(doubles(n)), scipen = draw(c(-3, 4, 100), 1), OutDec = draw(c(".", ","), 1)),
  function(n) wrapped(draw(columns[1:7], 1)[[1]](n)),
  function(n) wrapped(draw(columns[12:17], 1)[[1]](n))
)
frame <- function() {
  n <- draw(c(0:3, 5:9), 1)
  made <- lapply(draw(columns, sample(8, 1)), function(column) column(n))
  rows <- draw(list(.set_row_names(n), sample(99L, n), run(20L, n), sprintf("é%d", seq_len(n))), 1)[[1]]
  structure(made, names = draw(words, length(made)), row.names = rows, class = "data.frame")
}

# As JSON, by other means than serialize. Text is given as its code points.
listed <- function(items) paste0("[", paste(items, collapse = ","), "]")
texts <- function(x) listed(vapply(enc2utf8(x), function(s) if (is.na(s)) "null" else listed(utf8ToInt(s)), ""))
cells <- function(x) {
  if (inherits(x, "POSIXct")) return(format(x, "%F %T%z"))
  if (is.object(x) || is.character(x) || is.logical(x)) return(as.character(x))
  if (is.complex(x)) return(sprintf("%g %g", Re(x), Im(x)))
  ifelse(is.na(x) & !is.nan(x), NA_character_, sprintf("%.17g", as.numeric(x)))
}
described <- function(d) {
  each <- vapply(d, function(x) listed(c(texts(class(x)[1]), texts(c(levels(x), character())), texts(as.character(cells(x))))), "")
  listed(c(texts(names(d)), texts(rownames(d)), listed(each)))
}

packed <- function(...) function(x, path) {
  file <- gzfile(path, "wb")
  serialize(x, file, ...)
  close(file)
}
saved <- function(...) function(x, path) save(list = names(x), envir = list2env(x), file = path, ...)
ways <- list(
  gzip.rds = saveRDS,
  zstd.rds = function(x, path) saveRDS(x, path, compress = "zstd"),
  version2.rds = function(x, path) saveRDS(x, path, version = 2, compress = "bzip2"),
  native.rds = packed(xdr = FALSE),
  hexadecimal.rds = packed(ascii = NA),
  xz.RData = saved(compress = "xz"),
  zstd.RData = saved(compress = "zstd"),
  ascii.RData = saved(ascii = TRUE, compress = "gzip")
)
expected <- gzfile("files/random-expected.jsonl.gz", "wb")
for (way in names(ways)) {
  path <- paste0("files/random-", way)
  ways[[way]](setNames(replicate(20, frame(), FALSE), paste0("d", 1:20)), path)
  back <- if (endsWith(way, "rds")) readRDS(path) else mget(load(path))
  writeLines(sprintf('["%s",%s]', way, listed(vapply(back, described, ""))), expected)
}
close(expected)
