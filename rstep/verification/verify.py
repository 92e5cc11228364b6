"""`verify`: whether a result of rstep's agrees with what R printed."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rstep.verification.report import Report


def verify(result: Any, r_output: str | os.PathLike[str], *, encoding: str = "utf-8") -> "Report":
    """Compare a result with the text of R's console. The report is true if they agree, and prints what it found.

    result: anything that rstep returns, a number, list, Series or DataFrame, or text that Python printed. A model
        is compared in every form that R's text has: itself, its summary and, after a search, its trace and path.
    r_output: R's text, or the path of a file that holds it. It may have prompts, warnings, knitr's marks, other
        output and any width.
    encoding: that of the file.

    Labels and structure must be equal, and numbers equal to the digits that R printed. Of a `Call:`, the function,
    the formula and constants are compared, and the data's name is not.
    """
    from rstep.verification.results import verify_result  # Loads the rest of the package

    return verify_result(result, r_output, encoding)
