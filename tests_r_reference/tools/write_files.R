# Writes the files that scripts/read_csv_and_rds.R reads. Run it in tests_r_reference, in a UTF-8 locale: Rscript tools/write_files.R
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

# All that a workspace holds besides data. `last` comes after it, and refers to symbols that it has used.
local(envir = new.env(parent = globalenv()), {
  first <- data.frame(x = 6:1, k = c(0, 1, 0, 0, 1, 1))
  model <- glm(k ~ x, binomial, first, model = FALSE)
  pdf(NULL)
  dev.control("enable")
  plot(1:3)
  drawing <- recordPlot()
  dev.off()
  inner <- compiler::cmpfun(function(x) for (i in x) print(i + 1))
  compiled <- compiler::cmpfun(eval(bquote(function(y) c(.(inner)(y), .(y ~ x), .(structure(pairlist(1), a = 2))))))
  lazy <- (function(unforced, ...) environment())(stop(), 1, 2)
  places <- list(.BaseNamespaceEnv, as.environment("package:stats"), asNamespace("stats"), baseenv(), emptyenv())
  primitives <- list(sum, `if`)
  pointer <- new("externalptr")
  weak <- rlang::new_weakref(emptyenv())
  s4 <- setClass("Point", representation(x = "numeric"))(x = 1)
  long <- reformulate(rep("x", 2000))
  deep <- Reduce(function(inside, i) list(inside), 1:2000, 7)
  framed <- setClass("Framed", contains = "data.frame")(first)
  wrapped <- .Internal(wrap_meta(list(1, "a"), 0L, 0L))
  last <- first
  names <- c(
    "first", "model", "drawing", "compiled", "lazy", "places", "primitives", "pointer", "weak", "s4", "long", "deep",
    "framed", "wrapped", "last"
  )
  suppressWarnings(save(list = names, file = path("crowded.RData"), compress = "xz"))
})
many <- list2env(setNames(as.list(1:1500), paste0("v", 1:1500)))
save(list = ls(many), envir = many, file = path("many.RData"), compress = "xz")
saveRDS(c(`Encoding<-`("Caf\xe9", "UTF-8"), "Zürich", `Encoding<-`("\x80", "latin1")), path("mismarked.rds"))
saveRDS(.POSIXct(0, "Nowhere/Town"), path("unknown-zone.rds"))
sparse <- gl(3, 1)
contrasts(sparse) <- contr.sum(3, sparse = TRUE)
saveRDS(sparse, path("sparse-contrasts.rds"))
suppressWarnings(save(n, file = path("version1.RData"), version = 1))
