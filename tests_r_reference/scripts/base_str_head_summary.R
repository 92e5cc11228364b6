# str, head, tail and summary of data.
gaps <- factor(c("x", NA, "long")); states <- state.name; many <- factor(state.name); mat <- matrix(1:22 / 7, 11); none <- numeric()
mixed <- data.frame(n = c(1.5, NA, 123456.789, 1:7), s = letters[1:10], f = factor(c(letters[1:8], "h", NA)), l = c(TRUE, NA), a_rather_long_name_for_it = 1:10, absent = NA_real_, tiny = c(1e-10, 1:9 * 100))
hitters <- ISLR::Hitters[1:60, ]; wide <- as.data.frame(state.x77)

## data
for (d in list(airquality, MASS::cement, esoph, iris, longley, mtcars, stackloss, swiss, ToothGrowth, warpbreaks)) { str(d); print(summary(d)); print(head(d)) }  # py: for d in map(R.data, "airquality cement esoph iris longley mtcars stackloss swiss ToothGrowth warpbreaks".split()): R.str(d); R.print(summary(d)); R.print(R.head(d))
d <- read.csv(text = "a,b,c\n1.5,NaN,1\nNA,2,\n,NA,3"); d  # py: import io; R.print(read_csv(io.StringIO("a,b,c\n1.5,NaN,1\nNA,2,\n,NA,3")))

## str-of-each-type
str(mixed); str(hitters); str(wide); str(states); str(many); str(gaps); str(mat); str(none); str(NULL); str(1:20); str(5); str("a"); str(c(TRUE, NA)); str(c(a = 1.0, b = 2)); str(c(a = "x", b = "y"))  # py: R.str(mixed); R.str(hitters); R.str(wide); R.str(states); R.str(many); R.str(gaps); R.str(mat); R.str(none); R.str(None); R.str(range(1, 21)); R.str(5); R.str("a"); R.str([True, None]); R.str(pd.Series({'a': 1.0, 'b': 2})); R.str(pd.Series({'a': "x", 'b': "y"}))

## str-of-numbers
str(c(123456.7, 1e-5, 1, 99999.5)); str(c(1e5, 1, 1e10)); str(c(0, 1e-20)); str(c(1.5, 1e10)); str(c(Inf, 1, 2, 3, 4, 5, 6)); str(NaN); str(head(mixed, 1)); str(head(mixed, 0))  # py: R.str([123456.7, 1e-5, 1, 99999.5]); R.str([1e5, 1, 1e10]); R.str([0, 1e-20]); R.str([1.5, 1e10]); R.str([np.inf, 1, 2, 3, 4, 5, 6]); R.str(np.float64('nan')); R.str(R.head(mixed, 1)); R.str(R.head(mixed, 0))

## str-of-lists-long-text-and-tables
str(list(a = 1, b = list(c = 1:3, dd = states, e = NULL), f = c(x = 1.0), g = mixed, h = mat)); str(list(1:2, "a"))  # py: R.str({'a': 1, 'b': {'c': range(1, 4), 'dd': states, 'e': None}, 'f': pd.Series({'x': 1.0}), 'g': mixed, 'h': mat}); R.str([range(1, 3), "a"])
str(strrep("a", 126)); str(strrep("a", 127)); str(strrep("a", 129))  # py: [R.str("a" * n) for n in (126, 127, 129)]
str(table(cyl = mtcars$cyl, am = mtcars$am)); str(as.matrix(wide))  # py: m = data("mtcars"); R.str(pd.crosstab(m.cyl, m.am)); R.str(wide.rename_axis(columns=""))

## dates
x <- as.Date(c("2020-01-01", NA, "2020-03-04", "2020-03-05", "2021-01-01", "2020-01-02")); str(x); str(list(a = x)); summary(x)  # py: x = R.as_Date(["2020-01-01", None, "2020-03-04", "2020-03-05", "2021-01-01", "2020-01-02"]); R.str(x); R.str({'a': x}); R.print(R.summary(x))
d <- data.frame(x = x); str(d); summary(d); d  # py: d = pd.DataFrame({"x": x}); R.str(d); R.print(summary(d)); R.print(d)

## head-and-tail
head(states); tail(states, 2); head(states, -48); tail(states, -48); head(many, 2); tail(mat, 4); head(mat, 2); tail(mat, 2, keepnums = FALSE); tail(mixed, 2); head(c(a = 1.0, b = 2), 1); head(none); head(NULL)  # py: R.print(R.head(states)); R.print(R.tail(states, 2)); R.print(R.head(states, -48)); R.print(R.tail(states, -48)); R.print(R.head(many, 2)); R.print(R.tail(mat, 4)); R.print(R.head(mat, 2)); R.print(R.tail(mat, 2, keepnums=False)); R.print(R.tail(mixed, 2)); R.print(R.head(pd.Series({'a': 1.0, 'b': 2}), 1)); R.print(R.head(none)); R.print(R.head(None))

## head-and-tail-of-lists-and-results
head(list(a = 1, b = 2), 1); tail(list(1:2, 3), 1); head(mixed$n, 3); tail(wide, 2)  # py: R.print(R.head({'a': 1, 'b': 2}, 1)); R.print(R.tail([range(1, 3), 3], 1)); R.print(R.head(mixed.n, 3)); R.print(R.tail(wide, 2))
f <- lm(Murder ~ Income + Frost, wide); head(fitted(f), 3); tail(anova(f), 2); head(confint(f), 2); tail(coef(f), 1)  # py: f = lm('Murder ~ Income + Frost', wide); R.print(R.head(fitted(f), 3)); R.print(R.tail(anova(f), 2)); R.print(R.head(confint(f), 2)); R.print(R.tail(coef(f), 1))
head(table(cyl = mtcars$cyl), 2)  # py: R.print(R.head(data("mtcars").cyl.value_counts().sort_index(), 2))

## summary-of-frames
summary(mixed); summary(hitters); summary(wide); summary(wide, digits = 2); summary(mixed, maxsum = 3); summary(mat); summary(head(mixed, 0))  # py: R.print(R.summary(mixed)); R.print(R.summary(hitters)); R.print(R.summary(wide)); R.print(R.summary(wide, digits=2)); R.print(R.summary(mixed, maxsum=3)); R.print(R.summary(mat)); R.print(R.summary(R.head(mixed, 0)))

## summary-of-vectors
summary(mixed$n); summary(mixed$s); summary(mixed$f); summary(mixed$l); summary(mixed$absent); summary(mixed$tiny); summary(many, maxsum = 4); summary(none); summary(NULL); summary(c(1, Inf))  # py: R.print(R.summary(mixed.n)); R.print(R.summary(mixed.s)); R.print(R.summary(mixed.f)); R.print(R.summary(mixed.l)); R.print(R.summary(mixed.absent)); R.print(R.summary(mixed.tiny)); R.print(R.summary(many, maxsum=4)); R.print(R.summary(none)); R.print(R.summary(None)); R.print(R.summary([1, np.inf]))

## summary-digits-and-parts
summary(wide$Area); summary(wide$Area, digits = 2); print(summary(wide$Illiteracy), digits = 2); summary(c(0.00001234, 5.4321, 1234.5678)); print(summary(c(0.00001234, 5.4321, 1234.5678)), digits = 7)  # py: R.print(R.summary(wide.Area)); R.print(R.summary(wide.Area, digits=2)); R.print(R.summary(wide.Illiteracy), digits=2); R.print(R.summary([0.00001234, 5.4321, 1234.5678])); R.print(R.summary([0.00001234, 5.4321, 1234.5678]), digits=7)
summary(wide$Murder)[["Mean"]]  # py: R.print(summary(wide.Murder)["Mean"])
