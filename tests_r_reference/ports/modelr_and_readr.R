# modelr, broom, and readr on text
suppressPackageStartupMessages({
  library(dplyr)
  library(purrr)
  library(readr)
  library(modelr)
  library(broom)
})

set.seed(4)
crossv_mc(mtcars[1:20, ], 10) %>%
  mutate(fit = map(train, ~ lm(mpg ~ wt, data = .x)), error = map2_dbl(fit, test, rmse), n = map_int(test, nrow)) %>%
  select(.id, error, n)
crossv_kfold(airquality, 3) %>%
  mutate(train = map(train, as_tibble), fit = map(train, ~ lm(log(Ozone) ~ Wind, .)), r2 = map2_dbl(fit, test, rsquare)) %>%
  pull(r2) %>%
  unname()
modelr::bootstrap(iris, 2) %>% mutate(slope = map_dbl(strap, ~ coef(lm(Sepal.Length ~ Petal.Width, .x))[[2]])) %>% select(-strap)
crossv_mc(iris, 2, test = 0.3)
runif(1)

fit <- lm(Ozone ~ Solar.R, airquality)
c(rmse(fit, airquality), mae(fit, airquality), mse(fit, airquality[0, ]))
airquality[4:6, 1:2] %>% add_predictions(fit) %>% add_residuals(fit, "miss")
odds <- glm(am ~ wt, binomial, mtcars)
rmse(odds, mtcars)
mtcars %>% group_by(cyl) %>% add_predictions(odds, type = "response") %>% summarise(p = mean(pred))
head(augment(fit), 3)
head(augment(lm(Sepal.Length ~ Petal.Width, iris)), 2)
augment(odds, newdata = mtcars[1:2, 5:6], type.predict = "response")
glance(anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars)))
glance(anova(glm(am ~ 1, binomial, mtcars), odds))

text <- "a,b,c\n1,y,1.5\n02,x,\n3,NA,$4\n"
read_csv(I(text), col_types = "ifn")
read_csv(I(text), col_types = "c_")
read_csv(I(text), col_types = cols_only(c = "c", a = col_double()))
levels(read_csv(I(text), col_types = cols(b = col_factor(c("x", "y", "z")), .default = "c"))$b)
read_csv(I(text), col_select = c(c, first = a), na = c("", "$4"), show_col_types = FALSE)
read_csv(I(text), col_names = c("u", "v"), col_types = "i_c", skip = 1, n_max = 2)
read_csv(I(text), col_types = "ifn", n_max = 0)
read_csv2(I("a;b;c\n1,5;1.000;1.5\n2;2;0.5\n"), show_col_types = FALSE)
read_tsv(I("a\tb\n1,200\t x\nNA\ty\n"), show_col_types = FALSE)
read_delim(I("a|b\n1| x\n 2|y\n"), show_col_types = FALSE)
read_delim(I("a:b\n1,5:x\n"), ":", locale = locale(decimal_mark = ","), show_col_types = FALSE)
read_table(I("a   b\n 1.5  x\n\nNA \"y\"\n"), show_col_types = FALSE)
parse_number(c("$1,234.5x", "a-3", "1e3", NA, "1-2", "-.5", "1.2.3"))
parse_number(character())
crossv_kfold(iris, 2)
