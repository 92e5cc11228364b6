# pcr and plsr.
library(pls)
cars <- mtcars; few <- mtcars[1:8, ]; three <- mtcars[c(1, 3, 5), ]
players <- ISLR::Hitters[1:90, ]; air <- airquality[1:14, -5]
set.seed(3)
wide <- as.data.frame(matrix(round(rnorm(15 * 40), 2), 15)); wide$y <- round(wide$V1 - wide$V2 + rnorm(15), 2)
spectra <- as.matrix(mtcars[3:6]); mileage <- mtcars$mpg; new_spectra <- unname(spectra[1:3, ])
R2_pls <- R2

## pcr-with-random-segments
set.seed(1)
f <- pcr(mpg ~ ., data = cars, scale = TRUE, validation = "CV", segments = 5)
f; summary(f); num(f$validation$pred); num(f$validation$adj); num(f$validation$segments$V2)  # py: show(f); show(summary(f)); num(f.validation.pred); num(f.validation.adj); num(f.validation.segments["V2"])
runif(1)
## plsr-with-factors-and-gaps
set.seed(2)
f <- plsr(log(Salary) ~ ., data = players, scale = TRUE, validation = "CV")
f; summary(f); num(MSEP(f, "all")$val); num(f$coefficients)
## unscaled-columns
num(plsr(Salary ~ ., data = players)$coefficients, 1e-6); num(pcr(Salary ~ ., data = players)$coefficients)
## leave-one-out
f <- plsr(mpg ~ ., 3, data = cars, validation = "LOO")
f; summary(f, what = "validation"); summary(f, "training", digits = 3, print.gap = 1); RMSEP(f); R2_pls(f)
## more-columns-than-rows
set.seed(4)
f <- pcr(y ~ ., data = wide, validation = "CV", segments = 4)
summary(f); num(coef(f))
g <- plsr(y ~ ., 6, data = wide, scale = TRUE, validation = "LOO")
summary(g); num(g$coefficients); num(plsr(y ~ ., data = wide)$coefficients)
## ncomp-is-reduced
f <- pcr(mpg ~ ., ncomp = 7, data = few, validation = "LOO")
f$ncomp
## kinds-of-segment
RMSEP(pcr(mpg ~ ., 3, data = cars, validation = "CV", segments = 5, segment.type = "consecutive"))
pcr(mpg ~ ., 3, data = cars, validation = "CV", segments = 3, segment.type = "inter")
RMSEP(pcr(mpg ~ ., 3, data = cars, validation = "CV", length.seg = 7, segment.type = "interleaved"))
summary(plsr(mpg ~ wt + hp, data = few, validation = "CV", segments = list(c(1, 5, 8), 2:4, 6:7)))
## coefficients
f <- pcr(mpg ~ wt + hp + factor(cyl), data = cars, scale = TRUE)
coef(f); coef(f, 1:2, intercept = TRUE); coef(f, comps = 2:3); explvar(f); f$scale
## predictions
f <- plsr(mpg ~ wt + hp + factor(cyl), data = cars, scale = TRUE, subset = gear < 5)
f; predict(f, three, ncomp = 2); predict(f, three); predict(f, three, comps = 2:3); predict(f, three, type = "scores")
## parts-of-plsr
for (m in c("kernelpls", "widekernelpls", "oscorespls", "simpls")) { f <- plsr(mpg ~ ., 4, data = cars, method = m, scale = TRUE); num(f$scores); num(f$loadings); num(f$projection); num(f$Yloadings); num(f$Xvar); num(f$Xmeans); num(f$residuals) }
## parts-of-pcr
f <- pcr(mpg ~ ., 4, data = cars, scale = TRUE)
num(abs(f$scores)); num(abs(f$loadings)); num(f$Xvar); num(f$Xtotvar); num(f$Ymeans); num(f$fitted.values)
## without-centring
f <- pcr(mpg ~ ., 3, data = few, center = FALSE, scale = TRUE, validation = "LOO")
summary(f); MSEP(f, "all", newdata = cars); coef(f, intercept = TRUE)
num(plsr(mpg ~ ., 3, data = cars, center = FALSE)$coefficients)
num(plsr(mpg ~ ., 3, data = cars, center = FALSE, method = "simpls")$coefficients)
## given-divisors
f <- plsr(mpg ~ wt + hp, data = cars, scale = c(2, 50), validation = "LOO")
RMSEP(f); coef(f, 1, intercept = TRUE); predict(f, three, 1)
## excluded-rows
f <- pcr(Ozone ~ ., 2, data = air, na.action = na.exclude)
summary(f); num(fitted(f)); num(residuals(f)); num(f$residuals); num(predict(f, air)); predict(f, ncomp = 1); RMSEP(f, newdata = air)
## estimates
f <- plsr(mpg ~ wt + hp + qsec, data = few, validation = "LOO")
MSEP(f, c("test", "train"), cars); R2_pls(f, "all", cars); MSEP(f, "adjCV"); MSEP(f, ncomp = 2, intercept = FALSE)
MSEP(f, "CV", ncomp = 2, intercept = FALSE); RMSEP(f, ncomp = 1:2)$val
## a-matrix-of-predictors
f <- pcr(mileage ~ spectra, 2)
coef(f); num(predict(f, new_spectra))
## what-is-refused
# only R warns: Scaling with (near)
# only R warns: using type = "numeric"
fails(pcr(mpg ~ wt + hp, 3, data = cars)); fails(pcr(factor(am) ~ wt, data = cars))
fails(pcr(mpg ~ wt, data = few, validation = "CV")); fails(pcr(mpg ~ wt, data = cars, validation = "LOO", segments = 3))
fails(pcr(mpg ~ wt + I(0 * hp), data = cars, scale = TRUE)); fails(predict(pcr(mpg ~ wt, data = cars), three, ncomp = 2))
fails(MSEP(pcr(mpg ~ wt, data = cars), "CV"))
## rows-that-are-left-out
summary(pcr(mpg ~ wt, data = cars, subset = hp < 300)); summary(pcr(mileage ~ spectra, 1, subset = mileage > 15))
summary(pcr(mpg ~ wt, data = few, subset = c(1:8, 1:3)))
