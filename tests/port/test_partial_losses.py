"""What stays in a port beside a lost column, a changed fit or a function that takes columns."""

from pathlib import Path

import pytest

import rstep
from rstep import RStepError
from rstep import base as R
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate

FRAME = "d <- mtcars; old <- lm(mpg ~ ., data = d); f <- ~ . + extra\nd$extra <- mystery()\n"
FIT = "new <- lm(mpg ~ wt, data = d); "
SAVE = "library(ggplot2)\nkeep <- function(file, ...) ggsave(file, ...)\np <- ggplot(mtcars, aes(wt)) + geom_bar()\n"


def ported(text, name="script.R"):
    return translate(document_of(text, Path(name)).script, Path()).statements


@pytest.fixture(autouse=True)
def without_r(monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)


@pytest.mark.parametrize(
    "code",
    [
        "mean(d$wt) / nrow(d)",
        "d[d$am == 1, c('wt', 'hp')]",
        "d$more <- mystery(); d[['wt']]",
        FIT + "step(update(new, . ~ . + hp), trace = 0)",
        "d <- iris; summary(d)",
    ],
)
def test_other_columns_outlive_a_lost_one(code):
    assert ported(FRAME + code)[-1].status == "translated"


@pytest.mark.parametrize(
    "code",
    [
        "d$extra",
        "d$ext",
        "d$wt; ncol(d)",
        "d[, 12]",
        "d[d$extra > 0, 'wt']",
        "lm(mpg ~ ., data = d)",
        "lm(mpg ~ extra, data = d)",
        "update(old, subset = am == 1)",
        FIT + "update(new, . ~ . + extra)",
        FIT + "step(new, scope = f)",
        FIT + "update(new, '. ~ . + extra')",
        FIT + "extra <- 1:32; add1(new, 'extra')",
        FIT + "extra <- 1:32; grow <- function(m) update(m, . ~ . + extra); grow(new)",
        "d$wt <- mystery(); d$hp",
        "for (i in 1:2) d$wt <- 1; d$hp",
    ],
)
def test_what_may_read_a_lost_column_is_left_out(code):
    assert ported(FRAME + code)[-1].status == "left out"


def test_a_function_that_reads_the_whole_frame_is_not_called_beside_a_kept_column():
    assert ported("width <- function() ncol(d)\n" + FRAME + "d$wt * width()")[-1].status == "left out"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("f <- mpg ~ wt; m <- lm(f, mtcars); f <- mpg ~ hp; m$call$formula <- f", "changes a part"),
        ("f <- mpg ~ wt + am; m <- step(lm(f, mtcars)); m$call[[2]] <- f", "changes a part"),
        ("g <- function(m) { s <- summary(m); s$sigma <- 1; s }; g(lm(mpg ~ wt, mtcars))", "needs g"),
        ("library(dplyr); mtcars %>% group_by(am) %>% mutate(am = 1, am = 2, n = n())", "called am"),
        ("library(dplyr); mutate(mtcars, wt = NULL, wt = hp)", "called wt"),
        ("library(dplyr); v <- 'wt'; summarise(mtcars, mean(.data[[v]]))", "give it a name"),
        ("library(dplyr); g <- function(d, x) summarise(d, mean({{ x }})); g(mtcars, wt)", "needs g"),
        ("library(dplyr); g <- function(d, x) filter(d, {{ x }} > 1); wt <- 0; g(mtcars, wt)", "for a column"),
        ("lm(substitute(mpg ~ x, list(x = 'wt')), mtcars)", "only names"),
        ("glmnet::glmnet(as.matrix(iris[, -which(names(iris) == 'Petal.Width')]), 1:150, gaussian())", "model.matrix"),
        ("f <- function(x, i) mean(x[i]); summary(boot::boot(1:5, f, 3))", "of a bootstrap"),
        ("nlme::lme(mpg ~ wt, random = ~ 1 | am, data = mtcars)", "use lmer"),
        (SAVE + "keep('p.png', plot = p, bg = 'white')", "cannot take bg"),
    ],
)
def test_it_is_left_out_with_the_reason(code, reason):
    assert reason in ported(code)[-1].reason


def test_a_function_draws_and_saves_the_column_that_it_is_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = SAVE + "one <- function(d, x) ggplot(d, aes({{ x }}, mpg)) + geom_point()\nq <- one(mtcars, hp)\n"
    port = translate(document_of(code + "keep('q.png', plot = q, dpi = 20)").script, Path())
    names = {}
    exec("\n".join([*port.imports, *(line for one in port.statements for line in one.lines)]), names)
    assert names["q"].mapping["x"].label == "hp" and Path("q.png").exists()


def test_a_plot_that_is_not_set_says_so_and_costs_only_figures():
    *_, lost, saved = ported(SAVE + "g <- ggplot(mtcars, aes(wt)) + geom_mystery()\nkeep('g.png', plot = g)")
    assert lost.lines[0].startswith("# NOT SET") and saved.status == "drawing"


@pytest.mark.parametrize(("options", "count"), [("first fit, echo FALSE", 1), ("ab, cd, eval=FALSE", 0)])
def test_a_chunks_label_may_have_commas(options, count):
    assert [one.status for one in ported(f"```{{r {options}}}\n1\n```\n", "a.Rmd")] == ["translated"] * count


def test_a_summary_refuses_what_would_misstate_its_new_coefficients():
    summary = rstep.summary(rstep.lm("mpg ~ wt", rstep.data("mtcars")))
    with pytest.raises(RStepError, match="were replaced"):
        rstep.tidy(R.set_part(summary, "coefficients", summary.coefficients * 2))
    with pytest.raises(RStepError, match="matrix of numbers"):
        R.set_part(summary, "coefficients", [1, 2])
