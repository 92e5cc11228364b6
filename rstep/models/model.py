"""The base class of rstep's fitted models, which holds their rows and columns and the defaults of the generics.

A new class has a fitting function under `@entry_point`, with R's arguments and `env`, whose whole body is
`return Request(that_function, TheClass).called(**locals())`. tests/models/test_new_class.py has a whole example.

The class must define:

- `__init__(request, terms, observations)`, which calls `Model`'s and then fits. Refits call it with other terms.
  `request[name]` is an argument, `self.design.matrix()` has the columns, and `self.frame` has the rows in use with
  their `weights` and `offset(terms)`. rstep/design/response.py reads the response.
- The properties `coefficients` and `nobs`, and the methods `vcov` and `log_likelihood`.
- `_blocks`, which returns the lines and tables that print.

That gives it `coef`, `confint`, `logLik`, `AIC`, `BIC`, `update`, `step` and its relatives, `dredge`, `ratio_table`
and `effect_table`. Any other generic refuses it by name, with the remedy in `instead`, unless it defines:

- `summary`, `predict`, `plot`, `fitted`, `tidy`, `glance` or `augment`, for the generic of that name.
- The values `deviance` and `df_residual`, likewise.
- `residuals_of_type(type)`, `weights_of_type(type)` and `residual_scale()`, for `residuals`, `weights` and `sigma`.
- `anova_table(others, scale, dispersion, test)` for `anova`, and `marginal_tests(asked)` for `Anova`.
- `slope_covariance()` for `vif`.
- The response `y` and `predicted_means(newdata)`, for cross-validation.

The defaults assume one linear predictor, z tests, independent rows and a fit that ends where R's does. Otherwise it
overrides:

- `confint` and `degrees_of_freedom`, for t tests or profiles.
- `findings` and `expected`, for several linear predictors. A link needs only the attribute `family`.
- `extractAIC`, if R's criterion for the class is not its AIC.
- `row_groups` and `with_copies_apart`, for rows that must be resampled together.
- `leeway` and `stopping_share`, if R stops short of the optimum, and `lack_of_optimum`, if there may be none.

`_for_users` lists the names that the class adds to `dir()`, and `r_class` is R's `class` of the fit. `Searchable` says
what may be overridden for searches.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable
from copy import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.design.caller import Caller, Env
from rstep.design.frame import plain_name
from rstep.design.matrix import check_contrasts, design_of
from rstep.design.new_data import model_spec, new_rows
from rstep.design.observations import Observations
from rstep.entry_point import entry_point
from rstep.errors import DataWarning, FormulaError, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Name
from rstep.models.changes import Changes
from rstep.models.dispatch import of_kind
from rstep.models.expected import EffectGrid, Expected, combination, estimable_rows
from rstep.models.findings import WALD_T, WALD_Z, Findings, LinearPart, Reporting, ratio_under, wald_table
from rstep.models.fit import Fit
from rstep.models.frames import contrasts_used, design_table, frame_table
from rstep.models.intervals import wald_intervals
from rstep.models.lazy_rows import by_rows
from rstep.models.leeway import Leeway
from rstep.models.likelihood import LogLikelihood
from rstep.models.request import Request
from rstep.models.searchable import Searchable, SearchRecord
from rstep.models.terms_view import TermsView
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.links import link_named
from rstep.numerics.row_numbers import row_numbers
from rstep.printing.results import RowMatrix, RowVector, Strings
from rstep.vectors.values import Numbers, Vector, as_factor

if TYPE_CHECKING:
    from formulaic import ModelSpec


def _of_search(name: str) -> property:
    return property(lambda self: self.search_record and getattr(self.search_record, name))


class Model(Fit, Searchable):
    """The base class of rstep's fitted models.

    Its attributes hold what R's `fit$name` holds, with underscores for dots.

    Examples:
        >>> isinstance(lm("mpg ~ wt", mtcars), Model)
        True
    """

    _for_users = """anova coef coefficients confint contrasts extractAIC keep logLik model model_spec na_action nobs
        offset path terms trace vcov x xlevels"""
    instead = "rstep does not offer that for this class of model"
    takes_survival_times = False
    search_record: SearchRecord | None = None  # A stepwise search sets this on its result.
    anova, keep, path, trace = map(_of_search, ("anova", "keep", "path", "trace"))

    def __init__(self, request: Request, terms: Terms, observations: Observations) -> None:
        for name in ("model", "x", "y", "qr"):  # In R these only save memory.
            flag(name, request.given.get(name, False))
        if getattr(terms.formula.left, "function", None) == "Surv" and not self.takes_survival_times:
            raise FormulaError("this model would take a time and a status for two responses: use coxph for Surv")
        self.request, self.model_terms, self.observations = request, terms, observations
        self.frame = observations.frame(terms)
        check_contrasts(terms, self.frame)
        self.design = design_of(terms, self.frame)

    @property
    @abstractmethod
    def coefficients(self) -> pd.Series:
        """The estimates under the names of the design's columns, with NA for the aliased ones."""

    @abstractmethod
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        """Return the covariance of the coefficients. With `complete`, each aliased one has a row and a column of NA."""

    @abstractmethod
    def log_likelihood(self) -> tuple[float, int]:
        """Return the log-likelihood, and the number of parameters that it counts."""

    @entry_point
    def coef(self, complete: bool = True) -> pd.Series:
        values = self.coefficients
        return values if flag("complete", complete) else type(values)(values.dropna())

    def confint(self, parm: Any = None, level: float = 0.95, trace: bool = False, test: str = "LRT") -> pd.DataFrame:
        """Return Wald intervals from the normal distribution."""
        if flag("trace", trace) or one_of("test", test, ("LRT", "Rao")) != "LRT":
            raise RStepError("'test' and 'trace' are for intervals by profile likelihood, and these are Wald's")
        return wald_intervals(self.coefficients, self.vcov(), parm, level)

    def fixef(self) -> pd.Series:
        """Return the coefficients that all rows share, which `vcov` belongs to."""
        return self.coef()

    def logLik(self, REML: bool = False) -> LogLikelihood:
        if flag("REML", REML):
            raise UnsupportedError("REML=True is for a linear model only")
        return LogLikelihood(*self.log_likelihood(), self.nobs)

    def extractAIC(self, k: float = 2) -> tuple[float, float]:
        value, parameters = self.log_likelihood()
        return parameters, k * parameters - 2 * value

    def linear_part(self) -> LinearPart:
        """Return the coefficients that are not aliased, with their covariance."""
        values = self.coefficients.to_numpy()
        kept = np.flatnonzero(~np.isnan(values))
        return LinearPart(kept, values[kept], np.asarray(self.vcov(complete=True))[np.ix_(kept, kept)])

    def degrees_of_freedom(self, rows: Floats) -> Floats | float:
        """Return the degrees of freedom of each row's combination of the estimates, or infinity for a z test."""
        return math.inf

    def findings(self, asked: Reporting) -> Findings:
        """Return what `ratio_table` reports."""
        part, family = self.linear_part(), getattr(self, "family", None)
        df = self.degrees_of_freedom(np.eye(len(part.kept)))
        return Findings(
            {"": wald_table(self.design.names, part, df, asked.level)},
            family and ratio_under(family),
            WALD_Z if np.isinf(df).all() else WALD_T,
            {"Observations": self.nobs},
            [self.design],
            self.was_selected,
            self._event_sentence(family),
        )

    def expected(self, grid: EffectGrid) -> Expected:
        """Return the mean of the response on these rows, for `effect_table`."""
        grid.refuse_times()
        part, new = self.linear_part(), new_rows(self.design, self.model_terms, grid.rows)
        values, errors = combination(part, new.x)
        if new.offset is not None:
            values += new.offset
        if len(part.kept) < self.design.width:
            values[~self.are_estimable(new.x)] = np.nan
        family, df = getattr(self, "family", None), self.degrees_of_freedom(new.x[:, part.kept])
        link = family.link_function if family else link_named("identity")
        return Expected(self._mean_name(family), link, values[:, None], errors[:, None], np.reshape(df, (-1, 1)))

    def are_estimable(self, rows: Floats) -> Mask:
        """Return which of these rows of the design have the same prediction whichever columns are aliased."""
        x, weights = self.design.matrix(), self.frame.weights
        return estimable_rows(x if weights is None else x[weights > 0], rows)

    def _mean_name(self, family: Any) -> str:
        if family is None or not family.family.endswith("binomial"):
            return self.response_name
        assert self.model_terms.response is not None
        response = self.frame.value(self.model_terms.response)
        if isinstance(response, Numbers):
            return f"Probability of {(response.column_names or [''])[0] or self.response_name}"
        return f"Probability of {self._event(response)}"

    def _event(self, response: Vector) -> str:
        first, *others = as_factor(response).used_levels()
        return f"{self.response_name} = {others[0]}" if len(others) == 1 else f"{self.response_name} other than {first}"

    def _event_sentence(self, family: Any) -> str:
        """Say which level of a factor is the event, since the other would turn every ratio over."""
        if family is None or not family.family.endswith("binomial") or not self.frame.in_memory:
            return ""
        assert self.model_terms.response is not None
        response = self.frame.value(self.model_terms.response)
        return "" if isinstance(response, Numbers) else f"The event is {self._event(response)}."

    def component_models(self) -> "list[Model]":
        """Return the fits whose variables and rows the predictions rest on. An average has several."""
        return [self]

    def lack_of_optimum(self) -> str | None:
        """Return why some of the fit's numbers are of no optimum, and so may differ from R's, or None if all are."""
        return None

    def leeway(self) -> list[Leeway]:
        """Return the fit's numbers that R gives only roughly, as it stops short of the optimum."""
        return []

    @property
    def stopping_share(self) -> float:
        """The relative distance from R's by which a value from this fit may lie, as R stops short of the optimum."""
        return 0

    @property
    def row_groups(self) -> Positions | None:
        """Each row's group from 0, if the rows of a group depend on one another and must be resampled together."""
        return None

    def with_copies_apart(self, copy: str) -> Terms:
        """Return the terms for data in which this column numbers the copies of a group, so that each counts alone."""
        return self.model_terms

    def estimable_labels(self) -> list[str]:
        """Return the labels of the terms that are not wholly aliased."""
        return self.model_terms.labels

    @property
    def request_for_other_terms(self) -> Request:
        """The request from which a refit starts. A class leaves out of it whatever suits only the present terms."""
        return self.request

    def refitted(self, terms: Terms, **restart: Any) -> Self:
        """Return a fit of other terms to the same data. `restart` has more arguments, such as starting values."""
        request = self.request_for_other_terms
        for name, value in restart.items():
            request = request.with_argument(name, value, Name(name))
        return type(self)(request.with_formula(terms.formula), terms, self.observations)

    def submodel(self, terms: Terms) -> Self:
        """Return a fit of some of this model's terms on its rows. If it would gain rows, its call gets a `subset`."""
        changes: dict[str, Any] = {}
        if contrasts := self.request["contrasts"]:
            names = {name for variable in terms.variables for name in (variable.label, plain_name(variable))}
            if not contrasts.keys() <= names:
                changes["contrasts"] = {name: coding for name, coding in contrasts.items() if name in names} or None
        if len(self.observations.frame(terms)) > len(self.frame):
            changes["subset"] = self._own_rows(terms)
        if not changes:
            return self.refitted(terms)
        request = self.request_for_other_terms.changed(changes, Caller())
        return request.with_formula(terms.formula).fitted(terms)

    def _own_rows(self, terms: Terms) -> Any:
        """Return a `subset` that keeps a submodel to these rows: an expression where one will do, else positions."""
        observations, given = self.observations, self.request["subset"]
        frame = observations.frame(terms)
        holders = [v for v in self.model_terms.variables if observations.incomplete_variables([v], frame)]
        complete = " & ".join(f"!is.na({variable.label})" for variable in holders)
        if not frame.in_memory and isinstance(given, Variable):
            return f"({given.label}) & {complete}"
        values = map(observations.sample, holders)
        if given is not None or any(isinstance(value, Numbers) and value.values.ndim > 1 for value in values):
            return row_numbers(self.frame.rows + 1)
        return complete

    def gaps_in(self, terms: Terms) -> list[str]:
        return self.observations.incomplete_variables(terms.variables, self.observations.frame(terms.rewritten([])))

    @property
    def was_selected(self) -> bool:
        return self.is_choice or self.search_record is not None

    def found_by(self, search: SearchRecord | None) -> Self:
        result = copy(self)
        # R's call has any dot spelled out from here on.
        result.request, result.search_record = self.request.with_formula(self.formula), search
        return result

    def respelled(self, formula: Formula, caller: Caller) -> Formula:
        return self.request.respelled(formula, caller)

    def open_to(self, variables: Iterable[Variable], caller: Caller, brought: Any = None) -> Self:
        """Return this model with today's values in reach for those of the variables that it lacks."""
        caller = caller.behind(self.request.env.original).behind(brought).before(brought or {})
        own = {variable.label: variable.node for variable in self.model_terms.variables}
        changes = Changes(self.request, caller, own.values(), [v.node for v in variables if v.label not in own])
        changed = f"{quoted(changes.of_the_fit)} has changed since the model was fitted"
        if changes.reach_new_terms:
            if changes.of_the_fit:
                warn(f"{changed}, so it is first fitted again, as update(fit) does", DataWarning)
            request = changes.applied()
            return type(self)(request, self.model_terms, request.observations())
        if changes.of_the_fit:
            warn(f"{changed}. rstep keeps the fit's values, where R takes the new: see update(fit)", RDifferenceWarning)
        return self

    def per_row(self, values: Floats, columns: list[str] | None = None, excluded: float = NA) -> Any:
        """Label the values of the rows in use. Under `na.exclude`, the omitted rows get the value `excluded`."""
        values, index = self.frame.padded(values, excluded)
        return RowVector(values, index, copy=True) if columns is None else RowMatrix(values, index, columns, copy=True)

    def _on_rows(self, values: Floats) -> pd.Series:
        return RowVector(values, self.frame.index, copy=True)

    @property
    def weighted(self) -> bool:
        return "weights" in self.observations.spec.per_row

    @property
    def omitted(self) -> int:
        """The number of rows left out for missing values."""
        return self.frame.tally.omitted

    @property
    def response_name(self) -> str:
        node = self.formula.left
        assert node is not None
        return node.name if isinstance(node, Name) else deparse_wrapped(node, math.inf)

    @property
    def terms(self) -> TermsView:
        return TermsView(self.model_terms, self.design)

    @property
    def model_spec(self) -> "ModelSpec":
        """The design as formulaic's `ModelSpec`, whose `get_model_matrix(newdata)` gives the fit's columns."""
        return model_spec(self.design)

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


def fitted_model(object: Any, function: str, env: Env = None) -> Model:
    """Return the object as a `Model`, or refuse it in the name of `function`."""
    return of_kind(Model, object, function, env)
