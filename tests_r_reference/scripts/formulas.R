# Grammar, expressions, contrasts and the functions on formulas.
library(splines)
chicks <- as.data.frame(ChickWeight)[seq(1, 578, 7), c("weight", "Time", "Diet")]
trees <- datasets::trees
states <- data.frame(state.x77, region = state.region, check.names = FALSE)
gas <- data.frame(CO2)[-1]
few <- gas[c(1, 9, 24, 33, 47, 58, 66, 84), ]
fresh <- data.frame(Girth = c(9, 14.2, 21), Height = c(70, NA, 88))
holes <- transform(trees, Height = replace(Height, c(3, 9), NA), kind = rep(c("oak", "elm", NA, "ash"), length = 31))
girth <- trees$Girth
volume <- trees$Volume
degree <- 2
knots <- c(11, 15)
design <- unname(as.matrix(trees[1:2]))
named <- as.matrix(trees[1:2])
own <- cbind(c(1, -1, 0, 0), c(0, 0, 1, -1), c(1, 1, -1, -1))
labelled <- cbind(first = c(3, -1, -1, -1), rest = c(0, 2, -1, -1))

## term-algebra
for (f in c(y ~ a/b/c, y ~ (a + b)/c, y ~ a/(b + c), y ~ (a + b) %in% (c + d), y ~ (a + b) * (c + d), y ~ a * b * c * d)) print(labels(terms(f)))
for (f in c(y ~ (a + b:c + d)^3, y ~ (a + b + c + d)^3 - a:b, y ~ -a + b, y ~ a * b - a, y ~ a + -b, y ~ a + NULL, y ~ (a + b)^9)) print(labels(terms(f)))

## intercept-forms
for (f in c(y ~ a - 0, y ~ a + 0 + 1, y ~ 0 + a, y ~ a - (b - 1), y ~ a - (1), y ~ (a - 1) * b, y ~ -1, y ~ FALSE + a)) print(update(f, ~ .))

## invalid-formulas
fails(terms(y ~ a^1)); fails(terms(y ~ (a + b)^k)); fails(terms(y ~ 2 + a)); fails(terms(y ~ "a")); fails(terms(y ~ .))

## offsets-in-the-algebra
for (f in c(y ~ a + offset(o):b, y ~ a - offset(o), y ~ offset(o) * a, y ~ offset(o) - 1, y ~ offset(p) + a + offset(o))) print(update(f, ~ .))

## dot-expansion
for (f in c(Volume ~ ., log(Volume) ~ .^2, Volume ~ . - Girth, Volume ~ Height + ., Volume/Height ~ ., ~ ., Volume ~ Girth:., Volume ~ (.)^2 + log(Girth))) print(formula(terms(f, data = trees)))

## update-formulas
update(y ~ a + b, log(.) ~ . * c); update(y + z ~ a + b, .^2 ~ .:c); update(~ a, y ~ .); update(~ a, . ~ . + b)
update(y ~ a + b, ~ I(.^2)); update(y ~ a + b, ~ ./c); update(y ~ a + b, NULL ~ .); update(y ~ a - 1, ~ . + 1); update(y ~ a + b, ~ c - .)

## reformulate
reformulate(c("a", "b:c", "`d e`"), "log(y)"); reformulate("a", intercept = FALSE); reformulate("1", "y")

## terms-attributes
t <- terms(y ~ a * b + a:c + offset(o))
attr(t, "factors")  # py: print(t.factors)
attr(t, "order"); attr(t, "offset"); attr(t, "intercept"); attr(t, "response")  # py: [show(x) for x in (t.order, t.offset, t.intercept, t.response)]
writeLines(head(capture.output(t), -2))  # py: print(t)

## deparsing
formula(y ~ I(-a^2)+I(a%%b)+I(a%/%b)+I(a%in%c(1,2))+f(1e-5,0.0001,100000,123456789012,0x10,.5,5L)+g(!a,a<=b,a&b,x[,1],x[[1]]))
formula(`my y` ~ `if`+`_a`+`.1a`+a.b+.x+é+d$`b c`+f(`a b`="q\"r",n=NULL,v=NA)+splines::ns(x,2))

## line-breaks
formula(y ~ I(aaaaaaaaaaaaaaaaaaaaaaaaaaaa * bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb * ccccccccccccccccc/ddddddddddddddddddddddd/eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee - f) + cut(x, breaks = c(1000000.5, 2000000.5, 3000000.5, 4000000.5, 5000000.5, 1000000.5, 2000000.5, 3000000.5, 4000000.5, 5000000.5, 1000000.5)) + aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:bbbbbbbbbbbbbbbbbbbbbbbbbbbb:c %in% d)

## backquoted-names
f <- lm(`Life Exp` ~ Murder + `HS Grad` * region + log(Area), states); summary(f); anova(f); step(f)$anova

## caller-variables
lm(volume ~ poly(girth, degree)); lm(Volume ~ bs(Girth, knots = knots) + I(girth^degree), trees)

## dollar-and-brackets
lm(trees$Volume ~ trees$Girth + trees[["Height"]]); lm(trees[, 3] ~ trees[, "Girth"] + I(girth[31:1]))

## matrix-variables
lm(volume ~ design); lm(volume ~ as.matrix(named)); lm(volume ~ design[, 2] + cbind(a = girth, log(girth)))

## caller-function
halve <- function(x, by = 2) x / by  # py: halve = lambda x, by=2: x / by
f <- lm(Volume ~ halve(Girth) + halve(Height, by = 10), trees); f; predict(f, fresh)

## maths
num(model.matrix(~ log(Girth, 3) + log2(Girth) + log10(Girth) + log1p(Girth) + exp(-Girth) + expm1(1/Girth) + abs(Girth - 12) + sign(Girth - 12), trees))
num(model.matrix(~ sin(pi * Girth) + cos(Girth) + tan(Girth) + atan(Girth) + asin(1/Girth) + tanh(Girth/20) + asinh(Girth) + atan2(Girth, Height), trees))
num(model.matrix(~ floor(Girth) + ceiling(Girth) + trunc(-Girth) + round(Girth) + round(Girth/2, 1) + round(Height, -1) + signif(Volume, 2), trees))
num(model.matrix(~ lgamma(Girth) + factorial(Girth/4) + plogis(Girth - 12) + qlogis(Height/100) + pnorm(Girth - 12) + qnorm(Height/100), trees))

## arithmetic
num(model.matrix(~ I(-Girth^2) + I(2^-Girth) + I(-Height %% 7) + I(-Height %/% 7) + I(Girth - Height - 1) + I(Girth/Height * 2) + I(2^3^0.5 * Girth), trees))

## summaries
num(model.matrix(~ I(Girth - mean(Girth)) + I(Girth/sd(Girth)) + I(Girth - median(Girth)) + I(Girth/max(Girth, Height)) + I(Girth/sum(Girth)) + rank(Height) + cumsum(Girth), trees))
lm(Volume ~ I(Height - mean(Height, na.rm = TRUE)) + I(Girth > quantile(Girth, 0.75)), holes)

## logic
lm(Volume ~ I(Girth > 12 & Height <= 80) + I(Girth < 11 | !(Height != 80)) + xor(Girth > 14, Height > 75) + I(T * (Girth >= 18)), holes)
lm(Volume ~ is.na(Height) + I(kind %in% c("oak", "elm")) + I(Girth > 12 | Height > 75), holes)

## comparisons-of-text-and-factors
lm(uptake ~ I(Type == "Quebec") + I(ordered(conc) >= "350") + I(as.character(Treatment) < "d") + I(conc == "95"), gas)

## ifelse-pmin-pmax
lm(Volume ~ ifelse(Girth > 12, "wide", "slim") + ifelse(Height > 75, Height, 0) + pmin(Girth, 15) + pmax(Girth, Height/6, na.rm = TRUE), holes)

## factor-arguments
lm(weight ~ factor(Diet, levels = c(3, 1, 2)) + factor(Time > 10, labels = c("early", "late")), chicks)
lm(weight ~ factor(Diet, labels = "d") + factor(Time %/% 8, ordered = TRUE), chicks)
lm(Volume ~ factor(kind, exclude = NULL), holes); lm(weight ~ factor(Diet, labels = c("a", "b", "a", "b")), chicks)

## conversions
lm(uptake ~ as.numeric(Type) + as.integer(conc/300) + as.numeric(as.character(factor(conc))) + as.factor(conc > 300) + as.logical(conc %% 2), gas)

## relevel
lm(weight ~ relevel(Diet, ref = "3") * Time, chicks); lm(weight ~ relevel(factor(Time %/% 8), 2), chicks); fails(lm(weight ~ relevel(Diet, "7"), chicks))

## cut
for (f in c(~ cut(Girth, 3) - 1, ~ cut(Volume * 1000, 4) - 1, ~ cut(Height, c(-Inf, 75, 80, Inf), right = FALSE) - 1, ~ cut(Girth, 3, dig.lab = 1) - 1)) print(colnames(model.matrix(f, trees)))
lm(Volume ~ cut(Girth, quantile(Girth), include.lowest = TRUE) + cut(Height, seq(60, 90, by = 10), labels = c("a", "b", "c"), ordered_result = TRUE), trees)
summary(lm(Volume ~ cut(Height, c(70, 76, 85), labels = FALSE), trees))

## interaction-function
lm(uptake ~ interaction(Type, Treatment), gas); lm(uptake ~ I(Type:Treatment), gas); lm(Volume ~ factor(rep(1:2, c(15, 16))), trees)

## scale
f <- lm(Volume ~ scale(Girth, scale = FALSE) + scale(Height), holes); f; predict(f, fresh); lm(scale(Volume) ~ scale(Girth, FALSE) + scale(Height, 70, 5), trees)

## poly
f <- lm(Volume ~ poly(Girth, 3) + poly(Height, degree = 2, raw = TRUE), trees); summary(f); predict(f, fresh)
f <- lm(Volume ~ poly(Girth, Height, degree = 2), trees); f; predict(f, fresh); lm(Volume ~ poly(Girth, 1), trees)

## b-splines
for (f in c(~ bs(Girth), ~ bs(Girth, df = 6, degree = 2), ~ bs(Girth, df = 5, intercept = TRUE), ~ bs(Girth, knots = 12, Boundary.knots = c(5, 25)), ~ bs(Height, df = 4))) num(model.matrix(f, holes))

## natural-splines
for (f in c(~ ns(Girth), ~ ns(Girth, 5), ~ ns(Girth, df = 3, intercept = TRUE), ~ ns(Girth, df = 3, Boundary.knots = c(10, 18)), ~ ns(Height, 2))) num(model.matrix(f, holes))
f <- lm(Volume ~ splines::ns(Girth, knots = knots), trees); f; num(predict(f, fresh))

## knots-on-the-boundary
num(model.matrix(~ ns(pmax(Girth, 12), 4) + bs(pmin(Height, 76), df = 6), trees))

## named-contrasts
for (name in c("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")) print(coef(lm(weight ~ Diet * Time, chicks, contrasts = list(Diet = name))))

## contrast-matrices
lm(weight ~ Diet, chicks, contrasts = list(Diet = own)); anova(lm(weight ~ Diet, chicks, contrasts = list(Diet = labelled)))
for (given in list(labelled, contr.treatment(4, base = 2), contr.sum(4), contr.helmert, contr.treatment, c(1, 1, 0, -2))) print(coef(lm(weight ~ Diet, chicks, contrasts = list(Diet = given))))

## contrasts-option-and-function
options(contrasts = c("contr.sum", "contr.helmert")); summary(lm(log(uptake) ~ Type * Treatment + ordered(conc) + I(conc > 300):Type, gas))
lm(weight ~ C(Diet, treatment, base = 4) + C(factor(Time > 10), contr.treatment), chicks)

## many-ordered-levels
num(model.matrix(~ ordered(Time), chicks))

## contrasts-survive-step
step(lm(uptake ~ conc + Type + Treatment, gas, contrasts = list(Type = "contr.sum")), ~ .^2)

## model-matrix-print
model.matrix(uptake ~ Type * log(conc) + Treatment, few); model.matrix(lm(uptake ~ Type, few, contrasts = list(Type = contr.sum(2))))

## model-frame
model.frame(uptake ~ Type + log(conc) + I(conc > 300) + poly(conc, 2), few, weights = conc)
model.frame(lm(Volume ~ Height + kind, holes, subset = Girth < 11.2))

## text-and-row-functions
lm(uptake ~ paste(Type, Treatment, sep = "/") + c(factor(conc > 300)), gas, subset = which(conc > 100)); lm(Volume ~ paste0(kind, "s") + seq_len(31), holes, subset = complete.cases(holes))

## own-function-hides-that-of-r
scale <- function(x) x/10  # py: scale = lambda x: x / 10
lm(Volume ~ scale(Girth), trees)

## fitted-columns-on-new-rows
f <- lm(uptake ~ poly(conc, 2) + Type, gas); model.matrix(terms(f), few); model.matrix(f, data = few)

## matrix-in-a-list
f <- lm(volume ~ design, list(volume = volume, design = design)); num(predict(f, list(design = design * 2))); vcov(summary(f))

## named-arguments-are-matched-first
glm(weight ~ Time, chicks, family = poisson); lm(terms(lm(Volume ~ ., trees)), holes)$rank
