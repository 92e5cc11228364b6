"""R's diagnostic panels for a fitted model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri

from rstep.plotting.axes import FAINT, INK, draw_points, draw_smooth, literal, panel_grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CAPTIONS = (
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
    "Cook's dist vs Leverage h/(1 - h)",
)


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """What the panels draw for each row of positive weight, and how.

    For a glm, `fitted` is the linear predictor and the residuals are Pearson's.
    """

    labels: np.ndarray
    fitted: np.ndarray
    residuals: np.ndarray
    standardized: np.ndarray
    standardized_deviance: np.ndarray
    leverage: np.ndarray
    cooks: np.ndarray
    index: np.ndarray | None  # The data's, if it numbers the rows
    rank: int
    generalized: bool
    marked: int  # How many extreme rows to label
    smooth: bool
    qqline: bool
    cook_levels: Sequence[float]

    def draw(self, panel: int, ax: "Axes", heading: str) -> None:
        panels = (self._residuals, self._quantiles, self._spread, self._cooks, self._leverage, self._cooks_by_leverage)
        panels[panel - 1](ax)
        ax.set_title(heading + CAPTIONS[panel - 1], fontsize="medium")

    def _mark(self, ax: "Axes", x: np.ndarray, y: np.ndarray, extremity: np.ndarray) -> None:
        from rstep.plotting.point_labels import label_points  # Loads matplotlib

        rows = np.argsort(-np.nan_to_num(np.abs(extremity)), kind="stable")[: self.marked]
        label_points(ax, [literal(label) for label in self.labels[rows]], x[rows], y[rows])

    def _points(self, ax: "Axes", x: np.ndarray, y: np.ndarray, extremity: np.ndarray, smooth: bool = True) -> None:
        draw_points(ax, x, y)
        if smooth and self.smooth:
            draw_smooth(ax, x, y, is_robust=not self.generalized)
        self._mark(ax, x, y, extremity)

    def _named(self, for_lm: str, for_glm: str) -> str:
        return for_glm if self.generalized else for_lm

    def _residuals(self, ax: "Axes") -> None:
        ax.axhline(0, color=FAINT, linestyle=":", linewidth=1)
        self._points(ax, self.fitted, self.residuals, self.residuals)
        ax.set(
            xlabel=self._named("Fitted values", "Predicted values"),
            ylabel=self._named("Residuals", "Pearson Residuals"),
        )

    def _quantiles(self, ax: "Axes") -> None:
        """Draw the residuals against normal quantiles, or for a glm against half-normal ones."""
        y = np.abs(self.standardized_deviance) if self.generalized else self.standardized
        count = np.isfinite(y).sum()
        shift = 3 / 8 if count <= 10 else 0.5

        def quantile(p: Any) -> np.ndarray:
            return ndtri((1 + p) / 2 if self.generalized else p)

        x = quantile((np.argsort(np.argsort(y)) + 1 - shift) / (count + 1 - 2 * shift))
        self._points(ax, np.where(np.isfinite(y), x, np.nan), y, y, smooth=False)
        if self.qqline:
            ends = zip(quantile(np.array([0.25, 0.75])), np.nanquantile(y, [0.25, 0.75]), strict=True)
            ax.axline(*ends, color=FAINT, linestyle=":", linewidth=1)
        ax.set(xlabel="Theoretical Quantiles", ylabel=self._named("Standardized residuals", "|Std. Deviance resid.|"))

    def _spread(self, ax: "Axes") -> None:
        self._points(ax, self.fitted, np.sqrt(np.abs(self.standardized)), self.standardized)
        label = self._named("√|Standardized residuals|", "√|Std. Pearson resid.|")
        ax.set(xlabel=self._named("Fitted values", "Predicted values"), ylabel=label, ylim=(0, None))

    def _cooks(self, ax: "Axes") -> None:
        rows = np.arange(1, len(self.cooks) + 1) if self.index is None else self.index
        ax.vlines(rows, 0, self.cooks, color=INK, linewidth=0.8)
        self._mark(ax, rows, self.cooks, self.cooks)
        ax.set(xlabel="Obs. number" if self.index is None else "Index", ylabel="Cook's distance", ylim=(0, None))

    def _leverage(self, ax: "Axes") -> None:
        x, label = np.where(self.leverage < 1, self.leverage, np.nan), "Leverage"
        constant = np.nanmax(x) - np.nanmin(x) < 1e-10 * np.nanmax(x)
        if constant:  # A balanced design: spread the rows by their cell.
            x = np.unique(self.fitted.round(10), return_inverse=True)[1] + 1.0
            label = "Cells, by fitted value (constant leverage)"
        ax.axhline(0, color=FAINT, linestyle=":", linewidth=1)
        self._points(ax, x, self.standardized, self.cooks)
        ax.set(xlabel=label, ylabel=self._named("Standardized residuals", "Std. Pearson resid."), ylim=ax.get_ylim())
        if not constant:
            right = min(ax.get_xlim()[1], 1)
            ax.set_xlim(0, right)
            grid = np.linspace(right / 200, right, 200)
            for level in self.cook_levels:
                bound = np.sqrt(level * self.rank * (1 - grid) / grid)
                for side in (bound, -bound):
                    ax.plot(grid, side, "--", color=FAINT, linewidth=0.8)
                    ax.annotate(
                        f"D = {level:g}", (right, side[-1]), fontsize="x-small", color=FAINT, ha="right", va="bottom"
                    )

    def _cooks_by_leverage(self, ax: "Axes") -> None:
        x = np.where(self.leverage < 1, self.leverage, np.nan)
        self._points(ax, x / (1 - x), self.cooks, self.cooks)
        ax.set(xlabel="Leverage h/(1 - h)", ylabel="Cook's distance", xlim=(0, None), ylim=(0, ax.get_ylim()[1]))
        for size in range(1, min(6, int(np.nanmax(np.abs(self.standardized))) + 2)):  # Equal standardized residuals
            ax.axline((0, 0), slope=size**2 / self.rank, color=FAINT, linestyle="--", linewidth=0.8)


def draw_panels(diagnostics: Diagnostics, which: Sequence[int], axes: Any, formula: str, main: str | None) -> Any:
    """Draw the panels, and return one Axes or a flat array of them.

    `main` heads a new figure in place of the formula, or else each Axes.
    """
    heading = f"{literal(main)}\n" if main and axes is not None else ""
    if axes is None:
        axes = panel_grid(len(which), formula.replace("`", "") if main is None else main)
    flat = np.ravel(axes)
    for panel, ax in zip(which, flat, strict=True):
        diagnostics.draw(panel, ax, heading)
    return flat[0] if len(flat) == 1 else flat
