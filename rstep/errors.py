"""rstep's errors and warnings. Messages give R's gist first, then the offender and a remedy."""

import difflib
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

from rstep.console import encodable

_PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep
_GO_BETWEENS = ("contextlib", "functools", "numpy._core.", "pandas.core.")  # Decorators, and DataFrame.pipe
_already_warned: ContextVar[set[str] | None] = ContextVar("already_warned", default=None)
_collected: ContextVar[dict[str, type["RStepWarning"]] | None] = ContextVar("collected", default=None)


class RStepError(ValueError):
    """The base class of every error that rstep raises. It is a ValueError.

    Examples:
        >>> issubclass(FormulaError, RStepError)
        True
    """

    def __str__(self) -> str:
        return encodable(super().__str__())


class FormulaError(RStepError):
    """A formula, scope or expression cannot be read or has no meaning.

    Examples:
        >>> lm("mpg", mtcars)
        Traceback (most recent call last):
        rstep.errors.FormulaError: invalid formula "mpg": it needs exactly one ~, as in "y ~ x" or "~ x"
    """


class DataError(RStepError):
    """The data do not suit the formula or the model.

    Examples:
        >>> try: lm("Ozone ~ Wind", data("airquality"), na_action="na.fail")
        ... except DataError: print("Some values are missing.")
        Some values are missing.
    """


class FitError(RStepError):
    """The fitting algorithm cannot go on.

    Examples:
        >>> try: glm("carb ~ wt", poisson(link="identity"), mtcars, start=[-1, 0])
        ... except FitError: print("Try another start.")
        Try another start.
    """


class UnsupportedError(RStepError):
    """A function does not take this option or this kind of result, whatever the values are.

    Examples:
        >>> try: glmnet(mtcars[["wt", "hp"]], mtcars["gear"], family="multinomial")
        ... except UnsupportedError: print("Use another family.")
        Use another family.
    """


class RStepWarning(UserWarning):
    """The base class of every warning that rstep gives. Use it to filter them all.

    Examples:
        >>> issubclass(FitWarning, RStepWarning)
        True
    """


class DataWarning(RStepWarning):
    """The data were used in a way that may not have been meant.

    Examples:
        >>> import warnings
        >>> with warnings.catch_warnings(action="error", category=DataWarning):
        ...     lm("mpg ~ mpg + wt", mtcars)
        Traceback (most recent call last):
        rstep.errors.DataWarning: the response appeared on the right-hand side and was dropped
    """


class FitWarning(RStepWarning):
    """A fit, test or search is not reliable.

    Examples:
        >>> import warnings
        >>> with warnings.catch_warnings(action="error", category=FitWarning):
        ...     glm("am ~ wt", binomial, mtcars, maxit=1)
        Traceback (most recent call last):
        rstep.errors.FitWarning: glm.fit: algorithm did not converge
    """


class RDifferenceWarning(RStepWarning):
    """The result differs from R's, because R has a bug here. To stop at any such difference, make it an error.

    Examples:
        >>> import warnings
        >>> with warnings.catch_warnings(action="error", category=RDifferenceWarning):
        ...     fit = lm("mpg ~ wt", mtcars)
    """


def user_frame() -> tuple[FrameType, int]:
    """Return the innermost frame outside rstep, and its stack level as seen from the caller."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and (
        frame.f_code.co_filename.startswith(_PACKAGE_FOLDER)
        or str(frame.f_globals.get("__name__")).startswith(_GO_BETWEENS)
    ):
        frame, level = frame.f_back, level + 1
    return frame, level


def warn(message: str, category: type[RStepWarning]) -> None:
    """Warn at the user's line."""
    if (collected := _collected.get()) is not None:
        collected[message] = category
        return
    seen = _already_warned.get()
    if seen is not None:
        if message in seen:
            return
        seen.add(message)
    warnings.warn(encodable(message), category, stacklevel=user_frame()[1])


class each_warning_once:
    """Within this block, a repeated message is given only the first time."""

    def __enter__(self) -> None:
        seen = _already_warned.get()
        self._token = _already_warned.set(set() if seen is None else seen)

    def __exit__(self, *error: object) -> None:
        _already_warned.reset(self._token)


@contextmanager
def collected_warnings() -> Iterator[dict[str, type[RStepWarning]]]:
    """Within this block, warnings are not given but gathered, each message with its category."""
    collected: dict[str, type[RStepWarning]] = {}
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def quoted(names: Iterable[object], most: int = 8) -> str:
    """Return names for a message, cut short when there are many."""
    shown = [f"‘{name}’" for name in names]
    rest = len(shown) - most
    return ", ".join(shown[:most]) + (f" and {rest} more" if rest > 0 else "")


def plural(noun: str, count: float) -> str:
    """Return the noun in the form that goes with this count."""
    return noun if count == 1 else noun + "s"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the near misses of `name`, or "" if there are none."""
    by_lower_case: dict[str, list[str]] = {}
    for candidate in known:
        by_lower_case.setdefault(candidate.lower(), []).append(candidate)
    longer = [key for key in by_lower_case if len(name) > 2 and key.startswith(name.lower())][:3]  # As R abbreviates
    cutoff = 0.66 if len(name) == 3 else 0.75  # One wrong letter in three or four
    close = longer or difflib.get_close_matches(name.lower(), by_lower_case, n=3, cutoff=cutoff)
    return f" Did you mean {quoted(hit for key in close for hit in by_lower_case[key])}?" if close else ""
