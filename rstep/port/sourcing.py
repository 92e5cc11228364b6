"""A script with the statements of each file that it sources put after the call, as R runs them."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from rstep.errors import RStepError
from rstep.language.script_syntax import Assignment, Braces, Function, Statement
from rstep.language.syntax import Argument, Call, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port.analysis import Sourced
from rstep.port.documents.document import document_of
from rstep.port.errors import Untranslatable
from rstep.port.packages.base.folders import project_root
from rstep.port.passes.folders import Folders
from rstep.port.passes.matching import matched
from rstep.verification.running.r_script import source_of

_SIGNATURE = Signature(
    ("file", "local", "echo", "print.eval"), ("verbose", "chdir", "encoding", "keep.source"), required=("file",)
)
_SEPARATORS = {"file.path": "/", "paste0": "", "paste": " "}
_DEEPEST = 20


@dataclass(frozen=True)
class File:
    """A sourced file. A place is the number of a statement in the `Whole`."""

    path: Path
    name: str  # As the script wrote it, from the folder of the port
    start: int  # The place of its first statement, which follows the call
    stop: int
    comments: tuple[str, ...]  # After its last statement


@dataclass
class Whole:
    """The statements of a script and of the files that it sources, in the order in which they run."""

    statements: list[Statement] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # For each, the line of the script itself that runs it
    files: dict[int, File] = field(default_factory=dict)  # By the place of the call


class Sourcing:
    """The pass that follows calls of `source`.

    It works out paths from constants alone. Lowering confirms each, with all that it knows.
    """

    def __init__(self, folder: Path, encoding: str, most: int) -> None:
        self.start, self.encoding, self.most = folder.resolve(), encoding, most
        self.whole, self.folders = Whole(), Folders(self.start)
        self.texts: dict[str, str] = {}  # The variables that hold a known string
        self.standing: dict[Path, set[str]] = {}  # The files of functions alone, while none of those has changed

    def followed(self, script: Braces) -> Whole:
        is_rs = "source" not in analysis.assigned(script) and "source" in analysis.called(script)
        for statement in script.statements:
            self._add(statement, statement.first_line, () if is_rs else None)
        return self.whole

    def _add(self, statement: Statement, line: int, callers: tuple[Path, ...] | None) -> None:
        whole, node = self.whole, statement.node
        whole.statements.append(statement)
        whole.lines.append(line)
        if callers is None:
            return
        while isinstance(node, Call) and node.function in analysis.QUIETLY and len(node.arguments) == 1:
            node = node.arguments[0].value or Name("")
        if not (isinstance(node, Call) and node.function == "source"):
            self._note(node)
            return
        try:
            if statement.may_fail:
                raise Untranslatable("R would go on after an error in the file, and skip the rest of it")
            self._source(node, line, callers)
        except Untranslatable as error:
            whole.statements[-1] = replace(statement, node=Sourced("source", node.arguments, reason=str(error)))
            self.standing = {}

    def _note(self, node: Node) -> None:
        """Note what a statement does to the known strings, the working folder and the sourced functions."""
        changed = analysis.assigned(node) | analysis.assigned_globally(node)
        if {"rm", "remove", "load", "assign", "source"}.isdisjoint(analysis.called(node)):
            self.standing = {path: names for path, names in self.standing.items() if names.isdisjoint(changed)}
        else:
            self.standing = {}
        value = self._text(node.value) if isinstance(node, Assignment) and isinstance(node.target, Name) else None
        for name in changed:
            self.texts.pop(name, None)
        match node:
            case Assignment(Name(name)) if value is not None:
                self.texts[name] = value
            case Call("setwd", (Argument(folder),)) if (path := self._text(folder)) and not self.folders.lacks(path):
                self.folders.working = self.folders.full(path)

    def _text(self, node: Node | None) -> str | None:
        match node:
            case Constant(str(value), "character"):
                return value
            case Name(name):
                return self.texts.get(name)
            case Call("getwd", ()) if self.folders.working:
                return self.folders.working.as_posix()
            case Call(name, arguments) if name in (*_SEPARATORS, "here") and not any(one.name for one in arguments):
                parts = [part for one in arguments if (part := self._text(one.value)) is not None]
                if len(parts) == len(arguments):
                    return _SEPARATORS[name].join(parts) if name in _SEPARATORS else self._in_project(parts)
        return None

    def _in_project(self, parts: list[str]) -> str | None:
        try:
            return project_root(self.start).joinpath(*parts).as_posix()
        except Untranslatable:
            return None

    def _source(self, node: Call, line: int, callers: tuple[Path, ...]) -> None:
        given = {str(m.parameter): m.argument.value for m in matched("source", _SIGNATURE, node.arguments)}
        flags = {name: _flag(name, given[name]) for name in given.keys() - {"file", "encoding"}}
        if flags.get("echo") or flags.get("print.eval") or flags.get("verbose"):
            raise Untranslatable("rstep's source does not echo the file, nor print its values")
        if (name := self._text(given["file"])) is None or (path := self.folders.full(name)) is None:
            raise Untranslatable("only running the script would tell which file it sources")
        if path.resolve() in callers or len(callers) == _DEEPEST:
            raise Untranslatable(f"{name} is sourced from within itself, or too deeply")
        script = Braces(()) if path in self.standing else self._read(path, name, given.get("encoding"))
        statements, whole = list(script.statements), self.whole
        if len(whole.statements) + len(statements) > self.most:
            raise Untranslatable(f"with {name}, the script has more than {self.most:,} statements")
        are_definitions = all(_only_defines(statement.node) for statement in statements)
        if flags.get("chdir") and not are_definitions and path.parent != self.folders.working:
            if "setwd" in analysis.called(script):
                raise Untranslatable(f"{name} calls setwd, and chdir would undo that")
            here = self.folders.working or self.start
            statements = [_move(path.parent, here), *statements, _move(here, path.parent)]
        call = Sourced("source", (Argument(given["file"]),), path=path)
        whole.statements[place := len(whole.statements) - 1] = replace(whole.statements[-1], node=call)
        for statement in statements:
            self._add(statement, line, (*callers, path.resolve()))
        shown = Path(os.path.relpath(path, self.start)).as_posix() if path.is_relative_to(self.start) else name
        whole.files[place] = File(path, shown, place + 1, len(whole.statements), script.comments)
        if statements and are_definitions:
            self.standing[path] = analysis.assigned(script)

    def _read(self, path: Path, name: str, encoding: Node | None) -> Braces:
        if not os.path.isfile(path):
            raise Untranslatable(f"there is no file {name} here")
        try:
            return document_of(source_of(path, self._text(encoding) or self.encoding)).script
        except RStepError as error:
            raise Untranslatable(f"{name} cannot be read: {error}") from None


def _flag(name: str, node: Node | None) -> bool:
    if isinstance(node, Constant) and node.kind == "logical" and node.value is not None:
        return bool(node.value)
    if isinstance(node, Name) and node.name in ("T", "F"):
        return node.name == "T"
    if name == "local" and getattr(node, "function", "") in ("globalenv", "knit_global"):
        return False
    raise Untranslatable(f"rstep's source takes only TRUE or FALSE for {name}")


def _only_defines(node: Node) -> bool:
    if isinstance(node, Assignment):
        return isinstance(node.target, Name) and isinstance(node.value, Function)
    return getattr(node, "function", "") in ("library", "require")


def _move(to: Path, start: Path) -> Statement:
    way = Path(os.path.relpath(to, start)).as_posix()
    return Statement(analysis.call_of("setwd", analysis.text(way)), f'setwd("{way}")', 1, 1)
