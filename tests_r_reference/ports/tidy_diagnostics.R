# The checks as tidy tables
print(as.data.frame(broom::tidy(TukeyHSD(aov(mpg ~ factor(cyl) + factor(am), mtcars)))), digits = 4)
print(as.data.frame(broom::tidy(lmtest::coeftest(lm(mpg ~ wt, mtcars)), conf.int = TRUE)))
