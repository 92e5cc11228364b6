"""The generic functions of lme4. Each calls the class's method, or refuses by name."""

from typing import Any

import pandas as pd

from rstep.entry_point import entry_point
from rstep.models.dispatch import part
from rstep.models.mixed.effects import RandomEffects
from rstep.models.mixed.optimiser import SINGULAR_TOLERANCE
from rstep.models.mixed.variances import VarianceComponents


def _of_mixed(object: Any, name: str, function: str | None = None) -> Any:
    """Return a mixed model's method, and refuse other models, though they have some of these for searches to call."""
    return getattr(part(object, "ranef", function or name).__self__, name)


def fixef(object: Any, add_dropped: bool = False) -> pd.Series:
    """Get the fixed effects of a mixed model, as lme4's `fixef` does.

    Args:
        object: A mixed model.
        add_dropped: Whether aliased columns are listed too, with NA.

    Returns:
        The estimates by name.

    Examples:
        >>> fixef(lmer("mpg ~ wt + (1 | cyl)", mtcars)).round(2).tolist()
        [31.52, -3.52]
    """
    return _of_mixed(object, "fixef")(add_dropped)


def ranef(object: Any, condVar: bool = True, drop: bool = False, whichel: Any = None) -> RandomEffects:
    """Get the conditional modes of the random effects, as lme4's `ranef` does.

    Args:
        object: A mixed model.
        condVar: Whether the result's `as_data_frame()` has the conditional standard deviations. They are computed
            only then, or by its `postVar()`.
        drop: Whether a table of one column becomes a Series.
        whichel: The grouping factors to give. The default is all.

    Returns:
        A table for each grouping factor, with a row for each level. Those with more levels come first.

    Examples:
        >>> ranef(lmer("mpg ~ wt + (1 | cyl)", mtcars))["cyl"].round(2)
           (Intercept)
        4         2.96
        6        -0.73
        8        -2.23
    """
    return part(object, "ranef")(condVar, drop, whichel)


def VarCorr(x: Any) -> VarianceComponents:
    """Get the variances and correlations of the random effects, as lme4's `VarCorr` does.

    Args:
        x: A mixed model.

    Returns:
        A covariance matrix for each random term, under the name of its grouping factor. The result prints as standard
            deviations and correlations, and its `as_data_frame()` lists both forms.

    Examples:
        >>> VarCorr(lmer("mpg ~ wt + (1 | cyl)", mtcars))
         Groups   Name        Std.Dev.
         cyl      (Intercept) 2.8432
         Residual             2.5596
    """
    return part(x, "VarCorr")()


def isSingular(x: Any, tol: float = SINGULAR_TOLERANCE) -> bool:
    """Tell whether a variance is zero or a correlation is perfect, as lme4's `isSingular` does.

    Args:
        x: A mixed model.
        tol: A standard deviation below this, relative to the residuals', counts as zero.

    Returns:
        Whether the covariance of some random term has less than full rank.

    Examples:
        >>> isSingular(lmer("mpg ~ wt + (1 | cyl)", mtcars))
        False
    """
    return part(x, "isSingular")(tol)


def ngrps(object: Any) -> pd.Series:
    """Count the levels of each grouping factor, as lme4's `ngrps` does.

    Args:
        object: A mixed model.

    Returns:
        The counts by name.

    Examples:
        >>> ngrps(lmer("mpg ~ wt + (1 | cyl)", mtcars))
        cyl
          3
    """
    return part(object, "ngrps")()


def REMLcrit(object: Any) -> float:
    """Compute minus twice the restricted log-likelihood, as lme4's `REMLcrit` does.

    Args:
        object: A linear mixed model.

    Returns:
        The criterion at the fit's variances.

    Examples:
        >>> round(REMLcrit(lmer("mpg ~ wt + (1 | cyl)", mtcars)), 1)
        152.7
    """
    return part(object, "REMLcrit")()


@entry_point
def refitML(x: Any) -> Any:
    """Fit a mixed model again by maximum likelihood, as lme4's `refitML` does.

    Args:
        x: A mixed model.

    Returns:
        The new fit, or `x` itself if that is not a fit by REML.

    Examples:
        >>> refitML(lmer("mpg ~ wt + (1 | cyl)", mtcars)).is_REML
        False
    """
    return _of_mixed(x, "for_comparison", "refitML")()


def r_squaredGLMM(object: Any, null: Any = None) -> pd.DataFrame:
    """Compute the R² of a mixed model, as MuMIn's `r.squaredGLMM` does.

    Args:
        object: A mixed model.
        null: For a generalised one, its fit with an intercept as the only fixed effect. By default that is made.

    Returns:
        The share of the variance that the fixed effects explain, `R2m`, and that all effects explain, `R2c`.

    Examples:
        >>> R.print(r_squaredGLMM(lmer("mpg ~ wt + (1 | cyl)", mtcars)), digits=3)
               R2m   R2c
        [1,] 0.447 0.753
    """
    return part(object, "r_squaredGLMM")(null)
