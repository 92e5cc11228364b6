"""Running an R script or document, and keeping what each top-level statement does."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rstep.errors import RStepError, quoted
from rstep.verification.run import SEED, Record, ROutput, digest_of
from rstep.verification.running.messages import decoded, value_of
from rstep.verification.running.workspace import NotAllowed, Workspace, refusal, workspace_for
from rstep.verification.selections import Selection
from rstep.verification.text.console import text_of
from rstep.verification.values.sketch import sketch_of
from rstep.verification.values.value import Cells, Value

DOCUMENTS = (".rmd", ".qmd")
SCRIPTS = (".r", *DOCUMENTS)
_MOST_CELLS = 30_000_000  # Past these, long vectors are sketched as they arrive.
_SHORT = 1000
_REMEDY = "put Rscript on the PATH or its path in RSCRIPT, or pass a record or a file of R's output"


def find_rscript() -> str | None:
    return os.environ.get("RSCRIPT") or shutil.which("Rscript")


def source_of(script: Path, encoding: str) -> str:
    if script.suffix.lower() not in SCRIPTS:
        raise RStepError(f"{quoted([script])} is not an R script: give a .R, .Rmd or .qmd file")
    text = text_of(script, "script", encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise RStepError(f"{quoted([script])} holds zero bytes: if it was saved as UTF-16, give --encoding utf-16")
    return text


def run_r(script: Path, encoding: str = "utf-8", *, goes_on: bool = False, allow_outside: bool = False) -> Record:
    """Run a script in R, and return its record. R stops at the first error, unless it `goes_on` as a console does."""
    source = source_of(script, encoding)
    if (rscript := find_rscript()) is None:
        raise RStepError(f"R is needed to run {quoted([script])}: {_REMEDY}")
    rscript = os.path.abspath(rscript) if os.path.dirname(rscript) else rscript
    with workspace_for(script, source, allow_outside) as workspace:
        name = Path(os.path.relpath(script)).as_posix()
        session = _Session(workspace, Record(name, digest_of(source), "", [], {}))
        try:
            session.run(rscript, source, goes_on)
        except NotAllowed as deed:
            raise refusal(script, session.line_in(source), deed) from None
        except OSError as error:
            raise RStepError(f"cannot run {quoted([rscript])} ({error.strerror}): {_REMEDY}") from None
        return session.record


class _Session:
    """One run of driver.R."""

    def __init__(self, workspace: Workspace, record: Record) -> None:
        self.workspace, self.record = workspace, record
        self.is_document = Path(record.script).suffix.lower() in DOCUMENTS
        self.mailbox, self.printed, self.errors = (workspace.own / name for name in ("mailbox", "printed", "errors"))
        self.offsets: list[int] = []  # Where each statement's text starts
        self.variables: dict[str, Value] = {}
        self.is_within_statement, self.room = False, _MOST_CELLS

    def run(self, rscript: str, source: str, goes_on: bool) -> None:
        workspace = self.workspace
        self.mailbox.mkdir()
        # It lies beside the script, as a document's children are found from there.
        (in_utf8 := workspace.script.with_name(f".rstep{workspace.script.suffix}")).write_bytes(source.encode())
        settings = {
            "DRIVER": Path(__file__).parent,
            "SCRIPT": in_utf8,
            "MAILBOX": self.mailbox,
            "PRINTED": self.printed,
            "NAME": self.record.script,
            "SEED": SEED,
            "GOES_ON": "yes" if goes_on else "",
            "IS_DOCUMENT": "yes" if self.is_document else "",
        }
        environment = _environment(rscript, workspace) | {f"RSTEP_{name}": str(x) for name, x in settings.items()}
        command = [rscript, "--no-init-file", str(Path(__file__).with_name("driver.R"))]
        with self.printed.open("wb") as printed, self.errors.open("wb") as errors:
            process = subprocess.Popen(
                command, cwd=workspace.folder, env=environment, stdin=subprocess.DEVNULL, stdout=printed, stderr=errors
            )
        try:
            for message in self._messages(process):
                getattr(self, f"_on_{message['event'][0]}")(message)
        finally:
            process.kill()
            process.wait()
        in_utf8.unlink(missing_ok=True)
        self._finish(process.returncode, source)

    def _messages(self, process: subprocess.Popen[bytes]) -> Iterator[dict[str, Any]]:
        while True:
            has_ended = process.poll() is not None
            files = [file for file in self.mailbox.iterdir() if not file.suffix]
            for file in files:
                yield decoded(file.read_bytes())
                file.unlink()
            if has_ended:
                return
            if not files:
                time.sleep(0.002)

    def _on_ready(self, message: dict[str, Any]) -> None:
        self.record.r_version = message["version"][0]
        if not message["sorts_in_english"][0]:
            self.record.notes.append("This R has no English locale, so it sorts text otherwise than rstep does.")

    def _on_start(self, message: dict[str, Any]) -> None:
        first, last = map(int, message["lines"])
        flags: dict[str, Any] = {
            name: bool(message[name][0]) for name in ("seeds", "is_inline", "is_string", "may_fail")
        }
        self.record.statements.append(ROutput(first, last, message["code"][0], uses=_listed(message["uses"]), **flags))
        self.offsets.append(int(message["printed"][0]))
        self.is_within_statement = True

    def _on_end(self, message: dict[str, Any]) -> None:
        statement, self.is_within_statement = self.record.statements[-1], bool(message["quits"][0])
        if message["error"] is not None:
            statement.error = self.workspace.in_users_terms(message["error"][0])
        statement.random_state = next(iter(_listed(message["random_state"])), None)
        statement.figures = int(message["figures"][0])
        statement.assigns, statement.removed = _listed(message["assigns"]), _listed(message["removed"])
        statement.attaches = _listed(message["attaches"])
        statement.selections = [
            Selection(one["function"][0], one["kind"][0], list(map(_listed, one["chosen"])))
            for one in message["selections"]
        ]
        for name, described in dict(message["values"]).items():
            statement.values[name] = self.variables[name] = value_of(described, self.variables.get(name), self._kept)

    def _on_write(self, message: dict[str, Any]) -> None:
        name = self.workspace.before_writing(Path(message["path"][0]), bool(message["keeps"][0]))
        if name and self.record.statements:
            self.record.statements[-1].writes.append(name)

    def _on_enter(self, message: dict[str, Any]) -> None:
        folder = self.workspace.enter(Path(message["path"][0]))
        (self.mailbox / "answer.draft").write_text(f"{folder}\n", "utf-8")

    def _on_program(self, message: dict[str, Any]) -> None:
        self.workspace.before_running(message["command"][0])

    def _kept(self, cells: Cells) -> Cells:
        self.room -= len(cells)
        return sketch_of(cells) if self.room < 0 and len(cells) > _SHORT and isinstance(cells, np.ndarray) else cells

    def _finish(self, status: int, source: str) -> None:
        statements, content = self.record.statements, self.printed.read_bytes()
        for statement, start, end in zip(statements, self.offsets, [*self.offsets[1:], None], strict=False):
            statement.parts = [content[start:end].decode(errors="replace")]
        if self.is_document:
            _number_as_in(source, statements)
        if status:
            errors = self.workspace.in_users_terms(self.errors.read_text("utf-8", "replace"))
            if status < 0 or "*** caught" in errors:
                how = signal.strsignal(-status) if status < 0 else "a crash"
                raise RStepError(f"R died ({how}) at line {self.line_in(source)} of {quoted([self.record.script])}")
            if not self.is_within_statement:
                message = errors[max(0, errors.rfind("Error")) :].split("\nCalls: ")[0].strip()
                raise RStepError(f"R could not run {quoted([self.record.script])}:\n{message or f'status {status}'}")
            statements[-1].error = f"R quit with status {status}"
        self.record.files = self.workspace.written()

    def line_in(self, source: str) -> int:
        """Return the line of the last statement that began."""
        if self.is_document:
            _number_as_in(source, self.record.statements)
        return self.record.statements[-1].first_line if self.record.statements else 1


def _listed(strings: np.ndarray | None) -> list[str]:
    return [] if strings is None else list(strings)


def _number_as_in(source: str, statements: list[ROutput]) -> None:
    """Give each statement its lines in the document, which knitr does not tell.

    The code of a child, or of a chunk that is used again, gets the line before it.
    """
    lines, line, last = source.split("\n"), 0, None
    for statement in statements:
        code = [part.strip() for part in statement.code.split("\n")]
        # Several statements may share a line.
        for i in range(line if last == statement.first_line or statement.is_inline else line + bool(last), len(lines)):
            is_there = f"r {code[0]}" in lines[i] if statement.is_inline else lines[i].strip() == code[0]
            if is_there:
                line = i
                break
        last = statement.first_line
        statement.first_line, statement.last_line = line + 1, line + len(code)


def _environment(rscript: str, workspace: Workspace) -> dict[str, str]:
    """Return variables under which R speaks English in UTF-8, and keeps its own files in the workspace."""
    given = {name: x for name, x in os.environ.items() if not name.startswith(("LC_", "R_PROFILE"))}
    own = dict.fromkeys(("TMPDIR", "R_USER_CACHE_DIR"), str(workspace.temporary))
    own |= {"LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8", "LANGUAGE": "en"}
    profiles = [os.environ.get("R_PROFILE_USER", ""), os.environ.get("R_PROFILE", ""), ".Rprofile", "~/.Rprofile"]
    if any(os.path.isfile(os.path.expanduser(profile)) for profile in profiles):
        # A profile is no part of the script, but it may say where the packages are, as renv's does.
        answer = workspace.own / "libraries"
        code = "writeLines(paste(.libPaths(), collapse = .Platform$path.sep), commandArgs(TRUE))"
        command = [rscript, "-e", code, str(answer)]
        subprocess.run(command, env=os.environ | own, stdin=subprocess.DEVNULL, capture_output=True)
        own |= {"R_LIBS": answer.read_text("utf-8").strip()} if answer.exists() else {}
    return given | own
