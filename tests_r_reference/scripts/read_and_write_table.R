# read.table and its relatives, and what R's writers write.
described <- function(d) {
  columns <- vapply(seq_along(d), function(j) {
    x <- d[[j]]
    values <- ifelse(is.na(x), "<NA>", encodeString(as.character(x)))
    paste0("[", names(d)[j], "] ", class(x)[1], "(", paste(levels(x), collapse = "|"), ") ", paste(values, collapse = "|"))
  }, "")
  structure(c(paste("rows", paste(rownames(d), collapse = "|")), columns), class = "lines")
}
print.lines <- function(x, ...) writeLines(unclass(x))

set.seed(12)
words <- c("a b", "it's", "the \"big\", old one", "x;y", "1,5", "#5", "l1\nl2", " lead", "tab\there", "é", "'", "\"", "C:\\x")
random_frame <- function(n) {
  holed <- function(x) replace(x, sample(n, 1), NA)
  d <- data.frame(x = holed(round(rnorm(n), 2) + 0.005), k = holed(sample(-9:9, n)), ok = holed(runif(n) > 0.5),
                  note = holed(sample(words, n)), other = c("z", sample(words, n - 1)))
  if (runif(1) < 0.3) rownames(d) <- paste("row", letters[1:n])
  d[sample(5, sample(2:5, 1))]
}
frames <- lapply(sample(3:8, 40, TRUE), random_frame)
written <- function(writer, ...) vapply(frames, function(d) paste(capture.output(writer(d, ...)), collapse = "\n"), "")
by_table <- written(write.table)
by_tabs <- written(write.table, sep = "\t")
by_commas <- written(write.table, sep = ",")
by_csv <- written(write.csv)
by_csv2 <- written(write.csv2)

## white_space
# py: from tests_r_reference.harness.data_files import described
described(read.table(text = "a O'Brien 1\nb it's 2"))
described(read.table(text = "'a b' 1\n\"c d\" 2"))
described(read.table(text = "# first\n a  b#x\nc\td # y\n\n\"#\" e"))
described(read.table(text = "a\\tb 1\n\"a\\tb\" 2\n\"a\\\\b\" 3\n\"a\\\"b\" 4"))
described(read.table(text = "a b#x\nc d", comment.char = ""))
described(read.table(text = "\"\" 1\nb NA"))

## header
# py: from tests_r_reference.harness.data_files import described
described(read.table(text = "x y\n1 2 3\n4 5 6"))
described(read.table(text = "x y\n1 2\n4 5"))
described(read.table(text = "x y\n1 2\n4 5", header = TRUE))
described(read.table(text = "1 2\n3 4", col.names = c("a b", "c")))
described(read.table(text = "x y\n3 4", header = TRUE, col.names = c("a", "b")))
described(read.table(text = "a 1\nb 2", row.names = c("p", "q")))

## fill
# py: from tests_r_reference.harness.data_files import described
described(read.table(text = "a 2 b\nc", fill = TRUE))
described(read.table(text = "1 2\n3 4", col.names = c("a", "b", "c"), fill = TRUE))
described(read.table(text = "1 2\n\n3 4", blank.lines.skip = FALSE))
described(read.table(text = "1 2 3\n1 2", colClasses = c("character", "numeric"), fill = TRUE))

## separators
# py: from tests_r_reference.harness.data_files import described
described(read.table(text = "a, \"b,c\" ,d", sep = ","))
described(read.table(text = "a,b #c\n#d\ne,f", sep = ","))
described(read.table(text = "1,5 2\n2,5 3", dec = ","))
described(read.table(text = "a  b\nc d e", sep = " "))
described(read.table(text = "a x\nb y", as.is = 1))
described(read.table(text = "a 1\nb 2", as.is = FALSE))

## relatives
# py: from tests_r_reference.harness.data_files import described
described(read.csv2(text = "a;b\n1,5;x y\n2;\"p;q\""))
described(read.delim(text = "a\tb c\n1.5\tx, y\n2\t"))
num(unclass(read.table(text = "2020-01-02 1", colClasses = c("Date", "numeric"))$V1))  # py: num(lm("V1 ~ 1", read_table(text="2020-01-02 1", colClasses=["Date", "numeric"])).y)

## errors
fails(read.table(text = "1 2\n3"))
fails(read.table(text = "x y\n1 2 3\n4 5 6", header = FALSE))
fails(read.table(text = "x y\n1 2 3\n1 5 6"))

## written_by_table
# py: from tests_r_reference.harness.data_files import described
for (d in frames) print(described(d))  # py: for text in by_table: print(described(read_table(text=text)))

## written_by_tabs
# py: from tests_r_reference.harness.data_files import described
for (d in frames) print(described(d))  # py: for text in by_tabs: print(described(read_delim(text=text)))

## written_by_commas
# py: from tests_r_reference.harness.data_files import described
for (d in frames) print(described(d))  # py: for text in by_commas: print(described(read_csv(text=text)))

## written_by_csv
# py: from tests_r_reference.harness.data_files import described
for (d in frames) print(described(d))  # py: for text in by_csv: print(described(read_csv(text=text, row_names=1)))

## written_by_csv2
# py: from tests_r_reference.harness.data_files import described
for (d in frames) print(described(d))  # py: for text in by_csv2: print(described(read_csv2(text=text, row_names=1)))
