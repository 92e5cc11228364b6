suppressMessages({library(MASS); library(nnet); library(dplyr)}); m <- mtcars
# case: whole
c(0, 1, 100)
# case: power of ten
100000
# case: half
0.5
# case: seven digits
1234567.8
# case: beside decimals
data.frame(n = 250, x = pi)
# case: three digits
print(data.frame(n = 250.4, x = pi), digits = 3)
# case: code
"1"
# case: codes in a frame
data.frame(id = c("007", "010"))
# case: sentence
"dose 1.50 mg"
# case: tibble
m %>% group_by(cyl, am) %>% summarise(mpg = mean(mpg), n = n(), .groups = "drop_last")
# case: long tibble
as_tibble(m)
# case: small coefficient
p <- polr(factor(gear) ~ dd, transform(m, dd = disp * 10)); p
coef(p)
sd(m$wt)
coef(lm(mpg ~ wt, m))
# case: odds
exp(coef(multinom(gear ~ wt, m, trace = FALSE)))
# case: rounded beside
data.frame(n = 250, x = round(pi, 2))
# case: word
"NaN"
# case: chances
predict(polr(factor(gear) ~ mpg + wt, m), m[1:3, ], type = "probs")
# case: short p-values
printCoefmat(coef(summary(lm(Fertility ~ ., swiss))), digits = 3, signif.stars = FALSE)
