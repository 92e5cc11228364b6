"""The comparison of one result with R's text."""

import os
from pathlib import Path
from typing import Any

from rstep.design.caller import caller_of
from rstep.errors import RStepError, quoted
from rstep.models.dispatch import adopted
from rstep.models.model import Model
from rstep.verification.record_file import is_record, read_record
from rstep.verification.report import Report
from rstep.verification.run import PythonOutput
from rstep.verification.stopping import Origin
from rstep.verification.text import reporting
from rstep.verification.text.console import r_lines, text_of
from rstep.verification.text.matching import Transcript
from rstep.verification.text.objects import verify_object
from rstep.verification.text.scripts import compare


def verify_result(result: Any, r_output: str | os.PathLike[str], encoding: str) -> Report:
    if (result := adopted(result)) is None:
        raise RStepError("'result' is None: pass the result itself, not what print() returns")
    if isinstance(result, str | os.PathLike) and os.fspath(result).endswith(".py") and os.path.isfile(result):
        raise RStepError(f"{quoted([result])} is a script, and no result: pass it to verify_script")
    r_text = _r_text(r_output, encoding)
    if isinstance(result, os.PathLike):
        result = text_of(result, "result", encoding)
    origin = _origin(result)
    if isinstance(result, str):
        return compare([PythonOutput(0, 0, "", [str(result)], origin=origin)], r_text, partial=True).report
    transcript = Transcript(r_lines(r_text))
    if not transcript.lines:
        return reporting.nothing_compared("R's text holds no output")
    return verify_object(result, transcript, origin)


def _r_text(r_output: str | os.PathLike[str], encoding: str) -> str:
    if isinstance(r_output, str | os.PathLike) and "\n" not in str(r_output) and is_record(Path(r_output)):
        return "".join(
            f"> \n{statement.text}\n" for statement in read_record(Path(r_output)).statements if statement.text
        )
    return text_of(r_output, "r_output", encoding)


def _origin(result: Any) -> Origin:
    """Return the fits that a result comes from. A table holds none, so then the caller's variables are searched."""
    if held := [part for part in (result, *getattr(result, "__dict__", {}).values()) if isinstance(part, Model)]:
        return Origin(held[:1])
    return Origin(at_hand=caller_of(None).instances_of(Model))
