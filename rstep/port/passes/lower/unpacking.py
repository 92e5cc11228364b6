"""A loop over the cells of a frame, as one over its columns' arrays. pandas is far slower at single cells."""

from collections.abc import Iterator

from rstep.language.script_syntax import Assignment, For, Function
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, children, walk
from rstep.port import analysis
from rstep.port.kinds import Kind
from rstep.port.passes.lower.context import Context
from rstep.port.python.names import spelled

Column = tuple[str, str]  # A frame's name, and the column's


def _column_of(node: Node) -> Column | None:
    """Return the column, if the node is such as d$x[i]."""
    match node:
        case Index(Index(Name(frame), "$", (Argument(Constant(str(name))),)), "[", (Argument(Name()),)):
            return frame, name
    return None


def _loose_names(node: Node) -> Iterator[str]:
    """Yield the variables that are used other than by such a cell."""
    if isinstance(node, Name):
        yield node.name
    for part in children(node)[1:] if _column_of(node) else children(node):
        yield from _loose_names(part)


def _is_closed(context: Context, loop: For) -> bool:
    """Return whether nothing but the loop's own text can look at a variable before the loop has ended."""
    for part in walk(loop.body):
        if isinstance(part, Function) or (isinstance(part, Assignment) and part.is_global):
            return False
        if isinstance(part, Call) and not ((record := context.record_of(part)) and record.python and record.in_base):
            return False
        if isinstance(part, Name) and context.own_function(part.name):
            return False
    return not context.may_be_caught and not context.outline.dotted.keys() & set(analysis.called(loop.body))


def _is_array(data: Kind, name: str) -> bool:
    return data.form == "frame" and data.column(name).is_numeric and data.column(name).complete


def unpacked(context: Context, loop: For) -> list[Node] | None:
    """Return statements that take the columns out, run the loop on them, and put back those that it changes."""
    columns = list(dict.fromkeys(filter(None, map(_column_of, walk(loop.body)))))
    loose, counters = set(_loose_names(loop.body)), {one.variable for one in walk(loop) if isinstance(one, For)}
    kinds = {frame: (one.kind if (one := context.scope.variables.get(frame)) else Kind()) for frame, _ in columns}
    changed = {_column_of(part.target) for part in walk(loop.body) if isinstance(part, Assignment)}
    unfit = {frame for frame, name in columns if not _is_array(kinds[frame], name)} | loose | counters
    frames = {column[0] for column in changed if column} - unfit
    if not frames or context.loops or not _is_closed(context, loop):
        return None
    new = context.names.new
    own = {(frame, name): Name(new(spelled(name), spelled(f"{frame}_{name}"))) for frame, name in columns}
    own = {column: name for column, name in own.items() if column[0] in frames}
    if len(set(own.values())) < len(own):
        return None
    context.outline.usage.by_cell.update(name.name for name in own.values())

    def on_arrays(node: Node) -> Node:
        if isinstance(node, Index) and (column := _column_of(node)) in own:
            return Index(own[column], "[", node.arguments)
        return analysis.mapped(node, on_arrays)

    whole = {(frame, name): Index(Name(frame), "$", (Argument(analysis.text(name)),)) for frame, name in own}
    return [
        *(Assignment(name, whole[column]) for column, name in own.items()),
        For(loop.variable, loop.values, analysis.as_braces(on_arrays(loop.body))),
        *(Assignment(whole[column], name) for column, name in own.items() if column in changed),
    ]
