library(MASS)
d <- data.frame(x = 1:8, z = c(1, 3, 2, 5, 4, 4, 9, 2), n = c(1, 2, 3, 2, 9, 4, 6, 15))
unit <- data.frame(y = c(-1, 0, 1, 2, 3, 4), g = gl(2, 3))
births <- birthwt[c("low", "smoke", "ui", "ht", "age")]
school <- quine
## f-test-poisson-dispersion-2
a <- glm(n ~ x + z, poisson, d); b <- glm(n ~ x, poisson, d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-poisson-dispersion-1
a <- glm(n ~ x + z, poisson, d); b <- glm(n ~ x, poisson, d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## f-test-binomial-dispersion-2
a <- glm(cbind(n, 20 - n) ~ x + z, binomial, d); b <- glm(cbind(n, 20 - n) ~ x, binomial, d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-binomial-dispersion-1
a <- glm(cbind(n, 20 - n) ~ x + z, binomial, d); b <- glm(cbind(n, 20 - n) ~ x, binomial, d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## f-test-quasipoisson-dispersion-2
a <- glm(n ~ x + z, quasipoisson, d); b <- glm(n ~ x, quasipoisson, d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-quasipoisson-dispersion-1
a <- glm(n ~ x + z, quasipoisson, d); b <- glm(n ~ x, quasipoisson, d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## f-test-quasibinomial-dispersion-2
a <- glm(cbind(n, 20 - n) ~ x + z, quasibinomial, d); b <- glm(cbind(n, 20 - n) ~ x, quasibinomial, d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-quasibinomial-dispersion-1
a <- glm(cbind(n, 20 - n) ~ x + z, quasibinomial, d); b <- glm(cbind(n, 20 - n) ~ x, quasibinomial, d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## f-test-gaussian-dispersion-2
a <- glm(n ~ x + z, gaussian, d); b <- glm(n ~ x, gaussian, d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-gaussian-dispersion-1
a <- glm(n ~ x + z, gaussian, d); b <- glm(n ~ x, gaussian, d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## f-test-gamma-dispersion-2
a <- glm(n ~ x + z, Gamma, d); b <- glm(n ~ x, Gamma, d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-gamma-dispersion-1
a <- glm(n ~ x + z, Gamma, d); b <- glm(n ~ x, Gamma, d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## f-test-known-theta-dispersion-2
a <- glm(n ~ x + z, negative.binomial(2), d); b <- glm(n ~ x, negative.binomial(2), d)
anova(a, dispersion = 2, test = "F"); anova(b, a, dispersion = 2, test = "F")
## f-test-known-theta-dispersion-1
a <- glm(n ~ x + z, negative.binomial(2), d); b <- glm(n ~ x, negative.binomial(2), d)
anova(a, dispersion = 1, test = "F"); anova(a, b, dispersion = 1, test = "F")
## estimated-dispersion-of-one
anova(glm(y ~ g, gaussian, unit), test = "F")
## the-largest-model-sets-the-test
anova(glm(n ~ 1, poisson, d), glm(n ~ x, quasipoisson, d)); anova(glm(n ~ 1, quasipoisson, d), glm(n ~ x, poisson, d))
anova(glm(Days ~ 1, poisson, school), glm.nb(Days ~ Eth, school))
## start-where-r-succeeds
g <- glm(low ~ smoke + ui + age, binomial, births, start = c(0, 0, 0, 0))
drop1(g, test = "Rao"); add1(g, ~ . + ht, test = "LRT"); anova(g); confint(g)
## mustart-where-r-succeeds
summary(step(glm(n ~ x + z + sin(x), poisson(link = "sqrt"), d, mustart = n + 1)))
