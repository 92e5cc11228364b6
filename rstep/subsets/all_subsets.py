"""A table of every submodel of an lm or glm."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from rstep.arguments import criterion_among, flag, whole_number
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import FitError, FormulaError, RStepError, plural, quoted
from rstep.formulas.terms import Term, Terms
from rstep.models.dispatch import of_kind
from rstep.models.fitter import TableColumns
from rstep.models.matrix_fitter import warn_of_zero_weights
from rstep.models.regression.model import Regression
from rstep.models.scopes import scope_terms
from rstep.models.submodels import Submodels, enumerate_submodels, margins_of, parts_of
from rstep.numerics.arrays import Floats
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import Table
from rstep.printing.values import value_blocks
from rstep.progress import Progress
from rstep.subsets.criteria import criteria_columns

MOST_MODELS = 2**16
Members = tuple[int, ...]  # Rising positions among the terms
_HIGHER_IS_BETTER = ("R2", "adjR2")
_MISFITS = ("SSE", "deviance", "-2logL")
_MOST_ROWS_PRINTED = 32


@entry_point
def all_subsets(
    fit: Any, lower: Any = None, nvmax: int | None = None, really_big: bool = False, *, env: Env = None
) -> "AllSubsets":
    """Fit every submodel of a model, on that model's rows. Base R has no function for this.

    Terms stay whole, and an interaction comes only with the model's terms that are part of it. The intercept and
    offsets stay as they are. Each submodel of a `glm_nb` fit gets its own theta.

    Args:
        fit: The largest model, an lm or glm.
        lower: A formula or fitted model, whose terms are in every submodel.
        nvmax: The most terms in a submodel, counting those of `lower`.
        really_big: Whether to allow more than 65,536 submodels.
        env: As in `lm`.

    Returns:
        An `AllSubsets`, with the `table` of submodels and the `best` by each criterion.

    Examples:
        >>> formula(all_subsets(lm("mpg ~ wt + qsec + drat", mtcars)).best["BIC"])
        mpg ~ wt + qsec
    """
    caller = caller_of(env)
    model = of_kind(Regression, fit, "all_subsets", caller)
    terms = model.model_terms
    held = () if lower is None else scope_terms(model, lower, caller).terms
    most = len(terms.terms) if nvmax is None else min(whole_number("nvmax", nvmax, 0), len(terms.terms))
    submodels = _submodels(terms, held, most, flag("really_big", really_big))
    if model.has_link:
        warn_of_zero_weights(model.frame, model.nobs)
    with Progress("Fitting submodels") as progress:
        fits = model.fitter_for_submodels().fit_all(model, submodels, progress)
    if np.isnan(fits.rank).all():
        raise FitError("no submodel could be fitted: give the model start=, or use the family's default link")
    members = [tuple(np.flatnonzero(row[: len(terms.terms)]).tolist()) for row in submodels.present]
    return AllSubsets(model, members, criteria_columns(model, submodels, fits))


def _submodels(terms: Terms, lower: Sequence[Term], most_terms: int, really_big: bool) -> Submodels:
    """Return the submodels that hold `lower` and the offsets, with the fewest terms first."""
    if absent := [term.label for term in lower if term.key not in terms.keys]:
        raise FormulaError(f"the lower scope has {quoted(absent)}, which the model lacks: fit a model that holds it")
    if (needed := margins_of(terms.terms, lower)).sum() > most_terms:
        raise RStepError(
            f"nvmax={most_terms} leaves no model: it counts the lower scope, which needs the terms "
            f"{quoted(compress(terms.labels, needed))}"
        )
    parts, held = parts_of(terms), np.append(needed, np.ones(len(terms.offsets), dtype=bool))
    remedy = (
        "all_subsets fits every one, so narrow them with nvmax= or lower=, use regsubsets or bestglm, which fit only "
        "a few, or pass really_big=True"
    )
    sizes = range(most_terms + len(terms.offsets) + 1)
    present = enumerate_submodels(parts, held, sizes, math.inf if really_big else MOST_MODELS, remedy)
    return Submodels(terms, tuple(parts), present[np.lexsort([*~present.T[::-1], present.sum(axis=1)])])


class AllSubsets(Reportable):
    """The result of `all_subsets`.

    Its `table` has a row for each submodel, numbered from 1, with its terms, its number of coefficients `p`, and its
    criteria. For each criterion, `best_id` has the number of the best row and `best` has that model, fitted. Of tied
    rows, the earliest wins.

    Examples:
        >>> len(all_subsets(lm("mpg ~ wt + qsec + drat", mtcars)).table)
        8
    """

    def __init__(self, full: Regression, members: list[Members], columns: TableColumns) -> None:
        self._full, self._members = full, members
        labels = full.model_terms.labels
        named = [" + ".join(labels[i] for i in each) or str(int(full.model_terms.intercept)) for each in members]
        self.table = Table({"terms": named, **columns, "p": columns["p"].astype(int)}, range(1, len(members) + 1))
        losses = {name: -values if name in _HIGHER_IS_BETTER else values for name, values in columns.items()}
        self.best_id = {name: _lowest(loss) + 1 for name, loss in losses.items() if name != "p" and any(loss < np.inf)}
        fitted = {number: self.model(number) for number in set(self.best_id.values())}
        self.best = {name: fitted[number] for name, number in self.best_id.items()}

    def model(self, id: int) -> Regression:
        """Fit the submodel in this row of the table.

        It keeps the rows of the largest model, so its call has a `subset` if it would otherwise gain some.
        """
        terms, members = self._full.model_terms, self._members[whole_number("id", id, 1, len(self._members)) - 1]
        return self._full.submodel(terms.rewritten([terms.terms[i] for i in members])).as_choice()

    def _criterion(self, argument: str, name: str | None) -> str:
        default = "BIC" if "BIC" in self.best_id else list(self.best_id)[-1]
        return criterion_among(argument, default if name is None else name, list(self.best_id))

    def chosen_model(self, s: Any, argument: str = "s") -> Regression:
        if s is None or isinstance(s, str):
            return self.best[self._criterion(argument, s)]
        return self.model(whole_number(argument, s, 1, len(self._members)))

    def predict(self, newdata: Any = None, id: int | str | None = None, **keywords: Any) -> Any:
        """Predict by the model in row `id`, or by the best by that criterion. Keywords go to the model's `predict`."""
        model: Any = self.chosen_model(id, "id")
        return model.predict(newdata, **keywords)

    def plot(self, criterion: str | None = None, ax: Any = None) -> Any:
        """Draw a criterion, by default BIC, against the number of coefficients, and return the Axes."""
        name = self._criterion("criterion", criterion)
        sizes, values = self.table["p"].sort_index(), self.table[name].sort_index()
        return criterion_by_size(
            sizes, values, name, name in _HIGHER_IS_BETTER, None, self.best_id[name] - 1, "Number of coefficients", ax
        )

    def _blocks(self) -> list[Block]:
        table, count = self.table, len(self.table)
        heading = f"{count:,} {plural('submodel', count)} of {self._full.formula}\non {self._full.nobs} observations"
        if count > _MOST_ROWS_PRINTED:
            heading += ". The closest fit for each p (.table has them all):"
            misfit = table[next(name for name in _MISFITS if name in table)].fillna(np.inf)
            table = Table(table.loc[misfit.groupby(table["p"]).idxmin()])
        chosen = [f"  {name:<9}{self.table['terms'][number]}" for name, number in self.best_id.items()]
        return [heading, "", *value_blocks(table), "", "Best by", *chosen]


def _lowest(values: Floats) -> int:
    return int(np.isclose(values, np.nanmin(values), rtol=1e-12, atol=0).argmax())
