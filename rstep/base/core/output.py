"""Printing, and telling the user of trouble."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from rstep import settings
from rstep.arguments import flag, truncated
from rstep.base.core.catching import ScriptWarning, SimpleError, SimpleWarning
from rstep.base.core.diversion import write_to
from rstep.base.core.dots import in_order
from rstep.base.registry import helper, r_function
from rstep.console import encodable, printable
from rstep.errors import DataError, RStepError, warn
from rstep.number_format import format_number, round_decimals
from rstep.plotting.drawable import Drawable
from rstep.printing import layout
from rstep.printing.blocks import Block
from rstep.printing.coefficients import digits_asked_for
from rstep.printing.plain_values import list_parts, plain_blocks
from rstep.printing.reports import Reportable
from rstep.printing.vector_cells import doubles, words
from rstep.storing import stored
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of
from rstep.vectors.values import Numbers, Text, as_numeric

# A check may take a value in place of the console, with what makes its text. It says whether it has.
print_listener: ContextVar[Callable[[Any, Callable[[], str]], bool] | None] = ContextVar("print_listener", default=None)


@r_function(invisible=True)
def print(
    x: Any, digits: int | None = None, quote: bool = True, *, row_names: bool = True, signif_stars: bool | None = None
) -> None:
    """Print any value as R does.

    Examples:
        >>> R.print([1 / 3, 2], digits=3)
        [1] 0.333 2.000
    """
    if isinstance(x, Drawable):
        return x.show()
    for _, part in list_parts(x) if isinstance(x, list | dict) else ():
        if isinstance(part, Drawable):
            part.show()
    stars = settings.current.show_signif_stars if signif_stars is None else flag("signif_stars", signif_stars)
    quote, row_names = flag("quote", quote), flag("row_names", row_names)
    with (
        settings.using(replace(settings.current, show_signif_stars=stars)),
        nullcontext() if digits is None else digits_asked_for(truncated("digits", digits, 1, 22)),
    ):
        text = partial(printable, lambda: layout.as_text(plain_blocks(x, quote, row_names)))
        if not (digits is None and (listener := print_listener.get()) and listener(x, text)):
            sys.stdout.write(text() + "\n")


@helper
def print_weights(x: Any) -> None:
    """Print numbers as MuMIn prints the `weight` of a selection table, and what is computed from it.

    Examples:
        >>> R.print_weights([0.98765, 0.01235])
         model weights
        [1] 0.988 0.012
    """
    sys.stdout.write(" model weights \n")
    print([round_decimals(weight, 3) for weight in as_numeric(atomic(x).values).values])


@stored
@dataclass(frozen=True, repr=False)
class Unquoted(Reportable):
    """A value that prints without quotes."""

    value: Any

    def _blocks(self) -> list[Block]:
        return plain_blocks(self.value, quote=False)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.asarray(self.value, dtype=dtype)


@r_function()
def noquote(obj: Any) -> Unquoted:
    """Text that prints without its quotes.

    Examples:
        >>> R.print(R.noquote(["a", "b"]))
        [1] a b
    """
    return Unquoted(obj)


def _cat_words(x: Any) -> list[str]:
    """Return the text that `cat` writes for each of a value's elements."""
    if form_of(x) == "list":
        parts = [_cat_words(item) if form_of(item) == "atomic" else [] for _, item in list_parts(x)]
        if any(len(part) != 1 for part in parts):
            raise DataError("cat cannot write a list whose parts are not single values: use print")
        return [part[0] for part in parts]
    if form_of(x) == "frame":
        return _cat_words([column for _, column in x.items()])
    values = atomic(x).values
    if isinstance(values, Text) or (isinstance(values, Numbers) and values.kind != "double"):
        return words(values)
    if isinstance(values, Numbers):
        return [format_number(value) for value in doubles(values)]
    return words(replace(as_numeric(values), kind="integer"))


@r_function(invisible=True)
def cat(
    *values: Any, file: Any = "", sep: Any = " ", fill: bool | int = False, append: bool = False, **named: Any
) -> None:
    r"""Write values with `sep` between them. `fill` breaks lines at the console's width, or at a given one.

    Examples:
        >>> R.cat("AIC:", 166.029432, "\n")
        AIC: 166.0294
    """
    if "labels" in named:
        raise RStepError("cat has no 'labels': paste them to the lines")
    separators = words(atomic(sep, "sep").values) or [""]
    width = settings.current.width if fill is True else int(fill)
    given = [value for _, value in in_order(values, named) if value is not None]
    following, text, used = cycle(separators), [], 0
    for place, word in enumerate(word for value in given for word in _cat_words(value) or [""]):
        if place:
            text.append(next(following))
        if width and place and used + len(word) + len(separators[0]) > width:
            text.append("\n")
            used = 0
        text.append(word)
        used += len(word) + len(separators[0])
    ends_line = width > 0 or any("\n" in separator for separator in separators)
    _write("".join(text) + ("\n" if ends_line else ""), file, append)


def _write(content: str, file: Any, append: bool = False) -> None:
    if isinstance(file, str) and not file:
        sys.stdout.write(encodable(content))
    else:
        write_to(file, content, append)


@r_function(invisible=True)
def writeLines(text: Any, con: Any = "", sep: str = "\n") -> None:
    """Write each string on a line, of the console or of the file whose path is `con`.

    Examples:
        >>> R.writeLines(["a", "b"])
        a
        b
    """
    values = atomic(text, "text").values
    if not isinstance(values, Text) and len(values):
        raise DataError("writeLines can only write text: convert with as_character or format")
    _write("".join(word + sep for word in words(values)), con)


def _message_text(values: tuple[Any, ...]) -> str:
    return "".join(word for value in values for word in words(atomic(value).values))


@r_function(invisible=True)
def message(*values: Any, appendLF: bool = True) -> None:
    """Write the values to standard error.

    Examples:
        >>> R.message("Fitting ", 3, " models")
    """
    sys.stderr.write(_message_text(values) + ("\n" if flag("appendLF", appendLF) else ""))


@r_function(invisible=True)
def stop(*values: Any, call_: bool = True) -> None:
    """Raise an RStepError. Python's traceback shows the call, whatever `call_` is.

    Examples:
        >>> R.stop("only ", 2, " rows")
        Traceback (most recent call last):
        rstep.base.core.catching.SimpleError: only 2 rows
    """
    if len(values) == 1 and isinstance(values[0], SimpleError):
        raise values[0]
    raise SimpleError(_message_text(values))


@r_function(invisible=True)
def warning(*values: Any, call_: bool = True) -> None:
    """Give a DataWarning. Python shows the line, whatever `call_` is.

    Examples:
        >>> import warnings
        >>> with warnings.catch_warnings(action="error"):
        ...     R.warning("only ", 2, " rows")
        Traceback (most recent call last):
        rstep.base.core.catching.ScriptWarning: only 2 rows
    """
    is_caught = len(values) == 1 and isinstance(values[0], SimpleWarning)
    warn(values[0].message if is_caught else _message_text(values), ScriptWarning)


@r_function(invisible=True)
def stopifnot(*values: Any, **named: Any) -> None:
    """Raise an RStepError unless every value is all TRUE. A value's name is the message.

    Examples:
        >>> R.stopifnot(R.nrow(mtcars) > 10)
    """
    for place, (name, value) in enumerate(in_order(values, named), 1):
        found = atomic(value).values
        if len(found) and not (isinstance(found, Numbers) and found.kind == "logical" and (found.values == 1).all()):
            raise SimpleError(name or f"condition {place} is not all TRUE", is_exact=bool(name))
