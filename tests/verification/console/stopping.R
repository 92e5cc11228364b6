library(MASS); library(nnet); m <- transform(mtcars, g = factor(gear))
# case: polr
s <- step(polr(g ~ wt + qsec + vs, m)); s; summary(s); s$anova
# case: multinom
s <- step(multinom(g ~ wt, m), ~ . + vs, steps = 1); s; summary(s); s$anova
# case: only a summary
summary(multinom(g ~ wt, m))
# case: aov
s <- step(aov(breaks ~ wool * tension, warpbreaks)); s; summary(s)
# case: glm.nb
s <- stepAIC(glm.nb(hp ~ wt + am + vs + drat + gear, m), trace = 0); s; s$anova
# case: path alone
s$anova
# case: after polr
p <- polr(g ~ wt, m); p; sd(m$wt)
