# Dates take numbers as days.
start <- as.Date("2020-01-01")
print(start + 5)
visits <- data.frame(day = start + 0:3, y = 1:4)
visits$due <- visits$day + 7
print(visits[visits$day > max(visits$day) - 2, ])
print(visits$due - visits$day > 3)
