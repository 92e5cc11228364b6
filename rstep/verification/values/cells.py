"""Whether two vectors hold the same numbers or strings."""

from dataclasses import dataclass, field

import numpy as np

from rstep.verification.stopping import Origin
from rstep.verification.values.sketch import Sketch, sketch_of
from rstep.verification.values.value import Cells

SHARE = 1e-7  # R prints seven digits.
# A number this much smaller than those that it came from may be nothing but their rounding error.
_NOISE, _LEAST_NOISE = 1e-12, 1e-24
_MOST_NOISE = 1e-6  # Otherwise a column of long identifiers would excuse any difference in what comes from its frame.
ZERO, STOPPING = "rounding error in a value that is zero in theory", "R's stopping error"
SKETCHED = "a long vector that was compared by its sums"


@dataclass
class Tolerance:
    """How far numbers may differ in one statement's values, and which allowances that took."""

    origin: Origin = field(default_factory=Origin)
    input_size: float = 1  # The largest number that the statement may have computed with
    used: set[str] = field(default_factory=set)

    def first_difference(self, ours: np.ndarray, theirs: Cells) -> range | None:
        """Return the first cell that differs, or the block that holds it. The two are equally long."""
        if not isinstance(theirs, Sketch):
            differs = ours != theirs if theirs.dtype == object else self._differing(ours, theirs)
            return range(place := int(np.argmax(differs)), place + 1) if differs.any() else None
        self.used.add(SKETCHED)
        found = self.first_difference(ours[: len(theirs.first)], theirs.first) or theirs.first_other_block(ours, SHARE)
        if found and len(found) > 1 and self.origin.share and not theirs.first_other_block(ours, self.origin.share):
            self.used.add(STOPPING)
            return None
        return found

    def agrees_in_size(self, ours: np.ndarray, theirs: Cells) -> bool:
        """Return whether two vectors of numbers agree apart from their signs, as far as that can be told."""
        if ours.dtype == object:
            return False
        if isinstance(theirs, Sketch):
            return theirs.kind == "number" and np.allclose(sketch_of(ours, "number").norms, theirs.norms, SHARE, 0)
        return not self._differing(np.abs(ours), np.abs(theirs)).any()

    @np.errstate(all="ignore")
    def _differing(self, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        differs = (ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))
        if not differs.any():
            return differs
        sizes = np.abs(theirs[np.isfinite(theirs)])
        usual, largest = (np.quantile(sizes, 0.5, method="lower"), sizes.max()) if sizes.size else (0, 0)
        gaps, larger = np.abs(ours - theirs), np.maximum(np.abs(ours), np.abs(theirs))
        # Counts and identifiers are exact, however long.
        is_measured = np.isfinite(gaps) & ~((ours == np.rint(ours)) & (theirs == np.rint(theirs)) & (larger < 1e15))
        differs &= ~(is_measured & (gaps <= SHARE * (np.abs(theirs) + usual / 10)))
        size = max(largest, self.input_size)
        is_noise = (larger <= min(_NOISE * size, _MOST_NOISE)) & (larger >= _LEAST_NOISE * size)
        self._allow(ZERO, differs, is_measured & is_noise)
        if self.origin.share:
            self._allow(STOPPING, differs, is_measured & self.origin.explains_each(ours, theirs, usual))
        return differs

    def _allow(self, reason: str, differs: np.ndarray, is_explained: np.ndarray) -> None:
        if (differs & is_explained).any():
            self.used.add(reason)
            differs &= ~is_explained
