# Summaries, distributions and classical tests.
mt <- mtcars[c("mpg", "cyl", "wt", "am", "qsec")]; air <- head(airquality[1:4], 12); few <- head(mt, 4); plain <- data.frame(a = c(1, 2, 4), b = c(2, NA, 9))
v <- c(3, 1, NA, 4, 1, 5.5); k <- c(4L, 1L, 100000L, 7L); none <- numeric(); w <- c("b", "A", "a", "Z"); m <- matrix(c(1, 4, 2, 8, 5, 7), 3); o <- ordered(c("lo", "hi"), c("lo", "hi"))
u1 <- c(1.2, 3.4, 2.2, 5.1, 4.4, 0.3, 2.9); u2 <- c(2.1, 2.8, 1.7, 6.3, 3.9, 1.1, 4.2)

## sum-and-prod
sum(v); sum(v, 2, na.rm = TRUE); sum(k); sum(none); sum(); sum(few); sum(c(TRUE, NA)); prod(k); prod(none); prod(v); fails(sum(w)); fails(sum(o))  # py: R.print(R.sum(v)); R.print(R.sum(v, 2, na_rm=True)); R.print(R.sum(k)); R.print(R.sum(none)); R.print(R.sum()); R.print(R.sum(few)); R.print(R.sum([True, None])); R.print(R.prod(k)); R.print(R.prod(none)); R.print(R.prod(v)); fails(lambda: R.sum(w)); fails(lambda: R.sum(o))

## mean-and-median
mean(v); mean(v, na.rm = TRUE); mean(none); mean(mt$mpg, 0.1); mean(k, 0.5); mean(air$Ozone); mean(w); median(k); median(v); median(none); median(v, TRUE)  # py: R.print(R.mean(v)); R.print(R.mean(v, na_rm=True)); R.print(R.mean(none)); R.print(R.mean(mt.mpg, 0.1)); R.print(R.mean(k, 0.5)); R.print(R.mean(air.Ozone)); R.print(R.mean(w)); R.print(R.median(k)); R.print(R.median(v)); R.print(R.median(none)); R.print(R.median(v, True))

## min-max-and-range
min(v); max(v, na.rm = TRUE); max(k); min(none); max(w); range(w); range(v); range(k, 0); max(o); range(c(1, Inf, NA), finite = TRUE); range(few)  # py: R.print(R.min(v)); R.print(R.max(v, na_rm=True)); R.print(R.max(k)); R.print(R.min(none)); R.print(R.max(w)); R.print(R.range(w)); R.print(R.range(v)); R.print(R.range(k, 0)); R.print(R.max(o)); R.print(R.range([1, np.inf, None], finite=True)); R.print(R.range(few))

## spread-and-weighted-mean
sd(v); sd(k); sd(1); var(v, na.rm = TRUE); var(none); IQR(mt$mpg); weighted.mean(v, c(1, 2, 0, 1, 1, 3)); weighted.mean(v, 1:6, na.rm = TRUE); weighted.mean(v, 1:6)  # py: R.print(R.sd(v)); R.print(R.sd(k)); R.print(R.sd(1)); R.print(R.var(v, na_rm=True)); R.print(R.var(none)); R.print(R.IQR(mt.mpg)); R.print(R.weighted_mean(v, [1, 2, 0, 1, 1, 3])); R.print(R.weighted_mean(v, range(1, 7), na_rm=True)); R.print(R.weighted_mean(v, range(1, 7)))

## quantiles
quantile(mt$mpg); quantile(v, c(0.025, 1/3), TRUE); quantile(none); quantile(k, 0.5, names = FALSE); fails(quantile(v))  # py: R.print(R.quantile(mt.mpg)); R.print(R.quantile(v, [0.025, 1/3], True)); R.print(R.quantile(none)); R.print(R.quantile(k, 0.5, names=False)); fails(lambda: R.quantile(v))
for (i in 1:9) print(quantile(mt$wt, c(0, 0.01, 0.25, 0.3, 0.515625, 0.546875, 1), type = i))  # py: for i in range(1, 10): R.print(R.quantile(mt.wt, [0, 0.01, 0.25, 0.3, 0.515625, 0.546875, 1], type=i))

## columns
colMeans(air); colSums(air, na.rm = TRUE); rowMeans(few); rowSums(m); rowSums(plain); rowMeans(plain, TRUE); fails(colSums(v))  # py: R.print(R.colMeans(air)); R.print(R.colSums(air, na_rm=True)); R.print(R.rowMeans(few)); R.print(R.rowSums(m)); R.print(R.rowSums(plain.reset_index(drop=True))); R.print(R.rowMeans(plain.reset_index(drop=True), True)); fails(lambda: R.colSums(v))
scale(few$mpg); scale(m); scale(plain); scale(m, FALSE); scale(m, c(1, 2), FALSE)  # py: R.print(R.scale(few.mpg)); R.print(R.scale(m)); R.print(R.scale(plain.reset_index(drop=True))); R.print(R.scale(m, False)); R.print(R.scale(m, [1, 2], False))

## cor
cor(mt); cor(air); cor(air, use = "complete"); cor(air, use = "pair", method = "spearman"); cor(mt, mt$mpg); cor(mt$mpg, few$mpg[1] + mt$wt)  # py: R.print(R.cor(mt)); R.print(R.cor(air)); R.print(R.cor(air, use="complete")); R.print(R.cor(air, use="pair", method="spearman")); R.print(R.cor(mt, mt.mpg)); R.print(R.cor(mt.mpg, 21 + mt.wt))

## kendall-cov-and-var
cor(mt, method = "kendall"); cov(few, method = "kendall"); cov(air); var(m); var(air, na.rm = TRUE); cor(k, c(1, 1, 1, 1)); cov(u1, u2, method = "spearman"); fails(cor(k)); fails(cor(air, use = "all.obs"))  # py: R.print(R.cor(mt, method="kendall")); R.print(R.cov(few, method="kendall")); R.print(R.cov(air)); R.print(R.var(m)); R.print(R.var(air, na_rm=True)); R.print(R.cor(k, [1, 1, 1, 1])); R.print(R.cov(u1, u2, method="spearman")); fails(lambda: R.cor(k)); fails(lambda: R.cor(air, use="all.obs"))

## normal
dnorm(v, 1, 2); pnorm(m, lower.tail = FALSE); qnorm(c(0, 0.975, 2)); pnorm(-50, log.p = TRUE); qnorm(-1000, log.p = TRUE); pnorm(colMeans(few), 10, 5); pnorm(none); dnorm(0, 0, -1)  # py: R.print(R.dnorm(v, 1, 2)); R.print(R.pnorm(m, lower_tail=False)); R.print(R.qnorm([0, 0.975, 2])); R.print(R.pnorm(-50, log_p=True)); R.print(R.qnorm(-1000, log_p=True)); R.print(R.pnorm(R.colMeans(few), 10, 5)); R.print(R.pnorm(none)); R.print(R.dnorm(0, 0, -1))

## t-and-chi-square
dt(1, 3); pt(v, 4); qt(0.975, c(1, 10, Inf)); pt(1, 5, 2); dchisq(2, 3, log = TRUE); pchisq(200, 3, lower.tail = FALSE); qchisq(0.05, 2, lower.tail = FALSE); pchisq(3, 2, 1)  # py: R.print(R.dt(1, 3)); R.print(R.pt(v, 4)); R.print(R.qt(0.975, [1, 10, np.inf])); R.print(R.pt(1, 5, 2)); R.print(R.dchisq(2, 3, log=True)); R.print(R.pchisq(200, 3, lower_tail=False)); R.print(R.qchisq(0.05, 2, lower_tail=False)); R.print(R.pchisq(3, 2, 1))

## f-and-binomial
df(1, 2, 3); pf(3, 2, 10); qf(0.95, 3, Inf); dbinom(0:3, 3, 0.2); pbinom(2.5, 5, 0.5); qbinom(c(0, 0.5, 1), 10, 0.3); qbinom(0.1, 10, 0.3, FALSE); dbinom(0.5, 2, 0.5); dbinom(0, 2, 0)  # py: R.print(R.df(1, 2, 3)); R.print(R.pf(3, 2, 10)); R.print(R.qf(0.95, 3, np.inf)); R.print(R.dbinom(range(0, 4), 3, 0.2)); R.print(R.pbinom(2.5, 5, 0.5)); R.print(R.qbinom([0, 0.5, 1], 10, 0.3)); R.print(R.qbinom(0.1, 10, 0.3, False)); R.print(R.dbinom(0.5, 2, 0.5)); R.print(R.dbinom(0, 2, 0))

## poisson-uniform-and-exponential
dpois(0:2, 0); ppois(3, 2, FALSE, TRUE); qpois(c(0, 0.9, 1), 4); dunif(1, 0, 4); punif(v, 2, 5); qunif(0.3, 1, 2); dexp(1, 2); pexp(1, 2); qexp(-0.1, 2, log.p = TRUE)  # py: R.print(R.dpois(range(0, 3), 0)); R.print(R.ppois(3, 2, False, True)); R.print(R.qpois([0, 0.9, 1], 4)); R.print(R.dunif(1, 0, 4)); R.print(R.punif(v, 2, 5)); R.print(R.qunif(0.3, 1, 2)); R.print(R.dexp(1, 2)); R.print(R.pexp(1, 2)); R.print(R.qexp(-0.1, 2, log_p=True))

## gamma-beta-and-logistic
dgamma(1, 2, 3); pgamma(1, 2, scale = 3); qgamma(0.4, 2); dbeta(0.3, 2, 3); pbeta(0.3, 2, 3); qbeta(0.3, 2, 3); dlogis(1); plogis(1, 2, 3); qlogis(0.2); pbinom(Inf, 3, 0.5)  # py: R.print(R.dgamma(1, 2, 3)); R.print(R.pgamma(1, 2, scale=3)); R.print(R.qgamma(0.4, 2)); R.print(R.dbeta(0.3, 2, 3)); R.print(R.pbeta(0.3, 2, 3)); R.print(R.qbeta(0.3, 2, 3)); R.print(R.dlogis(1)); R.print(R.plogis(1, 2, 3)); R.print(R.qlogis(0.2)); R.print(R.pbinom(np.inf, 3, 0.5))

## normality
shapiro.test(mt$mpg); shapiro.test(v); shapiro.test(k)$p.value; fails(shapiro.test(c(1, 1, 1)))  # py: R.print(R.shapiro_test(mt.mpg, data_name="mt$mpg")); R.print(R.shapiro_test(v, data_name="v")); R.print(R.shapiro_test(k).p_value); fails(lambda: R.shapiro_test([1, 1, 1]))

## means
x <- u1; y <- u2; t.test(x); t.test(x, y); t.test(x, y, "less", 1, TRUE); t.test(x, y, var.equal = TRUE, conf.level = 0.9, alternative = "g"); t.test(x)$conf.int; t.test(x)$statistic  # py: x = u1; y = u2; R.print(R.t_test(x)); R.print(R.t_test(x, y)); R.print(R.t_test(x, y, "less", 1, True)); R.print(R.t_test(x, y, var_equal=True, conf_level=0.9, alternative="g")); R.print(R.t_test(x).conf_int); R.print(R.t_test(x).statistic)
t.test(mpg ~ am, mt); t.test(log(mpg) ~ factor(am), data = mt)$p.value; t.test(mpg ~ 1, mt); fails(t.test(mpg ~ cyl, mt)); fails(t.test(c(1, 1)))  # py: R.print(R.t_test('mpg ~ am', mt)); R.print(R.t_test('log(mpg) ~ factor(am)', data=mt).p_value); R.print(R.t_test('mpg ~ 1', mt)); fails(lambda: R.t_test('mpg ~ cyl', mt)); fails(lambda: R.t_test([1, 1]))

## correlation
x <- u1; y <- u2; cor.test(x, y); cor.test(x, y, "greater"); cor.test(x, y, method = "kendall"); cor.test(x, y, method = "spearman", exact = FALSE)  # py: x = u1; y = u2; R.print(R.cor_test(x, y)); R.print(R.cor_test(x, y, "greater")); R.print(R.cor_test(x, y, method="kendall")); R.print(R.cor_test(x, y, method="spearman", exact=False))
x <- mt$mpg; y <- mt$wt; cor.test(x, y); cor.test(x, y, method = "kendall"); cor.test(x, y, method = "spearman")  # py: x = mt.mpg; y = mt.wt; R.print(R.cor_test(x, y)); R.print(R.cor_test(x, y, method="kendall")); R.print(R.cor_test(x, y, method="spearman"))

## counts
x <- table(mt$cyl, mt$am); chisq.test(x); chisq.test(x)$expected; chisq.test(x)$stdres; x <- c(10, 20, 33); chisq.test(x); chisq.test(x, p = c(1, 2, 3), rescale.p = TRUE)$residuals  # py: x = R.table(mt.cyl, mt.am); R.print(R.chisq_test(x)); R.print(R.chisq_test(x).expected); R.print(R.chisq_test(x).stdres); x = [10, 20, 33]; R.print(R.chisq_test(x)); R.print(R.chisq_test(x, p=[1, 2, 3], rescale_p=True).residuals)
x <- mt$am; y <- cut(mt$wt, 2); chisq.test(x, y); chisq.test(x, y, FALSE)$observed  # py: x = mt.am; y = R.cut(mt.wt, 2); R.print(R.chisq_test(x, y)); R.print(R.chisq_test(x, y, False).observed)

## draws
set.seed(3); rbinom(40, 1, c(0.2, 0.5, 0.9, 0, 1)); rnorm(3, few$mpg, 1:2); runif(few$wt, 0, k); sample(few$mpg); sample(o, 3, TRUE); sample(colMeans(few), 2); sample(2:5, 1); sample(0); sample(0.5); sample(w, 2); sample(TRUE); runif(1)  # py: set_seed(3); R.print(rbinom(40, 1, [0.2, 0.5, 0.9, 0, 1])); R.print(rnorm(3, few.mpg, range(1, 3))); R.print(runif(few.wt, 0, k)); R.print(sample(few.mpg)); R.print(sample(o, 3, True)); R.print(sample(R.colMeans(few), 2)); R.print(sample(range(2, 6), 1)); R.print(sample(0)); R.print(sample(0.5)); R.print(sample(w, 2)); R.print(sample(True)); R.print(runif(1))
