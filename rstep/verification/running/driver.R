# Runs a script as Rscript does, or a document as knitr does, and tells Python what each statement did.
# All this lives in an environment above base R's, so that nothing a script defines can hide any of it.
local({
  setting <- function(name) Sys.getenv(paste0("RSTEP_", name))
  # Compiling this code would take longer than running it.
  jit_level <- compiler::enableJIT(0)
  for (part in c("messages.R", "values.R", "hooks.R", "writers.R", "searches.R", "top_level.R", "documents.R")) {
    sys.source(file.path(setting("DRIVER"), part), environment(), keep.source = FALSE)
  }

  variables <- list()
  running <- NULL
  figures <- 0
  for (event in c("plot.new", "grid.newpage", "persp")) setHook(event, function() figures <<- figures + 1)
  options(device = function(...) grDevices::pdf(NULL))

  random_state <- function() {
    paste(get0(".Random.seed", globalenv(), inherits = FALSE)[2:6], collapse = " ")
  }

  printed_size <- function() {
    flush(stdout())
    file.size(setting("PRINTED"))
  }

  # data.table changes a frame in place, and so would change what is kept of it here.
  snapshot <- function(x) {
    may_change <- if (inherits(x, "data.table")) isNamespaceLoaded("data.table") else is.data.frame(x) && "package:data.table" %in% search()
    if (may_change) data.table::copy(x) else x
  }

  variables_in <- function(place) {
    place <- as.environment(place)
    names <- setdiff(names(place), c(".Random.seed", "*tmp*"))
    lapply(`names<-`(names, names), function(name) tryCatch(snapshot(place[[name]]), error = function(e) NULL))
  }

  is_assignment <- function(code) is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% c("<-", "=", "<<-")

  # The variables that code assigns outside the functions that it defines, and outside the arguments of calls.
  assigned_by <- function(code) {
    if (is_assignment(code)) {
      target <- code[[2]]
      while (is.call(target) && length(target) > 1) target <- target[[2]]
      return(c(as.character(target)[1], assigned_by(code[[3]])))
    }
    if (!is.call(code) || !is.name(code[[1]]) || !as.character(code[[1]]) %in% c("{", "(", "if", "for", "while", "repeat")) {
      return(character())
    }
    c(if (identical(code[[1]], quote(`for`))) as.character(code[[2]]), unlist(lapply(as.list(code)[-1], assigned_by)))
  }

  # The names in code, and in the script's own functions among them.
  named_by <- function(code) {
    names <- unique(all.names(if (is_assignment(code) && !is.call(code[[2]])) code[[3]] else code))
    read <- character()
    while (length(new <- setdiff(names, read))) {
      read <- names
      functions <- Filter(function(x) typeof(x) == "closure", variables[intersect(new, names(variables))])
      names <- unique(c(names, unlist(lapply(functions, function(f) all.names(body(f))))))
    }
    names
  }

  # Returns NULL, or the message of an error.
  evaluate <- function(statement, prints) {
    compiler::enableJIT(jit_level)
    on.exit(compiler::enableJIT(0))
    tryCatch({
      result <- withVisible(eval(statement, globalenv()))
      if (prints) show_at_prompt(result)
      NULL
    }, error = function(e) {
      call <- conditionCall(e)
      is_own <- is.null(call) || is_drivers_eval(call)
      paste0("Error", if (!is_own) paste(" in", deparse(call, nlines = 1)), ": ", conditionMessage(e))
    })
  }

  run_statement <- function(statement, lines, code, is_inline = FALSE, may_fail = FALSE) {
    named <- named_by(statement)
    send(
      event = "start", lines = lines, code = code, printed = printed_size(), is_inline = is_inline, may_fail = may_fail,
      is_string = is.character(statement), seeds = "set.seed" %in% named, uses = intersect(named, names(variables))
    )
    rm(list = names(ready), envir = ready)
    figures <<- 0
    selections <<- list()
    running <<- list(statement = statement, random_state = random_state())
    error <- evaluate(statement, !is_inline)
    end_statement(error)
    if (!is.null(error) && !may_fail && !nzchar(setting("GOES_ON"))) quit("no", runLast = FALSE)
  }

  end_statement <- function(error = NULL, quits = FALSE) {
    earlier <- variables
    globals <- variables_in(globalenv())
    attached <- do.call(c, lapply(grep("^package:|^Autoloads$|^tools:|^\\.", search(), invert = TRUE), variables_in))
    attached <- attached[setdiff(names(attached), names(globals))]
    variables <<- c(globals, attached)
    present <- as.character(names(variables))
    assigns <- intersect(assigned_by(running$statement), present)
    is_same <- function(name) name %in% names(earlier) && identical(variables[[name]], earlier[[name]])
    changed <- union(assigns, Filter(Negate(is_same), sort(present)))
    send(
      event = "end", error = error, quits = quits, printed = printed_size(), figures = figures, selections = selections,
      random_state = if (random_state() != running$random_state) random_state(), assigns = assigns,
      attaches = intersect(changed, names(attached)), removed = setdiff(names(earlier), present),
      values = lapply(`names<-`(changed, changed), function(name) describe(variables[[name]], earlier[[name]]))
    )
    running <<- NULL
  }

  # A statement may search or set variables, and then quit.
  reg.finalizer(environment(), function(driver) if (!is.null(running)) end_statement(quits = TRUE), onexit = TRUE)

  run_code <- function(text, ...) {
    places <- attr(parse(text = text, keep.source = TRUE), "srcref")
    statements <- parse(text = text, keep.source = FALSE)
    for (i in seq_along(statements)) {
      lines <- places[[i]][7:8]
      run_statement(statements[[i]], lines, paste(text[lines[1]:lines[2]], collapse = "\n"), ...)
    }
  }

  # rstep sorts text as R does in English, whatever the shell's language is.
  suppressWarnings(Sys.setlocale("LC_COLLATE", "en_US.UTF-8"))
  if (capabilities("ICU")) icuSetCollate(locale = "en_US")
  send(event = "ready", version = as.character(getRversion()), sorts_in_english = "a" < "B")
  set.seed(as.integer(setting("SEED")))
  text <- readLines(setting("SCRIPT"), encoding = "UTF-8", warn = FALSE)
  if (nzchar(setting("IS_DOCUMENT"))) run_document(text) else run_code(text)
}, new.env(parent = baseenv()))
