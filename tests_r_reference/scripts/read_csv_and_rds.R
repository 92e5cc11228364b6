# Files as R reads them. Those in files/ are written by tools/write_files.R.
library(leaps)
kept <- function(name) file.path("files", name)
described <- function(d) {
  columns <- vapply(seq_along(d), function(j) {
    x <- d[[j]]
    values <- ifelse(is.na(x), "<NA>", encodeString(as.character(x)))
    paste0("[", names(d)[j], "] ", class(x)[1], "(", paste(levels(x), collapse = "|"), ") ", paste(values, collapse = "|"))
  }, "")
  structure(c(paste("rows", paste(rownames(d), collapse = "|")), columns), class = "lines")
}
print.lines <- function(x, ...) writeLines(unclass(x))

## csv_names
# py: from tests_r_reference.harness.data_files import described, kept
described(read.csv(text = "Life Exp,1st,a-b,_x,.5,if,TRUE,é,%,a.b,a b,..1,...,NA\n1,1,1,1,1,1,1,1,1,1,1,1,1,1\n"))
described(read.csv(text = "a,a,a.1,a,b b,b b,b.b\n1,2,3,4,5,6,7\n"))
described(read.csv(text = "a,a,b\n1,2,3\n", check.names = FALSE))
described(read.csv(text = "Unnamed: 0,x\n1,2\n"))
described(read.csv(text = "\"\",\"x\"\n\"1\",2\n\"2\",3\n"))
described(read.csv(text = " a , b,\" c \"\n1,2,3\n"))
described(read.csv(text = " a , b,\" c \"\n1,2,3\n", check.names = FALSE))
described(read.csv(text = "1,2\n3,4\n"))
described(read.csv(text = "1,x\n2,y\n", header = FALSE))
described(read.csv(text = "1,,x\n2,,y\n", header = FALSE))
described(read.csv(text = "a,b\n"))

## csv_row_names
# py: from tests_r_reference.harness.data_files import described, kept
described(read.csv(text = "x,y\nr1,1,2\nr2,3,4\n"))
described(read.csv(text = "x,y\n1,1,2\n5,3,4\n"))
described(read.csv(text = "id,x\n001,1\n010,2\n", row.names = 1))
described(read.csv(text = "id,x\n1.50,1\n2.0,2\n", row.names = "id"))
described(read.csv(text = "x,y\nr1,a,2\nr2,b,4\n", row.names = 1))
described(read.csv(text = "\"\",\"x\"\n\"3\",2\n\"7\",3\n", row.names = 1))

## csv_types
# py: from tests_r_reference.harness.data_files import described, kept
described(read.csv(text = "a,b,c,d,e,f\nT,true,True,TRUE,T,tRUE\nF,false,False,NA,true,F\n"))
described(read.csv(text = "a,b\nT,F\n1,M\n"))
described(read.csv(text = "a,b,c,d,e\n0x1A,1e3,1d2,1L,1e\n0xff,1E-2,1D-1,2L,2e+\n"))
described(read.csv(text = "a,b,c,d\n2147483647,2147483648,-2147483648,12345678901234567890\n1,1,1,1\n"))
described(read.csv(text = "a,b,c\n+1,1.,007\n-2,.5,010\n"))
described(read.csv(text = "a,b\n\"1\",\"NA\"\n\"2\",\"x\"\n"))
described(read.csv(text = "a\n0.1234567890123456789\n1e-320\n1e400\n"))
described(read.csv(text = "a,b\n2024-01-02,10:30\n2024-01-03,11:00\n"))
described(read.csv(text = "a\n١\n٢\n"))
described(read.csv(text = "a,b\nb,1\nB,2\na,3\n,4\nNA,5\n", stringsAsFactors = TRUE))
described(read.csv(text = "a,b,c,d,e,f\n1,007,2,true,5,x\n2,010,1,False,6,y\n", colClasses = c("numeric", "character", "factor", "logical", "integer", "NULL")))
described(read.csv(text = "a,b\n1,T\n2,F\n", colClasses = "character"))
described(read.csv(text = "day,n\n10.01.2024,1\n11.01.2024,2\n"))
described(read.csv(text = "a,b,c\nInf,1,inf\n-Inf,NA,infinity\n"))

## csv_missing
# py: from tests_r_reference.harness.data_files import described, kept
described(read.csv(text = "a,b\nNA,1\nNA,2\n"))
described(read.csv(text = "a\nNone\nnull\nN/A\nNA\nnan\n"))
described(read.csv(text = "a,b,c\n1,2,x\n3\n4,5\n"))
described(read.csv(text = "a,b\n-99,NA\n1,x\n-99.0,y\n", na.strings = "-99"))
described(read.csv(text = "a,b\n1,\n2,x\n", na.strings = ""))
described(read.csv(text = "a\n1\n\n3\n"))
described(read.csv(text = "a\n\"x\"\n\"\"\n\"y\"\n"))

## csv_layout
# py: from tests_r_reference.harness.data_files import described, kept
described(read.csv(text = "a,b\n\"x \"\"q\"\" y\",1\n\"l1\nl2\",2\n\"a,b\",3\n"))
described(read.csv(text = "a,b\nit's,1\n#x,2\n"))
described(read.csv(text = "a,b\nx\\ty,1\n\"p\\\",2\n"))
described(read.csv(text = "a;b\n1,5;x\n2,5e1;y\n", sep = ";", dec = ","))
described(read.csv(text = "a  b\n1   x\n 2 y\n", sep = ""))
described(read.csv(text = "a\n1\n2\nx\n", nrows = 2))
described(read.csv(text = "a\n1\n2\n", nrows = -1))
described(read.csv(text = "ti\"tle\n\na,b\n1,2\n", skip = 2))
described(read.csv(text = "\"title\na,b\n1,2\n", skip = 1))
described(read.csv(text = "a,b\n\"x\",1\n", quote = ""))
described(read.csv(text = "a, \"b\"\n1, \"x,z\"\n2, y \n", strip.white = TRUE))

## csv_errors
fails(read.csv(text = "id,x\nNA,1\nb,2\n", row.names = "id"))
fails(read.csv(text = "id,x\na,1\na,2\n", row.names = 1))
fails(read.csv(text = "a\n1.5\n", colClasses = "integer"))
fails(read.csv(text = "a\nyes\n", colClasses = "logical"))

## csv_fit
d <- read.csv(text = "Life Exp,drug,ok,seen\n70.1,None,True,T\n72.5,b,False,F\n69,None,False,T\n75.2,A,True,F\n,b,True,T\n71,A,False,T\n73.3,b,True,NA\n74,b,True,T\n68,None,True,F\n")
summary(lm(Life.Exp ~ ., d))
residuals(lm(Life.Exp ~ drug, na.omit(d)))

## rds_frames
# py: from tests_r_reference.harness.data_files import described, kept
d <- readRDS(kept("trial-gzip.rds"))  # py: d = read_rds(kept("trial-gzip.rds"))
described(d)
d <- readRDS(kept("some-rows.rds"))  # py: d = read_rds(kept("some-rows.rds"))
described(d)
d <- readRDS(kept("no-rows.rds"))  # py: d = read_rds(kept("no-rows.rds"))
described(d)
d <- readRDS(kept("named-rows.rds"))  # py: d = read_rds(kept("named-rows.rds"))
described(d)

## rds_fit
# py: from tests_r_reference.harness.data_files import described, kept
d <- readRDS(kept("trial-tibble.rds"))  # py: d = read_rds(kept("trial-tibble.rds"))
fit <- lm(y ~ . - id, d)
summary(fit)
residuals(fit)
d <- readRDS(kept("trial-xz.rds"))  # py: d = read_rds(kept("trial-xz.rds"))
fitted(lm(y ~ dose, na.omit(d)))
d <- readRDS(kept("some-rows.rds"))  # py: d = read_rds(kept("some-rows.rds"))
residuals(lm(y ~ dose, d))

## rds_attributes
# py: from tests_r_reference.harness.data_files import described, kept
d <- readRDS(kept("dressed.rds"))  # py: d = read_rds(kept("dressed.rds"))
coef(lm(y ~ sum + own + helmert, d))
coef(lm(y ~ scaled + pair + sorted + kept + wait, d))
coef(lm(y ~ unknown + latin, d))
coef(lm(y ~ factor(spelled) + factor(counted), d))
coef(lm(y ~ sum, d, contrasts = list(sum = "contr.helmert")))
coef(lm(y ~ factor(sum), d))
coef(lm(y ~ relevel(sum, "a"), d))
coef(lm(d$y ~ d$own))
coef(lm(y ~ sum, d, subset = sum != "a"))
complete <- na.omit(d)
fit <- lm(y ~ own + pair, complete)
fit
predict(lm(y ~ pair, d), d)

## rdata_workspace
# py: from tests_r_reference.harness.data_files import described, kept
load(kept("workspace.RData"))  # py: saved = load(kept("workspace.RData")); x, y = saved["x"], saved["y"]
# warns: left out ‘fit’
coef(regsubsets(x, y), 2)
residuals(lm(y ~ x))
