"""The table that `dredge` and `model_sel` give."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rstep.arguments import as_list, flag, picked, whole_number
from rstep.averaging.conditions import nested_models, parsed, table_condition
from rstep.averaging.criteria import ModelWeights
from rstep.averaging.plot import plot_table
from rstep.averaging.ranking import Ranking
from rstep.averaging.table_text import table_blocks
from rstep.design.caller import Caller, Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import RDifferenceWarning, RStepError, quoted, warn
from rstep.language.syntax import names_in
from rstep.models.dispatch import of_kind
from rstep.numerics.arrays import Mask, Positions
from rstep.printing import layout
from rstep.printing.blocks import Block
from rstep.printing.results import Matrix, Table


class ModelSelection(Table):
    """The result of `dredge` or `model_sel`, like an object of MuMIn's class `model.selection`.

    It is a DataFrame with a row for each model, best first. A term's column has its coefficient, or "+" if it has
    several. `subset`, `head` and `tail` give selection tables, and pandas' other methods give plain DataFrames.

    Examples:
        >>> len(dredge(lm("mpg ~ wt + qsec + drat", mtcars)).subset("delta < 4"))
        2
    """

    _metadata: ClassVar[list[str]] = ["_ranking"]
    _ranking: Ranking

    @classmethod
    def of(cls, ranking: Ranking) -> Self:
        columns: list[tuple[str, Any]] = []
        for term, present in zip(ranking.terms, ranking.present.T, strict=True):
            values = ranking.coefficient_of(term)
            if values is None:
                columns.append((term, pd.Categorical.from_codes(present.astype(np.int8) - 1, ["+"])))
            else:
                columns.append((term, values.copy()))
        df = ranking.fits.parameters
        columns += [(name, column.copy()) for name, column in (ranking.traits | ranking.extras).items()]
        columns += [("df", df.astype(int) if np.all(df % 1 == 0) else df.copy())]
        columns += [("logLik", ranking.fits.log_likelihood.copy()), (ranking.criterion, ranking.values.copy())]
        columns += [("delta", ranking.delta), ("weight", ranking.weights)]
        table = cls(dict(enumerate(column for _, column in columns)), index=ranking.labels, copy=False)
        table.columns, table._ranking = [name for name, _ in columns], ranking
        return table

    def ranked(self, rows: Positions | None = None) -> Ranking:
        """Return the ranking of these rows as they stand now, for the user may have sorted or dropped some in place."""
        labels = self.index if rows is None else self.index[rows]
        if labels.equals(self._ranking.labels):
            return self._ranking
        if ((found := self._ranking.labels.get_indexer(labels)) < 0).any():
            raise RStepError("the rows of this selection table have been renamed: change a .copy() of it instead")
        return self._ranking.take(found)

    def rows_where(self, subset: Any, caller: Caller) -> Positions:
        """Return the positions of the rows that an R expression, a mask, labels or numbers from 1 pick."""
        if isinstance(subset, str):
            ranking = self.ranked()
            if twice := names_in(parsed(subset)) & {"df", "delta", "weight"} & {*ranking.terms}:
                warn(
                    f"{quoted(twice)} means the table's own column here. R takes the term of that name",
                    RDifferenceWarning,
                )
            columns = {str(name): column.array for name, column in self.items()}
            subset = table_condition(subset, columns, ranking.terms, ranking.estimated(), caller)
            subset = np.repeat(subset, len(self)) if subset.dtype == bool and subset.size == 1 else subset
        if subset is None or subset is True:
            return np.arange(len(self))
        if isinstance(subset, pd.Series) and subset.dtype == bool:
            if not self.index.isin(subset.index).all():
                raise RStepError("'subset' is labelled with other rows than the table's: use .to_numpy()")
            subset = subset.loc[self.index]
        if np.ndim(subset) == 1 and (mask := np.asarray(subset)).dtype == bool:
            if len(mask) != len(self):
                raise RStepError(f"'subset' has {len(mask)} True or False values for {len(self)} models")
            return np.flatnonzero(mask)
        given = list(map(str, subset)) if isinstance(subset, pd.Index) else as_list(subset)
        if any(isinstance(each, str) for each in given):
            rows = picked("subset", given, list(map(str, self.index)))
        else:
            rows = [whole_number("subset", each, 1, len(self)) - 1 for each in given]
        return np.array(list(dict.fromkeys(rows)), dtype=np.intp)

    @entry_point
    def subset(
        self,
        subset: Any = None,
        select: Any = None,
        recalc_weights: bool = True,
        recalc_delta: bool = False,
        *,
        env: Env = None,
    ) -> Any:
        """Pick models by an R expression such as "delta < 2" or "has(wt, !hp)", a mask, or row numbers from 1.

        select: columns, by name or by number from 1. The result is then a plain DataFrame.
        recalc_weights, recalc_delta: whether to measure these among the models that are left.
        """
        rows = self.rows_where(subset, caller_of(env))
        found = type(self)(self.iloc[rows].copy())
        found._ranking = ranking = self.ranked(rows)
        places = {name: place for place, name in enumerate(found.columns)}
        if flag("recalc_weights", recalc_weights) and "weight" in places:
            found.isetitem(places["weight"], ranking.weights)
        if flag("recalc_delta", recalc_delta) and "delta" in places:
            found.isetitem(places["delta"], ranking.delta)
        return found if select is None else found.iloc[:, picked("select", select, list(found.columns))]

    def head(self, n: int = 6) -> Self:
        """Return the first `n` models, with their weights among themselves."""
        return self.subset(np.arange(1, len(self) + 1)[:n])

    def tail(self, n: int = 6) -> Self:
        """Return the last `n` models, with their weights among themselves."""
        return self.subset(np.arange(1, len(self) + 1)[-n if n else len(self) :])

    def coef(self) -> pd.DataFrame:
        """Return a row of coefficients for each model."""
        fits = self.ranked().fits
        used = fits.columns_in_use()
        return Matrix(fits.coefficients[:, used], self.index, [fits.names[j] for j in used])

    def model_weights(self) -> pd.Series:
        ranking = self.ranked()
        return ModelWeights(ranking.weights, pd.Index(self.index.to_numpy()), name=ranking.criterion)

    def chosen_model(self, s: Any) -> Any:
        """Return the best model, or the one in row `s`, counted from 1 as `get_models` counts."""
        ranking = self.ranked().best_first() if s is None else self.ranked()
        row = whole_number("s", 1 if s is None else s, 1, len(ranking)) - 1
        return ranking.source.model(row).for_user

    def plot(self, *, ax: Any = None) -> Any:
        """Draw which terms each model has, in rows as tall as the models' weights, and return the Axes."""
        return plot_table(self.ranked(), ax)

    def text(self, abbrev_names: bool = True) -> str:
        """Return what prints, with the terms' whole names if `abbrev_names=False`."""
        return layout.as_text(table_blocks(self, self._ranking, flag("abbrev_names", abbrev_names)))

    def _blocks(self) -> list[Block]:
        return table_blocks(self, self._ranking, abbreviate=True)


def nested(x: ModelSelection) -> Mask:
    """Find the models that only add terms to a better one, as MuMIn's `nested` does.

    In a table's `subset`, write it as `nested(.)`.

    Args:
        x: The result of `dredge` or `model_sel`.

    Returns:
        True or False for each row.

    Examples:
        >>> nested(dredge(lm("mpg ~ wt + hp + qsec", mtcars))).tolist()
        [False, False, True, False, False, False, False, False]
    """
    ranking = of_kind(ModelSelection, x, "nested").ranked()
    return nested_models(ranking.estimated(), ranking.delta)
