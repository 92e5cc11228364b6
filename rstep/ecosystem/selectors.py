"""`step` and the best-subset searches as scikit-learn feature selectors."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, number, one_of, picked, respelled, whole_number
from rstep.design.caller import Caller
from rstep.errors import DataError, RStepError, each_warning_once, quoted
from rstep.formulas.formula import Formula
from rstep.language import syntax
from rstep.language.names import unused_name
from rstep.language.syntax import Name
from rstep.models.choices import refuse_choice
from rstep.models.glm.model import glm
from rstep.models.lm.lm import lm
from rstep.models.regression.model import Regression
from rstep.numerics.families import Family, as_family, binomial, gaussian, quasibinomial, quasipoisson
from rstep.numerics.threads import one_blas_thread
from rstep.resampling.column_searches import is_linear
from rstep.stepwise.step import step
from rstep.storing import stored
from rstep.subsets.bestglm.input import Candidates
from rstep.subsets.regsubsets import METHODS
from rstep.vectors.frames import check_aligned

try:
    from sklearn.base import BaseEstimator
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "StepwiseSelector and BestSubsetSelector need scikit-learn 1.6 or later: pip install 'rstep[sklearn]'"
    ) from error

_OF_SQUARES = ("Cp", "adjr2")


class _Selector(SelectorMixin, BaseEstimator):
    family: Any
    force_in: Any

    def fit(self, X: Any, y: Any) -> Self:
        """Choose among the numeric columns of `X`. Sets `support_`, and `model_`, which is rstep's fit of those."""
        if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series):
            check_aligned(y.index, X.index, "y")
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        names = list(getattr(self, "feature_names_in_", (f"x{i}" for i in range(X.shape[1]))))
        family, response = _family_and_response(self.family, y)
        data = pd.DataFrame(np.column_stack([X, response]), columns=[*names, unused_name("y", names)])
        with each_warning_once(), one_blas_thread():
            self.model_ = self._choose(data, family, _forced(self.force_in, names))
        chosen = {term.variables[0].node for term in self.model_.model_terms.terms}
        self.support_ = np.array([Name(name) in chosen for name in names])
        return self

    @abstractmethod
    def _choose(self, data: pd.DataFrame, family: Family, forced: list[int]) -> Regression:
        """Return the fit of the chosen columns. The response is the last column of the data."""

    def chosen_model(self, s: Any) -> Regression:
        refuse_choice(s)
        check_is_fitted(self, "model_")
        return self.model_

    def chosen_names(self, s: Any) -> list[str]:
        refuse_choice(s)
        return self.get_feature_names_out().tolist()

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@stored
class StepwiseSelector(_Selector):
    """A scikit-learn selector that keeps the columns that R's `step` keeps.

    After `fit`, `model_` is the chosen fit, with the path in `model_.anova`.

    Args:
        direction: "backward" and "both" start from all columns, and "forward" starts from none.
        criterion: "AIC", "BIC", or a number, which is `step`'s penalty `k` per coefficient.
        family: As in `glm`. "auto" is binomial for a target with two values, and otherwise least squares.
        steps: The most moves to make.
        force_in: Columns to keep always: their names (x0, x1 and so on for an array), or True or False for each.

    Examples:
        >>> selector = StepwiseSelector().fit(mtcars.drop(columns="mpg"), mtcars["mpg"])
        >>> selector.get_feature_names_out().tolist()
        ['wt', 'qsec', 'am']
    """

    def __init__(
        self,
        direction: str = "backward",
        *,
        criterion: str | float = "AIC",
        family: Any = "auto",
        steps: int = 1000,
        force_in: Any = None,
    ) -> None:
        self.direction = direction
        self.criterion = criterion
        self.family = family
        self.steps = steps
        self.force_in = force_in

    def _choose(self, data: pd.DataFrame, family: Family, forced: list[int]) -> Regression:
        direction = one_of("direction", self.direction, ("both", "backward", "forward"))
        k = _penalty(self.criterion, len(data), ("AIC", "BIC"))
        full = _formula(data, data.columns[:-1])
        if direction != "forward":
            _check_rows(data, family, data.shape[1] - 1, 'use direction="forward" with few steps')
        lower = _formula(data, data.columns[forced])
        start = lower if direction == "forward" else full
        model = lm(start, data, env={}) if is_linear(family) else glm(start, family, data, env={})
        return step(model, {"lower": lower, "upper": full}, direction=direction, trace=0, steps=self.steps, k=k, env={})


@stored
class BestSubsetSelector(_Selector):
    """A scikit-learn selector that keeps the best subset of the columns, as R's `regsubsets` and `bestglm` find it.

    After `fit`, `model_` is the chosen fit.

    Args:
        n_features_to_select: The subset's size. By default `criterion` chooses it.
        criterion: "BIC", "AIC" or a penalty per coefficient, which may choose no column. Least squares also takes "Cp"
            and "adjr2", which choose at least one.
        family: As in `glm`. "auto" is binomial for a target with two values, and otherwise least squares.
        nvmax: The largest size that `criterion` may choose.
        method: "exhaustive", or for least squares also "forward", "backward" or "seqrep".
        really_big: Run an exhaustive search even if it looks hopeless.
        force_in: Columns to keep always: their names (x0, x1 and so on for an array), or True or False for each.
            They count towards `n_features_to_select` and `nvmax`.

    Examples:
        >>> selector = BestSubsetSelector(2).fit(mtcars.drop(columns="mpg"), mtcars["mpg"])
        >>> selector.get_feature_names_out().tolist()
        ['cyl', 'wt']
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        criterion: str | float = "BIC",
        family: Any = "auto",
        nvmax: int | None = None,
        method: str = "exhaustive",
        really_big: bool = False,
        force_in: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.criterion = criterion
        self.family = family
        self.nvmax = nvmax
        self.method = method
        self.really_big = really_big
        self.force_in = force_in

    def _choose(self, data: pd.DataFrame, family: Family, forced: list[int]) -> Regression:
        method, linear = one_of("method", self.method, METHODS), is_linear(family)
        of_squares = respelled(self.criterion, _OF_SQUARES) in _OF_SQUARES
        k = math.nan if of_squares else _penalty(self.criterion, len(data), ("AIC", "BIC", *_OF_SQUARES))
        if not linear and (of_squares or method != "exhaustive"):
            raise RStepError(
                f"{quoted([self.criterion if of_squares else method])} is for least squares, not for the "
                f"{family.family} family: keep the default"
            )
        largest = count = data.shape[1] - 1
        if self.nvmax is not None:
            largest = min(count, whole_number("nvmax", self.nvmax, 1))
        if self.n_features_to_select is not None:
            largest = whole_number("n_features_to_select", self.n_features_to_select, 1, largest)
        if len(forced) > largest:
            raise RStepError(f"'force_in' has {len(forced)} columns, but at most {largest} may be kept: allow more")
        _check_rows(data, family, largest, "lower nvmax or n_features_to_select")
        candidates = Candidates(_formula(data, data.columns[:-1]), data, family, True, {}, Caller())
        predictors = candidates.predictors
        free, really_big = [i for i in range(count) if i not in forced], flag("really_big", self.really_big)
        lists = predictors.search_beside(forced, free, 1, largest - len(forced), method if linear else None, really_big)
        leaders = {len(subsets[0].members): subsets[0] for subsets in lists}
        if self.n_features_to_select is None and not of_squares:
            return candidates.model(next(predictors.ranked(lists, lambda size: k * size)).members)
        losses = {size: subset.loss for size, subset in leaders.items()}
        size = largest if self.n_features_to_select else self._size_by_squares(losses, candidates)
        model = candidates.model(leaders[size].members) if size in leaders else None
        if model is None or model.rank <= size:
            raise DataError(f"fewer than {size} columns of X vary independently: select fewer, or give other columns")
        return model

    def _size_by_squares(self, losses: dict[int, float], candidates: Candidates) -> int:
        sizes = [size for size in losses if size]
        if not sizes:
            return 1
        if respelled(self.criterion, _OF_SQUARES) == "adjr2":
            return min(sizes, key=lambda size: losses[size] / (len(candidates.frame) - size - 1))
        variance = candidates.model(range(len(candidates.names))).error_variance()
        if math.isnan(variance):
            raise DataError("Cp is not defined, as the model of all columns fits exactly: choose another criterion")
        return min(sizes, key=lambda size: losses[size] + 2 * size * variance)


def _forced(given: Any, names: list[str]) -> list[int]:
    if given is None:
        return []
    if not all(isinstance(item, str | bool | np.bool_) for item in as_list(given)):
        raise RStepError(
            f"'force_in' takes names, such as {quoted(names[:1])}, or True or False for each column. Numbers count "
            "from 1 in R and from 0 in scikit-learn"
        )
    return sorted(set(picked("force_in", given, names)))


def _family_and_response(chosen: Any, y: np.ndarray) -> tuple[Family, np.ndarray]:
    codes, classes = pd.factorize(y, sort=True)
    if len(classes) < 2:
        raise DataError(f"y has only one class or value, {quoted(classes)}, so no column can explain it")
    automatic = isinstance(chosen, str) and chosen == "auto"
    family = (binomial() if len(classes) == 2 else gaussian()) if automatic else as_family(chosen)
    if isinstance(family, quasibinomial | quasipoisson):
        raise RStepError(f"the {family.family} family has no likelihood to choose by: use {family.family[5:]}")
    if isinstance(family, binomial) and len(classes) == 2:
        return family, codes
    if any(isinstance(label, str | bytes) for label in classes):
        raise DataError(
            f"y has the {len(classes)} classes {quoted(classes)}: give numbers, or two classes for the binomial family"
        )
    return family, y.astype(float)


def _penalty(criterion: Any, rows: int, names: tuple[str, ...]) -> float:
    if not isinstance(criterion, str):
        return number("criterion", criterion, 0)
    if (name := respelled(criterion, names)) not in ("AIC", "BIC"):
        raise RStepError(f"'criterion' should be one of {quoted(names)} or a number, not {criterion!r}")
    return 2 if name == "AIC" else math.log(rows)


def _check_rows(data: pd.DataFrame, family: Family, columns: int, remedy: str) -> None:
    if not family.fixed_dispersion and columns + 1 >= len(data):
        raise DataError(f"{columns} features fit {len(data)} samples perfectly, whatever they hold: {remedy}")


def _formula(data: pd.DataFrame, names: Iterable[str]) -> Formula:
    return Formula(Name(data.columns[-1]), syntax.joined("+", [Name(name) for name in names] or [syntax.ONE]))
