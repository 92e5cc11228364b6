"""What Python reads in the messages of R's driver."""

import struct

import pytest

from rstep import read_csv_readr
from rstep.errors import DataWarning
from rstep.verification.running.messages import decoded


def test_a_byte_that_is_not_utf8_is_spelled_as_the_reader_spells_it(tmp_path):
    word = b"Ca\xf1on \xc3\xa9"
    (file := tmp_path / "towns.csv").write_bytes(b"town,size\n" + word + b",1\n")
    with pytest.warns(DataWarning):
        held = read_csv_readr(file)["town"][0]
    one_string = struct.pack("<4i", 2, 1, len(word) + 1, 1) + word + b"\0"
    assert list(decoded(one_string)) == [held]
