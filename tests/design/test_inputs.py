import numpy as np
import pandas as pd
import pytest

from rstep import DataError, FormulaError, RStepError, coef, glm, lm, predict, step


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.iloc[:0], "no rows"),
        (lambda d: d.assign(wt=np.nan), "every row has a missing value in ‘wt’"),
        (lambda d: d.assign(wt=d.wt.where(d.hp != 335, np.inf)), "‘wt’: it is infinite in row Maserati Bora"),
        (lambda d: d.assign(mpg=-np.inf), "‘mpg’: it is infinite"),
        (lambda d: d.rename(columns={"hp": "wt"}), "duplicated name ‘wt’"),
        (lambda d: d.assign(wt="same"), "‘wt’ is ‘same’ in every row"),
        (lambda d: d.assign(wt=pd.period_range("2020", periods=32)), "‘wt’ holds period"),
        (lambda d: d.assign(wt=[1.5, "a"] * 16), "‘wt’ holds mixed"),
        (lambda d: d.assign(wt=1j), "‘wt’ holds complex"),
        (lambda d: d.assign(mpg=d.index), "the response ‘mpg’ is text"),
        (lambda d: d.rename(columns={"wt": "Wt"}), "‘wt’ not found.*Did you mean ‘Wt’"),
        (lambda d: d.to_numpy(), "must be a pandas DataFrame"),
    ],
)
@pytest.mark.parametrize("fit", [lm, glm])
def test_bad_data_is_named(mtcars, fit, change, message):
    with pytest.raises(DataError, match=message):
        fit("mpg ~ wt", data=change(mtcars))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": "-carb"}, "negative weights"),
        ({"weights": np.zeros(32)}, "one at least must be positive"),
        ({"weights": [1, 2]}, "found for ‘weights’"),
        ({"weights": "factor(cyl)"}, "'weights' must be a numeric vector"),
        ({"offset": np.ones((32, 2))}, "'offset' must be a numeric vector"),
        ({"subset": "c(0, 1, 2)"}, "count from 1"),
        ({"subset": [True, False]}, "found for ‘subset’"),
        ({"subset": "cyl > 9"}, "subset has no rows"),
        ({"subset": "c(1, -2)"}, "cannot be mixed"),
        ({"na_action": "drop"}, "'na_action' should be one of"),
        ({"contrasts": "contr.sum"}, "must be a dict"),
        ({"contrasts": {"wt": "contr.sum"}}, "‘wt’ is numeric"),
        ({"contrasts": {"factor(cyl)": np.eye(2)}}, "has the 3 levels"),
        ({"method": "model.frame"}, "'method' should be one of"),
        ({"singular_ok": "no"}, "True or False"),
    ],
)
@pytest.mark.parametrize("fit", [lm, glm])
def test_bad_arguments_are_named(mtcars, fit, arguments, message):
    with pytest.raises(RStepError, match=message):
        fit("mpg ~ wt + factor(cyl)", data=mtcars, **arguments)


def test_a_misaligned_series_is_refused(mtcars):
    shuffled = mtcars.hp.sort_values()
    with pytest.raises(DataError, match="index of ‘weights’ differs"):
        lm("mpg ~ wt", mtcars, weights=shuffled)
    with pytest.raises(DataError, match="index of ‘shuffled’ differs"):
        lm("mpg ~ shuffled", mtcars)
    numbered = mtcars.reset_index(drop=True)
    with pytest.raises(DataError, match="index of ‘weights’ differs"):
        lm("mpg ~ wt", numbered.sort_values("wt"), weights=numbered.hp)


def test_every_way_of_giving_rows_agrees(mtcars):
    expected = coef(lm("mpg ~ wt", mtcars[mtcars.cyl > 4]))
    mask = mtcars.cyl > 4
    for subset in (
        "cyl > 4",
        mask,
        list(mask),
        "which(cyl > 4)",
        mtcars.index[mask],
        "-which(cyl <= 4)",
    ):
        np.testing.assert_allclose(coef(lm("mpg ~ wt", mtcars, subset=subset)), expected)


def test_nullable_columns_equal_plain_ones(mtcars):
    plain = mtcars.assign(wt=mtcars.wt.where(mtcars.hp != 110), g=list("abcd") * 8, manual=mtcars.am == 1)
    text = "mpg ~ wt + g + manual + factor(gear)"
    pd.testing.assert_series_equal(coef(lm(text, plain.convert_dtypes())), coef(lm(text, plain)))
    pd.testing.assert_series_equal(coef(lm(text, plain.astype(object))), coef(lm(text, plain)))


@pytest.mark.parametrize("name", ["a` + boom() + `b", "boom()", ".", "a\\", "x\ny", "TRUE", "a ~ b", "(Intercept)"])
def test_a_column_name_is_never_code(mtcars, name):
    def boom():
        raise AssertionError

    frame = mtcars[["mpg", "wt", "drat"]].rename(columns={"wt": name})
    chosen = step(lm("mpg ~ .", frame), trace=0)
    np.testing.assert_allclose(coef(lm(str(chosen.formula), frame)), coef(lm("mpg ~ wt", mtcars)))


@pytest.mark.parametrize("call", ["eval('1')", "open('x')", "np.load('x')", "pd.read_csv('x')", "base::print(wt)"])
def test_only_listed_functions_are_reachable(mtcars, call):
    with pytest.raises(FormulaError, match="could not find function"):
        lm(f"mpg ~ {call}", mtcars)


def test_attributes_are_not_reachable(mtcars):
    with pytest.raises(DataError, match="‘shape’ not found"):
        lm("mpg ~ mtcars$shape", mtcars)


def test_numpy_ufuncs_work(mtcars):
    expected = coef(lm("mpg ~ log(wt) + pmax(hp, 100)", mtcars))
    np.testing.assert_allclose(coef(lm("mpg ~ np.log(wt) + np.maximum(hp, 100)", mtcars)), expected)


def test_a_huge_matrix_is_refused_before_it_is_built():
    labels = [f"id{i}" for i in range(3000)]
    with pytest.raises(DataError, match="widest term is ‘id:x’"):
        lm("y ~ id:x", {"y": np.arange(3000), "id": labels, "x": np.ones((3000, 8))})


@pytest.mark.parametrize(
    ("text", "new", "message"),
    [
        ("mpg ~ factor(cyl)", {"cyl": [5]}, "new levels ‘5’"),
        ("mpg ~ wt", {"weight": [1]}, "‘wt’ not found"),
        ("mpg ~ wt", {"wt": ["2.5"]}, "fitted as numeric"),
        ("mtcars$mpg ~ mtcars$wt", {"wt": np.ones(32)}, "does not come from 'newdata'"),
    ],
)
def test_unsuitable_new_data_is_refused(mtcars, text, new, message):
    with pytest.raises(DataError, match=message):
        predict(lm(text, mtcars), new)


def test_new_data_is_matched_by_label(mtcars):
    frame = mtcars.assign(g=pd.Categorical(list("abcd") * 8, categories=list("dcba")))
    fit = lm("mpg ~ g + poly(wt, hp, degree = 2)", frame)
    one = frame.iloc[[5]].assign(g=pd.Categorical(["b"]))
    assert predict(fit, one).item() == pytest.approx(fit.fitted_values.iloc[5])


def test_a_dict_of_series_is_not_paired_by_label(mtcars):
    mpg = mtcars.mpg.reset_index(drop=True)
    with pytest.raises(DataError, match="index of ‘x’ differs"):
        lm("y ~ x", {"y": mpg[1:], "x": mpg[:-1]})
    with pytest.raises(DataError, match="does not make a data frame"):
        lm("y ~ x", {"y": mpg[:20], "x": mpg[5:]})


def test_single_values_in_a_dict_are_repeated(mtcars):
    fit = lm("mpg ~ wt + hp", mtcars)
    assert predict(fit, {"wt": [1, 2], "hp": 100}).iloc[1] == predict(fit, {"wt": 2, "hp": 100}).item()


def test_variables_of_an_enclosing_function_are_found(mtcars):
    degree = 3
    assert [lm("mpg ~ poly(wt, degree)", mtcars).rank for _ in range(1)] == [degree + 1]
    assert next(map(lambda d: lm("mpg ~ poly(wt, degree)", d).rank, [mtcars])) == degree + 1  # noqa: C417
    assert mtcars.pipe((lm, "data"), "mpg ~ poly(wt, degree)").rank == degree + 1


def test_a_named_index_selects_by_label(mtcars):
    frame = mtcars.reset_index(drop=True)
    train = frame.index[frame.cyl == 4]
    assert lm("mpg ~ wt", frame, subset="train").residuals.index.equals(train)


def test_dates_can_be_left_out(mtcars):
    assert lm("mpg ~ . - day", mtcars.assign(day=pd.date_range("2020", periods=32))).rank == 11


def test_an_unknown_argument_is_named(mtcars):
    with pytest.raises(RStepError, match=r"unused argument ‘weight’\. Did you mean ‘weights’"):
        lm("mpg ~ wt", mtcars, weight="hp")
    with pytest.raises(RStepError, match="unused argument ‘new’"):
        predict(lm("mpg ~ wt", mtcars), new=mtcars)


@pytest.mark.parametrize("right", ["id", "x:id", "factor(x)"])
def test_an_identifier_is_refused_before_its_levels_are_sorted(right, monkeypatch):
    frame = pd.DataFrame({"y": 1.0, "x": np.arange(20_001)}).assign(id=lambda d: d.x.astype(str))
    monkeypatch.setattr("rstep.vectors.values.merged_factor", None)
    monkeypatch.setattr("rstep.vectors.values.sorted_as_r", None)
    with pytest.raises(DataError, match="limit of 10,000 levels"):
        lm(f"y ~ {right}", frame)
