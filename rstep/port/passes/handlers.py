"""`tryCatch` and `try` as `Guarded` blocks, with the body of each handler in place of its function."""

from dataclasses import replace
from itertools import chain, count

from rstep.language.script_syntax import Assignment, Braces, For, Function, If, Jump, Unsupported
from rstep.language.syntax import Argument, Call, Chain, Constant, Index, Name, Node, children, names_in, walk
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port.analysis import Guarded, as_braces, call_of
from rstep.port.errors import Untranslatable
from rstep.port.passes.matching import matched

_SIGNATURES = {
    "try": Signature(("expr", "silent"), required=("expr",)),
    "tryCatch": Signature(("expr",), ("finally",), takes_names=True, required=("expr",)),
}
_NEVER_SIGNAL = {"message", "cat", "print", "paste", "paste0", "conditionMessage", "c", "list", "invisible", "rep"}
_TAKE_CONDITIONS = {"conditionMessage", "stop", "warning", "inherits", "class", "list", "invisible", "identity"}


class Handlers:
    """The pass that turns each `tryCatch` and `try` into a `Guarded` block."""

    def __init__(self, script: Braces) -> None:
        self.variables, self.globals = analysis.all_variables(script), analysis.assigned(script)
        self.taken = self.variables | names_in(script)

    def in_place(self, node: Node) -> Node:
        return node if _SIGNATURES.keys().isdisjoint(analysis.called(node)) else self._within(node, ())

    def _new_name(self, stem: str, handler: Node) -> str:
        """Return a name for a handler's variable. Handlers may share a name, unless one stands within another."""
        inner = {name for part in walk(handler) if isinstance(part, Guarded) for name in part.names}
        inner |= analysis.assigned(handler)
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        return next(name for name in names if name not in self.taken and name not in inner)

    def _within(self, node: Node, functions: tuple[Function, ...]) -> Node:
        inner = (*functions, node) if isinstance(node, Function) else functions
        match node := analysis.mapped(node, lambda child: self._within(child, inner)):
            case Call(name) if name in _SIGNATURES and name not in self.variables:
                try:
                    return self._guarded(node, functions)
                except Untranslatable as error:
                    return Unsupported(str(error), (node,))
            case Assignment(Name(name), Guarded() as block) if not (block.final and name in names_in(block.final)):
                return block.with_ends(lambda last: replace(node, value=last))
            case Call() | Chain() | Index() if _is_overtaken(children(node)):
                return Unsupported("its try sets a variable that an earlier part of it reads", (node,))
        return node

    def _guarded(self, node: Call, functions: tuple[Function, ...]) -> Node:
        matches = matched(node.function, _SIGNATURES[node.function], node.arguments)
        given = {m.parameter or str(m.argument.name): m.argument.value for m in matches if m.argument.value}
        body, final = as_braces(_evaluating(as_braces(given.pop("expr")))), given.pop("finally", None)
        parameters = {one.name for function in functions for one in function.parameters}
        # If an argument fails before the call, no sink has begun, so none need be ended.
        only_ends_sink = not given and final is not None and analysis.bare(final) == Call("sink", ())
        if not only_ends_sink and any(
            getattr(_unwrapped(one.node), "name", "") in parameters - analysis.assigned(body) for one in body.statements
        ):
            raise Untranslatable("R evaluates the argument within the try, and Python would before the call")
        if node.function == "try":
            options = (Argument(given["silent"], "silent"),) if "silent" in given else ()
            failed = Call("try-error", (Argument(Name("e")), *options))
            if "e" in names_in(Call("c", options)):
                raise Untranslatable("rstep's try takes no variable called e for silent")
            given = {"error": Function((Argument(None, "e"),), as_braces(call_of("invisible", failed)))}
        if others := given.keys() - {"error", "warning"}:
            raise Untranslatable(f"rstep has no handler for {min(others)}")
        arguments, names = [Argument(body)], list[str]()
        for condition, handler in given.items():
            # What a handler signals is caught by those that are listed after it.
            if names and not _NEVER_SIGNAL.issuperset(analysis.called(Call("c", tuple(arguments[1:])))):
                arguments, names = [Argument(as_braces(_block(arguments, names)))], []
            name, handling = self._handler(condition, handler, functions)
            arguments.append(Argument(handling, condition))
            names.append(name)
        if final:
            if _jumps(final) or "return" in _called_here(final) or (_jumps(body) and analysis.assigned(final)):
                raise Untranslatable("it leaves a loop or a function by way of finally")
            arguments.append(Argument(as_braces(final), "finally"))
        return _block(arguments, names) if len(arguments) > 1 else body

    def _handler(self, condition: str, handler: Node, functions: tuple[Function, ...]) -> tuple[str, Braces]:
        """Return the name of the condition, and statements that do what a call of the handler does."""
        if isinstance(handler, Name):
            given = self._new_name(condition, handler)
            handler = Function((Argument(None, given),), as_braces(call_of(handler.name, Name(given))))
        if not (isinstance(handler, Function) and len(handler.parameters) == 1):
            raise Untranslatable("a handler must be a function of one argument")
        name, body = str(handler.parameters[0].name), as_braces(_without_return(handler.body))
        if "return" in _called_here(body) or _jumps(body):
            raise Untranslatable("a handler leaves before its end")
        if any(isinstance(part, Function) for part in walk(body)) and analysis.assigned_globally(body):
            raise Untranslatable("a handler has both a function and <<-")
        body = as_braces(_with_messages(body, name))
        for call in (part for part in walk(body) if isinstance(part, Call) and Name(name) in children(part)):
            if call.function not in (*_TAKE_CONDITIONS, "try-error") and call.function not in self.variables:
                raise Untranslatable(f"R would show the call that failed: give {call.function} the conditionMessage")
        # A handler's variables are its own, so they must not become those of the code round it.
        own = analysis.assigned(body) | {name}
        outer = (own & self.globals).union(*map(analysis.own_names, functions))
        hiding = (own - {name}) & outer
        if read := hiding & _names_read(body):
            raise Untranslatable(f"a handler sets and reads its own {min(read)}, which hides another")
        new = {old: self._new_name(f"own_{old}", body) for old in sorted(hiding)}
        if name in outer and name != "...":
            new[name] = self._new_name(condition, body)
        if name == "..." and name in names_in(body):
            raise Untranslatable("a handler passes on its dots")
        reachable = analysis.own_names(functions[-1]) if functions else None
        return new.get(name, name), as_braces(_renamed(body, new, reachable))


def _block(arguments: list[Argument], names: list[str]) -> Guarded:
    return Guarded("tryCatch", tuple(arguments), None, tuple(names))


def _called_here(node: Node) -> set[str]:
    return {part.function for part in analysis.outside_functions(node) if isinstance(part, Call)}


def _jumps(node: Node) -> bool:
    return any(isinstance(part, Jump) for part in analysis.outside_functions(node))


def _unwrapped(node: Node) -> Node:
    match node := analysis.bare(node):
        case Assignment(_, value) | Call("force" | "invisible" | "suppressMessages", (Argument(value),)) if value:
            return _unwrapped(value)
    return node


def _names_read(node: Node) -> set[str]:
    if isinstance(node, Assignment) and isinstance(node.target, Name):
        return _names_read(node.value)
    return {node.name} if isinstance(node, Name) else set[str]().union(*map(_names_read, children(node)))


def _is_overtaken(parts: list[Node]) -> bool:
    """Return whether a block, which runs before its statement, sets what R has read by then."""
    read: set[str] = set()
    for part in parts:
        if any(isinstance(one, Guarded) and analysis.assigned(one) & read for one in analysis.outside_functions(part)):
            return True
        read |= names_in(part)
    return False


def _evaluating(node: Node) -> Node:
    """Return the node with `identity` round each bare subscript or operation.

    A value that nothing uses must still be computed, as that may fail.
    """
    node = analysis.mapped(node, _evaluating)
    if not isinstance(node, Braces):
        return node
    needed = (
        replace(one, node=call_of("identity", one.node)) if isinstance(one.node, Index | Chain) else one
        for one in node.statements
    )
    return replace(node, statements=tuple(needed))


def _without_return(node: Node) -> Node:
    match node:
        case Call("return", arguments) if len(arguments) < 2:
            return (arguments[0].value if arguments else None) or Constant(None, "NULL")
        case Braces((*earlier, last)):
            return replace(node, statements=(*earlier, replace(last, node=_without_return(last.node))))
        case If(condition, then, otherwise):
            return If(condition, as_braces(_without_return(then)), otherwise and as_braces(_without_return(otherwise)))
    return node


def _with_messages(node: Node, name: str) -> Node:
    if isinstance(node, Index) and node.target == Name(name):
        if node.operator == "[" or node.arguments != (Argument(analysis.text("message")),):
            raise Untranslatable("rstep keeps only the message of a condition")
        return call_of("conditionMessage", node.target)
    return analysis.mapped(node, lambda child: _with_messages(child, name))


def _renamed(node: Node, new: dict[str, str], reachable: set[str] | None) -> Node:
    """Return a handler's code with new names for its variables.

    `<<-` becomes `<-` for the `reachable` variables of the function round the handler, or for all at the top.
    """
    if isinstance(node, Assignment) and node.is_global:
        if (name := analysis.root_of(node.target)) in new:
            raise Untranslatable(f"a handler sets both its own {name} and another")
        node = replace(node, is_global=reachable is not None and name not in reachable)
    if isinstance(node, Name):
        return Name(new.get(node.name, node.name))
    if isinstance(node, For) and node.variable in new:
        node = replace(node, variable=new[node.variable])
    return analysis.mapped(node, lambda child: _renamed(child, new, reachable))
