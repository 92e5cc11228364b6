"""The rows on which an effect is predicted: some variables run over their values, and the others stay typical."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list
from rstep.design.frame import needs_memory
from rstep.errors import DataError, RStepError, did_you_mean, quoted
from rstep.formulas.algebra import Variable
from rstep.language.syntax import Chain, Name, Node, names_in, walk
from rstep.models.model import Model
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import as_factor

_CURVES_AT = (0.1, 0.5, 0.9)
_MOST_ROWS = 100_000
_MOST_CODES = 12
_MATCHING = {"==", "!=", "%in%"}


@dataclass(frozen=True, eq=False)
class Observed:
    """A column of the data, on the rows that the model used."""

    values: pd.Series
    is_discrete: bool  # Whether nothing lies between its values

    def distinct(self) -> pd.Series:
        found = self.values.drop_duplicates()
        if found.dtype.kind == "O" and not isinstance(found.dtype, pd.CategoricalDtype):
            return found.iloc[np.argsort(as_factor(to_vector(found, str(found.name))).codes)]
        return found.sort_values()

    def chosen(self, given: Any) -> pd.Series:
        """Return the values that the user gave. Levels keep their order, which I(grade > "low") needs."""
        values, dtype = pd.Series(as_list(given)), self.values.dtype
        if isinstance(dtype, pd.CategoricalDtype) and values.isin(dtype.categories).all():
            return values.astype(dtype)
        return values

    def typical(self) -> pd.Series:
        """Return the mean, or the commonest value. Of several that are as common, it is the first level."""
        if not self.is_discrete:
            return pd.Series([self.values.mean()])
        distinct = self.distinct()
        return distinct.iloc[[int(self.values.value_counts().reindex(distinct).argmax())]]

    def spread(self, points: int) -> pd.Series:
        if self.is_discrete:
            return self.distinct()
        low, high = self.values.min(), self.values.max()
        if self.values.dtype.kind in "mM":
            return pd.Series([low + (high - low) * share for share in np.linspace(0, 1, points)])
        return pd.Series(np.linspace(float(low), float(high), points))

    def few(self) -> pd.Series:
        if self.is_discrete:
            return self.distinct()
        return self.values.quantile(_CURVES_AT, interpolation="nearest").drop_duplicates()


def observed_columns(models: Iterable[Model]) -> dict[str, Observed]:
    """Return the columns that the models' predictions need."""
    found: dict[str, Observed] = {}
    seen = set()
    for model in models:
        for variable in _variables(model):
            if variable.label not in seen:
                seen.add(variable.label)
                for name, column in _columns_of(model, variable).items():
                    if name not in found or column.is_discrete:
                        found[name] = column
    return found


def _variables(model: Model) -> list[Variable]:
    offset = model.observations.spec.per_row.get("offset")
    variables = [*model.design.variables.values(), *model.strata_variables, *model.model_terms.offsets]
    return [*variables, offset] if isinstance(offset, Variable) else variables


def _columns_of(model: Model, variable: Variable) -> dict[str, Observed]:
    frame, environment = model.frame, model.observations.spec.environment
    if not frame.in_memory:
        raise needs_memory()
    rows = frame.rows if frame.weights is None else frame.rows[frame.weights > 0]
    levels = len(as_factor(frame.shape(variable)).levels) if frame.is_factor(variable) else 0
    found = {}
    for name in dict.fromkeys(names_in(variable.node)):
        column = environment.column(name)
        if column is None:
            given: Any = environment.captured.get(name)
            if np.shape(given)[:1] != (model.observations.count,):
                continue  # A constant, such as the degree of a polynomial
            if np.ndim(given) != 1:
                raise DataError(
                    f"{quoted([variable.label])} comes from a whole table, so it cannot be varied: fit the model with "
                    "data= and the plain names of columns"
                )
            column = pd.Series(given)
        values = column.iloc[rows].dropna().infer_objects()
        is_measured = values.dtype.kind in "iufmM"
        # A mean of codes, as in I(stage == 2), would stand for none of them.
        most = max(levels, _MOST_CODES) if levels or _is_matched(name, variable.node) else 2
        found[name] = Observed(values, not is_measured or values.nunique() <= most)
    return found


def _is_matched(name: str, node: Node) -> bool:
    """Return whether the expression tests the column for particular values."""
    chains = (part for part in walk(node) if isinstance(part, Chain))
    return any(Name(name) in chain.operands and _MATCHING.intersection(chain.operators) for chain in chains)


def check_names(names: Sequence[Any], columns: Mapping[str, Observed]) -> None:
    for name in names:
        if not isinstance(name, str) or name not in columns:
            raise RStepError(
                f"{quoted([name])} is not among the model's variables, which are {quoted(columns, 20) or 'none'}."
                + did_you_mean(str(name), columns)
            )


def typical_row(columns: Mapping[str, Observed], at: Mapping[str, Any]) -> pd.DataFrame:
    """Return one row of typical values. A single value in `at` takes the place of one."""
    values = {name: column.typical().array for name, column in columns.items()}
    single = {name: columns[name].chosen(given).array for name, given in at.items() if len(as_list(given)) == 1}
    return pd.DataFrame(values | single)


def grid_rows(
    columns: Mapping[str, Observed], varied: Sequence[str], at: Mapping[str, Any], points: int
) -> pd.DataFrame:
    """Return each combination of the varied columns' values, of which the first changes fastest."""
    for name, given in at.items():
        if not as_list(given) or pd.isna(as_list(given)).any():
            raise RStepError(f"'at' has no value, or a missing one, for {quoted([name])}")
        if name not in varied and len(as_list(given)) > 1:
            raise RStepError(f"'at' has several values for {quoted([name])}: give one, or name it in by=")
    first, *others = varied
    values = {first: columns[first].spread(points), **{name: columns[name].few() for name in others}}
    values |= {name: columns[name].chosen(at[name]) for name in varied if name in at}
    if (count := np.prod([len(each) for each in values.values()], dtype=float)) > _MOST_ROWS:
        raise RStepError(f"the grid would have {count:,.0f} rows, past the limit of {_MOST_ROWS:,}: give fewer in 'at'")
    rows = typical_row(columns, at).drop(columns=list(varied))
    for name in reversed(varied):
        rows = rows.merge(values[name].to_frame(name), how="cross")
    return rows[[*varied, *(name for name in columns if name not in varied)]]
