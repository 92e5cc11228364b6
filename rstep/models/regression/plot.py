"""The arguments and values of a regression's diagnostic plots."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, whole_number
from rstep.entry_point import entry_point
from rstep.errors import FitError, RStepError
from rstep.models.regression.influence import Influence
from rstep.models.regression.model import Regression
from rstep.models.regression.panels import Diagnostics, draw_panels
from rstep.printing.labels import index_labels
from rstep.vectors.frames import check_aligned

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@entry_point
def plot_diagnostics(
    self: Regression,
    which: int | Sequence[int] = (1, 2, 3, 5),
    *,
    main: str | None = None,
    id_n: int = 3,
    labels_id: Sequence[object] | None = None,
    qqline: bool = True,
    cook_levels: Sequence[float] | None = (0.5, 1),
    add_smooth: bool = True,
    ax: Any = None,
) -> "Axes | np.ndarray":
    """Draw R's diagnostic panels: 1 residuals, 2 quantiles, 3 spread, 4 Cook's distance, 5 leverage, 6 both of these.

    which: the panels, by default (1, 2, 3, 5).
    id_n, labels_id: how many extreme rows to label, and the labels of all rows in use.
    main, qqline, cook_levels, add_smooth: as in R.
    ax: an Axes for each panel. Returns the Axes, in an array if there are several.
    """
    panels = [whole_number("which", panel, 1, 6) for panel in np.ravel(which).tolist()]
    found = Influence(self, "plot")
    index = self.frame.index
    if isinstance(labels_id, pd.Series):
        check_aligned(labels_id.index, index, "labels_id")
    labels = np.array(index_labels(index) if labels_id is None else list(labels_id), dtype=object)
    if len(labels) != len(self.frame):
        raise RStepError(f"'labels_id' has {len(labels)} labels, but the model uses {len(self.frame)} rows")
    if not panels:
        raise RStepError("'which' is empty: give panels from 1 to 6")
    if ax is not None and [hasattr(one, "axhline") for one in np.ravel(ax)] != [True] * len(panels):
        raise RStepError(f"'ax' must hold an Axes for each of the {len(panels)} panels: choose them with which=")
    if not (self.df_residual and self.rank and self.deviance):
        raise FitError("there is nothing to diagnose: the model has no coefficients, or it fits exactly")
    fitted = np.asarray(getattr(self, "linear_predictors", self.fitted_values))
    residuals = found.pearson if found.model.has_link else self.residual_values("response")
    used = found.used
    levels = [number("cook_levels", level, 0) for level in np.ravel(() if cook_levels is None else cook_levels)]
    numbered = pd.api.types.is_integer_dtype(index) and index.is_unique and not index.hasnans
    values = Diagnostics(
        labels=labels[used],
        fitted=fitted[used],
        residuals=residuals[used],
        standardized=found.standardized(found.pearson)[used],
        standardized_deviance=found.standardized(found.deviance)[used],
        leverage=found.leverage[used],
        cooks=found.cooks()[used],
        index=index.to_numpy(float)[used] if numbered else None,
        rank=self.rank,
        generalized=self.has_link,
        marked=whole_number("id_n", id_n, 0),
        smooth=flag("add_smooth", add_smooth),
        qqline=flag("qqline", qqline),
        cook_levels=levels,
    )
    return draw_panels(values, panels, ax, str.__str__(self.formula), main)
