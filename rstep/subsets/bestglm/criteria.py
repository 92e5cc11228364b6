"""The criterion that `bestglm`'s arguments `IC`, `t` and `CVArgs` ask for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstep.arguments import criterion_among, number, one_of, whole_number
from rstep.errors import DataError, FitError, RStepError, RStepWarning, quoted, warn
from rstep.number_format import format_number
from rstep.subsets.bestglm.cross_validation import Validator, within_one_standard_error
from rstep.subsets.search.likelihood import Predictors, Scored

_CRITERIA = ("AIC", "BIC", "BICg", "BICq", "LOOCV", "CV")
_CV_PARTS = ("Method", "K", "REP")
_CV_TITLES = {"d": "CVd(d", "HTF": "CV(K", "DH": "CVAdj(K"}


def is_default(value: object) -> bool:
    return value is None or (isinstance(value, str) and value == "default")


@dataclass(frozen=True)
class Criterion:
    name: str
    t: float = 0
    method: str = ""  # The method of cross-validation
    size: int = 0  # The number of folds, or of rows to hold out
    repeats: int = 0

    @property
    def validates(self) -> bool:
        return self.name in ("CV", "LOOCV")

    @property
    def is_extreme(self) -> bool:
        """Whether each predictor has an infinite penalty or reward."""
        return self.name == "BICq" and self.t in (0, 1)

    @property
    def title(self) -> str:
        if self.name == "CV":
            return f"{_CV_TITLES[self.method]} = {self.size}, REP = {format_number(self.repeats)})"
        if self.name in ("BICg", "BICq"):
            return f"{self.name}({self.name[-1]} = {format_number(self.t, 15)})"
        return self.name

    def choose(self, predictors: Predictors, leaders: Sequence[Scored]) -> tuple[int, dict[str, Any]]:
        """Return the winner's position among each size's best model, and the columns of the table that decide it."""
        if self.is_extreme:
            return int(self.t) * (len(leaders) - 1), {self.name: [model.criterion for model in leaders]}
        if self.validates:
            values, errors = np.array([self._validated(predictors, model) for model in leaders]).T
        else:
            values = np.array([model.criterion for model in leaders])
        if not (values < math.inf).any():
            raise FitError(f"no model has a finite {self.name}: check that the response suits the family and link")
        if self.method == "HTF":
            return within_one_standard_error(values, errors), {"CV": values, "sdCV": errors}
        return int(np.nanargmin(values)), {self.name: values}

    def _validated(self, predictors: Predictors, model: Scored) -> tuple[float, float]:
        validator = Validator.of(predictors.problem, predictors.matrix(model.members, True), predictors.linear)
        if self.name == "LOOCV":
            return validator.leave_one_out(), math.nan
        if self.method == "d":
            return validator.delete_d(self.size, self.repeats), math.nan
        return validator.k_fold(self.size, self.repeats, adjusted=self.method == "DH")


def read_criterion(IC: object, t: object, CVArgs: Any, nobs: int) -> Criterion:
    name = criterion_among("IC", IC, _CRITERIA)
    if not is_default(t):
        number("t", t)
    if not (is_default(CVArgs) or (isinstance(CVArgs, Mapping) and set(CVArgs) == set(_CV_PARTS))):
        raise RStepError(f"'CVArgs' must be a dict of {quoted(_CV_PARTS)}, as in dict(Method=\"HTF\", K=10, REP=1)")
    if not is_default(CVArgs) and name != "CV":
        warn(f"'CVArgs' is not used with IC=\"{name}\"", RStepWarning)
    if name == "BICg":
        return Criterion(name, 1 if is_default(t) else number("t", t))
    if name == "BICq":
        return Criterion(name, 0.25 if is_default(t) else number("t", t, 0, 1))
    if name == "CV" and is_default(CVArgs):
        if nobs < 8:
            raise DataError(f"the default delete-d method needs 8 rows, and there are {nobs}: give 'CVArgs'")
        d = math.ceil(nobs * (1 - 1 / (math.log(nobs) - 1)))
        return Criterion(name, 0, "d", d, 1000 if is_default(t) else whole_number("t", t, 1))
    if not is_default(t):
        warn("'t' is not used with " + ("'CVArgs'" if name == "CV" else f'IC="{name}"'), RStepWarning)
    if name != "CV":
        return Criterion(name)
    method = one_of("Method", CVArgs["Method"], list(_CV_TITLES))
    size = whole_number("K", CVArgs["K"], *((1, nobs - 1) if method == "d" else (2, nobs)))
    return Criterion(name, 0, method, size, whole_number("REP", CVArgs["REP"], 1))


def check_validation(criterion: Criterion, predictors: Predictors, size_is_limited: bool) -> None:
    """Refuse the kinds of cross-validation that R refuses."""
    if not criterion.validates:
        return
    if any(predictors.widths[factor] > 1 for factor in predictors.factors):
        raise RStepError(
            "Cross-validation not available when there are categorical variables with more than 2 levels, as a "
            "training sample may lack a level: use an information criterion"
        )
    if size_is_limited:
        raise RStepError("Cross-validation not available with 'nvmax': leave it out, or use an information criterion")
    if not predictors.intercept:
        raise RStepError("Cross-validation not available with models without intercept term: keep the intercept")
    if not predictors.linear and criterion.method not in ("d", "HTF"):
        raise RStepError(
            f"{criterion.method or criterion.name} cross-validation not available for non-Gaussian models: use "
            'IC="CV" with the method "d" or "HTF"'
        )
