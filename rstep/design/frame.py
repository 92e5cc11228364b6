"""The model frame: which rows a model uses, and its variables on those rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.contrasts import Contrasts, contrasts_for
from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator
from rstep.design.functions.operators import positions
from rstep.design.values import Factor, Numbers, Text, Vector, as_factor
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.syntax import Name
from rstep.formulas.terms import Terms
from rstep.numerics.arrays import Floats, Mask, Positions


@dataclass(frozen=True)
class DataSpec:
    """All that a fit takes from the user besides its formula. Expressions are Variables; the rest are copies."""

    environment: Environment
    subset: Any = None
    per_row: Mapping[str, Any] = field(default_factory=dict)  # weights, offset, etastart, mustart
    na_action: str = "na.omit"
    contrasts: Mapping[str, Any] = field(default_factory=dict)
    default_contrasts: tuple[str, str] = ("contr.treatment", "contr.poly")
    drop_unused_levels: bool = True


def plain_name(variable: Variable) -> str:
    """The variable's name in a model frame, which has no backquotes."""
    return variable.node.name if isinstance(variable.node, Name) else variable.label


class Observations:
    """The data of one fit and of every model that a search derives from it."""

    def __init__(self, spec: DataSpec, evaluator: Evaluator | None = None) -> None:
        self.spec = spec
        self.evaluator = evaluator or Evaluator(spec.environment)
        self.count: int | None = None
        self._first_label = ""
        self._missing: dict[str, Mask | None] = {}
        self._frames: dict[bytes, ModelFrame] = {}

    def frame(self, terms: Terms) -> "ModelFrame":
        """The rows on which the formula's variables are complete. Equal rows give the same object."""
        holes = {plain_name(v): mask for v in terms.variables if (mask := self._missing_rows(v)) is not None}
        if self.count is None:
            self.count = 0 if self.evaluator.index is None else len(self.evaluator.index)
        holes |= {name: mask for name, value in self.per_row.items() if (mask := value.missing()).any()}
        chosen = self._chosen_rows
        key = np.packbits(np.logical_or.reduce(list(holes.values()))[chosen]).tobytes().rstrip(b"\0") if holes else b""
        if key not in self._frames:
            incomplete = chosen < 0
            for mask in holes.values():
                incomplete |= mask[chosen]
            culprits = [name for name, mask in holes.items() if mask[chosen].any()] or ["subset"]
            if incomplete.any() and self.spec.na_action in ("na.fail", "na.pass"):
                raise DataError(f'missing values in {quoted(culprits)}: fill them, or use na_action="na.omit"')
            if incomplete.all():
                cause = f"every row has a missing value in {quoted(culprits)}"
                raise DataError(f"0 (non-NA) cases: {cause if chosen.size else 'the data or the subset has no rows'}")
            self._frames[key] = ModelFrame(self, chosen, incomplete)
        return self._frames[key]

    def incomplete_variables(self, variables: Iterable[Variable], rows: Positions) -> list[str]:
        """Those of the variables that have missing values among `rows`."""
        masks = {plain_name(variable): self._missing_rows(variable) for variable in variables}
        return [name for name, mask in masks.items() if mask is not None and mask[rows].any()]

    def _missing_rows(self, variable: Variable) -> Mask | None:
        if variable.label not in self._missing:
            column = self.spec.environment.column(variable.node.name) if isinstance(variable.node, Name) else None
            value: Vector
            if column is None or column.dtype.kind not in "Mm":
                value = self.evaluator.variable(variable)
            else:  # Dates are refused as predictors, but may be named in order to be removed, as in y ~ . - day.
                value = Numbers(np.where(column.isna(), np.nan, 0))
            self._check_length(variable.label, value)
            mask = value.missing()
            self._missing[variable.label] = mask if mask.any() else None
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
    def _chosen_rows(self) -> Positions:
        """What `subset` selects, with -1 where it is NA."""
        subset, count = self.spec.subset, self.count or 0
        if subset is None:
            return np.arange(count)
        if isinstance(subset, Variable) and isinstance(
            named := self.spec.environment.captured.get(subset.label), pd.Index
        ):
            subset = named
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


class ModelFrame:
    """Variables on the rows in use. Text and logical predictors are factors here."""

    def __init__(self, observations: Observations, chosen: Positions, incomplete: Mask) -> None:
        self.observations = observations
        self.chosen, self.incomplete = chosen, incomplete
        self.rows = chosen[~incomplete]
        self._whole = observations.spec.subset is None and not incomplete.any()
        self._predictors: dict[str, Numbers | Factor] = {}
        self._contrasts: dict[str, Contrasts] = {}
        self.weights = self.argument("weights")
        if self.weights is not None and not (self.weights.min() >= 0 and self.weights.max() > 0):
            raise DataError("negative weights not allowed, and one at least must be positive: check 'weights'")
        self.nobs = len(self.rows) if self.weights is None else int(np.count_nonzero(self.weights))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def index(self) -> pd.Index:
        return self.observations.index if self._whole else self.observations.index[self.rows]

    def _on_rows(self, value: Vector, name: str) -> Vector:
        value = value if self._whole else value.take(self.rows)
        if isinstance(value, Numbers) and np.isinf(value.values).any():
            row = self.index[np.nonzero(np.isinf(value.values))[0][0]]
            raise DataError(f"NA/NaN/Inf in {quoted([name])}: it is infinite in row {row}; drop or mend such rows")
        return value

    def argument(self, name: str) -> Floats | None:
        """The `weights`, `offset`, `etastart` or `mustart` of the rows in use."""
        given = self.observations.per_row.get(name)
        return None if given is None else self._on_rows(given, name).values  # type: ignore[union-attr]

    def value(self, variable: Variable) -> Vector:
        value = self._on_rows(self.observations.evaluator.variable(variable), variable.label)
        if isinstance(value, Factor) and self.observations.spec.drop_unused_levels:
            trimmed = value.with_levels(value.used_levels())
            if value.contrasts is not None and trimmed is not value:
                warn(f"contrasts dropped from factor {variable.label} due to missing levels", DataWarning)
            return trimmed
        return value

    def predictor(self, variable: Variable) -> Numbers | Factor:
        if variable.label not in self._predictors:
            self._predictors[variable.label] = as_predictor(self.value(variable))
        return self._predictors[variable.label]

    def is_factor(self, variable: Variable) -> bool:
        return isinstance(self.predictor(variable), Factor)

    def contrasts(self, variable: Variable) -> Contrasts:
        if variable.label not in self._contrasts:
            factor, spec = as_factor(self.predictor(variable)), self.observations.spec
            chosen = spec.contrasts.get(plain_name(variable), spec.contrasts.get(variable.label, factor.contrasts))
            if chosen is None:
                chosen = spec.default_contrasts[factor.ordered]
            self._contrasts[variable.label] = contrasts_for(factor, chosen, variable.label)
        return self._contrasts[variable.label]

    def offset(self, terms: Terms) -> Floats | None:
        """The sum of the formula's offsets and the `offset` argument."""
        return total_offset([self.value(variable) for variable in terms.offsets], self.argument("offset"))


def as_predictor(value: Vector) -> Numbers | Factor:
    if isinstance(value, Numbers) and value.kind == "logical" and value.values.size == len(value):
        return as_factor(value).with_levels(("FALSE", "TRUE"))
    return as_factor(value) if isinstance(value, Text) else value


def total_offset(terms: list[Vector], argument: Floats | None) -> Floats | None:
    total = argument
    for value in terms:
        if not isinstance(value, Numbers) or value.values.size != len(value):
            raise DataError("an offset must be a numeric vector")
        total = value.values.ravel() if total is None else total + value.values.ravel()
    return total
