"""What a class must have to be selected."""

from typing import Protocol, Self, TypeVar


class Selectable(Protocol):
    """What a class of your own must have to be selected.

    Any object with `formula`, `nobs`, `update` and `extractAIC` works in `step`, `stepAIC`, `step_p`, `add1`, `drop1`
    and their relatives. In R you would write methods for the generics of those names.

    Examples:
        >>> def shortest(model: Selectable) -> str: return step(model, trace=0).formula
        >>> shortest(lm("mpg ~ wt + drat", mtcars))
        mpg ~ wt
    """

    @property
    def formula(self) -> str:
        """The model's formula, with every term spelled out rather than a `.`."""

    @property
    def nobs(self) -> int:
        """The number of observations. A search stops with an error if it changes."""

    def update(self, formula: str) -> Self:
        """Return a new fit of this whole formula to the same data."""

    def extractAIC(self, k: float) -> tuple[float, float]:
        """Return the degrees of freedom, and the criterion with the penalty `k` for each of them."""


SameClass = TypeVar("SameClass", bound=Selectable)
