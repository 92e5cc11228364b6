"""Checks for common mistakes in data: numbers read as text, labels that differ by a slip, and a last row of totals."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.numerics.arrays import Floats
from rstep.vectors.number_text import NUMBER, is_gap, is_numeral

_MOST_CODES = 8  # More different numbers than this are measurements.
_MOST_CODES_BESIDE_A_WORD = 4
_MOST_LEVELS_COMPARED = 100  # With more, a column is free text.
_NUMERAL_SIGN = re.compile("(?i)[0-9]|inf|nan")
_TOTAL = re.compile(r"(?i)\W*(grand |sub)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|all)\W*")


def spoiled_numbers(labels: Sequence[str], is_declared: bool = False) -> str | None:
    """Return what is wrong with these distinct values, and the remedy, if they are numbers gone wrong.

    A factor that `is_declared` may well have numbers for its levels, so it takes more to doubt it.
    """
    if not _NUMERAL_SIGN.search("".join(labels)):  # Most labels are plain words, and so no numerals.
        return None
    words = [word for label in labels if (word := label.strip()).lower() != "nan"]
    numerals, strays = [w for w in words if is_numeral(w)], [w for w in words if not is_numeral(w)]
    dressed, others = [w for w in numerals if not NUMBER.fullmatch(w)], [w for w in strays if not is_gap(w)]
    if len(numerals) <= len(others) or any(re.fullmatch("0[0-9]+", word) for word in numerals):  # As postal codes are
        return None
    is_measured = len(numerals) > _MOST_CODES or (not is_declared and any("." in w or "," in w for w in numerals))
    if dressed and is_measured:
        return f"holds numbers written as {quoted(dressed, 3)}: read them with dec=, or convert the column"
    is_word = len(numerals) > _MOST_CODES_BESIDE_A_WORD and not any(re.search("[0-9]", word) for word in others)
    if strays and (is_measured or (not is_declared and (is_word or not others))):
        return f"holds numbers but also {quoted(strays)}: list what means missing in na_strings=, or convert the column"
    if is_measured and not is_declared:
        return f"holds numbers as text, such as {quoted(numerals, 3)}: convert it with pd.to_numeric, or pass dec="
    return None


def check_labels(labels: Sequence[str], name: str, is_declared: bool) -> None:
    """Check the labels of a column that is about to be a factor, for spoiled numbers and for near-duplicates."""
    remedy = f"If it is meant as it stands, write factor({name})"
    if fault := spoiled_numbers(labels, is_declared):
        raise DataError(f"{quoted([name])} {fault}. {remedy}")
    if len(labels) > _MOST_LEVELS_COMPARED:
        return
    if twins := _twins(labels, [label.strip() for label in labels]):
        raise DataError(
            f"{quoted([name])} has {quoted(twins)}, which differ only in the spaces round them: read it with "
            f"strip_white=True, or use .str.strip(). {remedy}"
        )
    words = [label for label in labels if len(label) > 3]  # Short codes such as Aa and aa are often meant to differ.
    if twins := _twins(words, [word.casefold().rstrip(".") for word in words]):
        warn(
            f"{quoted([name])} has {quoted(twins)}, which differ only in case or a full stop. As in R, they are "
            "different levels: mend the data if they are meant to be one",
            DataWarning,
        )


def _twins(labels: Sequence[str], gists: list[str]) -> list[str]:
    if len(set(gists)) == len(gists):
        return []
    repeated = next((gist for gist in gists if gists.count(gist) > 1), None)
    return [label for label, gist in zip(labels, gists, strict=True) if gist == repeated]


@np.errstate(all="ignore")
def check_for_total(response: Floats, data: pd.DataFrame) -> None:
    """Refuse data whose last row is labelled as a total and sums the others, as in many spreadsheets."""
    if len(response) < 3 or not response[-1]:
        return
    total = np.add.reduce(response[:-1])
    if not abs((np.nansum(response[:-1]) if total != total else total) / response[-1] - 1) < 1e-3:
        return
    if label := next((c for c in (data.index[-1], *data.iloc[-1]) if isinstance(c, str) and _TOTAL.fullmatch(c)), None):
        raise DataError(f"the last row, {quoted([label])}, is the sum of the others: leave it out, as with data[:-1]")
