import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import DataError, DataWarning, RStepError, add1, drop1, extractAIC, lm, step, update
from rstep.numerics.rows import Rows


def test_changing_rows_name_the_columns_with_missing_values():
    air = rstep.data("airquality")
    with pytest.raises(DataError, match=r"from 111 to 116, because of missing values in ‘Solar.R’"):
        step(lm("Ozone ~ Solar.R + Wind + Temp", air), k=10, trace=0)
    with pytest.warns(DataWarning, match="116/153 rows .* ‘Ozone’"), pytest.raises(DataError, match="‘Ozone’"):
        step(lm("Temp ~ Wind", air), "~ . + Ozone", trace=0)


@pytest.mark.parametrize("factor", [3, 7, 0.1, 1e5 / 3])
def test_a_tie_in_theory_takes_scope_order(mtcars, factor):
    start = lm("mpg ~ 1", mtcars.assign(copy=factor * mtcars.wt))
    assert step(start, "~ copy + wt", trace=0).formula == "mpg ~ copy"
    assert step(start, "~ wt + copy", trace=0).formula == "mpg ~ wt"


def test_a_linear_search_reads_the_rows_a_fixed_number_of_times(mtcars, monkeypatch):
    start, passes, factor = lm("mpg ~ wt + qsec + hp + drat + factor(cyl)", mtcars), [], Rows.factor
    monkeypatch.setattr(Rows, "factor", lambda rows: passes.append(rows) or factor(rows))
    assert len(step(start, "~ .^2 + am", k=0.5, trace=0).anova) > 5
    assert len(passes) == 2  # The scope, and the model that is returned


def test_the_path_equals_fresh_fits_on_ill_conditioned_data():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(400, 1)) + 1e-4 * rng.normal(size=(400, 220)) + 100
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x[:, 0] + rng.normal(size=400))
    fit = lm("y ~ .", frame)
    chosen = step(fit, direction="both", k=6, trace=0)
    assert len(chosen.anova) > 200
    halfway = update(fit, "~ . " + " ".join(chosen.anova.Step[:101]))
    assert chosen.anova.AIC.iloc[100] == pytest.approx(extractAIC(halfway, k=6).AIC, rel=1e-9)
    assert chosen.anova.AIC.iloc[-1] == pytest.approx(extractAIC(chosen, k=6).AIC, rel=1e-9)


def test_the_starting_model_is_left_alone(mtcars):
    fit = lm("mpg ~ .", mtcars[["mpg", "wt", "hp"]])
    assert step(fit, trace=0).anova is not None
    assert fit.anova is None
    assert "mpg ~ ." in fit.call


def test_a_fitted_scope_brings_its_variables(mtcars):
    def full_model():
        power = mtcars.hp.to_numpy()  # noqa: F841
        return lm("mpg ~ wt + power", mtcars)

    assert step(lm("mpg ~ 1", mtcars), {"upper": full_model()}, trace=0).formula == "mpg ~ wt + power"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: step(f, direction="b"), "'direction' should be one of"),
        (lambda f: step(f, {"uper": "~ ."}), "not ‘uper’"),
        (lambda f: step(f, "~ . + hpp", trace=0), "Did you mean ‘hp’"),
        (lambda f: step(f, "~ hp", trace=0), "does not include the model's term ‘wt’"),
        (lambda f: step(f, "hp"), "exactly one ~"),
        (lambda f: step(f, k="BIC"), "'k' is the penalty"),
        (lambda f: step(f, scale=-1), "'scale' must be"),
        (lambda f: step(f, keep=3), "'keep' must be a function"),
        (lambda f: step(f, test="LRT"), "'test' should be one of"),
        (lambda f: step("mpg ~ wt"), "no 'step' method for a str"),
        (lambda f: add1(f, ["hp + qsec"]), "not the label of one term"),
        (lambda f: add1(f, "~ . + hp", x=np.ones(3)), "'x' is not supported"),
        (lambda f: drop1(f, "Wt"), "Did you mean ‘wt’"),
    ],
)
def test_misuse_is_named(mtcars, call, message):
    with pytest.raises(RStepError, match=message):
        call(lm("mpg ~ wt", mtcars))


@pytest.mark.parametrize("scope", ["~ . + b + c", "~ . + c + b"])
def test_tied_additions_to_a_close_fit_keep_the_order_of_the_scope(scope):
    """Beside a, the two span the same. Rounding in their products with so long a response must not part them."""
    for seed in range(40):
        a, b, noise = np.random.default_rng(seed).normal(size=(3, 200))
        d = pd.DataFrame({"a": a, "b": b, "c": 2 * b - a, "y": 3e4 * a + b / 2 + noise})
        assert rstep.labels(rstep.step(rstep.lm("y ~ a", d), scope, trace=0)) == ["a", scope[6]]


@pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
def test_a_redundant_term_leaves_a_saturated_model_with_no_warning_of_numpys():
    d = pd.DataFrame({"y": [1, 5, 2, 7.0], "x": [1, 2, 3, 5.0], "g": list("abcd")})
    assert rstep.stepAIC(lm("y ~ x", d), "~ x + g", trace=0).anova.Step.tolist()[:2] == ["", "+ g"]
