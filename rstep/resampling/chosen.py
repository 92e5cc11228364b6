"""What a search chose, whichever kind of result it gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rstep.by_columns.input import FormulaInput
from rstep.errors import RStepError
from rstep.formulas.algebra import Variable
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Term
from rstep.language import syntax
from rstep.language.syntax import Name
from rstep.models.choices import refuse_choice
from rstep.models.estimates import estimates_of
from rstep.models.model import Model


@dataclass(frozen=True, eq=False)
class ChosenModel:
    """The choice of a search that gives a fitted model."""

    model: Any
    offered: Sequence[Term] = ()

    @property
    def terms(self) -> Sequence[Term]:
        return self.model.model_terms.terms

    @property
    def formula(self) -> Formula:
        return self.model.formula

    @property
    def row_count(self) -> int:
        return len(self.model.frame)

    @property
    def response_name(self) -> str | None:
        return self.model.response_name

    def coefficients(self) -> dict[str, float]:
        names, values, _ = estimates_of(self.model, self.model.model_terms)
        return {name: float(x) for name, x in zip(names, values, strict=True) if x == x}

    def predicted_means(self, newdata: pd.DataFrame) -> pd.Series:
        """Predict the mean of each row. A Cox model has no means, and gives its linear predictor."""
        if self.model.takes_survival_times:
            return self.model.predict(newdata, reference="sample")
        return self.model.predicted_means(newdata)


@dataclass(frozen=True, eq=False)
class ChosenColumns:
    """The choice of a search among columns, each of which counts as a term.

    A penalised fit predicts with its own shrunken coefficients.
    """

    result: Any
    s: Any

    @property
    def columns(self) -> Any:
        return getattr(self.result, "whole_fit", self.result).columns

    @property
    def offered(self) -> Sequence[Term]:
        return _as_terms(self.columns.plain_names)

    @property
    def terms(self) -> Sequence[Term]:
        return _as_terms(self.result.chosen_names(self.s))

    @property
    def formula(self) -> Formula:
        names = [term.variables[0].node for term in self.terms]
        return Formula(None, syntax.joined("+", names or [syntax.ONE]))

    @property
    def row_count(self) -> int:
        return len(self.columns.x)

    @property
    def response_name(self) -> str | None:
        """The name of the response, or None if that was given as an array."""
        return self.columns.response_name if isinstance(self.columns, FormulaInput) else None

    def coefficients(self) -> dict[str, float]:
        return self.result.chosen_coefficients(self.s)

    def predicted_means(self, newdata: pd.DataFrame) -> pd.Series:
        return self.result.chosen_means(newdata, self.s)


Chosen = ChosenModel | ChosenColumns


def _as_terms(names: Sequence[str]) -> list[Term]:
    return [Term.of([Variable(name, Name(name))]) for name in names]


def chosen_of(result: Any, s: Any) -> Chosen:
    """Return what a search's result chose. `s` says which model, as in `selected`."""
    if hasattr(type(result), "chosen_means"):
        return ChosenColumns(result, s)
    if hasattr(type(result), "chosen_model"):
        return ChosenModel(result.chosen_model(s))
    if not isinstance(result, Model):
        raise RStepError(
            f"the selection must return the chosen model or the result of a search, not a {type(result).__name__}: "
            'give a function such as lambda fit: all_subsets(fit).best["BIC"]'
        )
    refuse_choice(s)
    return ChosenModel(result)
