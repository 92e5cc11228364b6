"""R's errors and warnings, for a port's `try`. Only what R is known to signal is caught."""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np

from rstep.base.registry import helper, r_function
from rstep.console import encodable
from rstep.errors import DataWarning, RDifferenceWarning, RStepError, RStepWarning, warn

# The openings of rstep's messages for what R also signals. A group holds R's very words, where rstep has them.
_ERRORS = re.compile(
    r"(contrasts can be applied only to factors with 2 or more levels|0 \(non-NA\) cases|undefined columns selected"
    r"|subscript out of bounds|missing value where TRUE/FALSE needed|argument is of length zero"
    r"|the condition has length > 1|y values must be 0 <= y <= 1|negative values not allowed for the 'Poisson' family"
    r"|cannot take a sample larger than the population when 'replace = FALSE'|data are essentially constant"
    r"|sample size must be between 3 and 5000|non-conformable arguments|argument to 'which' is not logical"
    r"|system is computationally singular: reciprocal condition number = (?!0$)\S+)"
    r"|system is computationally singular|NA/NaN/Inf in |factor .+ has new levels? |the matrix is not positive definite"
    r"|not enough observations|missing values in ‘|variable lengths differ|cannot open .*No such file"
)
_WARNINGS = re.compile(
    r"(NaNs produced|NAs introduced by coercion|longer object length is not a multiple of shorter object length"
    r"|no non-missing arguments to m(?:ax|in); returning -?Inf|the standard deviation is zero"
    r"|glm\.fit: (?:algorithm did not converge|fitted probabilities numerically 0 or 1 occurred))"
)
_NUMPYS_NANS = re.compile(r"invalid value encountered in (log(2|10|1p)?|sqrt)$")
_NUMPYS_ALONE = re.compile(
    r"divide by zero encountered|invalid value encountered in (scalar )?(divide|add|subtract|multiply|power)$"
)
_DOUBT = "rstep cannot tell whether R would fail where this {0} arose. If R would, catch {0} too."


class ScriptWarning(DataWarning):
    """The script's own `warning`."""


class Condition(Exception):
    """What a handler is given. `is_exact` says whether the words are R's."""

    r_class: tuple[str, ...] = ()

    def __init__(self, words: str, is_exact: bool = True) -> None:
        super().__init__(words)
        self.words, self.is_exact = words, is_exact

    def __str__(self) -> str:
        return encodable(self.words)

    def __repr__(self) -> str:
        warn("R prints a condition with the call that signalled it, which rstep does not keep", RDifferenceWarning)
        return f"<{self.r_class[0]}: {self}>"

    @property
    def message(self) -> str:
        if not self.is_exact:
            warn(f"R has other words for this message: {self.words}", RDifferenceWarning)
        return self.words


@helper
class SimpleError(Condition, RStepError):
    """An error that R has too, as `catching` raises it.

    Examples:
        >>> R.conditionMessage(R.SimpleError("no rows"))
        'no rows'
    """

    r_class = ("simpleError", "error", "condition")


@helper
class SimpleWarning(Condition):
    """A warning that R has too, as `catching` raises it.

    Examples:
        >>> R.conditionMessage(R.SimpleWarning("few rows"))
        'few rows'
    """

    r_class = ("simpleWarning", "warning", "condition")


class TryError:
    """The value of a `try` that failed."""

    r_class = ("try-error",)

    def __init__(self, condition: Condition) -> None:
        self.attrs = {"condition": condition}

    def __repr__(self) -> str:
        return repr(self.attrs["condition"])


CLASSES = {*SimpleError.r_class, *SimpleWarning.r_class, *TryError.r_class}


def _as_error(error: Exception) -> SimpleError | None:
    """Return the error as R would signal it, or None if R is not known to."""
    found = _ERRORS.match(str(error.args[0])) if isinstance(error, RStepError) and error.args else None
    return SimpleError(found[1] or str(error), bool(found[1])) if found else None


@contextmanager
def _raising_warnings() -> Iterator[None]:
    """Within this block, raise R's own warnings as SimpleWarning, and those that R may have as RuntimeError."""
    show = warnings.showwarning

    def raise_it(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
        words = str(message)
        if category is ScriptWarning:
            raise SimpleWarning(words)
        if issubclass(category, RStepWarning) and (found := _WARNINGS.match(words)):
            raise SimpleWarning(found[1])
        if category is RuntimeWarning and _NUMPYS_NANS.match(words):
            raise SimpleWarning("NaNs produced")
        if issubclass(category, RStepWarning | RuntimeWarning) and not (
            category is RDifferenceWarning or _NUMPYS_ALONE.match(words)
        ):
            raise RuntimeError(f"a warning was given: {words}")  # rstep's own code may catch an RStepError.
        show(message, category, *place, **more)

    with warnings.catch_warnings(), np.errstate(invalid="warn"):
        for category in (RStepWarning, RuntimeWarning):
            warnings.simplefilter("always", category)
        warnings.showwarning = raise_it
        yield


@helper
@contextmanager
def catching(warnings: bool = False) -> Iterator[None]:
    """Within this block, an error that R has too is raised as `SimpleError`, and any other is left as it is.

    With `warnings`, a warning that R has too is raised as `SimpleWarning`, and one that R may have is an error.

    Examples:
        >>> try:
        ...     with R.catching():
        ...         R.stop("no rows")
        ... except R.SimpleError as e:
        ...     print(R.conditionMessage(e))
        no rows
    """
    try:
        with _raising_warnings() if warnings else nullcontext():
            yield
    except Condition:
        raise
    except Exception as error:
        # R warns of a missing file before it stops.
        if (known := _as_error(error)) and warnings and known.words.startswith("cannot open") and not known.is_exact:
            raise SimpleWarning(known.words, is_exact=False) from error
        if known:
            raise known from error
        if (note := _DOUBT.format(type(error).__name__)) not in getattr(error, "__notes__", ()):
            error.add_note(note)
        raise


@r_function(gives="string")
def conditionMessage(c: Any) -> str:
    """The words of an error or a warning that was caught. If they are not R's, a warning says so.

    Examples:
        >>> R.conditionMessage(R.SimpleError("no rows"))
        'no rows'
    """
    if not isinstance(c, Condition):
        raise RStepError(f"conditionMessage takes an error or a warning that was caught, not a {type(c).__name__}")
    return c.message


@helper
def try_error(error: Any, silent: bool = False) -> Any:
    """Make the value of a `try` that failed, and write the error to standard error unless `silent`.

    Examples:
        >>> R.inherits(R.try_error(R.SimpleError("no rows"), silent=True), "try-error")
        True
    """
    if not silent:
        sys.stderr.write(f"Error : {error}\n")
    return TryError(error)
