"""A fitted regression on components, and its summary."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, one_of, whole_number
from rstep.by_columns.input import FormulaInput
from rstep.design.matrix import INTERCEPT
from rstep.design.new_data import new_response
from rstep.entry_point import entry_point
from rstep.errors import DataError, RDifferenceWarning, RStepError, quoted, warn
from rstep.numerics.arrays import Floats
from rstep.plotting.axes import FAINT, axes_or_new, draw_points, plain_label
from rstep.pls.components import Components
from rstep.pls.prediction_errors import PredictionErrors, table_block
from rstep.pls.slices import component_labels, size_labels, sliced
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector, RowMatrix
from rstep.vectors.frames import as_frame
from rstep.vectors.kinds import kind_of

ALGORITHMS = {
    "kernelpls": "kernel",
    "widekernelpls": "wide kernel",
    "simpls": "simpls",
    "oscorespls": "orthogonal scores",
    "svdpc": "singular value decomposition",
}
_Slices: TypeAlias = pd.Series | pd.DataFrame


class ComponentModel(Reportable):
    """The result of `pcr` or `plsr`, like an object of pls's class `mvr`.

    It has `ncomp`, `method`, `coefficients`, `fitted_values`, `residuals`, `scores`, `loadings`, `projection`,
    `Yloadings`, `Xmeans`, `Ymeans`, `Xvar`, `Xtotvar`, `scale` and `validation`. Where R has an array of rows,
    responses and numbers of components, this has a column for each number, or a Series if there is one.

    Examples:
        >>> plsr("mpg ~ wt + hp", data=mtcars).coefficients.columns.tolist()
        ['1 comps', '2 comps']
    """

    instead = "it has coef, predict, fitted, residuals, summary, plot, MSEP and RMSEP"
    validation: Any = None
    segment_type = ""

    def __init__(
        self, columns: FormulaInput, names: list[str], components: Components, method: str, is_scaled: bool, call: str
    ) -> None:
        self.columns, self.names, self.components, self.method, self.call = columns, names, components, method, call
        self.ncomp, self.nobs = len(components.y_loadings), len(columns.x)
        self.Ymeans = components.y_mean
        self.scale = NamedVector(components.scale.copy(), names) if is_scaled else None

    def _blocks(self) -> list[Block]:
        kind = "Principal component" if self.method == "svdpc" else "Partial least squares"
        heading = f"{kind} regression, fitted with the {ALGORITHMS[self.method]} algorithm."
        return [heading, *self.validation_lines(), "Call:", self.call]

    def validation_lines(self) -> list[str]:
        if self.validation is None:
            return []
        return [f"Cross-validated using {len(self.validation.segments)} {self.segment_type} segments."]

    def _numbers(self, argument: str, given: Any) -> list[int]:
        numbers = range(1, self.ncomp + 1) if given is None else as_list(given)
        if not numbers:
            raise RStepError(f"'{argument}' is empty: give numbers from 1 to {self.ncomp}")
        return [whole_number(argument, number, 1, self.ncomp) for number in numbers]

    def _by_component(self, values: Floats, rows: Any) -> pd.DataFrame:
        return Matrix(values, rows, component_labels(range(1, self.ncomp + 1)), copy=True)

    def _sliced(self, values: Floats, rows: Any, sizes: list[int]) -> _Slices:
        return sliced(values[:, np.subtract(sizes, 1)], rows, self.columns.response_name, size_labels(sizes))

    @property
    def projection(self) -> pd.DataFrame:
        return self._by_component(self.components.projection, self.names)

    @property
    def Yloadings(self) -> pd.DataFrame:
        return self._by_component(self.components.y_loadings[None], [self.columns.response_name])

    @property
    def Xmeans(self) -> pd.Series:
        return NamedVector(self.components.x_means.copy(), self.names)

    @property
    def scores(self) -> pd.DataFrame:
        return RowMatrix(self._by_component(self.components.scores(self.columns.x), self.columns.index))

    @property
    def loadings(self) -> pd.DataFrame:
        x, scores = self.components.centred(self.columns.x), self.components.scores(self.columns.x)
        squares = np.sum(scores**2, axis=0)
        return self._by_component(x.T @ scores / np.where(squares > 0, squares, 1), self.names)

    @property
    def Xvar(self) -> pd.Series:
        squares = np.sum(self.components.scores(self.columns.x) ** 2, axis=0)
        return NamedVector((self.loadings**2).sum().rename_axis(None) * squares)

    @property
    def Xtotvar(self) -> float:
        return float(np.sum(self.components.centred(self.columns.x) ** 2))

    @property
    def coefficients(self) -> _Slices:
        return self.coef(range(1, self.ncomp + 1))

    @property
    def fitted_values(self) -> _Slices:
        return self._sliced(self.components.predictions(self.columns.x), self.columns.index, self._numbers("", None))

    @property
    def residuals(self) -> _Slices:
        return self._sliced(self._residuals(), self.columns.index, self._numbers("", None))

    def _residuals(self) -> Floats:
        return self.columns.numeric_response()[:, None] - self.components.predictions(self.columns.x)

    def fitted(self) -> _Slices:
        return self.predict()

    def residuals_of_type(self, type: str | None = None) -> _Slices:
        one_of("type", type or "response", ["response"])
        return self._sliced(*self.columns.design.frame.padded(self._residuals()), self._numbers("", None))

    @entry_point
    def coef(self, ncomp: Any = None, comps: Any = None, intercept: bool = False) -> _Slices:
        """Return the coefficients of the scaled columns, by default with all components.

        ncomp: one or several numbers of components.
        comps: single components, whose contributions are wanted instead.
        intercept: whether to put it first. It does not go with `comps`.
        """
        parts = self.components.projection * self.components.y_loadings
        if comps is not None:
            chosen = self._numbers("comps", comps)
            response = self.columns.response_name
            return sliced(parts[:, np.subtract(chosen, 1)], self.names, response, component_labels(chosen))
        slopes, names = np.cumsum(parts, axis=1), self.names
        if flag("intercept", intercept):
            slopes, names = np.vstack([self.Ymeans - self.components.x_means @ slopes, slopes]), [INTERCEPT, *names]
        return self._sliced(slopes, names, self._numbers("ncomp", self.ncomp if ncomp is None else ncomp))

    @entry_point
    def predict(self, newdata: Any = None, ncomp: Any = None, comps: Any = None, type: str = "response") -> Any:
        """Predict with each number of components. One number gives a Series.

        newdata: a frame with the formula's variables, or a matrix with the model's columns.
        ncomp: one or several numbers of components. The default is each in turn.
        comps: the very components of one model, in place of `ncomp`.
        type: "response", or "scores" for the components themselves.
        """
        x, index = self.columns.design.frame.padded(self.columns.x) if newdata is None else self._new_rows(newdata)
        chosen = self._numbers("ncomp", ncomp) if comps is None else self._numbers("comps", comps)
        places = np.subtract(chosen, 1)
        if one_of("type", type, ("response", "scores")) == "scores":
            return RowMatrix(self.components.scores(x)[:, places], index, component_labels(chosen))
        if comps is None:
            return self._sliced(self.components.predictions(x), index, chosen)
        values = self.Ymeans + self.components.scores(x)[:, places] @ self.components.y_loadings[places]
        return RowMatrix(values[:, None], index, [self.columns.response_name])

    def _new_rows(self, newdata: Any) -> tuple[Floats, pd.Index]:
        if not (isinstance(newdata, np.ndarray) or (isinstance(newdata, pd.DataFrame) and kind_of(newdata) != "frame")):
            x, _, index = self.columns.new_rows(newdata)
            return x, index
        if newdata.shape[1:] != (len(self.names),) or np.asarray(newdata).dtype.kind not in "biuf":
            raise DataError(
                f"as a matrix, 'newdata' must have numbers for the columns {quoted(self.names)} and no more"
            )
        matrix = pd.DataFrame(newdata)
        if list(matrix) != self.names and set(matrix) == set(self.names):
            warn("the columns of 'newdata' are paired with the model's by name. R goes by position", RDifferenceWarning)
            matrix = matrix[self.names]
        return matrix.to_numpy(float), matrix.index

    def errors(
        self, type: str, estimate: Any = None, newdata: Any = None, ncomp: Any = None, intercept: bool = True
    ) -> PredictionErrors:
        """Return the "MSEP", "RMSEP" or "R2", as the functions of those names do."""
        validated = ["CV"] if type == "R2" else ["CV", "adjCV"]
        at_hand = ["train", *(validated if self.validation else []), *([] if newdata is None else ["test"])]
        if estimate is None and newdata is not None:
            wanted = ["test"]
        elif estimate is None:
            wanted = validated if self.validation else ["train"]
        else:
            wanted = [one_of("estimate", name, ["all", "train", *validated, "test"]) for name in as_list(estimate)]
            wanted = at_hand if "all" in wanted else wanted
        if lacking := [name for name in wanted if name not in at_hand]:
            remedy = "give 'newdata'" if lacking[0] == "test" else 'fit with validation="CV" or "LOO"'
            raise RStepError(f"there is no estimate {quoted(lacking[:1])}: {remedy}")
        sizes = [*([0] if flag("intercept", intercept) else []), *self._numbers("ncomp", ncomp)]
        estimates = {}
        for name in wanted:
            squares, variance = self._mean_squares(name, newdata)
            with np.errstate(divide="ignore", invalid="ignore"):
                if type == "R2":
                    estimates[name] = 1 - squares[sizes] / variance
                else:
                    estimates[name] = np.sqrt(squares[sizes]) if type == "RMSEP" else squares[sizes]
        return PredictionErrors(type, estimates, sizes, self.columns.response_name)

    def _mean_squares(self, estimate: str, newdata: Any) -> tuple[Floats, float]:
        """Return the mean squared errors from no component on, and the variance of the response on those rows."""
        y = self.columns.numeric_response()
        if estimate == "test":
            x, y = self._test_rows(as_frame(newdata, "newdata"))
            predictions = np.column_stack([np.full(len(y), self.Ymeans), self.components.predictions(x)])
            return np.mean((y[:, None] - predictions) ** 2, axis=0), float(y.var())
        if estimate == "train":
            return np.append(y.var(), np.mean(self._residuals() ** 2, axis=0)), float(y.var())
        squares = np.append(self.validation.PRESS0, self.validation.PRESS) / len(y)
        if estimate == "adjCV":
            squares[1:] += np.mean(self._residuals() ** 2, axis=0) - self.validation.adj.to_numpy()[0]
        return squares, float(y.var())

    def _test_rows(self, newdata: pd.DataFrame) -> tuple[Floats, Floats]:
        x, y = self.columns.new_rows(newdata)[0], new_response(self.columns.design, self.columns.terms, newdata)
        if y is None:
            raise DataError(f"'newdata' lacks the response {quoted([self.columns.response_name])}")
        if not (complete := ~np.isnan(x).any(axis=1) & ~np.isnan(y)).any():
            raise DataError("'newdata' has no row without missing values")
        return x[complete], y[complete]

    @entry_point
    def summary(self, what: str = "all", digits: int = 4, print_gap: int = 2) -> "ComponentSummary":
        """Tabulate the errors by cross-validation ("validation"), the variance explained ("training"), or "all"."""
        what = one_of("what", what, ("all", "validation", "training"))
        return ComponentSummary(
            self, what, whole_number("digits", digits, 1, 22), whole_number("print_gap", print_gap, 1)
        )

    @entry_point
    def plot(self, plottype: str = "prediction", *, val_type: str = "RMSEP", ncomp: Any = None, ax: Any = None) -> Any:
        """Draw the predictions against the response, held out if they can be, or with "validation" the errors."""
        if one_of("plottype", plottype, ("prediction", "validation")) == "validation":
            return self.errors(one_of("val_type", val_type, ("RMSEP", "MSEP", "R2")), ncomp=ncomp).plot(ax=ax)
        size = whole_number("ncomp", self.ncomp if ncomp is None else ncomp, 1, self.ncomp)
        values, source = (self.validation.pred, "validation") if self.validation else (self.fitted_values, "train")
        y, ax = self.columns.numeric_response(), axes_or_new(ax)
        ax.axline((y.mean(), y.mean()), slope=1, color=FAINT, linewidth=0.8)
        draw_points(ax, y, values.to_numpy().reshape(len(y), -1)[:, size - 1])
        title = f"{plain_label(self.columns.response_name)}, {size} comps, {source}"
        ax.set(xlabel="measured", ylabel="predicted", title=title)
        return ax


class ComponentSummary(Reportable):
    """The summary of a `pcr` or `plsr` fit.

    It has the percentages of variance `explained`, and the cross-validated `RMSEP` or None.

    Examples:
        >>> R.print(summary(pcr("mpg ~ wt + hp", data=mtcars, scale=True)).explained, digits=3)
            1 comps 2 comps
        X      82.9   100.0
        mpg    81.5    82.7
    """

    def __init__(self, fit: ComponentModel, what: str, digits: int, gap: int) -> None:
        self._fit, self._what, self._digits, self._gap = fit, what, digits, gap
        self.RMSEP = Matrix(fit.errors("RMSEP").val) if fit.validation else None
        of_response = fit.errors("R2", "train", intercept=False).val
        shares = [np.cumsum(fit.Xvar.to_numpy()) / fit.Xtotvar, of_response.to_numpy()[0]]
        self.explained = Matrix(100 * np.array(shares), ["X", fit.columns.response_name], of_response.columns)

    def _blocks(self) -> list[Block]:
        fit = self._fit
        blocks: list[Block] = [
            f"Data: \tX dimension: {fit.nobs} {len(fit.names)} \n\tY dimension: {fit.nobs} 1",
            f"Fit method: {fit.method}\nNumber of components considered: {fit.ncomp}",
        ]
        if self.RMSEP is not None and self._what != "training":
            blocks += ["\nVALIDATION: RMSEP", *fit.validation_lines(), table_block(self.RMSEP, self._digits, self._gap)]
        if self.RMSEP is None or self._what != "validation":
            apart = "\n" if len(blocks) > 2 else ""
            blocks += [f"{apart}TRAINING: % variance explained", table_block(self.explained, self._digits, self._gap)]
        omitted = len(fit.columns.design.frame.observations.index) - fit.nobs  # As in R, `subset` counts too.
        if omitted > 0:
            blocks.append(f"({omitted} observations deleted due to missingness)")
        return blocks
