"""The variables of a formula that only says what is grouped by what, as in `aggregate`, `xtabs` and `t_test`."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.base.core.calling import called
from rstep.base.registry import in_formulas
from rstep.errors import DataError, FormulaError, did_you_mean, quoted
from rstep.formulas.formula import read_formula
from rstep.formulas.terms import terms_of
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Dot, Name, Node
from rstep.vectors.atomic import flat
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Vector, vector

Columns = dict[str, Vector]


def formula_columns(formula: str, data: Any, complete: bool = True) -> tuple[Columns, Columns]:
    """Return the variables on the formula's left and on its right, by default in the rows where none is missing."""
    frame, parsed = as_frame(data), read_formula(formula)
    if isinstance(parsed.left, Dot):
        terms = terms_of(read_formula(f"~{deparse(parsed.right)}"), list(frame.columns))
    else:
        terms = terms_of(parsed, list(frame.columns))
    variables = terms.variables if terms.response is None else terms.variables[1:]
    right = {_label(v.node): _value(v.node, frame) for v in variables}
    match parsed.left:
        case None:
            left = {}
        case Dot():
            left = {name: flat(frame[name], name) for name in frame.columns if name not in right}
        case Call(function="cbind") as call:
            left = {
                part.name or (part.value.name if isinstance(part.value, Name) else f"V{i}"): _value(part.value, frame)
                for i, part in enumerate(call.arguments, 1)
            }
        case node:
            left = {_label(node): _value(node, frame)}
    if not complete:
        return left, right
    rows = np.flatnonzero(~np.any([column.missing() for column in (*left.values(), *right.values())], axis=0))
    return {name: v.take(rows) for name, v in left.items()}, {name: v.take(rows) for name, v in right.items()}


def _label(node: Node) -> str:
    return node.name if isinstance(node, Name) else deparse(node)


def _value(node: Node | None, frame: pd.DataFrame) -> Vector:
    if node is not None and not isinstance(node, Name) and deparse(node) in frame.columns:  # As in a model frame
        return flat(frame[deparse(node)])
    if isinstance(node, Name):
        if node.name not in frame.columns:
            raise DataError(
                f"object {quoted([node.name])} not found in 'data'.{did_you_mean(node.name, frame.columns)}"
            )
        return flat(frame[node.name], node.name)
    if isinstance(node, Call) and (record := in_formulas(node.function)):
        return vector(called(record, [(part.name, _value(part.value, frame)) for part in node.arguments], {}))
    raise FormulaError("this formula takes only columns and functions of them, as log(y): add the rest to 'data' first")
