"""Python's expressions, each with what is known of its value. Two are equal if they are written alike."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from rstep.port.kinds import UNKNOWN, Kind, scalar
from rstep.port.sizes import Identity


class Tree:
    """A node of the emitted tree."""

    def parts(self) -> Iterator["Tree"]:
        for name in getattr(self, "__match_args__", ()):
            value = getattr(self, name)
            yield from (part for part in (value if isinstance(value, tuple) else (value,)) if isinstance(part, Tree))

    def walk(self) -> Iterator["Tree"]:
        waiting: list[Tree] = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.parts()


@dataclass(frozen=True, kw_only=True)
class Expr(Tree):
    kind: Kind = field(default=UNKNOWN, compare=False, repr=False)
    # A list, range or string that will do where a function of rstep's takes the value
    plain: "Expr | None" = field(default=None, compare=False, repr=False)
    # The call of a helper that this stands for, whatever an idiom has made of it
    origin: "Call | None" = field(default=None, compare=False, repr=False)
    is_fresh: bool = field(default=False, compare=False, repr=False)  # No variable holds this object.
    identity: Identity | None = field(default=None, compare=False, repr=False)
    has_effect: bool = field(default=False, compare=False, repr=False)  # Of its own, apart from its parts

    def of(self, kind: Kind) -> Self:
        """Return this expression with another kind."""
        return replace(self, kind=kind)

    @property
    def exact(self) -> Self:
        """This value for a place where no plain stand-in will do."""
        return replace(self, plain=None) if self.plain else self

    @cached_property
    def effects(self) -> int:
        """The number of calls within it that must run just once, and in their turn."""
        return self.has_effect + sum(part.effects for part in self.parts() if isinstance(part, Expr))


@dataclass(frozen=True)
class Name(Expr):
    name: str


@dataclass(frozen=True)
class Imported(Expr):
    """Something of a module's, such as np.log or len. The printer chooses its spelling and notes the import."""

    module: str  # A key of `names.MODULES`
    name: str


@dataclass(frozen=True)
class Literal(Expr):
    value: Any  # A string, a finite number, a bool, None or Ellipsis


@dataclass(frozen=True)
class Formatted(Expr):
    """An f-string."""

    pieces: tuple[str | Name, ...]


@dataclass(frozen=True)
class Attribute(Expr):
    owner: Expr
    name: str


@dataclass(frozen=True)
class Subscript(Expr):
    owner: Expr
    index: Expr


@dataclass(frozen=True)
class Slice(Expr):
    start: Expr | None = None
    stop: Expr | None = None
    step: Expr | None = None


@dataclass(frozen=True)
class Keyword(Expr):
    """An argument by name. The name need not be an identifier."""

    name: str
    value: Expr


@dataclass(frozen=True)
class Starred(Expr):
    value: Expr
    stars: str = "*"


@dataclass(frozen=True)
class Call(Expr):
    function: Expr
    arguments: tuple[Expr, ...]  # The keywords come last.

    @property
    def positional(self) -> list[Expr]:
        return [argument for argument in self.arguments if not isinstance(argument, Keyword)]

    @property
    def keywords(self) -> dict[str, Expr]:
        return {argument.name: argument.value for argument in self.arguments if isinstance(argument, Keyword)}


@dataclass(frozen=True)
class Operation(Expr):
    left: Expr
    operator: str
    right: Expr


@dataclass(frozen=True)
class Prefix(Expr):
    operator: str  # "-", "~" or "not"
    operand: Expr


@dataclass(frozen=True)
class Conditional(Expr):
    test: Expr
    yes: Expr
    no: Expr


@dataclass(frozen=True)
class Lambda(Expr):
    parameters: tuple[str, ...]
    body: Expr


@dataclass(frozen=True)
class Comprehension(Expr):
    """A list, as in [item for variable in values if test]. With a `key` it is a dict."""

    item: Expr
    variable: Expr
    values: Expr
    test: Expr | None = None
    key: Expr | None = None


@dataclass(frozen=True)
class Walrus(Expr):
    target: Name
    value: Expr


@dataclass(frozen=True)
class Checked(Expr):
    """The read of a file. It is written as `check`, and compared without it."""

    read: Expr
    check: Expr = field(compare=False)

    def parts(self) -> Iterator[Tree]:
        yield self.check


@dataclass(frozen=True)
class List(Expr):
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class Tuple(Expr):
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class Dict(Expr):
    keys: tuple[Expr, ...]
    values: tuple[Expr, ...]


NONE, EMPTY = Literal(None), Literal(...)  # EMPTY is an index or an argument that is not given.
# Where one of these is wanted, a string or a number stands for its literal, and a list, tuple or dict for its display.
Value = Expr | str | float | list[Any] | tuple[Any, ...] | dict[str, Any] | None


def as_expr(value: Value) -> Expr:
    match value:
        case Expr():
            return value
        case list():
            return List(tuple(map(as_expr, value)))
        case tuple():
            return Tuple(tuple(map(as_expr, value)))
        case dict():
            return Dict(tuple(map(as_expr, value)), tuple(map(as_expr, value.values())))
    return string(value) if isinstance(value, str) else Literal(value)


def string(value: str) -> Literal:
    return Literal(value, kind=replace(scalar("text", True), constant=value))


def call(function: Expr, /, *arguments: Value, kind: Kind = UNKNOWN, **keywords: Value) -> Call:
    named = (Keyword(name, as_expr(value)) for name, value in keywords.items())
    return Call(function, (*map(as_expr, arguments), *named), kind=kind, is_fresh=True)


def method(owner: Expr, name: str, /, *arguments: Value, kind: Kind = UNKNOWN, **keywords: Value) -> Call:
    return call(Attribute(owner, name), *arguments, kind=kind, **keywords)


def builtin(name: str) -> Imported:
    return Imported("builtins", name)


def numpy(name: str, /, *arguments: Value, kind: Kind = UNKNOWN, **keywords: Value) -> Call:
    return call(Imported("np", name), *arguments, kind=kind, **keywords)


def subscript(owner: Expr, *indices: Value, by: str = "", kind: Kind = UNKNOWN) -> Subscript:
    """Return owner[indices], or with `by` such as owner.iloc[indices]."""
    index = as_expr(indices[0] if len(indices) == 1 else indices)
    return Subscript(Attribute(owner, by) if by else owner, index, kind=kind)


def identity_of(value: Expr) -> Hashable | None:
    """Return what equal values share, if anything is known to."""
    if isinstance(value, Keyword):
        return (inner := identity_of(value.value)) and (value.name, inner)
    if value.kind.is_scalar and value.kind.constant is not None:
        return value.kind.mode, value.kind.constant
    if value in (NONE, EMPTY):
        return "none" if value == NONE else "empty"
    return value.identity


def operation(left: Value, operator: str, right: Value, kind: Kind = UNKNOWN) -> Operation:
    return Operation(as_expr(left), operator, as_expr(right), kind=kind, is_fresh=True)


def column(frame: Expr, name: str) -> Subscript:
    """Return frame[name], with the column's kind."""
    kind = frame.kind.column(name)
    kind = replace(kind, held="column") if kind.form and frame.kind.form and not frame.kind.is_one_group else kind
    return Subscript(frame, string(name), kind=kind, identity=frame.identity and frame.identity.derived(name))


def plainly(value: Expr) -> Expr:
    """Return the value as it is written where a function of rstep's takes it."""
    return Keyword(value.name, plainly(value.value)) if isinstance(value, Keyword) else value.plain or value


def whole_number(value: Expr) -> int | None:
    """Return the number, if this is the literal of an int."""
    if isinstance(value, Prefix) and value.operator == "-" and isinstance(value.operand, Literal):
        return None if (size := whole_number(value.operand)) is None else -size
    return value.value if isinstance(value, Literal) and type(value.value) is int else None
