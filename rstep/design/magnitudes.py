"""The sizes of numbers whose squares can still be summed."""

from rstep.errors import DataError, quoted
from rstep.numerics.arrays import Floats

SMALLEST, LARGEST = 1e-140, 1e140


def is_too_large(values: Floats) -> bool:
    return bool(values.max(initial=0) > LARGEST or values.min(initial=0) < -LARGEST)


def out_of_scale(name: str) -> DataError:
    return DataError(
        f"the size of {quoted([name])} is not within the limits of {SMALLEST:g} and {LARGEST:g}: rescale it"
    )
