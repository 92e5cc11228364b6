"""The files are R's own. tests_r_reference/scripts/read_csv_and_rds.R compares their contents and fits with R's."""

import io
import sys

import numpy as np
import pandas as pd
import pytest

from rstep import DataError, DataWarning, RStepError, coef, lm, load, read_rds
from tests_r_reference.harness.data_files import kept

RDS = ["bzip2", "xz", "plain", "ascii", "version2", "tibble", "grouped", "datatable"]


@pytest.mark.parametrize("way", RDS)
def test_every_way_of_saving_gives_one_frame(way):
    pd.testing.assert_frame_equal(read_rds(kept(f"trial-{way}.rds")), read_rds(kept("trial-gzip.rds")))


@pytest.mark.parametrize("way", ["gzip", "bzip2", "xz"])
def test_load_reads_every_compression_from_an_open_file(way):
    with kept(f"trial-{way}.RData").open("rb") as file:
        pd.testing.assert_frame_equal(load(file)["trial"], read_rds(str(kept("trial-gzip.rds"))))


def test_a_workspace_gives_its_data_and_names_the_rest():
    with pytest.warns(DataWarning, match="left out ‘fit’, ‘helper’"):
        saved = load(kept("workspace.RData"))
    assert list(saved) == ["x", "y", "plain", "parts"]
    assert saved["x"].loc["Valiant", "hp"] == 105 and saved["y"]["Valiant"] == 18.1
    assert saved["plain"].tolist() == [[1, 3, 5], [2, 4, 6]]
    assert saved["parts"].pop("words").tolist() == ["a", None]
    assert saved["parts"] == {"k": 3, "none": None, "inner": [True, pd.NA]}


def test_data_is_found_among_all_that_a_workspace_can_hold():
    limit = sys.getrecursionlimit()
    with pytest.warns(DataWarning, match="left out ‘model’, ‘drawing’, ‘compiled’"):
        saved = load(kept("crowded.RData"))
    assert list(saved) == ["first", "deep", "framed", "wrapped", "last"]
    for name in ("first", "framed", "last"):
        assert saved[name].to_dict("list") == {"x": [6, 5, 4, 3, 2, 1], "k": [0, 1, 0, 0, 1, 1]}
    deep = saved["deep"]
    for _ in range(2000):
        [deep] = deep
    assert (deep, saved["wrapped"], sys.getrecursionlimit()) == (7, [1, "a"], limit)


def test_a_workspace_may_have_many_objects():
    assert load(kept("many.RData")) == {f"v{i}": i for i in range(1, 1501)}


def test_an_encoding_admits_a_bad_string_and_leaves_marked_ones_alone():
    assert read_rds(kept("mismarked.rds"), encoding="cp1252").tolist() == ["Caf\\xe9", "Zürich", "€"]
    with pytest.raises(RStepError, match="unknown encoding 'klingon'"):
        read_rds(kept("mismarked.rds"), encoding="klingon")


def test_an_unknown_time_zone_is_utc_as_in_r():
    with pytest.warns(DataWarning, match="Nowhere/Town"):
        assert str(read_rds(kept("unknown-zone.rds"))) == "1970-01-01 00:00:00+00:00"


@pytest.mark.parametrize("name", ["trial-plain", "trial-ascii", "trial-xz", "trial-bzip2", "random-zstd"])
def test_a_file_that_is_cut_short_is_damaged(name):
    whole = kept(f"{name}.rds").read_bytes()
    for end in [*range(20, len(whole), 97), *range(len(whole) - 20, len(whole))]:
        with pytest.raises(DataError, match="damaged"):
            read_rds(io.BytesIO(whole[:end]))


def test_dates_times_lists_and_repeated_names_survive():
    d = read_rds(kept("dressed.rds"))
    assert d.day[:2].tolist() == [pd.Timestamp("2024-02-29"), pd.NaT]
    assert [str(time) for time in d.time[:2]] == ["2024-06-01 12:00:01+02:00", "NaT"]
    assert d["items"][0].tolist() == [1, 2] and d["items"][1] == "a"
    twins = read_rds(kept("same-names.rds"))
    assert list(twins.columns) == ["a", "a"]
    np.testing.assert_array_equal(twins, [[1, 0.5], [2, np.nan]])


def test_contrasts_follow_the_rows_but_not_other_levels():
    d = read_rds(kept("dressed.rds"))
    assert list(coef(lm("y ~ own", d[d.y > 8].assign(more=1))).index[1:]) == ["ownfirst", "ownrest"]
    d["own"] = d.own.cat.reorder_categories(["3", "2", "1"])
    assert list(coef(lm("y ~ own", d)).index[1:]) == ["own2", "own1"]


def test_unmarked_text_takes_an_encoding():
    assert read_rds(kept("unmarked.rds"), encoding="cp1252") == "café"


@pytest.mark.parametrize(
    ("read", "file", "message"),
    [
        (read_rds, kept("trial-xz.RData"), "read it with load"),
        (load, kept("trial-xz.rds"), "read it with read_rds"),
        (read_rds, kept("fit.rds"), "an object of class lm"),
        (read_rds, kept("unmarked.rds"), "pass encoding="),
        (read_rds, kept("mismarked.rds"), "Caf.*pass encoding="),
        (load, kept("version1.RData"), "format of R before 1.4"),
        (read_rds, io.BytesIO(b"X\n1.5\n2.5\n"), "use read_csv"),
        (read_rds, kept("absent.rds"), "cannot open file"),
        (read_rds, io.BytesIO(b"a,b\n1,2\n"), "use read_csv"),
        (read_rds, io.BytesIO(b""), "unknown input format"),
        (read_rds, io.BytesIO(kept("trial-gzip.rds").read_bytes()[:200]), "damaged"),
        (read_rds, io.BytesIO(kept("trial-plain.rds").read_bytes()[:200]), "damaged"),
    ],
)
def test_the_wrong_file_is_named(read, file, message):
    with pytest.raises(DataError, match=message):
        read(file)


def test_a_file_open_as_text_is_refused():
    with pytest.raises(RStepError, match='opened with "rb"'):
        read_rds(io.StringIO())
