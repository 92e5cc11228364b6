# Text: pasting, formats, patterns and files.
gaps <- factor(c("x", NA, "long")); none <- character(); odd <- c(1.5, NA, Inf, -Inf, 0, 123456.789); mat <- matrix(c(1.5, 2, 1e4, -3), 2)
mixed <- data.frame(n = c(1 / 3, NA, 1e5), i = c(1L, NA, 100000L), s = c("a\"b", NA, "c,d"), f = gaps, l = c(TRUE, NA, FALSE))
phrases <- c("The cat", NA, "", "a.b_c 12", " É ß ", "abab")

## paste
paste("a", 1:3, c(0.1, 100000), gaps); paste0("x", none); paste(none); paste(none, collapse = "+"); paste(c("a", NA), NULL, c(TRUE, NA), sep = "_", collapse = "|")  # py: R.print(R.paste("a", range(1, 4), [0.1, 100000], gaps)); R.print(R.paste0("x", none)); R.print(R.paste(none)); R.print(R.paste(none, collapse="+")); R.print(R.paste(["a", None], None, [True, None], sep="_", collapse="|"))
paste(1 / 3, NaN, 1e15, 1e-20, 123456789012); paste(mat); paste(c(a = 1)); toString(1:4); file.path("a", c("b", "c")); file.path("a", none); paste(list(a = 1, b = "x"))  # py: R.print(R.paste(1/3, np.float64('nan'), 1e15, 1e-20, 123456789012)); R.print(R.paste(mat)); R.print(R.paste(pd.Series({'a': 1}))); R.print(R.toString(range(1, 5))); R.print(R.file_path("a", ["b", "c"])); R.print(R.file_path("a", none)); R.print(R.paste({'a': 1, 'b': "x"}))

## sprintf
sprintf("%d items", 3); sprintf("%s", odd); sprintf("%8.2f|%-10e|%+g|% f|%08.1f", odd, odd, odd, odd, odd); sprintf("%5d|%05d|%-4d|", c(1, NA), 2, -3)  # py: R.print(R.sprintf("%d items", 3)); R.print(R.sprintf("%s", odd)); R.print(R.sprintf("%8.2f|%-10e|%+g|% f|%08.1f", odd, odd, odd, odd, odd)); R.print(R.sprintf("%5d|%05d|%-4d|", [1, None], 2, -3))
sprintf("%*d", 5, 42); sprintf("%2$s %1$s %%", "a", "b"); sprintf("%.2s|%5s|%-5s|", 3.14159, "é", gaps); sprintf("%d", TRUE); sprintf("%x", 255); sprintf("%s", none)  # py: R.print(R.sprintf("%*d", 5, 42)); R.print(R.sprintf("%2$s %1$s %%", "a", "b")); R.print(R.sprintf("%.2s|%5s|%-5s|", 3.14159, "é", gaps)); R.print(R.sprintf("%d", True)); R.print(R.sprintf("%x", 255)); R.print(R.sprintf("%s", none))
sprintf(c(a = "%.1f"), 0.25); sprintf("%.3f", mat); sprintf("%G", 1e-10); sprintf("%.0f", c(0.5, 1.5, -0.2)); sprintf("%.2f", NaN); sprintf("%s", c(TRUE, NA))  # py: R.print(R.sprintf(pd.Series({'a': "%.1f"}), 0.25)); R.print(R.sprintf("%.3f", mat)); R.print(R.sprintf("%G", 1e-10)); R.print(R.sprintf("%.0f", [0.5, 1.5, -0.2])); R.print(R.sprintf("%.2f", np.float64('nan'))); R.print(R.sprintf("%s", [True, None]))

## sprintf-errors
fails(sprintf("%d", 1.5)); fails(sprintf("%d", "a")); fails(sprintf("%s %s", 1)); fails(sprintf("5%"))  # py: fails(lambda: R.sprintf("%d", 1.5)); fails(lambda: R.sprintf("%d", "a")); fails(lambda: R.sprintf("%s %s", 1)); fails(lambda: R.sprintf("5%"))

## format-arguments
format(odd); format(odd, nsmall = 3); format(odd, digits = 2); format(odd, trim = TRUE); format(odd, big.mark = ","); format(odd, scientific = TRUE); format(odd, width = 14)  # py: R.print(R.format(odd)); R.print(R.format(odd, nsmall=3)); R.print(R.format(odd, digits=2)); R.print(R.format(odd, trim=True)); R.print(R.format(odd, big_mark=",")); R.print(R.format(odd, scientific=True)); R.print(R.format(odd, width=14))

## format-of-each-type
format(c(a = 1, b = 22)); format(mat); format(c("a", NA, "cccc")); format(gaps); format(c(TRUE, NA), width = 6); format(NULL); format(none); format(1L, nsmall = 2)  # py: R.print(R.format(pd.Series({'a': 1, 'b': 22}))); R.print(R.format(mat)); R.print(R.format(["a", None, "cccc"])); R.print(R.format(gaps)); R.print(R.format([True, None], width=6)); R.print(R.format(None)); R.print(R.format(none)); R.print(R.format(np.int64(1), nsmall=2))
for (j in c("left", "right", "centre", "none")) print(format(c("a", "cccc"), width = 6, justify = j))  # py: for j in ["left", "right", "centre", "none"]: R.print(R.format(["a", "cccc"], width=6, justify=j))

## format-big-marks-and-notation
format(1e6, big.mark = ","); format(1e6, big.mark = ",", scientific = FALSE); format(c(1, 1234), big.mark = ",", width = 8); format(c(123456, 1234567), big.mark = ",", width = 8)  # py: R.print(R.format(1e6, big_mark=",")); R.print(R.format(1e6, big_mark=",", scientific=False)); R.print(R.format([1, 1234], big_mark=",", width=8)); R.print(R.format([123456, 1234567], big_mark=",", width=8))
format(1e-20, scientific = FALSE); format(100000, scientific = 2); format(123L, scientific = TRUE); format(2, nsmall = 2); format(1e-10, nsmall = 2); format(0.000012345, digits = 2, nsmall = 2)  # py: R.print(R.format(1e-20, scientific=False)); R.print(R.format(100000, scientific=2)); R.print(R.format(np.int64(123), scientific=True)); R.print(R.format(2, nsmall=2)); R.print(R.format(1e-10, nsmall=2)); R.print(R.format(0.000012345, digits=2, nsmall=2))

## format-trimmed-and-of-frames
format(c(1, 1234), big.mark = ",", trim = TRUE); format(c(1, 1234), trim = TRUE, width = 6); format(mixed, digits = 2); format(mixed)$s; format(mixed)$f; format(mixed, justify = "right")$f  # py: R.print(R.format([1, 1234], big_mark=",", trim=True)); R.print(R.format([1, 1234], trim=True, width=6)); R.print(R.format(mixed, digits=2)); R.print(R.format(mixed).s); R.print(R.format(mixed).f); R.print(R.format(mixed, justify="right").f)

## formatC
formatC(odd); formatC(odd, format = "f", digits = 2); formatC(odd, format = "e", digits = 1, width = 10); formatC(odd, digits = 3, flag = "-", width = 8); formatC(odd, digits = 8, format = "g")  # py: R.print(R.formatC(odd)); R.print(R.formatC(odd, format="f", digits=2)); R.print(R.formatC(odd, format="e", digits=1, width=10)); R.print(R.formatC(odd, digits=3, flag="-", width=8)); R.print(R.formatC(odd, digits=8, format="g"))
formatC(123456L); formatC(c(1.7, -1.7, 2.5), format = "d"); formatC(123456789, big.mark = ",", format = "d", width = 14); formatC("a", width = -5); formatC(5, width = 5, flag = "0")  # py: R.print(R.formatC(np.int64(123456))); R.print(R.formatC([1.7, -1.7, 2.5], format="d")); R.print(R.formatC(123456789, big_mark=",", format="d", width=14)); R.print(R.formatC("a", width=-5)); R.print(R.formatC(5, width=5, flag="0"))
formatC(c(a = 1), format = "f"); formatC(1L, digits = 3); formatC(1234.5, format = "f", big.mark = ",", digits = 1); formatC(mat, format = "f", digits = 0); formatC(1, flag = "+"); formatC(1.5, format = "e")  # py: R.print(R.formatC(pd.Series({'a': 1}), format="f")); R.print(R.formatC(np.int64(1), digits=3)); R.print(R.formatC(1234.5, format="f", big_mark=",", digits=1)); R.print(R.formatC(mat, format="f", digits=0)); R.print(R.formatC(1, flag="+")); R.print(R.formatC(1.5, format="e"))

## dates
d <- as.Date(c("2020-01-31", NA)); d; format(d); format(d, "%d/%m/%Y"); paste(d); as.Date("31/01/2020", format = "%d/%m/%Y"); as.Date(10, origin = "2020-01-01"); as.Date("2021-02-03")  # py: d = R.as_Date(["2020-01-31", None]); R.print(d); R.print(R.format(d)); R.print(R.format(d, "%d/%m/%Y")); R.print(R.paste(d)); R.print(R.as_Date("31/01/2020", format="%d/%m/%Y")); R.print(R.as_Date(10, origin="2020-01-01")); R.print(R.as_Date("2021-02-03"))

## nchar-and-case
nchar(phrases); nchar(phrases, "bytes"); nchar(phrases, "width"); nchar(c(a = 123)); nchar(none); fails(nchar(gaps)); toupper(phrases); tolower(c(a = "ÀB")); toupper(gaps)  # py: R.print(R.nchar(phrases)); R.print(R.nchar(phrases, "bytes")); R.print(R.nchar(phrases, "width")); R.print(R.nchar(pd.Series({'a': 123}))); R.print(R.nchar(none)); fails(lambda: R.nchar(gaps)); R.print(R.toupper(phrases)); R.print(R.tolower(pd.Series({'a': "ÀB"}))); R.print(R.toupper(gaps))

## substrings-and-trimws
substr(phrases, 2, 4); substr("abc", 0, c(2, 3)); substring("abcdef", 1:3, 3:5); substring(phrases, 3); trimws(phrases); trimws(" a ", "left"); trimws("..a.", whitespace = "\\.")  # py: R.print(R.substr(phrases, 2, 4)); R.print(R.substr("abc", 0, [2, 3])); R.print(R.substring("abcdef", range(1, 4), range(3, 6))); R.print(R.substring(phrases, 3)); R.print(R.trimws(phrases)); R.print(R.trimws(" a ", "left")); R.print(R.trimws("..a.", whitespace="\\."))

## strsplit
strsplit(phrases, " "); strsplit(c(a = "a.b"), ".", fixed = TRUE); strsplit("abc", ""); strsplit("a1b22c", "[0-9]+"); strsplit("abc", "^."); strsplit("ab", "x*")  # py: R.print(R.strsplit(phrases, " ")); R.print(R.strsplit(pd.Series({'a': "a.b"}), ".", fixed=True)); R.print(R.strsplit("abc", "")); R.print(R.strsplit("a1b22c", "[0-9]+")); R.print(R.strsplit("abc", "^.")); R.print(R.strsplit("ab", "x*"))

## prefixes-and-make-names
startsWith(phrases, "a"); endsWith("abc", c("c", "b")); make.names(c("a b", NA, "", "a b", "1x", "if")); make.names(c("a", "a"), unique = TRUE)  # py: R.print(R.startsWith(phrases, "a")); R.print(R.endsWith("abc", ["c", "b"])); R.print(R.make_names(["a b", None, "", "a b", "1x", "if"])); R.print(R.make_names(["a", "a"], unique=True))

## grep
grepl("a", phrases); grep("^a", phrases); grep("a", c(x = "a", y = "b"), value = TRUE); grep("a", phrases, invert = TRUE); grepl("THE", phrases, ignore.case = TRUE); grepl(".", phrases, fixed = TRUE); grep("z", phrases)  # py: R.print(R.grepl("a", phrases)); R.print(R.grep("^a", phrases)); R.print(R.grep("a", pd.Series({'x': "a", 'y': "b"}), value=True)); R.print(R.grep("a", phrases, invert=True)); R.print(R.grepl("THE", phrases, ignore_case=True)); R.print(R.grepl(".", phrases, fixed=True)); R.print(R.grep("z", phrases))

## pattern-syntax
for (p in c("[[:alpha:]]+", "[^[:alnum:] ]", "[[:punct:][:digit:]]", "[[:upper:]]", "[[:space:]]*$", "^\\s*", "b*", "", "a|ab", "(ab)+", "\\<cat\\>", "\\bc", "[\\w]", "[].]", "\\d{2}", "^a", "a.*?b", "\\.")) print(gsub(p, "<>", phrases))  # py: for p in ["[[:alpha:]]+", "[^[:alnum:] ]", "[[:punct:][:digit:]]", "[[:upper:]]", "[[:space:]]*$", r"^\s*", "b*", "", "a|ab", "(ab)+", r"\<cat\>", r"\bc", r"[\w]", "[].]", r"\d{2}", "^a", "a.*?b", r"\."]: R.print(R.gsub(p, "<>", phrases))

## replacements
sub("(a)(b)", "\\2\\1\\\\", phrases); sub("a", "b", c(x = "aa")); gsub("(^| )(\\w)", "\\1\\U\\2", "the cat", perl = TRUE); gsub("(?<=a)b", "", phrases, perl = TRUE); gsub(".", "\\1", "a.b", fixed = TRUE)  # py: R.print(R.sub("(a)(b)", "\\2\\1\\\\", phrases)); R.print(R.sub("a", "b", pd.Series({'x': "aa"}))); R.print(R.gsub("(^| )(\\w)", "\\1\\U\\2", "the cat", perl=True)); R.print(R.gsub("(?<=a)b", "", phrases, perl=True)); R.print(R.gsub(".", "\\1", "a.b", fixed=True))
sub("a", "\\0", "a"); sub("a", "\\0", "a", perl = TRUE); sub("a", "\\0", "a", fixed = TRUE); sprintf("%.2s|%.4s", "ééa", "ééa"); grep("a", phrases, invert = TRUE, value = TRUE)  # py: R.print(R.sub("a", "\\0", "a")); R.print(R.sub("a", "\\0", "a", perl=True)); R.print(R.sub("a", "\\0", "a", fixed=True)); R.print(R.sprintf("%.2s|%.4s", "ééa", "ééa")); R.print(R.grep("a", phrases, invert=True, value=True))

## bad-patterns
fails(grepl("(", "a")); fails(grepl("(?<=a)b", "a"))  # py: fails(lambda: R.grepl("(", "a")); fails(lambda: R.grepl("(?<=a)b", "a"))
# only R warns: TRE pattern compilation error

## files
write.csv(mixed); write.csv(mixed, row.names = FALSE, na = "", quote = FALSE); write.table(mixed); write.table(mixed, sep = ";", dec = ",", col.names = FALSE); write.csv(mat); write.csv(c(a = 1.5))  # py: write_csv(mixed); write_csv(mixed, row_names=False, na="", quote=False); write_table(mixed); write_table(mixed, sep=";", dec=",", col_names=False); write_csv(mat); write_csv(pd.Series({'a': 1.5}))
write.csv(mtcars)  # py: write_csv(data("mtcars"))
