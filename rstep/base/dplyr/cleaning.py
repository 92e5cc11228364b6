"""Names in snake case, as janitor makes them."""

import re
import unicodedata
from collections import Counter
from typing import Any

import pandas as pd

from rstep.base.core.containers import strings_in
from rstep.base.core.vectors import plain
from rstep.base.dplyr.grouping import own_frame
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.tibbles import marked, renamed_groups
from rstep.vectors.values import text

_SPELLED = {
    "'": "", '"': "", "%": "_percent_", "#": "_number_", "ß": "ss", "Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe",
    "Ø": "O", "ø": "o", "Ł": "L", "ł": "l", "\u00b5": "m", "\u03bc": "m", "°": "_", "\u2019": "_", "²": "2", "³": "3",
    "\u00a0": " ", "\u2013": "-", "\u2014": "-", "€": "_", "£": "_",
}  # fmt: skip
_BETWEEN_WORDS = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def _in_snake_case(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.translate(str.maketrans(_SPELLED)))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if not bare.isascii():
        raise DataError(f"cannot tell how janitor would spell {name!r} in ASCII: rename that column first")
    bare = re.sub(r"^[^A-Za-z0-9]+", "", bare)
    parts = _BETWEEN_WORDS.split(bare if bare[:1].isalpha() else f"X{bare}")
    return "_".join(filter(None, parts)).lower()


def cleaned(names: list[str]) -> list[str]:
    """Return the names in snake case. Repeats are numbered until none is left."""
    names = list(map(_in_snake_case, names))
    while len(set(names)) < len(names):
        seen = Counter[str]()
        for place, name in enumerate(names):
            seen[name] += 1
            names[place] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return names


@r_function()
def make_clean_names(string: Any) -> Any:
    """The strings as distinct names in snake case.

    Examples:
        >>> R.print(dplyr.make_clean_names(["medIncome", "% done"]))
        [1] "med_income"   "percent_done"
    """
    return plain(text(cleaned(["NA" if word is None else word for word in strings_in(string)])))


@r_function()
def clean_names(dat: Any) -> pd.DataFrame:
    """The frame with distinct names in snake case.

    Examples:
        >>> list(dplyr.clean_names(data("iris")))[:2]
        ['sepal_length', 'sepal_width']
    """
    d = own_frame(dat)
    names = cleaned(list(d.columns))
    return marked(d.set_axis(names, axis=1), renamed_groups(d, names))
