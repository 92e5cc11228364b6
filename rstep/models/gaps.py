"""Rows lost to missing values: R's note of them, and the one error for models that they leave on different rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rstep.errors import DataError, quoted

ROWS_CHANGED = "number of rows in use has changed: remove missing values?"


class OtherRowsError(DataError):
    """The error for two fits that differ in their rows. `naming_gaps` completes its message."""


def other_rows(finding: str, gaps: list[str]) -> DataError:
    """Return the error for this finding. It names every variable with gaps, so that one remedy is enough."""
    if not gaps:
        return DataError(f"{finding}. Fit every model to the same rows")
    return DataError(
        f"{finding}, because of missing values in {quoted(gaps, most=len(gaps))}. Fit to complete rows, as in "
        f"data.dropna(subset=[...]) with {'that column' if len(gaps) == 1 else 'those columns'}"
    )


def has_other_rows(first: Any, other: Any) -> bool:
    """Return whether two fits in memory use different rows of the same data. Fits to other data give False."""
    is_same_data = first.observations.index.equals(other.observations.index)
    return is_same_data and not np.array_equal(np.sort(first.frame.rows), np.sort(other.frame.rows))


@contextmanager
def naming_gaps(gaps: Callable[[], list[str]]) -> Iterator[None]:
    """Add the variables with gaps to any `OtherRowsError` that is raised inside.

    A fitter sees only the move at hand, but the search knows all the variables that it may reach.
    """
    try:
        yield
    except OtherRowsError as error:
        raise other_rows(str(error), gaps()) from None


def deletion_note(count: int) -> str:
    """Return R's words for the rows that a fit left out for missing values."""
    return f"{count} {'observations' if count > 1 else 'observation'} deleted due to missingness"
