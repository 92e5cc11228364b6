"""A Python expression as text, and how to put one inside another."""

import keyword
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rstep.language.syntax import Constant
from rstep.port.kinds import UNKNOWN, Kind, scalar

LAMBDA, CONDITIONAL, OR, AND, NOT, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN, POWER, ATOM = range(13)


class Untranslatable(Exception):
    """The statement cannot be given R's meaning. The message says why."""


@dataclass(frozen=True)
class Code:
    text: str
    kind: Kind = UNKNOWN
    precedence: int = ATOM
    literal: str | None = None  # A list or range that will do where a function takes the value
    is_fresh: bool = False  # No other variable holds this object.

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"

    @property
    def argument(self) -> str:
        return self.literal or self.text

    def of(self, kind: Kind) -> "Code":
        return replace(self, kind=kind)


def infix(left: Code, operator: str, right: Code, precedence: int, kind: Kind) -> Code:
    binds_right = precedence in (POWER, COMPARISON)
    return Code(f"{left.within(precedence + binds_right)} {operator} {right.within(precedence + 1)}", kind, precedence)


def call(function: str, arguments: Iterable[str], kind: Kind = UNKNOWN) -> Code:
    return Code(f"{function}({', '.join(arguments)})", kind, is_fresh=True)


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"


def by_name(name: str, value: str) -> str:
    return f"{name}={value}" if is_identifier(name) else f"**{{{name!r}: {value}}}"


def string(value: str) -> Code:
    return Code(repr(value), replace(scalar("text", True), constant=value))


def number(constant: Constant) -> Code:
    """A finite one. R writes 100000 as 1e+05 unless it is an integer, so only a small double is written as an int."""
    value = float(constant.value or 0)
    is_int = value.is_integer() and (value < 1e5 or constant.kind == "integer")
    text = str(int(value)) if is_int else repr(value) if math.isfinite(value) else "inf"
    return Code(text, replace(scalar("double", True), constant=value, is_count=is_int))
