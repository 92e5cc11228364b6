"""The model matrix: R's columns, in R's order and with R's names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, product
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstep.design.frame import ModelFrame, Predictor, plain_name
from rstep.design.magnitudes import LARGEST, is_too_large, out_of_scale
from rstep.errors import DataError, DataWarning, FormulaError, quoted, warn
from rstep.formulas.algebra import Variable
from rstep.formulas.coding import CodedTerm, CodedTermKey, code_terms
from rstep.formulas.terms import Terms
from rstep.numerics.arrays import Floats, Positions, least
from rstep.vectors.values import MAX_LEVELS, Factor, Numbers, too_many_levels

if TYPE_CHECKING:
    from formulaic import ModelSpec

MAX_COLUMNS = 20_000
MAX_CELLS = 2_000_000_000
INTERCEPT = "(Intercept)"


@dataclass(frozen=True, eq=False)
class Design:
    """The columns of some blocks on a frame's rows, after an intercept if there is one."""

    frame: ModelFrame
    blocks: Sequence[CodedTerm]
    intercept: bool

    @cached_property
    def keys(self) -> list[CodedTermKey]:
        return [block.key for block in self.blocks]

    @cached_property
    def spans(self) -> list[range]:
        """The columns of each block."""
        known = self.frame.block_widths
        pairs = zip(self.keys, self.blocks, strict=True)
        widths = [known.get(key) or known.setdefault(key, block_width(self.frame, block)) for key, block in pairs]
        return [range(*ends) for ends in pairwise(accumulate(widths, initial=int(self.intercept)))]

    @property
    def width(self) -> int:
        return self.spans[-1].stop if self.blocks else int(self.intercept)

    @cached_property
    def assign(self) -> Positions:
        """Each column's term, counted from 1; 0 for the intercept."""
        return np.repeat(np.arange(len(self.blocks) + 1), [self.intercept, *map(len, self.spans)])

    @cached_property
    def names(self) -> list[str]:
        return self._names(lambda variable: variable.label)

    @cached_property
    def plain_names(self) -> list[str]:
        """The columns' names, without the backticks round the name of a column of the data."""
        return self._names(plain_name)

    def _names(self, name_of: Callable[[Variable], str]) -> list[str]:
        names = [INTERCEPT] if self.intercept else []
        for block in self.blocks:
            parts = [self._column_names(name_of(v), v, block) for v in block.term.variables]
            names += [":".join(reversed(combination)) for combination in product(*reversed(parts)) if combination]
        return names

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return {variable.label: variable for block in self.blocks for variable in block.term.variables}

    @cached_property
    def factors(self) -> list[Variable]:
        return [variable for variable in self.variables.values() if self.frame.is_factor(variable)]

    def _column_names(self, name: str, variable: Variable, block: CodedTerm) -> list[str]:
        value = self.frame.shape(variable)
        suffixes: Sequence[object]
        if isinstance(value, Factor):
            suffixes = value.levels if variable.label in block.all_levels else self.frame.contrasts(variable).suffixes
        elif value.values.size == len(value):
            suffixes = [""]
        else:
            suffixes = value.column_names or range(1, value.values.shape[1] + 1)
        return [f"{name}{suffix}" for suffix in suffixes]

    def matrix(self) -> Floats:
        """Build the matrix on the frame's rows, in column-major order."""
        return self.matrix_for(self.frame.predictor, len(self.frame.rows))

    def matrix_for(self, predictor: Predictor, count: int) -> Floats:
        """Build the same columns from other values, whose factors have the frame's levels."""
        self.check_size(count)
        matrix = np.empty((count, self.width), order="F")
        matrix[:, : self.intercept] = 1
        values = {label: predictor(variable) for label, variable in self.variables.items()}
        built = []
        places: list[int] = []
        for block, span in zip(self.blocks, self.spans, strict=True):
            if len(block.term.variables) == 1 and isinstance(value := values[block.term.label], Numbers):
                matrix[:, span.start : span.stop] = value.values.reshape(count, len(span))
            elif len(block.term.variables) == 1 and isinstance(value, Factor):
                self._fill_with_coding(matrix[:, span.start : span.stop], block, value)
            elif span:
                built.append(block)
                places += span
        if built:
            from rstep.design.materializer import fill_columns  # Loads formulaic

            fill_columns([matrix[:, place] for place in places], self.frame, built, values)
            if is_too_large(products := matrix[:, places[0] :]):
                raise out_of_scale(self.names[places[0] + np.nonzero(np.abs(products) > LARGEST)[1][0]])
        return matrix

    def _fill_with_coding(self, columns: Floats, block: CodedTerm, factor: Factor) -> None:
        """Fill a lone factor's columns with rows of its coding. That spares most models the loading of formulaic."""
        (variable,) = block.term.variables
        if variable.label in block.all_levels:
            np.equal(factor.codes[:, None], np.arange(columns.shape[1]), out=columns)
        else:
            coding = self.frame.contrasts(variable).matrix
            if is_too_large(coding):
                raise out_of_scale(variable.label)
            coding.T.take(factor.codes, axis=1, out=columns.T, mode="clip")
        if least(factor.codes) < 0:
            columns[factor.codes < 0] = np.nan

    def model_spec(self, read: Callable[[Any], tuple[pd.Index, Predictor]]) -> "ModelSpec":
        """Return formulaic's specification of these columns. `read` turns data into their row labels and variables."""
        from rstep.design.materializer import Source, spec_of  # Loads formulaic

        terms = [(block, self.names[s.start : s.stop]) for block, s in zip(self.blocks, self.spans, strict=True) if s]
        intercept = [(None, [INTERCEPT])] if self.intercept else []
        return spec_of(Source(self.frame, self.variables, read), [*intercept, *terms])

    def check_size(self, new_rows: int | None = None) -> None:
        count = len(self.frame) if new_rows is None else new_rows
        is_held = self.frame.in_memory or new_rows is not None
        if self.width - self.intercept > MAX_COLUMNS or (is_held and self.width * count > MAX_CELLS):
            block, span = max(zip(self.blocks, self.spans, strict=True), key=lambda pair: pair[1].stop - pair[1].start)
            raise DataError(
                f"the model matrix would have {count:,} rows and {self.width:,} columns, past the limit of "
                f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Its widest term is {quoted([block.term.label])} with "
                f"{span.stop - span.start:,}: leave out identifiers, and numbers that were read as text"
            )


def block_width(frame: ModelFrame, block: CodedTerm) -> int:
    variables = block.term.variables
    if len(variables) == 1:
        return _variable_width(frame, variables[0], block)
    widths = {variable: _variable_width(frame, variable, block) for variable in variables}
    if prod(width for variable, width in widths.items() if frame.is_factor(variable)) > MAX_LEVELS:
        raise too_many_levels(quoted([block.term.label]))
    return prod(widths.values()) if variables else 0


def _variable_width(frame: ModelFrame, variable: Variable, block: CodedTerm) -> int:
    value = frame.shape(variable)
    if isinstance(value, Numbers):
        return 1 if value.values.ndim == 1 else value.values.shape[1]
    count = len(value.levels)
    if count < 2:
        raise DataError(
            f"contrasts can be applied only to factors with 2 or more levels: {quoted([variable.label])} is "
            f"{quoted(value.levels)} in every row in use; leave it out"
        )
    if count > MAX_LEVELS:
        raise too_many_levels(quoted([variable.label]))
    if variable.label in block.all_levels:
        return count
    chosen = value.contrasts is not None or frame.observations.spec.contrasts
    return frame.contrasts(variable).matrix.shape[1] if chosen else count - 1


def design_of(terms: Terms, frame: ModelFrame) -> Design:
    """Return the columns of a whole model."""
    blocks = code_terms(terms, frame.is_factor)
    if terms.response and (own_key := frozenset([terms.response.label])) in terms.keys:
        warn("the response appeared on the right-hand side and was dropped", DataWarning)
        blocks = [CodedTerm(b.term._replace(variables=())) if b.term.key == own_key else b for b in blocks]
    if library := getattr(terms.written, "library", None):
        _check_same_model(blocks, frame, library)
    return Design(frame, blocks, terms.intercept)


def _check_same_model(blocks: Sequence[CodedTerm], frame: ModelFrame, library: str) -> None:
    """Refuse a term that lacks its margins, if R's columns would span another model than patsy's or formulaic's."""
    factors = {v.label: v for block in blocks for v in block.term.variables if frame.is_factor(v)}
    kinds = {label: getattr(frame.observations.sample(v), "kind", None) for label, v in factors.items()}
    numbers = {label for label, kind in kinds.items() if kind == "logical" and library == "formulaic"}
    keys, categories = {block.term.key for block in blocks}, factors.keys() - numbers
    for place, (term, all_levels) in enumerate(blocks):
        margins = [term.key - {label} for label in (term.key & categories) - all_levels]
        lacking = [margin for margin in margins if margin and margin not in keys]
        earlier = [block.term.key for block in blocks[:place]] if lacking else []
        if all_levels & numbers or any(not any(m < key and key - m <= categories for key in earlier) for m in lacking):
            raise FormulaError(
                f"R and {library} give {quoted([term.label])} different columns here: add its lower terms and the "
                "intercept, or give the formula as a string for R's meaning"
            )


def check_contrasts(terms: Terms, frame: ModelFrame) -> None:
    """Check that every entry of `contrasts=` names a factor of the formula."""
    variables = {name: v for v in terms.variables for name in (v.label, plain_name(v))}
    for name in frame.observations.spec.contrasts:
        if name not in variables:
            warn(f"variable '{name}' is absent, its contrast will be ignored", DataWarning)
        elif not frame.is_factor(variables[name]):
            raise DataError(f"contrasts apply only to factors, and {quoted([name])} is numeric: use factor({name})")
