"""The quick ways of reading and writing long tables give just what the general ones do."""

import random

import numpy as np
import pandas as pd
import pytest

from rstep import RStepError, options, read_csv, read_table, write_csv, write_table
from rstep.files import column_types, text_tables
from rstep.files.number_cells import double_cells
from rstep.number_format import format_number

ODD_NUMBERS = ["NA", "", "Inf", "-Inf", "NaN", "+3", "1e5", "1e999", "-0", "007", "0x1F", "1.", ".5", "-", "1e", "e"]
ODD_NUMBERS += [" 4", "5 ", " NA", " ", "3000000000", "-2147483648", "12345678901234567", "1-2", "nan", "T", '"7"']
ODD_WORDS = ['"a,b"', '"a b"', '"a""b"', '""', "O'Brien", "'x'", '5"', '"open', ' "x"', '"x" ', '"a\nb"', '"a\\"b"']
ODD_WORDS += [
    "",
    "NA",
    '"NA"',
    "é",
    "#3",
    '"#3"',
    " x",
    "\u00a0",
    "a\tb",
    "\ufeffx",
    '"a"b',
    '"a\n\n,\nb"',
    '"a,1\n2,b"',
]
ARGUMENTS = [
    *[{}] * 6, {"stringsAsFactors": True}, {"strip_white": True}, {"na_strings": ["", "-"]}, {"na_strings": []},
    {"colClasses": "character"}, {"colClasses": "numeric"}, {"colClasses": "integer"}, {"quote": ""}, {"quote": "'"},
    {"skip": 1}, {"header": False}, {"row_names": 1}, {"comment_char": "#"}, {"fill": True},
    {"nrows": 110}, {"nrows": 300},
]  # fmt: skip


def random_table(seed):
    """Return a reader and its arguments for a regular table with a few oddities."""
    draw = random.Random(seed)
    sep = draw.choice([",", ",", ",", ";", "\t", " ", " ", "  "])
    point = "," if sep == ";" else "."
    makers = [
        (lambda: f"{draw.gauss(0, 9):.4f}".replace(".", point), ODD_NUMBERS),
        (lambda: str(draw.randint(-50, 50)), ODD_NUMBERS),
        (lambda: draw.choice(["TRUE", "FALSE"]), ODD_NUMBERS),
        (lambda: f'"w{draw.randint(1, 40)}"', ODD_WORDS),
        (lambda: draw.choice(["low", "top"]), ODD_WORDS),
    ]
    columns = draw.choices(makers, k=draw.randint(1, 4))
    rows = [[make() for make, _ in columns] for _ in range(draw.choice([120, 450]))]
    for _ in range(draw.randint(0, 3)):
        place = draw.randrange(len(columns))
        rows[draw.choice([0, -1, draw.randrange(len(rows))])][place] = draw.choice(columns[place][1])
    if draw.random() < 0.2:
        rows = [[f'"{number}"', *row] for number, row in enumerate(rows, 1)]
    if draw.random() < 0.3:
        rows.insert(-5, draw.choice([[], [" "], [""] * len(columns), ["1"], rows[-1], [*rows[-1], ""], ["# note"]]))
    header = [draw.choice([f"c{place}", f'"c {place}"', f"c{place}", ""]) for place in range(len(columns))]
    lines = [*draw.choice([[], [], [], ["A title", ""]]), *map(sep.join, [header, *rows])]
    arguments = {"text": "\n".join(lines), **draw.choice(ARGUMENTS)}
    if sep.isspace() and draw.random() < 0.7:
        return read_table, {"header": draw.choice([True, True, None]), **arguments}
    return read_csv, {**arguments, "sep": sep[0]} if draw.random() < 0.5 else arguments


def outcome(read, arguments):
    """Return the error, or all that can be told of the frame, down to the bits that set NA apart from NaN."""
    try:
        frame = read(**arguments)
    except RStepError as error:
        return str(error)
    cells = [c.to_numpy().tobytes() if c.dtype == float else repr(c.tolist()) for _, c in frame.items()]
    return list(frame.columns), list(frame.index), [repr(dtype) for dtype in frame.dtypes], cells


@pytest.mark.parametrize("first_seed", range(0, 240, 60))
def test_arrow_reads_what_the_general_reader_does(first_seed, monkeypatch):
    tables = [random_table(seed) for seed in range(first_seed, first_seed + 60)]
    split, plain_cells = [], text_tables.plain_cells
    monkeypatch.setattr(text_tables, "plain_cells", lambda *given: split.append(plain_cells(*given)) or split[-1])
    quickly = [outcome(*table) for table in tables]
    assert sum(cells is not None for cells in split) >= 10
    monkeypatch.setattr(text_tables, "plain_cells", lambda *_: None)
    monkeypatch.setattr(column_types, "_plain_numbers", lambda *_: None)
    monkeypatch.setattr(column_types, "_GLIMPSE", 10**9)
    for table, found in zip(tables, quickly, strict=True):
        assert found == outcome(*table)


@pytest.mark.parametrize("scipen", [0, -3, 7, 100])
def test_a_column_of_doubles_is_written_as_each_would_be(scipen):
    rng = np.random.default_rng(scipen + 3)
    tens = 10.0 ** np.arange(-30, 31)
    values = np.concatenate([
        rng.normal(size=1000) * 10.0 ** rng.integers(-25, 25, 1000),
        rng.integers(1, 10 ** rng.integers(1, 17, 1000)) / 10.0 ** rng.integers(-8, 22, 1000),
        np.frombuffer(rng.bytes(4000)),
        10**14 + np.arange(20) + 0.5,
        *(tens * (1 + step * 2.0**-52) for step in (-30, -3, -1, 0, 1, 30)),
        [0, -0.0, np.inf, -np.inf, np.nan, 5e-324, 1.7e308, 1e-280, 1e280, 99999.99999999999],
    ])  # fmt: skip
    sizes = np.abs(values)
    values = values[~((sizes > 9e-14) & (sizes < 2e-8) | (sizes > 9e36) & (sizes < 2e42))]  # See the next test.
    options(scipen=scipen)
    expected = [None if x != x else format_number(x, 15).replace(".", ",") for x in values.tolist()]
    assert double_cells(values, ",").to_pylist() == expected


def test_tiny_numbers_get_as_many_digits_as_r_gives_them(capsys):
    # R 4.4.3's write.table gave this text on x86.
    write_table([9.95814334582469577792e-09, -1.33433770484630506323e-09], row_names=False, col_names=False)
    assert capsys.readouterr().out == "9.95814334582470e-09\n-1.3343377048463e-09\n"


def test_a_long_frame_is_written_in_pieces_that_join_up(tmp_path):
    count = 40_000
    frame = pd.DataFrame({"k": np.arange(count), "x": np.arange(count) / 8, "w": ['say "é"', None] * (count // 2)})
    write_csv(frame, tmp_path / "long.csv", row_names=False)
    pd.testing.assert_frame_equal(read_csv(tmp_path / "long.csv").fillna({"w": ""}), frame.fillna({"w": ""}))


def test_a_mark_that_is_not_text_is_refused():
    with pytest.raises(RStepError, match="must each be one string"):
        write_table(pd.DataFrame({"x": [1.5]}), na=None)
