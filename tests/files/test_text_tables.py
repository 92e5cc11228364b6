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
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_frame(text, options):
    pd.testing.assert_frame_equal(read(text, **options), read(CLEAN))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN.replace(",", ";"), {}, "sep=';'"),
        (CLEAN.replace(",", "\t"), {}, r"sep='\\t'"),
        (CLEAN.replace(",", ";").replace(".", ","), {}, "sep=';'"),
        (CLEAN.replace(",", ";").replace(".", ","), {"sep": ";"}, "‘Life.Exp’ holds numbers written as '70,0'"),
        ("Trial results\n" + CLEAN, {}, "skip="),
        ("Trial results,,\n" + CLEAN, {}, "skip="),
        (CLEAN.replace("70.25", "n/a"), {}, "‘Life.Exp’ holds numbers but also ‘n/a’, first in data row 3"),
        (CLEAN + CLEAN, {}, "‘dose’ holds numbers but also ‘dose’"),
        (CLEAN.replace("drug", "drug ", 1), {}, "strip_white=True"),
        (CLEAN.replace("drug\n", "drug,\n").replace("None\n", "None,\n"), {}, "separator at the end"),
        (CLEAN.replace("drug", "drüg").encode("cp1252"), {}, "pass its encoding"),
        (CLEAN.encode("utf-16-le"), {}, "pass its encoding"),
        ('a,b\n1, "x,z"\n2, "y,z"\n', {}, "spaces between a separator and a quote: pass strip_white=True"),
        ('a,b\n"x,1\ny,2\n', {}, "close the quote"),
        ("a\n" + ".\n" * 20 + "1\n2\n", {}, "‘a’ holds numbers but also ‘.’"),
        ("a\n" + "below limit\n" * 20 + "".join(f"{i}\n" for i in range(12)), {}, "also ‘below limit’"),
        ("", {}, "the file is empty"),
    ],
)
def test_an_ambiguous_file_names_the_cause(text, options, message):
    with pytest.raises(DataError, match=message):
        read(text, **options)


def test_the_remedies_for_stray_text_work():
    spoiled = CLEAN.replace("70.25", "n/a")
    assert read(spoiled, na_strings="n/a")["Life.Exp"].isna().tolist() == [i == 2 for i in range(12)]
    assert read(spoiled, colClasses={"Life.Exp": "character"})["Life.Exp"][2] == "n/a"


def test_a_few_codes_with_a_word_among_them_are_text():
    assert read("children\n0\n1\n2\n3+\n1\n").children.tolist() == ["0", "1", "2", "3+", "1"]


def test_a_compressed_file_and_an_open_text_file_are_read(tmp_path):
    (tmp_path / "d.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert read_csv(tmp_path / "d.csv.gz").equals(read(CLEAN))
    assert read_csv(io.StringIO(CLEAN)).equals(read(CLEAN))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fileEncoding": "latin1"}, "Did you mean ‘encoding’"),
        ({"colClasses": ["numeric"] * 2}, "2 classes for the 3 columns"),
        ({"colClasses": {"Life Exp": "numeric"}}, "the file has ‘dose’, ‘Life.Exp’"),
        ({"colClasses": "Date"}, "should be one of"),
        ({"row_names": 0}, "from 1 to 3"),
        ({"sep": None}, "single, different characters"),
        ({"text": CLEAN}, "either 'file', or 'text'"),
    ],
)
def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(RStepError, match=message):
        read(CLEAN, **options)


@pytest.mark.parametrize("other", ["Café", "café.", "cafe\u0301"])
def test_two_spellings_of_one_word_are_pointed_out(other):
    with pytest.warns(rstep.DataWarning, match="differ only in"):
        assert read_csv(text=f"place\ncafé\n{other}\nbar\n").place.nunique() == 3
