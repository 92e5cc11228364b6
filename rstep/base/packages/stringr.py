"""stringr's functions that measure, cut, pad and join text. A missing string stays missing, and names are kept."""

import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of, whole_number
from rstep.base.core.pasting import one_string, text_values
from rstep.base.registry import named_as, tidy_function
from rstep.errors import DataError
from rstep.printing.layout import display_width
from rstep.vectors.atomic import Atomic, flat
from rstep.vectors.values import Numbers, Text, numbers

EACH: dict[str, Any] = {"rows": "each", "paired": ("string",), "reads_codes": False}
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_RUN_OF_SPACES = re.compile(f"[{_SPACES}]+")
# A mark between two letters, or between two digits, does not end a word.
_WORD = re.compile(r"[^\W_](?:\w|[\u0300-\u036f]|(?<=[^\W\d_])[:.'’](?=[^\W\d_])|(?<=\d)[.,;'’](?=\d))*")


def text_vector(string: Any) -> Atomic:
    """Return the argument as text. A matrix or a table loses its shape."""
    found = text_values(string, "string")
    return found if len(found.shape) == 1 and not found.is_table else Atomic.of(found.values, found.names)


def for_present(found: Atomic, results: Callable[[np.ndarray], Iterable[Any]], dtype: type = object) -> np.ndarray:
    """Return a result for each string, from the results for those that are not missing."""
    words, is_present = found.values.values, ~found.values.missing()  # type: ignore[union-attr]
    filled: np.ndarray = np.full(len(words), None, dtype)
    made = results(words[is_present])
    filled[is_present] = made if isinstance(made, np.ndarray) else np.fromiter(made, dtype)
    return filled


def changed(string: Any, change: Callable[[str], str | None]) -> Any:
    """Change each string that is not missing, and keep the names."""
    found = text_vector(string)
    return found.holding(Text(for_present(found, lambda words: map(change, words)))).to_python()


def _titled(word: str) -> str:
    return _WORD.sub(lambda found: found[0].capitalize(), word)


def _changing(name: str, change: Callable[[str], str], *docs: str) -> Callable[..., Any]:
    def function(string: Any) -> Any:
        return changed(string, change)

    return tidy_function(**EACH)(named_as(function, name, *docs))


str_to_upper = _changing("str_to_upper", str.upper, "The text in capitals.", '"aic"', '"AIC"')
str_to_lower = _changing("str_to_lower", str.lower, "The text in small letters.", '"AIC"', '"aic"')
str_to_title = _changing("str_to_title", _titled, "The text with a capital to start each word.", '"a bC"', '"A Bc"')
str_squish = _changing(
    "str_squish",
    lambda word: " ".join(word.split()) if word.isprintable() else _RUN_OF_SPACES.sub(" ", word).strip(" "),
    "The text with one space between its words, and none round them.",
    '" a  b"',
    '"a b"',
)


@tidy_function(**EACH)
def str_trim(string: Any, side: str = "both") -> Any:
    """The text without white space on the "left", the "right" or "both" sides.

    Examples:
        >>> R.print(R.str_trim(" a "))
        [1] "a"
    """
    strips = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    strip = strips[one_of("side", side, list(strips))]
    return changed(string, lambda word: strip(word, _SPACES))


@tidy_function(**EACH)
def str_length(string: Any) -> Any:
    """The number of characters in each string.

    Examples:
        >>> R.print(R.str_length(["mpg", None]))
        [1]  3 NA
    """
    found = text_vector(string)
    return found.holding(Numbers(for_present(found, lambda words: map(len, words), float), "integer")).to_python()


def _common_length(lengths: list[int]) -> int:
    if len(longer := set(lengths) - {1}) > 1:
        raise DataError(f"cannot recycle vectors of {' and '.join(map(str, sorted(longer)))} values: give one length")
    return min(longer, default=1)


def _span(start: float, end: float) -> slice:
    """Return the slice from `start` to `end`, which count from 1, or from -1 at the end."""
    first = int(start) - 1 if start >= 1 else int(start)
    if end == -1 or end == np.inf:
        return slice(first, None)
    return slice(first, int(end) + 1 if end <= -1 else int(end))


@tidy_function(rows="each", reads_codes=False)
def str_sub(string: Any, start: Any = 1, end: Any = -1) -> Any:
    """The characters from `start` to `end`. A negative position counts from the end.

    Examples:
        >>> R.print(R.str_sub("banana", -3))
        [1] "ana"
    """
    found, ends = text_vector(string), [numbers(flat(one)).values.astype(object) for one in (start, end)]
    size = _common_length([len(found), *map(len, ends)])
    if all(len(one) == 1 and not pd.isna(one[0]) for one in ends):
        span = _span(ends[0][0], ends[1][0])
        return changed(string, lambda word: word[span])
    rows = zip(*(np.resize(one, size) for one in (found.values.values, *ends)), strict=True)  # type: ignore[union-attr]
    cut = (None if word is None or np.isnan(a + b) else word[_span(a, b)] for word, a, b in rows)
    pieces = Text(np.fromiter(cut, object))
    return (found.holding(pieces) if size == len(found) else Atomic.of(pieces)).to_python()


@tidy_function(**EACH)
def str_pad(string: Any, width: int, side: str = "left", pad: str = " ") -> Any:
    """The text, filled to a width on the "left", the "right" or "both" sides.

    Examples:
        >>> R.print(R.str_pad(7, 3, pad="0"))
        [1] "007"
    """
    width, shares = whole_number("width", width, 0), {"left": 2, "right": 0, "both": 1}
    halves = shares[one_of("side", side, list(shares))]
    if display_width(pad := one_string("pad", pad)) != 1:
        raise DataError("'pad' must be one character")

    def padded(word: str) -> str:
        room = width - (len(word) if word.isascii() and word.isprintable() else display_width(word))
        left = room * halves // 2
        return pad * left + word + pad * (room - left) if room > 0 else word

    return changed(string, padded)


@tidy_function(**EACH)
def str_replace_na(string: Any, replacement: str = "NA") -> Any:
    """The text, with a word for each missing string.

    Examples:
        >>> R.print(R.str_replace_na(["a", None], "-"))
        [1] "a" "-"
    """
    found = text_vector(string)
    words = np.where(found.values.missing(), one_string("replacement", replacement), found.values.values)  # type: ignore[union-attr]
    return found.holding(Text(words)).to_python()


@tidy_function()
def str_flatten(string: Any, collapse: str = "", *, na_rm: bool = False) -> Any:
    """The strings as one, which is missing if any of them is.

    Examples:
        >>> R.print(R.str_flatten(["wt", "hp"], " + "))
        [1] "wt + hp"
    """
    values = text_vector(string).values
    if (is_missing := values.missing()).any() and not flag("na_rm", na_rm):
        return Atomic.of(Text(np.array([None]))).to_python()
    return one_string("collapse", collapse).join(values.values[~is_missing])  # type: ignore[union-attr]


@tidy_function(rows="each", paired=("...",), only_if=lambda given, _: "collapse" not in given, reads_codes=False)
def str_c(*values: Any, sep: str = "", collapse: str | None = None) -> Any:
    """The vectors side by side as text. Unlike `paste0`, it is missing wherever one of them is.

    Examples:
        >>> R.print(R.str_c("x", ["a", None]))
        [1] "xa" NA
    """
    parts, sep = [text_vector(value) for value in values if value is not None], one_string("sep", sep)
    size = _common_length(list(map(len, parts))) if parts else 0
    is_present = reduce(np.logical_and, (~part.values.missing() for part in parts), np.ones(size, bool))
    columns = [np.broadcast_to(part.values.values, size)[is_present].tolist() for part in parts]  # type: ignore[union-attr]
    words = np.full(size, None, object)
    words[is_present] = np.fromiter(map(sep.join, zip(*columns, strict=True)), object)
    if collapse is not None:
        return str_flatten(Text(words), collapse)
    column = next((part for part in parts if part.column_of and len(part) == size), None)
    return (column.holding(Text(words)) if column else Atomic.of(Text(words))).to_python()
