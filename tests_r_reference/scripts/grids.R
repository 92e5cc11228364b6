# Grids of inputs, from which the rules for rounding, p-values, the legend, draws and profiles are read.
set.seed(1)
halves <- (c(-12:40, 100:104, 12345:12350) + .5)
sizes <- c(outer(c(1.23456789123, 3.1, 3.23456789123, 9.87654321987), 10^(-3:6)))
long <- 2^(seq(-4, 48, .5) + runif(105) / 2)
p <- c(0, 1e-17, 2.3e-16, 1.23456789e-8, 1e-5, 9.87654e-5, 1e-4, 1.23456789e-4, 9.99999e-4, 1e-3, .0123456789, .125, .5, 1)
edges <- c(0, .001, .0010001, .01, .010001, .05, .050001, .1, .10001, 1)
m <- mtcars
tests <- function(name, p) structure(setNames(data.frame(1, p, row.names = letters[seq_along(p)]), c("Df", name)), class = c("anova", "data.frame"))
exactly <- function(x) cat(sprintf("%.17g", x), "\n")

## round
invisible(0)  # py: from builtins import print; from rstep.number_format import round_decimals
for (d in -2:6) exactly(round(halves * 10^-d, d))  # py: for d in range(-2, 7): print(*(f"{round_decimals(x * 10.0**-d, d):.17g}" for x in halves), "")
for (d in c(1, 4, 9, 15)) exactly(round(long, d))  # py: for d in (1, 4, 9, 15): print(*(f"{round_decimals(x, d):.17g}" for x in long), "")

## signif
invisible(0)  # py: from builtins import print; from rstep.number_format import round_significant
for (d in 0:5) for (by in c(1e3, 10, .01)) exactly(signif(halves / by, d))  # py: for d, by in ((d, by) for d in range(6) for by in (1e3, 10, .01)): print(*(f"{round_significant(x / by, d):.17g}" for x in halves), "")

## zapsmall
invisible(0)  # py: from builtins import print; from rstep.number_format import zap_small
for (d in c(3, 5, 7)) exactly(sapply(c(sizes, Inf), function(x) zapsmall(c(x, .00123456789), d)[2]))  # py: for d in (3, 5, 7): print(*(f"{zap_small([x, .00123456789], d)[1]:.17g}" for x in [*sizes, np.inf]), "")

## p-values
invisible(0)  # py: from builtins import print; from rstep.printing.p_values import format_p_values
for (d in 1:9) writeLines(paste(format.pval(c(p, NA), d), collapse = "|"))  # py: for d in range(1, 10): print(*format_p_values([*p, np.nan], d), sep="|")
for (d in 1:9) writeLines(paste(sapply(p, function(x) format.pval(c(0, x), d)), collapse = "|"))  # py: for d in range(1, 10): print(*(text for x in p for text in format_p_values([0, x], d)), sep="|")
for (s in c(-3, 2, 100)) { options(scipen = s); writeLines(paste(format.pval(p, 3), collapse = "|")) }  # py: for s in (-3, 2, 100): options(scipen=s); print(*format_p_values(p, 3), sep="|")

## stars-and-column-names
invisible(0)  # py: from builtins import print; from rstep.printing.coefficients import anova_table; tests = lambda name, p: anova_table(list("abcdefghijk")[: len(p)], {"Df": [1] * len(p), name: p})
print(tests("Pr(>F)", edges)); print(tests("Pr(>F)", c(.1, .2)))  # py: print(tests("Pr(>F)", edges)); print(tests("Pr(>F)", [.1, .2]))
for (name in c("Pr(Chi)", "P(>|Chi|)", "p-value", "p.value", "Pr", "Prob", "xPr(>F)")) print(tests(name, c(.0123456789, 1e-20)))  # py: for name in ("Pr(Chi)", "P(>|Chi|)", "p-value", "p.value", "Pr", "Prob", "xPr(>F)"): print(tests(name, [.0123456789, 1e-20]))

## legend
for (w in c(19:47, 61, 62)) { options(width = w); print(drop1(lm(mpg ~ wt, m), test = "F")) }  # py: for w in [*range(19, 48), 61, 62]: options(width=w); print(drop1(lm("mpg ~ wt", m), test="F"))

## where-draws-turn-to-aliases
for (n in 199:202) { set.seed(n); num(sample(n, 8, TRUE, 1000 + 1:n), 0) }  # py: for n in range(199, 203): set_seed(n); num(sample(n, 8, True, 1001 + np.arange(n)), 0)
for (w in c(.09, .099, .1, .11)) { set.seed(1); num(sample(201, 8, TRUE, c(w, rep(1, 200))), 0) }  # py: for w in (.09, .099, .1, .11): set_seed(1); num(sample(201, 8, True, [w] + [1] * 200), 0)

## order-of-tied-draws
for (n in 2:20) for (k in 1:3) { set.seed(n); num(sample(n, n, prob = 1 + 1:n %% k), 0) }  # py: for n, k in ((n, k) for n in range(2, 21) for k in (1, 2, 3)): set_seed(n); num(sample(n, n, prob=1 + np.arange(1, n + 1) % k), 0)

## profile-at-each-level
for (level in c(.5, .8, .95, .999)) { num(confint(glm(carb ~ wt, poisson, m), level = level)); num(confint(glm(mpg ~ wt, Gamma, m), level = level)); num(confint(glm(vs ~ mpg, binomial, m), level = level)) }
