# Survival times that are kept in a column of the data.
library(survival)

d <- data.frame(weeks = mtcars$qsec, died = mtcars$am, wt = mtcars$wt, hp = mtcars$hp, drat = mtcars$drat, vs = mtcars$vs)
d$weeks[4] <- NA
d$outcome <- with(d, Surv(weeks, died))
head(d)
head(d, 3)
dim(d)
d$heavy <- d$wt > 3
fit <- coxph(outcome ~ wt + hp + drat, data = d)
summary(fit)
survfit(outcome ~ vs, data = d)
survdiff(outcome ~ heavy, d)
cox.zph(fit)

# Rows and columns are picked with it.
train <- d[c(1, 3, 5:28), ]
test <- d[d$hp > 200, ]
test
d[d$weeks > 20, ]
na.omit(d[1:5, c("outcome", "wt")])
few <- train[, c("outcome", "wt", "hp", "drat")]
chosen <- step(coxph(outcome ~ ., data = few))
predict(chosen, newdata = test)
slow <- subset(d, hp < 200)
coxph(outcome ~ wt, data = slow)
coef(coxph(d$outcome ~ d$wt))

copy <- d
copy[["spell"]] <- Surv(copy$drat, copy$weeks, copy$died)
tail(copy, 4)
coxph(spell ~ hp, copy)
copy$outcome <- NULL
names(copy)
