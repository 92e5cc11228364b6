"""What all the fitted rows say of an expression, so that it can be evaluated on any rows with the same meaning."""

from dataclasses import dataclass, field, replace

import numpy as np

from rstep.base.registry import TransformState
from rstep.language.syntax import Node
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, as_text


@dataclass(frozen=True)
class Learnt:
    """What the fitted rows say of some expressions. It holds no rows, so it is cheap to send to a Dask worker."""

    constants: dict[Node, object] = field(default_factory=dict)  # What has no value per row, such as mean(x)
    states: dict[Node, TransformState] = field(default_factory=dict)  # Of calls such as scale, poly, factor and cut
    forms: dict[Node, Vector] = field(default_factory=dict)  # Values cut to no rows: their type, levels and width

    def copy(self) -> "Learnt":
        return Learnt(dict(self.constants), dict(self.states), dict(self.forms))


def form_of(value: Vector) -> Vector:
    """Return the value cut to no rows, which keeps its type, levels and width."""
    return value.take(np.arange(0))


def conformed(value: Vector, form: Vector) -> Vector:
    """Return the value with the form's type and levels, as far as it can have them.

    Other levels come after the form's.
    """
    if isinstance(form, Text):
        return as_text(value)
    if isinstance(form, Factor):
        factor = as_factor(value)
        if (factor.levels, factor.ordered) == (form.levels, form.ordered):
            return factor
        factor = factor.with_levels(dict.fromkeys([*form.levels, *factor.used_levels()]))
        return replace(form, codes=factor.codes, levels=factor.levels)
    if isinstance(value, Numbers) and has_form(value, form):
        return value.like(form)
    if value.missing().all():  # A column that is missing throughout has no type of its own.
        return Numbers(np.full((len(value), *form.values.shape[1:]), np.nan), form.kind, form.column_names).like(form)
    return value


def has_form(value: Vector, form: Vector) -> bool:
    if isinstance(value, Numbers) and isinstance(form, Numbers):
        return (value.values.shape[1:] or (1,)) == (form.values.shape[1:] or (1,))
    if isinstance(value, Factor) and isinstance(form, Factor):
        return value.levels == form.levels
    return type(value) is type(form)
