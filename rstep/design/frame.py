"""The model frame: a model's variables on the rows that it uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd

from rstep.base.core.contrast_matrices import Contrasts, contrasts_for
from rstep.design.environment import DataSpec
from rstep.design.evaluate import Evaluator
from rstep.design.magnitudes import LARGEST, is_too_large, out_of_scale
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.coding import CodedTermKey
from rstep.formulas.terms import Terms
from rstep.language.syntax import Index, Name
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.numerics.parts import Extent, Parts, Whole
from rstep.vectors.data_checks import check_labels
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, check_levels, distinct_labels

Levels = Mapping[str, tuple[str, ...]]
Predictor = Callable[[Variable], Numbers | Factor]


class AllRows(Protocol):
    """What a frame's rows are taken from."""

    spec: DataSpec
    evaluator: Evaluator
    count: int | None

    @property
    def index(self) -> pd.Index: ...
    @property
    def per_row(self) -> dict[str, Numbers]: ...
    def frame(self, terms: Terms) -> "ModelFrame": ...
    def holes(self, variables: Iterable[Variable]) -> dict[str, Mask]: ...
    def sample(self, variable: Variable) -> Vector: ...


def plain_name(variable: Variable) -> str:
    """Return the variable's name in a model frame, which has no backquotes."""
    return variable.node.name if isinstance(variable.node, Name) else variable.label


class Tally(NamedTuple):
    rows: int
    omitted: int  # Rows left out for missing values
    nobs: int  # Rows of positive weight
    weights: Extent
    log_weights: float  # The sum over those rows

    @classmethod
    def of(cls, rows: int, omitted: int, weights: Floats | None) -> "Tally":
        if weights is None:
            return cls(rows, omitted, rows, Extent(1, 1), 0)
        positive = weights[weights > 0]
        return cls(rows, omitted, len(positive), Extent.of(weights), float(np.log(positive).sum()))


class ModelFrame:
    """A model's variables on the rows that it uses. Text and logical predictors are factors here.

    A frame that is part of a larger one is given its `levels`. `spoilers` name the variables that make rows incomplete.
    """

    in_memory = True

    def __init__(
        self,
        observations: AllRows,
        chosen: Positions,
        incomplete: Mask,
        levels: Levels | None = None,
        spoilers: Sequence[str] = (),
    ) -> None:
        self.observations, self.levels, self.spoilers = observations, levels, spoilers
        self.chosen, self.incomplete = chosen, incomplete
        self.rows = chosen[~incomplete]
        self._whole = observations.spec.subset is None and len(self.rows) == observations.count
        self._shapes: dict[str, Numbers | Factor] = {}
        self._contrasts: dict[str, Contrasts] = {}

    def checked(self) -> Self:
        tally, culprits = self.tally, quoted(self.spoilers or ["subset"])
        if tally.omitted and self.observations.spec.na_action in ("na.fail", "na.pass"):
            raise DataError(f'missing values in {culprits}: fill them, or use na_action="na.omit"')
        if not tally.rows:
            cause = f"every row has a missing value in {culprits}"
            raise DataError(f"0 (non-NA) cases: {cause if tally.omitted else 'the data or the subset has no rows'}")
        if tally.weights.low < 0 or not tally.nobs:
            raise DataError("negative weights not allowed, and one at least must be positive: check 'weights'")
        return self

    def parts(self) -> Parts["ModelFrame"]:
        return Whole(self)

    def slices(self, height: int, factors: Sequence[Variable]) -> Iterator["ModelFrame"]:
        """Yield the rows a few at a time, with the levels that these factors have in all of them."""
        if len(self) <= height:
            yield self
            return
        levels = {**(self.levels or {}), **{v.label: as_factor(self.shape(v)).levels for v in factors}}
        for start in range(0, len(self), height):
            rows = self.rows[start : start + height]
            yield ModelFrame(self.observations, rows, np.zeros(len(rows), dtype=bool), levels)

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(len(self.rows), len(self.chosen) - len(self.rows), self.weights)

    def __len__(self) -> int:
        return self.tally.rows

    @property
    def nobs(self) -> int:
        return self.tally.nobs

    @cached_property
    def index(self) -> pd.Index:
        return self.observations.index if self._whole else self.observations.index[self.rows]

    @cached_property
    def weights(self) -> Floats | None:
        return self.argument("weights")

    def padded(self, values: Floats, excluded: float = NA) -> tuple[Floats, pd.Index]:
        """Return the values of the rows in use and their labels, with the omitted rows too under `na.exclude`."""
        if self.observations.spec.na_action != "na.exclude" or not self.incomplete.any():
            return values, self.index
        padded = np.full((len(self.chosen), *values.shape[1:]), excluded, dtype=float)
        padded[~self.incomplete] = values
        return padded[self.chosen >= 0], self.observations.index[self.chosen[self.chosen >= 0]]

    def _on_rows(self, value: Vector, name: str) -> Vector:
        value = value if self._whole else value.take(self.rows)
        if isinstance(value, Numbers) and is_too_large(value.values):
            row = np.nonzero(np.abs(value.values) > LARGEST)[0][0]
            if np.isinf(value.values[row]).any():
                raise DataError(
                    f"NA/NaN/Inf in {quoted([name])}: it is infinite in row {self.index[row]}; drop or mend such rows"
                )
            raise out_of_scale(name)
        return value

    def argument(self, name: str) -> Floats | None:
        """Return the `weights`, `offset`, `etastart` or `mustart` of the rows in use."""
        given = self.observations.per_row.get(name)
        return None if given is None else self._on_rows(given, name).values  # type: ignore[union-attr]

    def value(self, variable: Variable) -> Vector:
        value = self._on_rows(self.observations.evaluator.variable(variable), variable.label)
        return self._in_use(variable, value) if isinstance(value, Factor) else value

    def _in_use(self, variable: Variable, factor: Factor) -> Factor:
        if self.levels is not None and variable.label in self.levels:
            trimmed = factor.with_levels(self.levels[variable.label])
        else:
            trimmed = factor.with_levels(factor.used_levels()) if self.observations.spec.drop_unused_levels else factor
        if factor.contrasts is not None and trimmed is not factor:
            warn(f"contrasts dropped from factor {variable.label} due to missing levels", DataWarning)
        return trimmed

    def shape(self, variable: Variable) -> Numbers | Factor:
        """Return the predictor with its levels or column names, though numbers are not yet cut to these rows."""
        if variable.label not in self._shapes:
            self._shapes[variable.label] = self._shape(variable)
        return self._shapes[variable.label]

    def _shape(self, variable: Variable) -> Numbers | Factor:
        value = self.observations.evaluator.variable(variable)
        return value if is_numeric(value) else self._as_factor(variable, self.value(variable))  # type: ignore[return-value]

    def _as_factor(self, variable: Variable, value: Vector) -> Factor:
        if isinstance(value, Text):
            check_levels(value, quoted([variable.label]))
        if isinstance(value, Text | Factor) and self.levels is None:
            check_column(variable, distinct_labels(value), value)
        if isinstance(value, Text):
            return self._in_use(variable, as_factor(value))
        return value if isinstance(value, Factor) else as_factor(value).with_levels(("FALSE", "TRUE"))

    def predictor(self, variable: Variable) -> Numbers | Factor:
        shape = self.shape(variable)
        if isinstance(shape, Factor) or variable.label in self._as_they_stand:
            return shape
        if (value := self._on_rows(shape, variable.label)) is shape:
            self._as_they_stand.add(variable.label)
        return value  # type: ignore[return-value]

    @cached_property
    def _as_they_stand(self) -> set[str]:
        """The labels of numbers that have been checked and lose no rows. A glm's search asks for them at every step."""
        return set()

    @cached_property
    def block_widths(self) -> dict[CodedTermKey, int]:
        """The widths of the coded terms that have been counted so far.

        A search asks for the same ones at every step.
        """
        return {}

    def is_factor(self, variable: Variable) -> bool:
        return isinstance(self.shape(variable), Factor)

    def contrasts(self, variable: Variable) -> Contrasts:
        if variable.label not in self._contrasts:
            factor, spec = as_factor(self.shape(variable)), self.observations.spec
            chosen = spec.contrasts.get(plain_name(variable), spec.contrasts.get(variable.label, factor.contrasts))
            if chosen is None:
                for_unordered, for_ordered = spec.default_contrasts
                chosen = for_ordered if factor.ordered else for_unordered
            self._contrasts[variable.label] = contrasts_for(factor, chosen, variable.label)
        return self._contrasts[variable.label]

    def has_offset(self, terms: Terms) -> bool:
        return bool(terms.offsets) or "offset" in self.observations.spec.per_row

    def offset(self, terms: Terms) -> Floats | None:
        """Return the sum of the formula's offsets and the `offset` argument."""
        return total_offset([self.value(variable) for variable in terms.offsets], self.argument("offset"))


def check_column(variable: Variable, labels: Sequence[str], value: Text | Factor) -> None:
    """Check that a column's labels are not spoiled numbers or the like.

    What the user has put through a function, such as factor(), is taken at its word, and so is an ordered factor.
    """
    if isinstance(variable.node, Name | Index) and not (isinstance(value, Factor) and value.ordered):
        check_labels(labels, variable.label, is_declared=isinstance(value, Factor))


def needs_memory() -> DataError:
    return DataError("this needs the rows in memory, but the data are a Dask frame: fit to data.compute()")


def is_numeric(value: Vector) -> bool:
    """Tell whether a value enters a model as numbers, rather than as a factor."""
    return isinstance(value, Numbers) and not (value.kind == "logical" and value.values.size == len(value))


def total_offset(terms: list[Vector], argument: Floats | None) -> Floats | None:
    total = argument
    for value in terms:
        if not isinstance(value, Numbers) or value.values.size != len(value):
            raise DataError("an offset must be a numeric vector")
        total = value.values.ravel() if total is None else total + value.values.ravel()
    return total
