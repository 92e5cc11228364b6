"""Statements that change R's session: `load`, `attach`, `detach`, `rm`, `options` and `RNGkind`."""

import re
from dataclasses import replace

import rstep
from rstep.language.syntax import Argument, Call, Constant, Name
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.base.functions import package
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.expressions import WORD_LISTS
from rstep.port.passes.lower.indexing import check_readable
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect
from rstep.port.passes.scope import Variable
from rstep.port.sizes import Rows, Size

_HARMLESS = (
    "warn",
    "repos",
    "error",
    "timeout",
    "stringsAsFactors",
    "encoding",
    "expressions",
    "keep.source",
    "dplyr.summarise.inform",
)


def _is_harmless(node: Call) -> bool:
    return all(argument.name in _HARMLESS for argument in node.arguments)


package.add(
    "options",
    is_visible=False,
    is_set_up=lambda _, node: _is_harmless(node),
    effects=lambda node: Effect.NONE if _is_harmless(node) else Effect.SESSION,
)
package.add("RNGkind RNGversion=RNGkind", effects=Effect.SESSION | Effect.SEEDS)


@package.rule("options")
def _set_options(call: Invocation) -> py.Expr:
    kept = [
        replace(a, value=analysis.text(a.value.name)) if a.name == "na.action" and isinstance(a.value, Name) else a
        for a in call.node.arguments
        if a.name not in _HARMLESS
    ]
    return call.with_arguments(kept).emit(signature=Signature((), tuple(rstep.options())))


@package.statement("load", effects=Effect.SETS_ANY)
def _load(call: Invocation) -> list[py.Stmt]:
    context, files = call.context, call.values()
    path = files[0].kind.constant if len(files) == 1 else None
    if not isinstance(path, str) or (objects := context.peek(rstep.load, path)) is None:
        raise Untranslatable("the file must be at hand, to tell which variables it sets")
    context.use_file(path)
    holder, statements = context.named(py.call(py.Imported("rstep", "load"), *files), "saved"), list[py.Stmt]()
    for name in sorted(objects.keys() & context.outline.names):
        value = context.checked(py.Subscript(holder, py.string(name)), path, objects[name])
        context.scope.bind(name, value.kind, call.node)
        statements.append(py.Assign(context.name_of(name), value))
    return statements


@package.statement("attach", effects=Effect.ATTACHES)
def _attach(call: Invocation) -> list[py.Stmt]:
    """Lower `attach` as a variable for each column that is read later.

    R copies the columns, and any variable of the script's hides one.
    """
    context, arguments = call.context, call.node.arguments
    if not arguments or (source := arguments[0].value) is None:
        raise Untranslatable("it attaches nothing")
    data, variables, outline = call.value(source), context.scope.variables, context.outline
    if data.kind.has_all_columns:
        wanted = list(data.kind.columns)
    elif any(variable.attached_from for variable in variables.values()):
        raise Untranslatable("its columns are not known, and may hide those of an earlier attach")
    else:
        loose = sorted(outline.last_loose.keys() - outline.variables - {*WORD_LISTS, "T", "F", "pi"})
        wanted = [name for name in loose if not ((record := context.in_packages(name)) and record.python)]
    rows, statements = Rows(size=data.kind.length or Size.unknown()), list[py.Stmt]([py.Quoted(context.source)])
    for name in wanted:
        is_read = outline.last_loose.get(name, -1) > context.place or outline.has_unwritten_scope
        if is_read and (name not in variables or variables[name].attached_from):
            check_readable(data.kind, name)
            value = base("element" if data.kind.form == "list" else "attached", data, name)
            context.share_cells(value)
            kind = replace(data.kind.column(name), rows=rows, held=value.kind.held)
            context.scope.put(
                name, Variable(kind, (id(call.node), id(call.node)), attached_from=analysis.label_of(source))
            )
            statements.append(py.Assign(context.name_of(name), value))
    return statements


@package.statement("detach")
def _detach(call: Invocation) -> list[py.Stmt]:
    context = call.context
    sources = {name: one.attached_from for name, one in context.scope.variables.items() if one.attached_from}
    given = call.node.arguments[0].value if call.node.arguments else None
    source = (analysis.root_of(given) if given else None) or next(reversed(sources.values()), None)
    for name in (name for name in sources if sources[name] == source):  # That of an earlier attach may come back.
        context.scope.put(
            name, Variable(lost_at=context.line, attached_from="") if len(set(sources.values())) > 1 else None
        )
    return [py.Quoted(context.source)]


@package.statement("rm remove", is_set_up=True)
def _remove(call: Invocation) -> list[py.Stmt]:
    context, scope = call.context, call.context.scope
    names = {
        analysis.root_of(a.value) for a in call.node.arguments if isinstance(a.value, Name | Constant) and not a.name
    }
    match listed := next((a.value for a in call.node.arguments if a.name == "list"), None):
        case Call("ls", options) if all(str(one.name).startswith("all") for one in options):
            names |= scope.variables.keys()
        case _ if constants := analysis.constants_in(listed):
            names |= set(map(str, constants))
        case _ if listed:  # Whether a variable is gone matters only if it hides a data set or a function.
            hiding = [
                n
                for n in scope.variables
                if (context.own_function(n) and context.in_packages(n))
                or context.data_sets.find(n, context.path.loaded, False)
            ]
            scope.lose(hiding, context.line)
    for name in filter(None, names):
        if name in scope.variables and not scope.variables[name].attached_from:
            context.note_new_meaning(name)
            scope.put(name, None)
    return []


@package.statement("RNGkind RNGversion")
def _generator(call: Invocation) -> list[py.Stmt]:
    """Lower `RNGkind`, or `RNGversion` as the sampler of that version."""
    context, node = call.context, call.node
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
    return [py.Evaluate(replace(call, node=node).emit())]
