"""The note of the rows that `na.omit` dropped. R keeps it on the frame, and a port in a variable, if `str` shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from rstep.language.script_syntax import Assignment
from rstep.language.syntax import Argument, Call, Index, Name, Node
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation

_CONVERT = ("as.data.frame", "as_tibble")
# The functions whose value has the note of their first argument, and those whose value has none
_KEEP = (
    *_CONVERT, "head", "within", "unique", "droplevels", "mutate", "mutate_at", "mutate_if", "mutate_all", "transmute",
    "filter", "select", "arrange", "rename", "relocate", "distinct", "slice", "left_join", "drop_na",
)  # fmt: skip
_DROP = ("data.frame", "transform", "cbind", "merge", "summarise", "summarize", "pivot_longer")


class _Step(NamedTuple):
    place: int
    node: Node


def _history(context: Context, node: Node | None, place: int) -> Iterator[_Step]:
    """Yield the calls and subscripts by which the top-level statements made this value, the latest first."""
    while node is not None:
        match node := analysis.bare(node):
            case Name(name) if name not in context.outline.changed_by_functions:
                node, place = _last_value(context, name, place)
            case Index(target, "["):
                yield _Step(place, node)
                node = target
            case Call(name, (Argument(first, None | "object" | "x" | ".data"), *_)) if not context.is_own(name):
                yield _Step(place, node)
                node = first
            case _:
                return


def _last_value(context: Context, name: str, before: int) -> tuple[Node | None, int]:
    """Return what was last assigned to a variable and where, or None if a loop or a branch may have set it.

    Replacing a part of a frame keeps its note, and so does not count.
    """
    for place in reversed(range(before)):
        node = context.outline.nodes[place]
        if name not in analysis.assigned(node):
            continue
        for part in analysis.outside_functions(node):
            if isinstance(part, Assignment) and part.target == Name(name):
                return part.value if part is node else None, place
    return None, 0


def _function(step: _Step) -> str:
    return getattr(step.node, "function", "[")


def _holder(context: Context, step: _Step) -> str:
    return context.new_variable("omitted", step.node)


def _note(context: Context, node: Node | None, kind: Kind) -> py.Expr | None:
    """Return the variable that has this frame's note, or None if it has none."""
    for step in _history(context, node, context.place):
        name = _function(step)
        if name == "na.omit" and context.scope.find(holder := _holder(context, step)):
            return context.expression(Name(holder))
        if name in _DROP:
            return None
        if name in _CONVERT:
            kind = Kind(notes_omitted=kind.notes_omitted)
        if name == "subset" or (isinstance(step.node, Index) and _takes_columns(step.node)):
            if kind.is_plain:
                return None
            if name == "subset" or not kind.is_tibble:
                break
        elif name not in (*_KEEP, "["):
            break
    if kind.notes_omitted:
        raise Untranslatable("R also lists the rows that na.omit dropped, which rstep cannot follow to here")
    return None


def _takes_columns(node: Index) -> bool:
    return len(node.arguments) == 1 or node.arguments[1].value is not None


def _shown_step(call: Invocation) -> _Step | None:
    """Return this call of `na.omit` as a step, if a `str` is given a frame that comes from it."""
    context = call.context
    for place in context.outline.uses.get("str", []):
        if place >= context.place and getattr(shown := context.outline.nodes[place], "function", "") == "str":
            for step in _history(context, shown, place):
                if step == _Step(context.place, call.node):
                    return step
    return None


def complete_rows(call: Invocation, data: Node) -> py.Expr:
    """Lower `na.omit`, after a statement that notes what it drops if that will be shown."""
    context, value = call.context, call.value(data)
    may_have_gaps = call.record.gives([value.kind], {}).notes_omitted or value.kind.form is None
    if not may_have_gaps or context.pending_effects or (step := _shown_step(call)) is None:
        return call.emit()
    try:
        earlier = _note(context, data, value.kind)
    except Untranslatable:  # That costs only the `str`.
        return call.emit()
    call.known[id(data)] = data, (value := context.named(value, "frame"))
    holder = _holder(context, step)
    context.before([py.Assign(context.name_of(holder), base("omitted_rows", value, *filter(None, [earlier])))])
    context.scope.bind(holder, UNKNOWN, step.node)
    return call.emit()


def with_note(call: Invocation) -> Invocation:
    """Return the call of `str` with the note of its frame."""
    context, shown, kind = call.context, call.argument("object"), call.first_kind
    is_top_level = context.outline.nodes[context.place] == call.node
    if note := _note(context, shown if is_top_level else None, kind):
        given = Name("")
        call.known[id(given)] = given, note
        return call.adding(na_action=given)
    return call
