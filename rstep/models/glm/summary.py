"""R's `summary` of a generalised linear model."""

import math

import pandas as pd

from rstep.arguments import number
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.lazy_rows import padded_rows
from rstep.models.regression import text
from rstep.models.regression.summary import Summary
from rstep.printing.blocks import Block


class GeneralizedSummary(Summary):
    """The summary of a `glm` fit, like R's `summary.glm`.

    It has the table `coefficients`, and `dispersion`, `deviance`, `null_deviance`, `aic`, `iter` and `deviance_resid`.

    Examples:
        >>> R.print(summary(glm("carb ~ wt", quasipoisson, mtcars)).dispersion, digits=4)
        [1] 0.8314
    """

    r_class: tuple[str, ...] = ("summary.glm",)

    def __init__(self, fit: GeneralizedFit, dispersion: float | None, correlation: bool, symbolic_cor: bool) -> None:
        estimated = dispersion is None and not fit.family.fixed_dispersion
        self.dispersion = fit.error_variance() if dispersion is None else number("dispersion", dispersion, 0)
        super().__init__(fit, self.dispersion, fit.df_residual if estimated else math.inf, correlation, symbolic_cor)
        self.family, self.aic, self.iter = fit.family, fit.aic, fit.iter
        self.deviance, self.df_residual = fit.deviance, fit.df_residual
        self.null_deviance, self.df_null = fit.null_deviance, fit.df_null

    @property
    def deviance_resid(self) -> pd.Series:
        return padded_rows(self._fit, lambda fit: fit.residual_values("deviance"))

    def _blocks(self) -> list[Block]:
        return text.generalized_summary(self, self._fit.omitted)
