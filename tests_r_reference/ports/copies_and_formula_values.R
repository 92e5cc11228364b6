# A copy does not see later changes
d <- head(mtcars[, 1:3], 2); d$k <- 1
b <- if (nrow(d) > 1) d else mtcars
d$w <- 2; names(b)
e <- suppressWarnings(d); d$v <- 3; names(e)
d$k <- NULL; d$absent <- NULL; names(d)

# Arithmetic on what Python holds in tuples and in its own numbers
fit <- lm(mpg ~ wt, mtcars); small <- lm(mpg ~ 1, mtcars)
twice <- function(x) x * 2
summaries <- list(summary(fit))
summaries[[1]]$df * 2
twice(extractAIC(fit)); twice(3)
2 * (logLik(fit) - logLik(small))
tp <- 0; fp <- 0; tp / (tp + fp)
summaries[[1]]$call

# A fit within a formula
coef(lm(abs(resid(fit)) ~ fitted(fit)))
coef(lm(mpg ~ wt, mtcars, weights = 1 / fitted.values(fit)^2))

# A formula is not text
f <- formula(fit); long <- reformulate(paste0("variable", 1:50), "y")
as.character(f); as.character(~x); as.character(long)[3]; paste("Model:", f); length(f); class(f); is.character(f)
deparse(long); deparse1(long); format(f); gsub("wt", "x", f)
for (g in c(mpg ~ wt, mpg ~ hp)) print(g)
sapply(list(f, mpg ~ hp), deparse); as.character(list(f, mpg ~ hp))
lapply(list(fit), extractAIC)[[1]] * 2

# All subsets by hand
vars <- c("wt", "hp", "qsec")
combn(vars, 2); combn(3, 2, sum); combn(c(a = 1, b = 2, c = 3), 2, simplify = FALSE)[[1]]
for (v in unlist(lapply(1:2, function(k) combn(vars, k, simplify = FALSE)), recursive = FALSE)) {
  print(sapply(c(1, 2), function(k) AIC(lm(reformulate(v, "mpg"), mtcars), k = k)))
}
Map(function(f, n) paste(n, length(coef(f))), list(a = fit, b = small), c("x", "y"))
attr(terms(fit), "term.labels")
is.element("wt", vars)
r <- cor(mtcars[vars]); r[upper.tri(r, diag = TRUE)] <- NA; r; lower.tri(r)
power_fit <- function(degree) { I <- degree; lm(mpg ~ poly(wt, I), mtcars) }
deviance(power_fit(2))
power_fit <- function() 1
within(head(mtcars[1:3], 3), { a <- mpg / 2; one <- 1; cyl <- factor(cyl); disp <- NULL; b <- a + one })

attr(logLik(fit), "df"); head(lm.influence(fit)$hat, 2)
head(data.frame(y = mtcars$mpg, poly(mtcars$wt, 2), x = poly(mtcars$wt, 2, raw = TRUE)), 2)
library(splines)
head(bs(mtcars$wt, df = 4), 2); head(ns(mtcars$wt, knots = c(2, 3)), 2)

library(faraway)
sumary(lm(mpg ~ wt + hp, mtcars))
sumary(lm(mpg ~ wt + I(2 * wt) - 1, mtcars))
sumary(glm(am ~ wt, binomial, mtcars))
sumary(glm(carb ~ wt, quasipoisson, mtcars))

library(dplyr)
set.seed(1)
iris %>% sample_frac(0.025); mtcars %>% select(1:2) %>% sample_n(2); iris %>% slice_sample(prop = 0.025)
iris %>% top_n(2, Sepal.Length); iris %>% top_n(-2, Sepal.Length); iris %>% slice_max(Sepal.Length, n = 2)
airquality %>% slice_head(n = 6) %>% slice_min(Solar.R, n = 5); airquality %>% slice_tail(n = 2)
iris %>% group_by(Species) %>% summarise(across(where(is.numeric), mean), n = n())
iris %>% mutate(across(c(Sepal.Length, Petal.Width), ~ .x * 2), id = row_number()) %>% head(2)
iris %>% mutate_if(is.factor, as.integer) %>% select_if(is.numeric) %>% transmute(Species, w = Petal.Width / 2) %>% head(2)
