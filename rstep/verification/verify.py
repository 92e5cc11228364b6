"""`verify` and `verify_script`: whether a result, or a whole script, agrees with R."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rstep.arguments import flag
from rstep.errors import RStepError

if TYPE_CHECKING:
    from rstep.verification.report import Report


def verify(result: Any, r_output: str | os.PathLike[str], *, encoding: str = "utf-8") -> "Report":
    """Compare a result with the text that R printed.

    Labels and structure must be equal, and numbers must be equal to the digits that R printed. Of a `Call:`, the
    function, the formula and constants are compared, and the data's name is not.

    Args:
        result: Anything that rstep returns, a number, list, Series or DataFrame, or text that Python printed. A model
            is compared in every form that R's text has: itself, its summary and, after a search, its trace and path.
        r_output: R's text, or the path of a file or record that holds it. It may have prompts, warnings, knitr's
            marks, other output and any width.
        encoding: The encoding of the file.

    Returns:
        A report, which is true if the two agree and prints what it found.

    Examples:
        >>> bool(verify(AIC(lm("mpg ~ wt", mtcars)), "[1] 166.0294"))
        True
    """
    from rstep.verification.text.results import verify_result  # Loads the rest of the package

    return verify_result(result, r_output, encoding)


def verify_script(
    script: str | os.PathLike[str],
    reference: str | os.PathLike[str],
    *,
    values: bool = False,
    partial: bool = False,
    allow_outside: bool = False,
    encoding: str = "utf-8",
) -> "Report":
    r"""Run a Python script in a copy of the working folder, and compare it with R, as `rstep verify` does.

    Args:
        script: The path of the Python script.
        reference: The path of a record that `rstep record` made, or of an R script or document for R to run. Then the
            printed text, each search's choice and the written files are compared. Or the path of R's saved text.
        values: Whether to compare the variables that both sides have at the end too, by name.
        partial: Whether to skip what only R prints, searches or writes.
        allow_outside: Whether a script may run programs, and write outside its folder. Such files are put back.
        encoding: The encoding of R's script or saved text.

    Returns:
        A report, which is true if the two agree and prints what it found.

    Examples:
        >>> from pathlib import Path
        >>> _ = Path("sum.py").write_text("print(1 + 1)"), Path("sum.Rout").write_text("[1] 2\n")
        >>> bool(verify_script("sum.py", "sum.Rout"))
        True
    """
    from rstep.verification.script_report import verify_files  # Loads the rest of the package

    if wrong := [path for path in (script, reference) if not isinstance(path, str | os.PathLike)]:
        raise RStepError(f"verify_script takes two paths, not a {type(wrong[0]).__name__}: for a result, call verify")
    options = flag("values", values), flag("partial", partial), flag("allow_outside", allow_outside)
    return verify_files(Path(script), Path(reference), *options, encoding).report
