"""The package purrr. Whatever stands for a function is first written as one, with any further arguments inside."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.language.script_syntax import Application, Function
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Unary
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use, frame
from rstep.port.packages.base.functions import for_each
from rstep.port.passes import infer
from rstep.port.passes.idioms.applying import comprehension
from rstep.port.passes.idioms.rules import base, idiom
from rstep.port.passes.lower.context import Value
from rstep.port.passes.lower.invocation import Invocation, lacking
from rstep.port.passes.matching import DOTS
from rstep.port.passes.records import Package

package = Package("purrr")
# The inputs of each family, and how many arguments its function gets. That of pmap gets any number.
_FAMILIES = {"map": ((".x",), 1), "map2": ((".x", ".y"), 2), "imap": ((".x",), 2), "pmap": ((".l",), 0)}
_WALKS = {"walk": "map", "walk2": "map2", "iwalk": "imap", "pwalk": "pmap"}
_GIVES = {
    "": Kind("list"),
    "_dbl": Kind("vector", "double"),
    "_int": Kind("vector", "integer"),
    "_lgl": Kind("vector", "logical"),
    "_chr": Kind("vector", "text"),
    "_dfr": frame(is_plain=False),
    "_dfc": frame(is_plain=False),
}


def _parameter_names(count: int) -> list[str]:
    return [".x", ".y", *(f".x{number}" for number in range(3, count + 1))][:count]


def _function(parameters: Sequence[str], body: Node) -> Function:
    return Function(tuple(Argument(None, name) for name in parameters), analysis.as_braces(body))


def _spelled_out(node: Node, parameters: Sequence[str], has_dot: bool = True) -> Node:
    """Return a formula's body with one name for each argument. A model's formula and a pipe have their own dots."""
    match node:
        case Dot() if has_dot:
            return Name(".x")
        case Name(name) if name[:2] == ".." and name[2:].isdecimal() and 0 < int(name[2:]) <= len(parameters):
            return Name(parameters[int(name[2:]) - 1])
        case Name("..."):
            raise Untranslatable("rstep takes no ... in a formula that stands for a function")
        case Unary("~"):
            return node
        case analysis.Piped(arguments=(first, *rest)) if first.value:
            others = analysis.mapped(replace(node, arguments=tuple(rest)), lambda x: _spelled_out(x, parameters, False))
            piped = replace(first, value=_spelled_out(first.value, parameters, has_dot))
            return replace(node, arguments=(piped, *getattr(others, "arguments", ())))
    has_dot = has_dot and not analysis.is_formula(node)
    return analysis.mapped(node, lambda child: _spelled_out(child, parameters, has_dot))


def _plucked(whole: Node, keys: Sequence[float | str]) -> Node:
    for key in keys:
        whole = Index(whole, "[[", (Argument(analysis.text(key) if isinstance(key, str) else Constant(key)),))
    return whole


def _keys(node: Node | None) -> list[float | str] | None:
    if isinstance(node, Call) and node.function == "list":
        node = replace(node, function="c")
    keys = analysis.constants_in(node)
    return keys if keys and all(isinstance(key, str) or key > 0 for key in keys) else None


def _called(function: Node, arguments: Sequence[Argument]) -> Node:
    name = getattr(function, "name", None)
    if name is None:
        return Application(function, tuple(arguments))
    if name in ("+", "-", "*", "/") and len(values := [one.value for one in arguments if one.value]) == 2:
        return Chain(tuple(values), (name,))
    if name in ("[", "[[") and arguments[0].value:
        return Index(arguments[0].value, name, tuple(arguments[1:]))
    return Call(name, tuple(arguments), getattr(function, "package", None))


def _as_function(call: Invocation, given: Node, count: int, more: Sequence[Argument]) -> Node:
    """Return a function of `count` arguments."""
    call.refuse_effects([argument.value for argument in more])  # They would be evaluated for each element.
    if option := next((one.name for one in more if one.name and one.name.startswith(".")), None):
        raise Untranslatable(f"rstep's {call.node.function} has no argument {option}")
    own = _parameter_names(count)
    if (keys := _keys(given)) and count == 1 and not more:
        return _function(own, _plucked(Name(".x"), keys))
    if isinstance(given, Unary) and given.operator == "~":
        if more or not count:
            raise Untranslatable("rstep needs to know the arguments of a formula that stands for a function")
        return _function(own, _spelled_out(given.operand, own))
    name = getattr(given, "name", None)
    record = call.context.record_of(Call(name, (), getattr(given, "package", None))) if name else None
    if not (more or (count and record and (record.python is None or name == "print"))):
        return given
    if not count or DOTS in more or any(set(own) & analysis.names_in(one.value) for one in more if one.value):
        raise Untranslatable(f"rstep's {call.node.function} cannot pass these further arguments on")
    return _function(own, _called(given, [*(Argument(Name(one)) for one in own), *more]))


def _parts(
    call: Invocation, leading: Sequence[str], options: Sequence[str] = ()
) -> tuple[dict[str, Node], list[Argument]]:
    """Return the arguments by parameter, and those for the function."""
    matches = call.matches(Signature(tuple(leading), (*options, ".progress"), True, True, tuple(leading)))
    given = {match.parameter: match.argument.value for match in matches if match.parameter and match.argument.value}
    return given, [match.argument for match in matches if not match.parameter]


def _mapping(call: Invocation, family: str) -> tuple[list[Node], Node | None]:
    """Return the inputs and the function, and the name of any column for the source of each row."""
    inputs, count = _FAMILIES[family]
    given, more = _parts(call, (*inputs, ".f"), (".id",) if call.node.function.endswith(("_df", "_dfr")) else ())
    values = [given[name] for name in inputs]
    if family == "pmap" and (more or isinstance(given[".f"], Unary)):
        # Such a function takes the inputs by their places, or under their names.
        columns = _columns_of(call, values[0])
        if columns and not (more and any(columns)):
            values = [call_of("unname", call_of("as.list", values[0])) if any(columns) else values[0]]
            count = len(columns)
    return [*values, _as_function(call, given[".f"], count, more)], given.get(".id")


def _columns_of(call: Invocation, inputs: Node) -> list[str | None] | None:
    if isinstance(inputs, Call) and inputs.function == "list":
        return [argument.name for argument in inputs.arguments]
    kind = call.value(inputs).kind if isinstance(inputs, Name) else UNKNOWN
    return list(kind.columns) if kind.has_all_columns else None


def _mapped(call: Invocation) -> py.Expr:
    family = call.node.function.partition("_")[0]
    values, source = _mapping(call, family)
    if call.node.function == "map":
        return call.context.call(Call("lapply", tuple(map(Argument, values)), "base"), call.use)
    call = call.with_arguments([*map(Argument, values), *([Argument(source, "id")] if source else [])])
    return (for_each(call) if family == "map" else call).emit()


for _family in _FAMILIES:
    for _ending, _kind in _GIVES.items():
        package.describe(
            _family + _ending, rule=_mapped, gives=infer.always(_kind), takes_results=True, takes_function=True
        )
    package.records[f"{_family}_df"] = package.records[f"{_family}_dfr"]
package.describe("list_rbind", gives=infer.always(frame(is_plain=False)))


@idiom("map_dbl")
def numbers(call: py.Call, use: Use) -> py.Expr | None:
    """Write `map_dbl` as `sapply`'s comprehension, if its function gives doubles.

    Where `sapply` is a comprehension of doubles, so is this.
    """
    returned = call.arguments[-1].kind.returns
    is_double = returned is not None and returned.mode == "double"
    return comprehension(replace(call, function=py.Imported("R", "sapply")), use) if is_double else None


@package.statement(" ".join(_WALKS), is_visible=False, nests=True, takes_function=True)
def _walk(call: Invocation) -> list[py.Stmt]:
    same = replace(call.node, function=_WALKS[call.node.function], package="purrr")
    return call.context.statement(same, Value.DROPPED)


@package.rule(" ".join(_WALKS))
def _walk_within(call: Invocation) -> py.Expr:
    raise Untranslatable(f"rstep's {call.node.function} must be a statement of its own")


@package.rule("keep discard", takes_function=True)
def _kept(call: Invocation) -> py.Expr:
    given, more = _parts(call, (".x", ".p"))
    test = _as_function(call, given[".p"], 1, more)
    if call.node.function == "discard" and isinstance(test, Function):
        test = replace(test, body=analysis.as_braces(analysis.with_last(test.body, lambda last: Unary("!", last))))
        if "return" in analysis.called(test):
            raise Untranslatable("rstep's discard takes no function that calls return")
    elif call.node.function == "discard":
        test = _function([".x"], Unary("!", _called(test, [Argument(Name(".x"))])))
    return call.context.call(Call("Filter", (Argument(test), Argument(given[".x"])), "base"), call.use)


@package.rewrite("compact")
def _without_empty(node: Call) -> Node | None:
    is_filled = Argument(Unary("~", Chain((call_of("length", Name(".x")), Constant(0.0)), (">",))))
    return Call("keep", (*node.arguments, is_filled), "purrr") if len(node.arguments) == 1 else None


@package.rule("reduce", takes_function=True)
def _reduced(call: Invocation) -> py.Expr:
    given, more = _parts(call, (".x", ".f"), (".init", ".dir"))
    arguments = [Argument(_as_function(call, given[".f"], 2, more)), Argument(given[".x"])]
    if ".init" in given:
        arguments.append(Argument(given[".init"], "init"))
    if (direction := given.get(".dir")) == analysis.text("backward"):
        arguments.append(Argument(analysis.TRUE, "right"))
    elif direction not in (None, analysis.text("forward")):
        raise Untranslatable('.dir must be "forward" or "backward"')
    return call.context.call(Call("Reduce", tuple(arguments), "base"), call.use)


@package.rule("set_names", python=None)
def _named(call: Invocation) -> py.Expr:
    """Lower `set_names`. Without names, the values name themselves."""
    given = {m.parameter: m.argument.value for m in call.matches(Signature(("x", "nm"), required=("x",)))}
    values = [call.value(node) for node in (given["x"], given.get("nm", given["x"])) if node]
    if values[1].kind.form == "function" or (values[0].effects and "nm" not in given):
        raise Untranslatable("rstep's set_names takes the names themselves")
    return base("set_names", *values)


@package.rule("pluck")
def _pluck(call: Invocation) -> py.Expr:
    whole, *rest = call.node.arguments or [Argument(None)]
    if not whole.value or not (keys := _keys(Call("c", tuple(rest)))):
        raise lacking(call.node)
    return call.context.expression(_plucked(whole.value, keys), call.use)
