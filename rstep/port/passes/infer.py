"""The kind of a function's result, from the kinds of its arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from rstep.base import registry
from rstep.port.kinds import UNKNOWN, Form, Kind, Mode, frame, scalar
from rstep.port.results import ARRAY, NUMBER, NUMBERS, result
from rstep.port.sizes import Rows

Gives = Callable[[Sequence[Kind], Mapping[str, Kind]], Kind]  # It has the arguments' kinds in order, and by name.


def always(kind: Kind) -> Gives:
    return lambda *_: replace(kind, rows=Rows(of_frame=True)) if kind.form == "frame" else kind


def first(kinds: Sequence[Kind]) -> Kind:
    return kinds[0] if kinds else UNKNOWN


def _elementwise(mode: Mode | None, complete: bool = False) -> Gives:
    def gives(kinds: Sequence[Kind], _: object) -> Kind:
        if all(other.is_scalar for other in kinds[1:]):
            return first(kinds).shape(mode, complete)
        return Kind("array" if all(kind.is_atomic for kind in kinds) else None, mode)

    return gives


def _converted(mode: Mode, keeps_names: bool = False) -> Gives:
    def gives(kinds: Sequence[Kind], _: object) -> Kind:
        x = first(kinds)
        form: Form = "scalar" if x.is_scalar and mode != "factor" else "vector"
        return Kind(form, mode, False, x.unnamed or not keeps_names, x.rows if x.form == "vector" else None)

    return gives


def _some_of(kinds: Sequence[Kind], _: object) -> Kind:
    """Return the kind of some of the first argument's values or rows."""
    x = first(kinds)
    if x.form == "frame":
        return x.with_other_rows()
    return Kind("array" if x.form == "array" else "vector", x.mode, unnamed=x.unnamed) if x.is_atomic else UNKNOWN


def complete_rows(kinds: Sequence[Kind], named: object) -> Kind:
    """Return the kind of what `na.omit` gives."""
    found = _some_of(kinds, named)
    if found.form == "frame" and not (found.has_all_columns and all(kind.complete for kind in found.columns.values())):
        found = replace(found, notes_omitted=True)
    return replace(found, columns={name: replace(kind, complete=True) for name, kind in found.columns.items()})


def _extreme(kinds: Sequence[Kind], _: object) -> Kind:
    return scalar("number" if all(kind.mode not in ("text", "factor") for kind in kinds) else None)


def _of_one_or_many(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    """Return a number's kind for one or two vectors, and otherwise a matrix's."""
    return NUMBER if all(named[name].form == "vector" for name in ("x", "y") if name in named) else ARRAY


def _yes_or_no(kinds: Sequence[Kind], named: Mapping[str, Kind]) -> Kind:
    yes, no = named.get("yes", UNKNOWN), named.get("no", UNKNOWN)
    mode = yes.mode if yes.mode == no.mode and yes.mode in ("double", "text") else None
    test = named.get("test", UNKNOWN)
    return test.shape(mode if test.complete else None)  # Where every test is NA, so is the type.


TEXT = Kind("vector", "text", unnamed=True)
OPAQUE = Kind("result", is_opaque=True)
TESTS = replace(OPAQUE, is_anova=True)
# The kind that each word of rstep.base's records stands for
_WORDS: dict[registry.Gives, Gives | Kind] = {
    "unknown": UNKNOWN,
    "number": NUMBER,
    "extreme": _extreme,
    "number or matrix": _of_one_or_many,
    "count": scalar("integer", True),
    "truth or NA": scalar("logical"),
    "truth": scalar("logical", True),
    "double for each": _elementwise("double"),
    "number for each": _elementwise("number"),
    "truth for each": _elementwise("logical", complete=True),
    "text for each": _elementwise("text"),
    "as doubles": _converted("double"),
    "as integers": _converted("integer"),
    "as text": _converted("text"),
    "as logicals": _converted("logical"),
    "as factor": _converted("factor", keeps_names=True),
    "yes or no": _yes_or_no,
    "positions": Kind("array", "integer", complete=True),
    "position": Kind("result", "integer"),
    "unnamed integers": Kind("vector", "integer", unnamed=True),
    "numbers": NUMBERS,
    "numeric array": ARRAY,
    "array": Kind("array"),
    "basis": replace(ARRAY, has_attributes=True),
    "logical matrix": Kind("array", "logical", complete=True),
    "vector": Kind("vector"),
    "unnamed text without NA": replace(TEXT, complete=True),
    "scored factor": Kind("vector", "factor", has_attributes=True),
    "text": Kind("vector", "text"),
    "string": scalar("text", True),
    "unnamed text": TEXT,
    "logicals": Kind("vector", "logical"),
    "factor": Kind("vector", "factor"),
    "some of the first": _some_of,
    "frame": frame(),
    "list": Kind("list"),
    "test": result("htest"),
}


def of_word(word: registry.Gives) -> Gives:
    """Return the rule for the kind that a word of rstep.base's records stands for."""
    meaning = _WORDS[word]
    return meaning if callable(meaning) else always(meaning)
