"""readr's rules for the type of a column of text. They work on Arrow's arrays, to keep up with readr."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rstep.errors import DataWarning, quoted, warn
from rstep.number_format import NA
from rstep.vectors.atomic import with_nan_marked

_TRUE, _FALSE = "T|t|TRUE|True|true", "F|f|FALSE|False|false"
_MANTISSA = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_DOUBLE = rf"{_MANTISSA}(?:[eEdDfFlLsS][-+]?[0-9]*)?|[-+]?(?i:inf|nan)"
_GROUPED = r"(?:(?:-,*)?[0-9][0-9,]*(?:\.[0-9,]*)?|-?\.[0-9][0-9,]*)(?:[eE][-+]?[0-9]+)?"
_IN_THREES = rf"{_MANTISSA}(?:[eE][-+]?[0-9]+)?|-?[1-9][0-9]{{0,2}}(?:,[0-9]{{2,3}})*,[0-9]{{3}}(?:\.[0-9]*)?"
_SECOND = r"(?P<second>[0-9]+(?:\.[0-9]*)?)"
_TIME = rf" *(?P<hour>[0-9][0-9]?):(?P<minute>[0-9]{{2}}):?{_SECOND}? *(?P<half>(?i:am|pm))? *"
_DATE = r" *(?P<year>[0-9]{4})[-/](?P<month>[0-9]{2})[-/](?P<day>[0-9]{2}) *"
_MOMENT = (
    r"(?P<year>[0-9]{4})-?(?P<month>[0-9]{2})-?(?P<day>[0-9]{2})"
    rf"(?:[T ](?P<hour>[0-9]{{2}}):?(?P<minute>[0-9]{{2}})?:?{_SECOND}?"
    r"(?:Z|(?P<sign>[-+])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
)


def guessed_column(words: pa.Array, name: str, guess_max: float, dec: str = ".", is_spread: bool = True) -> pd.Series:
    """Read a column as the type that a sample of its cells suggests. A missing cell is null in `words`.

    As in readr, a cell that does not suit the type of the sample becomes missing.
    """
    rows = _sampled_rows(len(words), guess_max) if is_spread else np.arange(int(min(len(words), guess_max)))
    sample = without(words.take(rows), [""]).drop_null().unique()
    guesses = (kind for kind in _KINDS if _is_guessed(kind, _with_points(sample, kind, dec)))
    kind = next(guesses, None) if len(words) else None
    return _text(words) if kind is None else _read_as(kind, words, name, dec, len(words) > guess_max)


def typed_column(words: pa.Array, name: str, code: str | list[str], dec: str = ".") -> pd.Series:
    """Read a column as the type that `code` gives, which is one of `TYPE_CODES` or the levels of a factor."""
    if code == "c":
        return _text(words)
    if isinstance(code, str) and code != "f":
        return _read_as(_GIVEN[code], words, name, dec, is_sampled=False)
    levels = words.drop_null().unique() if code == "f" else pa.array(code, words.type)

    def coded(_: pa.Array) -> tuple[pd.Series, np.ndarray]:
        codes = pc.index_in(words, levels).fill_null(-1).to_numpy()
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(levels.to_pylist(), object))), codes >= 0

    return _read_as(_Kind("a factor", "", coded), words, name, dec, is_sampled=False)


def _text(words: pa.Array) -> pd.Series:
    return pd.Series(words.to_numpy(zero_copy_only=False), dtype=object).infer_objects()


def _with_points(words: pa.Array, kind: "_Kind", dec: str) -> pa.Array:
    """Swap commas and points in numbers whose decimal mark is a comma, and whose digits a point groups."""
    if dec == "." or kind.name != "numbers":
        return words
    for old, new in ((".", "\0"), (",", "."), ("\0", ",")):
        words = pc.replace_substring(words, old, new)
    return words


def _read_as(kind: "_Kind", words: pa.Array, name: str, dec: str, is_sampled: bool) -> pd.Series:
    filled = _with_points(without(words, [""]), kind, dec)
    values, is_read = kind.read(filled)
    if len(lost := filled.filter(~is_read).drop_null()):
        remedy = "mend the file, or list what means missing in na="
        if is_sampled:
            remedy += ", or pass guess_max=inf to judge by all rows"
        warn(
            f"{quoted([name])} is read as {kind.name}, so {len(lost)} of its cells became missing "
            f"({quoted(lost.unique().to_pylist())}): {remedy}",
            DataWarning,
        )
    if kind.pattern == _GROUPED and len(odd := filled.filter(is_read & ~_matches(filled, _IN_THREES))):
        warn(
            f"as in readr, {quoted([odd[0]])} in {quoted([name])} is read as {_grouped(odd[:1])[0][0]:.15g}: mend the "
            'file, or for decimal commas use read_csv with sep="," and dec=","',
            DataWarning,
        )
    return values


def without(words: pa.Array, missing: list[str]) -> pa.Array:
    """Put null in place of each word that means a missing value."""
    is_missing = pc.is_in(words, pa.array(missing, words.type))
    return _null_where(is_missing.to_numpy(zero_copy_only=False), words) if is_missing.true_count else words


def _null_where(is_null: np.ndarray, words: pa.Array) -> pa.Array:
    """Put null in these places. Arrow's `if_else` would do, but in older versions it garbles the words of a slice."""
    return words.take(pa.array(np.arange(len(words)), mask=is_null))


def _sampled_rows(count: int, most: float) -> np.ndarray:
    """Return at most so many rows, which are evenly spaced but for the last."""
    if count <= most:
        return np.arange(count)
    return np.append(np.arange(int(most) - 1) * (count // int(most)), count - 1)


def _matches(words: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(words, f"^(?:{pattern})$").fill_null(False).to_numpy(zero_copy_only=False)


def _floats(words: pa.Array) -> np.ndarray:
    return words.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _numbers(values: np.ndarray, is_read: np.ndarray) -> tuple[pd.Series, np.ndarray]:
    return pd.Series(np.where(is_read, with_nan_marked(values), NA)), is_read


def _logical(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    is_true = _matches(words, _TRUE + "|1")
    is_read = is_true | _matches(words, _FALSE + "|0")
    return pd.Series(is_true if is_read.all() else pd.arrays.BooleanArray(is_true, ~is_read)), is_read


def _doubles(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    with suppress(pa.ArrowInvalid):  # Most columns need no pattern, but Arrow has more words for infinity.
        values = _floats(words)
        if (is_read := np.isfinite(values)).sum() == len(words) - words.null_count:
            return _numbers(values, is_read)
    is_read = _matches(words, _DOUBLE)
    words = pc.replace_substring_regex(_null_where(~is_read, words), "([0-9.])[dDfFlLsSE]", r"\1e")
    return _numbers(_floats(pc.replace_substring_regex(words, "e[-+]?$", "")), is_read)


def _grouped(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    """Read numbers whose digits commas group. Outside the sample, readr takes the first that it finds in a cell."""
    found = pc.struct_field(pc.extract_regex(words, f"(?P<number>{_GROUPED})"), "number")
    return _doubles(pc.replace_substring(found, ",", ""))


def _first_numbers(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    """Read the number that begins at each word's first digit, point or minus sign."""
    return _grouped(pc.struct_field(pc.extract_regex(words, f"^[^-.0-9]*(?P<number>{_GROUPED})"), "number"))


def _integers(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    values = _doubles(_null_where(~_matches(words, "[-+]?[0-9]+"), words))[0].to_numpy()
    is_read = np.abs(values) < 2**31
    whole = np.where(is_read, values, 0).astype(np.int64)
    return pd.Series(whole if is_read.all() else pd.arrays.IntegerArray(whole, ~is_read)), is_read


class _Parts:
    """The named groups of a pattern, in each word."""

    def __init__(self, words: pa.Array, pattern: str) -> None:
        self._groups = pc.extract_regex(words, f"^{pattern}$")
        self.is_matched = self._groups.is_valid().to_numpy(zero_copy_only=False)

    def has(self, group: str, pattern: str) -> np.ndarray:
        return _matches(self._groups.field(group), pattern)

    def __getitem__(self, group: str) -> np.ndarray:
        """Return a group's number in each word, or zero where it is absent."""
        return _floats(pc.utf8_lpad(self._groups.field(group).fill_null(""), 1, "0"))


def _times(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    """Read times of day as seconds since midnight, which is how a model takes R's times."""
    parts = _Parts(words, _TIME)
    hour, minute, second = parts["hour"], parts["minute"], np.floor(parts["second"])
    hour = hour - 12 * (parts.has("half", ".+") & (hour == 12)) + 12 * parts.has("half", "(?i:pm)")
    return _numbers(3600 * hour + 60 * minute + second, parts.is_matched & (minute < 60) & (second < 60))


def _days(parts: _Parts) -> tuple[np.ndarray, np.ndarray]:
    """Return the dates, and whether the calendar has each."""
    year, month, day = (parts[group].astype(np.int64) for group in ("year", "month", "day"))
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    exists = parts.is_matched & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return days.astype("datetime64[us]"), exists


def _dates(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    coded = words.dictionary_encode("encode")  # Dates repeat, so each is read once.
    days, is_read = (part[coded.indices.to_numpy()] for part in _days(_Parts(coded.dictionary, _DATE)))
    return pd.Series(days).where(is_read), is_read


def _moments(words: pa.Array) -> tuple[pd.Series, np.ndarray]:
    parts = _Parts(words, _MOMENT)
    (days, is_read), hour, minute, second = _days(parts), parts["hour"], parts["minute"], parts["second"]
    is_read &= (hour < 24) & (minute < 60) & (second < 61)
    ahead = (60 * parts["zone_hour"] + parts["zone_minute"]) * np.where(parts.has("sign", "-"), -1, 1)
    seconds = np.where(is_read, 3600 * hour + 60 * (minute - ahead) + second, 0)
    moments = days + np.round(1e6 * seconds).astype("timedelta64[us]")
    return pd.Series(moments).where(is_read).dt.tz_localize("UTC"), is_read


class _Kind(NamedTuple):
    name: str
    pattern: str
    read: Callable[[pa.Array], tuple[pd.Series, np.ndarray]]  # The values, and whether each cell gave one


# In the order in which readr tries them
_KINDS = (
    _Kind("logical", f"{_TRUE}|{_FALSE}", _logical),
    _Kind("numbers", _DOUBLE, _doubles),
    _Kind("numbers", _GROUPED, _grouped),
    _Kind("times of day", _TIME, _times),
    _Kind("dates", _DATE, _dates),
    _Kind("dates with times", _MOMENT, _moments),
)
_GIVEN = {
    **dict(zip("ldntDT", _KINDS, strict=True)),
    "n": _Kind("numbers", "", _first_numbers),
    "i": _Kind("integers", "", _integers),
}
TYPE_CODES = (*_GIVEN, "c", "f")


def _is_guessed(kind: _Kind, sample: pa.Array) -> bool:
    if not _matches(sample, kind.pattern).all():
        return False
    if kind.pattern in (_DOUBLE, _GROUPED):  # A leading zero marks a code.
        return not _matches(sample, "0[^.].*").any()
    if kind.pattern == _MOMENT:
        return bool(_moments(sample)[1].all()) and not _matches(sample, "0[0-9]{7}.*").any()
    return True
