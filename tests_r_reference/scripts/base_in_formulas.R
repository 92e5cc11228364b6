# The functions of base in formulas: coefficients, and predictions on new rows.
cars <- data.frame(mtcars[c("mpg", "wt", "hp", "disp", "qsec", "cyl")], name = rownames(mtcars), row.names = NULL)
cars$kind <- factor(c("van", "coupe", "saloon")[mtcars$gear - 2])
cars$holed <- replace(cars$qsec, c(2, 11), NA)
fresh <- data.frame(wt = c(2.25, 3.1, 4.4), hp = c(90, 150, 260), disp = c(100, 140, 390), qsec = c(16, 18.5, 20), cyl = c(4, 6, 8),
                    name = c("Merc 190", "Fiat Uno", "Volvo 240"), kind = c("van", "coupe", "van"), holed = c(17, NA, 19))
beta <- c(2, -1)

## mathematics
for (f in c(mpg ~ acos(wt / 6) + sinh(wt), mpg ~ atan2(wt, qsec) + gamma(wt), mpg ~ choose(cyl, 2) + digamma(hp), mpg ~ round(wt, cyl / 2 - 2) + signif(hp, 1))) print(coef(lm(f, cars)))
for (f in c(mpg ~ acos(wt / 6) + sinh(wt), mpg ~ atan2(wt, qsec) + gamma(wt), mpg ~ choose(cyl, 2) + digamma(hp), mpg ~ round(wt, cyl / 2 - 2) + signif(hp, 1))) print(predict(lm(f, cars), fresh))

## distributions
for (f in c(mpg ~ pt(wt, 3) + dnorm(qsec, 18, 2), mpg ~ pchisq(wt, cyl, lower.tail = FALSE), mpg ~ qgamma(wt / 6, shape = 2) + plogis(hp, 150, 50))) print(coef(lm(f, cars)))
for (f in c(mpg ~ pt(wt, 3) + dnorm(qsec, 18, 2), mpg ~ pchisq(wt, cyl, lower.tail = FALSE), mpg ~ qgamma(wt / 6, shape = 2) + plogis(hp, 150, 50))) print(predict(lm(f, cars), fresh))

## text
for (f in c(mpg ~ grepl("^Merc|Fiat", name) + nchar(name), mpg ~ I(toupper(substr(name, 1, 1)) == "M"), mpg ~ sprintf("%02d", cyl), mpg ~ sub("n$", "", kind) + startsWith(name, "Merc"), mpg ~ grepl(paste(c("Merc", "Volvo"), collapse = "|"), name), mpg ~ match(kind, c("van", "saloon", "coupe")))) print(coef(lm(f, cars)))
for (f in c(mpg ~ grepl("^Merc|Fiat", name) + nchar(name), mpg ~ I(toupper(substr(name, 1, 1)) == "M"), mpg ~ sprintf("%02d", cyl), mpg ~ sub("n$", "", kind) + startsWith(name, "Merc"), mpg ~ grepl(paste(c("Merc", "Volvo"), collapse = "|"), name), mpg ~ match(kind, c("van", "saloon", "coupe")))) print(predict(lm(f, cars), fresh))

## across-columns
for (f in c(mpg ~ rowMeans(cbind(hp, disp)), mpg ~ rowSums(cbind(wt, holed), na.rm = TRUE), mpg ~ apply(cbind(hp, disp), 1, max), mpg ~ apply(cbind(wt, holed), 1, mean, na.rm = TRUE), mpg ~ sapply(wt, log, base = 2), mpg ~ mapply(max, hp, disp), mpg ~ I(cbind(wt, qsec) %*% beta))) print(coef(lm(f, cars)))
for (f in c(mpg ~ rowMeans(cbind(hp, disp)), mpg ~ rowSums(cbind(wt, holed), na.rm = TRUE), mpg ~ apply(cbind(hp, disp), 1, max), mpg ~ apply(cbind(wt, holed), 1, mean, na.rm = TRUE), mpg ~ sapply(wt, log, base = 2), mpg ~ mapply(max, hp, disp), mpg ~ I(cbind(wt, qsec) %*% beta))) print(predict(lm(f, cars), fresh))

## intervals-and-levels
for (f in c(mpg ~ findInterval(wt, c(2.5, 3.5)), mpg ~ reorder(kind, wt), mpg ~ is.finite(holed) + is.nan(holed), mpg ~ paste(is.na(holed), cyl > 4, sep = "/"))) print(coef(lm(f, cars)))
for (f in c(mpg ~ findInterval(wt, c(2.5, 3.5)), mpg ~ reorder(kind, wt), mpg ~ paste(is.na(holed), cyl > 4, sep = "/"))) print(predict(lm(f, cars), fresh))

## summaries
for (f in c(mpg ~ I(wt - mean(wt, trim = .1)), mpg ~ I((hp - median(hp)) / mad(hp)), mpg ~ I(wt / IQR(wt)), mpg ~ I(wt - weighted.mean(wt, hp)), mpg ~ I(wt * cor(wt, hp)), mpg ~ I(wt > quantile(wt, .3, type = 6)))) print(coef(lm(f, cars)))

## all-rows
for (f in c(mpg ~ ave(wt, cyl), mpg ~ ave(wt, cyl, kind, FUN = median), mpg ~ c(NA, diff(wt)), mpg ~ cummax(hp) + rev(wt), mpg ~ rank(hp, ties.method = "min") + order(wt), mpg ~ duplicated(hp))) print(coef(lm(f, cars)))
for (f in c(mpg ~ tapply(wt, kind, mean)[kind], mpg ~ as.numeric(table(kind)[kind]), mpg ~ nchar(sapply(strsplit(name, " "), "[", 1)), mpg ~ replace(hp, hp > 200, 200), mpg ~ cars[, "wt"] + rowMeans(cars[, c("hp", "disp")]))) print(coef(lm(f, cars)))

## faults
fails(lm(mpg ~ nchar(), cars)); fails(lm(mpg ~ pt(wt), cars)); fails(lm(mpg ~ sapply(wt, absent), cars)); fails(lm(mpg ~ diff(wt), cars))

## outside-formulas
print(c(acos(0.5), sinh(1), cosh(1), asinh(1), acosh(2), gamma(4.5), digamma(2), lfactorial(10), atan2(1, -2)))  # py: R.print(R.c(R.acos(0.5), R.sinh(1), R.cosh(1), R.asinh(1), R.acosh(2), R.gamma(4.5), R.digamma(2), R.lfactorial(10), R.atan2(1, -2)))
print(contrasts(C(cars$kind, "contr.sum")))  # py: R.print(R.contrasts(R.C(cars["kind"], "contr.sum")))
print(contrasts(C(cars$kind, "contr.treatment", base = 2)))  # py: R.print(R.contrasts(R.C(cars["kind"], "contr.treatment", base=2)))
print(as.numeric(difftime("2020-03-01", "2020-01-01", tz = "UTC"), units = "hours"))  # py: R.print(R.as_numeric(R.difftime("2020-03-01", "2020-01-01", tz="UTC"), units="hours"))
