"""`attr`. Python's values have no place for attributes, so the script's own are followed as variables."""

from dataclasses import replace

from rstep.language.script_syntax import Assignment
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, names_in
from rstep.port import python as py
from rstep.port.analysis import call_of
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.packages.base.functions import package
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.scope import Variable

_KEPT = ("scaled:center", "scaled:scale", "assign", "condition")
_OF_ANY_FRAME = ("names", "row.names", "class")
# The functions that give a frame one more, and those after which it may have any
_OF_SOME_FRAMES = {
    "terms": ("model.frame",),
    "na.action": ("model.frame", "na.omit", "na.exclude"),
    "out.attrs": ("expand.grid",),
}
_BRING_ANY = ("readRDS", "read_rds", "load", "structure", "read_csv", "as_tibble", "tibble", "group_by")
_WITH_MEANING = (*_OF_ANY_FRAME, *_OF_SOME_FRAMES, *_KEPT, "dim", "dimnames", "levels", "tsp", "comment", "groups")
_SHOW_ALL = ("str", "identical", "all.equal", "saveRDS", "unclass", "as.list", "dput")


@package.rewrite("attr")
def _as_part(node: Call) -> Node | None:
    match node.arguments:
        case (Argument(terms, None), Argument(Constant("term.labels"), None | "which")):
            return call_of("as.character", call_of("labels", call_of("terms", terms)))
        case (Argument(Call("logLik") as likelihood, None), Argument(Constant("df") as part, None | "which")):
            return Index(likelihood, "$", (Argument(part),))
        case (Argument(Call("VarCorr", (fit,)), None), Argument(Constant("sc"), None | "which")):
            return call_of("sigma", fit.value)
    return None


@package.rule("attr")
def _attribute(call: Invocation) -> py.Expr:
    context, owner, which = call.context, call.argument("x"), getattr(call.argument("which"), "value", None)
    if owner is None or not isinstance(which, str):
        raise Untranslatable("rstep takes only an attribute whose name is written out")
    if which in _KEPT:
        return call.emit()
    if isinstance(owner, Name) and (own := _own(context, owner.name, which)):
        return own
    kind = call.value(owner).kind
    if _has_function(kind, which):
        return call.with_arguments([Argument(owner)]).as_call_of(which)
    if kind.form == "frame" and kind.is_plain and _is_lacking(context, which):
        call.refuse_effects([owner])
        return py.NONE
    raise Untranslatable("rstep does not keep this attribute")


def _has_function(kind: Kind, which: str) -> bool:
    """Return whether the function of this name gives just the attribute."""
    if which == "names":
        return kind.form in ("frame", "list")
    if which == "class":
        return kind.form == "frame" or kind.mode == "factor"
    if which == "levels":
        return kind.mode == "factor"
    return which in ("dim", "dimnames") and kind.is_atomic


def _is_lacking(context: Context, which: str) -> bool:
    """Return whether no frame of the script can have it. R takes the start of a name for the whole."""
    outline = context.outline
    makers = [maker for name, some in _OF_SOME_FRAMES.items() if name.startswith(which) for maker in some]
    return not (
        any(name.startswith(which) for name in (*_OF_ANY_FRAME, *outline.attributes))
        or "" in outline.attributes
        or any(name in outline.uses for name in (*makers, *_BRING_ANY))
        or any(data and data.file for data in context.data_sets.found.values())
    )


def _holder(name: str, which: str) -> str:
    return f"{name} {which}"


def _own(context: Context, name: str, which: str) -> py.Expr | None:
    """Return the variable that holds an attribute which the script set, if its owner has not changed since."""
    owner, holder = (context.scope.variables.get(one) for one in (name, _holder(name, which)))
    if not (owner and holder and holder.is_sure and None not in owner.binding and owner.binding == holder.binding):
        return None
    context.check_not_lost(name)
    return context.name_of(_holder(name, which)).of(holder.kind)


@package.statement("attr<-")
def _set(context: Context, node: Assignment) -> list[py.Stmt]:
    """Lower the setting of an attribute as a variable of its own.

    Only a frame or a result prints and computes the same with one more attribute.
    """
    match node.target:
        case Call(_, (Argument(Name(name), None), Argument(Constant(str(which)), None | "which"))):
            kind, owner = context.expression(Name(name)).kind, context.scope.variables.get(name)
        case _:
            raise Untranslatable("rstep sets only a variable's attribute whose name is written out")
    is_followed = owner and not node.is_global and name not in context.outline.changed_by_functions
    if not (owner and is_followed) or which in _WITH_MEANING or not (kind.form == "frame" or kind.source):
        raise Untranslatable("rstep keeps only the script's own attributes of a frame or a model")
    if shows := [function for function in _SHOW_ALL if context.outline.is_used_after(function, context.place - 1)]:
        raise Untranslatable(f"a later {shows[0]} may show the attribute, which rstep keeps apart")
    value, holder = context.expression(node.value), _holder(name, which)
    context.scope.share(names_in(node.value))
    context.scope.put(holder, Variable(replace(value.kind, rows=None), owner.binding))
    return [py.Assign(context.name_of(holder), value)]
