"""What the port leaves out, and what it must then leave out with it."""

from pathlib import Path

import pytest

from rstep import RStepError
from rstep.port.documents.document import MOST_CHARACTERS, document_of
from rstep.port.packages import known_packages
from rstep.port.pipeline import translate


@pytest.fixture(autouse=True)
def without_r(monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)


def ported(text):
    return translate(document_of(text).script, Path())


def left_out(text):
    return {one.statement.first_line: one.reason for one in ported(text).statements if one.status == "left out"}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("x <- 1\nx <- mystery(x)\nx + 1\nx <- 2\nx + 1", [2, 3]),
        ('library(pROC)\nr <- roc(mtcars$am, mtcars$wt)\nci.auc(r, method = "bootstrap")\nci.auc(r)', [3]),
        (
            "f <- pcr(mpg ~ ., data = mtcars)\ndim(coef(f))\ncoef(f)[1, 1]\npcr(cbind(mpg, hp) ~ wt, data = mtcars)",
            [2, 3, 4],
        ),
        ("f <- function() summary(pcr(mpg ~ wt, data = mtcars))\nfor (i in 1:2) f()", [1, 2]),
        ("x <- 1:3\nx[mystery()] <- 0\nsum(x)", [2, 3]),
        ("d <- mtcars\nnames(d)[2] <- 'mpg'\nd$mpg", [2, 3]),
        ("x <- 1\nf <- function() x\nx <- mystery()\nf()\nsapply(1, function(i) f())", [3, 4, 5]),
        ("x <- 1\nf <- function() x <<- mystery()\nf()\nx", [2, 3, 4]),
        ("x <- 1\nfor (i in 1:2) x <- mystery(i)\nx", [2, 3]),
        ("w <- mystery()\nlm(mpg ~ w, mtcars)\nlm(mpg ~ wt, mtcars, weights = w)", [1, 2, 3]),
        ("x <- 1\nsource('other.R')\nx\ny <- 2\ny", [2, 3]),
        ("options(OutDec = ',')\n1.5", [1, 2]),
        ("b <- boxplot(1:9)\nb[1]", [2]),
        ("set.seed(1)\nmystery()\nrunif(1)\nset.seed(2)\nrunif(1)", [2, 3]),
        ("set.seed(1)\nplot(jitter(1:3))\nf <- function() sample(3)\nf()", [4]),
        ("set.seed(1)\nks.test(1:3, 4:6)\nrunif(1)", [2]),
        ("d <- mtcars\nfit <- lm(mpg ~ wt, d)\nd <- d[1:9, ]\nstep(fit)\nupdate(fit)", [4]),
        ("x <- 1:5\ny <- x^2\nfit <- lm(y ~ x)\ny <- x^3\nupdate(fit)", [5]),
        ("a_b <- 3:1\nfor (a.b in 1:2) print(lm(I(a_b * a.b) ~ 1))", [2]),
        ("f <- function(x) function() { x <- x + 1; x }", [1]),
        ("f <- function(x) if (x) 1\nf(TRUE)", [2]),
        ("filter(mtcars, mpg > 1)", [1]),
        ("library(dplyr)\nlibrary(MASS)\nselect(mtcars, mpg)\ndplyr::select(mtcars, mpg)", [3]),
        ("sd(1:3, nonsense = 1)\nnames(aov(mpg ~ wt, mtcars))\nlm(mpg ~ wt, mtcars)$qr", [1, 2, 3]),
        ("length(summary(lm(mpg ~ wt, mtcars)))\nas.character(lm(mpg ~ wt, mtcars)$call)", [1, 2]),
        ("vif(mtcars)\ndeparse(1:3)\narray(0, c(2, 2, 2))", [1, 2, 3]),
        ("within(mtcars, {a <- 1; a <- 2})\nwithin(mtcars, {a <- 1; a[a > 0] <- 2})", [1, 2]),
        ("library(dplyr)\nmystery()\nsample_n(iris, 2)\nf <- function() sample_n(iris, 2)\nf()", [2, 3, 5]),
        ("f <- function(x, n = length(x)) { x <- na.omit(x); n }\nf(c(1, NA))", [1, 2]),
        ("rm(list = ls())\nset.seed(1)\nls()\nrunif(1)", [3]),
        ("d <- mtcars\ns <- Surv(d$qsec, d$am)\nmedian(s)\ns[[1]]\nl <- list()\nl$s <- s", [3, 4, 6]),
        ("d <- mtcars\nd$s <- Surv(d$qsec, d$am)\nd$s\nd[['s']]\nd[2, 's']\nsummary(d)\nhead(d)", [3, 4, 5, 6]),
        ("p <- poly(1:5, 2)\np\ndim(p)", [2]),
        ("d <- density(mtcars$mpg)\nplot(d)\ne <- density(mtcars$mpg)\nplot(e)\ne$bw", [3, 5]),
        ("fit <- lm(mpg ~ ., mtcars)\nfit$call$formula\nstep(fit)$call$formula", [2]),
        ("set.seed(1)\nRNGversion('3.5.0')\nsample(3)\nset.seed(1)\nsample(3)\nRNGversion(v)\n1", [3, 6, 7]),
        ("x <- as.matrix(mtcars[2:5])\ng <- glmnet(x, x[, 1])\nx <- 2 * x\ncoef(g, 1, TRUE, x = x, y = x[, 1])", [4]),
        (
            "attr(1:3, 'tsp')\nI('a')\narray(0, c(2, 2, 2))\nleaps::regsubsets(mpg ~ ., mtcars)$nvmax",
            [1, 2, 3, 4],
        ),
        ("f <- function(x = 1) missing(x)\ng <- list(h = cat)\ng$h(1)\nwith(mtcars, {a <- 1; return(a)})", [1, 3, 4]),
        ("x <- 1\n`%o%` <- function(a, b) x\nf <- function() 1 %o% 2\nx <- mystery()\nf()", [4, 5]),
        ("f <- function(d) d[, a := 1]\nz <- 2i\nz\nm = matrix(0, 2, 2)\nm[1,] = 0x1p3\nm?help", [1, 2, 3]),
        ("read.csv('https://example.org/data.csv')", [1]),
        ("set.seed(1)\nplot(density(rweibull(100, 2)))\nsample(3)", [3]),
        ("set.seed(1)\ninvisible(qqPlot(lm(mpg ~ wt, mtcars), groups = 1))\nsample(3)", [2, 3]),
        ("set.seed(1)\nprint(ggplot(mtcars, aes(wt, mpg)) + geom_hex(position = 'jitter'))\nsample(3)", [3]),
        ("set.seed(1)\nx <- ifelse(c(TRUE, TRUE), 1, rnorm(2))\nrunif(1)", [2, 3]),
        ("f <- function(x) { set.seed(1); mean(x) }\nset.seed(2)\nf(rnorm(5))", [3]),
        ("fit <- lm(mpg ~ wt, mtcars)\nspreadLevelPlot(fit)\ninfluencePlot(fit)\nceresPlots(fit)", [2]),
        ("f <- function(x) scale(x)\nf(1:3)[1]\nscale <- function(x) x * 100\nf(1:3)[1]", [4]),
        ("'+' <- function(a, b) a * b\n2 + 5", [1, 2]),
        ("d <- data.frame(g = c('a', 'b'))\nlevels(d$g) <- c('a', 'b')\nxtabs(cbind(am, vs) ~ cyl, mtcars)", [3]),
        ("fit <- lm(mpg ~ wt, mtcars)\ntidy(confint(fit))\ntidy(logLik(fit))\ntidy(fit)", [2, 3]),
        ("fit <- polr(factor(gear) ~ wt, mtcars)\nhatvalues(fit)\nfit$edf", [2]),
        ("fit <- multinom(factor(gear) ~ wt, mtcars)\nconfint(fit)\ndim(confint(fit))\nconfint(fit)[2]", [3, 4]),
        ("codes <- unclass(factor(c('a', 'b')))\ncodes\nsum(codes)", [2]),
    ],
)
def test_nothing_runs_on_a_stale_value(text, lines):
    assert list(left_out(text)) == lines


def test_the_reason_names_the_cause_and_its_line():
    assert left_out("x <- mystery()\nx") == {1: "rstep has no mystery", 2: "it needs x, which depends on line 1"}


@pytest.mark.parametrize(
    "name",
    ['a"); raise SystemExit; ("', "x\nraise SystemExit", "__import__('os')", "{1/0}", "class", "é", "\\", "\u2028y"],
)
def test_names_and_strings_stay_data(name, capsys):
    written = name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    text = f'`{written}` <- c(`{written}` = 1) # {written}\nfor (i in 1:2) s <- paste0("{written}", i)\n'
    port = ported(text + f'cat(names(`{written}`), s, sep = "")\nmystery("{written}")')
    exec("\n".join([*port.imports, *(line for one in port.statements for line in one.lines)]), {})
    assert capsys.readouterr().out == f"{name}{name}2"


def test_a_syntax_error_has_its_line_and_a_caret():
    with pytest.raises(RStepError) as caught:
        ported("x <- 1\ny <- c(1, 2))\n")
    assert str(caught.value).splitlines()[1:] == ["  y <- c(1, 2))", "              ^"]
    assert str(caught.value).startswith("line 2: unexpected ')'")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (MOST_CHARACTERS + 1), "characters"),
        ("1\n" * 5001, "statements"),
        ("(" * 200 + "1" + ")" * 200, "nested"),
    ],
    ids=["size", "statements", "nesting"],
)
def test_a_script_past_a_limit_is_refused(text, message):
    with pytest.raises(RStepError, match=message):
        ported(text)


def test_every_entry_of_the_table_is_a_function_of_rstep():
    records = [pair for package in known_packages().values() for pair in package.records.items()]
    assert [name for name, record in records if record.python and not callable(record.function)] == []


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("mutate(rowwise(m), top = max(wt, am))", "ungroup or pull ends"),
        ("ungroup(mutate(rowwise(m), top = which.max(c(wt, am))))", "only arithmetic"),
        ("left_join(m, m, join_by(wt > mpg))", "only names, and =="),
        ("mutate(m, z = 1, .keep = 'used')", ".keep"),
        ("tidyr::pivot_wider(m, names_from = am, values_from = wt, id_expand = TRUE)", "no argument id_expand"),
        ("tidyr::spread(m, am, wt, drop = FALSE)", "no argument drop"),
        ("tidyr::unnest(m, wt, .drop = TRUE)", "no argument .drop"),
        ("janitor::clean_names(m, case = 'title')", "snake case"),
        ("tibble::tribble(~a, 1:2)", "constants"),
    ],
)
def test_what_the_tidy_verbs_lack_is_left_out(code, reason):
    assert reason in left_out(f"library(dplyr)\nm <- mtcars\n{code}")[3]


@pytest.mark.parametrize(
    ("text", "library"),
    [
        ("library(randomForest)\nfit <- randomForest(mpg ~ ., mtcars)", "RandomForestRegressor"),
        ("library(mgcv)\ngam(mpg ~ s(wt), data = mtcars)", "GLMGam"),
        ("x <- 1\nclass::knn(x, x, x)", "KNeighborsClassifier"),
    ],
)
def test_a_package_that_is_out_of_scope_names_the_python_library(text, library):
    assert library in left_out(text)[2]


def test_a_default_that_draws_is_left_out_where_r_may_not_evaluate_it():
    text = "f <- function(x, by = runif(1)) x\ng <- function(by = runif(1)) by\ng()\nf(1, 2)\nf(1)"
    assert left_out(text) == {5: "R evaluates by only when f uses it, and that may change the result"}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('write.csv(unknown(1), "a.csv")\nd <- read.csv("a.csv")\ne <- read.csv("b.csv")', [1, 2]),
        ('f <- "a.csv"\ncat("x\\n1\\n", file = f)\ncat(unknown(1), file = f, append = TRUE)\nd <- read.csv(f)', [3, 4]),
        ('sink("a.csv")\nprint(unknown(1))\nsink()\nd <- read.csv("a.csv")', [2, 4]),
        ('sink("a.csv")\ncat("x\\n1\\n")\nsink()\nprint(unknown(1))\nd <- read.csv("a.csv")', [4]),
    ],
)
def test_a_file_is_not_read_without_what_r_wrote_to_it(text, lines):
    assert list(left_out(text)) == lines
