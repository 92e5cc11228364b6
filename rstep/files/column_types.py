"""R's rules for the type of a column of text."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rstep.errors import DataError, quoted
from rstep.files.cells import stripped
from rstep.number_format import NA
from rstep.vectors.atomic import with_nan_marked
from rstep.vectors.conversion import to_python
from rstep.vectors.number_text import NUMBER
from rstep.vectors.values import LONG, as_factor, text

CLASSES = ("character", "factor", "numeric", "integer", "logical", "Date", "NULL")
_TRUTH = {"TRUE": True, "T": True, "FALSE": False, "F": False}
_TRUTH_ON_REQUEST = _TRUTH | {"true": True, "True": True, "false": False, "False": False}
_GLIMPSE = 20  # A word among so many different values shows that the column is text, whatever follows.
_COULD_BE_THOUSANDS = "^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


def decimal_mark(columns: Iterable[pa.Array], usual: str | None) -> str:
    """Return the mark that the numbers show, or else the usual one. Without one, 1,234 or 1.234 alone stays text."""
    words = stripped(pa.chunked_array([column[:1000] for column in columns], pa.large_string()))
    decimals = words.filter(pc.match_substring_regex(words, r"^[-+]?[0-9]*[.,][0-9]+(?:[eE][-+]?[0-9]+)?$"))
    is_doubtful = pc.match_substring_regex(decimals, _COULD_BE_THOUSANDS)
    found, doubtful = (
        {mark for mark in ".," if pc.any(pc.match_substring(decimals.filter(chosen), mark)).as_py()}
        for chosen in (pc.invert(is_doubtful), is_doubtful)
    )
    if len(found) == 1:
        return found.pop()
    return usual or ("," if not found and doubtful == {"."} else ".")


def typed_column(
    words: pa.Array, name: str, wanted: str | None, missing: list[str], dec: str, as_factors: bool
) -> pd.Series:
    """Return the column in the class that is `wanted`, or else in the first of R's types that holds it."""
    words = _without(words, missing)
    if wanted in (None, "numeric", "integer") and (numbers := _plain_numbers(words, wanted, missing, dec)) is not None:
        return numbers
    encoded = words.dictionary_encode("encode")
    distinct = pd.Series(encoded.dictionary.to_numpy(zero_copy_only=False), dtype=object, name=name)
    typed = _typed(distinct, wanted, missing, dec, as_factors)
    return pd.Series(typed.array.take(encoded.indices.to_numpy()), dtype=typed.dtype, copy=False)


def _without(words: pa.Array, gaps: list[str]) -> pa.Array:
    """Put null in place of these words."""
    is_gap = reduce(pc.or_, (pc.equal(words, gap) for gap in gaps)) if gaps else None
    return pc.if_else(is_gap, None, words) if is_gap is not None and is_gap.true_count else words


def _typed(column: pd.Series, wanted: str | None, missing: list[str], dec: str, as_factors: bool) -> pd.Series:
    if wanted is None and len(column) > _GLIMPSE and _as_numbers(column[:_GLIMPSE], None, missing, dec) is None:
        wanted = "factor" if as_factors else "character"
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
    """Return the column as logical values or numbers, or None if it is text."""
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
    without_gaps, with_gaps = dtypes
    typed = typed.astype(with_gaps if typed.isna().any() else without_gaps)
    return _with_na(typed, ~np.append(present, False)[codes]) if typed.dtype == float else typed


def _with_na(numbers: Any, gaps: Any) -> pd.Series:
    """Return the numbers with R's NA in the gaps. The word NaN stays NaN."""
    return pd.Series(np.where(gaps, NA, with_nan_marked(np.asarray(numbers))), copy=False)


def _plain_numbers(words: pa.Array, wanted: str | None, missing: list[str], dec: str) -> pd.Series | None:
    """Return what `_as_numbers` does, for the usual spellings, whose many values need not each be matched."""
    if dec not in ".," or words.null_count == len(words):
        return None
    if b" " in (others := _besides_digits(words)):
        others = _besides_digits(words := _without(pc.ascii_trim(words, " "), missing))
    words = _without(words, [""])
    if others.translate(None, b"+eEInfNa" + dec.encode()) or words.null_count == len(words):
        return None
    is_whole = wanted != "numeric" and not others.replace(b"+", b"")
    if wanted == "integer" and not is_whole:
        return None
    try:
        pointed = words if dec == "." else pc.replace_substring(words, dec, ".")
        values = pointed.cast(pa.int64() if is_whole else pa.float64()).fill_null(0).to_numpy()
    except pa.ArrowInvalid:
        return None
    gaps = words.is_null().to_numpy(zero_copy_only=False)
    if not is_whole:
        return _with_na(values, gaps)
    if not -(2**31) < values.min() <= values.max() < 2**31:
        return None
    return pd.Series(pd.arrays.IntegerArray(values, gaps) if words.null_count else values, copy=True)


def _besides_digits(words: pa.Array) -> bytes:
    """Return all that the words hold besides digits and minus signs."""
    present = words.drop_null()
    whole = pa.LargeListArray.from_arrays([0, len(present)], present)
    spelled: bytes = pc.binary_join(whole, pa.scalar("", present.type))[0].as_buffer().to_pybytes()
    return spelled.translate(None, b"0123456789-")


def _number(word: str) -> float:
    return float.fromhex(word) if "x" in word or "X" in word else float(word)
