"""A few classic data sets. SOURCES.md beside this file credits them."""

import pickle
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from rstep.errors import RStepError, quoted
from rstep.number_format import NA

_TOBACCO = ["0-9g/day", "10-19", "20-29", "30+"]
_ALCOHOL = ["0-39g/day", "40-79", "80-119", "120+"]
_AGES = ["25-34", "35-44", "45-54", "55-64", "65-74", "75+"]
_FACTORS: dict[str, dict[str, pd.CategoricalDtype]] = {
    "airquality": {},
    "cement": {},
    "esoph": {
        "agegp": pd.CategoricalDtype(_AGES, ordered=True),
        "alcgp": pd.CategoricalDtype(_ALCOHOL, ordered=True),
        "tobgp": pd.CategoricalDtype(_TOBACCO, ordered=True),
    },
    "iris": {"Species": pd.CategoricalDtype(["setosa", "versicolor", "virginica"])},
    "longley": {},
    "mtcars": {},
    "stackloss": {},
    "swiss": {},
    "ToothGrowth": {"supp": pd.CategoricalDtype(["OJ", "VC"])},
    "veteran": {"celltype": pd.CategoricalDtype(["squamous", "smallcell", "adeno", "large"])},
    "warpbreaks": {"wool": pd.CategoricalDtype(["A", "B"]), "tension": pd.CategoricalDtype(["L", "M", "H"])},
}
NAMES = tuple(_FACTORS)


def data(name: str) -> pd.DataFrame:
    """Load one of R's example data sets, as R's `data` does.

    Args:
        name: One of airquality, cement, esoph, iris, longley, mtcars, stackloss, swiss, ToothGrowth, veteran and
            warpbreaks.

    Returns:
        A fresh copy, with R's column names, row names and factor levels.

    Examples:
        >>> data("swiss").shape
        (47, 6)
    """
    if not isinstance(name, str) or name not in NAMES:
        raise RStepError(f"data set {quoted([name])} not found: rstep has {quoted(NAMES, len(NAMES))}")
    return pickle.loads(_pickled(name))


@cache
def _pickled(name: str) -> bytes:
    """Unlike `copy`, a pickle does not merge the columns' storage, which would make their `to_numpy` read-only."""
    return pickle.dumps(_read(name))


def _read(name: str) -> pd.DataFrame:
    with (files(__name__) / f"{name}.csv").open(encoding="utf-8") as file:
        frame = pd.read_csv(file, dtype={"row.names": str, **_FACTORS[name]})
    for label, column in frame.select_dtypes(float).items():
        frame[label] = np.where(column.isna(), NA, column)
    return frame.set_index("row.names").rename_axis(None) if "row.names" in frame else frame
