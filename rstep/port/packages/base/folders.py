"""The working folder and paths: `setwd`, `getwd`, `dir.create`, `file.exists`, `file.path`, and the package here."""

import os
from dataclasses import replace
from pathlib import Path

from rstep.language.syntax import Call
from rstep.matching import Signature
from rstep.port import python as py
from rstep.port.analysis import Sourced
from rstep.port.errors import Untranslatable
from rstep.port.kinds import scalar
from rstep.port.packages.base.functions import package
from rstep.port.passes.idioms.rules import base
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Effect, Package, Record

here = Package("here")

_TEXT = scalar("text", True)
_ROOT_MARKS = (".here", "*.Rproj", ".git")


def _path(call: Invocation, others: tuple[str, ...] = ()) -> py.Expr:
    """Return the first argument, which must be one path."""
    first = "dir" if call.node.function == "setwd" else "path"
    matches = call.matches(Signature((first, *others), required=(first,)))
    path = call.value(next(m.argument.value for m in matches if m.parameter == first and m.argument.value))
    if path.kind.form not in ("scalar", None):
        raise Untranslatable(f"rstep's {call.node.function} takes only one path")
    return path


def _expanded(path: py.Expr) -> py.Expr:
    is_plain = isinstance(path.kind.constant, str) and not path.kind.constant.startswith("~")
    return path if is_plain else py.method(py.Imported("os", "path"), "expanduser", path)


def _lacking_folder(context: Context, node: Call) -> str | None:
    """Return the folder if it is another machine's, or an empty string if the script asks such as RStudio for it."""
    if context.scope.outer or context.folders.has_moved or context.folders.lost_at or len(node.arguments) != 1:
        return None
    try:
        with context.own_prelude():
            path = _path(Invocation(context, node, Record())).kind.constant
    except Untranslatable:
        return ""
    return path if isinstance(path, str) and context.folders.lacks(path) else None


@package.statement(
    "setwd",
    effects=Effect.MOVES,
    is_visible=False,
    nests=True,
    is_set_up=lambda context, node: _lacking_folder(context, node) is not None,
)
def _setwd(call: Invocation) -> list[py.Stmt]:
    context, folders = call.context, call.context.folders
    if (lacking := _lacking_folder(context, call.node)) is not None:
        is_full = lacking[:1] in ("", "/", "\\", "~") or lacking[1:2] == ":"  # As any system writes one
        folders.lacking[context.line] = not is_full
        return []
    value = _path(call)
    path = value.kind.constant if isinstance(value.kind.constant, str) else None
    folders.check_followed(path)
    if path is not None and folders.lacks(path):
        raise Untranslatable(f"there is no folder {path} here")
    if any(folders.lacking.values()) and not (path and os.path.isabs(path)):
        raise Untranslatable(f"it starts from the folder of line {max(folders.lacking)}, which is not here")
    old, new = folders.working, None if path is None else folders.full(path)
    is_within = all(one and one.is_relative_to(context.data_sets.folder.resolve()) for one in (old, new))
    if old and new and is_within and os.path.isabs(os.path.expanduser(path or "")):
        value = py.string(Path(os.path.relpath(new, old)).as_posix())  # The check runs the port in a copy.
    folders.has_moved = folders.has_moved or old is None or old != new
    if call.node is context.outline.nodes[context.place]:
        folders.working, folders.lost_at = new, None
    return [py.Evaluate(py.call(py.Imported("os", "chdir"), _expanded(value)))]


@package.rule("setwd")
def _setwd_as_value(call: Invocation) -> py.Expr:
    """Lower `setwd` as a value, which is the folder that is left."""
    context = call.context
    if _lacking_folder(context, call.node) is not None:
        raise Untranslatable("it keeps the folder from before a move to one that is not here")
    old = py.Name(context.reserve("old_folder"), kind=_TEXT)
    context.before([py.Assign(old, _working_folder(call).of(_TEXT)), *_setwd(call)])
    return old


@package.rule("dir.create")
def _dir_create_as_value(call: Invocation) -> py.Expr:
    """Lower `dir.create` as a value, which is whether the folder is new."""
    context, path = call.context, _path(call, ("showWarnings", "recursive"))
    if path.effects:
        raise Untranslatable("its path has effects, and would be computed twice")
    is_new = py.Name(context.reserve("is_new"), kind=scalar("logical", True))
    is_there = py.method(py.Imported("os", "path"), "exists", _expanded(path))
    context.before([py.Assign(is_new, py.Prefix("not", is_there)), *_dir_create(call)])
    return is_new


@package.rule("getwd", is_set_up=True)
def _working_folder(call: Invocation) -> py.Expr:
    folders = call.context.folders
    folders.check_followed()
    if folders.lacking:
        raise Untranslatable(f"the folder of line {max(folders.lacking)} is not here")
    known = None if folders.working is None or call.context.scope.outer else folders.working.as_posix()
    return py.call(py.Imported("os", "getcwd"), kind=replace(_TEXT, constant=known))


@package.statement("dir.create", effects=Effect.WRITES, is_visible=False, nests=True)
def _dir_create(call: Invocation) -> list[py.Stmt]:
    """Lower `dir.create` as a statement. R only warns if the folder is there."""
    folders, others = call.context.folders, ("showWarnings", "recursive")
    path, options = _path(call, others), list[py.Expr]()
    folders.check_followed(path.kind.constant)
    for match in call.matches(Signature(("path", *others))):
        if match.parameter == "recursive" and match.argument.value:
            options.append(py.Keyword("parents", call.value(match.argument.value)))
    if isinstance(path.kind.constant, str) and (full := folders.full(path.kind.constant)):
        if not options and full.parent not in folders.made and not os.path.isdir(full.parent):
            raise Untranslatable(f"there is no folder {full.parent} here")
        folders.made |= {full, *full.parents}
    elif not call.context.scope.outer:
        folders.working = None  # Any folder may now be there.
    folder = py.call(py.Imported("pathlib", "Path"), _expanded(path))
    return [py.Evaluate(py.method(folder, "mkdir", *options, exist_ok=True))]


@package.rule("file.exists dir.exists")
def _exists(call: Invocation) -> py.Expr:
    path, folders = _path(call), call.context.folders
    folders.check_followed(path.kind.constant)
    known = folders.full(path.kind.constant) if isinstance(path.kind.constant, str) else None
    if known and folders.saved.get(known):
        raise Untranslatable("the port may have saved this as a pickle, under another name")
    test = "isdir" if call.node.function == "dir.exists" else "exists"
    return py.method(py.Imported("os", "path"), test, _expanded(path), kind=scalar("logical", True))


@package.rule("file.path")
def _file_path(call: Invocation) -> py.Expr:
    values = call.values()
    if len(values) < len(call.node.arguments) or not values or not all(value.kind.is_scalar for value in values):
        return call.emit()
    return call.emit(kind=replace(_TEXT, constant=call.joined("/")))


def _is_root(folder: Path) -> bool:
    if any(any(folder.glob(mark)) for mark in _ROOT_MARKS):
        return True
    if (folder / "DESCRIPTION").is_file():
        raise Untranslatable(f"{folder} may be a package, and so the root: mark the root with a file called .here")
    return False


def project_root(start: Path) -> Path:
    return next(filter(_is_root, (start, *start.parents)), start)


@here.rule("here")
def _in_project(call: Invocation) -> py.Expr:
    """Lower `here` as a path from the project's root.

    The root is the nearest folder that is marked as a project's, or else the one where the script starts.
    """
    context, start = call.context, call.context.data_sets.folder.resolve()
    context.folders.check_followed()
    if context.folders.has_moved or context.folders.lacking or (context.scope.outer and context.may_move):
        raise Untranslatable("after setwd, the project's root depends on when the package here was loaded")
    if any(argument.name or argument.value is None for argument in call.node.arguments):
        raise Untranslatable("rstep's here takes only the parts of a path")
    root, parts = project_root(start), call.values()
    way, rest = Path(os.path.relpath(root, start)).as_posix(), call.joined("/")
    if rest is None:
        full = py.method(py.Imported("os", "path"), "abspath", way)
        is_one = all(part.kind.is_scalar for part in parts)
        return base("file_path", full, *parts, kind=_TEXT if is_one else replace(_TEXT, form="vector"))
    known = replace(_TEXT, constant=(root / rest).as_posix())
    return py.method(py.Imported("os", "path"), "abspath", Path(way, rest).as_posix(), kind=known)


@package.statement("source", effects=Effect.SETS_ANY | Effect.UNKNOWN)
def _source(call: Invocation) -> list[py.Stmt]:
    """Confirm that the file whose statements follow is the one that R would read."""
    context, node = call.context, call.node
    if not isinstance(node, Sourced) or node.path is None:
        raise Untranslatable(getattr(node, "reason", "rstep follows source only as a statement of its own"))
    path = _path(call).kind.constant
    context.folders.check_followed(path)
    if not isinstance(path, str) or context.folders.full(path) != node.path:
        raise Untranslatable("only running the script would tell which file it sources")
    context.use_file(path)
    return [py.Quoted(context.source)]


@package.rule("source")
def _nested_source(call: Invocation) -> py.Expr:
    raise Untranslatable("rstep follows source only as a statement of its own, outside any block or function")
