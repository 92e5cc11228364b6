"""Running a Python script, and keeping what each top-level statement prints."""

import ast
import builtins
import contextlib
import io
import sys
import traceback
import types
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rstep import settings
from rstep.errors import RDifferenceWarning, RStepError, quoted
from rstep.models.model import Model
from rstep.verification.output import Output
from rstep.verification.rendering import printing_with, texts_of
from rstep.verification.stopping import Origin


class _Recorder:
    """The script's standard output and `print`, and what is told of its statements and of each call's result."""

    def __init__(self, outputs: list[Output]) -> None:
        self.outputs, self.started = outputs, 0
        self.bytes = io.BytesIO()
        self.stream = io.TextIOWrapper(self.bytes, "utf-8", write_through=True)
        self.show_warning = warnings.showwarning

    @property
    def current(self) -> Output:
        return self.outputs[self.started - 1]

    def keep_text(self) -> None:
        if text := self.bytes.getvalue().decode("utf-8", "replace"):
            self.current.parts.append(text)
            self.stream.seek(0)
            self.stream.truncate()

    def start(self, position: int) -> None:
        self.keep_text()
        self.started = position + 1
        lines = {line for _, line in self.current.rests_on}
        earlier = (output.origin.sources or () for output in self.outputs[:position] if output.first_line in lines)
        self.current.origin = Origin({id(fit): fit for sources in earlier for fit in sources}.values())

    def print(self, *values: Any, **keywords: Any) -> None:
        is_one_value = len(values) == 1 and not isinstance(values[0], str) and keywords.keys() <= {"flush"}
        if is_one_value and sys.stdout is self.stream:
            self.keep_text()
            self.current.parts.append(texts_of(values[0]))
        else:
            builtins.print(*values, **keywords)

    def returned(self, value: Any) -> Any:
        if isinstance(value, Model):
            # A function may print much else beside the fits that it makes.
            self.current.origin.add(value, is_source=sys._getframe(1).f_code.co_name == "<module>")
            # A wrong fit puts no doubt on the data that it was given.
            self.current.suspects = {name for name in self.current.suspects if name[1] == self.current.first_line}
            if value.trace is not None and not any(value is search for search in self.current.searches):
                self.current.searches.append(value)
        return value

    def warn(self, message: Warning | str, *details: Any, **keywords: Any) -> None:
        self.current.corrections += [str(message)] * isinstance(message, RDifferenceWarning)
        self.show_warning(message, *details, **keywords)


def _tell(method: str, argument: ast.expr, place: ast.AST) -> ast.expr:
    function = ast.Attribute(ast.Name("__recorder__", ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [argument], []), place)


class _Watcher(ast.NodeTransformer):
    """Wrapping the result, not the function, leaves the script's own frame as the caller, where formulas look."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return _tell("returned", node, node)

    def visit_Module(self, node: ast.Module) -> ast.Module:
        body: list[ast.stmt] = []
        for position, statement in enumerate(node.body):
            is_docstring = position == 0 and ast.get_docstring(node) is not None
            if not (is_docstring or (isinstance(statement, ast.ImportFrom) and statement.module == "__future__")):
                body.append(ast.Expr(_tell("start", ast.Constant(position), statement)))
            body.append(self.visit(statement))
        return ast.fix_missing_locations(ast.Module(body, []))


def _blank_outputs(tree: ast.Module) -> Iterator[Output]:
    latest: dict[str, tuple[int, set[tuple[str, int]]]] = {}  # Each variable's line, and what its value rests on
    for statement in tree.body:
        nodes, line = list(ast.walk(statement)), statement.lineno
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)} & latest.keys()
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        suspects = {(name, line) for name in bound} | {(name, latest[name][0]) for name in read}
        rests_on = suspects.union(*(latest[name][1] for name in read))
        latest |= dict.fromkeys(bound, (line, rests_on))
        yield Output(line, statement.end_lineno or line, ast.unparse(statement), suspects=suspects, rests_on=rests_on)


@contextlib.contextmanager
def _as_main(script: Path) -> Iterator[dict[str, Any]]:
    """What `python script.py` sets up. Gives the script's globals."""
    saved = sys.argv, list(sys.path), sys.modules["__main__"]
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__, sys.argv, sys.path[:0] = str(script), [str(script)], [str(script.resolve().parent)]
    try:
        with warnings.catch_warnings(), printing_with(**settings.options()):
            yield vars(module)
    finally:
        sys.argv, sys.path[:], sys.modules["__main__"] = saved


def run_python(script: Path) -> list[Output]:
    """One output for each statement that ran. If the script stopped at an error, the last one has its traceback."""
    try:
        tree = ast.parse(script.read_bytes(), str(script))
        recorder = _Recorder(list(_blank_outputs(tree)))
        code = compile(_Watcher().visit(tree), str(script), "exec")
    except OSError as error:
        raise RStepError(f"cannot open file {quoted([script])}: {error.strerror}") from None
    except (SyntaxError, ValueError) as error:
        message = "".join(traceback.format_exception_only(error)).rstrip()
        raise RStepError(f"{quoted([script])} is not valid Python:\n{message}") from None
    with _as_main(script) as names, contextlib.redirect_stdout(recorder.stream):
        names |= {"print": recorder.print, "__recorder__": recorder}
        warnings.showwarning = recorder.warn
        try:
            exec(code, names)
        except SystemExit as stop:
            if stop.code:
                recorder.current.error = f"It stopped early: exit({stop.code!r})"
        except Exception as error:
            frames = error.__traceback__ and error.__traceback__.tb_next
            recorder.current.error = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    recorder.keep_text()
    return recorder.outputs[: recorder.started]
