"""Contrasts set in R go with the levels. tests_r_reference/scripts/read_csv_and_rds.R compares fits to them."""

import pickle

import pandas as pd
import pytest

from rstep import coef, lm, na_omit, read_rds
from rstep.vectors.r_attributes import with_contrasts_on_levels
from tests_r_reference.harness.data_files import kept

MOVES = {
    "merge": lambda d: d.merge(pd.DataFrame({"y": d.y.unique(), "more": 1})),
    "merge from the right": lambda d: pd.DataFrame({"y": d.y.unique()}).merge(d, how="outer"),
    "merge as key": lambda d: d.merge(pd.DataFrame({"own": pd.Categorical(["3", "1", "2"]), "more": 1})),
    "join": lambda d: pd.DataFrame({"more": 1}, d.index).join(d),
    "concat rows": lambda d: pd.concat([d[:5], d[5:]]),
    "concat columns": lambda d: pd.concat([d.y * 1, d.own], axis=1),
    "rename": lambda d: d.rename(columns={"own": "other"}).assign(own=lambda d: d.other),
    "filter": lambda d: d.query("y > 0").sort_values("y"),
    "na_omit": lambda d: na_omit(d[["y", "own"]].reindex(range(30))),
    "pickle": lambda d: pickle.loads(pickle.dumps(d)),
    "dict": lambda d: {"y": d.y, "own": d.own.array},
}


@pytest.fixture
def d():
    return read_rds(kept("dressed.rds"))


def labels(data):
    return list(coef(lm("y ~ own", data)).index[1:])


@pytest.mark.parametrize("move", MOVES)
def test_contrasts_survive(d, move):
    assert labels(moved := MOVES[move](d)) == ["ownfirst", "ownrest"]
    assert list(coef(lm("y ~ own", moved))) == pytest.approx(list(coef(lm("y ~ own", d))))


def test_contrasts_lapse_with_the_levels(d):
    assert labels(d.assign(own=d.own.cat.rename_categories(list("abc")))) == ["ownb", "ownc"]
    assert labels(d.assign(own=d.own.cat.as_ordered())) == ["own.L", "own.Q"]
    assert labels(d.assign(own=pd.Categorical.from_codes(d.own.cat.codes, d.own.cat.categories[::-1]))) == [
        "own2",
        "own1",
    ]


def test_a_new_column_does_not_inherit_the_contrasts_of_its_name(d):
    assert labels(d.assign(own=pd.Categorical(list("123") * 8))) == ["own2", "own3"]


def test_a_factor_alone_has_its_contrasts_and_they_may_be_sparse():
    fit = lm("y ~ f", {"y": [1, 2, 6], "f": read_rds(kept("sparse-contrasts.rds"))})
    assert dict(coef(fit)) == pytest.approx({"(Intercept)": 3, "f1": -2, "f2": -1})


def test_contrasts_in_the_attrs_of_an_older_frame_move_to_the_levels(d):
    older = d[["y", "pair"]].assign(own=pd.Categorical(list("123") * 8))
    coding = {"data": [[2.0, 0.0], [-1.0, 1.0], [-1.0, -1.0]], "columns": ["first", "rest"]}
    older.attrs = {
        "r_attributes": {"own": {"levels": ["1", "2", "3"], "contrasts": coding}, "pair": {"colnames": ["u", "v"]}}
    }
    moved = with_contrasts_on_levels(older)
    pd.testing.assert_series_equal(moved.own, d.own)
    assert moved.attrs == d.attrs
    assert older.own.cat.categories.name is None
    assert labels(older) == labels(MOVES["merge"](moved)) == ["ownfirst", "ownrest"]
