# Runs each program in a folder, and writes beside it what each statement printed and changed.
# A program is run again without any statement at which R stops.
local({
  setting <- function(name) ""
  compiler::enableJIT(0)
  for (part in c("messages.R", "values.R")) sys.source(file.path(commandArgs(TRUE)[1], part), environment())
  suppressWarnings(Sys.setlocale("LC_COLLATE", "en_US.UTF-8"))
  if (capabilities("ICU")) icuSetCollate(locale = "en_US")
  options(warn = -1)

  random_state <- function() paste(get0(".Random.seed", globalenv())[2:6], collapse = " ")
  types_of <- function(x) if (is.data.frame(x)) vapply(x, typeof, "") else typeof(x)

  # Returns the text that the statement prints, or NULL if R stops.
  printed_by <- function(statement) {
    sink(out <- rawConnection(raw(), "w"))
    setTimeLimit(cpu = 5)
    on.exit({
      setTimeLimit()
      sink()
      close(out)
    })
    tryCatch({
      result <- withVisible(suppressMessages(eval(statement, globalenv())))
      if (result$visible) print(result$value)
      rawToChar(rawConnectionValue(out))
    }, error = function(e) NULL)
  }

  steps_of <- function(codes) {
    rm(list = names(globalenv()), envir = globalenv())
    set.seed(1)
    steps <- variables <- list()
    for (i in seq_along(codes)) {
      earlier <- variables
      if (is.null(printed <- printed_by(str2lang(codes[i])))) return(steps_of(codes[-i]))
      variables <- as.list(globalenv())
      is_same <- function(name) name %in% names(earlier) && identical(variables[[name]], earlier[[name]])
      changed <- variables[Filter(Negate(is_same), sort(as.character(names(variables))))]
      steps[[i]] <- list(
        code = codes[i], printed = printed, random_state = random_state(), values = lapply(changed, describe),
        types = lapply(changed, types_of), removed = setdiff(names(earlier), names(variables))
      )
    }
    steps
  }

  for (file in list.files(commandArgs(TRUE)[2], full.names = TRUE)) {
    places <- attr(parse(file, keep.source = TRUE), "srcref")
    steps <- steps_of(vapply(places, function(place) paste(as.character(place), collapse = "\n"), ""))
    out <- file(paste0(file, ".record"), "wb")
    put(list(steps = steps), out)
    close(out)
  }
}, new.env(parent = baseenv()))
