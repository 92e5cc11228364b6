"""What a search asks of a model, whether it is rstep's or the user's."""

import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property
from numbers import Real
from typing import Any, Self

import pandas as pd

from rstep.design.caller import Caller, Env
from rstep.errors import RStepError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.formula import Formula, read_formula
from rstep.formulas.terms import Term, Terms, terms_of
from rstep.models.dispatch import adopted, no_method
from rstep.models.fitter import Fitter
from rstep.models.gaps import ROWS_CHANGED, other_rows
from rstep.models.refitting import RefittingFitter

_PROTOCOL = ("formula", "nobs", "update", "extractAIC")
_QUOTED_OR_POWER = re.compile(r"""("(?:\\.|[^"\\])*"|`[^`]*`)|\^""")


class SearchRecord:
    """What a stepwise search leaves on its result. The tables are made when they are first asked for."""

    __slots__ = ("__dict__", "_make_anova", "_make_path")  # A pickle holds the tables, and not what makes them.

    def __init__(
        self,
        anova: Callable[[], pd.DataFrame],
        keep: pd.DataFrame | None,
        path: Callable[[], pd.DataFrame],
        trace: object,
    ) -> None:
        self._make_anova, self.keep, self._make_path = anova, keep, path
        self.trace = trace  # It prints as the search's trace, even after trace=0.

    @cached_property
    def anova(self) -> pd.DataFrame:
        """The path, as R shows it."""
        return self._make_anova()

    @cached_property
    def path(self) -> pd.DataFrame:
        """R2, adjusted R2 and the criterion along the path."""
        return self._make_path()

    def __getstate__(self) -> dict[str, Any]:
        return {"anova": self.anova, "keep": self.keep, "path": self.path, "trace": self.trace}


class Searchable(ABC):
    """A fitted model that a search can start from.

    A subclass must set `model_terms`, and define `nobs`, `extractAIC`, `refitted` and `found_by`. `Model` does all
    that but `nobs`. Every search then works, by fitting each candidate afresh.

    A subclass may override the rest:

    - `fitter`, to score candidates faster. `LikelihoodFitter` needs only a method `likelihood`. `fitter_for_tests`
      and `fitter_for_submodels` follow `fitter`, unless `step_p` or `dredge` needs another.
    - `for_comparison`, if the likelihood of its usual fit cannot be compared across terms, as with REML.
    - `dot_in_scope`, `as_scope`, `strata_variables` and `random_labels`, if its formula has parts that no search may
      move.

    A subclass with an `extractAIC` of its own goes back to the default fitter, unless it defines `fitter` too. One
    with a likelihood of its own does so for `dredge`.
    """

    model_terms: Terms
    is_choice = False  # This is true of a model chosen by a search that leaves no record on it.

    def __init_subclass__(cls) -> None:
        own = vars(cls).keys()
        # A parent's fast fitter knows nothing of a new criterion.
        if "extractAIC" in own and "fitter" not in own:
            cls.fitter = Searchable.fitter  # type: ignore[method-assign]
        if own & {"logLik", "log_likelihood"} and not own & {"fitter", "fitter_for_submodels"}:
            cls.fitter_for_submodels = Searchable.fitter  # type: ignore[method-assign]

    @property
    def formula(self) -> Formula:
        return self.model_terms.formula

    @property
    @abstractmethod
    def nobs(self) -> int:
        """The number of observations. Models are compared only if it is the same for all."""

    @abstractmethod
    def extractAIC(self, k: float = 2) -> tuple[float, float]:
        """Return the degrees of freedom, and the criterion with the penalty `k` for each of them."""

    @abstractmethod
    def refitted(self, terms: Terms) -> Self:
        """Return a fit of other terms to the same data."""

    @abstractmethod
    def found_by(self, search: SearchRecord | None) -> Any:
        """Return the model as the user gets it: a copy with the search's record, or with None while it runs."""

    def as_choice(self) -> Self:
        """Return a copy that knows that it was selected, so that its tables can say so."""
        result = copy(self)
        result.is_choice = True
        return result

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        """Return what scores the candidates of a search. By default it fits each afresh.

        A class may offer a faster one. `as_mass` asks for the one of MASS's functions, where those count differently.
        """
        return RefittingFitter(self)

    def fitter_for_tests(self) -> Fitter[Any]:
        """Return the fitter by whose p-values `step_p` selects."""
        return self.fitter()

    def fitter_for_submodels(self) -> Fitter[Any]:
        """Return a fitter that gives each model the likelihood of its own fit, as `dredge` needs."""
        return self.fitter_for_tests()

    @property
    def for_user(self) -> Any:
        """The object whose methods answer the generics."""
        return self

    def submodel(self, terms: Terms) -> Self:
        """Return a fit of some of this model's terms, and raise unless it has as many observations."""
        if (found := self.refitted(terms)).nobs != self.nobs:
            finding = f"{ROWS_CHANGED} {terms.formula} has {found.nobs}, and the whole model {self.nobs}"
            raise other_rows(finding, self.gaps_in(self.model_terms))
        return found

    def gaps_in(self, terms: Terms) -> list[str]:
        """Return the variables of these terms whose missing values cost rows.

        Without the data, only a fit of each alone can tell.
        """
        variables = {variable.label: variable for term in terms.terms for variable in term.variables}
        counts = {}
        for label, alone in [("", []), *((label, [Term.of([v])]) for label, v in variables.items())]:
            # A class need not be able to fit such a model, and its failure must not hide the error being explained.
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                counts[label] = self.refitted(terms.rewritten(alone)).nobs
        most = max([self.nobs, *counts.values()])
        return [label for label, count in counts.items() if label and count < most]

    @property
    def strata_variables(self) -> tuple[Variable, ...]:
        """The variables that divide the rows into strata. Only likelihoods with the same strata can be compared."""
        return ()

    @property
    def random_labels(self) -> tuple[str, ...]:
        """The labels of the random-effect terms, which only a mixed model has."""
        return ()

    @property
    def dot_in_scope(self) -> Formula:
        """The formula that a `.` in a scope stands for."""
        return self.formula

    def as_scope(self, terms: Terms) -> Terms:
        """Return the terms of a scope, without those that this class keeps out of every search."""
        return terms

    def for_comparison(self) -> Self:
        """Return a fit of this model whose likelihood can be compared with that of other terms."""
        return self

    def open_to(self, variables: Iterable[Variable], caller: Caller, brought: Any = None) -> Self:
        """Return this model, ready to be refitted with these variables. `brought` has those that came with a scope."""
        return self

    def respelled(self, formula: Formula, caller: Caller) -> Formula:
        """Return a scope that the user typed for this model, in R's spelling."""
        return formula


class UsersModel(Searchable):
    """A user's object that meets the `Selectable` protocol, wrapped for a search."""

    def __init__(self, object: Any, terms: Terms | None = None, writes_caret: bool | None = None) -> None:
        self.object, self.model_terms = object, terms or terms_of(read_formula(object.formula))
        self._writes_caret = "^" in object.formula if writes_caret is None else writes_caret

    @property
    def nobs(self) -> int:
        if not isinstance(count := self.object.nobs, Real):
            raise RStepError(f"'nobs' of a {type(self.object).__name__} must be a number, not {count!r}")
        return int(float(count))

    @property
    def deviance(self) -> float | None:
        return float(value) if isinstance(value := getattr(self.object, "deviance", None), Real) else None

    def extractAIC(self, k: float = 2) -> tuple[float, float]:
        found = self.object.extractAIC(k)
        try:
            edf, criterion = map(float, found)
        except (TypeError, ValueError):
            raise RStepError(
                f"extractAIC must return the degrees of freedom and the criterion: not {found!r}"
            ) from None
        return edf, criterion

    def refitted(self, terms: Terms) -> Self:
        text = str.__str__(terms.formula)
        if not self._writes_caret:  # R reads ** as a power too, but Python reads ^ as another operator.
            text = _QUOTED_OR_POWER.sub(lambda match: match[1] or "**", text)
        new = self.object.update(text)
        if new is self.object or not hasattr(new, "extractAIC"):
            raise RStepError(
                f"update of a {type(self.object).__name__} must return a new fit, and leave its own as it is"
            )
        return type(self)(new, terms, self._writes_caret)

    @property
    def for_user(self) -> Any:
        return self.object

    def found_by(self, search: SearchRecord | None) -> Any:
        if search is None:
            return self.object
        result = copy(self.object)
        earlier = getattr(result, "search_record", None)
        # Such a name as `path` may be the class's own.
        free = [
            name for name in ("keep", "path", "trace") if getattr(result, name, None) is getattr(earlier, name, None)
        ]
        parts = {name: getattr(search, name) for name in (*free, "anova")} | {"search_record": search}
        if hasattr(result, "__dict__"):
            vars(result).update(parts)
        else:
            subclass = type(type(result).__name__, (type(result),), {"__slots__": (), **parts})
            object.__setattr__(result, "__class__", subclass)
        return result


def is_selectable(object: Any) -> bool:
    """Return whether this is an instance with all four parts of the `Selectable` protocol."""
    return not isinstance(object, type) and all(hasattr(object, name) for name in _PROTOCOL)


def searchable(object: Any, function: str, env: Env = None) -> Searchable:
    """Return the object as a search takes it, or refuse it in the name of `function`."""
    object = adopted(object, env)
    if isinstance(object, Searchable):
        return object
    if not is_selectable(object):
        lacking = quoted(name for name in _PROTOCOL if not hasattr(object, name)) or "an instance"
        raise no_method(
            object, function, f"it takes a fitted model, such as lm gives. A class of yours needs {lacking}"
        )
    return UsersModel(object)


def gaps_among(models: Iterable[Searchable]) -> list[str]:
    """Return the variables that cost any of these models rows."""
    return list(dict.fromkeys(name for model in models for name in model.gaps_in(model.model_terms)))
