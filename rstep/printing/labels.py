"""The rows of a pandas index as text."""

import pandas as pd

from rstep.vectors.kinds import are_row_numbers


def row_names(index: pd.Index) -> list[str]:
    """Return the names that R's console has for a data frame's rows: pandas' own numbering starts one lower."""
    if are_row_numbers(index):
        return ["NA" if label is pd.NA else str(label + 1) for label in index.tolist()]
    return index_labels(index)


def index_labels(index: pd.Index) -> list[str]:
    if isinstance(index, pd.MultiIndex):  # As R's interaction() and unlist() join names
        levels = [_labels(index.get_level_values(level)) for level in range(index.nlevels)]
        return [".".join(parts) for parts in zip(*levels, strict=True)]
    return _labels(index)


def _labels(index: pd.Index) -> list[str]:
    # Converted together, dates at midnight lose their time of day.
    return list(map(str, (index.astype(str) if isinstance(index, pd.DatetimeIndex) else index).tolist()))
