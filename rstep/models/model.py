"""What linear and generalised linear models share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.frame import plain_name
from rstep.design.magnitudes import SMALLEST, out_of_scale
from rstep.design.matrix import check_contrasts, design_of
from rstep.design.new_data import model_spec
from rstep.design.observations import Observations
from rstep.errors import DataWarning, FitError, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.syntax import Name
from rstep.models.fitter import Fitter
from rstep.models.frames import contrasts_used, design_table, frame_table
from rstep.models.lazy_rows import by_rows
from rstep.models.refreshing import Changes
from rstep.models.request import Request
from rstep.models.terms_view import TermsView
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.least_squares import Solution
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedVector, RowTable, RowVector, Strings, Table
from rstep.vectors.values import as_factor

if TYPE_CHECKING:
    from formulaic import ModelSpec


class Model(Reportable, ABC):
    """A fitted model. Attributes hold what R's `fit$name` holds, with underscores for dots."""

    anova: pd.DataFrame | None = None  # The path, on a model that `step` returned
    keep: pd.DataFrame | None = None
    path: pd.DataFrame | None = None  # R2, adjusted R2 and the criterion along that path
    trace: object = None  # Prints as that search's trace, even if it ran with trace=0
    deviance: float
    df_residual: int
    solution: Solution

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        for name in ("model", "x", "y", "qr"):  # In R these only save memory.
            flag(name, request.given.get(name, False))
        self.request, self.model_terms, self.observations = request, terms, observations
        self.frame = observations.frame(terms)
        check_contrasts(terms, self.frame)
        self.design = design_of(terms, self.frame)

    def _check_solution(self) -> None:
        if (tiny := self.solution.kept[self.solution.norms[self.solution.kept] < SMALLEST]).size:
            raise out_of_scale(self.design.names[tiny[0]])
        if not flag("singular_ok", self.request.given.get("singular_ok", True)) and self.solution.aliased.size:
            aliased = quoted(self.aliased_names)
            raise FitError(f"singular fit encountered: {aliased} depends on earlier columns, and singular_ok=False")

    @abstractmethod
    def fitter(self, as_mass: bool = False) -> Fitter:
        """In MASS, unlike R's own functions, candidates re-estimate any parameter of the family."""

    @abstractmethod
    def summary(self) -> Any: ...

    @abstractmethod
    def residual_values(self, type: str | None) -> Floats:
        """Residuals of the rows in use."""

    @abstractmethod
    def log_likelihood(self) -> tuple[float, int]:
        """The value, and the number of parameters."""

    @abstractmethod
    def error_variance(self) -> float:
        """The dispersion that scales the coefficients' covariance."""

    def refitted(self, terms: Terms, **restart: Any) -> Self:
        """Other terms on the same data."""
        request = self.request
        for name, value in restart.items():
            request = request.with_argument(name, value, Name(name))
        return request.build(request.with_formula(terms.formula), terms, self.observations)

    def plot(self, *arguments: Any, **keywords: Any) -> Any:
        """R's diagnostic panels: 1 residuals, 2 quantiles, 3 spread, 4 Cook's distance, 5 leverage, 6 both of these.

        which: the panels, by default (1, 2, 3, 5).
        id_n, labels_id: how many extreme rows to label, and the labels of all rows in use.
        main, qqline, cook_levels, add_smooth: as in R.
        ax: an Axes for each panel. Returns the Axes, in an array if there are several.
        """
        from rstep.models.regression.influence import plot_diagnostics  # That module builds on this one.

        return plot_diagnostics(self, *arguments, **keywords)

    def to_statsmodels(self) -> Any:
        """The same model as a statsmodels result, with R's column names, coefficients and standard errors.

        Aliased columns and rows of zero weight are left out. A linear model with an offset becomes a gaussian GLM.
        """
        from rstep.ecosystem.adoption.export import to_statsmodels

        return to_statsmodels(self)

    def open_to(self, variables: Iterable[Variable], caller: Caller) -> Self:
        """This model, with today's values in reach for those of the variables that it lacks."""
        own = {variable.label: variable.node for variable in self.model_terms.variables}
        changes = Changes(self.request, caller, own.values(), [v.node for v in variables if v.label not in own])
        changed = f"{quoted(changes.of_the_fit)} has changed since the model was fitted"
        if changes.reach_new_terms:
            if changes.of_the_fit:
                warn(f"{changed}, so it is first fitted again, as update(fit) does", DataWarning)
            return changes.applied().fitted(self.model_terms)
        if changes.of_the_fit:
            warn(f"{changed}. rstep keeps the fit's values, where R takes the new: see update(fit)", RDifferenceWarning)
        return self

    def per_row(self, values: Floats, columns: list[str] | None = None, excluded: float = NA) -> Any:
        """Values of the rows in use under their labels; with NA for the omitted ones under `na.exclude`."""
        frame = self.frame
        index = frame.index
        if self.observations.spec.na_action == "na.exclude" and frame.incomplete.any():
            padded = np.full((len(frame.chosen), *values.shape[1:]), excluded, dtype=float)
            padded[~frame.incomplete] = values
            values, index = padded[frame.chosen >= 0], self.observations.index[frame.chosen[frame.chosen >= 0]]
        return RowVector(values, index, copy=True) if columns is None else RowTable(values, index, columns, copy=True)

    def _on_rows(self, values: Floats) -> pd.Series:
        return RowVector(values, self.frame.index, copy=True)

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def aliased_names(self) -> list[str]:
        return [self.design.names[column] for column in self.solution.aliased]

    @property
    def nobs(self) -> int:
        return self.df_residual + self.rank

    @property
    def weighted(self) -> bool:
        return "weights" in self.observations.spec.per_row

    @property
    def omitted(self) -> int:
        return self.frame.tally.omitted

    @property
    def call(self) -> str:
        return self.request.call()

    @property
    def formula(self) -> Formula:
        return self.model_terms.formula

    @property
    def terms(self) -> TermsView:
        return TermsView(self.model_terms, self.design)

    @property
    def model_spec(self) -> "ModelSpec":
        """For formulaic: its `get_model_matrix(newdata)` gives the fit's columns on those rows."""
        return model_spec(self.design)

    @property
    @abstractmethod
    def estimates(self) -> Floats:
        """The coefficients, with zero where aliased."""

    @property
    @abstractmethod
    def y(self) -> pd.Series: ...

    @property
    @abstractmethod
    def fitted_values(self) -> pd.Series: ...

    @property
    def coefficients(self) -> pd.Series:
        values = self.estimates
        values[self.solution.aliased] = NA
        return NamedVector(values, self.design.names)

    @property
    def unscaled_covariance(self) -> Floats:
        """Of the coefficients that are not aliased."""
        return self.solution.inverse @ self.solution.inverse.T

    def covariance(self, complete: bool, dispersion: float) -> pd.DataFrame:
        kept, names = self.solution.kept, np.array(self.design.names, dtype=object)
        if not complete:
            return Table(dispersion * self.unscaled_covariance, names[kept], names[kept])
        full = np.full((len(names), len(names)), NA)
        full[np.ix_(kept, kept)] = dispersion * self.unscaled_covariance
        return Table(full, names, names)

    @property
    def assign(self) -> np.ndarray:
        return self.design.assign.copy()

    @property
    def offset(self) -> np.ndarray | None:
        given = self.frame.has_offset(self.model_terms)
        return by_rows(lambda fit: fit.frame.offset(fit.model_terms).copy())(self) if given else None

    @property
    def na_action(self) -> pd.Series | None:
        """The positions, from 1, of the rows left out for missing values."""
        if not self.omitted:
            return None
        places = np.flatnonzero(self.frame.incomplete & (self.frame.chosen >= 0))
        return RowVector(places + 1, self.observations.index[self.frame.chosen[places]])

    @property
    def xlevels(self) -> dict[str, Strings]:
        levels = {plain_name(v): as_factor(self.frame.shape(v)).levels for v in self.design.factors}
        return {name: Strings(labels) for name, labels in levels.items() if labels != ("FALSE", "TRUE")}

    @property
    def contrasts(self) -> dict[str, Any] | None:
        return contrasts_used(self.design) or None

    @property
    def model(self) -> pd.DataFrame:
        return frame_table(self.model_terms, self.frame)

    @property
    def x(self) -> pd.DataFrame:
        return design_table(self.design)


def adopted(object: Any, env: Env = None) -> Any:
    """A statsmodels result as rstep's model. Anything else stays as it is."""
    env = None if env is None else caller_of(env)
    if not type(object).__module__.startswith("statsmodels."):
        return object
    from rstep.ecosystem.adoption.adopt import adopt  # It loads statsmodels, and builds on this module.

    return adopt(object, caller_of(env))


def fitted_model(object: Any, function: str, env: Env = None) -> Model:
    """The argument of a function that works on one lm or glm."""
    object = adopted(object, env)
    if not isinstance(object, Model):
        if hasattr(object, "response_fits"):
            raise RStepError(f"no '{function}' method for a model with several responses: fit one response at a time")
        raise RStepError(f"{function} needs a model fitted by rstep's lm or glm, not a {type(object).__name__}")
    return object
