# Tables of three or more dimensions.
tab <- xtabs(~ cyl + am + vs, mtcars)
tab
tab * c(1, 100)
four <- table(mtcars$cyl, mtcars$am, mtcars$vs, mtcars$gear > 3)
four
dim(four)
dimnames(tab)
c(length(tab), sum(tab), max(tab), nrow(tab), ncol(tab))
tab[, , 1]
tab["6", , ]
tab[, 1, 1]
tab[1, 2, 2]
tab[5]
tab[-1, , 2:1]
four[, , , "TRUE"]
head(tab, 1)
shares <- prop.table(tab, c(1, 3))
round(shares, 2)
prop.table(tab)
margin.table(tab, c(3, 1))
margin.table(tab, c(2, 3, 1))
margin.table(tab, 2)
addmargins(tab)
as.data.frame(tab)
aperm(tab, c(3, 1, 2))
ftable(tab)
ftable(tab, row.vars = 1)
ftable(tab, col.vars = c("cyl", "vs"))
ftable(tab, row.vars = 3, col.vars = 1)
ftable(tab, row.vars = 1:3)
ftable(prop.table(tab))
ftable(four)
ftable(am ~ cyl + vs, mtcars)
ftable(vs + am ~ cyl, data = tab)
ftable(mtcars[c("am", "vs", "gear")])
odds <- function(m) (m[1, 1] + 0.5) * (m[2, 2] + 0.5) / ((m[1, 2] + 0.5) * (m[2, 1] + 0.5))
apply(tab, "cyl", odds)
collapsed <- apply(tab, c("vs", "cyl"), sum)
collapsed
thirds <- apply(tab, 1:3, function(x) x / 3)
thirds
class(thirds)
apply(tab, c(1, 3), function(x) x + 1)
apply(tab, 3, rowSums)
tab[1, 1, ] <- c(50, 60)
tab[, , 2]
dimnames(tab) <- list(size = c("s", "m", "l"), shift = c("auto", "hand"), shape = c("v", "line"))
tab
counts <- array(c(11, 10, 25, 27, 16, 22, 4, 10), c(2, 2, 2), list(drug = c("a", "b"), cured = c("y", "n"), site = 1:2))
counts
cells <- as.data.frame(as.table(counts))
deviance(glm(Freq ~ drug + cured + site, poisson, cells))
xtabs(Freq ~ site + drug + cured, cells)
with(mtcars, tapply(mpg, list(cyl = cyl, am = am, vs = vs), mean))
table(a = c(1, NA, 1), b = c("x", "y", "y"), c = c(NA, 2, 2), useNA = "ifany")
as.vector(counts)
which(counts > 20)
apply(counts, 3, function(m) c(low = min(m), mid = mean(m), high = max(m)))
apply(margin.table(tab, 1:2), 1, function(row) row / sum(row))
apply(table(mtcars$am, mtcars$gear), 2, function(column) column / 2)
# A column comes before the script's variable, even one called F.
F <- c("near", "far")
grid <- expand.grid(u = 1:2, v = 1:2, F = F)
grid$n <- 1:8
xtabs(n ~ F + u + v, grid)
counts[[2, 1, 2]]
