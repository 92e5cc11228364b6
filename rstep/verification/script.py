"""Running a ported script, and comparing all that it prints with R's text."""

import builtins
import contextlib
import io
import runpy
import sys
import traceback
import warnings
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.errors import RDifferenceWarning, RStepError, quoted
from rstep.printing.results import HeadedTable, SparseMatrix
from rstep.verification import report
from rstep.verification.causes import known_bug
from rstep.verification.console import r_lines, text_of
from rstep.verification.matching import Transcript
from rstep.verification.rendering import printing_with, r_text
from rstep.verification.report import Report
from rstep.verification.texts import verify_text


def _print_as_r(*values: Any, **keywords: Any) -> None:
    """The script's `print`. One number, list or table goes out in R's layout, with digits enough for any of R's."""
    value = values[0] if len(values) == 1 else None
    is_vector = isinstance(value, list | tuple) and all(isinstance(item, Real | str | np.generic) for item in value)
    is_plain = isinstance(value, Real | np.generic | np.ndarray | pd.Series | pd.DataFrame) or is_vector
    if is_plain and not isinstance(value, HeadedTable | SparseMatrix | str) and keywords.keys() <= {"flush"}:
        with printing_with(digits=15, width=10_000):
            values = (r_text(value),)
    builtins.print(*values, **keywords)


def _printed_by(script: Path, corrections: list[str]) -> str:
    """Run it as `python script.py` does. `corrections` receives each warning that rstep departs from R."""
    show, arguments, path = warnings.showwarning, sys.argv, list(sys.path)

    def note(message: Warning | str, *details: Any, **keywords: Any) -> None:
        corrections.extend([str(message)] * isinstance(message, RDifferenceWarning))
        show(message, *details, **keywords)

    printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    sys.argv, sys.path[:0] = [str(script)], [str(script.resolve().parent)]
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(), printing_with(**settings.options()):
            warnings.showwarning = note
            runpy.run_path(str(script), {"print": _print_as_r}, "__main__")
    except SystemExit as stop:
        if stop.code:
            raise RStepError(f"{quoted([script])} stopped early: exit({stop.code!r})") from None
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(script):
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        raise RStepError(f"{quoted([script])} failed, so nothing was compared") from None
    finally:
        sys.argv, sys.path[:] = arguments, path
    printed.seek(0)
    return printed.read()


def verify_script(script: Path, r_output: Path, encoding: str, partial: bool) -> Report:
    """Unless `partial`, every result in R's text must be printed by the script too."""
    transcript = Transcript(r_lines(text_of(r_output, "r_output", encoding)))
    if not script.is_file():
        raise RStepError(f"there is no file {quoted([script])}")
    if script.suffix.lower() in (".r", ".rout"):
        raise RStepError(f"{quoted([script])} is R's: give the Python script first, and then R's output")
    if not transcript.lines:
        return report.nothing_compared("R's text holds no output")
    corrections: list[str] = []
    found = verify_text(_printed_by(script, corrections), transcript, whole=not partial)
    if found.difference and corrections:
        return replace(found, notes=(*found.notes, f"The script met {known_bug(corrections[0])}."))
    return found
