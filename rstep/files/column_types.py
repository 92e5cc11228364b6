"""R's rules for the type of a column of text, and refusals where they would quietly spoil numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.conversion import to_python
from rstep.design.values import as_factor, text
from rstep.errors import DataError, DataWarning, quoted, warn

CLASSES = ("character", "factor", "numeric", "integer", "logical", "NULL")
_TRUTH = {"TRUE": True, "T": True, "FALSE": False, "F": False}
_TRUTH_ON_REQUEST = _TRUTH | {"true": True, "True": True, "false": False, "False": False}
_HEXADECIMAL = r"[-+]?0[xX][0-9a-fA-F]{1,200}"
_NUMBER = rf"{_HEXADECIMAL}|[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf(?:inity)?|nan))"
_DOTTED_DATE = r"[0-9]{1,4}\. ?[0-9]{1,2}\. ?[0-9]{1,4}"
_DRESSED_NUMBER = r"[-+(\u2212]?[$€£¥]? ?-?[0-9][0-9.,'’\s]* ?[$€£¥%]?[-)]?"
_MISSING_WORDS = frozenset({"na", "n/a", "#n/a", "n.a.", "null", "missing", ".", "?", "-", "--", "#div/0!", "#value!"})
_MOST_LEVELS_COMPARED = 100  # With more, a column is free text rather than a factor.
_MOST_CODES = 8  # More distinct numbers than this are measurements, not codes of a factor.


def typed_column(column: pd.Series, wanted: str | None, missing: list[str], dec: str, as_factors: bool) -> Any:
    """The column in the class that is `wanted`, or else in the first of R's types that holds it."""
    column = column.mask(column.isin(missing), None)
    if wanted not in ("character", "factor") and (typed := _as_numbers(column, wanted, missing, dec)) is not None:
        return typed
    if wanted == "factor" or (wanted is None and as_factors):
        return to_python(as_factor(text(column)), column.index)
    return column.infer_objects()


def _as_numbers(column: pd.Series, wanted: str | None, missing: list[str], dec: str) -> pd.Series | None:
    """The column as logical values or numbers, or None if it is text."""
    if wanted in (None, "numeric") and dec == "." and (decimals := _plain_decimals(column)) is not None:
        return decimals
    codes, found = pd.factorize(column)
    words = pd.Series(found, dtype=object).str.strip()
    present = ~words.isin(["", *missing])
    spelled = words if dec == "." else words.str.translate({ord(dec): ".", ord("."): dec})
    is_number = spelled.str.fullmatch(_NUMBER).astype(bool)
    is_integer = spelled.str.fullmatch(r"[-+]?[0-9]+").astype(bool)
    truth = _TRUTH_ON_REQUEST if wanted else _TRUTH
    fits = {"logical": words.isin(list(truth)), "integer": is_integer, "numeric": is_number}
    if wanted and len(misfits := words[present & ~fits[wanted]]):
        raise DataError(f"column {quoted([column.name])} is to be {wanted}, but it has {quoted(misfits)}")
    kind = wanted or next((kind for kind, fit in fits.items() if fit[present].all()), None)
    if kind is None:
        _check_text(column, words[present], is_number[present], np.bincount(codes + 1)[1:][present])
        return None
    if kind == "logical":
        values, dtypes = words.where(present).map(truth), ("bool", "boolean")
    else:
        values = spelled.where(present).map(_number, na_action="ignore").astype(float)
        whole = kind == "integer" and not (values.abs() >= 2**31).any()
        dtypes = ("int64", "Int64") if whole else ("float64", "float64")
    typed = pd.Series(values.reindex(codes).to_numpy(), column.index)
    return typed.astype(dtypes[int(typed.isna().any())])


def _plain_decimals(column: pd.Series) -> pd.Series | None:
    """A shortcut for measurements, whose many distinct values would each be matched against the patterns."""
    filled = column.mask(column == "")
    characters = "".join(filled.dropna().tolist())
    if "." not in characters or re.search(r"[^-+.0-9eE]", characters):
        return None
    try:
        return filled.astype(float)
    except ValueError:
        return None


def _number(word: str) -> float:
    return float.fromhex(word) if "x" in word or "X" in word else float(word)


def _check_text(column: pd.Series, words: pd.Series, is_number: pd.Series, counts: np.ndarray) -> None:
    """Refuse text that was surely meant as numbers, or as fewer levels."""
    name, keep = quoted([column.name]), f'colClasses={{"{column.name}": "character"}} keeps it as text'
    dressed = ~is_number & words.str.fullmatch(_DRESSED_NUMBER).astype(bool)
    dressed &= ~words.str.fullmatch(_DOTTED_DATE).astype(bool)
    strays = words[~is_number & ~dressed]
    numeric = words[is_number | dressed]
    measured = len(numeric) > _MOST_CODES or numeric.str.contains(r"[.,]").any()
    only_gaps = strays.str.lower().isin(_MISSING_WORDS).all()
    mostly_numbers = counts[is_number | dressed].sum() > counts.sum() / 2
    if mostly_numbers or len(numeric) > max(_MOST_CODES, 2 * len(strays)) or (len(numeric) and only_gaps):
        if dressed.any() and measured:
            raise DataError(
                f"column {name} holds numbers written as {words[dressed].iloc[0]!r}: pass dec= for another decimal "
                f"mark, or remove thousands separators and units from the file; {keep}"
            )
        if len(strays) and (measured or only_gaps):
            row = np.flatnonzero(column.str.strip() == strays.iloc[0])[0] + 1
            raise DataError(
                f"column {name} holds numbers but also {quoted(strays)}, first in data row {row}: list what means "
                f"missing in na_strings=, or mend the file; {keep}"
            )
    if words.duplicated().any():
        raise DataError(
            f"column {name} has {words[words.duplicated()].iloc[0]!r} both with and without spaces round it: pass "
            f"strip_white=True; {keep} as it stands"
        )
    _warn_of_near_twins(name, words)


def _warn_of_near_twins(name: str, words: pd.Series) -> None:
    """Short codes such as Aa and aa are often meant to differ."""
    if len(words) > _MOST_LEVELS_COMPARED:
        return
    gists = words[words.str.len() > 3].str.normalize("NFKC").str.casefold().str.rstrip(".")
    if (twins := gists[gists.duplicated()]).size:
        spellings = words[gists.index[gists == twins.iloc[0]]]
        warn(
            f"column {name} has {quoted(spellings)}, which differ only in case, Unicode form or a full stop. As in R, "
            "they are different levels: mend the file if they are meant to be one",
            DataWarning,
        )
