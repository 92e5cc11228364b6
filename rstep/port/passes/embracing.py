"""Functions that take a column as `{{ column }}`, as functions that take its name."""

from collections.abc import Sequence
from dataclasses import replace

from rstep.language.script_syntax import Assignment, Braces, Function
from rstep.language.syntax import Argument, Call, Index, Name, Node, Unary, walk
from rstep.port import analysis
from rstep.port.errors import Untranslatable
from rstep.port.passes.matching import DOTS, matched, signature_of

_CHOOSING = ("select", "pull", "relocate", "pivot_longer", "pivot_wider")  # Their arguments choose columns.
_READING = ("aes", "filter", "arrange", "group_by", "count")  # Theirs are expressions on the rows.
_NAMING = ("mutate", "summarise", "summarize", "transmute")  # Theirs too, but one without a name would give it.


def with_column_names(nodes: Sequence[Node]) -> list[Node]:
    """Return the statements with each such function rewritten, if all its calls give it the bare name of a column."""
    found = list(nodes)
    for place in range(len(found)):
        match found[place]:
            case Assignment(Name(name), Function() as function) if any(map(embraced, walk(function))):
                try:
                    found = _rewritten(found, place, name, function)
                except Untranslatable:
                    continue  # Lowering leaves out what rests on it.
    return found


def embraced(node: Node | None) -> str | None:
    """Return the x of `{{ x }}`."""
    inner = node.statements[0].node if isinstance(node, Braces) and len(node.statements) == 1 else None
    name = inner.statements[0].node if isinstance(inner, Braces) and len(inner.statements) == 1 else None
    return name.name if isinstance(name, Name) else None


def _rewritten(nodes: list[Node], place: int, name: str, function: Function) -> list[Node]:
    columns = {column for part in walk(function.body) if (column := embraced(part))}
    parts = [part for node in nodes for part in walk(node)]
    mentions = [part for part in walk(function) if isinstance(part, Name) and part.name in columns]
    if (
        parts.count(Name(name)) > 1
        or not columns <= {one.name for one in function.parameters if one.value is None}
        or len(mentions) > sum(bool(embraced(part)) for part in walk(function.body))
    ):
        raise Untranslatable("the function or its column is also used in another way")
    variables = set[str]().union(*map(analysis.assigned, nodes))
    variables = variables.union(*(analysis.all_variables(node) for node in nodes if name in analysis.called(node)))

    def calls_changed(node: Node) -> Node:
        node = analysis.mapped(node, calls_changed)
        if not (isinstance(node, Call) and node.function == name and node.package is None):
            return node
        arguments = list(node.arguments)
        for match in matched(name, signature_of(function), node.arguments):
            given = match.argument.value
            if match.argument == DOTS or match.parameter in columns:
                if not isinstance(given, Name) or given.name in (*variables, "..."):
                    raise Untranslatable("it is given what may be no column")
                at = next(at for at, one in enumerate(arguments) if one is match.argument)
                arguments[at] = replace(match.argument, value=analysis.text(given.name))
        return replace(node, arguments=tuple(arguments))

    changed = list(nodes)
    changed[place] = analysis.mapped(nodes[place], _by_name)
    return [calls_changed(node) if name in analysis.called(node) else node for node in changed]


def _by_name(node: Node) -> Node:
    if embraced(node):
        raise Untranslatable("a column is embraced where rstep cannot take its name")
    if not isinstance(node, Call):
        return analysis.mapped(node, _by_name)
    arguments = []
    for place, one in enumerate(node.arguments):
        is_data = place == 0 and node.function != "aes"
        if one.value is None or is_data:
            change = _by_name
        elif node.function in _CHOOSING or one.name == ".by":
            change = _chosen
        elif node.function in _READING or (node.function in _NAMING and one.name):
            change = _read
        else:
            change = _by_name
        arguments.append(replace(one, value=one.value and change(one.value)))
    return replace(node, arguments=tuple(arguments))


def _chosen(node: Node) -> Node:
    if column := embraced(node):
        return analysis.call_of("all_of", Name(column))
    is_choice = isinstance(node, Unary) or (isinstance(node, Call) and node.function == "c")
    return analysis.mapped(node, _chosen) if is_choice else _by_name(node)


def _read(node: Node) -> Node:
    if column := embraced(node):
        return Index(Name(".data"), "[[", (Argument(Name(column)),))
    is_plain = not (isinstance(node, Function) or analysis.is_formula(node) or isinstance(node, analysis.Piped))
    return analysis.mapped(node, _read) if is_plain else _by_name(node)
