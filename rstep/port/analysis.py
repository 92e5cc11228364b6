"""Questions that a statement's tree alone answers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rstep.language.deparse import deparse
from rstep.language.script_syntax import Application, Assignment, Braces, For, Function, If, Qualified, Statement, While
from rstep.language.syntax import (
    Argument,
    Call,
    Chain,
    Constant,
    Construct,
    Dot,
    Index,
    Name,
    Node,
    Parentheses,
    children,
    names_in,
    walk,
)
from rstep.port.code import Untranslatable


def called(node: Node) -> list[str]:
    return [part.function for part in walk(node) if isinstance(part, Call)]


def root_of(target: Node) -> str | None:
    """The variable that an assignment to this changes: x in names(x$a)[2]."""
    match target:
        case Name(name) | Constant(str(name), "character"):
            return name
        case Index(inner):
            return root_of(inner)
        case Call(_, (Argument(inner), *_)) if inner is not None:
            return root_of(inner)
    return None


def outside_functions(node: Node) -> Iterator[Node]:
    yield node
    if not isinstance(node, Function):
        for child in children(node):
            yield from outside_functions(child)


def assigned(node: Node) -> set[str]:
    """In the scope that the node stands in."""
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
    return {name for p in walk(node) if isinstance(p, Assignment) and p.is_global and (name := root_of(p.target))}


def own_names(function: Function) -> set[str]:
    return {str(parameter.name) for parameter in function.parameters} | assigned(function.body)


def all_variables(node: Node) -> set[str]:
    functions = [part for part in walk(node) if isinstance(part, Function)]
    return assigned(node).union(assigned_globally(node), *map(own_names, functions)) - {"..."}


def free_names(function: Function) -> set[str]:
    operators = {operator for part in walk(function) if isinstance(part, Chain) for operator in part.operators}
    return (names_in(function) | set(called(function)) | operators) - own_names(function)


def tested_as_missing(function: Function) -> set[str]:
    tests = [part for part in outside_functions(function.body) if getattr(part, "function", None) == "missing"]
    return set().union(*map(names_in, tests))


def bare(node: Node) -> Node:
    """Without parentheses, and braces round one expression."""
    while isinstance(node, Parentheses) or (isinstance(node, Braces) and len(node.statements) == 1):
        node = node.inner if isinstance(node, Parentheses) else node.statements[0].node
    return node


def is_constant(node: Node) -> bool:
    return not (names_in(node) - {"T", "F"} or called(node))


def is_formula(node: Node) -> bool:
    return getattr(node, "operator", None) == "~" or (isinstance(node, Chain) and node.operators[0] == "~")


def is_expression(node: Node) -> bool:
    """Whether Python can write it without statements."""
    for part in outside_functions(node):
        part = desugared(part)
        if isinstance(part, Assignment | For | While) or (isinstance(part, If) and part.otherwise is None):
            return False
        if isinstance(part, Braces) and (len(part.statements) != 1 or part.statements[0].comments):
            return False
    return "return" not in called(node)


def last_step(chain: Chain) -> tuple[Node, str, Node]:
    """The chain as one operator between two operands."""
    *earlier, right = chain.operands
    left = earlier[0] if len(earlier) == 1 else Chain(tuple(earlier), chain.operators[:-1])
    return left, chain.operators[-1], right


def label_of(node: Node) -> str:
    """What R calls a value that was given as this expression."""
    if any(isinstance(part, Construct) for part in walk(node)):
        raise Untranslatable("R would name a value after a statement")
    return node.name if isinstance(node, Name) else deparse(node)


def as_braces(node: Node) -> Braces:
    return node if isinstance(node, Braces) else Braces((Statement(node, "", 0, 0),))


def with_last(node: Node, changed: Callable[[Node], Node]) -> Node:
    """With a change to each statement that may give the value."""
    match node:
        case If(condition, then, otherwise):
            branches = (then, otherwise or Constant(None, "NULL"))
            return If(condition, *(as_braces(with_last(branch, changed)) for branch in branches))
        case Braces((*earlier, last)):
            return replace(node, statements=(*earlier, replace(last, node=with_last(last.node, changed))))
    return node if getattr(node, "function", "") in ("stop", "return") else changed(node)


def desugared(node: Node) -> Node:
    return _as_conditions(node) if isinstance(node, Call) and node.function == "switch" else _without_pipe(node)


def _as_conditions(switch: Call) -> Node:
    chosen, *arms = switch.arguments or [Argument(None)]
    if (
        chosen.value is None
        or not set(called(chosen.value)) <= {"as.character", "class", "names", "tolower", "toupper", "typeof"}
        or not any(arm.name for arm in arms)
        or not all(arm.name for arm in arms[:-1])
    ):
        raise Untranslatable("rstep takes only a switch on text that a variable holds")
    found: Node | None = None if arms[-1].name else arms.pop().value
    for arm in reversed(arms):
        test = Chain((chosen.value, Constant(arm.name, "character")), ("==",))
        if arm.value is None and isinstance(found, If):  # It falls through.
            found = replace(found, condition=Chain((test, found.condition), ("||",)))
        elif arm.value is not None:
            found = If(test, as_braces(arm.value), as_braces(found) if found else None)
    return found or Constant(None, "NULL")


def _without_pipe(node: Node) -> Node:
    """x %>% f(y) as f(x, y)."""
    if isinstance(node, Chain) and node.operators[0] == "%<>%":
        return Assignment(node.operands[0], replace(node, operators=("%>%", *node.operators[1:])))
    if not (isinstance(node, Chain) and node.operators[-1] in ("|>", "%>%")):
        return node
    left, pipe, right = last_step(node)
    if isinstance(right, Name | Qualified):
        right = Call(right.name, (), getattr(right, "package", None))
    place: Node = Dot() if pipe == "%>%" else Name("_")
    if isinstance(right, Index) and right.target == place and place not in list(walk(right))[2:]:
        return replace(right, target=left)
    if not isinstance(right, Call | Application):
        raise Untranslatable("only a call can follow a pipe")
    values = [argument.value for argument in right.arguments]
    if values.count(place) > 1:
        raise Untranslatable("the piped value is used twice")
    given = tuple(
        replace(argument, value=left) if argument.value == place else argument for argument in right.arguments
    )
    return replace(right, arguments=given if place in values else (Argument(left), *given))
