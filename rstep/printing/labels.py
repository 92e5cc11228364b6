"""The rows of a pandas index as text."""

import pandas as pd

from rstep.vectors.kinds import are_row_numbers


def row_names(index: pd.Index) -> list[str]:
    """The names that R's console has for a data frame's rows: pandas' own numbering starts one lower."""
    if are_row_numbers(index):
        return ["NA" if label is pd.NA else str(label + 1) for label in index.tolist()]
    return index_labels(index)


def index_labels(index: pd.Index) -> list[str]:
    if isinstance(index, pd.MultiIndex):  # As R's interaction() and unlist() join names
        return [
            ".".join(parts)
            for parts in zip(*map(_labels, map(index.get_level_values, range(index.nlevels))), strict=True)
        ]
    return _labels(index)


def _labels(index: pd.Index) -> list[str]:
    # Converted together, dates at midnight lose their time of day.
    return list(map(str, (index.astype(str) if isinstance(index, pd.DatetimeIndex) else index).tolist()))
