"""Model frames and model matrices as tables."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep.design.frame import ModelFrame, plain_name
from rstep.design.matrix import Design
from rstep.design.new_data import new_rows
from rstep.errors import FormulaError
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.syntax import Name, Node, joined
from rstep.printing.results import FrameWithMatrices, PlainMatrix, RowMatrix
from rstep.vectors.conversion import to_python
from rstep.vectors.kinds import MATRIX, spelled_out
from rstep.vectors.labels import label_index
from rstep.vectors.pandas_storage import new_matrix, renamed
from rstep.vectors.values import Numbers, as_factor


def contrasts_used(design: Design) -> dict[str, Any]:
    """Return the name of each factor's contrasts, or their matrix if they have no name."""
    used: dict[str, Any] = {}
    for variable in design.factors:
        contrasts, levels = design.frame.contrasts(variable), as_factor(design.frame.shape(variable)).levels
        numbered = contrasts.suffixes == tuple(str(i + 1) for i in range(len(contrasts.suffixes)))
        columns = None if numbered else list(contrasts.suffixes)
        used[plain_name(variable)] = contrasts.name or PlainMatrix(contrasts.matrix, list(levels), columns, copy=True)
    return used


def design_table(design: Design) -> pd.DataFrame:
    """Return the model matrix of the fitted rows, with R's labels and attributes."""
    return _described(
        design,
        new_matrix(
            design.matrix(),
            spelled_out(design.frame.index.view()),
            renamed(label_index(design.names), MATRIX),
            RowMatrix,
        ),
    )


def new_design_table(design: Design, terms: Terms, data: Any) -> pd.DataFrame:
    """Return the fitted columns on the complete rows of other data, with R's labels and attributes."""
    new = new_rows(design, terms, data)
    return _described(
        design, RowMatrix(pd.DataFrame(new.x, spelled_out(new.index), label_index(design.names)).dropna())
    )


def _described(design: Design, matrix: pd.DataFrame) -> pd.DataFrame:
    matrix.attrs = {"assign": design.assign.tolist()}
    if contrasts := contrasts_used(design):
        matrix.attrs["contrasts"] = contrasts
    return matrix


class _ModelTable(FrameWithMatrices):
    _metadata: ClassVar[list[str]] = ["matrices", "_formula"]
    _formula: Formula


def formula_of_frame(frame: pd.DataFrame) -> Formula:
    """Return the formula of the first column on the others, or for a model frame the formula that made it."""
    if isinstance(frame, _ModelTable):
        return frame._formula
    names: list[Node] = [Name(str(label)) for label in frame.columns]
    if not names:
        raise FormulaError("cannot create a formula from a zero-column data frame")
    return Formula(names[0], joined("+", names[1:])) if names[1:] else Formula(None, names[0])


def frame_table(terms: Terms, frame: ModelFrame) -> pd.DataFrame:
    """Return the model frame with a column for each variable.

    A matrix is spread over several, named as R prints them.
    """
    columns: list[tuple[str, Any]] = []
    matrices = []
    for variable in terms.variables:
        name, value = plain_name(variable), frame.value(variable)
        if isinstance(value, Numbers) and value.values.ndim == 2:
            width = value.values.shape[1]
            names = [f"{name}.{suffix}" for suffix in value.column_names or range(1, width + 1)]
            matrices.append(range(len(columns), len(columns) + width))
            columns += zip(names if width > 1 else [name], np.array(value.values.T), strict=True)
        else:
            columns.append((name, to_python(value, frame.index).array))
    columns += [(f"({name})", frame.argument(name)) for name in frame.observations.per_row]
    table = _ModelTable(dict(enumerate(column for _, column in columns)), frame.index, copy=True)
    table.columns, table.matrices = [name for name, _ in columns], tuple(matrices)
    table._formula = terms.formula
    return table
