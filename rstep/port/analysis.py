"""Questions that a statement's tree alone answers, and the calls that the first passes mark in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from rstep.language.deparse import deparse
from rstep.language.script_syntax import (
    Application,
    Assignment,
    Braces,
    For,
    Function,
    If,
    Jump,
    Statement,
    Unsupported,
    While,
)
from rstep.language.syntax import (
    Argument,
    Call,
    Chain,
    Constant,
    Construct,
    Index,
    Name,
    Node,
    Parentheses,
    Unary,
    children,
    names_in,
    walk,
)
from rstep.port.errors import Untranslatable

TRUE, FALSE = Constant(1.0, "logical"), Constant(0.0, "logical")
QUIETLY = ("suppressPackageStartupMessages", "suppressMessages", "suppressWarnings", "invisible")


@dataclass(frozen=True)
class Piped(Call):
    """A call that the script wrote with a pipe."""

    written: Node | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Sourced(Call):
    """A call of `source` once its file has been sought."""

    path: Path | None = None  # The file whose statements follow the call
    reason: str = ""  # Why the file is not followed, if it is not


@dataclass(frozen=True)
class Guarded(Call):
    """A `tryCatch` whose arguments are all blocks: the body, each handler's statements, and any `finally`."""

    names: tuple[str, ...] = ()  # What each handler calls its condition

    @property
    def blocks(self) -> dict[str | None, Braces]:
        return {one.name: as_braces(one.value) for one in self.arguments if one.value}

    @property
    def body(self) -> Braces:
        return self.blocks[None]

    @property
    def final(self) -> Braces | None:
        return self.blocks.get("finally")

    @property
    def handlers(self) -> list[tuple[str, str, Braces]]:
        """The class that each handler catches, its name for the condition, and its statements."""
        given = zip(self.arguments[1:], self.names, strict=False)
        return [(str(one.name), name, self.blocks[one.name]) for one, name in given]

    def with_ends(self, changed: Callable[[Node], Node]) -> "Guarded":
        """Return the block with a change to each statement that may give its value."""
        blocks = {name: one if name == "finally" else with_last(one, changed) for name, one in self.blocks.items()}
        return replace(self, arguments=tuple(Argument(block, name) for name, block in blocks.items()))


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """Return the node with a change to each node directly under it. A body stays in its braces."""

    def each(arguments: tuple[Argument, ...]) -> tuple[Argument, ...]:
        return tuple(one if one.value is None else Argument(change(one.value), one.name) for one in arguments)

    def body(braces: Braces) -> Braces:
        return replace(braces, statements=tuple(replace(one, node=change(one.node)) for one in braces.statements))

    match node:
        case Parentheses(inner):
            return Parentheses(change(inner))
        case Unary(operator, operand):
            return Unary(operator, change(operand))
        case Chain(operands, operators):
            return Chain(tuple(map(change, operands)), operators)
        case Call(_, arguments):
            return replace(node, arguments=each(arguments))
        case Index(target, operator, arguments):
            return Index(change(target), operator, each(arguments))
        case Application(function, arguments):
            return Application(change(function), each(arguments))
        case Assignment(target, value, is_global):
            return Assignment(change(target), change(value), is_global)
        case Braces():
            return body(node)
        case If(condition, then, otherwise):
            return If(change(condition), body(then), otherwise and body(otherwise))
        case For(variable, values, inner):
            return For(variable, change(values), body(inner))
        case While(condition, inner):
            return While(change(condition), body(inner))
        case Function(parameters, inner):
            return Function(each(parameters), body(inner))
        case Unsupported(reason, within):
            return Unsupported(reason, tuple(map(change, within)))
    return node


def call_of(function: str, *values: Node | None) -> Call:
    return Call(function, tuple(map(Argument, values)))


def text(value: str) -> Constant:
    return Constant(value, "character")


def called(node: Node) -> list[str]:
    """Return the name of each function that is called anywhere within the node."""
    return [part.function for part in walk(node) if isinstance(part, Call)]


def has_call(node: Node) -> bool:
    return any(isinstance(part, Call | Application) for part in walk(node))


def root_of(target: Node) -> str | None:
    """Return the variable that an assignment to this target changes: x in names(x$a)[2]."""
    match target:
        case Name(name) | Constant(str(name), "character"):
            return name
        case Index(inner):
            return root_of(inner)
        case Call(_, (Argument(inner), *_)) if inner is not None:
            return root_of(inner)
    return None


def outside_functions(node: Node) -> Iterator[Node]:
    """Yield the node and its parts in written order, without entering the functions that it defines."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Function):
            waiting += children(node)[::-1]


def assigned(node: Node) -> set[str]:
    """Return the variables that the node sets in the scope that it stands in."""
    found: set[str | None] = set()
    for part in outside_functions(node):
        match part:
            case Assignment(target, _, False) | Chain((target, *_), ("%<>%", *_)):
                found.add(root_of(target))
            case For(variable):
                found.add(variable)
            case Call("data", arguments):
                found |= {root_of(a.value) for a in arguments if a.name is None and a.value is not None}
    return {name for name in found if name}


def assigned_globally(node: Node) -> set[str]:
    """Return the variables that `<<-` sets anywhere within the node."""
    return {name for p in walk(node) if isinstance(p, Assignment) and p.is_global and (name := root_of(p.target))}


def reads_outside_its_loops(node: Node, name: str) -> bool:
    """Return whether the variable is read other than in a loop that counts with it, or a function that has its own."""
    match node:
        case Name():
            return node.name == name
        case For(variable, inner) if variable == name:
            return reads_outside_its_loops(inner, name)
        case Assignment(Name(), inner):
            return reads_outside_its_loops(inner, name)
        case Function() if name in own_names(node):
            return False
    return any(reads_outside_its_loops(child, name) for child in children(node))


def own_names(function: Function) -> set[str]:
    """Return a function's parameters and local variables."""
    return {str(parameter.name) for parameter in function.parameters} | assigned(function.body)


def all_variables(node: Node) -> set[str]:
    """Return the variables and parameters of every scope within the node."""
    functions = [part for part in walk(node) if isinstance(part, Function)]
    return assigned(node).union(assigned_globally(node), *map(own_names, functions)) - {"..."}


def free_names(function: Function) -> set[str]:
    """Return the variables, functions and operators that a function uses and does not define."""
    operators = {operator for part in walk(function) if isinstance(part, Chain) for operator in part.operators}
    return (names_in(function) | set(called(function)) | operators) - own_names(function)


def tested_as_missing(function: Function) -> set[str]:
    """Return the parameters on which a function calls `missing`."""
    tests = [part for part in outside_functions(function.body) if getattr(part, "function", None) == "missing"]
    return set().union(*map(names_in, tests))


def bare(node: Node) -> Node:
    """Return the node without any parentheses, or braces round one expression."""
    while isinstance(node, Parentheses) or (isinstance(node, Braces) and len(node.statements) == 1):
        node = node.inner if isinstance(node, Parentheses) else node.statements[0].node
    return node


def is_constant(node: Node) -> bool:
    return not (names_in(node) - {"T", "F"} or called(node))


def is_formula(node: Node) -> bool:
    return getattr(node, "operator", None) == "~" or (isinstance(node, Chain) and node.operators[0] == "~")


def is_expression(node: Node) -> bool:
    """Return whether Python can write the node without statements."""
    for part in outside_functions(node):
        if isinstance(part, Assignment | For | While | Guarded) or (isinstance(part, If) and part.otherwise is None):
            return False
        if isinstance(part, Braces) and (len(part.statements) != 1 or part.statements[0].comments):
            return False
    return "return" not in called(node)


def last_step(chain: Chain) -> tuple[Node, str, Node]:
    """Return a chain as its last operator between two operands."""
    *earlier, right = chain.operands
    left = earlier[0] if len(earlier) == 1 else Chain(tuple(earlier), chain.operators[:-1])
    return left, chain.operators[-1], right


def label_of(node: Node) -> str:
    """Return what R calls a value that was given as this expression."""
    node = _as_written(node)
    if any(isinstance(part, Construct) for part in walk(node)):
        raise Untranslatable("R would name a value after a statement")
    return node.name if isinstance(node, Name) else deparse(node)


def _as_written(node: Node) -> Node:
    return node.written if isinstance(node, Piped) and node.written else mapped(node, _as_written)


def constants_in(node: Node | None) -> list[float | str] | None:
    """Return the values of 3, -3, "a", 1:3, or c() of these."""
    match node:
        case Constant(float() | str() as value, "double" | "integer" | "character"):
            return [value]
        case Chain((Constant(float(first)), Constant(float(last))), (":",)) if 0 <= last - first < 1000:
            return [first + step for step in range(int(last - first) + 1)]
        case Call("c", arguments) if not any(argument.name for argument in arguments):
            parts = [constants_in(argument.value) for argument in arguments]
            return None if None in parts else [value for part in parts for value in part or ()]
        case Parentheses(inner):
            return constants_in(inner)
        case Unary("-", operand) if (values := constants_in(operand)) is not None:
            return None if any(isinstance(value, str) for value in values) else [-float(value) for value in values]
    return None


def is_switched_off(node: Call, option: str) -> bool:
    """Return whether the call has this argument, as FALSE or 0."""
    given = next((argument.value for argument in node.arguments if argument.name == option), None)
    return given == Name("F") or (isinstance(given, Constant) and given.value == 0)


def as_function(node: Node) -> Node:
    """Return the tidyverse's `~ .x + 1` as `function(.x) .x + 1`."""
    if not (isinstance(node, Unary) and node.operator == "~"):
        return node
    name = ".x" if ".x" in names_in(node) else "."
    return Function((Argument(None, name),), as_braces(node.operand))


def as_braces(node: Node) -> Braces:
    return node if isinstance(node, Braces) else Braces((Statement(node, "", 0, 0),))


def with_last(node: Node, changed: Callable[[Node], Node]) -> Node:
    """Return the node with a change to each statement that may give its value."""
    match node:
        case Guarded(final=None):
            return node.with_ends(changed)
        case Jump():
            return node
        case If(condition, then, otherwise):
            branches = (then, otherwise or Constant(None, "NULL"))
            return If(condition, *(as_braces(with_last(branch, changed)) for branch in branches))
        case Braces((*earlier, last)):
            return replace(node, statements=(*earlier, replace(last, node=with_last(last.node, changed))))
    return node if getattr(node, "function", "") in ("stop", "return") else changed(node)


def leaves(body: Braces | None) -> bool:
    """Return whether what follows the block is never reached from it."""
    last = body.statements[-1].node if body and body.statements else None
    return isinstance(last, Jump) or getattr(last, "function", "") in ("stop", "return")
