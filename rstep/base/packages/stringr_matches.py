"""stringr's functions that search text for a pattern."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number_or_infinity, whole_number
from rstep.base.core.containers import r_list
from rstep.base.core.labels import labels
from rstep.base.core.pasting import one_string
from rstep.base.packages.icu_patterns import TextPattern, fixed, pattern_of
from rstep.base.packages.stringr import EACH, changed, for_present, text_vector
from rstep.base.registry import named_as, tidy_function
from rstep.errors import DataError, UnsupportedError
from rstep.vectors.atomic import Atomic
from rstep.vectors.values import Numbers, Text, text

_MANY = 2000  # From so many strings on, Arrow is faster.
_Search = Callable[[Any, str], Any]  # Arrow's results, from its array and its pattern


def _sought(pattern: Any) -> TextPattern:
    if not (found := pattern_of(pattern)).text:
        raise DataError("'pattern' cannot be the empty string")
    return found


def _results(found: Atomic, pattern: TextPattern, each: Callable[[str], Any], by_arrow: _Search, dtype: type) -> Any:
    """Return a result for each string: from Arrow if there are many and it agrees, and else from `each`."""

    def results(words: np.ndarray) -> Iterable[Any]:
        if len(words) >= _MANY and (source := pattern.for_ascii):
            import pyarrow as pa

            if _arrow().ascii_is_printable(array := pa.array(words, pa.large_string())).true_count == len(words):
                return by_arrow(array, source).to_numpy(zero_copy_only=False)
        codes, distinct = pd.factorize(words)
        return np.fromiter(map(each, distinct), dtype)[codes]

    return for_present(found, results, dtype)


def _arrow() -> Any:
    import pyarrow.compute  # Only long vectors need it.

    return pyarrow.compute


def _detected(found: Atomic, pattern: TextPattern, negate: bool) -> np.ndarray:
    search = pattern.compiled.search
    truth = _results(
        found, pattern, lambda word: bool(search(word)), lambda *x: _arrow().match_substring_regex(*x), float
    )
    return 1 - truth if flag("negate", negate) else truth


def _test(name: str, frame: str, *docs: str) -> Callable[..., Any]:
    """Make a function that tests for a pattern. `frame` is a format that anchors the pattern, or is empty."""

    def function(string: Any, pattern: Any, negate: bool = False) -> Any:
        found, sought = text_vector(string), _sought(pattern)
        if frame and sought.is_fixed and not sought.ignore_case:
            test = str.startswith if frame[0] == "^" else str.endswith
            truth = for_present(found, lambda all_: (test(word, sought.text) != negate for word in all_), float)
            return found.holding(Numbers(truth, "logical")).to_python()
        if frame:
            source = re.escape(sought.text) if sought.is_fixed else sought.text
            source = frame.format(f"(?:{source})" if "|" in source else source)
            sought = TextPattern(source, False, sought.ignore_case, sought.multiline, sought.dotall)
        return found.holding(Numbers(_detected(found, sought, negate), "logical")).to_python()

    return tidy_function(**EACH)(named_as(function, name, *docs))


_EXAMPLE = '["mpg", "wt", None], '
str_detect = _test("str_detect", "", "Whether each string holds the pattern.", _EXAMPLE + '"p"', "TRUE FALSE NA")
str_starts = _test("str_starts", "^{}", "Whether each string starts so.", _EXAMPLE + '"w"', "FALSE TRUE NA")
str_ends = _test("str_ends", "{}$", "Whether each string ends so.", _EXAMPLE + '"g"', "TRUE FALSE NA")


def _choice(name: str, gives_places: bool, *docs: str) -> Callable[..., Any]:
    def function(string: Any, pattern: Any, negate: bool = False) -> Any:
        found = text_vector(string)
        places = np.flatnonzero(_detected(found, _sought(pattern), negate) == 1)
        values = Numbers((places + 1).astype(float), "integer") if gives_places else found.values.take(places)
        return Atomic.of(values, None if found.names is None else found.names[places]).to_python()

    return tidy_function()(named_as(function, name, *docs))


str_subset = _choice("str_subset", False, "The strings that hold the pattern.", _EXAMPLE + '"t"', '"wt"')
str_which = _choice("str_which", True, "The positions of the strings that hold the pattern.", _EXAMPLE + '"t"', "2")


@tidy_function(**EACH)
def str_count(string: Any, pattern: Any = "") -> Any:
    """The number of matches in each string.

    Examples:
        >>> R.print(R.str_count("banana", "a"))
        [1] 3
    """
    found, sought = text_vector(string), pattern_of(pattern)
    matches = sought.compiled.findall
    counts = _results(found, sought, lambda word: len(matches(word)), _counted, float)
    return found.holding(Numbers(counts, "integer")).to_python()


def _counted(array: Any, source: str) -> Any:
    if source.startswith("^"):  # Arrow would see a new start after each match.
        return _arrow().match_substring_regex(array, source)
    return _arrow().count_substring_regex(array, source)


def _template(replacement: str, pattern: TextPattern) -> str:
    """Return the replacement as Python writes one."""

    def rewritten(found: re.Match[str]) -> str:
        if not found[1].isdecimal():
            return found[1].replace("\\", r"\\")
        if int(found[1]) > pattern.compiled.groups:
            raise DataError(f"the replacement names group {found[1]}, which the pattern lacks")
        return rf"\g<{found[1]}>"

    if pattern.is_fixed:
        return replacement.replace("\\", r"\\")
    return re.sub(r"\\(.?)", rewritten, replacement, flags=re.S)


def _replaced(string: Any, pattern: Any, replacement: Any, most: int) -> Any:
    """Replace the first `most` matches in each string, or all of them for 0."""
    found, sought = text_vector(string), _sought(pattern)
    if callable(replacement):
        raise UnsupportedError("a function as 'replacement' is not implemented: give a string")
    if len(given := text_vector(replacement).values) == 1 and given.missing().all():
        return changed(string, lambda word: None if sought.compiled.search(word) else word)
    template, change = _template(one_string("replacement", replacement), sought), sought.compiled.sub

    def by_arrow(array: Any, source: str) -> Any:
        # Such a pattern has no groups, so the template can only name the whole match.
        rewrite = re.sub(r"\\\\|\\g<0>", lambda part: part[0] if len(part[0]) == 2 else r"\0", template)
        return _arrow().replace_substring_regex(array, source, rewrite, max_replacements=most or None)

    words = _results(found, sought, lambda word: change(template, word, most), by_arrow, object)
    return found.holding(Text(words)).to_python()


@tidy_function(**EACH)
def str_replace(string: Any, pattern: Any, replacement: Any) -> Any:
    r"""The text with its first match replaced. `\1` stands for a group.

    Examples:
        >>> R.print(R.str_replace("banana", "(a)", r"<\1>"))
        [1] "b<a>nana"
    """
    return _replaced(string, pattern, replacement, 1)


@tidy_function(**EACH)
def str_replace_all(string: Any, pattern: Any, replacement: Any = None) -> Any:
    """The text with every match replaced. Without `replacement`, the names of `pattern` become its values in turn.

    Examples:
        >>> R.print(R.str_replace_all("banana", {"a": "o", "n": "l"}))
        [1] "bololo"
    """
    if replacement is not None:
        return _replaced(string, pattern, replacement, 0)
    pairs = text_vector(pd.Series(pattern) if isinstance(pattern, Mapping) else pattern)
    if pairs.names is None:
        raise DataError("give 'replacement', or replacements that are named by their patterns")
    found = text_vector(string)
    string = (found if found.names is None else Atomic.of(found.values)).to_python()
    for place, old in enumerate(labels(pairs.names) or ()):
        string = _replaced(string, old, pairs.values.take(np.array([place])), 0)
    return string


def _removal(name: str, most: int, *docs: str) -> Callable[..., Any]:
    def function(string: Any, pattern: Any) -> Any:
        return _replaced(string, pattern, "", most)

    return tidy_function(**EACH)(named_as(function, name, *docs))


str_remove = _removal("str_remove", 1, "The text without its first match.", '"banana", "a"', '"bnana"')
str_remove_all = _removal("str_remove_all", 0, "The text without any of its matches.", '"banana", "a"', '"bnn"')


@tidy_function(**EACH)
def str_extract(string: Any, pattern: Any, group: int | None = None) -> Any:
    """The first match in each string, or one of its groups.

    Examples:
        >>> R.print(R.str_extract(["x12", "y"], "[0-9]+"))
        [1] "12" NA
    """
    found, sought = text_vector(string), pattern_of(pattern)
    search, place = sought.compiled.search, whole_number("group", group or 0, 0, sought.compiled.groups)

    def by_arrow(array: Any, source: str) -> Any:
        return _arrow().struct_field(_arrow().extract_regex(array, f"(?P<all>{source})"), "all")

    words = _results(found, sought, lambda word: (match := search(word)) and match[place], by_arrow, object)
    return found.holding(Text(words)).to_python()


def _rows(found: Atomic, pieces: Callable[[str], list[Any]]) -> list[list[str | None]]:
    return [[None] if word is None else pieces(word) for word in found.values.values]  # type: ignore[union-attr]


def _as_matrix(found: Atomic, rows: list[list[str | None]], least: int = 0, filler: str | None = "") -> Any:
    width = max([least, *map(len, rows)])
    cells = text(row[place] if place < len(row) else filler for place in range(width) for row in rows)
    return Atomic(cells, (len(rows), width), (found.names, None)).to_python()


def _as_list(found: Atomic, rows: list[list[str | None]]) -> Any:
    return r_list((np.array(row, object) for row in rows), labels(found.names))


@tidy_function()
def str_extract_all(string: Any, pattern: Any, simplify: bool = False) -> Any:
    """A list with the matches in each string, or with `simplify` a matrix of them.

    Examples:
        >>> R.print(R.str_extract_all("a1b22", "[0-9]+")[0])
        [1] "1"  "22"
    """
    found, matches = text_vector(string), pattern_of(pattern).compiled.finditer
    rows = _rows(found, lambda word: [match[0] for match in matches(word)])
    return _as_matrix(found, rows) if flag("simplify", simplify) else _as_list(found, rows)


@tidy_function()
def str_match(string: Any, pattern: Any) -> Any:
    """A matrix with the first match in each string, and then its groups.

    Examples:
        >>> R.print(R.str_match("a1", "a(.)"))
             [,1] [,2]
        [1,] "a1" "1"
    """
    found, compiled = text_vector(string), _sought(pattern).compiled
    if compiled.groupindex:
        raise UnsupportedError("groups with names are not implemented: take their columns by number")
    rows = _rows(found, lambda word: [match[0], *match.groups()] if (match := compiled.search(word)) else [])
    return _as_matrix(found, rows, compiled.groups + 1, None)


def _splitter(pattern: Any, n: float = np.inf) -> Callable[[str], list[str]]:
    sought = pattern_of(pattern)
    compiled, cuts = sought.compiled, -1 if number_or_infinity("n", n, 1) == np.inf else int(n) - 1
    if not sought.text:
        if cuts >= 0:
            raise UnsupportedError("'n' is not implemented for the empty pattern: use str_sub")
        return compiled.findall
    if not sought.ignore_case and (sought.is_fixed or not re.search(r"[][.^$*+?(){}|\\]", sought.text)):
        return lambda word: word.split(sought.text, cuts)
    # Python puts the groups between the pieces, and takes no cuts to mean all.
    return lambda word: compiled.split(word, max(cuts, 0))[:: compiled.groups + 1] if cuts else [word]


@tidy_function()
def str_split(string: Any, pattern: Any, n: float = np.inf, simplify: bool = False) -> Any:
    """A list with at most `n` pieces of each string, or with `simplify` a matrix of them.

    Examples:
        >>> R.print(R.str_split("a,b,", ",")[0])
        [1] "a" "b" ""
    """
    rows = _rows(found := text_vector(string), _splitter(pattern, n))
    if flag("simplify", simplify):
        return _as_matrix(found, rows, 0 if n == np.inf else int(n))
    return _as_list(found, rows)


@tidy_function()
def str_split_fixed(string: Any, pattern: Any, n: int) -> Any:
    """A matrix with `n` pieces of each string.

    Examples:
        >>> R.print(R.str_split_fixed("a,b,c", ",", 2))
             [,1] [,2]
        [1,] "a"  "b,c"
    """
    return str_split(string, pattern, n, simplify=True)


def _piece_number(argument: str, given: int) -> int:
    if (number := whole_number(argument, given, -(2**31))) == 0:
        raise DataError(f"'{argument}' counts from 1, or from -1 at the end")
    return number - 1 if number > 0 else number


@tidy_function(**EACH)
def str_split_i(string: Any, pattern: Any, i: int) -> Any:
    """One piece of each string. A negative `i` counts from the end.

    Examples:
        >>> R.print(R.str_split_i(["a-b", "c"], "-", 2))
        [1] "b" NA
    """
    split, place = _splitter(pattern), _piece_number("i", i)
    return changed(string, lambda word: pieces[place] if -len(pieces := split(word)) <= place < len(pieces) else None)


@tidy_function(**EACH)
def word(string: Any, start: int = 1, *, sep: Any = None) -> Any:
    """One word of each string. A negative `start` counts from the end, and by default a space parts the words.

    Examples:
        >>> R.print(R.word("Mazda RX4 Wag", -1))
        [1] "Wag"
    """
    return str_split_i(string, fixed(" ") if sep is None else sep, start)
