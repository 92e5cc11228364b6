"""Python's statements, with the script's comments among them."""

from dataclasses import dataclass, field

from rstep.port.python.expressions import Expr, Name, Tree, Tuple


@dataclass(frozen=True, kw_only=True)
class Stmt(Tree):
    remark: str = ""  # The comment at its end


Block = tuple[Stmt, ...]


@dataclass(frozen=True)
class Comment(Stmt):
    """A comment of the script's, with its #. An empty one is a blank line."""

    text: str


@dataclass(frozen=True)
class Quoted(Stmt):
    """Text that is kept as a comment, such as a statement of R's."""

    text: str


@dataclass(frozen=True)
class Loss(Quoted):
    """A comment on what R draws and the port does not. The reports repeat it."""


@dataclass(frozen=True)
class Evaluate(Stmt):
    value: Expr
    is_result: bool = field(default=False, compare=False)  # Of a plot's statements, it gives the plot's value.


@dataclass(frozen=True)
class Assign(Stmt):
    target: Expr
    value: Expr


@dataclass(frozen=True)
class Delete(Stmt):
    target: Expr


@dataclass(frozen=True)
class Return(Stmt):
    value: Expr


@dataclass(frozen=True)
class Jump(Stmt):
    word: str  # "break" or "continue"


@dataclass(frozen=True)
class Global(Stmt):
    names: tuple[str, ...]
    word: str = "global"  # Or "nonlocal"


@dataclass(frozen=True)
class If(Stmt):
    test: Expr
    then: Block
    otherwise: Block = ()


@dataclass(frozen=True)
class For(Stmt):
    variable: Name | Tuple
    values: Expr
    body: Block


@dataclass(frozen=True)
class While(Stmt):
    test: Expr
    body: Block


@dataclass(frozen=True)
class Def(Stmt):
    name: str
    parameters: tuple[Expr, ...]  # Each is a Name, a Keyword with its default, or Starred.
    body: Block


@dataclass(frozen=True)
class Except(Stmt):
    caught: Expr
    name: str  # It may be empty.
    body: Block


@dataclass(frozen=True)
class Try(Stmt):
    body: Block
    handlers: tuple[Except, ...]
    final: Block | None = None


@dataclass(frozen=True)
class With(Stmt):
    manager: Expr
    body: Block


@dataclass(frozen=True)
class Import(Stmt):
    """The import of a sourced file's module. It stays in its place among the statements."""

    module: str
    names: tuple[str, ...]
