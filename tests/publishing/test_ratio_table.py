"""The layout and the notes of `ratio_table`. Its numbers are compared with R's in the stored references."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import rstep
from rstep import forest_plot, glm, lm, ratio_table
from rstep.publishing.journal_numbers import p_value, with_interval
from rstep.publishing.notes import SELECTED


@pytest.fixture
def breaks():
    return rstep.data("warpbreaks")


def lines_of(table):
    return [" ".join(line.split()) for line in str(table).splitlines()]


@pytest.mark.parametrize(
    ("p", "shown"),
    [(2e-9, "<0.001"), (0.0012, "0.001"), (0.0099, "0.01"), (0.031, "0.03"), (0.047, "0.047"), (0.04999, "0.0499"),
     (0.052, "0.052"), (0.456, "0.46"), (0.996, ">0.99"), (math.nan, "")],
)  # fmt: skip
def test_p_values_never_cross_a_threshold_by_rounding(p, shown):
    assert p_value(p) == shown


@pytest.mark.parametrize(
    ("figures", "is_ratio", "shown"),
    [
        ((1.4249, 1.1, 1.83), True, "1.42 (1.10 to 1.83)"),
        ((1.0004, 1.0001, 1.0007), True, "1.0004 (1.0001 to 1.0007)"),
        ((0.02, 0.0004, 0.37), True, "0.02 (0.0004 to 0.37)"),
        ((3e7, 0, math.inf), True, "3.0e+07 (0 to Inf)"),
        ((2.5, 1.2, math.nan), True, "2.50 (1.20 to NA)"),
        ((-0.001, -0.5, 0.5), False, "0.00 (-0.50 to 0.50)"),
        ((-0.00047, -0.0009, -0.000032), False, "-0.0005 (-0.0009 to -0.00003)"),
        ((2e-8, 1e-8, 3e-8), False, "2.0e-08 (1.0e-08 to 3.0e-08)"),
    ],
)
def test_an_interval_keeps_the_digits_that_matter(figures, is_ratio, shown):
    assert with_interval(*figures, 2, is_ratio) == shown


@pytest.mark.parametrize(
    ("formula", "family", "heading"),
    [
        ("am ~ qsec", rstep.binomial, "Odds ratio"),
        ("am ~ qsec", rstep.binomial("cloglog"), "Hazard ratio"),
        ("am ~ qsec", rstep.binomial("probit"), "Coefficient"),
        ("carb ~ qsec", rstep.quasipoisson, "Rate ratio"),
        ("mpg ~ qsec", rstep.Gamma("log"), "Ratio of means"),
        ("mpg ~ qsec", rstep.Gamma, "Coefficient"),
    ],
)
def test_the_link_says_what_the_ratio_is(mtcars, formula, family, heading):
    fit = glm(formula, family, mtcars)
    table, slope = ratio_table(fit, intervals="wald"), fit.coefficients["qsec"]
    assert lines_of(table)[0] == f"{heading} (95% CI) p"
    assert table.frame["estimate"][0] == pytest.approx(slope if heading == "Coefficient" else math.exp(slope))


@pytest.mark.parametrize(("contrasts", "reference"), [("contr.treatment", "L"), ("contr.SAS", "H")])
def test_the_reference_is_the_level_that_the_coding_leaves_out(breaks, contrasts, reference):
    frame = ratio_table(lm("breaks ~ tension", breaks, contrasts={"tension": contrasts})).frame.set_index("level")
    means = breaks.groupby("tension", observed=True)["breaks"].mean()
    assert list(frame.index[frame["reference"]]) == [reference]
    assert frame["estimate"].tolist() == pytest.approx((means - means[reference]).tolist())


def test_other_contrasts_are_not_passed_off_as_levels(mtcars):
    fit = lm("mpg ~ ordered(cyl) + C(factor(gear - 2), sum)", mtcars)
    assert ratio_table(fit).frame["level"].tolist() == ["linear trend", "quadratic trend", "contrast 1", "contrast 2"]


def test_each_cell_of_an_interaction_has_its_own_coefficient():
    rng = np.random.default_rng(1)
    d = pd.DataFrame(
        {"a": rng.choice(["p", "q", "r"], 200), "b": rng.choice(["u", "v", "w"], 200), "y": rng.random(200)}
    )
    first, second = lm("y ~ a * b", d), lm("y ~ b * a", d)
    frame = ratio_table(first, second).frame
    cells = frame[frame["term"] == "a \N{MULTIPLICATION SIGN} b"]
    assert len(cells) == 8
    for level, estimate in zip(cells["level"], cells["estimate"], strict=True):
        assert estimate == pytest.approx(first.coefficients[f"a{level[0]}:b{level[-1]}"])


def test_models_side_by_side_leave_blank_what_they_lack(breaks):
    table = ratio_table({"Both": lm("breaks ~ wool + tension", breaks), "One": lm("breaks ~ tension", breaks[:40])})
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.to_markdown().splitlines()]
    assert cells[0] == ["", "Both: coefficient (95% CI)", "p", "One: coefficient (95% CI)", "p"]
    assert cells[3] == ["&emsp;A", "Reference", "", "", ""]
    assert cells[9] == ["Observations", "54", "", "40", ""]


def test_the_console_keeps_a_p_value_beside_its_ratio(breaks):
    fit = glm("breaks ~ wool", rstep.poisson, breaks)
    rstep.options(width=72)
    headers = [line for line in lines_of(ratio_table(fit, fit, fit)) if line.startswith("Model")]
    assert headers == [f"Model {number}: rate ratio (95% CI) p" for number in (1, 2, 3)]


def test_a_level_without_cases_is_left_out_but_cannot_be_the_reference():
    patients = rstep.data("veteran")
    fit = rstep.coxph("Surv(time, status) ~ celltype", patients[patients["celltype"] != "adeno"])
    assert ratio_table(fit).frame["level"].tolist() == ["squamous", "smallcell", "large"]
    with pytest.raises(rstep.DataError, match=r"no case has .squamous., the reference level"):
        ratio_table(rstep.update(fit, data=patients[patients["celltype"] != "squamous"]))


@pytest.mark.parametrize(("function", "count"), [(lm, 1), (rstep.multinom, 4)])
def test_aliased_columns_are_not_estimable(mtcars, function, count):
    assert str(ratio_table(function("gear ~ qsec + I(2 * qsec)", mtcars))).count("Not estimable") == count


@pytest.mark.filterwarnings("ignore::rstep.FitWarning")
def test_no_interval_leaves_out_its_own_estimate():
    noted = 0
    for seed in range(6):
        rng = np.random.default_rng(seed)
        d = pd.DataFrame({"x": rng.normal(size=90), "g": list("abc") * 30, "y": rng.random(90) < 0.5})
        table = ratio_table(glm("y ~ x + g", rstep.binomial, d.assign(y=d["y"] & (d["g"] != "c"))))
        frame = table.frame
        assert not ((frame["conf.low"] > frame["estimate"]) | (frame["conf.high"] < frame["estimate"])).any()
        noted += any("could not be found" in note for note in table.notes)
    assert noted


SEARCHES = {
    "step": lambda fit, d: rstep.step(fit, trace=0),
    "update": lambda fit, d: rstep.update(rstep.stepAIC(fit, trace=0), ". ~ . + hp"),
    "dredge": lambda fit, d: rstep.refit(rstep.dredge(fit)),
    "all_subsets": lambda fit, d: rstep.all_subsets(fit).best["BIC"],
    "regsubsets": lambda fit, d: rstep.refit(rstep.regsubsets(fit.formula, d)),
    "bestglm": lambda fit, d: rstep.bestglm(d[["wt", "drat", "mpg"]]).BestModel,
    "glmnet": lambda fit, d: rstep.refit(rstep.glmnet(fit.formula, d), 1),
    "Cox lasso": lambda fit, d: rstep.refit(rstep.glmnet("Surv(qsec, am) ~ wt + hp", d, family="cox"), 0.01),
    "glmnet of arrays": lambda fit, d: rstep.refit(rstep.glmnet(d[["wt", "hp"]], d["gear"] == 3, "binomial"), 0.1),
    "leaps": lambda fit, d: rstep.refit(rstep.leaps(d[["wt", "hp"]], d["mpg"])),
    "train": lambda fit, d: (
        rstep.train(fit.formula, d, method="lmStepAIC", trace=0, trControl=rstep.trainControl("none")).finalModel
    ),
    "olsrr": lambda fit, d: rstep.ols_step_backward_p(fit).model,
    "lmerTest": lambda fit, d: rstep.get_model(rstep.step(rstep.lmerTest.lmer("mpg ~ wt + drat + (1 | cyl)", d))),
}


@pytest.mark.parametrize("search", SEARCHES)
def test_the_note_says_that_a_model_was_selected(mtcars, search):
    fit = lm("mpg ~ wt + qsec + drat", mtcars)
    chosen = pickle.loads(pickle.dumps(SEARCHES[search](fit, mtcars)))
    assert SELECTED in ratio_table(chosen).notes
    assert SELECTED not in ratio_table(fit).notes
    assert f"Model 2: {SELECTED}" in ratio_table(fit, chosen).notes


def test_a_choice_is_none_on_other_data_unless_the_user_says_so(mtcars):
    again = rstep.update(rstep.step(lm("mpg ~ wt + drat", mtcars[:16]), trace=0), data=mtcars[16:])
    assert SELECTED not in ratio_table(again).notes
    assert SELECTED in ratio_table(again, selected=True).notes


def test_names_stay_text_in_every_format(mtcars):
    d = mtcars.assign(g=np.where(mtcars["am"] == 1, "<b>$1_2$</b>", "a|b"))
    table = ratio_table(
        {"<i>": rstep.step(lm("mpg ~ g", d), trace=0), "50%": lm("mpg ~ g", d)}, labels={"g": r"\x & y"}
    )
    assert "<b>" not in table.to_html() + table.to_markdown()
    assert "<i>" not in table.to_html() + table.to_markdown()
    assert r"\quad \textless{}b\textgreater{}\$1\_2\$" in table.to_latex()
    assert r"\textbackslash{}x \& y" in table.to_latex()
    assert r"&emsp;a\|b" in table.to_markdown()
    assert table._repr_html_() == table.to_html()
    assert "selected" not in table.to_latex(notes=False)
    forest_plot(table).figure.canvas.draw()


def test_a_table_pickles(breaks):
    table = ratio_table(glm("breaks ~ wool * tension", rstep.poisson, breaks), intervals="wald")
    assert pickle.loads(pickle.dumps(table)).to_html() == table.to_html()


def test_a_statsmodels_fit_and_a_class_of_the_users_have_tables(mtcars):
    theirs = smf.logit("am ~ qsec", mtcars).fit(disp=0)

    class Own:
        formula, nobs, update, extractAIC = "am ~ qsec", 32, None, None

        def coef(self):
            return theirs.params

        def vcov(self):
            return theirs.cov_params()

    for model in (theirs, Own()):
        row = ratio_table(model, intervals="wald", exponentiate=True).frame.iloc[-1]
        assert row[["conf.low", "conf.high"]].tolist() == pytest.approx(np.exp(theirs.conf_int().loc["qsec"]), 1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"per": {"cyl": 2}}, "'per' is for numeric variables"),
        ({"per": {"wt": 0}}, "'per' must be"),
        ({"labels": ["Weight"]}, "'labels' must be a dict"),
        ({"level": 95}, "'level' must be"),
        ({"intervals": "exact"}, "intervals"),
    ],
)
def test_bad_arguments_are_named(mtcars, arguments, message):
    with pytest.raises(rstep.RStepError, match=message):
        ratio_table(lm("mpg ~ wt + factor(cyl)", mtcars), **arguments)


def test_a_penalised_fit_is_not_quietly_refitted(mtcars):
    with pytest.raises(rstep.UnsupportedError, match=r"give refit\(result\)"):
        ratio_table(rstep.glmnet("mpg ~ wt + hp", mtcars))


def test_the_forest_draws_each_interval_at_its_label(breaks):
    table = ratio_table(glm("breaks ~ wool + tension", rstep.poisson, breaks), intervals="wald")
    ax = rstep.plot(table)
    labels = dict(zip(ax.get_yticks(), (text.get_text() for text in ax.get_yticklabels()), strict=True))
    drawn = {labels[start[1]]: [start[0], end[0]] for start, end in ax.collections[0].get_segments()}
    assert drawn == table.frame.dropna().set_index("level")[["conf.low", "conf.high"]].T.to_dict("list")
    assert ax.get_xscale() == "log"


def test_ratios_and_coefficients_do_not_share_an_axis(breaks):
    with pytest.raises(rstep.RStepError, match="cannot share an axis"):
        forest_plot(lm("breaks ~ wool", breaks), glm("breaks ~ wool", rstep.poisson, breaks))


def test_the_note_says_which_level_is_the_event(mtcars):
    d = mtcars.assign(gearbox=pd.Categorical(np.where(mtcars["am"], "manual", "auto"), ["manual", "auto"]))
    assert "The event is gearbox = auto." in ratio_table(glm("gearbox ~ wt", "binomial", d)).notes
    assert not any("event" in note for note in ratio_table(glm("am ~ wt", "binomial", d)).notes)


@pytest.mark.parametrize(
    ("right", "is_curve"),
    [("hp + I(hp^2)", True), ("ns(hp, 2)", True), ("log(hp)", False), ("hp * wt", False), ("cut(hp, 3)", False)],
)
def test_the_rows_of_a_curve_are_not_passed_off_as_effects(mtcars, right, is_curve):
    notes = ratio_table(lm(f"mpg ~ {right}", mtcars), labels={"hp": "power"}).notes
    assert ("The rows of power make one curve, so none is its effect alone." in notes) == is_curve


def test_cells_without_an_intercept_are_not_passed_off_as_ratios(breaks):
    notes = ratio_table(glm("breaks ~ wool:tension - 1", "poisson", breaks), intervals="wald").notes
    assert (
        "The model has no intercept, so the rows of wool \N{MULTIPLICATION SIGN} tension are not comparisons." in notes
    )


def test_a_glm_on_dask_has_walds_intervals_and_says_so(breaks):
    parts = pytest.importorskip("dask.dataframe").from_pandas(breaks, 2)
    whole = ratio_table(glm("breaks ~ wool", "poisson", breaks), intervals="wald")
    assert str(ratio_table(glm("breaks ~ wool", "poisson", parts))) == str(whole)


def test_an_average_of_the_best_models_says_that_it_ignores_their_choice(mtcars):
    best = rstep.model_avg(rstep.dredge(lm("mpg ~ wt + hp + drat", mtcars, na_action="na.fail")), subset="delta < 4")
    assert ratio_table(best).notes[0].endswith("and not for how they were chosen.")
