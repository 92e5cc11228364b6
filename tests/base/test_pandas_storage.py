"""What is made by way of pandas' storage is what its public methods make, and shares no more with its source."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_index_equal, assert_series_equal

from rstep import base as R
from rstep import coef, lm
from rstep.base.core import indexing, matrices, naming, operators
from rstep.base.core.special_matrices import SparseMatrix
from rstep.vectors import pandas_storage as storage
from rstep.vectors.by_row import ByRow
from rstep.vectors.labels import label_index

ROWS = 12


def frames(seed):
    """Every usual type of column, and each way in which pandas lays out doubles."""
    random = np.random.default_rng(seed)
    cells, words = random.normal(size=(ROWS, 3)), random.choice(["a", "b", None], ROWS)
    days = pd.to_datetime(random.integers(0, 99, ROWS), unit="D")
    mixed = pd.DataFrame({"x": cells[:, 0], "k": random.integers(0, 9, ROWS), "is": cells[:, 1] > 0, "text": words})
    mixed = mixed.assign(
        factor=pd.Categorical(words, ordered=True),
        objects=pd.Series(words, dtype=object),
        masked=pd.array([None, *range(ROWS - 1)]),
        arrow=pd.array(cells[:, 1], "double[pyarrow]"),
        sparse=pd.arrays.SparseArray(cells[:, 1]),
        day=days,
        zoned=days.tz_localize("UTC"),
        month=days.to_period("M"),
        z=cells[:, 2],
    )
    by_row = pd.DataFrame(cells, columns=list("abc"), copy=False)
    return [mixed, mixed.copy(), by_row, by_row.copy(), by_row[list("cab")], by_row.iloc[:, ::-1], mixed[["z", "x"]]]


def test_the_pinned_pandas_passes_the_trial():
    assert storage.is_direct == pd.__version__.startswith("3.")


@pytest.mark.parametrize("seed", range(3))
def test_rows_and_cells_are_those_that_pandas_gives(seed):
    rows = np.random.default_rng(seed).integers(0, ROWS, 20)
    for frame in frames(seed):
        index = storage.labels_taken(frame.index, rows)
        part = storage.relabelled(frame, index, frame.columns.view(), rows)
        assert_frame_equal(pickle.loads(pickle.dumps(part)), frame.take(rows))
        assert storage.listed(frame.columns) == frame.columns.tolist()
        cells = storage.stored_matrix(frame, [np.dtype(float)])
        assert cells is None if "k" in frame else np.array_equal(cells, frame.to_numpy())


@pytest.mark.parametrize("rows", [None, np.arange(ROWS)])
def test_a_change_to_the_source_does_not_reach_a_copy(rows):
    for place in range(len(frames(0))):
        frame, expected = frames(0)[place], frames(0)[place]
        copy = storage.relabelled(frame, frame.index.view(), frame.columns.view(), rows)
        for j, name in enumerate(frame.columns):
            if name != "sparse":
                stored = storage.stored_column(frame, j)
                stored[:] = stored[::-1].copy()
        assert not frame.equals(expected)
        assert_frame_equal(copy, expected)


def test_a_change_to_some_columns_does_not_reach_their_frame():
    frame = frames(0)[0]
    part = R.at(frame, ..., ...)
    part.iloc[0, 0] = 99
    part["new"] = 1
    assert_frame_equal(frame, frames(0)[0])


def test_new_objects_are_ordinary_ones():
    cells, names = np.arange(6.0).reshape(3, 2), ["a", "b"]
    assert_index_equal(label_index(names), pd.Index(names))
    matrix = storage.new_matrix(cells.copy(), storage.counting(3), storage.renamed(label_index(names), "n"))
    assert_frame_equal(matrix, pd.DataFrame(cells, columns=pd.Index(names, name="n")))
    series = storage.new_series(cells[0].copy(), label_index(names), "x")
    series["c"] = matrix.loc[1, "a"] = 7
    assert_series_equal(series, pd.Series([0.0, 1, 7], [*names, "c"], name="x"))
    assert matrix["a"].tolist() == [0, 7, 4]


def test_a_change_to_labels_does_not_reach_a_later_fit():
    frame = frames(0)[2]
    coef(lm("a ~ b", frame)).index.name = "term"
    assert coef(lm("a ~ b", frame)).index.name is None


def assert_same(quick, general):
    assert type(quick) is type(general)
    if isinstance(quick, pd.DataFrame):
        assert_frame_equal(quick, general, check_exact=True, check_index_type=True, check_column_type=True)
    assert np.asarray(quick).tobytes() == np.asarray(general).tobytes()


@pytest.mark.parametrize("seed", range(8))
def test_a_matrix_gives_the_same_by_the_quick_ways(seed, monkeypatch):
    random = np.random.default_rng(seed)
    cells, vector = random.normal(size=(ROWS, 3)), random.normal(size=ROWS)
    cells[0, 0], vector[1] = [0, np.nan, R.NA, np.inf][seed % 4], [0, np.nan][seed == 4]
    names, keep = random.choice(np.array(list("abc"), object), 3), random.random(ROWS) < 0.7
    rows = [None, pd.Index(range(3, ROWS + 3)), pd.Index([f"r{i}" for i in range(ROWS)])][seed % 3]
    wide = pd.DataFrame(cells, rows, pd.Index(list("abc"), [None, object][seed % 2], name=""))

    sparse = SparseMatrix(wide)

    def results():
        column = R.matmul(wide, pd.Series(vector[:3], list("abc")))
        found = [column, R.columns(wide, names), R.at(vector, keep), R.at(pd.Series(vector, name="v"), keep)]
        found += [R.columns(sparse, names), R.times(sparse, 2), R.matmul(sparse, vector[:3])]
        found += [
            R.names(coef(lm("a ~ b", frames(seed)[2]))).astype(str),
            R.names(wide.iloc[2].rename(None)).astype(str),
        ]
        for operator in (R.plus, R.minus, R.times, R.divide):
            for matrix in (wide, column):
                found += [operator(matrix, vector), operator(keep, matrix), operator(2, matrix)]
        return found

    quick = results()
    monkeypatch.setattr(indexing, "picked_directly", lambda *_: None)
    monkeypatch.setattr(naming, "text_names", lambda _: None)
    monkeypatch.setattr(matrices, "product_with_vector", lambda *_: None)
    monkeypatch.setattr(operators, "cell_by_cell", lambda *_: None)
    for pair in zip(quick, results(), strict=True):
        assert_same(*pair)
    column = ByRow(quick[0])
    for name in ("__add__", "__sub__", "__mul__", "__truediv__", "__pow__"):
        assert_same(getattr(column, name)(2), getattr(pd.DataFrame, name)(column, 2))
    assert_same(R.mean(wide), R.mean(R.as_vector(wide)))


@pytest.mark.parametrize("seed", range(3))
def test_numbered_rows_are_named_as_rows_of_text_are(seed):
    frame, picks = frames(seed)[2].iloc[2:], np.random.default_rng(seed).integers(1, ROWS - 1, 30)
    named = frame.set_axis(R.rownames(frame))
    for index in (picks, np.unique(picks), -3):
        assert list(R.rownames(R.rows(frame, index))) == list(R.rownames(R.rows(named, index)))
    assert_frame_equal(R.rows(frame, -3), R.rows(frame, -3.0))
