import gzip
import io

import pandas as pd
import pytest

import rstep
from rstep import DataError, RStepError, read_csv

CLEAN = "dose,Life Exp,group\n" + "".join(f"{i},{70 + i / 8},{'None' if i % 2 else 'drug'}\n" for i in range(12))


def read(text, /, **options):
    return read_csv(io.BytesIO(text if isinstance(text, bytes) else text.encode()), **options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\ufeff" + CLEAN, {}),
        (CLEAN.replace("\n", "\r\n"), {}),
        ("\n" + CLEAN.replace("drug\n", "drug\n\n,,\n"), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        (CLEAN.replace(",", " , "), {"strip_white": True}),
        (CLEAN.replace(",", ";").replace(".", ","), {"sep": ";", "dec": ","}),
        ("Trial results\n" + CLEAN, {"skip": 1}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.encode("utf-16-le"), {"fileEncoding": "UCS-2LE"}),
        (CLEAN.encode("utf-8-sig"), {"encoding": "UTF-8-BOM"}),
        (CLEAN.replace("drug\n", "drug,\n").replace("None\n", "None,\n"), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {"sep": ";"}),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_frame(text, options):
    pd.testing.assert_frame_equal(read(text, **options), read(CLEAN))


@pytest.mark.parametrize("reader", [read_csv, rstep.read_csv2, rstep.read_delim, rstep.read_table])
@pytest.mark.parametrize("title", ["", "Trial results\n", "Trial|||\n|||\n", "Trial, 2024\nBy dose; final run\n\n"])
@pytest.mark.parametrize(("sep", "dec"), [(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_separators_decimal_marks_and_titles_need_no_option(reader, title, sep, dec, end):
    text = title.replace("|||", sep * 2) + CLEAN.replace(",", sep).replace(".", dec)
    found = reader(io.BytesIO(text.replace("\n", end).encode()), header=True)
    pd.testing.assert_frame_equal(found, read(CLEAN))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN.replace(",", ";"), {"sep": ","}, "sep=';'"),
        ("name, first;town\nLee, Al;Rome\nKim, Jo;Oslo\n", {}, "both with sep=',' and with sep=';'"),
        ("y\n3,5\n4,1\n5,2\n", {}, "one column with decimal commas"),
        (CLEAN.replace("5,70.625,", "5,70,625,"), {}, "line 7 has 4 fields"),
        (CLEAN.replace("drug", "drüg").encode("cp1252"), {}, "pass its encoding"),
        (CLEAN.encode("utf-16-le"), {}, "pass its encoding"),
        ('a,b\n"x,1\ny,2\n', {}, "quote in line 2"),
        ('y,note\n1,"tall\n2,a\n3,"short\n4,c\n', {}, "quote in line 2"),
        ('y,note\n0,b\n1,"tall\n2,a\n3,5 foot 8"\n4,c\n5,d\n', {}, "quote in line 3"),
        ('a,b\nx,"tall\ny,8"\nz,c\n', {}, "quote in line 2"),
        ("y note\n1 'tis\n2 a\n3 dogs'\n4 c\n5 d\n", {"sep": "", "quote": "'"}, "quote in line 2"),
        ("a,b\n1,2\n3\n", {"fill": False}, "line 3 did not have 2 elements"),
        ("", {}, "the file is empty"),
    ],
)
def test_an_ambiguous_file_names_the_cause(text, options, message):
    with pytest.raises(DataError, match=message):
        read(text, **options)


def test_stray_text_is_read_as_text_unless_it_means_missing():
    spoiled = CLEAN.replace("70.25", "n/a")
    assert read(spoiled)["Life.Exp"][2] == "n/a"
    assert read(spoiled, na_strings="n/a")["Life.Exp"].isna().tolist() == [i == 2 for i in range(12)]


@pytest.mark.parametrize("number", ["1,010", "1.010"])
def test_a_mark_that_may_be_for_thousands_is_not_guessed(number):
    with pytest.raises(DataError, match="dec="):
        rstep.lm("y ~ x", read("y;x\n" + "".join(f"{i};{i}{number}\n" for i in range(1, 6))))


def test_long_identifiers_stay_apart():
    assert read("id\n100000000000000001\n100000000000000002\n").id.tolist() == [10**17 + 1, 10**17 + 2]


def test_an_accent_has_one_spelling():
    assert read("place\ncaf\u00e9\ncafe\u0301\n").place.tolist() == ["caf\u00e9"] * 2


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
@pytest.mark.parametrize("damaged", [lambda packed: packed[:-40], lambda packed: packed[:50] + bytes(30) + packed[80:]])
def test_a_damaged_archive_is_named(suffix, damaged, tmp_path, mtcars):
    mtcars.to_csv(path := tmp_path / f"d.csv.{suffix}")
    path.write_bytes(damaged(path.read_bytes()))
    with pytest.raises(DataError, match=rf"d.csv.{suffix}’ is a damaged archive"):
        read_csv(path)


def test_a_few_codes_with_a_word_among_them_are_text():
    assert read("children\n0\n1\n2\n3+\n1\n").children.tolist() == ["0", "1", "2", "3+", "1"]


def test_a_compressed_file_and_an_open_text_file_are_read(tmp_path):
    (tmp_path / "d.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert read_csv(tmp_path / "d.csv.gz").equals(read(CLEAN))
    assert read_csv(io.StringIO(CLEAN)).equals(read(CLEAN))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encodin": "latin1"}, "Did you mean ‘encoding’"),
        ({"colClasses": ["numeric"] * 4}, "4 classes for the 3 columns"),
        ({"colClasses": {"Life Exp": "numeric"}}, "the file has ‘dose’, ‘Life.Exp’"),
        ({"colClasses": "raw"}, "should be one of"),
        ({"row_names": 0}, "from 1 to 3"),
        ({"sep": None}, "single characters"),
        ({"quote": "#", "comment_char": "#"}, "different characters"),
        ({"col_names": ["a"]}, "1 names for the 3 columns"),
        ({"text": CLEAN}, "either 'file', or 'text'"),
    ],
)
def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(RStepError, match=message):
        read(CLEAN, **options)
