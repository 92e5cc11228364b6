"""Moving columns, and tidyr's stacking of them."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.merging import frame_of
from rstep.base.dplyr.choices import chosen
from rstep.base.dplyr.grouping import own_frame
from rstep.base.dplyr.vector_functions import of_one_type
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.atomic import flat
from rstep.vectors.tibbles import groups_of, marked
from rstep.vectors.values import text


@r_function()
def relocate(d: Any, /, *choices: Any) -> pd.DataFrame:
    """The frame with these columns first.

    Examples:
        >>> list(dplyr.relocate(mtcars[["mpg", "wt"]], "wt"))
        ['wt', 'mpg']
    """
    d = own_frame(d)
    return d.iloc[:, list(dict.fromkeys([*chosen(d, choices), *range(d.shape[1])]))]


@r_function()
def pivot_longer(d: Any, /, *choices: Any, names_to: str = "name", values_to: str = "value") -> pd.DataFrame:
    """A row for each cell of the chosen columns, row by row, beside the other columns.

    Examples:
        >>> R.print(dplyr.pivot_longer(R.data_frame(k=1, a=2, b=3), dplyr.without("k")))
          k name value
        1 1    a     2
        2 1    b     3
    """
    d = own_frame(d)
    stacked = list(d.columns[chosen(d, choices)])
    kept = [name for name in d.columns if name not in stacked]
    if not stacked or len({*kept, names_to, values_to}) < len(kept) + 2:
        raise DataError("choose one column at least, and new names that the other columns do not have")
    rows, places = np.divmod(np.arange(len(d) * len(stacked)), len(stacked))
    values = of_one_type([flat(d[name]) for name in stacked]).take(places * len(d) + rows)
    columns = [(name, flat(d[name]).take(rows)) for name in kept]
    longer = frame_of([*columns, (names_to, text(stacked).take(places)), (values_to, values)], len(rows))
    return marked(longer, groups_of(d))
