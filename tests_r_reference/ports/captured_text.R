# Printed text that is kept as lines.
fit <- lm(mpg ~ wt, mtcars)
lines <- capture.output(coef(fit), cat("a\nb"), invisible(2), 1)
lines
capture.output(invisible(1))
invisible(capture.output(small <- step(lm(mpg ~ wt + drat, mtcars))))
coef(small)
quiet <- function(model) {
  text <- capture.output(print(anova(model)))
  length(text)
}
quiet(fit)
writeLines(capture.output(for (i in 1:2) print(i)), stdout())
