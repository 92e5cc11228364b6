# What each layer draws, as numbers
library(ggplot2)
show <- function(p, columns, i = 1, rows = NULL) {
  d <- layer_data(p, i)
  for (name in columns) {
    values <- as.numeric(d[[name]])
    if (!is.null(rows)) values <- values[rows]
    cat(name, round(values, 3) + 0, "\n")
  }
}
d <- data.frame(x = c(1.3, 2, 4.4, 7, 10.3, NA), y = c(1, 2, 3, 5, 8, 4), g = c("b", "B", "a", NA, "a", "A"))
bars <- c("xmin", "xmax", "count")

# Bins, and values on their edges
p <- ggplot(d, aes(x))
show(p + geom_histogram(bins = 4), bars)
show(p + geom_histogram(bins = 1), bars)
show(p + geom_histogram(bins = 4, center = 0), bars)
show(p + geom_histogram(bins = 3, boundary = 1.3), bars)
show(p + geom_histogram(binwidth = 2, boundary = 0, closed = "left"), bars)
show(p + geom_histogram(breaks = c(0, 2, 7, 11), aes(y = ..density..)), c("xmin", "y"))
show(p + geom_histogram(bins = 4) + xlim(0, 8), "count")
show(ggplot(mtcars, aes(mpg)) + geom_histogram(), "count")
show(ggplot(mtcars, aes(drat)) + geom_histogram(binwidth = 0.1, boundary = 0), "count")
show(ggplot(mtcars, aes(y = hp)) + geom_histogram(bins = 5) + scale_y_log10(), c("x", "ymin"))
show(ggplot(data.frame(x = c(3, 3)), aes(x)) + geom_histogram(), bars)

# The order of levels, NA, and stacks
show(ggplot(d, aes(g, y)) + geom_point(), "x")
show(ggplot(d, aes(x > 3, y)) + geom_point(), "x")
show(ggplot(mtcars, aes(reorder(factor(carb), -mpg), mpg)) + geom_point(), "x")
show(ggplot(mtcars, aes(factor(cyl))) + geom_bar(aes(y = after_stat(count / sum(count)))), c("x", "y"))
tops <- function(bars) bars$ymax[order(bars$x, bars$group)]
tops(layer_data(ggplot(mtcars, aes(factor(cyl), fill = factor(am))) + geom_bar()))
show(ggplot(mtcars, aes(factor(cyl), mpg)) + geom_boxplot() + ylim(12, 30), c("lower", "middle", "upper", "ymax"))
show(ggplot(mtcars, aes(hp, factor(am))) + geom_boxplot(), c("xlower", "xmiddle", "xmax", "y"))
show(ggplot(mtcars, aes(factor(cyl), mpg)) + stat_summary(), c("y", "ymin"))
show(ggplot(mtcars, aes(factor(cyl), mpg)) + stat_summary(fun = median, geom = "point"), "y")

# Boxes and labels on their side
show(ggplot(mtcars, aes(mpg, cyl, group = cyl)) + geom_boxplot(), c("xmiddle", "y"))
counts <- data.frame(n = c(3, 8, 4, 2), k = c("a", "a", "b", "b"), g = c("u", "v", "u", "v"))
p <- ggplot(counts, aes(n, k, group = g, label = n))
print(sort(layer_data(p + geom_text(position = position_stack(vjust = 0.5)))$x))
print(sort(as.numeric(layer_data(p + geom_text(position = position_dodge(0.8)))$y)))

# Smoothers and quantiles
band <- c("x", "y", "ymin", "ymax")
some <- c(1, 30, 80)
p <- ggplot(mtcars, aes(wt, mpg)) + geom_point()
show(p + geom_smooth(), band, 2, some)
show(p + geom_smooth(method = lm, formula = y ~ poly(x, 2), level = 0.9), band, 2, some)
show(p + geom_smooth(aes(weight = hp), method = "lm"), band, 2, some)
show(ggplot(mtcars, aes(wt, am)) + geom_smooth(method = "glm", method.args = list(family = binomial)), band, 1, some)
show(ggplot(mtcars, aes(mpg)) + geom_density(adjust = 2), c("x", "y"), 1, c(1, 200, 512))
show(ggplot(mtcars, aes(sample = mpg)) + stat_qq(), c("x", "y"), 1, c(1, 9, 32))
show(ggplot(d, aes(sample = y)) + stat_qq_line(), c("x", "y"))

# A fit as data, and the script's variables
fit <- lm(mpg ~ log(wt), mtcars)
k <- 2
show(ggplot(fit, aes(.fitted, .stdresid * k)) + geom_point(), c("x", "y"), 1, 1:3)
show(ggplot(mtcars, aes(predict(fit, type = "response"), resid(fit))) + geom_point(), c("x", "y"), 1, 1:3)
odd <- data.frame(`a+b` = 1:2, a = 5:6, b = 7:8, Price..USD..x = 3:4, check.names = FALSE)
column <- "Price..USD..x"
show(ggplot(odd, aes(`a+b`, .data[[column]])) + geom_point(), c("x", "y"))
show(qplot(a^2, b, data = odd), c("x", "y"))

# Jitter, and the random numbers that follow it
set.seed(1)
show(ggplot(d[1:5, ], aes(g, x)) + geom_jitter(), c("x", "y"))
p <- ggplot(odd, aes(a, b)) + geom_point(position = position_jitter(width = 0, height = 2))
show(p, c("x", "y"))
print(runif(2))
