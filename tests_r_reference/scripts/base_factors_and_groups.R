# Factors, tables, ordering, the apply family and merging.
mt <- mtcars[c("mpg", "cyl", "wt", "am", "gear")]; air <- airquality[c(1:8, 40:45), c(1, 2, 5)]; few <- head(mt, 4); flowers <- iris[c(1, 2, 51, 52), c(1, 5)]; plain <- data.frame(a = c(1, 2, 4), b = c(2, NA, 9))
v <- c(3, 1, NA, 4, 1, 5.5); none <- numeric(); w <- c("b", "A", "a", NA, "b", "Z"); m <- matrix(c(1, 4, 2, 8, 5, 7), 3); f <- factor(c("lo", "hi", "lo", NA, "hi", "lo"), c("lo", "mid", "hi"))
set.seed(1); left <- data.frame(k = sample(c(1:6, NA), 45, TRUE), j = sample(c(2, 10), 45, TRUE), a = 1:45); right <- data.frame(k = sample(c(3:9, NA), 14, TRUE), j = sample(c(2, 10), 14, TRUE), b = 1:14)
one <- data.frame(id = factor(c("z", "b", "c"), c("z", "c", "b")), a = 1:3); two <- data.frame(key = c("c", "z", "a"), a = c(TRUE, FALSE, NA), id = 1:3)

## factor-and-levels
factor(w); factor(v, c(4, 1), c("x", "y")); factor(f); as.factor(f); ordered(v); factor(none); levels(f); levels(v); nlevels(f); nlevels(v); factor(c(TRUE, FALSE)); factor(colMeans(few)); factor(w, exclude = c("b", NA))  # py: R.print(R.factor(w)); R.print(R.factor(v, [4, 1], ["x", "y"])); R.print(R.factor(f)); R.print(R.as_factor(f)); R.print(R.ordered(v)); R.print(R.factor(none)); R.print(R.levels(f)); R.print(R.levels(v)); R.print(R.nlevels(f)); R.print(R.nlevels(v)); R.print(R.factor([True, False])); R.print(R.factor(R.colMeans(few))); R.print(R.factor(w, exclude=["b", None]))

## relevel-cut-and-interaction
relevel(f, "hi"); relevel(f, 2); droplevels(f); levels(droplevels(flowers)$Species); cut(v, 2); cut(v, c(1, 3, 6), include.lowest = TRUE); cut(v, c(0, 3, 6), FALSE); gl(2, 2, 6, c("a", "b")); interaction(f, v, drop = TRUE); fails(relevel(v, 1))  # py: R.print(R.relevel(f, "hi")); R.print(R.relevel(f, 2)); R.print(R.droplevels(f)); R.print(R.levels(R.droplevels(flowers).Species)); R.print(R.cut(v, 2)); R.print(R.cut(v, [1, 3, 6], include_lowest=True)); R.print(R.cut(v, [0, 3, 6], False)); R.print(R.gl(2, 2, 6, ["a", "b"])); R.print(R.interaction(f, v, drop=True)); fails(lambda: R.relevel(v, 1))

## contrasts-and-new-levels
contrasts(f); contrasts(ordered(v)); contrasts(gl(3, 1)); contrasts(factor(c(0, 1)))  # py: R.print(R.contrasts(f)); R.print(R.contrasts(R.ordered(v))); R.print(R.contrasts(R.gl(3, 1))); R.print(R.contrasts(R.factor([0, 1])))
levels(f) <- c("a", "b", "a"); f; levels(f) <- list(B = "b", A = "a"); f  # py: f = R.set_levels(f, ["a", "b", "a"]); R.print(f); R.print(R.set_levels(f, {"B": "b", "A": "a"}))
mt$cyl <- factor(mt$cyl); contrasts(mt$cyl) <- contr.sum(3); contrasts(mt$cyl); coef(lm(mpg ~ cyl, mt))  # py: mt["cyl"] = R.set_contrasts(R.factor(mt.cyl), contr_sum(3)); R.print(R.contrasts(mt.cyl)); R.print(coef(lm("mpg ~ cyl", mt)))

## table
table(f = f); table(w = w, useNA = "ifany"); table(mt$cyl, useNA = "always"); table(mt$cyl, mt$am); table(flowers); table(f, v, dnn = c("a", "b"), useNA = "ifany"); table(none = none); sort(table(mt$gear), TRUE)  # py: R.print(R.table(f=f)); R.print(R.table(w=w, useNA="ifany")); R.print(R.table(mt.cyl, useNA="always")); R.print(R.table(mt.cyl, mt.am)); R.print(R.table(flowers)); R.print(R.table(f, v, dnn=["a", "b"], useNA="ifany")); R.print(R.table(none=none)); R.print(R.sort(R.table(mt.gear), True))

## margins-and-proportions
x <- table(cyl = mt$cyl, am = mt$am); prop.table(x); prop.table(x, 2); margin.table(x, 1); margin.table(x); addmargins(x); addmargins(x, 1); addmargins(table(mt$am)); prop.table(table(mt$am)); prop.table(m, 1); rowSums(x); apply(x, 1, sum)  # py: x = R.table(cyl=mt.cyl, am=mt.am); R.print(R.prop_table(x)); R.print(R.prop_table(x, 2)); R.print(R.margin_table(x, 1)); R.print(R.margin_table(x)); R.print(R.addmargins(x)); R.print(R.addmargins(x, 1)); R.print(R.addmargins(R.table(mt.am))); R.print(R.prop_table(R.table(mt.am))); R.print(R.prop_table(m, 1)); R.print(R.rowSums(x)); R.print(R.apply(x, 1, R.sum))

## xtabs
xtabs(~ cyl + am, mt); xtabs(mpg ~ gear, mt); xtabs(Ozone ~ Month, air); xtabs(Ozone ~ Month, air, na.rm = TRUE)  # py: R.print(R.xtabs('~ cyl + am', mt)); R.print(R.xtabs('mpg ~ gear', mt)); R.print(R.xtabs('Ozone ~ Month', air)); R.print(R.xtabs('Ozone ~ Month', air, na_rm=True))

## tapply-split-and-ave
tapply(mt$mpg, mt$cyl, mean); tapply(v, f, sum, na.rm = TRUE); tapply(mt$mpg, list(mt$cyl, mt$gear), max); tapply(mt$mpg, mt$am, range); tapply(mt$mpg, list(am = mt$am), median); tapply(v, f, sum, default = 0)  # py: R.print(R.tapply(mt.mpg, mt.cyl, R.mean)); R.print(R.tapply(v, f, R.sum, na_rm=True)); R.print(R.tapply(mt.mpg, [mt.cyl, mt.gear], R.max)); R.print(R.tapply(mt.mpg, mt.am, R.range)); R.print(R.tapply(mt.mpg, {'am': mt.am}, R.median)); R.print(R.tapply(v, f, R.sum, default=0))
split(v, f); split(few, few$cyl); split(colMeans(few), c(1, 2, 1, 2, 1)); ave(v, f); ave(mt$mpg, mt$am, mt$cyl, FUN = rank)  # py: R.print(R.split(v, f)); R.print(R.split(few, few.cyl)); R.print(R.split(R.colMeans(few), [1, 2, 1, 2, 1])); R.print(R.ave(v, f)); R.print(R.ave(mt.mpg, mt.am, mt.cyl, FUN=R.rank))

## aggregate
aggregate(mpg ~ cyl + am, mt, mean); aggregate(cbind(mpg, wt) ~ gear, data = mt, FUN = median); aggregate(. ~ Month, air, mean); aggregate(mpg ~ am, mt, quantile); aggregate(mpg ~ 1, mt, mean)  # py: R.print(R.aggregate('mpg ~ cyl + am', mt, R.mean)); R.print(R.aggregate('cbind(mpg, wt) ~ gear', data=mt, FUN=R.median)); R.print(R.aggregate('. ~ Month', air, R.mean)); R.print(R.aggregate('mpg ~ am', mt, R.quantile)); R.print(R.aggregate('mpg ~ 1', mt, R.mean))
aggregate(v, list(f), sum, na.rm = TRUE); aggregate(air, by = list(m = air$Month), FUN = max)  # py: R.print(R.aggregate(v, [f], R.sum, na_rm=True)); R.print(R.aggregate(air, by={'m': air.Month}, FUN=R.max))

## sort-and-order
sort(v); sort(w, TRUE, TRUE); sort(f); sort(colMeans(few)); sort(none); order(v); order(v, decreasing = TRUE); order(f, w, na.last = FALSE); order(w, na.last = NA); order(none)  # py: R.print(R.sort(v)); R.print(R.sort(w, True, True)); R.print(R.sort(f)); R.print(R.sort(R.colMeans(few))); R.print(R.sort(none)); R.print(R.order(v)); R.print(R.order(v, decreasing=True)); R.print(R.order(f, w, na_last=False)); R.print(R.order(w, na_last=None)); R.print(R.order(none))

## rank
rank(v); rank(w, "keep", "min"); rank(v, FALSE, "max"); rank(v, NA, "first"); rank(colMeans(few), ties.method = "last")  # py: R.print(R.rank(v)); R.print(R.rank(w, "keep", "min")); R.print(R.rank(v, False, "max")); R.print(R.rank(v, None, "first")); R.print(R.rank(R.colMeans(few), ties_method="last"))

## unique-and-duplicated
unique(v); unique(f); unique(flowers$Species); unique(m); duplicated(w); duplicated(v, fromLast = TRUE); duplicated(few); unique(none)  # py: R.print(R.unique(v)); R.print(R.unique(f)); R.print(R.unique(flowers.Species)); R.print(R.unique(m)); R.print(R.duplicated(w)); R.print(R.duplicated(v, fromLast=True)); R.print(R.duplicated(few)); R.print(R.unique(none))

## set-operations
union(v, 1:2); intersect(w, c("Z", "b", NA)); setdiff(w, "b"); setdiff(1:4, c(2, 9)); intersect(1:3, 7); union(f, f); setdiff(f, "lo"); intersect(f, c("hi", "x")); union(1, "a")  # py: R.print(R.union(v, range(1, 3))); R.print(R.intersect(w, ["Z", "b", None])); R.print(R.setdiff(w, "b")); R.print(R.setdiff(range(1, 5), [2, 9])); R.print(R.intersect(range(1, 4), 7)); R.print(R.union(f, f)); R.print(R.setdiff(f, "lo")); R.print(R.intersect(f, ["hi", "x"])); R.print(R.union(1, "a"))

## sapply
sapply(few, mean); sapply(air, quantile, na.rm = TRUE); sapply(few, quantile, 0.5); sapply(c("a", "b"), function(s) 1); sapply(1:3, function(i) c(i, 2)); sapply(plain, sort); sapply(none, sum); sapply(flowers, nlevels)  # py: R.print(R.sapply(few, R.mean)); R.print(R.sapply(air, R.quantile, na_rm=True)); R.print(R.sapply(few, R.quantile, 0.5)); R.print(R.sapply(["a", "b"], lambda s: 1)); R.print(R.sapply(range(1, 4), lambda i: [i, 2])); R.print(R.sapply(plain.reset_index(drop=True), R.sort)); R.print(R.sapply(none, R.sum)); R.print(R.sapply(flowers, R.nlevels))

## lapply-vapply-and-mapply
lapply(plain, max); lapply(1:2, sum); vapply(few, max, 0); vapply(few, range, c(0, 0)); fails(vapply(few, range, 0)); mapply(function(a, b) a + b, 1:4, c(10, 20)); mapply(max, few, 5)  # py: R.print(R.lapply(plain.reset_index(drop=True), R.max)); R.print(R.lapply(range(1, 3), R.sum)); R.print(R.vapply(few, R.max, 0)); R.print(R.vapply(few, R.range, [0, 0])); fails(lambda: R.vapply(few, R.range, 0)); R.print(R.mapply(lambda a, b: a+b, range(1, 5), [10, 20])); R.print(R.mapply(R.max, few, 5))

## apply
apply(m, 1, sum); apply(few, 2, range); apply(few, 1, max); apply(m, 1, sort); apply(m, c(1, 2), function(x) x * 2); apply(flowers, 1, max); apply(plain, 2, sort); apply(plain, 1, sum); apply(few, 2, quantile)  # py: R.print(R.apply(m, 1, R.sum)); R.print(R.apply(few, 2, R.range)); R.print(R.apply(few, 1, R.max)); R.print(R.apply(m, 1, R.sort)); R.print(R.apply(m, [1, 2], lambda x: x*2)); R.print(R.apply(flowers, 1, R.max)); R.print(R.apply(plain.reset_index(drop=True), 2, R.sort)); R.print(R.apply(plain.reset_index(drop=True), 1, R.sum)); R.print(R.apply(few, 2, R.quantile))

## do-call-reduce-and-replicate
do.call(sum, list(v, 2)); do.call(mean, list(x = v, na.rm = TRUE)); Reduce(function(a, b) a - b, 1:4, accumulate = TRUE); Reduce(function(a, b) a - b, 1:4, 10, TRUE, TRUE); Reduce(max, plain)  # py: R.print(R.do_call(R.sum, [v, 2])); R.print(R.do_call(R.mean, {'x': v, 'na.rm': True})); R.print(R.Reduce(lambda a, b: a-b, range(1, 5), accumulate=True)); R.print(R.Reduce(lambda a, b: a-b, range(1, 5), 10, True, True)); R.print(R.Reduce(R.max, plain.reset_index(drop=True)))
set.seed(1); replicate(3, mean(rnorm(4))); replicate(2, runif(2))  # py: set_seed(1); R.print(R.replicate(3, lambda: R.mean(rnorm(4)))); R.print(R.replicate(2, lambda: runif(2)))

## applying-to-lists-of-results
lapply(lapply(1:2, sum), max); x <- list(lm(mpg ~ wt, mt), lm(mpg ~ am, mt)); sapply(x, coef); sapply(x, extractAIC)  # py: R.print(R.lapply(R.lapply(range(1, 3), R.sum), R.max)); x = [lm('mpg ~ wt', mt), lm('mpg ~ am', mt)]; R.print(R.sapply(x, coef)); R.print(R.sapply(x, extractAIC))

## subset
subset(air, Ozone > 30, -2); subset(few, select = c("wt", "mpg")); subset(v, c(TRUE, NA, TRUE, FALSE, TRUE, TRUE))  # py: R.print(R.subset(air, air.Ozone > 30, -2)); R.print(R.subset(few, select=["wt", "mpg"])); R.print(R.subset(v, [True, None, True, False, True, True]))

## merge
merge(left, right, "k")  # py: R.print(R.merge(left, right, "k"))

## merge-outer
merge(left, right, "k", all = TRUE, sort = FALSE)  # py: R.print(R.merge(left, right, "k", all=True, sort=False))

## merge-by-two
merge(left, right); merge(left, right, all = TRUE); merge(right, left, all.x = TRUE)  # py: R.print(R.merge(left, right)); R.print(R.merge(left, right, all=True)); R.print(R.merge(right, left, all_x=True))

## merge-names
merge(one, two, by.x = "id", by.y = "key"); merge(one, two, by.x = "id", by.y = "key", all = TRUE); merge(one, one, "id", all = TRUE); merge(left, left, c("j", "k", "a"), all = TRUE); fails(merge(one, two, "b"))  # py: R.print(R.merge(one, two, by_x="id", by_y="key")); R.print(R.merge(one, two, by_x="id", by_y="key", all=True)); R.print(R.merge(one, one, "id", all=True)); R.print(R.merge(left, left, ["j", "k", "a"], all=True)); fails(lambda: R.merge(one, two, "b"))
