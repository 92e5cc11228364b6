# Asks Python before the script writes or removes a file, and before it changes folder or runs a program.

absolute <- function(paths) {
  paths <- path.expand(sub("^file://", "", paths))
  ifelse(grepl("^([/\\\\]|[A-Za-z]:)", paths), paths, file.path(getwd(), paths))
}

# The paths that Python has made ready during this statement, since a loop may add to one file many times
ready <- new.env()

# `keeps` says whether the file's content is still needed.
writes <- function(target, keeps = TRUE) {
  if (inherits(target, "connection")) {
    target <- if (inherits(target, c("file", "gzfile", "bzfile", "xzfile")) && !isOpen(target)) summary(target)$description
  }
  if (!is.character(target)) return()
  for (path in absolute(setdiff(target, c("", "stdin", "clipboard", NA)))) {
    if (is.null(ready[[path]])) ask(event = "write", path = path, keeps = keeps)
    ready[[path]] <- TRUE
  }
}

opens <- function(target, mode) if (any(grepl("[wa+]", mode))) writes(target, keeps = !any(startsWith(mode, "w")))

# A device may number its files, as in plot%03d.png.
draws <- function(file) {
  if (is.character(file)) writes(c(file, Sys.glob(gsub("%[0-9]*d", "*", file))), keeps = FALSE)
}

copies <- function(from, to) {
  if (length(to) == 1 && dir.exists(to)) {
    within <- lapply(from[dir.exists(from)], function(one) file.path(basename(one), dir(one, all.files = TRUE, recursive = TRUE)))
    to <- file.path(to, c(basename(from), unlist(within)))
  }
  writes(to)
}

enters <- function(folder) {
  if (!is.character(folder) || !dir.exists(folder)) return(folder)
  ask(event = "enter", path = absolute(folder))
  readLines(file.path(mailbox, "answer.draft"), encoding = "UTF-8")
}

runs <- function(command, frame) if (!isNamespace(topenv(frame))) ask(event = "program", command = paste(command, collapse = " "))

each <- function(names, guard) `names<-`(rep(list(substitute(guard)), length(names)), names)

# For each package, the code to run first in each of its functions. Most writers go through a connection, and so
# need no line. Those that do write from compiled code.
GUARDS <- list(
  base = c(
    each(c("file", "gzfile", "bzfile", "xzfile", "zstdfile"), opens(description, open)),
    each(c("cat", "sink", "dput", "saveRDS", "save"), if (!missing(file) && !is.character(file)) writes(file)),
    each(c("writeLines", "writeBin", "writeChar"), if (!missing(con)) writes(con)),
    alist(Sys.chmod = writes(paths), Sys.setFileTime = writes(path)),
    each(c("system", "system2"), runs(command, parent.frame())),
    alist(
      open = opens(con, unlist(Filter(is.character, list(...)))), shell = runs(cmd, parent.frame()),
      pipe = runs(description, parent.frame()), setwd = dir <- enters(dir), dir.create = if (!dir.exists(path)) writes(path),
      file.create = writes(c(...), FALSE), file.remove = writes(c(...), FALSE), unlink = writes(Sys.glob(as.character(x)), FALSE),
      file.rename = writes(c(from, to)), file.append = writes(file1), file.copy = copies(from, to),
      file.symlink = copies(from, to), file.link = copies(from, to)
    )
  ),
  utils = alist(
    download.file = writes(destfile, FALSE), unzip = if (!list) writes(file.path(exdir, if (is.null(files)) unzip(zipfile, list = TRUE)$Name else files)),
    untar = if (!list) writes(exdir), zip = writes(zipfile), install.packages = stop("a check installs no packages")
  ),
  grDevices = c(
    each(c("png", "jpeg", "bmp", "tiff"), draws(filename)),
    each(c("svg", "cairo_pdf", "cairo_ps"), if (!missing(filename)) draws(filename)),
    each(c("pdf", "postscript"), draws(if (missing(file)) "Rplots.pdf" else file))
  ),
  ragg = each(c("agg_png", "agg_jpeg", "agg_tiff"), draws(filename)),
  svglite = alist(svglite = draws(filename)),
  vroom = each(c("vroom_write", "vroom_write_lines"), writes(file, append)),
  readr = each(c("write_file", "write_lines"), if (!missing(file)) writes(file, append)),
  data.table = alist(fwrite = writes(file, append)),
  haven = each(c("write_dta", "write_sav", "write_sas", "write_xpt"), writes(path, FALSE)),
  foreign = each(c("write.dta", "write.dbf"), writes(file, FALSE)),
  writexl = alist(write_xlsx = writes(path, FALSE)),
  arrow = each(c("write_parquet", "write_feather"), writes(sink, FALSE)),
  fs = c(
    each(c("file_create", "file_delete", "dir_delete"), writes(path)),
    alist(dir_create = writes(path[!dir.exists(path)])),
    alist(file_copy = copies(path, new_path), dir_copy = copies(path, new_path), file_move = writes(c(path, new_path)))
  )
)

local({
  # The guards run within other functions, from where these cannot be found by name.
  own <- mget(c("writes", "opens", "draws", "copies", "enters", "runs"), inherits = TRUE)
  for (package in names(GUARDS)) local({
    guards <- GUARDS[[package]]
    hook(package, names(guards), function(name, body) call("{", do.call(substitute, list(guards[[name]], own)), body))
  })
})
