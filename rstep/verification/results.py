"""The comparison of one result with R's text."""

import os
from typing import Any

from rstep.errors import RStepError
from rstep.models.dispatch import adopted
from rstep.verification import report
from rstep.verification.console import r_lines, text_of
from rstep.verification.matching import Transcript
from rstep.verification.objects import verify_object
from rstep.verification.output import Output
from rstep.verification.report import Report
from rstep.verification.scripts import compare


def verify_result(result: Any, r_output: str | os.PathLike[str], encoding: str) -> Report:
    if (result := adopted(result)) is None:
        raise RStepError("'result' is None: pass the result itself, not what print() returns")
    r_text = text_of(r_output, "r_output", encoding)
    if isinstance(result, os.PathLike):
        result = text_of(result, "result", encoding)
    if isinstance(result, str):
        return compare([Output(0, 0, "", [str(result)])], r_text, partial=True).report
    transcript = Transcript(r_lines(r_text))
    if not transcript.lines:
        return report.nothing_compared("R's text holds no output")
    return verify_object(result, transcript)
