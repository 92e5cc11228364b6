# R's print of plain values, and cat.
states <- factor(state.name); forty <- ordered(1:40); gaps <- factor(c("x", NA, "long")); long <- factor(c(strrep("a", 50), strrep("b", 50)))
mixed <- data.frame(n = c(1.5, NA, -1e3), i = c(1L, NA, 100000L), s = c("a\"b", NA, "ccc"), f = gaps, l = c(TRUE, NA, FALSE))
mat <- matrix(c(1.5, 2, 1e6, -3, 0.001, 7), 2); text <- matrix(c("a", NA, "ccccccc", "d"), 2); motors <- mtcars; flowers <- iris

## vectors
NULL; 100000; 100000L; 0.1 + 0.2; TRUE; "a"; c(1, NA, Inf); c(TRUE, NA); c("a", NA, "b\n"); 1:30; c(a = 1.5, bb = 2); c(a = "x", b = NA)  # py: R.print(None); R.print(100000); R.print(np.int64(100000)); R.print(0.1+0.2); R.print(True); R.print("a"); R.print([1, None, np.inf]); R.print([True, None]); R.print(["a", None, "b\n"]); R.print(range(1, 31)); R.print(pd.Series({'a': 1.5, 'bb': 2})); R.print(pd.Series({'a': "x", 'b': None}))

## unquoted-empty-and-date-vectors
print(c("a", NA, "bbb"), quote = FALSE); noquote(c("a", "bbb")); print(c(3.14159, 100.5), digits = 3)  # py: R.print(["a", None, "bbb"], quote=False); R.print(R.noquote(["a", "bbb"])); R.print([3.14159, 100.5], digits=3)
numeric(); integer(); character(); logical(); c(NaN, 1)  # py: [R.print(np.array([], kind)) for kind in (float, int, str, bool)]; R.print(np.array([np.nan, 1]))
as.Date(c("2020-01-01", NA))  # py: R.print(pd.to_datetime(["2020-01-01", None]))

## stop-and-stopifnot
fails(stop("no")); fails(stopifnot(TRUE, c(TRUE, NA))); fails(stopifnot(TRUE))  # py: fails(lambda: R.stop("no")); fails(lambda: R.stopifnot(True, [True, None])); fails(lambda: R.stopifnot(True))

## factors
states; forty; gaps; long; flowers$Species  # py: R.print(states); R.print(forty); R.print(gaps); R.print(long); R.print(flowers.Species)
gaps[0]; forty[0]  # py: R.print(gaps[:0]); R.print(forty[:0])
for (w in 20:40) { options(width = w); print(states[1]) }  # py: for w in range(20, 41): options(width=w); R.print(states[:1])

## matrices
mat; text; print(text, quote = FALSE); print(mat, digits = 2)  # py: R.print(mat); R.print(text); R.print(text, quote=False); R.print(mat, digits=2)
mat[0, ]; mat[, 0]; mat[0, 0]  # py: R.print(mat[:0]); R.print(mat[:, :0]); R.print(mat[:0, :0])
cor(motors)  # py: R.print(motors.corr().rename_axis(columns=""))

## tables
table(cyl = motors$cyl)  # py: R.print(motors.cyl.value_counts().sort_index())
table(cyl = motors$cyl, hp = motors$hp)  # py: R.print(pd.crosstab(motors.cyl, motors.hp))
prop.table(table(transmission = motors$am == 1, vs = motors$vs))  # py: R.print(pd.crosstab((motors.am == 1).rename("transmission"), motors.vs, normalize=True))

## frames
mixed; print(mixed, row.names = FALSE); print(motors, digits = 2)  # py: R.print(mixed); R.print(mixed, row_names=False); R.print(motors, digits=2)
flowers[0, ]; flowers[, 0]; flowers[c(3, 120), ]  # py: R.print(flowers[:0]); R.print(flowers.iloc[:, :0]); R.print(flowers.iloc[[2, 119]])

## lists
list(a = 1, b = list(c = NULL, d = list(1:2, "x")), `a b` = gaps, e = mat)  # py: R.print({'a': 1, 'b': {'c': None, 'd': [range(1, 3), "x"]}, 'a b': gaps, 'e': mat})

## fits-and-summaries-with-digits
f <- lm(mpg ~ wt + hp, motors); g <- glm(carb ~ wt, quasipoisson, motors)  # py: f = lm('mpg ~ wt + hp', motors); g = glm('carb ~ wt', quasipoisson, motors)
print(f, digits = 2); print(summary(f), digits = 3); print(summary(f), digits = 7, signif.stars = FALSE); print(anova(f), digits = 3)  # py: R.print(f, digits=2); R.print(summary(f), digits=3); R.print(summary(f), digits=7, signif_stars=False); R.print(anova(f), digits=3)
print(g, digits = 2); print(summary(g), digits = 2); print(summary(g), digits = 6); print(logLik(f), digits = 3); print(coef(f), digits = 3)  # py: R.print(g, digits=2); R.print(summary(g), digits=2); R.print(summary(g), digits=6); R.print(logLik(f), digits=3); R.print(coef(f), digits=3)

## intervals-tables-and-criteria
f <- lm(mpg ~ wt + hp, motors); g <- glm(carb ~ wt, quasipoisson, motors)  # py: f = lm('mpg ~ wt + hp', motors); g = glm('carb ~ wt', quasipoisson, motors)
print(confint(f), digits = 3); print(drop1(f), digits = 3); extractAIC(f); formula(f); f; AIC(f)  # py: R.print(confint(f), digits=3); R.print(drop1(f), digits=3); R.print(extractAIC(f)); R.print(formula(f)); R.print(f); R.print(AIC(f))

## cat-separators
cat("a", 1, 0.123456789, 100000, 100000L, c(TRUE, NA), NULL, c(1.5, 10), gaps, "\n"); cat("a\n", "b\n"); cat("", "a", "", "\n")  # py: R.cat("a", 1, 0.123456789, 100000, np.int64(100000), [True, None], None, [1.5, 10], gaps, "\n"); R.cat("a\n", "b\n"); R.cat("", "a", "", "\n")
cat("a", "b", sep = "\n"); cat("|\n"); cat(1:4, sep = c(",", "\n")); cat("|\n"); cat("a", "b", sep = ",\n"); cat("|\n"); cat(NULL, sep = "\n"); cat("|\n")  # py: R.cat("a", "b", sep="\n"); R.cat("|\n"); R.cat(range(1, 5), sep=[",", "\n"]); R.cat("|\n"); R.cat("a", "b", sep=",\n"); R.cat("|\n"); R.cat(None, sep="\n"); R.cat("|\n")
cat("a", character(), "b", "\n"); cat(character(), "b", "\n"); cat("a", character()); cat("|\n")  # py: none = np.array([], str); R.cat("a", none, "b", "\n"); R.cat(none, "b", "\n"); R.cat("a", none); R.cat("|\n")

## cat-fill
cat(1:40, fill = TRUE); cat(1:20, fill = 20); cat("a\n", fill = TRUE); cat(1:12, sep = ", ", fill = 15); cat(fill = TRUE); cat("aaaa", "bbbbb", "c", fill = 10)  # py: R.cat(range(1, 41), fill=True); R.cat(range(1, 21), fill=20); R.cat("a\n", fill=True); R.cat(range(1, 13), sep=", ", fill=15); R.cat(fill=True); R.cat("aaaa", "bbbbb", "c", fill=10)

## writeLines-and-message
writeLines(c("a", NA)); writeLines("b", sep = "|\n"); message("unseen")  # py: R.writeLines(["a", None]); R.writeLines("b", sep="|\n"); R.message("unseen")
