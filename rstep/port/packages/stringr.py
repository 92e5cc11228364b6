"""The package stringr, as pandas' `.str` where that surely means the same."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rstep.base import registry
from rstep.base.packages.icu_patterns import TextPattern, is_portable
from rstep.errors import RStepError
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Mode, Use
from rstep.port.passes import infer
from rstep.port.passes.facts.rules import arguments_of, given, name_of, switch
from rstep.port.passes.idioms.rules import idiom
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package

package = Package("stringr")
package.describe("fixed regex")


def _with_pattern_checked(call: Invocation) -> py.Expr:
    """Refuse now what rstep would refuse as the port runs."""
    for match in call.matches():
        if match.parameter in ("pattern", "replacement", "width", "i") and match.argument.value:
            kind = call.value(match.argument.value).kind
            if kind.form == "function":
                raise Untranslatable(f"rstep's {call.node.function} takes no function")
            is_many = kind.least_length > 1 or (kind.rows and kind.rows.of_frame)
            if is_many and (call.node.function != "str_replace_all" or call.argument("replacement")):
                raise Untranslatable(f"rstep's {call.node.function} takes only one {match.parameter}")
            if match.parameter == "pattern" and isinstance(kind.constant, str):
                _check_pattern(kind.constant)
    return call.emit()


def _check_pattern(text: str) -> None:
    try:
        _ = TextPattern(text).compiled
    except RStepError as error:
        raise Untranslatable(f"rstep refuses this: {error}") from None


def _for_each(mode: Mode, may_add_gaps: bool = False) -> infer.Gives:
    def gives(kinds: Sequence[Kind], _: Mapping[str, Kind]) -> Kind:
        string, others = infer.first(kinds), kinds[1:]
        complete = string.complete and not may_add_gaps and all(other.complete for other in others)
        if string.form not in ("scalar", "vector") or any(other.is_atomic and not other.is_scalar for other in others):
            return Kind("vector", mode)
        return replace(string.shape(mode, complete), form=string.form if complete else "vector")

    return gives


package.describe(" ".join(name for name in registry.by_r_name() if name.startswith("str_")), rule=_with_pattern_checked)
package.describe("regex", rule=_with_pattern_checked)
package.describe("str_detect str_starts str_ends", gives=_for_each("logical"))
package.describe("str_length str_count", gives=_for_each("integer"))
package.describe("str_extract str_split_i word", gives=_for_each("text", may_add_gaps=True))
package.describe(
    "str_to_upper str_to_lower str_to_title str_squish str_trim str_pad str_sub str_replace str_replace_all str_remove "
    "str_remove_all str_replace_na",
    gives=_for_each("text"),
)
package.describe("str_subset str_flatten str_c", gives=infer.always(Kind("vector", "text")))


def _str_accessor(x: py.Expr | None, may_have_gaps: bool = False) -> py.Expr | None:
    """Return the `.str` of a column of text. pandas' versions differ on what becomes of a missing string."""
    if x is None or x.kind.held != "column" or x.kind.mode != "text" or not (x.kind.complete or may_have_gaps):
        return None
    return py.Attribute(x, "str")


def _pattern(value: py.Expr | None) -> tuple[str, bool] | None:
    """Return a pattern that pandas reads as ICU does, and whether it is more than its very characters."""
    match value and arguments_of(value, "fixed"), value:
        case (py.Literal(str(text)),), _ if text:
            return text, False
        case _, py.Literal(str(text)) if is_portable(text):
            return text, bool(re.search(r"[][^*+?|\\]", text))
    return None


def _column_kind(call: py.Call) -> Kind:
    return replace(call.kind, held="column")


@idiom("str_detect", "str_starts", "str_ends")
def contained(call: py.Call, use: Use) -> py.Expr | None:
    x, sought, negate = given(call, "string", "pattern", "negate") or (None, None, None)
    strings, pattern = _str_accessor(x, Use.NA_IS_FALSE in use and negate is None), _pattern(sought)
    if not (x and strings and pattern) or switch(negate) is None:
        return None
    options: list[py.Expr] = [] if x.kind.complete else [py.Keyword("na", py.Literal(False))]
    if name_of(call) == "str_detect":
        if not pattern[1] and re.escape(pattern[0]) != pattern[0]:
            options.append(py.Keyword("regex", py.Literal(False)))
        found = py.method(strings, "contains", pattern[0], *options)
    elif pattern[1]:
        return None
    else:
        found = py.method(strings, f"{name_of(call).removeprefix('str_')}with", pattern[0], *options)
    kind = replace(x.kind.shape("logical", True), held="column")
    return py.Prefix("~", found, kind=kind) if switch(negate) else found.of(kind)


@idiom("str_replace", "str_replace_all", "str_remove", "str_remove_all")
def replaced(call: py.Call, use: Use) -> py.Expr | None:
    x, sought, new = given(call, "string", "pattern", "replacement") or (None, None, None)
    new = py.string("") if "remove" in name_of(call) else new
    strings, pattern = _str_accessor(x), _pattern(sought)
    if not (x and strings and pattern and isinstance(new, py.Literal) and isinstance(new.value, str)):
        return None
    if "\\" in new.value:
        return None
    options: list[py.Expr] = [] if name_of(call).endswith("_all") else [py.Keyword("n", py.Literal(1))]
    if pattern[1]:
        options.append(py.Keyword("regex", py.Literal(True)))
    return py.method(strings, "replace", pattern[0], new, *options, kind=replace(_column_kind(call), complete=True))


@idiom("str_length")
def lengths(call: py.Call, use: Use) -> py.Expr | None:
    strings = _str_accessor((given(call, "string") or [None])[0])
    return strings and py.method(strings, "len", kind=_column_kind(call))


@idiom("str_sub")
def sliced(call: py.Call, use: Use) -> py.Expr | None:
    x, first, last = given(call, "string", "start", "end") or (None, None, None)
    start, end = py.whole_number(first) if first else 1, py.whole_number(last) if last else -1
    if not (strings := _str_accessor(x)) or start is None or end is None:
        return None
    # R counts from 1, and includes the end.
    begin, stop = start - 1 if start > 0 else start, end + 1 if end < 0 else end
    ends = begin or None, None if end == -1 else stop
    span = py.Slice(*(None if one is None else py.Literal(one) for one in ends))
    return py.Subscript(strings, span, kind=_column_kind(call), is_fresh=True)


@idiom("str_c")
def concatenated(call: py.Call, use: Use) -> py.Expr | None:
    """Write `str_c` of one column and some words as their sum."""
    columns = [value for value in call.positional if not isinstance(getattr(value, "value", None), str)]
    if call.keywords or len(call.positional) < 2 or len(columns) != 1 or not _str_accessor(columns[0]):
        return None
    total = call.positional[0]
    for value in call.positional[1:]:
        total = py.operation(total, "+", value, replace(columns[0].kind.shape("text", True), held="column"))
    return total
