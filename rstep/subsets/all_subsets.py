"""A table of every submodel of an lm or glm."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.arguments import flag, one_of, whole_number
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.frame import plain_name
from rstep.design.response import linear_rows
from rstep.entry_point import entry_point
from rstep.errors import FitError, FitWarning, warn
from rstep.formulas.terms import Terms
from rstep.models.dispatch import of_kind
from rstep.models.fitter import TableColumns
from rstep.models.matrix_fitter import warn_of_zero_weights
from rstep.models.regression.model import Regression
from rstep.models.scopes import scope_terms
from rstep.number_format import NA
from rstep.numerics.arrays import Floats
from rstep.numerics.row_numbers import row_numbers
from rstep.plotting.by_size import criterion_by_size
from rstep.printing.blocks import Block
from rstep.printing.reports import Reportable
from rstep.printing.results import Table
from rstep.printing.values import value_blocks
from rstep.progress import Progress
from rstep.subsets.submodels import Matrices, Members, information_criteria, least_squares_scores, mallows_cp, submodels
from rstep.vectors.values import Numbers

_HIGHER_IS_BETTER = ("R2", "adjR2")
_MISFITS = ("SSE", "deviance", "-2logL")
_MOST_ROWS_PRINTED = 32


@entry_point
def all_subsets(
    fit: Any, lower: Any = None, nvmax: int | None = None, really_big: bool = False, *, env: Env = None
) -> "AllSubsets":
    """Fit every submodel of an lm or glm on that model's rows. See `.table`, and `.best["BIC"]` for a fitted model.

    Terms stay whole, and an interaction comes only with the model's terms that are part of it. The intercept and
    offsets stay as they are. Each submodel of a `glm_nb` fit gets its own theta.

    lower: a formula or fitted model, whose terms are in every submodel.
    nvmax: the most terms in a submodel, counting those of `lower`.
    really_big: allow more than 65,536 submodels.
    """
    caller = caller_of(env)
    model = of_kind(Regression, fit, "all_subsets", caller)
    terms = model.model_terms
    held = () if lower is None else scope_terms(model, lower, caller).terms
    most = len(terms.terms) if nvmax is None else min(whole_number("nvmax", nvmax, 0), len(terms.terms))
    members = submodels(terms, held, most, flag("really_big", really_big))
    if model.has_link:
        warn_of_zero_weights(model.frame, model.nobs)
    with Progress("Fitting submodels") as progress:
        matrices = _matrices(model, members, progress)
        columns = (
            _linear_columns(model, matrices) if model.is_least_squares else _iterated_columns(model, members, matrices)
        )
    return AllSubsets(model, members, columns)


class AllSubsets(Reportable):
    """The result of `all_subsets`.

    table: a row per submodel, numbered from 1, with its terms, its number of coefficients `p`, and its criteria.
    best_id, best: for each criterion, the best row's number, and that model fitted. Of ties, the earliest row wins.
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
        """The submodel in this row of the table, fitted. If it would gain rows, its call has a `subset`."""
        full = self._full
        terms = _terms_of(full, self._members[whole_number("id", id, 1, len(self._members)) - 1])
        changes: dict[str, Any] = {}
        if contrasts := full.request["contrasts"]:
            names = {name for variable in terms.variables for name in (variable.label, plain_name(variable))}
            if not contrasts.keys() <= names:
                changes["contrasts"] = {name: coding for name, coding in contrasts.items() if name in names} or None
        if len(full.observations.frame(terms)) > len(full.frame):
            changes["subset"] = _rows_of(full, terms)
        if not changes:
            return full.refitted(terms)
        request = full.request_for_other_terms.changed(changes, Caller())
        return request.with_formula(terms.formula).fitted(terms)

    def plot(self, criterion: str | None = None, ax: Any = None) -> Any:
        """A criterion, by default BIC, against the number of coefficients. Returns the Axes."""
        default = "BIC" if "BIC" in self.best_id else list(self.best_id)[-1]
        name = one_of("criterion", default if criterion is None else criterion, list(self.best_id))
        sizes, values = self.table["p"].sort_index(), self.table[name].sort_index()
        return criterion_by_size(
            sizes, values, name, name in _HIGHER_IS_BETTER, None, self.best_id[name] - 1, "Number of coefficients", ax
        )

    def _blocks(self) -> list[Block]:
        table, count = self.table, len(self.table)
        heading = f"{count:,} submodel{'s' * (count > 1)} of {self._full.formula}\non {self._full.nobs} observations"
        if count > _MOST_ROWS_PRINTED:
            heading += ". The closest fit for each p (.table has them all):"
            misfit = table[next(name for name in _MISFITS if name in table)].fillna(np.inf)
            table = Table(table.loc[misfit.groupby(table["p"]).idxmin()])
        chosen = [f"  {name:<9}{self.table['terms'][number]}" for name, number in self.best_id.items()]
        return [heading, "", *value_blocks(table), "", "Best by", *chosen]


def _terms_of(model: Regression, members: Members) -> Terms:
    return model.model_terms.rewritten([model.model_terms.terms[i] for i in members])


def _rows_of(full: Regression, terms: Terms) -> Any:
    """A `subset` that keeps a submodel to the full model's rows: an expression where one will do, else positions."""
    frame = full.observations.frame(terms)
    holders = [v for v in full.model_terms.variables if full.observations.incomplete_variables([v], frame)]
    values = [full.observations.evaluator.variable(variable) for variable in holders]
    if full.request["subset"] is not None or any(isinstance(v, Numbers) and v.values.ndim > 1 for v in values):
        return row_numbers(full.frame.rows + 1)
    return " & ".join(f"!is.na({variable.label})" for variable in holders)


def _lowest(values: Floats) -> int:
    return int(np.isclose(values, np.nanmin(values), rtol=1e-12, atol=0).argmax())


def _matrices(model: Regression, members: list[Members], progress: Progress) -> Iterator[Floats]:
    matrices = Matrices(model.frame)
    for done, each in enumerate(members):
        progress.update(done / len(members), done)
        yield matrices.of(_terms_of(model, each))


@np.errstate(all="ignore")
def _linear_columns(model: Regression, matrices: Iterator[Floats]) -> TableColumns:
    rows, nobs = linear_rows(model.model_terms, model.design), model.nobs
    tolerance = model.tolerance
    rank, rss, press = np.array([least_squares_scores(replace(rows, x=x), tolerance) for x in matrices]).T
    total = least_squares_scores(replace(rows, x=rows.x[:, : rows.intercept]), tolerance)[1]
    if rss.min() <= 1e-20 * total or not total:
        warn("some submodels fit essentially perfectly, so their criteria mean little: lower nvmax", FitWarning)
    unexplained = np.where(rank > rows.intercept, rss / total, 1)
    log_weights = 0 if rows.weights is None else np.log(rows.weights[rows.weights > 0]).sum()
    aic = nobs * (np.log(2 * np.pi * rss / nobs) + 1) - log_weights + 2 * (rank + 1)
    return {
        "p": rank,
        "SSE": rss,
        "R2": 1 - unexplained,
        "adjR2": np.where(rank < nobs, 1 - unexplained * (nobs - rows.intercept) / (nobs - rank), np.nan),
        "Cp": mallows_cp(rss, rank, nobs, model.error_variance()),
        **information_criteria(aic, rank + 1, nobs),
        "PRESS": press,
    }


def _iterated_columns(model: Any, members: list[Members], matrices: Iterator[Floats]) -> TableColumns:
    family, scores = model.family, []
    for each, x in zip(members, matrices, strict=True):
        try:
            scores.append(model.score_of_matrix(x, _terms_of(model, each)))
        except FitError:
            warn("some submodels could not be fitted, and have NA: try start=, or the default link", FitWarning)
            scores.append((x.shape[1], NA, NA))
    rank, deviance, aics = np.array(scores).T
    if np.isnan(deviance).all():
        raise FitError("no submodel could be fitted: give the model start=, or use the family's default link")
    if hasattr(model, "theta"):  # Deviances under different thetas cannot be compared.
        return {"p": rank, "-2logL": aics - 2 * (rank + 1), **information_criteria(aics, rank + 1, model.nobs)}
    columns = {"p": rank, "deviance": deviance}
    if family.family.startswith("quasi"):
        return columns | {"Cp": mallows_cp(deviance, rank, model.nobs, model.error_variance())}
    return columns | information_criteria(aics, rank + family.extra_parameters, model.nobs)
