"""What one partition reports of its variables, and of the rows on which some of them are complete."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.design.frame import ModelFrame, Tally, is_numeric, plain_name
from rstep.design.observations import Observations
from rstep.formulas.algebra import Variable
from rstep.numerics.arrays import Mask
from rstep.numerics.parts import Same
from rstep.vectors.values import MAX_LEVELS, Factor, Numbers, Text, Vector

_PRIME = 2**128 - 159


@dataclass(frozen=True)
class Fingerprint:
    """A mask's bits as one number, modulo a prime. It does not depend on where the partitions are cut."""

    length: int
    value: int

    @classmethod
    def of(cls, mask: Mask) -> "Fingerprint":
        return cls(len(mask), int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little") % _PRIME)

    def __add__(self, later: "Fingerprint") -> "Fingerprint":
        return Fingerprint(
            self.length + later.length, (self.value + later.value * pow(2, self.length, _PRIME)) % _PRIME
        )


@dataclass(frozen=True)
class Labels:
    """Distinct labels, until there are too many for any model."""

    found: frozenset[str]

    def __add__(self, other: "Labels") -> "Labels":
        return self if len(self.found) > MAX_LEVELS else Labels(self.found | other.found)


class VariableCensus(NamedTuple):
    holes: Fingerprint
    samples: dict[Any, Same[Vector]]  # One row for each form that it takes. All partitions should have the same.
    blanks: dict[Any, Same[Vector]]  # The same where it is missing throughout, and so may have lost its type
    labels: Labels  # Among the complete rows


class Census(NamedTuple):
    tally: Tally
    incomplete: Fingerprint
    spoilers: frozenset[str]  # The variables and arguments that make rows incomplete
    variables: dict[str, VariableCensus]


def take_census(variables: Sequence[Variable], required: Sequence[Variable], part: Observations) -> Census:
    """Report on a partition's variables, and on the rows where the `required` ones are complete."""
    frame = part.unchecked_frame(required)
    found = {variable.label: _of_variable(variable, frame) for variable in variables}
    return Census(frame.tally, Fingerprint.of(frame.incomplete), frozenset(frame.spoilers), found)


def _of_variable(variable: Variable, frame: ModelFrame) -> VariableCensus:
    part = frame.observations
    mask = part.holes([variable]).get(plain_name(variable))
    holes = Fingerprint(len(frame.chosen), 0) if mask is None else Fingerprint.of(mask)
    value = part.evaluator.variable(variable)
    labels = []
    if isinstance(value, Text):
        labels = [label for label in pd.unique(value.values[frame.rows])[: MAX_LEVELS + 2] if isinstance(label, str)]
    elif isinstance(value, Factor):
        labels = value.take(frame.rows).used_levels()
    form = type(value), is_numeric(value), (value.values.shape[1:], value.clock) if isinstance(value, Numbers) else None
    sample: dict[Any, Same[Vector]] = {(form, getattr(value, "levels", None)): Same(value.take(np.arange(1)))}
    is_blank = mask is not None and value.missing().all()
    return VariableCensus(holes, {} if is_blank else sample, sample if is_blank else {}, Labels(frozenset(labels)))
