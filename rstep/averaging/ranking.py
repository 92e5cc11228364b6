"""Models in the order of a criterion: the numbers behind a selection table and an average."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rstep.averaging.criteria import akaike_weights
from rstep.averaging.estimator import Estimator
from rstep.design.matrix import INTERCEPT
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Term, Terms, spelled, terms_of
from rstep.language.syntax import ONE, Constant, joined
from rstep.models.many_fits import ManyFits
from rstep.models.searchable import Searchable
from rstep.models.submodels import Submodels, parts_of
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.vectors.values import sorted_as_r


def with_sorted_sides(term: Term) -> Term:
    """Return an interaction under MuMIn's label, which is the same for a:b and b:a."""
    variables = {variable.label: variable for variable in term.variables}
    return Term.of(variables[label] for label in sorted_as_r(variables)) if len(variables) > 1 else term


def _sorting_name(part: Term) -> str:
    return re.sub(r"I\((.*)\)", r"\1", part.label)


def sorted_parts(models: Iterable[Terms]) -> list[Term]:
    """Return the models' terms by degree and then by name, and after them the offsets."""
    last = {with_sorted_sides(part): part not in terms.terms for terms in models for part in parts_of(terms)}
    names = {name: place for place, name in enumerate(sorted_as_r({_sorting_name(part) for part in last}))}
    return sorted(last, key=lambda part: (last[part], len(part.key), names[_sorting_name(part)]))


def column_terms(terms: Terms, parts: Iterable[Term]) -> list[str]:
    """Return the labels of these parts of a model as a table has them, after its intercept if it has one."""
    labels = [part.label for part in parts]
    return [INTERCEPT, *labels] if terms.intercept else labels


@dataclass(frozen=True)
class Dredged:
    """Submodels of one model, which are fitted when they are asked for."""

    whole: Searchable
    submodels: Submodels  # The fixed parts come last.
    free: int

    def take(self, rows: Positions) -> "Dredged":
        return replace(self, submodels=self.submodels.take(rows))

    def terms(self, row: int) -> Terms:
        """Return a model's terms as MuMIn writes them, with the intercept between the free terms and the fixed."""
        parts, present = self.submodels.parts, np.flatnonzero(self.submodels.present[row])
        nodes, full = [spelled(parts[i]) for i in present], self.whole.model_terms
        if full.random:  # The bars then follow the main effects, and the intercept is not written.
            terms, mains = self.submodels.terms(row), frozenset(part.key for part in parts if len(part.key) == 1)
            return terms.with_random(bar._replace(after=mains) for bar in full.random)
        if full.intercept:
            nodes.insert(int((present < self.free).sum()), ONE)
        else:
            nodes.insert(0, Constant(0.0))
        return terms_of(Formula(full.formula.left, joined("+", nodes)))

    def model(self, row: int) -> Searchable:
        return self.whole.submodel(self.terms(row)).as_choice()


@dataclass(frozen=True)
class Listed:
    """Models that were given fitted."""

    models: Sequence[Searchable]

    def take(self, rows: Positions) -> "Listed":
        return Listed([self.models[row] for row in rows])

    def terms(self, row: int) -> Terms:
        return self.models[row].model_terms

    def model(self, row: int) -> Searchable:
        return self.models[row]


@dataclass(frozen=True)
class Ranking:
    """Models with their figures and the values of a criterion. Every array has a row for each model."""

    source: Dredged | Listed
    labels: pd.Index
    terms: list[str]  # With the intercept, if any model has one
    present: Mask  # (models, terms)
    fits: ManyFits
    estimator: Estimator
    criterion: str
    criterion_call: str
    values: Floats
    extras: dict[str, Floats]
    traits: dict[str, np.ndarray] = field(default_factory=dict)  # The family, class and arguments, where they differ

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def delta(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.values - np.fmin.reduce(self.values, initial=np.inf)

    @property
    def weights(self) -> Floats:
        return akaike_weights(self.values)

    def take(self, rows: Positions, fits: ManyFits | None = None) -> "Ranking":
        return replace(
            self,
            source=self.source.take(rows),
            labels=self.labels[rows],
            present=self.present[rows],
            fits=fits or self.fits.take(rows),
            values=self.values[rows],
            extras={name: column[rows] for name, column in self.extras.items()},
            traits={name: column[rows] for name, column in self.traits.items()},
        )

    def best_first(self) -> "Ranking":
        """Return the models with the best first. Those that differ only by rounding error keep their order.

        The fits are reordered in place, so this ranking must not be used afterwards.
        """
        order = np.argsort(self.values, kind="stable")
        ordered = self.values[order]
        apart = ~np.isclose(ordered[1:], ordered[:-1], rtol=1e-13, atol=0, equal_nan=True)
        order = order[np.lexsort([order, np.append(0, np.cumsum(apart))])]
        self.fits.reorder(order)
        return self.take(order, self.fits)

    def random_terms(self, rows: Positions) -> list[tuple[str, ...]]:
        """Return the labels of the random-effect terms of these models. Submodels give theirs once for all."""
        source = self.source
        models = [source.whole] if isinstance(source, Dredged) else [source.model(row) for row in rows]
        return [model.random_labels for model in models]

    def coefficient_of(self, term: str) -> Floats | None:
        """Return each model's coefficient of a term that is one column of numbers, and None for any other term."""
        return self.fits.coefficients[:, self.fits.names.index(term)] if term in self.fits.names else None

    def estimated(self) -> Mask:
        """Return which models have each term, where a term whose one coefficient is aliased counts as absent."""
        found = self.present.copy()
        for column, term in zip(found.T, self.terms, strict=True):
            if (values := self.coefficient_of(term)) is not None:
                column &= ~np.isnan(values)
        return found
