"""formulaic's back end for rstep: it codes the factors and builds the terms, from values that rstep has evaluated.

Labels are only looked up, never parsed or run. Import this module late, as formulaic is slow to load.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec, SimpleFormula
from formulaic.materializers import FactorValues, PandasMaterializer
from formulaic.materializers.base import EncodedTermStructure
from formulaic.materializers.types import EvaluatedFactor, ScopedFactor, ScopedTerm
from formulaic.parser import types
from formulaic.transforms.contrasts import CustomContrasts, TreatmentContrasts
from formulaic.utils.variables import Variable as Column

from rstep.design.frame import ModelFrame, Predictor
from rstep.formulas.algebra import Variable
from rstep.formulas.coding import CodedTerm
from rstep.language.syntax import names_in
from rstep.numerics.arrays import Floats
from rstep.storing import stored
from rstep.vectors.values import Factor, Numbers


@stored
@dataclass(frozen=True)
class Source:
    """Where the materializer finds values. The frame has the contrasts, and `read` gives row labels and variables."""

    frame: ModelFrame
    variables: dict[str, Variable]
    read: Callable[[Any], tuple[pd.Index, Predictor]]


def spec_of(source: Source, terms: Iterable[tuple[CodedTerm | None, Sequence[str]]]) -> ModelSpec:
    """Return formulaic's specification of these terms, each with its columns' names. None is the intercept.

    The terms are coded already, so R's rule replaces formulaic's rank reduction.
    """
    columns, factors = set(source.frame.observations.spec.environment.columns or ()), {}
    for label, variable in source.variables.items():
        used = {Column(name, roles=("value",), source="data") for name in names_in(variable.node) & columns}
        factors[label] = EvaluatedFactor(types.Factor(label, eval_method="lookup"), None, used)
    coded = {label: ScopedFactor(f, source.frame.is_factor(source.variables[label])) for label, f in factors.items()}
    structure = []
    for block, names in terms:
        labels = [variable.label for variable in block.term.variables] if block else []
        scoped = [ScopedFactor(factors[x]) if block and x in block.all_levels else coded[x] for x in labels]
        term = types.Term([factors[label].factor for label in labels] or [types.Factor("1", eval_method="literal")])
        structure.append(EncodedTermStructure(term, [ScopedTerm(scoped)], list(names)))
    formula = SimpleFormula([part.term for part in structure], _ordering="none")
    return ModelSpec(formula, Materializer, {"source": source}, structure=structure)


@np.errstate(all="ignore")
def fill_columns(
    columns: Sequence[Floats], frame: ModelFrame, blocks: Sequence[CodedTerm], values: Mapping[str, Numbers | Factor]
) -> None:
    """Build the blocks straight into their places in a larger matrix, from the values of their variables."""
    variables = {variable.label: variable for block in blocks for variable in block.term.variables}
    source = Source(frame, variables, lambda rows: (rows, lambda variable: values[variable.label]))
    spec = spec_of(source, [(block, ()) for block in blocks])
    into = list(columns)
    materializer = Materializer(pd.RangeIndex(len(into[0])), source=source, into=into)
    materializer.get_model_matrix(spec, output="numpy", na_action="ignore")
    into.clear()  # formulaic's objects refer to one another, and would hold the matrix until garbage is collected.


class Materializer(PandasMaterializer):
    REGISTER_NAME = "rstep"
    REGISTER_OUTPUTS = ("pandas", "numpy")
    INTERFACE_EXPLICIT_OVERRIDES = False

    def _init(self) -> None:
        self._source: Source = self.params["source"]
        index, self._predictor = self._source.read(self.data)
        self.data: pd.DataFrame = pd.DataFrame(index=index)
        self.context = self._values = {}  # type: ignore[var-annotated]
        self._encoded: dict[tuple[str, bool], dict[str, Any]] = {}

    def _evaluate_factor(self, factor: types.Factor, spec: ModelSpec, drop_rows: set[int]) -> EvaluatedFactor:
        # The value is found before formulaic's own look-up, which would wrap rstep's errors in its own.
        if variable := self._source.variables.get(factor.expr):
            self._values[factor.expr] = _factor_values(self._source.frame, variable, self._predictor(variable))
        return super()._evaluate_factor(factor, spec, drop_rows)

    def _encode_evaled_factor(
        self, factor: EvaluatedFactor, spec: ModelSpec, drop_rows: Sequence[int], reduced_rank: bool = False
    ) -> dict[str, Any]:
        # formulaic keeps the columns, but names them again for every term, which costs more than its products.
        if (key := (factor.expr, reduced_rank)) not in self._encoded:
            self._encoded[key] = super()._encode_evaled_factor(factor, spec, drop_rows, reduced_rank)
        return self._encoded[key]

    def _get_columns_for_term(self, factors: list[dict[str, Any]], spec: ModelSpec, scale: float = 1) -> dict[Any, Any]:
        """Return for each column the tuple of which it is the product. formulaic would copy the product three times."""
        if not spec.structure:  # A user has taken it out, so formulaic must name the columns.
            return super()._get_columns_for_term(factors, spec, scale)
        first_varies_fastest = product(*(factor.values() for factor in reversed(factors)))
        return {place: parts[::-1] for place, parts in enumerate(first_varies_fastest)}

    def _enforce_structure(self, cols: Any, spec: ModelSpec, drop_rows: Sequence[int]) -> Any:
        """Leave the columns as they are. They go by position until the end, since R's names can repeat."""
        return cols

    def _combine_columns(self, cols: Sequence[tuple[str, Any]], spec: ModelSpec, drop_rows: Sequence[int]) -> Any:
        index = self.data.index.delete(list(drop_rows)) if drop_rows else self.data.index
        into = self.params.get("into")  # The columns of `fill_columns`, which wants no matrix back
        matrix = np.empty((len(index), 0 if into else len(cols)), order="F")
        for column, (_, parts) in zip(into or matrix.T, cols, strict=True):
            first, *others = parts if isinstance(parts, tuple) else (parts,)
            column[:] = first
            for other in others:
                column *= other
        return matrix if spec.output == "numpy" else pd.DataFrame(matrix, index, list(spec.column_names))


def _factor_values(frame: ModelFrame, variable: Variable, value: Numbers | Factor) -> FactorValues:
    if isinstance(value, Numbers):
        return FactorValues(value.values, kind="numerical", encoder=_numeric_columns)
    codes = np.where(value.codes < 0, np.nan, value.codes)
    return FactorValues(codes, kind="categorical", encoder=partial(_coded_columns, frame, variable, value))


def _coded_columns(
    frame: ModelFrame, variable: Variable, factor: Factor, _: Any, reduced_rank: bool, drop_rows: list[int], **__: Any
) -> dict[int, Floats]:
    levels = range(len(factor.levels))
    dummies = np.equal.outer(levels, factor.codes).T  # They stay boolean, an eighth of the size.
    coding = frame.contrasts(variable).matrix if reduced_rank else None
    if coding is None or np.array_equal(coding, np.eye(len(coding))[:, 1:]):
        coded = TreatmentContrasts().apply(dummies, levels, reduced_rank)  # This multiplies no matrices.
    else:
        coded = CustomContrasts(coding).apply(pd.DataFrame(dummies), levels, output="numpy")
    matrix = np.asfortranarray(coded.__wrapped__)
    if (missing := factor.codes < 0).any():
        matrix = np.where(missing[:, None], np.nan, matrix)
    return _numeric_columns(matrix, drop_rows)


def _numeric_columns(values: Any, drop_rows: list[int], **_: Any) -> dict[int, Floats]:
    kept = np.delete(values, drop_rows, axis=0) if drop_rows else np.asarray(values)
    return dict(enumerate(kept.T if kept.ndim == 2 else [kept]))
