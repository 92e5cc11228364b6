with_limits <- function(fit) {
  s <- summary(fit)
  s$coefficients <- cbind(s$coefficients[, 1], confint(fit), s$coefficients[, 2:4])
  s
}
fit <- lm(mpg ~ wt + hp, data = mtcars)
with_limits(fit)
s <- summary(fit)
kept <- s
s$coefficients[, 2] <- s$coefficients[, 2] * 100
s
coef(kept)
s$coefficients <- s$coefficients[-1, 1:3]
s
g <- summary(glm(am ~ wt, binomial, mtcars))
g$coefficients <- cbind(exp(coef(g)[, 1]), coef(g)[, 1], coef(g)[, -1])
g

f <- paste("mpg ~", paste(names(mtcars)[5:7], collapse = " + "))
whole <- lm(f, data = mtcars)
whole$call[[2]] <- f
coef(step(whole, trace = 0))

for (v in c("qsec", "am")) {
  print(coef(lm(substitute(mpg ~ x + I(x^2):wt, list(x = as.name(v))), data = mtcars)))
  print(coef(update(fit, substitute(. ~ . + x, list(x = as.name(v))))))
  print(coef(lm(bquote(.(as.name(v)) ~ wt), data = mtcars)))
}

library(survival)
coef(step(coxph(Surv(qsec, am) ~ wt + drat, data = mtcars), tarce = 0))
suppressMessages(library(pROC))
suppressWarnings(auc(roc(as.matrix(factor(mtcars$am)), mtcars$wt, quiet = TRUE)))

own <- list(statistic = sum(resid(fit)^2), p.value = 0.031)
class(own) <- "htest"
own
structure(list(statistic = c(Q = 1.234567), parameter = c(df = 2), p.value = 1e-30, method = "Mine", data.name = "x"),
  class = "htest")

suppressMessages(library(lme4))
round(attr(VarCorr(lmer(mpg ~ wt + (1 | cyl), data = mtcars)), "sc"), 3)

coef(suppressWarnings(lm(am ~ wt, data = mtcars, family = binomial)))
glmnet::glmnet(as.matrix(mtcars[5:7]), mtcars$mpg, nlambda = 5, nfolds = 3)$df

paste("Kept:", formula(fit)[3], "for", formula(fit)[2])
as.character(formula(whole)[[3]][2])
