"""Scoring the fixed terms of a mixed model. Each candidate is fitted by maximum likelihood, with the random terms."""

import numpy as np

from rstep.errors import FitWarning, warn
from rstep.models.fitter import Comparison, Score, TableColumns
from rstep.models.refitting import RefittingFitter

_SHORT_OF_OPTIMUM = 0.01  # A larger model whose deviance is higher by this much has missed its optimum.
_NAMES_OF_DROPS = {"Df": "npar", "Pr(>Chi)": "Pr(Chi)"}


class MixedFitter(RefittingFitter):
    """The fitter of a mixed model's fixed terms. It must be given a fit by maximum likelihood."""

    def columns(self, current: Score, comparison: Comparison, scale: float, k: float, test: str) -> TableColumns:
        columns = super().columns(current, comparison, scale, k, test)
        if (comparison.gain(columns["AIC"] - k * comparison.rank) < -_SHORT_OF_OPTIMUM).any():
            warn(
                "a model fits worse than one that it contains, so it has stopped at a local optimum: rescale the "
                "predictors, simplify the random terms, or try another 'start'",
                FitWarning,
            )
        if "LRT" in columns:  # Two forms of one model differ only by where the optimiser stopped.
            columns["LRT"] = np.where((comparison.df == 0) & (np.abs(columns["LRT"]) < 1e-6), 0, columns["LRT"])
        return columns

    def shown_columns(self, columns: TableColumns, adding: bool) -> TableColumns:
        return columns if adding else {_NAMES_OF_DROPS.get(name, name): values for name, values in columns.items()}
