"""Searches among mixed models: shared work gives what single fits give, and resamples keep groups whole."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.regression.mixed_linear_model import MixedLMParams

import rstep
from rstep import cv_select, dredge, drop1, lmer, lmerTest, stability, step, stepAIC
from rstep.models.mixed import candidates
from rstep.verification.stopping import Origin

pytestmark = pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ConvergenceWarning")


def grouped(seed=1, groups=12, rows=120, spread=1.0):
    random = np.random.default_rng(seed)
    g = random.permutation(np.append(np.arange(groups), random.integers(groups, size=rows - groups)))
    d = pd.DataFrame(random.standard_normal((rows, 3)), columns=["x", "z", "v"])
    d = d.assign(g=g, site=g // 3, a=random.choice(list("abc"), rows), w=random.uniform(0.5, 2, rows))
    effects = spread * random.standard_normal((2, groups))[:, g]
    return d.assign(y=50 + d.x + effects[0] + 0.7 * effects[1] * d.z + random.standard_normal(rows), far=d.v + 100)


@pytest.mark.parametrize(
    ("formula", "spread", "weights"),
    [
        ("y ~ x * a + far + (1 | g)", 1, None),
        ("y ~ x + a + offset(z) + (1 | g)", 30, "w"),
        ("y ~ x + z + a + (1 | g)", 0, None),
        ("y ~ x + z + (0 + z | g)", 1, "w"),
        ("y ~ x + v + far + (1 | g)", 1, None),
        ("y ~ x + a + (1 | site/g)", 1, "w"),
    ],
)
def test_each_row_of_dredge_is_the_single_fit(formula, spread, weights, monkeypatch):
    monkeypatch.setattr(candidates, "_FEW", 0)
    table = dredge(lmer(formula, grouped(spread=spread), REML=False, weights=weights))
    singly = rstep.model_sel(list(rstep.get_models(table)))
    assert np.allclose(table["AICc"], singly["AICc"], rtol=0, atol=1e-5)
    ours, theirs = (rstep.summary(rstep.model_avg(each)).coefmat_subset.iloc[:, :3] for each in (table, singly))
    assert np.allclose(ours, theirs.loc[ours.index], rtol=1e-3)


def test_one_variance_needs_no_search_for_each_model(monkeypatch):
    fit = lmer("y ~ x * z * v + a + w + (1 | g)", grouped(), REML=False)
    monkeypatch.delattr(candidates.SharedRows, "_optimum")
    assert len(dredge(fit)) == 76


@pytest.mark.parametrize("search", [step, stepAIC])
@pytest.mark.parametrize("random", ["(1 | g)", "(z | g)"])
def test_step_chooses_fixed_terms_by_maximum_likelihood(search, random):
    d = grouped()
    found = search(lmer(f"y ~ v + a + {random}", d), "~ x * a + v", trace=0)
    assert (found.formula, found.is_REML) == (f"y ~ {random} + x", False)
    ends = [rstep.AIC(lmer(f"y ~ {fixed} + {random}", d, REML=False)) for fixed in ("v + a", "x")]
    assert np.allclose(found.anova["AIC"].iloc[[0, -1]], ends, rtol=0, atol=1e-4)


def test_candidates_on_other_rows_stop_a_search_but_not_dredge():
    d = grouped()
    fit = lmer("y ~ x + v + (1 | g)", d.assign(v=d.v.mask(d.index < 5)), REML=False)
    with pytest.raises(rstep.RStepError, match="rows in use"):
        drop1(fit)
    table = dredge(fit)
    assert table["logLik"].iloc[-1] == pytest.approx(float(rstep.get_models(table, 4)[0].logLik()))


def test_the_winner_of_dredge_does_not_depend_on_units():
    d = grouped()
    with pytest.warns(rstep.RDifferenceWarning, match="ranks REML fits"):
        first, second = (dredge(lmer("y ~ x + v + (1 | g)", d.assign(v=d.v / unit))) for unit in (1, 500))
    assert np.allclose(first["AICc"], second["AICc"]) and first.index.equals(second.index)


def test_no_submodel_gains_an_intercept():
    with pytest.warns(rstep.RDifferenceWarning, match="gains an intercept"):
        assert dredge(lmer("y ~ 0 + x + (1 | g)", grouped(), REML=False)).loc[1, "df"] == 2


def test_satterthwaite_does_not_depend_on_the_units_of_the_response():
    d = grouped()
    fits = [lmerTest.lmer("y ~ x + site + (1 | g)", d.assign(y=d.y * unit)) for unit in (1, 1e8, 1e-8)]
    first, *others = (rstep.anova(fit)["DenDF"] for fit in fits)
    assert all(np.allclose(first, other, rtol=1e-4) for other in others)


def test_lmertest_refuses_what_it_would_ignore():
    fit = lmerTest.lmer("y ~ x + v + (1 | g)", grouped())
    for call, message in [
        (lambda: step(fit, k=3), "use stepAIC"),
        (lambda: step(fit, alpha=0.1), "unused argument"),
        (lambda: step(fit, alpha_fixed=5), "alpha_fixed"),
        (lambda: step(fit.as_lme4(), alpha_fixed=0.1), "unused argument"),
        (lambda: rstep.anova(fit, type=4), "type"),
        (lambda: rstep.summary(fit, ddf="Kenward-Roger"), "not supported"),
        (lambda: rstep.get_model(fit), "get_model takes"),
    ]:
        with pytest.raises(rstep.RStepError, match=message):
            call()


def test_results_survive_a_pickle():
    fit = lmerTest.lmer("y ~ x + v + (1 | g)", grouped(), REML=False)
    for result in (rstep.summary(fit), step(fit), dredge(fit), stepAIC(fit, trace=0), stability(step, fit, B=2)):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)


@pytest.mark.parametrize(("random", "unit"), [("(1 | g)", "g"), ("(1 | site/g)", "site"), ("(1 | g) + (1 | a)", "g")])
def test_a_group_that_is_drawn_twice_counts_as_two(random, unit):
    d, formula = grouped(), f"y ~ x + {random}"
    drawn = [1, 1, 1, 2, 4, 4]
    found = stability(lambda fit: fit, lmer(formula, d), resamples=[drawn])
    copies = [d[d[unit] == group - 1].assign(site=i, g=d.g + 100 * i) for i, group in enumerate(drawn)]
    assert np.allclose(found.estimates.iloc[0], lmer(formula, pd.concat(copies)).fixef(), rtol=1e-5)
    assert "resamples of 6 groups" in str(found)


@pytest.mark.parametrize(("fit", "select"), [(lmer, step), (lmer, dredge), (lmerTest.lmer, step)])
def test_cross_validation_predicts_whole_groups_as_new(fit, select):
    d = grouped()
    found = cv_select(select, fit("y ~ x + (1 | g)", d, REML=False), K=3)
    assert d.groupby("g").apply(lambda rows: len(set(found.foldid[rows.index])), include_groups=False).max() == 1
    errors = []
    for fold in (1, 2, 3):
        rest, held = d[found.foldid != fold], d[found.foldid == fold]
        errors += list(held.y - lmer("y ~ x + (1 | g)", rest, REML=False).predict(held, re_form="~0"))
    assert found.error == pytest.approx(np.mean(np.square(errors)))


def test_folds_may_not_divide_a_group():
    with pytest.raises(rstep.RStepError, match="divides a group"):
        cv_select(step, lmer("y ~ x + (1 | g)", grouped()), foldid=[1, 2] * 60)


@pytest.mark.parametrize(
    ("model", "fitting", "formula"),
    [
        ({"groups": "g"}, {}, "(1 | g)"),
        ({"groups": "g", "re_formula": "~z"}, {"reml": False}, "(z | g)"),
        (
            {"groups": "g", "re_formula": "~z"},
            {"free": MixedLMParams.from_components(np.ones(4), np.eye(2)), "method": "lbfgs"},
            "(1 | g) + (0 + z | g)",
        ),
        ({"groups": "site", "re_formula": "1", "vc_formula": {"g": "0 + C(g)"}}, {}, "(1 | site) + (1 | site:g)"),
    ],
)
def test_a_statsmodels_fit_is_adopted(model, fitting, formula):
    d = grouped()
    found = step(smf.mixedlm("y ~ x + a", d, **model).fit(**fitting), steps=0, trace=0)
    assert found.formula == f"y ~ x + a + {formula}"
    assert rstep.AIC(found) == pytest.approx(rstep.AIC(lmer(found.formula, d, REML=False)))


def test_a_statsmodels_fit_of_arrays_is_adopted_unless_it_stopped_short():
    d = grouped()
    model = sm.MixedLM(d.y, sm.add_constant(d[["x"]]), d.g)
    result = model.fit()
    assert np.allclose(rstep.fixef(result), result.fe_params, rtol=1e-4)
    with pytest.raises(rstep.RStepError, match="Let it converge"):
        drop1(model.fit(start_params=[30.0], method="nm", maxiter=1))


def test_counts_are_selected_and_resampled_too():
    d = grouped().assign(y=lambda d: (d.y - 47).clip(0).round())
    fit, seen = rstep.glmer("y ~ x + v + (1 | g)", d, rstep.poisson), []
    assert stepAIC(fit, trace=0).formula == "y ~ x + (1 | g)"
    assert stability(dredge, fit, B=2).resamples.shape == (2, 12)
    cv_select(step, fit, K=2, cost=lambda y, predicted: seen.append(y) or 1.0)
    assert np.array_equal(seen[0], d.y)
    with pytest.raises(rstep.DataError, match="lacks a constant"):
        rstep.model_sel(fit, rstep.update(fit, nAGQ=5))


def test_aicc_scores_a_reml_fit_by_the_likelihood_if_asked():
    fit = lmer("y ~ x + (1 | g)", grouped())
    assert rstep.AICc(fit, REML=False) == rstep.AICc(rstep.logLik(fit, REML=False)) != rstep.AICc(fit)


@pytest.mark.parametrize("criterion", [rstep.AIC, rstep.AICc])
def test_a_table_tells_of_a_likelihood_by_quadrature_among_others(criterion):
    d = grouped().eval("n = (y - 40) // 2")
    with pytest.warns(rstep.FitWarning, match="lacks a constant"):
        criterion(rstep.glm("n ~ x", "poisson", d), rstep.glmer("n ~ x + (1 | g)", d, "poisson", nAGQ=3))


def test_anova_refuses_other_rows_that_have_the_same_responses():
    d = grouped().eval("b = y > 50").sort_values("b", ignore_index=True)
    d.loc[0, "x"] = d.loc[1, "z"] = np.nan
    first, second = (rstep.glmer(f"b ~ {term} + (1 | g)", d, "binomial") for term in "xz")
    with pytest.raises(rstep.DataError, match=r"different ones, because of missing values in ‘x’, ‘z’"):
        rstep.anova(first, second)
    assert list(rstep.anova(first, first, model_names=["a", "b"]).index) == ["a", "b"]


def test_a_dot_in_a_scope_is_the_fixed_terms():
    fit = lmer("y ~ x + z + offset(v) + (z | g)", grouped().eval("y = y + 2 * x * z + v"), REML=False)
    assert list(rstep.add1(fit, "~ .^2").index) == ["<none>", "x:z"]
    with pytest.raises(rstep.FormulaError, match="a scope may offer only fixed terms"):
        rstep.add1(fit, ["(1 | a)"])
    assert rstep.AIC(step(fit, "~ .^2", trace=0)) == pytest.approx(rstep.AIC(rstep.update(fit, "~ . + x:z")))


def test_an_offset_argument_enters_predictions_with_a_warning():
    d = grouped()
    fit = lmer("y ~ x + (1 | g)", d, offset="v")
    with pytest.warns(rstep.RDifferenceWarning, match="lme4 leaves the argument 'offset' out"):
        assert np.allclose(rstep.predict(fit, d), rstep.fitted(fit))


def test_an_interaction_of_crossed_factors_does_not_change_the_groups_of_a_resample():
    d = grouped()
    assert np.array_equal(lmer("y ~ x + (1 | g) + (1 | a) + (1 | g:a)", d).row_groups, d.g)


def test_the_type_of_wald_tests_may_be_a_float_as_in_a_port():
    assert "Type III" in str(rstep.Anova(lmer("y ~ x + (1 | g)", grouped()), type=3.0))


def test_nested_factors_stand_in_the_model_frame_as_they_were_typed():
    assert list(rstep.model_frame(lmer("y ~ x + (1 | site/g)", grouped()))) == ["y", "x", "site", "g"]


@pytest.mark.parametrize(("random", "is_rough"), [("(z | g)", True), ("(1 | g)", False)])
def test_a_check_allows_for_stopping_in_what_follows_from_a_fit_but_not_in_its_criteria(random, is_rough):
    origin = Origin([lmer(f"y ~ x + {random}", grouped())])
    assert origin.is_rough_in("(Intrc)") == origin.is_rough_in("Pr(>F)") == is_rough
    assert not any(map(origin.is_rough_in, ["AICc", "logLik", "delta", "LRT"]))
