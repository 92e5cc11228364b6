"""Which term, and which of its levels, each of a model's coefficients belongs to."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from rstep.design.frame import plain_name
from rstep.design.matrix import INTERCEPT, Design
from rstep.errors import DataError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.coding import CodedTerm
from rstep.language.syntax import Call, Name, Node
from rstep.vectors.values import Factor

_MAKE_FACTORS = {"factor", "as.factor", "ordered", "as.ordered", "relevel", "C", "droplevels"}
_TRENDS = {".L": "linear trend", ".Q": "quadratic trend", ".C": "cubic trend"}


class Side(NamedTuple):
    """One variable of a term, and the level or the column of it that a coefficient is for."""

    variable: str
    part: str | None  # None for a plain number


class TermRow(NamedTuple):
    term: frozenset[str]  # The same for a:b and b:a
    sides: tuple[Side, ...]
    column: str | None  # The coefficient's name, or None for a reference level

    @property
    def key(self) -> tuple[frozenset[str], frozenset[Side]]:
        """Return what the row has in common with its fellow in another model."""
        return self.term, frozenset(self.sides)


def plain_row(name: str) -> TermRow:
    """Return the row of a coefficient that belongs to no known term."""
    return TermRow(frozenset([name]), (Side(name, None),), name)


def term_rows(design: Design) -> Iterator[TermRow]:
    """Yield a row for each column, and for each factor's reference level. Levels that no case has are left out."""
    if len(set(design.names)) < design.width:
        twice = next(name for name in design.names if design.names.count(name) > 1)
        raise DataError(f"two coefficients are called {quoted([twice])}: rename one of their variables")
    if design.intercept:
        yield plain_row(INTERCEPT)
    for block, span in zip(design.blocks, design.spans, strict=True):
        variables = block.term.variables
        if not span:
            continue
        parts = [_parts(design, block, variable) for variable in variables]
        # The first variable changes fastest, as in the design.
        combinations = [tuple(reversed(each)) for each in product(*reversed(parts))]
        names = iter(design.names[span.start : span.stop])
        for combination in combinations:
            is_reference = any(part.is_reference for part in combination)
            column = None if is_reference else next(names)
            if all(part.occurs for part in combination) and not (is_reference and len(variables) > 1):
                sides = (Side(shown_name(v), part.text) for v, part in zip(variables, combination, strict=True))
                yield TermRow(block.term.key, tuple(sides), column)


def shown_name(variable: Variable) -> str:
    """Return the variable's name for a reader, to whom factor(cyl) is just cyl."""
    node: Node | None = variable.node
    while isinstance(node, Call) and node.function in _MAKE_FACTORS and node.arguments:
        node = node.arguments[0].value
    return node.name if isinstance(node, Name) else plain_name(variable)


class _Part(NamedTuple):
    text: str | None
    is_reference: bool = False
    occurs: bool = True


def _parts(design: Design, block: CodedTerm, variable: Variable) -> list[_Part]:
    value = design.frame.shape(variable)
    if not isinstance(value, Factor):
        if value.values.size == len(value):
            return [_Part(None)]
        return [_Part(str(name)) for name in value.column_names or range(1, value.values.shape[1] + 1)]
    occurs = _levels_with_cases(design, value)
    if variable.label in block.all_levels:
        return [_Part(level, False, has) for level, has in zip(value.levels, occurs, strict=True)]
    contrasts = design.frame.contrasts(variable)
    is_zero = np.count_nonzero(contrasts.matrix, axis=1) == 0
    if is_zero.sum() != 1 or not np.array_equal(contrasts.matrix[~is_zero], np.eye(len(is_zero) - 1)):
        return [_Part(_contrast_name(suffix)) for suffix in contrasts.suffixes]
    if not occurs[reference := int(is_zero.argmax())]:
        raise DataError(
            f"no case has {quoted([value.levels[reference]])}, the reference level of {variable.label}, so the ratios "
            f"are against another level: fit the model with droplevels({variable.label})"
        )
    return [_Part(*each) for each in zip(value.levels, is_zero.tolist(), occurs, strict=True)]


def _levels_with_cases(design: Design, factor: Factor) -> list[bool]:
    if not design.frame.in_memory:
        return [True] * len(factor.levels)
    return (np.bincount(factor.codes, design.frame.weights, len(factor.levels)) > 0).tolist()


def _contrast_name(suffix: str) -> str:
    if suffix.startswith("^"):
        return f"trend of degree {suffix[1:]}"
    return _TRENDS.get(suffix, f"contrast {suffix}")
