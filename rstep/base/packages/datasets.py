"""The bundled data sets, with the types of number that R keeps them in."""

import pandas as pd

from rstep import datasets
from rstep.base.registry import helper

# R keeps every other column of numbers as doubles, whole or not.
_INTEGERS = {
    "airquality": ["Ozone", "Solar.R", "Temp", "Month", "Day"],
    "cement": ["x1", "x2", "x3", "x4"],
    "longley": ["Year"],
    "swiss": ["Examination", "Education"],
}


@helper
def data(name: str) -> pd.DataFrame:
    """A bundled data set with R's own integers and doubles, which `str` and `print` tell apart.

    Examples:
        >>> R.print(R.typeof(R.data("airquality")["Day"]))
        [1] "integer"
    """
    frame = datasets.data(name)
    for label, column in frame.select_dtypes("number").items():
        if label in _INTEGERS.get(name, []):
            frame[label] = column.astype("Int64" if column.hasnans else "int64")
        else:
            frame[label] = column.astype(float)
    return frame
