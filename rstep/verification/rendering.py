"""Python's side as R would print it."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import pandas as pd

from rstep import settings
from rstep.printing.results import NumberedVector, RowTable, RowVector, Table
from rstep.printing.values import value_text
from rstep.verification.lines import Line, logical_lines, physical_lines
from rstep.verification.tables import with_stars_rejoined


def r_text(value: Any) -> str:
    """As R prints it. What is derived from rstep's tables and vectors is plain pandas, which prints otherwise."""
    if type(value) not in (pd.Series, pd.DataFrame):
        return value_text(value)
    counts_from_one = isinstance(value.index, pd.RangeIndex) and value.index.start == 1  # As per-model results do
    kinds = (NumberedVector, Table) if counts_from_one else (RowVector, RowTable)
    return repr(kinds[value.ndim - 1](value))


def printing_with(**changes: Any) -> AbstractContextManager[None]:
    return settings.using(replace(settings.current, **changes))


def python_lines(text: str) -> list[Line]:
    return with_stars_rejoined(logical_lines(physical_lines(text)))
