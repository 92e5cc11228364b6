"""`ranef` and `coef`: the effects of each group."""

from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rstep.arguments import as_list, flag, positions_among
from rstep.entry_point import entry_point
from rstep.models.mixed.conditional import Conditional
from rstep.models.mixed.fit import MixedFit
from rstep.numerics.arrays import Floats
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, NamedVector, Table
from rstep.printing.values import attribute_blocks


def _by_group(fit: MixedFit, values: Floats) -> dict[str, pd.DataFrame]:
    """Lay out a value for each effect as a table for each grouping factor, with its terms side by side."""
    tables, parts = {}, list(zip(fit.structure.terms, fit.structure.by_term(values), strict=True))
    for group, factor in fit.structure.groups.items():
        own = [(term, part) for term, part in parts if term.group == group]
        names = [name for term, _ in own for name in term.names]
        tables[group] = Table(np.hstack([part for _, part in own]), list(factor.levels), names)
    return tables


class RandomEffects(NamedList):
    """The conditional modes, as a table for each grouping factor."""

    def __init__(self, tables: Mapping[str, Any], fit: MixedFit, with_variances: bool) -> None:
        super().__init__(tables)
        self._fit, self._with_variances = fit, with_variances

    def _blocks(self) -> list[Block]:
        names = "".join(f"“{name}” " for name in self)
        return [*super()._blocks(), *([f"with conditional variances for {names}"] if self._with_variances else [])]

    def postVar(self) -> dict[str, Floats]:
        """Return each factor's conditional covariances as (effects, effects, levels), like R's attribute."""
        fit, size = self._fit, self._fit.structure.size
        conditional, picking, found = Conditional(fit), sparse.csr_array(sparse.eye(size)), {}
        for group, table in _by_group(fit, np.arange(size, dtype=float)).items():
            if group in self._parts:
                rows = [picking[column] for column in table.to_numpy(np.intp).T]
                found[group] = np.empty((len(rows), len(rows), len(table)))
                for i, j in combinations_with_replacement(range(len(rows)), 2):
                    found[group][[i, j], [j, i]] = fit.estimate.sigma**2 * conditional.between(rows[i], rows[j])
        return found

    def as_data_frame(self) -> pd.DataFrame:
        """Return a row for each effect, with its conditional standard deviation, as R's `as.data.frame` does."""
        tables = _by_group(self._fit, self._fit.random_effects)
        variances = self.postVar() if self._with_variances else {}
        parts = []
        for group in self:
            table = tables[group]
            columns = {
                "grpvar": group,
                "term": table.columns.repeat(len(table)),
                "grp": np.tile(table.index, table.shape[1]),
            }
            columns["condval"] = table.to_numpy().ravel(order="F")
            if variances:
                columns["condsd"] = np.sqrt(variances[group].diagonal()).ravel(order="F")
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)


class GroupCoefficients(NamedList):
    """The fixed effects plus each group's own, as a table for each grouping factor."""

    def _blocks(self) -> list[Block]:
        return [*super()._blocks(), *attribute_blocks({"class": "coef.mer"})]


@entry_point
def random_effects(self: MixedFit, condVar: bool = True, drop: bool = False, whichel: Any = None) -> RandomEffects:
    """Return the conditional modes of each grouping factor. The function `ranef` describes the arguments."""
    tables: dict[str, Any] = _by_group(self, self.random_effects)
    names = list(tables)
    chosen = sorted(positions_among("whichel", None if whichel is None else as_list(whichel), names))
    tables = {names[place]: tables[names[place]] for place in chosen}
    if flag("drop", drop):
        tables = {name: NamedVector(t.iloc[:, 0].rename(None)) if t.shape[1] == 1 else t for name, t in tables.items()}
    return RandomEffects(tables, self, flag("condVar", condVar) and not drop)


@entry_point
def group_coefficients(self: MixedFit) -> GroupCoefficients:
    """Return the fixed effects plus each group's own. As in R, effects that are only random come first."""
    tables, fixed = _by_group(self, self.random_effects), dict(zip(self.fixed_names, self.estimate.beta, strict=True))
    fixed = {name: 0.0 for table in tables.values() for name in table.columns if name not in fixed} | fixed
    found = {}
    for group, table in tables.items():
        values = np.tile(list(fixed.values()), (len(table), 1))
        for name, column in zip(table.columns, table.to_numpy().T, strict=True):
            values[:, list(fixed).index(name)] += column
        found[group] = Table(values, table.index, list(fixed))
    return GroupCoefficients(found)
