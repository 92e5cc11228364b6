"""Each quick way gives what the general one does, and no result shares its memory with an argument."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

from rstep import base as R
from rstep import options
from rstep.number_format import format_number, format_numbers
from rstep.vectors import conversion
from rstep.vectors.atomic import atomic
from rstep.vectors.outline import Outline
from rstep.vectors.r_attributes import with_r_attributes

SIZE = 60


def values(seed):
    """Vectors and matrices of every usual type, with each kind of gap."""
    random = np.random.default_rng(seed)
    doubles = random.choice([np.nan, -np.nan, R.NA, np.inf, *random.normal(size=9)], SIZE)
    words = random.choice(["a", "B", "c"], SIZE).astype(object)
    gappy = np.where(doubles > 0, words, None)
    arrays = [doubles, doubles.astype("f"), random.integers(-9, 9, SIZE), doubles > 0, words, gappy]
    columns = [pd.Series(each, name="x") for each in (*arrays, pd.Categorical(gappy), pd.array(gappy, "string"))]
    matrices = [each.reshape(-1, 3) for each in arrays]
    return [
        *arrays,
        *columns,
        *(each.rename(None).set_axis([f"n{i}" for i in range(SIZE)]) for each in columns),
        *matrices,
        *(pd.DataFrame(each, columns=list("abc")).rename_axis(columns="") for each in matrices),
    ]


def contents(vector):
    """With the bits of each number, which tell NA from NaN."""
    return type(vector), {
        name: (part.tolist() if part.dtype == object else part.tobytes()) if isinstance(part, np.ndarray) else part
        for name, part in vars(vector).items()
    }


def meaning(x):
    found = atomic(x)
    return type(x), contents(found.values), found.shape, [axis if axis is None else list(axis) for axis in found.labels]


@pytest.mark.parametrize("seed", range(3))
def test_a_usual_value_is_converted_as_any_other(seed):
    scalars = [1, 2**31, 1.5, True, "a", np.int64(3), [1, 2.5], [1, 2**60], (True, False), ["a"], range(5, 0, -2)]
    found = [(x, conversion.usual_vector(x, "x")) for x in (*values(seed), *scalars)]
    assert sum(quick is not None for _, quick in found) > 20
    for x, quick in found:
        assert quick is None or contents(quick) == contents(with_r_attributes(conversion._converted(x, "x"), x))


@pytest.mark.parametrize("seed", range(3))
def test_an_outline_has_the_values_of_the_whole(seed):
    places = np.random.default_rng(seed).integers(0, SIZE // 3, 5)
    for x in values(seed):
        whole, outline = atomic(x), Outline(x)
        assert outline.shape == whole.shape
        assert [axis is None for axis in outline.labels] == [axis is None for axis in whole.labels]
        assert contents(outline.take(places)) == contents(whole.values.take(places))
        assert outline.missing().ravel(order="F").tolist() == whole.values.missing().tolist()
        if len(whole.shape) == 2:
            crossed = whole.values.take(np.concatenate([places + 2 * SIZE // 3, places]))
            assert contents(outline.crossed(places, np.array([2, 0]))) == contents(crossed)


@pytest.mark.parametrize("seed", range(3))
def test_a_lone_position_does_what_a_vector_of_one_does(seed):
    for x in values(seed):
        cell = (seed + 4, 2)[: x.ndim]
        listed = tuple([number] for number in cell)
        assert meaning(R.at(x, *cell)) == meaning(R.at(x, *listed))
        assert meaning(R.element(x, *cell)) == meaning(R.element(x, *listed))
        if R.is_numeric(x):
            assert meaning(R.replace(x, cell, 1.5)) == meaning(R.replace(x, listed, [1.5]))


@pytest.mark.parametrize("seed", range(3))
def test_an_array_picks_what_a_list_does(seed):
    random = np.random.default_rng(seed)
    for x in values(seed):
        for index in (random.integers(1, SIZE + 1, 9), random.integers(0, 2 * SIZE, 9), random.random(SIZE) < 0.5):
            assert meaning(R.at(x, index)) == meaning(R.at(x, index.tolist()))


def test_a_name_among_many_is_found_as_among_few():
    x = R.set_names(np.arange(SIZE), [f"n{i}" for i in range(SIZE)])
    assert meaning(R.at(x, "n7")) == meaning(R.head(R.at(x, ["n7"] * SIZE), 1))


@pytest.mark.parametrize("items", [[1.5, R.NA, np.nan], [R.NA, R.NA], [1, 2], [np.int64(1)], [True], ["a", "b"]])
def test_single_values_are_joined_as_vectors_are(items):
    one_by_one = R.c(*items, None)
    assert meaning(R.c(*items)) == meaning(R.unlist(R.list_(*items))) == meaning(one_by_one)


@pytest.mark.parametrize("scipen", [-4, 0, 3])
def test_a_number_is_written_alone_as_beside_itself(scipen):
    random = np.random.default_rng(1)
    options(scipen=scipen)
    for _ in range(3000):
        mantissa = random.choice([0, 1, 9.9999996, round(random.normal(), random.integers(17))])
        x, digits = mantissa * 10.0 ** random.integers(-7, 18), int(random.integers(1, 18))
        assert format_number(x, digits) == format_numbers([x, x], digits)[0]


def overwrite(x):
    if isinstance(x, pd.Series | pd.DataFrame):
        for column in range(x.shape[1]) if x.ndim == 2 else [None]:
            place = (slice(None), column) if x.ndim == 2 else slice(None)
            x.iloc[place] = x.iloc[place].array[::-1].copy()
        x.index.name = "changed"
    else:
        x[...] = x[::-1].copy()


FRAME = pd.DataFrame({"x": [1.0, 2, 3], "s": ["a", "b", "c"], "f": pd.Categorical(["u", "v", "w"])}, list("pqr"))
CALLS = [
    (FRAME, lambda d: R.rows(d, [1, 2, 3])),
    (FRAME, lambda d: R.at(d, ..., ...)),
    (FRAME, lambda d: R.columns(d, [1, 2, 3])),
    (FRAME, lambda d: R.part(d, "x")),
    (FRAME, lambda d: R.element(d, "f")),
    (FRAME, lambda d: R.set_part(d, "y", d["x"])),
    (FRAME, lambda d: R.replace(d, (1, "x"), 9)),
    (FRAME, lambda d: R.as_column(d["f"], d)),
    (FRAME, lambda d: R.cbind(d, y=d["x"])),
    (FRAME, lambda d: R.set_names(d, ["a", "b", "c"])),
    (FRAME, R.as_data_frame),
    (FRAME, R.rbind),
    *((x, call) for x in (FRAME["x"], FRAME["s"].to_numpy(object), np.eye(3)[0]) for call in (R.c, R.head, R.unname)),
    (R.as_matrix(FRAME[["x", "x"]]), lambda m: R.at(m, ..., ...)),
    (np.eye(3), R.t),
]


@pytest.mark.parametrize(("given", "call"), CALLS)
def test_a_later_change_on_one_side_does_not_show_on_the_other(given, call):
    for is_result_changed in (True, False):
        argument = deepcopy(given)
        result = call(argument)
        changed, other = (result, argument) if is_result_changed else (argument, result)
        before, first = repr(other), repr(changed)
        overwrite(changed)
        assert repr(changed) != first
        assert repr(other) == before


def test_many_columns_are_added_without_a_warning():
    frame = FRAME
    for number in range(120):
        frame = R.set_part(frame, f"v{number}", number)
    assert frame.iloc[0, 3:].tolist() == list(range(120))


@pytest.mark.parametrize("seed", range(3))
def test_ranges_repeats_and_products_are_those_of_the_general_way(seed):
    doubles = np.random.default_rng(seed).choice([0.0, -0.0, 1.5, -2.25, 1e200], SIZE)
    matrix = doubles.reshape(-1, 3)
    labelled = R.set_dimnames(matrix, [R.paste0("r", range(len(matrix))), list("abc")])
    for x in (doubles, matrix, labelled, *values(seed)):
        if not R.is_numeric(x):
            continue
        if R.is_matrix(x):
            for margin in (1, 2):
                assert meaning(R.apply(x, margin, R.range)) == meaning(R.apply(x, margin, lambda v: R.range(v, None)))
        else:
            assert meaning(R.range(x)) == meaning(R.range(x, None))
            assert meaning(R.rep(x, 2, each=3)) == meaning(R.rep(x, 2.0, each=3.0))
            assert meaning(R.outer(doubles, x)) == meaning(R.outer(doubles, x, R.times))
