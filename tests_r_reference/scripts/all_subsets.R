# all_subsets against refitting every submodel.
cement <- MASS::cement
motors <- mtcars
plots <- npk
air <- airquality
births <- transform(MASS::birthwt, race = factor(race))
cancer <- esoph
looms <- warpbreaks
ships <- transform(subset(MASS::ships, service > 0), year = factor(year), period = factor(period))

refits <- function(fit, lower = ~1, nvmax = Inf) {
  labels <- labels(terms(fit))
  parts <- strsplit(labels, ":", fixed = TRUE)
  marginal <- function(set) all(vapply(setdiff(seq_along(labels), set), function(out)
    !any(vapply(parts[set], function(term) all(parts[[out]] %in% term), NA)), NA))
  sets <- unlist(lapply(0:min(nvmax, length(labels)), combn, x = length(labels), simplify = FALSE), recursive = FALSE)
  sets <- Filter(function(set) marginal(set) && all(labels(terms(lower)) %in% labels[set]), sets)
  rows <- eval(fit$call$data)[rownames(model.frame(fit)), ]
  lapply(sets, function(set) {
    call <- fit$call
    call$formula <- update(formula(fit), paste(c(". ~ .", setdiff(labels, labels[set])), collapse = " - "))
    call$data <- rows
    eval(call)
  })
}
criteria <- function(m, full) {
  n <- nobs(m)
  k <- attr(logLik(m), "df")
  cp <- deviance(m) / (if (inherits(full, "glm")) summary(full)$dispersion else sigma(full)^2) + 2 * m$rank - n
  information <- c(AIC = AIC(m), AICc = AIC(m) + 2 * k * (k + 1) / (n - k - 1), BIC = BIC(m))
  if (is.na(AIC(m))) return(c(p = m$rank, deviance = deviance(m), Cp = cp))
  if (family(m)$family != "gaussian") return(c(p = m$rank, deviance = deviance(m), information))
  if (inherits(m, "glm")) m <- eval(as.call(c(quote(lm), as.list(m$call)[c("formula", "data", "weights")])))
  s <- summary(m)
  press <- sum((weighted.residuals(m) / (1 - if (m$rank) hatvalues(m) else 0))^2)
  c(p = m$rank, SSE = deviance(m), R2 = s$r.squared, adjR2 = s$adj.r.squared, Cp = cp, information, PRESS = press)
}
brute <- function(fit, ...) {
  models <- refits(fit, ...)
  table <- do.call(rbind, lapply(models, criteria, fit))
  losses <- table[, -1] * rep(ifelse(colnames(table)[-1] %in% c("R2", "adjR2"), -1, 1), each = nrow(table))
  list(table = table, best = lapply(apply(signif(losses, 11), 2, which.min), function(i) models[[i]]))
}

## cement
fit <- lm(y ~ ., cement)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## factors_whole
fit <- lm(mpg ~ wt + factor(cyl) + poly(hp, 2) + factor(gear), motors)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## three_way
fit <- lm(yield ~ block + N * P * K, plots)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## nested
fit <- lm(mpg ~ factor(cyl) / wt + qsec + factor(am):hp, motors)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## no_intercept
fit <- lm(mpg ~ wt + factor(cyl) * factor(am) - 1, motors)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## weights_and_offset
fit <- lm(mpg ~ wt * hp + qsec + offset(drat), motors, weights = carb)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## zero_weights
fit <- lm(mpg ~ wt + hp + qsec, motors, weights = carb - 1)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## collinear
fit <- lm(mpg ~ wt + hp + I(wt + hp) + qsec, motors)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## missing_values
fit <- lm(Ozone ~ Solar.R + Wind * Temp, air)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## lower_and_size
fit <- lm(mpg ~ wt * hp + qsec * drat + am + disp, motors)
a <- brute(fit, ~ wt:hp, nvmax = 5)  # py: a = all_subsets(fit, "~ wt:hp", nvmax=5)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## logistic
fit <- glm(low ~ age + lwt + race * smoke + ht, binomial, births)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## counts_probit
fit <- glm(cbind(ncases, ncontrols) ~ agegp + alcgp + tobgp, binomial("probit"), cancer)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## poisson_offset
fit <- glm(incidents ~ type + year + period + offset(log(service)), poisson, ships)
a <- brute(fit, ~ period)  # py: a = all_subsets(fit, "~ period")
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## gamma_missing
fit <- glm(Ozone ~ Solar.R + Wind + Temp, Gamma("log"), air)
a <- brute(fit, nvmax = 2)  # py: a = all_subsets(fit, nvmax=2)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## gaussian_glm
fit <- glm(mpg ~ wt * hp + qsec, gaussian, motors, weights = gear)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))

## quasipoisson
fit <- glm(breaks ~ wool * tension, quasipoisson, looms)
a <- brute(fit)  # py: a = all_subsets(fit)
colnames(a$table)  # py: show(list(a.table.columns[1:]))
for (j in colnames(a$table)) num(a$table[, j])  # py: for j in a.table.columns[1:]: num(a.table[j])
for (m in a$best) num(coef(m))  # py: for m in a.best.values(): num(coef(m))
