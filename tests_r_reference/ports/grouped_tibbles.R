# A tibble and its groups pass through functions, lists, indexing and binding.
suppressMessages(library(dplyr))
centre <- function() mutate(d, z = mpg - mean(mpg))
d <- mtcars[c("mpg", "cyl", "am", "wt")] %>% group_by(cyl, am)
print(head(centre()$z, 3))
class(d)
sizes <- function(x) summarise(x, n = n())
sizes(d)
sizes(sizes(d))
sizes(mtcars)
held <- list(plain = head(mtcars[1:2], 1), grouped = head(d, 1))
held
held$grouped[, "mpg"]
either <- function(yes) if (yes) tibble(a = 1) else data.frame(a = 1)
either(TRUE)[, 1]
either(FALSE)[, 1]

few <- d[c(3, 5, 1, 2), ]
few[c("am", "wt")]
half <- few$wt / 2
cbind(few, z = 1, half)
cbind(z = 1, few)
cbind(ungroup(few), half)
rbind(few, few)[4:5, ]
few$double <- few$mpg * 2
few[2, "wt"] <- 0
names(few)[2] <- "pots"
few
names(few) <- toupper(names(few))
group_vars(few)
few$AM <- NULL
few
held$grouped$mp
transform(few, k = 1)
within(few, k <- MPG - mean(MPG))
as.data.frame(few)
ungroup(few) * 2
round(few)
str(ungroup(few))
subset(few, MPG > 21, c(MPG, WT))
print(few, n = 1)
by(few, few$POTS > 4, function(part) part[1, c("MPG", "WT")])

head(select(d, kind = am, wt), 1)
head(transmute(d, z = wt / max(wt)), 2)
distinct(d)[1, ]
distinct(group_by(mtcars, am), vs)
count(d)
top_n(group_by(d, am), 1, wt)
slice_min(group_by(d, am), wt - mean(wt), n = 2)
slice_tail(group_by(d, am), n = 1)
group_vars(group_by(d, wt, .add = TRUE))
group_vars(ungroup(d, cyl))
group_vars(left_join(d, data.frame(cyl = 4, am = 1), by = "cyl"))
group_vars(bind_rows(d, mtcars))
group_vars(bind_cols(d, z = 1))
d %>% summarise(m = mean(wt), spread = sum((wt - m)^2), .groups = "drop")
as_tibble(table(am = mtcars$am))
bind_rows(c(a = 1), c(a = 2))

gaps <- data.frame(g = c("a", "a", "b"), x = c(100000L, NA, 200000L))
gaps %>% group_by(g) %>% summarise(q = sum(x), top = max(x))
tapply(gaps$x, gaps$g, sum)

# With this many groups, they are summarised all at once.
air <- airquality %>% group_by(Day)
air %>% summarise(n = n(), total = sum(Ozone), mid = median(Temp), s = sd(Ozone, na.rm = TRUE), se = s / sqrt(n))
air %>% mutate(z = (Wind - mean(Wind)) / sd(Wind), gap = Ozone - min(Ozone, na.rm = TRUE)) %>% filter(z == max(z))
tapply(airquality$Ozone, airquality$Day, function(x) sum(is.na(x)) / length(x))
head(ave(airquality$Wind, airquality$Day, FUN = function(x) x / sum(x)))
head(aggregate(Ozone ~ Day, airquality, var), 3)
head(apply(as.matrix(airquality), 1, function(row) max(row) - min(row)))
