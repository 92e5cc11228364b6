"""The sizes of numbers whose squares can still be summed."""

from scipy.linalg import blas

from rstep.errors import DataError, quoted
from rstep.numerics.arrays import Floats

SMALLEST, LARGEST = 1e-140, 1e140
_FEW = 1000


def is_plainly_in_range(values: Floats) -> bool:
    """Tell in one quick pass that no value is missing or too large. If this fails, that may still be so."""
    is_cheap = values.flags.forc or values.size <= _FEW  # Others would be copied.
    return values.size > 0 and is_cheap and blas.dasum(values.ravel("K")) <= LARGEST


def is_too_large(values: Floats) -> bool:
    return not is_plainly_in_range(values) and bool(values.max(initial=0) > LARGEST or values.min(initial=0) < -LARGEST)


def out_of_scale(name: str) -> DataError:
    return DataError(
        f"the size of {quoted([name])} is not within the limits of {SMALLEST:g} and {LARGEST:g}: rescale it"
    )
