"""`verify`: whether a result of rstep's agrees with what R printed."""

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


def verify(result: Any, r_output: str | os.PathLike[str], *, encoding: str = "utf-8") -> Report:
    """Compare a result with the text that R printed.

    Labels and structure must be equal, and numbers must be equal to the digits that R printed. Of a `Call:`, the
    function, the formula and constants are compared, and the data's name is not.

    Args:
        result: Anything that rstep returns, a number, list, Series or DataFrame, or text that Python printed. A model
            is compared in every form that R's text has: itself, its summary and, after a search, its trace and path.
        r_output: R's text, or the path of a file that holds it. It may have prompts, warnings, knitr's marks, other
            output and any width.
        encoding: The encoding of the file.

    Returns:
        A report, which is true if the two agree and prints what it found.

    Examples:
        >>> bool(verify(AIC(lm("mpg ~ wt", mtcars)), "[1] 166.0294"))
        True
    """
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
