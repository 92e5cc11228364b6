"""Labels beside points, which keep clear of one another and of the labelled points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from rstep.plotting.axes import FAINT

_GAP, _LINE = 5, 9  # In points: from the point to its label, and from one label to the next
_MOST_LINES = 30


class _PointLabel(Annotation):
    """A label that finds its place as it is drawn, since only then are the limits and size of the Axes known."""

    group: Sequence["_PointLabel"] = ()  # In the order of drawing, with this one

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None and self.arrow_patch is not None
        frame = self.axes.bbox
        taken = [Text.get_window_extent(other, renderer).padded(1) for other in self.group[: self.group.index(self)]]
        points = self.axes.transData.transform([label.xy for label in self.group])
        taken += [Bbox([point, point]).padded(renderer.points_to_pixels(2)) for point in points]
        inward = -1 if self.axes.transData.transform(self.xy)[0] > frame.intervalx.mean() else 1
        for line in sorted(range(-_MOST_LINES, _MOST_LINES), key=abs):
            if any(self._fits(renderer, side, line, taken) for side in (inward, -inward)):
                break
        else:
            self._fits(renderer, inward, line := 0, taken)
        self.arrow_patch.set_visible(line != 0)
        super().draw(renderer)

    def _fits(self, renderer: Any, side: int, line: int, taken: list[Any]) -> bool:
        """Move the label to a place, and tell whether that is free and within the Axes."""
        assert self.axes is not None
        self.set(position=(side * _GAP * (2 if line else 1), line * _LINE), ha="left" if side > 0 else "right")
        self.update_positions(renderer)
        box = Text.get_window_extent(self, renderer)
        return self.axes.bbox.padded(2).count_contains(box.corners()) == 4 and not box.count_overlaps(taken)


def label_points(ax: Axes, texts: Sequence[str], x: np.ndarray, y: np.ndarray) -> None:
    """Label points, with the nearest places for the first labels. One that has to move is joined by a line."""
    labels: list[_PointLabel] = []
    for text, point in zip(texts, zip(x, y, strict=True), strict=True):
        if np.isfinite(point).all():
            line = {"arrowstyle": "-", "color": FAINT, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 2}
            label = _PointLabel(
                text, point, (_GAP, 0), textcoords="offset points", arrowprops=line, fontsize="x-small", va="center"
            )
            label.group = labels
            label.set(in_layout=False, clip_on=False)
            ax.add_artist(label)
            labels.append(label)
