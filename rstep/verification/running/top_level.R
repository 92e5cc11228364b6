# A script runs within the driver's functions. These make it seem to run at R's top level, as under Rscript.

is_drivers_eval <- function(call) identical(call, quote(eval(statement, globalenv())))

# A script finds what is in Autoloads before base R's functions, and packages do not.
mask <- function(name, f) assign(name, f, as.environment("Autoloads"))

# Scripts ask this to learn whether they were run or sourced.
mask("sys.nframe", function() {
  frame <- do.call(base::sys.nframe, list(), envir = parent.frame())
  if (is_drivers_eval(sys.call(frame))) 0L else frame
})

# Scripts ask this to find their own folder.
mask("commandArgs", function(trailingOnly = FALSE) {
  given <- base::commandArgs(trailingOnly)
  replace(given, startsWith(given, "--file="), paste0("--file=", setting("NAME")))
})

show_at_prompt <- function(result) {
  # data.table returns a visible value from `:=`, and keeps the prompt from printing it.
  is_silent <- inherits(result$value, "data.table") && isNamespaceLoaded("data.table") && !data.table::shouldPrint(result$value)
  # The prompt looks for methods from the global environment.
  if (result$visible && !is_silent) eval(quote(base::print(x)), list(x = result$value), globalenv())
}
