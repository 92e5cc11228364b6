"""How well a mixed model fits: the R² of Nakagawa and Schielzeth, and the plot of its residuals."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep.entry_point import entry_point
from rstep.models.mixed.fit import MixedFit
from rstep.plotting.axes import FAINT, axes_or_new, draw_points, literal
from rstep.printing.results import PlainMatrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def random_variance(fit: MixedFit) -> float:
    """Return the variance that the random effects give a row, on average (Johnson 2014)."""
    pairs = zip(fit.structure.terms, fit.structure.blocks(fit.estimate.theta), strict=True)
    return (
        fit.estimate.sigma**2 * sum(float(np.sum((term.values @ block) ** 2)) for term, block in pairs) / len(fit.frame)
    )


@entry_point
def explained_shares(self: MixedFit, null: Any = None) -> pd.DataFrame:
    """Return the marginal and the conditional R², as the function `r_squaredGLMM` describes."""
    fixed, random = np.var(self.fixed_matrix @ self.estimate.beta, ddof=1), random_variance(self)
    left = self.residual_variances(null)
    shares = [np.array([fixed, fixed + random]) / (fixed + random + variance) for variance in left.values()]
    return PlainMatrix(shares, list(left) if any(left) else None, ["R2m", "R2c"])


@entry_point
def plot_residuals(self: MixedFit, *, main: str | None = None, ax: "Axes | None" = None) -> "Axes":
    """Draw the Pearson residuals against the fitted values, as lme4 does, and return the Axes."""
    ax = axes_or_new(ax)
    ax.axhline(0, color=FAINT, linewidth=0.8)
    draw_points(ax, self.inverse_link(self.eta()), self.residual_values("pearson"))
    ax.set(xlabel="Fitted values", ylabel="Pearson residuals", title=literal(main or ""))
    return ax
