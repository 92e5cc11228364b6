"""What the stored references of pls and pROC cannot show: degenerate data, bad input, plots and pickles."""

import pickle

import numpy as np
import pytest

import rstep
from rstep import DataError, RDifferenceWarning, RStepError, UnsupportedError, pcr, plsr, roc


@pytest.mark.parametrize("fit", [pcr, plsr])
@pytest.mark.parametrize("extra", ["I(wt - 2 * hp)", "I(wt + 1e6)", "I(0 * wt + 0.1)", "I(0 * wt)"])
def test_a_column_that_repeats_others_adds_no_component(mtcars, fit, extra):
    with pytest.warns(RDifferenceWarning, match="fewer components"):
        model = fit(f"mpg ~ wt + hp + {extra}", data=mtcars)
    np.testing.assert_allclose(model.predict(ncomp=3), rstep.lm("mpg ~ wt + hp", mtcars).predict())
    assert np.abs(model.coef()).max() < 10


@pytest.mark.parametrize("fit", [pcr, plsr])
@pytest.mark.parametrize("right", ["I(wt / 1e3) + I(hp * 1e4) + qsec", "wt * hp * qsec"])
def test_all_components_give_least_squares(mtcars, fit, right):
    expected = rstep.lm(f"mpg ~ {right}", mtcars).coef()
    np.testing.assert_allclose(fit(f"mpg ~ {right}", data=mtcars).coef(intercept=True), expected, rtol=1e-6)


def test_a_matrix_in_another_order_is_read_by_name(mtcars):
    model = pcr("mpg ~ wt + hp", data=mtcars)
    with pytest.warns(RDifferenceWarning, match="by name"):
        np.testing.assert_allclose(model.predict(rstep.model_matrix("~ 0 + hp + wt", mtcars)), model.predict())


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda d: pcr("mpg ~ wt", d), RStepError, "data="),
        (lambda d: pcr("mpg ~ wt + offset(hp)", data=d), UnsupportedError, "offset"),
        (lambda d: plsr("cbind(mpg, hp) ~ wt", data=d), UnsupportedError, "one response"),
        (
            lambda d: plsr("mpg ~ wt + I(carb == 8)", data=d, scale=True, validation="LOO"),
            DataError,
            "Segment 31.*carb",
        ),
        (lambda d: pcr("mpg ~ wt", data=d, validation="CV", segments=[range(16), range(16, 32)]), RStepError, "from 1"),
        (lambda d: pcr("mpg ~ log(am)", data=d), DataError, "log"),
        (lambda d: rstep.MSEP(rstep.lm("mpg ~ wt", d)), UnsupportedError, "no 'MSEP' method"),
        (lambda d: roc(d.am, d.wt.sort_values()), DataError, "index"),
        (lambda d: roc("am ~ wt + hp", d), UnsupportedError, "one predictor"),
        (lambda d: roc(d.am, d.wt, smooth=True), RStepError, "smooth"),
        (lambda d: roc(d.am, d.wt.where(d.hp > 60), na_rm=False), DataError, "missing"),
        (lambda d: rstep.auc(roc(d.am, d.wt), partial_auc=[1, 0.8]), UnsupportedError, "partial_auc"),
        (lambda d: rstep.ci_auc(d.am, d.wt, method="bootstrap"), UnsupportedError, "delong"),
    ],
)
def test_a_refusal_names_its_cause(mtcars, call, error, words):
    with pytest.raises(error, match=words):
        call(mtcars)


def test_roc_says_what_it_chose(mtcars, capsys):
    roc(mtcars.am, mtcars.wt)
    roc(mtcars.am, mtcars.wt, quiet=True)
    assert capsys.readouterr() == ("", "Setting levels: control = 0, case = 1\nSetting direction: controls > cases\n")


def test_plots_draw_the_results(mtcars):
    model, curve = plsr("mpg ~ .", data=mtcars, validation="LOO"), roc("am ~ wt", mtcars)
    lines = rstep.validationplot(model, "MSEP").lines
    np.testing.assert_array_equal([line.get_ydata() for line in lines], rstep.MSEP(model).val)
    np.testing.assert_array_equal(model.plot(ncomp=2).lines[-1].get_ydata(), model.validation.pred["2 comps"])
    ax = roc("am ~ hp", mtcars).plot()
    assert curve.plot(add=True) is ax
    assert ax.xaxis_inverted()
    np.testing.assert_array_equal(ax.lines[-1].get_data(), [curve.specificities, curve.sensitivities])


def test_derived_results_keep_their_text_in_a_pickle(mtcars):
    model, curve = pcr("mpg ~ wt + hp", data=mtcars, validation="LOO"), roc("am ~ wt", mtcars, percent=True)
    results = [model.summary(), model.coef(), model.predict(), rstep.MSEP(model), curve.auc, rstep.ci_auc(curve)]
    assert list(map(repr, pickle.loads(pickle.dumps(results)))) == list(map(repr, results))
