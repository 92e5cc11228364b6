"""What broom's tibbles have in place of an index."""

import pandas as pd

from rstep.base.registry import helper
from rstep.printing.plain_values import axis_labels
from rstep.vectors.tibbles import marked


@helper
def with_rownames(rows: pd.DataFrame) -> pd.DataFrame:
    """A tibble whose first column is `.rownames`, unless the rows are merely counted, as broom's `augment` gives.

    Examples:
        >>> list(R.with_rownames(mtcars[["mpg"]]))
        ['.rownames', 'mpg']
    """
    table = rows.reset_index(drop=True)
    if not rows.index.equals(table.index):
        table.insert(0, ".rownames", axis_labels(rows.index))
    return marked(table, ())
