"""The data of a fit: each variable on all rows, and which rows a formula can use."""

from collections.abc import Iterable
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from rstep.design.environment import DataSpec
from rstep.design.evaluate import Evaluator
from rstep.design.frame import Levels, ModelFrame, plain_name
from rstep.design.magnitudes import is_plainly_in_range
from rstep.design.subscripts import positions
from rstep.errors import DataError, FormulaError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.language.syntax import COLON, OR, PRODUCT, SUM, Chain, precedence
from rstep.numerics.arrays import Mask, Positions
from rstep.vectors.data_checks import check_for_total
from rstep.vectors.values import Numbers, Vector


class Observations:
    """The data of one fit and of every model that a search derives from it."""

    def __init__(self, spec: DataSpec, evaluator: Evaluator | None = None) -> None:
        self.spec = spec
        self.evaluator = evaluator or Evaluator(spec.environment)
        self.count: int | None = None
        self._first_label = ""
        self._missing: dict[str, Mask | None] = {}
        self._frames: dict[bytes, ModelFrame] = {}

    def expect(self, terms: Terms) -> None:
        """Take note that these terms will be asked for. Data in memory need no preparation."""

    def sample(self, variable: Variable) -> Vector:
        """Return the variable on at least some rows, which show its type."""
        return self.evaluator.variable(variable)

    def frame(self, terms: Terms) -> ModelFrame:
        """Return the rows on which the formula's variables are complete. Equal rows give the same object."""
        holes = self.holes(terms.variables)
        key = np.packbits(np.logical_or.reduce(list(holes.values()))).tobytes().rstrip(b"\0") if holes else b""
        if key not in self._frames:
            frame = self.unchecked_frame(terms.variables).checked()
            if terms.response and self.spec.environment.data is not None and frame.rows[-1] + 1 == self.count:
                response = self.evaluator.variable(terms.response)
                if isinstance(response, Numbers):
                    check_for_total(response.values.reshape(len(response), -1)[:, 0], self.spec.environment.data)
            self._frames[key] = frame
        return self._frames[key]

    def unchecked_frame(self, variables: Iterable[Variable], levels: Levels | None = None) -> ModelFrame:
        holes, chosen = self.holes(variables), self.chosen_rows
        spoilers = [name for name, mask in holes.items() if mask.any()]
        return ModelFrame(self, chosen, reduce(np.logical_or, holes.values(), chosen < 0), levels, spoilers)

    def holes(self, variables: Iterable[Variable]) -> dict[str, Mask]:
        """Return a mask of the chosen rows for each variable or argument that has missing values."""
        holes = {plain_name(v): mask for v in variables if (mask := self._missing_rows(v)) is not None}
        if self.count is None:
            self.count = 0 if self.evaluator.index is None else len(self.evaluator.index)
        holes |= {name: mask for name, value in self.per_row.items() if (mask := value.missing()).any()}
        return {name: mask[self.chosen_rows] for name, mask in holes.items()}

    def incomplete_variables(self, variables: Iterable[Variable], frame: ModelFrame) -> list[str]:
        """Return those of the variables that have missing values among the frame's rows."""
        return [name for name, mask in self.holes(variables).items() if (mask & ~frame.incomplete).any()]

    def _check_bar(self, variable: Variable) -> None:
        """Refuse a random effect such as (1 | g), which R's `lm` would fit as a column of TRUE."""
        node = variable.node
        if not isinstance(node, Chain) or precedence(node) != OR:
            return
        for side in node.operands:
            is_sum = isinstance(side, Chain) and precedence(side) in (SUM, PRODUCT, COLON)
            if is_sum or getattr(self.evaluator.variable(Variable(deparse(side), side)), "kind", None) != "logical":
                raise FormulaError(
                    f"{quoted([variable.label])} is a random effect: fit it with lmer or glmer, use a factor for fixed "
                    f"effects, or write I({variable.label}) if you mean 'or'"
                )

    def _missing_rows(self, variable: Variable) -> Mask | None:
        if variable.label not in self._missing:
            self._check_bar(variable)
            value = self.evaluator.variable(variable)
            self._check_length(variable.label, value)
            is_complete = isinstance(value, Numbers) and is_plainly_in_range(value.values)
            if is_complete or not np.count_nonzero(mask := value.missing()):
                self._missing[variable.label] = None
            else:
                self._missing[variable.label] = mask
        return self._missing[variable.label]

    def _check_length(self, label: str, value: Vector) -> None:
        if self.count is None:
            self.count, self._first_label = len(value), label
        if len(value) != self.count:
            raise DataError(
                f"variable lengths differ (found for {quoted([label])}): it has {len(value)} values, and "
                f"{quoted([self._first_label]) if self._first_label else 'the data'} has {self.count}"
            )

    def _argument(self, name: str, given: object) -> Vector:
        return self.evaluator.variable(given) if isinstance(given, Variable) else self.evaluator.vector(given, name)

    @cached_property
    def per_row(self) -> dict[str, Numbers]:
        found = {}
        for name, given in self.spec.per_row.items():
            value = self._argument(name, given)
            if not isinstance(value, Numbers) or value.values.size != len(value):
                raise DataError(f"'{name}' must be a numeric vector")
            self._check_length(name, value)
            found[name] = Numbers(value.values.ravel())
        return found

    @cached_property
    def index(self) -> pd.Index:
        index = self.evaluator.index
        return index if index is not None and len(index) == self.count else pd.RangeIndex(self.count)

    @cached_property
    def chosen_rows(self) -> Positions:
        """The positions that `subset` selects, with -1 where it is NA."""
        subset, count = self.spec.subset, self.count or 0
        if subset is None:
            return np.arange(count)
        captured = self.spec.environment.captured
        if isinstance(subset, Variable) and isinstance(captured.get(subset.label), pd.Index):
            subset = captured[subset.label]
        if isinstance(subset, pd.Index):  # Labels, as in subset=train.index
            found = self.index.get_indexer_for(subset)
            if np.any(found < 0) or not self.index.is_unique:
                raise DataError("'subset' is an Index, so each of its labels must name exactly one row of the data")
            return found
        selector = self._argument("subset", subset)
        if isinstance(selector, Numbers) and selector.kind == "logical" and not isinstance(subset, Variable):
            self._check_length("subset", selector)
        try:
            return positions(selector, count, self.index)
        except DataError as error:
            raise DataError(f"invalid 'subset': {error}") from None
