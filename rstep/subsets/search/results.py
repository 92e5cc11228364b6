"""What every best-subset search returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subset:
    members: tuple[int, ...]  # Rising positions among the free columns, or groups of columns, from 0
    loss: float  # The residual sum of squares, or the deviance
