"""Random frames read back as R reads them. tests_r_reference/tools/write_random_files.R saves and describes them."""

import gzip
import json
import pickle

import pandas as pd
import pytest

from rstep import load, read_rds
from rstep.number_format import is_na
from tests_r_reference.harness.data_files import kept

EXPECTED = dict(map(json.loads, gzip.decompress(kept("random-expected.jsonl.gz").read_bytes()).splitlines()))
CLASSES = {"f": "numeric", "i": "integer", "b": "logical", "u": "raw", "c": "complex", "O": "character", "M": "Date"}


def texts(code_points):
    return [None if points is None else "".join(map(chr, points)) for points in code_points]


def r_class(column):
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ordered" if column.cat.ordered else "factor"
    return "POSIXct" if isinstance(column.dtype, pd.DatetimeTZDtype) else CLASSES[column.dtype.kind]


def spelled(cell, kind):
    if kind == "numeric":
        return None if is_na(cell) else f"{cell:.17g}".replace("nan", "NaN").replace("inf", "Inf")
    if pd.isna(cell):
        return None
    if kind == "complex":
        return f"{cell.real:g} {cell.imag:g}".replace("inf", "Inf")
    if kind in ("Date", "POSIXct"):
        return cell.strftime("%Y-%m-%d" if kind == "Date" else "%Y-%m-%d %H:%M:%S%z")
    return str(cell).upper() if kind == "logical" else str(cell)


@pytest.mark.parametrize("way", EXPECTED)
def test_random_frames_read_back_equal(way):
    frames = (read_rds if way.endswith("rds") else load)(kept(f"random-{way}"))
    for frame, (names, rows, columns) in zip(pickle.loads(pickle.dumps(frames)).values(), EXPECTED[way], strict=True):
        assert list(frame.columns) == texts(names)
        assert [row if isinstance(row, str) else str(row + 1) for row in frame.index] == texts(rows)
        for (_, column), described in zip(frame.items(), columns, strict=True):
            [kind], levels, cells = map(texts, described)
            assert r_class(column) == kind
            assert (list(column.cat.categories) if levels else []) == levels
            assert [spelled(cell, kind) for cell in column] == cells
