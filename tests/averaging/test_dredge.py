"""What the stored R references do not show: the fast fitters against plain refits, other classes, limits and errors."""

import itertools
import pickle
import pickletools
import subprocess
import sys
import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rstep
from rstep import AICc, all_subsets, coef, confint, dredge, get_models, glm, lm, model_avg, model_sel, plot, predict, sw
from rstep.errors import DataError, FitWarning, RDifferenceWarning, RStepError
from tests_r_reference.harness import cases


def noise(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).standard_normal((rows, columns))).add_prefix("x")


@pytest.mark.filterwarnings("ignore::rstep.RStepWarning")
@pytest.mark.parametrize(
    "fit",
    [
        lambda d: lm("mpg ~ wt * factor(cyl) + I(2 * wt) + I(hp + 1e6) + offset(qsec)", d, weights="carb - 1"),
        lambda d: lm("mpg ~ factor(am) + factor(vs) + wt:hp + factor(gear):wt - 1", d),
        lambda d: glm("vs ~ wt + I(2 * wt) + qsec + I(drat + 1e5) + I(0 * hp + 1)", "binomial", d),
        lambda d: glm("vs ~ wt + drat", "binomial", d, weights="qsec / 10"),
        lambda d: glm("cbind(carb, 8 - carb) ~ wt + hp + offset(drat / 9)", rstep.binomial("cloglog"), d),
        lambda d: glm("carb ~ wt + factor(am) + hp - 1", "poisson", d, weights="gear - 3"),
        lambda d: glm("carb ~ wt + hp", rstep.negative_binomial(3), d),
        lambda d: glm("mpg ~ wt + hp + qsec", rstep.gaussian("log"), d, start=[3, 0, 0, 0]),
        lambda d: glm("mpg ~ wt + hp + qsec", "Gamma", d, maxit=3),
    ],
)
def test_the_fast_fitters_give_what_refits_give(fit, mtcars):
    model = fit(mtcars)
    fast, slow = dredge(model), dredge(model, rank=lambda x: AICc(x))
    assert fast["AICc"].sort_index().to_numpy() == pytest.approx(slow["IC"].sort_index().to_numpy(), rel=1e-9)
    pd.testing.assert_frame_equal(pd.DataFrame(coef(fast)), pd.DataFrame(coef(slow)), check_like=True, rtol=1e-6)
    ours, theirs = (pd.DataFrame(confint(model_avg(table))) for table in (fast, slow))
    pd.testing.assert_frame_equal(ours, theirs, check_like=True, rtol=1e-6)


def test_many_terms_with_few_in_each_model():
    data = noise(100, 71)
    table = dredge(lm("x0 ~ .", data), m_lim=(None, 1))
    assert len(table) == 71 and max(table.index) == 2**69 + 1
    assert table["AICc"].tolist() == pytest.approx([AICc(model) for model in get_models(table)])
    assert len(dredge(lm("x0 ~ .", data.iloc[:, :31]), m_lim=(29, None))) == 31


def test_too_many_models_are_counted_and_refused():
    with pytest.raises(RStepError, match=r"give 1,073,741,824 submodels.*m_lim"):
        dredge(lm("x0 ~ .", noise(50, 31)))
    count = sum(len(list(itertools.combinations(range(8), k))) * 2 ** (k * (k - 1) // 2) for k in range(9))
    with pytest.raises(RStepError, match=f"give {count:,} submodels"):
        dredge(lm("x0 ~ .^2", noise(50, 9)))


def test_memory_for_each_model_allows_a_million_in_a_gigabyte():
    fit = lm("x0 ~ .", noise(100, 18))
    tracemalloc.start()
    table = dredge(fit)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / len(table) < 750


def test_a_small_job_loads_no_compiler():
    code = "from rstep import *; import sys; d = data('mtcars'); dredge(lm('mpg ~ wt + hp', d)); "
    code += "model_avg(dredge(glm('vs ~ wt + drat', binomial, d))); sys.exit('numba' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", code], capture_output=True).returncode


@pytest.mark.parametrize("fitting", [lm, lambda formula, data: glm(formula, "poisson", data)])
def test_dask_and_missing_values(fitting):
    air, formula = rstep.data("airquality"), "Temp ~ Ozone + Wind + factor(Month)"
    whole, parts = fitting(formula, air), fitting(formula, dd.from_pandas(air, 3))
    tables = dredge(whole), dredge(parts)
    assert tables[1]["AICc"].to_numpy() == pytest.approx(tables[0]["AICc"].to_numpy())
    assert confint(model_avg(tables[1])).to_numpy() == pytest.approx(confint(model_avg(tables[0])).to_numpy())
    assert [get_models(table, "df == min(df)")[0].nobs for table in tables] == [116, 116]
    assert all_subsets(parts).table["BIC"].to_numpy() == pytest.approx(all_subsets(whole).table["BIC"].to_numpy())


class Bare:
    """Only what `step` needs."""

    def __init__(self, formula, data):
        self.formula, self.data, self.fit = formula, data, lm(formula, data)
        self.nobs = self.fit.nobs

    def update(self, formula):
        return type(self)(formula, self.data)

    def extractAIC(self, k):
        return self.fit.rank + 1, rstep.AIC(self.fit, k=k)


class Whole(Bare):
    def coef(self):
        return dict(self.fit.coef())

    def vcov(self):
        return self.fit.vcov().to_numpy()

    def predict(self, newdata):
        return self.fit.predict(newdata).to_numpy()


def test_a_users_class(mtcars):
    formula = "mpg ~ wt * hp + qsec"
    ours, bare, whole = (dredge(kind(formula, mtcars)) for kind in (lm, Bare, Whole))
    assert list(bare.index) == list(ours.index) and bare["AICc"].to_numpy() == pytest.approx(ours["AICc"].to_numpy())
    assert sw(bare).to_dict() == pytest.approx(sw(ours).to_dict())
    assert "Bare(formula = mpg ~ wt * hp + qsec)" in repr(bare) and "Whole(" in repr(model_avg(whole).summary())
    assert isinstance(get_models(bare, 1)[0], Bare) and AICc(Bare("mpg ~ wt", mtcars)) == pytest.approx(166.8866)
    assert model_avg(whole).vcov().to_numpy() == pytest.approx(model_avg(ours).vcov().to_numpy())
    assert predict(model_avg(whole), mtcars) == pytest.approx(predict(model_avg(ours), mtcars).to_numpy())
    with pytest.raises(DataError, match="number of rows in use has changed"):
        dredge(Bare("Temp ~ Ozone + Wind", rstep.data("airquality")))
    with pytest.raises(RStepError, match="no 'predict' method for a Bare"):
        predict(model_avg(bare), mtcars)


def test_a_subclass_with_its_own_likelihood_is_refitted(mtcars):
    class Halved(rstep.LinearModel):
        def log_likelihood(self, restricted=False):
            value, parameters = super().log_likelihood()
            return value / 2, parameters

    fit = lm("mpg ~ wt", mtcars)
    plain, fit.__class__ = dredge(fit), Halved
    assert dredge(fit)["logLik"].to_numpy() == pytest.approx(plain["logLik"].to_numpy() / 2)


def test_other_rows_or_responses_are_refused(mtcars):
    air = rstep.data("airquality")
    for first, second, message in [
        (lm("Temp ~ Wind", air), lm("Temp ~ Ozone", air), "153 and 116 observations"),
        (lm("mpg ~ wt", mtcars), lm("log(mpg) ~ wt", mtcars), "their responses are"),
        (lm("mpg ~ wt", mtcars[:16]), lm("mpg ~ hp", mtcars[16:]), "values of ‘mpg’ differ"),
        (lm("mpg ~ wt", mtcars, subset="1:16"), lm("mpg ~ hp", mtcars, subset="17:32"), "different rows"),
    ]:
        for function in (model_sel, model_avg):
            with pytest.raises(DataError, match=message):
                function(first, second)
    assert len(model_sel(lm("Temp ~ Wind", air.dropna()), lm("Temp ~ Ozone + Solar.R", air))) == 2


def test_bugs_of_r_are_corrected(mtcars):
    with pytest.warns(RDifferenceWarning, match="correction turns negative"):
        assert dredge(lm("mpg ~ wt + hp + qsec", mtcars[:5])).index[0] == 1
    fit = glm("carb ~ wt + hp", "poisson", mtcars)
    with pytest.warns(RDifferenceWarning, match="the same weight"):
        known = model_avg(dredge(fit), dispersion=3)
    assert confint(known).to_numpy() == pytest.approx(
        confint(model_avg(dredge(fit, ct_args={"dispersion": 3}))).to_numpy()
    )
    first = model_avg(dredge(fit), revised_var=False)
    with pytest.warns(RDifferenceWarning, match="ignores revised"):
        widths = np.diff(confint(first)).ravel()
    assert widths == pytest.approx(2 * 1.959964 * first.summary().coefmat_subset["Adjusted SE"].to_numpy())
    table = dredge(lm("mpg ~ weight + hp", mtcars.assign(weight=mtcars.wt)))
    with pytest.warns(RDifferenceWarning, match="table's own column"):
        assert list(table.subset("weight > 0.01").index) == [4, 3]


def test_a_model_that_cannot_be_fitted_is_left_out(mtcars):
    with pytest.warns(FitWarning, match="could not be fitted"):
        assert list(dredge(glm("mpg ~ wt - 1", "Gamma", mtcars)).index) == [2]


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_a_table_changed_in_place_keeps_its_models(mtcars):
    table = dredge(lm("mpg ~ wt + hp + qsec", mtcars))
    expected = coef(model_avg(table, "df < 5"))
    table.sort_index(inplace=True)
    table.drop(8, inplace=True)
    table["wt"] *= 2
    assert coef(model_avg(table)).to_dict() == pytest.approx(expected.to_dict())
    assert get_models(table, 1)["1"].formula == "mpg ~ 1"
    assert list(dredge(lm("mpg ~ wt", mtcars), evaluate=False)) == ["mpg ~ 1", "mpg ~ wt + 1"]


def test_bad_arguments(mtcars):
    fit = lm("mpg ~ wt * hp", mtcars)
    table, other = dredge(fit), glm("mpg ~ wt", rstep.gaussian("log"), mtcars)
    for call, message in [
        (lambda: dredge("mpg ~ wt"), "no 'dredge' method"),
        (lambda: dredge(fit, fixed="wtt"), "Did you mean ‘wt’"),
        (lambda: dredge(fit, subset="qsec"), "‘qsec’ in 'subset' is not a term"),
        (lambda: dredge(fit, subset="wt:qsec"), "is not a term"),
        (lambda: dredge(fit, subset="wt + hp"), "TRUE or FALSE"),
        (lambda: dredge(fit, m_lim=2), "fewest and the most"),
        (lambda: dredge(fit, rank="QAIC"), "'chat' is missing"),
        (lambda: dredge(fit, rank="DIC"), "one of"),
        (lambda: dredge(fit, rank=lambda x: [1, 2]), "one number"),
        (lambda: dredge(fit, mlim=(0, 1)), "unused argument ‘mlim’"),
        (lambda: dredge(fit, varying={}), "no 'varying'"),
        (lambda: dredge(glm("carb ~ wt", "quasipoisson", mtcars)), "quasi family has no likelihood"),
        (
            lambda: dredge(lm("mpg ~ a + a1", mtcars.assign(a=mtcars.am.astype(int).astype("category"), a1=mtcars.wt))),
            "mix",
        ),
        (lambda: get_models(table, 0), "from 1 to 5"),
        (lambda: get_models(table[table.delta < 20], 1), "table.subset"),
        (lambda: model_avg(table[table.delta < 20]), "table.subset"),
        (lambda: table.subset([True, False]), "2 True or False values for 5"),
        (lambda: model_avg(fit, other, subset="delta < 2"), "is for a selection table"),
        (lambda: predict(model_avg(fit, other)), "one link"),
    ]:
        with pytest.raises(RStepError, match=message):
            call()


def test_plots(mtcars):
    table = dredge(lm("mpg ~ wt + hp + qsec", mtcars))
    mesh = plot(table, ax=Figure().subplots()).collections[0]
    assert np.diff(mesh.get_coordinates()[:, 0, 1]).data == pytest.approx(table["weight"].to_numpy())
    assert (mesh.get_array().mask == table[["hp", "qsec", "wt"]].isna()).all(axis=None)
    ax = plot(average := model_avg(table), intercept=False, ax=Figure().subplots())
    assert ax.lines[-1].get_xdata() == pytest.approx(coef(average, full=True).to_numpy()[1:])


def test_results_pickle_in_the_plain_format(mtcars):
    fit = lm("mpg ~ wt + factor(cyl) + hp", mtcars)
    table = dredge(fit, rank=lambda x: AICc(x), extra={"s": lambda x: x.deviance})
    average, listed = model_avg(table), model_sel(fit, lm("mpg ~ wt", mtcars))
    before = predict(average, mtcars)
    results = [table, average, average.summary(), listed, sw(table), rstep.Weights(table), get_models(table, [1, 2])]
    results += [predict(average, se_fit=True), rstep.stability(rstep.step, fit, B=3, m=30)]
    saved = pickle.dumps(results)
    assert not [text for _, text, _ in pickletools.genops(saved) if str(text).startswith("rstep.")]
    opened = pickle.loads(saved)
    assert list(map(repr, opened)) == list(map(repr, results))
    for each in (opened[1], model_avg(opened[0])):
        assert predict(each, mtcars).to_numpy() == pytest.approx(before.to_numpy())
    assert repr(model_avg(opened[6]).msTable) == repr(model_avg(results[6]).msTable)


def test_verify_passes_over_na_fail_and_notices_other_numbers():
    text = "\n".join(cases.load(cases.ROOT / "scripts" / "averaging.R").cases["as-scripts-write-it"].text)
    swiss, formula = (
        rstep.data("swiss"),
        "Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality",
    )
    for data, agrees in ((swiss, True), (swiss[1:], False)):
        table = dredge(lm(formula, data))
        for result in (table, sw(table), model_avg(table, "delta < 7").summary()):
            assert bool(report := rstep.verify(result, text)) == agrees, report


def test_ordinal_and_multinomial_models():
    """The numbers are those that MuMIn prints for the housing data of MASS."""
    homes = cases.to_python(cases.load(cases.ROOT / "scripts" / "multinom.R").data["homes"])
    ordinal = dredge(rstep.polr("Sat ~ Infl + Cont", homes, weights="Freq", Hess=True))
    assert ordinal["AICc"].round(2).tolist() == [3545.10, 3551.44, 3651.62, 3652.88]
    table = model_avg(ordinal).summary().coefmat_full
    assert list(table.index) == ["ContHigh", "InflMedium", "InflHigh", "Low|Medium", "Medium|High"]
    assert table.iloc[3, :3].tolist() == pytest.approx([-0.03889, 0.10158, 0.10165], abs=3e-5)
    nominal = dredge(rstep.multinom("Sat ~ Infl + Cont", homes, weights="Freq", trace=False))
    assert nominal["AICc"].round(1).tolist() == [3548.4, 3554.6, 3651.8, 3652.9]
    assert coef(model_avg(nominal))["High(ContHigh)"] == pytest.approx(0.3607001, abs=1e-4)
    assert predict(model_avg(nominal), homes[:2], type="probs").sum(axis=1).tolist() == pytest.approx([1, 1])
    with pytest.raises(RStepError, match="classes cannot be averaged"):
        predict(model_avg(ordinal), homes[:2])
