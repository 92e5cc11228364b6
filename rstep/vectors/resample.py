"""Some rows of a frame, which are copied only when they are used."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstep.vectors.tibbles import as_rows_of

_MOST_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Resample:
    """modelr's resample. rstep takes one wherever it takes a frame."""

    data: pd.DataFrame
    idx: np.ndarray  # From 1

    def rows(self) -> pd.DataFrame:
        """Return the rows as a frame. Those that repeat have no names."""
        rows = self.data.take(self.idx - 1)
        return as_rows_of(self.data, rows if rows.index.is_unique else rows.reset_index(drop=True))

    def in_tibble(self) -> tuple[str, str]:
        """Return what a tibble shows of it, in a wide column and in a narrow one."""
        return (f"<resample [{len(self.idx):,} x {self.data.shape[1]:,}]>",) * 2

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self.idx[:_MOST_SHOWN]))
        return f"{self.in_tibble()[0]} {shown}{', ...' if len(self.idx) > _MOST_SHOWN else ''}"
