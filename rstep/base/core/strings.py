"""Measuring, cutting, searching and changing text."""

import re
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import numpy as np

from rstep.arguments import one_of
from rstep.base.core.containers import is_recursive, items_of
from rstep.base.core.labels import as_index
from rstep.base.core.pasting import one_string, text_values
from rstep.base.core.patterns import Pattern
from rstep.base.registry import named_as, r_function
from rstep.errors import DataError
from rstep.language import names as syntactic
from rstep.number_format import NA
from rstep.printing.layout import display_width
from rstep.printing.plain_values import axis_labels
from rstep.printing.vector_cells import string_list, words
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Factor, Numbers, as_text, logical, numbers, text


def _each(x: Any, change: Callable[[str], str | None]) -> Any:
    """Change each string that is not missing, and keep the names and dimensions."""
    found = text_values(x)
    return found.holding(text(None if word is None else change(word) for word in string_list(found.values))).to_python()


@r_function(rows="each", reads_codes=False)
def nchar(x: Any, type: str = "chars") -> Any:
    """The length of each string, in "chars", "bytes" or "width".

    Examples:
        >>> R.print(R.nchar(["mpg", "wt"]))
        [1] 3 2
    """
    if form_of(x) == "atomic" and isinstance(atomic(x).values, Factor):
        raise DataError("nchar requires text, not a factor: use as_character")
    sizes: dict[str, Callable[[str], int]] = {"chars": len, "bytes": lambda w: len(w.encode()), "width": display_width}
    found, type = text_values(x), one_of("type", type, list(sizes))
    gap = len("NA") if type == "width" else NA
    counts = [gap if word is None else sizes[type](word) for word in string_list(found.values)]
    return found.holding(Numbers(np.array(counts, dtype=float), "integer")).to_python()


def _by_letter(name: str, change: Callable[[str], str], *docs: str) -> Callable[..., Any]:
    def function(x: Any) -> Any:
        # R never makes two letters of one, as Python does of ß.
        return _each(x, lambda word: "".join(new if len(new := change(old)) == 1 else old for old in word))

    return r_function(gives="text for each", rows="each", reads_codes=False)(named_as(function, name, *docs))


toupper = _by_letter("toupper", str.upper, "The text in capitals.", '"aic"', '"AIC"')
tolower = _by_letter("tolower", str.lower, "The text in small letters.", '"AIC"', '"aic"')


@r_function(gives="text for each", rows="each", reads_codes=False)
def substr(x: Any, start: Any, stop: Any) -> Any:
    """The characters from `start` to `stop`.

    Examples:
        >>> R.print(R.substr("banana", 2, 4))
        [1] "ana"
    """
    found, (firsts, lasts) = text_values(x), (numbers(atomic(end).values).values for end in (start, stop))
    if len(found) and not (len(firsts) and len(lasts)):
        raise DataError("'start' and 'stop' must not be empty")
    pieces = (
        None if word is None or np.isnan(first + last) else word[max(0, int(first) - 1) : max(0, int(last))]
        for word, first, last in zip(string_list(found.values), cycle(firsts), cycle(lasts))
    )
    return found.holding(text(pieces)).to_python()


@r_function(rows="each", reads_codes=False)
def substring(text: Any, first: Any, last: Any = 1_000_000) -> Any:
    """`substr`, with the text recycled too.

    Examples:
        >>> R.print(R.substring("banana", [1, 3], [2, 4]))
        [1] "ba" "na"
    """
    found, longest = text_values(text), max(len(atomic(first)), len(atomic(last)))
    return substr(found.values.take(np.arange(longest) % len(found)) if 0 < len(found) < longest else text, first, last)


@r_function(gives="text for each", rows="each", reads_codes=False)
def trimws(x: Any, which: str = "both", whitespace: str = r"[ \t\r\n]") -> Any:
    """The text without white space on the "left", the "right" or "both" sides.

    Examples:
        >>> R.print(R.trimws("  a "))
        [1] "a"
    """
    ends = {"left": f"^{whitespace}+", "right": f"{whitespace}+$"}
    ends["both"] = "|".join(ends.values())
    return gsub(ends[one_of("which", which, list(ends))], "", x, perl=True)


def _pieces(word: str | None, pattern: Pattern | None) -> list[str | None]:
    """Split a string at a pattern, or into its characters if there is none."""
    if word is None:
        return [None]
    if pattern is None:
        return [*word]
    pieces: list[str | None] = []
    while word and (found := pattern.search(word)):  # R searches what is left as if it were a new string.
        pieces.append(word[: found.start()] if found.end() else word[0])
        word = word[max(1, found.end()) :]
    return [*pieces, word] if word else pieces


@r_function(gives="list")
def strsplit(x: Any, split: str, fixed: bool = False, perl: bool = False) -> Any:
    """A list with the pieces of each string.

    Examples:
        >>> R.print(R.strsplit("a,b", ",")[0])
        [1] "a" "b"
    """
    found, spelled = atomic(x), "" if split is None else one_string("split", split)
    if isinstance(found.values, Numbers | Factor):
        raise DataError("non-character argument: use as_character")
    pattern = Pattern(spelled, perl=perl, fixed=fixed) if spelled else None
    # Arrays even for single pieces: a Python list of scalars would be a vector.
    parts = [text(_pieces(word, pattern)).values for word in string_list(found.values)]
    if found.names is None:
        return parts
    if not found.names.is_unique:
        raise DataError("a list cannot have the same name twice: use unname")
    return dict(zip(axis_labels(found.names), parts, strict=True))


def _tested(x: Any, other: Any, test: Callable[[str, str], bool]) -> Any:
    sides = [atomic(side).values for side in (x, other)]
    if any(isinstance(side, Numbers | Factor) for side in sides):
        raise DataError("non-character object(s): use as_character")
    pairs = islice(zip(*(cycle(string_list(side)) for side in sides), strict=False), max(map(len, sides)))
    truth = [NA if word is None or end is None else test(word, end) for word, end in pairs]
    return Atomic.of(Numbers(np.array(truth, dtype=float), "logical")).to_python()


@r_function(gives="logicals", rows="each", reads_codes=False)
def startsWith(x: Any, prefix: Any) -> Any:
    """Whether each string starts with the prefix.

    Examples:
        >>> R.print(R.startsWith(["mpg", "wt"], "m"))
        [1]  TRUE FALSE
    """
    return _tested(x, prefix, str.startswith)


@r_function(gives="logicals", rows="each", reads_codes=False)
def endsWith(x: Any, suffix: Any) -> Any:
    """Whether each string ends with the suffix.

    Examples:
        >>> R.print(R.endsWith(["mpg", "wt"], "t"))
        [1] FALSE  TRUE
    """
    return _tested(x, suffix, str.endswith)


def _compiled(pattern: Any, *options: bool) -> Pattern:
    """Compile a pattern. As in R, a factor or a number stands for its text."""
    return Pattern(one_string("pattern", text_values(pattern, "pattern").values), *options)


def _matching(pattern: str, found: Atomic, *options: bool) -> np.ndarray:
    search = _compiled(pattern, *options).compiled.search
    return np.array([word is not None and bool(search(word)) for word in string_list(found.values)], dtype=bool)


@r_function(gives="logicals", rows="each", paired=("x",), reads_codes=False)
def grepl(pattern: str, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Any:
    """Whether each string holds the pattern.

    Examples:
        >>> R.print(R.grepl("^m", ["mpg", "wt"]))
        [1]  TRUE FALSE
    """
    return Atomic.of(logical(_matching(pattern, text_values(x), ignore_case, perl, fixed))).to_python()


@r_function()
def grep(
    pattern: str,
    x: Any,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Any:
    """The positions of the strings that hold the pattern, or with `value` the strings.

    Examples:
        >>> R.print(R.grep("^d", R.names(mtcars), value=True))
        [1] "disp" "drat"
    """
    found = text_values(x)
    places = np.flatnonzero(_matching(pattern, found, ignore_case, perl, fixed) != invert)
    if value:
        names = as_index(items_of(x)[1]) if is_recursive(x) else found.names
        return Atomic.of(found.values.take(places), None if names is None else names[places]).to_python()
    return Atomic.of(Numbers(places.astype(float) + 1, "integer")).to_python()


def _expanded(replacement: str, found: re.Match[str], perl: bool) -> str:
    """Fill in a replacement's references to groups, and with `perl` its changes of case."""
    cases: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}
    case, parts = cases["E"], []
    for escaped, plain in re.findall(r"\\(.)|([^\\])", replacement, re.S):
        if perl and escaped in cases:
            case = cases[escaped]
        elif escaped.isdecimal() and escaped != "0":
            parts.append(case(found[int(escaped)] or "") if int(escaped) <= found.re.groups else "")
        else:
            parts.append(escaped or plain)
    return "".join(parts)


def _replaced(most: int | None, pattern: str, new: Any, x: Any, ignore_case: bool, perl: bool, fixed: bool) -> Any:
    """Replace the first `most` matches in each string, or all of them for None."""
    compiled, given = _compiled(pattern, ignore_case, perl, fixed), string_list(atomic(new).values)
    if len(given) != 1:
        raise DataError("'replacement' must be one string")
    replacement = given[0]

    def change(word: str) -> str | None:
        parts, end = [], 0
        for found in islice(compiled.matches(word), most):
            if replacement is None:
                return None
            parts += [word[end : found.start()], replacement if fixed else _expanded(replacement, found, perl)]
            end = found.end()
        return "".join(parts) + word[end:]

    return _each(x, change)


def _substitution(name: str, most: int | None, *docs: str) -> Callable[..., Any]:
    def function(
        pattern: str, replacement: Any, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False
    ) -> Any:
        return _replaced(most, pattern, replacement, x, ignore_case, perl, fixed)

    return r_function(rows="each", paired=("x",), reads_codes=False)(named_as(function, name, *docs))


sub = _substitution("sub", 1, "Replace the first match in each string.", '"a", "o", "banana"', '"bonana"')
gsub = _substitution("gsub", None, "Replace every match in each string.", '"a", "o", "banana"', '"bonono"')


@r_function(gives="unnamed text without NA", reads_names=False)
def make_names(names: Any, unique: bool = False) -> Any:
    """Names that R can read without backticks. It is R's `make.names`.

    Examples:
        >>> R.print(R.make_names(["Life Exp", "2nd"]))
        [1] "Life.Exp" "X2nd"
    """
    given = words(text_values(names, "names").values)
    valid = syntactic.make_names(given) if unique else [syntactic.make_names([name])[0] for name in given]
    return Atomic.of(text(valid)).to_python()


@r_function(gives="text", rows="each", reads_codes=False)
def strrep(x: Any, times: Any) -> Any:
    """Each string, so many times over.

    Examples:
        >>> R.print(R.strrep("-", 3))
        [1] "---"
    """
    found, counts = atomic(x), numbers(atomic(times, "times").values)
    if np.any(counts.values < 0):
        raise DataError("invalid 'times' value: it must not be negative")
    size = max(len(found), len(counts)) if len(found) and len(counts) else 0
    pairs = zip(np.resize(as_text(found.values).values, size), np.resize(counts.values, size), strict=True)
    repeated = text(None if word is None or np.isnan(count) else word * int(count) for word, count in pairs)
    return Atomic.of(repeated, found.names if size == len(found) else None).to_python()
