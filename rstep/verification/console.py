"""R's console text: reading it, and setting aside the commands, warnings and messages between the results."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rstep.errors import RStepError, quoted
from rstep.verification.lines import Line, logical_lines, physical_lines

# A row can be labelled "> 50". Code never has a number straight after a word.
_PROMPT, _FURTHER_PROMPT = re.compile(r">( |$)(?![\w.]+ +-?[0-9])"), re.compile(r"\+( |$)")
_SILENT_COMMAND = re.compile(r"> (library|require|proc\.time|sessionInfo|dev\.off)\([^;]*\)$")
_MESSAGE = re.compile(
    r"Waiting for profiling to be done|trying [-+] |Loading required (package|namespace): |Loaded \w+ [0-9.-]+$"
    r"|Attaching package: |Morgan-Tatar search|Note: (binary categorical|model has aliased|in this special)"
    r"|There were [0-9]+ (or more )?warnings|\[Previously saved workspace restored\]| *\[\[ suppressing "
)
_MESSAGE_OVER_A_LIST = re.compile(r"The following objects? (is|are) masked |null device$")
_WARNING = re.compile(r"(In addition: )?Warning( messages?:|:| in )")
_NUMBERED_WARNING = re.compile(r"[0-9]+: ")
_BANNER = re.compile(r"R (version [0-9]|Under development)")
_END_OF_BANNER = "Type 'q()' to quit R."


def text_of(source: object, argument: str, encoding: str) -> str:
    """A string of one line is a path unless it is a vector or a formula, so that a mistyped path is an error."""
    if isinstance(source, str) and re.search(r"[\r\n]|^\[1\] | ~ ", source):
        return source
    if not isinstance(source, str | os.PathLike):
        raise RStepError(f"'{argument}' must be text or the path of a file, not a {type(source).__name__}")
    name = quoted([os.fspath(source)])
    try:
        return Path(source).read_bytes().decode(encoding)
    except LookupError:
        raise RStepError(f'unknown encoding {quoted([encoding])}: pass one such as encoding="cp1252"') from None
    except UnicodeError:
        remedy = 'pass its encoding, such as encoding="cp1252" or encoding="utf-16"'
        raise RStepError(f"{name} is not {encoding} text: {remedy}") from None
    except (OSError, ValueError) as error:
        hint = ". If this is the text itself, end it with a newline" * isinstance(source, str)
        raise RStepError(f"cannot open file {name}: {getattr(error, 'strerror', error)}{hint}") from None


def r_lines(text: str) -> list[Line]:
    """The results in R's text."""
    lines = list(_without_commands(_without_banner(physical_lines(text))))
    return logical_lines(_without_warnings(lines))


def _without_banner(lines: list[Line]) -> list[Line]:
    start = next((i for i, line in enumerate(lines) if _BANNER.match(line.text)), len(lines))
    end = next((i for i, line in enumerate(lines[start : start + 25], start) if line.text == _END_OF_BANNER), None)
    return lines if end is None else lines[:start] + lines[end + 1 :]


def _without_commands(lines: list[Line]) -> Iterator[Line]:
    # A document has marks on most of its results. A script that prints a heading such as "## Part 1" does not.
    marked = sum(line.commented and any(word.is_value for word in line.words) for line in lines)
    unmarked = sum(not line.commented and not _is_code(line) for line in lines if line.text)
    is_document = marked > unmarked or (any(line.text.startswith("```") for line in lines) and marked > 0)
    in_command = fresh = silent = False
    for line in lines:
        if line.commented:
            is_command = False
        elif _PROMPT.match(line.text):
            is_command, silent = True, bool(_SILENT_COMMAND.match(line.text))
        else:
            # A + is a prompt only straight after a command. The rows of a trace come under a header.
            goes_on = in_command and _FURTHER_PROMPT.match(line.text) is not None
            is_command = is_document or goes_on or line.text.startswith("```")
        in_command = is_command
        fresh = fresh or in_command
        if not in_command and not silent:
            yield replace(line, after_command=True) if fresh and line.text else line
            fresh = fresh and not line.text


def _is_code(line: Line) -> bool:
    """Or prose: anything but a line that ends in a value."""
    return " <- " in line.text or not line.words[-1].is_value


def _without_warnings(lines: list[Line]) -> Iterator[Line]:
    fresh, warning = False, None
    for before, line in zip([None, *lines], lines, strict=False):
        if _WARNING.match(line.text) or _MESSAGE_OVER_A_LIST.match(line.text):
            warning = line
        elif not (before and warning and _goes_on_warning(warning, before, line)):
            warning = None
        fresh = fresh or line.after_command
        if not warning and not _MESSAGE.match(line.text):
            yield replace(line, after_command=True) if fresh and line.text else line
            fresh = fresh and not line.text


def _is_listed(message: Line, before: Line, line: Line) -> bool:
    return line.indent > 0 and (before is message or message.text != "null device")


def _goes_on_warning(warning: Line, before: Line, line: Line) -> bool:
    if _MESSAGE_OVER_A_LIST.match(warning.text):  # The list is one indented paragraph.
        return not line.after_command and (before is warning if not line.text else _is_listed(warning, before, line))
    if not line.text or line.after_command:
        return False
    if before.text.endswith(":") or (warning.text.endswith("messages:") and _NUMBERED_WARNING.match(line.text)):
        return True
    # knitr folds a long warning at a space, where the next word does not fit on 80 columns.
    folded = line.commented and len(before.text) + len(line.text.split()[0]) >= 76 and not line.indent
    return folded and not re.match(r"\[1\] |Start: |Call:|Single term |Analysis of |\(Intercept\)", line.text)
