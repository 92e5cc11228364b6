"""Pairs of R and the NumPy or pandas that it becomes, and of R for which those would be wrong."""

from pathlib import Path

import pytest

from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate

START = """
d <- mtcars
set.seed(1)
v <- rnorm(10)
mask <- sample(c(TRUE, FALSE), nrow(d), replace = TRUE)
train <- sample(nrow(d), 20)
fit <- lm(mpg ~ wt + hp, d)
beta <- coef(fit)
x <- model.matrix(mpg ~ ., d)
words <- c("a", "b", "c")
"""
PLAIN = [
    ("z <- d[!mask, ]", "z = d[~mask]"),
    ("z <- d[train, ]", "z = d.iloc[train - 1]"),
    ("z <- d[-train, ]", "z = d.drop(d.index[train - 1])"),
    ("z <- d[1:5, c('wt', 'hp')]", "z = d[['wt', 'hp']].iloc[:5]"),
    ("z <- d[, -1]", "z = d.drop(columns='mpg')"),
    ("z <- d[order(d$wt), ]", "z = d.sort_values('wt', kind='stable')"),
    ("z <- d[which(d$wt > 3 & d$am == 1), ]", "z = d[(d['wt'] > 3) & (d['am'] == 1)]"),
    ("z <- dim(d)[1]", "z = len(d)"),
    ("d$wt[d$wt > 5] <- 5", "d.loc[d['wt'] > 5, 'wt'] = 5"),
    ("d[d$wt > 5, 'hp'] <- NA", "d.loc[d['wt'] > 5, 'hp'] = R.NA"),
    ("z <- words[-1]", "z = words[1:]"),
    ("z <- paste(words, collapse = ' + ')", "z = ' + '.join(words)"),
    ("z <- setdiff(names(d), 'mpg')", "z = [column for column in d.columns if column != 'mpg']"),
    ("z <- x[, -1]", "z = x.iloc[:, 1:]"),
    ("z <- v * 2 - v / 3 + 1", "z = v * 2 - v / 3 + 1"),
    ("z <- sqrt(abs(v[v > 0]))", "z = np.sqrt(np.abs(v[v > 0]))"),
    ("z <- ifelse(v > 0, 1, 0)", "z = np.where(v > 0, 1.0, 0.0)"),
    ("z <- v[which.min(v)]", "z = v[np.argmin(v)]"),
    ("z <- 10^seq(1, -1, length.out = 5)", "z = 10.0 ** np.linspace(1, -1, 5)"),
    (
        "z <- mean((d$mpg[mask] - predict(fit, d[mask, ]))^2)",
        "z = np.mean((d['mpg'][mask] - predict(fit, d[mask])) ** 2)",
    ),
    ("z <- x[, names(beta)] %*% beta\nsum(z)", "z = x[beta.index] @ beta\nR.print(R.sum(z))"),
    ("z <- sapply(1:3, function(i) max(v * i))", "z = np.array([np.max(v * i) for i in range(1, 4)])"),
    ("z <- replicate(5, mean(rnorm(3)))", "z = np.array([np.mean(rnorm(3)) for _ in range(5)])"),
    (
        "z <- rep(NA, 19)\nfor (i in 1:19) z[i] <- mean((v - i)^2)",
        "z = np.full(19, R.NA)\nfor i in range(1, 20):\n    z[i - 1] = np.mean((v - i) ** 2)",
    ),
    (
        "for (i in 2:length(v)) v[i] <- v[i - 1] / 2",
        "for i in range(2, len(v) + 1):\n    v[i - 1] = v[i - 2] / 2",
    ),
    (
        "z <- v\nfor (i in 1:3) z[i] <- 0",
        "z = v\nz = z.copy()\nfor i in range(1, 4):\n    z[i - 1] = 0",
    ),
    (
        "error <- function(y, guess) mean((y - guess)^2)\nerror(d$mpg, fitted(fit))",
        "def error(y, guess):\n    return np.mean((y - guess) ** 2)\nR.print(error(d['mpg'], fitted(fit)))",
    ),
    (
        "for (i in 1:nrow(d)) if (d$am[i] > 0) d$hp[i] <- 0",
        "for i in range(1, len(d) + 1):\n    if am[i - 1] > 0:\n        d_hp[i - 1] = 0\nd['hp'] = d_hp",
    ),
]
NOT_PLAIN = [
    ("z <- v[11]", "z = R.at(v, 11)"),
    ("z <- v[-11]", "z = R.at(v, R.all_but(11))"),
    ("v[11] <- 1", "v = R.replace(v, 11, 1)"),
    ("z <- v + d$wt", "z = R.plus(v, d['wt'])"),
    ("z <- mean(d$mpg)", "z = R.mean(d['mpg'])"),
    ("z <- round(v, 1)", "z = R.round(v, 1)"),
    ("z <- words == 'a'", "z = R.eq(words, 'a')"),
    ("z <- d[sample(32, replace = TRUE), ]", "z = R.rows(d, sample(32, replace=True))"),
    ("z <- x[mask, ]", "z = R.rows(x, mask)"),
    ("z <- x[, names(beta)] %*% beta", "z = R.matmul(x[beta.index], beta)"),
    ("z <- rep(NA, 2)\nz[1] <- TRUE", "z = R.rep(R.NA, 2)\nz = R.replace(z, 1, True)"),
    ("for (i in 1:sum(mask)) z <- i", "for i in R.through(1, np.sum(mask)):\n    z = i"),
]


@pytest.mark.parametrize(("text", "ending"), PLAIN + NOT_PLAIN)
def test_the_port_ends_as_expected(text, ending, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    port, expected = translate(document_of(START + text).script, Path()), ending.splitlines()
    assert [line for one in port.statements for line in one.lines][-len(expected) :] == expected
