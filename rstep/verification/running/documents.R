# Has knitr decide what a document runs. It hands each chunk that it would run, and all inline code, to the driver.

run_document <- function(text) {
  if (!requireNamespace("knitr", quietly = TRUE)) stop("checking a document needs R's knitr package: install it")
  fences <- which(grepl("^(---|\\.\\.\\.)\\s*$", text))
  has_header <- length(fences) > 1 && !any(nzchar(trimws(text[seq_len(fences[1] - 1)])))
  header <- if (has_header) tryCatch(yaml::yaml.load(text[fences[1]:(fences[2] - 1)]), error = function(e) NULL)
  if (!is.list(header)) header <- list()
  if (!is.null(header$params)) {
    run_statement(call("<-", quote(params), lapply(knitr::knit_params(text), function(one) one$value)), c(1, 1), "params")
  }
  # rmarkdown and Quarto stop at an error, and Quarto takes options for all chunks from the header.
  knitr::opts_chunk$set(c(list(error = FALSE), header$execute[names(header$execute) %in% c("eval", "error")], header$knitr$opts_chunk))
  knitr::opts_knit$set(root.dir = getwd(), base.dir = tempdir())
  # A cached chunk would not run, and chunks in other languages are not part of the port.
  knitr::opts_hooks$set(engine = function(options) {
    options$cache <- 0
    if (tolower(options$engine) != "r") options[c("engine", "eval")] <- list("R", FALSE)
    options
  })
  knitr::knit_hooks$set(
    evaluate = function(code, ...) {
      run_code(unlist(strsplit(paste0(code, "\n"), "\n")), may_fail = isTRUE(knitr::opts_current$get("error")))
      list()
    },
    evaluate.inline = function(code, ...) {
      run_code(strsplit(code, "\n")[[1]], is_inline = TRUE)
      ""
    }
  )
  invisible(knitr::knit(setting("SCRIPT"), tempfile(), quiet = TRUE, envir = globalenv()))
}
