"""A model's coefficients and their covariance as a table holds them: standardised, if that was asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from rstep.arguments import number, one_of
from rstep.design.matrix import INTERCEPT
from rstep.errors import RStepError
from rstep.formulas.terms import Terms
from rstep.models.estimates import estimates_of, in_one_order
from rstep.models.many_fits import Estimates
from rstep.numerics.arrays import Floats
from rstep.vectors.values import Numbers


@dataclass(frozen=True)
class Estimator:
    """A reader of each model's estimates, which applies the arguments `beta` and `dispersion`."""

    beta: str = "none"
    dispersion: float | None = None

    @classmethod
    def of(cls, beta: Any, ct_args: Mapping[str, Any] | None = None, dispersion: float | None = None) -> "Estimator":
        if ct_args is not None and not (isinstance(ct_args, Mapping) and ct_args.keys() <= {"dispersion"}):
            raise RStepError("'ct_args' can hold only a known dispersion, as in dict(dispersion=2)")
        dispersion = (ct_args or {}).get("dispersion", dispersion)
        beta = {None: "none", False: "none", True: "sd"}.get(beta, beta) if np.ndim(beta) == 0 else beta
        kind = one_of("beta", beta, ("none", "sd", "partial.sd"))
        return cls(kind, None if dispersion is None else number("dispersion", dispersion, 0))

    def __call__(self, model: Any, terms: Terms) -> Estimates:
        if self.dispersion is not None and not getattr(model, "has_link", False):
            raise RStepError("'dispersion' is for a glm: leave it out")
        known = {} if self.dispersion is None else {"dispersion": self.dispersion}
        names, values, covariance = estimates_of(model, terms, **known)
        if self.beta == "none":
            return names, values, covariance
        kept, scale = ~np.isnan(values), np.ones(len(values))
        scale[kept] = self._scale(model, terms, list(compress(names, kept)), covariance[np.ix_(kept, kept)])
        return names, values * scale, covariance * np.outer(scale, scale)

    def _scale(self, model: Any, terms: Terms, names: list[str], covariance: Floats) -> Floats:
        """Return the factor that standardises each coefficient. As in MuMIn, it takes no account of weights."""
        columns = in_one_order(model.design.names, terms) if hasattr(model, "design") else []
        if not hasattr(type(model), "y") or not set(names) <= set(columns):
            raise RStepError(f"'beta' cannot standardise the coefficients of a {type(model).__name__}: leave it out")
        x = model.design.matrix()[:, [columns.index(name) for name in names]]
        if self.beta == "sd":
            response = model.frame.value(terms.response)
            y = response.values if isinstance(response, Numbers) else np.asarray(model.y)
            return x.std(axis=0, ddof=1) / y.std(ddof=1)
        if INTERCEPT not in names:
            raise RStepError('beta="partial.sd" needs a model with an intercept: use "sd"')
        errors = np.sqrt(np.diag(covariance)[1:])
        inflation = np.diag(np.linalg.inv(covariance[1:, 1:] / np.outer(errors, errors)))
        return x.std(axis=0) / np.sqrt(np.append(1, inflation))
