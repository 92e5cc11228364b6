"""Statements that change R's session: `data`, `load`, `attach`, `detach`, `rm` and `RNGkind`."""

import re
from collections.abc import Callable
from dataclasses import replace

import rstep
from rstep.language.syntax import Argument, Call, Constant, Name, Node, children, names_in
from rstep.port import analysis
from rstep.port.calls import table_call
from rstep.port.code import Untranslatable
from rstep.port.context import Context
from rstep.port.data_sets import kind_of
from rstep.port.kinds import UNKNOWN, Rows
from rstep.port.scope import Variable
from rstep.port.table import CONSTANTS, TABLE, Entry


def _data(context: Context, node: Call) -> list[str]:
    options = {argument.name: argument.value for argument in node.arguments if argument.name}
    package = getattr(options.pop("package", None), "value", None)
    names = [analysis.root_of(a.value) for a in node.arguments if a.name is None and a.value is not None]
    lines = []
    for name in names:
        loaded = context.data_set(name, package, is_surely_data=True) if name and not options else None
        if name is None or loaded is None:
            raise Untranslatable(f"{name} is no data set that rstep can read")
        context.scope.bind(name, loaded.kind, node, is_fresh=True)
        lines.append(f"{context.names.of(name)} = {loaded.text}")
    return lines


def names_only_a_file(context: Context, node: Node) -> bool:
    """data(state) brings state.x77 and others, which are loaded when they are first used."""
    if not isinstance(node, Call) or node.function != "data" or len(names := analysis.assigned(node)) != 1:
        return False
    name = names.pop()
    return name not in names_in(context.rest_of_script) and context.data_set(name, None, False) is None


def _load(context: Context, node: Call) -> list[str]:
    file = context.expression(node.arguments[0].value) if len(node.arguments) == 1 and node.arguments[0].value else None
    objects = (
        context.data_sets.peek(rstep.load, file.kind.constant) if file and isinstance(file.kind.constant, str) else None
    )
    if file is None or objects is None:
        raise Untranslatable("the file must be at hand, to tell which variables it sets")
    holder = context.names.reserved("saved")
    lines = [f"{holder} = {context.names.rstep('load')}({file.text})"]
    for name in sorted(objects.keys() & names_in(context.script)):
        context.scope.bind(name, kind_of(objects[name]), node)
        lines.append(f"{context.names.of(name)} = {holder}[{name!r}]")
    return lines


def _loose_names(node: Node) -> set[str]:
    """Those that are not in the formula of a call that has its own data."""
    if isinstance(node, Name):
        return {node.name}
    has_data = isinstance(node, Call) and any(argument.name == "data" for argument in node.arguments)
    return set().union(
        *(_loose_names(child) for child in children(node) if not (has_data and analysis.is_formula(child)))
    )


def _attach(context: Context, node: Call) -> list[str]:
    """R copies the columns, and any variable of the script's hides one."""
    if not node.arguments or node.arguments[0].value is None:
        raise Untranslatable("it attaches nothing")
    source, variables = node.arguments[0].value, context.scope.variables
    data, later = context.expression(source), _loose_names(context.rest_of_script)
    if data.kind.has_all_columns:
        wanted = [name for name in data.kind.columns if name in later]
    elif any(variable.attached_from for variable in variables.values()):
        raise Untranslatable("its columns are not known, and may hide those of an earlier attach")
    else:
        wanted = sorted(later - analysis.all_variables(context.script) - {*TABLE, *CONSTANTS, "T", "F", "pi"})
    wanted = [name for name in wanted if name not in variables or variables[name].attached_from]
    rows = Rows()
    for name in wanted:
        kind = replace(data.kind.column(name), rows=rows)
        variables[name] = Variable(kind, (id(node), id(node)), attached_from=analysis.label_of(source))
    columns = ((context.names.of(name), context.base("attached", data, repr(name))) for name in wanted)
    return [f"{name} = {column.text}" for name, column in columns]


def _detach(context: Context, node: Call) -> list[str]:
    variables = context.scope.variables
    sources = [variable.attached_from for variable in variables.values() if variable.attached_from]
    given = node.arguments[0].value if node.arguments else None
    source = (analysis.root_of(given) if given else None) or (sources[-1] if sources else None)
    gone = [name for name, variable in variables.items() if source and variable.attached_from == source]
    for name in gone:  # That of an earlier attach may come back.
        variables[name] = Variable(lost_at=context.line, attached_from="") if len(set(sources)) > 1 else None  # type: ignore[assignment]
    context.scope.variables = {name: variable for name, variable in variables.items() if variable}
    return []


def removed(context: Context, node: Node) -> None:
    if isinstance(node, Call) and node.function in ("rm", "remove"):
        variables = context.scope.variables
        is_all = Argument(Call("ls", ()), "list") in node.arguments
        named = {
            analysis.root_of(a.value) for a in node.arguments if isinstance(a.value, Name | Constant) and not a.name
        }
        context.scope.variables = {n: v for n, v in variables.items() if v.attached_from or not (is_all or n in named)}


def _generator(context: Context, node: Call) -> list[str]:
    """`RNGkind`, and `RNGversion`, which sets the sampler of that version."""
    is_sampler_only = [argument.name for argument in node.arguments] == ["sample.kind"]
    if node.function == "RNGversion":
        given = getattr(node.arguments[0].value, "value", "") if node.arguments else ""
        version = re.fullmatch(r"([2-4])\.(\d+)[.\d]*", str(given))
        if version is None:
            raise Untranslatable("rstep takes only a version from 2 to 4, written out")
        sampler = "Rounding" if (int(version[1]), int(version[2])) < (3, 6) else "Rejection"
        node = Call("RNGkind", (Argument(Constant(sampler, "character"), "sample.kind"),))
    if not node.arguments:
        raise Untranslatable("rstep does not print the kinds of generator")
    if not is_sampler_only:  # R seeds itself again.
        context.draws_lost_at = context.line
    return [table_call(context, node, entry=Entry("RNGkind", False, lambda *_: UNKNOWN)).text]


RULES: dict[str, Callable[[Context, Call], list[str]]] = {
    "data": _data,
    "load": _load,
    "attach": _attach,
    "detach": _detach,
    "RNGkind": _generator,
    "RNGversion": _generator,
}
