"""dplyr's functions other than its verbs, and the calls that mean the same as others."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Name, Node, walk
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.kinds import Kind, Use, frame, scalar
from rstep.port.packages.dplyr.arguments import in_dplyr
from rstep.port.packages.dplyr.verbs import like, package
from rstep.port.passes import infer
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble
from rstep.port.passes.records import Effect
from rstep.port.refusal import Untranslatable


def _as_frame(kinds: Sequence[Kind]) -> Kind:
    return kinds[0] if infer.first(kinds).form == "frame" else frame(is_plain=False)


package.add("if_else recode n_distinct lag lead between coalesce na_if ntile first last group_vars", module="dplyr")
package.add("left_join inner_join full_join bind_rows bind_cols", lambda kinds, _: like(_as_frame(kinds)), "dplyr")
package.add("semi_join anti_join", lambda kinds, _: _as_frame(kinds).with_other_rows(), "dplyr")
package.describe("glimpse", effects=Effect.PRINTS)
package.describe("desc across where everything all_of any_of one_of starts_with ends_with contains matches")


@package.rule("bind_rows bind_cols")
def _bound(call: Invocation) -> py.Expr:
    """R makes a tibble of vectors."""
    kinds, bound = [value.kind for value in call.values()], call.emit()
    is_frame = call.node.function == "bind_cols" and any(kind.form == "frame" for kind in kinds)
    return as_tibble(bound) if infer.first(kinds).is_atomic and not is_frame else bound


@package.rule("n row_number", python=None)
def _counted(call: Invocation) -> py.Expr:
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
            case = Chain((Constant(1.0, "logical"), case), ("~",))
        elif argument.name or not (isinstance(case, Chain) and case.operators == ("~",)):
            raise Untranslatable("each case must be a formula")
        test, value = (
            context.expression(case.operands[0], Use.ANY_NAMES | Use.NA_IS_FALSE),
            context.expression(case.operands[1]),
        )
        pairs.append((test, value))
    tests, values = ([pair[side].kind for pair in pairs] for side in (0, 1))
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
    """Without an NA in the test, and for single values of one type, it is `ifelse`."""
    if len(values := call.values()) != 3 or any(argument.name for argument in call.node.arguments):
        return call.emit()
    test, *cases = (value.kind for value in values)
    kind = _one_of([test], cases)
    if kind.mode and test.mode == "logical" and test.complete and test.unnamed and all(one.is_scalar for one in cases):
        return base("ifelse", *values, kind=test.shape(kind.mode), use=call.use)
    return call.emit(kind=kind)


@package.rewrite("select_if")
def _select_if(node: Call) -> Node | None:
    match node.arguments:
        case (data, Argument(test, None)):
            return Call("select", (data, Argument(call_of("where", test))), "dplyr")
    return None


def _across_if(verb: str) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (data, Argument(test, None), Argument(function, None)) if getattr(function, "function", "") != "list":
                return Call(verb, (data, Argument(call_of("across", call_of("where", test), function))), "dplyr")
        return None

    return rewrite


def _across_at(verb: str) -> Callable[[Call], Node | None]:
    def rewrite(node: Call) -> Node | None:
        match node.arguments:
            case (data, Argument(Call("vars", chosen), None), Argument(function, None)):
                columns: Node | None = Call("c", chosen)
            case (data, Argument(given, None), Argument(function, None)):
                columns = call_of("all_of", given)
            case (data, Argument(function, None)) if node.function.endswith("_all"):
                columns = call_of("everything")
            case _:
                return None
        is_one = getattr(function, "function", None) != "list"  # Several would be named otherwise than by across.
        return Call(verb, (data, Argument(call_of("across", columns, function))), "dplyr") if is_one else None

    return rewrite


@package.rewrite("mutate")
def _mutate(node: Call) -> Node | None:
    """A later `across` starts a call of its own."""
    for place, argument in reversed(list(enumerate(node.arguments))[2:]):
        if argument.name is None and getattr(argument.value, "function", None) == "across":
            if any(Dot() in walk(a.value) for a in node.arguments[place + 1 :] if a.value):
                return None  # It would then stand for the changed frame.
            earlier = replace(node, arguments=node.arguments[:place])
            return replace(node, arguments=(Argument(earlier), *node.arguments[place:]))
    return None


@package.rewrite("group_by count")
def _by_new_columns(node: Call) -> Node | None:
    """`group_by(high = x > 1)` makes the column first, and so does `count`."""
    data, *keys = node.arguments or [Argument(None)]
    new = [key for key in keys if key.name and key.name not in ("sort", "name", "wt") and key.name[0] != "."]
    if not new or data.name:
        return None
    made = Call("mutate", (data, *new), node.package)
    return replace(node, arguments=(Argument(made), *(Argument(Name(str(k.name))) if k in new else k for k in keys)))


@package.rewrite("min_rank")
def _min_rank(node: Call) -> Node | None:
    options = (
        Argument(Constant("min", "character"), "ties.method"),
        Argument(Constant("keep", "character"), "na.last"),
    )
    return Call("rank", (*node.arguments, *options)) if len(node.arguments) == 1 else None


@package.rewrite("tally")
def _tally(node: Call) -> Node | None:
    return (
        Call("summarise", (*node.arguments, Argument(call_of("n"), "n")), "dplyr") if len(node.arguments) == 1 else None
    )


package.describe("mutate_if", rewrite=_across_if("mutate"))
package.describe("summarise_if summarize_if", rewrite=_across_if("summarise"))
package.describe("mutate_at mutate_all", rewrite=_across_at("mutate"))
package.describe("summarise_at summarize_at summarise_all summarize_all", rewrite=_across_at("summarise"))
