"""R's built-in constants."""

import string
from collections.abc import Iterable

import numpy as np
import pandas as pd

from rstep.number_format import NA

__all__ = ["LETTERS", "NA", "NA_character_", "NA_integer_", "NA_real_", "letters", "month_abb", "month_name"]

_MONTHS = "January February March April May June July August September October November December"

NA_integer_ = pd.array([None], dtype="Int64")
NA_real_ = np.float64(NA)
NA_character_ = pd.array([None], dtype="string")


def _fixed(words: Iterable[str]) -> np.ndarray:
    array = np.array(list(words), dtype=object)
    array.flags.writeable = False
    return array


letters, LETTERS = _fixed(string.ascii_lowercase), _fixed(string.ascii_uppercase)
month_name = _fixed(_MONTHS.split())
month_abb = _fixed(name[:3] for name in month_name)
