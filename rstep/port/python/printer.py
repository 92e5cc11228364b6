"""The tree as lines of Python. ruff lays them out afterwards."""

import keyword
from collections.abc import Iterable

from rstep.port.python import expressions as e
from rstep.port.python import statements as s
from rstep.port.python.names import Names

LAMBDA, CONDITIONAL, OR, AND, NOT, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN, POWER, ATOM = range(13)
_PRECEDENCE = {
    "or": OR,
    "and": AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"), COMPARISON),
    "|": BIT_OR,
    "&": BIT_AND,
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("*", "/", "//", "%", "@"), PRODUCT),
    "**": POWER,
}
_LONGEST_REMARKED_LINE = 80


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"


def as_comments(text: str) -> list[str]:
    return [f"# {line}".rstrip() for line in text.splitlines()]


def _comment(text: str) -> list[str]:
    """Return the lines of a comment of the script's.

    A line that starts with #! would name Rscript as the port's interpreter.
    """
    text = f"# {text}" if text.startswith("#!") else text
    return text.splitlines()[:1] + as_comments(text)[1:] or [""]


def _precedence(node: e.Expr) -> int:
    match node:
        case e.Operation(_, operator):
            return _PRECEDENCE[operator]
        case e.Prefix(operator):
            return NOT if operator == "not" else SIGN
        case e.Literal(int() | float() as number) if number < 0:
            return SIGN
        case e.Conditional():
            return CONDITIONAL
    return LAMBDA if isinstance(node, e.Lambda) else ATOM


def _chain_length(node: e.Expr) -> int:
    """Return the number of methods that are called one after another."""
    count = 0
    while isinstance(node, e.Call) and isinstance(node.function, e.Attribute):
        node, count = node.function.owner, count + 1
    return count


class Printer:
    def __init__(self, names: Names) -> None:
        self._names = names

    def lines(self, statements: Iterable[s.Stmt]) -> list[str]:
        return [line for statement in statements for line in self._with_remark(statement)]

    def _with_remark(self, statement: s.Stmt) -> list[str]:
        """Return a statement's lines with its comment, which ends a single short line or else goes above."""
        lines, remark = self._statement(statement), statement.remark
        if not remark:
            return lines
        if len(lines) == len(remark.splitlines()) == 1 and len(lines[0]) + len(remark) < _LONGEST_REMARKED_LINE:
            return [f"{lines[0]}  {remark}"]
        return [*_comment(remark), *lines]

    def _block(self, head: str, body: s.Block) -> list[str]:
        lines = [f"{head}:", *(f"    {line}" if line else "" for line in self.lines(body))]
        return [*lines, "    pass"] if all(isinstance(one, s.Comment | s.Quoted) for one in body) else lines

    def _statement(self, node: s.Stmt) -> list[str]:
        text = self.text
        match node:
            case s.Comment(comment):
                return _comment(comment)
            case s.Loss(what):
                return as_comments(f"NOT DRAWN: {what}")
            case s.Quoted(source):
                return as_comments(source)
            case s.Evaluate(value):
                return [text(value)]
            case s.Assign(target, value):  # Within parentheses, ruff gives each step of a long chain its own line.
                return [
                    f"{text(target)} = ({text(value)})"
                    if _chain_length(value) > 1
                    else f"{text(target)} = {text(value)}"
                ]
            case s.Delete(target):
                return [f"del {text(target)}"]
            case s.Return(value):
                return [f"return {text(value)}"]
            case s.Jump(word):
                return [word]
            case s.Global(names, word):
                return [f"{word} {', '.join(names)}"]
            case s.If():
                return self._branches("if", node)
            case s.For(variable, values, body):
                return self._block(f"for {self._unpacked(variable)} in {text(values)}", body)
            case s.While(test, body):
                return self._block(f"while {text(test)}", body)
            case s.Def(name, parameters, body):
                listed = (
                    f"{one.name}={text(one.value)}" if isinstance(one, e.Keyword) else text(one) for one in parameters
                )
                return self._block(f"def {name}({', '.join(listed)})", body)
            case s.Try(body, handlers, final):
                lines = self._block("try", body)
                for one in handlers:
                    binding = f" as {one.name}" if one.name else ""
                    lines += self._block(f"except {text(one.caught)}{binding}", one.body)
                return lines if final is None else lines + self._block("finally", final)
            case s.With(manager, body):
                return self._block(f"with {text(manager)}", body)
            case s.Import(module, names):  # Only a formula may read a name, and ruff would then remove it.
                return ["# isort: split", f"from {module} import {', '.join(names)}  # noqa: F401"]
        raise AssertionError(f"no way to print {node}")

    def _branches(self, word: str, node: s.If) -> list[str]:
        lines = self._block(f"{word} {self.text(node.test)}", node.then)
        match node.otherwise:
            case ():
                return lines
            case (s.If(remark="") as other,):
                return lines + self._branches("elif", other)
        return lines + self._block("else", node.otherwise)

    def _within(self, node: e.Expr, precedence: int) -> str:
        return self.text(node) if _precedence(node) >= precedence else f"({self.text(node)})"

    def _listed(self, items: Iterable[e.Expr]) -> str:
        return ", ".join([self.text(item) for item in items])

    def _unpacked(self, variable: e.Expr) -> str:
        return self._listed(variable.items) if isinstance(variable, e.Tuple) else self.text(variable)

    def text(self, node: e.Expr) -> str:
        text, within = self.text, self._within
        match node:
            case e.Name(name):
                return name
            case e.Imported(module, name):
                return self._names.reference(module, name)
            case e.Literal(value):
                return "..." if value is ... else repr(value)
            case e.Formatted(pieces):
                escaped = (
                    one.replace("{", "{{").replace("}", "}}") if isinstance(one, str) else f"{{{one.name}}}"
                    for one in pieces
                )
                return "f" + repr("".join(escaped))
            case e.Attribute(owner, name):
                is_number = isinstance(owner, e.Literal) and not isinstance(owner.value, str)
                return f"({text(owner)}).{name}" if is_number else f"{within(owner, ATOM)}.{name}"
            case e.Subscript(owner, e.Tuple(items)) if len(items) > 1:
                return f"{within(owner, ATOM)}[{self._listed(items)}]"
            case e.Subscript(owner, index):
                return f"{within(owner, ATOM)}[{text(index)}]"
            case e.Slice(start, stop, step):
                ends = (start, stop, step) if step else (start, stop)
                return ":".join(within(end, OR) if end else "" for end in ends)
            case e.Comprehension(item, variable, values, test, key):
                loop = f"for {self._unpacked(variable)} in {within(values, OR)}"
                if test:
                    loop += f" if {within(test, OR)}"
                return f"{{{text(key)}: {text(item)} {loop}}}" if key else f"[{text(item)} {loop}]"
            case e.Keyword(name, value):
                return f"{name}={text(value)}" if is_identifier(name) else f"**{{{name!r}: {text(value)}}}"
            case e.Starred(value, stars):
                return stars + within(value, ATOM)
            case e.Call(function, arguments):
                return f"{within(function, ATOM)}({self._listed(arguments)})"
            case e.Operation(left, operator, right):
                own = _PRECEDENCE[operator]
                least = own + 1 if own in (POWER, COMPARISON) else own  # These do not group from the left.
                return f"{within(left, least)} {operator} {within(right, own + 1)}"
            case e.Prefix(operator, operand):
                return f"not {within(operand, NOT)}" if operator == "not" else operator + within(operand, SIGN)
            case e.Conditional(test, yes, no):
                return f"{within(yes, OR)} if {within(test, OR)} else {within(no, CONDITIONAL)}"
            case e.Lambda(parameters, body):
                return f"lambda {', '.join(parameters)}: {text(body)}"
            case e.Walrus(target, value):
                return f"({text(target)} := {text(value)})"
            case e.Checked(_, check):
                return text(check)
            case e.List(items):
                return f"[{self._listed(items)}]"
            case e.Tuple(items):
                return f"({self._listed(items)},)" if len(items) == 1 else f"({self._listed(items)})"
            case e.Dict(keys, values):
                pairs = (f"{text(key)}: {text(value)}" for key, value in zip(keys, values, strict=True))
                return f"{{{', '.join(pairs)}}}"
        raise AssertionError(f"no way to print {node}")
