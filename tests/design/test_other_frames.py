"""Whatever holds the data, the result is the one from plain pandas, which the stored references tie to R."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rstep
from rstep import DataError, DataWarning, coef, lm, na_omit, predict, residuals, summary

pa = pytest.importorskip("pyarrow")

_RANDOM = np.random.default_rng(1)
COLUMNS = {
    "x": _RANDOM.normal(size=30).tolist(),
    "count": [None if i == 4 else 100_000 * (i % 3 + 1) for i in range(30)],
    "ok": [None if i == 7 else i % 4 == 0 for i in range(30)],
    "word": [None if i == 9 else "bBaA"[i // 2 % 4] for i in range(30)],
    "w": _RANDOM.uniform(1, 2, 30).tolist(),
    "z": [None if i == 11 else value for i, value in enumerate(_RANDOM.normal(size=30).tolist())],
    "hit": _RANDOM.integers(0, 2, 30).tolist(),
    "y": _RANDOM.normal(size=30).tolist(),
}


def chunked(columns):
    table = pa.table(columns)
    return pa.concat_tables([table[:7], table[7:]])


# How to make a frame, and how to make a column.
KINDS = {
    "polars": (pl.DataFrame, pl.Series),
    "lazy": (pl.LazyFrame, pl.Series),
    "table": (chunked, lambda values: pa.chunked_array([values[:3], values[3:]])),
    "batch": (pa.record_batch, pa.array),
    "dict": (dict, list),
    "dict of polars": (lambda columns: pl.DataFrame(columns).to_dict(), pl.Series),
    "nullable": (lambda columns: pd.DataFrame({name: pd.array(v) for name, v in columns.items()}), pd.array),
    "arrow dtypes": (
        lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
        lambda values: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values))),
    ),
}


def plain(columns):
    return pd.DataFrame(columns).astype({"count": "Int64"} if "count" in columns else {})


def uses(frame, column):
    """Every way to hand data over."""

    def part(*names):
        return frame({name: COLUMNS[name] for name in names})

    d, x, new, xy = frame(COLUMNS), part("x", "w", "hit"), part("hit", "w", "x"), part("x", "w", "hit")
    y, w, keep = column(COLUMNS["y"]), column(COLUMNS["w"]), column([i != 2 for i in range(30)])
    folds, whole = column([i % 3 + 1 for i in range(30)]), part("x", "y")
    fit = lm("y ~ x + factor(count) + ok + word + z", d, weights=w, subset=keep, na_action="na.exclude")
    logistic = rstep.glm("hit ~ x + word", "binomial", d, offset=w)
    search, path = rstep.regsubsets(x, y, weights=w), rstep.glmnet(x, y, offset=w, nlambda=4)
    concave, simple = rstep.ncvreg(x, y, nlambda=4), lm("y ~ x", whole)
    rstep.set_seed(1)
    return [
        *(summary(fit), residuals(fit), predict(fit, d), predict(fit, d, interval="prediction", weights=w)),
        *(
            logistic,
            rstep.update(logistic, data=part("x", "word", "hit")),
            predict(rstep.glm("hit ~ word", "binomial", d), d),
        ),
        *(lm("d$y ~ d$word + d[['count']] + w"), lm("y ~ .", d), rstep.terms("y ~ .", data=d)),
        *(rstep.model_matrix("~ word + ok", d), rstep.model_frame("y ~ count + ok + word", d)),
        *(coef(search, 2), predict(search, new, id=2), summary(rstep.regsubsets("y ~ x + word", d))),
        *(rstep.leaps(x, y, wt=w), rstep.bestglm(xy, "binomial").Subsets, rstep.bestglm("y ~ x + w", data=d).Subsets),
        *(coef(path), predict(path, new, newoffset=w), predict(concave, new)),
        *(rstep.cv_glmnet(x, y, foldid=folds, nlambda=4), rstep.cv_ncvreg(x, y, fold=folds, nlambda=4)),
        predict(rstep.glmnet("y ~ x + word", d, nlambda=4), d),
        *(rstep.cv_glm(whole, simple, K=3), rstep.cv_select(rstep.step, lm("y ~ x + w", whole), foldid=folds)),
        *(rstep.cv_select(rstep.regsubsets, x, y, foldid=folds), rstep.all_subsets(lm("y ~ x + ok", d))),
        coef(lm("y ~ x", na_omit(d))),
    ]


@pytest.fixture(scope="module")
def expected():
    return [repr(result) for result in uses(plain, np.array)]


@pytest.mark.filterwarnings("ignore:Determining the column names of a LazyFrame")
@pytest.mark.parametrize("kind", KINDS)
def test_every_entry_point_gives_the_result_of_plain_pandas(kind, expected):
    assert [repr(result) for result in uses(*KINDS[kind])] == expected


def test_polars_needs_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import polars as pl, rstep
d = pl.DataFrame(
    {"y": [1, 2, 4, 8, None], "ok": [True, False, None, True, True], "s": list("babab"), "c": list("babab"),
     "e": list("babab")},
    schema_overrides={"c": pl.Categorical, "e": pl.Enum(["b", "a"])},
)
print(*rstep.coef(rstep.lm("y ~ .", d.lazy(), weights=pl.Series([1, 2, 1, 2, 1]))).index, len(rstep.na_omit(d)))
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed == "(Intercept) okTRUE sb cb ea 3\n"


WORDS = ["low", "High", None, "mid", "low", "mid", "High"]
Y = [1.0, 2, 3, 5, 8, 13, 21]
CHOSEN = pd.Categorical(WORDS, ["mid", "unused", "low", "High"])
AS_MET = pd.Categorical(WORDS, ["low", "High", "mid"])


@pytest.mark.parametrize(
    ("frame", "same_as"),
    [
        (pl.DataFrame({"g": pl.Series(WORDS, dtype=pl.Categorical), "y": Y}), WORDS),
        (pl.DataFrame({"g": pl.Series(WORDS, dtype=pl.Categorical), "y": Y}).to_arrow(), WORDS),
        (pl.DataFrame({"g": pl.Series(WORDS, dtype=pl.Enum(list(CHOSEN.categories))), "y": Y}), CHOSEN),
        (pa.table({"g": pa.array(CHOSEN), "y": Y}), CHOSEN),
        (pa.table({"g": pa.array(AS_MET.as_ordered()), "y": Y}), AS_MET.as_ordered()),
        (pa.table(pd.DataFrame({"g": AS_MET, "y": Y})), AS_MET),
        (pa.table({"g": pa.array(CHOSEN), "y": Y}).to_pandas(types_mapper=pd.ArrowDtype), CHOSEN),
        (pa.table({"g": pa.array(WORDS, pa.string_view()), "y": Y}), WORDS),
    ],
)
def test_levels_keep_an_order_that_someone_chose_and_are_otherwise_sorted(frame, same_as):
    assert repr(coef(lm("y ~ g", frame))) == repr(coef(lm("y ~ g", {"g": same_as, "y": Y})))


@pytest.mark.parametrize("nulls", ["mask", "encode"])
def test_a_dictionary_in_order_of_appearance_warns_when_it_is_used(nulls):
    chunks = [pa.array(part).dictionary_encode(nulls) for part in (WORDS[:2], WORDS[2:])]
    table = pa.table({"g": pa.chunked_array(chunks), "y": Y})
    assert lm("y ~ 1", table).nobs == 7
    with pytest.warns(DataWarning, match="would start with ‘High’"):
        assert coef(lm("y ~ g", table)).equals(coef(lm("y ~ g", {"g": AS_MET, "y": Y})))


def test_an_index_stored_in_arrow_is_no_predictor(mtcars):
    assert repr(residuals(lm("mpg ~ .", pa.table(mtcars)))) == repr(residuals(lm("mpg ~ .", mtcars)))


def test_columns_of_any_type_may_lie_unused_and_are_named_when_used():
    odd = {"when": pl.Date, "span": pl.Duration, "huge": pl.Int128, "money": pl.Decimal(9, 2)}
    d = pl.DataFrame({"y": Y, "items": [[1], [2, 3], None] * 2 + [[]], "record": [{"a": 1}] * 7, "void": None})
    d = d.with_columns(pl.int_range(7).cast(dtype).alias(name) for name, dtype in odd.items())
    d = d.with_columns(pair=pl.Series([[i, i * i] for i in range(7)], dtype=pl.Array(pl.Int64, 2)))
    slope = coef(lm("y ~ x", {"y": Y, "x": range(7)})).iloc[1]
    assert [coef(lm(f"y ~ {name}", d)).iloc[1] for name in ("huge", "money")] == [slope, slope]
    assert coef(lm("y ~ when", d)).iloc[1] == pytest.approx(slope)
    assert coef(lm("y ~ span", d)).iloc[1] == pytest.approx(slope * 1e6)
    assert list(coef(lm("y ~ pair", d)).index) == ["(Intercept)", "pair1", "pair2"]
    for frame in (d, d.drop("huge").to_arrow()):
        for name in ("items", "record", "void"):
            with pytest.raises(DataError, match=f"‘{name}’"):
                lm(f"y ~ {name}", frame)


def test_later_changes_to_a_polars_column_do_not_reach_the_fit():
    w = pl.Series(Y)
    fit = lm("y ~ 1", {"y": Y}, weights=w)
    w[0] = 100
    assert list(fit.weights) == list(Y)


def test_a_column_without_labels_is_paired_by_position():
    d = pd.DataFrame({"y": Y}, index=range(7, 0, -1))
    assert coef(lm("y ~ 1", d, weights=pl.Series(Y))).equals(coef(lm("y ~ 1", d, weights=Y)))


INDEXES = {
    "7": pd.Index([6] * 30),
    "a": pd.Index(list("abc") * 10),
    "a.0": pd.MultiIndex.from_product([list("abc"), range(10)]),
    "2024-01-01": pd.date_range("2024-01-01", periods=30),
    "2024-01": pd.period_range("2024-01", periods=30, freq="M"),
    "0.5": pd.Index([0.5, np.nan] * 15),
    "256": pd.Index(np.arange(255, 225, -1, dtype="uint8")),
    "NA": pd.Index([None, *range(29)], dtype="Int64"),
    "u": pd.CategoricalIndex(list("uv") * 15),
}


@pytest.mark.parametrize("first", INDEXES)
def test_any_index_is_carried_and_changes_no_number(first):
    def results(d):
        fit = lm("y ~ x + z + word", d, weights=d.w, subset=d.w > 1.05, na_action="na.exclude")
        x, full = d[["x", "w", "hit"]], lm("y ~ x + w", d)
        rstep.set_seed(1)
        return [
            *(residuals(full), residuals(fit), predict(fit, d), rstep.hatvalues(fit), rstep.dfbetas(fit)),
            *(predict(fit, type="terms"), rstep.model_matrix(fit), rstep.model_frame("y ~ z", d), na_omit(d).y),
            *(coef(rstep.step(full, trace=0)), predict(rstep.regsubsets(x, d.y), x, id=1)),
            *(predict(rstep.glmnet(x, d.y, nlambda=3), x), rstep.cv_glm(d, full, K=3).delta),
            *(rstep.cv_select(rstep.step, full, K=3).error, coef(rstep.bestglm(d[["x", "w", "y"]]).BestModel)),
        ]

    found = results(plain(COLUMNS).set_axis(INDEXES[first]))
    for result, expected in zip(found, results(plain(COLUMNS)), strict=True):
        np.testing.assert_array_equal(np.asarray(result), np.asarray(expected))
        assert repr(result)
    assert found[0].index.equals(INDEXES[first])
    assert repr(found[0]).split()[0] == first


@pytest.mark.parametrize("kind", KINDS)
def test_na_omit_drops_null_and_nan_and_keeps_the_kind(kind):
    frame, column = KINDS[kind]
    given = frame({"a": [1.0, np.nan, None, 4.0, 5.0], "b": ["p", "q", "r", None, "NA"]})
    kept = na_omit(given)
    assert type(kept) is (pd.DataFrame if isinstance(given, dict) else type(given))
    assert rstep.model_frame("a ~ b", kept, na_action="na.fail").to_numpy().tolist() == [[1, "p"], [5, "NA"]]
    assert np.asarray(na_omit(column([1.0, None, np.nan, 2.0, 3.0]))).tolist() == [1, 2, 3]


def test_na_omit_takes_matrices_serves_as_na_action_and_refuses_the_rest():
    assert na_omit(np.array([[1, np.nan], [2, 3]])).tolist() == [[2, 3]]
    assert na_omit(np.ma.array([1, 2], mask=[True, False])).tolist() == [2]
    assert len(na_omit(pl.DataFrame({"a": []}))) == len(na_omit(pa.table({"a": []}))) == 0
    assert lm("y ~ z", COLUMNS, na_action=na_omit).call.endswith("na.action = na.omit)")
    with pytest.raises(DataError, match="not a str"):
        na_omit("file.csv")
