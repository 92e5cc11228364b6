suppressMessages(library(dplyr))
library(tibble)
options(warn = -1)
cars <- as.tibble(mtcars[1:6, c("mpg", "cyl", "wt")])
as_data_frame(as.matrix(mtcars)[1:2, 1:3])
as_tibble(as.matrix(mtcars)[1:2, 1:3], rownames = "model")
as_tibble(mtcars[1:2, 1:2], rownames = "car")
c(is_tibble(cars), is.tibble(mtcars))

cars %>% mutate(z = wt * 2, y = z + 1, z = round(z), w = z + y, z = factor(z))
cars %>% group_by(cyl) %>% mutate(z = wt - mean(wt), z = z / max(abs(z), 1))

by_level <- function(data, key, value) {
  data %>% filter({{ value }} > 2.5) %>% group_by({{ key }}) %>% summarise(top = max({{ value }}), n = n())
}
by_level(cars, cyl, wt)
by_level(value = wt, key = cyl, data = cars)
shares <- function(data, wt) {
  data %>% select({{ wt }}, mpg) %>% summarise(total = sum(mpg), .by = {{ wt }}) %>% arrange(desc({{ wt }}))
}
shares(cars, cyl)
counts <- function(data, key) data %>% count({{ key }})
counts(cars, cyl)
mpg <- "wt"
cars %>% mutate(twice = 2 * .data[[mpg]], more = .data$cyl + 1)
knitr::kable(cars, captions = "Idle", digits = 1)
