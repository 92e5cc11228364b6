# Runs a script as Rscript does. Before each statement, it logs the statement's lines and how much has been printed.
local({
  script <- Sys.getenv("RSTEP_SCRIPT")
  folder <- Sys.getenv("RSTEP_FOLDER")
  options(device = function(...) grDevices::pdf(NULL))
  may_fail <- as.integer(strsplit(Sys.getenv("RSTEP_MAY_FAIL"), " ")[[1]])
  places <- attr(parse(script, keep.source = TRUE), "srcref")
  statements <- parse(script, keep.source = FALSE)
  run <- function(statement) {
    result <- withVisible(eval(statement, globalenv()))
    # From the global environment, as that is where R's prompt looks for methods
    if (result$visible) eval(quote(base::print(x)), list(x = result$value), globalenv())
  }
  for (i in seq_along(statements)) {
    flush(stdout())
    entry <- sprintf("%d %d %.0f\n", places[[i]][7], places[[i]][8], file.size(file.path(folder, "printed")))
    cat(entry, file = file.path(folder, "log"), append = TRUE)
    if (i %in% may_fail) try(run(statements[[i]]), outFile = file.path(folder, i)) else run(statements[[i]])
  }
}, new.env(parent = baseenv()))
