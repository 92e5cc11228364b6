"""`read_csv_readr` beside readr. tests_r_reference/tools/write_readr_files.R stores readr's frames of random texts."""

import gzip
import json
import warnings

import numpy as np
import pandas as pd
import pytest

from rstep import DataError, DataWarning, read_csv_readr
from rstep.number_format import is_na
from tests_r_reference.harness.data_files import kept

CASES = list(map(json.loads, gzip.decompress(kept("readr-expected.jsonl.gz").read_bytes()).splitlines()))
CLASSES = {"f": "numeric", "b": "logical", "O": "character", "M": "Date"}


def spelled(cell):
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return None if is_na(cell) else f"{cell:.15g}".replace("nan", "NaN").replace("inf", "Inf")
    return None if pd.isna(cell) else f"{cell.timestamp() if isinstance(cell, pd.Timestamp) else cell:.15g}"


def described(name, column):
    kind = "POSIXct" if isinstance(column.dtype, pd.DatetimeTZDtype) else CLASSES[column.dtype.kind]
    return [name, kind, [None if kind == "character" and pd.isna(cell) else spelled(cell) for cell in column]]


@pytest.mark.parametrize("case", CASES)
def test_random_texts_give_readrs_frames(case):
    with warnings.catch_warnings(record=True, action="always") as caught:
        frame = read_csv_readr(case["text"], **dict(case["options"]))
    expected = [[name, kind.replace("hms", "numeric"), cells] for name, kind, cells in case["columns"]]
    assert [described(*item) for item in frame.items()] == expected
    assert any("missing" in str(warning.message) for warning in caught) == case["has_problems"]


def test_a_decimal_comma_is_never_dropped_in_silence():
    assert list(read_csv_readr('x\n"0,5"\n"1,25"\n').x) == ["0,5", "1,25"]
    assert list(read_csv_readr('x\n"1,250"\n"1,00,000"\n').x) == [1250, 100000]
    with pytest.warns(DataWarning, match="‘1,5’ in ‘x’ is read as 15"):
        assert list(read_csv_readr('x\n"1,5"\n2\n').x) == [15, 2]


def test_a_cell_outside_the_sample_is_named():
    text = "x,y\n" + "1,2\n" * 1499 + "n/a,2\n" + "1,2\n" * 3500
    with pytest.warns(DataWarning, match="‘n/a’.*guess_max=inf"):
        assert read_csv_readr(text).x.isna().sum() == 1
    assert read_csv_readr(text, guess_max=np.inf).x[1499] == "n/a"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a;b\n1;2\n3;4\n", "semicolons"),
        ("a;b\n1,5;2\n3,5;4,5\n", "semicolons"),
        ("a, kg;b\n1,5;2\n3,5;4\n", "semicolons"),
        ("a\tb\n1\t2\n", "tabs"),
        ("Trial 2\n\na,b\n1,2\n3,4\n", "skip=2"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 fields"),
        ('a,b\n1,"x\n2,y\n', "quote in line 2"),
        ("\n\n", "empty"),
    ],
)
def test_a_file_that_readr_would_garble_is_refused(text, cause):
    with pytest.raises(DataError, match=cause):
        read_csv_readr(text)


def test_a_padded_title_is_read_as_in_readr_with_a_warning():
    with pytest.warns(DataWarning, match="skip=1"):
        assert list(read_csv_readr("Trial,,\na,b,c\n1,2,3\n4,5,6\n")) == ["Trial", "...2", "...3"]


def test_quotes_and_comments_may_be_chosen():
    assert read_csv_readr('# Note\na,b\n"x,2\n', quote="", comment="#").to_numpy().tolist() == [['"x', 2]]


def test_a_byte_of_another_encoding_is_kept_with_a_warning(tmp_path):
    (file := tmp_path / "a.csv").write_bytes(b"a,b\nDo\xf1a,1\n")
    with pytest.warns(DataWarning, match="not utf-8 text"):
        assert read_csv_readr(file)["a"][0] == r"Do\xf1a"
