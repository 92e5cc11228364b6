"""`verify`: whether a result of rstep's agrees with what R printed."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rstep.verification.report import Report


def verify(result: Any, r_output: str | os.PathLike[str], *, encoding: str = "utf-8") -> "Report":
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
    from rstep.verification.results import verify_result  # Loads the rest of the package

    return verify_result(result, r_output, encoding)
