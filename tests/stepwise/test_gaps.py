"""One error names every column with gaps, whatever the class and the search."""

import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import DataError, lm

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")

rng = np.random.default_rng(2)
D = pd.DataFrame(rng.normal(size=(120, 4)), columns=["a", "first", "second", "twin"])
D = D.assign(y=rng.negative_binomial(2, 0.3, 120), g=rng.integers(3, size=120), t=rng.exponential(size=120), e=1)
D.loc[:9, "first"] = D.loc[10:19, "second"] = D.loc[10:19, "twin"] = np.nan  # Dropping one twin frees no row.
FULL, NAMED = "a + first + second + twin", "missing values in ‘first’, ‘second’, ‘twin’\\."


class Own:
    def __init__(self, formula):
        self.formula, self.fit = formula, lm(formula, D)
        self.nobs, self.extractAIC = self.fit.nobs, self.fit.extractAIC

    def update(self, formula):
        return Own(formula)


CLASSES = {
    "lm": lambda right: lm(f"y ~ {right}", D),
    "glm": lambda right: rstep.glm(f"y ~ {right}", "poisson", D),
    "glm_nb": lambda right: rstep.glm_nb(f"y ~ {right}", D),
    "polr": lambda right: rstep.polr(f"factor(g) ~ {right}", D),
    "multinom": lambda right: rstep.multinom(f"factor(g) ~ {right}", D),
    "coxph": lambda right: rstep.coxph(f"Surv(t, e) ~ {right}", D),
    "own": lambda right: Own(f"y ~ {right}"),
}
SEARCHES = [
    lambda fit, *scope, k: rstep.step(fit, *scope, k=k, trace=0),
    lambda fit, *scope, k: rstep.stepAIC(fit, *scope, k=k, trace=0),
    lambda fit, *scope, k: rstep.step_p(fit, *scope, p_enter=float(not k), p_remove=float(not k), trace=0),
]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("kind", CLASSES)
def test_stepwise_searches(kind, search):
    with pytest.raises(DataError, match=NAMED):
        search(CLASSES[kind](FULL), k=50)
    with pytest.raises(DataError, match=NAMED):
        search(CLASSES[kind]("a"), f"~ {FULL}", k=0)


@pytest.mark.parametrize("kind", ["polr", "multinom", "coxph", "own"])
def test_single_terms(kind):
    for function in (rstep.drop1, rstep.dropterm):
        with pytest.raises(DataError, match=NAMED):
            function(CLASSES[kind](FULL))
    for function in (rstep.add1, rstep.addterm):
        with pytest.raises(DataError, match=NAMED):
            function(CLASSES[kind]("a"), f"~ {FULL}")


@pytest.mark.parametrize("kind", CLASSES)
def test_ranking_fitted_models(kind):
    with pytest.raises(DataError, match=NAMED):
        rstep.model_sel([CLASSES[kind](right) for right in ("a", "first", "second + twin")])


def test_dredge_of_a_users_class():
    with pytest.raises(DataError, match=NAMED):
        rstep.dredge(CLASSES["own"](FULL))


def test_a_long_list_is_whole():
    wide = D.assign(**{f"x{i}": D.a.sample(frac=1, random_state=i).to_numpy() for i in range(12)})
    for i in range(12):
        wide.loc[i, f"x{i}"] = np.nan
    with pytest.raises(DataError, match=", ".join(f"‘x{i}’" for i in range(12))):
        rstep.step(lm("y ~ " + " + ".join(f"x{i}" for i in range(12)), wide), trace=0)


@pytest.mark.parametrize("kind", [kind for kind in CLASSES if kind != "own"])
def test_anova_names_them_too(kind):
    with pytest.raises(DataError, match=f"they use 120, 110, 100 rows, because of {NAMED}"):
        rstep.anova(*map(CLASSES[kind], ["a", "a + first", FULL]))
