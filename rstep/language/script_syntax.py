"""The parts of a script's tree that no formula has."""

from dataclasses import dataclass

from rstep.language.syntax import Argument, Construct, Node


@dataclass(frozen=True)
class Statement:
    node: Node
    text: str
    first_line: int
    last_line: int
    comments: tuple[str, ...] = ()  # Those above and within it. An empty one is a blank line.
    remark: str = ""  # The comment at its end
    may_fail: bool = False  # R goes on after an error in it, as in a chunk with error=TRUE.
    chunk: int = 0  # In a document, the first line of its chunk
    chunk_label: str = ""


@dataclass(frozen=True)
class Braces(Construct):
    statements: tuple[Statement, ...]
    comments: tuple[str, ...] = ()  # After the last statement

    def parts(self) -> list[Node]:
        return [statement.node for statement in self.statements]


@dataclass(frozen=True)
class Assignment(Construct):
    target: Node
    value: Node
    is_global: bool = False  # <<-

    def parts(self) -> list[Node]:
        return [self.target, self.value]


@dataclass(frozen=True)
class If(Construct):
    condition: Node
    then: Braces
    otherwise: Braces | None

    def parts(self) -> list[Node]:
        return [self.condition, self.then, *([self.otherwise] if self.otherwise else [])]


@dataclass(frozen=True)
class For(Construct):
    variable: str
    values: Node
    body: Braces

    def parts(self) -> list[Node]:
        return [self.values, self.body]


@dataclass(frozen=True)
class While(Construct):
    """A `while` loop. `repeat` is one whose condition is TRUE."""

    condition: Node
    body: Braces

    def parts(self) -> list[Node]:
        return [self.condition, self.body]


@dataclass(frozen=True)
class Jump(Construct):
    word: str  # "break" or "next"

    def parts(self) -> list[Node]:
        return []


@dataclass(frozen=True)
class Function(Construct):
    parameters: tuple[Argument, ...]  # Each has a name, and its default for a value.
    body: Braces

    def parts(self) -> list[Node]:
        return [*(parameter.value for parameter in self.parameters if parameter.value is not None), self.body]


@dataclass(frozen=True)
class Qualified(Construct):
    """A name with its package, as in MASS::Boston."""

    package: str
    name: str

    def parts(self) -> list[Node]:
        return []


@dataclass(frozen=True)
class Application(Construct):
    """A call of something other than a name, as in knitr::opts_chunk$set()."""

    function: Node
    arguments: tuple[Argument, ...]

    def parts(self) -> list[Node]:
        return [self.function, *(argument.value for argument in self.arguments if argument.value is not None)]


@dataclass(frozen=True)
class Unsupported(Construct):
    """Valid R that rstep has no meaning for, such as `a := b` or `2i`. It costs only its statement."""

    reason: str
    within: tuple[Node, ...] = ()

    def parts(self) -> list[Node]:
        return list(self.within)
