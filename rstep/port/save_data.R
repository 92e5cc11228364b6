# Saves a package's data set, and prints that package and the classes. No package is attached.
name <- Sys.getenv("RSTEP_NAME")
for (package in strsplit(Sys.getenv("RSTEP_PACKAGES"), " ")[[1]]) {
  if (!nzchar(system.file(package = package))) next
  items <- data(package = package)$results[, "Item"]
  # An item reads "name (file)" where a file holds several.
  item <- items[sub(" .*", "", items) == name]
  if (length(item)) {
    place <- new.env()
    data(list = gsub(".*[(]|[)]", "", item[1]), package = package, envir = place)
    saveRDS(place[[name]], Sys.getenv("RSTEP_FILE"))
    cat(package, class(place[[name]]))
    break
  }
}
