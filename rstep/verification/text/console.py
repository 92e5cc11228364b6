"""R's console text: reading it, and setting aside the commands, warnings and messages between the results."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rstep.errors import RStepError, quoted
from rstep.verification.run import Output
from rstep.verification.text import allowances
from rstep.verification.text.lines import Line, logical_lines, numbered_by_statement, physical_lines

# A row can be labelled "> 50". Code never has a number straight after a word.
_PROMPT, _FURTHER_PROMPT = re.compile(r">( |$)(?![\w.]+ +-?[0-9])"), re.compile(r"\+( |$)")
_SILENT_COMMAND = re.compile(rf"> ({'|'.join(map(re.escape, allowances.SESSION_FUNCTIONS))})\([^;]*\)$|> \?")
_MESSAGE = re.compile("|".join(allowances.CHATTER))
_MESSAGE_OVER_A_LIST = re.compile(r"The following objects? (is|are) masked |null device$")
_FIT_LOG = re.compile(r"^(# weights: |trying [-+] |Note: |Morgan-Tatar|# . Use `)", re.M)
_DEVICE = re.compile(r"(?m)^ *(null device|pdf|png) \n +[0-9]+ \n")
_WARNING = re.compile(r"(In addition: )?Warning( messages?:|:| in )")
_NUMBERED_WARNING = re.compile(r"[0-9]+: ")
_BANNER = re.compile(r"R (version [0-9]|Under development)")
_END_OF_BANNER = "Type 'q()' to quit R."


def text_of(source: object, argument: str, encoding: str) -> str:
    """Return the text that is given, or that of the file that is named.

    A string of one line is a path unless it is a vector or a formula, so that a mistyped path is an error.
    """
    if isinstance(source, str) and re.search(r"[\r\n]|^\[1\] | ~ ", source):
        return source
    if not isinstance(source, str | os.PathLike):
        raise RStepError(f"'{argument}' must be text or the path of a file, not a {type(source).__name__}")
    name = quoted([os.fspath(source)])
    try:
        content = Path(source).read_bytes()
    except (OSError, ValueError) as error:
        hint = ". If this is the text itself, end it with a newline" if isinstance(source, str) else ""
        raise RStepError(f"cannot open file {name}: {getattr(error, 'strerror', error)}{hint}") from None
    return decoded(content, name, encoding)


def decoded(content: bytes, name: str, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        raise RStepError(f'unknown encoding {quoted([encoding])}: pass one such as encoding="cp1252"') from None
    except UnicodeError:
        remedy = 'pass its encoding, such as encoding="cp1252" or encoding="utf-16"'
        raise RStepError(f"{name} is not {encoding} text: {remedy}") from None


def _results_in(output: Output) -> str:
    """Return a statement's text, unless it is about R's session. Warnings are not in it, but a fit's log may be."""
    if _SILENT_COMMAND.match(f"> {output.code.partition('#')[0].strip()}"):
        return ""
    text = _DEVICE.sub("", output.text) if "dev.off" in output.code else output.text
    is_log = _FIT_LOG.search(text) is not None
    return "".join(line for line in text.splitlines(keepends=True) if not (is_log and _MESSAGE.match(line)))


def statement_lines(outputs: Sequence[Output]) -> list[Line]:
    """Return the results of a script that was run. Each line has the number of its statement's line."""
    texts = [(i, _results_in(output)) for i, output in enumerate(outputs)]
    lines, last = [], None
    for line in numbered_by_statement(physical_lines("".join(text for _, text in texts)), texts):
        is_first = bool(line.text) and line.number != last
        last = line.number if line.text else last
        lines.append(replace(line, number=outputs[line.number].first_line if outputs else 0, after_command=is_first))
    return logical_lines(lines)


def r_lines(text: str) -> list[Line]:
    """Return the lines of R's console text that are results."""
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
    """Return whether a line is code or prose: anything but a line that ends in a value."""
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
