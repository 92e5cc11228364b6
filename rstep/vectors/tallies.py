"""Whether pandas' `value_counts` or `crosstab` could have given a result. They leave no mark of their own on it."""

import numpy as np
import pandas as pd

_ROUNDING = 0.02  # In the sum of shares that were rounded for print


def is_tally(x: pd.Series | pd.DataFrame) -> bool:
    """Whether it has a count, or a share of a whole, for each of some distinct labels."""
    kinds = {dtype.kind for dtype in (x.dtypes if x.ndim == 2 else [x.dtype])}
    if not (kinds <= {"i"} or kinds == {"f"}) or not all(axis.is_unique for axis in x.axes):
        return False
    values = x.to_numpy(dtype=float, na_value=np.nan)
    if not np.all(values >= 0):
        return False
    if kinds != {"f"}:
        return x.ndim == 2 or x.name == "count"
    sums = [values.sum()]
    if x.ndim == 2:  # The last of these leaves out any margins.
        sums += [values.sum(axis=0), values.sum(axis=1), values[:-1, :-1].sum()]
    return bool(np.all(values <= 1 + _ROUNDING)) and any(np.allclose(each, 1, rtol=0, atol=_ROUNDING) for each in sums)
