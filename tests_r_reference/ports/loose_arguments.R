# Arguments that R takes in other forms or places than the usual ones.
library(dplyr)
library(tidyr)
library(glmnet)

# A matrix of predictions keeps its row names through arithmetic.
fit <- lm(log(mpg) ~ wt, mtcars)
exp(predict(fit, data.frame(wt = 3), interval = "prediction"))
limits <- predict(fit, data.frame(wt = c(2, 3, 4)), interval = "confidence")
raised <- exp(limits)
apply(raised[, 2:3], 1, diff)
2 * limits
rownames(sqrt(model.matrix(~ x, data.frame(x = c(4, 9)))))

# A vector within a list is searched as its code.
teams <- list(red = c("Ann", "Bo \"B\""), blue = c("Cy", NA), solo = "Di")
sapply(factor(c("Cy", "Di", "Ann")), function(who) names(teams)[grep(who, teams)])
grep("Bo", teams, value = TRUE)
grepl("y", teams)
sub(1, "one", c("a1", "b2"))
parts <- list(1:3, 2:1, c(100000L, 5L, NA), c(1.5, NA, 1 / 3, 1e5), NULL, character(0), numeric(0), c(TRUE, NA))
as.character(parts)
paste(list(factor(c("u", "v", "u")), c(`a b` = 1.5, 2), as.Date(c("2020-01-01", "2020-01-05")), c(NaN, Inf)))
writeLines(as.character(list(rep("abc", 200), rep(1.5, 300))))
grep("setosa|5.1", head(iris))

# A verb's frame may stand anywhere.
small <- data.frame(a = c(1, 2, 2), b = c(4, NA, 6))
rename(first = a, .data = small)
mutate(x = a * 2, .data = small)
mutate(x = a + 1, small)
count(x = small, a)
drop_na(b, data = small)
filter(a > 1, .data = small)

# glmnet reads a matrix of text, and ignores its columns of labels.
cars <- data.frame(
  shape = ifelse(mtcars$vs == 1, "line", "vee"), wt = mtcars$wt / 7, hp = mtcars$hp, cyl = factor(mtcars$cyl),
  gear = ifelse(mtcars$gear == 4, "four", as.character(mtcars$gear))
)
x <- as.matrix(cars)
lasso <- glmnet(x, mtcars$mpg)
coef(lasso, s = 0.5)
predict(lasso, as.matrix(cars[1:3, ]), s = 0.5)
coef(glmnet(x, mtcars$carb, family = "poisson", intercept = FALSE, penalty.factor = c(0, 1, 1, 1, 1)), s = 0.5)
set.seed(1)
ridge <- cv.glmnet(x, mtcars$am, family = "binomial", alpha = 0, nfolds = 4)
ridge$lambda.min
head(predict(ridge, newx = x, s = "lambda.min", type = "response"))
