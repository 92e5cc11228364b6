Sys.setenv(TZ = "UTC")
m <- data.frame(y = mtcars$mpg[1:12], n = c(0, 1, 4, 10, 11, 15, 30, 31, 45, 60, 61, 90))
m$day <- as.character(as.Date("2021-01-01") + m$n)
m$time <- format(as.POSIXct("2021-01-01 10:00:00") + m$n * 4000)

## dates
lm(y ~ as.Date(day), m)
lm(y ~ I(as.Date(day) - min(as.Date(day))) + I(as.Date(day) > "2021-01-20"), m)
lm(y ~ I(as.Date(day) - mean(as.Date(day))) + I(as.Date(day) >= median(as.Date(day))), m)
lm(y ~ factor(as.Date(n %/% 40, origin = "2020-02-28")), m)
lm(y ~ pmin(as.Date(day), as.Date("2021-02-01")) + I(as.Date(day) %in% c("2021-01-02", "2021-01-05")), m)
lm(y ~ poly(as.Date(day), 2), m)

## times
lm(y ~ as.POSIXct(time), m)
lm(y ~ as.Date(as.POSIXct(time)), m)
lm(y ~ as.numeric(as.POSIXct(time, tz = "Asia/Tokyo")), m)
lm(y ~ I(as.POSIXct(time) > quantile(as.POSIXct(time), 0.3)) + I(as.POSIXct(time) < "2021-01-03 12:00"), m)
lm(y ~ factor(as.POSIXct("2021-01-01") + n %/% 40 * 1800.5), m)

## differences
lm(y ~ I(as.POSIXct(time) - as.POSIXct("2021-01-01 10:00:00")), m)
lm(y ~ I(as.POSIXct(time) - as.POSIXct("2021-01-01 09:58:00")), m)
lm(y ~ I(as.POSIXct(time) - as.POSIXct("2021-01-01")), m)
lm(y ~ I(as.POSIXct(time) - as.POSIXct("2020-01-01")), m)
lm(y ~ difftime(as.Date(day), as.Date("2021-01-01"), units = "weeks"), m)
lm(y ~ as.numeric(as.Date(day) - as.Date("2021-01-01"), units = "hours"), m)
lm(y ~ round(abs(as.Date(day) - as.Date("2021-02-01")) / 7), m)
