"""Many fits on the same rows, as arrays with a row for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from rstep.errors import FitError, FitWarning, warn
from rstep.formulas.terms import Terms
from rstep.models.estimates import estimates_of, likelihood_of, residual_df_of
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.many_least_squares import Solved
from rstep.progress import Progress

Estimates = tuple[list[str], Floats, Floats]  # Names, values and covariance


@dataclass(frozen=True, eq=False)
class ManyFits:
    """The figures of many fits, with a row for each.

    A model that could not be fitted has a rank of NA. A coefficient is NA where it is absent or aliased.
    """

    names: list[str]
    coefficients: Floats  # (models, names)
    errors: Floats  # (models, names)
    listed: Mask  # (models, names): with the aliased coefficients
    rank: Floats
    log_likelihood: Floats
    parameters: Floats  # The number that the likelihood counts
    nobs: Floats  # The number that the likelihood counts
    residual_df: Floats
    deviance: Floats | None  # This is None unless the models share a family, and so can be compared by it.
    places: Floats | None = None  # (models, names): each model's own order, if not that of `names`

    @classmethod
    def blank(cls, names: list[str], count: int) -> "ManyFits":
        coefficients, errors = (np.full((count, len(names)), NA, order="F") for _ in range(2))
        return cls(names, coefficients, errors, np.zeros(errors.shape, bool, order="F"), *np.full((6, count), NA))

    def enter(self, rows: Positions, names: Sequence[str], chosen: Mask, solved: Solved, nobs: int) -> None:
        """Fill in these rows, apart from their likelihoods. The variances must be scaled by the dispersion already."""
        for j, name in enumerate(names):
            column = self.names.index(name)
            self.coefficients[:, column][rows] = solved.coefficients[:, j]
            self.listed[:, column][rows] = chosen[:, j]
            self.errors[:, column][rows] = np.sqrt(solved.variances[:, j])
        assert self.deviance is not None
        self.rank[rows], self.deviance[rows], self.nobs[rows] = solved.rank, solved.deviance, nobs
        self.residual_df[rows] = nobs - self.rank[rows]

    def _arrays(self) -> dict[str, Floats]:
        return {f.name: value for f in fields(self) if isinstance(value := getattr(self, f.name), np.ndarray)}

    def take(self, rows: Positions) -> "ManyFits":
        taken: dict[str, Any] = {name: array[rows] for name, array in self._arrays().items()}
        return replace(self, **taken)

    def reorder(self, rows: Positions) -> None:
        """Put the rows in this order in place, since a million models leave no room for a copy."""
        for array in self._arrays().values():
            for column in array.T if array.ndim == 2 else [array]:
                column[:] = column[rows]

    def columns_in_use(self) -> list[int]:
        """Return the coefficients that some model has, in the order in which the models bring them in."""
        found = []
        for j, has in enumerate(self.listed.T):
            if has.any():
                first = has.argmax()
                found.append((first, j if self.places is None else self.places[first, j], j))
        return [j for *_, j in sorted(found)]


def warn_of_failure() -> None:
    warn("some submodels could not be fitted, and have NA or are left out: try start=, or the default link", FitWarning)


def fits_of(
    models: Iterable[tuple[Any, Terms] | None], estimates: Callable[[Any, Terms], Estimates] = estimates_of
) -> ManyFits:
    """Collect the figures of fitted models through their methods, and keep no model. None stands for a failure."""
    columns: dict[str, int] = {}
    figures, cells = [], []
    for pair in models:
        names, values, covariance = estimates(*pair) if pair else ([], np.empty(0), np.empty((0, 0)))
        cells.append(([columns.setdefault(name, len(columns)) for name in names], values, np.diag(covariance) ** 0.5))
        figures.append(
            (np.sum(~np.isnan(values)), *likelihood_of(pair[0]), residual_df_of(pair[0])) if pair else (NA,) * 5
        )
    coefficients, errors, places = np.full((3, len(cells), len(columns)), NA)
    for row, (own, values, spreads) in enumerate(cells):
        coefficients[row, own], errors[row, own], places[row, own] = values, spreads, range(len(own))
    rank, log_likelihood, parameters, nobs, residual_df = np.array(figures, dtype=float).T
    return ManyFits(
        list(columns),
        coefficients,
        errors,
        ~np.isnan(places),
        rank,
        log_likelihood,
        parameters,
        nobs,
        residual_df,
        None,
        places,
    )


def each_refitted(
    model: Any, count: int, terms_at: Callable[[int], Terms], progress: Progress
) -> Iterable[tuple[Any, Terms] | None]:
    """Yield each submodel of a `Searchable` as the user would get it, with its terms, or None if it fails."""
    for row in range(count):
        progress.update(row / count, row)
        try:
            submodel = model.submodel(terms := terms_at(row))
        except FitError:
            warn_of_failure()
            yield None
        else:
            yield submodel.for_user, terms
