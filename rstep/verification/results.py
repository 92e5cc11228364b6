"""The comparison of one result with R's text."""

import os
from typing import Any

from rstep.design.caller import caller_of
from rstep.errors import RStepError
from rstep.models.dispatch import adopted
from rstep.models.model import Model
from rstep.verification import report
from rstep.verification.console import r_lines, text_of
from rstep.verification.matching import Transcript
from rstep.verification.objects import verify_object
from rstep.verification.output import Output
from rstep.verification.report import Report
from rstep.verification.scripts import compare
from rstep.verification.stopping import Origin


def verify_result(result: Any, r_output: str | os.PathLike[str], encoding: str) -> Report:
    if (result := adopted(result)) is None:
        raise RStepError("'result' is None: pass the result itself, not what print() returns")
    r_text = text_of(r_output, "r_output", encoding)
    if isinstance(result, os.PathLike):
        result = text_of(result, "result", encoding)
    origin = _origin(result)
    if isinstance(result, str):
        return compare([Output(0, 0, "", [str(result)], origin=origin)], r_text, partial=True).report
    transcript = Transcript(r_lines(r_text))
    if not transcript.lines:
        return report.nothing_compared("R's text holds no output")
    return verify_object(result, transcript, origin)


def _origin(result: Any) -> Origin:
    """A summary holds its fit. A table does not, so that is sought among the caller's variables."""
    if held := [part for part in (result, *getattr(result, "__dict__", {}).values()) if isinstance(part, Model)]:
        return Origin(held[:1])
    return Origin(at_hand=caller_of(None).instances_of(Model))
