# Adding code to the functions of a package, once that is loaded.

# Gives each function the body that `changed(name, body)` returns, wherever the function is bound.
hook <- function(package, names, changed) {
  change <- function(...) {
    attached <- paste0("package:", package)
    homes <- c(asNamespace(package), if (package != "base" && attached %in% search()) as.environment(attached))
    for (name in intersect(names, names(homes[[1]]))) {
      f <- homes[[1]][[name]]
      # R does not compile a function that names the browser, and compiling a long one takes a second.
      body(f, environment(f)) <- call("{", quote(if (FALSE) browser()), changed(name, body(f)))
      for (home in homes) {
        unlockBinding(name, home)
        assign(name, f, home)
        lockBinding(name, home)
      }
    }
  }
  if (isNamespaceLoaded(package)) change() else setHook(packageEvent(package, "onLoad"), change)
}

# Whether a call from this frame is the script's own, perhaps by way of lapply or its like.
is_scripts_own <- function(frame) {
  !isNamespace(top <- topenv(frame)) || getNamespaceName(top) %in% c("base", "purrr", "magrittr", "dplyr", "parallel")
}
