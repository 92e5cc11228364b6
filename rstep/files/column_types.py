"""R's rules for the type of a column of text."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import DataError, quoted
from rstep.number_format import NA
from rstep.vectors.atomic import with_nan_marked
from rstep.vectors.conversion import to_python
from rstep.vectors.number_text import NUMBER
from rstep.vectors.values import LONG, as_factor, text

CLASSES = ("character", "factor", "numeric", "integer", "logical", "Date", "NULL")
_TRUTH = {"TRUE": True, "T": True, "FALSE": False, "F": False}
_TRUTH_ON_REQUEST = _TRUTH | {"true": True, "True": True, "false": False, "False": False}
_COULD_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def decimal_mark(columns: Iterable[pd.Series], usual: str | None) -> str:
    """The mark that the numbers show, or else the usual one. With no usual one, 1,234 or 1.234 alone stays text."""
    found, doubtful = set[str](), set[str]()
    for word in (word for column in columns for word in pd.unique(column.head(1000).str.strip())):
        if match := re.fullmatch(r"[-+]?[0-9]*([.,])[0-9]+(?:[eE][-+]?[0-9]+)?", word):
            (doubtful if _COULD_BE_THOUSANDS.fullmatch(word) else found).add(match[1])
    return found.pop() if len(found) == 1 else usual or ("," if not found and doubtful == {"."} else ".")


def typed_column(column: pd.Series, wanted: str | None, missing: list[str], dec: str, as_factors: bool) -> Any:
    """The column in the class that is `wanted`, or else in the first of R's types that holds it."""
    column = column.mask(column.isin(missing), None)
    if wanted == "Date":
        return _as_dates(column)
    if wanted not in ("character", "factor") and (typed := _as_numbers(column, wanted, missing, dec)) is not None:
        return typed
    if wanted == "factor" or (wanted is None and as_factors):
        return to_python(as_factor(text(column)), column.index)
    return column.infer_objects()


def _as_dates(column: pd.Series) -> pd.Series:
    words = column.str.strip().replace("", None)
    dates = pd.to_datetime(words.str.replace("/", "-"), format="%Y-%m-%d", errors="coerce")
    if len(misfits := words[dates.isna() & words.notna()]):
        raise DataError(f"column {quoted([column.name])} is to be dates, year first, but it has {quoted(misfits)}")
    return dates


def _as_numbers(column: pd.Series, wanted: str | None, missing: list[str], dec: str) -> pd.Series | None:
    """The column as logical values or numbers, or None if it is text."""
    if wanted in (None, "numeric") and (decimals := _plain_decimals(column, dec)) is not None:
        return decimals
    codes, found = pd.factorize(column)
    words = pd.Series(found, dtype=object).str.strip()
    present = ~words.isin(["", *missing])
    spelled = words if dec == "." else words.str.translate({ord(dec): ".", ord("."): dec})
    is_number = spelled.str.fullmatch(NUMBER).astype(bool)
    is_integer = spelled.str.fullmatch(r"[-+]?[0-9]+").astype(bool)
    truth = _TRUTH_ON_REQUEST if wanted else _TRUTH
    fits = {"logical": words.isin(list(truth)), "integer": is_integer, "numeric": is_number}
    if wanted and len(misfits := words[present & ~fits[wanted]]):
        raise DataError(f"column {quoted([column.name])} is to be {wanted}, but it has {quoted(misfits)}")
    kind = wanted or next((kind for kind, fit in fits.items() if fit[present].all()), None)
    if kind is None:
        return None
    if kind == "logical":
        values, dtypes = words.where(present).map(truth), ("bool", "boolean")
    else:
        values = spelled.where(present).map(_number, na_action="ignore").astype(float)
        largest = values.abs().max() if kind == "integer" else np.inf
        if is_long := LONG <= largest < 2**63:  # As doubles, long identifiers would merge.
            values = pd.Series(
                [int(w) if there else None for w, there in zip(words, present, strict=True)], dtype=object
            )
        dtypes = ("int64", "Int64") if is_long or not largest >= 2**31 else ("float64", "float64")
    typed = pd.Series(values.reindex(codes).to_numpy(), column.index)
    typed = typed.astype(dtypes[int(typed.isna().any())])
    return _with_na(typed, ~np.append(present, False)[codes]) if typed.dtype == float else typed


def _with_na(numbers: pd.Series, gaps: Any) -> pd.Series:
    """A gap is R's NA, while the word NaN is not."""
    return pd.Series(np.where(gaps, NA, with_nan_marked(numbers.to_numpy())), numbers.index)


def _plain_decimals(column: pd.Series, dec: str) -> pd.Series | None:
    """A shortcut for measurements, whose many distinct values would each be matched against the patterns."""
    filled = column.mask(column == "")
    characters = "".join(filled.dropna().tolist())
    if dec not in characters or re.search(rf"[^-+0-9eE{re.escape(dec)}]", characters):
        return None
    try:
        return _with_na((filled if dec == "." else filled.str.replace(dec, ".")).astype(float), filled.isna())
    except ValueError:
        return None


def _number(word: str) -> float:
    return float.fromhex(word) if "x" in word or "X" in word else float(word)
