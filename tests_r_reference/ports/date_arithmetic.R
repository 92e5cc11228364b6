# Dates take numbers as days.
start <- as.Date("2020-01-01")
print(start + 5)
visits <- data.frame(day = start + 0:3, y = 1:4)
visits$due <- visits$day + 7
print(visits[visits$day > max(visits$day) - 2, ])
print(visits$due - visits$day > 3)

# Lengths of time count in the unit that R has
a <- as.Date(c("2020-01-01","2021-03-05")); b <- as.Date(c("2024-01-07","2022-03-05"))
print(as.numeric((b - a)/365.25))
t1 <- as.POSIXct("2020-01-01 10:00", tz="UTC"); t2 <- as.POSIXct("2020-01-01 13:30", tz="UTC")
print(as.numeric(difftime(t2,t1,units="mins"))); print(as.numeric(difftime(b,a,units="weeks")))
