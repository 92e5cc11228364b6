"""Arrow and pandas find the matches that ICU's rules give, for the patterns that they are trusted with."""

import numpy as np
import pandas as pd
import pytest

from rstep import base as R
from rstep.base.packages import stringr_matches
from rstep.base.packages.icu_patterns import TextPattern, is_portable
from rstep.errors import UnsupportedError

RANDOM = np.random.default_rng(5)
WORDS = np.array(["".join(RANDOM.choice([*"aab1 .$"], RANDOM.integers(6))) for _ in range(60)], object)
PIECES = ["a", "b", "^", "$", "|", "*", "+", "?", ".", r"\.", r"\$", r"\d", r"\s", "[^a]", "[a-b]", " "]
PATTERNS = sorted({"".join(RANDOM.choice(PIECES, RANDOM.integers(1, 5))) for _ in range(400)})


def results(pattern):
    words = np.append(WORDS, None)
    found = [function(words, pattern) for function in (R.str_detect, R.str_count, R.str_extract)]
    found += [function(words, pattern, r"<\0\\>") for function in (R.str_replace, R.str_replace_all)]
    return [[None if pd.isna(value) else value for value in values] for values in found]


def test_arrow_gives_the_general_result(monkeypatch):
    trusted = [pattern for pattern in PATTERNS if TextPattern(pattern).for_ascii]
    general = list(map(results, trusted))
    monkeypatch.setattr(stringr_matches, "_MANY", 1)
    assert len(trusted) > 50
    assert [pattern for pattern, usual in zip(trusted, general, strict=True) if results(pattern) != usual] == []


def test_pandas_gives_the_general_result():
    column = pd.Series([*WORDS, "é\n", "a\r\nb"])
    for pattern in filter(is_portable, PATTERNS):
        assert list(column.str.contains(pattern)) == list(R.str_detect(column, pattern)), pattern
        assert list(column.str.replace(pattern, "_", n=1, regex=True)) == list(R.str_replace(column, pattern, "_"))
        assert list(column.str.replace(pattern, "_", regex=True)) == list(R.str_replace_all(column, pattern, "_"))


@pytest.mark.parametrize("pattern", [r"a\Z", "(?x)a", "[[a-z]-[b]]"])
def test_a_pattern_that_would_mean_something_else_is_refused(pattern):
    with pytest.raises(UnsupportedError, match="not implemented"):
        R.str_detect("a", pattern)
