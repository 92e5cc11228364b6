# Where a formula means something else in R than in formulaic or patsy.
library(splines)
set.seed(11)
d <- data.frame(
  a = factor(rep(c("p", "q", "r"), 24)), b = factor(rep(rep(c("u", "v", "w"), each = 3), 8)),
  c = factor(rep(c("m", "n"), each = 36)), l = rep(c(TRUE, TRUE, FALSE, TRUE, FALSE, FALSE), 12),
  o = ordered(rep(c("lo", "mid", "hi", "hi"), 18), c("lo", "mid", "hi")), k = rep(1:4, 18),
  x = round(rnorm(72), 2), z = round(runif(72, 1, 5), 2), y = round(rnorm(72, 10), 7))
d$xna <- replace(d$z, c(5, 40), NA)
d$lambda <- d$z + 1
d$Sepal.Length <- d$z^2
d$größe <- round(d$x * d$z, 2)
few <- d[1:10, ]
unused <- d[d$a != "q", ]
emptied <- transform(d, x = ifelse(a == "p", NA, x))
odd <- setNames(d[c("y", "x", "k", "z", "lambda", "größe", "Sepal.Length", "a")], c("y", "x", "k", "Intercept", "1", "x:k", "C", "a"))
stranger <- transform(d[1:2, ], a = c("p", "new"))
beyond <- data.frame(z = c(0, 3, 7.5))
floats <- data.frame(v = c(1, 2.5, 1e5, 0.1 + 0.2, 0.3), i = c(1L, 100000L, 2L, 1L, 2L))
words <- data.frame(s = c("b", "10", "Z", "_x", "é", "A", "9", "a", "B"))
small <- data.frame(p = c(100L, 50L, 7L), q = c(100L, 90L, 3L))
numbered <- setNames(d[c("y", "x", "z")], c("y", "0", "1"))

## integer-power
model.matrix(~ I(k^2), few)

## interaction-alone
lm(y ~ a:b, d); lm(y ~ a:b + a:c, d); lm(y ~ a + a:b:c, d)

## first-factor-gets-every-level
f <- lm(y ~ x + x:a - 1, d); f; f$rank

## contained-in-an-earlier-term
lm(y ~ x:z + a:x, d)

## label-follows-first-appearance
lm(y ~ b + a:b, d); labels(terms(y ~ b + a:b))

## logical-is-a-factor
lm(y ~ l - 1, d); lm(y ~ x:l, d)

## ordered-gets-polynomials
summary(lm(y ~ o * x, d))

## unused-levels-are-dropped
lm(y ~ a, unused); lm(y ~ a + x, emptied); colnames(model.matrix(y ~ a, unused))

## removed-variable-costs-its-rows
summary(lm(y ~ x + xna - xna, d))

## functions-that-formulaic-lacks
lm(y ~ factor(k) + offset(x) + sqrt(z) + log(Sepal.Length) + log(lambda), d)
lm(cbind(y, x) ~ poly(z, 2, raw = TRUE), d)
lm(y ~ poly(x, z, degree = 2), d); num(model.matrix(~ ns(z, 4), d))

## transforms-and-operators
num(model.matrix(~ poly(x, 3) + bs(z, df = 5) + scale(größe), d))
lm(y ~ a/x + z %in% c + größe + lambda + Sepal.Length, d)
lm(y ~ .^2, numbered)

## columns-with-awkward-names
lm(y ~ . + x:k, odd); lm(y ~ C + C(a, sum), odd)

## errors-that-formulaic-lacks
fails(lm(y ~ c, few)); fails(lm(y ~ poly(xna, 2), d)); fails(predict(lm(y ~ a, d), stranger))

## string-dtype
lm(y ~ a + x, d)  # py: d = d.astype({"a": "string"}); print(lm("y ~ a + x", d))

## small-integers-do-not-overflow
model.matrix(~ p:q + I(p * q), small)  # py: print(model_matrix("~ p:q + I(p * q)", small.astype("int8")))

## duplicate-index-and-integer-labels
lm(y ~ xna, d)  # py: d.index = [0, 1] * 36; print(lm("y ~ xna", d))
lm(y ~ ., numbered)  # py: numbered.columns = ["y", 0, 1]; print(lm("y ~ .", numbered))

## spline-outside-its-range
num(predict(lm(y ~ bs(z, df = 5), d), beyond)); num(predict(lm(y ~ ns(z, df = 3), d), beyond))

## levels-from-numbers
colnames(model.matrix(~ factor(v) - 1, floats)); colnames(model.matrix(~ factor(i) - 1, floats))

## levels-from-strings
colnames(model.matrix(~ s - 1, words))

## response-on-the-right
# only R warns: problem with term
f <- lm(y ~ x + y + z, d); f; anova(f); drop1(f); lm(y ~ x * y, d)

## empty-left-side
for (f in c(y ~ (x - x)/z, y ~ 1/z, y ~ 1 * z, y ~ x/1, y ~ x:1, y ~ x %in% 1)) print(labels(terms(f)))
