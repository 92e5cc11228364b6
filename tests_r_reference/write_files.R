# Writes the files that scripts/reading.R reads. Run it in this folder, in a UTF-8 locale: Rscript write_files.R
set.seed(1)
n <- 24
holed <- function(x, at) replace(x, at, NA)
trial <- data.frame(
  y = round(rnorm(n, 10, 2), 2),
  dose = holed(round(runif(n), 2), 2),
  visits = holed(sample(9L, n, TRUE), 5),
  smoker = holed(runif(n) > 0.5, 7),
  arm = holed(factor(rep(c("placebo", "None", "drug"), 8), c("placebo", "unused", "None", "drug")), 9),
  stage = holed(ordered(rep(c("low", "mid", "high"), each = 8), c("low", "mid", "high")), 11),
  city = holed(sample(c("Zürich", "東京", "NA", "oslo"), n, TRUE), 13),
  größe = round(rnorm(n, 170, 9)),
  id = 1:n
)
path <- function(name) file.path("files", name)
for (way in c("gzip", "bzip2", "xz")) {
  saveRDS(trial, path(paste0("trial-", way, ".rds")), compress = way)
  save(trial, file = path(paste0("trial-", way, ".RData")), compress = way)
}
saveRDS(trial, path("trial-plain.rds"), compress = FALSE)
saveRDS(trial, path("trial-ascii.rds"), ascii = TRUE)
saveRDS(trial, path("trial-version2.rds"), version = 2)
saveRDS(tibble::as_tibble(trial), path("trial-tibble.rds"))
saveRDS(dplyr::group_by(trial, arm), path("trial-grouped.rds"))
saveRDS(data.table::as.data.table(trial), path("trial-datatable.rds"))
saveRDS(trial[c(20, 3, 8, 1, 15, 2), ], path("some-rows.rds"))
saveRDS(trial[0, ], path("no-rows.rds"))
saveRDS(mtcars[1:6, 1:4], path("named-rows.rds"))
saveRDS(data.frame(a = 1:2, a = c(0.5, NaN), check.names = FALSE), path("same-names.rds"))

dressed <- trial[c("y", "größe")]
dressed$sum <- C(gl(3, 8, labels = c("c", "a", "b")), sum)
dressed$own <- gl(3, 1, n)
contrasts(dressed$own) <- cbind(first = c(2, -1, -1), rest = c(0, 1, -1))
dressed$helmert <- gl(3, 2, n)
contrasts(dressed$helmert) <- contr.helmert(3)
dressed$scaled <- scale(trial$größe)
dressed$pair <- cbind(u = round(rnorm(n), 1), v = holed(round(rnorm(n), 1), 3))
dressed$unknown <- addNA(factor(rep(c("yes", NA, "no", "no"), 6)))
dressed$latin <- iconv(rep(c("é", "a"), 12), "UTF-8", "latin1")
dressed$spelled <- as.character(rep(c(0.1 + 0.2, 1e5, NA, 1 / 3), 6))
dressed$counted <- as.character(rep(c(100000L, NA, 7L), 8))
dressed$sorted <- sort(round(runif(n), 2))
dressed$kept <- I(n:1 %% 5)
dressed$wait <- as.difftime(1:n %% 7, units = "days")
dressed$day <- holed(as.Date("2024-02-28") + 1:n, 2)
dressed$time <- holed(as.POSIXct("2024-06-01 12:00:00", "Europe/Paris") + 1:n, 2)
dressed$items <- rep(list(1:2, "a"), 12)
saveRDS(dressed, path("dressed.rds"))

x <- as.matrix(mtcars[1:12, c("wt", "hp", "qsec")])
y <- setNames(mtcars$mpg[1:12], rownames(x))
plain <- matrix(1:6, 2)
parts <- list(k = 3, words = c("a", NA), none = NULL, inner = list(TRUE, NA_integer_))
fit <- lm(y ~ x)
helper <- compiler::cmpfun(function(x) x + 1)
save(x, y, plain, parts, fit, helper, file = path("workspace.RData"))
saveRDS(fit, path("fit.rds"))
saveRDS(rawToChar(as.raw(c(0x63, 0x61, 0x66, 0xe9))), path("unmarked.rds"), version = 2)
