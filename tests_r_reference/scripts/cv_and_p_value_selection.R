# Cross-validation, and selection by p-value against a loop of add1 and drop1.
library(boot)
library(leaps)
library(splines)
savings <- LifeCycleSavings
crime <- MASS::UScrime
births <- transform(MASS::birthwt[-10], race = factor(race))
school <- MASS::quine
trees <- datasets::trees
menarche <- MASS::menarche
cars <- MASS::Cars93[c("Price", "Type", "MPG.city", "AirBags", "Horsepower", "Origin", "Weight", "Width", "RPM")]
cars$Pounds <- cars$Weight * 2.2
cars$Wheels <- 4
five <- rep_len(1:5, 47)

by_p <- function(fit, upper = formula(fit), lower = ~ 1, add = TRUE, drop = TRUE, enter = 0.05, remove = 0.1, test = "F") {
  upper <- terms(update(formula(fit), upper)); lower <- terms(update(formula(fit), lower))
  row <- function(move, df, p) {
    total <- if (inherits(fit, "glm")) fit$null.deviance else deviance(update(fit, ~ 1))
    r2 <- 1 - deviance(fit)/total
    data.frame(Step = move, Df = df, `p-value` = p, R2 = r2, `Adj. R2` = 1 - (1 - r2) * (nobs(fit) - 1)/df.residual(fit),
               AIC = extractAIC(fit)[2], check.names = FALSE)
  }
  path <- row("", NA, NA)
  repeat {
    move <- NULL
    if (drop && length(scope <- drop.scope(fit, lower))) {
      table <- drop1(fit, scope, test = test)[-1, ]; p <- table[[ncol(table)]]
      i <- if (any(table$Df == 0)) max(which(table$Df == 0)) else if (max(p) > remove) which.max(p)
      if (length(i)) move <- paste("-", scope[i])
    }
    if (is.null(move) && add && length(scope <- add.scope(fit, upper))) {
      table <- add1(fit, scope, test = test)[-1, ]; p <- table[[ncol(table)]]
      if (any(p < enter, na.rm = TRUE)) move <- paste("+", scope[i <- which.min(p)])
    }
    if (is.null(move)) return(path)
    fit <- update(fit, paste("~ .", move))
    path <- rbind(path, row(move, table$Df[i], p[i]))
  }
}
honest <- function(data, fold, select, response) {
  fits <- lapply(1:max(fold), function(k) { train <<- data[fold != k, ]; select() })
  errors <- sapply(1:max(fold), function(k) mean((response[fold == k] - predict(fits[[k]], data[fold == k, ], type = "response"))^2))
  mean <- weighted.mean(errors, table(fold))
  num(c(mean, sqrt(weighted.mean((errors - mean)^2, table(fold))/(max(fold) - 1))))
  invisible(fits)
}

## leave-one-out
for (f in c(Volume ~ Girth + Height, log(Volume) ~ poly(Girth, 3) + scale(Height), Volume ~ Girth + offset(Height/3) - 1)) num(cv.glm(trees, update(glm(Volume ~ 1, data = trees), f))$delta)

## leave-one-out-with-weights-and-cost
num(cv.glm(savings, glm(sr ~ pop15 + ddpi, data = savings, weights = pop75), function(y, yhat) max(abs(y - yhat)))$delta)

## leave-one-out-without-a-shortcut
num(cv.glm(trees, glm(Volume ~ ns(Girth, 3), data = trees))$delta); num(cv.glm(trees, glm(Volume ~ log(Girth), Gamma("log"), trees))$delta)

## seeded-folds
g <- glm(sr ~ ., data = savings); set.seed(4); r <- cv.glm(savings, g, K = 10); r$K; r$delta; num(cv.glm(savings, g, K = 7)$delta); num(runif(1))

## leave-one-out-draws-random-numbers
set.seed(9); invisible(cv.glm(trees, glm(Volume ~ Girth, data = trees))); num(runif(1))

## uneven-fold-count
set.seed(5); r <- cv.glm(trees, glm(Volume ~ Girth, data = trees), K = 20); r$K; num(r$delta)

## classification-error
set.seed(6); g <- glm(low ~ lwt + race + smoke, binomial, births)
num(cv.glm(births, g, function(y, p) mean(abs(y - p) > 0.5), K = 9)$delta)  # py: num(cv_glm(births, g, lambda y, p: np.mean(abs(y - p) > 0.5), K=9).delta)

## counts-and-proportions
set.seed(7); num(cv.glm(menarche, glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, menarche), K = 5)$delta)
num(cv.glm(school, MASS::glm.nb(Days ~ Eth + Age, school), K = 4)$delta, 1e-7)

## p-backward
by_p(lm(log(y) ~ ., crime), add = FALSE)  # py: print(step_p(lm("log(y) ~ .", crime), trace=0).anova)

## p-forward
full <- lm(log(y) ~ ., crime)
by_p(lm(log(y) ~ 1, crime), formula(full), drop = FALSE, enter = 0.2)  # py: print(step_p(lm("log(y) ~ 1", crime), formula(full), "forward", 0.2, trace=0).anova)

## p-both-ways
full <- lm(log(y) ~ ., crime)
by_p(lm(log(y) ~ Po2 + U1 + Time, crime), formula(full), enter = 0.15, remove = 0.15)  # py: print(step_p(lm("log(y) ~ Po2 + U1 + Time", crime), dict(upper=full), p_enter=0.15, p_remove=0.15, trace=0).anova)

## p-factors-and-marginality
by_p(lm(log(Days + 1) ~ Eth * Sex * Age * Lrn, school), add = FALSE, remove = 0.01)  # py: print(step_p(lm("log(Days + 1) ~ Eth * Sex * Age * Lrn", school), p_remove=0.01, trace=0).anova)

## p-lower-scope-and-interactions
by_p(lm(sr ~ dpi, savings), ~ (pop15 + pop75 + dpi + ddpi)^2, ~ dpi, enter = 0.1)  # py: print(step_p(lm("sr ~ dpi", savings), dict(lower="~ dpi", upper="~ (pop15 + pop75 + dpi + ddpi)^2"), p_enter=0.1, trace=0).anova)

## p-constant-and-aliased-columns
by_p(lm(Price ~ ., cars), enter = 0.05, remove = 0.05)  # py: print(step_p(lm("Price ~ .", cars), direction="both", p_remove=0.05, trace=0).anova)

## p-logistic
by_p(glm(low ~ ., binomial, births), test = "LRT")  # py: print(step_p(glm("low ~ .", binomial, births), direction="both", trace=0).anova)

## p-score-test-for-counts
by_p(glm(Days ~ 1, poisson, school), ~ Eth * Sex + Lrn, test = "Rao", enter = 1e-4, remove = 1e-3)  # py: print(step_p(glm("Days ~ 1", poisson, school), "~ Eth * Sex + Lrn", None, 1e-4, 1e-3, "Rao", trace=0).anova)

## p-quasi
by_p(glm(Days ~ (Eth + Sex + Age + Lrn)^2, quasipoisson, school), add = FALSE)  # py: print(step_p(glm("Days ~ (Eth + Sex + Age + Lrn)^2", quasipoisson, school), trace=0).anova)

## select-by-step
fits <- honest(crime, five, function() step(lm(log(y) ~ ., train), trace = 0, k = 3), log(crime$y))  # py: r = cv_select(step, lm("log(y) ~ .", crime), k=3, foldid=five); num([r.error, r.se])
sapply(names(crime)[1:15], function(name) mean(sapply(fits, function(f) name %in% labels(f))))  # py: print(r.frequency)

## select-with-seeded-folds
set.seed(8); honest(births, sample(rep(1:6, length = 189)), function() step(glm(low ~ lwt, binomial, train), ~ . + race + smoke + age + ht, trace = 0), births$low)  # py: set_seed(8); r = cv_select(step, glm("low ~ lwt", binomial, births), "~ . + race + smoke + age + ht", K=6); num([r.error, r.se])

## select-by-p-value
honest(crime, five, function() update(lm(y ~ ., train), paste("~ .", paste(by_p(lm(y ~ ., train), add = FALSE)$Step, collapse = " "))), crime$y)  # py: r = cv_select(step_p, lm("y ~ .", crime), foldid=five); num([r.error, r.se])

## select-by-size
x <- model.matrix(y ~ ., crime); fits <- lapply(1:5, function(k) regsubsets(y ~ ., crime[five != k, ], nvmax = 6))  # py: r = cv_select(regsubsets, "y ~ .", crime, nvmax=6, foldid=five)
num(sapply(1:6, function(size) mean(sapply(1:47, function(i) { b <- coef(fits[[five[i]]], size); (crime$y[i] - sum(x[i, names(b)] * b))^2 }))))  # py: num(r.error)
num(Reduce(`+`, lapply(fits, function(f) summary(f)$which[, -1]))/5)  # py: num(r.frequency)
