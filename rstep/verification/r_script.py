"""Running an R script, and keeping what each top-level statement prints."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from rstep.errors import RStepError, quoted
from rstep.verification.console import decoded, text_of
from rstep.verification.output import Output


def find_rscript() -> str | None:
    return os.environ.get("RSCRIPT") or shutil.which("Rscript")


def run_r(script: Path, encoding: str = "utf-8", may_fail: Iterable[int] = ()) -> list[Output]:
    """One output for each statement that ran. R stops at an error, unless the statement's place is in `may_fail`."""
    source = text_of(script, "script", encoding).split("\n")
    remedy = "put Rscript on the PATH or its path in RSCRIPT, or pass a file of R's output in place of the script"
    if (rscript := find_rscript()) is None:
        raise RStepError(f"R is needed to run {quoted([script])}: {remedy}")
    with tempfile.TemporaryDirectory() as folder:
        printed, log = Path(folder, "printed"), Path(folder, "log")
        log.touch()
        settings = {
            "RSTEP_SCRIPT": str(script.resolve()),
            "RSTEP_FOLDER": folder,
            "RSTEP_MAY_FAIL": " ".join(str(place + 1) for place in may_fail),
        }
        try:
            with printed.open("wb") as file:
                done = subprocess.run(
                    [rscript, Path(__file__).with_name("driver.R")],
                    env={**os.environ, **settings},
                    stdin=subprocess.DEVNULL,
                    stdout=file,
                    stderr=subprocess.PIPE,
                )
        except OSError as error:
            raise RStepError(f"cannot run {quoted([rscript])} ({error.strerror}): {remedy}") from None
        entries = [tuple(map(int, entry.split())) for entry in log.read_text().splitlines()]
        content = printed.read_bytes()
        errors = {int(file.name) - 1: file.read_text(encoding, "replace") for file in Path(folder).glob("[0-9]*")}
    ends = [*(start for _, _, start in entries[1:]), len(content)]
    outputs = [
        Output(first, last, "\n".join(source[first - 1 : last]), [decoded(content[start:end], "R's output", encoding)])
        for (first, last, start), end in zip(entries, ends, strict=False)
    ]
    for place, message in errors.items():
        outputs[place].error = _without_driver(message)
    if done.returncode:
        messages = done.stderr.decode(encoding, "replace")
        message = messages[max(0, messages.rfind("\nError")) :].split("\nCalls: ")[0].strip()
        if not outputs:
            raise RStepError(f"R could not start {quoted([script])}:\n{message}")
        outputs[-1].error = _without_driver(message) or f"R quit with status {done.returncode}"
    return outputs


def _without_driver(message: str) -> str:
    """R names the driver's own call in an error at the script's top level."""
    return message.replace(" in eval(statement, globalenv()) ", "").strip()
