"""R's grammar for whole scripts: statements, their lines and their comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NoReturn

from wcwidth import wcswidth

from rstep.errors import RStepError
from rstep.language import syntax
from rstep.language.parser import Parser
from rstep.language.script_syntax import (
    Application,
    Assignment,
    Braces,
    For,
    Function,
    If,
    Jump,
    Qualified,
    Statement,
    Unsupported,
    While,
)
from rstep.language.syntax import Argument, Call, Constant, Dot, Name, Node, Parentheses


def parse_script(text: str) -> Braces:
    """Return a script's statements, or raise an error with the line and a caret under the fault."""
    return _ScriptParser(text).statements(closer="")


class _ScriptParser(Parser):
    refused = ()

    def __init__(self, text: str) -> None:
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        super().__init__(text)
        self._in_brackets = False  # Within brackets, a new line ends nothing.
        self._comments_taken = 0

    def line_at(self, place: int) -> int:
        return bisect_right(self._line_starts, place)

    def fail(self, problem: str, start: int) -> NoReturn:
        number = self.line_at(start)
        line, column = self.text.split("\n")[number - 1].replace("\t", " "), start - self._line_starts[number - 1]
        before = line[max(0, column - 60) : column]
        indent = max(wcswidth(before), 0) or len(before)
        raise RStepError(f"line {number}: {problem}\n  {before}{line[column : column + 30]}\n  {' ' * indent}^")

    def unexpected(self, hint: str = "") -> NoReturn:
        found = "end of input" if self.token.kind == "end" else f"'{self.token.text[:30]}'"
        self.fail(f"unexpected {found}" + (f": {hint}" if hint else ""), self.token.start)

    @property
    def _previous_end(self) -> int:
        return self.tokens[self.position - 1].end if self.position else 0

    @property
    def _line_has_ended(self) -> bool:
        return not self._in_brackets and "\n" in self.text[self._previous_end : self.token.start]

    @contextmanager
    def _within(self, brackets: bool) -> Iterator[None]:
        outer, self._in_brackets = self._in_brackets, brackets
        yield
        self._in_brackets = outer

    def statements(self, closer: str) -> Braces:
        found = []
        with self._within(brackets=False):
            while self.token.text != closer:
                if self.accept(";"):
                    continue
                above, start = self._comments_above(), self.token.start
                statement = self._statement(start, self.anything(), above)
                if not (self._line_has_ended or self.token.text in (";", closer)):
                    self.unexpected("" if self.token.kind == "end" else "an operator or a new line is missing")
                remarks = self._comments_before(self.token.start, statement.last_line)
                found.append(replace(statement, remark="".join(remarks)))
        end = self.token.start if closer else self.token.start + 1
        return Braces(tuple(found), tuple(self._comments_before(end)))

    def _statement(self, start: int, node: Node, above: list[str]) -> Statement:
        end = self._previous_end
        comments = (*above, *self._comments_before(end))
        return Statement(node, self.text[start:end], self.line_at(start), self.line_at(end - 1), comments)

    def _comments_before(self, place: int, line: int | None = None) -> list[str]:
        found = []
        while self._comments_taken < len(self.comments):
            comment = self.comments[self._comments_taken]
            if comment.start >= place or line not in (None, self.line_at(comment.start)):
                break
            found.append(comment.text.rstrip())
            self._comments_taken += 1
        return found

    def _comments_above(self) -> list[str]:
        """Take the comments above the next statement, with the blank lines among them."""
        first = 1 if self.position else 0  # The rest of the previous token's line is not above.
        between = self.text[self._previous_end : self.token.start].split("\n")[first:-1]
        lines, taken = [line.strip() for line in between], self._comments_before(self.token.start)
        return [*taken[: len(taken) - sum(map(bool, lines))], *lines]

    def anything(self) -> Node:
        """Parse any expression, even an assignment by = or a request for help."""
        node = self._assignment()
        if not self._line_has_ended and self.accept("="):
            node = Assignment(node, self.anything())
        return self._or_help(node)

    def _or_help(self, node: Node) -> Node:
        is_help = not self._line_has_ended and self.accept("?")
        return Call("help", (Argument(node), Argument(self.anything()))) if is_help else node

    def whole(self) -> Node:
        with self._within(brackets=True):
            return self._or_help(self._assignment())

    def _assignment(self) -> Node:
        depth, node = self.depth, self.expression(syntax.TILDE)
        while not self._line_has_ended and self.token.text in ("<-", "<<-", "->", "->>", ":="):
            arrow = self.take().text
            self.descend()
            sides = (self.expression(syntax.TILDE), node) if ">" in arrow else (node, self._assignment())
            node = Unsupported("rstep has no :=", sides) if arrow == ":=" else Assignment(*sides, len(arrow) == 3)
        self.depth = depth
        return node

    def imaginary(self) -> Node:
        self.take()
        return Unsupported("rstep has no complex numbers")

    def next_precedence(self) -> int | None:
        return None if self._line_has_ended else super().next_precedence()

    def suffixed(self, node: Node) -> Node | None:
        if self._line_has_ended:
            return None
        if self.accept("@"):
            return Call("@", (Argument(node), Argument(Constant(self.name(), "character"))))
        if not self.accept("("):
            return super().suffixed(node)
        arguments = self.arguments(")")
        if isinstance(node, Qualified):
            return Call(node.name, arguments, node.package)
        if isinstance(node, Constant) and isinstance(node.value, str):
            return Call(node.value, arguments)
        return Call(node.name, arguments) if isinstance(node, Name) else Application(node, arguments)

    def name_or_call(self) -> Node:
        name = self.name()
        return Qualified(name, self.name()) if self.accept("::") or self.accept(":::") else Name(name)

    def atom(self) -> Node:
        if self.accept("{"):
            braces = self.statements("}")
            self.take()
            return braces
        if self.token.text == "(":
            return Parentheses(self._in_parentheses())
        if self.accept("?"):
            return Call("help", (Argument(self._assignment()),))
        if self.accept("_"):
            return Name("_")
        if self.accept("if"):
            condition, then = self._in_parentheses(), self._body()
            return If(condition, then, self._body() if self.accept("else") else None)
        if self.accept("for"):
            self.expect("(")
            variable = self.name()
            self.expect("in")
            values = self.whole()
            self.expect(")")
            return For(variable, values, self._body())
        if self.accept("while"):
            return While(self._in_parentheses(), self._body())
        if self.accept("repeat"):
            return While(Constant(1.0, "logical"), self._body())
        if self.token.text in ("break", "next"):
            return Jump(self.take().text)
        if self.accept("function") or self.accept("\\"):
            self.expect("(")
            return Function(tuple(map(self._parameter, self.arguments(")"))), self._body())
        return super().atom()

    def _in_parentheses(self) -> Node:
        self.expect("(")
        with self._within(brackets=True):
            inner = self.anything()
        self.expect(")")
        return inner

    def _parameter(self, argument: Argument) -> Argument:
        if argument.name is not None:
            return argument
        if argument.value == Dot():
            return Argument(None, ".")
        if not isinstance(argument.value, Name):
            self.fail("a function's parameters must be names", self._previous_end - 1)
        return Argument(None, argument.value.name)

    def _body(self) -> Braces:
        start, node = self.token.start, self.anything()
        return node if isinstance(node, Braces) else Braces((self._statement(start, node, []),))
