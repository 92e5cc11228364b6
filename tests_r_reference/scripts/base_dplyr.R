# dplyr's verbs, and readr's read_csv.
library(dplyr); library(tidyr)
d <- data.frame(a = c(3, 1, 2, 1, NA), g = c("b", "B", NA, "a", "b"), f = factor(c("y", "x", "y", "x", "x"), c("z", "y", "x")), n = 1:5)
e <- d[c(4, 2, 1), ]; m <- head(mtcars[1:6], 4); other <- data.frame(g = c("b", "q", NA, "b"), a = c(10, 20, 30, 40), f = factor(c("x", "w", "y", "x")))
csv <- 'a b,,c,c,e,f,g,i,j,k\n 1 ,T,true,"1,234",007,2020-01-02,, x ,1e3,2020-01-02 10:00:00\n\nNA,F,,5,1,2020/01/03,NA,"",.5,2020-01-02T11:00:00Z\n'

## rows
filter(d, a > 1, n < 5)  # py: R.print(R.dplyr.filter(d, lambda d: d.a > 1, d.n < 5))
filter(m, mpg > 21)  # py: R.print(R.dplyr.filter(m, m.mpg > 21))
filter(e, FALSE)  # py: R.print(R.dplyr.filter(e, False))
filter(d, n == max(n), .by = f)  # py: R.print(R.dplyr.filter(d, lambda d: d.n == R.max(d.n), by='f'))
arrange(d, desc(g), a)  # py: R.print(R.dplyr.arrange(d, R.dplyr.desc('g'), 'a'))
arrange(m, -wt)  # py: R.print(R.dplyr.arrange(m, lambda d: -d.wt))
arrange(e, f)  # py: R.print(R.dplyr.arrange(e, 'f'))
distinct(d, f)  # py: R.print(R.dplyr.distinct(d, 'f'))
distinct(m, cyl, .keep_all = TRUE)  # py: R.print(R.dplyr.distinct(m, 'cyl', keep_all=True))
slice(m, c(2, 2, 9, 1))  # py: R.print(R.dplyr.slice(m, [2, 2, 9, 1]))
slice(d, -1)  # py: R.print(R.dplyr.slice(d, -1))
as.data.frame(slice(group_by(d, g), n()))  # py: R.print(R.dplyr.slice(d, len, by='g'))
drop_na(d)  # py: R.print(R.dplyr.drop_na(d))
drop_na(d, g)  # py: R.print(R.dplyr.drop_na(d, 'g'))

## columns
mutate(e, z = a * 2, y = z + 1, g = NULL, k = "u")  # py: R.print(R.dplyr.mutate(e, z=lambda d: d.a * 2, y=lambda d: d.z + 1, g=None, k='u'))
as.data.frame(mutate(group_by(m, cyl), z = mpg - mean(mpg), l = lag(wt)))  # py: R.print(R.dplyr.mutate(m, by='cyl', z=lambda d: d.mpg - R.mean(d.mpg), l=lambda d: R.dplyr.lag(d.wt)))
select(m, hp:cyl, w = wt)  # py: R.print(R.dplyr.select(m, R.dplyr.span('hp', 'cyl'), w='wt'))
select(m, -starts_with("D"), -1)  # py: R.print(R.dplyr.select(m, R.dplyr.without(R.dplyr.starts_with('D')), -1))
select(e, n, everything(), -c(a, g))  # py: R.print(R.dplyr.select(e, 'n', R.dplyr.everything(), R.dplyr.without(['a', 'g'])))
select(m, contains("p"), ends_with("t"))  # py: R.print(R.dplyr.select(m, R.dplyr.contains('p'), R.dplyr.ends_with('t')))
select(d, where(is.factor))  # py: R.print(R.dplyr.select(d, R.dplyr.where(lambda x: x.dtype == 'category')))
rename(e, d = a)  # py: R.print(R.dplyr.rename(e, d='a'))
pull(m)  # py: R.print(R.dplyr.pull(m))
pull(d, f)  # py: R.print(R.dplyr.pull(d, 'f'))

## summaries
as.data.frame(summarise(group_by(d, g, f), k = n(), a = mean(a), s = sum(a), u = sd(a)))  # py: R.print(R.dplyr.summarise(d, by=['g', 'f'], k=len, a=lambda d: R.mean(d.a), s=lambda d: R.sum(d['a']), u=lambda d: R.sd(d.a)))
summarise(m, mpg = max(mpg), z = mpg * 2)  # py: R.print(R.dplyr.summarise(m, mpg=lambda d: R.max(d.mpg), z=lambda d: d.mpg * 2))
count(d, g)  # py: R.print(R.dplyr.count(d, 'g'))
count(d, f, wt = a, sort = TRUE)  # py: R.print(R.dplyr.count(d, 'f', wt='a', sort=True))
count(d, big = n > 1)  # py: R.print(R.dplyr.count(d, big=d.n > 1))
count(d)  # py: R.print(R.dplyr.count(d))
count(d[0, ], g)  # py: R.print(R.dplyr.count(d[:0], 'g'))

## combining
left_join(d, other, "g", relationship = "many-to-many")  # py: R.print(R.dplyr.left_join(d, other, 'g'))
inner_join(d, other, c("g", "f"))  # py: R.print(R.dplyr.inner_join(d, other, ['g', 'f']))
full_join(d, other, c(g = "f"))  # py: R.print(R.dplyr.full_join(d, other, {'g': 'f'}))
full_join(d, other)$f  # py: R.print(R.dplyr.full_join(d, other).f)
bind_rows(e, other)  # py: R.print(R.dplyr.bind_rows(e, other))
bind_rows(list(m, m, e))  # py: R.print(R.dplyr.bind_rows([m, m, e]))
bind_cols(m, other, z = 1, 1:4)  # py: R.print(R.dplyr.bind_cols(m, other, R.named('z', 1), range(1, 5)))

## if-else-case-when-and-recode
if_else(c(TRUE, NA, FALSE), "a", "b")  # py: R.print(R.dplyr.if_else([True, None, False], 'a', 'b'))
if_else(d$n > 2, d$f, NA)  # py: R.print(R.dplyr.if_else(d.n > 2, d.f, pd.NA))
case_when(d$a > 2 ~ "hi", d$a > 1 ~ "mid")  # py: R.print(R.dplyr.case_when((d.a > 2, 'hi'), (d.a > 1, 'mid')))
case_when(d$a > 2 ~ 0, .default = d$n)  # py: R.print(R.dplyr.case_when((d.a > 2, 0), default=d.n))
recode(d$g, b = "bee")  # py: R.print(R.dplyr.recode(d.g, b='bee'))
recode(d$f, x = "y")  # py: R.print(R.dplyr.recode(d.f, x='y'))
recode(d$f, x = 1, y = 2, z = 3)  # py: R.print(R.dplyr.recode(d.f, x=1, y=2, z=3))
recode(d$a, `1` = "one", .default = "more")  # py: R.print(R.dplyr.recode(d.a, **{'1': 'one'}, default='more'))
recode(d$a, 10, 20)  # py: R.print(R.dplyr.recode(d.a, 10, 20))

## n-distinct-lag-and-between
n_distinct(d$g)  # py: R.print(R.dplyr.n_distinct(d.g))
n_distinct(d$a, d$f, na.rm = TRUE)  # py: R.print(R.dplyr.n_distinct(d.a, d.f, na_rm=True))
lag(d$f)  # py: R.print(R.dplyr.lag(d.f))
lead(d$a, 2, 0)  # py: R.print(R.dplyr.lead(d.a, 2, 0))
between(d$a, 1, 2)  # py: R.print(R.dplyr.between(d.a, 1, 2))

## refusals
fails(if_else(TRUE, 1, "a")); fails(mutate(d, z = 1:2)); fails(select(d, zz))  # py: fails(lambda: R.dplyr.if_else(True, 1, "a")); fails(lambda: R.dplyr.mutate(d, z=[1, 2])); fails(lambda: R.dplyr.select(d, "zz"))

## readr
r <- as.data.frame(readr::read_csv(I(csv))); r; sapply(r, is.double)[1:5]  # py: r = read_csv_readr(csv); R.print(r); R.print(R.sapply(r.iloc[:, :5], lambda x: x.dtype == float))
as.data.frame(readr::read_csv(I(csv), FALSE, na = c("5", "", "NA"), skip = 1, n_max = 1))[1:5]  # py: R.print(read_csv_readr(csv, False, na=["5", "", "NA"], skip=1, n_max=1).iloc[:, :5])
