"""R's built-in constants."""

import string

import numpy as np
import pandas as pd

from rstep.number_format import NA

NA_integer_ = pd.array([None], dtype="Int64")
NA_real_ = np.float64(NA)
NA_character_ = pd.array([None], dtype="string")
letters = tuple(string.ascii_lowercase)
LETTERS = tuple(string.ascii_uppercase)
month_name = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
month_abb = tuple(name[:3] for name in month_name)
