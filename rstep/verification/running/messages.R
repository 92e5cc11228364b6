# Messages to Python, which messages.py reads. Each is a file that Python removes once it has dealt with it.

mailbox <- setting("MAILBOX")
# These are taken before writers.R hooks them.
open_file <- file
rename_file <- file.rename
write_bytes <- writeBin

# Writes NULL, numbers, strings, or a list of such with or without names.
put <- function(x, out) {
  counts <- function(...) write_bytes(as.integer(c(...)), out, endian = "little")
  if (is.null(x)) {
    counts(0, 0)
  } else if (is.list(x)) {
    counts(3, length(x))
    put(names(x), out)
    for (part in x) put(part, out)
  } else if (is.character(x)) {
    distinct <- unique(x[!is.na(x)])
    bytes <- write_bytes(enc2utf8(distinct), raw(), useBytes = TRUE)
    counts(2, length(x), length(bytes), match(x, distinct, 0))
    write_bytes(bytes, out)
  } else {
    counts(1, length(x))
    write_bytes(as.double(x), out, endian = "little")
  }
}

# A forked process has a name of its own.
own_message <- function() file.path(mailbox, Sys.getpid())

wait_for_python <- function() while (file.exists(own_message())) Sys.sleep(0.001)

send <- function(...) {
  draft <- paste0(own_message(), ".draft")
  out <- open_file(draft, "wb")
  tryCatch(put(list(...), out), finally = close(out))
  wait_for_python()
  rename_file(draft, own_message())
}

# Python ends R instead of answering, if the answer is no.
ask <- function(...) {
  send(...)
  wait_for_python()
}
