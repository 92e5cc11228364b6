"""dplyr's functions other than its verbs, and the calls that mean the same as others."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Name, Node, Parentheses, walk
from rstep.matching import Signature
from rstep.port import python as py
from rstep.port.analysis import TRUE, call_of, is_switched_off, root_of, text
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, Use, frame, scalar
from rstep.port.packages.dplyr.arguments import as_one, column_choices, function_of_column, in_dplyr, unnamed
from rstep.port.packages.dplyr.verbs import like, package
from rstep.port.passes import infer
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.idioms.tables import texts
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble
from rstep.port.passes.matching import matched
from rstep.port.passes.records import Effect

_ADDING_JOINS = "left_join right_join inner_join full_join"


def _as_frame(kinds: Sequence[Kind]) -> Kind:
    return kinds[0] if infer.first(kinds).form == "frame" else frame(is_plain=False)


package.add("if_else recode n_distinct lag lead between coalesce na_if ntile first last nth group_vars", module="dplyr")
package.add(f"{_ADDING_JOINS} bind_rows bind_cols", lambda kinds, _: like(_as_frame(kinds)), "dplyr")
package.add("semi_join anti_join", lambda kinds, _: _as_frame(kinds).with_other_rows(), "dplyr")
package.describe("glimpse", effects=Effect.PRINTS)
package.describe("desc across where everything all_of any_of one_of starts_with ends_with contains matches")
package.describe("last_col vars funs c_across")


@package.rule("bind_rows bind_cols")
def _bound(call: Invocation) -> py.Expr:
    """Lower `bind_rows` or `bind_cols`. R makes a tibble of vectors."""
    kinds, bound = [value.kind for value in call.values()], call.emit()
    is_frame = call.node.function == "bind_cols" and any(kind.form == "frame" for kind in kinds)
    return as_tibble(bound) if infer.first(kinds).is_atomic and not is_frame else bound


@package.rule("min_rank dense_rank percent_rank cume_dist", python=None)
def _ranked(call: Invocation) -> py.Expr:
    match unnamed(call.node.arguments):
        case [Call("desc", (Argument(node),))] if node:
            values = in_dplyr("desc", call.value(node))
        case [node]:
            values = call.value(node)
        case _:
            raise Untranslatable(f"rstep's {call.node.function} takes one vector")
    return in_dplyr(call.node.function, values, kind=Kind("vector", unnamed=True))


@package.rule("n row_number", python=None)
def _counted(call: Invocation) -> py.Expr:
    if call.node.function == "row_number" and call.node.arguments:
        return _ranked(call)
    if not call.context.masks or call.node.arguments:
        raise Untranslatable(f"rstep has {call.node.function} only within a verb, and without arguments")
    # Python's len would be taken for a double.
    count = py.call(py.Imported("R", "nrow"), call.context.masks[-1].frame, kind=scalar("integer", True))
    return count if call.node.function == "n" else base("seq_len", count, kind=Kind("vector", "integer", True, True))


@package.rule("case_when", python=None)
def _case_when(call: Invocation) -> py.Expr:
    context, node = call.context, call.node
    pairs = []
    for argument in node.arguments:
        case = argument.value
        if argument.name == ".default" and case is not None:
            case = Chain((TRUE, case), ("~",))
        elif argument.name or not (isinstance(case, Chain) and case.operators == ("~",)):
            raise Untranslatable("each case must be a formula")
        test = context.expression(case.operands[0], Use.ANY_NAMES | Use.NA_IS_FALSE)
        pairs.append((test, context.expression(case.operands[1])))
    tests, values = [test.kind for test, _ in pairs], [value.kind for _, value in pairs]
    return in_dplyr("case_when", *pairs, kind=_one_of(tests, values))


def _one_of(tests: Sequence[Kind], values: Sequence[Kind]) -> Kind:
    """Return the kind of values that are chosen by tests. All have one length, or else a single value."""
    rows = {kind.rows for kind in (*tests, *values) if not kind.is_scalar}
    modes = {kind.mode for kind in values}
    is_plain = all(kind.form in ("scalar", "vector") for kind in (*tests, *values))
    mode = modes.pop() if len(modes) == 1 and modes <= {"double", "text"} else None
    return Kind("vector", mode, rows=rows.pop() if is_plain and len(rows) == 1 else None)


@package.rule("if_else")
def _if_else(call: Invocation) -> py.Expr:
    """Lower `if_else`, as `ifelse` if its test has no NA and its values are single and of one type."""
    if len(values := call.values()) != 3 or any(argument.name for argument in call.node.arguments):
        return call.emit()
    test, *cases = (value.kind for value in values)
    kind = _one_of([test], cases)
    if kind.mode and test.mode == "logical" and test.complete and test.unnamed and all(one.is_scalar for one in cases):
        return base("ifelse", *values, kind=test.shape(kind.mode), use=call.use)
    return call.emit(kind=kind)


@package.rewrite("mutate")
def _mutate(node: Call) -> Node | None:
    """Split `mutate` so that a later `across` starts a call of its own."""
    for place, argument in reversed(list(enumerate(node.arguments))[2:]):
        if argument.name is None and getattr(argument.value, "function", None) == "across":
            if any(Dot() in walk(a.value) for a in node.arguments[place + 1 :] if a.value):
                return None  # It would then stand for the changed frame.
            if any(one.name in (".before", ".after") for one in node.arguments):
                return None
            by, own = [one for one in node.arguments if one.name == ".by"], node.arguments
            earlier, later = ([one for one in part if one not in by] + by for part in (own[:place], own[place:]))
            if len(earlier) > len(by) + 1:
                return replace(node, arguments=(Argument(replace(node, arguments=tuple(earlier))), *later))
    return None


@package.rewrite("group_by count")
def _by_new_columns(node: Call) -> Node | None:
    """Rewrite such as `group_by(high = x > 1)` or `count(high = x > 1)` so that `mutate` makes the column first."""
    data, *keys = node.arguments or [Argument(None)]
    new = [key for key in keys if key.name and key.name not in ("sort", "name", "wt") and key.name[0] != "."]
    if not new or data.name:
        return None
    made = Call("mutate", (data, *new), node.package)
    return replace(node, arguments=(Argument(made), *(Argument(Name(str(k.name))) if k in new else k for k in keys)))


@package.rewrite("tally")
def _tally(node: Call) -> Node | None:
    signature = Signature(("x", "wt", "sort", "name"), required=("x",))
    given = {match.parameter: match.argument.value for match in matched("tally", signature, node.arguments)}
    name, order = getattr(given.get("name", Constant("n")), "value", None), given.get("sort")
    skipping = Argument(TRUE, "na.rm")
    total = Call("sum", (Argument(given["wt"]), skipping)) if "wt" in given else call_of("n")
    if not isinstance(name, str) or not (order in (None, TRUE, Name("T")) or is_switched_off(node, "sort")):
        return None
    counts = Call("summarise", (Argument(given["x"]), Argument(total, name)), "dplyr")
    falling = Argument(call_of("desc", Name(name)))
    return Call("arrange", (Argument(counts), falling), "dplyr") if order in (TRUE, Name("T")) else counts


@package.rewrite("join_by")
def _join_by(node: Call) -> Node | None:
    keys = []
    for argument in node.arguments:
        sides = argument.value.operands if _is_equation(argument.value) else (argument.value,)  # type: ignore[union-attr]
        names = [root_of(side) for side in sides if isinstance(side, Name | Constant)]
        if argument.name or len(names) < len(sides) or None in names:
            raise Untranslatable("rstep's join_by takes only names, and == between two")
        keys.append(Argument(text(str(names[-1])), names[0] if names[0] != names[-1] else None))
    return Call("c", tuple(keys))


def _is_equation(node: Node | None) -> bool:
    return isinstance(node, Chain) and node.operators == ("==",)


@package.rewrite(_ADDING_JOINS)
def _without_warnings(node: Call) -> Node | None:
    """Drop the arguments of a join that only say that the script expects several partners."""
    idle = Argument(text("many-to-many"), "relationship"), Argument(text("all"), "multiple")
    kept = tuple(one for one in node.arguments if one not in idle)
    return None if kept == node.arguments else replace(node, arguments=kept)


@package.rewrite("bind_rows")
def _with_sources(node: Call) -> Node | None:
    if not (option := [Argument(one.value, "id") for one in node.arguments if one.name == ".id"]):
        return None
    frames = tuple(one for one in node.arguments if one.name != ".id")
    frames = (Argument(Call("list", frames)),) if any(one.name for one in frames) else frames
    return replace(node, arguments=(*frames, *option))


@package.rewrite("case_match")
def _case_match(node: Call) -> Node | None:
    if not node.arguments or not isinstance(x := node.arguments[0].value, Name):
        return None
    cases = []
    for argument in node.arguments[1:]:
        match argument:
            case Argument(Chain((old, new), ("~",)), None):
                argument = Argument(Chain((Chain((x, Parentheses(old)), ("%in%",)), new), ("~",)))
        cases.append(argument)
    return Call("case_when", tuple(cases), "dplyr")


@package.rule("pick across if_any if_all", python=None)
def _of_columns(call: Invocation) -> py.Expr:
    """Lower a function that reads the chosen columns of the rows in hand, other than the grouping ones."""
    context, name, nodes = call.context, call.node.function, unnamed(call.node.arguments)
    count = {"pick": len(nodes), "across": 1}.get(name, 2)
    if not context.masks or not nodes or len(nodes) != count:
        raise Untranslatable(f"rstep has no {name} in this place, or with these arguments")
    rows = context.masks[-1].frame
    choices = column_choices(context, rows.kind, nodes if name == "pick" else nodes[:1])
    if rows.kind.groups is None and texts(choices) is None:
        raise Untranslatable(f"{name} leaves out the grouping columns, and those of this frame are not known")
    if rows.kind.groups:
        choices.append(in_dplyr("without", *rows.kind.groups))
    if name in ("pick", "across"):
        return as_tibble(py.call(py.Imported("dplyr", "select"), rows, *choices, kind=frame(is_plain=False)))
    return in_dplyr(name, rows, as_one(choices), function_of_column(context, nodes[1]), kind=Kind("vector", "logical"))
