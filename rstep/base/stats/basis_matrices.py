"""The bases of formulas as plain matrices, which do not remember how they were made."""

from typing import Any

import pandas as pd

from rstep.base.formula_table import FUNCTIONS, Arguments
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.vectors.atomic import Atomic, atomic, flat


def _basis(name: str, x: Any, **settings: Any) -> Any:
    if len((found := atomic(x)).shape) > 1 or found.names is not None:
        raise DataError(f"outside a formula, {name} takes a vector without names: use as_vector first")
    given: Arguments = [(key, flat(value)) for key, value in settings.items() if value is not None]
    basis = FUNCTIONS[name]([("x", found.values), *given], {}, ())
    return Atomic(basis.flat(), basis.values.shape, (None, pd.Index(basis.column_names))).to_python()


@r_function(gives="basis")
def poly(x: Any, degree: int = 1, *, raw: bool = False) -> Any:
    """Orthogonal polynomials of a vector, or its powers.

    Examples:
        >>> R.print(R.head(R.poly([1, 2, 3], 2, raw=True), 2))
             1 2
        [1,] 1 1
        [2,] 2 4
    """
    return _basis("poly", x, degree=degree, raw=raw)


@r_function(gives="basis")
def bs(x: Any, df: int | None = None, knots: Any = None, degree: int = 3, intercept: bool = False) -> Any:
    """B-splines of a vector.

    Examples:
        >>> R.print(R.dim(R.bs(mtcars["wt"], df=5)))
        [1] 32  5
    """
    return _basis("bs", x, df=df, knots=knots, degree=degree, intercept=intercept)


@r_function(gives="basis")
def ns(x: Any, df: int | None = None, knots: Any = None, intercept: bool = False) -> Any:
    """Natural cubic splines of a vector.

    Examples:
        >>> R.print(R.dim(R.ns(mtcars["wt"], df=3)))
        [1] 32  3
    """
    return _basis("ns", x, df=df, knots=knots, intercept=intercept)
