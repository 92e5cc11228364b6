"""A formula and a search as a scikit-learn regressor or classifier."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import one_of
from rstep.design.caller import Caller
from rstep.errors import DataError, DataWarning, RStepError, collected_warnings, each_warning_once, quoted, warn
from rstep.formulas.formula import Formula, read_formula
from rstep.language.names import unused_name
from rstep.language.syntax import Name, names_in
from rstep.models.choices import refit, selected
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, as_family
from rstep.numerics.threads import one_blas_thread
from rstep.resampling.chosen import ChosenModel, chosen_of
from rstep.resampling.column_searches import COLUMN_SEARCHES, request_of
from rstep.resampling.selection import by_name, prepared
from rstep.stepwise.step import step
from rstep.storing import stored
from rstep.vectors.frames import as_frame, check_aligned

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError("rstep's estimators need scikit-learn 1.6 or later: pip install 'rstep[sklearn]'") from error


class _Estimator(BaseEstimator):
    def __init__(
        self,
        formula: str,
        search: Callable[..., Any] | None,
        arguments: Mapping[str, Any] | None,
        family: Any,
        gaps: str,
    ) -> None:
        self.formula = formula
        self.search = search
        self.arguments = arguments
        self.family = family
        self.gaps = gaps

    @abstractmethod
    def _response(self, y: np.ndarray, family: Family) -> Floats: ...

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the formula and run the search. Sets `result_`, which is the search's own result."""
        if y is None:
            raise RStepError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series):
            check_aligned(y.index, X.index, "y")
        data, family = self._frame(X, reset=True), as_family(self.family)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        if len(y) != len(data) or len(y) < 2:
            raise DataError(f"X has {len(data)} samples and y has {len(y)}: give the same number, and at least two")
        formula, label = _with_response(self.formula, data)
        data = data.drop(columns=label, errors="ignore")
        fills = one_of("gaps", self.gaps, ("fill", "omit")) == "fill"
        self.fills_ = {name: _typical(column) for name, column in data.items() if fills and column.notna().any()}
        self.levels_ = {name: column.dropna().unique().tolist() for name, column in data.items() if _is_text(column)}
        data = self._filled(data).assign(**{label: self._response(y, family)})
        with each_warning_once(), one_blas_thread():
            self.result_, self.s_ = self._searched(formula, data, family)
            chosen = chosen_of(self.result_, self.s_)
        self.selected_ = list(selected(self.result_, self.s_))
        used = set(names_in((chosen if isinstance(chosen, ChosenModel) else chosen.columns.terms).formula.right))
        self.levels_ = {name: levels for name, levels in self.levels_.items() if name in used}
        return self

    def _searched(self, formula: Formula, data: pd.DataFrame, family: Family) -> tuple[Any, Any]:
        if not isinstance(self.arguments, Mapping | None):
            raise RStepError("'arguments' must be a dict of the search's arguments, such as {\"k\": 3}")
        fitted = request_of(family).changed({"formula": formula, "data": data, "na_action": "na.omit"}, Caller()).fitted
        if self.search is None:
            return fitted(), None
        if (self.search.func if isinstance(self.search, partial) else self.search) in COLUMN_SEARCHES:
            with collected_warnings():  # Such a search does not use this fit.
                start = fitted()
        else:
            start = fitted()
        select, keywords, s = by_name(self.search, [start], self.arguments or {}, ["s"])
        return prepared(select, keywords, s, type(self).__name__, Caller()).result(), s

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = X if isinstance(X, pd.DataFrame) else as_frame(X, "X")
        else:
            frame = pd.DataFrame(validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan"))
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(frame.shape[1])])
        return frame.set_axis(list(names), axis=1)

    def _filled(self, data: pd.DataFrame) -> pd.DataFrame:
        data = data.copy()
        for name in data.columns[data.isna().any()].intersection(list(self.fills_)):
            fill, column = self.fills_[name], data[name]
            if isinstance(column.dtype, pd.CategoricalDtype):
                data[name] = column.cat.add_categories([] if fill in column.cat.categories else [fill]).fillna(fill)
            else:
                data[name] = pd.Series(np.where(column.isna(), fill, column.astype(object)), data.index).infer_objects()
        return data

    def _means(self, X: Any) -> Floats:
        check_is_fitted(self, "result_")
        data = self._frame(X, reset=False)
        for name, levels in self.levels_.items():
            if (new := data[name].notna() & ~data[name].isin(levels)).any():
                strangers = quoted(data[name][new].unique())
                warn(f"{quoted([name])} has the new levels {strangers}, which count as gaps", DataWarning)
                data = data.assign(**{name: data[name].mask(new)})
        return np.array(chosen_of(self.result_, self.s_).predicted_means(self._filled(data)), dtype=float)

    def chosen_model(self, s: Any) -> Any:
        check_is_fitted(self, "result_")
        return refit(self.result_, self.s_ if s is None else s)

    def chosen_names(self, s: Any) -> list[str]:
        check_is_fitted(self, "result_")
        return list(selected(self.result_, self.s_ if s is None else s))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _with_response(text: str, data: pd.DataFrame) -> tuple[Formula, str]:
    """Return the formula with a name for y on its left, and that name."""
    formula = read_formula(text)
    if isinstance(formula.left, Name):
        return formula, formula.left.name
    if formula.left is not None:
        raise RStepError("the formula's left side may only name y: transform y with TransformedTargetRegressor")
    label = unused_name("y", data)
    return Formula(Name(label), formula.right, formula.library), label


def _is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.infer_dtype(column) == "string"


def _typical(column: pd.Series) -> Any:
    """Return the commonest label, or the lower median, which is a value that the column has."""
    known = column.dropna()
    value = known.mode().iloc[0] if _is_text(column) else known.sort_values().iloc[(len(known) - 1) // 2]
    return value.item() if isinstance(value, np.generic) else value


@stored
class SelectionRegressor(RegressorMixin, _Estimator):
    """A scikit-learn regressor that fits a formula, runs a search from it, and predicts with the chosen model.

    `X` may be a frame with text columns and gaps. After `fit`, `result_` is the search's result and `selected_` has
    the chosen terms.

    Args:
        formula: The model to start from. A name on its left stands for `y`, and keeps a column of that name out.
        search: A function that `cv_select` takes, or None to keep the whole formula. `regsubsets` and the penalised
            fits choose columns, so they may split a factor.
        arguments: A dict of the search's arguments, which may include `s`, as in `selected`.
        family: As in `glm`.
        gaps: "fill" puts in the median or the commonest label of the training rows. "omit" drops incomplete rows when
            fitting, and predicts NaN where the chosen model lacks a value.

    Examples:
        >>> SelectionRegressor("~ wt + factor(cyl) + drat").fit(mtcars, mtcars["mpg"]).selected_
        ['wt', 'factor(cyl)']
    """

    def __init__(
        self,
        formula: str = "~ .",
        search: Callable[..., Any] | None = step,
        *,
        arguments: Mapping[str, Any] | None = None,
        family: Any = "gaussian",
        gaps: str = "fill",
    ) -> None:
        super().__init__(formula, search, arguments, family, gaps)

    def _response(self, y: np.ndarray, family: Family) -> Floats:
        if any(isinstance(value, str) for value in y):
            raise DataError("y is text: use SelectionClassifier for classes")
        return y.astype(float)

    def predict(self, X: Any) -> Floats:
        """Predict the mean of each row."""
        return self._means(X)


@stored
class SelectionClassifier(ClassifierMixin, _Estimator):
    """A scikit-learn classifier for two classes, which is `SelectionRegressor` with a binomial model.

    Args:
        formula: As in `SelectionRegressor`.
        search: As in `SelectionRegressor`.
        arguments: As in `SelectionRegressor`.
        family: The binomial family, with any link.
        gaps: As in `SelectionRegressor`.

    Examples:
        >>> SelectionClassifier("~ wt + drat").fit(mtcars, mtcars["am"]).predict(mtcars.tail(3)).tolist()
        [1, 0, 1]
    """

    def __init__(
        self,
        formula: str = "~ .",
        search: Callable[..., Any] | None = step,
        *,
        arguments: Mapping[str, Any] | None = None,
        family: Any = "binomial",
        gaps: str = "fill",
    ) -> None:
        super().__init__(formula, search, arguments, family, gaps)

    def _response(self, y: np.ndarray, family: Family) -> Floats:
        if not family.family.endswith("binomial"):
            raise RStepError(f"a classifier needs the binomial family: use SelectionRegressor for {family.family}")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise DataError(f"y has only one class, {quoted(self.classes_)}, so there is nothing to tell apart")
        if len(self.classes_) > 2:
            raise DataError("Only binary classification is supported. Wrap this in OneVsRestClassifier for more")
        return codes.astype(float)

    def predict_proba(self, X: Any) -> Floats:
        """Predict each row's probability of each of `classes_`."""
        second = self._means(X)
        return np.column_stack([1 - second, second])

    def predict(self, X: Any) -> np.ndarray:
        """Predict the likelier class of each row."""
        if np.isnan(second := self._means(X)).any():
            raise DataError('some rows have gaps, and so no class: use gaps="fill", or predict_proba')
        return self.classes_[(second > 0.5).astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
