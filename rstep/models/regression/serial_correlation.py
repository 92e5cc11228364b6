"""The test of Durbin and Watson (1950, 1951), as in R's lmtest package."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from rstep.arguments import flag, one_of
from rstep.base.stats.htest import HypothesisTest
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.models.regression.assumptions import unweighted_linear
from rstep.numerics.arrays import Floats
from rstep.printing.results import NamedVector

_RELATIONS = {"greater": "greater than", "two.sided": "not", "less": "less than"}
_EXACT_UNDER = 100  # Rows


@entry_point
def dwtest(
    model: Any, *, alternative: str = "greater", exact: bool | None = None, data_name: str = "fit"
) -> HypothesisTest:
    """Test whether neighbouring errors are correlated, as lmtest's `dwtest` does.

    Args:
        model: A linear model without weights or an offset.
        alternative: The sign of the correlation: "greater", "two.sided" or "less".
        exact: Whether to take the exact distribution, and not a normal one. The default is to, for under 100 rows.
        data_name: What to print for the model.

    Returns:
        A test with `statistic` and `p_value`.

    Examples:
        >>> R.print(dwtest(lm("mpg ~ wt + hp", mtcars)).statistic)
              DW
        1.362399
    """
    model, alternative = unweighted_linear(model, "dwtest"), one_of("alternative", alternative, list(_RELATIONS))
    if model.offset is not None or model.df_residual < 5:
        raise RStepError("dwtest needs five residual degrees of freedom, and takes no offset")
    residuals = model.residual_values("response")
    basis = model.design.matrix()[:, model.solution.kept] @ model.solution.inverse
    statistic = float(np.sum(np.diff(residuals) ** 2) / np.sum(residuals**2))
    is_exact = len(residuals) < _EXACT_UNDER if exact is None else flag("exact", exact)
    below, above = (_exact_tails if is_exact else _normal_tails)(basis, statistic)
    return HypothesisTest(
        {
            "statistic": NamedVector({"DW": statistic}),
            "method": "Durbin-Watson test",
            "alternative": f"true autocorrelation is {_RELATIONS[alternative]} 0",
            "p.value": {"greater": below, "less": above, "two.sided": 2 * min(below, above)}[alternative],
            "data.name": data_name,
        }
    )


def _normal_tails(basis: Floats, statistic: float) -> tuple[float, float]:
    """Return both tails of a normal distribution with the statistic's exact mean and variance.

    `basis` is orthonormal, and spans the design.
    """
    count, df = len(basis), len(basis) - basis.shape[1]
    steps = np.diff(basis, axis=0)
    bends, inner = np.diff(steps, axis=0, prepend=0, append=0), steps.T @ steps
    trace = 2 * (count - 1) - np.trace(inner)
    trace_of_square = 2 * (3 * count - 4) - 2 * np.sum(bends**2) + np.sum(inner**2)
    z = (statistic - trace / df) / np.sqrt(2 * (trace_of_square - trace**2 / df) / (df * (df + 2)))
    return ndtr(z), ndtr(-z)


def _exact_tails(basis: Floats, statistic: float) -> tuple[float, float]:
    steps = np.diff(np.linalg.qr(basis, mode="complete")[0][:, basis.shape[1] :], axis=0)
    weights = np.linalg.eigvalsh(steps.T @ steps) - statistic
    return _chance_of_positive(-weights), _chance_of_positive(weights)


def _chance_of_positive(weights: Floats) -> float:
    """Return the probability that a weighted sum of squared normals is positive.

    Its transform is inverted through the saddle point, which keeps digits.
    """
    from scipy import integrate, optimize  # Slow to load

    if weights.max() <= 0:
        return 0.0

    def log_integrand(s: complex) -> complex:
        return -np.log(1 - 2 * s * weights).sum() / 2 - np.log(s)

    saddle = optimize.fminbound(log_integrand, 0, 0.5 / weights.max())
    peak = log_integrand(saddle)
    area = integrate.quad(lambda t: np.exp(log_integrand(saddle * (1 + 1j * t)) - peak).real, 0, np.inf, limit=200)[0]
    return float(np.exp(peak) * saddle * area / np.pi)
