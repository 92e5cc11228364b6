"""Running a Python script, and keeping what each top-level statement does."""

import __future__

import ast
import builtins
import contextlib
import io
import os
import sys
import tempfile
import traceback
import types
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rstep import settings
from rstep.base.core.output import print_listener
from rstep.entry_point import watching
from rstep.errors import RDifferenceWarning, RStepError, quoted, user_frame
from rstep.models.model import Model
from rstep.numerics.random import stream
from rstep.printing.reports import Reportable
from rstep.verification.run import SEED, PythonOutput
from rstep.verification.running.python_writers import compiled_writers_announced, writing_within
from rstep.verification.running.workspace import NotAllowed, Workspace, refusal, workspace_for
from rstep.verification.selections import selection_of
from rstep.verification.stopping import Origin
from rstep.verification.text.rendering import is_plain, printing_with, texts_of, with_all_digits
from rstep.verification.values.value import Value

# It is called before the first statement and after each, with the outputs so far and the script's variables.
Watcher = Callable[[list[PythonOutput], Mapping[str, Any]], None]
_DEVICES = "rstep.base.graphics.devices"


@dataclass(frozen=True)
class Script:
    """A parsed Python script. For a notebook, `source` is its code, and `beside` has the data sets that it needs."""

    path: Path
    source: bytes
    tree: ast.Module
    beside: tuple[Path, ...] = ()

    @classmethod
    def read(cls, path: Path, source: bytes | None = None, beside: tuple[Path, ...] = ()) -> "Script":
        try:
            source = path.read_bytes() if source is None else source
            compile(source, str(path), "exec", dont_inherit=True)  # Some errors are not found by parsing alone.
        except OSError as error:
            raise RStepError(f"cannot open file {quoted([path])}: {error.strerror}") from None
        except (SyntaxError, ValueError) as error:
            message = "".join(traceback.format_exception_only(error)).rstrip()
            raise RStepError(f"{quoted([path])} is not valid Python:\n{message}") from None
        return cls(path, source, ast.parse(source), beside)


@dataclass(frozen=True)
class PythonRun:
    outputs: list[PythonOutput]  # If the script stopped at an error, the last one has its traceback.
    files: dict[str, Value]


def run_python(script: Script, watcher: Watcher | None = None, *, allow_outside: bool = False) -> PythonRun:
    source = script.source.decode(errors="replace")
    with workspace_for(script.path, source, allow_outside) as workspace:
        for file in script.beside:
            workspace.bring(file)
        recorder = _Recorder(workspace)
        try:
            with (
                _as_main(workspace, recorder.stream) as variables,
                _fresh_session(),
                compiled_writers_announced(source),
            ):
                recorder.run(script.tree, variables, watcher or (lambda *_: None))
                _close_files([sys.stdout, *variables.values()])
        except NotAllowed as deed:
            raise refusal(script.path, recorder.current.first_line, deed) from None
        return PythonRun(recorder.outputs, workspace.written())


def _close_files(values: list[Any]) -> None:
    """Close the files that the script left open, as Python would when it exits. A standard stream has no path."""
    for file in values:
        name = getattr(file, "name", None) if isinstance(file, io.IOBase) else None
        if isinstance(name, str | os.PathLike) and not str(name).startswith("<") and name != os.devnull:
            file.close()


class _Printed(io.BytesIO):
    def close(self) -> None:
        """Stay open, though the script closes its standard output or drops a wrapper round it."""


class _Recorder:
    """The runner of a script's statements, which keeps what each prints, and what rstep's functions return."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.outputs: list[PythonOutput] = []
        self.bytes = _Printed()
        self.stream = io.TextIOWrapper(self.bytes, "utf-8", write_through=True)
        self.show_warning = warnings.showwarning

    @property
    def current(self) -> PythonOutput:
        return self.outputs[-1]

    def run(self, tree: ast.Module, variables: dict[str, Any], watcher: Watcher) -> None:
        variables["print"], variables["__doc__"] = self.print, ast.get_docstring(tree, clean=False)
        warnings.showwarning = self.warn
        futures = [x for x in tree.body if isinstance(x, ast.ImportFrom) and x.module == "__future__"]
        flags = sum({getattr(__future__, alias.name).compiler_flag for line in futures for alias in line.names})
        sources: dict[int, list[Model]] = {}  # The fits that each line's values come from
        watcher(self.outputs, variables)
        for statement, output in zip(tree.body, _blank_outputs(tree), strict=True):
            self.outputs.append(output)
            output.origin = Origin({id(f): f for _, line in output.rests_on for f in sources.get(line, ())}.values())
            code = compile(ast.Module([statement], []), str(self.workspace.script), "exec", flags, dont_inherit=True)
            goes_on = self._execute(code, variables)
            sources[output.first_line] = output.origin.sources or []
            if not output.error:
                watcher(self.outputs, variables)
            if not goes_on:
                break

    def _execute(self, code: types.CodeType, variables: dict[str, Any]) -> bool:
        """Return whether the script goes on."""
        output, state = self.current, random_state()
        figures, plots = _figure_numbers(), _plots_begun()
        listening = print_listener.set(self.takes_result)
        try:
            with writing_within(self.workspace, output.writes.append), watching(self.returned):
                exec(code, variables)
        except SystemExit as stop:
            output.error = f"It stopped early: exit({stop.code!r})" if stop.code else None
            return False
        except Exception as error:
            frames = error.__traceback__ and error.__traceback__.tb_next
            message = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
            output.error = self.workspace.in_users_terms(message)
            return False
        finally:
            print_listener.reset(listening)
            self.keep_text()
            output.figures = max(len(_figure_numbers() - figures), _plots_begun() - plots)
            output.random_state = now if (now := random_state()) != state else None
        return True

    def keep_text(self) -> None:
        with contextlib.suppress(ValueError, AttributeError):  # The script may have closed or replaced it.
            sys.stdout.flush()
        if text := self.bytes.getvalue().decode("utf-8", "replace"):
            self.current.parts.append(text)
            self.bytes.seek(0)
            self.bytes.truncate()

    def print(self, *values: Any, **keywords: Any) -> None:
        is_one_value = len(values) == 1 and not isinstance(values[0], str) and keywords.keys() <= {"flush"}
        if is_one_value and getattr(sys.stdout, "buffer", None) is self.bytes:
            self.keep_text()
            self.current.parts.append(texts_of(values[0]))
        else:
            builtins.print(*values, **keywords)

    def takes_result(self, value: Any, text: Callable[[], str]) -> bool:
        """Keep a result that `R.print` shows in both its forms, as `print` does."""
        if (
            not isinstance(value, Reportable)
            or is_plain(value)
            or getattr(sys.stdout, "buffer", None) is not self.bytes
        ):
            return False
        self.keep_text()
        self.current.parts.append(with_all_digits(text))
        return True

    def returned(self, function: str, value: Any) -> None:
        output = self.current
        with warnings.catch_warnings(action="ignore"):
            output.selections += filter(None, [selection_of(function, value)])
        if function in ("glmnet", "cv_glmnet"):
            output.lasso = getattr(value, "glmnet_fit", value)
        if isinstance(value, Model):
            # A function may print much else beside the fits that it makes.
            output.origin.add(value, is_source=user_frame()[0].f_code.co_name.startswith("<"))
            # A wrong fit puts no doubt on the data that it was given.
            output.suspects = {name for name in output.suspects if name[1] == output.first_line}
            if value.trace is not None and not any(value is search for search in output.searches):
                output.searches.append(value)

    def warn(self, message: Warning | str, *details: Any, **keywords: Any) -> None:
        if isinstance(message, RDifferenceWarning):
            self.current.corrections.append(str(message))
        self.show_warning(message, *details, **keywords)


def random_state() -> str:
    """Return enough of the generator's state to tell it from any other, as driver.R does."""
    state = stream.bits.state["state"]
    return " ".join(map(str, [state["pos"], *state["key"][:4].astype(np.int32)]))


def _figure_numbers() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _plots_begun() -> int:
    """Count the base plots so far. One may go in a panel of an open figure, or be saved and closed at once."""
    devices = sys.modules.get(_DEVICES)
    return devices.session.begun if devices else 0


def _forget_devices() -> None:
    if devices := sys.modules.get(_DEVICES):
        devices.session.reset()


def _changed_in_place(node: ast.AST) -> str | None:
    """Return the variable in `d["x"] = 0`, in `del d.x`, or in a statement such as `d.dropna(inplace=True)`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
        node = node.value.func
    elif not isinstance(node, ast.Subscript | ast.Attribute) or isinstance(node.ctx, ast.Load):
        return None
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _blank_outputs(tree: ast.Module) -> Iterator[PythonOutput]:
    latest: dict[str, tuple[int, set[tuple[str, int]]]] = {}  # Each variable's line, and what its value rests on
    for statement in tree.body:
        nodes, line = list(ast.walk(statement)), statement.lineno
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)} & latest.keys()
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        bound |= read.intersection(map(_changed_in_place, nodes))
        suspects = {(name, line) for name in bound} | {(name, latest[name][0]) for name in read}
        rests_on = suspects.union(*(latest[name][1] for name in read))
        latest |= dict.fromkeys(bound, (line, rests_on))
        code, last_line = ast.unparse(statement), statement.end_lineno or line
        yield PythonOutput(line, last_line, code, suspects=suspects, rests_on=rests_on, changes=bound)


@contextlib.contextmanager
def _as_main(workspace: Workspace, stdout: io.TextIOWrapper) -> Iterator[dict[str, Any]]:
    """Set up what `python script.py` does, but in the workspace. Give the script's globals."""
    saved = sys.modules["__main__"], tempfile.tempdir
    saved_of_sys = {
        name: getattr(sys, name) for name in ("argv", "path", "dont_write_bytecode", "stdout", "__stdout__")
    }
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = script = str(workspace.script)
    sys.argv, sys.path = [script], [str(workspace.script.parent), *sys.path]
    sys.dont_write_bytecode, tempfile.tempdir = True, str(workspace.temporary)
    vars(sys).update(stdout=stdout, __stdout__=stdout)
    try:
        with contextlib.chdir(workspace.folder):
            yield vars(module)
    finally:
        sys.modules["__main__"], tempfile.tempdir = saved
        vars(sys).update(saved_of_sys)
        for name, loaded in list(sys.modules.items()):
            if str(getattr(loaded, "__dict__", {}).get("__file__")).startswith(str(workspace.own)):
                del sys.modules[name]


@contextlib.contextmanager
def _fresh_session() -> Iterator[None]:
    """Start from R's own options and the shared seed, open no window, and leave the caller's state as it was."""
    state, rounds = stream.bits.state, stream.rounds
    figures, backend = _figure_numbers(), os.environ.get("MPLBACKEND")
    os.environ["MPLBACKEND"] = "Agg"
    stream.rounds = False
    stream.seed(SEED)
    _forget_devices()
    if matplotlib := sys.modules.get("matplotlib"):
        shown_by = matplotlib.get_backend()
        matplotlib.use("Agg")
    try:
        with warnings.catch_warnings(), printing_with(**vars(settings.Settings())):
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive|More than 20 figures")
            yield
    finally:
        stream.bits.state, stream.rounds = state, rounds
        _forget_devices()
        for number in _figure_numbers() - figures:
            sys.modules["matplotlib.pyplot"].close(number)
        if matplotlib:
            matplotlib.use(shown_by)
        if backend:
            os.environ["MPLBACKEND"] = backend
        else:
            os.environ.pop("MPLBACKEND", None)
