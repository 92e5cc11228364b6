"""What rstep would refuse as the port runs is refused when porting, and nothing else is."""

import contextlib
import io
from pathlib import Path

import pytest

import rstep
from rstep.port.documents.document import document_of
from rstep.port.passes.lower import rehearsal
from rstep.port.pipeline import translate

OPENING = """library(MASS); library(survival); library(glmnet); library(MuMIn); library(lmtest)
d <- mtcars; x <- as.matrix(d[2:5]); f <- lm(mpg ~ wt, d); g <- glm(am ~ wt, binomial, d)
cox <- coxph(Surv(mpg, am) ~ wt, d); path <- glmnet(x, d$mpg); family <- tolower("BINOMIAL")
"""


@pytest.fixture(autouse=True)
def without_r(monkeypatch):
    """Where R is installed, each port would start it to look for data."""
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)


def last_of(text):
    return translate(document_of(OPENING + text).script, Path()).statements[-1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('glmnet(x, d$gear, family = "multinomial")', "multinomial"),
        ('cv.glmnet(x, d$mpg, family = "mgaussian")', "mgaussian"),
        ('glm(mpg ~ wt, "quasi", d)', "quasi"),
        ('binomial("power")', "link"),
        ('coxph(Surv(mpg, am) ~ wt, d, ties = "exact", robust = TRUE)', "exact"),
        ("coxph(Surv(mpg, am) ~ wt, d, id = 1:32)", "id"),
        ("concordance(cox, ranks = TRUE)", "ranks"),
        ("hatvalues(cox)", "hatvalues"),
        ("dwtest(g)", "linear model"),
        ("update(path, alpha = 0)", "update"),
        ("dredge(f, varying = list(a = 1))", "varying"),
        ('rank(d$mpg, ties.method = "random")', "random"),
        ("kappa(x)", "exact"),
        ('RNGkind("Wichmann-Hill")', "Mersenne"),
        ('levels(d$vs) <- c("a", "b"); levels(d$vs)', "no factor"),
        ('levels(d$vs) <- c("a", "b"); d$vs', "attributes"),
        ("if (TRUE) str(na.omit(airquality))", "na.omit"),
        ("step(f)$r.squared", "NULL"),
        ("f$effects", "no single part"),
    ],
)
def test_it_is_left_out_with_the_reason(text, reason):
    assert reason in last_of(text).reason


@pytest.mark.parametrize(
    "text",
    [
        'cv.glmnet(x, d$am, family = "binomial", type.measure = "auc")',
        'cv.glmnet(x, d$am, family = family, type.measure = "auc")',
        'glm(am ~ wt, c(family), d, method = "glm.fit")',
        "kappa(x, exact = nrow(x) > 1)",
        'predict(f, d, interval = c("confidence"))',
        "car::vif(f)",
        "str(na.omit(mtcars))",
    ],
)
def test_what_only_the_stand_ins_would_fail_is_kept(text):
    assert last_of(text).status == "translated"


@pytest.mark.parametrize("of", rehearsal._RESULTS)
def test_each_stand_in_can_be_fitted(of):
    with rehearsal._unnoticed():
        assert rehearsal._result(of) is not None


def test_porting_prints_nothing_and_takes_no_random_numbers():
    rehearsal._refusal.cache_clear()
    rstep.set_seed(1)
    with contextlib.redirect_stdout(shown := io.StringIO()):
        last_of('set.seed(5, kind = "default"); cv.glmnet(x, d$mpg, nfolds = 4); step(f, direction = "both")')
    assert (shown.getvalue(), rstep.runif(1)[0]) == ("", pytest.approx(0.26550866))
