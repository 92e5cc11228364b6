"""What printing and R's operators need to know of a plot that is a value."""

import operator
from typing import Any

from rstep.errors import DataError

_OPERATORS = {"+": operator.add, "|": operator.or_, "/": operator.truediv, "&": operator.and_}


class Drawable:
    """A plot that is a value. Printing shows it, and it has its own meaning for +, |, / and &."""

    def show(self) -> None:
        raise NotImplementedError

    def joined(self, symbol: str, other: Any) -> Any:
        if symbol not in _OPERATORS:
            raise DataError(f"a plot has no operator {symbol}")
        return _OPERATORS[symbol](self, other)
