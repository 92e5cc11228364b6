# Saves each data set that has one of the names, with a note of its package, name and classes. No package is attached.
wanted <- readLines("names")
count <- 0
for (package in readLines("packages")) {
  if (!nzchar(system.file(package = package))) next
  items <- data(package = package)$results[, "Item"]
  # An item reads "name (file)" where a file holds several.
  names <- sub(" .*", "", items)
  for (name in intersect(names, wanted)) try({
    place <- new.env()
    data(list = gsub(".*[(]|[)]", "", items[match(name, names)]), package = package, envir = place)
    count <- count + 1
    saveRDS(place[[name]], paste0(count, ".rds"))
    writeLines(c(package, name, class(place[[name]])), paste0(count, ".txt"))
  })
}
