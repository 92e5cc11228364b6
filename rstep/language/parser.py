"""R's expression grammar, as far as formulas use it. `script_parser` extends it."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple, NoReturn

from rstep.errors import FormulaError
from rstep.language import syntax
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Node, Parentheses, Unary

MAX_NESTING = 100

_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<comment>\#[^\n]*)
    |(?P<raw>[rR](?P<quote>["'])(?P<dashes>-*)(?P<inner>\(.*?\)|\[.*?\]|\{{.*?\}})(?P=dashes)(?P=quote))
    |(?P<number>(?:0[xX][0-9a-fA-F]+(?:\.?[0-9a-fA-F]*[pP][-+]?[0-9]{{1,3}})?
        |(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)[Li]?)
    |(?P<name>{syntax.NAME.pattern})
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<backquoted>`(?:[^`\\]|\\.)+`)
    |(?P<symbol>%[^%\n]*%|\*\*|<<-|<-|->>|->|<=|>=|==|!=|&&|\|\||\|>|:::|::|:=|\[\[|[-+*/^:~<>!&|$=,()\[\]{{}};@?\\_])""",
    re.VERBOSE | re.DOTALL,
)
_HEX = "[0-9a-fA-F]"
_ESCAPE = re.compile(
    rf"\\(?:([uU]\{{{_HEX}{{1,8}}\}}|U{_HEX}{{1,8}}|u{_HEX}{{1,4}}|x{_HEX}{{1,2}})|([0-7]{{1,3}})|(.))", re.S
)
_SIMPLE_ESCAPES = dict(zip("abfnrtv\\'\"` \n", "\a\b\f\n\r\t\v\\'\"` \n", strict=True))
_CONSTANTS = {
    "TRUE": Constant(1.0, "logical"),
    "FALSE": Constant(0.0, "logical"),
    "NULL": Constant(None, "NULL"),
    "Inf": Constant(float("inf")),
    "NaN": Constant(float("nan")),
    "NA": Constant(None, "logical"),
    "NA_real_": Constant(None, "double"),
    "NA_integer_": Constant(None, "integer"),
    "NA_character_": Constant(None, "character"),
}
_BACKQUOTE_HINT = "put a name with spaces or symbols in backquotes, as in `my name`"


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


@lru_cache(maxsize=128)
def parse(text: str) -> Node:
    """Return the tree of one R expression, or raise a FormulaError with a caret under the fault."""
    parser = Parser(text)
    node = parser.whole()
    if parser.token.kind != "end":
        parser.unexpected()
    return node


class Parser:
    refused: tuple[str, ...] = ("|>", ":=", *"{};@?\\_")  # Symbols that only a script may have

    def __init__(self, text: str) -> None:
        self.text = text
        self.comments: list[Token] = []
        self.tokens = self._tokenize()
        self.position = 0
        self.depth = 0

    def _tokenize(self) -> list[Token]:
        tokens: list[Token] = []
        start = 0
        while start < len(self.text):
            match = _TOKEN.match(self.text, start)
            if match is None or match[0] in self.refused:
                character = self.text[start]
                if character in "\"'`":
                    self.fail(f"the quote {character} is empty or not closed", start)
                self.fail(f"unexpected {character!r}: {_BACKQUOTE_HINT}", start)
            token = Token(str(match.lastgroup), "^" if match[0] == "**" else match[0], start, match.end())
            if token.kind == "comment":
                self.comments.append(token)
            elif token.kind != "space":
                tokens.append(token)
            start = token.end
        end = len(self.text.rstrip())
        return [*tokens, Token("end", "", end, end)]

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, symbol: str) -> bool:
        found = self.token.text == symbol
        if found:
            self.position += 1
        return found

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            self.unexpected(f"'{symbol}' is missing")

    def fail(self, problem: str, start: int) -> NoReturn:
        flat = re.sub(r"\s", " ", self.text)
        before = ("..." if start > 60 else "") + flat[max(0, start - 60) : start]
        after = flat[start : start + 30] + ("..." if len(flat) > start + 30 else "")
        from wcwidth import wcswidth  # Slow to load

        indent = max(wcswidth(before), 0) or len(before)
        raise FormulaError(f"syntax error: {problem}\n  {before}{after}\n  {' ' * indent}^")

    def unexpected(self, hint: str = "") -> NoReturn:
        kind, text, start, _ = self.token
        if kind == "end":
            self.fail(f"unexpected end of input: {hint or 'a variable or number must follow'}", start)
        if kind != "symbol":
            hint = f"an operator is missing, or {_BACKQUOTE_HINT}"
        elif text in ("=", "<-"):
            hint = "compare with == or < -, and separate the sides of a formula with ~"
        self.fail(f"unexpected '{text}'" + (f": {hint}" if hint else ""), start)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"nested more than {MAX_NESTING} deep: compute the variable beforehand", self.token.start)

    def next_precedence(self) -> int | None:
        return syntax.operator_precedence(self.token.text) if self.token.kind == "symbol" else None

    def whole(self) -> Node:
        """Parse an expression that stands within brackets, or alone."""
        return self.expression(syntax.TILDE)

    def expression(self, weakest: int) -> Node:
        """Parse an expression whose operators bind at least as tightly as `weakest`."""
        depth = self.depth
        self.descend()
        node = self.operand()
        while (level := self.next_precedence()) is not None and level >= weakest:
            operands, operators = [node], list[str]()
            while self.next_precedence() == level:
                if operators and level == syntax.COMPARE:
                    self.unexpected("join two comparisons with &")
                operators.append(self.take().text)
                operands.append(self.expression(level if level == syntax.POWER else level + 1))
            node = Chain(tuple(operands), tuple(operators))
            self.descend()
        self.depth = depth
        return node

    def operand(self) -> Node:
        for operator, level in (("-", syntax.SIGN), ("+", syntax.SIGN), ("!", syntax.NOT), ("~", syntax.OR)):
            if self.accept(operator):
                return Unary(operator, self.expression(level))
        node = self.atom()
        while (longer := self.suffixed(node)) is not None:
            node = longer
            self.descend()
        return node

    def suffixed(self, node: Node) -> Node | None:
        if self.accept("$"):
            return Index(node, "$", (Argument(Constant(self.name(), "character")),))
        if self.accept("[["):
            node = Index(node, "[[", self.arguments("]"))
            self.expect("]")
            return node
        return Index(node, "[", self.arguments("]")) if self.accept("[") else None

    def atom(self) -> Node:
        kind, text, start, _ = self.token
        if self.accept("("):
            inner = self.whole()
            self.expect(")")
            return Parentheses(inner)
        if self.accept("."):
            return Dot()
        if kind == "number":
            return self.imaginary() if text.endswith("i") else _number(self.take().text)
        if kind in ("string", "raw"):
            return Constant(self.name(), "character")
        if text in _CONSTANTS:
            return _CONSTANTS[self.take().text]
        if text in syntax.RESERVED_WORDS:
            self.fail(f"'{text}' is a reserved word: write `{text}` for a column of that name", start)
        return self.name_or_call()

    def imaginary(self) -> Node:
        self.fail("rstep has no complex numbers", self.token.start)

    def name_or_call(self) -> Node:
        package, name = None, self.name()
        if self.accept("::"):
            package, name = name, self.name()
            self.expect("(")
        elif not self.accept("("):
            return Name(name)
        return Call(name, self.arguments(")"), package)

    def name(self) -> str:
        if self.token.kind not in ("name", "string", "raw", "backquoted"):
            self.unexpected()
        kind, text, start, _ = self.take()
        if kind == "name":
            return text
        if kind == "raw":
            return _TOKEN.fullmatch(text)["inner"][1:-1]  # type: ignore[index]

        def unescape(match: re.Match[str]) -> str:
            hexadecimal, octal, letter = match.groups()
            if octal:
                return chr(int(octal, 8))
            if hexadecimal and (code := int(hexadecimal[1:].strip("{}"), 16)) <= sys.maxunicode:
                return chr(code)
            if letter not in _SIMPLE_ESCAPES:
                self.fail(f"'{match[0]}' is not an escape: double the backslash", start + 1 + match.start())
            return _SIMPLE_ESCAPES[letter]

        return _ESCAPE.sub(unescape, text[1:-1])

    def arguments(self, closer: str) -> tuple[Argument, ...]:
        if self.accept(closer):
            return ()
        arguments = []
        while True:
            name = None
            if self.token.kind not in ("end", "symbol") and self.tokens[self.position + 1].text == "=":
                name = self.name()
                self.take()
            empty = self.token.text in (",", closer)
            arguments.append(Argument(None if empty else self.whole(), name))
            if not self.accept(","):
                self.expect(closer)
                return tuple(arguments)


def _number(text: str) -> Constant:
    digits = text.removesuffix("L")
    value = float.fromhex(digits) if digits[:2] in ("0x", "0X") else float(digits)
    return Constant(value, "integer" if text.endswith("L") and value.is_integer() else "double")
