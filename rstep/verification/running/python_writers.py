"""Asking the workspace before a Python script writes or removes a file, by way of Python's audit events."""

import os
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from types import FrameType
from typing import Any

from rstep.verification.running.workspace import Workspace

# For each event, the places of its paths, and whether a file's content is still needed
_WRITING = {
    "os.remove": ((0,), False),
    "os.rmdir": ((0,), False),
    "os.mkdir": ((0,), False),
    "shutil.rmtree": ((0,), False),
    "os.rename": ((0, 1), True),
    "os.truncate": ((0,), True),
    "os.utime": ((0,), True),
    "os.chmod": ((0,), True),
    "os.link": ((1,), True),
    "os.symlink": ((1,), True),
    "sqlite3.connect": ((0,), True),
}
_PROGRAMS = {"os.system": 0, "subprocess.Popen": 1}
_EVENTS = {"open", "os.chdir", "os.scandir", *_WRITING, *_PROGRAMS}
# These write their own caches, and may run programs to fill them.
_HOUSEKEEPERS = ("importlib", "numba", "matplotlib.font_manager", "joblib.externals", "joblib._", "multiprocessing")
_watching: list[Callable[[str, tuple[Any, ...]], None]] = []
_turn = threading.RLock()  # The script's threads share one workspace.
# These write from compiled code, which raises no event. The path is the second argument, or is named.
_COMPILED_WRITERS = {
    "polars:DataFrame": ("write_csv", "write_parquet", "write_ipc", "write_json", "write_ndjson", "write_avro"),
    "polars:LazyFrame": ("sink_csv", "sink_parquet", "sink_ipc", "sink_ndjson"),
    "pyarrow.parquet:ParquetWriter": ("__init__",),
    "pyarrow.csv": ("write_csv",),
    "pyarrow.feather": ("write_feather",),
}
_PATH_NAMES = ("file", "path", "where", "output_file", "dest")


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS:
        return
    with _turn:
        if _watching:
            watch = _watching.pop()  # What the workspace does meanwhile is not the script's doing.
            try:
                watch(event, arguments)
            finally:
                _watching.append(watch)


@cache
def _listen() -> None:
    """Add the audit hook, once for all runs, since Python cannot remove one."""
    sys.addaudithook(_audit)


def _announcing(writer: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(writer)
    def write(*arguments: Any, **keywords: Any) -> Any:
        for path in (*arguments[1:2], *map(keywords.get, _PATH_NAMES)):
            if isinstance(path, str | os.PathLike):  # A lazy frame may still read the file, so it is not emptied.
                sys.audit("open", os.path.expanduser(path), "w", os.O_WRONLY)
        return writer(*arguments, **keywords)

    return write


@contextmanager
def compiled_writers_announced(source: str) -> Iterator[None]:
    """Within this block, the writers of the libraries that a script names raise the event that `open` does."""
    writers = []
    for place, names in _COMPILED_WRITERS.items():
        if place.replace(":", ".").partition(".")[0] in source:
            with suppress(ImportError):
                owner = pkgutil.resolve_name(place)
                writers += [(owner, name, getattr(owner, name)) for name in names if hasattr(owner, name)]
    for owner, name, writer in writers:
        setattr(owner, name, _announcing(writer))
    try:
        yield
    finally:
        for owner, name, writer in writers:
            setattr(owner, name, writer)


def _libraries_between(workspace: Workspace) -> list[str]:
    """Return the modules by way of which the script's own code has come here."""
    frame: FrameType | None = sys._getframe(3)
    modules = []
    while frame and not frame.f_code.co_filename.startswith(str(workspace.own)):
        modules.append(str(frame.f_globals.get("__name__")))
        frame = frame.f_back
    return modules


def _paths(event: str, arguments: tuple[Any, ...]) -> tuple[list[Any], bool]:
    if event == "open":
        path, _, flags = arguments
        return [path] if flags & (os.O_WRONLY | os.O_RDWR) else [], not flags & os.O_TRUNC
    places, keeps = _WRITING[event]
    is_within_tree = event in ("os.remove", "os.rmdir") and arguments[1] != -1  # shutil.rmtree has asked for it.
    is_idle = (event == "os.mkdir" and os.path.isdir(arguments[0])) or arguments[0] == ":memory:"
    return [] if is_within_tree or is_idle else [arguments[place] for place in places], keeps


@contextmanager
def writing_within(workspace: Workspace, on_write: Callable[[str], None]) -> Iterator[None]:
    """Within this block, `on_write` is given the name of each file that is about to be written."""

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("os.chdir", "os.scandir"):
            if not isinstance(arguments[0], int):
                prepare = workspace.enter if event == "os.chdir" else workspace.before_walking
                prepare(Path(os.fsdecode(arguments[0] or ".")).absolute())
        elif event in _PROGRAMS:
            if set(_libraries_between(workspace)) <= {"subprocess", "os"}:
                command = arguments[_PROGRAMS[event]]
                words = map(os.fsdecode, command if isinstance(command, list | tuple) else [command])
                workspace.before_running(" ".join(words))
        else:
            paths, keeps = _paths(event, arguments)
            paths = [Path(os.fsdecode(path)).absolute() for path in paths if not isinstance(path, int)]
            if paths and not any(name.startswith(_HOUSEKEEPERS) for name in _libraries_between(workspace)):
                for name in filter(None, (workspace.before_writing(path, keeps) for path in paths)):
                    on_write(name)

    def chdir(path: Any) -> None:
        real_chdir(path if isinstance(path, int) else workspace.in_copy(Path(os.fsdecode(path)).absolute()))

    _listen()
    _watching.append(watch)
    real_chdir, os.chdir = os.chdir, chdir
    try:
        yield
    finally:
        os.chdir = real_chdir
        with _turn:
            _watching.remove(watch)
